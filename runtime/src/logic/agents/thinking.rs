//! Choosing a goal, and following a plan for it.

use std::fmt;
use std::sync::Arc;

use throughline_schemas::content::{Action, Agent, Goal};

use super::{Mind, announce};
use crate::logic::{Context, Fault, Turn};
use crate::planner::{Domain, Facts, Finding, Lack, Plan, Search};
use crate::program::{Expr, Ix, Resource};
use crate::{Activity, AgentChange, Value};

/// What an agent makes of one of its goals.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Judgement {
    Irrelevant,
    Met,
    Planned(Plan),
    Impossible(Vec<Lack>),
    /// It looked at as many states as it may.
    BudgetSpent(u64),
    /// It has not come to this one: it is still searching, or has a plan for another of a higher priority.
    Unconsidered,
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Irrelevant => write!(f, "it is not relevant"),
            Self::Met => write!(f, "it is met already"),
            Self::Planned(plan) => write!(f, "the cheapest plan costs {}", plan.cost),
            Self::Impossible(lacks) => {
                write!(f, "no plan exists: {}", Vec::from_iter(lacks.iter().map(Lack::to_string)).join("; "))
            }
            Self::BudgetSpent(states) => write!(f, "no plan was found in {states} states, and the budget is spent"),
            Self::Unconsidered => write!(f, "another goal comes first"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Thought {
    /// The position among the judgements of the goal that it has come to.
    at: usize,
    search: Option<Search>,
}

/// A state that the planner is trying out, in place of the real values of what it changes.
pub(crate) struct Supposition {
    pub domain: Arc<Domain>,
    /// Empty while things are taken as they are.
    pub state: Vec<u64>,
}

struct Beliefs<'t, 'a> {
    turn: &'t mut Turn<'a>,
    context: Context,
    /// A search meets the same fault many times over, and only the first is reported.
    fault: Option<Fault>,
}

impl Facts for Beliefs<'_, '_> {
    fn value(&mut self, expr: &Expr, supposed: Option<&[u64]>) -> Option<Value> {
        if let Some(Supposition { state, .. }) = &mut self.turn.supposition {
            supposed.unwrap_or_default().clone_into(state);
        }
        self.turn.evaluate(expr, &self.context).map_err(|fault| _ = self.fault.get_or_insert(fault)).ok()
    }

    fn refuse_cost(&mut self, action: Ix<Action>) {
        self.fault.get_or_insert(Fault::Error(format!(
            "the cost of `{}` came out negative",
            self.turn.program.agents.actions[action].id
        )));
    }
}

fn believing<'a, T>(
    turn: &mut Turn<'a>,
    agent: Ix<Agent>,
    domain: Option<Arc<Domain>>,
    ponder: impl FnOnce(&mut Beliefs<'_, 'a>) -> T,
) -> T {
    turn.supposition = domain.map(|domain| Supposition { domain, state: Vec::new() });
    let mut beliefs = Beliefs { context: turn.logic.agents.context_of(agent, None), turn, fault: None };
    let (result, fault) = (ponder(&mut beliefs), beliefs.fault);
    turn.supposition = None;
    if let Some(fault) = fault {
        turn.report_fault(fault);
    }
    result
}

fn is_met(turn: &mut Turn, agent: Ix<Agent>, goal: Ix<Goal>) -> bool {
    let wants = &turn.program.agents.goals[goal].wants;
    believing(turn, agent, None, |beliefs| wants.iter().all(|want| beliefs.holds(&want.expr, None)))
}

/// Its core's and then the shared ones, by priority. With no core it has none.
fn goals_by_priority(turn: &mut Turn, agent: Ix<Agent>) -> Vec<(Ix<Goal>, Judgement)> {
    let (program, core) = (turn.program, turn.logic.mind(agent).core);
    let shared = program.agents.all[agent].shared.iter().filter(|shared| core.is_some_and(|core| core != **shared));
    let goals = core.iter().chain(shared).flat_map(|core| &program.agents.cores[*core]);
    let mut ranked: Vec<_> = believing(turn, agent, None, |beliefs| {
        goals
            .map(|goal| {
                (
                    beliefs
                        .value(&program.agents.goals[*goal].priority, None)
                        .and_then(|it| it.as_number())
                        .unwrap_or(0.0),
                    *goal,
                )
            })
            .collect()
    });
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, goal)| (goal, Judgement::Unconsidered)).collect()
}

