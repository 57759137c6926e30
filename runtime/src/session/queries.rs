//! What a game can ask of a session without changing it.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{Level, Object, Property};
use throughline_schemas::site::Site;

use super::Session;
use crate::copy_id::CopyId;
use crate::logic::{Context, Logic, Turn};
use crate::program::Ix;
use crate::{Animated, Oracle, PlayerId, Program, Value};

impl Session {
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
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn logic(&self) -> &Logic {
        &self.logic
    }

    /// The objects that templates have made in a level.
    pub fn spawned_in(&self, level: Ix<Level>) -> impl Iterator<Item = &Arc<Object>> {
        self.spawned().filter(move |object| self.level_of(&object.id) == Some(level))
    }

    /// The level that a placed or a spawned object is in.
    pub fn level_of(&self, object: &str) -> Option<Ix<Level>> {
        match CopyId::parse(object) {
            Some(copy) => Some(self.logic.spawns.get(copy.serial)?.level),
            None => Some(self.program.0.levels.objects[self.program.0.find(object)?].level),
        }
    }

    pub fn spawned(&self) -> impl Iterator<Item = &Arc<Object>> {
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
