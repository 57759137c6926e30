//! The game's rules and their state: variables, machines, inventories, locks and timers.
//!
//! Logic knows nothing of positions or of track values, so it also runs alone, as the prover needs it to.

mod agents;
mod boards;
mod devices;
mod dialogue;
mod evaluate;
mod execute;
mod flows;
mod hooks;
mod interactions;
mod inventory;
mod key;
mod machine;
mod minigame;
mod missions;
mod pieces;
mod presence;
mod proof;
mod restore;
mod restore_machines;
mod runs;
mod save;
mod tasks;
mod timers;
mod trace;
mod turn;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{Agent, Ending, Evidence, File, Object, Scope, Selection, Template};

pub(crate) use self::agents::Host;
pub use self::agents::{Judgement, Mind};
pub use self::devices::{Canvas, Mark};
pub use self::dialogue::Obstacle;
use self::dialogue::{Conversation, Tally};
pub(crate) use self::evaluate::Fault;
pub(crate) use self::machine::Instance;
pub(crate) use self::minigame::{Clock, Match};
use self::minigame::{MatchId, Prop, Queued};
pub use self::pieces::{Aspect, Instances};
pub use self::presence::Zone;
pub use self::proof::Move;
use self::runs::Run;
pub(crate) use self::runs::Start;
use self::timers::Timers;
pub(crate) use self::timers::Wait;
pub use self::trace::{Link, Unmet, Verdict};
pub(crate) use self::turn::{Notice, Turn};
use crate::copy_id::CopyId;
use crate::oracle::Dice;
use crate::program::{Compiled, Hook, Ix, Pair, Slot};
use crate::{PlayerId, RunId, Value};

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Logic {
    now: Time,
    world: Vec<Value>,
    /// In the order of their ids.
    players: Vec<Player>,
    /// In the order of their machines, then of their owners, then of their starts.
    instances: Vec<Instance>,
    /// In the order of their ids.
    runs: Vec<Run>,
    /// In the order of their maps.
    matches: Vec<Match>,
    /// Of every minigame, in the order in which they came.
    queue: Vec<Queued>,
    /// In the order of their owners.
    conversations: Vec<Conversation>,
    /// Each with the player that it is kept for, unless that is the party.
    tallies: BTreeMap<(Option<PlayerId>, Tally), u32>,
    /// In place of each dialogue's own.
    pub(crate) selection: Option<Selection>,
    /// One for each agent.
    minds: Vec<Mind>,
    /// The agents that have yet to be given their traits, and those that have something to see to in this turn.
    unborn: Vec<Ix<Agent>>,
    stirred: Vec<Ix<Agent>>,
    pub(crate) connections: BTreeSet<Pair>,
    /// The evidence that has been moved.
    pub(crate) pins: BTreeMap<Ix<Evidence>, [f32; 2]>,
    timers: Timers,
    /// In the order of their serials.
    spawned: Vec<Spawned>,
    /// The surfaces that have been painted on.
    canvases: BTreeMap<Ix<Object>, Canvas>,
    /// The file that each terminal shows, if it shows one.
    screens: BTreeMap<Ix<Object>, Ix<File>>,
    ending: Option<Ix<Ending>>,
    dice: Dice,
    instances_started: u64,
    runs_started: u64,
    matches_opened: u64,
    objects_spawned: u64,
    started: bool,
    /// While a timeline is scrubbed: only what decides its tracks' values is carried out, and its run never ends.
    rehearsing: bool,
    /// How many outputs have been numbered, if it explains itself.
    pub(crate) traced: Option<u64>,
}

#[derive(Clone, Debug)]
struct Player {
    id: PlayerId,
    values: Vec<Value>,
    /// In order.
    inside: Vec<Zone>,
    held: Option<Ix<Object>>,
    /// A count for each item.
    saved_items: Option<Vec<Value>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Spawned {
    pub id: Arc<str>,
    pub serial: u64,
    pub template: Ix<Template>,
    /// The hooks of its own volumes that fire once, and have. In order.
    spent: Vec<Ix<Hook>>,
    prop: Option<Prop>,
}

impl Spawned {
    fn new(program: &Compiled, template: Ix<Template>, serial: u64, prop: Option<Prop>) -> Self {
        Self {
            id: CopyId { original: &program.levels.templates[template].id, serial }.into(),
            serial,
            template,
            spent: Vec::new(),
            prop,
        }
    }
}

/// Who and what a condition or an effect is about. Delays and timelines keep a copy.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    pub player: Option<PlayerId>,
    pub source: Option<Arc<str>>,
    /// The match that it is about. With none, that is whichever its player is in.
    pub instance: Option<MatchId>,
    pub host: Option<Host>,
    pub parameters: Arc<[Value]>,
    /// While tracing, the output that led here.
    pub because: Option<u64>,
}