fn domain_for(turn: &mut Turn, agent: Ix<Agent>, goal: Ix<Goal>) -> Arc<Domain> {
    let known = |mind: &Mind| mind.domains.iter().find(|(it, _)| *it == goal).map(|(_, domain)| domain.clone());
    let program = turn.program;
    known(turn.logic.mind(agent)).unwrap_or_else(|| {
        // A crowd with the same parts shares one, which then stays in the processor's cache.
        let mut alike = turn.logic.agents.minds.iter().filter(|other| other.parts().eq(turn.logic.mind(agent).parts()));
        let domain = alike.find_map(known).unwrap_or_else(|| {
            let actions = turn.logic.mind(agent).parts().flat_map(|part| &program.agents.parts[part].actions);
            Arc::new(Domain::new(program, goal, &Vec::from_iter(actions.copied())))
        });
        turn.logic.agents.mind_mut(agent).domains.push((goal, domain.clone()));
        domain
    })
}

/// Takes from `budget` what it uses. `None` if that ran out, and then `search` holds how far it came.
fn judge(
    turn: &mut Turn,
    agent: Ix<Agent>,
    goal: Ix<Goal>,
    search: &mut Option<Search>,
    budget: &mut u64,
    most: u64,
) -> Option<Judgement> {
    let (program, context) = (turn.program, turn.logic.agents.context_of(agent, None));
    if search.is_none() && !program.agents.goals[goal].relevant.iter().all(|guard| turn.holds(*guard, &context)) {
        return Some(Judgement::Irrelevant);
    } else if search.is_none() && is_met(turn, agent, goal) {
        return Some(Judgement::Met);
    }
    turn.cause = Some(&program.agents.goals[goal].cause);
    let (domain, mind) = (domain_for(turn, agent, goal), turn.logic.mind(agent));
    let (barred, old) = (mind.barred.clone(), mind.pursuit.clone().filter(|(it, _)| *it == goal));
    let judgement = believing(turn, agent, Some(domain.clone()), |beliefs| {
        let search = search.get_or_insert_with(|| {
            Search::new(program, domain, |action| barred.iter().any(|it| it.0 == action), beliefs)
        });
        let before = search.expanded;
        let finding = search.run(program, beliefs, &mut most.saturating_sub(before).min(*budget));
        *budget -= search.expanded - before;
        match finding {
            Some(Finding::Found(plan)) => {
                // What is left of its plan stands unless another is cheaper, so that it never dithers between equals.
                let kept =
                    old.and_then(|(_, old)| Some(Plan { cost: search.price(program, &old.actions, beliefs)?, ..old }));
                Some(Judgement::Planned(kept.filter(|old| old.cost <= plan.cost * (1.0 + 1e-12)).unwrap_or(plan)))
            }
            Some(Finding::None(lacks)) => Some(Judgement::Impossible(lacks)),
            None => (search.expanded >= most).then_some(Judgement::BudgetSpent(most)),
        }
    });
    if judgement.is_some() {
        *search = None;
    }
    judgement
}

/// What the agent would make of its goals, or of one, if it had all the time for it. It acts on none of that.
pub fn deliberate(turn: &mut Turn, agent: Ix<Agent>, only: Option<Ix<Goal>>, most: u64) -> Vec<(Ix<Goal>, Judgement)> {
    let mut goals = only.map_or_else(|| goals_by_priority(turn, agent), |goal| vec![(goal, Judgement::Unconsidered)]);
    for (goal, judgement) in &mut goals {
        *judgement = judge(turn, agent, *goal, &mut None, &mut { most }, most).unwrap_or(Judgement::BudgetSpent(most));
        if matches!(judgement, Judgement::Planned(_)) {
            break;
        }
    }
    goals
}

