//! A third-person game that plays any bundle.
//!
//! ```sh
//! throughline export bundle my_game --out play/game.bundle --gather
//! cargo run --release --example adventure -- play/game.bundle
//! ```
//!
//! With `THROUGHLINE_LINK` set to the pairing code that the editor shows, the editor can attach to it.

use std::path::PathBuf;

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;
use throughline_bevy::runtime::PlayerId;
use throughline_bevy::*;

const HELP: &str = "W A S D walk, arrows look\nJ journal, B board\nF5 save, F9 load";

/// The bundle's path.
#[derive(Resource)]
struct Chosen(PathBuf);

#[derive(Component)]
struct Help;

/// Where the camera is, around the player.
#[derive(Component)]
struct Orbit {
    yaw: f32,
    pitch: f32,
    distance: f32,
    /// How much more steeply it looks down, to see over a wall.
    rise: f32,
}

fn main() -> AppExit {
    let Some(bundle) = std::env::args_os().nth(1).and_then(|path| std::fs::canonicalize(path).ok()) else {
        eprintln!("Give the path of a bundle, which `throughline export bundle --gather` writes.");
        return AppExit::error();
    };
    let assets = AssetPlugin { file_path: bundle.with_file_name("").to_string_lossy().into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), ThroughlinePlugins))
        .insert_resource(Chosen(bundle))
        .add_systems(Startup, begin)
        .add_systems(Update, (steer, save_or_load).in_set(StorySystems::Act))
        .add_systems(Update, follow.in_set(StorySystems::Show))
        .run()
}

fn begin(mut commands: Commands, assets: Res<AssetServer>, chosen: Res<Chosen>) {
    let mut story = Story::new(assets.load(PathBuf::from(chosen.0.file_name().unwrap_or_default())));
    if let Ok(code) = std::env::var("THROUGHLINE_LINK") {
        story.listen(&code);
    }
    commands.insert_resource(story);
    commands.spawn((Player(PlayerId(1)), PlayerModel, Walker::default()));
    commands.spawn((
        Camera3d::default(),
        (StoryCamera::default(), CutsWallsAway),
        Orbit { yaw: 0.0, pitch: -0.5, distance: 6.0, rise: 0.0 },
    ));
    let corner = Node { position_type: PositionType::Absolute, right: px(12), top: px(8), ..default() };
    commands.spawn((
        (Help, Text::new(HELP)),
        TextFont::from_font_size(12.0),
        TextShadow { offset: Vec2::ONE, ..default() },
        corner,
    ));
}

fn steer(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (motion, wheel): (Res<AccumulatedMouseMotion>, Res<AccumulatedMouseScroll>),
    time: Res<Time<Real>>,
    mut orbit: Single<&mut Orbit>,
    mut walker: Single<&mut Walker>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let dragged = if buttons.pressed(MouseButton::Right) { motion.delta * 0.005 } else { Vec2::ZERO };
    orbit.yaw -= dragged.x + axis(KeyCode::ArrowLeft, KeyCode::ArrowRight) * 2.0 * time.delta_secs();
    orbit.pitch = (orbit.pitch - dragged.y).clamp(-1.4, 0.2);
    orbit.distance = (orbit.distance - wheel.delta.y.clamp(-1.0, 1.0)).clamp(2.0, 16.0);
    let way = Vec3::new(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
    walker.heading = Quat::from_rotation_y(orbit.yaw) * way;
}

/// Rooms' walls are cut away. The camera rises to look over anything else, and where it cannot, comes closer.
fn follow(
    player: Single<&Transform, With<Player>>,
    camera: Single<(&mut Orbit, &mut Transform), Without<Player>>,
    (solids, walls): (Solids, Query<(), With<RoomWall>>),
    time: Res<Time<Real>>,
) {
    let ((mut orbit, mut camera), head) = (camera.into_inner(), player.translation + Vec3::Y * 1.5);
    let Orbit { yaw, pitch, distance, .. } = *orbit;
    let around = solids.near(head, distance).without(|solid| walls.contains(solid));
    let turn = |rise: f32| Quat::from_euler(EulerRot::YXZ, yaw, (pitch - rise).max(-1.4), 0.0);
    let wall = |from: Vec3, rise: f32| around.ray(from, head + turn(rise) * Vec3::Z * distance);
    let sees = |rise: &f32| [head, head - Vec3::Y].into_iter().all(|part| wall(part, *rise).is_none());
    let clear = (0..10).map(|step| step as f32 * 0.1).find(sees);
    orbit.rise.smooth_nudge(&clear.map_or(0.0, |rise| rise + 0.05), 5.0, time.delta_secs());
    camera.rotation = turn(orbit.rise);
    camera.translation =
        wall(head, orbit.rise).map_or(head + camera.back() * distance, |it| it.point + it.normal * 0.2);
}

fn save_or_load(
    (keys, chosen, time): (Res<ButtonInput<KeyCode>>, Res<Chosen>, Res<Time<Real>>),
    mut story: ResMut<Story>,
    mut help: Single<&mut Text, With<Help>>,
    mut told_at: Local<Option<f32>>,
) {
    let file = chosen.0.with_extension("save");
    let news = if let Some(save) = keys.just_pressed(KeyCode::F5).then(|| story.save()).flatten() {
        std::fs::write(&file, save).map_or_else(|error| format!("Not saved: {error}"), |()| "Saved".into())
    } else if keys.just_pressed(KeyCode::F9) {
        match std::fs::read_to_string(&file).map(|save| story.load(&save)) {
            Ok(Ok(())) => "Loaded".into(),
            Ok(Err(error)) => format!("Not loaded: {error}"),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => "No save yet".into(),
            Err(error) => format!("Not loaded: {error}"),
        }
    } else {
        if told_at.take_if(|at| time.elapsed_secs() > *at + 3.0).is_some() {
            help.0 = HELP.into();
        }
        return;
    };
    (help.0, *told_at) = (format!("{HELP}\n\n{news}"), Some(time.elapsed_secs()));
}
