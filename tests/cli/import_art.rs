//! What `import gltf` makes of solids, lights, cameras, custom properties and morph targets.

use serde_json::{Value, json};
use throughline_schemas::content::{Camera, Colour, Level, LightKind, Literal, Look, Object, OpenGround, Vector};

use super::gltf::Gltf;
use super::{Desk, assert_has};

const LEVEL: &str = "game/levels/scene.ron";

fn with_a_mesh(nodes: Value) -> Gltf {
    let mut file = Gltf::new(nodes);
    file.push("meshes", json!({"primitives": []}));
    file
}

fn solids(desk: &Desk) -> Vec<bool> {
    desk.objects().iter().map(|object| object.solid).collect()
}

fn attributes(object: &Object) -> Vec<(&str, Literal)> {
    object.attributes.iter().map(|it| (&*it.name, it.value.clone())).collect()
}

#[test]
fn a_new_level_is_solid_and_lit_and_replaces_the_starter_as_the_one_that_is_played() {
    let desk = Desk::with_game();
    desk.write("keep.glb", throughline_art::keep());
    assert_eq!(desk.run(0, "import gltf keep.glb --into game --json").json()["not_imported"], json!([]));
    let level = desk.asset::<Level>("keep");
    let object = |id: &str| level.objects.iter().find(|it| *it.id == *id).unwrap();

    assert_eq!(level.open_ground, OpenGround::Off);
    assert!(level.objects.iter().all(|object| object.solid == matches!(object.look, Look::Mesh(_))));
    assert!(matches!(object("key_spot").look, Look::Light(light) if matches!(light.kind, LightKind::Spot { .. })));
    let Colour([red, _, blue, _]) = object("torch_light").colour;
    assert!(red > 0.99 && blue < 0.7);
    assert!(matches!(object("overview").look, Look::Camera(Camera::Perspective { .. })));
    assert_has(&desk.read("game/project.ron"), "start_level: \"keep\"");

    desk.import(&with_a_mesh(json!([{"mesh": 0}])));
    assert_has(&desk.read("game/project.ron"), "start_level: \"keep\"");
}

#[test]
fn a_skinned_mesh_is_not_solid() {
    let (desk, mut file) = (Desk::new(), with_a_mesh(json!([{"mesh": 0}, {"mesh": 0, "skin": 0}, {}])));
    file.push("skins", json!({"joints": [2]}));
    desk.import(&file);
    assert_eq!(solids(&desk), [true, false, false]);
}

#[test]
fn being_solid_is_no_edit_but_ceasing_to_be_is() {
    let desk = Desk::new();
    desk.import(&with_a_mesh(json!([{"name": "Fern", "mesh": 0}, {"name": "Wall", "mesh": 0}])));
    desk.edit(LEVEL, "solid: true,", "");
    desk.import(&with_a_mesh(json!([{"name": "Fern", "mesh": 0}, {"name": "Wall", "mesh": 0}])));
    assert_eq!(solids(&desk), [false, true]);
    assert_eq!(desk.import(&with_a_mesh(json!([{"name": "Arch", "mesh": 0}])))["gone"], json!(["Fern"]));
    assert_eq!(solids(&desk), [false, true]);
}

