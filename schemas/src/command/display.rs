//! Writes a command as the line that `Command::parse` reads it from.

use std::fmt::{Display, Formatter, Result};

use super::{CommandOf, WHOLE_SURFACE};
use crate::content::Selection;

impl<S: Display> Display for CommandOf<S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Goto(target) => write!(f, "goto {target}"),
            Self::Walk([x, y, z]) => write!(f, "walk {x} {y} {z}"),
            Self::Steer([x, z]) => write!(f, "steer {x} {z}"),
            Self::Teleport([x, y, z]) => write!(f, "teleport {x} {y} {z}"),
            Self::Click(object) => write!(f, "click {object}"),
            Self::Push(object) => write!(f, "push {object}"),
            Self::Grab { object, at: None } => write!(f, "grab {object}"),
            Self::Grab { object, at: Some([x, y, z]) } => write!(f, "grab {object} {x} {y} {z}"),
            Self::Use(object) => write!(f, "use {object}"),
            Self::Release => write!(f, "release"),
            Self::Throw => write!(f, "throw"),
            Self::Paint { object, at: [u, v], radius, erase } => {
                let verb = if *erase { "erase" } else { "paint" };
                if [*u, *v, *radius] == WHOLE_SURFACE {
                    write!(f, "{verb} {object}")
                } else {
                    write!(f, "{verb} {object} {u} {v} {radius}")
                }
            }
            Self::Open { terminal, file } => write!(f, "open {terminal} {file}"),
            Self::Close(terminal) => write!(f, "close {terminal}"),
            Self::Start(command) => write!(f, "start {command}"),
            Self::Wait(time) => write!(f, "wait {}", time.seconds()),
            Self::Signal(signal) => write!(f, "signal {signal}"),
            Self::Set { variable, value } => write!(f, "set {variable} {value}"),
            Self::Preset { variable, value } => write!(f, "preset {variable} {value}"),
            Self::Run(timeline) => write!(f, "run {timeline}"),
            Self::Stop(timeline) => write!(f, "stop {timeline}"),
            Self::Skip(timeline) => write!(f, "skip {timeline}"),
            Self::Pause(timeline, true) => write!(f, "pause {timeline}"),
            Self::Pause(timeline, false) => write!(f, "resume {timeline}"),
            Self::Seek(timeline, time) => write!(f, "seek {timeline} {}", time.seconds()),
            Self::Jump { graph, node: None } => write!(f, "jump {graph}"),
            Self::Jump { graph, node: Some(node) } => write!(f, "jump {graph} {node}"),
            Self::Talk(section) => write!(f, "talk {section}"),
            Self::Next => write!(f, "next"),
            Self::EndTalk => write!(f, "end_talk"),
            Self::Remark(section) => write!(f, "remark {section}"),
            Self::Abandon(quest) => write!(f, "abandon {quest}"),
            Self::Give(item, count @ 0..) => write!(f, "give {item} {count}"),
            Self::Give(item, count) => write!(f, "take {item} {}", count.unsigned_abs()),
            Self::Tag(tag, true) => write!(f, "tag {tag}"),
            Self::Tag(tag, false) => write!(f, "untag {tag}"),
            Self::Rejoin => write!(f, "rejoin"),
            Self::Journal => write!(f, "journal"),
            Self::Inventory => write!(f, "inventory"),
            Self::Choose(number) => write!(f, "choose {number}"),
            Self::Select(Selection::First) => write!(f, "selection first"),
            Self::Select(Selection::MostSpecific) => write!(f, "selection most_specific"),
            Self::Select(Selection::LeastRecent) => write!(f, "selection least_recent"),
            Self::Pace(true) => write!(f, "pace on"),
            Self::Pace(false) => write!(f, "pace off"),
            Self::Cheat(mission) => write!(f, "cheat {mission}"),
            Self::Reply(reply) => write!(f, "reply {reply}"),
            Self::Busy(true) => write!(f, "busy on"),
            Self::Busy(false) => write!(f, "busy off"),
            Self::Stall(true) => write!(f, "stall on"),
            Self::Stall(false) => write!(f, "stall off"),
            Self::Queue(minigame) => write!(f, "queue {minigame}"),
            Self::Withdraw => write!(f, "withdraw"),
            Self::Vote(map) => write!(f, "vote {map}"),
            Self::Hit(player) => write!(f, "hit {player}"),
            Self::Connect(a, b, true) => write!(f, "connect {a} {b}"),
            Self::Connect(a, b, false) => write!(f, "disconnect {a} {b}"),
            Self::Move { evidence, to: [x, y] } => write!(f, "move {evidence} {x} {y}"),
            Self::Fit { agent, bay: Some(bay), with: Some(part) } => write!(f, "attach {agent} {bay} {part}"),
            Self::Fit { agent, bay: None, with: Some(core) } => write!(f, "attach {agent} {core}"),
            Self::Fit { agent, bay: Some(bay), with: None } => write!(f, "detach {agent} {bay}"),
            Self::Fit { agent, bay: None, with: None } => write!(f, "detach {agent}"),
            Self::Tell { agent, fact, value } => write!(f, "tell {agent} {fact} {value}"),
            Self::Noise(loudness) => write!(f, "noise {loudness}"),
            Self::Join => write!(f, "join"),
            Self::Leave => write!(f, "leave"),
            Self::As(player) => write!(f, "as {player}"),
            Self::Input(json) => write!(f, "input {json}"),
            Self::Answer(json) => write!(f, "answer {json}"),
            Self::Roll(outcome) => write!(f, "roll {outcome}"),
            Self::Where => write!(f, "where"),
            Self::Help => write!(f, "help"),
        }
    }
}
