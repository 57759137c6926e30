//! What a search has to know of a step, beside the state that it leads to.

use std::sync::Arc;

use throughline_runtime::internal::{Ix, Move, Slot};
use throughline_schemas::Time;
use throughline_schemas::content::{Agent, Minigame, Reply, Section, Signal};

use super::Step;
use crate::time::{Movement, Source, Timing};

/// How far a step can be relied on as a way out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Trust {
    #[default]
    Certain,
    /// It may be possible. That is enough not to call a player stuck, and not enough for a proof.
    Uncertain,
    /// It can happen, and is no way out even then, as when a player leaves the game.
    Never,
}

/// What a step needs that is not up to the players.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Help {
    Raise(Ix<Signal>),
    Set(Ix<Slot>),
    Reply(Ix<Reply>),
    Queue(Ix<Minigame>),
    Entry(Ix<Section>),
    Join,
    Agent(Ix<Agent>),
    // These decide how a step turns out, and not whether it is taken. Each has the position of the step's kind.
    Luck(usize),
    Answer(usize, Arc<str>),
    Command(usize, Ix<Slot>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label {
    pub timing: Timing,
    pub trust: Trust,
    /// It happens by itself, if the players only wait.
    pub is_idle: bool,
    pub helps: Vec<Help>,
    /// Where a help decides how it turns out: the same for each outcome of one step.
    pub step: usize,
    /// The error that the content ran into.
    pub fault: Option<Arc<str>>,
}

impl Label {
    /// Makes it stand for another outcome that leads to the same state too, if that differs only in the sector where a
    /// player was, or can be trusted less. Returns whether it does.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let (own, theirs) = (&mut self.timing, &other.timing);
        let is_alike = |(a, b): (&Movement, &Movement)| {
            (a.from, a.to, a.views, a.seen, a.within.is_empty()) == (b.from, b.to, b.views, b.seen, b.within.is_empty())
        };
        // With several players, the sectors of one go only with certain sectors of another.
        let adds_nothing =
            own.movements.iter().zip(&theirs.movements).all(|(a, b)| b.within.iter().all(|it| a.within.contains(it)));
        let is_absorbed = (&own.due, &own.sources, &self.helps, &self.fault)
            == (&theirs.due, &theirs.sources, &other.helps, &other.fault)
            && own.movements.iter().zip(&theirs.movements).all(is_alike)
            && (self.trust == other.trust || (self.trust < other.trust && own == theirs))
            && (adds_nothing || own.movements.iter().filter(|it| !it.within.is_empty()).count() == 1);
        for (own, theirs) in own.movements.iter_mut().zip(&theirs.movements).filter(|_| is_absorbed) {
            own.least = own.least.min(theirs.least);
            own.within.extend(&theirs.within);
            own.within.sort();
            own.within.dedup();
        }
        is_absorbed
    }

    /// Whether the step is worth an edge even where it leaves the state as it was.
    pub fn is_of_note(&self) -> bool {
        let is_kept = |(clock, source): (usize, &Source)| *source == Source::Kept(clock, Time::ZERO);
        self.is_idle || self.fault.is_some() || !self.timing.sources.iter().enumerate().all(is_kept)
    }
}

impl Help {
    pub fn for_taking(step: &Step) -> Option<Self> {
        let Step::Play(chosen) = step else { return None };
        Some(match *chosen {
            Move::Raise(_, signal) => Self::Raise(signal),
            Move::Set(_, slot, _) => Self::Set(slot),
            Move::Reply(_, reply) => Self::Reply(reply),
            Move::Queue(_, minigame) => Self::Queue(minigame),
            Move::Talk(_, section) => Self::Entry(section),
            Move::Join(_) => Self::Join,
            Move::Sense(agent, ..) | Move::Finish(agent, _) => Self::Agent(agent),
            _ => return None,
        })
    }

    pub fn decides_an_outcome(&self) -> bool {
        matches!(self, Self::Luck(_) | Self::Answer(..) | Self::Command(..))
    }
}
