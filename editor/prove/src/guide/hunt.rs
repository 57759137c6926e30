//! Looks for a play after which a goal is out of reach even if nothing were ever used up again.
//!
//! Such a play is on the stage, and that test errs only towards hope, so whatever a hunt finds is a dead end.

use std::collections::BTreeSet;

use throughline_runtime::internal::{Ix, Role};

use super::plan::Plan;
use super::{Guide, Id, Pilot, Pursuit};
use crate::Stuck;
use crate::argument::Standstill;
use crate::milestone::Milestone;
use crate::progression::{Fact, Need, Quantity, Subject};
use crate::search::{Budget, Goal};
use crate::survey::{SOON, is_bound_to_end};

/// In each random play.
const MOST_RISKS: usize = 12;
/// A longer trace is not played again for each step that might be left out.
const MOST_TO_SHORTEN: usize = 60;

pub struct Hunt<'g, 'a> {
    guide: &'g Guide<'a>,
    goal: &'g Goal,
    targets: Vec<Id>,
    budget: &'g Budget<'g>,
}

impl Guide<'_> {
    /// The places, and what takes something away that another needs.
    pub fn risks(&self) -> Vec<Id> {
        let progression = &self.progression;
        let is_a_risk = |index: &Id| {
            let is_another = |it: &Id| self.has_consequences[*it] && !progression.with_sequels(*it).contains(index);
            progression[*index].is_a_place()
                || self.harms(*index, |fact| progression.needers(fact).iter().any(is_another))
        };
        progression.happenings.indices().filter(|it| self.outlook.has(*it)).filter(is_a_risk).collect()
    }

    /// The facts that are asked for by whatever would lead on from some happenings.
    fn wants(&self, is_within: impl Fn(Id) -> bool) -> BTreeSet<Ix<Fact>> {
        let ways_on = self.progression.happenings.iter().filter(|(index, it)| {
            let is_there = |leaf: &&Need| matches!(leaf, Need::After(place) if is_within(*place));
            let is_near = it.causes.iter().any(|it| is_within(it.from)) || it.needs.leaves().iter().any(is_there);
            is_near && !is_within(*index) && self.has_consequences[*index]
        });
        ways_on.flat_map(|(_, it)| it.needs.facts()).collect()
    }

    /// Whether a happening can take away a fact that lasts.
    fn harms(&self, happening: Id, is_needed: impl Fn(Ix<Fact>) -> bool) -> bool {
        let progression = &self.progression;
        progression.shifts(happening).filter(|it| progression.stability.is_settled[it.to.quantity]).any(|shift| {
            let mut facts = progression.facts.about[shift.to.quantity].iter();
            facts.any(|fact| shift.can_leave(&progression.facts[*fact]) && is_needed(*fact))
        })
    }
}

impl<'g, 'a> Hunt<'g, 'a> {
    pub fn new(guide: &'g Guide<'a>, goal: &'g Goal, budget: &'g Budget<'g>) -> Self {
        Self { guide, goal, targets: guide.targets(goal), budget }
    }

    fn is_out_of_reach(&self, pilot: &Pilot) -> bool {
        let is_decided = matches!(self.goal, Goal::Ending(_)) && pilot.logic().ending().is_some();
        !self.targets.iter().any(|target| pilot.has_reached(*target) || (pilot.outlook.has(*target) && !is_decided))
    }

    pub fn is_stuck(&self, pilot: &Pilot) -> bool {
        let (analysis, logic) = (self.guide.game.analysis, pilot.logic());
        let is_under_way =
            |graph| logic.states_of(graph).any(|it| analysis.compiled.machines.get(graph).states[it].ends.is_none());
        self.is_out_of_reach(pilot)
            && match self.goal {
                Goal::Finish(graphs) => {
                    graphs.iter().copied().any(is_under_way) && !is_bound_to_end(analysis, logic.clone(), None)
                }
                Goal::Ending(_) => true,
                _ => !is_bound_to_end(analysis, logic.clone(), Some(SOON)),
            }
    }

