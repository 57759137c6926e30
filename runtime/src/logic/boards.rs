//! Evidence boards: the strings that are tied, and the questions that they solve.

use throughline_schemas::content::{Board, Evidence};

use super::{Context, Fault, Turn};
use crate::program::{Ix, Pair};
use crate::{Event, PlayerId};

impl Turn<'_> {
    pub fn is_found(&mut self, evidence: Ix<Evidence>, player: Option<PlayerId>) -> bool {
        self.program.boards.pins[evidence].found.is_none_or(|found| self.holds(found, &Context::of(player)))
    }

    fn require_found(&mut self, evidence: Ix<Evidence>, player: Option<PlayerId>) -> Result<(), Fault> {
        let message = || Fault::Error(format!("`{}` has not been found", self.program.id(evidence)));
        if self.is_found(evidence, player) { Ok(()) } else { Err(message()) }
    }

    /// Tying a string that is there, or taking off one that is not, changes nothing.
    pub fn connect(&mut self, [a, b]: Pair, connected: bool, player: Option<PlayerId>) -> Result<(), Fault> {
        let (pair, board) = ([a.min(b), a.max(b)], self.program.boards.pins[a].board);
        if a == b || board != self.program.boards.pins[b].board {
            return Err("a string joins two different pieces of evidence on one board".into());
        } else if connected {
            pair.into_iter().try_for_each(|evidence| self.require_found(evidence, player))?;
        }
        if if connected { self.logic.connections.insert(pair) } else { self.logic.connections.remove(&pair) } {
            (self.actor, self.cause) = (player, None);
            self.emit(Event::Connection { a: self.program.id(pair[0]), b: self.program.id(pair[1]), connected });
            self.because = self.logic.traced;
            self.judge_board(board, player);
        }
        Ok(())
    }

    pub fn move_evidence(
        &mut self,
        evidence: Ix<Evidence>,
        to: [f32; 2],
        player: Option<PlayerId>,
    ) -> Result<(), Fault> {
        self.require_found(evidence, player)?;
        self.logic.pins.insert(evidence, to);
        self.emit(Event::EvidenceMoved { evidence: self.program.id(evidence), to });
        Ok(())
    }

    pub(super) fn judge_board(&mut self, board: Ix<Board>, player: Option<PlayerId>) {
        let (program, board) = (self.program, &self.program.boards.all[board]);
        let settle = |turn: &mut Self, slot, now: bool, cause, effects: Option<_>| {
            if turn.logic.flag(program, slot) != now {
                turn.cause = Some(cause);
                turn.set(slot, now.into(), &Context::of(player)).unwrap_or_else(|fault| turn.report_fault(fault));
                effects.into_iter().for_each(|block| {
                    turn.queue_block(block, Context { because: turn.logic.traced, ..Context::of(player) })
                });
            }
            now
        };
        let mut all_solved = !board.questions.is_empty();
        for question in board.questions.iter().map(|question| &program.boards.questions[*question]) {
            let is_tied = |pair| self.logic.connections.contains(pair);
            let solved = question.necessary.iter().all(is_tied) && !question.forbidden.iter().any(is_tied);
            all_solved &= settle(
                self,
                question.solved,
                solved,
                &question.cause,
                question.effects.map(|it| it[usize::from(solved)]),
            );
        }
        if all_solved {
            settle(self, board.won, true, &board.cause, board.on_won);
        }
    }
}
