//! Inputs as JSON. Each is named after its constructor in Rust, and its doc comment is its line in the manual.

use std::collections::BTreeMap;

use serde::Deserialize;
use throughline_runtime::{Input, PlayerId, RunId, Target, Value};

/// A value. Four numbers could be either a colour or a rotation, so those two say which they are.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Value"))]
#[serde(untagged, expecting = "a value is true, false, a number, text, [x, y, z], a colour or a rotation")]
pub enum JsonValue {
    Bool(bool),
    Int(i64),
    Number(f64),
    Text(String),
    Vector([f32; 3]),
    Colour { colour: [f32; 4] },
    Rotation { rotation: [f32; 4] },
}

impl From<JsonValue> for Value {
    fn from(value: JsonValue) -> Self {
        match value {
            JsonValue::Bool(truth) => Self::Bool(truth),
            JsonValue::Int(number) => Self::Int(number),
            JsonValue::Number(number) => Self::Number(number),
            JsonValue::Text(text) => Self::Text(text.into()),
            JsonValue::Vector(parts) => Self::Vector(parts),
            JsonValue::Colour { colour } => Self::Colour(colour),
            JsonValue::Rotation { rotation } => Self::Rotation(rotation),
        }
    }
}

/// Something that happened in the game, or that it wants done.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Input"))]
#[serde(tag = "input", rename_all = "snake_case", deny_unknown_fields)]
pub enum JsonInput {
    /// A player joins. Volumes test one point of a player, so give the middle of the body, here and when they move.
    Join { player: PlayerId, at: [f32; 3] },
    /// A player leaves.
    Leave { player: PlayerId },
    /// A player moves in a straight line, and crosses every volume on the way.
    Walk { player: PlayerId, to: [f32; 3] },
    /// A player moves at once, and crosses nothing on the way.
    Teleport { player: PlayerId, to: [f32; 3] },
    /// The game has moved an object's origin to a point of the world.
    Pose { object: String, position: [f32; 3] },
    /// A player clicks an object. Give what the game's ray hit first, even if it is a mere part.
    Click { player: PlayerId, object: String },
    /// A player tries to push an object.
    Push { player: PlayerId, object: String },
    /// A player reaches for an object at a point of the world. The query `grip` says how near they must be.
    Grab { player: PlayerId, object: String, at: [f32; 3] },
    /// A player uses what they hold on an object.
    UseOn { player: PlayerId, object: String },
    /// A player lets go of what they hold.
    Release { player: PlayerId },
    /// A player tries to throw what they hold.
    Throw { player: PlayerId },
    /// A player makes a round mark on a surface, whose sides run from 0 to 1.
    Paint { player: PlayerId, object: String, at: [f32; 2], radius: f32 },
    /// A player wipes a round spot of a surface.
    Erase { player: PlayerId, object: String, at: [f32; 2], radius: f32 },
    /// A player opens one of a terminal's files.
    Open { player: PlayerId, terminal: String, file: String },
    /// A player closes the file that a terminal shows.
    Close { player: PlayerId, terminal: String },
    /// Raises a signal.
    Signal { signal: String, by: Option<PlayerId> },
    /// Sets a variable. One that each player or each match has needs `by`.
    Set { variable: String, value: JsonValue, by: Option<PlayerId> },
    /// Starts a timeline, whose tracks look for names under `root`. The receipt holds the run's id.
    Run {
        timeline: String,
        root: Option<String>,
        parameters: Option<BTreeMap<String, JsonValue>>,
        by: Option<PlayerId>,
    },
    /// Stops a run, and the runs nested in it.
    Stop { run: RunId },
    /// Starts a run of a flow.
    RunFlow {
        flow: String,
        root: Option<String>,
        parameters: Option<BTreeMap<String, JsonValue>>,
        by: Option<PlayerId>,
    },
    /// Answers the output `awaiting`: for the player `by`, or else for all.
    Reply { reply: String, by: Option<PlayerId> },
    /// Starts a conversation. One that each player has needs `by`.
    Talk { section: String, by: Option<PlayerId> },
    /// Goes on from a line or a command, in the own conversation of `by` or else in the party's.
    Next { by: Option<PlayerId> },
    /// Makes a choice, by its position from 0 among those on offer.
    Choose { position: u32, by: Option<PlayerId> },
    /// One of an agent's sensors has noticed something, at a point of the world. Give it again for as long as it does.
    Sense { agent: String, sensor: String, what: Target, at: [f32; 3] },
    /// The action that an agent was asked for is over.
    Finish { agent: String, success: bool },
    /// Sets one of an agent's facts.
    Tell { agent: String, fact: String, value: JsonValue },
    /// Puts a part in one of an agent's bays, or with none, empties that.
    Attach { agent: String, bay: String, part: Option<String> },
    /// Gives an agent a core, or with none, takes its core out.
    SetCore { agent: String, core: Option<String> },
    /// Ties a string between two pieces of evidence.
    Connect { a: String, b: String, by: Option<PlayerId> },
    /// Takes off the string between two pieces of evidence.
    Disconnect { a: String, b: String, by: Option<PlayerId> },
    /// Pins a piece of evidence elsewhere on its board.
    MoveEvidence { evidence: String, to: [f32; 2], by: Option<PlayerId> },
    /// Finishes a mission that allows cheats. None does in a release.
    Cheat { mission: String, by: Option<PlayerId> },
    /// A player joins a minigame's queue.
    Queue { player: PlayerId, minigame: String },
    /// A player leaves their queue, or their match.
    Withdraw { player: PlayerId },
    /// A queued player votes for a map, such as `castle` or `castle/night`.
    Vote { player: PlayerId, map: String },
    /// A player hits another of their match.
    Hit { player: PlayerId, victim: PlayerId },
}

