//! Works back from some nodes to find the ways there that leave time for each walk.
//!
//! A way is open from a node if the countdowns read so much, and each player can be at the spot where they are next
//! needed by the time that they are: their *appointment*. That time is one more clock for each player, after the
//! countdowns. Going back over a step at a known spot settles an appointment, and makes a new one.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use throughline_runtime::internal::Ix;
use throughline_schemas::Time;

use super::needs::{Appointment, Need, needs};
use super::{Budget, Edge, Sources, StateGraph};
use crate::Limit;
use crate::game::Trust;
use crate::model::Model;
use crate::time::{Bound, Movement, Source, Times, Timing, View};

/// A node keeps no more ways than this. Leaving one out can only make a proof fail.
const MOST_WAYS: usize = 48;
/// The search for one play gives up after so many ways.
const MOST_FOR_A_PLAN: usize = 50_000;
/// How much longer than any walk across a view it may be until an appointment.
const SPARE: Time = Time::from_millis(20_000);

#[derive(Clone)]
struct Way {
    times: Times,
    /// For each seat.
    appointments: Vec<Option<Appointment>>,
    /// For each seat, whether its appointment is for the first step.
    is_due: Vec<bool>,
    /// Its first edge, and the position of the way that it goes on by.
    next: Option<(Edge, usize)>,
    /// A later way includes it.
    is_outdone: bool,
}

/// A step of a way.
pub struct Leg {
    pub edge: Edge,
    /// For each seat, the appointment that its player has until the step, and whether it is for that very step.
    pub appointments: Vec<Option<(Appointment, bool)>>,
}

pub struct Appointments<'g, 'a> {
    model: &'g Model<'a>,
    graph: &'g StateGraph,
    sources: &'g Sources,
    /// It looks for one play on the stage. So a line lasts as long as it does there, and any step is worth a try.
    is_for_a_play: bool,
    ways: Vec<Vec<Way>>,
    is_won: Vec<bool>,
    /// For each view, how long it can take to get to the spot of its first sector.
    spans: FxHashMap<Ix<View>, Option<Time>>,
}

impl<'g, 'a> Appointments<'g, 'a> {
    pub fn new(model: &'g Model<'a>, graph: &'g StateGraph, sources: &'g Sources, is_for_a_play: bool) -> Self {
        let (ways, is_won) = (vec![Vec::new(); graph.len()], vec![false; graph.len()]);
        Self { model, graph, sources, is_for_a_play, ways, is_won, spans: FxHashMap::default() }
    }

    fn seats(&self) -> usize {
        self.model.game.analysis.players
    }

    /// What a node's countdowns can read, with any time until each appointment.
    fn all_times(&self, node: u32) -> Times {
        self.graph.times(node).keep(self.countdowns(node), self.seats())
    }

    fn countdowns(&self, node: u32) -> usize {
        self.graph.times(node).len().saturating_sub(self.model.game.walkers())
    }

    /// Takes some nodes to be won, and returns the others that then are.
    pub fn spread(&mut self, won: &[u32], budget: &Budget) -> Result<Vec<u32>, Limit> {
        let (mut open, mut found) = (self.begin(won), Vec::new());
        while let Some((node, way)) = open.pop_front() {
            budget.check()?;
            found.extend(self.step_back_from(node, way, &mut open));
        }
        Ok(found)
    }

    /// A way from a start to one of some nodes.
    pub fn plan(mut self, targets: &[u32], budget: &Budget) -> Option<((u32, u32), Vec<Leg>)> {
        let mut open = self.begin(targets);
        let mut tries = 0..MOST_FOR_A_PLAN;
        let (start, mut node, mut way) = loop {
            let (node, way) = open.pop_front().filter(|_| budget.check().is_ok() && tries.next().is_some())?;
            let is_open = |label| {
                !self
                    .step_back(
                        &self.model.label(label).timing,
                        Times::default().keep(0, self.seats()),
                        &self.ways[node as usize][way],
                    )
                    .is_empty()
            };
            if let Some(start) = self.graph.starts.iter().find(|(first, label)| *first == node && is_open(*label)) {
                break (*start, node, way);
            }
            self.step_back_from(node, way, &mut open);
        };
        let mut legs = Vec::new();
        while let Way { next: Some((edge, next)), appointments, is_due, .. } = &self.ways[node as usize][way] {
            let appointments = appointments.iter().zip(is_due).map(|(it, is_due)| Some(((*it)?, *is_due))).collect();
            legs.push(Leg { edge: *edge, appointments });
            (node, way) = (edge.to, *next);
        }
        Some((start, legs))
    }

