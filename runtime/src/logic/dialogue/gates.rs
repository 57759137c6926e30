//! Decides what may play and which of several does, and keeps the counts that this goes by.

use std::cmp::Reverse;
use std::sync::Arc;

use throughline_schemas::content::{Dialogue, Owner, Section, Selection};

use super::{Conversation, Pause};
use crate::logic::{Context, Fault, Logic, Turn, Unmet};
use crate::program::{Act, Beat, Compiled, Gate, Ix, SectionReading, Target, Test};
use crate::{PlayerId, Value};

/// `available` in a section's own condition would ask for ever.
const MAX_ASKING: u8 = 4;

/// Something that is counted, for the party or for a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Tally {
    Played(Ix<Beat>),
    Entered(Ix<Section>),
    Left(Ix<Section>),
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    UsedUp,
    Unmet(Unmet),
    /// Its condition holds now, but did not when it was offered, or frozen.
    WasUnmet,
}

impl Logic {
    fn selection_for(&self, program: &Compiled, section: Ix<Section>) -> Selection {
        self.selection.unwrap_or(program.dialogue.dialogues[program.dialogue.sections[section].dialogue].selection)
    }

    /// As much of a count as can make a difference.
    pub(in crate::logic) fn telling(&self, program: &Compiled, tally: Tally, count: u32) -> u32 {
        let by_turns = |section| self.selection_for(program, section) == Selection::LeastRecent;
        let head_of = |section| program.dialogue.sections[section].head;
        let (once, counted) = match tally {
            Tally::Played(beat) => {
                (program.dialogue.beats[beat].gate.once, by_turns(program.dialogue.beats[beat].section))
            }
            Tally::Entered(section) => {
                let has_rivals = program.dialogue.sections[head_of(section)].candidates.len() > 1;
                (program.dialogue.sections[section].gate.once, has_rivals && by_turns(head_of(section)))
            }
            Tally::Left(section) => (
                false,
                [None, Some(section), Some(head_of(section))]
                    .iter()
                    .any(|it| program.dialogue.visits_read.contains(it)),
            ),
        };
        if once {
            count.min(1)
        } else if counted {
            count
        } else {
            0
        }
    }
}

