//! Keys, saves and restores players.

use std::collections::BTreeSet;
use std::sync::Arc;

use throughline_schemas::content::{Item, Level, Scope, SpawnPoint};

use super::{Player, Players, Zone};
use crate::copy_id::CopyId;
use crate::logic::{Key, Logic, System, values};
use crate::program::{Compiled, Ix, Resource};
use crate::save::{self, Finder, Kept, State};
use crate::{Event, PlayerId, Value};

impl System for Players {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    fn key(&self, key: &mut Key) {
        let Self { all } = self;
        key.count(all.len());
        for Player { id, level, bound_for, values, inside, saved_items } in all {
            key.player(Some(*id));
            key.level(*level);
            key.level(*bound_for);
            key.values(values);
            key.count(inside.len());
            for Zone { volume, copy } in inside {
                key.count(volume.position());
                key.copy(*copy);
            }
            key.count(saved_items.is_some().into());
            key.values(saved_items.as_deref().unwrap_or_default());
        }
    }

    fn save(&self, program: &Compiled, saved: &mut State) {
        let Self { all } = self;
        let items = || program.declared.items.indices().map(|item| program.id(item));
        for Player { id, level, bound_for, values, inside, saved_items } in all {
            let checkpoint =
                program.levels.checkpoint.map(|it| &program.slots[it]).and_then(|slot| match values[slot.offset] {
                    Value::Int(position) if values[slot.offset] != slot.initial => {
                        Some(Ix::<SpawnPoint>::new(position as usize))
                    }
                    _ => None,
                });
            saved.players.push(save::Player {
                id: id.0,
                position: [0.0; 3],
                level: save::level(program, *level),
                bound_for: (bound_for != level).then(|| program.levels.level_id(*bound_for)),
                checkpoint: checkpoint.map(|it| program.id(it)),
                values: values::save(program, Scope::Player, values),
                inside: inside.iter().map(|zone| (program.id(zone.volume), zone.copy)).collect(),
                held: None,
                saved_items: saved_items.as_ref().map(|counts| items().zip(counts.iter().cloned().map(Kept)).collect()),
            });
        }
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, ended: &mut Vec<Event>) {
        for saved in &saved.players {
            let (id, level) = (PlayerId(saved.id), finder.level(&saved.level));
            let inside = restore_zones(logic, saved, level, finder, ended);
            if let Err(seat) = logic.players.all.binary_search_by_key(&id, |player| player.id) {
                let values = restore_values(saved, finder);
                let bound_for = saved.bound_for.as_ref().and_then(|it| finder.find(it)).unwrap_or(level);
                let saved_items = saved.saved_items.as_ref().map(|counts| restore_items(counts, finder));
                logic.players.all.insert(seat, Player { id, level, bound_for, values, inside, saved_items });
            }
        }
    }

    /// Any code may ask whether its player is there. Their slots and teleports are audited one by one.
    fn is_among(&self, _: &Compiled, _: &BTreeSet<Resource>) -> bool {
        true
    }
}

pub(super) fn restore_values(saved: &save::Player, finder: &mut Finder) -> Vec<Value> {
    let (program, mut values) = (finder.program, values::restore(&saved.values, Scope::Player, finder));
    let checkpoint = saved.checkpoint.as_ref().and_then(|it| finder.find::<SpawnPoint>(it));
    if let Some((slot, checkpoint)) = program.levels.checkpoint.zip(checkpoint) {
        values[program.slots[slot].offset] = Value::Int(checkpoint.position() as i64);
    }
    values
}

fn restore_zones(
    logic: &Logic,
    saved: &save::Player,
    level: Ix<Level>,
    finder: &mut Finder,
    ended: &mut Vec<Event>,
) -> Vec<Zone> {
    let (program, player, mut inside) = (finder.program, PlayerId(saved.id), Vec::new());
    for (name, copy) in &saved.inside {
        let zone = finder.find(name).map(|volume| Zone { volume, copy: *copy });
        let zone = zone.filter(|zone| logic.has_zone(program, *zone) && logic.level_of(program, *zone) == Some(level));
        match zone.filter(|zone| logic.can_enter(program, *zone)) {
            Some(zone) => inside.push(zone),
            None if *copy == 0 => ended.push(Event::Exited { player, volume: name.clone() }),
            None => ended.push(Event::Exited { player, volume: CopyId { original: name, serial: *copy }.into() }),
        }
    }
    inside.sort();
    inside.dedup();
    inside
}

pub(super) fn restore_items(saved: &[(Arc<str>, Kept)], finder: &mut Finder) -> Vec<Value> {
    let mut counts = vec![Value::Int(0); finder.program.declared.items.len()];
    for (item, Kept(count)) in saved {
        if *count != Value::Int(0)
            && let Some(item) = finder.find::<Item>(item)
        {
            counts[item.position()] = count.clone();
        }
    }
    counts
}
