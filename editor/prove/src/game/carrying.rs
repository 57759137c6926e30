//! Follows the objects that agents pick up.
//!
//! The search has no bodies for agents, so it knows only an area that such an object is somewhere in. A player *may*
//! handle it from any part of that area, but can *count on* that only if all of the area is in their range.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Affine3A;
use throughline_runtime::internal::{Compiled, Ix, Logic, Mount};
use throughline_runtime::{AgentChange, Event, Output, Target};
use throughline_schemas::content::{Agent, Movement, Object};
use throughline_stage::Stage;

use super::{Game, GameState};
use crate::analysis::StateVar;
use crate::ground::Sector;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Carrying {
    /// Those that an agent has picked up, until a player next puts them down.
    objects: BTreeMap<Ix<Object>, Carried>,
    /// An object that took a solid or a volume along, which the ground cannot follow.
    pub untracked: Option<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Carried {
    /// Nobody, once it has been put down.
    by: BTreeSet<Ix<Agent>>,
    with_agent: Area,
    /// Where it may lie instead. An object that is not at the agent's side comes there only when the agent next moves.
    left: Option<Area>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    /// Where it began, or where a player last put it.
    Unmoved,
    /// Around an object that the agent has walked up to.
    Near(Ix<Object>),
    Anywhere,
}

/// The sectors of an [`Area::Near`].
#[derive(Debug)]
pub struct Vicinity {
    lies_in: Vec<Ix<Sector>>,
    reached_from: Vec<Ix<Sector>>,
}

/// What each agent is on its way to.
pub type Destinations = BTreeMap<Ix<Agent>, Target>;

impl Carried {
    /// One area that covers all that it may be in.
    fn area(&self) -> Area {
        if self.left.is_none_or(|left| left == self.with_agent) { self.with_agent } else { Area::Anywhere }
    }
}

impl Carrying {
    pub fn objects(&self) -> impl Iterator<Item = Ix<Object>> {
        self.objects.keys().copied()
    }

    /// `destinations` are as they were before the first of the outputs.
    pub fn follow(&mut self, game: &Game, outputs: &[Output], mut destinations: Destinations) {
        if !game.slice.has(StateVar::Carried) {
            return;
        }
        let (program, mut arrivals) = (game.analysis.compiled, BTreeMap::new());
        for output in outputs {
            let (agent, change) = match &output.event {
                Event::Agent { agent, change, .. } if let Some(agent) = mobile_agent(program, agent) => (agent, change),
                Event::Released { object, .. } | Event::Placed { object, .. }
                    if let Some(object) = program.find(object) =>
                {
                    self.note_put_down_by_player(object);
                    continue;
                }
                _ => continue,
            };
            match change {
                AgentChange::Acts(activity) if let Some(target) = &activity.target => {
                    arrivals.remove(&agent);
                    destinations.insert(agent, target.clone());
                    self.move_with(agent, Area::Anywhere);
                }
                AgentChange::Finished { success: true, .. } if let Some(target) = destinations.remove(&agent) => {
                    self.move_with(agent, self.area_around(game, &target));
                    arrivals.insert(agent, (target, output.time));
                }
                AgentChange::Finished { .. } | AgentChange::Cancelled { .. } => _ = destinations.remove(&agent),
                AgentChange::Carries { object, carried: true, .. } => {
                    let is_beside = arrivals.get(&agent) == Some(&(Target::Object(object.clone()), output.time));
                    self.pick_up(game, agent, object, is_beside);
                }
                AgentChange::Carries { carried: false, .. } => {
                    for carried in self.objects.values_mut() {
                        carried.by.remove(&agent);
                    }
                }
                _ => {}
            }
        }
    }

    fn pick_up(&mut self, game: &Game, agent: Ix<Agent>, id: &Arc<str>, is_beside: bool) {
        if game.takes_ground_along(id) {
            self.untracked = Some(id.clone());
        }
        let Some(object) = game.analysis.compiled.find(id) else { return };
        let before = self.objects.remove(&object);
        let area = before.as_ref().map_or(Area::Unmoved, Carried::area);
        let mut by = before.map(|it| it.by).unwrap_or_default();
        by.insert(agent);
        // A mover can take an agent away while it stands still.
        let (with_agent, left) = if by.len() > 1 || game.analysis.has_moving_solids() {
            (Area::Anywhere, Some(Area::Anywhere))
        } else if is_beside {
            (area, None)
        } else {
            (Area::Anywhere, Some(area))
        };
        self.objects.insert(object, Carried { by, with_agent, left });
    }

    fn move_with(&mut self, agent: Ix<Agent>, to: Area) {
        for carried in self.objects.values_mut() {
            if carried.by.contains(&agent) {
                carried.with_agent = to;
            }
        }
    }

    /// An agent goes on carrying what a player takes from it.
    fn note_put_down_by_player(&mut self, object: Ix<Object>) {
        let Some(carried) = self.objects.get_mut(&object) else { return };
        if carried.by.is_empty() {
            self.objects.remove(&object);
        } else if carried.left != Some(Area::Anywhere) {
            carried.left = Some(Area::Unmoved);
        }
    }

    fn area_around(&self, game: &Game, target: &Target) -> Area {
        let program = game.analysis.compiled;
        if let Target::Object(id) = target
            && let Some(object) = program.find(id)
            && game.vicinities.contains_key(&object)
            && !program.levels.lineage(object).any(|it| self.objects.contains_key(&it))
        {
            return Area::Near(object);
        }
        Area::Anywhere
    }
}

/// `None` for one that cannot take anything anywhere.
fn mobile_agent(program: &Compiled, id: &str) -> Option<Ix<Agent>> {
    let agent = program.find(id)?;
    let content = &program.agents.all[agent].content;
    if content.object.is_none() || content.movement == Movement::Fixed { None } else { Some(agent) }
}

impl Game<'_> {
    pub(super) fn destinations(&self, logic: &Logic) -> Destinations {
        let mut destinations = Destinations::new();
        if !self.slice.has(StateVar::Carried) {
            return destinations;
        }
        for (agent, _) in self.analysis.compiled.agents.all.iter() {
            if let Some((_, activity)) = &logic.mind(agent).doing
                && let Some(target) = &activity.target
            {
                destinations.insert(agent, target.clone());
            }
        }
        destinations
    }

    /// Whether a solid, or a volume that makes a difference, goes with an object.
    fn takes_ground_along(&self, id: &str) -> bool {
        let (program, portable) = (self.analysis.compiled, &self.analysis.portable);
        let placed = program.find::<Object>(id);
        let is_part = |part| placed.is_some_and(|whole| self.is_part(part, whole));
        let goes_along = |volume: &Ix<_>| match program.levels.volumes[*volume].mount {
            Mount::Level => false,
            Mount::Object(parent) => is_part(parent),
            Mount::Template(_) => placed.is_none() && portable.has_volume(program, *volume),
        };
        self.volumes.keys().any(goes_along)
            || program.levels.objects.iter().any(|(part, it)| it.content.solid && is_part(part))
    }

    /// The vicinity of an object that stays where it is.
    pub(super) fn vicinity(&self, object: Ix<Object>) -> Vicinity {
        let centre = self.analysis.compiled.levels.position(object);
        let sectors = |distance| {
            let sectors = self
                .ground
                .of(self.analysis.compiled.levels.objects[object].level)
                .sectors_around(centre, distance)
                .into_iter();
            Vec::from_iter(BTreeSet::from_iter(sectors.map(|sector| self.resting(sector))))
        };
        let distance = farthest_from_target(self.analysis.compiled);
        Vicinity { lies_in: sectors(distance), reached_from: sectors(distance + self.farthest_reach()) }
    }

    /// Whether a player can get to each object that an agent may go to.
    pub(super) fn can_follow_agents(&self, range: &[Ix<Sector>]) -> bool {
        let mut haunts = self.analysis.scenery.haunts.iter().filter_map(|object| self.vicinities.get(object));
        let level = range.first().map(|sector| self.ground[*sector].level);
        haunts.all(|it| {
            it.lies_in.iter().any(|sector| range.contains(sector) || Some(self.ground[*sector].level) != level)
        })
    }

    /// From how far off, along either axis, a player can handle some part of what agents carry.
    fn farthest_reach(&self) -> f32 {
        let (program, mut farthest) = (self.analysis.compiled, 0.0f32);
        for &part in self.homes.keys() {
            for whole in program.levels.lineage(part).filter(|it| self.analysis.portable.objects.contains(it)) {
                let placed = |it| program.levels.placed_within(it, Affine3A::IDENTITY);
                for corner in self
                    .analysis
                    .world_of(part)
                    .into_iter()
                    .flat_map(|it| it.target(program, part, part, placed).surroundings())
                {
                    farthest = farthest.max((corner - program.levels.position(whole)).with_y(0.0).abs().max_element());
                }
            }
        }
        farthest
    }

    /// The areas that an object may be in.
    pub(super) fn areas(&self, state: &GameState, object: Ix<Object>) -> impl Iterator<Item = Area> + use<> {
        let mut areas = (Area::Unmoved, None);
        for whole in self.analysis.compiled.levels.lineage(object) {
            let lying = state.at.objects.get(&whole);
            if let Some(carried) = state.at.carrying.objects.get(&whole)
                && lying != Some(&None)
            {
                areas = (carried.with_agent, carried.left);
                break;
            }
            if lying.is_some() {
                break;
            }
        }
        [areas.0].into_iter().chain(areas.1)
    }

    /// Whether an object in an area that an agent has taken it to may be within reach from a sector.
    pub(super) fn may_reach(&self, area: Area, from: Ix<Sector>) -> bool {
        match area {
            Area::Unmoved => false,
            Area::Near(target) => self.vicinities[&target].reached_from.contains(&from),
            Area::Anywhere => true,
        }
    }

    /// The sectors of an area that an agent has taken an object to.
    pub(super) fn sectors_of(&self, state: &GameState, object: Ix<Object>, area: Area) -> Vec<Ix<Sector>> {
        match area {
            Area::Unmoved => Vec::new(),
            Area::Near(target) => self.vicinities[&target].lies_in.clone(),
            Area::Anywhere => {
                let level = self.analysis.compiled.levels.objects[object].level;
                let all = self.ground.sectors().filter(|(_, it)| it.level == level).map(|(index, _)| index);
                all.filter(|it| self.is_there(state, *it)).map(|it| self.resting(it)).collect()
            }
        }
    }
}

/// How far from an action's target a carried object can be, once the action has succeeded.
fn farthest_from_target(program: &Compiled) -> f32 {
    let range = program.agents.actions.values().map(|action| action.range as f32).fold(0.0, f32::max);
    let mut overshoot = 0.0f32;
    for agent in program.agents.all.values() {
        if let Movement::Flies { speed, acceleration } = agent.content.movement {
            overshoot = overshoot.max((speed * speed / (2.0 * acceleration)) as f32);
        }
    }
    // The object is in the agent's hand, or if the agent has not moved since it picked that up, still within range.
    range + overshoot + range.max(Stage::AGENT_ARM)
}
