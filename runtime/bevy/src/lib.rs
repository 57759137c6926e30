//! Plays Throughline content in a Bevy game: add the plug-ins, load a bundle, and spawn a player and a camera.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use throughline_bevy::runtime::PlayerId;
//! use throughline_bevy::*;
//!
//! fn begin(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.insert_resource(Story::new(assets.load("game.bundle")));
//!     commands.spawn((Player(PlayerId(1)), PlayerModel, Walker::default()));
//!     commands.spawn((Camera3d::default(), StoryCamera::default(), Transform::from_xyz(0.0, 3.0, 9.0)));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, ThroughlinePlugins)).add_systems(Startup, begin).run();
//! ```
//!
//! Every plug-in of [`ThroughlinePlugins`] but [`StoryPlugin`] can be disabled, for a game that has its own of that thing.

#![warn(missing_docs)]

mod agents;
mod bundle;
mod calls;
mod handling;
mod level;
mod models;
mod objects;
mod players;
mod routes;
mod shots;
mod solids;
#[cfg(feature = "audio")]
mod sounds;
mod stepping;
mod story;
mod tracks;
mod ui;
mod walking;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
pub use throughline_runtime as runtime;

pub use crate::agents::AgentsPlugin;
pub use crate::bundle::StoryBundle;
pub use crate::calls::{Call, RepliesPlugin, StoryCalls};
pub use crate::handling::{HandlingPlugin, Offer, Offers, TakeOffer};
pub use crate::level::{CutsWallsAway, LevelPlugin, RoomWall};
pub use crate::models::{Model, ModelsPlugin, PlayerModel};
pub use crate::objects::{Attributes, Caption, MovedByGame, Objects, StoryObject, Tint};
pub use crate::players::Player;
pub use crate::shots::{ShotsPlugin, StoryCamera};
pub use crate::solids::{Collider, Hit, Nearby, Solids};
#[cfg(feature = "audio")]
pub use crate::sounds::SoundsPlugin;
pub use crate::stepping::{StoryInput, StoryOutput, StoryPlugin, StorySystems};
pub use crate::story::Story;
pub use crate::ui::{BoardPlugin, DialoguePlugin, JournalPlugin, PromptsPlugin, ScreenPlugin, StoryFont};
pub use crate::walking::{Walker, WalkingPlugin};

/// All that it takes to play a bundle. Add it after Bevy's `DefaultPlugins`.
pub struct ThroughlinePlugins;

impl PluginGroup for ThroughlinePlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>()
            .add(StoryPlugin)
            .add(LevelPlugin)
            .add(ModelsPlugin)
            .add(ShotsPlugin)
            .add(WalkingPlugin)
            .add(HandlingPlugin)
            .add(AgentsPlugin)
            .add(RepliesPlugin)
            .add(DialoguePlugin)
            .add(PromptsPlugin)
            .add(JournalPlugin)
            .add(BoardPlugin)
            .add(ScreenPlugin);
        #[cfg(feature = "audio")]
        let group = group.add(SoundsPlugin);
        group
    }
}

/// The runtime's colours are sRGB with alpha.
fn colour([red, green, blue, alpha]: [f32; 4]) -> Color {
    Color::srgba(red, green, blue, alpha)
}
