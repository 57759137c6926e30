//! What a game can ask of a session without changing it.

use std::sync::Arc;

use serde::Serialize;
use throughline_schemas::Time;
use throughline_schemas::content::{Level, Object, Property};
use throughline_schemas::site::Site;

use super::Session;
use crate::copy_id::CopyId;
use crate::logic::{Context, Logic, Turn};
use crate::program::Ix;
use crate::{Animated, Oracle, PlayerId, Program, QueryError, Value};

/// One of the game's endings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ending<'a> {
    /// Its id.
    pub id: &'a str,
    /// The players have lost.
    pub loss: bool,
}

/// Where a player is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Whereabouts<'a> {
    /// Who it is.
    pub player: PlayerId,
    /// The level's id.
    pub level: &'a str,
    /// The middle of their body, as it was last reported.
    pub position: [f32; 3],
}

/// An object that a template has made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Spawned<'a> {
    /// Its id.
    pub object: &'a str,
    /// The template's id.
    pub template: &'a str,
    /// The id of the level that it is in.
    pub level: &'a str,
    /// Where it is now.
    pub position: [f32; 3],
}

impl Session {
    /// The content that it plays now, which a reload changes.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The time since the session began.
    pub fn now(&self) -> Time {
        self.logic.now()
    }

    /// A variable's value. One that each player has needs the player, and one that each match has, a player of it.
    pub fn variable(&self, id: &str, player: Option<PlayerId>) -> Option<&Value> {
        let program = &self.program.0;
        self.logic.value(&program.slots[program.declared.variables[program.find(id)?]], player)
    }

    /// Whether a tag is there. One that each player has needs the player, and one that each match has, a player of it.
    pub fn has_tag(&self, id: &str, player: Option<PlayerId>) -> Option<bool> {
        let program = &self.program.0;
        Some(self.logic.value(&program.slots[program.declared.tags[program.find(id)?]], player)?.is_true())
    }

    /// The ids of the tags that the world has, and those of a player and of their match.
    pub fn tags(&self, player: Option<PlayerId>) -> Result<Vec<&str>, QueryError> {
        self.require_viewer(player)?;
        let program = &self.program.0;
        let slots = program.declared.tags.values().map(|slot| &program.slots[*slot]);
        Ok(slots
            .filter(|slot| self.logic.value(slot, player).is_some_and(Value::is_true))
            .map(|it| &*it.name)
            .collect())
    }

    /// The ending that the game has reached.
    pub fn ending(&self) -> Option<Ending<'_>> {
        let (program, ending) = (&self.program.0, self.logic.ending()?);
        Some(Ending { id: &program.definition(ending).name, loss: program.declared.losses.contains(&ending) })
    }

    /// Every player, in the order of their ids. A game that has loaded a save puts them there.
    pub fn players(&self) -> impl Iterator<Item = Whereabouts<'_>> {
        self.space.positions().map(|(player, position)| Whereabouts {
            player,
            level: self.level(player).unwrap_or_default(),
            position: position.into(),
        })
    }

    /// The objects that templates have made, in every level, oldest first.
    pub fn spawned(&self) -> impl Iterator<Item = Spawned<'_>> {
        let program = &self.program.0;
        self.logic.spawns.all().iter().map(|it| Spawned {
            object: &it.id,
            template: &program.definition(it.template).name,
            level: &program.levels.all[it.level].content.id,
            position: self.world_position(&it.id).unwrap_or_default(),
        })
    }

    pub(super) fn require_viewer(&self, player: Option<PlayerId>) -> Result<(), QueryError> {
        player.map_or(Ok(()), |player| self.require_player(player).map_err(QueryError))
    }

    /// Whether a door is locked.
    pub fn is_locked(&self, door: &str) -> Option<bool> {
        let program = &self.program.0;
        Some(self.logic.flag(program, program.levels.doors[program.find(door)?]))
    }

    /// The ids of the volumes with a tag, such as `arena` or `map=castle`. A key alone stands for any of its values.
    pub fn volumes_tagged<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a str> {
        self.program.0.levels.tagged(tag).map(|volume| &*self.program.0.levels.volumes[volume].id)
    }

    /// Every property that a timeline has set, as a player sees it now. With no viewer, it is as the server has it.
    /// A property that was restored is still listed, with its own value again.
    #[inline]
    pub fn animated(&self, viewer: Option<PlayerId>) -> impl Iterator<Item = Animated<'_>> {
        self.presentation.animated(viewer, self.now())
    }

    /// One property of an object, by the names that [`Animated`] uses, whether or not a timeline has set it.
    pub fn property(&self, object: &str, property: &str, viewer: Option<PlayerId>) -> Option<Value> {
        let (property, program) = (Property::named(property), &self.program.0);
        if property == Property::Visible && program.find(object).is_some_and(|it| !self.logic.is_shown(program, it)) {
            return Some(false.into());
        }
        let authored =
            || Some(Value::from_literal(&self.presentation.object(&self.program.0, object)?.get(&property)?));
        self.presentation.value(object, &property, viewer, self.now()).or_else(authored)
    }
}

#[doc(hidden)]
impl Session {
    pub fn logic(&self) -> &Logic {
        &self.logic
    }

    /// The objects that templates have made in a level.
    pub fn spawned_in(&self, level: Ix<Level>) -> impl Iterator<Item = &Arc<Object>> {
        self.spawned_objects().filter(move |object| self.level_of(&object.id) == Some(level))
    }

    /// The level that a placed or a spawned object is in.
    pub fn level_of(&self, object: &str) -> Option<Ix<Level>> {
        match CopyId::parse(object) {
            Some(copy) => Some(self.logic.spawns.get(copy.serial)?.level),
            None => Some(self.program.0.levels.objects[self.program.0.find(object)?].level),
        }
    }

    pub fn spawned_objects(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.presentation.spawned()
    }

    /// From now on, outputs also say what came of each hook, and each is linked to the one that led to it.
    pub fn trace(&mut self) {
        self.logic.trace();
    }

    /// Whether the condition that a playtest expects at that step holds. It is tried on a copy, to roll no dice.
    pub fn meets(&self, step: &Site, player: Option<PlayerId>, oracle: &mut dyn Oracle) -> bool {
        self.program.0.sources.expectations.get(step).is_some_and(|guard| {
            Turn::new(&self.program.0, &mut self.logic.clone(), oracle, &mut Vec::new())
                .holds(*guard, &Context::of(player))
        })
    }
}
