//! What the plug-in costs in a frame, with 1,000 bound entities of which 100 are animated, and a player who walks.
//! `cargo bench` runs it.

use std::fmt::Write;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use throughline_bevy::runtime::{Input, PlayerId, Project};
use throughline_bevy::*;

const FRAMES: usize = 20_000;

#[derive(Resource)]
struct Clock(Instant, Vec<Duration>);

fn bundle() -> Result<String> {
    let (mut objects, mut tracks) = (String::new(), String::new());
    for index in 0..1000 {
        write!(objects, r#"(id: "thing_{index}", look: Box),"#)?;
    }
    for index in (0..1000).step_by(10) {
        for (property, from, to) in [
            ("Position", "Vector(0, 0, 0)", "Vector(9, 1, 0)"),
            ("Rotation", "Rotation(0, 0, 0)", "Rotation(0, 90, 0)"),
        ] {
            let keys = format!("[(value: {from}), (time: 5, value: {to})]");
            write!(
                tracks,
                r#"(id: "{property}{index}", kind: Property(target: Object("thing_{index}"), property: {property}, keys: {keys})),"#
            )?;
        }
    }
    let files = [
        ("project.ron", "Project(format: 1)".to_owned()),
        ("level.ron", format!(r#"Level(id: "level", objects: [{objects}])"#)),
        ("spin.ron", format!(r#"Timeline(id: "spin", duration: 5, looping: true, tracks: [{tracks}])"#)),
    ];
    Ok(throughline_schemas::bundle::write(&Project::load(files))?)
}

fn main() -> Result {
    let folder = tempfile::TempDir::new()?;
    std::fs::write(folder.path().join("game.bundle"), bundle()?)?;
    let mut app = App::new();
    let assets = AssetPlugin { file_path: folder.path().to_string_lossy().into(), ..default() };
    app.add_plugins((MinimalPlugins, assets, StoryPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(16_667)))
        .insert_resource(Clock(Instant::now(), Vec::new()))
        .add_systems(Update, (|mut clock: ResMut<Clock>| clock.0 = Instant::now()).before(StorySystems::Act))
        .add_systems(
            Update,
            (|mut it: Single<&mut Transform, With<Player>>| it.translation.x += 0.01).in_set(StorySystems::Act),
        )
        .add_systems(Update, stop_the_clock.after(StorySystems::Show));
    let story = Story::new(app.world().resource::<AssetServer>().load("game.bundle"));
    app.insert_resource(story).world_mut().spawn(Player(PlayerId(1)));
    app.world_mut().spawn_batch((0..1000).map(|index| StoryObject::new(&format!("thing_{index}"))));
    while !app.world().resource::<Story>().is_running() {
        app.update();
    }
    app.world_mut().write_message(StoryInput(Input::run("spin")));
    (0..100).for_each(|_| app.update());
    let mut placed = app.world_mut().query_filtered::<&Transform, With<StoryObject>>();
    assert_eq!(placed.iter(app.world()).filter(|it| it.translation.x > 1.0).count(), 100);

    app.world_mut().resource_mut::<Clock>().1.clear();
    (0..FRAMES).for_each(|_| app.update());
    let times = &mut app.world_mut().resource_mut::<Clock>().1;
    times.sort();
    println!("a frame: median {:.1?}, p95 {:.1?}", times[FRAMES / 2], times[FRAMES * 95 / 100]);
    Ok(())
}

fn stop_the_clock(mut clock: ResMut<Clock>) {
    let taken = clock.0.elapsed();
    clock.1.push(taken);
}
