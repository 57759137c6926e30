//! Steps as commands of `play`, and as a designer would say them.

use glam::Vec3;
use throughline_runtime::internal::{Ix, Logic, Move, Role};
use throughline_runtime::{Event, PlayerId, Time, Value};
use throughline_schemas::command::{OwnedCommand, WHOLE_SURFACE};
use throughline_schemas::content::{Trigger, Verb};
use throughline_stage::Stage;

use super::{Pace, Replay};
use crate::game::{Game, GameState, Step, StepResult, player_at, seat_of};
use crate::ground::Sector;
use crate::model::Model;

/// How long, in milliseconds, the stage's own agents are given to do what the search had them do.
const AGENTS_TIMES: [i64; 8] = [200, 500, 1_000, 2_000, 4_000, 8_000, 16_000, 32_000];

/// Makes the command that takes a player to a point.
type Travel = fn([f32; 3]) -> OwnedCommand;

fn to_point(travel: Travel, point: Vec3) -> OwnedCommand {
    // Adding zero keeps `-0` out of what is written.
    travel((point + Vec3::ZERO).into())
}

fn room(game: &Game, sector: Ix<Sector>) -> Option<String> {
    let Sector { level, room, .. } = game.ground[sector];
    Some(game.analysis.levels[&level].content.rooms.get(room?)?.id.to_string())
}

/// `None` for a step that is a walk, or that no command stands for.
fn command(game: &Game, before: &Logic, chosen: &Move) -> Option<OwnedCommand> {
    let program = game.analysis.compiled;
    Some(match chosen {
        Move::Interact(_, object, verb) => {
            let object = program.id(*object).to_string();
            match verb {
                Verb::Click => OwnedCommand::Click(object),
                Verb::Push => OwnedCommand::Push(object),
                Verb::Grab => OwnedCommand::Grab { object, at: None },
                Verb::Use => OwnedCommand::Use(object),
                Verb::Release => OwnedCommand::Release,
                Verb::Throw => OwnedCommand::Throw,
            }
        }
        Move::Paint(_, object, cover) => {
            let [u, v, radius] = WHOLE_SURFACE;
            OwnedCommand::Paint { object: program.id(*object).to_string(), at: [u, v], radius, erase: !cover }
        }
        Move::Open(_, object, file) => {
            let files = &program.levels.objects[*object].content.terminal.as_ref()?.files;
            OwnedCommand::Open {
                terminal: program.id(*object).to_string(),
                file: files[file.position()].id.to_string(),
            }
        }
        Move::Reply(_, reply) => OwnedCommand::Reply(program.id(*reply).to_string()),
        Move::Vote(_, map) => OwnedCommand::Vote(program.minigames.maps[*map].name.to_string()),
        Move::Hit(_, victim) => OwnedCommand::Hit(victim.0),
        Move::Talk(_, section) => OwnedCommand::Talk(program.id(*section).to_string()),
        Move::Respond(_, Some(choice)) => OwnedCommand::Choose(*choice as u32 + 1),
        Move::Respond(_, None) => OwnedCommand::Next,
        Move::Connect(_, [a, b], tie) => {
            OwnedCommand::Connect(program.id(*a).to_string(), program.id(*b).to_string(), *tie)
        }
        Move::Linger(time) => OwnedCommand::Wait(*time),
        Move::Set(player, slot, value) => {
            let (slot, name) = (&program.slots[*slot], program.slots[*slot].name.to_string());
            match (slot.role, value, before.value(slot, Some(*player))) {
                (Role::Tag, ..) => OwnedCommand::Tag(name, *value == true.into()),
                (Role::Item, Value::Int(wanted), Some(Value::Int(carried))) => {
                    OwnedCommand::Give(name, wanted - carried)
                }
                _ => OwnedCommand::Set { variable: name, value: serde_json::to_string(value).ok()? },
            }
        }
        Move::EndTalk(_) => OwnedCommand::EndTalk,
        Move::Abandon(_, quest) => OwnedCommand::Abandon(program.id(*quest).to_string()),
        Move::Raise(_, signal) => OwnedCommand::Signal(program.id(*signal).to_string()),
        Move::Join(_)
        | Move::Arrive(..)
        | Move::Notice(..)
        | Move::Cross(..)
        | Move::Wait
        | Move::Sense(..)
        | Move::Finish(..) => return None,
    })
}

