//! The progress chart: what unlocks what, from the start to each ending.
//!
//! `tracing` works back from each goal along the soonest way to it, `naming` puts its steps in a designer's words, and
//! `returns` plays the game to see which of them close something for good.

mod naming;
mod returns;
mod tracing;

use throughline_runtime::internal::Ix;
use throughline_schemas::site::Site;

use self::tracing::Tracer;
use crate::Limit;
use crate::analysis::StaticAnalysis;
use crate::guide::Guide;
use crate::progression::{Happening, Snapshot, Subject};
use crate::search::{Budget, Goal};

type Id = Ix<Happening>;

#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// The start is the first, and each comes after all that it needs.
    pub stops: Vec<Stop>,
    /// In the order of the stops that they come from. None only repeats what follows from others.
    pub unlocks: Vec<Unlock>,
    /// The plays that look for points of no return, and the tests for what is optional, were not cut short.
    pub is_whole: bool,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub sort: Sort,
    pub title: String,
    pub site: Option<Site>,
    /// The game can be won without it.
    pub is_optional: bool,
    /// What is out of reach for good after it, if it is a point of no return.
    pub closes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Start,
    /// Something that the player does in a level.
    Deed,
    Talk,
    Place,
    /// A node of a quest, a state of a flow or a stage of a mission.
    Node,
    Ending,
    Loss,
}

#[derive(Clone, Debug)]
pub struct Unlock {
    pub from: usize,
    pub to: usize,
    /// The items, flags and doors that the one gives and the other needs.
    pub by: Vec<String>,
}

pub fn chart(analysis: &StaticAnalysis, budget: &mut Budget) -> Result<Chart, Limit> {
    budget.doing = "what unlocks what".into();
    let guide = Guide::new(analysis)?;
    let (closing, now) = (returns::find(&guide, budget), Snapshot::initial(&guide.progression));
    let mut tracer = Tracer::new(&guide, &now);
    tracer.trace(closing.keys().copied());
    let wins = guide.targets(&Goal::Win);
    // What the game cannot be won without, even if nothing is ever used up, is needed for certain.
    let is_needed = |step: Id| {
        // One interaction may be several happenings, and a machine changes state on its way into one.
        let is_alike = |it: &Id| guide.progression[*it].subject == guide.progression[step].subject;
        let is_a_state = matches!(guide.progression[step].subject, Subject::State(..));
        let is_it = |it: Id| is_alike(&it) || (is_a_state && guide.progression[it].sequels.iter().any(is_alike));
        wins.iter().filter(|win| guide.outlook.has(**win)).all(|win| guide.progression.landmarks.precedes(step, *win))
            || guide.progression.outlook(&now, |it| !is_it(it)).soonest(&wins).is_none()
    };
    let leads_to_a_win = tracer.leading_to(&wins);
    let stops = tracer.nodes.iter().zip(leads_to_a_win).map(|(node, leads)| {
        let (sort, title, site) = naming::stop(&guide, node.owner);
        let can_be_optional = guide.outlook.soonest(&wins).is_some()
            && !matches!(guide.progression[node.owner].subject, Subject::Start | Subject::Ending(_));
        let is_optional = can_be_optional && (!leads || (budget.check().is_ok() && !is_needed(node.owner)));
        Stop { sort, title, site, is_optional, closes: closing.get(&node.owner).cloned().unwrap_or_default() }
    });
    Ok(Chart { stops: stops.collect(), unlocks: tracer.unlocks(), is_whole: budget.check().is_ok() })
}
