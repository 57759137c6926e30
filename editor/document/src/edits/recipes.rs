//! Everyday jobs in one step. What a recipe writes is ordinary content, which has no tie to it afterwards.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use throughline_schemas::Project;
use throughline_schemas::cast::name_key;
use throughline_schemas::content::{
    Character, Colour, Condition, Door, Effect, Expression, Interaction, Item, Landmark, Level, Look, Node, Object,
    Outcome, Quest, Remark, Row, Section, Task, Transition, Variable, VariableType, Vector, Verb,
};
use throughline_schemas::id::{Id, Kind};
use throughline_schemas::names::Names;
use throughline_schemas::phrase::{escape, is_speaker};
use throughline_schemas::site::Site;
use throughline_world::DOOR_HEIGHT;

use super::level::{objects, tidy};
use super::passage::Copied;
use super::place::{add_object, door_near};
use super::{create, graph, id_for, passage, typed};
use crate::Draft;

/// A click this near to a door, or to a wall between two rooms, is meant for it. In metres.
const NEAR: f32 = 1.5;
const GOLD: Colour = Colour([0.95, 0.75, 0.25, 1.0]);
const TEAL: Colour = Colour([0.3, 0.8, 0.75, 1.0]);
/// Enough to hide the panel that a locked door is drawn with.
const LEAF_DEPTH: f32 = 0.4;
const WOOD: Colour = Colour([0.5, 0.33, 0.2, 1.0]);

#[derive(Clone, Debug, PartialEq)]
pub enum Recipe {
    Talker { name: String, line: String },
    Fetch { giver: String, thing: String, count: u32 },
    LockedDoor { key: String },
}

/// Where one of a recipe's things is to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub floor: Vec3,
    /// An object that is there already, and takes the part.
    pub object: Option<Site>,
}

impl Recipe {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Talker { .. } => "A character who talks",
            Self::Fetch { .. } => "A fetch quest",
            Self::LockedDoor { .. } => "A locked door and its key",
        }
    }

    /// What each of its spots is for.
    pub fn spots(&self) -> Vec<String> {
        match self {
            Self::Talker { name, .. } => vec![name.clone()],
            Self::Fetch { giver, thing, count } => {
                [giver.clone()].into_iter().chain((1..=*count).map(|it| format!("{thing} {it} of {count}"))).collect()
            }
            Self::LockedDoor { key } => vec!["the door".into(), key.clone()],
        }
    }

    /// The body in a level of the character that it names, if they are there already.
    pub fn known_body(&self, project: &Project, level: &Site) -> Option<Spot> {
        let (Self::Talker { name, .. } | Self::Fetch { giver: name, .. }) = self else { return None };
        let body = find_character(project, name.trim())?.1.body.as_ref()?;
        let (index, object) = objects(project, level).iter().enumerate().find(|(_, it)| it.id == *body)?;
        Some(Spot { floor: object.position.into(), object: Some(level.item("objects", index)) })
    }

    /// Returns the object at its first spot.
    pub fn make(&self, draft: &mut Draft, level: &Site, spots: &[Spot]) -> Option<Site> {
        let mut maker = Maker { draft, level };
        match (self, spots) {
            (Self::Talker { name, line }, [spot]) => maker.talker(name.trim(), line.trim(), spot),
            (Self::Fetch { giver, thing, .. }, [spot, things @ ..]) => {
                maker.fetch(giver.trim(), thing.trim(), spot, things)
            }
            (Self::LockedDoor { key }, [door, spot]) => maker.locked_door(key.trim(), door, spot),
            _ => None,
        }
    }
}

/// A plain shape that stands on the floor.
fn stand_in(look: Look, size: [f32; 3], colour: Colour) -> Object {
    Object { position: Vector([0.0, size[1] / 2.0, 0.0]), scale: Vector(size), look, colour, ..Object::default() }
}

fn find_character<'a>(project: &'a Project, name: &str) -> Option<(Site, &'a Character)> {
    project.all::<Character>().find(|(_, it)| name_key(it.title()) == name_key(name))
}

struct Maker<'a> {
    draft: &'a mut Draft,
    level: &'a Site,
}

