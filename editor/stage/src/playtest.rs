//! Runs a playtest on the stage.

use throughline_runtime::{Event, Output, Program, Project, Time, Value};
use throughline_schemas::command::Command;
use throughline_schemas::content::{Playtest, PlaytestStep};
use throughline_schemas::site::Site;

use crate::Stage;

/// How far an animated value may be from the one that is expected.
const TOLERANCE: f32 = 1e-3;

pub struct Report {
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

/// Stops at the first step that fails. An error in the content, such as a division by zero, fails its step too.
pub fn run_playtest(project: &Project, program: &Program, site: &Site, playtest: &Playtest) -> Report {
    let (mut stage, mut outputs) = (Stage::new(project, program, playtest.seed.into()), Vec::new());
    let mut conclude = |stage: &mut Stage, site: Site, result: Result<(), String>| {
        let new = stage.take_outputs();
        let error = new.iter().find_map(|output| match &output.event {
            Event::Error { message, .. } => Some(message.clone()),
            _ => None,
        });
        outputs.extend(new);
        error.or(result.err()).map(|message| Failure { site, time: stage.session().now(), message })
    };

    let opened = stage.open(&mut ());
    let failure = conclude(&mut stage, site.clone(), opened).or_else(|| {
        playtest.steps.iter().enumerate().find_map(|(index, step)| {
            let site = site.item("steps", index);
            let result = take_step(&mut stage, step, &site);
            conclude(&mut stage, site, result)
        })
    });
    Report { outputs, failure }
}

fn take_step(stage: &mut Stage, step: &PlaytestStep, site: &Site) -> Result<(), String> {
    match step {
        PlaytestStep::Do(line) => stage.perform(&Command::parse(&line.0)?, &mut ()),
        PlaytestStep::Expect(_) if stage.session().meets(site, stage.current(), &mut ()) => Ok(()),
        PlaytestStep::Expect(_) => Err("this does not hold".into()),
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
