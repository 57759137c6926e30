//! What the verdicts take for granted. Only what some search depended on is listed.

use std::collections::BTreeSet;

use throughline_runtime::Value;
use throughline_runtime::internal::{Ix, Resource};
use throughline_schemas::content::{Function, Volume};

use crate::analysis::{Deed, Study, Subject, Thing, Things};
use crate::game::Asked;
use crate::model::Model;

pub struct Assumptions<'a> {
    study: &'a Study<'a>,
    things: Things,
    deeds: BTreeSet<Deed>,
    roaming: BTreeSet<Ix<Volume>>,
    is_sampled: bool,
}

fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> Option<String> {
    Some(Vec::from_iter(names.into_iter().map(|name| format!("`{name}`"))).join(", ")).filter(|it| !it.is_empty())
}

impl<'a> Assumptions<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        Self { study, things: Things::new(), deeds: BTreeSet::new(), roaming: BTreeSet::new(), is_sampled: false }
    }

    pub fn note(&mut self, model: &Model) {
        self.things.extend(&model.game.slice.things);
        self.deeds.extend(model.game.deeds.keys());
        self.roaming.extend(model.game.roaming());
        self.is_sampled |= model.is_sampled;
    }

    pub fn into_sentences(self) -> Vec<String> {
        let (program, has) = (self.study.compiled, |thing| self.things.contains(&thing));
        let plain = [
            (
                has(Thing::Positions) && self.study.world.chart.is_plain(),
                "Only walls and locked doors stop a player, and an object can be reached from the floor below it.",
            ),
            (
                has(Thing::Ways) && !self.study.world.movers().all.is_empty(),
                "A solid that moves stays at each key of its timeline until it is at the next, and takes along who is on it.",
            ),
            (has(Thing::Time), "Walking takes no time, and players act either at once or just after a deadline."),
            (has(Thing::Hands), "What is dropped or thrown stays where the player stood, and can be picked up again."),
            (
                has(Thing::Talk),
                "Conversations run on to their next choice, and an entry section can be started whenever none is under way.",
            ),
            (has(Thing::Matches), "Nobody leaves a queue or a match, unless an effect takes them out."),
            (
                has(Thing::Chance),
                "Every outcome of chance can come up, and one that a player can try for again and again will.",
            ),
            (
                self.is_sampled,
                "Rolls with more than 100 outcomes, and answers that are calculated with, are tried at a few values only.",
            ),
            (
                has(Thing::Agents),
                "An agent may sense what it looks for, and its action may succeed or fail, at any moment.",
            ),
            (
                program.objects.values().any(|it| it.content.debug),
                "Debug objects, and the cheats on them, are not there.",
            ),
        ];
        let players = match self.study.players {
            1 => "There is one player.".into(),
            count => format!("There are {count} players, who join at the start, stay, and help each other."),
        };
        let roaming = listed(self.roaming.iter().map(|volume| &program.volumes[*volume].id)).map(|names| {
            format!("A volume that moves or floats can be entered, or avoided, where it starts out: {names}.")
        });
        let plain = plain.into_iter().filter(|(applies, _)| *applies).map(|(_, sentence)| sentence.into());
        [players].into_iter().chain(plain).chain(roaming).chain(self.of_the_game()).collect()
    }

    fn of_the_game(&self) -> Vec<String> {
        let (study, program) = (self.study, self.study.compiled);
        let values = |(values, _): (Vec<Value>, bool)| listed(values).unwrap_or_default();
        let mut sentences = Vec::from_iter(self.deeds.iter().filter_map(|deed| {
            Some(match *deed {
                Deed::Reply(reply) => format!("The game gives the reply `{}` sooner or later.", program.id(reply)),
                Deed::Raise(signal) => format!("The game can raise `{}` at any time.", program.id(signal)),
                Deed::Set(index) => {
                    let range = values(study.values.range(Subject::Slot(index), &program.slots[index].domain));
                    format!("The game can set `{}` at any time, to any of {range}.", program.slots[index].name)
                }
                _ => return None,
            })
        }));
        let is_called =
            |function: Ix<Function>| program.accesses().any(|(_, it)| it.reads.contains(&Resource::Function(function)));
        for (_, function) in
            program.functions.iter().filter(|(it, _)| self.things.contains(&Thing::Chance) && is_called(*it))
        {
            let range = values(Asked::Function(function.id.shared()).range(study));
            sentences.push(format!("The game can answer `{}` with any of {range}, each time anew.", function.id));
        }
        sentences
    }
}
