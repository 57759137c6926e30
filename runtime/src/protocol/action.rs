//! Every input, in the form that is read and written. Each doc comment is its line in the manual.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throughline_schemas::Time;
use throughline_schemas::content::Selection;

use super::Name;
use crate::value::read_whole;
use crate::{PlayerId, RunId, Target, Value};

/// Something that happened in the game, or that it wants done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema), schemars(rename = "Input"))]
#[serde(tag = "input", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Action {
    /// A player joins. Volumes test one point of a player, so give the middle of the body, here and when they move.
    /// With no `level`, they join in the start level.
    Join {
        player: PlayerId,
        at: [f32; 3],
        #[serde(default, skip_serializing_if = "Option::is_none")]
        level: Option<Name>,
    },
    /// As `join`, with what the query `progress` gave when they last played.
    Rejoin {
        player: PlayerId,
        at: [f32; 3],
        progress: Name,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        level: Option<Name>,
    },
    /// A player leaves.
    Leave { player: PlayerId },
    /// A player moves in a straight line, and crosses every volume on the way.
    Walk { player: PlayerId, to: [f32; 3] },
    /// A player moves at once, and crosses nothing on the way.
    /// With no `level`, they arrive in the one that they were last sent to.
    Teleport {
        player: PlayerId,
        to: [f32; 3],
        #[serde(default, skip_serializing_if = "Option::is_none")]
        level: Option<Name>,
    },
    /// The game has moved an object's origin to a point of the world. `rotation` is a quaternion, in the world too.
    /// With none, it stays turned as it was.
    Pose {
        object: Name,
        position: [f32; 3],
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rotation: Option<[f32; 4]>,
    },
    /// A player clicks an object. Give what the game's ray hit first, even if it is a mere part.
    Click { player: PlayerId, object: Name },
    /// A player tries to push an object.
    Push { player: PlayerId, object: Name },
    /// A player reaches for an object at a point of the world. The query `grip` says how near they must be.
    Grab { player: PlayerId, object: Name, at: [f32; 3] },
    /// A player uses what they hold on an object.
    UseOn { player: PlayerId, object: Name },
    /// A player lets go of what they hold.
    Release { player: PlayerId },
    /// A player tries to throw what they hold.
    Throw { player: PlayerId },
    /// A player makes a round mark on a surface, whose sides run from 0 to 1.
    Paint { player: PlayerId, object: Name, at: [f32; 2], radius: f32 },
    /// A player wipes a round spot of a surface.
    Erase { player: PlayerId, object: Name, at: [f32; 2], radius: f32 },
    /// A player opens one of a terminal's files.
    Open { player: PlayerId, terminal: Name, file: Name },
    /// A player closes the file that a terminal shows.
    Close { player: PlayerId, terminal: Name },
    /// Raises a signal.
    Signal { signal: Name, by: Option<PlayerId> },
    /// Sets a variable. One that each player or each match has needs `by`.
    Set { variable: Name, value: Given, by: Option<PlayerId> },
    /// Gives a player so many of an item.
    Give {
        player: PlayerId,
        item: Name,
        #[serde(deserialize_with = "read_whole")]
        count: u32,
    },
    /// Takes so many of an item from a player, down to none.
    Take {
        player: PlayerId,
        item: Name,
        #[serde(deserialize_with = "read_whole")]
        count: u32,
    },
    /// Adds a tag. One that each player or each match has needs `by`.
    AddTag { tag: Name, by: Option<PlayerId> },
    /// Removes a tag. One that each player or each match has needs `by`.
    RemoveTag { tag: Name, by: Option<PlayerId> },
    /// Gives up a quest that can be abandoned. One that each player has needs `by`.
    Abandon { quest: Name, by: Option<PlayerId> },
    /// Starts a timeline, whose tracks look for names under `root`. The receipt holds the run's id.
    Run { timeline: Name, root: Option<Name>, parameters: Option<BTreeMap<Name, Given>>, by: Option<PlayerId> },
    /// Stops a run, and the runs nested in it.
    Stop { run: RunId },
    /// Applies the rest of a run's effects at once, and ends it or its lap. It stops short at a choice.
    Skip { run: RunId },
    /// Stops a run's playhead, and those of the runs nested in it.
    Pause { run: RunId },
    /// Lets a paused run go on.
    Resume { run: RunId },
    /// Puts a run at so many seconds. Going forward is skipping, and going back undoes no effect and repeats none.
    Seek { run: RunId, to: Time },
    /// Starts a run of a flow.
    RunFlow { flow: Name, root: Option<Name>, parameters: Option<BTreeMap<Name, Given>>, by: Option<PlayerId> },
    /// Answers the output `awaiting`: for the player `by`, or else for all.
    Reply { reply: Name, by: Option<PlayerId> },
    /// Starts a conversation. One that each player has needs `by`. It is refused during a locked one.
    Talk { section: Name, by: Option<PlayerId> },
    /// Ends the own conversation of `by`, or else the party's, even if it is locked.
    EndTalk { by: Option<PlayerId> },
    /// Plays a section as a remark, unless a conversation, another remark or its cooldown is in the way.
    Remark { section: Name, by: Option<PlayerId> },
    /// Goes on from a line or a command, in the own conversation of `by` or else in the party's.
    Next { by: Option<PlayerId> },
    /// Makes a choice, by its position from 0 among those on offer. If its condition has stopped holding, the choices are
    /// offered anew instead.
    Choose {
        #[serde(deserialize_with = "read_whole")]
        position: u32,
        by: Option<PlayerId>,
    },
    /// One of an agent's sensors has noticed something, at a point of the world. Give it again for as long as it does.
    Sense { agent: Name, sensor: Name, what: Target, at: [f32; 3] },
    /// The action that an agent was asked for is over.
    Finish { agent: Name, success: bool },
    /// Sets one of an agent's facts.
    Tell { agent: Name, fact: Name, value: Given },
    /// Puts a part in one of an agent's bays, or with none, empties that.
    Attach { agent: Name, bay: Name, part: Option<Name> },
    /// Gives an agent a core, or with none, takes its core out.
    SetCore { agent: Name, core: Option<Name> },
    /// Ties a string between two pieces of evidence.
    Connect { a: Name, b: Name, by: Option<PlayerId> },
    /// Takes off the string between two pieces of evidence.
    Disconnect { a: Name, b: Name, by: Option<PlayerId> },
    /// Pins a piece of evidence elsewhere on its board.
    MoveEvidence { evidence: Name, to: [f32; 2], by: Option<PlayerId> },
    /// Finishes a mission that allows cheats. None does in a release.
    Cheat { mission: Name, by: Option<PlayerId> },
    /// A player joins a minigame's queue.
    Queue { player: PlayerId, minigame: Name },
    /// A player leaves their queue, or their match.
    Withdraw { player: PlayerId },
    /// A queued player votes for a map, such as `castle` or `castle/night`.
    Vote { player: PlayerId, map: Name },
    /// A player hits another of their match.
    Hit { player: PlayerId, victim: PlayerId },
    /// Says the present state again as outputs, from `restaged` on, for a game that has just loaded a save. With `by`,
    /// they are for that one player, who has just joined.
    Restage { by: Option<PlayerId> },
    /// The editor's own: overrides how every dialogue picks among alternatives.
    #[cfg_attr(feature = "json-schema", schemars(skip))]
    Select { selection: Selection },
    /// The editor's own: goes straight to a node or a state, or starts a mission or a section.
    #[cfg_attr(feature = "json-schema", schemars(skip))]
    Jump { graph: Name, node: Option<Name>, by: Option<PlayerId> },
}

