//! Which content some runs reached.

use std::collections::BTreeSet;

use throughline_runtime::internal::{CopyId, Verdict};
use throughline_runtime::{AgentChange, Event, Output, Program};
use throughline_schemas::Project;
use throughline_schemas::content::MissionStage;
use throughline_schemas::id::Kind;
use throughline_schemas::names::Definition;
use throughline_schemas::site::Site;

const COUNTED: [Kind; 13] = [
    Kind::LevelHook,
    Kind::Volume,
    Kind::Hook,
    Kind::Interaction,
    Kind::Timeline,
    Kind::Node,
    Kind::FlowState,
    Kind::Mission,
    Kind::Section,
    Kind::Goal,
    Kind::Action,
    Kind::Question,
    Kind::Ending,
];

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    reached: BTreeSet<Site>,
}

pub struct Tally<'a> {
    pub kind: Kind,
    pub total: usize,
    pub missed: Vec<&'a Definition>,
}

impl Coverage {
    pub fn add(&mut self, program: &Program, outputs: &[Output]) {
        let defined = |kind: Kind, id: &str| program.compiled().names.site(&kind.into(), id).cloned();
        let reached = outputs.iter().filter_map(|output| match &output.event {
            Event::Entered { volume, .. } => defined(Kind::Volume, CopyId::authored(volume)),
            Event::TimelineStarted { timeline, .. } => defined(Kind::Timeline, timeline),
            Event::Remark { section, .. } => defined(Kind::Section, section),
            Event::Subtitle { .. } => output.cause.as_ref().map(|row| row.site().truncated(2)),
            Event::Ending { ending, .. } => defined(Kind::Ending, ending),
            Event::MissionStage { mission, stage, .. } if **stage == *MissionStage::Solved.id() => {
                defined(Kind::Mission, mission)
            }
            Event::Agent { change: AgentChange::Planned { goal, .. }, .. } => defined(Kind::Goal, goal),
            Event::Agent { change: AgentChange::Finished { action, success: true, .. }, .. } => {
                defined(Kind::Action, action)
            }
            Event::Question { question, solved: true, .. } => defined(Kind::Question, question),
            Event::Section { .. }
            | Event::QuestNode { .. }
            | Event::FlowState { .. }
            | Event::Hook { verdict: Verdict::Fired, .. } => output.cause.as_ref().map(|cause| cause.site().clone()),
            _ => None,
        });
        // A prefab's part counts as reached once any instance's is.
        self.reached.extend(reached.filter_map(|site| program.compiled().expansion.authored(&site)));
    }

    /// Whether the nearest thing at or around a site that is counted was reached. `None` if there is no such thing.
    pub fn reached(&self, project: &Project, site: &Site) -> Option<bool> {
        let is_counted = |site: &Site| Some(COUNTED.contains(&project.at(site)?.identity()?.0));
        site.ancestors().find(|site| is_counted(site) == Some(true)).map(|site| self.reached.contains(&site))
    }

    /// One for each kind of content that is counted and that the project has.
    pub fn tallies<'a>(&self, program: &'a Program) -> Vec<Tally<'a>> {
        let names = &program.compiled().names;
        let tally = |kind| {
            let mut all: Vec<_> =
                names.namespaces().filter(|it| it.kind == kind).flat_map(|it| names.all(it)).collect();
            all.retain(|definition| !program.compiled().expansion.is_derived(&definition.site));
            all.sort_by_key(|definition| &definition.site);
            Tally {
                kind,
                total: all.len(),
                missed: all.into_iter().filter(|it| !self.reached.contains(&it.site)).collect(),
            }
        };
        COUNTED.into_iter().map(tally).filter(|tally| tally.total > 0).collect()
    }
}
