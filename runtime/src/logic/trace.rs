//! Explanations for the editor's log: why a hook did or did not fire, and which output led to which.
//! Unless a session is asked to trace, nothing here is gathered or said.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use throughline_schemas::Time;

use super::hooks::Firing;
use super::{Context, Turn, matches};
use crate::program::{BuiltIn, Expr, Graph, Guard, Ix, Resource, Target};
use crate::{Audience, Cause, Event, Value};

/// An output's place in the chain of causes.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// Counts up from 1.
    pub number: u64,
    pub because: Option<u64>,
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Fired,
    Delayed(Time),
    Cancelled,
    Spent,
    CoolingDown(Time),
    Filtered(Unmet),
    Rejected(Unmet),
}

/// A condition that did not hold.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unmet {
    pub condition: Cause,
    /// What it read, in order, each by what a designer calls it.
    pub values: Vec<(Arc<str>, Value)>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fired => write!(f, "fired"),
            Self::Delayed(delay) => write!(f, "fires in {delay}"),
            Self::Cancelled => write!(f, "did not fire: its delay was cancelled"),
            Self::Spent => write!(f, "did not fire: it fires only once"),
            Self::CoolingDown(left) => write!(f, "did not fire: it is cooling down for another {left}"),
            Self::Filtered(unmet) => write!(f, "did not fire: it is not for this player{unmet}"),
            Self::Rejected(unmet) => write!(f, "did not fire: a condition does not hold{unmet}"),
        }
    }
}

impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<_> = self.values.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        if values.is_empty() { Ok(()) } else { write!(f, " ({})", values.join(", ")) }
    }
}

pub fn next_link(turn: &mut Turn) -> Option<Link> {
    let count = turn.logic.traced.as_mut()?;
    *count += 1;
    Some(Link { number: *count, because: turn.because })
}

pub fn explain(turn: &mut Turn, firing: Firing, verdict: Verdict) {
    if turn.logic.traced.is_some() {
        let hook = &turn.program.levels.hooks[firing.hook];
        let outer = (turn.cause.replace(&hook.cause), std::mem::replace(&mut turn.because, firing.because));
        let event = Event::Hook { owner: hook.owner.clone(), hook: hook.id.clone(), player: firing.player, verdict };
        turn.emit_to(Audience::Server, event);
        (turn.cause, turn.because) = outer;
    }
}

/// `None` if the condition holds.
pub fn find_unmet(turn: &mut Turn, guard: Ix<Guard>, context: &Context) -> Option<Unmet> {
    turn.readings = turn.logic.traced.map(|_| Vec::new());
    let holds = turn.holds(guard, context);
    let values = turn.readings.take().unwrap_or_default();
    (!holds).then(|| Unmet { condition: turn.program.guards[guard].cause.clone(), values })
}

#[cold]
pub fn note_reading(turn: &mut Turn, expr: &Expr, value: &Value, context: &Context) {
    let program = turn.program;
    let or_none = |id: Option<Arc<str>>, none: &str| Value::Text(id.unwrap_or_else(|| none.into()));
    let at = |graph| {
        let instance =
            turn.logic.machines.find(graph, context.player).map(|position| &turn.logic.machines.instances()[position]);
        (program.machines.get(graph).id.clone(), or_none(instance.map(|it| it.at(program).id.clone()), "not started"))
    };
    let reading = match expr {
        Expr::Slot(slot) => (program.slots[*slot].name.clone(), value.clone()),
        Expr::Ask(function, _) => (program.id(*function), value.clone()),
        Expr::BuiltIn(BuiltIn::Dice, _) => ("dice".into(), value.clone()),
        Expr::BuiltIn(BuiltIn::PlayerCount, _) => ("player_count".into(), value.clone()),
        Expr::At(graph, _) => at(*graph),
        Expr::Reached(mission, _) => at(Graph::Mission(*mission)),
        Expr::Progress(quest) => (format!("progress({})", program.id(*quest)).into(), value.clone()),
        Expr::Formula(formula) => (program.id(*formula), value.clone()),
        Expr::Section(reading, Target::Section(section)) => {
            (format!("{}({})", format!("{reading:?}").to_lowercase(), program.id(*section)).into(), value.clone())
        }
        Expr::Match(reading) => (reading.name(program), matches::describe(turn, *reading, value, context)),
        Expr::InLevel(_) => {
            let level = context.player.and_then(|player| turn.logic.level(player));
            ("level".into(), or_none(level.map(|level| program.levels.level_id(level)), "none"))
        }
        Expr::Holding(_) => {
            let held = context.player.and_then(|player| turn.logic.held(player));
            ("held".into(), or_none(held.map(|held| program.id(held)), "nothing"))
        }
        _ => return,
    };
    if let Some(known) = &mut turn.readings
        && !known.contains(&reading)
    {
        known.push(reading);
    }
}

/// The output that opened a transition: the last about its machine, or about something that its guard reads.
pub fn last_change(turn: &Turn, graph: Graph, guard: Option<Ix<Guard>>) -> Option<u64> {
    let is_read = |resource| guard.is_some_and(|guard| turn.program.guards[guard].access.reads.contains(resource));
    let mut changes = turn.changes.iter().rev();
    changes.find(|(resource, _)| *resource == graph.resource() || is_read(resource)).map(|change| change.1)
}

pub fn last_change_to_matches(turn: &Turn) -> Option<u64> {
    turn.changes.iter().rfind(|(resource, _)| *resource == Resource::Matches).map(|change| change.1)
}
