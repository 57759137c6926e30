//! Partial-order reduction: of steps that have nothing to do with each other, only one order is tried.
//!
//! In each state it picks a *stubborn set* of step kinds, such that
//! 1. every way to the goal takes a step of the set;
//! 2. a kind in the set that changes nothing now is only brought to life by a kind in the set;
//! 3. a kind in the set that does change something neither disturbs nor is disturbed by any kind outside it;
//! 4. no kind outside it can undo a part of the goal that one within it helps to bring about, nor the other way round.
//!
//! By 1 to 3, any way to the goal can be reordered to begin within the set, so a dead end of the reduced graph is a
//! real one. By 2 to 4, any way to a dead end can be too, or can be followed by a step of the set and stay one, so if
//! the reduced graph has none then there is none.

use std::collections::BTreeMap;

use throughline_runtime::internal::Expr;

use super::Goal;
use crate::analysis::{Footprint, Origin, StateVar, StateVars, StaticAnalysis};
use crate::model::Model;

/// A guard whose opening is all that the goal takes.
struct Finisher {
    machine: StateVar,
    conjuncts: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    Readers,
    Writers,
}

/// The step kinds that read, and those that write, each state variable. A group goes by its position.
#[derive(Default)]
struct Groups {
    positions: BTreeMap<(Usage, StateVar), usize>,
    members: Vec<Vec<usize>>,
}

impl Groups {
    fn add(&mut self, usage: Usage, vars: &StateVars, kind: usize) {
        for var in vars {
            let position = *self.positions.entry((usage, *var)).or_insert(self.members.len());
            self.members.resize(self.positions.len(), Vec::new());
            self.members[position].push(kind);
        }
    }

    fn of<'t>(&self, usage: Usage, vars: impl IntoIterator<Item = &'t StateVar>) -> Vec<usize> {
        vars.into_iter().filter_map(|var| self.positions.get(&(usage, *var)).copied()).collect()
    }
}

pub struct Stubborn {
    goal: Goal,
    groups: Groups,
    finishers: Vec<Finisher>,
    /// For each step kind, the groups that come into the set with it: while it changes nothing, and while it does.
    companions: Vec<[Vec<usize>; 2]>,
    chosen: Vec<bool>,
}

impl Stubborn {
    pub fn new(model: &Model, goal: &Goal) -> Option<Self> {
        let (game, analysis) = (&model.game, model.game.analysis);
        if !analysis.settings.reductions.partial_order || !goal.is_final(analysis) {
            return None;
        }
        // Reordering steps can make an uncertain one of a certain one.
        if game.slice.has(StateVar::Carried) || analysis.has_drop_ins() {
            return None;
        }
        let mut finishers = BTreeMap::new();
        for (&rule, conjuncts) in &model.conditions.gates {
            if let Origin::Guard(graph, to, _) = analysis.rules.all[rule].origin
                && goal.is_met_by(analysis.compiled, graph, to)
            {
                finishers.insert(rule, Finisher { machine: StateVar::Machine(graph), conjuncts: conjuncts.clone() });
            }
        }
        // What finishers read, and the part of that which can stop being as they want it.
        let (mut helping, mut hindering) = (StateVars::new(), StateVars::new());
        for Finisher { machine, conjuncts } in finishers.values() {
            hindering.insert(*machine);
            for conjunct in conjuncts.iter().map(|it| &model.conditions.all[*it]) {
                if stays_true(analysis, conjunct.expr) {
                    helping.extend(&conjunct.reads);
                } else {
                    hindering.extend(&conjunct.reads);
                }
            }
        }
        helping.extend(&hindering);

        let (has_walks, mut groups) = (game.has_walks(), Groups::default());
        let mut footprints = Vec::new();
        for (kind, rules) in game.kinds.values().enumerate() {
            let mut footprint = game.slice.footprint(&analysis.rules, rules, |rule| finishers.contains_key(&rule));
            // Whatever is done somewhere can then change where a player counts as being.
            if has_walks && footprint.reads.contains(&StateVar::Ways) {
                footprint.writes.insert(StateVar::Ways);
            }
            // Walking there takes time, which may be short once a countdown has begun.
            if game.is_timed() && footprint.reads.contains(&StateVar::Ways) {
                footprint.reads.insert(StateVar::Time);
            }
            groups.add(Usage::Readers, &footprint.reads, kind);
            groups.add(Usage::Writers, &footprint.writes, kind);
            footprints.push(footprint);
        }
        let companions = footprints.iter().map(|Footprint { reads, writes, .. }| {
            // A door that only ever opens leaves a lone player all that they could do, and what comes of it.
            let moves_something =
                [StateVar::Ways, StateVar::Positions, StateVar::Hands].iter().any(|it| writes.contains(it));
            let minds_openings = has_walks || analysis.players > 1 || moves_something;
            let disturbed_by = reads.union(writes).filter(|it| **it != StateVar::Openings || minds_openings);
            let rivals = [(&helping, &hindering), (&hindering, &helping)].into_iter();
            let rivals = rivals.filter(|(own, _)| !writes.is_disjoint(own)).flat_map(|(_, theirs)| theirs);
            let active = [groups.of(Usage::Writers, disturbed_by.chain(rivals)), groups.of(Usage::Readers, writes)];
            [groups.of(Usage::Writers, reads.union(writes)), active.concat()]
        });
        let (companions, finishers) = (companions.collect(), finishers.into_values().collect());
        Some(Self { goal: goal.clone(), groups, finishers, companions, chosen: Vec::new() })
    }

