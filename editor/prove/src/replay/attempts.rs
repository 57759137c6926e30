//! The lists of commands that may carry out a step: first as a designer would put it, and then more exactly.

use glam::Vec3;
use throughline_runtime::internal::{Ix, Move, Slot};
use throughline_runtime::{Time, Value};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{Trigger, Verb};
use throughline_stage::Stage;

use super::commands::{command, room};
use crate::game::{Game, Observed, Stand, Step, StepResult, player_at, seat_of};
use crate::ground::Sector;
use crate::time::View;

/// In milliseconds.
const AGENTS_TIMES: [i64; 12] = [200, 400, 600, 1_000, 1_400, 2_000, 3_000, 4_000, 6_000, 8_000, 16_000, 32_000];

/// A point to the millimetre, and never `-0`.
fn written(point: Vec3) -> [f32; 3] {
    ((point * 1000.0).round() / 1000.0 + Vec3::ZERO).into()
}

pub fn walk(point: Vec3) -> OwnedCommand {
    OwnedCommand::Walk(written(point))
}

pub fn presets<'p>(game: &Game, presets: impl Iterator<Item = &'p (Ix<Slot>, Value)>) -> Vec<OwnedCommand> {
    let preset = |(slot, value): &(Ix<Slot>, Value)| {
        let variable = game.analysis.compiled.slots[*slot].name.to_string();
        Some(OwnedCommand::Preset { variable, value: serde_json::to_string(value).ok()? })
    };
    presets.filter_map(preset).collect()
}

/// Takes a player to a spot, round the volumes that something would come of.
pub fn walks(game: &Game, stage: &Stage, view: Ix<View>, seat: usize, to: Vec3) -> Vec<OwnedCommand> {
    let Some((player, feet)) = stage.players().find(|(player, _)| *player == player_at(seat)) else {
        return Vec::new();
    };
    let legs = game.way(view, [feet, to]).map_or(vec![to], |way| way.legs);
    [OwnedCommand::As(player.0)]
        .into_iter()
        .chain(legs.into_iter().filter(|it| it.distance(feet) > 0.005).map(walk))
        .collect()
}

/// What is left to do for a step once each player stands where the search has them. Each list is a way of its own.
pub fn on_the_spot(game: &Game, stage: &Stage, step: &Step, outcome: &StepResult) -> Vec<Vec<OwnedCommand>> {
    let program = game.analysis.compiled;
    match step {
        Step::Walk(_, from, passage) => vec![vec![walk(game.ground[*from].passages[*passage].ends[1])]],
        Step::Enter(_, zone) => {
            let centre = stage.session().volume_centre(&zone.id(program)).map(|it| vec![walk(it.into())]);
            [Vec::new(), vec![OwnedCommand::Goto(program.id(zone.volume).to_string())]]
                .into_iter()
                .chain(centre)
                .collect()
        }
        Step::Play(chosen) => {
            // The search forgets an object that is of no more use, even while it is held.
            let is_laden =
                matches!(chosen, Move::Interact(player, _, Verb::Grab) if stage.session().held(*player).is_some());
            let last = Vec::from_iter(is_laden.then_some(OwnedCommand::Release).into_iter().chain(command(
                game,
                stage.session().logic(),
                chosen,
            )));
            let mut run_ups = vec![outcome.run_up.into_iter().flatten().map(walk).collect()];
            if let Move::Interact(player, _, verb @ (Verb::Release | Verb::Throw)) = chosen
                && outcome.run_up.is_none()
                && let Some(held) = stage.session().logic().held(*player)
            {
                let length = if *verb == Verb::Throw { Stage::THROW } else { Stage::ARM };
                let lying = outcome.state.at.objects.get(&held).and_then(|lying| Some((*lying)?.sector));
                let sector = lying.or(outcome.stands[seat_of(*player)].map(|stand| stand.sector));
                run_ups.extend(sector.into_iter().flat_map(|sector| aims(&game.ground[sector], length)));
            }
            run_ups.into_iter().map(|run_up: Vec<_>| [run_up, last.clone()].concat()).collect()
        }
        Step::Start | Step::Due(_) | Step::Older(_) => vec![Vec::new()],
    }
}

