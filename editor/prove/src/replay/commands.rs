//! Steps as commands of `play`, and as a designer would say them.

use throughline_runtime::internal::{Ix, Logic, Move, Role};
use throughline_runtime::{Event, Value};
use throughline_schemas::command::{OwnedCommand, WHOLE_SURFACE};
use throughline_schemas::content::{Trigger, Verb};

use crate::game::{Game, Step, StepResult, seat_of};
use crate::ground::Sector;

pub fn room(game: &Game, sector: Ix<Sector>) -> Option<String> {
    let Sector { level, room, .. } = game.ground[sector];
    Some(game.analysis.levels[&level].content.rooms.get(room?)?.id.to_string())
}

/// `None` for a step that is a walk, or that no command stands for.
pub fn command(game: &Game, before: &Logic, chosen: &Move) -> Option<OwnedCommand> {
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
        Move::Queue(_, minigame) => OwnedCommand::Queue(program.id(*minigame).to_string()),
        Move::Join(_) => OwnedCommand::Join,
        Move::Leave(_) => OwnedCommand::Leave,
        Move::Linger(_)
        | Move::Arrive(..)
        | Move::Notice(..)
        | Move::Cross(..)
        | Move::Wait
        | Move::Sense(..)
        | Move::Finish(..) => return None,
    })
}

pub fn words(game: &Game, step: &Step, outcome: &StepResult) -> String {
    let program = game.analysis.compiled;
    let actor = step.player().map(seat_of);
    let spot = actor
        .and_then(|seat| room(game, outcome.stands[seat]?.sector))
        .map(|room| format!(" in {room}"))
        .unwrap_or_default();
    let told = outcome.outputs.iter().find_map(|output| match (&output.event, step) {
        (Event::Used { held, object, .. }, _) => Some(format!("use {held} on {object}")),
        (Event::Released { object, .. }, Step::Play(Move::Interact(_, _, verb @ (Verb::Release | Verb::Throw)))) => {
            Some(format!("{} {object}{spot}", if *verb == Verb::Throw { "throw" } else { "drop" }))
        }
        (Event::Chose { line, .. }, Step::Play(_)) => Some(format!("choose \"{}\"", line.text)),
        _ => None,
    });
    let text = told.unwrap_or_else(|| match step {
        Step::Walk(_, from, passage) => {
            let crossings = game.ground[*from].passages[*passage].crossings.iter();
            let crossing = crossings.clone().find(|(_, trigger)| *trigger == Trigger::Enter).or(crossings.last());
            let word = |(placement, trigger): &(_, _)| {
                format!(
                    "{} {}",
                    if *trigger == Trigger::Enter { "enter" } else { "leave" },
                    program.id(game.volume_of(*placement))
                )
            };
            match game.link(&game.ground[*from].passages[*passage]) {
                Some(link) => format!("take {}", link.id),
                None => crossing.map(word).unwrap_or_default(),
            }
        }
        Step::Enter(_, zone) => format!("enter {}", program.id(zone.volume)),
        Step::Play(Move::Cross(_, zone, _)) => format!("leave {}", program.id(zone.volume)),
        Step::Due(_) | Step::Older(_) => "wait".into(),
        Step::Play(Move::Respond(_, None)) => "read on".into(),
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
