//! Decides what may play and which of several does, and keeps the counts that this goes by.

use std::cmp::Reverse;
use std::sync::Arc;

use throughline_schemas::content::{Dialogue, Owner, Section, Selection};

use super::{Conversation, Conversations, Pause};
use crate::logic::trace::Unmet;
use crate::logic::{Context, Fault, Turn, trace};
use crate::program::{Act, Beat, Compiled, Gate, Ix, SectionReading, Target, Test};
use crate::{PlayerId, Value};

/// `available` in a section's own condition would ask for ever.
const MAX_ASKING: u8 = 4;

/// Something that is counted, for the party or for a player.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tally {
    Played(Ix<Beat>),
    Entered(Ix<Section>),
    Left(Ix<Section>),
    /// Remarks keep their own counts, so that none makes a difference to a conversation.
    SaidInRemark(Ix<Beat>),
    Remarked(Ix<Section>),
}

impl Conversation {
    pub(super) fn played(&self, beat: Ix<Beat>) -> Tally {
        if self.is_a_remark { Tally::SaidInRemark(beat) } else { Tally::Played(beat) }
    }

    pub(super) fn entered(&self, section: Ix<Section>) -> Tally {
        if self.is_a_remark { Tally::Remarked(section) } else { Tally::Entered(section) }
    }
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    UsedUp,
    Unmet(Unmet),
    /// Its condition holds now, but did not when it was offered, or frozen.
    WasUnmet,
}

impl Conversations {
    fn selection_for(&self, program: &Compiled, section: Ix<Section>) -> Selection {
        self.selection.unwrap_or(program.dialogue.dialogues[program.dialogue.sections[section].dialogue].selection)
    }

