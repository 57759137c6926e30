//! Writes the rules down, from what the compiler recorded of each hook, machine, device and input.

mod agents;
mod assets;
mod level;

use throughline_runtime::internal::{Access, Block, Compiled, Graph, Guard, Ix, Op, Resource, State};
use throughline_schemas::Project;
use throughline_schemas::content::{Agent, Declarations, Scope};

use super::demands::can_fail;
use super::{Origin, Portable, Rule, StateVar, StateVars, StaticAnalysis, StepKind};

pub fn all(analysis: &StaticAnalysis) -> Vec<Rule> {
    let StaticAnalysis { project, compiled: program, values, portable, .. } = analysis;
    let gates = program.dialogue.sections.values().flat_map(|section| &section.gate.tests);
    let mut builder = RuleBuilder {
        analysis,
        project,
        program,
        portable,
        gate_reads: StateVars::new(),
        host: None,
        rules: Vec::new(),
    };
    builder.gate_reads = gates.flat_map(|test| builder.reads(&program.guards[test.guard].access)).collect();
    builder.hooks();
    builder.pickups();
    builder.devices();
    builder.objects();
    builder.occupants();
    for (graph, machine) in program.machines.iter() {
        builder.machine(graph, machine);
    }
    builder.files();
    builder.agents();
    builder.doors(values);
    builder.links();
    builder.inputs();
    builder.carrying();
    builder.drop_idle_agents();
    builder.attendance();
    builder.rules
}

struct RuleBuilder<'a> {
    analysis: &'a StaticAnalysis<'a>,
    project: &'a Project,
    program: &'a Compiled,
    portable: &'a Portable,
    /// What `available` can come to read.
    gate_reads: StateVars,
    /// The agent whose rule is being written.
    host: Option<Ix<Agent>>,
    rules: Vec<Rule>,
}

impl RuleBuilder<'_> {
    fn reads(&self, access: &Access) -> StateVars {
        let mut reads = self.vars(&access.reads, access);
        if reads.contains(&StateVar::Talk) {
            reads.extend(&self.gate_reads);
        }
        reads
    }

    fn include(&self, rule: &mut Rule, access: &Access) {
        rule.reads.extend(self.reads(access));
        rule.writes.extend(self.vars(&access.writes, access));
    }

    fn include_guard(&self, rule: &mut Rule, guard: &Guard) {
        self.include(rule, &guard.access);
        rule.can_fail |= can_fail(self.program, &guard.expr);
    }

    /// What a block puts off counts as its rule's own doing, so the rule also wakes when that falls due.
    fn include_block(&self, rule: &mut Rule, block: &Block) {
        self.include(rule, &block.access);
        for op in block.all_ops() {
            rule.can_fail |= op.exprs().into_iter().any(|expr| can_fail(self.program, expr));
            let Some(later) = op.later() else { continue };
            match op {
                Op::RunFlow { flow, .. } => _ = rule.wakers.insert(StateVar::Machine(Graph::Flow(*flow))),
                Op::Run { call, .. } => {
                    rule.reads.insert(StateVar::Timeline(call.timeline));
                    rule.sets_timers();
                }
                _ => rule.sets_timers(),
            }
            rule.deferred.push(later);
            self.include_block(rule, &self.program.blocks[later]);
        }
    }

    /// Whoever leaves takes along all that is their own, and whoever joins begins it anew.
    fn attendance(&mut self) {
        if !self.analysis.has_drop_ins() {
            return;
        }
        let is_affected = |var: &StateVar| match *var {
            StateVar::Slot(slot) => self.program.slots[slot].scope == Scope::Player,
            StateVar::Signal(_) | StateVar::Timeline(_) | StateVar::Chance | StateVar::Clock | StateVar::Ending => {
                false
            }
            StateVar::Ways | StateVar::Openings | StateVar::Place(_) | StateVar::Strings | StateVar::Result => false,
            _ => true,
        };
        let mut rule = Rule::new(Origin::Other, Some(StepKind::Attend));
        rule.writes =
            self.rules.iter().flat_map(|it| it.reads.union(&it.wakers)).copied().filter(is_affected).collect();
        rule.writes.extend([StateVar::Players, StateVar::Positions]);
        self.rules.push(rule);
    }

    /// The steps that change one state variable, and leave the rest to other rules.
    fn inputs(&mut self) {
        let (project, program) = (self.project, self.program);
        let mut inputs = vec![(StepKind::Walk, StateVar::Positions), (StepKind::Release, StateVar::Hands)];
        // With no timers, not even a search of the whole game has to keep times.
        if self.rules.iter().any(|rule| rule.writes.contains(&StateVar::Time)) {
            inputs.push((StepKind::Wait, StateVar::Clock));
        }
        let replies = program.machines.flows.values().flat_map(|flow| flow.states.values()).flat_map(State::replies);
        inputs.extend(replies.map(|reply| (StepKind::Reply(reply), StateVar::Reply(reply))));
        let abandonable = program.machines.quests.iter().filter(|(_, quest)| quest.rules.can_be_abandoned);
        inputs.extend(abandonable.map(|(quest, _)| (StepKind::Abandon(quest), StateVar::Machine(Graph::Quest(quest)))));
        for &slot in &program.declared.set_by_game {
            if let Some(var) = StateVar::of(program, Resource::Slot(slot))
                && var != StateVar::Host
            {
                inputs.push((StepKind::Set(slot), var));
            }
        }
        for (_, declarations) in project.all::<Declarations>() {
            for signal in declarations.signals.iter().filter(|it| it.raised_by_game) {
                if let Some(signal) = program.find(&signal.id) {
                    inputs.push((StepKind::Raise(signal), StateVar::Signal(signal)));
                }
            }
        }
        let queued = program.minigames.all.iter().filter(|(_, it)| it.content.queued_by_game);
        inputs.extend(queued.map(|(minigame, _)| (StepKind::Queue(minigame), StateVar::Matches)));
        for &slot in &program.declared.set_before_play {
            let mut rule = Rule::new(Origin::Other, None);
            rule.writes.insert(StateVar::Slot(slot));
            self.rules.push(rule);
        }
        for (kind, var) in inputs {
            let mut rule = Rule::new(Origin::Other, Some(kind));
            rule.writes.insert(var);
            if kind == StepKind::Wait {
                rule.changes(StateVar::Time);
            }
            self.rules.push(rule);
        }
    }
}
