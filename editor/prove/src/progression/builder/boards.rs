//! Evidence boards. No string is needed by one question and forbidden by another, so solving one unsolves none.

use throughline_runtime::Time;
use throughline_runtime::internal::{Ix, Slot};
use throughline_schemas::content::Question;

use super::{Builder, Id, Known};
use crate::progression::{Change, Drive, Link, Need, Trigger};

impl Builder<'_> {
    pub(super) fn boards(&mut self) {
        let boards = &self.program.boards;
        for board in boards.all.values() {
            let strays = Vec::from_iter(board.questions.iter().map(|it| (*it, self.judge_by_any_strings(*it))));
            for &question in &board.questions {
                self.solve(question, &strays);
            }
            let all_solved = self.all_set(board.questions.iter().map(|it| boards.questions[*it].solved));
            let needs = [self.flag_is(board.won, false), all_solved, Need::constant(!board.questions.is_empty())];
            let won = self.root(Drive::Automatic(Time::ZERO), Need::all(needs));
            self.set_flag(won, board.won, true);
            let effects = self.sequel(won, Link::Always, Need::NOTHING);
            self.blocks(effects, board.on_won, Known::default());
        }
    }

    fn has_its_evidence(&mut self, question: Ix<Question>) -> Need {
        let boards = &self.program.boards;
        let evidence = boards.questions[question].necessary.iter().flatten();
        self.guards(evidence.filter_map(|it| boards.pins[*it].found), Known::default())
    }

    /// What may come of tying and untying strings at will. Returns the happening in which it is solved.
    fn judge_by_any_strings(&mut self, question: Ix<Question>) -> Id {
        self.judge(question, false, Drive::Stray, Need::NOTHING, Link::Maybe);
        // Strings stay where they are tied, whether or not the evidence still counts as found.
        let needs = Need::any([self.has_its_evidence(question), Need::Unknown]);
        self.judge(question, true, Drive::Stray, needs, Link::Maybe)
    }

    /// The step of solving it on purpose, which may solve those of `others` that share a string with it.
    fn solve(&mut self, index: Ix<Question>, others: &[(Ix<Question>, Id)]) {
        let questions = &self.program.boards.questions;
        let strings = |it: Ix<Question>| questions[it].necessary.iter().chain(&questions[it].forbidden);
        // With nothing to tie, nothing would have it judged.
        if questions[index].necessary.is_empty() {
            return;
        }
        let needs = Need::all([self.has_its_evidence(index), self.flag_is(questions[index].solved, false)]);
        let step = self.judge(index, true, Drive::Step(Trigger::Solve(index)), needs, Link::Always);
        for &(other, solved) in others.iter().filter(|(other, _)| *other != index) {
            if strings(other).any(|pair| strings(index).any(|own| own == pair)) {
                self.link(step, Link::Maybe, solved);
            }
        }
    }

    fn judge(&mut self, question: Ix<Question>, is_solved: bool, drive: Drive, needs: Need, link: Link) -> Id {
        let (question, judged) = (&self.program.boards.questions[question], self.root(drive, needs));
        self.set_flag(judged, question.solved, is_solved);
        let effects = self.sequel(judged, link, Need::NOTHING);
        self.blocks(effects, question.effects.map(|it| it[usize::from(is_solved)]), Known::default());
        judged
    }

    fn set_flag(&mut self, at: Id, flag: Ix<Slot>, truth: bool) {
        if let Some(quantity) = self.slot(flag) {
            self.change(at, quantity, Change::Set(truth.into()));
        }
    }
}
