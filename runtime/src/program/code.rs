//! Compiled conditions and effects, and what they can read and write.

use std::collections::BTreeSet;
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{
    Agent, Ending, Flow, Formula, Function, Level, Mission, MissionStage, Object, Part, Phase, Quest, QuestStatus,
    Reply, Script, Section, Signal, SpawnPoint, Template, Timeline, ValueType,
};
use throughline_schemas::expression::Operator;

use super::{AgentReading, EarlyEnd, Graph, Ix, MatchOp, QueueOp, Reading, Refit, SectionReading, Slot, State, Target};
use crate::save::Address;
use crate::{Cause, Value};

/// Something that a condition or an effect can depend on, or change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Resource {
    Slot(Ix<Slot>),
    Signal(Ix<Signal>),
    Quest(Ix<Quest>),
    Flow(Ix<Flow>),
    Mission(Ix<Mission>),
    Reply(Ix<Reply>),
    Timeline(Ix<Timeline>),
    Ending(Ix<Ending>),
    Function(Ix<Function>),
    /// Starting a section writes it, and asking about one reads it.
    Section(Ix<Section>),
    /// Asking about a section whose id is computed reads this, and ending a conversation writes it.
    AnySection,
    /// Playing a section as a remark writes it. Nothing can read it.
    Remark(Ix<Section>),
    /// Its parts, its core, and what it is doing.
    Agent(Ix<Agent>),
    /// The agent that it is for: the values in its sockets, and what it last acted on.
    OwnAgent,
    Players,
    /// What players hold, and where objects have been put.
    Hands,
    /// Where players are, and in which levels.
    Positions,
    /// What agents carry.
    Carried,
    /// The spawned objects that carry volumes.
    Carriers,
    /// Every minigame's queue and matches.
    Matches,
    /// The part of that which is a match's reaching a phase.
    Phase(Phase),
    /// The part of that which is a match's round.
    Round,
    Chance,
}

#[derive(Clone, Debug, Default)]
pub struct Access {
    pub reads: BTreeSet<Resource>,
    pub writes: BTreeSet<Resource>,
    /// It touches something that each player has, so it makes no sense without a player.
    pub needs_player: bool,
    /// It is about a match: that of its volume, or else its player's.
    pub(crate) needs_match: bool,
    /// The agents whose own facts it touches. `None` is whichever it is run for.
    pub hosts: BTreeSet<Option<Ix<Agent>>>,
}

impl Access {
    /// Whether working it out again rolls no dice and asks the game nothing.
    pub fn is_steady(&self) -> bool {
        !self.reads.iter().any(|read| matches!(read, Resource::Chance | Resource::Function(_)))
    }

    pub fn include(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.hosts.extend(&other.hosts);
        self.needs_player |= other.needs_player;
        self.needs_match |= other.needs_match;
    }
}

/// A list of effects.
#[derive(Debug)]
pub struct Block {
    pub cause: Cause,
    pub ops: Vec<Op>,
    /// Includes what it sets up for later, such as delayed effects.
    pub access: Access,
}

impl Op {
    /// The effects directly within it that apply at once.
    pub fn within(&self) -> impl Iterator<Item = &Self> {
        let lists: [&[Self]; 2] = match self {
            Self::If(_, then, otherwise) => [then, otherwise],
            Self::Match(MatchOp::ForEachPlayer(ops)) | Self::Tell(_, ops) => [ops, &[]],
            _ => [&[], &[]],
        };
        lists.into_iter().flatten()
    }

    /// The effects that it puts off.
    pub fn later(&self) -> Option<Ix<Block>> {
        match self {
            Self::After(_, block) => Some(*block),
            Self::Run { then, .. } | Self::RunFlow { then, .. } => *then,
            _ => None,
        }
    }

    /// The expressions that it works out itself.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Set(_, expr)
            | Self::Evaluate(expr)
            | Self::SendPlayers(expr)
            | Self::Despawn(expr)
            | Self::Return(expr)
            | Self::SetParameter(.., expr)
            | Self::If(expr, ..) => vec![expr],
            Self::Run { call: Call { arguments, .. }, .. } | Self::RunFlow { arguments, .. } => {
                arguments.iter().map(|(_, expr)| expr).collect()
            }
            Self::Script(_, arguments) => arguments.iter().collect(),
            Self::Match(
                MatchOp::Round(by) | MatchOp::Score(_, by) | MatchOp::Lives(by) | MatchOp::ObjectiveProgress(_, by),
            ) => vec![by.amount()],
            _ => Vec::new(),
        }
    }
}

impl Block {
    /// Each of its effects, within branches and loops too, but not what is put off, which is a block of its own.
    pub fn all_ops(&self) -> impl Iterator<Item = &Op> {
        let mut open = Vec::from_iter(&self.ops);
        std::iter::from_fn(move || open.pop().inspect(|op| open.extend(op.within())))
    }
}

/// A list of effects that waits for a delay or for a run's end. It has no id, so a save game finds it by these.
#[derive(Debug)]
pub struct Deferred {
    pub block: Ix<Block>,
    /// The nearest record around it that has an id.
    pub owner: Address,
    /// Of the effects as written.
    pub fingerprint: u64,
}

/// A condition.
#[derive(Debug)]
pub struct Guard {
    pub cause: Cause,
    pub expr: Expr,
    pub access: Access,
}