    fn begin(&mut self, won: &[u32]) -> VecDeque<(u32, usize)> {
        let new = Vec::from_iter(won.iter().copied().filter(|node| !self.is_won[*node as usize]));
        new.into_iter().map(|node| (node, self.win(node, None))).collect()
    }

    /// Gives a node the way that is open whatever its clocks read, and returns the position of that.
    fn win(&mut self, node: u32, next: Option<(Edge, usize)>) -> usize {
        let way = self.free_way(self.all_times(node), next);
        self.is_won[node as usize] = true;
        let ways = &mut self.ways[node as usize];
        ways.iter_mut().for_each(|it| it.is_outdone = true);
        ways.push(way);
        ways.len() - 1
    }

    fn free_way(&self, times: Times, next: Option<(Edge, usize)>) -> Way {
        Way {
            times,
            appointments: vec![None; self.seats()],
            is_due: vec![false; self.seats()],
            next,
            is_outdone: false,
        }
    }

    /// Whether an edge always comes to its node at a time from which that can be won, wherever the players are.
    pub fn is_won_after(&self, edge: Edge) -> bool {
        let (timing, free) = (&self.model.label(edge.label).timing, self.free_times(edge.to));
        !free.is_empty() && timing.just_after(&self.all_times(edge.from)).is_none_or(|times| times.is_covered_by(&free))
    }

    /// The readings of a node's countdowns at which it is won with no appointment.
    fn free_times(&self, node: u32) -> Vec<Times> {
        let free = self.ways[node as usize]
            .iter()
            .filter(|way| !way.is_outdone && way.appointments.iter().all(Option::is_none));
        free.map(|way| way.times.keep(self.countdowns(node), 0)).collect()
    }

    /// Adds the ways that lead to one. Returns the nodes that are won by that.
    fn step_back_from(&mut self, node: u32, position: usize, open: &mut VecDeque<(u32, usize)>) -> Vec<u32> {
        let (way, mut won) = (self.ways[node as usize][position].clone(), Vec::new());
        for edge in self.sources.edges_into(node).filter(|_| !way.is_outdone) {
            let (label, from) = (self.model.label(edge.label), edge.from);
            let holds_for_a_line = label.timing.sources.iter().any(|source| matches!(source, Source::Line(_)));
            let is_allowed = self.is_for_a_play
                || (label.trust == Trust::Certain && (self.is_won[node as usize] || !holds_for_a_line));
            // When the countdowns that are piled up will end is not known.
            if self.is_won[from as usize] || !is_allowed || self.model.packing.at(self.graph.state(from)).piled != 0 {
                continue;
            }
            for (times, needs) in self.step_back(&label.timing, self.all_times(from), &way) {
                let (appointments, is_due) = needs.iter().map(|need| (need.appointment, need.early.is_some())).unzip();
                let new = Way { times, appointments, is_due, next: Some((edge, position)), is_outdone: false };
                if self.add(from, new, &label.timing, open) {
                    won.push(from);
                    break;
                }
            }
        }
        won
    }

    /// Returns whether the node is won by it.
    fn add(&mut self, node: u32, mut way: Way, timing: &Timing, open: &mut VecDeque<(u32, usize)>) -> bool {
        let countdowns = self.countdowns(node);
        if countdowns > 0 {
            let Some(times) = self.until_then(way.times.clone(), node, &way.appointments) else { return false };
            way.times = times;
            let free = if self.is_for_a_play { None } else { self.for_any_spot(&way, node, &timing.movements) };
            for way in free.into_iter().chain([way.clone()]) {
                open.extend(self.keep(node, way).map(|position| (node, position)));
            }
            let all = self.graph.times(node).keep(countdowns, 0).with_none_due(countdowns);
            if self.is_for_a_play || !all.is_none_or(|all| all.is_covered_by(&self.free_times(node))) {
                return false;
            }
        }
        // With no countdown running, there is time to keep any appointment.
        let position = self.win(node, way.next);
        if self.is_for_a_play {
            self.ways[node as usize][position] = Way { times: self.all_times(node), ..way };
        }
        open.push_back((node, position));
        true
    }

