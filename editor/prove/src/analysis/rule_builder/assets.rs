//! The rules of quests, flows and missions, and of the assets that are one rule each.

use std::collections::BTreeMap;

use throughline_runtime::internal::{Act, Awaited, CueAction, Expr, Graph, Guard, Ix, Machine, Resource, Target};
use throughline_schemas::Time;
use throughline_schemas::site::FilePath;

use super::RuleBuilder;
use crate::analysis::demands::can_fail;
use crate::analysis::{Origin, Rule, StateVar, StateVars, StepKind};

impl RuleBuilder<'_> {
    pub(super) fn machine(&mut self, graph: Graph, machine: &Machine) {
        let (program, own) = (self.program, StateVar::Machine(graph));
        let mut rule = Rule::new(Origin::Machine(graph), None);
        self.include(&mut rule, &machine.access);
        rule.wakers = self.reads(&machine.access);
        rule.wakers.insert(own);
        for state in machine.states.values() {
            let on_complete = state.tasks.iter().filter_map(|task| task.on_complete);
            for block in on_complete.chain(state.on_exit).chain([state.on_enter]) {
                self.include_block(&mut rule, &program.blocks[block]);
            }
            rule.wakers.extend(state.tasks.iter().flat_map(|task| task.guards()).flat_map(|guard| self.watches(guard)));

            for transition in &state.transitions {
                if transition.after > Time::ZERO || transition.awaits == Awaited::Timeline {
                    rule.sets_timers();
                }
                if let Some(guard) = transition.guard
                    && !matches!(program.guards[guard].expr, Expr::Constant(_))
                {
                    let mut watch = Rule::new(Origin::Guard(graph, transition.to, guard), None);
                    watch.wakers = self.watches(guard);
                    watch.can_fail = can_fail(program, &program.guards[guard].expr);
                    watch.wakers.insert(own);
                    watch.writes.insert(own);
                    self.rules.push(watch);
                }
            }
        }
        self.rules.push(rule);
    }

    /// What can change the answer of a condition that is tried after every step.
    fn watches(&self, guard: Ix<Guard>) -> StateVars {
        let mut reads = self.reads(&self.program.guards[guard].access);
        if reads.contains(&StateVar::Chance) {
            reads.insert(StateVar::AnyStep);
        }
        reads
    }

    /// One rule for each timeline, and one for all conversations, all matches and all boards.
    pub(super) fn files(&mut self) {
        let (program, mut rules) = (self.program, BTreeMap::<StateVar, Rule>::new());
        let mut include = |file: &FilePath, add: &dyn Fn(&mut Rule)| {
            if let Some(subject) = self.subject_of(file).filter(|it| *it != StateVar::Host) {
                add(rules.entry(subject).or_insert_with(|| self.rule_for(subject)));
            }
        };
        for file in self.project.assets.keys() {
            include(file, &|_| {});
        }
        for block in program.blocks.values() {
            include(&block.cause.site().file, &|rule| self.include_block(rule, block));
        }
        for guard in program.guards.values() {
            include(&guard.cause.site().file, &|rule| self.include_guard(rule, guard));
        }
        for minigame in program.minigames.all.values() {
            include(&minigame.cause.site().file, &|rule| self.include(rule, &minigame.access));
        }
        // What a line only prints makes no difference.
        let computes = |act: &Act| matches!(act, Act::Jump(Target::Computed(_)) | Act::Call(Target::Computed(_)));
        let computed =
            Vec::from_iter(program.dialogue.beats.values().filter(|it| computes(&it.act)).map(|it| it.cause.site()));
        for (site, access) in &program.other_accesses {
            let has_an_effect = access.writes.iter().any(|it| matches!(it, Resource::Slot(_) | Resource::Timeline(_)));
            if self.subject_of(&site.file) != Some(StateVar::Talk) || computed.contains(&site) || has_an_effect {
                include(&site.file, &|rule| self.include(rule, access));
            }
        }
        if let Some(talk) = rules.get_mut(&StateVar::Talk) {
            talk.can_fail |= !computed.is_empty();
        }
        self.link_cutscenes(&mut rules);

        if let Some(boards) = rules.get_mut(&StateVar::Strings) {
            let flags = program
                .boards
                .questions
                .values()
                .map(|it| it.solved)
                .chain(program.boards.all.values().map(|it| it.won));
            for flag in flags {
                boards.changes(StateVar::Slot(flag));
            }
        }
        for level in self.analysis.levels.values() {
            for (timeline, object) in level.timelines(program) {
                let Some(rule) = rules.get_mut(&StateVar::Timeline(timeline)) else { continue };
                rule.sets_timers();
                rule.writes.extend([StateVar::Timeline(timeline), StateVar::Place(object)]);
                if level.world.movers().channels.iter().any(|channel| channel.object == object) {
                    rule.writes.extend([StateVar::Ways, StateVar::Positions]);
                }
            }
        }
        self.rules.extend(rules.into_values());
    }

    /// A script goes on when its timeline is over, and a timeline when its conversation is.
    fn link_cutscenes(&self, rules: &mut BTreeMap<StateVar, Rule>) {
        for beat in self.program.dialogue.beats.values() {
            if let (Act::Play(timeline), Some(talk)) = (&beat.act, rules.get_mut(&StateVar::Talk)) {
                talk.wakers.insert(StateVar::Timeline(*timeline));
                talk.sets_timers();
            }
        }
        for (index, timeline) in self.program.timelines.all.iter() {
            if timeline.cues.iter().any(|cue| matches!(cue.action, CueAction::Talk(_)))
                && let Some(rule) = rules.get_mut(&StateVar::Timeline(index))
            {
                rule.wakers.insert(StateVar::Talk);
                rule.writes.insert(StateVar::Timeline(index));
            }
        }
    }

    fn subject_of(&self, file: &FilePath) -> Option<StateVar> {
        StateVar::of_asset(self.program, self.project.assets.get(file)?)
    }

    pub(super) fn rule_for(&self, subject: StateVar) -> Rule {
        let (kind, is_timed) = match subject {
            StateVar::Timeline(timeline) => {
                let timeline = &self.program.timelines.all[timeline];
                (None, !timeline.is_only_seen() || timeline.cooldown.is_some())
            }
            StateVar::Talk => (Some(StepKind::Talk), self.program.dialogue.has_timeouts),
            StateVar::Strings => (Some(StepKind::Connect), false),
            StateVar::Matches => (Some(StepKind::Compete), true),
            _ => (Some(StepKind::Agents), true),
        };
        let mut rule = Rule::new(Origin::Other, kind);
        rule.wakers.insert(subject);
        if kind.is_some() || is_timed {
            rule.writes.insert(subject);
        }
        if subject == StateVar::Matches {
            rule.writes.insert(StateVar::Result);
        }
        if is_timed {
            rule.sets_timers();
        }
        rule
    }
}