#[derive(Clone, Debug)]
pub enum Expr {
    Constant(Value),
    Slot(Ix<Slot>),
    Formula(Ix<Formula>),
    Parameter(usize),
    /// By its position among that part's.
    Socket(Ix<Part>, usize),
    /// Where what was sensed as a fact was.
    Sighting(Ix<Slot>),
    Agent(Ix<Agent>, AgentReading),
    Believes(Ix<Agent>, Box<Expr>),
    Source,
    At(Graph, Ix<State>),
    Reached(Ix<Mission>, MissionStage),
    /// How many of a quest's tasks are complete.
    Progress(Ix<Quest>),
    QuestIs(Ix<Quest>, QuestStatus),
    /// A mission has taken that piece, key or seal, or had that target clicked.
    Used(Ix<Mission>, Ix<Object>),
    Cloned(Ix<Mission>),
    /// Nothing keeps the players from a mission's corrupt room.
    Free(Ix<Mission>),
    Holding(Ix<Object>),
    InLevel(Ix<Level>),
    Match(Reading),
    Section(SectionReading, Target),
    /// The second if the first holds, and otherwise the third.
    Pick(Box<[Expr; 3]>),
    /// What a case stands for.
    Raw(Box<Expr>, Arc<[(Value, Value)]>),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    BuiltIn(BuiltIn, Vec<Expr>),
    Ask(Ix<Function>, Vec<Expr>),
}

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    /// The expressions directly within it.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Not(inner)
            | Self::Believes(_, inner)
            | Self::Raw(inner, _)
            | Self::Section(_, Target::Computed(inner)) => std::slice::from_ref(inner),
            Self::All(parts) | Self::Any(parts) | Self::BuiltIn(_, parts) | Self::Ask(_, parts) => parts,
            Self::Binary(_, sides) => &**sides,
            Self::Pick(parts) => &**parts,
            Self::Constant(_)
            | Self::Slot(_)
            | Self::Formula(_)
            | Self::Parameter(_)
            | Self::Socket(..)
            | Self::Sighting(_)
            | Self::Agent(..)
            | Self::Source
            | Self::At(..)
            | Self::Reached(..)
            | Self::Progress(_)
            | Self::QuestIs(..)
            | Self::Used(..)
            | Self::Cloned(_)
            | Self::Free(_)
            | Self::Holding(_)
            | Self::InLevel(_)
            | Self::Match(_)
            | Self::Section(_, Target::Section(_)) => &[],
        }
    }

    pub fn constant(value: impl Into<Value>) -> Self {
        Self::Constant(value.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuiltIn {
    Min,
    Max,
    Abs,
    Floor,
    Ceil,
    Round,
    RoundEven,
    RoundTo,
    Trunc,
    Number,
    Dice,
    Between,
    Random,
    PlayerCount,
}

#[derive(Debug)]
pub enum Op {
    Set(Ix<Slot>, Expr),
    Signal {
        signal: Ix<Signal>,
        reverted: bool,
    },
    Run {
        call: Call,
        then: Option<Ix<Block>>,
    },
    /// Runs a timeline with the source as its root.
    Cue(Ix<Timeline>),
    Stop(Ix<Timeline>),
    StartQuest(Ix<Quest>),
    EndQuest(Ix<Quest>, EarlyEnd),
    RunFlow {
        flow: Ix<Flow>,
        arguments: Vec<(usize, Expr)>,
        then: Option<Ix<Block>>,
    },
    Talk(Ix<Section>),
    EndTalk,
    Remark(Ix<Section>),
    Evaluate(Expr),
    StartMission(Ix<Mission>),
    Cheat(Ix<Mission>),
    CloneRoom(Ix<Mission>),
    /// Gives a mission what the player holds, to rest at an object.
    Place(Ix<Mission>, Ix<Object>),
    /// Marks a mission's target as clicked.
    Mark(Ix<Mission>, Ix<Object>),
    SendPlayers(Expr),
    Sound {
        sound: Arc<str>,
        gain: f64,
    },
    Script(Ix<Script>, Vec<Expr>),
    Spawn {
        template: Ix<Template>,
        position: [f32; 3],
        into: Option<usize>,
    },
    Despawn(Expr),
    Teleport(Ix<SpawnPoint>),
    /// Teleports the player to the spawn point at that position, if there is one.
    Return(Expr),
    /// Puts the first object where the second is.
    Move(Ix<Object>, Ix<Object>),
    /// Brings in the first of a spawner's copies that is not there, perhaps at another object.
    SpawnCopy(Ix<Object>, Option<Ix<Object>>),
    Release,
    SetParameter(usize, ValueType, Expr),
    If(Expr, Vec<Op>, Vec<Op>),
    After(Time, Ix<Block>),
    End(Ix<Ending>),
    Tell(Ix<Agent>, Vec<Op>),
    Refit(Ix<Agent>, Refit),
    Carry(bool),
    Noise(f64),
    Inventory(InventoryOp),
    Queue(QueueOp),
    Match(MatchOp),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InventoryOp {
    Save,
    Restore,
    Clear,
}

/// A timeline with what one caller gives it.
#[derive(Clone, Debug)]
pub struct Call {
    pub timeline: Ix<Timeline>,
    pub root: Option<Ix<Object>>,
    pub arguments: Vec<(usize, Expr)>,
}
