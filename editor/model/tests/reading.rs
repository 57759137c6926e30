//! Reads our own art, as it is and with changes made to its JSON.

// Clippy allows `unwrap` in a test, but not in the functions that tests share.
#![allow(clippy::unwrap_used)]

use std::io::Cursor;

use glam::{Affine3A, Vec3};
use image::{GrayImage, ImageFormat, RgbImage};
use serde_json::{Value, json};
use throughline_model::{Gltf, LARGEST_SIDE, MOST_PIXELS, Motion, Playhead};

struct Source {
    json: Value,
    /// The first is the buffer.
    files: Vec<(String, Vec<u8>)>,
}

impl Source {
    fn of(glb: &[u8]) -> Self {
        let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        let mut json: Value = serde_json::from_slice(&glb[20..end]).unwrap();
        json["buffers"][0]["uri"] = json!("data.bin");
        Self { json, files: vec![("data.bin".into(), glb[end + 8..].to_vec())] }
    }

    fn piece(name: &str) -> Self {
        Self::of(&throughline_art::kit().into_iter().find(|(it, _)| *it == name).unwrap().1)
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    /// Adds an accessor.
    fn floats(&mut self, shape: &str, count: usize, floats: &[f32]) -> usize {
        let data = &mut self.files[0].1;
        let view = json!({"buffer": 0, "byteOffset": data.len(), "byteLength": 4 * floats.len()});
        data.extend(floats.iter().flat_map(|it| it.to_le_bytes()));
        let view = self.push("bufferViews", view);
        self.push("accessors", json!({"bufferView": view, "componentType": 5126, "type": shape, "count": count}))
    }

    /// Gives it no materials but one for each of some images.
    fn with_images(images: Vec<Vec<u8>>) -> Self {
        let mut source = Self { json: json!({"asset": {"version": "2.0"}}), files: Vec::new() };
        for (index, bytes) in images.into_iter().enumerate() {
            source.push("images", json!({"uri": format!("{index}.image")}));
            source.push("textures", json!({"source": index}));
            source.push("materials", json!({"emissiveTexture": {"index": index}}));
            source.files.push((format!("{index}.image"), bytes));
        }
        source
    }

    fn read(&self) -> Result<Gltf, String> {
        Gltf::read("file.gltf", &|path| match self.files.iter().find(|(name, _)| name == path) {
            Some((_, bytes)) => Ok(bytes[..].into()),
            None if path == "file.gltf" => Ok(self.json.to_string().as_bytes().into()),
            None => Err(format!("{path} is missing")),
        })
    }
}

fn bounds(gltf: &Gltf, motion: Motion) -> [Vec3; 2] {
    gltf.surface_of(&gltf.assemble(&gltf.shown_without(&[]), motion)).bounds()
}

fn png(width: u32, height: u32, grey: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    GrayImage::from_pixel(width, height, [grey].into())
        .write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png)
        .unwrap();
    bytes
}

#[test]
fn a_skinned_mesh_ignores_the_transform_of_its_node() {
    let mut source = Source::of(&throughline_art::figure_under_scaled_armature());
    let body = source.json["nodes"].as_array_mut().unwrap().iter_mut().find(|it| it["name"] == "Body").unwrap();
    body["translation"] = json!([500, 0, 0]);
    let [low, high] = source.read().unwrap().surface().bounds();
    assert!(low.y.abs() < 0.01 && (high.y - 1.8).abs() < 0.01 && high.x < 1.0, "{low} {high}");
}

#[test]
fn clips_and_parts_go_by_name_and_a_hidden_part_takes_what_hangs_from_it() {
    let gltf = Source::of(&throughline_art::figure()).read().unwrap();
    assert!(gltf.clip_names().contains(&"Wave") && gltf.warnings().is_empty());
    assert_eq!(gltf.clip_duration(gltf.clip("Wave").unwrap()), 1.5);
    assert_eq!(gltf.part_names(), ["Body", "Hat"]);
    let without = |part: &str| gltf.surface_without(&[part.into()]);
    assert!(without("Hat").triangles().len() < gltf.surface().triangles().len());
    assert_eq!(without("Head").triangles().len(), without("Hat").triangles().len());
    assert!(std::sync::Arc::ptr_eq(&without("Hat"), &without("Hat")));
}

