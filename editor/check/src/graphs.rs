//! What the rules about quests, flows and missions share.

use throughline_runtime::internal::{Graph, Ix, Machine, State};
use throughline_schemas::content::{Mission, Missions, Object};
use throughline_schemas::site::Site;

use crate::Analysis;

impl Analysis {
    /// The quests and flows that compiled whole. In the others, what is missing would look like a second mistake.
    pub(crate) fn sound_graphs(&self) -> impl Iterator<Item = &Machine> {
        let drawn = self.program.compiled().machines.iter().filter(|(graph, _)| !matches!(graph, Graph::Mission(_)));
        drawn.map(|(_, machine)| machine).filter(|machine| !self.has_error(machine.cause.site()))
    }

    pub(crate) fn missions(&self) -> impl Iterator<Item = (Site, &Mission)> {
        self.project.all::<Missions>().flat_map(|(site, all)| {
            all.missions.iter().enumerate().map(move |(index, mission)| (site.item("missions", index), &**mission))
        })
    }

    /// The objects that players of a released game can come upon.
    pub(crate) fn shipped_objects(&self) -> impl Iterator<Item = &Object> {
        let levels = &self.program.compiled().levels;
        levels.objects.iter().filter(|(index, _)| levels.is_shipped(*index)).map(|(_, it)| &*it.content)
    }
}

/// Marks the states that can follow from one, and that one.
pub fn mark_from(machine: &Machine, first: Option<Ix<State>>, marked: &mut [bool]) {
    let mut pending = Vec::from_iter(first);
    while let Some(index) = pending.pop() {
        let state = &machine.states[index];
        if !std::mem::replace(&mut marked[index.position()], true) {
            pending.extend(state.transitions.iter().map(|transition| transition.to));
        }
    }
}

pub fn reachable(machine: &Machine) -> Vec<bool> {
    let mut marked = vec![false; machine.states.values().len()];
    mark_from(machine, machine.start, &mut marked);
    marked
}

/// The states that can be reached, that end nothing, and that nothing leads on from.
pub fn dead_ends(machine: &Machine) -> impl Iterator<Item = &State> {
    let reached = machine.states.values().zip(reachable(machine)).filter_map(|(state, is)| is.then_some(state));
    reached.filter(|state| state.ends.is_none() && state.transitions.is_empty())
}
