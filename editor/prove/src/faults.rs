//! Finds a play in which content runs into an error, such as a division by zero.

use std::sync::Arc;

use throughline_schemas::content::Playtest;

use crate::analysis::StaticAnalysis;
use crate::game::{Game, SearchMode};
use crate::model::Model;
use crate::replay::{Replay, Witness};
use crate::report::ERROR;
use crate::search::{Budget, Search, StateGraph, Visit};
use crate::{Doubt, Limit};

const MOST_STATES: usize = 200_000;

#[derive(Default)]
pub struct Faults {
    found: Option<Doubt>,
    /// The errors that the stage did not run into. A search wipes what its slice leaves out, and so can make them up.
    tried: Vec<Arc<str>>,
}

impl Faults {
    pub fn note(&mut self, model: &mut Model, graph: &StateGraph, budget: &Budget) {
        let starts = graph.starts.iter().map(|&(start, label)| (start, None, label));
        for (node, edge, label) in starts.chain(graph.all_edges().map(|edge| (edge.from, Some(edge), edge.label))) {
            let Some(fault) =
                model.label(label).fault.clone().filter(|it| self.found.is_none() && !self.tried.contains(it))
            else {
                continue;
            };
            self.tried.push(fault);
            if let Some(replay) = Witness::of_a_step(model, graph, node, edge, budget, |it| it.first_error().is_some())
            {
                self.note_play(&replay);
            }
        }
    }

    pub fn note_play(&mut self, replay: &Replay) {
        if let Some((acts, message)) = replay.first_error().filter(|_| self.found.is_none()) {
            let limit = Limit::Fails { step: replay.last_words(acts).unwrap_or("start").into(), message };
            let playtest =
                Some(Playtest { id: "failure".into(), notes: format!("{ERROR} {limit}."), ..replay.playtest(acts) });
            self.found = Some(Doubt { playtest, ..limit.into() });
        }
    }

    /// Also tries the code that can fail and that no question depends on.
    pub fn finish(mut self, analysis: &StaticAnalysis, budget: &mut Budget) -> Option<Doubt> {
        let rules = Vec::from_iter((0..analysis.rules.all.len()).filter(|rule| analysis.rules.all[*rule].can_fail));
        if self.found.is_some() || rules.is_empty() {
            return self.found;
        }
        budget.doing = "content that fails".into();
        let mut model = Model::new(Game::new(analysis, analysis.slice([], &rules), SearchMode::Rough, &[]).ok()?);
        let (starts, most_states) = (model.starts().ok()?, MOST_STATES.min(analysis.settings.max_states));
        let graph =
            Search { model: &mut model, stubborn: None, most_states }.run(&starts, budget, |_, _| Visit::Expand);
        self.note(&mut model, &graph, budget);
        self.found
    }
}
