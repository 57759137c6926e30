//! Works out, once for a slice, where its volumes and objects are and which of them matter.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};
use throughline_runtime::internal::{Compiled, Graph, Hook, Ix, Machine, Mount, Occasion, State};
use throughline_schemas::content::{Object, Trigger, Volume};
use throughline_world::Body;

use super::dormant::Dormant;
use super::{Game, SearchMode, WatchedVolume};
use crate::Limit;
use crate::analysis::{Origin, Rule, Slice, StateVar, StateVars, StaticAnalysis, StepKind};
use crate::ground::{FixedVolume, Ground, Sector, Stance};

impl<'a> Game<'a> {
    /// Runs of the `shown` flows are followed to their ends, even where nothing more comes of them.
    pub fn new(
        analysis: &'a StaticAnalysis<'a>,
        slice: Slice,
        mode: SearchMode,
        shown: &[Graph],
    ) -> Result<Self, Limit> {
        let (program, kinds) = (analysis.compiled, slice.kinds(&analysis.rules));
        let touched = Vec::from_iter(
            kinds.keys().filter_map(|it| if let StepKind::Touch(volume) = it { Some(*volume) } else { None }),
        );
        let is_guided = mode == SearchMode::Guided;
        let dormant =
            if mode == SearchMode::Rough || is_guided { Dormant::new(analysis, &touched) } else { Dormant::default() };
        let placements = analysis.scenery.placements.iter();
        let placements = placements.filter(|(_, it)| touched.contains(&it.volume) && !dormant.skips(analysis, it));
        let fixed_volumes = placements.map(|(index, it)| FixedVolume::new(index, it, Body::of(&analysis.project)));
        if slice.has(StateVar::Positions) && !is_guided {
            require_known_world(analysis)?;
        }
        let ground =
            Ground::new(analysis.levels.iter().map(|(index, it)| (*index, &it.world)), fixed_volumes.collect())?;
        let moving = analysis.levels.values().flat_map(|level| {
            let is_solid = |object| level.world.movers().channels.iter().any(|it| it.object == object);
            let matters = |object| slice.has(if is_solid(object) { StateVar::Ways } else { StateVar::Place(object) });
            Vec::from_iter(level.timelines(program).into_iter().filter(|(_, object)| matters(*object)).map(|it| it.0))
        });
        let mut game = Self {
            analysis,
            moving: moving.collect(),
            slice,
            mode,
            ground,
            kinds,
            volumes: BTreeMap::new(),
            islands: BTreeMap::new(),
            homes: BTreeMap::new(),
            rough_homes: BTreeMap::new(),
            walks: Default::default(),
            rides: Default::default(),
            landings: Default::default(),
            dormant,
            drifting: program.drifting(),
            vicinities: BTreeMap::new(),
            uses: BTreeMap::new(),
            idle_states: idle_states(analysis, shown),
        };
        game.find_homes();
        game.watch(&touched);
        if !is_guided {
            game.require_known_occupants()?;
        }
        game.find_islands();
        game.find_rough_homes();
        game.find_vicinities();
        if analysis.settings.reductions.shortcuts && !is_guided {
            game.find_uses();
        }
        if !game.has_walks() {
            game.kinds.remove(&StepKind::Walk);
        }
        Ok(game)
    }

    /// Whether the floor may not be the stage's, which only a guided game puts up with.
    pub fn is_world_in_doubt(&self) -> bool {
        require_known_world(self.analysis).is_err() || self.analysis.portable.has_a_solid(self.analysis.compiled)
    }

    /// From where an object can be handled before it is moved.
    pub fn home(&self, object: Ix<Object>) -> &[Stance] {
        self.homes.get(&object).map_or(&[], Vec::as_slice)
    }

    pub(super) fn hooks(&self) -> impl Iterator<Item = (&'a Hook, &'a Rule)> {
        let (program, rules) = (self.analysis.compiled, self.slice.rules(&self.analysis.rules));
        rules.filter_map(|(_, rule)| {
            if let Origin::Hook(hook) = rule.origin { Some((&program.levels.hooks[hook], rule)) } else { None }
        })
    }

