//! The window on a level of 2,000 placed models, all in view, of which 50 are skinned and play clips of their own.
//!
//! Mesa's software adapter takes seconds to fill in each frame. That is not timed, and `LP_NO_RAST=1` has it skipped.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Duration;

use egui::{Key, PointerButton};
use egui_kittest::wgpu::{create_render_state, default_wgpu_setup};
use throughline_model::Gltf;

use crate::rig::Rig;
use crate::{MIDDLE, PLAIN};

const PLACED: usize = 2000;
const FIGURES: usize = 50;
const TRIANGLES: usize = 1_000_000;
const ROW: usize = 45;

/// Returns how many triangles the level has.
fn write(folder: &Path) -> Result<usize, Box<dyn Error>> {
    fs::create_dir_all(folder.join("models"))?;
    let add_file = |name: &str, bytes: Vec<u8>| -> Result<usize, Box<dyn Error>> {
        fs::write(folder.join(format!("models/{name}.glb")), &bytes)?;
        Ok(Gltf::read(name, &|_| Ok(bytes[..].into()))?.surface().triangles().len())
    };
    let add_model = |id: &str, file: &str, idle: &str| {
        let model = format!(r#"Model(id: "{id}", file: "models/{file}.glb", idle: "{idle}")"#);
        fs::write(folder.join(format!("models/{id}.ron")), model)
    };

    // Each figure is a model of its own, since those of one model that play one clip would be posed only once.
    let (figure, mut placed) = (add_file("figure", throughline_art::figure())?, Vec::new());
    for index in 0..FIGURES {
        add_model(&format!("figure_{index}"), "figure", ["Walk", "Wave", "Idle", "Breathe"][index % 4])?;
        placed.push((format!("figure_{index}"), figure));
    }
    let mut pieces = Vec::new();
    for (name, bytes) in throughline_art::kit() {
        pieces.push((name.to_owned(), add_file(name, bytes)?));
        add_model(name, name, "")?;
    }
    placed.extend(pieces.into_iter().cycle().take(PLACED - FIGURES));
    // The kit's pieces are plain, so whole keeps take the place of some.
    let keep = ("keep".to_owned(), add_file("keep", throughline_art::keep())?);
    add_model("keep", "keep", "")?;
    let total = |placed: &[(String, usize)]| placed.iter().map(|(_, triangles)| triangles).sum::<usize>();
    for index in (FIGURES..PLACED).rev() {
        if total(&placed) < TRIANGLES {
            placed[index] = keep.clone();
        }
    }

    let objects = placed.iter().enumerate().map(|(index, (model, _))| {
        let [x, z] = [index % ROW, index / ROW].map(|place| 5 * place);
        format!(r#"(id: "placed_{index}", position: ({x}, 0, {z}), look: Model(model: "{model}"))"#)
    });
    let (objects, spawn) = (Vec::from_iter(objects).join(",\n"), r#"(id: "start", position: (110, 0, 112.5))"#);
    fs::write(folder.join("town.ron"), format!(r#"Level(id: "town", spawn_points: [{spawn}], objects: [{objects}])"#))?;
    fs::write(folder.join("project.ron"), r#"Project(format: 1, start_level: "town")"#)?;
    Ok(total(&placed))
}

pub fn measure(folder: &Path) -> Result<(), Box<dyn Error>> {
    println!("{PLACED} models of {} triangles, p95 in ms", write(folder)?);
    let mut rig = Rig::open(folder, Some(create_render_state(default_wgpu_setup(), Default::default())));
    rig.go_to("town");
    rig.settle(vec![egui::Event::PointerMoved(MIDDLE)]);
    rig.press(PLAIN, Key::F);
    (0..6).for_each(|_| rig.settle(Vec::new()));
    println!("idle: {}", if rig.repaint_after == Duration::MAX { "no repaint" } else { "IT REPAINTS" });
    println!("panning: {:.1}", rig.circle(MIDDLE, Some(PointerButton::Middle)));

    // Play brings the camera in to the player, so it is taken back out until the whole level shows.
    rig.press(PLAIN, Key::F5);
    rig.settle(vec![egui::Event::Zoom(0.04)]);
    println!("playing: {:.1}", rig.circle(MIDDLE, None));
    assert!(rig.editor.session().is_some_and(|it| it.now().seconds() > 0.5), "nothing was played");
    Ok(())
}
