//! Answers a query by calling the method that it is named after.

use serde::{Serialize, Serializer};

use super::Session;
use crate::protocol::Query;

/// The answer to a query. It is worked out as it is serialised.
struct Answer<'a>(&'a Session, &'a Query);

impl Session {
    #[doc(hidden)]
    pub fn answer<'a>(&'a self, query: &'a Query) -> impl Serialize {
        Answer(self, query)
    }
}

impl Serialize for Answer<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(session, query) = *self;
        match query {
            Query::Now {} => session.now().serialize(to),
            Query::Variable { variable, player } => session.variable(variable, *player).serialize(to),
            Query::Conversation { player } => session.conversation(*player).serialize(to),
            Query::ConversationRules { player } => session.conversation_rules(*player).serialize(to),
            Query::Remark { player } => session.remark(*player).serialize(to),
            Query::Cutscene { viewer } => session.cutscene(*viewer).serialize(to),
            Query::Characters {} => Vec::from_iter(session.characters()).serialize(to),
            Query::HasTag { tag, player } => session.has_tag(tag, *player).serialize(to),
            Query::Inventory { player } => session.inventory(*player).serialize(to),
            Query::Journal { player } => session.journal(*player).serialize(to),
            Query::Progress { player } => session.progress(*player).serialize(to),
            Query::IsLocked { door } => session.is_locked(door).serialize(to),
            Query::VolumesTagged { tag } => Vec::from_iter(session.volumes_tagged(tag)).serialize(to),
            Query::Property { object, property, viewer } => session.property(object, property, *viewer).serialize(to),
            Query::Entrances {} => session.entrances().serialize(to),
            Query::Level { player } => session.level(*player).serialize(to),
            Query::IsShown { object } => session.is_shown(object).serialize(to),
            Query::WorldPosition { object } => session.world_position(object).serialize(to),
            Query::VolumeCentre { volume } => session.volume_centre(volume).serialize(to),
            Query::Lighting { player } => session.lighting(*player).serialize(to),
            Query::Prompts { player, object } => session.prompts(*player, object).serialize(to),
            Query::Grip { object, at } => session.grip(object, *at).serialize(to),
            Query::Held { player } => session.held(*player).serialize(to),
            Query::Coverage { object } => session.coverage(object).serialize(to),
            Query::Files { terminal } => session.files(terminal).serialize(to),
            Query::QuestNode { quest } => session.quest_node(quest).serialize(to),
            Query::Hud { player } => session.hud(*player).serialize(to),
            Query::Awaited { player } => Vec::from_iter(session.awaited(*player)).serialize(to),
            Query::Queues {} => Vec::from_iter(session.queues()).serialize(to),
            Query::Matches {} => Vec::from_iter(session.matches()).serialize(to),
            Query::Scoreboard { player } => session.scoreboard(*player).serialize(to),
            Query::Board { board, player } => session.board(board, *player).serialize(to),
            Query::Activity { agent } => session.activity(agent).serialize(to),
            Query::Fact { agent, fact } => session.fact(agent, fact).serialize(to),
            Query::Sensors { agent } => Vec::from_iter(session.sensors(agent)).serialize(to),
        }
    }
}