/// Lists of commands that may carry out a step, each a way of its own.
#[derive(Default)]
struct Attempts {
    /// Those that need no player to stand anywhere first.
    natural: Vec<Vec<OwnedCommand>>,
    /// Those that are given once each player stands where the search has them.
    exact: Vec<Vec<OwnedCommand>>,
}

impl Attempts {
    fn of(game: &Game, stage: &Stage, before: &GameState, step: &Step, outcome: &StepResult) -> Self {
        let (program, mut attempts) = (game.analysis.compiled, Self::default());
        let Self { natural, exact } = &mut attempts;
        match step {
            Step::Walk(_, from, passage) => {
                let passage = &game.ground[*from].passages[*passage];
                let entered = passage.crossings.iter().rfind(|(_, trigger)| *trigger == Trigger::Enter);
                let names = [entered.map(|(volume, _)| program.id(*volume).to_string()), room(game, passage.to)];
                natural.extend(names.into_iter().flatten().map(|name| vec![OwnedCommand::Goto(name)]));
                natural.push(vec![to_point(OwnedCommand::Walk, game.ground[passage.to].spot)]);
                exact.push(vec![to_point(OwnedCommand::Teleport, passage.ends[1])]);
                exact.push(vec![to_point(OwnedCommand::Walk, passage.ends[1])]);
            }
            Step::Enter(_, zone) => {
                let goto = vec![OwnedCommand::Goto(program.id(zone.volume).to_string())];
                natural.push(goto.clone());
                if let Some(centre) = stage.session().volume_centre(&zone.id(program)) {
                    exact.push(vec![to_point(OwnedCommand::Teleport, centre.into())]);
                }
                exact.push(goto);
            }
            Step::Play(Move::Cross(player, ..)) => {
                let sector = &game.ground[before.at.players[seat_of(*player)]];
                let spots = sector.passages.iter().map(|it| it.ends[0]).chain([sector.spot]);
                natural.extend(spots.map(|spot| vec![to_point(OwnedCommand::Walk, spot)]));
            }
            Step::Play(Move::Wait | Move::Linger(_)) => {
                // The stage obeys teleports only at its own steps.
                let (left, now) = (game.next_deadline(before).unwrap_or_default(), stage.session().now());
                for time in [left, Stage::step_after(now + left) - now] {
                    natural.push(vec![OwnedCommand::Wait(time)]);
                    exact.push(vec![OwnedCommand::Wait(time)]);
                }
            }
            Step::Play(Move::Sense(..) | Move::Finish(..)) => {
                natural.extend(AGENTS_TIMES.map(|time| vec![OwnedCommand::Wait(Time::from_millis(time))]));
            }
            Step::Play(chosen) => {
                let mut commands = Vec::new();
                // The search forgets a piece that is of no more use, even while it is held.
                if matches!(chosen, Move::Interact(player, _, Verb::Grab) if stage.session().held(*player).is_some()) {
                    commands.push(OwnedCommand::Release);
                }
                commands.extend(command(game, stage.session().logic(), chosen));
                natural.push(commands.clone());
                exact.push(commands);
                if let Move::Interact(player, _, Verb::Release) = chosen
                    && let Some((sector, _)) = outcome.stands[seat_of(*player)]
                {
                    exact.extend(aimed_drops(game, &game.ground[sector]));
                }
            }
            Step::Start => {}
        }
        attempts
    }
}

/// On the stage, what is dropped lands ahead of the player, and so may miss the volume that they stand at the edge of.
fn aimed_drops(game: &Game, sector: &Sector) -> Vec<Vec<OwnedCommand>> {
    let middles = sector.volumes.iter().map(|it| vec![OwnedCommand::Goto(game.analysis.compiled.id(*it).to_string())]);
    let run_up = |way: Vec3| [2.0, 1.0].map(|arms| to_point(OwnedCommand::Walk, sector.spot - way * arms * Stage::ARM));
    let run_ups = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| run_up(way).to_vec());
    middles.chain(run_ups).map(|walk| [walk, vec![OwnedCommand::Release]].concat()).collect()
}

