//! Gives a returning player what was their own.

use throughline_schemas::content::Scope;

use super::saving::{restore_items, restore_values};
use crate::logic::machines::{Machines, tasks};
use crate::logic::timers::Timers;
use crate::logic::{Context, System, Turn, dialogue, values};
use crate::save::{Finder, Progress};
use crate::{Audience, Event, PlayerId};

/// For a player who has just joined. The game hears of each value and each task, and no node's effects apply again.
pub fn give_back(turn: &mut Turn, player: PlayerId, progress: Progress) {
    let (program, state) = (turn.program, progress.into_state(player.0, turn.logic.now));
    let (finder, saved) = (&mut Finder::new(program, &state.renames), &state.players[0]);
    let values = restore_values(saved, finder);
    for (index, slot) in program.slots.iter().filter(|(_, slot)| slot.scope == Scope::Player) {
        _ = values::set(turn, index, values[slot.offset].clone(), &Context::of(Some(player)));
    }
    if let Some(seat) = turn.logic.players.seat(player) {
        turn.logic.players.all[seat].saved_items =
            saved.saved_items.as_ref().map(|counts| restore_items(counts, finder));
    }

    Timers::restore(turn.logic, &state, finder, &mut Vec::new());
    Machines::restore(turn.logic, &state, finder, &mut Vec::new());
    for position in 0..turn.logic.machines.instances().len() {
        if turn.logic.machines.instances()[position].owner == Some(player) {
            tasks::show_tasks(turn, position);
        }
    }
    tasks::complete_found(turn);
    dialogue::resume_for(turn, player, &state, finder);
    for message in finder.lost.drain(..) {
        turn.emit_to(Audience::Server, Event::ProgressLost { player, message });
    }
}
