//! Finds a play that stops just as it comes to something.

use throughline_schemas::Project;
use throughline_schemas::content::{Object, Playtest, Prefab, Row};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::seeking::seek;
use crate::analysis::StaticAnalysis;
use crate::content::{self, Candidate};
use crate::guide::{Guide, Pilot};
use crate::milestone::Milestone;
use crate::reachability::Reachability;
use crate::replay::Replay;
use crate::search::Budget;
use crate::{Content, Reach};

/// A search that takes no more gives the shortest play, and so comes first.
const FEW_STATES: usize = 500;
const MOST_STATES: usize = 200_000;

/// Besides lines, and objects that players can do something with.
const DESTINATIONS: [Kind; 9] = [
    Kind::Ending,
    Kind::Node,
    Kind::FlowState,
    Kind::Mission,
    Kind::Section,
    Kind::Volume,
    Kind::Hook,
    Kind::Interaction,
    Kind::LevelHook,
];

/// The nearest thing at or around a site that a play can come to.
pub fn destination(project: &Project, site: &Site) -> Option<Content> {
    site.ancestors().find_map(|site| {
        let line = project.get::<Row>(&site).and_then(|row| row.is.line()).map(|line| (Kind::Line, line.id.shared()));
        let (kind, name) = line.or_else(|| {
            let about = project.at(&site)?;
            let (kind, id) = about.identity()?;
            let is_handled = project.get::<Object>(&site).is_some_and(|it| can_be_handled(project, it));
            (is_handled || DESTINATIONS.contains(&kind)).then(|| (kind, id.into()))
        })?;
        Some(Content { kind, name, site })
    })
}

fn can_be_handled(project: &Project, object: &Object) -> bool {
    let prefab = object.instance().and_then(|it| project.find::<Prefab>(&it.prefab));
    let is_live = |part: &Object| !part.interactions.is_empty() || part.instance().is_some();
    !object.interactions.is_empty()
        || prefab.is_some_and(|(_, it)| !it.volumes.is_empty() || it.objects.iter().any(|part| is_live(part)))
}

pub fn way_to(analysis: &StaticAnalysis, site: &Site, budget: &mut Budget) -> Reach {
    let mut wanted = [content::all(analysis), content::volumes(analysis)].concat();
    let is_content = wanted.iter().flat_map(Candidate::sites).any(|it| it == site);
    wanted.retain(|it| it.sites().any(|own| if is_content { own == site } else { site.contains(own) }));
    let Some(first) = wanted.first().map(|it| &it.content) else { return Reach::Undecided };
    let notes = format!("A play that comes to the {} `{}`.", first.kind.noun(), first.name);
    budget.doing = format!("a way to `{}`", first.name);
    let mut guide = None;
    let found = seek(analysis, &wanted, FEW_STATES, budget).or_else(|| {
        guide = Guide::new(analysis).ok();
        pilot_to(guide.as_ref()?, &wanted, budget)
    });
    let is_ruled_out =
        |guide: &Guide| wanted.iter().all(|it| guide.rules_out(&it.milestone)) && analysis.is_for_one_player();
    if found.is_none() && guide.as_ref().is_some_and(is_ruled_out) {
        return Reach::Unreachable;
    }
    match found.or_else(|| seek(analysis, &wanted, MOST_STATES, budget)) {
        Some(replay) => {
            Reach::Reached(Playtest { id: "way_there".into(), notes, ..replay.playtest(replay.acts.len()) })
        }
        None if first.kind == Kind::Volume => Reach::Undecided,
        None => match Reachability::of(analysis, wanted.clone()).finish(None, budget) {
            (unreachable, _) if unreachable.len() == wanted.len() => Reach::Unreachable,
            _ => Reach::Undecided,
        },
    }
}

fn pilot_to(guide: &Guide, wanted: &[Candidate], budget: &Budget) -> Option<Replay> {
    let (mut pilot, is_wanted) =
        (Pilot::begin(guide)?, |it: &Milestone| wanted.iter().any(|wanted| wanted.milestone == *it));
    let mut targets = Vec::from_iter(guide.milestones.iter().filter(|(_, it)| is_wanted(it)));
    targets.sort_by_key(|(target, _)| guide.outlook.rank(*target));
    targets.iter().find(|(target, milestone)| pilot.come_to(*target, milestone, budget, &mut |_| {}))?;
    pilot.replay.until(guide.game.analysis, &is_wanted)
}
