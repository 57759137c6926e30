//! A state of the game, as far as happenings need it.

use throughline_runtime::internal::{Ix, Logic, Table};
use throughline_schemas::content::Object;
use throughline_stage::Stage;

use super::{Happening, Progression, Quantity};
use crate::game::{Game, GameState, player_at};

/// Of the first player.
#[derive(Clone)]
pub struct Snapshot {
    pub values: Table<Quantity, i64>,
    /// Where the player can walk with nothing coming of it.
    pub places: Vec<Ix<Happening>>,
    /// What comes next of all that is under way.
    pub pending: Vec<Ix<Happening>>,
    /// The place of each object that has been put down.
    pub lying: Vec<(Ix<Object>, Ix<Happening>)>,
}

impl Snapshot {
    /// Before the game has begun.
    pub fn initial(progression: &Progression) -> Self {
        let values = progression.facts.scales.values().map(|scale| scale.initial).collect();
        Self { values, places: Vec::new(), pending: vec![progression.start()], lying: Vec::new() }
    }

    /// `observed` is the stage's state, as the game has states.
    pub fn of(progression: &Progression, game: &Game, stage: &Stage, observed: &GameState) -> Self {
        let (program, logic) = (game.analysis.compiled, stage.session().logic());
        let mut places = Vec::from_iter(game.range_of(observed, 0).iter().map(|it| progression.places[it.position()]));
        places.sort();
        places.dedup();
        let mut lying = Vec::new();
        for (id, position) in stage.session().poses() {
            if let Some(object) = program.find(id).filter(|it| program.levels.is_in_play(*it)) {
                let sector = game.sector_at(observed, program.levels.objects[object].level, position.into());
                lying.push((object, progression.places[sector.position()]));
            }
        }
        if let Some(held) = logic.held(player_at(0)) {
            lying.retain(|(object, _)| *object != held);
            lying.extend(places.first().map(|place| (held, *place)));
        }
        let resumed = logic.pending().into_iter().filter_map(|pending| progression.resumptions.get(&pending));
        let mut pending = Vec::from_iter(resumed.flatten().copied());
        for (&(graph, state), &waiting) in &progression.flow_states {
            pending.extend(logic.states_of(graph).any(|it| it == state).then_some(waiting));
        }
        for &(graph, argument) in &progression.flow_arguments {
            pending.extend(logic.states_of(graph).next().map(|_| argument));
        }
        for teleport in stage.teleports() {
            if let throughline_runtime::Event::Teleport { player, position, .. } = *teleport {
                let level = logic.destination(player).unwrap_or(program.levels.start);
                pending.push(progression.places[game.sector_at(observed, level, position.into()).position()]);
            }
        }
        let has_moved = |object| lying.iter().any(|(it, _)| *it == object);
        let values = progression.facts.scales.values().map(|scale| match scale.quantity {
            Quantity::Handled(object) => has_moved(object).into(),
            // Who has moved a loose object is not known, and it is enough that a player may have.
            Quantity::Moved(object) => (has_moved(object) && !program.levels.is_loose(object)).into(),
            other => progression.value(game, logic, other),
        });
        Self { values: values.collect(), places, pending, lying }
    }
}

impl Progression {
    /// 0 for a quantity that the logic does not keep.
    pub fn value(&self, game: &Game, logic: &Logic, quantity: Quantity) -> i64 {
        let (program, player) = (game.analysis.compiled, player_at(0));
        match quantity {
            Quantity::Slot(slot) => {
                logic.value(&program.slots[slot], Some(player)).and_then(|it| self.facts.number_of(it)).unwrap_or(0)
            }
            Quantity::Machine(graph) => {
                logic.states_of(graph).next().map_or(0, |it| self.facts.state_number(graph, it))
            }
            Quantity::Task(graph, state, task) if logic.states_of(graph).next() == Some(state) => {
                logic.task_counts(graph).get(task).map_or(0, |count| (*count).into())
            }
            Quantity::Used(mission, object) => logic.has_used(mission, object).into(),
            Quantity::Tally(tally) => {
                let most = self.facts.find(quantity).map_or(0, |it| self.facts.scales[it].most);
                i64::from(logic.tally(tally, player)).min(most)
            }
            Quantity::Hand => logic.held(player).map_or(0, |held| held.position() as i64 + 1),
            Quantity::Task(..) | Quantity::Handled(_) | Quantity::Moved(_) | Quantity::Place | Quantity::Attention => 0,
        }
    }
}
