//! The prefabs that every project is offered. Once one is used, it is copied in, and is the project's own.

use std::sync::LazyLock;

use throughline_schemas::Project;
use throughline_schemas::content::Prefab;
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::Leaf;

use crate::Draft;

/// The way to another level.
pub const WAY: &str = "level_exit";

macro_rules! files {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!(concat!("../../../library/", $path)))),*] };
}

static LIBRARY: LazyLock<Project> = LazyLock::new(|| {
    Project::load(files![
        "prefabs/checkpoint.ron",
        "prefabs/chest.ron",
        "prefabs/door.ron",
        "prefabs/level_exit.ron",
        "prefabs/lever.ron",
        "prefabs/lift.ron",
        "prefabs/locked_door.ron",
        "prefabs/pickup.ron",
        "prefabs/pressure_plate.ron",
        "timelines/chest_opens.ron",
        "timelines/door_swings.ron",
        "timelines/lever_falls.ron",
        "timelines/lever_rises.ron",
    ])
});

pub fn library() -> &'static Project {
    &LIBRARY
}

/// Makes sure that the project has a prefab, with the timelines and the prefabs that it uses. `None` if neither has it.
pub fn adopt(draft: &mut Draft, prefab: &str) -> Option<()> {
    let mut wanted = vec![(Kind::Prefab, prefab.to_owned())];
    while let Some((kind, id)) = wanted.pop() {
        let find = |project: &Project| project.assets.values().find(|it| it.identity() == Some((kind, &id))).cloned();
        if let (None, Some(asset)) = (find(draft), find(library())) {
            asset.reflect().for_each_leaf(&mut |_, leaf| {
                if let Leaf::Id(kind @ (Kind::Prefab | Kind::Timeline), id) = leaf {
                    wanted.push((kind, id.into()));
                }
            });
            draft.add_asset(asset);
        }
    }
    draft.find::<Prefab>(prefab).map(|_| ())
}