    /// As much of a count as can make a difference.
    pub(super) fn telling(&self, program: &Compiled, tally: Tally, count: u32) -> u32 {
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
            Tally::SaidInRemark(_) | Tally::Remarked(_) => (false, false),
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

fn keeper_of(turn: &Turn, section: Ix<Section>, player: Option<PlayerId>) -> Option<PlayerId> {
    if turn.program.dialogue.dialogues[turn.program.dialogue.sections[section].dialogue].owner == Owner::Player {
        player
    } else {
        None
    }
}

fn count_of(turn: &Turn, tally: Tally, section: Ix<Section>, player: Option<PlayerId>) -> u32 {
    turn.logic.dialogue.tallies.get(&(keeper_of(turn, section, player), tally)).copied().unwrap_or(0)
}

pub fn add_to(turn: &mut Turn, tally: Tally, section: Ix<Section>, player: Option<PlayerId>) {
    let owner = keeper_of(turn, section, player);
    let count = turn.logic.dialogue.tallies.entry((owner, tally)).or_default();
    *count = count.saturating_add(1);
}

pub fn count_beat(turn: &mut Turn, tally: Tally, index: Ix<Beat>, player: Option<PlayerId>) {
    let beat = &turn.program.dialogue.beats[index];
    if beat.gate.once || matches!(beat.act, Act::Alternative(_)) {
        add_to(turn, tally, beat.section, player);
    }
}

pub fn count_visit(turn: &mut Turn, section: Ix<Section>, player: Option<PlayerId>) {
    if turn.program.dialogue.sections[section].content.counts_visits {
        add_to(turn, Tally::Left(section), section, player);
    }
}

pub fn freeze(turn: &mut Turn, dialogue: Ix<Dialogue>, talk: &mut Conversation) {
    for test in &turn.program.dialogue.dialogues[dialogue].frozen {
        if let Some(fingerprint) = test.frozen {
            talk.frozen.entry(fingerprint).or_insert_with(|| turn.holds(test.guard, &talk.context));
        }
    }
}

fn opens(turn: &mut Turn, gate: &Gate, plays: impl FnOnce(&Turn) -> u32, talk: &Conversation) -> bool {
    let frozen = |test: &Test| talk.frozen.get(&test.frozen?).copied();
    !(gate.once && plays(turn) > 0)
        && gate.tests.iter().all(|test| frozen(test).unwrap_or_else(|| turn.holds(test.guard, &talk.context)))
}

pub fn may_play(turn: &mut Turn, index: Ix<Beat>, talk: &Conversation) -> bool {
    let beat = &turn.program.dialogue.beats[index];
    opens(turn, &beat.gate, |turn| count_of(turn, talk.played(index), beat.section, talk.context.player), talk)
}

/// Whether a choice that a conversation has offered could not be offered now. What was frozen, rolled or asked of the
/// game stands.
pub fn has_closed(turn: &mut Turn, choice: Ix<Beat>, conversation: usize) -> bool {
    let program = turn.program;
    let tests = program.dialogue.beats[choice].gate.tests.iter();
    tests.filter(|test| test.frozen.is_none() && program.guards[test.guard].access.is_steady()).any(|test| {
        let context = turn.logic.dialogue.conversations[conversation].context.clone();
        !turn.holds(test.guard, &context)
    })
}

/// Why one of the choices on offer is disabled.
pub fn find_obstacle(turn: &mut Turn, player: Option<PlayerId>, choice: usize) -> Option<Obstacle> {
    let Conversation { pause: Pause::Waiting(_, beats), context, .. } = turn.logic.dialogue.of(player)?.clone() else {
        return None;
    };
    let (index, beat) = beats.get(choice).map(|index| (*index, &turn.program.dialogue.beats[*index]))?;
    if beat.gate.once && count_of(turn, Tally::Played(index), beat.section, context.player) > 0 {
        return Some(Obstacle::UsedUp);
    }
    Some(trace::find_unmet(turn, beat.gate.tests.first()?.guard, &context).map_or(Obstacle::WasUnmet, Obstacle::Unmet))
}

/// The beat that the conversation is at, if it may play, or one of its alternatives.
pub fn select_beat(turn: &mut Turn, talk: &Conversation) -> Option<Ix<Beat>> {
    let (program, beat) = (turn.program, &turn.program.dialogue.beats[talk.at]);
    if beat.group.is_empty() {
        return may_play(turn, talk.at, talk).then_some(talk.at);
    }
    select(turn, &beat.group, beat.section, |turn, member| {
        if !may_play(turn, member, talk) {
            return None;
        }
        Some((
            count_of(turn, talk.played(member), beat.section, talk.context.player),
            program.dialogue.beats[member].gate.specificity,
        ))
    })
}

pub fn select_section(turn: &mut Turn, head: Ix<Section>, talk: &mut Conversation) -> Option<Ix<Section>> {
    let program = turn.program;
    select(turn, &program.dialogue.sections[head].candidates, head, |turn, member| {
        let section = &program.dialogue.sections[member];
        freeze(turn, section.dialogue, talk);
        let plays = count_of(turn, talk.entered(member), member, talk.context.player);
        opens(turn, &section.gate, |_| plays, talk).then_some((plays, section.gate.specificity))
    })
}

/// `standing` gives how often a candidate has played and how specific it is, if it may play.
fn select<T: Copy>(
    turn: &mut Turn,
    candidates: &[T],
    within: Ix<Section>,
    mut standing: impl FnMut(&mut Turn, T) -> Option<(u32, usize)>,
) -> Option<T> {
    let selection = turn.logic.dialogue.selection_for(turn.program, within);
    let mut able = candidates.iter().filter_map(|candidate| Some((*candidate, standing(turn, *candidate)?)));
    let best = match selection {
        Selection::First => able.next(),
        Selection::MostSpecific => able.min_by_key(|(_, (_, specificity))| Reverse(*specificity)),
        Selection::LeastRecent => able.min_by_key(|(_, (plays, specificity))| (*plays, Reverse(*specificity))),
    };
    best.map(|(candidate, _)| candidate)
}

/// The inner error is an id that no section has.
pub fn find_section(
    turn: &mut Turn,
    target: &Target,
    context: &Context,
) -> Result<Result<Ix<Section>, Arc<str>>, Fault> {
    match target {
        Target::Section(section) => Ok(Ok(*section)),
        Target::Computed(id) => {
            let id = turn.evaluate(id, context)?.to_string();
            Ok(turn.program.find(&id).ok_or_else(|| id.into()))
        }
    }
}

/// A section that does not exist has had no visits, and cannot play.
pub fn read_section(
    turn: &mut Turn,
    reading: SectionReading,
    target: &Target,
    context: &Context,
) -> Result<Value, Fault> {
    let (program, found) = (turn.program, find_section(turn, target, context)?);
    let candidates = found.map_or(&[][..], |section| &program.dialogue.sections[section].candidates);
    let visits = |sections: &[Ix<Section>]| -> i64 {
        sections.iter().map(|it| i64::from(count_of(turn, Tally::Left(*it), *it, context.player))).sum()
    };
    Ok(match reading {
        SectionReading::Visits => visits(candidates).into(),
        SectionReading::Plays => visits(candidates.get(..1).unwrap_or_default()).into(),
        SectionReading::Available if turn.asking == MAX_ASKING => {
            return Err(Fault::Error(format!("`available` is asked within itself more than {MAX_ASKING} deep")));
        }
        SectionReading::Available => {
            turn.asking += 1;
            let found = can_play(turn, candidates, context);
            turn.asking -= 1;
            found?.into()
        }
    })
}

fn can_play(turn: &mut Turn, candidates: &[Ix<Section>], context: &Context) -> Result<bool, Fault> {
    'candidates: for &candidate in candidates {
        let gate = &turn.program.dialogue.sections[candidate].gate;
        if gate.once && count_of(turn, Tally::Entered(candidate), candidate, context.player) > 0 {
            continue;
        }
        for test in &gate.tests {
            if !turn.test(&turn.program.guards[test.guard], context)? {
                continue 'candidates;
            }
        }
        return Ok(true);
    }
    Ok(false)
}
