//! A game with no window, such as a server, that prints all that its story says. An editor can attach to it.
//!
//! ```sh
//! cargo run --example headless -- game.bundle K7QM-2XHD 127.0.0.1:47474
//! ```

use std::path::PathBuf;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use throughline_bevy::runtime::PlayerId;
use throughline_bevy::{Player, Story, StoryOutput, StoryPlugin, StorySystems};

fn main() -> AppExit {
    let [bundle, code, address] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        eprintln!("Give a bundle, a pairing code, and an address to listen at.");
        return AppExit::error();
    };
    let bundle = std::path::absolute(bundle).unwrap_or_default();
    let assets = AssetPlugin { file_path: bundle.with_file_name("").to_string_lossy().into(), ..default() };
    let frames = ScheduleRunnerPlugin::run_loop(Duration::from_millis(16));
    let mut app = App::new();
    app.add_plugins((MinimalPlugins.set(frames), bevy::log::LogPlugin::default(), assets, StoryPlugin));

    let name = PathBuf::from(bundle.file_name().unwrap_or_default());
    let mut story = Story::new(app.world().resource::<AssetServer>().load(name));
    story.listen_at(code, address);
    app.world_mut().spawn(Player(PlayerId(1)));
    app.insert_resource(story).add_systems(Update, print.in_set(StorySystems::Show)).run()
}

fn print(story: Res<Story>, mut outputs: MessageReader<StoryOutput>, mut last: Local<String>) {
    let state = match story.link_address() {
        Some(_) if story.is_attached() => "an editor is attached".into(),
        Some(address) => format!("listening at {address}"),
        None => String::new(),
    };
    if *last != state {
        println!("{state}");
        *last = state;
    }
    outputs.read().for_each(|output| println!("{}", output.event));
}
