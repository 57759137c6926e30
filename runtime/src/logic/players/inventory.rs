//! The game's giving and taking of items, and saving, clearing and restoring all of a player's at once.

use throughline_schemas::content::Item;

use crate::logic::{Context, Fault, Turn, values};
use crate::program::{InventoryOp, Ix};
use crate::{PlayerId, Value};

/// With a count below 0, it takes so many.
pub fn add(turn: &mut Turn, player: PlayerId, item: Ix<Item>, count: i64) -> Result<(), Fault> {
    let (slot, context) = (turn.program.declared.items[item], &Context::of(Some(player)));
    let Value::Int(carried) = *values::get(turn, slot, context)? else { return Ok(()) };
    values::assign(turn, slot, carried.saturating_add(count).into(), context)
}

pub fn handle(turn: &mut Turn, id: PlayerId, op: InventoryOp) {
    let (program, Some(seat)) = (turn.program, turn.logic.players.seat(id)) else { return };
    let (player, items) =
        (&mut turn.logic.players.all[seat], || program.declared.items.values().map(|slot| &program.slots[*slot]));
    let counts = match op {
        InventoryOp::Save => {
            // The first copy stays, or saving again after a `ClearInventory` would lose everything.
            player.saved_items.get_or_insert_with(|| items().map(|item| player.values[item.offset].clone()).collect());
            return;
        }
        InventoryOp::Restore => player.saved_items.take().unwrap_or_default(),
        InventoryOp::Clear => items().map(|item| item.initial.clone()).collect(),
    };
    for (slot, count) in program.declared.items.values().zip(counts) {
        _ = values::set(turn, *slot, count, &Context::of(Some(id)));
    }
}