impl Context {
    pub fn of(player: Option<PlayerId>) -> Self {
        Self { player, ..Self::default() }
    }
}

fn initial_values(program: &Compiled, scope: Scope) -> Vec<Value> {
    program.slots.values().filter(|slot| slot.scope == scope).map(|slot| slot.initial.clone()).collect()
}

impl Logic {
    pub fn new(program: &Compiled, seed: u64) -> Self {
        Self {
            now: Time::ZERO,
            world: initial_values(program, Scope::World),
            players: Vec::new(),
            instances: Vec::new(),
            runs: Vec::new(),
            matches: Vec::new(),
            queue: Vec::new(),
            conversations: Vec::new(),
            tallies: BTreeMap::new(),
            selection: None,
            minds: agents::minds(program),
            unborn: program.agents.all.iter().map(|(agent, _)| agent).collect(),
            stirred: Vec::new(),
            connections: BTreeSet::new(),
            pins: BTreeMap::new(),
            timers: Timers::default(),
            spawned: Vec::new(),
            canvases: BTreeMap::new(),
            screens: BTreeMap::new(),
            ending: None,
            dice: Dice(seed),
            instances_started: 0,
            runs_started: 0,
            matches_opened: 0,
            objects_spawned: 0,
            started: false,
            rehearsing: false,
            traced: None,
        }
    }

    pub(crate) fn rehearse(&mut self) {
        (self.started, self.rehearsing) = (true, true);
    }

    pub fn now(&self) -> Time {
        self.now
    }

    pub fn ending(&self) -> Option<Ix<Ending>> {
        self.ending
    }

    pub fn players(&self) -> impl ExactSizeIterator<Item = PlayerId> {
        self.players.iter().map(|player| player.id)
    }

    pub(crate) fn seat(&self, player: PlayerId) -> Option<usize> {
        self.players.binary_search_by_key(&player, |player| player.id).ok()
    }

    pub fn has_player(&self, player: PlayerId) -> bool {
        self.seat(player).is_some()
    }

    pub(crate) fn spawned(&self) -> &[Spawned] {
        &self.spawned
    }

    /// The spawned objects' copies of their templates' volumes.
    pub fn copies(&self, program: &Compiled) -> impl Iterator<Item = Zone> {
        self.spawned.iter().flat_map(|spawned| {
            program.levels.carried[spawned.template].iter().map(|&volume| Zone { volume, copy: spawned.serial })
        })
    }

    pub(crate) fn has_spawned(&self, object: &str) -> bool {
        self.spawned.iter().any(|spawned| *spawned.id == *object)
    }

    /// The position among the spawned objects of the one with that serial.
    fn carrier(&self, serial: u64) -> Option<usize> {
        self.spawned.binary_search_by_key(&serial, |spawned| spawned.serial).ok()
    }

    /// When the next timer goes off.
    pub fn next_due(&self) -> Option<Time> {
        self.timers.next_due()
    }

    /// The volumes that a player is in, in order.
    pub fn inside(&self, player: PlayerId) -> &[Zone] {
        self.seat(player).map_or(&[], |seat| &self.players[seat].inside)
    }

    pub(crate) fn seated(&self, seat: usize) -> (PlayerId, &[Zone]) {
        (self.players[seat].id, &self.players[seat].inside)
    }

    /// `None` if each player or each match has the slot, and there is no such player, or they are in no match.
    /// An agent's fact is with its [`Mind`].
    pub fn value(&self, slot: &Slot, player: Option<PlayerId>) -> Option<&Value> {
        match slot.scope {
            Scope::World => self.world.get(slot.offset),
            Scope::Player => self.players[self.seat(player?)?].values.get(slot.offset),
            Scope::Agent => None,
            Scope::Instance => self.matches[self.match_of(player?)?].values.get(slot.offset),
        }
    }

    /// Whether a flag that the world has is set.
    pub fn flag(&self, program: &Compiled, slot: Ix<Slot>) -> bool {
        self.value(&program.slots[slot], None).is_some_and(Value::is_true)
    }

    pub fn can_enter(&self, program: &Compiled, zone: Zone) -> bool {
        let volume = &program.levels.volumes[zone.volume];
        volume.in_play && self.flag(program, volume.enabled) && (zone.copy == 0 || self.carrier(zone.copy).is_some())
    }

    /// Each run, with its timeline and how far into its lap it is.
    pub fn runs(&self) -> impl Iterator<Item = (RunId, Ix<throughline_schemas::content::Timeline>, Time)> {
        self.runs.iter().map(|run| (run.id, run.timeline, self.now - run.lap_start))
    }
}
