//! A character: someone who speaks.

use throughline_derive::content;

use super::{Colour, Object, Phrase, Waiver};
use crate::id::{self, Id};

#[content]
pub struct Character {
    /// A script gives them a line by this or by their name, in any case.
    #[field(required)]
    pub id: Id<Character>,
    /// What players see them called.
    #[field(shown)]
    pub name: String,
    /// Other speakers that are this character, such as `Stranger` or `{cat_name}`. Players see those as they are written.
    pub aliases: Vec<Phrase>,
    /// Of their name.
    pub colour: Option<Colour>,
    /// A line shows the one whose mood is in its direction or among its tags, and otherwise the first.
    pub portraits: Vec<Portrait>,
    /// The object that they are in a level. Their name shows over it, and a task can point at it.
    pub body: Option<Id<Object>>,
    /// Who they are, and how they sound. Actors and the book get this too.
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
}

#[content]
pub struct Portrait {
    /// Such as `angry`, for a line that begins `Maren (angry):`.
    pub mood: String,
    /// A PNG, JPEG or WebP file under the project's folder.
    pub picture: String,
}

impl Character {
    /// Their name, or while they have none, their id.
    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }

    /// The one to show with a line.
    pub fn portrait(&self, direction: &str, tags: &[String]) -> Option<&Portrait> {
        let first = || self.portraits.iter().find(|portrait| !portrait.picture.is_empty());
        self.portrait_for(direction, tags).filter(|portrait| !portrait.picture.is_empty()).or_else(first)
    }

    /// The first whose mood a line names.
    pub fn portrait_for(&self, direction: &str, tags: &[String]) -> Option<&Portrait> {
        let words = |text: &str| format!(" {} ", Vec::from_iter(id::words(text)).join(" ").to_lowercase());
        self.portraits.iter().filter(|portrait| !portrait.mood.is_empty()).find(|portrait| {
            let mood = words(&portrait.mood);
            words(direction).contains(&mood) || tags.iter().any(|tag| words(tag.trim_start_matches("mood:")) == mood)
        })
    }
}
