//! The part of a game that a question depends on.

use std::collections::{BTreeMap, BTreeSet};

use throughline_runtime::internal::Pending;

use super::{Rule, Rules, StateVar, StateVars, StepKind};

/// It holds *every* writer of each state variable that it holds, with all that the writer reads. Anything less is
/// unsound: the rule that is left out may be the one that takes the key away.
///
/// Time is the one exception. Each timer is some rule's own, and only sets that rule going again. So the timers of the
/// rules that are left out change nothing that it holds, and are dropped along with them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slice {
    /// Positions among the game's rules.
    pub rules: BTreeSet<usize>,
    pub vars: StateVars,
}

/// All that a step can come to read and write, by way of the rules that it sets going.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    pub rules: BTreeSet<usize>,
    pub reads: StateVars,
    pub writes: StateVars,
}

impl Slice {
    /// What some state variables and some rules depend on.
    pub fn behind(all: &Rules, vars: impl IntoIterator<Item = StateVar>, rules: &[usize]) -> Self {
        let mut slice = Self { rules: rules.iter().copied().collect(), vars: StateVars::new() };
        let mut open =
            Vec::from_iter(vars.into_iter().chain(rules.iter().flat_map(|it| all.all[*it].reads.iter().copied())));
        while let Some(var) = open.pop() {
            if !slice.vars.insert(var) {
                continue;
            }
            let writers = match var {
                StateVar::Time => [&[][..], &[]],
                // Any timer's running out is a step.
                StateVar::AnyStep => [all.writers(var), all.writers(StateVar::Time)],
                _ => [all.writers(var), &[]],
            };
            for &rule in writers.into_iter().flatten() {
                if slice.rules.insert(rule) {
                    open.extend(&all.all[rule].reads);
                }
            }
        }
        slice
    }

    /// The whole game.
    pub fn whole(all: &Rules) -> Self {
        let has_agents = all.all.iter().any(|rule| rule.kind == Some(StepKind::Agents));
        let written = all.all.iter().flat_map(|rule| rule.writes.iter().copied());
        let written = written.filter(|var| *var != StateVar::AnyStep && (has_agents || !var.is_of_agents()));
        Self::behind(all, written.chain([StateVar::Ending, StateVar::Result]), &Vec::from_iter(0..all.all.len()))
    }

    /// Whether anything that it holds can come of something that is under way.
    pub fn awaits(&self, all: &Rules, pending: Pending) -> bool {
        match pending {
            Pending::Run(timeline) => self.has(StateVar::Timeline(timeline)),
            _ => all.awaiting(pending).iter().any(|rule| self.rules.contains(rule)),
        }
    }

    pub fn has(&self, var: StateVar) -> bool {
        self.vars.contains(&var)
    }

    pub fn rules<'a>(&self, all: &'a Rules) -> impl Iterator<Item = (usize, &'a Rule)> {
        self.rules.iter().map(|index| (*index, &all.all[*index]))
    }

    /// Each kind of step that makes a difference, with the rules that it sets off itself.
    pub fn kinds(&self, all: &Rules) -> BTreeMap<StepKind, Vec<usize>> {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for (index, rule) in self.rules(all) {
            if let Some(kind) = rule.kind {
                kinds.entry(kind).or_default().push(index);
            }
        }
        kinds
    }

    /// Rules that are `asleep` count among its rules if it could wake them, and add nothing else.
    pub fn footprint(&self, all: &Rules, first: &[usize], asleep: impl Fn(usize) -> bool) -> Footprint {
        let mut footprint = Footprint { rules: first.iter().copied().collect(), ..Footprint::default() };
        let mut open = first.to_vec();
        while let Some(rule) = open.pop().map(|index| &all.all[index]) {
            footprint.reads.extend(&rule.reads);
            for &var in &rule.writes {
                if !self.has(var) || !footprint.writes.insert(var) {
                    continue;
                }
                for &woken in all.woken_by(var) {
                    if self.rules.contains(&woken) && footprint.rules.insert(woken) && !asleep(woken) {
                        open.push(woken);
                    }
                }
            }
        }
        footprint
    }
}