fn behind(input: Input, player: Option<PlayerId>) -> Input {
    player.into_iter().fold(input, Input::by)
}

fn started(input: Input, root: Option<String>, parameters: Option<BTreeMap<String, JsonValue>>) -> Input {
    let input = root.iter().fold(input, |input, root| input.root(root));
    parameters.into_iter().flatten().fold(input, |input, (name, value)| input.with(&name, value))
}

impl From<JsonInput> for Input {
    fn from(input: JsonInput) -> Self {
        use JsonInput::*;
        match input {
            Join { player, at } => Self::join(player, at),
            Leave { player } => Self::leave(player),
            Walk { player, to } => Self::walk(player, to),
            Teleport { player, to } => Self::teleport(player, to),
            Pose { object, position } => Self::pose(&object, position),
            Click { player, object } => Self::click(player, &object),
            Push { player, object } => Self::push(player, &object),
            Grab { player, object, at } => Self::grab(player, &object, at),
            UseOn { player, object } => Self::use_on(player, &object),
            Release { player } => Self::release(player),
            Throw { player } => Self::throw(player),
            Paint { player, object, at, radius } => Self::paint(player, &object, at, radius),
            Erase { player, object, at, radius } => Self::erase(player, &object, at, radius),
            Open { player, terminal, file } => Self::open(player, &terminal, &file),
            Close { player, terminal } => Self::close(player, &terminal),
            Signal { signal, by } => behind(Self::signal(&signal), by),
            Set { variable, value, by } => behind(Self::set(&variable, value), by),
            Run { timeline, root, parameters, by } => behind(started(Self::run(&timeline), root, parameters), by),
            Stop { run } => Self::stop(run),
            RunFlow { flow, root, parameters, by } => behind(started(Self::run_flow(&flow), root, parameters), by),
            Reply { reply, by } => behind(Self::reply(&reply), by),
            Talk { section, by } => behind(Self::talk(&section), by),
            Next { by } => behind(Self::next(), by),
            Choose { position, by } => behind(Self::choose(position as usize), by),
            Sense { agent, sensor, what, at } => Self::sense(&agent, &sensor, what, at),
            Finish { agent, success } => Self::finish(&agent, success),
            Tell { agent, fact, value } => Self::tell(&agent, &fact, value),
            Attach { agent, bay, part } => Self::attach(&agent, &bay, part.as_deref()),
            SetCore { agent, core } => Self::set_core(&agent, core.as_deref()),
            Connect { a, b, by } => behind(Self::connect(&a, &b), by),
            Disconnect { a, b, by } => behind(Self::disconnect(&a, &b), by),
            MoveEvidence { evidence, to, by } => behind(Self::move_evidence(&evidence, to), by),
            Cheat { mission, by } => behind(Self::cheat(&mission), by),
            Queue { player, minigame } => Self::queue(player, &minigame),
            Withdraw { player } => Self::withdraw(player),
            Vote { player, map } => Self::vote(player, &map),
            Hit { player, victim } => Self::hit(player, victim),
        }
    }
}
