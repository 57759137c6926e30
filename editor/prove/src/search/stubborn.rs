//! Partial-order reduction: of steps that have nothing to do with each other, only one order is tried.
//!
//! In each state it picks a *stubborn set* of deeds, such that
//! 1. every way to the goal takes a step of the set;
//! 2. a deed of the set that changes nothing now is only brought to life by a deed of the set;
//! 3. a deed of the set that does change something neither disturbs nor is disturbed by any deed outside it;
//! 4. no deed outside it can undo a part of the goal that one within it helps to bring about, nor the other way round.
//!
//! By 1 to 3, any way to the goal can be reordered to begin within the set, so a dead end of the reduced graph is a
//! real one. By 2 to 4, any way to a dead end can be too, or can be followed by a step of the set and stay one, so if
//! the reduced graph has none then there is none.

use std::collections::BTreeMap;
use std::mem::replace;

use throughline_runtime::internal::Expr;

use super::Goal;
use crate::analysis::{Footprint, Origin, Study, Thing, Things};
use crate::model::Model;

/// A guard whose opening is all that the goal takes.
struct Finisher {
    machine: Thing,
    conjuncts: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Readers,
    Writers,
}

/// The deeds that read, and those that write, each thing. A group goes by its position.
#[derive(Default)]
struct Groups {
    positions: BTreeMap<(Side, Thing), usize>,
    members: Vec<Vec<usize>>,
}

impl Groups {
    fn add(&mut self, side: Side, things: &Things, deed: usize) {
        for thing in things {
            let position = *self.positions.entry((side, *thing)).or_insert(self.members.len());
            self.members.resize(self.positions.len(), Vec::new());
            self.members[position].push(deed);
        }
    }

    fn of<'t>(&self, side: Side, things: impl IntoIterator<Item = &'t Thing>) -> Vec<usize> {
        things.into_iter().filter_map(|thing| self.positions.get(&(side, *thing)).copied()).collect()
    }
}

pub struct Stubborn {
    goal: Goal,
    groups: Groups,
    finishers: Vec<Finisher>,
    /// For each deed, the groups that come into the set with it: while it changes nothing, and while it does.
    companions: Vec<[Vec<usize>; 2]>,
    chosen: Vec<bool>,
}

impl Stubborn {
    pub fn new(model: &Model, goal: &Goal) -> Option<Self> {
        let (game, study) = (&model.game, model.game.study);
        if !study.settings.reductions.partial_order || !goal.is_final(study) {
            return None;
        }
        let finishers = BTreeMap::from_iter(model.conditions.gates.iter().filter_map(|(rule, conjuncts)| {
            let Origin::Guard(graph, to, _) = study.rules.all[*rule].origin else { return None };
            let finisher = Finisher { machine: Thing::Machine(graph), conjuncts: conjuncts.clone() };
            goal.is_met_by(study.compiled, graph, to).then_some((*rule, finisher))
        }));
        // What finishers read, and the part of that which can stop being as they want it.
        let (mut helping, mut hindering) = (Things::new(), Things::new());
        for Finisher { machine, conjuncts } in finishers.values() {
            hindering.insert(*machine);
            for conjunct in conjuncts.iter().map(|it| &model.conditions.all[*it]) {
                if stays_true(study, conjunct.expr) { &mut helping } else { &mut hindering }.extend(&conjunct.reads);
            }
        }
        helping.extend(&hindering);

        let (has_walks, mut groups) = (game.has_walks(), Groups::default());
        let footprints = Vec::from_iter(game.deeds.values().enumerate().map(|(deed, rules)| {
            let mut footprint = game.slice.footprint(&study.rules, rules, |rule| finishers.contains_key(&rule));
            // Whatever is done somewhere can then change where a player counts as being.
            footprint.writes.extend((has_walks && footprint.reads.contains(&Thing::Ways)).then_some(Thing::Ways));
            groups.add(Side::Readers, &footprint.reads, deed);
            groups.add(Side::Writers, &footprint.writes, deed);
            footprint
        }));
        let companions = footprints.iter().map(|Footprint { reads, writes, .. }| {
            // A door that only ever opens leaves a lone player all that they could do, and what comes of it.
            let moves_things = [Thing::Ways, Thing::Positions, Thing::Hands].iter().any(|it| writes.contains(it));
            let minds_openings = has_walks || study.players > 1 || moves_things;
            let disturbed_by = reads.union(writes).filter(|it| **it != Thing::Openings || minds_openings);
            let rivals = [(&helping, &hindering), (&hindering, &helping)].into_iter();
            let rivals = rivals.filter(|(own, _)| !writes.is_disjoint(own)).flat_map(|(_, theirs)| theirs);
            let active = [groups.of(Side::Writers, disturbed_by.chain(rivals)), groups.of(Side::Readers, writes)];
            [groups.of(Side::Writers, reads.union(writes)), active.concat()]
        });
        let (companions, finishers) = (companions.collect(), finishers.into_values().collect());
        Some(Self { goal: goal.clone(), groups, finishers, companions, chosen: Vec::new() })
    }

    /// Which deeds to take in the state that the model has just expanded, of which the `active` ones change something.
    /// `None` for all.
    pub fn choose(&mut self, model: &Model, state: &[u64], active: &[usize]) -> Option<&[bool]> {
        let mut is_active = vec![false; self.companions.len()];
        let mut left = active.iter().filter(|deed| !replace(&mut is_active[**deed], true)).count();
        let mut open = self.groups.of(Side::Writers, &self.goal.lacks(model, state));
        for Finisher { machine, conjuncts } in &self.finishers {
            let unmet = conjuncts.iter().find(|it| !model.conditions.truths[**it]);
            open.extend(match unmet {
                Some(unmet) => self.groups.of(Side::Writers, &model.conditions.all[*unmet].reads),
                None => self.groups.of(Side::Writers, [machine]),
            });
        }
        let mut is_included = vec![false; self.groups.members.len()];
        self.chosen = vec![false; is_active.len()];
        while let Some(group) = open.pop() {
            let members = self.groups.members[group].iter().filter(|deed| !replace(&mut self.chosen[**deed], true));
            for &deed in members {
                left -= usize::from(is_active[deed]);
                if left == 0 {
                    return None;
                }
                let companions = self.companions[deed][usize::from(is_active[deed])].iter();
                open.extend(companions.filter(|group| !replace(&mut is_included[**group], true)));
            }
        }
        Some(&self.chosen)
    }
}

fn stays_true(study: &Study, expr: &Expr) -> bool {
    let program = study.compiled;
    match expr {
        Expr::Slot(slot) => study.values.stays(program, *slot, true),
        Expr::Not(inner) => matches!(**inner, Expr::Slot(slot) if study.values.stays(program, slot, false)),
        Expr::At(graph, state) => program.machine(*graph).states[*state].ends.is_some(),
        Expr::Reached(..) | Expr::Constant(_) => true,
        Expr::All(parts) | Expr::Any(parts) => parts.iter().all(|part| stays_true(study, part)),
        Expr::Formula(formula) => stays_true(study, &program.formulas[*formula].expr),
        _ => false,
    }
}
