//! Finds a play that stops just as it comes to something.

use throughline_schemas::Project;
use throughline_schemas::content::{Object, Playtest, Prefab, Row, Statement};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::seeking::seek;
use crate::analysis::StaticAnalysis;
use crate::content::{self, Candidate};
use crate::guide::{Guide, Pilot, by_detours};
use crate::milestone::Milestone;
use crate::progression::{Drive, Trigger};
use crate::reachability::Reachability;
use crate::replay::{Replay, room};
use crate::search::Budget;
use crate::{Content, Reach};

/// A search that takes no more gives the shortest play, and so comes first.
const FEW_STATES: usize = 500;
const MOST_STATES: usize = 200_000;
const STEPS_OF_DETOURS: usize = 4_000;

/// Besides lines, and objects that players can do something with.
const DESTINATIONS: [Kind; 10] = [
    Kind::Room,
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
        || object.terminal.is_some()
        || object.surface.is_some()
        || prefab.is_some_and(|(_, it)| !it.volumes.is_empty() || it.objects.iter().any(|part| is_live(part)))
}

pub fn way_to(analysis: &StaticAnalysis, site: &Site, budget: &mut Budget) -> Reach {
    let mut wanted = [content::all(analysis), content::volumes(analysis)].concat();
    let is_content = wanted.iter().flat_map(Candidate::sites).any(|it| it == site);
    wanted.retain(|it| it.sites().any(|own| if is_content { own == site } else { site.contains(own) }));
    let Some(first) = wanted.first().map(|it| &it.content) else {
        return way_to_a_step(analysis, site, budget).unwrap_or(Reach::Undecided);
    };
    budget.doing = format!("a way to `{}`", first.name);
    let mut found = seek(analysis, &wanted, FEW_STATES, budget);
    if found.is_none() {
        let guide = Guide::new(analysis).ok();
        if !guide.as_ref().is_some_and(|guide| wanted.iter().all(|it| guide.rules_out(&it.milestone))) {
            found = guide.and_then(|guide| pilot_to(&guide, &wanted, budget));
            found = found.or_else(|| seek(analysis, &wanted, MOST_STATES, budget));
        } else if analysis.is_for_one_player() {
            return Reach::Unreachable;
        }
    }
    match found {
        Some(replay) => Reach::Reached(arrival(analysis, replay, &wanted)),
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
    if !targets.iter().any(|(target, milestone)| pilot.come_to(*target, milestone, budget, &mut |_| {})) {
        pilot = by_detours(guide, &targets, &mut { STEPS_OF_DETOURS }, budget)?;
    }
    pilot.replay.until(guide.game.analysis, &is_wanted)
}

/// A choice or an interaction is left for the author to take.
fn arrival(analysis: &StaticAnalysis, replay: Replay, wanted: &[Candidate]) -> Playtest {
    let reached = replay.milestones().find_map(|it| wanted.iter().find(|wanted| wanted.milestone == it));
    let Candidate { content, milestone, .. } = reached.unwrap_or(&wanted[0]);
    let is_a_choice =
        analysis.project.get::<Row>(&content.site).is_some_and(|row| matches!(row.is, Statement::Choice(_)));
    let before = match milestone {
        Milestone::Hook(object, _) if content.kind == Kind::Interaction => replay.short_of(analysis, Some(object)),
        _ if is_a_choice => replay.short_of(analysis, None),
        _ => None,
    };
    let how = if before.is_some() { "stops just before" } else { "comes to" };
    let noun = if is_a_choice { "choice" } else { content.kind.noun() };
    way_there(&before.unwrap_or(replay), format!("A play that {how} the {noun} `{}`.", content.name))
}

/// To what the log does not tell of: a room, a terminal or a surface.
fn way_to_a_step(analysis: &StaticAnalysis, site: &Site, budget: &Budget) -> Option<Reach> {
    let (guide, content) = (Guide::new(analysis).ok()?, destination(&analysis.project, site)?);
    let program = analysis.compiled;
    let steps = Vec::from_iter(guide.progression.happenings.iter().filter_map(|(index, it)| match it.drive {
        Drive::Step(Trigger::Open(object, _) | Trigger::Paint(object)) => {
            (program.id(object) == content.name).then_some(index)
        }
        _ => None,
    }));
    let mut pilot = Pilot::begin(&guide)?;
    let replay = if content.kind == Kind::Room {
        let sectors =
            guide.game.ground.sectors().filter(|(it, _)| room(&guide.game, *it).as_deref() == Some(&content.name));
        let places = Vec::from_iter(sectors.map(|(it, _)| guide.progression.places[it.position()]));
        pilot.reach(&places, budget).then_some(())?;
        pilot.replay.go_to(&guide.game, &content.name)?;
        pilot.replay
    } else {
        pilot.reach(&steps, budget).then_some(())?;
        pilot.replay.short_of(analysis, Some(&content.name))?
    };
    Some(Reach::Reached(way_there(
        &replay,
        format!("A play that comes to the {} `{}`.", content.kind.noun(), content.name),
    )))
}

fn way_there(replay: &Replay, notes: String) -> Playtest {
    Playtest { id: "way_there".into(), notes, ..replay.playtest(replay.acts.len()) }
}
