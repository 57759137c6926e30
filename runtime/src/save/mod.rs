//! A save game: a session's state with ids in place of positions, so that it outlives edits to the content.

mod address;
mod agent;
mod dialogue;
mod flag;
mod minigame;
mod progress;
mod renumbering;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use throughline_schemas::Time;
use throughline_schemas::content::{Level, Property, Rename, Selection};
use throughline_schemas::reflect::Reflect;

pub(crate) use self::address::{Address, Finder, fingerprint};
pub(crate) use self::agent::*;
pub(crate) use self::dialogue::*;
pub(crate) use self::flag::Flag;
pub(crate) use self::minigame::*;
pub(crate) use self::progress::Progress;
use crate::Value;
use crate::logic::Wait;
use crate::logic::devices::Canvas;
use crate::logic::runs::Playhead;
use crate::program::{Compiled, EarlyEnd, Ix};

/// The newest that can be read. A save states the oldest that can hold it.
const VERSION: u32 = 2;

/// A moment of a game. `to_string` writes it as text, and `parse` reads that back.
#[derive(Clone, Debug, PartialEq)]
pub struct Save(pub(crate) Box<State>);

impl Save {
    /// The session's time at that moment.
    pub fn now(&self) -> Time {
        self.0.now
    }

    /// As `to_string`, on one line.
    #[doc(hidden)]
    pub fn to_line(&self) -> String {
        ron::to_string(&self.0).unwrap_or_default()
    }
}

/// Why text is not a [`Save`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct SaveError(String);

impl fmt::Display for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layout = ron::ser::PrettyConfig::new().new_line("\n").depth_limit(2);
        ron::ser::to_writer_pretty(f, &self.0, layout).map_err(|_| fmt::Error)
    }
}

impl FromStr for Save {
    type Err = SaveError;

    fn from_str(text: &str) -> Result<Self, SaveError> {
        read(text, "save game").map(Self).map_err(SaveError)
    }
}

/// `noun` is what the text should be.
fn read<T: DeserializeOwned>(text: &str, noun: &str) -> Result<T, String> {
    /// Read on its own, because the rest of a newer save may mean nothing to this version.
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let text = text.trim_start_matches('\u{feff}');
    match ron::from_str(text) {
        Ok(Header { version }) if version > VERSION => {
            Err(format!("this {noun} has version {version}, and this game reads up to {VERSION}"))
        }
        _ => ron::from_str(text).map_err(|error| format!("this is not a {noun}: {error}")),
    }
}

type Name = Arc<str>;

/// Values are there only where they differ from the content's own, so that an edited default takes effect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct State {
    pub version: u32,
    /// The project's renames up to then.
    pub renames: Vec<Rename>,
    pub now: Time,
    pub started: bool,
    pub dice: u64,
    pub runs_started: u64,
    pub objects_spawned: u64,
    pub matches_opened: u64,
    pub ending: Option<Name>,
    pub world: Vec<Setting>,
    /// Each with the serial of its spawned object, or 0.
    pub spent: Vec<(Address, u64)>,
    pub players: Vec<Player>,
    pub machines: Vec<Machine>,
    #[serde(default)]
    pub conversations: Vec<Conversation>,
    /// Each with the player that it is kept for, if any, and its count.
    #[serde(default)]
    pub tallies: Vec<(Option<u32>, Tally, u32)>,
    #[serde(default)]
    pub selection: Option<Selection>,
    #[serde(default)]
    pub agents: Vec<Agent>,
    #[serde(default)]
    pub connections: Vec<[Name; 2]>,
    /// The evidence that has been moved.
    #[serde(default)]
    pub pins: Vec<(Name, [f32; 2])>,
    pub matches: Vec<Match>,
    pub queue: Vec<Queued>,
    pub spawned: Vec<Spawned>,
    pub runs: Vec<Run>,
    /// In the order in which they go off.
    pub timers: Vec<(Time, Alarm)>,
    pub canvases: Vec<(Name, Canvas)>,
    pub open_files: Vec<Address>,
    pub poses: Vec<(Name, [f32; 3])>,
    /// Where the volumes on each moving object were at their last step.
    pub carriers: Vec<(Name, [f32; 12])>,
    pub channels: Vec<Channel>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Sweep>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
    /// Each a player if it is not the party's, a section, and when that can next play as a remark.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remark_cooldowns: Vec<(Option<u32>, Name, Time)>,
    /// The conversations that wait for a run, each with that run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub watching: Vec<(u64, Conversation)>,
    /// The players whose control a cutscene has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub controlled: Vec<u32>,
    /// Of the objects among `poses` that the game has turned too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rotations: Vec<(Name, [f32; 4])>,
    /// The pieces that missions have fixed, each with the object that it is at.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixed: Vec<[Name; 2]>,
}

