//! Where quests, flows and missions stand, for a game's HUD and for the editor's graphs.

use serde::Serialize;
use throughline_schemas::Time;
use throughline_schemas::content::{Mission, MissionStage, Owner, Quest};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::suggestion;

use super::{Marker, Session};
use crate::logic::machines::Instance;
use crate::logic::{dialogue, machines};
use crate::program::{Graph, Ix, State};
use crate::{Oracle, PlayerId};

/// A quest or a mission that is under way, as a HUD lists it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Heading<'a> {
    /// The id of the quest or the mission.
    pub id: &'a str,
    /// The author's words. They may be empty.
    pub title: &'a str,
    /// The id of the quest's node or of the mission's stage.
    pub at: &'a str,
    /// The tasks that show, or the objective. A mission whose seal is still to be placed has none.
    pub counters: Vec<Counter<'a>>,
    /// Until its node's time limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_left: Option<Time>,
}

/// A task in its present stage, or an objective.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Counter<'a> {
    /// The id of the task, or of the objective's mission.
    pub id: &'a str,
    /// What players are asked to do.
    pub text: &'a str,
    /// It is complete when this equals `needed`.
    pub count: u32,
    /// What it counts up to.
    pub needed: u32,
    /// The quest goes on without it.
    pub optional: bool,
    /// Where it points, until it is complete.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<Marker<'a>>,
}

/// Where a quest, a mission or one run of a flow is.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Standing<'a> {
    /// The id of the node, the state or the stage.
    pub at: &'a str,
    /// Since it got there.
    pub elapsed: Time,
    pub ended: bool,
    /// Without the tasks that still wait for others.
    pub counters: Vec<Counter<'a>>,
}

impl Session {
    /// The id of the node that the party's quest is at, once it has started. One that an effect or a player has ended
    /// is at no node, and gives a word in brackets, such as `(failed)`.
    pub fn quest_node(&self, quest: &str) -> Option<&str> {
        self.standings(Kind::Quest, quest, None).next().map(|standing| standing.at)
    }