    /// Goes to each of some happenings, the nearest first, until the player is stuck.
    fn visit(&self, pilot: &mut Pilot, mut stops: Vec<Id>, is_allowed: Option<&dyn Fn(Id) -> bool>) -> bool {
        while !self.is_stuck(pilot) {
            stops.retain(|stop| !pilot.has_reached(*stop));
            let Some(stop) = pilot.outlook.soonest(&stops).filter(|_| self.budget.check().is_ok()) else {
                return false;
            };
            stops.retain(|it| *it != stop);
            pilot.pursue(Pursuit { targets: &[stop], is_allowed, is_over: &mut |it| self.is_stuck(it) }, self.budget);
        }
        true
    }

    pub fn follow(&self, lead: &Standstill) -> Option<Stuck> {
        if !lead.is_rough {
            return self.go_to(lead, &|it| lead.has_happened[it] || self.is_only_a_means(it));
        }
        let rescues = self.rescues(lead);
        self.go_to(lead, &|it| !rescues.contains(&it)).or_else(|| self.go_to(lead, &|_| true))
    }

    /// What has not happened in a standstill, and would open some way on from it.
    fn rescues(&self, lead: &Standstill) -> BTreeSet<Id> {
        let progression = &self.guide.progression;
        let lacking = self.guide.wants(|it| lead.can_happen[it]).into_iter().filter(|fact| !lead.holds[*fact]);
        lacking.flat_map(|fact| progression.achievers(fact)).copied().filter(|it| !lead.has_happened[*it]).collect()
    }

    /// Makes the mistakes of a standstill and goes to its place, doing as little else as it can. Failing that, it does
    /// all that has happened there.
    fn go_to(&self, lead: &Standstill, is_allowed: &dyn Fn(Id) -> bool) -> Option<Stuck> {
        let progression = &self.guide.progression;
        let is_missed = |fact: Ix<Fact>| {
            !lead.holds[fact]
                && progression
                    .needers(fact)
                    .iter()
                    .any(|it| !lead.has_happened[*it] && self.guide.has_consequences[*it])
        };
        let all = Vec::from_iter(
            progression
                .happenings
                .indices()
                .filter(|it| lead.has_happened[*it] && !progression[*it].effects.is_empty()),
        );
        let mistakes = Vec::from_iter(all.iter().copied().filter(|it| self.guide.harms(*it, is_missed)));
        let begun = self.starts_of_the_goal().into_iter().filter(|it| lead.has_happened[*it]).collect::<Vec<_>>();
        let mut orders = [vec![&begun, &mistakes], vec![&begun], vec![&mistakes, &begun], vec![&all]];
        orders.iter_mut().for_each(|order| order.retain(|stops| !stops.is_empty()));
        let is_new = |position: &usize| !orders[..*position].contains(&orders[*position]);
        (0..orders.len()).filter(is_new).map(|position| &orders[position]).find_map(|order| {
            let mut pilot = Pilot::begin(self.guide)?;
            let is_stuck = order.iter().any(|stops| self.visit(&mut pilot, stops.to_vec(), Some(is_allowed)));
            let leaving =
                Pursuit { targets: &lead.places, is_allowed: Some(is_allowed), is_over: &mut |it| self.is_stuck(it) };
            (is_stuck || (pilot.pursue(leaving, self.budget) && self.is_stuck(&pilot))).then(|| self.explain(pilot))
        })
    }

    /// It changes nothing itself. A standstill may have come by what it leads to in some way that cannot be played.
    fn is_only_a_means(&self, index: Id) -> bool {
        let happening = &self.guide.progression[index];
        happening.effects.is_empty() && !happening.is_a_place()
    }

    fn starts_of_the_goal(&self) -> Vec<Id> {
        let (program, Goal::Finish(graphs)) = (self.guide.game.analysis.compiled, self.goal) else { return Vec::new() };
        let is_a_start = |graph, state| graphs.contains(&graph) && program.machines.get(graph).start == Some(state);
        self.guide.progression.find(|it| matches!(it, Subject::State(graph, state) if is_a_start(graph, state)))
    }