    fn find_homes(&mut self) {
        let program = self.analysis.compiled;
        for kind in self.kinds.keys() {
            if let &(StepKind::Handle(object, _) | StepKind::Operate(object)) = kind {
                let level = program.levels.objects[object].level;
                let (ground, movers) = (self.ground.of(level), &self.analysis.levels[&level].movers.all);
                self.homes.entry(object).or_insert_with(|| match self.analysis.mover_of(object) {
                    Some(mover) => ground.stances_by_pose(program, object, (mover, &movers[mover])).concat(),
                    None => ground.stances(program, object, Vec3::ZERO),
                });
            }
        }
    }

    fn watch(&mut self, touched: &[Ix<Volume>]) {
        let (program, first) = (self.analysis.compiled, self.empty_state());
        for &volume in touched {
            let hooks = program.levels.volumes[volume].hooks.iter().map(|hook| &program.levels.hooks[*hook]);
            let hooks =
                Vec::from_iter(hooks.filter(|it| matches!(it.on, Occasion::Volume(_, on) if !on.is_of_a_match())));
            let placed = &program.levels.volumes[volume];
            let is_enter_only = placed.occupied.is_none()
                && placed.noticed.is_empty()
                && hooks.iter().all(|it| it.on == Occasion::Volume(volume, Trigger::Enter) && !it.cancel_on_exit);

            let spent = hooks.iter().map(|hook| hook.spent.filter(|it| self.slice.has(StateVar::Slot(*it))));
            let spent = spent.collect::<Option<_>>().filter(|_| is_enter_only);
            let has_a_place = self.analysis.scenery.placements.values().any(|it| it.volume == volume);
            let roams = placement(program, volume).filter(|_| !has_a_place).map(|start| {
                let spots = self.analysis.levels[&placed.level].world.floor.spots_in(placed.shape, start);
                spots.map(|it| (self.sector_at(&first, placed.level, it.position), it.position)).collect()
            });
            self.volumes.insert(volume, WatchedVolume { is_enter_only, roams, spent });
        }
    }

    fn find_islands(&mut self) {
        // What is left in one must be within reach from outside.
        let loose = self.homes.keys().filter(|it| self.analysis.compiled.levels.is_loose(**it));
        let deepest = loose.map(|object| self.reach_across(*object)).reduce(f32::min);
        for (index, sector) in self.ground.sectors() {
            if let [only] = &sector.passages[..]
                && let (None, [(placement, Trigger::Exit)]) = (only.barrier, &only.crossings[..])
                && (&sector.gate, sector.carrier) == (&self.ground[only.to].gate, self.ground[only.to].carrier)
                && self.volumes[&self.volume_of(*placement)].is_enter_only
                && deepest.is_none_or(|deepest| self.ground.around(index).depth(index, only.to) <= deepest)
            {
                self.islands.insert(index, only.to);
            }
        }
        // An object that is within reach only from inside makes it a sector to stay in.
        for spots in self.homes.values() {
            let is_also_around =
                |island: &Ix<Sector>| spots.iter().any(|it| it.sector == self.islands[island] && it.unless.is_empty());
            let needed =
                spots.iter().map(|it| it.sector).filter(|it| self.islands.contains_key(it) && !is_also_around(it));
            for sector in Vec::from_iter(needed) {
                self.islands.remove(&sector);
            }
        }
        for spots in self.homes.values_mut() {
            spots.retain(|it| !self.islands.contains_key(&it.sector));
        }
    }

    fn find_rough_homes(&mut self) {
        let first = self.empty_state();
        for (&object, stances) in self.homes.iter().filter(|(object, _)| self.analysis.mover_of(**object).is_none()) {
            let sector = self.lying_at(&first, object).sector;
            if self.is_as_if_dropped(object, stances, sector) {
                self.rough_homes.insert(object, sector);
            }
        }
    }

    fn find_vicinities(&mut self) {
        let carried = self.analysis.portable.objects.iter().filter(|_| self.slice.has(StateVar::Carried));
        for &object in carried.chain(&self.analysis.scenery.haunts) {
            if self.analysis.compiled.levels.is_in_play(object)
                && !self.analysis.compiled.can_move(&self.drifting, object)
            {
                self.vicinities.insert(object, self.vicinity(object));
            }
        }
    }

    /// The volumes that players can stay in, or go through to somewhere else.
    fn staying_volumes(&self) -> impl Iterator<Item = Ix<Volume>> {
        let sectors = self.ground.sectors().filter(|(index, _)| !self.islands.contains_key(index));
        let passages = sectors.flat_map(|(_, sector)| &sector.passages).filter(|it| !self.islands.contains_key(&it.to));
        let crossed = passages.flat_map(|passage| &passage.crossings).map(|(placement, _)| self.volume_of(*placement));
        crossed.chain(self.volumes.iter().filter(|(_, it)| !it.is_enter_only).map(|(volume, _)| *volume))
    }

