//! Answers a query by calling the method that it is named after.

use serde::ser::Error;
use serde::{Serialize, Serializer};
use throughline_schemas::content::{Agent, Board, Door, Object, Quest, Tag, Variable, Volume};

use super::Session;
use crate::QueryError;
use crate::copy_id::CopyId;
use crate::protocol::Query;

/// The answer to a query. It is worked out as it is serialised, which fails if the query's method does.
struct Answer<'a>(&'a Session, &'a Query);

impl Session {
    #[doc(hidden)]
    pub fn answer<'a>(&'a self, query: &'a Query) -> impl Serialize {
        Answer(self, query)
    }

    /// Refuses a query that names what is not there, where its method would only answer with nothing.
    #[doc(hidden)]
    pub fn check(&self, query: &Query) -> Result<(), QueryError> {
        let (player, found) = match query {
            Query::Variable { variable, player } => (*player, self.find::<Variable>(variable).map(drop)),
            Query::HasTag { tag, player } => (*player, self.find::<Tag>(tag).map(drop)),
            Query::IsLocked { door } => (None, self.find::<Door>(door).map(drop)),
            Query::Property { object, viewer, .. } if self.program.0.levels.room(object).is_some() => (*viewer, Ok(())),
            Query::Property { object, viewer, .. } => (*viewer, self.require_object(object)),
            Query::IsShown { object }
            | Query::WorldPosition { object }
            | Query::Grip { object, .. }
            | Query::Coverage { object } => (None, self.require_object(object)),
            Query::Prompts { player, object } => (Some(*player), self.require_object(object)),
            Query::Files { terminal } => (None, self.find::<Object>(terminal).map(drop)),
            Query::VolumeCentre { volume } => (None, self.find::<Volume>(CopyId::authored(volume)).map(drop)),
            Query::QuestNode { quest } => (None, self.find::<Quest>(quest).map(drop)),
            Query::Board { board, player } => (*player, self.find::<Board>(board).map(drop)),
            Query::Activity { agent } | Query::Sensors { agent } => (None, self.find::<Agent>(agent).map(drop)),
            Query::Fact { agent, fact } => (None, self.find::<Agent>(agent).and(self.find::<Variable>(fact)).map(drop)),
            Query::Conversation { player }
            | Query::ConversationRules { player }
            | Query::Remark { player }
            | Query::Cutscene { viewer: player } => (*player, Ok(())),
            Query::Inventory { player }
            | Query::Journal { player }
            | Query::Progress { player }
            | Query::Level { player }
            | Query::Lighting { player }
            | Query::Held { player }
            | Query::Hud { player }
            | Query::Awaited { player }
            | Query::Scoreboard { player } => (Some(*player), Ok(())),
            // These name nothing, or their methods refuse for themselves.
            Query::Now {}
            | Query::Characters {}
            | Query::VolumesTagged { .. }
            | Query::Entrances {}
            | Query::Queues {}
            | Query::Matches {}
            | Query::Agents {}
            | Query::Scene { .. }
            | Query::Settings {}
            | Query::Sounds {}
            | Query::Players {}
            | Query::Tags { .. }
            | Query::Spawned {}
            | Query::Paint { .. }
            | Query::Ending {}
            | Query::WhyDisabled { .. } => (None, Ok(())),
        };
        found.map_err(QueryError)?;
        self.require_viewer(player)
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
            Query::Agents {} => Vec::from_iter(session.agents()).serialize(to),
            Query::Scene { level, viewer } => session.scene(level, *viewer).map_err(Error::custom)?.serialize(to),
            Query::Settings {} => session.settings().serialize(to),
            Query::Sounds {} => Vec::from_iter(session.sounds()).serialize(to),
            Query::Players {} => Vec::from_iter(session.players()).serialize(to),
            Query::Tags { player } => session.tags(*player).map_err(Error::custom)?.serialize(to),
            Query::Spawned {} => Vec::from_iter(session.spawned()).serialize(to),
            Query::Paint { object } => session.paint(object).map_err(Error::custom)?.serialize(to),
            Query::Ending {} => session.ending().serialize(to),
            Query::WhyDisabled { position, player } => {
                session.why_disabled(*player, *position as usize).map_err(Error::custom)?.serialize(to)
            }
        }
    }
}
