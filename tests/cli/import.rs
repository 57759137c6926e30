//! `import gltf`, the first time.

use std::f64::consts::FRAC_PI_8;

use serde_json::json;

use super::gltf::{FLOAT, Gltf, bytes};
use super::{Desk, assert_has};

fn cube() -> Gltf {
    Gltf::new(json!([{"name": "Cube"}]))
}

#[test]
fn an_import_makes_a_project_that_stands_alone_with_timelines_in_the_files_order() {
    let desk = Desk::new();
    let report = desk.import(&cube().lifting("Up high", 0, 4.0).lifting("", 0, 1.0).lifting("Up high", 0, 8.0));
    assert_eq!(report["timelines"], json!(["Up_high", "animation_1", "Up_high_2"]));
    desk.run(0, "fmt game --check");
    desk.assert_value("Up_high_2", 1.0, &[0.0, 4.0, 0.0]);
    assert!(desk.snapshot("game/models/scene").values().eq(desk.snapshot("art").values()));
}

#[test]
fn a_buffer_may_be_in_a_glb_or_a_data_uri() {
    let file = cube().lifting("up", 0, 4.0);
    for (name, content) in [("сцена.glb", file.glb()), ("a.gltf", format!("\u{feff}{}", file.with_data_uri()).into())]
    {
        let desk = Desk::new();
        desk.write(name, content);
        desk.run(0, &format!("import gltf {name} --into game"));
        desk.assert_value("up", 1.0, &[0.0, 2.0, 0.0]);
    }
}