impl Action {
    /// Its field for the player behind it, if it has one.
    pub fn by(&mut self) -> Option<&mut Option<PlayerId>> {
        match self {
            Self::Signal { by, .. }
            | Self::Set { by, .. }
            | Self::Run { by, .. }
            | Self::RunFlow { by, .. }
            | Self::Reply { by, .. }
            | Self::Talk { by, .. }
            | Self::EndTalk { by }
            | Self::Remark { by, .. }
            | Self::AddTag { by, .. }
            | Self::RemoveTag { by, .. }
            | Self::Abandon { by, .. }
            | Self::Next { by }
            | Self::Choose { by, .. }
            | Self::Connect { by, .. }
            | Self::Disconnect { by, .. }
            | Self::MoveEvidence { by, .. }
            | Self::Cheat { by, .. }
            | Self::Restage { by }
            | Self::Jump { by, .. } => Some(by),
            _ => None,
        }
    }
}

/// A value that a game gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Labelled", into = "Labelled")]
pub struct Given(pub Value);

/// A value. Four numbers could be either a colour or a rotation, so those two say which they are.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema), schemars(rename = "Value"))]
#[serde(untagged, expecting = "a value is true, false, a number, text, [x, y, z], a colour or a rotation")]
enum Labelled {
    Bool(bool),
    Int(i64),
    Number(f64),
    Text(Name),
    Vector([f32; 3]),
    Colour { colour: [f32; 4] },
    Rotation { rotation: [f32; 4] },
}

#[cfg(feature = "json-schema")]
impl schemars::JsonSchema for Given {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        Labelled::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Labelled::json_schema(generator)
    }
}

impl From<Labelled> for Given {
    fn from(value: Labelled) -> Self {
        Self(match value {
            Labelled::Bool(truth) => Value::Bool(truth),
            Labelled::Int(number) => Value::Int(number),
            Labelled::Number(number) => Value::Number(number),
            Labelled::Text(text) => Value::Text(text),
            Labelled::Vector(parts) => Value::Vector(parts),
            Labelled::Colour { colour } => Value::Colour(colour),
            Labelled::Rotation { rotation } => Value::Rotation(rotation),
        })
    }
}

impl From<Given> for Labelled {
    fn from(Given(value): Given) -> Self {
        match value {
            Value::Bool(truth) => Self::Bool(truth),
            Value::Int(number) => Self::Int(number),
            Value::Number(number) => Self::Number(number),
            Value::Text(text) | Value::Object(text) => Self::Text(text),
            Value::Vector(parts) => Self::Vector(parts),
            Value::Colour(colour) => Self::Colour { colour },
            Value::Rotation(rotation) => Self::Rotation { rotation },
        }
    }
}
