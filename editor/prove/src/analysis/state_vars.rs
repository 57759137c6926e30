//! What rules read and write: the compiler's resources, as coarse as the search can tell them apart.

use std::collections::BTreeSet;

use throughline_runtime::internal::{Compiled, Expr, Graph, Ix, Resource, Slot};
use throughline_schemas::content::{Agent, Asset, Object, Owner, Reply, Scope, Signal, Timeline};

pub type StateVars = BTreeSet<StateVar>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StateVar {
    Slot(Ix<Slot>),
    Machine(Graph),
    Signal(Ix<Signal>),
    Reply(Ix<Reply>),
    Timeline(Ix<Timeline>),
    /// What players hold, and where it lies when they do not.
    Hands,
    /// Where players are.
    Positions,
    /// The doors that can close, the conditions of links, and where movers are.
    Ways,
    /// The doors that only ever open.
    Openings,
    /// Where a timeline or an effect has put an object that bears a volume or something to handle.
    Place(Ix<Object>),
    /// Who is in the game.
    Players,
    Carriers,
    Matches,
    Talk,
    /// Its mind, its parts and its facts.
    Agent(Ix<Agent>),
    /// The facts of whichever agent some code is for. A rule has those agents in its place.
    Host,
    /// What agents carry.
    Loads,
    /// Where agents have taken what they picked up.
    Carried,
    Strings,
    /// The deadlines that are pending.
    Time,
    /// Time passes.
    Clock,
    /// Anything is done at all, which gives a transition that goes by chance another try.
    AnyStep,
    /// Rolls, and the answers of the game's functions.
    Chance,
    /// The declared ending that has been reached.
    Ending,
    /// Whether some match has come to its result.
    Result,
}

impl StateVar {
    /// `None` for what is the same all through a proof, and for what nothing can read.
    pub fn of(program: &Compiled, resource: Resource) -> Option<Self> {
        Some(match resource {
            Resource::Slot(slot) => match program.slots[slot].scope {
                Scope::World | Scope::Player => Self::Slot(slot),
                Scope::Instance => Self::Matches,
                Scope::Agent => Self::Host,
            },
            Resource::Signal(signal) => Self::Signal(signal),
            Resource::Quest(quest) => Self::Machine(Graph::Quest(quest)),
            Resource::Flow(flow) => Self::Machine(Graph::Flow(flow)),
            Resource::Mission(mission) => Self::Machine(Graph::Mission(mission)),
            Resource::Reply(reply) => Self::Reply(reply),
            Resource::Timeline(timeline) => Self::Timeline(timeline),
            Resource::Ending(_) => Self::Ending,
            Resource::Function(_) | Resource::Chance => Self::Chance,
            Resource::Section(_) | Resource::AnySection => Self::Talk,
            Resource::Agent(agent) => Self::Agent(agent),
            Resource::OwnAgent => Self::Host,
            Resource::Carried => Self::Loads,
            Resource::Hands => Self::Hands,
            Resource::Positions => Self::Positions,
            Resource::Carriers => Self::Carriers,
            Resource::Matches | Resource::Phase(_) | Resource::Round => Self::Matches,
            Resource::Players => Self::Players,
            Resource::Remark(_) => return None,
        })
    }

    pub fn is_of_agents(self) -> bool {
        matches!(self, Self::Agent(_) | Self::Host | Self::Loads)
    }

    /// The state whose one rule stands for all of an asset's code. `None` for an asset that has no code, or whose hooks
    /// and transitions are each a rule.
    pub fn of_asset(program: &Compiled, asset: &Asset) -> Option<Self> {
        match asset {
            Asset::Timeline(timeline) => program.find(&timeline.id).map(Self::Timeline),
            Asset::Dialogue(_) => Some(Self::Talk),
            Asset::Minigame(_) => Some(Self::Matches),
            Asset::Board(_) => Some(Self::Strings),
            Asset::Agent(_) | Asset::Core(_) | Asset::Part(_) => Some(Self::Host),
            Asset::Level(_)
            | Asset::Prefab(_)
            | Asset::RuleSet(_)
            | Asset::Quest(_)
            | Asset::Flow(_)
            | Asset::Missions(_) => None,
            Asset::Project(_)
            | Asset::Declarations(_)
            | Asset::Translation(_)
            | Asset::Playtest(_)
            | Asset::Character(_)
            | Asset::VoiceOver(_)
            | Asset::Model(_) => None,
        }
    }

    /// What an expression reads, if that is only the world's values and the party's quests and missions.
    pub fn plainly_read(program: &Compiled, expr: &Expr) -> Option<StateVars> {
        let machine = |graph| {
            let is_plain = program.machines.get(graph).owner == Owner::Party && !matches!(graph, Graph::Flow(_));
            if is_plain { Some(StateVars::from([Self::Machine(graph)])) } else { None }
        };
        match expr {
            Expr::Slot(slot) if program.slots[*slot].scope == Scope::World => Some([Self::Slot(*slot)].into()),
            Expr::At(graph, _) => machine(*graph),
            Expr::QuestIs(quest, _) => machine(Graph::Quest(*quest)),
            Expr::Reached(mission, _) => machine(Graph::Mission(*mission)),
            Expr::Formula(formula) => Self::plainly_read(program, &program.formulas[*formula].expr),
            Expr::Constant(_) | Expr::Not(_) | Expr::All(_) | Expr::Any(_) | Expr::Binary(..) => {
                let mut reads = StateVars::new();
                for operand in expr.parts() {
                    reads.extend(Self::plainly_read(program, operand)?);
                }
                Some(reads)
            }
            _ => None,
        }
    }
}
