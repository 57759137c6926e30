//! Wipes from a state what makes no difference to the slice, so that states which differ only in that are one.

use throughline_runtime::Value;
use throughline_runtime::internal::{Aspect, Ix, Slot};

use super::{Game, GameState};
use crate::analysis::{StateVar, StaticAnalysis, StepKind, ValueSource};

impl Game<'_> {
    /// The values of slots are left to [`Self::representative`].
    pub fn normalize(&self, state: &mut GameState) {
        self.forget_spent_objects(state);
        let GameState { logic, at } = state;
        let (program, slice) = (self.analysis.compiled, &self.slice);
        logic.retain_instances(|graph, state, is_awaited| {
            slice.has(StateVar::Machine(graph)) && (is_awaited || !self.idle_states.contains(&(graph, state)))
        });
        logic.retain_zones(|zone| self.volumes.get(&zone.volume).is_some_and(|it| !it.is_enter_only));
        let aspects = [
            (StateVar::Time, Aspect::Time),
            (StateVar::Talk, Aspect::Talk),
            (StateVar::Matches, Aspect::Matches),
            (StateVar::Strings, Aspect::Strings),
            (StateVar::Carriers, Aspect::Spawned),
            (StateVar::Ending, Aspect::Ending),
            (StateVar::Positions, Aspect::Levels),
        ];
        let agents = program.agents.all.indices().map(|agent| (StateVar::Agent(agent), Aspect::Agent(agent)));
        logic.retain_pending(|pending| slice.awaits(&self.analysis.rules, pending));
        for (var, aspect) in aspects.into_iter().chain(agents) {
            if !slice.has(var) {
                logic.forget(program, aspect);
            }
        }
        if !program.declared.items.values().any(|item| slice.has(StateVar::Slot(*item))) {
            logic.forget(program, Aspect::SavedItems);
        }
        for object in logic.painted().filter(|it| !self.kinds.contains_key(&StepKind::Operate(*it))).collect::<Vec<_>>()
        {
            logic.forget(program, Aspect::Surface(object));
        }
        if self.analysis.settings.reductions.shortcuts
            && let Some(cap) = self.analysis.values.cap(ValueSource::Visits)
        {
            logic.cap_visits(cap.try_into().unwrap_or(u32::MAX));
        }
        if !self.analysis.values.stops_runs {
            logic.detach_nested_runs();
        }
        logic.forget_moves(program, |timeline| !self.moving.contains(&timeline));
        logic.shed(program);

        logic.retain_held(|object| slice.has(StateVar::Hands) && at.objects.get(&object) != Some(&None));
        if !slice.has(StateVar::Hands) {
            at.objects.clear();
        }
        if !slice.has(StateVar::Positions) {
            at.players.fill(self.ground.of(program.levels.start).first());
        }

        if !slice.has(StateVar::Carriers) {
            at.copies.clear();
        }
        if !slice.has(StateVar::Carried) {
            at.carrying = Default::default();
        }
        at.has_result &= slice.has(StateVar::Result);
        at.renewed.retain(|graph| slice.has(StateVar::Machine(*graph)));
    }

    /// The one value that stands for all those of a slot that no rule can tell apart.
    pub fn representative(&self, slot: Ix<Slot>, value: Value) -> Value {
        let StaticAnalysis { settings, values, compiled, .. } = self.analysis;
        if settings.reductions.shortcuts { values.representative(compiled, slot, value) } else { value }
    }
}
