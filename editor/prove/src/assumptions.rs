//! What the verdicts take for granted. Only what some search depended on is listed.

use std::collections::BTreeSet;

use throughline_runtime::Value;
use throughline_runtime::internal::{Ix, Resource};
use throughline_schemas::content::{Function, Volume};

use crate::analysis::{StateVar, StateVars, StaticAnalysis, StepKind, ValueSource};
use crate::game::QuestionKey;
use crate::model::Model;

pub struct Assumptions<'a> {
    analysis: &'a StaticAnalysis<'a>,
    vars: StateVars,
    kinds: BTreeSet<StepKind>,
    roaming: BTreeSet<Ix<Volume>>,
    is_sampled: bool,
}

fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> Option<String> {
    let quoted = Vec::from_iter(names.into_iter().map(|name| format!("`{name}`")));
    if quoted.is_empty() { None } else { Some(quoted.join(", ")) }
}

impl<'a> Assumptions<'a> {
    pub fn new(analysis: &'a StaticAnalysis<'a>) -> Self {
        Self { analysis, vars: StateVars::new(), kinds: BTreeSet::new(), roaming: BTreeSet::new(), is_sampled: false }
    }

    pub fn note(&mut self, model: &Model) {
        self.vars.extend(&model.game.slice.vars);
        self.kinds.extend(model.game.kinds.keys());
        self.roaming.extend(model.game.roaming());
        self.is_sampled |= model.is_sampled;
    }

    pub fn into_sentences(self) -> Vec<String> {
        let (program, has) = (self.analysis.compiled, |var| self.vars.contains(&var));
        let plain = [
            (
                has(StateVar::Positions) && self.analysis.levels.values().any(|level| level.world.chart.is_plain()),
                "Only walls and locked doors stop a player, and an object can be reached from the floor below it.",
            ),
            (
                has(StateVar::Ways) && self.analysis.has_movers(),
                "A solid that moves stays at each key of its timeline until it is at the next, and takes along who is on it.",
            ),
            (has(StateVar::Time), "Walking takes no time, and players act either at once or just after a deadline."),
            (
                has(StateVar::Hands),
                "What is dropped or thrown stays where the player stood, and can be picked up again.",
            ),
            (
                has(StateVar::Talk),
                "Conversations run on to their next choice, and an entry section can be started whenever none is under way.",
            ),
            (
                has(StateVar::Talk),
                "The game ends no conversation by itself, unless a player closes one that is closable.",
            ),
            (has(StateVar::Matches), "Nobody leaves a queue or a match, unless an effect takes them out."),
            (
                has(StateVar::Chance),
                "Every outcome of chance can come up, and one that a player can try for again and again will.",
            ),
            (
                self.is_sampled,
                "Rolls with more than 100 outcomes, and answers that are calculated with, are tried at a few values only.",
            ),
            (
                has(StateVar::Agents),
                "An agent may sense what it looks for, and its action may succeed or fail, at any moment.",
            ),
            (
                program.levels.objects.values().any(|it| it.content.debug),
                "Debug objects, and the cheats on them, are not there.",
            ),
        ];
        let players = match self.analysis.players {
            1 => "There is one player.".into(),
            count => format!("There are {count} players, who join at the start, stay, and help each other."),
        };
        let mut sentences = vec![players];
        for (applies, sentence) in plain {
            if applies {
                sentences.push(sentence.into());
            }
        }
        if let Some(names) = listed(self.roaming.iter().map(|volume| &program.levels.volumes[*volume].id)) {
            sentences.push(format!(
                "A volume that moves or floats can be entered, or avoided, where it starts out: {names}."
            ));
        }
        sentences.extend(self.of_the_game());
        sentences
    }

    fn of_the_game(&self) -> Vec<String> {
        let (analysis, program) = (self.analysis, self.analysis.compiled);
        let values = |(values, _): (Vec<Value>, bool)| listed(values).unwrap_or_default();
        let mut sentences = Vec::new();
        for kind in &self.kinds {
            sentences.push(match *kind {
                StepKind::Reply(reply) => format!("The game gives the reply `{}` sooner or later.", program.id(reply)),
                StepKind::Raise(signal) => format!("The game can raise `{}` at any time.", program.id(signal)),
                StepKind::Set(index) => {
                    let range = values(analysis.values.range(ValueSource::Slot(index), &program.slots[index].domain));
                    format!("The game can set `{}` at any time, to any of {range}.", program.slots[index].name)
                }
                _ => continue,
            });
        }
        for script in program.declared.scripts.values() {
            for &slot in script.sets.iter().filter(|slot| self.vars.contains(&StateVar::Slot(**slot))) {
                let range = values(analysis.values.range(ValueSource::Slot(slot), &program.slots[slot].domain));
                sentences.push(format!(
                    "`{}` can set `{}` to any of {range}, or leave it.",
                    script.id, program.slots[slot].name
                ));
            }
        }
        if !self.vars.contains(&StateVar::Chance) {
            return sentences;
        }
        let is_called =
            |function: Ix<Function>| program.accesses().any(|(_, it)| it.reads.contains(&Resource::Function(function)));
        for (_, function) in program.declared.functions.iter().filter(|(it, _)| is_called(*it)) {
            let range = values(QuestionKey::Function(function.id.shared()).range(analysis));
            sentences.push(format!("The game can answer `{}` with any of {range}, each time anew.", function.id));
        }
        sentences
    }
}
