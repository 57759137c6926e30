//! Why there is no plan: what cannot be brought about, traced back to where the trouble starts.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use throughline_schemas::content::Action;

use super::{Facts, Search, has};
use crate::Cause;
use crate::program::{Compiled, Ix, Need, Slot};

/// A message names no more than these.
const MOST_LACKS: usize = 8;

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Lack {
    /// Such as `not armed`, or `ammo > 0`.
    pub what: Arc<str>,
    pub facts: Vec<Ix<Slot>>,
    /// The condition that asks for it.
    pub cause: Cause,
    /// The action that needs it, unless it is the goal that wants it.
    pub needed_by: Option<Arc<str>>,
    pub why: Why,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Why {
    NoAction,
    /// These claim it, but are of no use.
    NoUse(Vec<Arc<str>>),
    NotTogether,
}

impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let asker = self.needed_by.as_ref().map(|action| format!(", which `{action}` needs")).unwrap_or_default();
        match &self.why {
            Why::NoAction => write!(f, "no action brings about `{}`{asker}", self.what),
            Why::NoUse(actions) => write!(f, "`{}` cannot bring about `{}`{asker}", actions.join("`, `"), self.what),
            Why::NotTogether => write!(f, "`{}` can be brought about, but not together with the rest", self.what),
        }
    }
}

impl Search {
    pub(super) fn lacks(&self, program: &Compiled, facts: &mut dyn Facts) -> Vec<Lack> {
        let (domain, wants) = (&self.domain, &program.agents.goals[self.domain.goal].wants);
        let states = || self.states.chunks(domain.width);
        // Where the search never began, all that is known is what could be so if nothing were ever undone.
        let union = |all: Vec<u64>, state: &[u64]| all.iter().zip(state).map(|(a, b)| a | b).collect();
        let ever =
            if self.states.is_empty() { self.reachable.clone() } else { states().fold(vec![0; domain.width], union) };
        let mut is_lacking = |need: &Need| match need.literal.and_then(|literal| domain.bit(literal)) {
            Some(bit) => !has(&ever, bit),
            None if domain.changes(&need.reads) => {
                !self.states.is_empty() && !states().any(|state| facts.holds(&need.expr, Some(state)))
            }
            None => !facts.holds(&need.expr, None),
        };
        let lack = |need: &Need, by: Option<Ix<Action>>, why| Lack {
            what: need.words.clone(),
            facts: need.reads.clone(),
            cause: need.cause.clone(),
            needed_by: by.map(|action| program.agents.actions[action].id.clone()),
            why,
        };
        let mut pending = Vec::from_iter(wants.iter().rev().filter(|it| is_lacking(it)).map(|need| (need, None)));
        let (mut seen, mut lacks) = (BTreeSet::new(), Vec::new());
        while let Some((need, by)) = pending.pop().filter(|_| lacks.len() < MOST_LACKS) {
            if !seen.insert(&need.words) {
                continue;
            }
            let gives = |step: &usize| match need.literal.and_then(|literal| domain.bit(literal)) {
                Some(bit) => has(domain.given(*step), bit),
                None => {
                    need.literal.is_none()
                        && program.agents.actions[domain.steps[*step].action]
                            .claims
                            .iter()
                            .any(|(slot, _)| need.reads.contains(slot))
                }
            };
            let givers = Vec::from_iter((0..domain.steps.len()).filter(gives).map(|step| domain.steps[step].action));
            let theirs = givers
                .iter()
                .flat_map(|action| program.agents.actions[*action].needs.iter().map(|need| (need, Some(*action))));
            let known = pending.len();
            pending.extend(theirs.filter(|(need, _)| !seen.contains(&need.words) && is_lacking(need)));
            if pending.len() == known {
                let names =
                    Vec::from_iter(givers.iter().take(3).map(|action| program.agents.actions[*action].id.clone()));
                lacks.push(lack(need, by, if names.is_empty() { Why::NoAction } else { Why::NoUse(names) }));
            }
        }
        if lacks.is_empty() {
            lacks.extend(wants.iter().take(MOST_LACKS).map(|need| lack(need, None, Why::NotTogether)));
        }
        lacks
    }
}
