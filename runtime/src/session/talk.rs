//! What a game can ask about conversations, remarks and the cast.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use throughline_schemas::Time;
use throughline_schemas::content::ConversationMode;
use throughline_schemas::site::Site;
use throughline_schemas::summary::summary;

use super::Session;
use crate::logic::dialogue::Obstacle;
use crate::logic::trace::Unmet;
use crate::logic::{Turn, dialogue};
use crate::{PlayerId, QueryError, Said, Speech, Value};

/// What players may do about a conversation that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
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

/// Why a choice is disabled.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Disabled {
    /// `used_up` if it can be chosen only once, `unmet` if its condition does not hold, or `was_unmet` if that holds now
    /// but did not when it was offered.
    pub reason: &'static str,
    /// The condition that does not hold, as the editor puts it, such as `gold >= 5`.
    pub condition: Option<String>,
    /// What that condition read, in order, each with its value.
    pub values: Vec<(Arc<str>, Value)>,
}

impl fmt::Display for Disabled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = Vec::from_iter(self.values.iter().map(|(name, value)| format!("{name} = {value}")));
        match &self.condition {
            Some(condition) if values.is_empty() => write!(f, "It needs {condition}"),
            Some(condition) => write!(f, "It needs {condition} ({})", values.join(", ")),
            None if self.reason == "used_up" => write!(f, "It can be chosen only once"),
            None => write!(f, "Its condition did not hold when it was offered"),
        }
    }
}

impl Session {
    /// Why a choice is disabled, by its position from 0 among those on offer to a player. `None` for one that is enabled.
    pub fn why_disabled(&self, player: Option<PlayerId>, position: usize) -> Result<Option<Disabled>, QueryError> {
        self.require_viewer(player)?;
        let Some(Said::Choices(choices)) = self.conversation(player) else {
            return Err(QueryError("no choices are on offer".into()));
        };
        let last = choices.len().saturating_sub(1);
        let choice = choices.get(position).ok_or_else(|| QueryError(format!("the choices run from 0 to {last}")))?;
        if choice.enabled {
            return Ok(None);
        }
        let plain = |reason| Disabled { reason, condition: None, values: Vec::new() };
        Ok(Some(match self.obstacle(player, position) {
            Some(Obstacle::UsedUp) => plain("used_up"),
            Some(Obstacle::Unmet(Unmet { condition, values })) => Disabled {
                reason: "unmet",
                condition: self.program.0.project.at(condition.site()).map(summary),
                values,
            },
            Some(Obstacle::WasUnmet) | None => plain("was_unmet"),
        }))
    }

    /// It is worked out on a copy, to roll no dice.
    fn obstacle(&self, player: Option<PlayerId>, choice: usize) -> Option<Obstacle> {
        let mut logic = self.logic.clone();
        logic.trace();
        dialogue::find_obstacle(&mut Turn::new(&self.program.0, &mut logic, &mut (), &mut Vec::new()), player, choice)
    }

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
}