#[test]
fn a_cross_fade_lies_between_its_clips_and_a_box_always_holds_the_pose() {
    let gltf = Source::of(&throughline_art::figure()).read().unwrap();
    let [from, to] = ["Idle", "Sit"].map(|name| Playhead { clip: gltf.clip(name), time: 1.0 });
    let [standing, between, sitting] = [0.0, 0.5, 1.0].map(|share| bounds(&gltf, Motion { from, to, share })[1].y);
    assert!(standing > between + 0.1 && between > sitting + 0.1, "{standing} {between} {sitting}");
    for clip in 0..gltf.clip_names().len() {
        let motion = Motion::of(Some(clip), 0.8);
        let [low, high] = gltf.bounds(&gltf.assemble(&gltf.shown_without(&[]), motion)).unwrap();
        let exact = bounds(&gltf, motion);
        assert!((exact[0] - low).min_element() > -1e-3 && (high - exact[1]).min_element() > -1e-3);
    }
}

#[test]
fn keys_are_stepped_linear_or_cubic_and_a_clip_loops() {
    let (ends, slopes) = ([0.0, 0.0, 0.0, 0.0, 4.0, 0.0], [0.0, 3.0, 0.0]);
    let cubic = [&[0.0; 3], &ends[..3], &slopes, &slopes, &ends[3..], &[0.0; 3]].concat();
    // A quarter of the way along, the cubic's ends give 0.625 and its slopes 0.5625.
    for (interpolation, values, height) in
        [("STEP", &ends[..], 0.0), ("LINEAR", &ends, 1.0), ("CUBICSPLINE", &cubic, 1.1875)]
    {
        let mut source = Source::piece("crate");
        let (input, output) =
            (source.floats("SCALAR", 2, &[0.0, 2.0]), source.floats("VEC3", values.len() / 3, values));
        let samplers = json!([{"input": input, "output": output, "interpolation": interpolation}]);
        let channels = json!([{"sampler": 0, "target": {"node": 0, "path": "translation"}}]);
        source.push("animations", json!({"samplers": samplers, "channels": channels}));
        let gltf = source.read().unwrap();
        for (time, expected) in [(0.5, height), (2.0, 4.0), (4.5, height)] {
            let found = bounds(&gltf, Motion::of(gltf.clip("clip_0"), time))[0].y;
            assert!((found - expected).abs() < 1e-3, "{interpolation} at {time} is {found}");
        }
    }
}

#[test]
fn only_the_default_scene_is_shown_with_each_copy_of_an_instanced_mesh() {
    let mut source = Source::piece("crate");
    let places = source.floats("VEC3", 2, &[10.0, 0.0, 0.0, 20.0, 0.0, 0.0]);
    let copies = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    let node = source.push("nodes", json!({"mesh": 0, "extensions": copies}));
    source.json["scene"] = source.push("scenes", json!({"nodes": [node]})).into();
    let [low, high] = source.read().unwrap().surface().bounds();
    assert!((low.x - 9.5).abs() < 0.05 && (high.x - 20.5).abs() < 0.05, "{low} {high}");
}

#[test]
fn a_ray_passes_through_the_back_of_what_is_one_sided() {
    for is_double_sided in [false, true] {
        let mut source = Source::piece("wall");
        for material in source.json["materials"].as_array_mut().unwrap() {
            material["doubleSided"] = is_double_sided.into();
        }
        let gltf = source.read().unwrap();
        let wall = gltf.assemble_mesh(0);
        for place in [Affine3A::IDENTITY, Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0))] {
            assert!(gltf.cast(&wall, &place, Vec3::new(0.1, 2.0, -5.0), Vec3::Z).unwrap().distance < 4.8);
            assert_eq!(gltf.cast(&wall, &place, Vec3::new(0.1, 2.0, 0.0), Vec3::Z).is_some(), is_double_sided);
        }
    }
}

#[test]
fn what_cannot_be_decoded_names_the_setting_to_change() {
    let mut source = Source::piece("crate");
    source.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression", "KHR_texture_basisu"]);
    source.json["textures"][0] = json!({"extensions": {"KHR_texture_basisu": {"source": 0}}});
    source.json["meshes"][0]["primitives"][0]["mode"] = json!(1);
    let warnings = source.read().unwrap().warnings();
    assert_eq!(warnings.len(), 3, "{warnings:?}");
    for (warning, setting) in warnings.iter().zip(["Data > Compression", "PNG, JPEG or WebP", "Loose Edges"]) {
        assert!(warning.contains(setting), "{warning}");
    }
}

