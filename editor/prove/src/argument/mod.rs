//! Argues that no player can get stuck, without going through the game's states.
//!
//! From any state, let the player keep doing whatever is sure to be possible, for as long as anything new comes of it.
//! That comes to a *standstill*: a state from which nothing can happen that has not happened before, and in which every
//! settled quantity has its last value. If the goal is met in every standstill, then it can be reached from every
//! state. So it is enough to show that none misses it, and no order of steps has to be tried.
//!
//! A standstill is described by what has happened, what holds now, and what the player can still do. Clauses say what
//! is true of every real one:
//! - `history`: whatever has happened had a cause and what it needed;
//! - `entering`: the player has come from somewhere to where they are left;
//! - `values`: what holds now follows from what has happened;
//! - `standstill`: whatever is sure to be possible has happened, and would change nothing that is settled.
//!
//! If they cannot all be met with the goal missed, that is a proof. If they can, it may be a dead end or only a gap in
//! the clauses, so it is no more than a lead for a hunt.

mod entering;
mod founding;
mod history;
mod obstacles;
mod solver;
mod standstill;
mod values;

use std::collections::BTreeMap;

use batsat::Lit;
use throughline_runtime::internal::{Compiled, Graph, Ix, Table};

pub use self::obstacles::{Obstacle, obstacle};
use self::solver::Solver;
use crate::Limit;
use crate::game::Help;
use crate::progression::{Fact, Happening, Progression, Quantity, Subject};
use crate::search::{Budget, Goal};

/// After so many standstills that no play can lead to, it gives up.
pub const MOST_ROUNDS: usize = 5_000;

pub struct Argument<'p> {
    progression: &'p Progression,
    program: &'p Compiled,
    solver: Solver,
    has_happened: Table<Happening, Lit>,
    /// The player can make it happen, again and again. For a place, they can get there and back.
    can_happen: Table<Happening, Lit>,
    has_held: Table<Fact, Lit>,
    /// That a quantity is now at least so much.
    is_at_least: Table<Quantity, BTreeMap<i64, Lit>>,
    /// That the game gives a help.
    helps: BTreeMap<Help, Lit>,
}

pub enum Finding {
    /// With the helps that it takes.
    Proven(Vec<Help>),
    Lead(Standstill),
    Nothing,
}

/// One that misses the goal.
pub struct Standstill {
    /// Some of its history goes round in a circle. It may still be right about where the player is left, and why.
    pub is_rough: bool,
    pub has_happened: Table<Happening, bool>,
    pub can_happen: Table<Happening, bool>,
    /// Where the player is left.
    pub places: Vec<Ix<Happening>>,
    pub holds: Table<Fact, bool>,
}

impl<'p> Argument<'p> {
    /// There must be no [`obstacle`]. With `minds_losses`, the player does nothing that could be one.
    pub fn new(progression: &'p Progression, program: &'p Compiled, minds_losses: bool) -> Self {
        let mut solver = Solver::new();
        let mut argument = Self {
            has_happened: progression.happenings.values().map(|_| solver.unknown()).collect(),
            can_happen: progression.happenings.values().map(|_| solver.unknown()).collect(),
            has_held: progression.facts.all.values().map(|_| solver.unknown()).collect(),
            is_at_least: values::thresholds(progression, &mut solver),
            helps: BTreeMap::new(),
            progression,
            program,
            solver,
        };
        argument.require_a_history();
        argument.require_a_way_in();
        argument.require_values();
        argument.require_a_standstill(minds_losses);
        argument
    }

    /// For any ending, or for one quest or mission. After so many rounds it makes do with a rough lead, and if it is
    /// asked again, it goes on from there.
    pub fn settle(&mut self, goal: &Goal, rounds: usize, budget: &Budget) -> Result<Finding, Limit> {
        let Some(missed) = self.is_missed(goal) else { return Ok(Finding::Nothing) };
        let mut helps = Vec::from_iter(self.helps.clone());
        let given = |helps: &[(Help, Lit)]| Vec::from_iter(missed.iter().copied().chain(helps.iter().map(|it| it.1)));
        if let Some(finding) = self.find_a_standstill(&given(&helps), rounds, budget)? {
            return Ok(finding);
        }
        // It does without each help in turn, for good if that leaves it a proof.
        helps.retain(|(_, lit)| self.solver.was_needed(*lit));
        for position in (0..helps.len()).rev() {
            let spared = helps.remove(position);
            if self.find_a_standstill(&given(&helps), MOST_ROUNDS, budget)?.is_some() {
                helps.insert(position, spared);
            }
        }
        Ok(Finding::Proven(helps.into_iter().map(|(help, _)| help).collect()))
    }

    /// `None` if there is none.
    fn find_a_standstill(&mut self, given: &[Lit], rounds: usize, budget: &Budget) -> Result<Option<Finding>, Limit> {
        for round in 1..=rounds {
            match self.solver.solve(given, budget)? {
                Some(false) => return Ok(None),
                Some(true) => {}
                None => break,
            }
            let mut standstill = self.standstill();
            standstill.is_rough = self.rule_out_circles(&standstill);
            if !standstill.is_rough || round == rounds {
                return Ok(Some(Finding::Lead(standstill)));
            }
        }
        Ok(Some(Finding::Nothing))
    }

    fn is_missed(&mut self, goal: &Goal) -> Option<Vec<Lit>> {
        let progression = self.progression;
        match goal {
            // No loss has been reached either, since that would be no fault.
            Goal::Win => Some(Vec::from_iter(
                progression.find(|it| matches!(it, Subject::Ending(_))).into_iter().map(|it| !self.has_happened[it]),
            )),
            Goal::Finish(graphs) if let [graph] = graphs[..] => Some(vec![self.is_under_way(graph)?]),
            Goal::Finish(_) | Goal::Ending(_) | Goal::Result | Goal::Close => None,
        }
    }

    fn is_under_way(&mut self, graph: Graph) -> Option<Lit> {
        let progression = self.progression;
        let quantity =
            progression.facts.find(Quantity::Machine(graph)).filter(|it| progression.stability.is_settled[*it])?;
        let states = self.program.machines.get(graph).states.iter().filter(|(_, state)| state.ends.is_none());
        let numbers = states.map(|(state, _)| progression.facts.state_number(graph, state));
        let each = Vec::from_iter(numbers.map(|it| self.holds(Fact { quantity, least: it, most: it })));
        Some(self.solver.any(&each))
    }

    fn standstill(&self) -> Standstill {
        let (progression, is_true) = (self.progression, |lit: Lit| self.solver.is_true(lit));
        let places = progression.find(|subject| matches!(subject, Subject::Place(_)));
        Standstill {
            is_rough: false,
            has_happened: self.has_happened.values().map(|lit| is_true(*lit)).collect(),
            can_happen: self.can_happen.values().map(|lit| is_true(*lit)).collect(),
            places: places.into_iter().filter(|place| is_true(self.can_happen[*place])).collect(),
            holds: progression.facts.all.values().map(|fact| self.bounds(*fact).into_iter().all(is_true)).collect(),
        }
    }
}
