//! Making anything that has an id from its name alone, wherever it is first asked for.

use std::sync::Arc;

use glam::Vec3;
use throughline_schemas::Project;
use throughline_schemas::content::{Asset, ConversationMode, Object, Vector};
use throughline_schemas::id::{self, Kind};
use throughline_schemas::names::{Names, Namespace};
use throughline_schemas::reflect::{Change, Leaf};
use throughline_schemas::rename::rename;
use throughline_schemas::site::{Site, Step};

use super::place::{Piece, place};
use super::{cast, graph, push};
use crate::Draft;

/// How far from what asked for it a new thing is put in a level, in metres.
const BESIDE: Vec3 = Vec3::new(1.5, 0.0, 0.0);

/// The kind of asset whose lists hold a kind that has no owner.
fn holder_of(kind: Kind) -> Option<Kind> {
    use Kind::*;
    Some(match kind {
        Variable | Formula | Enumeration | Tag | Signal | Item | Sound | Shake | Ending | Function | Script | Reply
        | Team => Declarations,
        Object | Volume | SpawnPoint | Room | Door | Template => Level,
        Section => Dialogue,
        Mission => Missions,
        MatchTimer | MatchObjective => Minigame,
        Evidence | Question => Board,
        Goal => Core,
        Sensor | Action => Part,
        _ => return None,
    })
}

fn piece_of(kind: Kind) -> Option<Piece> {
    Some(match kind {
        Kind::Object => Piece::Object,
        Kind::Volume => Piece::Volume,
        Kind::SpawnPoint => Piece::SpawnPoint,
        Kind::Room => Piece::Room,
        Kind::Door => Piece::Door,
        _ => return None,
    })
}

/// A model has no blank, since it comes from a file.
fn blank_asset(kind: Kind) -> Option<Asset> {
    Asset::blanks().find(|asset| kind != Kind::Model && asset.identity().is_some_and(|(it, _)| it == kind))
}

/// Whether [`create_near`] can make one from its id alone.
pub fn can_create(namespace: &Namespace) -> bool {
    namespace.owner.is_some() || holder_of(namespace.kind).is_some() || blank_asset(namespace.kind).is_some()
}

/// The id for a name as somebody typed it. `Old Key` gives `old_key`, and what is an id already stays as it is.
pub fn id_for(name: &str) -> Option<String> {
    let id = id::from_text(name)?;
    Some(if name.trim().contains(char::is_whitespace) { id.to_lowercase() } else { id })
}

/// Makes an asset in a new file, or anything else in the first asset that can hold it.
pub fn create(draft: &mut Draft, kind: Kind, id: &str) -> Option<Site> {
    create_near(draft, &kind.into(), id, None)
}

/// As [`create`], with a name as somebody typed it. Where players see a name, they see that, unless it is just an id.
pub fn create_named(draft: &mut Draft, namespace: &Namespace, name: &str, near: Option<&Site>) -> Option<Site> {
    let site = create_near(draft, namespace, &id_for(name)?, near)?;
    entitle(draft, &site, name);
    Some(site)
}

/// Gives something the id for a name as somebody typed it. Its title follows, unless that was given apart from its id.
pub fn rename_by_name(draft: &mut Draft, site: &Site, name: &str) -> Option<()> {
    let id = id_for(name).unwrap_or_default();
    let (old, title) = (draft.at(site)?.identity()?.1, title_of(draft, site).and_then(|it| draft.get::<String>(&it)));
    let follows = title.is_some_and(|it| it.is_empty() || id_for(it).is_some_and(|it| it.eq_ignore_ascii_case(old)));
    if follows {
        entitle(draft, site, name);
    }
    rename(draft, site, &id)
}

/// The field that says what players see something called. An object's text is that of a title card.
fn title_of(project: &Project, site: &Site) -> Option<Site> {
    let record = project.at(site).filter(|it| it.downcast::<Object>().is_none())?.shape().record()?;
    let field = record.fields.iter().find(|it| it.shown && ["name", "title", "text", "prompt"].contains(&it.name))?;
    Some(site.join(Step::Field(field.name)))
}

