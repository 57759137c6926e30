//! One rule for each agent, of its own file and of every part and core that it can come to have.

use std::collections::BTreeSet;

use throughline_runtime::internal::{Access, Ix, Op, Refit, Resource};
use throughline_schemas::content::Agent;
use throughline_schemas::site::FilePath;

use super::RuleBuilder;
use crate::analysis::{Origin, Rule, StateVar, StateVars, StepKind, all_ops};

impl RuleBuilder<'_> {
    /// Some of what an `access` reads or writes, with the agents whose facts those may be.
    pub(super) fn vars(&self, resources: &BTreeSet<Resource>, access: &Access) -> StateVars {
        let mut vars = StateVars::from_iter(resources.iter().filter_map(|it| StateVar::of(self.program, *it)));
        if vars.remove(&StateVar::Host) || vars.contains(&StateVar::Loads) {
            // Code that is no agent's own may still have been set going by any of them.
            let is_meant = |agent| access.hosts.iter().any(|host| host.or(self.host).is_none_or(|it| it == agent));
            vars.extend(self.program.agents.all.indices().filter(|agent| is_meant(*agent)).map(StateVar::Agent));
        }
        vars
    }

    pub(super) fn agents(&mut self) {
        let program = self.program;
        for agent in program.agents.all.indices() {
            self.host = Some(agent);
            let (files, mut rule) = (self.files_of(agent), self.rule_for(StateVar::Agent(agent)));
            for block in program.blocks.values().filter(|it| files.contains(&it.cause.site().file)) {
                self.include_block(&mut rule, block);
            }
            for guard in program.guards.values().filter(|it| files.contains(&it.cause.site().file)) {
                self.include_guard(&mut rule, guard);
            }
            for (_, access) in program.other_accesses.iter().filter(|(site, _)| files.contains(&site.file)) {
                self.include(&mut rule, access);
            }
            // Nothing is picked up that another carries.
            if rule.writes.contains(&StateVar::Loads) {
                rule.reads.insert(StateVar::Loads);
            }
            rule.wakers.extend(&rule.reads);
            self.rules.push(rule);
        }
        self.host = None;
    }

    fn files_of(&self, index: Ix<Agent>) -> BTreeSet<&FilePath> {
        let (program, agent) = (self.program, &self.program.agents.all[index]);
        let mut parts = Vec::from_iter(agent.bays.iter().flatten().copied());
        let mut cores = Vec::from_iter(agent.core.iter().chain(&agent.shared).copied());
        for (_, op) in all_ops(program) {
            match *op {
                Op::Refit(of, Refit::Part(_, part)) if of == index => parts.extend(part),
                Op::Refit(of, Refit::Core(core)) if of == index => cores.extend(core),
                _ => {}
            }
        }
        let goals = cores.iter().flat_map(|core| &program.agents.cores[*core]);
        let goals = goals.map(|goal| program.agents.goals[*goal].cause.site());
        let sites = parts.iter().map(|part| &program.definition(*part).site).chain(goals).chain([agent.cause.site()]);
        sites.map(|site| &site.file).collect()
    }

    /// Where an object is taken follows from all that its carrier does, and matters if players have to get to it or
    /// around it.
    pub(super) fn carrying(&mut self) {
        if self.portable.has_a_solid(self.program) {
            let mut rule = Rule::new(Origin::Other, None);
            rule.wakers.insert(StateVar::Carried);
            rule.writes.insert(StateVar::Ways);
            self.rules.push(rule);
        }
        if self.rules.iter().any(|rule| rule.reads.union(&rule.wakers).any(|it| *it == StateVar::Carried)) {
            for rule in self.rules.iter_mut().filter(|it| it.writes.contains(&StateVar::Loads)) {
                rule.writes.insert(StateVar::Carried);
            }
        }
    }

    /// Agents that change nothing but their own minds, which nothing else looks into, are scenery.
    pub(super) fn drop_idle_agents(&mut self) {
        let is_theirs = |rule: &Rule| rule.kind == Some(StepKind::Agents);
        let matters = |rule: &Rule| {
            if is_theirs(rule) {
                rule.writes.iter().any(|it| !it.is_of_agents() && *it != StateVar::Time)
            } else {
                rule.reads.union(&rule.wakers).any(|it| it.is_of_agents())
            }
        };
        if !self.rules.iter().any(matters) {
            self.rules.retain(|rule| !is_theirs(rule));
        }
    }
}
