//! Works out, once for a slice, where its volumes and objects are and which of them matter.

use std::collections::{BTreeMap, BTreeSet};

use glam::Affine3A;
use throughline_runtime::internal::{Compiled, Graph, Hook, Ix, Machine, Mount, Occasion, State};
use throughline_schemas::content::{Interaction, Objective, Trigger, Verb, Volume};
use throughline_schemas::site::Site;
use throughline_world::Body;

use super::{Game, SearchMode, WatchedVolume};
use crate::Limit;
use crate::analysis::{Origin, Rule, Slice, StateVar, StateVars, StaticAnalysis, StepKind};
use crate::ground::{FixedVolume, Ground, Sector};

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
        let drifting = program.drifting();

        let fixed_volumes = touched.iter().filter_map(|&volume| match program.levels.volumes[volume].mount {
            Mount::Object(parent) if program.can_move(&drifting, parent) => None,
            _ => Some(FixedVolume::new(program, volume, placement(program, volume)?, Body::of(&analysis.project))),
        });
        if slice.has(StateVar::Positions) {
            require_known_world(analysis)?;
        }
        let ground = Ground::new(analysis, fixed_volumes.collect())?;
        let mut game = Self {
            analysis,
            slice,
            mode,
            ground,
            kinds,
            volumes: BTreeMap::new(),
            islands: BTreeMap::new(),
            homes: BTreeMap::new(),
            known_rides: Default::default(),
            drifting,
            vicinities: BTreeMap::new(),
            single_use: BTreeMap::new(),
            idle_states: idle_states(analysis, shown),
        };
        game.find_homes();
        game.watch(&touched);
        game.require_known_occupants()?;
        game.find_islands();
        if game.slice.has(StateVar::Carried) {
            game.find_vicinities();
        }
        if analysis.settings.reductions.shortcuts {
            game.find_single_use();
        }
        if !game.has_walks() {
            game.kinds.remove(&StepKind::Walk);
        }
        Ok(game)
    }

    fn hooks(&self) -> impl Iterator<Item = (&'a Hook, &'a Rule)> {
        let (program, rules) = (self.analysis.compiled, self.slice.rules(&self.analysis.rules));
        rules.filter_map(|(_, rule)| {
            if let Origin::Hook(hook) = rule.origin { Some((&program.levels.hooks[hook], rule)) } else { None }
        })
    }

    fn find_homes(&mut self) {
        let program = self.analysis.compiled;
        for kind in self.kinds.keys() {
            if let &(StepKind::Handle(object, _) | StepKind::Operate(object)) = kind {
                self.homes
                    .entry(object)
                    .or_insert_with(|| self.ground.of(program.levels.objects[object].level).stances(program, object));
            }
        }
    }

    fn watch(&mut self, touched: &[Ix<Volume>]) {
        let (program, on_the_floor) = (self.analysis.compiled, BTreeSet::from_iter(self.ground.entered()));
        let first = self.empty_state();
        for &volume in touched {
            let hooks = program.levels.volumes[volume].hooks.iter().map(|hook| &program.levels.hooks[*hook]);
            let hooks =
                Vec::from_iter(hooks.filter(|it| matches!(it.on, Occasion::Volume(_, on) if !on.is_of_a_match())));
            let placed = &program.levels.volumes[volume];
            let is_enter_only = placed.occupied.is_none()
                && placed.noticed.is_empty()
                && hooks.iter().all(|it| it.on == Occasion::Volume(volume, Trigger::Enter) && !it.cancel_on_exit);
            let start = placement(program, volume).unwrap_or_default().translation.into();
            let spent = hooks.iter().map(|hook| hook.spent.filter(|it| self.slice.has(StateVar::Slot(*it))));
            let spent = spent.collect::<Option<_>>().filter(|_| is_enter_only);
            // Among solids, a volume in the air is entered only on a mover.
            let is_in_the_air = self.ground.is_fixed_among_solids(volume);
            let roams = !on_the_floor.contains(&volume) && !is_in_the_air;
            // A template may be of a level that nobody goes to.
            let level = if program.levels.all[placed.level].in_play { placed.level } else { program.levels.start };
            let roams_from = if roams { Some(self.sector_at(&first, level, start)) } else { None };
            self.volumes.insert(volume, WatchedVolume { is_enter_only, roams_from, spent });
        }
    }

    fn find_islands(&mut self) {
        for (index, sector) in self.ground.sectors() {
            if let [only] = &sector.passages[..]
                && let (None, [(volume, Trigger::Exit)]) = (only.barrier, &only.crossings[..])
                && (&sector.gate, sector.carrier) == (&self.ground[only.to].gate, self.ground[only.to].carrier)
                && self.volumes[volume].is_enter_only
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

    fn find_vicinities(&mut self) {
        for &object in &self.analysis.portable.objects {
            if self.analysis.compiled.levels.is_in_play(object)
                && !self.analysis.compiled.can_move(&self.drifting, object)
            {
                self.vicinities.insert(object, self.vicinity(object));
            }
        }
    }

    fn find_single_use(&mut self) {
        let (project, program) = (&self.analysis.project, self.analysis.compiled);
        let is_an_objectives = |site: &Site| site.ancestors().any(|it| project.get::<Objective>(&it).is_some());
        // An author's own `Use` takes whatever is held.
        let is_authored = |hook: &Hook| project.get::<Interaction>(hook.cause.site()).is_some();
        if self.hooks().any(|(hook, _)| is_authored(hook) && matches!(hook.on, Occasion::Object(_, Verb::Use))) {
            return;
        }
        let mut pieces = BTreeMap::<_, Vec<_>>::new();
        for (index, mission) in program.machines.missions.iter() {
            for &piece in &mission.pieces {
                pieces.entry(piece).or_default().push(Graph::Mission(index));
            }
        }
        for (hook, rule) in self.hooks() {
            let only_moves = rule.writes.iter().all(|it| matches!(it, StateVar::Hands | StateVar::AnyStep));
            if !only_moves && let Occasion::Object(object, _) = hook.on {
                for whole in program.levels.lineage(object) {
                    pieces.remove(&whole);
                }
            }
        }
        pieces.retain(|piece, missions| {
            let is_its_missions = |site: &Site| {
                is_an_objectives(site)
                    && missions.iter().any(|it| program.machines.get(*it).cause.site().contains(site))
            };
            missions.iter().all(|it| self.slice.has(StateVar::Machine(*it)))
                && self.analysis.values.holdings.get(piece).into_iter().flatten().all(is_its_missions)
        });
        self.single_use = pieces;
    }

    /// The volumes that players can stay in, or go through to somewhere else.
    fn staying_volumes(&self) -> impl Iterator<Item = Ix<Volume>> {
        let sectors = self.ground.sectors().filter(|(index, _)| !self.islands.contains_key(index));
        let passages = sectors.flat_map(|(_, sector)| &sector.passages).filter(|it| !self.islands.contains_key(&it.to));
        let crossed = passages.flat_map(|passage| &passage.crossings).map(|(volume, _)| *volume);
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

    /// The volumes that are taken to be anywhere within a room's sector, as they move or do not touch the floor.
    pub fn roaming(&self) -> impl Iterator<Item = Ix<Volume>> {
        self.volumes.iter().filter(|(_, it)| it.roams_from.is_some()).map(|(volume, _)| *volume)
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
pub(super) fn placement(program: &Compiled, volume: Ix<Volume>) -> Option<Affine3A> {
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