    /// Plays that go straight from one risk to the next.
    pub fn at_random(&self, most_steps: usize) -> Option<Stuck> {
        let risks = self.guide.risks();
        let (mut random, mut steps) = (fastrand::Rng::with_seed(0), 0);
        for _ in 0..2 * risks.len() {
            let mut pilot = Pilot::begin(self.guide).filter(|_| steps < most_steps && self.budget.check().is_ok())?;
            let mut is_stuck = self.visit(&mut pilot, self.starts_of_the_goal(), None);
            for _ in 0..MOST_RISKS {
                if steps + pilot.steps >= most_steps {
                    break;
                }
                let open =
                    Vec::from_iter(risks.iter().filter(|it| pilot.outlook.is_sure(**it) && !pilot.has_reached(**it)));
                if let Some(risk) = random.choice(open).filter(|_| !is_stuck && pilot.logic().ending().is_none()) {
                    is_stuck = self.visit(&mut pilot, vec![*risk], None);
                }
            }
            if is_stuck {
                return Some(self.explain(pilot));
            }
            steps += pilot.steps;
        }
        None
    }

    /// For a play that has ended in a dead end.
    pub fn explain(&self, mut stuck: Pilot<'g, 'a>) -> Stuck {
        let analysis = self.guide.game.analysis;
        let count = stuck.replay.acts.len();
        for left_out in (1..count).rev().filter(|_| count <= MOST_TO_SHORTEN && self.budget.check().is_ok()) {
            let shorter =
                stuck.replay.again(analysis, |act| act != left_out).and_then(|it| Pilot::after(self.guide, it));
            stuck = shorter.filter(|it| self.is_stuck(it)).unwrap_or(stuck);
        }
        // A quest may have been lost before it was begun.
        let (mut fatal, mut before) = (stuck.replay.clone(), None);
        while let Some(earlier) = fatal.undone(analysis).and_then(|it| Pilot::after(self.guide, it)) {
            if !self.is_out_of_reach(&earlier) {
                before = Some(earlier);
                break;
            }
            fatal = earlier.replay;
        }
        let loss =
            before.filter(|_| !matches!(self.goal, Goal::Ending(_))).and_then(|before| self.loss(&before, &stuck));
        let loss = loss.unwrap_or_else(|| self.goal.loss(analysis.compiled));
        let fatal_step = fatal.last_words(fatal.acts.len()).map(Into::into);
        Stuck {
            is_shortest: fatal_step.is_none(),
            cause: self.guide.titles().cause(&stuck.outlook, &stuck.now, &self.targets),
            ..Stuck::new(stuck.replay.playtest(stuck.replay.acts.len()), fatal_step, loss)
        }
    }

    /// The first thing on the way to the goal that is no longer to be had, and that the player is held up by if one
    /// is. A door says more than the key to it.
    fn loss(&self, before: &Pilot, after: &Pilot) -> Option<String> {
        let plan = Plan { progression: &self.guide.progression, outlook: &before.outlook, now: &before.now };
        let mut parts = plan.all_parts(before.outlook.soonest(&self.targets)?);
        let wants = self.guide.wants(|it| after.outlook.has(it));
        parts.sort_by_key(|part| {
            (part.fact.is_none_or(|it| !wants.contains(&it)), part.by.map(|by| before.outlook.rank(by)))
        });
        let lost = parts.into_iter().filter_map(|part| part.fact).filter(|fact| !after.outlook.has_fact(*fact));
        let lost = Vec::from_iter(lost.filter_map(|fact| self.milestone(self.guide.progression.facts[fact])));
        lost.iter().find(|it| matches!(it, Milestone::Opening(_))).or(lost.first()).map(Milestone::loss)
    }

    fn milestone(&self, fact: Fact) -> Option<Milestone> {
        let (program, facts) = (self.guide.game.analysis.compiled, &self.guide.progression.facts);
        match facts.scales[fact.quantity].quantity {
            Quantity::Slot(slot) => {
                let name = program.slots[slot].name.clone();
                match (program.slots[slot].role, fact.least > 0) {
                    (Role::Lock, false) => Some(Milestone::Opening(name)),
                    (Role::Item, true) => Some(Milestone::Item(name)),
                    (Role::Tag, true) => Some(Milestone::Tag(name)),
                    (Role::Variable, true) if facts.scales[fact.quantity].most == 1 => Some(Milestone::Flag(name)),
                    _ => None,
                }
            }
            Quantity::Machine(graph) => {
                let mut states = program.machines.get(graph).states.indices();
                Subject::State(graph, states.find(|it| fact.has(facts.state_number(graph, *it)))?).milestone(program)
            }
            _ => None,
        }
    }
}
