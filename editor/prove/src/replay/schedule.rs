//! Gives each step of a way its time, and plays it so.

use throughline_runtime::Time;
use throughline_schemas::command::OwnedCommand;
use throughline_stage::Stage;

use super::witness::tries;
use super::{Act, Replay, ScriptedOracle, attempts, words};
use crate::game::{Game, Likeness, Step};
use crate::ground::Spot;
use crate::model::Model;
use crate::search::{Leg, StateGraph};
use crate::time::{Source, Timing};

/// How long before a countdown is up a step has to be over that comes before that. The first that can be kept is.
pub const MARGINS: [Time; 3] = [Time::from_millis(250), Time::from_millis(40), Time::from_micros(1)];

/// One step comes so long after another, at the least. The start is step 0.
struct Gap {
    earlier: usize,
    later: usize,
    least: Time,
}

fn gaps(game: &Game, timings: &[Timing], legs: &[Leg], margin: Time) -> Option<Vec<Gap>> {
    // For each countdown, the step that began it and its length. For each seat, the last step at a known spot.
    let (mut gaps, mut running) = (Vec::new(), Vec::<(usize, Time)>::new());
    let mut known = vec![None::<(usize, Spot)>; game.analysis.players];
    for (step, timing) in timings.iter().enumerate() {
        gaps.push(Gap { earlier: step.saturating_sub(1), later: step, least: Time::ZERO });
        for (&(begun, length), &is_due) in running.iter().zip(&timing.due) {
            gaps.extend(is_due.then_some(Gap { earlier: begun, later: step, least: length }));
            gaps.push(Gap { earlier: step, later: begun, least: if is_due { Time::ZERO } else { margin } - length });
        }
        for (seat, known) in known.iter_mut().enumerate() {
            let movement = timing.movements.get(seat);
            if let Some((appointment, true)) = step.checked_sub(1).and_then(|leg| legs[leg].appointments[seat])
                && let Some(spot) = appointment.spot
            {
                if let Some((earlier, from)) = known.filter(|_| !running.is_empty()) {
                    let early = movement.and_then(|it| it.from).map_or(Time::ZERO, |(_, early)| early);
                    let view = legs[earlier].appointments[seat].map_or(appointment.view, |(it, _)| it.view);
                    gaps.push(Gap {
                        earlier,
                        later: step,
                        least: game.walk(view, [from, spot]).unwrap_or_default() + early,
                    });
                }
                *known = Some((step, spot));
            }
            *known =
                movement.and_then(|it| it.to).map(|to| (step, to)).or(*known).filter(|_| !timing.sources.is_empty());
        }
        let next = timing.sources.iter().map(|source| match *source {
            Source::Kept(clock, more) => running.get(clock).map(|&(begun, length)| (begun, length + more)),
            Source::Started(length) | Source::Line(length) => Some((step, length)),
        });
        running = next.collect::<Option<_>>()?;
    }
    Some(gaps)
}

/// The earliest time of each step, if the gaps allow any.
fn earliest(steps: usize, gaps: &[Gap]) -> Option<Vec<Time>> {
    let mut times = vec![Time::ZERO; steps];
    for _ in 0..=steps {
        let before = times.clone();
        for gap in gaps {
            times[gap.later] = times[gap.later].max(times[gap.earlier] + gap.least);
        }
        if times == before {
            return Some(times);
        }
    }
    None
}

/// `start` is the label of the start that `replay` has made.
pub fn play(
    model: &mut Model,
    graph: &StateGraph,
    mut replay: Replay,
    start: u32,
    legs: &[Leg],
    margin: Time,
) -> Option<Replay> {
    let steps = legs.iter().map(|leg| graph.steps_of(model, leg.edge).pop()).collect::<Option<Vec<_>>>()?;
    let labels = [start].into_iter().chain(legs.iter().map(|leg| leg.edge.label));
    let timings = Vec::from_iter(labels.map(|label| model.label(label).timing.clone()));
    let times = earliest(timings.len(), &gaps(&model.game, &timings, legs, margin)?)?;

    // Countdowns are up while players walk, so one oracle has the answers for all.
    let timed = steps.iter().filter(|(_, outcome)| !outcome.label.timing.movements.is_empty());
    let answers = Vec::from_iter(timed.flat_map(|(_, outcome)| outcome.answers.iter().cloned()));
    let (oracle, mut zero) =
        (&mut ScriptedOracle::new(model.game.analysis, &answers), replay.stage.session().now() - times[0]);
    for (position, (leg, (step, outcome))) in legs.iter().zip(&steps).enumerate() {
        let (timing, time) = (&timings[position + 1], times[position + 1]);
        if timing.movements.is_empty() {
            // With no countdown running, there is no hurry.
            replay = tries(model, graph, &replay, leg.edge)
                .pop()
                .filter(|(likeness, _)| *likeness != Likeness::Different)?
                .1;
            continue;
        }
        let game = &model.game;
        replay.acts.push(Act {
            words: Some(words(game, step, outcome)),
            commands: Vec::new(),
            logged: replay.log.len(),
        });
        replay.go_on(game, &attempts::presets(game, outcome.presets.iter()), oracle)?;
        let mut must_wait = !outcome.label.is_idle || position + 1 == legs.len() || timing.sources.is_empty();
        for (seat, appointment) in leg.appointments.iter().enumerate() {
            must_wait |= timing.movements[seat].to.is_some() || appointment.is_some_and(|(_, is_due)| is_due);
            if let Some((appointment, true)) = appointment
                && let Some(spot) = appointment.spot
            {
                replay.go_on(
                    game,
                    &attempts::walks(game, &replay.stage, appointment.view, seat, spot.position()),
                    oracle,
                )?;
            }
        }
        let now = replay.stage.session().now();
        if timing.due.is_empty() {
            zero = now - time;
        }
        let crossing = if let Step::Walk(..) = step { Stage::STEP } else { Time::ZERO };
        let due = if outcome.label.is_idle {
            Stage::step_after(zero + time - Time::from_micros(1))
        } else {
            zero + time - crossing
        };
        if must_wait && due > now {
            replay.go_on(game, &[OwnedCommand::Wait(due - now)], oracle)?;
        }
        replay.switch_to(step.player().filter(|player| replay.stage.players().any(|it| it.0 == *player)), oracle)?;
        replay.go_on(game, &attempts::on_the_spot(game, &replay.stage, step, outcome).remove(0), oracle)?;
    }
    Some(replay)
}
