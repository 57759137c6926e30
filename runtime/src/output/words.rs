//! Each event in a line of words, as the log and `play` print it, and as playtests expect it.

use std::fmt;

use super::{Arena, Event};
use crate::{PlayerId, Value};

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pick = |flag: &bool, yes, no| -> &str { if *flag { yes } else { no } };
        let owner = |player: &Option<PlayerId>| player.map(|player| format!(" for {player}")).unwrap_or_default();
        let within = |arena: &Option<Arena>| arena.as_ref().map(|arena| format!(" in {arena}")).unwrap_or_default();
        match self {
            Self::Joined { player } => write!(f, "{player} joined"),
            Self::Left { player } => write!(f, "{player} left"),
            Self::Entered { player, volume } => write!(f, "{player} entered {volume}"),
            Self::Exited { player, volume } => write!(f, "{player} exited {volume}"),
            Self::Teleport { player, spawn_point, .. } => write!(f, "{player} is sent to {spawn_point}"),
            Self::Clicked { player, object } => write!(f, "{player} clicked {object}"),
            Self::Pushed { player, object } => write!(f, "{player} pushed {object}"),
            Self::Grabbed { player, object, .. } => write!(f, "{player} grabbed {object}"),
            Self::Released { player, object, returned } => {
                write!(f, "{player} {} {object}", pick(returned, "gave back", "released"))
            }
            Self::Thrown { player, object } => write!(f, "{player} threw {object}"),
            Self::Used { player, held, object } => write!(f, "{player} used {held} on {object}"),
            Self::Painted { player, object, erased, coverage, .. } => {
                write!(f, "{player} {} {object}: {:.0}% covered", pick(erased, "wiped", "painted"), coverage * 100.0)
            }
            Self::Terminal { player, object, file: Some(file) } => write!(f, "{player} opened {file} on {object}"),
            Self::Terminal { player, object, file: None } => write!(f, "{player} closed the file on {object}"),
            Self::Hook { owner: of, hook, player, verdict } => write!(f, "{of}.{hook}{} {verdict}", owner(player)),
            Self::Ignored { reason } => write!(f, "an effect did nothing: {reason}"),
            Self::Signal { signal, reverted } => write!(f, "signal {signal} {}", pick(reverted, "reverted", "raised")),
            Self::Variable { variable, player, arena, value } => {
                write!(f, "{variable} = {value}{}{}", owner(player), within(arena))
            }
            Self::Tag { tag, player, arena, present } => {
                write!(f, "tag {tag} {}{}{}", pick(present, "added", "removed"), owner(player), within(arena))
            }
            Self::Item { item, player, count } => write!(f, "{player} carries {count} {item}"),
            Self::Door { door, locked } => write!(f, "door {door} {}", pick(locked, "locked", "unlocked")),
            Self::Volume { volume, enabled } => write!(f, "volume {volume} {}", pick(enabled, "enabled", "disabled")),
            Self::TimelineStarted { timeline, .. } => write!(f, "timeline {timeline} started"),
            Self::TimelineEnded { timeline, stopped, .. } => {
                write!(f, "timeline {timeline} {}", pick(stopped, "stopped", "ended"))
            }
            Self::TimelineRefused { timeline, reason } => write!(f, "timeline {timeline} refused: {reason}"),
            Self::Marker { name, .. } => write!(f, "marker {name}"),
            Self::Sound { sound, .. } => write!(f, "sound {sound}"),
            Self::Shake { shake, .. } => write!(f, "shake {shake}"),
            Self::Script { script, arguments } => {
                write!(f, "script {script}({})", arguments.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Spawned { object, .. } => write!(f, "{object} spawned"),
            Self::Despawned { object } => write!(f, "{object} despawned"),
            Self::QuestNode { quest, node, player, .. } => write!(f, "quest {quest} reached {node}{}", owner(player)),
            Self::Task { task, count, needed, player, .. } => {
                write!(f, "task {task} {count}/{needed}{}", owner(player))
            }
            Self::QuestEnded { quest, success, player } => {
                write!(f, "quest {quest} {}{}", pick(success, "succeeded", "failed"), owner(player))
            }
            Self::FlowState { flow, state, .. } => write!(f, "flow {flow} entered {state}"),
            Self::FlowEnded { flow } => write!(f, "flow {flow} ended"),
            Self::Awaiting { reply } => write!(f, "waiting for {reply}"),
            Self::Replied { reply, player } => write!(f, "reply {reply}{}", owner(player)),
            Self::MissionStage { mission, stage, player } => {
                write!(f, "mission {mission} reached {stage}{}", owner(player))
            }
            Self::Objective { mission, count, needed, player, .. } => {
                write!(f, "objective {mission} {count}/{needed}{}", owner(player))
            }
            Self::Placed { object, at } => write!(f, "{object} placed at {at}"),
            Self::RoomCloned { room } => write!(f, "room {room} cloned"),
            Self::RoomDestroyed { room } => write!(f, "room {room} destroyed"),
            Self::Lighting { player, room, .. } => write!(f, "{player} sees the light of {room}"),
            Self::Queue { minigame, change } => write!(f, "{minigame}: {change}"),
            Self::Match { arena, change } => write!(f, "{arena}: {change}"),
            Self::Section { section, player } => write!(f, "section {section}{}", owner(player)),
            Self::Line { line, .. } => line.fmt(f),
            Self::Choices { choices, .. } => choices.iter().zip(1..).try_for_each(|(choice, number)| {
                let gap = if number == 1 { "" } else { "  " };
                write!(f, "{gap}[{number}] {}{}", choice.line, pick(&choice.enabled, "", " (disabled)"))
            }),
            Self::Chose { line, .. } => write!(f, "chose {line}"),
            Self::Command { text, .. } => write!(f, "command {text}"),
            Self::DialogueEnd { player } => write!(f, "conversation ended{}", owner(player)),
            Self::Agent { agent, change } => write!(f, "{agent} {change}"),
            Self::Noise { at, loudness, .. } => write!(f, "a noise of {loudness} at {at}"),
            Self::Connection { a, b, connected } => {
                write!(f, "{a} and {b} {}", pick(connected, "connected", "disconnected"))
            }
            Self::EvidenceMoved { evidence, .. } => write!(f, "{evidence} moved"),
            Self::Question { question, solved } => {
                write!(f, "question {question} {}", pick(solved, "solved", "unsolved"))
            }
            Self::BoardWon { board } => write!(f, "board {board} won"),
            Self::Ending { ending } => write!(f, "ending {ending}"),
            Self::Error { message } => write!(f, "error: {message}"),
        }
    }
}
