//! Compiled evidence boards.

use std::collections::BTreeSet;
use std::sync::Arc;

use throughline_schemas::content::{self, Evidence};

use super::{Block, Guard, Ix, Slot, Table};
use crate::Cause;

#[derive(Debug, Default)]
pub struct Boards {
    pub all: Table<content::Board, Board>,
    pub pins: Table<Evidence, Pin>,
    pub questions: Table<content::Question, Question>,
}

impl Boards {
    /// The connections that make a difference to some question.
    pub(crate) fn telling_pairs(&self) -> BTreeSet<Pair> {
        self.questions.values().flat_map(|it| it.necessary.iter().chain(&it.forbidden)).copied().collect()
    }
}

/// The lesser first.
pub type Pair = [Ix<Evidence>; 2];

#[derive(Debug)]
pub struct Board {
    pub content: Arc<content::Board>,
    pub cause: Cause,
    pub evidence: Vec<Ix<Evidence>>,
    pub questions: Vec<Ix<content::Question>>,
    pub won: Ix<Slot>,
    pub on_won: Option<Ix<Block>>,
}

#[derive(Debug)]
pub struct Pin {
    pub board: Ix<content::Board>,
    pub found: Option<Ix<Guard>>,
}

#[derive(Debug)]
pub struct Question {
    pub cause: Cause,
    pub solved: Ix<Slot>,
    pub necessary: Vec<Pair>,
    pub forbidden: Vec<Pair>,
    /// For when it is unsolved, and solved.
    pub effects: Option<[Ix<Block>; 2]>,
}