/// What is let go of lands ahead of the player, and so has to be aimed at a sector.
fn aims(sector: &Sector, length: f32) -> impl Iterator<Item = Vec<OwnedCommand>> {
    [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
        .into_iter()
        .map(move |way| [0.3, 0.0].map(|back| walk(sector.spot - way * (length + back))).into())
}

/// What a designer would type for a step, with no regard to where anyone stands.
fn natural(
    game: &Game,
    observed: &Observed,
    stage: &Stage,
    step: &Step,
    outcome: &StepResult,
) -> Vec<Vec<OwnedCommand>> {
    let program = game.analysis.compiled;
    let each = |commands: Vec<OwnedCommand>| commands.into_iter().map(|it| vec![it]).collect();
    match step {
        Step::Walk(_, from, passage) => {
            let passage = &game.ground[*from].passages[*passage];
            let entered = passage.crossings.iter().rfind(|(_, trigger)| *trigger == Trigger::Enter);
            let names = [entered.map(|(it, _)| program.id(game.volume_of(*it)).to_string()), room(game, passage.to)];
            each(
                names
                    .into_iter()
                    .flatten()
                    .map(OwnedCommand::Goto)
                    .chain([walk(game.ground[passage.to].spot)])
                    .collect(),
            )
        }
        Step::Enter(_, zone) => each(vec![OwnedCommand::Goto(program.id(zone.volume).to_string())]),
        Step::Play(Move::Cross(player, ..)) => {
            let sector = &game.ground[observed.state.at.players[seat_of(*player)]];
            let around = aims(sector, 3.0).flatten().step_by(2);
            each(sector.passages.iter().map(|it| walk(it.ends[0])).chain([walk(sector.spot)]).chain(around).collect())
        }
        Step::Due(_) | Step::Older(_) => {
            // The stage moves things only at its own steps.
            let (left, now) = (observed.next.unwrap_or_default(), stage.session().now());
            each([left, Stage::step_after(now + left) - now].map(OwnedCommand::Wait).into())
        }
        Step::Play(Move::Sense(..) | Move::Finish(..)) => {
            each(AGENTS_TIMES.map(|it| OwnedCommand::Wait(Time::from_millis(it))).into())
        }
        Step::Play(_) => on_the_spot(game, stage, step, outcome).into_iter().take(1).collect(),
        Step::Start => Vec::new(),
    }
}

/// The most natural comes first.
pub fn all<'a>(
    game: &'a Game,
    stage: &Stage,
    observed: &'a Observed,
    step: &'a Step,
    outcome: &'a StepResult,
) -> impl Iterator<Item = Vec<OwnedCommand>> + use<'a> {
    let natural = natural(game, observed, stage, step, outcome);
    // Nobody can be played as before they have joined.
    let actor =
        step.player().filter(|_| !matches!(step, Step::Play(Move::Join(_)))).map(|player| OwnedCommand::As(player.0));
    let first = Vec::from_iter(presets(game, outcome.presets.iter()).into_iter().chain(actor));
    let plain = Vec::from_iter(natural.iter().map(|commands| [&first[..], commands].concat()));
    // Finding ways on foot takes long, and is seldom called for.
    let (stage, tried) = (stage.clone(), plain.clone());
    let exact = std::iter::once_with(move || {
        let mut all = exact(game, &stage, observed, (step, outcome), &first, natural);
        all.retain(|commands| !tried.contains(commands));
        all
    });
    plain.into_iter().chain(exact.flatten())
}

/// `first` comes before each list of commands, once the players are in place.
fn exact(
    game: &Game,
    stage: &Stage,
    observed: &Observed,
    (step, outcome): (&Step, &StepResult),
    first: &[OwnedCommand],
    natural: Vec<Vec<OwnedCommand>>,
) -> Vec<Vec<OwnedCommand>> {
    let stands = outcome.stands.iter().enumerate().filter_map(|(seat, it)| Some((seat, (*it)?.spot)));

    let on_foot = Vec::from_iter(
        stands.clone().flat_map(|(seat, spot)| walks(game, stage, game.view(&observed.state, seat), seat, spot)),
    );
    let is_riding = |(seat, stand): (usize, &Option<Stand>)| {
        stand.is_none_or(|it| {
            game.ground[it.sector].carrier.is_some() && game.range_of(&observed.state, seat).contains(&it.sector)
        })
    };
    let at_once = Vec::from_iter(
        stands.flat_map(|(seat, spot)| [OwnedCommand::As(player_at(seat).0), OwnedCommand::Teleport(written(spot))]),
    );
    let exact = if outcome.label.is_idle { natural } else { on_the_spot(game, stage, step, outcome) };
    let mut all = Vec::from_iter(exact.iter().map(|commands| [&on_foot[..], first, commands].concat()));
    // `walk` takes its own way through a doorway, and so cannot squeeze past every volume that a player can.
    // Nor can it make for a spot of a floor that is on the move.
    let is_a_ride = outcome.label.is_idle && outcome.stands.iter().enumerate().all(is_riding);
    if (observed.next.is_none() || is_a_ride) && !at_once.is_empty() {
        all.extend(exact.iter().map(|commands| [&at_once[..], first, commands].concat()));
        if let Step::Walk(_, from, passage) = step {
            all.push(
                [
                    &at_once[..],
                    first,
                    &[OwnedCommand::Teleport(written(game.ground[*from].passages[*passage].ends[1]))],
                ]
                .concat(),
            );
        }
    }
    all.dedup();
    all
}
