//! What the game does, and what agents, matches and boards do, whose workings are not followed.

use throughline_runtime::Time;
use throughline_runtime::internal::{Ix, Slot};

use super::{Builder, Id, Known, Shared};
use crate::analysis::{StateVar, StepKind};
use crate::game::Help;
use crate::progression::{Cascade, Change, Drive, Link, Need, Trigger};

impl Builder<'_> {
    pub(super) fn outside(&mut self, start: Id) {
        self.inputs(start);
        self.boards();
        let (program, analysis) = (self.program, self.game.analysis);
        for (index, block) in program.blocks.iter().filter(|(_, block)| !block.ops.is_empty()) {
            let asset = analysis.project.assets.get(&block.cause.site().file);
            if let Some(StateVar::Host | StateVar::Matches) = asset.and_then(|it| StateVar::of_asset(program, it)) {
                let root = self.root(Drive::Restless, Need::NOTHING);
                let done = self.sequel(root, Link::Maybe, Need::NOTHING);
                self.built.playerless.push((done, Cascade::Waking));
                self.blocks(done, [index], Known::default());
            }
        }
        if !program.minigames.all.is_empty() {
            let matches = self.root(Drive::Restless, Need::NOTHING);
            self.unsettle(matches, program.declared.items.values().copied());
            self.lead_to(matches, Link::Maybe, Shared::Anywhere);
        }
        if self.game.is_world_in_doubt() {
            let shove = self.root(Drive::Restless, Need::NOTHING);
            self.lead_to(shove, Link::Maybe, Shared::Anywhere);
        }
    }

    fn by_the_game(&mut self, help: Help, needs: Need) -> Id {
        self.root(Drive::Step(Trigger::Game(help)), needs)
    }

    fn inputs(&mut self, start: Id) {
        let program = self.program;
        self.unsettle(start, program.declared.set_before_play.iter().copied());
        if let Some(opening) = program.dialogue.opening {
            self.talk(start, opening);
        }
        for section in program.dialogue.entries() {
            let needs = self.guards(program.dialogue.sections[section].entry_condition, Known::default());
            let entry = self.by_the_game(Help::Entry(section), needs);
            self.talk(entry, section);
        }
        for kind in self.game.kinds.keys() {
            match *kind {
                StepKind::Set(slot) => {
                    let setting = self.by_the_game(Help::Set(slot), Need::NOTHING);
                    self.unsettle(setting, [slot]);
                }
                StepKind::Raise(signal) => {
                    let raising = self.by_the_game(Help::Raise(signal), Need::NOTHING);
                    self.raise(raising, signal, false);
                }
                _ => {}
            }
        }
    }

    fn boards(&mut self) {
        let boards = &self.program.boards;
        for board in boards.all.values() {
            let mut all_solved = Vec::new();
            for question in board.questions.iter().map(|question| &boards.questions[*question]) {
                let found = question.necessary.iter().flatten().filter_map(|evidence| boards.pins[*evidence].found);
                // Strings stay where they are tied, whether or not the evidence still counts as found.
                let is_found = Need::any([self.guards(found, Known::default()), Need::Unknown]);
                for (is_solved, needs) in [(true, is_found), (false, Need::NOTHING)] {
                    let judged = self.root(Drive::Stray, needs);
                    self.set_flag(judged, question.solved, is_solved);
                    let effects = self.sequel(judged, Link::Maybe, Need::NOTHING);
                    self.blocks(effects, question.effects.map(|it| it[usize::from(is_solved)]), Known::default());
                }
                all_solved.push(question.solved);
            }
            let needs = Need::all([self.flag_is(board.won, false), self.all_set(all_solved)]);
            let won = self
                .root(Drive::Automatic(Time::ZERO), Need::all([needs, Need::constant(!board.questions.is_empty())]));
            self.set_flag(won, board.won, true);
            let effects = self.sequel(won, Link::Always, Need::NOTHING);
            self.blocks(effects, board.on_won, Known::default());
        }
    }

    fn set_flag(&mut self, at: Id, flag: Ix<Slot>, truth: bool) {
        if let Some(quantity) = self.slot(flag) {
            self.change(at, quantity, Change::Set(truth.into()));
        }
    }
}
