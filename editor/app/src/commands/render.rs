//! `throughline render`

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use throughline_check::Analysis;
use throughline_document::has_extension;
use throughline_interchange::Output;
use throughline_render::{Art, ArtFile, Orbit, Picture, Pose, Renderer, Scene, Style, View};
use throughline_runtime::internal::Rehearsal;
use throughline_runtime::{Input, Time};
use throughline_schemas::Project;
use throughline_schemas::content::{Level, Look, Object, Timeline};
use throughline_schemas::site::Site;

use super::listed;
use crate::exit::{Outcome, Stop, note, say};

const LARGEST_SIDE: u32 = 8192;
/// In metres. A tiny level is seen from no nearer.
const NEAREST: f32 = 0.05;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The level's id. Without it, the level that the timeline moves things in, or else the one where players begin
    #[arg(long)]
    level: Option<String>,
    /// A timeline to pose the level by
    #[arg(long, requires = "at")]
    timeline: Option<String>,
    /// Times, in seconds, in the timeline and in the clips that models play. Several give numbered files
    #[arg(long, num_args = 1.., value_name = "S", allow_negative_numbers = true)]
    at: Vec<Time>,
    /// A camera object to look through. Without it, the timeline's shots, or the camera that it animates, or else the level is framed whole
    #[arg(long, value_name = "OBJECT")]
    camera: Option<String>,
    /// Leave out all that is above this height, in metres
    #[arg(long, value_name = "HEIGHT", allow_negative_numbers = true, value_parser = height)]
    cut: Option<f32>,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// The file to write
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!("write a width and a height, each from 1 to {LARGEST_SIDE}, as in 1280x720"))
}

fn height(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|metres: &f32| metres.is_finite()).ok_or("write a number of metres")
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { project, level, timeline, at, camera, cut, size, out } = arguments;
    if !has_extension(&out, &["png"]) {
        return Err(Stop::call(format!("pictures are written as PNG, so end `{}` with .png", out.display())));
    }
    let (document, analysis) = super::open_sound(&project)?;
    let times = if at.is_empty() { vec![Time::ZERO] } else { at };
    let mut rehearsal = rehearse(&analysis, timeline.as_deref(), &times)?;
    let poses = Vec::from_iter(times.iter().map(|time| pose(rehearsal.as_mut(), *time)));
    let shot = poses.iter().find_map(|pose| pose.staged.main_shot()).map(|shot| shot.camera.clone());
    let tracks = rehearsal.iter().flat_map(|it| it.tracks()).map(|(_, object, _)| object.to_string());
    let animated = Vec::from_iter(shot.into_iter().chain(tracks));
    let has_shots = camera.is_none()
        && timeline.and_then(|id| analysis.project.find::<Timeline>(&id)).is_some_and(|it| it.1.has_shots());
    let expanded = analysis.program.compiled().expansion.over(&analysis.project);
    let (site, level) = choose_level(&expanded, level.as_deref(), &animated)?;
    let camera = choose_camera(level, camera.as_deref(), &animated)?.filter(|_| !has_shots);
    let mut renderer = Renderer::headless().map_err(|fault| {
        Stop::call(format!("{fault}: on Linux with no graphics card, install Mesa's Vulkan drivers, which need none"))
    })?;

    let (library, mut art) = (document.library(), Art::default());
    art.update(&analysis.project, level, &mut |file| Some(library.gltf(file).map(|it| Arc::new(ArtFile::new(it)))));
    for fault in art.faults() {
        note(format!("warning: meshes are shown as boxes: {fault}"));
    }
    for (path, file) in art.files() {
        for fault in file.gltf.warnings().iter().chain(&file.faults) {
            note(format!("warning: {path} is shown without {fault}"));
        }
    }

    let scene_of = |pose| {
        let mut scene = Scene::new(&site, level, pose, &art, &|_, _| (false, false));
        if let Some(height) = cut {
            scene.cut_at(height);
        }
        scene
    };
    // One view holds every moment, so that the pictures can be compared.
    let (mut orbit, area) = (Orbit::default(), size.map(|side| side as f32).into());
    let outline = Vec::from_iter(poses.iter().flat_map(|pose| scene_of(pose).outline(false)));
    orbit.frame(View::Perspective, area, &outline, NEAREST);

    for (index, pose) in poses.iter().enumerate() {
        let scene = scene_of(pose);
        // The whole level stands in for the game's own camera.
        let whole = orbit.lens(View::Perspective, area);
        let through = match camera {
            Some(camera) => scene.viewpoint(&camera.id).map(|viewpoint| viewpoint.lens(area)),
            None => pose.staged.lens(&whole),
        };
        let style = Style { is_from_within: through.is_some(), ..Style::default() };
        let frame = Picture::of(&scene, &through.unwrap_or(whole), &style).finish();
        let mut image = renderer.photograph(frame, size).map_err(Stop::call)?;
        if has_shots {
            fade(&mut image, &scene);
        }
        let path = numbered(&out, index, poses.len());
        for line in &pose.staged.lines {
            note(format!("{}: {line}", path.display()));
        }
        write(&image, Output { project: document.project(), folder: document.folder(), path: &path })?;
        say(path.display());
    }
    Ok(())
}

