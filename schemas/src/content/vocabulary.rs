//! The one `Condition` and the one `Effect`, which every system uses.

use throughline_derive::content;

use super::{
    Adjustment, Agent, Bay, Board, Comparison, Core, Door, Ending, Expression, Flow, FlowArgument, FlowState, Goal,
    Item, Level, Literal, MatchObjective, MatchTimer, Minigame, Mission, MissionStage, Node, Object, ObjectiveStatus,
    Parameter, Part, Phase, PlayerStatus, Quest, QuestStatus, Question, RuleSet, Script, Section, Signal, Sound,
    SpawnPoint, Tag, Team, TeamTest, Template, Timeline, TypedArgument, Variable, Vector, Volume, Whom, Winner,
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
    /// The match is in a phase.
    MinigamePhase(Phase),
    /// The player is in the match.
    PlayerInMinigame {
        /// Any match of this minigame will do.
        minigame: Option<Id<Minigame>>,
    },
    /// The player has a status in the match.
    PlayerStatus(PlayerStatus),
    /// Tests the player's score in the match.
    PlayerScore(Comparison),
    /// Tests a team's score in the match.
    TeamScore {
        /// With none, the player's own.
        team: Option<Id<Team>>,
        #[field(required)]
        is: Comparison,
    },
    /// Tests a variable that holds a whole number. With the scope `Instance`, each match has its own.
    Counter {
        counter: Id<Variable>,
        #[field(required)]
        is: Comparison,
    },
    /// Tests the match's round, which is 0 until a `SetRound`.
    CurrentRound(Comparison),
    /// Tests how many lives the player has left in the match.
    PlayerLives(Comparison),
    /// Tests who is on a team, or whether it leads.
    TeamCondition {
        /// With none, the player's own.
        team: Option<Id<Team>>,
        #[field(required)]
        test: TeamTest,
    },
    /// One of the match's timers has run out, and has not been started again.
    TimerElapsed(Id<MatchTimer>),
    /// One of the match's objectives has a status.
    ObjectiveStatus {
        objective: Id<MatchObjective>,
        #[field(required)]
        status: ObjectiveStatus,
    },
    /// One of the minigame's win conditions is met in the match.
    WinConditionMet,
    /// A question of an evidence board is solved just now.
    Solved(Id<Question>),
    /// All of an evidence board's questions have been solved at once.
    BoardWon(Id<Board>),
    /// A condition holds by an agent's facts.
    Believes { agent: Id<Agent>, condition: Box<Condition> },
    /// An agent is carrying out a plan for a goal.
    Pursues { agent: Id<Agent>, goal: Id<Goal> },
    /// One of an agent's bays holds a part.
    HasPart { agent: Id<Agent>, part: Id<Part> },
    /// An agent has a core.
    HasCore { agent: Id<Agent>, core: Id<Core> },
    /// The player is in a level.
    InLevel(Id<Level>),
    /// An object is neither hidden nor removed by an effect.
    IsShown(Id<Object>),
    /// A player, or something that it notices, is in a volume.
    Occupied(Id<Volume>),
    /// A volume notices an object in it.
    ObjectIn { object: Id<Object>, volume: Id<Volume> },
    /// All of a rule set's conditions hold.
    Meets { rule_set: Id<RuleSet>, arguments: Vec<TypedArgument> },
    /// A quest is under way, has ended in some way, or has not started.
    QuestIs {
        quest: Id<Quest>,
        #[field(required)]
        status: QuestStatus,
    },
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
        /// How many, as an expression, in place of the count.
        amount: Option<Expression>,
    },
    /// Takes from the player's inventory, down to none.
    TakeItem {
        item: Id<Item>,
        #[field(default = 1)]
        count: u32,
        /// How many, as an expression, in place of the count.
        amount: Option<Expression>,
    },
    /// Starts a quest that has not started yet, was abandoned, or is repeatable and has ended.
    StartQuest(Id<Quest>),
    /// Ends a quest that is under way, as a failure.
    FailQuest(Id<Quest>),
    /// Ends a quest that is under way, so that it can be started anew.
    AbandonQuest(Id<Quest>),
    /// Starts a run of a flow.
    RunFlow {
        flow: Id<Flow>,
        arguments: Vec<FlowArgument>,
        /// Effects for when it reaches an end state.
        then: Vec<Effect>,
    },
    /// Starts a conversation, in place of any that the party or the player is having. If that is locked, it waits.
    Talk(Id<Section>),
    /// Ends the player's own conversation, or else the party's, even if it is locked. With no player, it ends everyone's.
    EndTalk,
    /// Plays a section as a remark (a bark): over the game, and never during a conversation.
    Remark(Id<Section>),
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
    /// Asks the game to move the player to a spawn point of any level, crossing nothing on the way.
    Teleport(Id<SpawnPoint>),
    /// Makes a spawn point the one that the player returns to.
    SetCheckpoint(Id<SpawnPoint>),
    /// Teleports the player to their last checkpoint, or with none, to where the game begins.
    ReturnToCheckpoint,
    /// Asks the game to move every player, each to one of an object's children.
    SendPlayers(Operand),
    /// Makes the player let go of what they hold.
    Release,
    /// Asks the game to play a sound.
    PlaySound(Id<Sound>),
    /// Asks the game to run one of its own scripts.
    CallScript {
        script: Id<Script>,
        /// For the values that it takes with no names.
        arguments: Vec<Operand>,
        /// For its parameters.
        with: Vec<TypedArgument>,
    },
    /// Calls a rule set, a script or one of the game's functions as an expression would, such as `pay(5)`.
    Evaluate(Expression),
    /// Applies a rule set's effects if its conditions hold, and otherwise its rejected ones.
    Apply { rule_set: Id<RuleSet>, arguments: Vec<TypedArgument> },
    /// Shows an object again, or for the first time if the level has it as not visible.
    ShowObject(Id<Object>),
    /// Hides an object and all below it. They cannot be handled, stop nobody, and their volumes are off.
    HideObject(Id<Object>),
    /// As Hide object, but for good. In a prefab, `self` is the whole instance.
    RemoveObject(Id<Object>),
    /// Puts an object where another of its level is, at once.
    MoveObject { object: Id<Object>, to: Id<Object> },
    /// Makes a new copy of a prefab, unless as many as its spawner allows are there already.
    SpawnPrefab {
        /// An instance whose Copies is above 0. The copy has its arguments and its overrides.
        spawner: Id<Object>,
        /// An object of the same level to appear at, in place of the spawner.
        at: Option<Id<Object>>,
    },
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
    /// Applies effects for an agent, so that they can set its facts.
    Tell { agent: Id<Agent>, effects: Vec<Effect> },
    /// Puts a part in one of an agent's bays, in place of any that is there.
    Attach {
        agent: Id<Agent>,
        bay: Id<Bay>,
        /// With none, the bay is emptied.
        part: Option<Id<Part>>,
    },
    /// Gives an agent a core, in place of any that it has.
    SetCore {
        agent: Id<Agent>,
        /// With none, its core is taken out.
        core: Option<Id<Core>>,
    },
    /// Gives an agent back the parts and the core that it began with, and makes it forget all else.
    Repair(Id<Agent>),
    /// Lets an agent sense and plan.
    Wake(Id<Agent>),
    /// Stops an agent from sensing and planning.
    Sleep(Id<Agent>),
    /// Asks the game to have the agent carry the object that it last acted on.
    PickUp,
    /// Asks the game to have the agent put down what it carries.
    PutDown,
    /// Makes a noise for microphones, where the agent is, or else the source object, or else the player.
    Noise {
        #[field(default = 1.0, range = 0.0..=f64::INFINITY)]
        loudness: f64,
    },
    /// Puts the player in a minigame's queue, and takes them out of any other.
    JoinMinigameQueue(Id<Minigame>),
    /// Takes the player out of their queue, or out of their match.
    LeaveMinigameQueue,
    /// Casts the queued player's vote for a map, such as `castle` or `castle/night`.
    VoteForMap(String),
    /// Opens a match for the queue now, if it has enough players, by the votes so far.
    StartQueuedMinigame(Id<Minigame>),
    /// Opens a match for the player, with no vote. It waits for enough players, and takes them from the queue.
    StartMinigame {
        minigame: Id<Minigame>,
        /// Such as `castle` or `castle/night`. If empty, the first that is free.
        map: String,
    },
    /// Moves the match on to a later phase. Nothing else makes it ACTIVE, and this does only while it is STARTING.
    SetMinigamePhase(Phase),
    /// Ends the match: items are restored, and rewards are given.
    EndMinigame { winner: Winner },
    /// Cleans up the match's map and lets its players go. A match that has not ended gives no rewards.
    ResetMinigame,
    /// Begins a round, with its timer. Going past the last round ends it.
    SetRound(Adjustment),
    /// Applies effects for each player of the match in turn.
    ForEachPlayer(Vec<Effect>),
    /// Moves the player to a team.
    AssignTeam {
        /// With none, the smallest.
        team: Option<Id<Team>>,
    },
    /// Changes the player's status in the match.
    SetPlayerStatus(PlayerStatus),
    /// Changes a score. A player's points count for their team too.
    ModifyScore {
        of: Whom,
        #[field(required)]
        by: Adjustment,
    },
    /// Gives points to the opponent who last hit the player, if there is one.
    AwardKillScore {
        #[field(default = 1)]
        points: u32,
    },
    /// Sets every score of the match to 0.
    ResetScores,
    /// Changes the player's lives. With none left they are eliminated, and with one more they play again.
    ModifyLives(Adjustment),
    /// Changes a variable that holds a whole number. With the scope `Instance`, each match has its own.
    ModifyCounter {
        counter: Id<Variable>,
        #[field(required)]
        by: Adjustment,
    },
    /// Starts one of the match's timers from its full length.
    StartTimer(Id<MatchTimer>),
    /// Stops one of the match's timers before it runs out.
    StopTimer(Id<MatchTimer>),
    /// Changes the status of one of the match's objectives.
    SetObjectiveStatus {
        objective: Id<MatchObjective>,
        #[field(required)]
        status: ObjectiveStatus,
    },
    /// Changes the progress of an active objective, which completes it at what it needs.
    ModifyObjectiveProgress {
        objective: Id<MatchObjective>,
        #[field(required)]
        by: Adjustment,
    },
    /// Says where players of the match respawn. A player's own comes before their team's, and that before everyone's.
    SetSpawnPoint { of: Whom, spawn_point: Id<SpawnPoint> },
    /// Sends the player to their spawn point in the match.
    RespawnPlayer,
    /// Shows a message to players of the match.
    SendMinigameMessage {
        #[field(default = Whom::Everyone)]
        to: Whom,
        #[field(shown)]
        text: String,
    },
    /// Keeps a copy of the player's items, unless one is kept already.
    SaveInventory,
    /// Gives the player the items that were saved, in place of those that they have.
    RestoreInventory,
    /// Takes all of the player's items.
    ClearInventory,
    /// Spawns a pickup, which goes to the first player of the match who enters one of its template's volumes.
    SpawnItem {
        item: Id<Item>,
        #[field(default = 1)]
        count: u32,
        template: Id<Template>,
        at: Id<SpawnPoint>,
    },
    /// Spawns an object that the game is to bring to life, for as long as the match lasts.
    SpawnNpc {
        template: Id<Template>,
        at: Id<SpawnPoint>,
        /// The team that it fights for.
        team: Option<Id<Team>>,
    },
    /// Spawns an object, and asks the game to seat the player on it until they respawn or the match is over.
    MountPlayer { template: Id<Template>, at: Id<SpawnPoint> },
    /// Asks the game to fill a volume with blocks until the match is over.
    PlaceBlocks {
        volume: Id<Volume>,
        /// The game's own name for the kind of block. If empty, those that were placed are removed.
        block: String,
    },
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
