//! Clauses, and the SAT solver that looks for a way to meet them all.

use std::cell::Cell;

use batsat::{Callbacks, Lit, SolverInterface, lbool};
use rustc_hash::FxHashMap;

use crate::Limit;
use crate::search::Budget;

/// The solver is stopped after so many restarts, to see whether there is time to go on.
const RESTARTS_AT_A_TIME: usize = 20;
const MOST_GOES: usize = 50;
/// A sum that would take more literals is left unknown.
const MOST_FOR_A_SUM: usize = 200_000;

#[derive(Default)]
struct Pauses {
    restarts: Cell<usize>,
}

impl Callbacks for Pauses {
    fn on_start(&mut self) {
        self.restarts.set(0);
    }

    fn on_restart(&mut self) {
        self.restarts.set(self.restarts.get() + 1);
    }

    fn stop(&self) -> bool {
        self.restarts.get() >= RESTARTS_AT_A_TIME
    }
}

pub struct Solver {
    inner: batsat::Solver<Pauses>,
    truth: Lit,
}

/// Some literals, each of which counts so much if it is true.
pub struct Sum {
    /// Each with a positive weight, and the sum of the weights up to it.
    terms: Vec<(Lit, i64, i64)>,
    least: i64,
    /// That so many of the first terms come to at least so much.
    known: FxHashMap<(usize, i64), Lit>,
}

impl Sum {
    /// It stays small if terms that cancel out are near each other.
    pub fn new(mut least: i64, terms: impl IntoIterator<Item = (Lit, i64)>) -> Self {
        let (mut positive, mut total) = (Vec::new(), 0);
        for (lit, weight) in terms {
            least += weight.min(0);
            total += weight.abs();
            positive.push((if weight > 0 { lit } else { !lit }, weight.abs(), total));
        }
        Self { terms: positive, least, known: FxHashMap::default() }
    }
}

impl Solver {
    pub fn new() -> Self {
        let mut inner = batsat::Solver::new(Default::default(), Pauses::default());
        let truth = Lit::new(inner.new_var_default(), true);
        inner.add_clause_reuse(&mut vec![truth]);
        Self { inner, truth }
    }

    pub fn constant(&self, truth: bool) -> Lit {
        if truth { self.truth } else { !self.truth }
    }

    /// The solver tries it as false first, so that it finds standstills in which little has happened.
    pub fn unknown(&mut self) -> Lit {
        Lit::new(self.inner.new_var(lbool::FALSE, true), true)
    }

    /// If all of the first are true, then so is one of the second.
    pub fn require(&mut self, all: impl IntoIterator<Item = Lit>, any: impl IntoIterator<Item = Lit>) {
        self.inner.add_clause_reuse(&mut all.into_iter().map(|lit| !lit).chain(any).collect());
    }

    pub fn all(&mut self, parts: &[Lit]) -> Lit {
        let parts = Vec::from_iter(parts.iter().copied().filter(|part| *part != self.truth));
        match parts[..] {
            [] => return self.truth,
            [only] => return only,
            _ if parts.contains(&!self.truth) => return !self.truth,
            _ => {}
        }
        let whole = self.unknown();
        for &part in &parts {
            self.require([whole], [part]);
        }
        self.require(parts, [whole]);
        whole
    }

    pub fn any(&mut self, parts: &[Lit]) -> Lit {
        !self.all(&Vec::from_iter(parts.iter().map(|part| !*part)))
    }

    /// `None` if that would take too many literals.
    pub fn reaches(&mut self, sum: &mut Sum, value: i64) -> Option<Lit> {
        let wanted = (sum.terms.len(), value - sum.least);
        let mut open = vec![wanted];
        while let Some(&(count, value)) = open.last() {
            let total = count.checked_sub(1).map_or(0, |last| sum.terms[last].2);
            if value <= 0 || value > total {
                sum.known.insert((count, value), self.constant(value <= 0));
            } else if sum.known.len() > MOST_FOR_A_SUM {
                return None;
            } else if !sum.known.contains_key(&(count, value)) {
                let (last, weight, _) = sum.terms[count - 1];
                let ways = [(count - 1, value), (count - 1, value - weight)];
                let [Some(&without), Some(&with)] = ways.map(|way| sum.known.get(&way)) else {
                    open.extend(ways);
                    continue;
                };
                let whole = self.unknown();
                self.require([without], [whole]);
                self.require([last, with], [whole]);
                self.require([whole], [with]);
                self.require([whole], [last, without]);
                sum.known.insert((count, value), whole);
            }
            open.pop();
        }
        Some(sum.known[&wanted])
    }

    /// Whether the clauses can be met with some literals true. `None` if that is too hard to tell.
    pub fn solve(&mut self, given: &[Lit], budget: &Budget) -> Result<Option<bool>, Limit> {
        for _ in 0..MOST_GOES {
            budget.check()?;
            let result = self.inner.solve_limited(given);
            if result != lbool::UNDEF {
                return Ok(Some(result == lbool::TRUE));
            }
        }
        Ok(None)
    }

    /// In the last way that was found to meet the clauses.
    pub fn is_true(&self, lit: Lit) -> bool {
        self.inner.value_lit(lit) == lbool::TRUE
    }

    /// Whether it played a part, the last time that there was no such way.
    pub fn was_needed(&self, given: Lit) -> bool {
        self.inner.unsat_core().iter().any(|lit| lit.var() == given.var())
    }
}
