//! What the verdicts take for granted. Only what some search depended on is listed.

use std::collections::BTreeSet;

use throughline_runtime::Value;
use throughline_runtime::internal::{Ix, Resource, Timeline};
use throughline_schemas::content::{Function, Volume};
use throughline_schemas::id::Kind;

use crate::analysis::{Slice, StateVar, StateVars, StaticAnalysis, StepKind};
use crate::game::{Game, QuestionKey};

pub struct Assumptions<'a> {
    analysis: &'a StaticAnalysis<'a>,
    vars: StateVars,
    kinds: BTreeSet<StepKind>,
    roaming: BTreeSet<Ix<Volume>>,
    speed: f32,
}

pub fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> Option<String> {
    let quoted = Vec::from_iter(names.into_iter().map(|name| format!("`{name}`")));
    if quoted.is_empty() { None } else { Some(quoted.join(", ")) }
}

impl<'a> Assumptions<'a> {
    pub fn new(analysis: &'a StaticAnalysis<'a>) -> Self {
        Self { analysis, vars: StateVars::new(), kinds: BTreeSet::new(), roaming: BTreeSet::new(), speed: 0.0 }
    }

    /// The game may have more than the slice that a verdict rests on.
    pub fn note(&mut self, game: &Game, slice: &Slice) {
        let kinds = slice.kinds(&self.analysis.rules);
        self.vars.extend(&slice.vars);
        self.kinds.extend(game.kinds.keys().filter(|kind| kinds.contains_key(kind)));
        self.roaming.extend(game.roaming().filter(|volume| kinds.contains_key(&StepKind::Touch(*volume))));
        self.speed = game.speed();
    }

    pub fn into_sentences(self) -> Vec<String> {
        let (program, has) = (self.analysis.compiled, |var| self.vars.contains(&var));
        let is_moved = |var: &StateVar| {
            matches!(var, StateVar::Place(_)) || (*var == StateVar::Ways && self.analysis.has_moving_solids())
        };
        let walks = self.kinds.iter().any(|kind| kind.takes_a_free_player() && *kind != StepKind::Release);
        let is_skippable = |(index, it): (_, &Timeline)| it.takes_control && has(StateVar::Timeline(index));
        let speed = format!("While a timer runs, players walk at {} m/s and no faster.", self.speed);
        let players = match self.analysis.players {
            _ if self.analysis.has_drop_ins() => {
                format!("Up to {} players leave and join, and newcomers bring nothing.", self.analysis.players)
            }
            1 => "There is one player.".into(),
            count => format!("There are {count} players, who join at the start, stay, and help each other."),
        };
        let (endings, losses) = (program.names.all(&Kind::Ending.into()).len(), program.declared.losses.len());
        let all = [
            (
                endings > 0 && endings == losses,
                "Every ending is a loss, so the game is judged by its quests, missions, matches and story.",
            ),
            (program.players.as_ref().is_some_and(|players| *players.end() > 1), &*players),
            (has(StateVar::Time) && walks, &speed),
            (
                self.vars.iter().any(is_moved),
                "What a timeline moves is followed in steps of a metre or so, and in at most eight between two keys.",
            ),
            (
                has(StateVar::Talk) && program.dialogue.entries().next().is_some(),
                "The game starts an entry section only while no conversation is under way.",
            ),
            (has(StateVar::Talk) && !program.dialogue.sections.is_empty(), "The game breaks off no conversation."),
            (program.timelines.all.iter().any(is_skippable), "No cutscene is skipped or paused."),
            (
                has(StateVar::Matches) && !program.minigames.all.is_empty(),
                "Nobody leaves a queue or a match, unless an effect takes them out.",
            ),
            (
                self.kinds.contains(&StepKind::Agents),
                "An agent may sense what it looks for, and its action may succeed or fail, at any moment.",
            ),
            (
                program.levels.objects.values().any(|it| it.content.debug),
                "Debug objects, and the cheats on them, are not there.",
            ),
        ];
        let mut sentences =
            Vec::from_iter(all.into_iter().filter(|(applies, _)| *applies).map(|(_, it)| it.to_owned()));
        if let Some(names) = listed(self.roaming.iter().map(|volume| &program.levels.volumes[*volume].id)) {
            sentences.push(format!(
                "Players can keep out of a volume that goes with an agent, or with what they carry or push: {names}."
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
                    let range = values(analysis.range_of(index));
                    format!("The game can set `{}` at any time, to any of {range}.", program.slots[index].name)
                }
                _ => continue,
            });
        }
        for &slot in program.declared.set_before_play.iter().filter(|slot| self.vars.contains(&StateVar::Slot(**slot)))
        {
            let range = values(analysis.range_of(slot));
            sentences
                .push(format!("The game sets `{}` once, before play, to any of {range}.", program.slots[slot].name));
        }
        for script in program.declared.scripts.values() {
            for &slot in script.sets.iter().filter(|slot| self.vars.contains(&StateVar::Slot(**slot))) {
                let range = values(analysis.range_of(slot));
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