    /// Whether anything but doors decides where a player counts as being.
    pub fn has_walks(&self) -> bool {
        self.staying_volumes().next().is_some() || self.ground.has_links()
    }

    /// What decides where players can walk with nothing coming of it, which links they can take, and which volumes they
    /// are in.
    pub fn geography(&self) -> StateVars {
        let program = self.analysis.compiled;
        let flags =
            |volume| self.volumes[&volume].spent.iter().flatten().copied().chain(program.levels.switches(volume));
        let slots = self.staying_volumes().flat_map(flags).chain(program.levels.doors.values().copied());
        let of_links = program.levels.links.values().flatten().flat_map(|guard| &program.guards[*guard].access.reads);
        slots.map(StateVar::Slot).chain(of_links.filter_map(|it| StateVar::of(program, *it))).collect()
    }

    /// Something that the game sets and that has more values than are tried.
    pub fn untried(&self) -> Option<String> {
        self.kinds.keys().find_map(|kind| match *kind {
            StepKind::Set(slot) if !self.analysis.range_of(slot).1 => {
                Some(format!("`{}`", self.analysis.compiled.slots[slot].name))
            }
            _ => None,
        })
    }
}

/// A proof about a floor that is not the stage's would be worth nothing.
fn require_known_world(analysis: &StaticAnalysis) -> Result<(), Limit> {
    analysis.levels.values().map(|level| &level.world).try_for_each(|world| {
        let mut movers = world.movers().all.iter().zip(0..);
        let untracked = movers.find(|(mover, index)| !mover.has_known_poses || world.crowded.contains(index));
        match (&world.fault, untracked) {
            (Some(fault), _) => Err(Limit::World(fault.clone())),
            _ if !world.is_whole() => Err(Limit::World("the file of a solid object cannot be read".into())),
            (None, Some((mover, _))) => Err(Limit::Mover(analysis.compiled.id(mover.object).to_string())),
            (None, None) => Ok(()),
        }
    })
}

/// `None` for a template's.
pub fn placement(program: &Compiled, volume: Ix<Volume>) -> Option<Affine3A> {
    let volume = &program.levels.volumes[volume];
    match volume.mount {
        Mount::Level => Some(volume.local),
        Mount::Object(parent) => Some(program.levels.placed_within(parent, volume.local)),
        Mount::Template(_) => None,
    }
}

fn idle_states(analysis: &StaticAnalysis, shown: &[Graph]) -> BTreeSet<(Graph, Ix<State>)> {
    let is_unwatched = |graph: &Graph| !analysis.values.watched_flows.contains(graph) && !shown.contains(graph);
    let flows =
        analysis.compiled.machines.iter().filter(|(graph, _)| matches!(graph, Graph::Flow(_)) && is_unwatched(graph));
    flows
        .flat_map(|(graph, flow)| idle_states_of(analysis.compiled, flow).into_iter().map(move |state| (graph, state)))
        .collect()
}

fn idle_states_of(program: &Compiled, flow: &Machine) -> BTreeSet<Ix<State>> {
    let does_nothing = |block| !program.writes(block);
    let is_quiet = |state: &State| {
        let mut played = state.plays.iter().map(|call| &program.timelines.all[call.timeline]);
        does_nothing(state.on_enter)
            && played.all(|it| it.cosmetic && it.cooldown.is_none() && does_nothing(it.on_start))
    };
    let mut idle = BTreeSet::from_iter(flow.states.iter().map(|(index, _)| index));
    loop {
        let is_busy = |state: &State| {
            let mut next = state.transitions.iter().map(|it| it.to);
            state.ends.is_none()
                && (state.on_exit.is_some_and(|it| !does_nothing(it))
                    || state.plays.as_ref().is_some_and(|call| !program.timelines.all[call.timeline].cosmetic)
                    || next.any(|to| !idle.contains(&to) || !is_quiet(&flow.states[to])))
        };
        let Some(busy) = idle.iter().copied().find(|state| is_busy(&flow.states[*state])) else { return idle };
        idle.remove(&busy);
    }
}
