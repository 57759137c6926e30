//! What the viewer can do where they stand, and the plain physics of carrying, pushing and throwing.

use bevy::camera::primitives::Aabb;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use throughline_runtime::{Event, Input, PlayerId, Prompt, Session};

use crate::objects::Places;
use crate::{Objects, Player, Solids, Story, StoryInput, StoryOutput, StorySystems};

/// In metres: how far ahead a thing is held and put down, how far a push and a throw take it, and how near a link is taken from.
const ARM: f32 = 0.6;
const PUSH: f32 = 1.0;
const THROW: f32 = 4.0;
const LINK_REACH: f32 = 1.0;
/// In seconds.
const BETWEEN_LOOKS: f32 = 0.1;

/// Keeps the [`Offers`], and moves what players hold, push and throw. Disable it if the game does that with its own physics.
pub struct HandlingPlugin;

/// What the viewer can do now, the likeliest first: with the thing that they are at, with what they hold, and on a link.
#[derive(Resource, Default, Deref)]
pub struct Offers(Vec<Offer>);

/// One thing that a player can do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Offer {
    /// The author's words, or else plain ones.
    pub text: String,
    /// The id of the object or the link that it is about.
    pub subject: String,
    action: Action,
}

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Give(Input),
    /// The far end of a link.
    GoTo(Vec3),
}

/// Write one to have the viewer do what is offered.
#[derive(Message, Clone)]
pub struct TakeOffer(pub Offer);

/// What can be handled in the viewer's level, as its scene last had it.
#[derive(Default)]
struct Known {
    level: String,
    /// Each with its reach.
    objects: Vec<(String, f32)>,
    link_ends: Vec<Vec3>,
    since_the_last_look: f32,
}

impl Plugin for HandlingPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Offers>()
            .add_message::<TakeOffer>()
            .add_systems(
                Update,
                take_offers.after(StorySystems::Act).before(StorySystems::Step).run_if(resource_exists::<Story>),
            )
            .add_systems(Update, (move_things, look_around).chain().in_set(StorySystems::Show));
    }
}

