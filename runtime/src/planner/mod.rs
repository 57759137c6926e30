//! Finds the cheapest plan: A* over packed states, with an estimate that is never too high.
//!
//! A flag is a bit, so most actions are three masks. Whatever else a condition, a claim or a cost says is worked out by
//! the logic's own evaluator, through [`Facts`].

mod domain;
mod estimate;
mod explain;
mod search;

use throughline_schemas::content::Action;

pub use self::domain::Domain;
pub use self::explain::Lack;
pub use self::search::Search;
use crate::Value;
use crate::program::{Expr, Ix};

pub trait Facts {
    /// Its value in a supposed state, or with none, as things are. `None` if it cannot be worked out.
    fn value(&mut self, expr: &Expr, supposed: Option<&[u64]>) -> Option<Value>;

    /// An action's cost has come out below zero, so it is left out.
    fn refuse_cost(&mut self, action: Ix<Action>);

    fn holds(&mut self, expr: &Expr, supposed: Option<&[u64]>) -> bool {
        self.value(expr, supposed).is_some_and(|value| value.is_true())
    }
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub actions: Vec<Ix<Action>>,
    pub cost: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Found(Plan),
    /// No plan exists, for want of these.
    None(Vec<Lack>),
}

#[inline(always)]
fn contains(state: &[u64], mask: &[u64]) -> bool {
    state.iter().zip(mask).fold(0, |missing, (state, mask)| missing | (mask & !state)) == 0
}

fn has(state: &[u64], bit: usize) -> bool {
    state[bit / 64] >> (bit % 64) & 1 == 1
}

fn set(state: &mut [u64], bit: usize, on: bool) {
    state[bit / 64] = state[bit / 64] & !(1 << (bit % 64)) | u64::from(on) << (bit % 64);
}

#[inline(always)]
fn bits_of(word: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| word * 64 + bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

fn bits(mask: &[u64]) -> impl Iterator<Item = usize> {
    mask.iter().enumerate().flat_map(|(word, bits)| bits_of(word, *bits))
}