impl State {
    /// The oldest version that can hold it.
    pub fn oldest_version(&self) -> u32 {
        let is_new = |it: &Player| it.level.is_some() || it.bound_for.is_some() || it.checkpoint.is_some();
        let has_news = self.sweep.is_some()
            || !self.flags.is_empty()
            || !self.remarks.is_empty()
            || !self.remark_cooldowns.is_empty()
            || self.conversations.iter().any(|it| it.mode.is_some() || !it.waiting.is_empty() || it.staging.is_some())
            || !self.watching.is_empty()
            || !self.controlled.is_empty()
            || !self.rotations.is_empty()
            || !self.fixed.is_empty()
            || self.runs.iter().any(|it| it.playhead.is_some() || it.controls.is_some())
            || self.channels.iter().any(|it| it.property.oldest_format() > 1)
            || self.tallies.iter().any(|(_, it, _)| matches!(it, Tally::Remarked(_) | Tally::SaidInRemark(_)))
            || self.timers.iter().any(|(_, alarm)| matches!(alarm, Alarm::Choice(_) | Alarm::Remark(_)))
            || self.machines.iter().any(Machine::has_news)
            || self.players.iter().any(is_new)
            || self.spawned.iter().any(|it| it.level.is_some());
        if has_news { VERSION } else { 1 }
    }
}

impl Machine {
    fn has_news(&self) -> bool {
        let has_ended_early = EarlyEnd::ALL.iter().any(|end| end.id() == &*self.state);
        has_ended_early || !self.entries.is_empty() || self.completions.is_some() || self.entered < Time::ZERO
    }
}

/// A game that has one level to be in does not name it.
pub(crate) fn level(program: &Compiled, level: Ix<Level>) -> Option<Name> {
    (level != program.levels.start || program.levels.played().nth(1).is_some()).then(|| program.levels.level_id(level))
}

macro_rules! records {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        $item
    )*};
}

use records;

records! {
    pub(crate) struct Setting {
        pub of: Address,
        pub value: Kept,
        /// The enum that the value is a case of.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub case_of: Option<Name>,
    }

    pub(crate) struct Player {
        pub id: u32,
        pub position: [f32; 3],
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub level: Option<Name>,
        /// The level that they have been sent to, and have yet to arrive in.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub bound_for: Option<Name>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub checkpoint: Option<Name>,
        pub values: Vec<Setting>,
        /// Each with the serial of its spawned object, or 0.
        pub inside: Vec<(Name, u64)>,
        pub held: Option<Name>,
        pub saved_items: Option<Vec<(Name, Kept)>>,
    }

    /// A quest, a mission, or one run of a flow.
    pub(crate) struct Machine {
        pub of: Address,
        pub owner: Option<u32>,
        pub state: Name,
        pub entered: Time,
        pub counts: Vec<(Name, u32)>,
        /// The tasks whose effects have been applied. `None` if nothing is counted, or in a save from before it was kept.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub done: Option<Vec<Name>>,
        pub completed: u32,
        pub context: Context,
        pub then: Option<(Effects, Context)>,
        pub playing: Option<u64>,
        pub replies: Vec<(Name, Option<u32>)>,
        pub used: Vec<Name>,
        pub cloned: bool,
        /// The nodes that have written in the journal.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub entries: Vec<Name>,
        /// How often a quest has succeeded, unless its state tells.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub completions: Option<u32>,
    }

    /// How far moving volumes have been followed since their last step, and whom they have met.
    pub(crate) struct Sweep {
        pub until: Time,
        /// Each a player, a volume, and the serial of its spawned object or 0.
        pub passes: Vec<(u32, Name, u64)>,
    }

    pub(crate) struct Spawned {
        pub template: Name,
        pub serial: u64,
        pub position: [f32; 3],
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub level: Option<Name>,
        /// The match that it is there for, and what for.
        pub prop: Option<(u64, Purpose)>,
    }

    pub(crate) struct Run {
        pub id: u64,
        pub timeline: Name,
        pub lap_start: Time,
        /// Unless it has run straight on since then.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub playhead: Option<Playhead>,
        /// If it takes control: from which player, unless it is from all.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub controls: Option<Option<u32>>,
        pub context: Context,
        pub only_for: Option<u32>,
        pub parent: Option<u64>,
        pub then: Option<(Effects, Context)>,
        /// For each track with a key that takes the value at the start, that value.
        pub openings: Vec<(Name, Kept)>,
    }

    pub(crate) struct Context {
        pub player: Option<u32>,
        pub source: Option<Name>,
        pub instance: Option<u64>,
        /// An agent, and one of its bays.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub host: Option<(Name, Option<Name>)>,
        pub parameters: Vec<(Name, Kept)>,
    }

    /// A list of effects that waits. It is told from its owner's other lists by its content, or if that was edited,
    /// by being the `rank`th `of` as many as before.
    pub(crate) struct Effects {
        pub owner: Address,
        pub fingerprint: u64,
        pub rank: usize,
        pub of: usize,
    }

    pub(crate) enum Alarm {
        Run(u64),
        Effects(Effects, Context),
        Cooldown { timeline: Name, player: Option<u32> },
        Hook { wait: Wait, hook: Address, copy: u64, player: Option<u32>, instance: Option<u64> },
        Match(u64, Clock),
        Vote(Name),
        Choice(Option<u32>),
        Remark(Option<u32>),
    }

    pub(crate) struct Channel {
        pub object: Name,
        pub property: Property,
        pub viewer: Option<u32>,
        /// The run that ended and left it a value, and that value.
        pub held: Option<(u64, Kept)>,
    }

    /// A value with its type, which the plain form that outputs use would lose.
    #[serde(transparent)]
    pub(crate) struct Kept(#[serde(with = "Tagged")] pub Value);
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Value")]
enum Tagged {
    Bool(bool),
    Int(i64),
    Number(f64),
    Text(Name),
    Vector([f32; 3]),
    Colour([f32; 4]),
    Rotation([f32; 4]),
    Object(Name),
}
