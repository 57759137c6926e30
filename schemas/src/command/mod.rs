//! The words that `throughline play` reads and that a playtest holds.

mod convert;
mod display;

use crate::Time;
use crate::content::Selection;
use crate::id::Kind;
use crate::names::{Names, Namespace};
use crate::problem::suggestion;

/// What `goto` looks for, in the order that settles a name shared between kinds.
pub const PLACES: &[Kind] = &[Kind::Volume, Kind::Room, Kind::Door, Kind::SpawnPoint, Kind::Object];

/// A command whose names are borrowed, such as from the line that it was read from.
pub type Command<'a> = CommandOf<&'a str>;

/// A command that can be kept.
pub type OwnedCommand = CommandOf<String>;

/// Where `paint` and `erase` go when no spot is given, and with what radius.
pub const WHOLE_SURFACE: [f32; 3] = [0.5, 0.5, 1.0];

/// `S` holds each name and each value.
#[derive(Clone, Debug, PartialEq)]
pub enum CommandOf<S> {
    Goto(S),
    Walk([f32; 3]),
    Steer([f32; 2]),
    Teleport([f32; 3]),
    Click(S),
    Push(S),
    Grab {
        object: S,
        at: Option<[f32; 3]>,
    },
    Use(S),
    Release,
    Throw,
    Paint {
        object: S,
        at: [f32; 2],
        radius: f32,
        erase: bool,
    },
    Open {
        terminal: S,
        file: S,
    },
    Close(S),
    /// Never holds another `Start`.
    Start(Box<Self>),
    Wait(Time),
    Signal(S),
    Set {
        variable: S,
        value: S,
    },
    Preset {
        variable: S,
        value: S,
    },
    Run(S),
    Stop(S),
    Skip(S),
    /// With `false`, it goes on.
    Pause(S, bool),
    Seek(S, Time),
    /// To a quest's node or a flow's state, or with none, to a section or a mission's start.
    Jump {
        graph: S,
        node: Option<S>,
    },
    Talk(S),
    EndTalk,
    Remark(S),
    Abandon(S),
    /// With a count below 0, it takes so many.
    Give(S, i64),
    Tag(S, bool),
    Next,
    /// From 1.
    Choose(u32),
    Select(Selection),
    Pace(bool),
    Cheat(S),
    Reply(S),
    Stall(bool),
    Busy(bool),
    Queue(S),
    Withdraw,
    Vote(S),
    Hit(u32),
    Connect(S, S, bool),
    Move {
        evidence: S,
        to: [f32; 2],
    },
    /// With no bay, it is the core. With nothing to put there, that is taken out.
    Fit {
        agent: S,
        bay: Option<S>,
        with: Option<S>,
    },
    Tell {
        agent: S,
        fact: S,
        value: S,
    },
    Noise(f32),
    Join,
    Leave,
    Rejoin,
    As(u32),
    /// One of a game's inputs, as JSON.
    Input(S),
    Answer(S),
    Roll(u32),
    Where,
    Journal,
    Inventory,
    Help,
}

