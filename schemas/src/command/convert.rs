//! Between a command that borrows its names and one that owns them.

use super::{Command, CommandOf, OwnedCommand};

impl Command<'_> {
    pub fn owned(&self) -> OwnedCommand {
        self.map(|name| (*name).to_owned())
    }
}

impl OwnedCommand {
    pub fn borrowed(&self) -> Command<'_> {
        self.map(String::as_str)
    }
}

impl<S> CommandOf<S> {
    fn map<'s, T>(&'s self, convert: fn(&'s S) -> T) -> CommandOf<T> {
        match self {
            Self::Goto(name) => CommandOf::Goto(convert(name)),
            Self::Walk(point) => CommandOf::Walk(*point),
            Self::Steer(direction) => CommandOf::Steer(*direction),
            Self::Teleport(point) => CommandOf::Teleport(*point),
            Self::Click(name) => CommandOf::Click(convert(name)),
            Self::Push(name) => CommandOf::Push(convert(name)),
            Self::Grab { object, at } => CommandOf::Grab { object: convert(object), at: *at },
            Self::Use(name) => CommandOf::Use(convert(name)),
            Self::Release => CommandOf::Release,
            Self::Throw => CommandOf::Throw,
            Self::Paint { object, at, radius, erase } => {
                CommandOf::Paint { object: convert(object), at: *at, radius: *radius, erase: *erase }
            }
            Self::Open { terminal, file } => CommandOf::Open { terminal: convert(terminal), file: convert(file) },
            Self::Close(name) => CommandOf::Close(convert(name)),
            Self::Start(command) => CommandOf::Start(Box::new(command.map(convert))),
            Self::Wait(time) => CommandOf::Wait(*time),
            Self::Signal(name) => CommandOf::Signal(convert(name)),
            Self::Set { variable, value } => CommandOf::Set { variable: convert(variable), value: convert(value) },
            Self::Preset { variable, value } => {
                CommandOf::Preset { variable: convert(variable), value: convert(value) }
            }
            Self::Run(name) => CommandOf::Run(convert(name)),
            Self::Stop(name) => CommandOf::Stop(convert(name)),
            Self::Skip(name) => CommandOf::Skip(convert(name)),
            Self::Pause(name, paused) => CommandOf::Pause(convert(name), *paused),
            Self::Seek(name, time) => CommandOf::Seek(convert(name), *time),
            Self::Jump { graph, node } => CommandOf::Jump { graph: convert(graph), node: node.as_ref().map(convert) },
            Self::Talk(name) => CommandOf::Talk(convert(name)),
            Self::Next => CommandOf::Next,
            Self::EndTalk => CommandOf::EndTalk,
            Self::Remark(name) => CommandOf::Remark(convert(name)),
            Self::Abandon(name) => CommandOf::Abandon(convert(name)),
            Self::Give(item, count) => CommandOf::Give(convert(item), *count),
            Self::Tag(tag, present) => CommandOf::Tag(convert(tag), *present),
            Self::Rejoin => CommandOf::Rejoin,
            Self::Journal => CommandOf::Journal,
            Self::Inventory => CommandOf::Inventory,
            Self::Choose(number) => CommandOf::Choose(*number),
            Self::Select(selection) => CommandOf::Select(*selection),
            Self::Pace(on) => CommandOf::Pace(*on),
            Self::Cheat(name) => CommandOf::Cheat(convert(name)),
            Self::Reply(name) => CommandOf::Reply(convert(name)),
            Self::Busy(on) => CommandOf::Busy(*on),
            Self::Stall(on) => CommandOf::Stall(*on),
            Self::Queue(name) => CommandOf::Queue(convert(name)),
            Self::Withdraw => CommandOf::Withdraw,
            Self::Vote(name) => CommandOf::Vote(convert(name)),
            Self::Hit(player) => CommandOf::Hit(*player),
            Self::Connect(a, b, tied) => CommandOf::Connect(convert(a), convert(b), *tied),
            Self::Move { evidence, to } => CommandOf::Move { evidence: convert(evidence), to: *to },
            Self::Fit { agent, bay, with } => CommandOf::Fit {
                agent: convert(agent),
                bay: bay.as_ref().map(convert),
                with: with.as_ref().map(convert),
            },
            Self::Tell { agent, fact, value } => {
                CommandOf::Tell { agent: convert(agent), fact: convert(fact), value: convert(value) }
            }
            Self::Noise(loudness) => CommandOf::Noise(*loudness),
            Self::Join => CommandOf::Join,
            Self::Leave => CommandOf::Leave,
            Self::As(player) => CommandOf::As(*player),
            Self::Input(json) => CommandOf::Input(convert(json)),
            Self::Answer(json) => CommandOf::Answer(convert(json)),
            Self::Roll(outcome) => CommandOf::Roll(*outcome),
            Self::Where => CommandOf::Where,
            Self::Help => CommandOf::Help,
        }
    }
}
