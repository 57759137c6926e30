//! What a game can ask about conversations, remarks and the cast.

use serde::Serialize;
use throughline_schemas::Time;
use throughline_schemas::content::ConversationMode;
use throughline_schemas::site::Site;

use super::Session;
use crate::logic::dialogue::Obstacle;
use crate::logic::{Turn, dialogue};
use crate::{PlayerId, Said, Speech};

/// What players may do about a conversation that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConversationRules {
    /// The game is to keep its players from walking. The session refuses their handling of objects.
    pub locked: bool,
    /// The game is to offer them [`Input::end_talk`](crate::Input::end_talk) now.
    pub closable: bool,
    /// Until a choice is made by itself.
    pub time_left: Option<Time>,
}

/// A character.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CastMember<'a> {
    /// What [`Speech::cast`] holds.
    pub id: &'a str,
    /// What players see them called. It may be empty.
    pub name: &'a str,
    /// Of their name, in sRGB.
    pub colour: Option<[f32; 4]>,
    /// The id of the object that they are.
    pub body: Option<&'a str>,
    /// Each mood, with its picture's path under the project's folder.
    pub portraits: Vec<(&'a str, &'a str)>,
}

impl Session {
    /// What a player's own conversation waits at, or else the party's.
    pub fn conversation(&self, player: Option<PlayerId>) -> Option<&Said> {
        self.logic.dialogue.of(player)?.said()
    }

    /// The rules of that same conversation.
    pub fn conversation_rules(&self, player: Option<PlayerId>) -> Option<ConversationRules> {
        let talk = self.logic.dialogue.of(player)?;
        Some(ConversationRules {
            locked: player.map_or(talk.mode == ConversationMode::Locked, |player| self.logic.is_held(player)),
            closable: talk.is_closable(),
            time_left: self.logic.time_to_choose(talk.owner),
        })
    }

    /// The line of a remark that a player is being shown: their own, or else the party's.
    pub fn remark(&self, player: Option<PlayerId>) -> Option<&Speech> {
        self.logic.remarks.line_for(player)
    }

    /// Every character.
    pub fn characters(&self) -> impl Iterator<Item = CastMember<'_>> {
        let program = &*self.program.0;
        program.dialogue.characters.values().map(|character| CastMember {
            id: &character.content.id,
            name: &character.content.name,
            colour: character.content.colour.map(|colour| colour.0),
            body: character.body.map(|body| &*program.definition(body).name),
            portraits: character.content.portraits.iter().map(|it| (&*it.mood, &*it.picture)).collect(),
        })
    }
}

#[doc(hidden)]
impl Session {
    /// The row that a player's own conversation waits at, or else the party's, with its section's id.
    pub fn place_in_dialogue(&self, player: Option<PlayerId>) -> Option<(&str, &Site)> {
        let beat = &self.program.0.dialogue.beats[self.logic.dialogue.of(player)?.at];
        Some((&self.program.0.dialogue.sections[beat.section].id, beat.cause.site()))
    }

    /// Why a choice is disabled. It is worked out on a copy, to roll no dice.
    pub fn obstacle(&self, player: Option<PlayerId>, choice: usize) -> Option<Obstacle> {
        dialogue::find_obstacle(
            &mut Turn::new(&self.program.0, &mut self.logic.clone(), &mut (), &mut Vec::new()),
            player,
            choice,
        )
    }
}
