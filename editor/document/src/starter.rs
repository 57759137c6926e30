//! What a new project begins with.

use std::path::Path;

use throughline_schemas::content::{Level, MANIFEST_FILE, Manifest, Room, SpawnPoint, Vector};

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
pub fn starter_project(folder: &Path) -> Draft {
    let mut draft = empty_project(folder);
    let level = draft.add_asset(Level {
        id: "main".into(),
        rooms: vec![Room { id: "room".into(), size: Vector([12.0, 3.0, 10.0]), ..Room::default() }],
        spawn_points: vec![SpawnPoint {
            id: "start".into(),
            position: Vector([0.0, 0.0, 3.5]),
            ..SpawnPoint::default()
        }],
        ..Level::default()
    });
    crate::edits::start_here_unless_set(&mut draft, &level);
    draft
}