    /// Which step kinds to take in the state that the model has just expanded, of which the `active` ones change
    /// something. `None` for all.
    pub fn choose(&mut self, model: &Model, state: &[u64], active: &[usize]) -> Option<&[bool]> {
        let mut is_active = vec![false; self.companions.len()];
        let mut left = 0;
        for &kind in active {
            if !is_active[kind] {
                is_active[kind] = true;
                left += 1;
            }
        }
        let mut open = self.groups.of(Usage::Writers, &self.goal.lacks(model, state));
        for Finisher { machine, conjuncts } in &self.finishers {
            let unmet = conjuncts.iter().find(|it| !model.conditions.truths[**it]);
            open.extend(match unmet {
                Some(unmet) => self.groups.of(Usage::Writers, &model.conditions.all[*unmet].reads),
                None => self.groups.of(Usage::Writers, [machine]),
            });
        }
        let mut is_included = vec![false; self.groups.members.len()];
        self.chosen = vec![false; is_active.len()];
        while let Some(group) = open.pop() {
            for &kind in &self.groups.members[group] {
                if self.chosen[kind] {
                    continue;
                }
                self.chosen[kind] = true;
                left -= usize::from(is_active[kind]);
                if left == 0 {
                    return None;
                }
                for &companion in &self.companions[kind][usize::from(is_active[kind])] {
                    if !is_included[companion] {
                        is_included[companion] = true;
                        open.push(companion);
                    }
                }
            }
        }
        Some(&self.chosen)
    }
}

fn stays_true(analysis: &StaticAnalysis, expr: &Expr) -> bool {
    let program = analysis.compiled;
    match expr {
        Expr::Slot(slot) => analysis.values.stays(program, *slot, true),
        Expr::Not(inner) => matches!(**inner, Expr::Slot(slot) if analysis.values.stays(program, slot, false)),
        Expr::At(graph, state) => {
            program.machines.get(*graph).states[*state].ends.is_some() && !analysis.values.restarting.contains(graph)
        }
        Expr::Reached(..) | Expr::Constant(_) => true,
        Expr::All(parts) | Expr::Any(parts) => parts.iter().all(|part| stays_true(analysis, part)),
        Expr::Formula(formula) => stays_true(analysis, &program.formulas[*formula].expr),
        _ => false,
    }
}