impl Turn<'_> {
    fn keeper(&self, section: Ix<Section>, player: Option<PlayerId>) -> Option<PlayerId> {
        player.filter(|_| {
            self.program.dialogue.dialogues[self.program.dialogue.sections[section].dialogue].owner == Owner::Player
        })
    }

    fn tally(&self, tally: Tally, section: Ix<Section>, player: Option<PlayerId>) -> u32 {
        self.logic.tallies.get(&(self.keeper(section, player), tally)).copied().unwrap_or(0)
    }

    pub(super) fn add_to(&mut self, tally: Tally, section: Ix<Section>, player: Option<PlayerId>) {
        let count = self.logic.tallies.entry((self.keeper(section, player), tally)).or_default();
        *count = count.saturating_add(1);
    }

    pub(super) fn count_beat(&mut self, index: Ix<Beat>, player: Option<PlayerId>) {
        let beat = &self.program.dialogue.beats[index];
        if beat.gate.once || matches!(beat.act, Act::Alternative(_)) {
            self.add_to(Tally::Played(index), beat.section, player);
        }
    }

    pub(super) fn count_visit(&mut self, section: Ix<Section>, player: Option<PlayerId>) {
        if self.program.dialogue.sections[section].content.counts_visits {
            self.add_to(Tally::Left(section), section, player);
        }
    }

    pub(super) fn freeze(&mut self, dialogue: Ix<Dialogue>, talk: &mut Conversation) {
        for test in &self.program.dialogue.dialogues[dialogue].frozen {
            if let Some(fingerprint) = test.frozen {
                talk.frozen.entry(fingerprint).or_insert_with(|| self.holds(test.guard, &talk.context));
            }
        }
    }

    fn opens(&mut self, gate: &Gate, plays: impl FnOnce(&Self) -> u32, talk: &Conversation) -> bool {
        let frozen = |test: &Test| talk.frozen.get(&test.frozen?).copied();
        !(gate.once && plays(self) > 0)
            && gate.tests.iter().all(|test| frozen(test).unwrap_or_else(|| self.holds(test.guard, &talk.context)))
    }

    pub(super) fn may_play(&mut self, index: Ix<Beat>, talk: &Conversation) -> bool {
        let beat = &self.program.dialogue.beats[index];
        self.opens(&beat.gate, |turn| turn.tally(Tally::Played(index), beat.section, talk.context.player), talk)
    }

    /// Why one of the choices on offer is disabled.
    pub fn obstacle(&mut self, player: Option<PlayerId>, choice: usize) -> Option<Obstacle> {
        let Conversation { pause: Pause::Waiting(_, beats), context, .. } = self.logic.conversation(player)?.clone()
        else {
            return None;
        };
        let (index, beat) = beats.get(choice).map(|index| (*index, &self.program.dialogue.beats[*index]))?;
        if beat.gate.once && self.tally(Tally::Played(index), beat.section, context.player) > 0 {
            return Some(Obstacle::UsedUp);
        }
        Some(self.unmet(beat.gate.tests.first()?.guard, &context).map_or(Obstacle::WasUnmet, Obstacle::Unmet))
    }

    /// The beat that the conversation is at, if it may play, or one of its alternatives.
    pub(super) fn select_beat(&mut self, talk: &Conversation) -> Option<Ix<Beat>> {
        let (program, beat) = (self.program, &self.program.dialogue.beats[talk.at]);
        if beat.group.is_empty() {
            return self.may_play(talk.at, talk).then_some(talk.at);
        }
        self.select(&beat.group, beat.section, |turn, member| {
            turn.may_play(member, talk).then_some(())?;
            Some((
                turn.tally(Tally::Played(member), beat.section, talk.context.player),
                program.dialogue.beats[member].gate.specificity,
            ))
        })
    }

    pub(super) fn select_section(&mut self, head: Ix<Section>, talk: &mut Conversation) -> Option<Ix<Section>> {
        let program = self.program;
        self.select(&program.dialogue.sections[head].candidates, head, |turn, member| {
            let section = &program.dialogue.sections[member];
            turn.freeze(section.dialogue, talk);
            let plays = turn.tally(Tally::Entered(member), member, talk.context.player);
            turn.opens(&section.gate, |_| plays, talk).then_some((plays, section.gate.specificity))
        })
    }

    /// `standing` gives how often a candidate has played and how specific it is, if it may play.
    fn select<T: Copy>(
        &mut self,
        candidates: &[T],
        within: Ix<Section>,
        mut standing: impl FnMut(&mut Self, T) -> Option<(u32, usize)>,
    ) -> Option<T> {
        let selection = self.logic.selection_for(self.program, within);
        let mut able = candidates.iter().filter_map(|candidate| Some((*candidate, standing(self, *candidate)?)));
        let best = match selection {
            Selection::First => able.next(),
            Selection::MostSpecific => able.min_by_key(|(_, (_, specificity))| Reverse(*specificity)),
            Selection::LeastRecent => able.min_by_key(|(_, (plays, specificity))| (*plays, Reverse(*specificity))),
        };
        best.map(|(candidate, _)| candidate)
    }

    /// The inner error is an id that no section has.
    pub(super) fn find_section(
        &mut self,
        target: &Target,
        context: &Context,
    ) -> Result<Result<Ix<Section>, Arc<str>>, Fault> {
        match target {
            Target::Section(section) => Ok(Ok(*section)),
            Target::Computed(id) => {
                let id = self.evaluate(id, context)?.to_string();
                Ok(self.program.find(&id).ok_or_else(|| id.into()))
            }
        }
    }

    /// A section that does not exist has had no visits, and cannot play.
    pub(in crate::logic) fn read_section(
        &mut self,
        reading: SectionReading,
        target: &Target,
        context: &Context,
    ) -> Result<Value, Fault> {
        let (program, found) = (self.program, self.find_section(target, context)?);
        let candidates = found.map_or(&[][..], |section| &program.dialogue.sections[section].candidates);
        let visits = |sections: &[Ix<Section>]| -> i64 {
            sections.iter().map(|it| i64::from(self.tally(Tally::Left(*it), *it, context.player))).sum()
        };
        Ok(match reading {
            SectionReading::Visits => visits(candidates).into(),
            SectionReading::Plays => visits(candidates.get(..1).unwrap_or_default()).into(),
            SectionReading::Available if self.asking == MAX_ASKING => {
                return Err(Fault::Error(format!("`available` is asked within itself more than {MAX_ASKING} deep")));
            }
            SectionReading::Available => {
                self.asking += 1;
                let found = self.can_play(candidates, context);
                self.asking -= 1;
                found?.into()
            }
        })
    }

    fn can_play(&mut self, candidates: &[Ix<Section>], context: &Context) -> Result<bool, Fault> {
        'candidates: for &candidate in candidates {
            let gate = &self.program.dialogue.sections[candidate].gate;
            if gate.once && self.tally(Tally::Entered(candidate), candidate, context.player) > 0 {
                continue;
            }
            for test in &gate.tests {
                if !self.evaluate(&self.program.guards[test.guard].expr, context)?.is_true() {
                    continue 'candidates;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }
}
