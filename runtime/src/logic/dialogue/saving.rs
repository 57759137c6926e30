//! Saves conversations by the ids of their rows, so that they go on in the right place after rows are added.

use std::sync::Arc;

use throughline_schemas::content::Line;

use super::{Conversation, Pause, Tally};
use crate::logic::{Logic, restore, save as saving};
use crate::program::{Act, Beat, Compiled, Ix};
use crate::save::{self, Address, Finder, State, fingerprint};
use crate::{Choice, Event, Output, PlayerId, Said};

/// The beats that what a conversation waits at comes from.
fn sources(program: &Compiled, at: Ix<Beat>) -> Vec<Ix<Beat>> {
    if matches!(program.dialogue.beats[at].act, Act::Choice(_)) {
        program.dialogue.beats[at].group.to_vec()
    } else {
        vec![at]
    }
}

fn wording(program: &Compiled, at: Ix<Beat>) -> u64 {
    let section = &program.dialogue.sections[program.dialogue.beats[at].section];
    let row = |beat: Ix<Beat>| section.content.rows.get(beat.position() - section.first.position()).map(|row| &row.is);
    fingerprint(&Vec::from_iter(sources(program, at).into_iter().map(row)))
}

fn id(program: &Compiled, beat: Ix<Beat>) -> Arc<str> {
    program.dialogue.beats[beat].id.clone().unwrap_or_default()
}

fn beat(id: &str, finder: &mut Finder) -> Option<Ix<Beat>> {
    finder.find::<Line>(id).map(|line| finder.program.dialogue.lines[line])
}

impl Conversation {
    fn save(&self, program: &Compiled) -> save::Conversation {
        let said = self.said().map(|said| match said.clone() {
            Said::Line(line) => save::Said::Line(line),
            Said::Command(text) => save::Said::Command(text),
            Said::Choices(choices) => {
                save::Said::Choices(choices.into_iter().map(|it| (it.line, it.enabled)).collect())
            }
        });
        save::Conversation {
            owner: self.owner.map(|player| player.0),
            context: saving::context(program, &[], &self.context),
            at: sources(program, self.at).into_iter().map(|beat| id(program, beat)).collect(),
            calls: self.calls.iter().map(|call| id(program, *call)).collect(),
            frozen: self.frozen.clone().into_iter().collect(),
            said: said.map(|said| (wording(program, self.at), said)),
        }
    }

    fn restore(saved: &save::Conversation, finder: &mut Finder) -> Option<Self> {
        let program = finder.program;
        let found: Vec<_> = saved.at.iter().filter_map(|id| beat(id, finder)).collect();
        let at = *sources(program, *found.first()?).first()?;
        let unchanged = saved.said.clone().filter(|(fingerprint, _)| *fingerprint == wording(program, at));
        let pause = match unchanged.map(|(_, said)| said) {
            Some(save::Said::Line(line)) => Pause::Waiting(Said::Line(line), Vec::new()),
            Some(save::Said::Command(text)) => Pause::Waiting(Said::Command(text), Vec::new()),
            Some(save::Said::Choices(choices)) => {
                let beats = choices.iter().map(|(line, _)| beat(&line.id, finder)).collect::<Option<_>>()?;
                let choices = choices.into_iter().map(|(line, enabled)| Choice { line, enabled });
                Pause::Waiting(Said::Choices(choices.collect()), beats)
            }
            None => Pause::Due,
        };
        Some(Self {
            owner: saved.owner.map(PlayerId),
            context: restore::context(&saved.context, &Address::default(), finder),
            at,
            calls: saved.calls.iter().filter_map(|id| beat(id, finder)).collect(),
            frozen: saved.frozen.iter().copied().collect(),
            pause,
        })
    }
}

impl Logic {
    pub(in crate::logic) fn save_dialogue(&self, program: &Compiled, state: &mut State) {
        state.selection = self.selection;
        state.conversations = self.conversations.iter().map(|it| it.save(program)).collect();
        state.tallies.extend(self.tallies.iter().map(|((keeper, tally), count)| {
            let tally = match *tally {
                Tally::Played(beat) => save::Tally::Played(id(program, beat)),
                Tally::Entered(section) => save::Tally::Entered(program.id(section)),
                Tally::Left(section) => save::Tally::Left(program.id(section)),
            };
            (keeper.map(|player| player.0), tally, *count)
        }));
    }

    pub(in crate::logic) fn restore_dialogue(&mut self, state: &State, finder: &mut Finder, ended: &mut Vec<Event>) {
        self.selection = state.selection;
        for saved in &state.conversations {
            let player = saved.owner.map(PlayerId);
            let fits = player.is_none_or(|it| self.has_player(it))
                && self.conversations.last().is_none_or(|last| last.owner < player);
            match Conversation::restore(saved, finder).filter(|_| fits) {
                Some(conversation) => self.conversations.push(conversation),
                None => ended.push(Event::DialogueEnd { player }),
            }
        }
        self.tallies.extend(state.tallies.iter().filter_map(|(keeper, tally, count)| {
            let tally = match tally {
                save::Tally::Played(id) => Tally::Played(beat(id, finder)?),
                save::Tally::Entered(id) => Tally::Entered(finder.find(id)?),
                save::Tally::Left(id) => Tally::Left(finder.find(id)?),
            };
            Some(((keeper.map(PlayerId), tally), *count))
        }));
    }

    /// For each conversation, an output like the one that told what it waits at.
    pub(crate) fn repeats(&self) -> impl Iterator<Item = Output> {
        self.conversations.iter().filter_map(|talk| {
            Some(Output {
                audience: talk.audience(),
                ..Output::plain(talk.said()?.clone().into_event(talk.owner), self.now)
            })
        })
    }
}
