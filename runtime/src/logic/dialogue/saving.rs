//! Saves conversations by the ids of their rows, so that they go on in the right place after rows are added.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::Arc;

use throughline_schemas::content::{ConversationMode, Line};

use super::speaking::{bare, revived};
use super::{Conversation, Conversations, Pause, Request, Staging, Tally, timeouts};
use crate::logic::{Context, Key, Logic, System, Turn};
use crate::program::{Act, Beat, Compiled, Ix, Resource};
use crate::save::{self, Address, Finder, State, fingerprint};
use crate::{Audience, Choice, Event, Output, PlayerId, RunId, Said};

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
    fn key(&self, key: &mut Key) {
        let Self { owner, context, at, calls, frozen, pause: _, mode, waiting, staging, is_a_remark: _ } = self;
        (owner, at, calls, frozen, mode, waiting.len()).hash(key);
        key.context(context);
        Staging::key(*staging, key);
        for Request { section, context, staging } in waiting {
            section.hash(key);
            Staging::key(*staging, key);
            key.context(context);
        }
        Vec::from_iter(self.open_choices().map(|(_, beat)| beat)).hash(key);
    }

    fn save(&self, program: &Compiled) -> save::Conversation {
        let Self { owner, context, at, calls, frozen, pause: _, mode, waiting, staging, is_a_remark: _ } = self;
        let request = |Request { section, context, staging }: &Request| {
            (program.id(*section), context.save(program, &[]), staging.map(|it| it.save(program)))
        };
        let said = self.said().map(|said| match said.clone() {
            Said::Line(line) => save::Said::Line(bare(line)),
            Said::Command(text) => save::Said::Command(text),
            Said::Choices(choices) => {
                save::Said::Choices(choices.into_iter().map(|it| (bare(it.line), it.enabled)).collect())
            }
        });
        save::Conversation {
            owner: owner.map(|player| player.0),
            context: context.save(program, &[]),
            at: sources(program, *at).into_iter().map(|beat| id(program, beat)).collect(),
            calls: calls.iter().map(|call| id(program, *call)).collect(),
            frozen: frozen.clone().into_iter().collect(),
            said: said.map(|said| (wording(program, *at), said)),
            mode: (*mode != ConversationMode::Open).then_some(*mode),
            waiting: waiting.iter().map(request).collect(),
            staging: staging.map(|it| it.save(program)),
        }
    }

    fn restore(saved: &save::Conversation, finder: &mut Finder) -> Option<Self> {
        let program = finder.program;
        let found: Vec<_> = saved.at.iter().filter_map(|id| beat(id, finder)).collect();
        let at = *sources(program, *found.first()?).first()?;
        let unchanged = saved.said.clone().filter(|(fingerprint, _)| *fingerprint == wording(program, at));
        let revive = |speech, beat: Ix<Beat>| Some(revived(speech, program.dialogue.beats[beat].act.line()?));
        let pause = match unchanged.map(|(_, said)| said) {
            Some(save::Said::Line(line)) => Pause::Waiting(Said::Line(revive(line, at)?), Vec::new()),
            Some(save::Said::Command(text)) => Pause::Waiting(Said::Command(text), Vec::new()),
            Some(save::Said::Choices(choices)) => {
                let beats: Vec<_> = choices.iter().map(|(line, _)| beat(&line.id, finder)).collect::<Option<_>>()?;
                let choice =
                    |((line, enabled), beat)| Some(Choice { line: revive(line, beat)?, enabled, timeout: None });
                let mut choices: Vec<_> =
                    choices.into_iter().zip(beats.iter().copied()).map(choice).collect::<Option<_>>()?;
                timeouts::mark_default(program, &mut choices, &beats);
                Pause::Waiting(Said::Choices(choices), beats)
            }
            None => Pause::Due,
        };
        let waiting = saved.waiting.iter().filter_map(|(section, context, staging)| {
            Some(Request {
                section: finder.find(section)?,
                context: Context::restore(context, &Address::default(), finder),
                staging: staging.as_ref().and_then(|it| Staging::restore(it, finder)),
            })
        });
        Some(Self {
            waiting: waiting.collect(),
            mode: saved.mode.unwrap_or(ConversationMode::Open),
            staging: saved.staging.as_ref().and_then(|it| Staging::restore(it, finder)),
            is_a_remark: false,
            owner: saved.owner.map(PlayerId),
            context: Context::restore(&saved.context, &Address::default(), finder),
            at,
            calls: saved.calls.iter().filter_map(|id| beat(id, finder)).collect(),
            frozen: saved.frozen.iter().copied().collect(),
            pause,
        })
    }
}

