//! What a step has to do with time: when it can be taken, and what it does to the countdowns.

use throughline_runtime::internal::Ix;
use throughline_schemas::Time;
use throughline_schemas::content::Level;
use throughline_world::Barrier;

use super::times::Clock;
use super::{Bound, Times};
use crate::ground::{Placement, Sector, Spot};

/// Where what is left on a countdown comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// It has so much more than that one had before the step.
    Kept(usize, Time),
    Started(Time),
    /// It lasts as long as a line: so long in the project's own language, and any time in another.
    Line(Time),
}

/// Where a player can walk with nothing coming of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct View {
    pub level: Ix<Level>,
    /// Each in order.
    pub sectors: Vec<Ix<Sector>>,
    pub up: Vec<Barrier>,
    pub avoided: Vec<Ix<Placement>>,
    /// A conversation or a cutscene keeps them where they are.
    pub is_held: bool,
}

/// What a step asks of one player's legs, and where it leaves them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Movement {
    /// A spot that will do for it, with how long before they must be there.
    pub from: Option<(Spot, Time)>,
    /// With no such spot, the sectors that they must be in for it to turn out so. Empty for any.
    pub within: Vec<Ix<Sector>>,
    pub to: Option<Spot>,
    /// Before the step and after it.
    pub views: [Ix<View>; 2],
    /// The least time that they need to get there, from where they were last known to be.
    pub least: Time,
    /// When they were last at a known spot, afterwards: at the same moment as before, or just now.
    pub seen: Option<Source>,
}

/// The countdowns are the first clocks. After them may come one for each player.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Timing {
    /// For each countdown before the step, whether it is up.
    pub due: Vec<bool>,
    /// For each one after it.
    pub sources: Vec<Source>,
    /// For each seat. Empty if time plays no part.
    pub movements: Vec<Movement>,
}

impl Source {
    /// With `as_written`, a line lasts as long as in the project's own language.
    pub fn reading(self, as_written: bool) -> Option<(Clock, Time)> {
        match self {
            Self::Kept(clock, more) => Some((Some(clock), more)),
            Self::Started(length) => Some((None, length)),
            Self::Line(length) => as_written.then_some((None, length)),
        }
    }
}

impl Timing {
    /// No walk is taken to need longer than this at the least, so that it need not be known for ever when one began.
    pub const LONGEST_WALK: Time = Time::from_millis(60_000);

    /// The readings at which the countdowns allow it.
    pub fn allowed(&self, times: Times) -> Option<Times> {
        self.due.iter().enumerate().try_fold(times, |times, (clock, is_due)| times.with_due(clock, *is_due))
    }

    /// The countdowns just after it.
    pub fn just_after(&self, before: &Times) -> Option<Times> {
        let after =
            self.allowed(before.clone())?.select(self.sources.len(), |clock| self.sources[clock].reading(false));
        after.with_none_due(self.sources.len())
    }

    /// All that the clocks can read from after it until the next step. `None` if it cannot be taken. With `walkers`,
    /// so many players have a clock that says when they were last at a known spot.
    pub fn after(&self, before: &Times, walkers: usize) -> Option<Times> {
        let (old, new, mut times) = (self.due.len(), self.sources.len(), self.allowed(before.clone())?);
        for (seat, movement) in self.movements.iter().enumerate().filter(|(_, it)| it.least > Time::ZERO) {
            times = times.with(Some(old + seat), None, Bound::at_most(Time::ZERO - movement.least))?;
        }
        if new == 0 {
            return Some(Times::default());
        }
        let source = |clock: usize| self.sources.get(clock).copied().or_else(|| self.movements.get(clock - new)?.seen);
        times = times.select(new + walkers, |clock| source(clock)?.reading(false)).with_none_due(new)?.onward(new)?;
        (new..new + walkers).try_fold(times, |times, clock| times.or_up_to_zero(clock, Self::LONGEST_WALK))
    }

    /// Whether it can be taken wherever the players are.
    pub fn needs_no_walk(&self) -> bool {
        self.movements.iter().all(|it| it.from.is_none() && it.within.is_empty())
    }
}

impl View {
    pub fn has(&self, sector: Ix<Sector>) -> bool {
        self.sectors.binary_search(&sector).is_ok()
    }

    /// Where one can walk under both.
    pub fn and(&self, other: &Self) -> Self {
        fn union<T: Copy + Ord>(a: &[T], b: &[T]) -> Vec<T> {
            Vec::from_iter(std::collections::BTreeSet::from_iter(a.iter().chain(b).copied()))
        }
        Self {
            level: self.level,
            sectors: self.sectors.iter().copied().filter(|it| other.has(*it)).collect(),
            up: union(&self.up, &other.up),
            avoided: union(&self.avoided, &other.avoided),
            is_held: self.is_held,
        }
    }
}