/// Lists of commands that may carry out a step, the most natural first.
pub fn ways(
    model: &mut Model,
    replay: &Replay,
    step: &Step,
    outcome: &StepResult,
    pace: Pace,
) -> Vec<Vec<OwnedCommand>> {
    let (before, game, stage) = (replay.state(model), &model.game, &replay.stage);
    let Attempts { natural, exact } = Attempts::of(game, stage, &before, step, outcome);
    let staged = |travel: Option<Travel>, commands: &[OwnedCommand]| {
        let (mut all, mut current) = (Vec::new(), stage.current());
        let mut add = |player: Option<PlayerId>, commands: &[OwnedCommand]| {
            if let Some(player) = player
                && current != Some(player)
            {
                current = Some(player);
                all.push(OwnedCommand::As(player.0));
            }
            all.extend_from_slice(commands);
        };
        for (seat, stand) in outcome.stands.iter().enumerate() {
            if let (Some(travel), Some((_, spot))) = (travel, stand) {
                add(Some(player_at(seat)), &[to_point(travel, *spot)]);
            }
        }
        let presets = outcome.presets.iter().filter_map(|(slot, value)| {
            let variable = game.analysis.compiled.slots[*slot].name.to_string();
            Some(OwnedCommand::Preset { variable, value: serde_json::to_string(value).ok()? })
        });
        add(None, &Vec::from_iter(presets));
        add(step.player(), commands);
        all
    };
    let (mut on_foot, mut at_once) = (Vec::from_iter(natural.iter().map(|it| staged(None, it))), Vec::new());
    for commands in &exact {
        if !commands.iter().any(|it| matches!(it, OwnedCommand::Teleport(_))) {
            on_foot.push(staged(Some(OwnedCommand::Walk), commands));
        }
        at_once.push(staged(Some(OwnedCommand::Teleport), commands));
    }
    let deadline = game.next_deadline(&before).or(outcome.state.logic.next_deadline(game.analysis.compiled));
    if pace == Pace::Instant && deadline.is_some() { [at_once, on_foot].concat() } else { [on_foot, at_once].concat() }
}

pub fn words(game: &Game, step: &Step, outcome: &StepResult) -> String {
    let program = game.analysis.compiled;
    let actor = step.player().map(seat_of);
    let spot = actor
        .and_then(|seat| room(game, outcome.stands[seat]?.0))
        .map(|room| format!(" in {room}"))
        .unwrap_or_default();
    let told = outcome.outputs.iter().find_map(|output| match (&output.event, step) {
        (Event::Used { held, object, .. }, _) => Some(format!("use {held} on {object}")),
        (Event::Released { object, .. }, Step::Play(Move::Interact(_, _, verb @ (Verb::Release | Verb::Throw)))) => {
            Some(format!("{} {object}{spot}", if *verb == Verb::Throw { "throw" } else { "drop" }))
        }
        (Event::Chose { line, .. }, _) => Some(format!("choose \"{}\"", line.text)),
        _ => None,
    });
    let text = told.unwrap_or_else(|| match step {
        Step::Walk(_, from, passage) => {
            let crossings = game.ground[*from].passages[*passage].crossings.iter();
            let crossing = crossings.clone().find(|(_, trigger)| *trigger == Trigger::Enter).or(crossings.last());
            let word = |(volume, trigger): &(_, _)| {
                format!("{} {}", if *trigger == Trigger::Enter { "enter" } else { "leave" }, program.id(*volume))
            };
            match game.link(&game.ground[*from].passages[*passage]) {
                Some(link) => format!("take {}", link.id),
                None => crossing.map(word).unwrap_or_default(),
            }
        }
        Step::Enter(_, zone) => format!("enter {}", program.id(zone.volume)),
        Step::Play(Move::Cross(_, zone, _)) => format!("leave {}", program.id(zone.volume)),
        Step::Play(Move::Wait) => "wait".into(),
        Step::Play(Move::Sense(agent, sensor, _)) => {
            format!("{} senses with {}", program.id(*agent), program.agents.sensors[*sensor].content.id)
        }
        Step::Play(Move::Finish(agent, success)) => {
            format!("{} {}", program.id(*agent), if *success { "succeeds" } else { "fails" })
        }
        Step::Play(Move::Set(_, slot, count)) if program.slots[*slot].role == Role::Item => {
            format!("the game leaves them {count} {}", program.slots[*slot].name)
        }
        Step::Play(chosen) => command(game, &outcome.state.logic, chosen).map(|it| it.to_string()).unwrap_or_default(),
        Step::Start => "start".into(),
    });
    match step.player() {
        Some(player) if game.analysis.players > 1 => format!("{player}: {text}"),
        _ => text,
    }
}
