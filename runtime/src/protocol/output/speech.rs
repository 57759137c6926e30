//! What a conversation puts before its players.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throughline_schemas::Time;

/// A line as players are to see it: expressions filled in, and markup taken out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Speech {
    /// The line's id, by which a game can find its recording.
    pub id: Arc<str>,
    /// Who says it. There is none for narration.
    pub speaker: Option<Arc<str>>,
    /// The speaker as the project's own language has it, by which a game can find a portrait.
    pub character: Option<Arc<str>>,
    /// What is said.
    pub text: Arc<str>,
    /// The author's words for the game.
    pub tags: Arc<[Arc<str>]>,
    /// In the order in which they open.
    pub markup: Vec<Markup>,
    /// The id of the character who says it, if the speaker is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cast: Option<Arc<str>>,
    /// How it is said, as in `Maren (whispering)`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direction: Option<Arc<str>>,
    /// The character's picture for this line, as a path under the project's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub portrait: Option<Arc<str>>,
    /// Its recording in the program's language, as a path under the project's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<Arc<str>>,
    /// In seconds: the length of its recording, or with none, the time that it takes to read.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub duration: Time,
}

fn is_zero(time: &Time) -> bool {
    *time == Time::ZERO
}

/// A stretch of a line that was marked, as `[wave size=2]so[/wave]` marks "so".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Markup {
    /// Such as `wave`.
    pub name: Arc<str>,
    /// Bytes of the line's text. It is empty for a marker that closes itself, such as `[pause/]`.
    pub range: Range<usize>,
    /// Each name with its value.
    pub properties: Vec<(Arc<str>, Arc<str>)>,
}

/// One of the choices on offer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Choice {
    /// What it says.
    #[serde(flatten)]
    pub line: Speech,
    /// Whether it can be chosen.
    pub enabled: bool,
    /// It is made by itself if nobody has chosen in so many seconds. At most one of those on offer has this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Time>,
}

/// What a conversation waits at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Said {
    /// A line, until [`Input::next`](crate::Input::next).
    Line(Speech),
    /// A command for the game, until [`Input::next`](crate::Input::next).
    Command(Arc<str>),
    /// Choices, until [`Input::choose`](crate::Input::choose).
    Choices(Vec<Choice>),
}

impl fmt::Display for Speech {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(speaker) = &self.speaker {
            write!(f, "{speaker}: ")?;
        }
        f.write_str(&self.text)
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.timeout {
            Some(timeout) => write!(f, "{} (after {timeout})", self.line),
            None if self.enabled => self.line.fmt(f),
            None => write!(f, "{} (disabled)", self.line),
        }
    }
}
