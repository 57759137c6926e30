//! The game's rules and their state.
//!
//! Logic knows nothing of positions or of track values, so it also runs alone, as the prover needs it to. Each system
//! is a module with a private state, and functions that act on a [`Turn`].

pub mod agents;
mod audit;
pub mod boards;
mod context;
mod countdowns;
pub mod devices;
pub mod dialogue;
mod evaluate;
mod execute;
pub mod hands;
mod hooks;
mod key;
pub mod machines;
pub mod matches;
mod moves;
mod objects;
pub mod occupants;
mod pending;
mod pieces;
pub mod players;
mod runaway;
pub mod runs;
mod spawns;
mod system;
mod timers;
pub mod trace;
mod turn;
pub mod values;

use throughline_schemas::Time;

pub(crate) use self::context::Context;
pub use self::countdowns::Countdown;
pub(crate) use self::evaluate::Fault;
use self::key::Key;
pub use self::moves::Move;
pub use self::pending::Pending;
pub use self::pieces::Aspect;
use self::system::{System, Tracked};
pub(crate) use self::timers::Wait;
pub(crate) use self::turn::{Notice, Turn};
use crate::Event;
use crate::oracle::Dice;
use crate::program::Compiled;
use crate::save::{Finder, State};

/// Declares `Logic`, so that a system which is in it is also made, keyed, saved, restored and audited.
macro_rules! systems {
    ($($name:ident: $system:ty,)*) => {
        #[doc(hidden)]
        #[derive(Clone, Debug)]
        pub struct Logic {
            now: Time,
            dice: Dice,
            started: bool,
            /// While a timeline is scrubbed: only what decides its tracks' values is carried out, and its run never ends.
            rehearsing: bool,
            /// How many outputs have been numbered, if it explains itself.
            pub(crate) traced: Option<u64>,
            $(pub(crate) $name: Tracked<$system>,)*
        }

        impl Logic {
            pub fn new(program: &Compiled, seed: u64) -> Self {
                Self {
                    now: Time::ZERO,
                    dice: Dice(seed),
                    started: false,
                    rehearsing: false,
                    traced: None,
                    $($name: Tracked::new(<$system>::new(program)),)*
                }
            }

            fn systems(&self) -> impl Iterator<Item = &Tracked<dyn System>> {
                [$(&self.$name as &Tracked<dyn System>),*].into_iter()
            }

            fn restore_systems(&mut self, saved: &State, finder: &mut Finder, ended: &mut Vec<Event>) {
                $(<$system>::restore(self, saved, finder, ended);)*
            }
        }
    };
}

// They are saved and restored in this order, so each can rely on those above it.
systems! {
    world: values::World,
    spawns: spawns::Spawns,
    matches: matches::Matches,
    players: players::Players,
    hands: hands::Hands,
    runs: runs::Runs,
    timers: timers::Timers,
    machines: machines::Machines,
    dialogue: dialogue::Conversations,
    remarks: dialogue::remarks::Remarks,
    agents: agents::Agents,
    boards: boards::Boards,
    devices: devices::Devices,
}

impl Logic {
    pub fn now(&self) -> Time {
        self.now
    }

    pub(crate) fn has_started(&self) -> bool {
        self.started || self.now > Time::ZERO || self.players.len() > 0
    }

    pub(crate) fn rehearse(&mut self) {
        (self.started, self.rehearsing) = (true, true);
    }

    /// Only for scrubbing, over a stretch in which nothing happened.
    pub(crate) fn rewind(&mut self, to: Time) {
        self.now = to;
    }

    /// Makes the next input or `advance` try every machine's transitions, as edited guards need.
    pub(crate) fn start_again(&mut self) {
        self.started = false;
    }

    pub fn is_traced(&self) -> bool {
        self.traced.is_some()
    }

    /// Makes its outputs explain themselves.
    pub fn trace(&mut self) {
        self.traced.get_or_insert(0);
    }

    /// Equal for two states from which the same things can follow. It holds times remaining and never the clock, and
    /// leaves out the dice, the counters behind ids, and what no rule depends on.
    pub fn key(&self, program: &Compiled) -> Vec<u8> {
        let mut key = Key::new(program, self);
        key.count(self.started.into());
        for system in self.systems() {
            system.key(&mut key);
        }
        key.into_bytes()
    }

    /// Writes the state down by ids. Positions and tracks are left for the session to fill in.
    pub(crate) fn save(&self, program: &Compiled) -> State {
        let renames = program.renames.clone();
        let mut saved = State { renames, now: self.now, started: self.started, dice: self.dice.0, ..State::default() };
        for system in self.systems() {
            system.save(program, &mut saved);
        }
        saved
    }

    /// Reads the state back into content that may have changed. What does not fit is reported and left out.
    ///
    /// Adds to `ended` an event for each thing that the game takes to be under way, and that no longer can be.
    pub(crate) fn restore(saved: &State, finder: &mut Finder, ended: &mut Vec<Event>) -> Self {
        let program = finder.program;
        let mut logic = Self { now: saved.now.max(Time::ZERO), ..Self::new(program, saved.dice) };
        logic.restore_systems(saved, finder, ended);
        hooks::start_new_ticks(&mut logic, program);

        // Starting again starts the automatic machines that are new, moves on those that now can, says what was
        // reworded and has agents and boards take stock. It changes nothing else.
        logic.started = saved.started
            && logic.unstarted(program).is_empty()
            && program.agents.all.is_empty()
            && program.boards.all.is_empty()
            && logic.dialogue.all_wait()
            && !logic.has_a_cutscene(program)
            && !logic.has_unsettled_machine(program);
        logic
    }
}
