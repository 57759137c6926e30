//! What a game can ask of a session without changing it.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{Object, Property};
use throughline_schemas::site::Site;

use super::Session;
use crate::logic::{Context, Logic, Turn};
use crate::{Animated, Oracle, PlayerId, Program, Value};

impl Session {
    /// The time since the session began.
    pub fn now(&self) -> Time {
        self.logic.now()
    }

    /// A variable's value. One that each player has needs the player.
    pub fn variable(&self, id: &str, player: Option<PlayerId>) -> Option<&Value> {
        let program = &self.program.0;
        self.logic.value(&program.slots[program.variables[program.find(id)?]], player)
    }

    /// Whether a door is locked.
    pub fn is_locked(&self, door: &str) -> Option<bool> {
        let program = &self.program.0;
        Some(self.logic.flag(program, program.doors[program.find(door)?]))
    }

    /// The id of the node that a quest is at, once it has started.
    pub fn quest_node(&self, quest: &str) -> Option<&str> {
        let quest = self.program.0.find(quest)?;
        Some(&self.program.0.quests[quest].states[self.logic.quest(quest).node?].id)
    }

    /// Every property that a timeline has set, as a player sees it now. With no viewer, it is as the server has it.
    /// A property that was restored is still listed, with its own value again.
    #[inline]
    pub fn animated(&self, viewer: Option<PlayerId>) -> impl Iterator<Item = Animated<'_>> {
        self.presentation.animated(viewer, self.now())
    }

    /// One property of an object, by the names that [`Animated`] uses, whether or not a timeline has set it.
    pub fn property(&self, object: &str, property: &str, viewer: Option<PlayerId>) -> Option<Value> {
        let property = Property::named(property);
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

    pub fn spawned(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.presentation.spawned()
    }

    /// Where an object's origin is in the world.
    pub fn world_position(&self, object: &str) -> Option<[f32; 3]> {
        let world = self.presentation.world_of(&self.program.0, self.program.0.find(object)?, self.now());
        Some(world.translation.into())
    }

    /// Where a volume's centre is in the world.
    pub fn volume_centre(&self, volume: &str) -> Option<[f32; 3]> {
        let volume = &self.program.0.volumes[self.program.0.find(volume)?];
        let parent = volume.parent.map(|parent| self.presentation.world_of(&self.program.0, parent, self.now()));
        Some((parent.unwrap_or_default() * volume.local).translation.into())
    }

    /// Whether the condition that a playtest expects at that step holds. It is tried on a copy, to roll no dice.
    pub fn meets(&self, step: &Site, player: Option<PlayerId>, oracle: &mut dyn Oracle) -> bool {
        self.program.0.expectations.get(step).is_some_and(|guard| {
            Turn::new(&self.program.0, &mut self.logic.clone(), oracle, &mut Vec::new())
                .holds(*guard, &Context::of(player))
        })
    }
}
