//! `import gltf`, after the artist has saved again.

use serde_json::{Value, json};
use throughline_document::{Document, Progress};
use throughline_schemas::content::{Level, Look, Object, Prefab};
use throughline_schemas::id::Named;

use super::gltf::Gltf;
use super::{Desk, assert_has};

const LEVEL: &str = "game/levels/scene.ron";
const OPEN: &str = "game/timelines/open.ron";

fn door(height: f32) -> Gltf {
    Gltf::new(json!([{"name": "Wall", "children": [1]}, {"name": "Door"}])).lifting("open", 1, height)
}

fn imported(file: &Gltf) -> Desk {
    let desk = Desk::new();
    desk.import(file);
    desk
}

impl Desk {
    #[track_caller]
    pub fn asset<T: Named + Clone>(&self, id: &str) -> T {
        let document = Document::open(&self.path("game"), &Progress::default()).unwrap();
        document.project().find::<T>(id).unwrap().1.clone()
    }

    pub fn objects(&self) -> Vec<Object> {
        self.asset::<Level>("scene").objects.iter().map(|it| Object::clone(it)).collect()
    }

    fn ids(&self) -> Vec<String> {
        self.objects().iter().map(|object| object.id.to_string()).collect()
    }

    /// Types fields into an object.
    fn author(&self, id: &str, fields: &str) {
        self.edit(LEVEL, &format!("id: \"{id}\","), &format!("id: \"{id}\", {fields},"));
    }
}

#[test]
fn importing_the_same_file_again_changes_no_byte() {
    let desk = imported(&door(2.0));
    desk.edit(LEVEL, "objects:", "// mine\nobjects:");
    desk.edit(OPEN, "0.0, 2.0, 0.0", "0.0, 3.0, 0.0");
    let before = desk.snapshot("game");
    assert_eq!(desk.import(&door(2.0))["kept"], json!([]));
    desk.run(0, "import gltf game/models/scene/scene.gltf --into game");
    assert_eq!(desk.snapshot("game"), before);
}