fn rehearse(analysis: &Analysis, timeline: Option<&str>, times: &[Time]) -> Result<Option<Rehearsal>, Stop> {
    if let Some(early) = times.iter().find(|time| **time < Time::ZERO) {
        return Err(Stop::call(format!("times begin at 0, so there is none at {early}")));
    }
    let Some(id) = timeline else { return Ok(None) };
    let rehearsal = Rehearsal::new(&analysis.program, Input::run(id)).map_err(Stop::call)?;
    if let Some((_, timeline)) = analysis.project.find::<Timeline>(id)
        && let Some(late) = times.iter().find(|time| **time > timeline.duration)
    {
        return Err(Stop::call(format!("`{id}` ends at {}, before {late}", timeline.duration)));
    }
    Ok(Some(rehearsal))
}

fn pose(rehearsal: Option<&mut Rehearsal>, time: Time) -> Pose {
    match rehearsal {
        Some(rehearsal) => Pose::of(rehearsal.seek(time)),
        None => Pose::default().at(time, std::iter::empty()),
    }
}

fn fade(image: &mut image::RgbImage, scene: &Scene) {
    for fade in scene.on_screen().into_iter().filter(|object| object.look == Look::Fade) {
        let opacity = (fade.colour.0[3] * (1.0 - fade.transparency as f32)).clamp(0.0, 1.0);
        for (part, over) in image.pixels_mut().flat_map(|pixel| pixel.0.iter_mut().zip(fade.colour.0)) {
            *part = (f32::from(*part) * (1.0 - opacity) + over * 255.0 * opacity).round() as u8;
        }
    }
}

fn choose_level<'a>(project: &'a Project, id: Option<&str>, animated: &[String]) -> Result<(Site, &'a Level), Stop> {
    let Some(id) = id else {
        let is_animated =
            |level: &Level| level.objects.iter().any(|it| animated.first().is_some_and(|id| *it.id == *id));
        let level = project.all::<Level>().find(|(_, level)| is_animated(level)).or(project.start_level());
        return level.ok_or_else(|| Stop::content("the project has no level"));
    };
    super::level(project, id)
}

fn choose_camera<'a>(level: &'a Level, id: Option<&str>, animated: &[String]) -> Result<Option<&'a Object>, Stop> {
    let cameras = || level.objects.iter().map(|it| &**it).filter(|it| matches!(it.look, Look::Camera(_)));
    let Some(id) = id else {
        // A camera is often moved by a rig that it hangs from.
        let parent =
            |object: &&Object| level.objects.iter().map(|it| &**it).find(|it| Some(&it.id) == object.parent.as_ref());
        let is_animated = |object: &Object| animated.iter().any(|id| *object.id == *id);
        let is_carried = |camera: &&Object| std::iter::successors(parent(camera), parent).any(is_animated);
        return Ok(cameras().find(|camera| is_animated(camera)).or_else(|| cameras().find(is_carried)));
    };
    cameras().find(|camera| *camera.id == *id).map(Some).ok_or_else(|| {
        Stop::call(format!("`{}` has no camera `{id}`: it has {}", level.id, listed(cameras().map(|it| &*it.id))))
    })
}

/// `shot.png` for the only one, and otherwise `shot-1.png` and so on, with enough zeros for them to sort.
fn numbered(out: &Path, index: usize, count: usize) -> PathBuf {
    if count == 1 {
        return out.into();
    }
    let mut name = out.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{:0digits$}.png", index + 1, digits = count.to_string().len()));
    out.with_file_name(name)
}

fn write(image: &image::RgbImage, output: Output) -> Outcome {
    let mut bytes = Vec::new();
    image.write_to(&mut Cursor::new(&mut bytes), image::ImageFormat::Png).map_err(Stop::call)?;
    output.write(&bytes).map_err(Stop::call)
}