pub fn think(turn: &mut Turn, agent: Ix<Agent>) {
    let mind = turn.logic.mind(agent);
    let (is_awake, pursued) = (mind.awake, mind.pursuit.as_ref().map(|(goal, _)| *goal));
    turn.logic.agents.mind_mut(agent).thought = None;
    if let Some(goal) = pursued.filter(|goal| is_awake && is_met(turn, agent, *goal)) {
        turn.logic.agents.mind_mut(agent).pursuit = None;
        turn.cause = Some(&turn.program.agents.goals[goal].cause);
        announce(turn, agent, AgentChange::Reached { goal: turn.program.agents.goals[goal].id.clone() });
        turn.queue_block(
            turn.program.agents.goals[goal].then,
            Context { because: turn.logic.traced, ..turn.logic.agents.context_of(agent, None) },
        );
        turn.note_change(Resource::Agent(agent));
        return turn.logic.agents.stir(agent, true);
    }
    turn.logic.agents.mind_mut(agent).judgements = if is_awake { goals_by_priority(turn, agent) } else { Vec::new() };
    pursue_thought(turn, agent, Thought { at: 0, search: None });
}

pub fn go_on_thinking(turn: &mut Turn, agent: Ix<Agent>) {
    if let Some(thought) = turn.logic.agents.mind_mut(agent).thought.take() {
        pursue_thought(turn, agent, *thought);
    }
}

fn pursue_thought(turn: &mut Turn, agent: Ix<Agent>, mut thought: Thought) {
    let content = &turn.program.agents.all[agent].content;
    let mut budget = content.states_per_step.into();
    while let Some(&(goal, _)) = turn.logic.mind(agent).judgements.get(thought.at) {
        let Some(judgement) = judge(turn, agent, goal, &mut thought.search, &mut budget, content.most_states.into())
        else {
            // Meanwhile it goes on with what it was doing, unless it no longer has the part for that.
            let mind = turn.logic.agents.mind_mut(agent);
            mind.thought = Some(Box::new(thought));
            if mind
                .doing
                .as_ref()
                .is_some_and(|(action, _)| mind.bay_with(turn.program.agents.actions[*action].part).is_none())
            {
                adopt(turn, agent, None);
            }
            return;
        };
        let plan = if let Judgement::Planned(plan) = &judgement { Some(plan.clone()) } else { None };
        turn.logic.agents.mind_mut(agent).judgements[thought.at].1 = judgement;
        if let Some(plan) = plan {
            return adopt(turn, agent, Some((goal, plan)));
        }
        thought.at += 1;
    }
    adopt(turn, agent, None);
}

/// An action that is under way goes on if it is the new plan's first too.
fn adopt(turn: &mut Turn, agent: Ix<Agent>, pursuit: Option<(Ix<Goal>, Plan)>) {
    let (program, mind) = (turn.program, turn.logic.agents.mind_mut(agent));
    let next = pursuit
        .as_ref()
        .and_then(|(goal, plan)| plan.actions.first().map(|first| (*first, mind.activity(program, *first, *goal))));
    let course = |pursuit: &Option<(Ix<Goal>, Plan)>| pursuit.clone().map(|(goal, plan)| (goal, plan.actions));
    let news = (course(&pursuit) != course(&mind.pursuit)).then(|| match &pursuit {
        Some((goal, Plan { actions, cost })) => {
            let actions = actions.iter().map(|it| program.agents.actions[*it].id.clone()).collect();
            AgentChange::Planned { goal: program.agents.goals[*goal].id.clone(), actions, cost: *cost }
        }
        None => AgentChange::Idle,
    });
    turn.cause =
        Some(pursuit.as_ref().map_or(&program.agents.all[agent].cause, |(goal, _)| &program.agents.goals[*goal].cause));
    let (before, goes_on) = (std::mem::replace(&mut mind.pursuit, pursuit), mind.doing == next);
    let has_new_goal = before.map(|it| it.0) != mind.pursuit.as_ref().map(|it| it.0);
    let was_doing = std::mem::replace(&mut mind.doing, next.clone());
    mind.focus = next.as_ref().and_then(|(_, activity)| activity.target.clone()).or(mind.focus.take());
    if !goes_on && let Some((_, Activity { action, .. })) = was_doing {
        announce(turn, agent, AgentChange::Cancelled { action });
    }
    if let Some(news) = news {
        announce(turn, agent, news);
    }
    if has_new_goal {
        turn.note_change(Resource::Agent(agent));
    }
    if !goes_on && let Some((action, activity)) = next {
        turn.cause = Some(&program.agents.actions[action].cause);
        announce(turn, agent, AgentChange::Acts(activity));
    }
}
