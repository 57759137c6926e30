//! What only quests have: a journal, early ends, and starting anew.

use throughline_schemas::Time;
use throughline_schemas::content::{Quest, QuestStatus};

use super::{Instance, Machines, discard, find_for, go, start_machine};
use crate::logic::{Context, Fault, Turn, audit};
use crate::program::{Awaited, Compiled, EarlyEnd, Graph, Ix};
use crate::{Event, PlayerId};

impl Instance {
    /// Until the first transition that waits for nothing but its time.
    pub fn time_left(&self, program: &Compiled, now: Time) -> Option<Time> {
        let state = self.at(program);
        let limits = state.transitions.iter().filter(|it| it.awaits == Awaited::Nothing && it.guard.is_none());
        let left = limits.map(|transition| self.entered + transition.after - now).min()?;
        (left > Time::ZERO && state.ends.is_none()).then_some(left)
    }
}

impl Machines {
    /// The quests that a player could give up now.
    pub fn abandonable(&self, program: &Compiled, player: PlayerId) -> impl Iterator<Item = Ix<Quest>> {
        let theirs = self.instances.iter().filter(move |it| it.owner.is_none_or(|owner| owner == player));
        theirs.filter_map(|instance| {
            let Graph::Quest(quest) = instance.graph else { return None };
            (program.machines.quests[quest].rules.can_be_abandoned && instance.at(program).ends.is_none())
                .then_some(quest)
        })
    }
}

pub fn start(turn: &mut Turn, quest: Ix<Quest>, context: &Context) -> Result<(), Fault> {
    let mut completions = 0;
    if let Some(position) = find_for(turn, Graph::Quest(quest), context)? {
        let earlier = &turn.logic.machines.instances[position];
        if !turn.program.machines.quests[quest].restarts_from(earlier.state) {
            return Ok(());
        }
        let serial = earlier.serial;
        completions = earlier.completions;
        discard(turn, |instance| instance.serial == serial);
    }
    start_machine(turn, Graph::Quest(quest), context.player, None, completions);
    Ok(())
}

/// Returns whether it was under way.
pub fn end_early(turn: &mut Turn, quest: Ix<Quest>, end: EarlyEnd, context: &Context) -> Result<bool, Fault> {
    let position = find_for(turn, Graph::Quest(quest), context)?;
    let is_under_way = |position: &usize| turn.logic.machines.instances[*position].at(turn.program).ends.is_none();
    let Some((position, state)) =
        position.filter(is_under_way).zip(turn.program.machines.quests[quest].state(end.id()))
    else {
        return Ok(false);
    };
    audit::write(turn, Graph::Quest(quest).resource());
    turn.actor = context.player.or(turn.actor);
    go(turn, position, state, None);
    Ok(true)
}

/// Abandons it by a player's own wish.
pub fn give_up(turn: &mut Turn, quest: Ix<Quest>, player: Option<PlayerId>) -> Result<(), Fault> {
    let machine = &turn.program.machines.quests[quest];
    if !machine.rules.can_be_abandoned {
        Err(Fault::Error(format!("`{}` cannot be abandoned", machine.id)))
    } else if end_early(turn, quest, EarlyEnd::GivenUp, &Context::of(player))? {
        Ok(())
    } else {
        Err(Fault::Error(format!("`{}` is not under way", machine.id)))
    }
}

pub(super) fn write_entry(turn: &mut Turn, position: usize) {
    let instance = &mut turn.logic.machines.instances[position];
    let state = instance.at(turn.program);
    let Some(text) = state.journal.clone() else { return };
    if !instance.entries.contains(&instance.state) {
        instance.entries.push(instance.state);
    }
    let (quest, player, audience) =
        (turn.program.machines.get(instance.graph).id.clone(), instance.owner, instance.audience());
    turn.emit_to(audience, Event::Journal { quest, node: state.id.clone(), text, player });
}

/// For a quest that has just come to an end.
pub(super) fn conclude(turn: &mut Turn, position: usize) {
    let instance = &mut turn.logic.machines.instances[position];
    let (machine, state) = (turn.program.machines.get(instance.graph), instance.at(turn.program));
    let success = state.quest_status() == QuestStatus::Succeeded;
    instance.completions = instance.completions.saturating_add(success.into());
    let event = Event::QuestEnded {
        quest: machine.id.clone(),
        success,
        player: instance.owner,
        abandoned: state.quest_status() == QuestStatus::Abandoned,
        is_a_final_failure: machine.is_a_final_failure(state),
    };
    let audience = instance.audience();
    turn.emit_to(audience, event);
}
