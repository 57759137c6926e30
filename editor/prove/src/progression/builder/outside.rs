//! What the game does, and what agents and matches do, whose workings are not followed.

use super::agents::is_aimed_at_players;
use super::{Builder, Id, Known, Shared};
use crate::analysis::{StateVar, StepKind};
use crate::game::Help;
use crate::progression::{Cascade, Drive, Link, Need, Trigger};

impl Builder<'_> {
    pub(super) fn outside(&mut self, start: Id) {
        self.inputs(start);
        self.boards();
        let (program, analysis) = (self.program, self.game.analysis);
        for (index, block) in program.blocks.iter().filter(|(_, block)| !block.ops.is_empty()) {
            let asset = analysis.project.assets.get(&block.cause.site().file);
            if let Some(StateVar::Host | StateVar::Matches) = asset.and_then(|it| StateVar::of_asset(program, it)) {
                let action = program.agents.actions.iter().find(|(_, it)| it.does == index).map(|(action, _)| action);
                let root = self.root(if action.is_some() { Drive::Acted } else { Drive::Restless }, Need::NOTHING);
                let done = self.sequel(root, Link::Maybe, Need::NOTHING);
                if !action.is_some_and(|it| is_aimed_at_players(program, it)) {
                    self.built.playerless.push((done, Cascade::Waking));
                }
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
}
