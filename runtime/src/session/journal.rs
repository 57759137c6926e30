//! A player's journal, their inventory, and where their tasks point.

use serde::Serialize;
use throughline_schemas::Time;
use throughline_schemas::content::{Item, Object, QuestStatus};

use super::{Counter, Session, given};
use crate::logic::machines::Instance;
use crate::program::{Graph, Ix, Landmark};
use crate::{PlayerId, Value};

/// A quest that a player has, or has had.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct JournalQuest<'a> {
    /// The quest's id.
    pub id: &'a str,
    /// The author's words. They may be empty.
    pub title: &'a str,
    /// Likewise.
    pub description: &'a str,
    /// `active`, `succeeded`, `failed` or `abandoned`.
    pub status: &'static str,
    /// Since it was last started, oldest first.
    pub entries: Vec<JournalEntry<'a>>,
    /// The tasks that show now.
    pub counters: Vec<Counter<'a>>,
    /// Until its node's time limit.
    pub time_left: Option<Time>,
    /// Whether [`Input::abandon`](crate::Input::abandon) would be accepted now.
    pub can_be_abandoned: bool,
    /// How often it has succeeded.
    pub completions: u32,
}

/// What a node wrote in the journal.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct JournalEntry<'a> {
    /// The node's id.
    pub node: &'a str,
    /// The author's words.
    pub text: &'a str,
}

/// Where a task points.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Marker<'a> {
    /// `object`, `volume` or `character`.
    pub kind: &'static str,
    /// The id of that object, volume or character.
    pub id: &'a str,
    /// The id of the level that it is in.
    pub level: &'a str,
    /// An object's or a body's origin, or a volume's centre, as it is now.
    pub position: [f32; 3],
}

/// An item that a player carries.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Carried<'a> {
    /// The item's id.
    pub item: &'a str,
    /// At least 1.
    pub count: i64,
    /// The author's words. They may be empty.
    pub name: &'a str,
    /// Likewise.
    pub description: &'a str,
    /// Its picture's path under the project's folder.
    pub icon: Option<&'a str>,
}

impl Session {
    /// Every quest that a player has had: the party's and their own, in the order of the quests' files.
    pub fn journal(&self, player: PlayerId) -> Vec<JournalQuest<'_>> {
        let quests = self.seen_by(Some(player)).filter(|instance| matches!(instance.graph, Graph::Quest(_)));
        quests.map(|instance| self.journal_quest(instance)).collect()
    }

    /// What a player carries, in the order in which the items are declared.
    pub fn inventory(&self, player: PlayerId) -> Vec<Carried<'_>> {
        let program = &*self.program.0;
        let carried = |index: Ix<Item>| {
            let slot = &program.slots[program.declared.items[index]];
            let Value::Int(count @ 1..) = *self.logic.value(slot, Some(player))? else { return None };
            let Item { id, name, description, icon, .. } = &program.declared.item_contents[index];
            Some(Carried { item: id, count, name, description, icon: given(icon) })
        };
        program.declared.items.indices().filter_map(carried).collect()
    }

    fn journal_quest(&self, instance: &Instance) -> JournalQuest<'_> {
        let machine = self.program.0.machines.get(instance.graph);
        let status = machine.states[instance.state].quest_status();
        let entry = |state: &Ix<_>| {
            let state = &machine.states[*state];
            Some(JournalEntry { node: &state.id, text: state.journal.as_ref()? })
        };
        JournalQuest {
            id: &machine.id,
            title: &machine.title,
            description: &machine.rules.description,
            status: match status {
                QuestStatus::Active | QuestStatus::NotStarted => "active",
                QuestStatus::Succeeded => "succeeded",
                QuestStatus::Failed => "failed",
                QuestStatus::Abandoned => "abandoned",
            },
            entries: instance.entries.iter().filter_map(entry).collect(),
            counters: self.standing(instance).counters,
            time_left: instance.time_left(&self.program.0, self.now()),
            can_be_abandoned: machine.rules.can_be_abandoned && status == QuestStatus::Active,
            completions: instance.completions,
        }
    }

    /// `None` for what is not there just now.
    pub(super) fn marker(&self, landmark: Landmark) -> Option<Marker<'_>> {
        let program = &*self.program.0;
        let place_of = |object: Ix<Object>| {
            let place = (program.levels.objects[object].level, self.world_of(object).translation.into());
            self.logic.is_there(program, object).then_some(place)
        };
        let (kind, id, (level, position)) = match landmark {
            Landmark::Object(object) => ("object", &program.definition(object).name, place_of(object)?),
            Landmark::Character(character) => (
                "character",
                &program.definition(character).name,
                place_of(program.dialogue.characters[character].body?)?,
            ),
            Landmark::Volume(volume) => {
                let id = &program.definition(volume).name;
                ("volume", id, (program.levels.volumes[volume].level, self.volume_centre(id)?))
            }
        };
        Some(Marker { kind, id, level: &program.levels.all[level].content.id, position })
    }
}
