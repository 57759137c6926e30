//! Taking the state apart and putting it together again, so that a search stores each piece once, and only the pieces
//! that its question depends on.

use throughline_schemas::content::Object;

use super::timers::Alarm;
use super::{Instance, Logic, Tally, Zone, agents};
use crate::Value;
use crate::program::{Compiled, Graph, Ix, State};

/// A part of the state that can be put back to how it was before the game began.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    /// Timers and runs, and how much longer agents remember what they sensed and failed at.
    Time,
    /// Conversations, and what they count.
    Talk,
    Matches,
    Strings,
    Agents,
    Spawned,
    SavedItems,
    Ending,
    Surface(Ix<Object>),
}

/// The instances of a quest or a mission that no timer refers to.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Instances(pub(super) Vec<Instance>);

impl Instances {
    pub fn states(&self) -> impl Iterator<Item = Ix<State>> {
        self.0.iter().map(|instance| instance.state)
    }
}

impl Logic {
    /// The values of the world, or of the player at a seat, by their slots' offsets.
    pub fn values_mut(&mut self, seat: Option<usize>) -> &mut Vec<Value> {
        seat.map_or(&mut self.world, |seat| &mut self.players[seat].values)
    }

    /// The state of each instance of a machine.
    pub fn states_of(&self, graph: Graph) -> impl Iterator<Item = Ix<State>> {
        self.instances.iter().filter(move |it| it.graph == graph).map(|it| it.state)
    }

    pub fn take_instances(&mut self, graph: Graph) -> Instances {
        Instances(self.instances.extract_if(.., |it| it.graph == graph).collect())
    }

    pub fn put_instances(&mut self, Instances(instances): &Instances) {
        for instance in instances {
            let position = self.instantiate(instance.graph, instance.owner, instance.context.clone());
            let Instance { serial, entered, .. } = self.instances[position];
            self.instances[position] = Instance { serial, entered, ..instance.clone() };
        }
    }

    /// Drops instances by their machine, their state and whether a caller waits for their end.
    pub fn retain_instances(&mut self, keep: impl Fn(Graph, Ix<State>, bool) -> bool) {
        let dropped = self.instances.extract_if(.., |it| !keep(it.graph, it.state, it.then.is_some()));
        for serial in Vec::from_iter(dropped.map(|it| it.serial)) {
            self.cancel_wakes(serial);
        }
    }

    /// Takes players out of volumes with no hook hearing of it.
    pub fn retain_zones(&mut self, keep: impl Fn(&Zone) -> bool) {
        self.players.iter_mut().for_each(|player| player.inside.retain(&keep));
    }

    /// Empties hands with no hook hearing of it.
    pub fn retain_held(&mut self, keep: impl Fn(Ix<Object>) -> bool) {
        self.players.iter_mut().for_each(|player| _ = player.held.take_if(|held| !keep(*held)));
    }

    pub fn cap_visits(&mut self, most: u32) {
        let visits = self.tallies.iter_mut().filter(|((_, tally), _)| matches!(tally, Tally::Left(_)));
        visits.for_each(|(_, count)| *count = most.min(*count));
    }

    /// Drops what is only seen and heard, which the key leaves out too.
    pub fn shed(&mut self, program: &Compiled) {
        let deadlines = Vec::from_iter(self.deadlines(program).map(|timer| timer.serial));
        self.timers.cancel(|timer| !deadlines.contains(&timer.serial));
        self.runs.retain(|run| self.timers.iter().any(|it| matches!(it.alarm, Alarm::Run(id) if id == run.id)));
        self.spawned.retain(|spawned| !program.carried[spawned.template].is_empty());
        self.screens.clear();
    }

    pub fn forget(&mut self, program: &Compiled, aspect: Aspect) {
        match aspect {
            Aspect::Time => {
                self.timers.cancel(|_| true);
                self.runs.clear();
                for mind in &mut self.minds {
                    for sighting in &mut mind.sightings {
                        sighting.until = self.now;
                    }
                    for (_, until) in &mut mind.barred {
                        *until = self.now;
                    }
                }
            }
            Aspect::Talk => (self.conversations, self.tallies) = Default::default(),
            Aspect::Matches => {
                self.timers.cancel(|timer| matches!(timer.alarm, Alarm::Match(..) | Alarm::Vote(_)));
                (self.matches, self.queue) = Default::default();
            }
            Aspect::Strings => self.connections.clear(),
            Aspect::Agents => {
                self.timers.cancel(|timer| matches!(timer.alarm, Alarm::Agent(_)));
                self.minds = agents::minds(program);
                self.minds.iter_mut().for_each(|mind| mind.awake = false);
            }
            Aspect::Spawned => {
                self.timers.cancel(|timer| matches!(timer.alarm, Alarm::Hook(_, firing) if firing.copy != 0));
                self.retain_zones(|zone| zone.copy == 0);
                self.spawned.clear();
            }
            Aspect::SavedItems => self.players.iter_mut().for_each(|player| player.saved_items = None),
            Aspect::Ending => self.ending = None,
            Aspect::Surface(object) => _ = self.canvases.remove(&object),
        }
    }

    /// The surfaces that have been painted on.
    pub fn painted(&self) -> impl Iterator<Item = Ix<Object>> {
        self.canvases.keys().copied()
    }

    /// The memory that it holds for instances and agents, which its key tells little of.
    pub fn slack(&self) -> usize {
        let minds = self.minds.iter().map(|mind| size_of_val(mind) + size_of_val(&mind.values[..]));
        self.instances.capacity() * size_of::<Instance>() + minds.sum::<usize>()
    }

    pub fn count_deadlines(&self, program: &Compiled) -> usize {
        self.deadlines(program).count()
    }
}
