//! Conversations: the party has at most one, and so has each player.

mod gates;
mod saving;
mod speaking;

use std::collections::BTreeMap;
use std::sync::Arc;

use throughline_schemas::content::{Owner, Section};

pub use self::gates::Obstacle;
pub(super) use self::gates::Tally;
use super::turn::Happening;
use super::{Context, Fault, Logic, Turn};
use crate::program::{Act, Beat, Ix, Target};
use crate::{Audience, Choice, Event, PlayerId, Said};

const MAX_CALLS: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Conversation {
    pub owner: Option<PlayerId>,
    /// Its player is whoever last moved it on.
    pub context: Context,
    pub at: Ix<Beat>,
    /// The calls that it is within, outermost first.
    pub calls: Vec<Ix<Beat>>,
    /// The answers to frozen conditions, by their fingerprints.
    pub frozen: BTreeMap<u64, bool>,
    pub pause: Pause,
}

#[derive(Clone, Debug)]
pub(crate) enum Pause {
    /// It goes on within this turn.
    None,
    /// The beat has been selected, and is to be said with no more ado.
    Due,
    /// With the beat of each choice.
    Waiting(Said, Vec<Ix<Beat>>),
}

impl Conversation {
    pub fn said(&self) -> Option<&Said> {
        if let Pause::Waiting(said, _) = &self.pause { Some(said) } else { None }
    }

    /// The position and the beat of each choice that can be made.
    pub fn open_choices(&self) -> impl Iterator<Item = (usize, Ix<Beat>)> {
        let (choices, beats) = match &self.pause {
            Pause::Waiting(Said::Choices(choices), beats) => (&choices[..], &beats[..]),
            _ => Default::default(),
        };
        beats.iter().copied().enumerate().filter(|(position, _)| choices[*position].enabled)
    }

    fn audience(&self) -> Audience {
        self.owner.map_or(Audience::All, Audience::Player)
    }
}

impl Logic {
    /// A player's own conversation, or else the party's.
    fn conversation_of(&self, player: Option<PlayerId>) -> Option<usize> {
        [player, None].into_iter().find_map(|owner| self.conversations.iter().position(|it| it.owner == owner))
    }

    pub(crate) fn conversation(&self, player: Option<PlayerId>) -> Option<&Conversation> {
        Some(&self.conversations[self.conversation_of(player)?])
    }

    /// Each conversation's owner, and what it waits at.
    pub fn conversations(&self) -> impl Iterator<Item = (Option<PlayerId>, &Said)> {
        self.conversations.iter().filter_map(|it| Some((it.owner, it.said()?)))
    }

    pub(super) fn forget_talker(&mut self, player: PlayerId) {
        self.conversations.retain(|it| it.owner != Some(player));
        self.tallies.retain(|(owner, _), _| *owner != Some(player));
        let heir = self.players.first().map(|heir| heir.id);
        self.conversations
            .iter_mut()
            .filter(|it| it.context.player == Some(player))
            .for_each(|it| it.context.player = heir);
    }
}

