//! The progress chart: what unlocks what, from the start to each ending.
//!
//! `tracing` works back from each goal along the soonest way to it, `counting` says what a count is made up of, and
//! `returns` plays the game to see which of them close something for good.

mod counting;
mod returns;
mod tracing;

use std::collections::{BTreeMap, BTreeSet};

use throughline_runtime::internal::{Ix, Table};
use throughline_schemas::site::Site;

use self::tracing::Tracer;
use crate::analysis::StaticAnalysis;
use crate::guide::{Guide, Titles};
use crate::progression::{Happening, Progression, Snapshot, Subject};
use crate::search::{Budget, Goal};
use crate::{Ending, Limit, endings};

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
    /// Each winning ending can be reached without it.
    pub is_optional: bool,
    pub is_out_of_reach: bool,
    /// What it needs that is not to be had, if it is the first on its way to be out of reach.
    pub lacks: Vec<String>,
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
    let mut guide = Guide::new(analysis)?;
    let (closing, now) = (returns::find(&guide, budget), Snapshot::initial(&guide.progression));
    let can_happen =
        Table::<Happening, _>::from_iter(guide.progression.happenings.indices().map(|it| guide.outlook.has(it)));
    let mut lacking = BTreeMap::<Id, Vec<String>>::new();
    let missed = missed_goals(&guide);
    if !missed.is_empty() {
        let (progression, gaps) = Progression::bridged(&guide.game, &missed);
        guide = Guide::by(guide.game, progression);
        for gap in gaps {
            if let Some((owner, needed)) = guide.titles().owner(gap.happening).zip(guide.titles().needed(gap.fact)) {
                lacking.entry(owner).or_default().push(needed.replace('`', ""));
            }
        }
    }
    counting::count_each_once(&mut guide, &now);
    let mut tracer = Tracer::new(&guide, &now);
    tracer.trace(closing.keys().chain(lacking.keys()).copied());
    let wins = guide.targets(&Goal::Win);
    let stops = tracer.nodes.iter().zip(tracer.leading_to(&wins)).map(|(node, leads_to_a_win)| {
        let (title, site) = guide.titles().of(node.owner).unwrap_or_default();
        let sort = Sort::of(&guide, node.owner);
        let can_be_optional =
            guide.outlook.soonest(&wins).is_some() && !matches!(sort, Sort::Start | Sort::Ending | Sort::Loss);
        let is_spared = || budget.check().is_ok() && !is_needed(&guide, &now, node.owner, &wins);
        Stop {
            sort,
            title,
            site,
            is_optional: can_be_optional && (!leads_to_a_win || is_spared()),
            is_out_of_reach: !can_happen[node.owner],
            lacks: lacking.get(&node.owner).cloned().unwrap_or_default(),
            closes: closing.get(&node.owner).cloned().unwrap_or_default(),
        }
    });
    let mut stops = Vec::from_iter(stops);
    let mut reached = BTreeSet::new();
    for stop in stops.iter_mut().filter(|stop| stop.sort == Sort::Place) {
        if !reached.insert(stop.title.clone()) {
            stop.title = stop.title.replacen("reach", "reach more of", 1);
        }
    }
    stops.extend(undrawn_endings(analysis, &stops));
    Ok(Chart { stops, unlocks: tracer.unlocks(), is_whole: budget.check().is_ok() })
}

/// Those that are out of reach by every way.
fn missed_goals(guide: &Guide) -> Vec<Id> {
    let goals = Vec::from_iter(guide.progression.happenings.indices().filter(|it| tracing::is_a_goal(guide, *it)));
    let subject = |it: &Id| guide.progression[*it].subject;
    let is_reached = |goal: &Id| goals.iter().any(|it| subject(it) == subject(goal) && guide.outlook.has(*it));
    goals.iter().copied().filter(|it| guide.is_exhaustive() && !guide.outlook.has(*it) && !is_reached(it)).collect()
}

/// Whether some ending cannot be won without a step, even if nothing is ever used up.
fn is_needed(guide: &Guide, now: &Snapshot, step: Id, wins: &[Id]) -> bool {
    let (progression, subject) = (&guide.progression, guide.progression[step].subject);
    let wins = Vec::from_iter(wins.iter().copied().filter(|it| guide.outlook.has(*it)));
    let is_lost = |is_gone: &dyn Fn(Id) -> bool| {
        let ways_to = |win: Id| wins.iter().filter(move |it| progression[**it].subject == progression[win].subject);
        wins.iter().any(|win| ways_to(*win).all(|it| is_gone(*it)))
    };
    if is_lost(&|win| progression.landmarks.precedes(step, win)) {
        return true;
    }
    // One interaction may be several happenings, and a machine changes state on its way into one.
    let title = guide.titles().of(step);
    let is_alike = |it: &Id| progression[*it].subject == subject && guide.titles().of(*it) == title;
    let is_a_state = matches!(subject, Subject::State(..));
    let is_it = |it: Id| is_alike(&it) || (is_a_state && progression[it].sequels.iter().any(is_alike));
    let without = progression.outlook(now, |it| !is_it(it));
    is_lost(&|win| !without.has(win))
}

/// Those that nothing leads to, however much were to be had.
fn undrawn_endings(analysis: &StaticAnalysis, stops: &[Stop]) -> Vec<Stop> {
    let endings = endings::undecided(analysis.compiled).into_iter();
    let undrawn = endings.filter(|it| !stops.iter().any(|stop| stop.site.as_ref() == Some(&it.content.site)));
    let stop = |Ending { content, is_a_loss, .. }| Stop {
        sort: if is_a_loss { Sort::Loss } else { Sort::Ending },
        title: Titles::ending(&content.name, is_a_loss),
        site: Some(content.site),
        is_optional: false,
        is_out_of_reach: true,
        lacks: Vec::new(),
        closes: Vec::new(),
    };
    undrawn.map(stop).collect()
}

impl Sort {
    fn of(guide: &Guide, owner: Id) -> Self {
        match guide.progression[owner].subject {
            Subject::Start => Self::Start,
            Subject::Nothing | Subject::Hook(_) => Self::Deed,
            Subject::Place(_) => Self::Place,
            Subject::State(..) => Self::Node,
            Subject::Section(_) | Subject::Row(_) | Subject::Line(_) => Self::Talk,
            Subject::Ending(_) if guide.progression[owner].is_a_loss(guide.game.analysis.compiled) => Self::Loss,
            Subject::Ending(_) => Self::Ending,
        }
    }
}
