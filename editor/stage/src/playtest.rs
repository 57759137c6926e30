//! Runs a playtest on the stage.

use throughline_runtime::internal::compile;
use throughline_runtime::{Event, Output, Program, Project, Save, Time, Value};
use throughline_schemas::command::Command;
use throughline_schemas::content::{Playtest, PlaytestStep};
use throughline_schemas::site::Site;
use throughline_world::Worlds;

use crate::Stage;

/// How far an animated value may be from the one that is expected.
const TOLERANCE: f32 = 1e-3;

pub struct Report {
    /// With their explanations.
    pub outputs: Vec<Output>,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    /// The step that failed, or the playtest if the game failed to start.
    pub site: Site,
    pub time: Time,
    pub message: String,
}

/// The project as a playtest plays it, which may be in another level.
pub(crate) fn content_of(project: &Project, program: &Program, playtest: &Playtest) -> (Project, Program) {
    match playtest.level.as_ref().map(|level| project.starting_in(level)) {
        Some(project) => (project.clone(), compile(&project).0),
        None => (project.clone(), program.clone()),
    }
}

/// The stage as a playtest begins, and whether the game could start.
pub(crate) fn open(
    project: &Project,
    program: &Program,
    worlds: &Worlds,
    playtest: &Playtest,
) -> (Stage, Result<(), String>) {
    let mut stage = Stage::new(project, program, worlds, playtest.seed.into())
        .traced()
        .paced(playtest.paced)
        .following(playtest.from_a_game)
        .starting_at(playtest.start.map(Into::into));
    let result = match &*playtest.save {
        "" => stage.open(&mut ()),
        save => save.parse::<Save>().map(|save| drop(stage.resume(&save, &mut ()))).map_err(|error| error.to_string()),
    };
    (stage, result)
}

/// Stops at the first step that fails. An error in the content, such as a division by zero, fails its step too.
pub fn run_playtest(project: &Project, program: &Program, worlds: &Worlds, site: &Site, playtest: &Playtest) -> Report {
    let (project, program) = content_of(project, program, playtest);
    let (mut stage, mut result) = open(&project, &program, worlds, playtest);
    let mut outputs = Vec::new();
    let (mut site, mut steps) = (site.clone(), playtest.steps.iter().enumerate());
    loop {
        let new = stage.take_outputs();
        let error = new.iter().find_map(|output| match &output.event {
            Event::Error { message, .. } => Some(message.clone()),
            _ => None,
        });
        outputs.extend(new);
        let failure =
            error.or(result.err()).map(|message| Failure { site: site.clone(), time: stage.session().now(), message });
        let (None, Some((index, step))) = (&failure, steps.next()) else { return Report { outputs, failure } };
        site = site.truncated(0).item("steps", index);
        result = take_step(&mut stage, step, &site, &outputs);
    }
}

pub(crate) fn times_said(outputs: &[Output], says: &str) -> u32 {
    outputs.iter().filter(|output| output.event.to_string() == says.trim()).count() as u32
}

fn take_step(stage: &mut Stage, step: &PlaytestStep, site: &Site, outputs: &[Output]) -> Result<(), String> {
    match step {
        PlaytestStep::Do(line) => stage.perform(&Command::parse(&line.0)?, &mut ()),
        PlaytestStep::Expect(_) if stage.session().meets(site, stage.current(), &mut ()) => Ok(()),
        PlaytestStep::Expect(_) => Err("this does not hold".into()),
        PlaytestStep::ExpectOutput { says, times } => match times_said(outputs, says) {
            found if found >= *times => Ok(()),
            0 => Err(format!("the log never said \"{says}\"")),
            found => Err(format!("the log said \"{says}\" only {found} of {times} times")),
        },
        PlaytestStep::ExpectProperty { object, property, value } => {
            let (name, expected) = (property.name(), Value::from_literal(value));
            match stage.session().property(object, name, stage.current()) {
                Some(found) if is_close(&found, &expected) => Ok(()),
                Some(found) => Err(format!("the {name} of `{object}` is {found}, not {expected}")),
                None => Err(format!("`{object}` has no `{name}`")),
            }
        }
    }
}

fn is_close(a: &Value, b: &Value) -> bool {
    let near = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(a, b)| (a - b).abs() <= TOLERANCE);
    match (a, b, a.as_number().zip(b.as_number())) {
        (.., Some((a, b))) => (a - b).abs() <= TOLERANCE.into(),
        (Value::Vector(a), Value::Vector(b), _) => near(a, b),
        (Value::Colour(a), Value::Colour(b), _) => near(a, b),
        (Value::Rotation(a), Value::Rotation(b), _) => near(a, b) || near(a, &b.map(|part| -part)),
        _ => a == b,
    }
}
