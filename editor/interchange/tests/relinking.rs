//! What the editor does when a linked file changes: it updates the level, and offers to rebind what is gone.

// Clippy allows `unwrap` in a test, but not in the functions that tests share.
#![allow(clippy::unwrap_used)]

use serde_json::json;
use tempfile::TempDir;
use throughline_check::{Analysis, NODE_GONE};
use throughline_document::{Draft, Progress, empty_project};
use throughline_interchange::Edited;
use throughline_interchange::gltf::{Import, Imported, rebind, replacements, unlink};
use throughline_schemas::content::{Level, Object, Timeline};
use throughline_schemas::rename::rename;
use throughline_schemas::site::Site;

struct Studio {
    folder: TempDir,
    draft: Draft,
    level: Site,
}

impl Studio {
    /// A rug, and a door that holds a knob and opens. The author has named the door `front`.
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let mut draft = empty_project(folder.path());
        let level = draft.add_asset(Level { id: "hall".into(), scene: "hall.gltf".into(), ..Level::default() });
        let mut studio = Self { folder, draft, level };
        studio.artist_saves("Door", 1.0);
        let door = studio.object(1);
        rename(&mut studio.draft, &door, "front").unwrap();
        studio
    }

    fn artist_saves(&mut self, door: &str, x: f32) -> Imported {
        let zeros = |shape| json!({"componentType": 5126, "type": shape, "count": 1});
        let file = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"name": "Rug"}, {"name": door, "translation": [x, 0, 0], "children": [2]}, {"name": "Knob"}],
            "accessors": [zeros("SCALAR"), zeros("VEC3")],
            "animations": [{
                "name": "open",
                "samplers": [{"input": 0, "output": 1}],
                "channels": [{"sampler": 0, "target": {"node": 1, "path": "scale"}}],
            }],
        });
        let folder = self.folder.path();
        std::fs::write(folder.join("hall.gltf"), file.to_string()).unwrap();
        let import =
            Import::read(&folder.join(&self.draft.get::<Level>(&self.level).unwrap().scene), &Progress::default())
                .unwrap();
        import.update(&mut self.draft, folder, &self.level, Edited::Keep).unwrap()
    }

    fn object(&self, index: usize) -> Site {
        self.level.item("objects", index)
    }

    /// Where `node-gone` is reported. There must be no errors.
    fn gone(&self) -> Vec<Site> {
        let analysis = Analysis::of(self.draft.project.clone());
        assert_eq!(analysis.errors().next(), None);
        analysis.problems.into_iter().filter(|it| it.code == NODE_GONE).map(|it| it.site).collect()
    }
}

#[test]
fn renaming_an_object_neither_unlinks_it_nor_counts_as_editing_its_timeline() {
    let mut studio = Studio::new();
    let report = studio.artist_saves("Door", 2.0);
    assert!(report.added == 0 && report.kept.is_empty(), "{report:?}");
    let door = studio.draft.get::<Object>(&studio.object(1)).unwrap();
    assert_eq!((&*door.id, door.position.0[0]), ("front", 2.0));
}

#[test]
fn a_rebound_object_keeps_what_was_authored_and_follows_its_new_node() {
    let mut studio = Studio::new();
    let door = studio.object(1);
    studio.draft.get_mut::<Object>(&door).unwrap().notes = "creaks".into();
    studio.artist_saves("Gate", 1.0);
    let [gone] = &studio.gone()[..] else { panic!("only the door is gone") };

    let likeliest = replacements(&studio.draft, gone).remove(0);
    assert_eq!(studio.draft.get::<Object>(&likeliest).unwrap().name(), "Gate");
    let site = rebind(&mut studio.draft, gone, &likeliest).unwrap();
    let report = studio.artist_saves("Gate", 2.0);

    assert!(report.added == 0 && report.kept.is_empty() && studio.gone().is_empty(), "{report:?}");
    let door = studio.draft.get::<Object>(&site).unwrap();
    assert_eq!((&*door.id, &*door.notes, door.position.0[0]), ("front", "creaks", 2.0));
    assert_eq!(studio.draft.get::<Object>(&studio.object(1)).unwrap().parent.as_deref(), Some("front"));
    let open = studio.draft.find::<Timeline>("open").unwrap().1;
    assert_eq!(open.tracks.iter().map(|it| it.keyed().unwrap().target.label()).collect::<Vec<_>>(), ["front"]);
}

#[test]
fn rebinding_never_swallows_authored_work_and_a_gone_object_can_be_kept_instead() {
    let mut studio = Studio::new();
    let (rug, door) = (studio.object(0), studio.object(1));
    for site in [&rug, &door] {
        studio.draft.get_mut::<Object>(site).unwrap().notes = "mine".into();
    }
    studio.artist_saves("Gate", 1.0);
    assert_eq!(rebind(&mut studio.draft, &door, &rug), None);

    unlink(&mut studio.draft, &door).unwrap();
    studio.artist_saves("Gate", 1.0);
    assert!(studio.gone().is_empty());
    assert_eq!(studio.draft.get::<Object>(&door).unwrap().notes, "mine");
}
