//! The order in which the ways of answering a question are tried.

use crate::Settings;
use crate::analysis::Slice;
use crate::guide::Effort;

/// No search with more rules is tried before the argument and the hunt are.
const FEW_RULES: usize = 120;
/// A search of so many states takes less time than an argument does.
const FEW_STATES: usize = 2_000;
/// A search finds the shortest way to get stuck, which is worth so many states before a hunt is.
const SOME_STATES: usize = 20_000;
/// For plays at random, where a search is likely to have the answer and where it is not.
const FEW_STEPS: usize = 60;
const MANY_STEPS: usize = 1_500;

#[derive(Clone, Copy)]
pub enum Attempt {
    /// With at most so many states.
    Search(usize),
    Argue(Effort),
}

impl Attempt {
    pub fn in_turn(settings: &Settings, slice: &Slice) -> Vec<Self> {
        let search = |states: usize| Self::Search(states.min(settings.max_states));
        let (prove, hunt, last) =
            (Self::Argue(Effort::Prove), |steps| Self::Argue(Effort::Hunt(steps)), search(usize::MAX));
        match settings.reductions.argument {
            false => vec![last],
            true if slice.rules.len() > FEW_RULES => vec![hunt(MANY_STEPS), last],
            true => vec![search(FEW_STATES), prove, search(SOME_STATES), hunt(FEW_STEPS), last],
        }
    }
}
