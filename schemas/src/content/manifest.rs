//! The project's own settings, in `project.ron`.

use throughline_derive::content;

use super::{Level, Model, Section, Waiver};
use crate::id::Id;

pub const MANIFEST_FILE: &str = "project.ron";
/// The newest format that can be read. What is written states the oldest one that can hold it.
pub const FORMAT_VERSION: u32 = 2;

#[content]
pub struct Manifest {
    #[field(required, hidden, default = 1)]
    pub format: u32,
    /// The game's name.
    pub name: String,
    /// The language that it is written in, such as `en` or `pt-BR`. It decides how `plural` and `ordinal` count.
    #[field(default = "en".into())]
    pub language: String,
    /// Where players begin.
    pub start_level: Option<Id<Level>>,
    /// The section that the game starts once, as it begins. A proof begins with it, and never starts it again.
    pub opening: Option<Id<Section>>,
    /// The fewest players that the game starts with.
    #[field(default = 1)]
    pub min_players: u32,
    /// The most players that can join.
    #[field(default = 1)]
    pub max_players: u32,
    pub player: PlayerBody,
    /// Words that are spelt rightly in this game's script, though the dictionary lacks them.
    pub spelling: Vec<String>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
    /// Every change of an id, oldest first, so that save games can follow.
    #[field(hidden)]
    pub renames: Vec<Rename>,
}

/// What decides where players and agents can walk among solid objects, and how the preview shows a player.
#[content]
pub struct PlayerBody {
    /// What the preview shows a player as.
    pub model: Option<Id<Model>>,
    /// In metres.
    #[field(default = 1.8)]
    pub height: f64,
    /// In metres.
    #[field(default = 0.3)]
    pub radius: f64,
    /// The highest step that they can take, up or down, in metres.
    #[field(default = 0.55)]
    pub step: f64,
    /// The steepest slope that they can walk on, in degrees.
    #[field(default = 50.0)]
    pub slope: f64,
    /// In metres a second.
    #[field(default = 4.0)]
    pub speed: f64,
}

#[content]
pub struct Rename {
    pub kind: String,
    /// The id that its owner had then, for such kinds as a quest's nodes.
    pub within: String,
    pub from: String,
    pub to: String,
}
