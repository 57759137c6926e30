//! A playtest: what a player does, and what must come of it.

use throughline_derive::content;

use super::{CommandText, Condition, Literal, Object, Property};
use crate::id::Id;

#[content]
pub struct Playtest {
    #[field(required)]
    pub id: Id<Playtest>,
    /// Decides every roll of chance.
    pub seed: u32,
    pub steps: Vec<PlaytestStep>,
    pub notes: String,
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
}