impl Turn<'_> {
    /// With `forced`, that very section plays, whatever its conditions.
    pub fn talk(&mut self, section: Ix<Section>, context: &Context, forced: bool) -> Result<(), Fault> {
        let is_own =
            self.program.dialogue.dialogues[self.program.dialogue.sections[section].dialogue].owner == Owner::Player;
        let mut talk = Conversation {
            owner: if is_own { Some(self.involved(context)?) } else { None },
            context: Context { parameters: Arc::default(), because: self.because, ..context.clone() },
            at: self.program.dialogue.sections[section].first,
            calls: Vec::new(),
            frozen: BTreeMap::new(),
            pause: Pause::None,
        };
        self.logic.conversations.retain(|it| it.owner != talk.owner);
        match if forced { Some(section) } else { self.select_section(section, &mut talk) } {
            Some(section) => {
                self.enter_section(section, &mut talk);
                let place = self.logic.conversations.partition_point(|it| it.owner < talk.owner);
                self.logic.conversations.insert(place, talk);
            }
            None => self.emit_to(talk.audience(), Event::DialogueEnd { player: talk.owner }),
        }
        Ok(())
    }

    /// Goes on from a line or a command, or with a position, by that choice.
    pub fn respond(&mut self, player: Option<PlayerId>, choice: Option<usize>) -> Result<(), Fault> {
        let position = self.logic.conversation_of(player).ok_or("no conversation is under way")?;
        let talk = &self.logic.conversations[position];
        let chosen = match (&talk.pause, choice) {
            (Pause::Waiting(Said::Choices(choices), beats), Some(choice)) => match choices.get(choice) {
                Some(Choice { enabled: true, line, .. }) => Some((beats[choice], line.clone())),
                Some(disabled) => {
                    return Err(Fault::Error(format!("the choice \"{}\" is disabled", disabled.line.text)));
                }
                None => return Err(Fault::Error(format!("only {} choices are on offer", choices.len()))),
            },
            (Pause::Waiting(Said::Choices(_), _), None) => return Err("the conversation waits for a choice".into()),
            (_, Some(_)) => return Err("no choices are on offer".into()),
            (_, None) => None,
        };
        // One that began with the game, before anyone had joined, has no player of its own.
        let (first, talk) = (self.logic.players.first().map(|it| it.id), &mut self.logic.conversations[position]);
        let played = chosen.as_ref().map_or(talk.at, |(beat, _)| *beat);
        (talk.at, talk.pause) = (self.program.dialogue.beats[played].then, Pause::None);
        talk.context.player = player.or(talk.context.player).or(first);
        let (audience, owner, speaker) = (talk.audience(), talk.owner, talk.context.player);
        if let Some((_, line)) = chosen {
            self.count_beat(played, speaker);
            self.cause = Some(&self.program.dialogue.beats[played].cause);
            self.emit_to(audience, Event::Chose { line, player: owner });
            self.logic.conversations[position].context.because = self.logic.traced;
        }
        Ok(())
    }

    /// Takes a conversation as far as it goes without giving others their turn. Returns whether there was one to take.
    pub(super) fn converse(&mut self) -> bool {
        let Some(position) = self.logic.conversations.iter().position(|it| it.said().is_none()) else { return false };
        let mut talk = self.logic.conversations.remove(position);
        (self.because, self.actor) = (talk.context.because, talk.context.player.or(self.actor));
        let goes_on = self.run_on(&mut talk).unwrap_or_else(|fault| {
            self.report_fault(fault);
            false
        });
        if goes_on {
            self.logic.conversations.insert(position, talk);
        } else {
            self.emit_to(talk.audience(), Event::DialogueEnd { player: talk.owner });
        }
        true
    }

    /// Ends the conversations that would go round for ever.
    pub(super) fn cut_talk_short(&mut self) {
        for talk in self.logic.conversations.extract_if(.., |it| it.said().is_none()).collect::<Vec<_>>() {
            self.emit_to(talk.audience(), Event::DialogueEnd { player: talk.owner });
        }
    }

    /// Returns whether the conversation goes on. Within a section it only moves forwards, so this always returns.
    fn run_on(&mut self, talk: &mut Conversation) -> Result<bool, Fault> {
        loop {
            let beat = &self.program.dialogue.beats[talk.at];
            if matches!(beat.act, Act::Choice(_)) {
                if self.offer(talk) {
                    return Ok(true);
                }
                (talk.at, talk.pause) = (beat.otherwise, Pause::None);
                continue;
            }
            if !matches!(std::mem::replace(&mut talk.pause, Pause::None), Pause::Due) {
                let Some(selected) = self.select_beat(talk) else {
                    talk.at = beat.otherwise;
                    continue;
                };
                talk.at = selected;
                self.count_beat(selected, talk.context.player);
            }
            let beat = &self.program.dialogue.beats[talk.at];
            self.cause = Some(&beat.cause);
            match &beat.act {
                Act::Pass | Act::Choice(_) => {
                    talk.at = beat.then;
                    continue;
                }
                Act::Say(line) | Act::Alternative(line) => {
                    let line = self.speak(line, &talk.context);
                    self.put(Said::Line(line), Vec::new(), talk);
                }
                Act::Command(words) => {
                    let text = self.render(words, &talk.context, &mut Vec::new());
                    self.put(Said::Command(text), Vec::new(), talk);
                }
                Act::Do(block) => {
                    self.pending.push_back(Happening::Effects(*block, talk.context.clone()));
                    talk.at = beat.then;
                }
                Act::Jump(target) => return self.jump_to(target, talk),
                Act::Call(target) => self.call_section(target, talk)?,
                Act::Return => {
                    self.count_visit(beat.section, talk.context.player);
                    let Some(call) = talk.calls.pop() else { return Ok(false) };
                    talk.at = self.program.dialogue.beats[call].then;
                }
                Act::End => {
                    self.unwind(talk);
                    return Ok(false);
                }
            }
            return Ok(true);
        }
    }

    fn put(&mut self, said: Said, beats: Vec<Ix<Beat>>, talk: &mut Conversation) {
        self.emit_to(talk.audience(), said.clone().into_event(talk.owner));
        talk.pause = Pause::Waiting(said, beats);
    }

    /// Returns whether there is a choice to wait for.
    fn offer(&mut self, talk: &mut Conversation) -> bool {
        let (program, mut choices, mut beats) = (self.program, Vec::new(), Vec::new());
        for &member in program.dialogue.beats[talk.at].group.iter() {
            let (beat, enabled) = (&program.dialogue.beats[member], self.may_play(member, talk));
            if let Some(line) = beat.act.line().filter(|line| enabled || !line.hides) {
                self.cause = Some(&beat.cause);
                let line = self.speak(line, &talk.context);
                choices.push(Choice { line, enabled });
                beats.push(member);
            }
        }
        let waits = choices.iter().any(|choice| choice.enabled);
        if !choices.is_empty() {
            self.cause = Some(&program.dialogue.beats[talk.at].cause);
            self.put(Said::Choices(choices), beats, talk);
        }
        waits
    }

    fn destination(&mut self, target: &Target, context: &Context) -> Result<Ix<Section>, Fault> {
        self.find_section(target, context)?.map_err(|id| Fault::Error(format!("there is no section called `{id}`")))
    }

    fn jump_to(&mut self, target: &Target, talk: &mut Conversation) -> Result<bool, Fault> {
        let section = self.destination(target, &talk.context)?;
        self.unwind(talk);
        Ok(self.select_section(section, talk).map(|section| self.enter_section(section, talk)).is_some())
    }

    fn call_section(&mut self, target: &Target, talk: &mut Conversation) -> Result<(), Fault> {
        let section = self.destination(target, &talk.context)?;
        if talk.calls.len() >= MAX_CALLS {
            return Err(Fault::Error(format!("sections have called one another {MAX_CALLS} deep")));
        }
        match self.select_section(section, talk) {
            Some(section) => {
                talk.calls.push(talk.at);
                self.enter_section(section, talk);
            }
            None => talk.at = self.program.dialogue.beats[talk.at].then,
        }
        Ok(())
    }

    fn enter_section(&mut self, index: Ix<Section>, talk: &mut Conversation) {
        let section = &self.program.dialogue.sections[index];
        self.freeze(section.dialogue, talk);
        self.add_to(Tally::Entered(index), index, talk.context.player);
        (talk.at, self.cause) = (section.first, Some(&section.cause));
        self.emit_to(talk.audience(), Event::Section { section: section.id.clone(), player: talk.owner });
        talk.context.because = self.logic.traced;
    }

    /// Leaves the section, and all that called it.
    fn unwind(&mut self, talk: &mut Conversation) {
        for beat in talk.calls.drain(..).chain([talk.at]) {
            self.count_visit(self.program.dialogue.beats[beat].section, talk.context.player);
        }
    }
}

impl Said {
    pub(super) fn into_event(self, player: Option<PlayerId>) -> Event {
        match self {
            Self::Line(line) => Event::Line { line, player },
            Self::Command(text) => Event::Command { text, player },
            Self::Choices(choices) => Event::Choices { choices, player },
        }
    }
}
