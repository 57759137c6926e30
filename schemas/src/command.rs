//! The words that `throughline play` reads and that a playtest holds.

use crate::Time;
use crate::id::Kind;
use crate::problem::suggestion;

/// What `goto` looks for, in the order that settles a name shared between kinds.
pub const PLACES: &[Kind] = &[Kind::Volume, Kind::Room, Kind::Door, Kind::SpawnPoint, Kind::Object];

#[derive(Clone, Debug, PartialEq)]
pub enum Command<'a> {
    Goto(&'a str),
    Wait(Time),
    Signal(&'a str),
    Set { variable: &'a str, value: &'a str },
    Run(&'a str),
    Stop(&'a str),
    Join,
    Leave,
    As(u32),
    Answer(&'a str),
    Roll(u32),
    Help,
}

/// Each command's verb, what follows it, and what it does.
pub const VERBS: &[(&str, &str, &str)] = &[
    ("goto", "TARGET", "walk to a volume, room, door, spawn point or object"),
    ("wait", "SECONDS", "let time pass"),
    ("signal", "NAME", "raise a signal"),
    ("set", "NAME VALUE", "set a variable"),
    ("run", "TIMELINE", "start a timeline"),
    ("stop", "TIMELINE", "stop every run of a timeline"),
    ("join", "", "add a player, and play as them"),
    ("leave", "", "take the current player out of the game"),
    ("as", "PLAYER", "play as another player, by number"),
    ("answer", "JSON", "give the result of the next call of one of the game's functions"),
    ("roll", "N", "decide the next roll of chance, from 1"),
    ("help", "", "list these commands"),
];

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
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
        Ok(match (*verb, first_word(rest)) {
            ("join", ("", _)) => Self::Join,
            ("leave", ("", _)) => Self::Leave,
            ("help", ("", _)) => Self::Help,
            (_, ("", _)) => return Err(format!("write `{verb} {takes}`")),
            ("goto", (target, "")) => Self::Goto(target),
            ("wait", (seconds, "")) => Self::Wait(seconds.parse()?),
            ("signal", (signal, "")) => Self::Signal(signal),
            ("set", (variable, value)) if !value.is_empty() => Self::Set { variable, value },
            ("run", (timeline, "")) => Self::Run(timeline),
            ("stop", (timeline, "")) => Self::Stop(timeline),
            ("as", (player, "")) => Self::As(counted(player)?),
            ("roll", (outcome, "")) => Self::Roll(counted(outcome)?),
            ("answer", _) => Self::Answer(rest),
            _ => return Err(format!("write `{}`", format!("{verb} {takes}").trim_end())),
        })
    }

    /// The id that the command names, as a slice of its line, and the kinds that it may be of.
    pub fn reference(&self) -> Option<(&'a str, &'static [Kind])> {
        match *self {
            Self::Goto(name) => Some((name, PLACES)),
            Self::Signal(name) => Some((name, &[Kind::Signal])),
            Self::Set { variable, .. } => Some((variable, &[Kind::Variable])),
            Self::Run(name) | Self::Stop(name) => Some((name, &[Kind::Timeline])),
            _ => None,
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
    fn a_wrong_command_says_how_to_write_it() {
        assert_eq!(Command::parse("goto").unwrap_err(), "write `goto TARGET`");
        assert_eq!(Command::parse("join now").unwrap_err(), "write `join`");
        assert!(Command::parse("wiat 1").unwrap_err().contains("did you mean `wait`?"));
        assert!(Command::parse("wait NaN").is_err());
    }
}