    fn keep(&mut self, node: u32, way: Way) -> Option<usize> {
        let ways = &mut self.ways[node as usize];
        let outdoes = |a: &Way, b: &Way| {
            a.appointments.iter().zip(&b.appointments).all(|(a, b)| a.is_none() || a == b) && a.times.includes(&b.times)
        };
        if ways.iter().any(|known| !known.is_outdone && outdoes(known, &way)) {
            return None;
        }
        ways.iter_mut().filter(|known| outdoes(&way, known)).for_each(|known| known.is_outdone = true);
        let has_room = ways.iter().filter(|known| !known.is_outdone).count() < MOST_WAYS;
        (has_room || way.appointments.iter().all(Option::is_none)).then(|| {
            ways.push(way);
            ways.len() - 1
        })
    }

    /// The readings from which waiting leads to some.
    fn until_then(&mut self, times: Times, node: u32, appointments: &[Option<Appointment>]) -> Option<Times> {
        let mut times = times.backward().intersection(&self.all_times(node))?;
        for (seat, appointment) in appointments.iter().enumerate() {
            let Some(appointment) = appointment else { continue };
            // Without an end, a countdown that goes round would make the way longer for ever.
            let longest = self.span(appointment.view).unwrap_or_default().scaled(2.0) + SPARE;
            times = times.with(Some(self.countdowns(node) + seat), None, Bound::at_most(longest))?;
        }
        Some(times)
    }

    /// The part of a way that leaves time to get to each appointment from the spot of any sector, and from wherever a
    /// countdown puts the player.
    fn for_any_spot(&mut self, way: &Way, node: u32, movements: &[Movement]) -> Option<Way> {
        let (model, countdowns, mut times) = (self.model, self.countdowns(node), way.times.clone());
        let game = &model.game;
        for (seat, (appointment, movement)) in way.appointments.iter().zip(movements).enumerate() {
            let Some(Appointment { spot, view }) = *appointment else { continue };
            let (range, within) = (game.walks.view(movement.views[0]), game.walks.view(view));
            if !range.sectors.iter().all(|sector| within.has(*sector)) {
                return None;
            } else if let Some(spot) = spot {
                times = times
                    .with_at_least(countdowns + seat, self.span(view)? + game.walk(view, [game.hub(view)?, spot])?)?;
                let waits = self.sources.edges_into(node).map(|edge| model.label(edge.label)).filter(|it| it.is_idle);
                for put in waits.filter_map(|label| label.timing.movements.get(seat)?.to) {
                    times = times.with_at_least(countdowns + seat, game.walk(view, [put, spot])?)?;
                }
            }
        }
        Some(self.free_way(times.keep(countdowns, self.seats()), way.next))
    }

    fn span(&mut self, view: Ix<View>) -> Option<Time> {
        *self.spans.entry(view).or_insert_with(|| self.model.game.span(view))
    }

    /// The readings among `before` at which a step leads into a way, each with the appointments that that takes.
    fn step_back(&self, timing: &Timing, before: Times, way: &Way) -> Vec<(Times, Vec<Need>)> {
        let (old, new) = (timing.due.len(), timing.sources.len());
        let Some(allowed) = timing.allowed(before) else { return Vec::new() };
        // With no countdown running afterwards, what is left of a way can take any time.
        let later = if new == 0 { vec![None; self.seats()] } else { way.appointments.clone() };
        let mut options = vec![(way.times.clone(), Vec::new())];
        for (seat, later) in later.into_iter().enumerate() {
            let own = timing.movements.get(seat).map_or(vec![Need::default()], |it| needs(&self.model.game, it, later));
            let extend = |(times, chosen): &(Times, Vec<Need>), need: &Need| {
                let times =
                    need.walk.map_or(Some(times.clone()), |walk| times.clone().with_at_least(new + seat, walk))?;
                Some((times, [&chosen[..], &[*need]].concat()))
            };
            options = options.iter().flat_map(|option| own.iter().filter_map(|need| extend(option, need))).collect();
        }
        let pull = |(after, needs): (Times, Vec<Need>)| {
            let source = |clock: usize| match timing.sources.get(clock) {
                Some(source) => source.reading(self.is_for_a_play),
                None => needs[clock - new].is_kept().then_some((Some(old + clock - new), Time::ZERO)),
            };
            let mut times = allowed.clone().leading_to(&after, source)?;
            for (seat, need) in needs.iter().enumerate() {
                if let Some(early) = need.early {
                    times = times.with(Some(old + seat), None, Bound::at_most(Time::ZERO - early))?;
                }
            }
            Some((times, needs))
        };
        options.into_iter().filter_map(pull).collect()
    }
}