#[test]
fn in_a_level_from_before_there_were_solids_nothing_becomes_one() {
    let desk = Desk::new();
    desk.write("game/project.ron", "Project(format: 1)");
    let link = r#"link: (nodes: [(object: "Wall", name: "Wall", look: Mesh(0))])"#;
    let objects = r#"objects: [(id: "Wall", look: Mesh(0))]"#;
    desk.write(LEVEL, format!(r#"Level(id: "scene", scene: "art/scene.gltf", {objects}, {link})"#));
    with_a_mesh(json!([{"name": "Wall", "mesh": 0}, {"name": "Arch", "mesh": 0}])).save(&desk, "game/art");
    desk.run(0, "import gltf game/art/scene.gltf --into game");
    assert_eq!(solids(&desk), [false, false]);
    assert_eq!(desk.asset::<Level>("scene").open_ground, OpenGround::WithoutRooms);
}

#[test]
fn the_first_directional_light_is_the_sun_and_a_lamps_light_hangs_from_its_mesh() {
    let lit = |rotation: [f32; 4]| {
        let light = |index| json!({"KHR_lights_punctual": {"light": index}});
        let mut file = with_a_mesh(json!([
            {"name": "Sun", "rotation": rotation, "extensions": light(0)},
            {"name": "Lamp", "mesh": 0, "extensions": light(1)},
        ]));
        file.json["extensions"] =
            json!({"KHR_lights_punctual": {"lights": [{"type": "directional"}, {"type": "point"}]}});
        file
    };
    let desk = Desk::new();
    desk.import(&lit([-0.258_819, 0.0, 0.0, 0.965_926]));
    let (sun, objects) = (desk.asset::<Level>("scene").sun, desk.objects());
    assert_eq!((sun.heading, sun.elevation, &objects[0].look), (0.0, 30.0, &Look::Empty));
    assert!(matches!(objects[2].look, Look::Light(_)) && objects[2].parent.as_deref() == Some("Lamp"));

    desk.edit(LEVEL, "heading: 0.0", "heading: 90.0");
    desk.import(&lit([-0.5, 0.0, 0.0, 0.866_025]));
    let sun = desk.asset::<Level>("scene").sun;
    assert_eq!((sun.heading, sun.elevation), (90.0, 60.0));
}

#[test]
fn custom_properties_of_nodes_and_meshes_become_attributes() {
    let extras = json!({"key": "brass", "lock": {"picks": 3}, "open": false, "push": [1, 0, 2], "visible": 1});
    let (desk, mut file) = (Desk::new(), with_a_mesh(json!([{"name": "Door", "mesh": 0, "extras": extras}])));
    file.json["meshes"][0]["extras"] = json!({"key": "iron", "wood": "oak"});
    desk.import(&file);
    assert_eq!(
        attributes(&desk.objects()[0]),
        [
            ("key", Literal::Text("brass".into())),
            ("lock.picks", Literal::Number(3.0)),
            ("open", Literal::Bool(false)),
            ("push", Literal::Vector(Vector([1.0, 0.0, 2.0]))),
            ("visible_", Literal::Number(1.0)),
            ("wood", Literal::Text("oak".into())),
        ]
    );
    desk.run(0, "check game");
}

#[test]
fn each_attribute_follows_the_file_unless_the_author_changed_it() {
    let door = |extras: Value| Gltf::new(json!([{"name": "Door", "extras": extras}]));
    let desk = Desk::new();
    desk.import(&door(json!({"a": "old", "b": "theirs", "c": "going"})));
    desk.edit(LEVEL, "theirs", "mine");
    desk.import(&door(json!({"a": "new", "b": "changed", "d": "added"})));
    let text = |name, value: &str| (name, Literal::Text(value.into()));
    assert_eq!(attributes(&desk.objects()[0]), [text("a", "new"), text("b", "mine"), text("d", "added")]);
}

#[test]
fn morph_targets_are_attributes_and_their_animations_are_tracks_on_those() {
    for (extras, names) in
        [(json!({"targetNames": ["smile", "blink"]}), ["smile", "blink"]), (json!({}), ["morph_0", "morph_1"])]
    {
        let (desk, mut file) = (Desk::new(), Gltf::new(json!([{"name": "Face", "mesh": 0}])));
        let primitives = json!([{"attributes": {}, "targets": [{}, {}]}]);
        file.push("meshes", json!({"primitives": primitives, "weights": [0.25, 0], "extras": extras}));
        let weights = file.floats(1, &[0.0, 1.0, 0.5, 0.0]);
        file.animate("talk", 0, "weights", "LINEAR", weights);
        assert_eq!(desk.import(&file)["not_imported"], json!([]));

        assert_eq!(
            attributes(&desk.objects()[0]),
            [(names[0], Literal::Number(0.25)), (names[1], Literal::Number(0.0))]
        );
        let tracks = &desk.run(0, "eval game talk --at 1 --json").json()["tracks"];
        for (index, value) in [0.25, 0.5].into_iter().enumerate() {
            assert_eq!((&tracks[index]["property"], &tracks[index]["values"]), (&json!(names[index]), &json!([value])));
        }
    }
}