/// Each command's verb, what follows it, and what it does.
pub const VERBS: &[(&str, &str, &str)] = &[
    ("goto", "TARGET", "walk to a volume, room, door, spawn point or object"),
    ("walk", "X Y Z", "walk to the floor nearest to a point"),
    ("steer", "X Z", "keep walking in a direction; `steer 0 0` stops"),
    ("teleport", "X Y Z", "move at once to the floor nearest to a point"),
    ("where", "", "say where the current player's feet are"),
    ("click", "OBJECT", "walk up to an object and click it"),
    ("push", "OBJECT", "walk up to an object and push it"),
    ("grab", "OBJECT [X Y Z]", "walk up to an object and pick it up, near a point of the level"),
    ("use", "OBJECT", "walk up to an object and use what is held on it"),
    ("release", "", "put down what is held"),
    ("throw", "", "throw what is held"),
    ("paint", "OBJECT [U V RADIUS]", "mark a surface, whose sides run from 0 to 1, or cover all of it"),
    ("erase", "OBJECT [U V RADIUS]", "wipe a spot of a surface, or all of it"),
    ("open", "OBJECT FILE", "show one of a terminal's files"),
    ("close", "OBJECT", "show a terminal's list again"),
    ("start", "COMMAND", "begin a command that takes a walk, and do not wait for its end"),
    ("wait", "SECONDS", "let time pass"),
    ("signal", "NAME", "raise a signal"),
    ("set", "NAME VALUE", "set a variable"),
    ("give", "ITEM [COUNT]", "give the current player an item"),
    ("take", "ITEM [COUNT]", "take an item from them"),
    ("tag", "TAG", "add a tag"),
    ("untag", "TAG", "remove a tag"),
    ("inventory", "", "list what the current player carries"),
    ("journal", "", "list every quest that they have had"),
    ("abandon", "QUEST", "give up a quest that can be abandoned"),
    ("run", "TIMELINE", "start a timeline"),
    ("stop", "TIMELINE", "stop every run of a timeline"),
    ("skip", "TIMELINE", "skip every run of a timeline to its end, or to a choice"),
    ("pause", "TIMELINE", "pause every run of a timeline"),
    ("resume", "TIMELINE", "let them go on"),
    ("seek", "TIMELINE SECONDS", "put every run of a timeline at a time"),
    ("jump", "NAME [NODE]", "go straight to a section, a quest's node or a flow's state, or start a mission"),
    ("talk", "SECTION", "start a conversation"),
    ("end_talk", "", "end the conversation"),
    ("remark", "SECTION", "play a section as a remark"),
    ("choose", "N", "make one of the choices on offer, from 1"),
    ("selection", "first|most_specific|least_recent", "decide how every dialogue picks among alternatives"),
    ("pace", "on|off", "make conversations wait at each line, or run on to their next choice again"),
    ("next", "", "go on from the line that a conversation waits at"),
    ("cheat", "MISSION", "finish a mission that allows cheats"),
    ("busy", "on|off", "make conversations wait at each of the game's commands for `next`, or go straight on again"),
    ("stall", "on|off", "keep the stage from replying to flows for the current player, or let it again"),
    ("reply", "NAME", "give a reply for the current player"),
    ("queue", "MINIGAME", "join a minigame's queue"),
    ("withdraw", "", "leave the queue, or the match"),
    ("vote", "MAP", "vote for a map, such as `castle` or `castle/night`"),
    ("hit", "PLAYER", "hit another player of the match, by number"),
    ("connect", "EVIDENCE EVIDENCE", "tie a string between two pieces of evidence"),
    ("disconnect", "EVIDENCE EVIDENCE", "take a string off"),
    ("move", "EVIDENCE X Y", "pin a piece of evidence elsewhere on its board"),
    ("attach", "AGENT BAY PART | AGENT CORE", "put a part in one of an agent's bays, or give it a core"),
    ("detach", "AGENT [BAY]", "take a part out of its bay, or with no bay, take out the core"),
    ("tell", "AGENT FACT VALUE", "set one of an agent's facts"),
    ("noise", "LOUDNESS", "make a noise where the current player stands"),
    ("join", "", "add a player, and play as them"),
    ("leave", "", "take the current player out of the game"),
    ("rejoin", "", "bring back the player who left last, with their progress"),
    ("as", "PLAYER", "play as another player, by number"),
    ("input", "JSON", "give one of a game's inputs, as it is"),
    ("answer", "JSON", "give the result of the next call of one of the game's functions, or with null, none"),
    ("preset", "NAME VALUE", "have the game set a variable when it next carries out a command that may"),
    ("roll", "N", "decide the next roll of chance, from 1"),
    ("help", "", "list these commands"),
];

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

/// `None` unless the text is exactly so many finite numbers.
fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    let number = |word: &str| word.parse().ok().filter(|number: &f32| number.is_finite());
    text.split_whitespace().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The meaning of whichever of the words in `a|b|c` was typed.
fn one_of<T>(typed: &str, words: &str, meanings: impl IntoIterator<Item = T>) -> Option<T> {
    words.split('|').zip(meanings).find(|(word, _)| word.eq_ignore_ascii_case(typed)).map(|(_, meaning)| meaning)
}

