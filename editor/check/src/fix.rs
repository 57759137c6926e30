//! Quick fixes: plain edits of a project, which the window and `check --fix` make through the document.

use throughline_runtime::Arena;
use throughline_schemas::Project;
use throughline_schemas::content::{
    Effect, Hook, Level, MAP_TAG, MINIGAME_TAG, Phase, Trigger, VARIANT_TAG, Volume, VolumeShape,
};
use throughline_schemas::id::{self, Kind};
use throughline_schemas::names::{Names, Namespace};
use throughline_schemas::problem::Problem;
use throughline_schemas::reflect::{Change, Shape};
use throughline_schemas::rename::rename;
use throughline_schemas::site::Site;

use crate::{Analysis, Rule};

type Edit = dyn FnOnce(&mut Project) -> Option<()>;

pub struct Fix {
    /// What it does, as a button says it.
    pub label: String,
    /// It guesses nothing about what the author meant, so it may be made unseen.
    pub safe: bool,
    /// Where its problem is.
    site: Site,
    edit: Box<Edit>,
}

impl Fix {
    /// The edit gets the project that was analysed, after any fixes for later sites. It may change, add or remove anything
    /// that leaves earlier sites where they are.
    pub(crate) fn new(
        problem: &Problem,
        label: impl Into<String>,
        edit: impl FnOnce(&mut Project) -> Option<()> + 'static,
    ) -> Self {
        Self { label: label.into(), safe: false, site: problem.site.clone(), edit: Box::new(edit) }
    }

    pub(crate) fn safe_if(self, safe: bool) -> Self {
        Self { safe, ..self }
    }

    /// Puts what the problem suggests in place of what was typed. It is safe where only the letters' case differs.
    pub(crate) fn respelling(analysis: &Analysis, problem: &Problem) -> Option<Self> {
        let (site, meant) = (problem.site.clone(), problem.meant.clone()?);
        let Shape::Leaf(leaf) = analysis.project.at(&site)?.shape() else { return None };
        let range = problem.range.clone().unwrap_or(0..leaf.text()?.len());
        let safe = leaf.text()?.get(range.clone())?.to_lowercase() == meant.to_lowercase();
        let fix = Self::new(problem, format!("Change to `{meant}`"), move |project| {
            let Shape::Leaf(leaf) = project.at(&site)?.shape() else { return None };
            let text = leaf.text()?;
            let change =
                Change::Set(leaf.with_text([text.get(..range.start)?, &meant, text.get(range.end..)?].concat()));
            project.change(&site, change)
        });
        Some(fix.safe_if(safe))
    }

    /// Gives the record whose id is at fault a free id like `wanted`.
    pub(crate) fn renaming(problem: &Problem, label: impl Into<String>, wanted: String) -> Self {
        let record = problem.site.parent();
        Self::new(problem, label, move |project| {
            let namespace = Namespace::of_definition(project, &record, project.at(&record)?.identity()?.0);
            let id = Names::of(project).free_id(&namespace, &wanted);
            rename(project, &record, &id)
        })
    }

    /// Removes an entry of a list, or a whole asset.
    pub(crate) fn removal(problem: &Problem, label: impl Into<String>, doomed: Site) -> Self {
        Self::new(problem, label, move |project| match doomed.index() {
            Some(index) => project.change(&doomed.parent(), Change::Remove(index)),
            None => project.assets.remove(&doomed.file).map(drop),
        })
    }

    /// Deletes the record whose id the problem is at.
    pub(crate) fn deletion(analysis: &Analysis, problem: &Problem) -> Option<Self> {
        let (_, id) = analysis.project.at(&problem.site)?.as_id()?;
        Some(Self::removal(problem, format!("Delete `{id}`"), problem.site.parent()))
    }

    /// Adds to a map a volume whose one hook applies an effect as a phase starts. It stands by the map's first volume.
    pub(crate) fn driving_volume(
        analysis: &Analysis,
        problem: &Problem,
        arena: Arena,
        (name, phase, effect): (&'static str, Phase, Effect),
    ) -> Option<Self> {
        let (level, _) = analysis.project.start_level()?;
        let program = analysis.program.compiled();
        let map = program.minigames.map(program.find(&arena.minigame)?, &arena.name());
        let beside = map.and_then(|map| analysis.first_volume_of(map)).map(|(_, it)| (it.parent.clone(), it.position));
        let (parent, position) = beside.unwrap_or_default();
        let values = [Some(arena.minigame), arena.map, arena.variant];
        let tags = [MINIGAME_TAG, MAP_TAG, VARIANT_TAG].into_iter().zip(&values);
        let tags = tags.filter_map(|(key, value)| Some(format!("{key}={}", value.as_ref()?))).collect();
        let words: Vec<_> = values.iter().flatten().map(|it| &**it).chain([name]).collect();
        let wanted = id::from_text(&words.join(" "))?;
        Some(Self::new(problem, "Add the volume", move |project| {
            let id = Names::of(project).free_id(&Kind::Volume.into(), &wanted).into();
            let hook =
                Hook { id: name.into(), on: Trigger::PhaseStart(phase), effects: vec![effect], ..Hook::default() };
            let shape = VolumeShape::Sphere { radius: 0.5 };
            let volume = Volume { id, parent, position, shape, tags, hooks: vec![hook], ..Volume::default() };
            project.get_mut::<Level>(&level).map(|level| level.volumes.push(volume.into()))
        }))
    }

    /// Makes fixes, given in their problems' order. After `None` the project is half edited, so give a draft.
    pub fn apply_all(mut fixes: Vec<Self>, project: &mut Project) -> Option<()> {
        // From the back, so that no removal or splice shifts a place that is still to be fixed.
        fixes.sort_by(|a, b| a.site.cmp(&b.site));
        fixes.into_iter().rev().try_for_each(|fix| (fix.edit)(project))
    }
}

impl Analysis {
    pub fn fix(&self, problem: &Problem) -> Option<Fix> {
        let fix = (Rule::named(problem.code.name)?.fixer.as_ref()?.make)(self, problem)?;
        // What an unreadable file holds might tell against it.
        Some(Fix { safe: fix.safe && self.project.broken.is_empty(), ..fix })
    }
}