fn entitle(draft: &mut Draft, site: &Site, name: &str) -> Option<()> {
    let name = Some(name.trim()).filter(|name| id_for(name).is_some_and(|id| id != *name))?;
    let before = draft.project.clone();
    draft.change(&title_of(&before, site)?, Change::Set(Leaf::Text(name.to_owned().into())))?;
    // A character's lines go by their name.
    throughline_schemas::cast::follow(&before, draft, site)
}

/// `near` is where it is wanted. It goes in that asset if that can hold it, and in a level, beside that thing.
pub fn create_near(draft: &mut Draft, namespace: &Namespace, id: &str, near: Option<&Site>) -> Option<Site> {
    let kind = namespace.kind;
    let holder = match (&namespace.owner, holder_of(kind)) {
        (Some(owner), _) => owner.clone(),
        (None, Some(holder)) => find_holder(draft, holder, id, near)?,
        (None, None) => return create_asset(draft, kind, id),
    };
    // A new dialogue comes with a section of its own name.
    if let Some(made) = Names::of(draft).site(namespace, id).filter(|it| kind == Kind::Section && holder.contains(it)) {
        return Some(made.clone());
    }
    let entry = match piece_of(kind) {
        Some(piece) => {
            let beside = near.filter(|it| holder.contains(it)).map(|it| it.truncated(2).join("position"));
            let floor =
                beside.and_then(|it| draft.get::<Vector>(&it)).map_or(Vec3::ZERO, |it| Vec3::from(*it) + BESIDE);
            place(draft, &holder, piece, floor)?
        }
        None => push(draft, &list_of(draft, &holder, kind)?)?,
    };
    draft.change(&entry.join("id"), Change::Set(Leaf::Id(kind, id.to_owned().into())))?;
    Some(entry)
}

/// One is made if there is none. A section that is asked for outside any dialogue begins a new one.
fn find_holder(draft: &mut Draft, kind: Kind, wanted: &str, near: Option<&Site>) -> Option<Site> {
    let kind_of = |site: &Site| Some(draft.assets.get(&site.file)?.identity()?.0);
    let fits = |site: &Site| kind_of(site) == Some(kind) || (kind_of(site), kind) == (Some(Kind::Prefab), Kind::Level);
    let usual = match kind {
        Kind::Dialogue => None,
        Kind::Level => draft.start_level().map(|(site, _)| site),
        _ => draft.assets.keys().map(Site::of).find(fits),
    };
    near.map(|it| it.truncated(0)).filter(fits).or(usual).or_else(|| {
        let wanted = if kind == Kind::Declarations { "declarations" } else { wanted };
        create_asset(draft, kind, &Names::of(draft).free_id(&kind.into(), wanted))
    })
}

/// The list of a record whose entries are of a kind.
fn list_of(draft: &Draft, holder: &Site, kind: Kind) -> Option<Site> {
    let mut trial = draft.assets.get(&holder.file)?.clone();
    draft.at(holder)?.children().map(|(step, _)| holder.join(step)).find(|list| {
        let Some(list) = trial.reflect_mut().at_mut(&list.path) else { return false };
        let last = list.change(Change::Push).and_then(|()| list.children().last());
        last.and_then(|(_, entry)| entry.identity()).is_some_and(|(it, _)| it == kind)
    })
}

fn create_asset(draft: &mut Draft, kind: Kind, id: &str) -> Option<Site> {
    let mut asset = blank_asset(kind)?;
    asset.reflect_mut().child_mut(0)?.change(Change::Set(Leaf::Id(kind, id.to_owned().into())))?;
    match &mut asset {
        Asset::Dialogue(dialogue) => Arc::make_mut(dialogue).mode = ConversationMode::Locked,
        Asset::Character(character) => {
            let character = Arc::make_mut(character);
            (character.name, character.colour) = (cast::name_from(id), Some(cast::next_colour(draft)));
        }
        _ => {}
    }
    let site = draft.add_asset(asset);
    if matches!(kind, Kind::Quest | Kind::Flow | Kind::Dialogue) {
        graph::add_node(draft, &site, [0, 0])?;
    }
    Some(site)
}
