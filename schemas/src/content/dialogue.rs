//! A dialogue: sections of script, which lead to one another.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throughline_derive::content;

use super::{CommentFrame, Condition, Effect, Expression, Owner, SectionPlacement, Timeline, Waiver};
use crate::Time;
use crate::id::Id;

#[content]
pub struct Dialogue {
    #[field(required)]
    pub id: Id<Dialogue>,
    /// Whose a conversation is that starts here, and who it remembers visits and `once` for.
    pub owner: Owner,
    /// What can end a conversation that starts here, before its script does.
    pub mode: ConversationMode,
    /// Which plays, of the sections that share a tag or the alternatives of a group, when several can.
    pub selection: Selection,
    /// Its conditions are worked out as a conversation enters it, and keep those answers to that conversation's end.
    pub freezes_conditions: bool,
    #[field(hidden)]
    pub sections: Vec<Arc<Section>>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
    #[field(hidden)]
    pub imported: Option<ScriptLink>,
    #[field(hidden)]
    pub layout: Vec<SectionPlacement>,
    #[field(hidden)]
    pub comments: Vec<CommentFrame>,
}

#[content]
#[derive(Copy, Eq)]
pub enum Selection {
    /// The first.
    First,
    /// The one with the most conditions, and of those the first.
    MostSpecific,
    /// The one that has played least often, and of those the most specific.
    LeastRecent,
}

#[content]
#[derive(Copy, Eq, Hash)]
pub enum ConversationMode {
    /// Players can walk about while it waits, and another conversation takes its place.
    Open,
    /// As Open, and players can also close it whenever it offers choices.
    Closable,
    /// Players can neither walk nor handle things until it is over, and another conversation waits for that.
    Locked,
}

/// The script that a dialogue was imported from.
#[content]
pub struct ScriptLink {
    /// The file's name.
    pub file: String,
    /// Of all the sections as they were imported, where they have no checksums of their own.
    pub checksum: u32,
}

#[content]
pub struct Section {
    #[field(required)]
    pub id: Id<Section>,
    /// Makes this an alternative to another section: whatever leads there may play this one in its place.
    pub tag: Option<Id<Section>>,
    /// The game's own code starts it, so nothing has to lead to it.
    pub entry: bool,
    /// The game can start it only while this holds. Jumps and effects lead to it all the same.
    pub entry_condition: Option<Condition>,
    /// It plays only while all of these hold.
    pub conditions: Vec<Condition>,
    /// It plays only the first time.
    pub once: bool,
    /// Whether `visits` counts it.
    #[field(default = true)]
    pub counts_visits: bool,
    /// How it plays as a remark: over the game, with nobody having to answer.
    pub remark: Option<Remark>,
    /// Words for the game, such as `night` or `music: theme`.
    pub labels: Vec<String>,
    pub notes: String,
    /// Its checksum when it was imported, to tell whether it has been edited since.
    #[field(hidden)]
    pub imported: Option<u32>,
    #[field(hidden)]
    pub rows: Vec<Row>,
}

#[content]
#[derive(Copy)]
pub struct Remark {
    /// It cuts off a remark of a lower priority, and is dropped while any other plays.
    pub priority: i64,
    /// For so long after it begins, it is dropped.
    pub cooldown: Time,
}

/// A script is a flat list, as it is typed, so that each row is one line of the file.
#[content]
pub struct Row {
    /// A row plays only if the nearest one above it that is less indented does.
    #[field(hidden)]
    pub indent: u32,
    #[field(required)]
    pub is: Statement,
}

#[content]
pub enum Statement {
    /// Someone speaks.
    Say(Line),
    /// Something that the player can choose. Choices that follow one another are offered together.
    Choice(Line),
    /// Of alternatives that follow one another, one is said.
    Alternative(Line),
    /// An empty row. It parts two groups of choices, or of alternatives.
    Break,
    /// What is indented under it plays if this holds.
    If(Condition),
    /// What is indented under it plays if this holds, and no branch just before it played.
    ElseIf(Condition),
    /// What is indented under it plays if no branch just before it played.
    Else,
    /// What is indented under it plays only the first time.
    Once {
        #[field(required)]
        id: Id<Line>,
        /// Until this holds it does not play, and is not used up.
        condition: Option<Condition>,
    },
    /// Applies an effect.
    Do(Effect),
    /// Gives the game some words of its own, such as `shake camera {force}`, and waits until it has acted on them.
    Command {
        #[field(required)]
        id: Id<Line>,
        words: Phrase,
    },
    /// Goes on in another section, and never comes back.
    Jump(Destination),
    /// Plays another section, and then goes on from here.
    Call {
        #[field(required)]
        id: Id<Line>,
        #[field(required)]
        to: Destination,
    },
    /// Leaves the section: back to where it was called, or else to the conversation's end.
    Return,
    /// Ends the conversation.
    End,
    /// A remark for writers and translators. It does nothing.
    Note(String),
    /// Plays a timeline, and goes on from here when that is over.
    Play {
        #[field(required)]
        id: Id<Line>,
        timeline: Id<Timeline>,
    },
}

