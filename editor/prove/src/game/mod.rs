//! One slice of a game, played on the runtime's own logic by players who stand on the levels' floors.

mod carrying;
mod choices;
mod motion;
mod normalizing;
mod objects;
mod observing;
mod riding;
mod setup;
mod stepping;
mod steps;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use glam::Vec3;
use throughline_runtime::internal::{Graph, Ix, Logic, Move, Slot, State, Zone};
use throughline_runtime::{Output, PlayerId, Value};
use throughline_schemas::content::{Object, Volume};

use self::carrying::{Carrying, Vicinity};
pub use self::choices::{QuestionKey, default_answer};
use self::motion::{Motion, Poses};
pub use self::observing::{Likeness, ObjectLocations, Outline};
use crate::analysis::{Slice, StaticAnalysis, StepKind};
use crate::ground::{Ground, Ride, Sector, Stance};

/// A whole state of the game.
#[derive(Clone, Debug)]
pub struct GameState {
    pub logic: Logic,
    pub at: Locations,
}

/// What the runtime leaves to the game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Locations {
    /// For each player, the first of the sectors that they can walk between with nothing coming of it.
    pub players: Vec<Ix<Sector>>,
    /// Where things lie that have been carried and put down, or with `None`, that are of no more use.
    pub objects: BTreeMap<Ix<Object>, Option<Ix<Sector>>>,
    /// Where agents have taken things.
    pub carrying: Carrying,
    /// For each of the logic's copies of templates' volumes.
    pub copies: Vec<Ix<Sector>>,
    /// Where the movers are.
    pub motion: Motion,
    /// Some kind of ending has been reached.
    pub is_over: bool,
    /// The quests that have ended and begun anew within one step, so that no state shows them finished.
    pub renewed: BTreeSet<Graph>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// The players join.
    Start,
    Play(Move),
    /// By one of a sector's passages.
    Walk(PlayerId, Ix<Sector>, usize),
    /// Into a volume that is no part of the ground.
    Enter(PlayerId, Zone),
}

/// One way in which a step can turn out.
#[derive(Clone, Debug)]
pub struct StepResult {
    pub state: GameState,
    pub outputs: Vec<Output>,
    pub answers: Vec<(QuestionKey, Value)>,
    /// What the game set as it carried out commands.
    pub presets: Vec<(Ix<Slot>, Value)>,
    /// Where each player stood for it, if that made a difference.
    pub stands: Vec<Option<(Ix<Sector>, Vec3)>>,
    /// It had more ways to go than were tried.
    pub is_sampled: bool,
}

/// How much players are allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SearchMode {
    /// What a proof's assumptions say.
    Normal,
    /// Also what those leave out, to see whether it could rescue a player who is stuck.
    Permissive,
}

/// A volume whose hooks make a difference.
#[derive(Debug)]
struct WatchedVolume {
    /// Nothing comes of staying in it or of leaving it, so the state need not say who is inside.
    is_enter_only: bool,
    /// Where it starts out, if it moves or does not touch the floor.
    roams_from: Option<Ix<Sector>>,
    /// The flags that say of each of its hooks that it is spent, if all can be.
    spent: Option<Vec<Ix<Slot>>>,
}

type KnownRides = BTreeMap<(Ix<Sector>, [Poses; 2], Vec<bool>), Rc<[Ride]>>;

pub struct Game<'a> {
    pub analysis: &'a StaticAnalysis<'a>,
    pub slice: Slice,
    pub mode: SearchMode,
    pub ground: Ground,
    /// Each kind of step that makes a difference, with its rules.
    pub kinds: BTreeMap<StepKind, Vec<usize>>,
    volumes: BTreeMap<Ix<Volume>, WatchedVolume>,
    /// The sector around each sector that is no more than the inside of one enter-only volume. Nobody stays in those.
    islands: BTreeMap<Ix<Sector>, Ix<Sector>>,
    /// From where each object can be handled before it is moved.
    homes: BTreeMap<Ix<Object>, Vec<Stance>>,
    /// By a sector, and by the poses and the locks before and after.
    known_rides: RefCell<KnownRides>,
    /// Agents' bodies, and the objects that a timeline can move.
    drifting: BTreeSet<Ix<Object>>,
    /// Of each object that stays where it is, and that an agent may bring something to.
    vicinities: BTreeMap<Ix<Object>, Vicinity>,
    /// The pieces that nothing but their missions cares about, each with those.
    single_use: BTreeMap<Ix<Object>, Vec<Graph>>,
    /// The states from which on a run of a flow is only seen and heard.
    idle_states: BTreeSet<(Graph, Ix<State>)>,
}

/// Players are numbered from 1, in the order of their seats.
pub fn seat_of(player: PlayerId) -> usize {
    player.0 as usize - 1
}

pub fn player_at(seat: usize) -> PlayerId {
    PlayerId(seat as u32 + 1)
}