    /// The quests and then the missions that are under way for a player.
    pub fn hud(&self, player: PlayerId) -> Vec<Heading<'_>> {
        let program = &*self.program.0;
        let is_listed = |instance: &&Instance| match instance.graph {
            Graph::Quest(_) => true,
            Graph::Flow(_) => false,
            Graph::Mission(_) => instance.has_reached(MissionStage::Running),
        };
        let listed = self.seen_by(Some(player)).filter(is_listed).filter(|it| it.at(program).ends.is_none());
        let heading = |instance: &Instance| {
            let (machine, Standing { at, counters, .. }) =
                (program.machines.get(instance.graph), self.standing(instance));
            Heading {
                id: &machine.id,
                title: &machine.title,
                at,
                counters,
                time_left: instance.time_left(program, self.now()),
            }
        };
        listed.map(heading).collect()
    }

    /// The replies that flows wait for from a player, each with how long they have waited. A restored game asks this.
    pub fn awaited(&self, player: PlayerId) -> impl Iterator<Item = (&str, Time)> {
        let program = &*self.program.0;
        self.logic.machines.instances().iter().flat_map(move |instance| {
            let id = |reply: Ix<_>| &*program.definition(reply).name;
            instance.awaited(program, player).map(move |reply| (id(reply), self.now() - instance.entered))
        })
    }

    /// A quest or a mission as a player has it, or each run of a flow. `kind` is `Quest`, `Flow` or `Mission`.
    #[doc(hidden)]
    pub fn standings(
        &self,
        kind: Kind,
        id: &str,
        player: Option<PlayerId>,
    ) -> impl Iterator<Item = Standing<'_>> + use<'_> {
        let graph = self.program.0.graph(kind, id);
        self.seen_by(player).filter(move |it| Some(it.graph) == graph).map(|instance| self.standing(instance))
    }

    pub(super) fn seen_by(&self, player: Option<PlayerId>) -> impl Iterator<Item = &Instance> {
        self.logic.machines.instances().iter().filter(move |it| it.owner.is_none() || it.owner == player)
    }

    pub(super) fn standing(&self, instance: &Instance) -> Standing<'_> {
        let (program, state) = (&*self.program.0, instance.at(&self.program.0));
        let active = state.tasks.iter().enumerate().filter(|(position, _)| instance.is_active(program, *position));
        let counters = active.map(|(position, task)| {
            let (stage, count) = task.stage(instance.counts[position]);
            let landmarks = if count < stage.needed { &stage.landmarks[..] } else { &[] };
            let markers = landmarks.iter().filter_map(|landmark| self.marker(*landmark)).collect();
            Counter { id: &task.id, text: &stage.text, count, needed: stage.needed, optional: task.optional, markers }
        });
        let (elapsed, ended) = (self.now() - instance.entered, state.ends.is_some());
        Standing { at: &state.id, elapsed, ended, counters: counters.collect() }
    }

    fn require_owner(&self, graph: Graph, player: Option<PlayerId>) -> Result<(), String> {
        let machine = self.program.0.machines.get(graph);
        let is_known = machine.owner == Owner::Party || player.is_some();
        if is_known { Ok(()) } else { Err(format!("each player has their own `{}`: say whose", machine.id)) }
    }

    fn has_reached(&self, mission: Ix<Mission>, stage: MissionStage, player: Option<PlayerId>) -> Result<bool, String> {
        self.require_owner(Graph::Mission(mission), player)?;
        let position = self.logic.machines.find(Graph::Mission(mission), player);
        Ok(position.is_some_and(|position| self.logic.machines.instances()[position].has_reached(stage)))
    }

    pub(super) fn cheatable(&self, id: &str, player: Option<PlayerId>) -> Result<Ix<Mission>, String> {
        let index = self.find(id)?;
        let mission = &self.program.0.machines.missions[index];
        if !mission.cheat {
            Err(format!("`{id}` allows no cheat"))
        } else if self.has_reached(index, mission.last_stage, player)? {
            Err(format!("`{id}` is finished already"))
        } else {
            Ok(index)
        }
    }

    pub(super) fn jump_to(
        &mut self,
        id: &str,
        node: Option<&str>,
        player: Option<PlayerId>,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        if node.is_none()
            && self.program.0.find::<Mission>(id).is_none()
            && let Some(section) = self.program.0.find(id)
        {
            return self.attempt(oracle, |turn| dialogue::jump(turn, section, player));
        }
        let (graph, state) = self.destination(id, node, player)?;
        self.settled(oracle, |turn| machines::jump(turn, graph, state, player));
        Ok(())
    }

    fn destination(
        &self,
        id: &str,
        node: Option<&str>,
        player: Option<PlayerId>,
    ) -> Result<(Graph, Ix<State>), String> {
        let program = &*self.program.0;
        let Some(node) = node else {
            let mission = self.find(id)?;
            return if self.has_reached(mission, MissionStage::Running, player)? {
                Err(format!("`{id}` has started already"))
            } else if !self.logic.machines.is_free(program, mission) {
                Err("another mission holds the players: finish it, or cheat it, first".into())
            } else {
                Ok((Graph::Mission(mission), MissionStage::Running.into()))
            };
        };
        let graphs = || [Kind::Quest, Kind::Flow].into_iter().filter_map(|kind| program.graph(kind, id));
        if let Some((graph, state)) = graphs().find_map(|it| Some((it, program.machines.get(it).state(node)?))) {
            return self.require_owner(graph, player).map(|()| (graph, state));
        }
        let graph = graphs().next().map_or_else(|| self.find::<Quest>(id).map(Graph::Quest), Ok)?;
        let known = program.machines.get(graph).drawn_states().map(|(_, state)| &*state.id);
        Err(format!("`{id}` has nothing called `{node}`{}", suggestion(node, known)))
    }
}
