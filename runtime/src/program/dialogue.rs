//! Compiled dialogue: each row is a beat that knows where to go next, so a conversation needs no stack but for calls.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{self, ConversationMode, Object, Owner, Selection};

use super::{Block, Compiled, Expr, Guard, Ix, Plurals, Resource, Table};
use crate::Cause;

#[derive(Debug, Default)]
pub struct Dialogues {
    pub dialogues: Table<content::Dialogue, Dialogue>,
    pub sections: Table<content::Section, Section>,
    pub beats: Table<Beat>,
    /// The beats that have an id.
    pub lines: Table<content::Line, Ix<Beat>>,
    /// The section that the game begins with.
    pub opening: Option<Ix<content::Section>>,
    /// Whether any effect can start a conversation.
    pub talks: bool,
    /// Whether any conversation is locked.
    pub locks: bool,
    /// Whether any choice is made by itself after a time.
    pub has_timeouts: bool,
    pub characters: Table<content::Character, Character>,
    /// What a line shows for each translated word that a variable can hold.
    pub(crate) words: HashMap<String, String>,
    /// The sections whose visits an expression reads, with `None` for one that is computed.
    pub visits_read: BTreeSet<Option<Ix<content::Section>>>,
}

impl Compiled {
    /// Whether a row is an effect that is more than seen and heard.
    pub fn changes_state(&self, beat: Ix<Beat>) -> bool {
        let Act::Do(block) = self.dialogue.beats[beat].act else { return false };
        self.blocks[block].access.writes.iter().any(|it| !matches!(it, Resource::Remark(_)))
    }
}

#[derive(Debug)]
pub struct Character {
    pub content: Arc<content::Character>,
    pub body: Option<Ix<Object>>,
}

#[derive(Debug)]
pub struct Dialogue {
    pub owner: Owner,
    pub mode: ConversationMode,
    pub selection: Selection,
    /// The conditions that it freezes.
    pub(crate) frozen: Vec<Test>,
}

#[derive(Debug)]
pub struct Section {
    pub id: Arc<str>,
    pub cause: Cause,
    pub dialogue: Ix<content::Dialogue>,
    /// Its tag, or else itself.
    pub head: Ix<content::Section>,
    /// Itself, and then the sections that have it as their tag.
    pub candidates: Vec<Ix<content::Section>>,
    pub gate: Gate,
    pub entry_condition: Option<Ix<Guard>>,
    pub content: Arc<content::Section>,
    pub first: Ix<Beat>,
    /// It has a remark's settings, or an effect plays it as one.
    pub is_a_remark: bool,
}

/// What must be so for something to play.
#[derive(Debug, Default)]
pub struct Gate {
    pub tests: Vec<Test>,
    pub once: bool,
    /// How many things it asks for.
    pub specificity: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub guard: Ix<Guard>,
    /// In a dialogue that freezes its conditions, the fingerprint under which a conversation keeps the answer.
    pub frozen: Option<u64>,
}

#[derive(Debug)]
pub struct Beat {
    pub cause: Cause,
    pub section: Ix<content::Section>,
    pub id: Option<Arc<str>>,
    pub gate: Gate,
    pub act: Act,
    /// Where to go once it has played.
    pub then: Ix<Beat>,
    /// Where to go if it does not play, or if none of its group does.
    pub otherwise: Ix<Beat>,
    /// The choices or the alternatives that it is one of.
    pub group: Arc<[Ix<Beat>]>,
}

#[derive(Debug)]
pub enum Act {
    Pass,
    Say(Line),
    Choice(Line),
    Alternative(Line),
    Do(Ix<Block>),
    Command(Phrase),
    Play(Ix<content::Timeline>),
    Jump(Target),
    Call(Target),
    Return,
    End,
}

#[derive(Clone, Debug)]
pub enum Target {
    Section(Ix<content::Section>),
    Computed(Box<Expr>),
}

#[derive(Debug)]
pub struct Line {
    pub id: Arc<str>,
    pub tags: Arc<[Arc<str>]>,
    pub speaker: Phrase,
    /// If it differs from the speaker.
    pub character: Option<Phrase>,
    pub text: Phrase,
    pub hides: bool,
    pub timeout: Option<Time>,
    /// `None` if all of it would be empty.
    pub(crate) delivery: Option<Box<Delivery>>,
}

/// How a line is seen and heard.
#[derive(Debug, Default, PartialEq)]
pub struct Delivery {
    pub cast: Option<Arc<str>>,
    pub direction: Option<Arc<str>>,
    pub portrait: Option<Arc<str>>,
    pub recording: Option<(Arc<str>, Time)>,
}

#[derive(Debug)]
pub enum Phrase {
    Plain(Arc<str>),
    Pieces(Vec<Piece>),
}

#[derive(Debug)]
pub enum Piece {
    Text(Arc<str>),
    Value(Expr),
    /// The value of the switch around it.
    Subject,
    Open(Arc<str>, Vec<(Arc<str>, Vec<Piece>)>),
    Close(Option<Arc<str>>),
    /// The case for the value's own text, or with rules, for its plural category. Failing that, the case `other`.
    Switch {
        value: Vec<Piece>,
        rules: Option<Plurals>,
        cases: Vec<(String, Vec<Piece>)>,
    },
}

impl Act {
    pub fn line(&self) -> Option<&Line> {
        match self {
            Self::Say(line) | Self::Choice(line) | Self::Alternative(line) => Some(line),
            _ => None,
        }
    }
}

/// What an expression can ask about a section.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SectionReading {
    /// How often it, or an alternative to it, has been left.
    Visits,
    /// How often that very section has.
    Plays,
    /// Whether it, or an alternative to it, could play now.
    Available,
}

impl Phrase {
    /// Its text, up to the first thing that is worked out.
    pub fn opening(&self) -> &str {
        match self {
            Self::Plain(text) => text,
            Self::Pieces(pieces) if let Some(Piece::Text(text)) = pieces.first() => text,
            Self::Pieces(_) => "",
        }
    }
}

impl Dialogues {
    /// The sections that the game's own code starts as conversations.
    pub fn entries(&self) -> impl Iterator<Item = Ix<content::Section>> {
        let entries = self.sections.iter().filter(|(_, it)| it.content.entry && it.content.remark.is_none());
        entries.map(|(section, _)| section).filter(|section| Some(*section) != self.opening)
    }

    /// The first row of a section, or of an alternative to it, that does more than a remark can.
    pub(crate) fn unfit_for_a_remark(&self, section: Ix<content::Section>) -> Option<&Beat> {
        let mut beats = self.sections[section].candidates.iter().flat_map(|candidate| self.beats_of(*candidate));
        beats.find(|beat| match beat.act {
            Act::Choice(_) | Act::Do(_) | Act::Command(_) | Act::Play(_) | Act::Jump(_) | Act::Call(_) => true,
            Act::Pass | Act::Say(_) | Act::Alternative(_) | Act::Return | Act::End => false,
        })
    }

    pub fn beats_of(&self, section: Ix<content::Section>) -> impl Iterator<Item = &Beat> {
        let all = self.beats.values().as_slice();
        all[all.partition_point(|beat| beat.section < section)..].iter().take_while(move |beat| beat.section == section)
    }
}