#[test]
fn the_rarer_spellings_that_the_specification_allows_read_the_same() {
    let desk = Desk::new();
    cube().lifting("up", 0, 4.0).save(&desk, "art");
    desk.edit("art/scene.gltf", r#""count":2"#, r#""count":9,"count":2.0"#);
    desk.edit("art/scene.gltf", "5126", "5.126e3");
    desk.edit("art/scene.gltf", "the%20data.bin", "./unused/../the data.bin");
    desk.run(0, "import gltf art/scene.gltf --into game");
    desk.assert_value("up", 1.0, &[0.0, 2.0, 0.0]);
}

#[test]
fn step_linear_and_cubic_keys_play_as_the_specification_says() {
    let (desk, mut file) = (Desk::new(), cube());
    let output = file.floats(3, &[1.0, 1.0, 1.0, 3.0, 3.0, 3.0]);
    file.animate("step", 0, "scale", "STEP", output);
    // A quarter turn, written the long way round.
    let output = file.floats(4, &[0.0, 0.0, 0.0, 1.0, 0.0, -0.5_f32.sqrt(), 0.0, -0.5_f32.sqrt()]);
    file.animate("turn", 0, "rotation", "LINEAR", output);
    let spline = [[9.0; 3], [0.0; 3], [4.0, 0.0, 0.0], [0.0, 8.0, 0.0], [0.0, 0.0, 2.0], [9.0; 3]];
    let output = file.floats(3, spline.as_flattened());
    file.animate("cubic", 0, "translation", "CUBICSPLINE", output);
    desk.import(&file);

    desk.assert_value("step", 1.99, &[1.0; 3]);
    desk.assert_value("step", 2.0, &[3.0; 3]);
    desk.assert_value("turn", 1.0, &[0.0, FRAC_PI_8.sin(), 0.0, FRAC_PI_8.cos()]);
    // Halfway is the mean, plus an eighth of the span times the difference of the slopes.
    desk.assert_value("cubic", 1.0, &[1.0, -2.0, 1.0]);
}

#[test]
fn accessors_may_be_sparse_strided_or_normalised() {
    let (desk, mut file) = (Desk::new(), cube());
    let (indices, values) = (file.view(&[1]), file.view(&bytes(&[2.0, 4.0, 6.0])));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    let output = json!({"componentType": FLOAT, "type": "VEC3", "count": 2, "sparse": sparse});
    file.animate("sparse", 0, "translation", "LINEAR", output);

    let view = file.view(&bytes(&[9.0, 0.0, 0.0, 0.0, 9.0, 2.0, 4.0, 6.0]));
    file.json["bufferViews"][view]["byteStride"] = 16.into();
    let output = json!({"bufferView": view, "byteOffset": 4, "componentType": FLOAT, "type": "VEC3", "count": 2});
    file.animate("strided", 0, "translation", "LINEAR", output);

    let view = file.view([0, 0, 0, i16::MAX, 0, -23_170, 0, 23_170].map(i16::to_le_bytes).as_flattened());
    let output = json!({"bufferView": view, "componentType": 5122, "normalized": true, "type": "VEC4", "count": 2});
    file.animate("normalised", 0, "rotation", "LINEAR", output);
    desk.import(&file);

    desk.assert_value("sparse", 1.0, &[1.0, 2.0, 3.0]);
    desk.assert_value("strided", 1.0, &[1.0, 2.0, 3.0]);
    desk.assert_value("normalised", 1.0, &[0.0, -FRAC_PI_8.sin(), 0.0, FRAC_PI_8.cos()]);
}

#[test]
fn unnamed_nodes_and_namesakes_each_get_an_id_of_their_own() {
    let desk = Desk::new();
    let nodes = json!([{"children": [1, 2]}, {"name": "Leg.L"}, {"name": "Leg.L"}, {"name": "node_0"}]);
    desk.import(&(0..4).fold(Gltf::new(nodes), |file, node| file.lifting(&format!("t{node}"), node, 1.0)));
    let level = desk.read("game/levels/scene.ron");
    for (node, id) in ["node_0", "Leg_L", "Leg_L_2", "node_0_2"].into_iter().enumerate() {
        assert_has(&level, &format!("id: \"{id}\""));
        assert_has(&desk.read(&format!("game/timelines/t{node}.ron")), &format!("Object(\"{id}\")"));
    }
    desk.run(0, "check game");
}

#[test]
fn only_what_is_really_left_out_is_listed_and_it_blocks_nothing() {
    let (desk, mut file) = (Desk::new(), cube());
    file.push("skins", json!({"joints": [0]}));
    file.push("meshes", json!({"primitives": [{"attributes": {}, "targets": [{}, {}]}]}));
    file.push("images", json!({"uri": "lost.png"}));
    file.push("textures", json!({"source": 0}));
    file.push("materials", json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    let weights = file.floats(1, &[0.0; 4]);
    file.animate("smile", 0, "weights", "LINEAR", weights);

    let report = desk.import(&file);
    assert_eq!(report["timelines"], json!(["smile"]));
    assert_eq!(report["not_imported"].as_array().unwrap().len(), 2, "{report}");
    for what in ["smile", "lost.png"] {
        assert_has(&report["not_imported"].to_string(), what);
    }
    desk.run(0, "check game");
}

#[test]
fn a_broken_file_changes_nothing_even_beside_a_sound_one() {
    let (desk, sound) = (Desk::with_game(), cube().lifting("up", 0, 1.0));
    sound.save(&desk, "art");
    let (before, text) = (desk.snapshot("game"), desk.read("art/scene.gltf"));
    let changed = |from, to| text.replacen(from, to, 1).into_bytes();
    for (content, reason) in [
        (text.as_bytes()[..40].to_vec(), "not valid glTF"),
        (sound.glb()[..60].to_vec(), "cut short"),
        (changed("2.0", "1.0"), "only 2"),
        (changed(r#""version""#, r#""minVersion":"2.1","version""#), "needs glTF 2.1"),
        (changed("the%20data", "lost"), "lost.bin"),
        (changed(r#""count":2"#, r#""count":3"#), "past the end"),
        (changed(r#""count":2"#, r#""count":4000000000"#), "limit"),
        (changed(r#""node":0"#, r#""node":7"#), "node 7"),
        (changed(r#""name":"Cube""#, r#""children":[0]"#), "its own ancestor"),
    ] {
        desk.write("art/bad.gltf", content);
        assert_has(&desk.run(1, "import gltf art/scene.gltf art/bad.gltf --into game").err, reason);
        desk.run(1, "import gltf art/bad.gltf --into fresh");
        assert!(desk.snapshot("game") == before && !desk.path("fresh").exists());
    }
}

#[test]
fn a_uri_cannot_leave_the_files_folder() {
    let desk = Desk::new();
    cube().lifting("up", 0, 1.0).save(&desk, "art");
    std::fs::copy(desk.path("art/the data.bin"), desk.path("private.bin")).unwrap();
    let absolute = desk.path("private.bin").display().to_string();
    let mut uris = vec!["../private.bin".into(), "%2E%2E%2Fprivate.bin".into(), "a/../..\\private.bin".into()];
    uris.extend([format!("file://{absolute}"), absolute]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(desk.path("private.bin"), desk.path("art/link.bin")).unwrap();
        uris.push("link.bin".into());
    }
    for uri in uris {
        desk.write("art/a.gltf", desk.read("art/scene.gltf").replace("\"the%20data.bin\"", &json!(uri).to_string()));
        assert_has(&desk.run(1, "import gltf art/a.gltf --into game").err, "the glTF file's folder");
    }
}

#[test]
fn two_files_of_one_name_are_two_levels_and_each_finds_its_own_again() {
    let desk = Desk::new();
    cube().save(&desk, "a");
    Gltf::new(json!([{"name": "Ball"}])).save(&desk, "b");
    desk.run(0, "import gltf a/scene.gltf b/scene.gltf --into game");
    assert_has(&desk.run(0, "import gltf b/scene.gltf --into game").out, "(0 new) in levels/scene_2.ron");
    assert_has(&desk.run(0, "import gltf b/scene.gltf --into game --level yard").out, "(1 new) in levels/yard.ron");
    desk.run(0, "check game");
}
