//! An evidence board, as a game needs it for drawing.

use serde::Serialize;
use throughline_schemas::content::{Board, StringShape};

use super::Session;
use crate::logic::{Turn, boards};
use crate::{Oracle, PlayerId};

/// An evidence board as it is now.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BoardState<'a> {
    /// What players see it called.
    pub title: &'a str,
    /// What has been found.
    pub evidence: Vec<Pinned<'a>>,
    /// The two ends of each string, by their ids.
    pub strings: Vec<[&'a str; 2]>,
    /// Each question's id and text, and whether it is solved.
    pub questions: Vec<(&'a str, &'a str, bool)>,
    /// Whether all have been solved at once, now or before.
    pub won: bool,
    #[serde(skip)]
    shape: &'a StringShape,
}

/// A piece of evidence on a board.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Pinned<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its heading.
    pub title: &'a str,
    /// What it says.
    pub text: &'a str,
    /// Where its pin is. Y is down.
    pub at: [f32; 2],
}

impl BoardState<'_> {
    /// The ends of the sections of a string that hangs between two points, such as a pin and the pointer.
    pub fn string(&self, from: [f32; 2], to: [f32; 2]) -> Vec<[f32; 2]> {
        self.shape.points(from, to)
    }
}

impl Session {
    /// An evidence board, as a player sees it.
    pub fn board(&self, id: &str, player: Option<PlayerId>) -> Option<BoardState<'_>> {
        let (program, mut logic, mut notices) = (&*self.program.0, self.logic.clone(), Vec::new());
        let (index, oracle) = (program.find::<Board>(id)?, &mut ());
        // On a copy, so that asking rolls no dice.
        let (board, mut turn) = (&program.boards.all[index], Turn::new(program, &mut logic, oracle, &mut notices));
        let found = board
            .evidence
            .iter()
            .zip(&board.content.evidence)
            .filter(|(evidence, _)| boards::is_found(&mut turn, **evidence, player));
        let evidence = found.map(|(index, it)| {
            let at = self.logic.boards.moved_to(*index).unwrap_or([it.x as f32, it.y as f32]);
            Pinned { id: &it.id, title: &it.title, text: &it.text, at }
        });
        let own = self.logic.boards.connections().iter().filter(|[a, _]| program.boards.pins[*a].board == index);
        let is_solved = |question| self.logic.flag(program, program.boards.questions[question].solved);
        Some(BoardState {
            title: &board.content.title,
            evidence: evidence.collect(),
            strings: own.map(|pair| pair.map(|evidence| &*program.definition(evidence).name)).collect(),
            questions: board
                .questions
                .iter()
                .zip(&board.content.questions)
                .map(|(index, it)| (&*it.id, &*it.text, is_solved(*index)))
                .collect(),
            won: self.logic.flag(program, board.won),
            shape: &board.content.string,
        })
    }

    pub(super) fn tie(
        &mut self,
        a: &str,
        b: &str,
        connected: bool,
        player: Option<PlayerId>,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        let pair = [self.find(a)?, self.find(b)?];
        self.attempt(oracle, |turn| boards::connect(turn, pair, connected, player))
    }
}
