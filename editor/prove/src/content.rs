//! The content that a play can reach, each with how to tell that it has.

use std::collections::BTreeSet;

use throughline_runtime::internal::{Compiled, Graph};
use throughline_schemas::content::MissionStage;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use crate::analysis::{Origin, Slice, StateVar, StaticAnalysis};
use crate::game::{Game, SearchMode, placement};
use crate::milestone::Milestone;
use crate::model::Model;
use crate::{Content, Limit};

/// What a candidate depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    StateVar(StateVar),
    Rule(usize),
}

#[derive(Clone)]
pub struct Candidate {
    pub content: Content,
    pub milestone: Milestone,
    pub source: Source,
    /// For a part of a prefab's instance, where it is within that instance, and where it was written.
    pub also_at: Vec<Site>,
}

impl Source {
    pub fn is_in(self, slice: &Slice) -> bool {
        match self {
            Self::StateVar(var) => slice.has(var),
            Self::Rule(rule) => slice.rules.contains(&rule),
        }
    }

    pub fn slice(analysis: &StaticAnalysis, sources: &[Self]) -> Slice {
        let (mut vars, mut rules) = (Vec::new(), Vec::new());
        for source in sources {
            match *source {
                Self::StateVar(var) => vars.push(var),
                Self::Rule(rule) => rules.push(rule),
            }
        }
        analysis.slice(vars, &rules)
    }

    /// Of all that they depend on. It takes every step that may be possible, and follows their flows to their ends.
    pub fn model<'a>(analysis: &'a StaticAnalysis<'a>, sources: &[Self]) -> Result<Model<'a>, Limit> {
        let machine = |it: &Self| if let Self::StateVar(StateVar::Machine(graph)) = it { Some(*graph) } else { None };
        let shown = Vec::from_iter(sources.iter().filter_map(machine));
        Game::new(analysis, Self::slice(analysis, sources), SearchMode::RoughAndPermissive, &shown).map(Model::new)
    }
}

impl Candidate {
    fn new(kind: Kind, name: &str, site: &Site, milestone: Milestone, var: StateVar) -> Self {
        Self {
            content: Content { kind, name: name.into(), site: site.clone() },
            milestone,
            source: Source::StateVar(var),
            also_at: Vec::new(),
        }
    }

    /// One that is in a level, where it may be a part of an instance. It is then listed as that instance.
    fn placed(program: &Compiled, mut content: Content, milestone: Milestone, source: Source) -> Self {
        let (expansion, mut also_at) = (&program.expansion, Vec::new());
        if let Some(instance) = expansion.instance(&content.site) {
            let site = std::mem::replace(&mut content.site, instance);
            also_at.extend(expansion.seen(&site).map(|part| part.extended(&site.path[2..])));
            also_at.extend(expansion.authored(&site));
        }
        Self { content, milestone, source, also_at }
    }

    /// Wherever an author can select it.
    pub fn sites(&self) -> impl Iterator<Item = &Site> {
        [&self.content.site].into_iter().chain(&self.also_at)
    }
}

/// The endings, nodes, sections, lines and hooks.
pub fn all(analysis: &StaticAnalysis) -> Vec<Candidate> {
    let endings = analysis.compiled.names.all(&Kind::Ending.into()).iter().map(|it| {
        Candidate::new(Kind::Ending, &it.name, &it.site, Milestone::Ending(it.name.clone()), StateVar::Ending)
    });
    endings.chain(states(analysis)).chain(talk(analysis)).chain(hooks(analysis)).collect()
}

/// Those that are always there. A proof does not ask whether they can be reached.
pub fn volumes(analysis: &StaticAnalysis) -> Vec<Candidate> {
    let program = analysis.compiled;
    let volumes = program.levels.volumes.indices().filter(|it| program.levels.is_volume_in_play(*it));
    let candidates = volumes.filter(|it| placement(program, *it).is_some()).map(|volume| {
        let (id, site) = (program.id(volume), program.definition(volume).site.clone());
        let content = Content { kind: Kind::Volume, name: id.clone(), site };
        Candidate::placed(program, content, Milestone::Volume(id.clone()), Source::StateVar(StateVar::Positions))
    });
    candidates.collect()
}

fn states(analysis: &StaticAnalysis) -> Vec<Candidate> {
    let mut all = Vec::new();
    for (graph, machine) in analysis.compiled.machines.iter() {
        let var = StateVar::Machine(graph);
        let kind = match graph {
            Graph::Quest(_) => Kind::Node,
            Graph::Flow(_) => Kind::FlowState,
            Graph::Mission(_) => {
                let milestone = Milestone::State(Kind::Mission, machine.id.clone(), MissionStage::Running.id().into());
                all.push(Candidate::new(Kind::Mission, &machine.id, machine.cause.site(), milestone, var));
                continue;
            }
        };
        for (_, state) in machine.drawn_states() {
            let milestone = Milestone::State(graph.parts().0, machine.id.clone(), state.id.clone());
            all.push(Candidate::new(kind, &format!("{}.{}", machine.id, state.id), state.cause.site(), milestone, var));
        }
    }
    all
}

/// A search plays no remarks, and passes over the lines that timelines say.
fn talk(analysis: &StaticAnalysis) -> Vec<Candidate> {
    let (program, dialogue) = (analysis.compiled, &analysis.compiled.dialogue);
    let staged = BTreeSet::from_iter(program.timelines.lines.iter().map(|line| dialogue.lines[*line]));
    let staged_sections = BTreeSet::from_iter(staged.iter().map(|beat| dialogue.beats[*beat].section));
    let sections = dialogue.sections.iter().filter(|(index, it)| !it.is_a_remark && !staged_sections.contains(index));
    let sections = sections.map(|(_, it)| {
        Candidate::new(Kind::Section, &it.id, it.cause.site(), Milestone::Section(it.id.clone()), StateVar::Talk)
    });
    let beats = dialogue
        .beats
        .iter()
        .filter(|(index, it)| !staged.contains(index) && !dialogue.sections[it.section].is_a_remark);
    let lines = beats.filter_map(|(_, beat)| {
        let (id, site) = (&beat.act.line()?.id, beat.cause.site().parent());
        Some(Candidate::new(Kind::Line, id, &site, Milestone::Line(id.clone()), StateVar::Talk))
    });
    sections.chain(lines).collect()
}

fn hooks<'a>(analysis: &'a StaticAnalysis) -> impl Iterator<Item = Candidate> + 'a {
    let program = analysis.compiled;
    analysis.rules.all.iter().enumerate().filter_map(move |(index, rule)| {
        let Origin::Hook(hook) = rule.origin else { return None };
        let hook = &program.levels.hooks[hook];
        let (kind, _) = analysis.project.at(hook.cause.site())?.identity()?;
        // Those that a mission makes for its objective are no content of their own.
        if !matches!(kind, Kind::Hook | Kind::Interaction | Kind::LevelHook) {
            return None;
        }
        let (name, site) = (format!("{}.{}", hook.owner, hook.id).into(), hook.cause.site().clone());
        let milestone = Milestone::Hook(hook.owner.clone(), hook.id.clone());
        Some(Candidate::placed(program, Content { kind, name, site }, milestone, Source::Rule(index)))
    })
}
