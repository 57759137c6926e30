//! A playtest: what a player does, and what must come of it.

use throughline_derive::content;

use super::{CommandText, Condition, Level, Literal, Object, Property, Vector, Waiver};
use crate::id::Id;

#[content]
pub struct Playtest {
    #[field(required)]
    pub id: Id<Playtest>,
    /// Decides every roll of chance.
    pub seed: u32,
    /// The level that it plays, in place of the project's start level.
    pub level: Option<Id<Level>>,
    /// Where players join, in place of the spawn points.
    pub start: Option<Vector>,
    /// Conversations wait at each line for `next`, as they do in the preview.
    pub paced: bool,
    /// The save game that it goes on from. With none, it starts at the beginning.
    #[field(hidden)]
    pub save: String,
    /// Its steps are all that a real game did, so the stage walks nobody, reads no line and moves no agent by itself.
    pub from_a_game: bool,
    pub steps: Vec<PlaytestStep>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
}

#[content]
pub enum PlaytestStep {
    /// A command of `throughline play`, such as `goto pantry` or `wait 2`.
    Do(CommandText),
    /// The playtest fails unless this holds for the current player.
    Expect(Condition),
    /// The playtest fails unless the current player sees this value.
    ExpectProperty {
        object: Id<Object>,
        #[field(required)]
        property: Property,
        #[field(required)]
        value: Literal,
    },
    /// The playtest fails unless the log has said this by now, such as `player 1 entered pantry`.
    ExpectOutput {
        says: String,
        /// At least so many times.
        #[field(default = 1)]
        times: u32,
    },
}
