//! Wipes from a state what makes no difference to the slice, so that states which differ only in that are one.

use throughline_runtime::Value;
use throughline_runtime::internal::{Aspect, Graph, Ix, Slot};
use throughline_schemas::content::MissionStage;

use super::{Game, World};
use crate::analysis::{Deed, Subject, Thing};

impl Game<'_> {
    /// The values of slots are left to [`Self::blur`].
    pub fn scrub(&self, World { logic, at }: &mut World) {
        let (program, slice) = (self.study.compiled, &self.slice);
        logic.retain_instances(|graph, state, is_awaited| {
            slice.has(Thing::Machine(graph)) && (is_awaited || !self.idle_states.contains(&(graph, state)))
        });
        logic.retain_zones(|zone| self.volumes.get(&zone.volume).is_some_and(|it| !it.is_fleeting));
        let aspects = [
            (Thing::Time, Aspect::Time),
            (Thing::Talk, Aspect::Talk),
            (Thing::Matches, Aspect::Matches),
            (Thing::Strings, Aspect::Strings),
            (Thing::Agents, Aspect::Agents),
            (Thing::Carriers, Aspect::Spawned),
            (Thing::Ending, Aspect::Ending),
        ];
        aspects
            .into_iter()
            .filter(|(thing, _)| !slice.has(*thing))
            .for_each(|(_, aspect)| logic.forget(program, aspect));
        if !program.items.values().any(|item| slice.has(Thing::Slot(*item))) {
            logic.forget(program, Aspect::SavedItems);
        }
        for object in logic.painted().filter(|it| !self.deeds.contains_key(&Deed::Operate(*it))).collect::<Vec<_>>() {
            logic.forget(program, Aspect::Surface(object));
        }
        if let Some(cap) = self.study.values.cap(Subject::Visits).filter(|_| self.study.settings.reductions.shortcuts) {
            logic.cap_visits(cap.try_into().unwrap_or(u32::MAX));
        }
        logic.shed(program);

        let is_solved = |mission: &Graph| logic.states_of(*mission).any(|state| state >= MissionStage::Solved.into());
        let used_up = self.single_use.iter().filter(|(_, missions)| missions.iter().all(is_solved));
        at.objects.extend(used_up.map(|(piece, _)| (*piece, None)));
        logic.retain_held(|object| slice.has(Thing::Hands) && at.objects.get(&object) != Some(&None));
        at.objects.retain(|_, _| slice.has(Thing::Hands));
        at.players.iter_mut().filter(|_| !slice.has(Thing::Positions)).for_each(|place| *place = Ix::new(0));
        if !slice.has(Thing::Ways) {
            at.motion = Default::default();
        }
        at.copies.retain(|_| slice.has(Thing::Carriers));
        at.is_over &= slice.has(Thing::Over);
    }

    /// The one value that stands for all those of a slot that no rule can tell apart.
    pub fn blur(&self, slot: Ix<Slot>, value: Value) -> Value {
        let (values, initial) = (&self.study.values, &self.study.compiled.slots[slot].initial);
        match value {
            _ if !self.study.settings.reductions.shortcuts => value,
            _ if values.is_unread(Subject::Slot(slot)) => initial.clone(),
            Value::Int(count) => Value::Int(values.cap(Subject::Slot(slot)).map_or(count, |cap| count.min(cap))),
            _ => value,
        }
    }
}
