//! The countdowns of a state: the logic's, those of the tracks that move things, and teleports that are to come.
//!
//! What is left on them is no part of a state. So each is set to within a moment of its end, from where any of them
//! can be made to go off next.

use throughline_runtime::Time;
use throughline_runtime::internal::Countdown;
use throughline_stage::Stage;

use super::{Game, GameState};
use crate::Limit;
use crate::analysis::StateVar;
use crate::ground::Spot;
use crate::time::Source;

/// How long a step takes in which countdowns are up. The others have twice that left before it.
pub const MOMENT: Time = Time::from_micros(1);
const ALMOST_UP: Time = Time::from_micros(2);
const MOST_COUNTDOWNS: usize = 32;
/// So many countdowns from which the same will follow are told apart, by a fine search.
const MOST_ALIKE: usize = 4;

/// A teleport that the stage carries out at its next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounce {
    pub seat: usize,
    pub to: Spot,
    /// Only within a step: its position among the countdowns before that.
    pub clock: Option<usize>,
}

impl Game<'_> {
    pub fn is_timed(&self) -> bool {
        self.slice.has(StateVar::Time)
    }

    /// How many players have a clock that says when they were last at a known spot.
    pub fn walkers(&self) -> usize {
        if self.mode.is_rough() { 0 } else { self.analysis.players }
    }

    pub fn count_clocks(&self, state: &GameState) -> usize {
        state.logic.countdowns(self.analysis.compiled).len() + state.at.motion.count_clocks() + state.at.bounces.len()
    }

    /// Marks each countdown with its position, so that it is known again after a step. Returns the logic's.
    pub(super) fn mark_clocks(&self, state: &mut GameState) -> Vec<Countdown> {
        let own = Vec::from_iter(state.logic.countdowns(self.analysis.compiled).into_iter().map(|(it, _)| it));
        let first = state.at.motion.mark_clocks(own.len());
        for (bounce, clock) in state.at.bounces.iter_mut().zip(first..) {
            bounce.clock = Some(clock);
        }
        own
    }

    /// Sets each countdown almost to its end, and says where what was left on it came from. `before` has the logic's
    /// countdowns from before the step, less those that were up in it. `waited` is how long the step took.
    pub(super) fn restart_clocks(
        &self,
        state: &mut GameState,
        before: &[Option<Countdown>],
        waited: Time,
    ) -> Result<Vec<Source>, Limit> {
        let program = self.analysis.compiled;
        let old_position = |countdown| before.iter().position(|it| *it == Some(countdown));
        let was_piled = |countdown| old_position(countdown).is_some_and(|it| state.at.piled >> it & 1 == 1);
        let mut piled = Vec::from_iter(before.iter().flatten().copied().filter(|it| was_piled(*it)));
        self.pile_up(state, &mut piled);

        let (countdowns, mut sources) = (state.logic.countdowns(program), Vec::new());
        state.at.piled = 0;
        for &(countdown, left) in countdowns.iter().take(MOST_COUNTDOWNS + 1) {
            let more = left + waited - ALMOST_UP;
            // An agent that senses a thing again begins the same countdown anew.
            let is_kept = more == Time::ZERO || matches!(countdown, Countdown::Run(_));
            state.at.piled |= u64::from(piled.contains(&countdown)) << sources.len();
            sources.push(match old_position(countdown) {
                Some(clock) if is_kept => Source::Kept(clock, more),
                _ if state.logic.is_for_a_line(countdown) => Source::Line(left),
                _ => Source::Started(left),
            });
            state.logic.hasten(program, countdown, left - ALMOST_UP);
        }
        state.at.motion.restart_clocks(program, &mut sources);
        for bounce in &mut state.at.bounces {
            sources.push(bounce.clock.take().map_or(Source::Started(Stage::STEP), |it| Source::Kept(it, Time::ZERO)));
        }
        if sources.len() > MOST_COUNTDOWNS { Err(Limit::Timers) } else { Ok(sources) }
    }

    /// What can be started again and again would make for states without end. So of countdowns from which the same
    /// will follow, only the latest are kept, and the first of those stands for any number before it.
    fn pile_up(&self, state: &mut GameState, piled: &mut Vec<Countdown>) {
        let (program, most) = (self.analysis.compiled, if self.mode.is_rough() { 1 } else { MOST_ALIKE });
        let mut countdowns = state.logic.countdowns(program);
        if countdowns.len() <= most {
            return;
        }
        countdowns.reverse();
        let purposes = Vec::from_iter(countdowns.iter().map(|(it, _)| state.logic.purpose(program, *it)));
        for (position, (countdown, _)) in countdowns.iter().enumerate().filter(|(it, _)| purposes[*it].is_some()) {
            let mut later = (0..position).filter(|other| purposes[*other] == purposes[position]);
            if let Some(kept) = later.nth(most - 1) {
                state.logic.cancel(*countdown);
                piled.push(countdowns[kept].0);
            }
        }
    }

    /// The state with some time left on each of the logic's countdowns, to see what comes of waiting in it.
    pub fn wound_up(&self, mut state: GameState, left: impl Fn(usize) -> Time) -> GameState {
        for (clock, (countdown, now)) in state.logic.countdowns(self.analysis.compiled).into_iter().enumerate() {
            state.logic.hasten(self.analysis.compiled, countdown, now - left(clock).max(MOMENT));
        }
        state
    }
}