impl System for Conversations {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    fn key(&self, key: &mut Key) {
        let Self { conversations, watching, tallies, selection } = self;
        key.optional(selection.map(|it| it as usize));
        key.count(watching.len());
        for (run, talk) in watching {
            key.run(Some(*run));
            talk.key(key);
        }
        key.count(conversations.len());
        for talk in conversations {
            talk.key(key);
        }
        let tallies = tallies.iter().map(|(it, count)| (it, self.telling(key.program, it.1, *count)));
        Vec::from_iter(tallies.filter(|(_, count)| *count > 0)).hash(key);
    }

    fn save(&self, program: &Compiled, state: &mut State) {
        let Self { conversations, watching, tallies, selection } = self;
        state.watching = watching.iter().map(|(run, talk)| (run.0, talk.save(program))).collect();
        state.selection = *selection;
        state.conversations = conversations.iter().map(|it| it.save(program)).collect();
        state.tallies.extend(tallies.iter().map(|((keeper, tally), count)| {
            let tally = match *tally {
                Tally::Played(beat) => save::Tally::Played(id(program, beat)),
                Tally::Entered(section) => save::Tally::Entered(program.id(section)),
                Tally::Left(section) => save::Tally::Left(program.id(section)),
                Tally::SaidInRemark(beat) => save::Tally::SaidInRemark(id(program, beat)),
                Tally::Remarked(section) => save::Tally::Remarked(program.id(section)),
            };
            (keeper.map(|player| player.0), tally, *count)
        }));
    }

    fn restore(logic: &mut Logic, state: &State, finder: &mut Finder, ended: &mut Vec<Event>) {
        logic.dialogue.selection = state.selection;
        add_saved(logic, state, finder, ended);
        for (run, saved) in &state.watching {
            logic.dialogue.watching.extend(Conversation::restore(saved, finder).map(|talk| (RunId(*run), talk)));
        }
    }

    fn is_among(&self, _: &Compiled, resources: &BTreeSet<Resource>) -> bool {
        resources.iter().any(|it| matches!(it, Resource::Section(_) | Resource::AnySection))
    }
}

/// Adds a save's conversations and counts to those that there are.
fn add_saved(logic: &mut Logic, state: &State, finder: &mut Finder, ended: &mut Vec<Event>) {
    for saved in &state.conversations {
        let player = saved.owner.map(PlayerId);
        let place = logic.dialogue.conversations.binary_search_by_key(&player, |talk| talk.owner);
        match (Conversation::restore(saved, finder), place) {
            (Some(conversation), Err(place)) if player.is_none_or(|it| logic.has_player(it)) => {
                logic.dialogue.conversations.insert(place, conversation);
            }
            _ => ended.push(Event::DialogueEnd { player, resumes: false }),
        }
    }
    logic.dialogue.tallies.extend(state.tallies.iter().filter_map(|(keeper, tally, count)| {
        let tally = match tally {
            save::Tally::Played(id) => Tally::Played(beat(id, finder)?),
            save::Tally::Entered(id) => Tally::Entered(finder.find(id)?),
            save::Tally::Left(id) => Tally::Left(finder.find(id)?),
            save::Tally::SaidInRemark(id) => Tally::SaidInRemark(beat(id, finder)?),
            save::Tally::Remarked(id) => Tally::Remarked(finder.find(id)?),
        };
        Some(((keeper.map(PlayerId), tally), *count))
    }));
}

/// Gives a returning player their counts and their conversation, which says again what it waits at.
pub fn resume_for(turn: &mut Turn, player: PlayerId, state: &State, finder: &mut Finder) {
    add_saved(turn.logic, state, finder, &mut Vec::new());
    let own = turn.logic.dialogue.conversations.iter().find(|talk| talk.owner == Some(player));
    if let Some(said) = own.and_then(Conversation::said).cloned() {
        turn.emit_to(Audience::Player(player), said.into_event(turn.program, Some(player)));
    }
}

impl Logic {
    /// For each conversation, an output like the one that told what it waits at.
    pub(crate) fn repeats(&self, program: &Compiled) -> impl Iterator<Item = Output> {
        self.dialogue.conversations.iter().filter_map(|talk| {
            Some(Output {
                audience: talk.audience(),
                ..Output::plain(talk.said()?.clone().into_event(program, talk.owner), self.now)
            })
        })
    }
}