/// An id that a command names.
pub struct Reference<'a> {
    /// A slice of the command's line.
    pub name: &'a str,
    kinds: &'static [Kind],
    owner: Option<&'a str>,
}

impl Reference<'_> {
    /// Where to look for it, in order.
    pub fn namespaces(&self, names: &Names) -> Vec<Namespace> {
        let owner = |kind: Kind| names.site(&kind.owner()?.into(), self.owner?).cloned();
        let mut namespaces: Vec<_> = self.kinds.iter().map(|&kind| Namespace { kind, owner: owner(kind) }).collect();
        namespaces.sort_by_key(|namespace| namespace.owner.is_none());
        namespaces
    }
}

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let (typed, rest) = first_word(line);
        let Some((verb, takes, _)) = VERBS.iter().find(|(verb, ..)| verb.eq_ignore_ascii_case(typed)) else {
            let hint = suggestion(typed, VERBS.iter().map(|(verb, ..)| *verb));
            return Err(format!("`{typed}` is not a command{}", if hint.is_empty() { "; try `help`" } else { &hint }));
        };
        let counted = |text: &str| {
            text.parse().ok().filter(|number| *number > 0).ok_or_else(|| format!("`{text}` is not a number from 1 up"))
        };
        let usage = || format!("write `{}`", format!("{verb} {takes}").trim_end());
        let words = Vec::from_iter(rest.split_whitespace().take(4));
        Ok(match (*verb, first_word(rest)) {
            ("join", ("", _)) => Self::Join,
            ("leave", ("", _)) => Self::Leave,
            ("rejoin", ("", _)) => Self::Rejoin,
            ("end_talk", ("", _)) => Self::EndTalk,
            ("journal", ("", _)) => Self::Journal,
            ("inventory", ("", _)) => Self::Inventory,
            ("where", ("", _)) => Self::Where,
            ("help", ("", _)) => Self::Help,
            ("release", ("", _)) => Self::Release,
            ("next", ("", _)) => Self::Next,
            ("throw", ("", _)) => Self::Throw,
            ("withdraw", ("", _)) => Self::Withdraw,
            (_, ("", _)) => return Err(usage()),
            ("walk", _) => Self::Walk(numbers(rest).ok_or_else(usage)?),
            ("steer", _) => Self::Steer(numbers(rest).ok_or_else(usage)?),
            ("teleport", _) => Self::Teleport(numbers(rest).ok_or_else(usage)?),
            ("click", (object, "")) => Self::Click(object),
            ("push", (object, "")) => Self::Push(object),
            ("grab", (object, "")) => Self::Grab { object, at: None },
            ("grab", (object, at)) => Self::Grab { object, at: Some(numbers(at).ok_or_else(usage)?) },
            ("use", (object, "")) => Self::Use(object),
            ("paint" | "erase", (object, mark)) => {
                let [u, v, radius] = if mark.is_empty() { WHOLE_SURFACE } else { numbers(mark).ok_or_else(usage)? };
                Self::Paint { object, at: [u, v], radius, erase: *verb == "erase" }
            }
            ("open", (terminal, file)) if file.split_whitespace().count() == 1 => Self::Open { terminal, file },
            ("close", (terminal, "")) => Self::Close(terminal),
            ("start", (next, _)) if !next.eq_ignore_ascii_case(verb) => Self::Start(Box::new(Self::parse(rest)?)),
            ("goto", (target, "")) => Self::Goto(target),
            ("wait", (seconds, "")) => Self::Wait(seconds.parse()?),
            ("signal", (signal, "")) => Self::Signal(signal),
            ("set", (variable, value)) if !value.is_empty() => Self::Set { variable, value },
            ("preset", (variable, value)) if !value.is_empty() => Self::Preset { variable, value },
            ("run", (timeline, "")) => Self::Run(timeline),
            ("stop", (timeline, "")) => Self::Stop(timeline),
            ("skip", (timeline, "")) => Self::Skip(timeline),
            ("pause" | "resume", (timeline, "")) => Self::Pause(timeline, *verb == "pause"),
            ("seek", _) if let [timeline, seconds] = words[..] => Self::Seek(timeline, seconds.parse()?),
            ("jump", (graph, "")) => Self::Jump { graph, node: None },
            ("jump", (graph, node)) if first_word(node).1.is_empty() => Self::Jump { graph, node: Some(node) },
            ("cheat", (mission, "")) => Self::Cheat(mission),
            ("reply", (reply, "")) => Self::Reply(reply),
            ("stall", _) => Self::Stall(one_of(rest, takes, [true, false]).ok_or_else(usage)?),
            ("busy", _) => Self::Busy(one_of(rest, takes, [true, false]).ok_or_else(usage)?),
            ("pace", _) => Self::Pace(one_of(rest, takes, [true, false]).ok_or_else(usage)?),
            ("talk", (section, "")) => Self::Talk(section),
            ("remark", (section, "")) => Self::Remark(section),
            ("abandon", (quest, "")) => Self::Abandon(quest),
            ("give" | "take", (item, count)) => {
                let count = i64::from(if count.is_empty() { 1 } else { counted(count)? });
                Self::Give(item, if *verb == "give" { count } else { -count })
            }
            ("tag" | "untag", (tag, "")) => Self::Tag(tag, *verb == "tag"),
            ("choose", (choice, "")) => Self::Choose(counted(choice)?),
            ("selection", _) => {
                let all = [Selection::First, Selection::MostSpecific, Selection::LeastRecent];
                Self::Select(one_of(rest, takes, all).ok_or_else(usage)?)
            }
            ("queue", (minigame, "")) => Self::Queue(minigame),
            ("connect" | "disconnect", _) if let [a, b] = words[..] => Self::Connect(a, b, *verb == "connect"),
            ("move", (evidence, to)) => Self::Move { evidence, to: numbers(to).ok_or_else(usage)? },
            ("attach", _) if let [agent, bay, part] = words[..] => {
                Self::Fit { agent, bay: Some(bay), with: Some(part) }
            }
            ("attach", _) if let [agent, core] = words[..] => Self::Fit { agent, bay: None, with: Some(core) },
            ("detach", (agent, _)) if words.len() <= 2 => Self::Fit { agent, bay: words.get(1).copied(), with: None },
            ("tell", (agent, rest)) if words.len() > 2 => {
                Self::Tell { agent, fact: words[1], value: first_word(rest).1 }
            }
            ("noise", _) => Self::Noise(numbers::<1>(rest).ok_or_else(usage)?[0]),
            ("vote", _) => Self::Vote(rest),
            ("hit", (player, "")) => Self::Hit(counted(player)?),
            ("as", (player, "")) => Self::As(counted(player)?),
            ("roll", (outcome, "")) => Self::Roll(counted(outcome)?),
            ("answer", _) => Self::Answer(rest),
            ("input", _) => Self::Input(rest),
            _ => return Err(usage()),
        })
    }

    /// The ids that the command names, from left to right.
    pub fn references(&self) -> Vec<Reference<'a>> {
        let named = |name, kinds| Reference { name, kinds, owner: None };
        match *self {
            Self::Goto(name) => vec![named(name, PLACES)],
            Self::Signal(name) => vec![named(name, &[Kind::Signal])],
            Self::Remark(name) => vec![named(name, &[Kind::Section])],
            Self::Abandon(name) => vec![named(name, &[Kind::Quest])],
            Self::Give(name, _) => vec![named(name, &[Kind::Item])],
            Self::Tag(name, _) => vec![named(name, &[Kind::Tag])],
            Self::Set { variable, .. } | Self::Preset { variable, .. } => vec![named(variable, &[Kind::Variable])],
            Self::Run(name) | Self::Stop(name) | Self::Skip(name) | Self::Pause(name, _) | Self::Seek(name, _) => {
                vec![named(name, &[Kind::Timeline])]
            }
            Self::Click(object)
            | Self::Push(object)
            | Self::Use(object)
            | Self::Close(object)
            | Self::Grab { object, .. }
            | Self::Paint { object, .. } => vec![named(object, &[Kind::Object])],
            Self::Open { terminal, file } => {
                vec![
                    named(terminal, &[Kind::Object]),
                    Reference { owner: Some(terminal), ..named(file, &[Kind::File]) },
                ]
            }
            Self::Jump { graph, node: Some(node) } => vec![
                named(graph, &[Kind::Quest, Kind::Flow]),
                Reference { owner: Some(graph), ..named(node, &[Kind::Node, Kind::FlowState]) },
            ],
            Self::Jump { graph, node: None } => vec![named(graph, &[Kind::Mission, Kind::Section])],
            Self::Talk(section) => vec![named(section, &[Kind::Section])],
            Self::Cheat(mission) => vec![named(mission, &[Kind::Mission])],
            Self::Reply(reply) => vec![named(reply, &[Kind::Reply])],
            Self::Queue(minigame) => vec![named(minigame, &[Kind::Minigame])],
            Self::Connect(a, b, _) => vec![named(a, &[Kind::Evidence]), named(b, &[Kind::Evidence])],
            Self::Move { evidence, .. } => vec![named(evidence, &[Kind::Evidence])],
            Self::Tell { agent, fact, .. } => vec![named(agent, &[Kind::Agent]), named(fact, &[Kind::Variable])],
            Self::Fit { agent, bay, with } => {
                let with = with.map(|it| named(it, if bay.is_some() { &[Kind::Part] } else { &[Kind::Core] }));
                let bay = bay.map(|it| Reference { owner: Some(agent), ..named(it, &[Kind::Bay]) });
                [Some(named(agent, &[Kind::Agent])), bay, with].into_iter().flatten().collect()
            }
            Self::Start(ref command) => command.references(),
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_spacing_do_not_matter() {
        assert_eq!(
            Command::parse("  SET\tname  two words \r"),
            Ok(Command::Set { variable: "name", value: "two words" })
        );
    }

    #[test]
    fn every_verb_is_written_as_it_was_read() {
        let lines = "input {}; goto hall; walk 1 -2.5 0.1; steer 0.71 -0.71; teleport 0 3 0; where; click bell; push crate; \
            grab key; grab key 1 2 3; use lock; release; throw; paint wall; paint wall 0.25 1 0.2; erase wall; \
            erase wall 0 0.5 0.2; open desk memo; close desk; start grab key; wait 0.000001; signal done; \
            set name \"two  words\"; run show; stop show; jump intro; jump errand bake; talk intro; choose 2; \
            selection first; selection most_specific; selection least_recent; pace on; pace off; next; cheat chore; \
            stall on; stall off; busy on; busy off; reply ready; queue duel; withdraw; vote castle/night; hit 2; connect knife glove; \
            disconnect knife glove; move knife -40 12; attach bot arm claw; attach bot brain; detach bot arm; \
            detach bot; tell bot mood very cross; noise 2.5; join; leave; as 2; answer \"a b\"; roll 6; preset won true; \
            skip show; pause show; resume show; seek show 1.5; \
            end_talk; remark mutter; give pie 1; take pie 3; tag vip; untag vip; inventory; journal; abandon errand; rejoin; help";
        for line in lines.split("; ") {
            let command = Command::parse(line).unwrap();
            assert_eq!(command.to_string(), line);
            assert_eq!(command.owned().borrowed(), command);
        }
        for (verb, ..) in VERBS {
            assert!(lines.split("; ").any(|line| first_word(line).0 == *verb), "`{verb}` is not tried");
        }
    }

    #[test]
    fn a_wrong_command_says_how_to_write_it() {
        assert_eq!(Command::parse("goto").unwrap_err(), "write `goto TARGET`");
        assert_eq!(Command::parse("join now").unwrap_err(), "write `join`");
        assert!(Command::parse("wiat 1").unwrap_err().contains("did you mean `wait`?"));
        assert!(Command::parse("wait NaN").is_err());
        assert_eq!(Command::parse("walk 1 inf 3").unwrap_err(), "write `walk X Y Z`");
        assert_eq!(Command::parse("start start join").unwrap_err(), "write `start COMMAND`");
    }
}
