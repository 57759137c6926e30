//! The one `Condition` and the one `Effect`, which every system uses.

use throughline_derive::content;

use super::{
    Door, Ending, Expression, Flow, FlowArgument, FlowState, Item, Literal, Mission, MissionStage, Node, Object,
    Parameter, Quest, Script, Signal, Sound, SpawnPoint, Tag, Template, Timeline, Variable, Vector, Volume,
};
use crate::Time;
use crate::id::Id;

#[content]
pub enum Condition {
    /// Anything that is true or false, such as `evilness >= 3 and not has_tag(forgiven)`.
    Expression(Expression),
    /// The world, or the player, has a tag.
    HasTag(Id<Tag>),
    /// The player carries at least so many of an item.
    HasItem {
        item: Id<Item>,
        #[field(default = 1)]
        count: u32,
    },
    /// A quest is at one of its nodes.
    QuestAt { quest: Id<Quest>, node: Id<Node> },
    /// A run of a flow is in one of its states.
    FlowAt { flow: Id<Flow>, state: Id<FlowState> },
    /// A mission is at a stage.
    MissionAt { mission: Id<Mission>, stage: MissionStage },
    /// A mission is at a stage, or past it.
    MissionReached { mission: Id<Mission>, stage: MissionStage },
    /// A door is locked.
    DoorLocked(Id<Door>),
    /// The player has an object in their hand.
    Holding(Id<Object>),
    /// Every one of these holds.
    All(Vec<Condition>),
    /// At least one of these holds.
    Any(Vec<Condition>),
    /// This does not hold.
    Not(Box<Condition>),
}

#[content]
pub enum Effect {
    /// Tells quests that something happened.
    RaiseSignal(Id<Signal>),
    /// Takes back one count of a signal from the active tasks.
    RevertSignal(Id<Signal>),
    /// Starts a timeline.
    RunTimeline {
        timeline: Id<Timeline>,
        /// The object under which its tracks look for names, in place of the timeline's own root.
        root: Option<Id<Object>>,
        arguments: Vec<Argument>,
        /// Effects for when it reaches its end.
        then: Vec<Effect>,
    },
    /// Stops every run of a timeline.
    StopTimeline(Id<Timeline>),
    /// Gives a variable the value of an expression.
    SetVariable { variable: Id<Variable>, to: Expression },
    /// Gives the world, or the player, a tag.
    AddTag(Id<Tag>),
    /// Takes a tag from the world, or the player.
    RemoveTag(Id<Tag>),
    /// Adds to the player's inventory.
    GiveItem {
        item: Id<Item>,
        #[field(default = 1)]
        count: u32,
    },
    /// Takes from the player's inventory, down to none.
    TakeItem {
        item: Id<Item>,
        #[field(default = 1)]
        count: u32,
    },
    /// Starts a quest that has not started yet.
    StartQuest(Id<Quest>),
    /// Starts a run of a flow.
    RunFlow {
        flow: Id<Flow>,
        arguments: Vec<FlowArgument>,
        /// Effects for when it reaches an end state.
        then: Vec<Effect>,
    },
    /// Starts a mission that is available.
    StartMission(Id<Mission>),
    /// Finishes a mission that allows cheats.
    CheatMission(Id<Mission>),
    /// Locks a door.
    LockDoor(Id<Door>),
    /// Unlocks a door.
    UnlockDoor(Id<Door>),
    /// Turns a volume on. Players within it enter it.
    EnableVolume(Id<Volume>),
    /// Turns a volume off. Players within it exit it.
    DisableVolume(Id<Volume>),
    /// Turns on every volume with a tag, such as `arena` or `map=castle`.
    EnableTagged(String),
    /// Turns off every volume with a tag, such as `arena` or `map=castle`.
    DisableTagged(String),
    /// Asks the game to move the player to a spawn point, crossing nothing on the way.
    Teleport(Id<SpawnPoint>),
    /// Asks the game to move every player, each to one of an object's children.
    SendPlayers(Operand),
    /// Makes the player let go of what they hold.
    Release,
    /// Asks the game to play a sound.
    PlaySound(Id<Sound>),
    /// Asks the game to run one of its own scripts.
    CallScript { script: Id<Script>, arguments: Vec<Operand> },
    /// Makes a new object from a template.
    Spawn {
        template: Id<Template>,
        position: Vector,
        /// Among a timeline's start effects: the parameter that is to hold the new object.
        into: Option<Id<Parameter>>,
    },
    /// Removes the spawned object that a timeline's parameter holds.
    Despawn(Id<Parameter>),
    /// Removes the spawned object that set this off, such as the one whose volume was entered.
    DespawnSource,
    /// Among a timeline's start effects: changes one of its parameters.
    SetParameter { parameter: Id<Parameter>, to: Operand },
    /// Chooses between two lists of effects.
    If { condition: Condition, then: Vec<Effect>, otherwise: Vec<Effect> },
    /// Applies effects later, for the same player.
    After {
        #[field(required, default = Time::from_millis(1000))]
        delay: Time,
        effects: Vec<Effect>,
    },
    /// Reaches one of the game's endings.
    EndGame(Id<Ending>),
}

/// A value for one of a timeline's parameters.
#[content]
pub struct Argument {
    pub parameter: Id<Parameter>,
    #[field(required)]
    pub value: Operand,
}

#[content]
pub enum Operand {
    /// A fixed value.
    Value(Literal),
    /// Worked out when it is needed. Within a timeline or a flow, the name of one of its parameters passes that on.
    Expression(Expression),
    /// The object that set this off: a volume's parent, the object that was handled, or a timeline's root.
    Source,
}
