//! The one state machine that quests, flows and missions compile to.

use std::collections::BTreeSet;
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{
    self, Flow, MissionStage, Object, Outcome, Owner, Quest, QuestStatus, Reply, Signal, Volume,
};
use throughline_schemas::id::Kind;

use super::{Access, Block, Call, Guard, Ix, Parameter, Resource, Table};
use crate::Cause;

#[derive(Debug, Default)]
pub struct Machines {
    pub quests: Table<Quest, Machine>,
    pub flows: Table<Flow, Machine>,
    pub missions: Table<content::Mission, Mission>,
    /// The quests whose progress an expression reads.
    pub(crate) counted: BTreeSet<Graph>,
    /// Whether any flow can wait for the game.
    pub awaits_replies: bool,
}

/// Names a machine. Their order is the one in which transitions are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Graph {
    Quest(Ix<Quest>),
    Flow(Ix<Flow>),
    Mission(Ix<content::Mission>),
}

impl Graph {
    pub fn new(kind: Kind, position: usize) -> Option<Self> {
        match kind {
            Kind::Quest => Some(Self::Quest(Ix::new(position))),
            Kind::Flow => Some(Self::Flow(Ix::new(position))),
            Kind::Mission => Some(Self::Mission(Ix::new(position))),
            _ => None,
        }
    }

    pub fn parts(self) -> (Kind, usize) {
        match self {
            Self::Quest(quest) => (Kind::Quest, quest.position()),
            Self::Flow(flow) => (Kind::Flow, flow.position()),
            Self::Mission(mission) => (Kind::Mission, mission.position()),
        }
    }

    pub(crate) fn resource(self) -> Resource {
        match self {
            Self::Quest(quest) => Resource::Quest(quest),
            Self::Flow(flow) => Resource::Flow(flow),
            Self::Mission(mission) => Resource::Mission(mission),
        }
    }
}

#[derive(Debug)]
pub struct Machine {
    pub id: Arc<str>,
    pub title: Arc<str>,
    pub cause: Cause,
    pub owner: Owner,
    pub start: Option<Ix<State>>,
    pub automatic: bool,
    pub rules: QuestRules,
    pub parameters: Vec<Parameter>,
    pub states: Table<State>,
    /// What it depends on and changes, apart from its guards and effects.
    pub access: Access,
}

/// What only a quest has.
#[derive(Debug, Default)]
pub struct QuestRules {
    pub description: Arc<str>,
    pub repeatable: bool,
    pub can_be_abandoned: bool,
}

/// A way for a quest to end that is none of its nodes. Each is a state, and they come last, in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EarlyEnd {
    Failed,
    /// By an effect, and so as the story intends.
    Abandoned,
    /// By the player's own wish, which a proof does not take for finishing it.
    GivenUp,
}

impl EarlyEnd {
    pub const ALL: [Self; 3] = [Self::Failed, Self::Abandoned, Self::GivenUp];

    /// Its state's id. No node can have such a one.
    pub fn id(self) -> &'static str {
        match self {
            Self::Failed => "(failed)",
            Self::Abandoned => "(abandoned)",
            Self::GivenUp => "(given up)",
        }
    }
}

impl Machine {
    /// The states that the author drew.
    pub fn drawn_states(&self) -> impl Iterator<Item = (Ix<State>, &State)> {
        self.states.iter().filter(|(_, state)| state.early.is_none())
    }

    /// Whether starting it at that state begins it anew.
    pub fn restarts_from(&self, state: Ix<State>) -> bool {
        let state = &self.states[state];
        state.quest_status() == QuestStatus::Abandoned || (self.rules.repeatable && state.ends.is_some())
    }

    /// Whether it is a node that the author made a failure, and that there is no trying again from.
    pub fn is_a_final_failure(&self, state: &State) -> bool {
        state.ends == Some(Outcome::Failure) && state.early.is_none() && !self.rules.repeatable
    }

    pub fn state(&self, id: &str) -> Option<Ix<State>> {
        self.states.iter().find(|(_, state)| *state.id == *id).map(|(index, _)| index)
    }
}

#[derive(Debug)]
pub struct State {
    pub id: Arc<str>,
    pub cause: Cause,
    pub ends: Option<Outcome>,
    pub early: Option<EarlyEnd>,
    /// What reaching it writes in the journal.
    pub journal: Option<Arc<str>>,
    pub on_enter: Ix<Block>,
    pub on_exit: Option<Ix<Block>>,
    pub plays: Option<Call>,
    pub tasks: Vec<Task>,
    pub transitions: Vec<Transition>,
}