/// The boxes around entities' meshes.
#[derive(SystemParam)]
pub struct Bounds<'w, 's> {
    boxes: Query<'w, 's, (&'static Aabb, &'static GlobalTransform, &'static InheritedVisibility)>,
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Bounds<'_, '_> {
    /// The point of what shows of an entity and its children that is nearest to another.
    fn nearest(&self, entity: Entity, to: Vec3) -> Option<Vec3> {
        let parts = self.children.iter_descendants(entity).chain([entity]).filter_map(|part| self.boxes.get(part).ok());
        let points = parts.filter(|(.., shown)| shown.get()).map(|(bounds, place, _)| {
            let within = place.affine().inverse().transform_point3(to);
            place.transform_point(within.clamp(bounds.min().into(), bounds.max().into()))
        });
        points.filter(|point| point.is_finite()).min_by(|a, b| a.distance(to).total_cmp(&b.distance(to)))
    }

    /// How far an entity's origin is above its underside.
    pub fn rise(&self, entity: Entity, origin: Vec3) -> f32 {
        self.nearest(entity, origin - Vec3::Y * 1000.0).map_or(0.0, |lowest| origin.y - lowest.y)
    }

    pub fn is_within(&self, part: Entity, whole: Entity) -> bool {
        part == whole || self.parents.iter_ancestors(part).any(|it| it == whole)
    }
}

fn offers_of(session: &Session, player: PlayerId, prompt: &Prompt, at: Vec3) -> Vec<Offer> {
    let object = prompt.object;
    let offer = |text: &str, input| Offer { text: text.into(), subject: object.into(), action: Action::Give(input) };
    let (plain, input) = match prompt.verb {
        "click" => ("Use", Input::click(player, object)),
        "push" => ("Push", Input::push(player, object)),
        "grab" => ("Pick up", Input::grab(player, object, at.into())),
        "use" => ("Use what you hold", Input::use_on(player, object)),
        "throw" => ("Throw", Input::throw(player)),
        "release" => ("Put down", Input::release(player)),
        "paint" => ("Paint", Input::paint(player, object, [0.5; 2], 1.0)),
        "open" => {
            let each = session.files(object).into_iter().map(|file| match file.open {
                true => offer(&format!("Close {}", file.title), Input::close(player, object)),
                false => offer(&format!("Read {}", file.title), Input::open(player, object, file.id)),
            });
            return each.collect();
        }
        _ => return Vec::new(),
    };
    vec![offer(if prompt.text.is_empty() { plain } else { prompt.text }, input)]
}

fn look_around(
    story: Res<Story>,
    time: Res<Time<Real>>,
    mut outputs: MessageReader<StoryOutput>,
    (objects, bounds, solids): (Res<Objects>, Bounds, Solids),
    players: Query<(&Player, &Transform)>,
    mut known: Local<Known>,
    mut offers: ResMut<Offers>,
) -> Result {
    let Some(((session, viewer), level)) = story.view().zip(story.level()) else { return Ok(()) };
    let (mut has_news, mut has_more) = (false, false);
    for output in outputs.read() {
        (has_news, has_more) = (true, has_more || matches!(output.event, Event::PrefabSpawned { .. }));
    }
    if has_more || story.is_renewed || known.level != level {
        let scene = session.scene(level, Some(viewer))?;
        known.objects = scene.objects.iter().filter(|it| it.interactive).map(|it| (it.id.into(), it.reach)).collect();
        known.link_ends = scene.links.iter().flat_map(|link| [link.position, link.to]).map(Vec3::from).collect();
        known.level = level.into();
    }
    known.since_the_last_look += time.delta_secs();
    if !has_news && known.since_the_last_look < BETWEEN_LOOKS {
        return Ok(());
    }
    known.since_the_last_look = 0.0;

    let mut found = Vec::new();
    if let Some((_, body)) = players.iter().find(|(player, _)| player.0 == viewer).filter(|_| story.has_control(viewer))
    {
        let (middle, held) = (body.translation + Vec3::Y * session.body().middle, session.held(viewer));
        let mut in_reach = Vec::new();
        for (id, reach) in known.objects.iter().filter(|(id, _)| held != Some(id)) {
            let Some(entity) = objects.get(id) else { continue };
            let point = bounds.nearest(entity, middle).or_else(|| session.world_position(id).map(Vec3::from));
            let Some(point) = point.filter(|point| point.distance(middle) <= *reach) else { continue };
            // What is set into a wall, or lies on a floor, is not hidden by that.
            let before = point.move_towards(middle, 0.15);
            if solids.near(middle, *reach).without(|part| bounds.is_within(part, entity)).ray(middle, before).is_none()
            {
                let ahead = (point - middle).with_y(0.0).normalize_or(*body.forward()).dot(*body.forward());
                in_reach.push((point.distance(middle) - ahead, id, point));
            }
        }
        in_reach.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, id, point) in in_reach {
            let can_be_gripped =
                session.grip(id, point.into()).is_none_or(|it| middle.distance(it.at.into()) <= it.reach);
            let prompts = session.prompts(viewer, id);
            let own = prompts.iter().filter(|it| it.object == id && (it.verb != "grab" || can_be_gripped));
            found.extend(own.flat_map(|prompt| offers_of(session, viewer, prompt, point)));
            if !found.is_empty() {
                break;
            }
        }
        for prompt in held.into_iter().flat_map(|held| session.prompts(viewer, held)) {
            if matches!(prompt.verb, "release" | "throw") {
                found.extend(offers_of(session, viewer, &prompt, middle));
            }
        }
        let is_near = |end: Vec3| end.distance(body.translation) <= LINK_REACH;
        if known.link_ends.iter().copied().any(is_near) {
            for link in session.scene(level, Some(viewer))?.links.into_iter().filter(|link| link.open) {
                let ways =
                    [(link.position, link.to)].into_iter().chain(link.two_way.then_some((link.to, link.position)));
                for (from, to) in ways.filter(|(from, _)| is_near((*from).into())) {
                    let text =
                        [(1.0, "Go up"), (-1.0, "Go down")].into_iter().find(|(up, _)| (to[1] - from[1]) * up > 0.5);
                    let text = text.map_or("Go across", |(_, text)| text).into();
                    found.push(Offer { text, subject: link.id.into(), action: Action::GoTo(to.into()) });
                }
            }
        }
    }
    if offers.0 != found {
        offers.0 = found;
    }
    Ok(())
}

fn take_offers(
    story: Res<Story>,
    mut taken: MessageReader<TakeOffer>,
    mut inputs: MessageWriter<StoryInput>,
    mut players: Query<(&Player, &mut Transform)>,
) {
    for TakeOffer(offer) in taken.read() {
        match &offer.action {
            Action::Give(input) => _ = inputs.write(StoryInput(input.clone())),
            Action::GoTo(feet) => {
                players
                    .iter_mut()
                    .filter(|(it, _)| Some(it.0) == story.viewer)
                    .for_each(|(_, mut it)| it.translation = *feet);
            }
        }
    }
}

fn move_things(
    story: Res<Story>,
    mut outputs: MessageReader<StoryOutput>,
    mut inputs: MessageWriter<StoryInput>,
    (objects, bounds, solids): (Res<Objects>, Bounds, Solids),
    players: Query<(Entity, &Player)>,
    mut places: Places,
) {
    let Some(session) = story.session() else { return };
    let (outputs, body) = (Vec::from_iter(outputs.read().map(|it| &it.event)), session.body());
    for (entity, &Player(player)) in &players {
        let (feet, ahead) = (places.of(entity).translation(), *places.of(entity).forward());
        let mut moves =
            Vec::from_iter(session.held(player).map(|held| (held, feet + Vec3::Y * body.middle + ahead * ARM)));
        for event in &outputs {
            let (object, distance) = match event {
                Event::Released { player: who, object, returned: false, .. } if *who == player => (object, ARM),
                Event::Thrown { player: who, object, .. } if *who == player => (object, THROW),
                Event::Pushed { player: who, object, .. } if *who == player => (object, PUSH),
                _ => continue,
            };
            // What an effect or a mission has put somewhere stays there.
            let is_put = |it: &&Event| matches!(it, Event::Moved { object: it, .. } | Event::Placed { object: it, .. } if it == object);
            let Some(thing) = objects.get(object).filter(|_| !outputs.iter().any(is_put)) else { continue };
            let origin = places.of(thing).translation();
            let rise = Vec3::Y * bounds.rise(thing, origin);
            let from = if matches!(event, Event::Pushed { .. }) { origin - rise } else { feet };
            let around = solids.near(from, distance + body.height).without(|part| bounds.is_within(part, thing));
            moves.push((object, around.walk(&body, from, ahead * distance) + rise));
        }
        for (object, to) in
            moves.into_iter().filter(|(object, to)| session.world_position(object) != Some((*to).into()))
        {
            objects.get(object).into_iter().for_each(|thing| places.put(thing, to, None));
            inputs.write(StoryInput(Input::pose(object, to.into())));
        }
    }
}