impl Maker<'_> {
    /// Something new, with a free id like a name.
    fn create(&mut self, kind: Kind, name: &str) -> Option<(Site, String)> {
        let id = Names::of(self.draft).free_id(&kind.into(), &id_for(name)?.to_lowercase());
        Some((create(self.draft, kind, &id)?, id))
    }

    /// The object at a spot, or else a new one like `stand_in`, whose position is how far it is above the floor.
    fn object(&mut self, spot: &Spot, name: &str, stand_in: Object) -> Option<(Site, Id<Object>)> {
        let site = spot.object.clone().or_else(|| {
            let object = Object { position: tidy(spot.floor + Vec3::from(stand_in.position)), ..stand_in };
            add_object(self.draft, self.level, &id_for(name)?.to_lowercase(), object)
        })?;

        Some((site.clone(), self.draft.get::<Object>(&site)?.id.clone()))
    }

    fn on_click(&mut self, object: &Site, id: &str, interaction: Interaction) -> Option<()> {
        let id = super::free_id(self.draft, object, id);
        self.draft.get_mut::<Object>(object)?.interactions.push(Interaction { id, on: Verb::Click, ..interaction });
        Some(())
    }

    /// A section in a dialogue of its own.
    fn section(&mut self, name: &str, script: &str) -> Option<(Site, Id<Section>)> {
        let (site, id) = self.create(Kind::Section, name)?;
        passage::paste(self.draft, &site.item("rows", 0), ["", ""], script, &Copied::default())?;
        Some((site, id.into()))
    }

    /// Someone who is in the cast already is given a body, and no twin. Returns them, and how a script names them.
    fn character(&mut self, name: &str, spot: &Spot) -> Option<(Site, Id<Character>, String)> {
        let site = match find_character(self.draft, name) {
            Some((site, _)) => site,
            None => {
                let (site, _) = self.create(Kind::Character, name)?;
                self.draft.get_mut::<Character>(&site)?.name = name.into();
                site
            }
        };
        let Character { id, colour, .. } = self.draft.get::<Character>(&site)?.clone();
        let figure = stand_in(Look::Cylinder, [0.6, 1.8, 0.6], colour.unwrap_or_default());
        let (body, body_id) = self.object(spot, &id, figure)?;
        self.draft.get_mut::<Character>(&site)?.body = Some(body_id);
        let speaker = if is_speaker(name, " ") && escape(name) == name { name.into() } else { id.to_string() };
        Some((body, id, speaker))
    }

    /// If a click on the body starts a conversation already, the script goes at the top of that.
    fn give_script(&mut self, body: &Site, name: &str, script: &str) -> Option<Site> {
        let clicks = self.draft.get::<Object>(body)?.interactions.iter().filter(|it| it.on == Verb::Click);
        let talk =
            clicks.flat_map(|it| &it.effects).find_map(|it| if let Effect::Talk(to) = it { Some(to) } else { None });
        if let Some(known) = talk.and_then(|id| Names::of(self.draft).site(&Kind::Section.into(), id).cloned()) {
            let top = known.item("rows", 0);
            let first = self.draft.get::<Row>(&top).map(|row| typed::write(&row.is)).unwrap_or_default();
            passage::paste(self.draft, &top, ["", &first], &format!("{script}\n"), &Copied::default())?;
            return Some(body.clone());
        }
        let (_, section) = self.section(name, script)?;
        let (prompt, effects) = (format!("Talk to {name}"), vec![Effect::Talk(section)]);
        self.on_click(body, "talk", Interaction { prompt, effects, ..Interaction::default() }).map(|()| body.clone())
    }

    fn item(&mut self, name: &str) -> Option<Id<Item>> {
        let (site, id) = self.create(Kind::Item, name)?;
        self.draft.get_mut::<Item>(&site)?.name = name.into();
        Some(id.into())
    }

    /// Something that is taken by a click, and is then gone from the level.
    fn pickup(
        &mut self,
        spot: &Spot,
        name: &str,
        item: &Id<Item>,
        more: &[Effect],
        stand_in: Object,
    ) -> Option<Id<Object>> {
        let (site, id) = self.object(spot, item, stand_in)?;
        let give = Effect::GiveItem { item: item.clone(), count: 1, amount: None };
        let effects = [&[give], more, &[Effect::RemoveObject(id.clone())]].concat();
        let prompt = format!("Take the {}", name.to_lowercase());
        self.on_click(&site, "take", Interaction { prompt, effects, ..Interaction::default() }).map(|()| id)
    }

    fn talker(&mut self, name: &str, line: &str, spot: &Spot) -> Option<Site> {
        let (body, _, speaker) = self.character(name, spot)?;
        self.give_script(&body, name, &format!("{speaker}: {}", if line.is_empty() { "Hello." } else { line }))
    }

    /// What was found is counted for the party, so it can be found before it is asked for, and by different players.
    fn fetch(&mut self, giver: &str, thing: &str, spot: &Spot, spots: &[Spot]) -> Option<Site> {
        let (body, character, speaker) = self.character(giver, spot)?;
        let (item, count) = (self.item(thing)?, spots.len());
        let (counter, found) = self.create(Kind::Variable, &format!("{item}_found"))?;
        self.draft.get_mut::<Variable>(&counter)?.holds =
            VariableType::Int { default: 0, min: Some(0), max: Some(count as i64) };
        let counting =
            [Effect::SetVariable { variable: found.as_str().into(), to: Expression(format!("{found} + 1")) }];
        let mut points_at = Vec::new();
        for spot in spots {
            points_at.push(Landmark::Object(self.pickup(
                spot,
                thing,
                &item,
                &counting,
                stand_in(Look::Sphere, [0.4; 3], TEAL),
            )?));
        }
        let (_, delivered) = self.create(Kind::Signal, &format!("{item}_delivered"))?;
        let (site, quest) = self.create(Kind::Quest, &format!("fetch_{item}"))?;

        let step = |id: &str, task: Task, to: &str| {
            let transitions = vec![Transition { to: to.into(), ..Transition::default() }];
            Arc::new(Node { id: id.into(), tasks: vec![task], transitions, ..Node::default() })
        };
        let watches = Some(Condition::Expression(Expression(format!("{found} >= {count}"))));
        let find = Task { id: "find".into(), text: format!("Find: {thing}"), watches, points_at, ..Task::default() };
        let bring = Task {
            id: "bring".into(),
            text: format!("Go back to {giver}"),
            signal: delivered.as_str().into(),
            points_at: vec![Landmark::Character(character)],
            ..Task::default()
        };
        let done = Arc::new(Node { id: "done".into(), ends: Some(Outcome::Success), ..Node::default() });
        *self.draft.get_mut::<Quest>(&site)? = Quest {
            id: quest.as_str().into(),
            title: format!("{thing} for {giver}"),
            start: "search".into(),
            automatic: false,
            nodes: vec![step("search", find, "hand_over"), step("hand_over", bring, "done"), done],
            ..Quest::default()
        };
        graph::place(self.draft, &site, &[(0, [0, 0]), (1, [256, 0]), (2, [512, 0])])?;

        let wanted = escape(&thing.to_lowercase());
        let script = [
            format!("<<if QuestIs({quest}, NotStarted)>>"),
            format!("    {speaker}: Would you find every {wanted} for me? I need {count}."),
            format!("    <<do StartQuest {quest}>>"),
            format!("<<elseif QuestAt({quest}, search)>>"),
            format!("    {speaker}: You have found {{{found}}} of {count}."),
            format!("<<elseif QuestAt({quest}, hand_over)>>"),
            format!("    <<do TakeItem {item} {count}>>"),
            format!("    <<do RaiseSignal {delivered}>>"),
            format!("    {speaker}: That is all of them. Thank you!"),
            "<<else>>".into(),
            format!("    {speaker}: Thank you again."),
        ];
        self.give_script(&body, giver, &script.join("\n"))
    }

    /// Between two rooms it is a door, with a leaf to click. Anywhere else the leaf itself is solid.
    fn locked_door(&mut self, key: &str, door: &Spot, spot: &Spot) -> Option<Site> {
        let item = self.item(key)?;
        let between = if door.object.is_none() { self.door_between_rooms(door.floor) } else { None };
        let (floor, size) =
            between.as_ref().map_or((door.floor, [1.6, 2.4, LEAF_DEPTH]), |(_, floor, size)| (*floor, *size));
        let leaf = stand_in(Look::Box, size, WOOD);
        let (site, leaf) = self.object(&Spot { floor, ..door.clone() }, "locked_door", leaf)?;
        self.draft.get_mut::<Object>(&site)?.solid = between.is_none();

        let (remark, locked) = self.section(&format!("{leaf}_is_locked"), "It is locked.")?;
        self.draft.get_mut::<Section>(&remark)?.remark = Some(Remark::default());
        let opening = Interaction {
            prompt: "Open the door".into(),
            conditions: vec![Condition::HasItem { item: item.clone(), count: 1 }],
            effects: between
                .map(|(id, ..)| Effect::UnlockDoor(id))
                .into_iter()
                .chain([Effect::HideObject(leaf)])
                .collect(),
            rejected: vec![Effect::Remark(locked)],
            ..Interaction::default()
        };
        self.on_click(&site, "open", opening)?;
        self.pickup(spot, key, &item, &[], stand_in(Look::Box, [0.6, 0.15, 0.25], GOLD)).map(|_| site)
    }

    /// Locks the door that is near a point, or a new one in the wall there. Returns it with its place and its size.
    fn door_between_rooms(&mut self, point: Vec3) -> Option<(Id<Door>, Vec3, [f32; 3])> {
        let (id, level) = (super::free_id(self.draft, self.level, "door"), self.draft.get::<Level>(self.level)?);
        let is_near = |door: &Door| Vec3::from(door.position).xz().distance(point.xz()) < NEAR;
        let new = Some(Door { id, ..door_near(level, point) }).filter(|it| !it.to.is_empty() && is_near(it));
        let door = Door { locked: true, ..level.doors.iter().find(|it| is_near(it)).cloned().or(new)? };
        let room = level.rooms.iter().find(|room| room.id == door.to)?;
        let width = door.width as f32 + 0.02;
        let offset = (Vec3::from(door.position) - Vec3::from(room.position)).abs() / Vec3::from(room.size);
        let size =
            if offset.x > offset.z { [LEAF_DEPTH, DOOR_HEIGHT, width] } else { [width, DOOR_HEIGHT, LEAF_DEPTH] };
        let found = (door.id.clone(), door.position.into(), size);
        let doors = &mut self.draft.get_mut::<Level>(self.level)?.doors;
        match doors.iter_mut().find(|it| it.id == door.id) {
            Some(known) => *known = door,
            None => doors.push(door),
        }
        Some(found)
    }
}
