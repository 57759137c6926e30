//! What a new project begins with.

use std::path::Path;

use throughline_schemas::content::{Level, MANIFEST_FILE, Manifest, Playtest, Room, SpawnPoint, Vector};
use throughline_schemas::id::Kind;
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;

use crate::Draft;

/// A manifest alone, named after the project's folder.
pub fn empty_project(folder: &Path) -> Draft {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut draft = Draft::default();
    draft.assets.insert(MANIFEST_FILE.into(), Manifest { name, ..Manifest::default() }.into());
    draft
}

/// A room and a spawn point.
fn starter_level() -> Level {
    Level {
        id: "main".into(),
        rooms: vec![Room { id: "room".into(), size: Vector([12.0, 3.0, 10.0]), ..Room::default() }],
        spawn_points: vec![SpawnPoint {
            id: "start".into(),
            position: Vector([0.0, 0.0, 3.5]),
            ..SpawnPoint::default()
        }],
        ..Level::default()
    }
}

/// A level that can be played at once.
pub fn add_starter_level(draft: &mut Draft, id: &str) -> Site {
    let (names, mut level) = (Names::of(draft), Level { id: id.into(), ..starter_level() });
    level.rooms[0].id = names.free_id(&Kind::Room.into(), &format!("{id}_room")).into();
    level.spawn_points[0].id = names.free_id(&Kind::SpawnPoint.into(), &format!("{id}_start")).into();
    draft.add_asset(level)
}

pub fn starter_project(folder: &Path) -> Draft {
    let mut draft = empty_project(folder);
    let level = draft.add_asset(starter_level());
    crate::edits::start_here_unless_set(&mut draft, &level);
    draft
}

/// Makes a new level the start level, if the project has no other but the untouched one that it began with.
pub fn start_in_first_real_level(draft: &mut Draft, site: &Site) -> Option<()> {
    let id = draft.get::<Level>(site)?.id.clone();
    let mut others = draft.all::<Level>().filter(|(other, _)| other != site).peekable();
    // A playtest may walk about in that room.
    let is_played = others.peek().is_some() && draft.all::<Playtest>().next().is_some();
    if is_played || others.any(|(_, level)| *level != starter_level()) {
        return None;
    }
    drop(others);
    draft.get_mut::<Manifest>(&Site::of(&MANIFEST_FILE.into()))?.start_level = Some(id);
    Some(())
}
