//! What a play can bring about: the content that it reaches, and the progress that it makes.

use std::sync::Arc;

use throughline_runtime::internal::{Compiled, Graph, Verdict};
use throughline_runtime::{Event, MatchChange, Value};
use throughline_schemas::content::{Door, Item, Signal, Tag, Variable};
use throughline_schemas::id::Kind;

use crate::analysis::StateVar;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Milestone {
    Ending(Arc<str>),
    /// A quest, a flow or a mission, and its node, state or stage.
    State(Kind, Arc<str>, Arc<str>),
    Section(Arc<str>),
    Line(Arc<str>),
    /// With its volume or its object first.
    Hook(Arc<str>, Arc<str>),
    /// A player has entered it.
    Volume(Arc<str>),
    Opening(Arc<str>),
    Grab(Arc<str>),
    Item(Arc<str>),
    Tag(Arc<str>),
    /// A variable became true.
    Flag(Arc<str>),
    Signal(Arc<str>),
    /// A match of a minigame reached a phase.
    Phase(Arc<str>, &'static str),
}

impl Milestone {
    pub fn of(event: &Event) -> Option<Self> {
        Some(match event {
            Event::Ending { ending, .. } => Self::Ending(ending.clone()),
            Event::QuestNode { quest, node, .. } => Self::State(Kind::Quest, quest.clone(), node.clone()),
            Event::FlowState { flow, state, .. } => Self::State(Kind::Flow, flow.clone(), state.clone()),
            Event::MissionStage { mission, stage, .. } => Self::State(Kind::Mission, mission.clone(), stage.clone()),
            Event::Section { section, .. } => Self::Section(section.clone()),
            Event::Line { line, .. } | Event::Chose { line, .. } => Self::Line(line.id.clone()),
            Event::Hook { owner, hook, verdict: Verdict::Fired, .. } => Self::Hook(owner.clone(), hook.clone()),
            Event::Entered { volume, .. } => Self::Volume(volume.clone()),
            Event::Door { door, locked: false, .. } => Self::Opening(door.clone()),
            Event::Grabbed { object, .. } => Self::Grab(object.clone()),
            Event::Item { item, count: 1.., .. } => Self::Item(item.clone()),
            Event::Tag { tag, present: true, .. } => Self::Tag(tag.clone()),
            Event::Variable { variable, value: Value::Bool(true), .. } => Self::Flag(variable.clone()),
            Event::Signal { signal, reverted: false, .. } => Self::Signal(signal.clone()),
            Event::Match { arena, change: MatchChange::Phase { phase: phase @ ("ACTIVE" | "ENDING"), .. }, .. } => {
                Self::Phase(arena.minigame.clone(), phase)
            }
            _ => return None,
        })
    }

    /// What it changes, if it is progress.
    pub fn var(&self, program: &Compiled) -> Option<StateVar> {
        Some(match self {
            Self::Ending(_) => StateVar::Ending,
            Self::State(kind, id, _) => {
                StateVar::Machine(program.graph(*kind, id).filter(|it| !matches!(it, Graph::Flow(_)))?)
            }
            Self::Opening(door) => StateVar::Slot(program.levels.doors[program.find::<Door>(door)?]),
            Self::Grab(_) => StateVar::Hands,
            Self::Item(item) => StateVar::Slot(program.declared.items[program.find::<Item>(item)?]),
            Self::Tag(tag) => StateVar::Slot(program.declared.tags[program.find::<Tag>(tag)?]),
            Self::Flag(variable) => StateVar::Slot(program.declared.variables[program.find::<Variable>(variable)?]),
            Self::Signal(signal) => StateVar::Signal(program.find::<Signal>(signal)?),
            Self::Phase(..) => StateVar::Matches,
            Self::Section(_) | Self::Line(_) | Self::Hook(..) | Self::Volume(_) => return None,
        })
    }

    /// That it can no longer come about, in a designer's words.
    pub fn loss(&self) -> String {
        match self {
            Self::Ending(ending) => format!("nothing leads to the ending `{ending}`"),
            Self::State(_, graph, state) => format!("nothing takes `{graph}` to `{state}`"),
            Self::Section(id) | Self::Line(id) => format!("no conversation comes to `{id}`"),
            Self::Hook(owner, hook) => format!("nothing sets off `{hook}` of `{owner}`"),
            Self::Volume(volume) => format!("nobody can get into `{volume}`"),
            Self::Opening(door) => format!("nothing opens `{door}`"),
            Self::Grab(object) => format!("nobody can pick up `{object}`"),
            Self::Item(item) => format!("nothing gives `{item}`"),
            Self::Tag(tag) => format!("nothing adds the tag `{tag}`"),
            Self::Flag(variable) => format!("nothing sets `{variable}`"),
            Self::Signal(signal) => format!("nothing raises `{signal}`"),
            Self::Phase(minigame, phase) => format!("no match of `{minigame}` reaches {phase}"),
        }
    }
}
