//! The states that a proof explores, laid open so that tests can hold them against plays on the stage.

use rustc_hash::{FxHashMap, FxHashSet};
use throughline_runtime::{Output, Program};
use throughline_schemas::Project;
use throughline_stage::Stage;
use throughline_world::Worlds;

use crate::Settings;
use crate::analysis::StaticAnalysis;
use crate::game::{Game, Likeness, ObjectLocations, Observed, Outline, SearchMode};
use crate::model::Model;
use crate::questions;
use crate::search::{Budget, Search, Visit};

/// Every state of the slice that one question depends on.
pub struct Explored<'a> {
    /// What the question is about.
    pub subject: String,
    model: Model<'a>,
    states: FxHashMap<Outline, FxHashSet<ObjectLocations>>,
}

/// Calls `check` for each question of a proof whose search comes to an end within the limits. The searches take every
/// order of steps, and go on past their goals.
pub fn explore(
    project: &Project,
    program: &Program,
    worlds: &Worlds,
    settings: &Settings,
    check: &mut dyn FnMut(&mut Explored),
) {
    let analysis = &StaticAnalysis::of(project, program, worlds, settings);
    for (goal, slice) in questions::all(analysis) {
        let Ok(mut model) = Game::new(analysis, slice, SearchMode::Rough, &[]).map(Model::new) else { continue };
        let Ok(starts) = model.starts() else { continue };
        let search = Search { model: &mut model, stubborn: None, most_states: settings.max_states };
        let graph = search.run(&starts, &mut Budget::new(settings, &|_| true), |_, _| Visit::Expand);
        if graph.limit.is_some() {
            continue;
        }
        let mut states = FxHashMap::<_, FxHashSet<_>>::default();
        for node in graph.nodes() {
            let (outline, objects) = model.game.outline(model.unpack(graph.state(node)));
            states.entry(outline).or_default().insert(objects);
        }
        check(&mut Explored { subject: goal.subject(analysis.compiled), model, states });
    }
}

impl Explored<'_> {
    /// How near the nearest of the states is to the stage's. `log` is all that the stage has put out since it opened.
    pub fn likeness(&mut self, stage: &Stage, log: &[Output]) -> Likeness {
        let Ok(Observed { state: mut observed, .. }) = self.model.game.observe(stage, log) else {
            return Likeness::Different;
        };
        if self.model.packing.loses_a_value(&self.model.game, &mut observed.logic) {
            return Likeness::Different;
        }
        let is_followed = self.model.game.follows_carried_objects(stage, &observed);
        let packed = self.model.pack(observed);
        let (outline, objects) = self.model.game.outline(self.model.unpack(&packed));
        match self.states.get(&outline) {
            Some(known) if is_followed && known.contains(&objects) => Likeness::Same,
            Some(_) if is_followed => Likeness::ObjectsLieElsewhere,
            _ => Likeness::Different,
        }
    }
}