#[test]
fn each_kind_of_image_is_decoded_with_its_mipmaps_and_a_copy_only_once() {
    let encoded = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Png].map(|format| {
        let mut bytes = Vec::new();
        RgbImage::from_pixel(8, 3, [0, 200, 0].into()).write_to(&mut Cursor::new(&mut bytes), format).unwrap();
        bytes
    });
    let gltf = Source::with_images(encoded.into()).read().unwrap();
    assert_eq!(gltf.image_count(), 3);
    for levels in (0..3).map(|index| gltf.image(index).unwrap()) {
        assert_eq!(Vec::from_iter(levels.iter().map(|it| it.dimensions())), [(8, 3), (4, 1), (2, 1), (1, 1)]);
        assert!(levels[3].get_pixel(0, 0)[1].abs_diff(200) < 3 && levels[3].get_pixel(0, 0)[3] == 255);
    }
}

#[test]
fn an_image_that_is_missing_damaged_or_too_large_is_only_a_warning() {
    let mut jpeg = Vec::new();
    RgbImage::new(8, 8).write_to(&mut Cursor::new(&mut jpeg), ImageFormat::Jpeg).unwrap();
    // Its header now claims 16,000 pixels each way, with none of them there.
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[0x3e, 0x80, 0x3e, 0x80]);
    let mut source = Source::with_images(vec![jpeg, b"text".into(), png(4, 4, 0)[..20].into(), Vec::new()]);
    source.files.pop();

    let gltf = source.read().unwrap();
    assert!(gltf.materials.iter().all(|material| material.textures.iter().all(Option::is_none)));
    assert_eq!(gltf.warnings().len(), 4);
    for (warning, fault) in gltf.warnings().iter().zip(["16000 × 16000", "not a PNG", "damaged", "is missing"]) {
        assert!(warning.contains(fault), "{warning}");
    }
}

#[test]
fn large_images_are_scaled_down_one_by_one_and_to_fit_the_budget_together() {
    let gltf = Source::with_images(vec![png(2 * LARGEST_SIDE, 4, 0)]).read().unwrap();
    assert_eq!(gltf.image(0).unwrap()[0].dimensions(), (LARGEST_SIDE, 2));

    // Bytes after its end make each a different image.
    let (large, count) = (png(LARGEST_SIDE, LARGEST_SIDE, 0), MOST_PIXELS / u64::from(LARGEST_SIDE).pow(2) + 1);
    let images = (0..count as u8).map(|index| [&large[..], &[index]].concat()).chain([png(64, 64, 0)]);
    let gltf = Source::with_images(images.collect()).read().unwrap();
    assert_eq!([0, count as usize].map(|index| gltf.image(index).unwrap()[0].width()), [LARGEST_SIDE / 2, 64]);
}

fn pointers_to_numbers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(path),
        Value::Array(list) => {
            (0..list.len()).for_each(|at| pointers_to_numbers(&list[at], format!("{path}/{at}"), found))
        }
        Value::Object(map) => map.iter().for_each(|(key, it)| pointers_to_numbers(it, format!("{path}/{key}"), found)),
        _ => {}
    }
}

#[test]
fn a_wrong_number_anywhere_gives_an_error_or_a_model_that_can_be_posed() {
    let (mut source, mut pointers) = (Source::of(&throughline_art::figure()), Vec::new());
    pointers_to_numbers(&source.json, String::new(), &mut pointers);
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let pointer = random.choice(&pointers).unwrap();
        let wrong = random.choice([0, 1, 3, 40, 5121, 1 << 30, u64::MAX]).unwrap();
        let right = std::mem::replace(source.json.pointer_mut(pointer).unwrap(), wrong.into());
        match source.read() {
            Ok(gltf) => {
                for clip in 0..gltf.clip_names().len() {
                    let assembly = gltf.assemble(&gltf.shown_without(&[]), Motion::of(Some(clip), 0.7));
                    let hit = gltf.cast(&assembly, &Affine3A::IDENTITY, Vec3::new(0.0, 1.0, 5.0), Vec3::NEG_Z);
                    assert!(hit.is_none() || gltf.bounds(&assembly).is_some(), "{pointer} = {wrong}");
                }
            }
            Err(_) => refused += 1,
        }
        *source.json.pointer_mut(pointer).unwrap() = right;
    }
    assert!((20..380).contains(&refused), "{refused}");
}
