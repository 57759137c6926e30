//! One slice of a game, played on the runtime's own logic by players who stand on the levels' floors.

mod carrying;
mod choices;
mod clocks;
mod dormant;
mod dropping;
mod footing;
mod hearing;
mod known;
mod label;
mod lapses;
mod motion;
mod normalizing;
mod objects;
mod observing;
mod pacing;
mod reaching;
mod reading;
mod regions;
mod riding;
mod setup;
mod stepping;
mod steps;
mod walking;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use throughline_runtime::internal::{Compiled, Graph, Ix, Logic, Move, Slot, State, Zone};
use throughline_runtime::{Event, MatchChange, Output, PlayerId, Value};
use throughline_schemas::content::{Object, Timeline, Volume};

use self::carrying::{Carrying, Vicinity};
pub use self::choices::{QuestionKey, default_answer};
use self::clocks::Bounce;
use self::dormant::Dormant;
use self::dropping::{Landings, Lying};
use self::known::Known;
pub use self::label::{Help, Label, Trust};
use self::motion::{Motion, Poses};
pub use self::observing::{Likeness, ObjectLocations, Observed, Outline};
use self::pacing::Origin;
pub use self::reaching::Stand;
use self::regions::CopyPlace;
use self::riding::Rides;
pub use self::setup::placement;
use self::walking::Walks;
use crate::analysis::{Slice, StaticAnalysis, StepKind};
use crate::ground::{Ground, Sector, Stance};

/// A whole state of the game, less what is left on its countdowns.
#[derive(Clone, Debug)]
pub struct GameState {
    pub logic: Logic,
    pub at: Locations,
}

/// What the runtime leaves to the game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Locations {
    /// For each seat, the first of the sectors that its player can walk between with nothing coming of it.
    pub players: Vec<Ix<Sector>>,
    /// For each seat, where its player was last known to be, while that bears on how soon they can be elsewhere.
    origins: Vec<Option<Origin>>,
    /// Where things lie that have been moved, or with `None`, that are of no more use.
    pub objects: BTreeMap<Ix<Object>, Option<Lying>>,
    /// Where agents have taken things.
    pub carrying: Carrying,
    /// For each of the logic's copies of templates' volumes.
    copies: Vec<CopyPlace>,
    /// Where the movers are.
    motion: Motion,
    /// The teleports of players whom one place sends to another, without end.
    bounces: Vec<Bounce>,
    /// For each countdown, a bit that says that any number of older ones like it are running too.
    pub piled: u64,
    /// Some match has come to its result.
    pub has_result: bool,
    /// The quests that have ended and begun anew within one step, so that no state shows them finished.
    pub renewed: BTreeSet<Graph>,
}

impl Locations {
    /// Whether they are the same, but for where players were last seen.
    pub fn is_alike(&self, other: &Self) -> bool {
        *self == Self { origins: self.origins.clone(), ..other.clone() }
    }

    /// Notes the ends of matches and quests that leave no mark on the logic.
    fn note_ends(&mut self, program: &Compiled, outputs: &[Output]) {
        if program.minigames.all.is_empty() && program.machines.quests.is_empty() {
            return;
        }
        let mut ended = Vec::new();
        for Output { time, event, .. } in outputs {
            match event {
                Event::Match { change: MatchChange::Result { .. }, .. } => self.has_result = true,
                Event::QuestEnded { quest, abandoned: false, .. } => ended.push((time, quest)),
                Event::QuestNode { quest, .. } if ended.contains(&(time, quest)) => {
                    let repeatable = program.find(quest).filter(|it| program.machines.quests[*it].rules.repeatable);
                    self.renewed.extend(repeatable.map(Graph::Quest));
                }
                _ => {}
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// The game makes its settings, the players join, and the opening begins.
    Start,
    Play(Move),
    /// By one of a sector's passages.
    Walk(PlayerId, Ix<Sector>, usize),
    /// Into a volume that is no part of the ground.
    Enter(PlayerId, Zone),
    /// Time passes until some countdowns are up, which have a bit each.
    Due(u64),
    /// One of the older countdowns that are piled behind this one is up.
    Older(usize),
}

/// One way in which a step can turn out.
#[derive(Clone, Debug)]
pub struct StepResult {
    pub state: GameState,
    pub label: Label,
    pub outputs: Vec<Output>,
    pub answers: Vec<(QuestionKey, Value)>,
    /// What the game set before play, and as it carried out commands.
    pub presets: Vec<(Ix<Slot>, Value)>,
    /// Where each player stood for it, if that made a difference.
    pub stands: Vec<Option<Stand>>,
    /// Two spots that the player walked to, to aim what they let go of.
    pub run_up: Option<[Vec3; 2]>,
    /// What had more values than were tried.
    pub untried: Option<String>,
}

/// How a search goes about it. Each takes in every play on the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SearchMode {
    /// Players may get anywhere in no time, countdowns that are alike are piled up, and what they carry can be counted on
    /// only in the sector where it lies.
    Rough,
    /// Walks take at least their time, and several countdowns that are alike are told apart.
    Fine,
    /// As that, and the game may start one conversation over another, in case that gets a player out.
    Permissive,
    /// The widest of all, and quicker to search.
    RoughAndPermissive,
    /// As `Rough`, for finding the next step of one play on the stage, where conversations run on by themselves.
    Guided,
}

impl SearchMode {
    fn is_rough(self) -> bool {
        matches!(self, Self::Rough | Self::RoughAndPermissive | Self::Guided)
    }

    fn is_permissive(self) -> bool {
        matches!(self, Self::Permissive | Self::RoughAndPermissive)
    }
}

/// A volume whose hooks make a difference.
#[derive(Debug)]
struct WatchedVolume {
    /// Nothing comes of staying in it or of leaving it, so the state need not say who is inside.
    is_enter_only: bool,
    /// It goes with an agent or with what players move, and so could be anywhere. These are where it can be entered
    /// before it has moved.
    roams: Option<Vec<(Ix<Sector>, Vec3)>>,
    /// The flags that say of each of its hooks that it is spent, if all can be.
    spent: Option<Vec<Ix<Slot>>>,
}

pub struct Game<'a> {
    pub analysis: &'a StaticAnalysis<'a>,
    pub slice: Slice,
    pub mode: SearchMode,
    pub ground: Ground,
    /// Each kind of step that makes a difference, with its rules.
    pub kinds: BTreeMap<StepKind, Vec<usize>>,
    pub walks: Walks,
    volumes: BTreeMap<Ix<Volume>, WatchedVolume>,
    /// The sector around each sector that is no more than the inside of one enter-only volume. Nobody stays in those.
    islands: BTreeMap<Ix<Sector>, Ix<Sector>>,
    /// From where each object can be handled before it is moved.
    homes: BTreeMap<Ix<Object>, Vec<Stance>>,
    /// The sectors of those that count as having been dropped where they begin.
    rough_homes: BTreeMap<Ix<Object>, Ix<Sector>>,
    rides: Rides,
    landings: Landings,
    /// The timelines whose tracks move something that makes a difference.
    moving: BTreeSet<Ix<Timeline>>,
    dormant: Dormant,
    /// Agents' bodies, and the objects that a timeline can move.
    drifting: BTreeSet<Ix<Object>>,
    /// Of each object that stays where it is, and that an agent may go to.
    vicinities: BTreeMap<Ix<Object>, Vicinity>,
    /// Of each object that is forgotten once they are over.
    uses: BTreeMap<Ix<Object>, lapses::Uses>,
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