#[content]
pub struct Line {
    #[field(required)]
    pub id: Id<Line>,
    /// Who says it: a character, any other name, or an expression such as `{cat_name}`. A direction can follow, as in
    /// `Maren (whispering)`. Empty for narration.
    #[field(shown)]
    pub speaker: Phrase,
    /// It can hold `{expressions}` and `[markup]…[/markup]`.
    #[field(shown)]
    pub text: Phrase,
    /// Unless this holds, a line is passed over and a choice is disabled.
    pub condition: Option<Condition>,
    /// It can be said, or chosen, only once.
    pub once: bool,
    /// A choice that is disabled is not shown at all.
    pub hides: bool,
    /// A choice is made by itself if nobody has chosen in this time.
    pub timeout: Option<Time>,
    /// Whether its words are settled. With a recording of those words, it counts as recorded.
    pub status: Wording,
    /// Words for the game, such as `angry` or `voice:mae_12`.
    pub tags: Vec<String>,
    /// It takes that line's translations and recordings.
    pub same_as: Option<Id<Line>>,
    /// What a translator or an actor should know.
    pub notes: String,
}

#[content]
#[derive(Copy, Eq)]
pub enum Wording {
    /// Its words may still change.
    Draft,
    /// It is ready to be recorded.
    Final,
}

#[content]
pub enum Destination {
    /// A section, or whichever of its alternatives is selected.
    Section(Id<Section>),
    /// The section whose id this text is.
    Computed(Expression),
}

/// Text with `{expressions}` and markup, kept as the author typed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Phrase(pub String);

impl Section {
    /// Each with the position of its row.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &Line)> {
        self.rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.is.line()?)))
    }

    /// The id by which it and its alternatives are reached.
    pub fn head(&self) -> &Id<Self> {
        self.tag.as_ref().unwrap_or(&self.id)
    }

    /// The sections that its jumps and calls name.
    pub fn destinations(&self) -> impl Iterator<Item = &Id<Self>> {
        self.rows.iter().filter_map(|row| row.is.destination()?.section())
    }
}

impl Destination {
    pub fn section(&self) -> Option<&Id<Section>> {
        if let Self::Section(section) = self { Some(section) } else { None }
    }
}

impl Statement {
    pub fn line(&self) -> Option<&Line> {
        match self {
            Self::Say(line) | Self::Choice(line) | Self::Alternative(line) => Some(line),
            _ => None,
        }
    }

    pub fn line_mut(&mut self) -> Option<&mut Line> {
        match self {
            Self::Say(line) | Self::Choice(line) | Self::Alternative(line) => Some(line),
            _ => None,
        }
    }

    /// Every row that a save game can point at has one.
    pub fn id(&self) -> Option<&Id<Line>> {
        match self {
            Self::Once { id, .. } | Self::Command { id, .. } | Self::Call { id, .. } | Self::Play { id, .. } => {
                Some(id)
            }
            other => other.line().map(|line| &line.id),
        }
    }

    pub fn id_mut(&mut self) -> Option<&mut Id<Line>> {
        match self {
            Self::Once { id, .. } | Self::Command { id, .. } | Self::Call { id, .. } | Self::Play { id, .. } => {
                Some(id)
            }
            other => other.line_mut().map(|line| &mut line.id),
        }
    }

    pub fn destination(&self) -> Option<&Destination> {
        match self {
            Self::Jump(to) | Self::Call { to, .. } => Some(to),
            _ => None,
        }
    }

    /// Whether it belongs to one group with the row before it: one offer of choices, or one chain of branches.
    pub fn continues(&self, before: &Self) -> bool {
        matches!(
            (before, self),
            (Self::Choice(_), Self::Choice(_))
                | (Self::Alternative(_), Self::Alternative(_))
                | (Self::If(_) | Self::ElseIf(_) | Self::Once { .. }, Self::ElseIf(_) | Self::Else)
        )
    }
}
