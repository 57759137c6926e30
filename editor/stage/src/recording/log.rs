//! Reading the log: causes, the history of variables, and breakpoints.

use std::sync::Arc;

use throughline_runtime::internal::Verdict;
use throughline_runtime::{Cause, Event, Output, PlayerId, Project, Time, Value};
use throughline_schemas::content::Variable;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::Recording;

/// It holds ids rather than a site, so that it stays put while the content is edited.
#[derive(Clone, Debug, PartialEq)]
pub enum Breakpoint {
    /// A hook or an interaction fires.
    Hook { owner: Arc<str>, hook: Arc<str> },
    /// A quest reaches a node.
    Node { quest: Arc<str>, node: Arc<str> },
    /// A run of a flow enters a state.
    State { flow: Arc<str>, state: Arc<str> },
    /// A mission reaches any stage.
    Mission(Arc<str>),
    /// A conversation enters a section.
    Section(Arc<str>),
    /// A variable changes.
    Variable(Arc<str>),
}

impl Breakpoint {
    /// `None` unless the site is a hook, an interaction, a quest's node, a flow's state, a mission, a section or a variable.
    pub fn at(project: &Project, site: &Site) -> Option<Self> {
        let (kind, id) = project.at(site)?.identity()?;
        let owner = || Some(site.ancestors().skip(1).find_map(|site| project.at(&site)?.identity())?.1.into());
        match kind {
            Kind::Hook | Kind::Interaction => Some(Self::Hook { owner: owner()?, hook: id.into() }),
            Kind::Node => Some(Self::Node { quest: owner()?, node: id.into() }),
            Kind::FlowState => Some(Self::State { flow: owner()?, state: id.into() }),
            Kind::Mission => Some(Self::Mission(id.into())),
            Kind::Section => Some(Self::Section(id.into())),
            Kind::Variable => Some(Self::Variable(id.into())),
            _ => None,
        }
    }

    fn met_by(event: &Event) -> Option<Self> {
        Some(match event {
            Event::Hook { owner, hook, verdict: Verdict::Fired, .. } => {
                Self::Hook { owner: owner.clone(), hook: hook.clone() }
            }
            Event::QuestNode { quest, node, .. } => Self::Node { quest: quest.clone(), node: node.clone() },
            Event::FlowState { flow, state, .. } => Self::State { flow: flow.clone(), state: state.clone() },
            Event::MissionStage { mission, .. } => Self::Mission(mission.clone()),
            Event::Section { section, .. } => Self::Section(section.clone()),
            Event::Variable { variable, .. } => Self::Variable(variable.clone()),
            _ => return None,
        })
    }
}

impl std::fmt::Display for Breakpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Hook { owner, hook } => write!(f, "{owner} › {hook}"),
            Self::Node { quest, node } => write!(f, "{quest} › {node}"),
            Self::State { flow, state } => write!(f, "{flow} › {state}"),
            Self::Mission(id) | Self::Section(id) | Self::Variable(id) => id.fmt(f),
        }
    }
}

impl Recording {
    /// Every output up to now, oldest first.
    pub fn log(&self) -> &[Output] {
        &self.log
    }

    /// The log entry that led to another. Ask again for the whole chain.
    pub fn because(&self, entry: usize) -> Option<usize> {
        let number = self.log.get(entry)?.link?.because?;
        self.log[..entry].iter().rposition(|output| output.link.is_some_and(|link| link.number == number))
    }

    /// The sites of the quests' and flows' transitions that have been taken, oldest first, for the party or a player.
    pub fn path(&self, player: Option<PlayerId>) -> impl Iterator<Item = &Site> {
        self.log.iter().filter_map(move |output| match &output.event {
            Event::QuestNode { player: Some(owner), .. } if Some(*owner) != player => None,
            Event::QuestNode { via, .. } | Event::FlowState { via, .. } => via.as_ref().map(Cause::site),
            _ => None,
        })
    }

    /// The values that a variable has had, each with the time from which it had it. A shared one ignores the player.
    pub fn history(&self, id: &str, player: Option<PlayerId>) -> Vec<(Time, Value)> {
        let program = self.stage.session().program().compiled();
        let Some(variable) = program.find::<Variable>(id) else { return Vec::new() };
        let changes = self.log.iter().filter_map(|output| match &output.event {
            Event::Variable { variable, player: owner, value, .. }
                if **variable == *id && (owner.is_none() || *owner == player) =>
            {
                Some((output.time, value.clone()))
            }
            _ => None,
        });
        [(Time::ZERO, program.slots[program.declared.variables[variable]].initial.clone())]
            .into_iter()
            .chain(changes)
            .collect()
    }

    pub(super) fn first_break(&self, from: usize) -> Option<usize> {
        let breaks =
            |output: &Output| Breakpoint::met_by(&output.event).is_some_and(|it| self.breakpoints.contains(&it));
        Some(from + self.log[from..].iter().position(breaks)?)
    }
}