#[test]
fn each_field_follows_the_file_unless_the_author_changed_it() {
    let desk = imported(&door(2.0));
    desk.author("Door", r#"scale: (3, 3, 3), notes: "creaks""#);
    desk.edit(LEVEL, "objects: [", r#"objects: [(id: "knob", parent: "Door"),"#);
    desk.edit(LEVEL, "objects:", r#"volumes: [(id: "near", parent: "Door", shape: Sphere(radius: 1))], objects:"#);

    let moved = json!({"name": "Door", "translation": [5, 0, 0], "scale": [2, 2, 2]});
    let nodes = json!([moved, {"name": "Frame", "children": [0]}, {"name": "Wall", "children": [1]}]);
    desk.import(&Gltf::new(nodes).lifting("open", 0, 6.0));

    assert_eq!(desk.ids(), ["knob", "Wall", "Door", "Frame"]);
    let door = &desk.objects()[2];
    assert_eq!((door.position.0, door.parent.as_deref()), ([5.0, 0.0, 0.0], Some("Frame")));
    assert_eq!((door.scale.0, &*door.notes), ([3.0; 3], "creaks"));
    assert_has(&desk.read(LEVEL), "near");
    desk.assert_value("open", 2.0, &[0.0, 6.0, 0.0]);
    assert!(desk.snapshot("game/models").values().eq(desk.snapshot("art").values()));
}

#[test]
fn namesakes_and_unnamed_nodes_keep_their_ids_when_the_file_is_reordered() {
    let at = |name: &str, x: i32| json!({"name": name, "translation": [x, 0, 0]});
    let holding = |name: &str, child: usize| json!({"name": name, "children": [child]});
    let xs = |before: Value, after: Value| {
        let desk = imported(&Gltf::new(before));
        desk.import(&Gltf::new(after));
        desk.objects().iter().map(|object| object.position.0[0]).collect::<Vec<_>>()
    };
    let by_path = xs(
        json!([holding("A", 1), at("Knob", 1), holding("B", 3), at("Knob", 2)]),
        json!([holding("B", 1), at("Knob", 20), holding("A", 3), at("Knob", 10)]),
    );
    assert_eq!(by_path, [0.0, 10.0, 0.0, 20.0]);
    let by_pose = xs(json!([at("", 1), at("", 2), at("C", 3)]), json!([at("C", 4), at("C", 3), at("", 2), at("", 1)]));
    assert_eq!(by_pose, [1.0, 2.0, 3.0, 4.0]);
    let by_index = xs(json!([at("", 1), at("", 2)]), json!([at("", 10), at("", 20)]));
    assert_eq!(by_index, [10.0, 20.0]);
}

#[test]
fn the_authors_copy_of_an_object_keeps_its_mesh_when_meshes_are_renumbered() {
    let scene = |chair: u32| {
        let mut file = Gltf::new(json!([{"name": "Chair", "mesh": chair}, {"name": "Table", "mesh": 1 - chair}]));
        file.json["meshes"] = json!([{"primitives": []}, {"primitives": []}]);
        file
    };
    let desk = imported(&scene(0));
    desk.edit(LEVEL, "objects: [", r#"objects: [(id: "spare_chair", look: Mesh(0)),"#);
    let file = desk.asset::<Level>("scene").scene;
    desk.write(
        "game/seat.ron",
        format!(r#"Prefab(id: "seat", scene: "{file}", objects: [(id: "chair", look: Mesh(0))])"#),
    );
    desk.import(&scene(1));
    assert_eq!(desk.asset::<Prefab>("seat").objects[0].look, Look::Mesh(1));
    assert_eq!(desk.objects().iter().map(|it| it.look.clone()).collect::<Vec<_>>(), [1, 1, 0].map(Look::Mesh));
}

#[test]
fn what_is_gone_and_was_never_built_on_is_dropped() {
    let desk = imported(&door(2.0));
    assert_eq!(desk.import(&Gltf::new(json!([{"name": "Arch"}])))["gone"], json!([]));
    assert_eq!(desk.ids(), ["Arch"]);
    assert!(!desk.path(OPEN).exists());
}

#[test]
fn a_gone_node_that_was_built_on_is_a_problem_until_it_comes_back() {
    let named = r#"Timeline(id: "t", duration: 1, tracks: [(id: "a", kind:
        Property(target: Named("Door"), property: Visible, keys: [(value: Bool(false))]))])"#;
    let ways: [&dyn Fn(&Desk); 4] = [
        &|desk| desk.author("Door", r#"notes: "creaks""#),
        &|desk| desk.edit(OPEN, "tracks:", "looping: true, tracks:"),
        &|desk| desk.write("game/p.ron", r#"Playtest(id: "p", steps: [Do("goto Door")])"#),
        &|desk| desk.write("game/t.ron", named),
    ];
    for build_on in ways {
        let desk = imported(&door(2.0));
        build_on(&desk);
        assert_eq!(desk.import(&Gltf::new(json!([{"name": "Arch"}])))["gone"], json!(["Wall", "Door"]));
        assert_has(&desk.run(0, "check game").out, "warning[node-gone]: `Door`");

        desk.import(&door(2.0));
        assert_eq!(desk.ids(), ["Wall", "Door"]);
        assert!(!desk.run(0, "check game").out.contains("node-gone"));
    }
}

#[test]
fn what_the_author_deleted_stays_deleted_until_a_new_node_hangs_from_it() {
    let lamp = |children: Value| Gltf::new(json!([{"name": "Lamp", "children": children}, {"name": "Bulb"}]));
    let desk = imported(&lamp(json!([])).lifting("open", 1, 1.0));
    desk.edit(LEVEL, "(\n            id: \"Lamp\",\n        ),", "");
    std::fs::remove_file(desk.path(OPEN)).unwrap();

    desk.import(&lamp(json!([])).lifting("open", 1, 2.0));
    assert!(desk.ids() == ["Bulb"] && !desk.path(OPEN).exists());
    desk.import(&lamp(json!([1])));
    assert_eq!(desk.ids(), ["Bulb", "Lamp"]);
}

#[test]
fn a_timeline_takes_new_keys_and_keeps_the_authors_tracks_and_settings() {
    let desk = imported(&door(2.0));
    desk.edit(OPEN, "duration: 2.0", "duration: 5.0");
    desk.edit(OPEN, "tracks: [", r#"tracks: [(id: "beats", kind: Cues([(time: 4, action: Marker("slam"))])),"#);
    desk.edit(OPEN, "property: Position,", "property: Position, after: Restore,");

    assert_eq!(desk.import(&door(6.0))["kept"], json!([]));
    desk.assert_value("open", 1.0, &[0.0, 3.0, 0.0]);
    ["duration: 5.0", "slam", "Restore"].into_iter().for_each(|authored| assert_has(&desk.read(OPEN), authored));
}

#[test]
fn edited_keys_are_kept_and_reported_unless_forced() {
    let desk = imported(&door(2.0));
    desk.edit(OPEN, "0.0, 2.0, 0.0", "0.0, 3.0, 0.0");
    for _ in 0..2 {
        assert_eq!(desk.import(&door(6.0))["kept"], json!(["open"]));
        desk.assert_value("open", 2.0, &[0.0, 3.0, 0.0]);
    }
    desk.run(0, "import gltf art/scene.gltf --into game --force");
    desk.assert_value("open", 2.0, &[0.0, 6.0, 0.0]);
}

#[test]
fn a_comment_or_an_edited_copy_stops_the_import_unless_forced() {
    for (file, from, to) in [(OPEN, "tracks:", "/* mine */ tracks:"), ("game/models/scene/scene.gltf", "Wall", "Mur")] {
        let desk = imported(&door(2.0));
        desk.edit(file, from, to);
        door(6.0).save(&desk, "art");
        let before = desk.snapshot("game");
        assert_has(&desk.run(1, "import gltf art/scene.gltf --into game").err, "--force");
        assert_eq!(desk.snapshot("game"), before);
        desk.run(0, "import gltf art/scene.gltf --into game --force");
        assert!(!desk.read(file).contains(to));
    }
}

#[test]
fn so_does_a_texture_that_was_painted_in_the_project() {
    let desk = Desk::new();
    desk.write("art/a.gltf", r#"{"asset": {"version": "2.0"}, "nodes": [{}], "images": [{"uri": "bark.png"}]}"#);
    for paint in ["first", "second"] {
        desk.write("art/bark.png", paint);
        desk.run(0, "import gltf art/a.gltf --into game");
    }
    desk.write("game/models/a/bark.png", "retouched");
    assert_has(&desk.run(1, "import gltf art/a.gltf --into game").err, "--force");
    desk.run(2, "export json game --out game/models/a/bark.png");
    assert_eq!(desk.read("game/models/a/bark.png"), "retouched");
}

#[test]
fn a_file_in_the_project_is_linked_where_it_is() {
    let desk = Desk::with_game();
    for height in [2.0, 6.0] {
        door(height).save(&desk, "game/art");
        desk.run(0, "import gltf game/art/scene.gltf --into game");
        desk.assert_value("open", 2.0, &[0.0, height.into(), 0.0]);
    }
    assert!(!desk.path("game/models").exists());
}

#[test]
fn a_level_that_cannot_be_read_is_not_imported_a_second_time() {
    let desk = imported(&door(2.0));
    desk.edit(LEVEL, "objects", "objcets");
    let before = desk.snapshot("game");
    assert_has(&desk.run(1, "import gltf art/scene.gltf --into game").err, "levels/scene.ron");
    assert_eq!(desk.snapshot("game"), before);
}
