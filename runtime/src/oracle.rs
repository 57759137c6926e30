//! The one point through which chance and the game's own answers reach the logic.

use crate::Value;

/// Something that the content cannot work out for itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Question<'a> {
    /// A roll of chance: a whole number from 1 to `sides`. Left unanswered, it comes from the session's seed.
    #[non_exhaustive]
    Dice {
        /// How many outcomes there are.
        sides: u32,
    },
    /// A call of one of the game's declared functions. Left unanswered, it is reported as an error.
    #[non_exhaustive]
    Function {
        /// The function's id.
        name: &'a str,
        /// Its arguments, of the declared types.
        arguments: &'a [Value],
    },
}

/// Answers questions while a session runs. `()` answers none.
pub trait Oracle {
    /// The answer, or `None` to leave the question unanswered.
    fn answer(&mut self, question: Question<'_>) -> Option<Value>;
}

impl Oracle for () {
    fn answer(&mut self, _: Question<'_>) -> Option<Value> {
        None
    }
}

/// SplitMix64. Written out because recorded playtests depend on its sequence, which no update may change.
#[derive(Clone, Debug)]
pub(crate) struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self, sides: u32) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        1 + ((u128::from(mixed ^ (mixed >> 31)) * u128::from(sides)) >> 64) as i64
    }
}