impl State {
    pub fn quest_status(&self) -> QuestStatus {
        match (self.ends, self.early) {
            (_, Some(EarlyEnd::Abandoned | EarlyEnd::GivenUp)) => QuestStatus::Abandoned,
            (Some(Outcome::Failure), _) => QuestStatus::Failed,
            (Some(Outcome::Success), _) => QuestStatus::Succeeded,
            (None, _) => QuestStatus::Active,
        }
    }

    /// The replies that its transitions wait for.
    pub fn replies(&self) -> impl Iterator<Item = Ix<Reply>> {
        let reply = |transition: &Transition| match transition.awaits {
            Awaited::Reply(reply) => Some(reply),
            _ => None,
        };
        let is_first = move |(position, wanted): &(usize, _)| {
            !self.transitions[..*position].iter().any(|it| reply(it) == Some(*wanted))
        };
        let all = self.transitions.iter().enumerate().filter_map(move |(position, it)| Some((position, reply(it)?)));
        all.filter(is_first).map(|(_, reply)| reply)
    }
}

impl From<MissionStage> for Ix<State> {
    fn from(stage: MissionStage) -> Self {
        Self::new(stage as usize)
    }
}

/// A quest's task, or a mission's objective. One count runs through all of its stages.
#[derive(Debug)]
pub struct Task {
    pub id: Arc<str>,
    /// Never empty.
    pub stages: Vec<Stage>,
    /// An objective's count is how many of these hold.
    pub parts: Vec<Ix<Guard>>,
    /// Positions among its state's tasks.
    pub depends_on: Vec<usize>,
    pub optional: bool,
    /// It goes on watching once it is complete.
    pub reopens: bool,
    pub on_complete: Option<Ix<Block>>,
}

#[derive(Debug)]
pub struct Stage {
    pub text: Arc<str>,
    pub signal: Option<Ix<Signal>>,
    pub watch: Option<Watch>,
    pub needed: u32,
    pub landmarks: Vec<Landmark>,
}

/// A condition that a task waits for, and how its count follows from that.
#[derive(Clone, Copy, Debug)]
pub struct Watch {
    pub guard: Ix<Guard>,
    pub measure: Measure,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// 1 if it holds.
    Whole,
    /// The left side of its comparison.
    Amount,
    /// How many of its parts hold.
    Parts,
}

#[derive(Clone, Copy, Debug)]
pub enum Landmark {
    Object(Ix<Object>),
    Volume(Ix<Volume>),
    Character(Ix<content::Character>),
}

impl Task {
    /// The conditions that its count follows.
    pub fn guards(&self) -> impl Iterator<Item = Ix<Guard>> {
        self.parts.iter().copied().chain(self.stages.iter().filter_map(|stage| Some(stage.watch?.guard)))
    }

    pub fn needed(&self) -> u32 {
        self.stages.iter().fold(0, |sum, stage| sum.saturating_add(stage.needed))
    }

    /// The stage that the task is in at a count, and how far into it. A complete task stays in its last.
    pub fn stage(&self, mut count: u32) -> (&Stage, u32) {
        let last = self.stages.len() - 1;
        for stage in &self.stages[..last] {
            if count < stage.needed {
                return (stage, count);
            }
            count -= stage.needed;
        }
        (&self.stages[last], count)
    }
}

#[derive(Debug)]
pub struct Transition {
    pub to: Ix<State>,
    pub cause: Cause,
    /// How long its state must have been active.
    pub after: Time,
    pub awaits: Awaited,
    pub guard: Option<Ix<Guard>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Awaited {
    Nothing,
    Tasks,
    Timeline,
    Reply(Ix<Reply>),
}

/// What a mission has beyond its life cycle.
#[derive(Debug)]
pub struct Mission {
    pub machine: Machine,
    pub last_stage: MissionStage,
    /// The objects that stay where they are once they are used.
    pub pieces: Vec<Ix<Object>>,
    /// The seal, and the object at which it comes to rest.
    pub seal: Option<(Ix<Object>, Ix<Object>)>,
    /// Its corrupt room, and the groups of poses there and back.
    pub room: Option<(Arc<str>, [Ix<Object>; 2])>,
    pub has_doors: bool,
    pub cheat: bool,
}

impl Machines {
    pub fn get(&self, graph: Graph) -> &Machine {
        match graph {
            Graph::Quest(quest) => &self.quests[quest],
            Graph::Flow(flow) => &self.flows[flow],
            Graph::Mission(mission) => &self.missions[mission].machine,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Graph, &Machine)> {
        let quests = self.quests.iter().map(|(quest, machine)| (Graph::Quest(quest), machine));
        let flows = self.flows.iter().map(|(flow, machine)| (Graph::Flow(flow), machine));
        quests.chain(flows).chain(self.missions.iter().map(|(index, it)| (Graph::Mission(index), &it.machine)))
    }
}
