//! Steps as commands of `play`, and as a designer would say them.

use glam::Vec3;
use throughline_runtime::internal::{Ix, Move};
use throughline_runtime::{Event, PlayerId};
use throughline_schemas::content::{Trigger, Verb};
use throughline_stage::Stage;
use throughline_world::Barrier;

use super::{Pace, Replay};
use crate::game::{Game, Step, StepResult, player_at, seat_of};
use crate::ground::Sector;
use crate::model::Model;

/// How long, in seconds, the stage's own agents are given to do what the search had them do.
const AGENTS_TIMES: [f64; 8] = [0.2, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];

fn to_point(verb: &str, point: Vec3) -> String {
    format!("{verb} {} {} {}", point.x + 0.0, point.y + 0.0, point.z + 0.0)
}

fn room(game: &Game, sector: Ix<Sector>) -> Option<String> {
    Some(game.analysis.level.rooms.get(game.ground[sector].room?)?.id.to_string())
}

/// `None` for a step that is a walk, or that no command stands for.
fn command(game: &Game, chosen: &Move) -> Option<String> {
    let program = game.analysis.compiled;
    Some(match chosen {
        Move::Interact(_, _, Verb::Release) => "release".into(),
        Move::Interact(_, _, Verb::Throw) => "throw".into(),
        Move::Interact(_, object, verb) => format!("{} {}", format!("{verb:?}").to_lowercase(), program.id(*object)),
        Move::Paint(_, object, cover) => format!("{} {}", if *cover { "paint" } else { "erase" }, program.id(*object)),
        Move::Open(_, object, file) => {
            let files = &program.levels.objects[*object].content.terminal.as_ref()?.files;
            format!("open {} {}", program.id(*object), files[file.position()].id)
        }
        Move::Reply(_, reply) => format!("reply {}", program.id(*reply)),
        Move::Vote(_, map) => format!("vote {}", program.minigames.maps[*map].name),
        Move::Hit(_, victim) => format!("hit {}", victim.0),
        Move::Talk(_, section) => format!("talk {}", program.id(*section)),
        Move::Respond(_, choice) => choice.map_or("next".into(), |choice| format!("choose {}", choice + 1)),
        Move::Connect(_, [a, b], tie) => {
            format!("{} {} {}", if *tie { "connect" } else { "disconnect" }, program.id(*a), program.id(*b))
        }
        Move::Linger(time) => format!("wait {}", time.seconds()),
        Move::Set(_, slot, value) => {
            format!("set {} {}", program.slots[*slot].name, serde_json::to_string(value).ok()?)
        }
        Move::Raise(_, signal) => format!("signal {}", program.id(*signal)),
        Move::Join(_) | Move::Cross(..) | Move::Wait | Move::Sense(..) | Move::Finish(..) => return None,
    })
}

/// Lists of commands that may carry out a step, the most natural first.
pub fn ways(model: &mut Model, replay: &Replay, step: &Step, outcome: &StepResult, pace: Pace) -> Vec<Vec<String>> {
    let (before, game, stage) = (replay.state(model), &model.game, &replay.stage);
    let (program, deadline) = (game.analysis.compiled, game.next_deadline(&before));
    let one = |line: String| vec![line];
    // Those that need no player to stand anywhere first, and those that do.
    let (natural, exact): (Vec<Vec<String>>, Vec<Vec<String>>) = match step {
        Step::Walk(_, from, passage) => {
            let passage = &game.ground[*from].passages[*passage];
            let entered = passage.crossings.iter().rfind(|(_, trigger)| *trigger == Trigger::Enter);
            let names = [entered.map(|(volume, _)| program.id(*volume).to_string()), room(game, passage.to)];
            let gotos = names.into_iter().flatten().map(|name| format!("goto {name}"));
            let natural = gotos.chain([to_point("walk", game.ground[passage.to].spot)]).map(one).collect();
            (natural, ["teleport", "walk"].map(|verb| one(to_point(verb, passage.ends[1]))).into())
        }
        Step::Enter(_, zone) => {
            let goto = one(format!("goto {}", program.id(zone.volume)));
            let centre =
                stage.session().volume_centre(&zone.id(program)).map(|it| one(to_point("teleport", it.into())));
            (vec![goto.clone()], centre.into_iter().chain([goto]).collect())
        }
        Step::Play(Move::Cross(player, ..)) => {
            let sector = before.at.players[seat_of(*player)];
            let spots = game.ground[sector].passages.iter().map(|it| it.ends[0]).chain([game.ground[sector].spot]);
            (spots.map(|spot| one(to_point("walk", spot))).collect(), Vec::new())
        }
        Step::Play(Move::Wait | Move::Linger(_)) => {
            // The stage obeys teleports only at its own steps.
            let (left, now) = (deadline.unwrap_or_default(), stage.session().now());
            let times = [left, Stage::step_after(now + left) - now];
            let waits = Vec::from(times.map(|time| one(format!("wait {}", time.seconds()))));
            (waits.clone(), waits)
        }
        Step::Play(Move::Sense(..) | Move::Finish(..)) => {
            (AGENTS_TIMES.map(|it| one(format!("wait {it}"))).into(), Vec::new())
        }
        Step::Play(chosen) => {
            // The search forgets a piece that is of no more use, even while it is held.
            let is_full =
                matches!(chosen, Move::Interact(player, _, Verb::Grab) if stage.session().held(*player).is_some());
            let mut lines = Vec::new();
            if is_full {
                lines.push("release".into());
            }
            lines.extend(command(game, chosen));
            (vec![lines.clone()], vec![lines])
        }
        Step::Start => (Vec::new(), Vec::new()),
    };
    let staged = |verb: Option<&str>, lines: &Vec<String>| {
        let (mut all, mut current) = (Vec::new(), stage.current());
        let mut add = |player: Option<PlayerId>, lines: &[String]| {
            if let Some(player) = player
                && current != Some(player)
            {
                current = Some(player);
                all.push(format!("as {}", player.0));
            }
            all.extend_from_slice(lines);
        };
        for (seat, stand) in outcome.stands.iter().enumerate() {
            if let (Some(verb), Some((_, spot))) = (verb, stand) {
                add(Some(player_at(seat)), &[to_point(verb, *spot)]);
            }
        }
        add(step.player(), lines);
        all
    };
    let is_a_teleport = |lines: &&Vec<String>| lines.iter().any(|line| line.starts_with("teleport"));
    let on_foot = natural.iter().map(|it| staged(None, it));
    let on_foot = on_foot.chain(exact.iter().filter(|it| !is_a_teleport(it)).map(|it| staged(Some("walk"), it)));
    let mut ways = [Vec::from_iter(on_foot), exact.iter().map(|it| staged(Some("teleport"), it)).collect()];
    if pace == Pace::Instant && deadline.or(outcome.state.logic.next_deadline(program)).is_some() {
        ways.reverse();
    }
    ways.concat()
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
            match game.ground[*from].passages[*passage].barrier {
                Some(Barrier::Link(link)) => format!("take {}", game.analysis.level.links[link as usize].id),
                _ => crossing.map(word).unwrap_or_default(),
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
        Step::Play(chosen) => command(game, chosen).unwrap_or_default(),
        Step::Start => "start".into(),
    });
    match step.player() {
        Some(player) if game.analysis.players > 1 => format!("{player}: {text}"),
        _ => text,
    }
}
