//! What volumes notice besides players, and whether anything is in them. Both are flags among the world's values.

use throughline_schemas::content::{Object, Trigger, Volume};

use super::hooks::{self, Firing};
use super::turn::Happening;
use super::{Context, Logic, Turn, values};
use crate::Event;
use crate::program::{Compiled, Ix, Occasion};

impl Logic {
    /// The first object that a volume has yet to notice come or go, and whether it has come. `lies_in` says where
    /// objects are, which the logic does not know.
    pub fn unnoticed(
        &self,
        program: &Compiled,
        volume: Ix<Volume>,
        lies_in: impl Fn(Ix<Object>) -> bool,
    ) -> Option<(Ix<Object>, bool)> {
        let is_on = self.is_on(program, volume);
        program.levels.volumes[volume].noticed.iter().find_map(|&(object, flag)| {
            let is_held = self.players().filter_map(|it| self.held(it)).any(|it| program.levels.is_within(object, it));
            let is_inside = is_on && !is_held && self.is_there(program, object) && lies_in(object);
            (is_inside != self.flag(program, flag)).then_some((object, is_inside))
        })
    }
}

pub fn notice(turn: &mut Turn, volume: Ix<Volume>, object: Ix<Object>, inside: bool) {
    let program = turn.program;
    let Some((_, flag)) = program.levels.volumes[volume].noticed.iter().find(|(it, _)| *it == object) else { return };
    turn.emit(Event::Noticed { volume: program.id(volume), object: program.id(object), inside });
    _ = values::set(turn, *flag, inside.into(), &Context::default());
    for firing in firings(turn, volume, if inside { Trigger::ObjectEnter } else { Trigger::ObjectExit }) {
        turn.pending.push_back(Happening::Hook(firing, Some(program.id(object))));
    }
    count(turn, volume);
}

/// For when someone or something has come or gone.
pub fn count(turn: &mut Turn, volume: Ix<Volume>) {
    let (program, placed) = (turn.program, &turn.program.levels.volumes[volume]);
    let Some(flag) = placed.occupied else { return };
    let is_occupied = turn.logic.players().any(|player| turn.logic.inside(player).contains(&volume.into()))
        || placed.noticed.iter().any(|(_, flag)| turn.logic.flag(program, *flag));
    if is_occupied != turn.logic.flag(program, flag) {
        _ = values::set(turn, flag, is_occupied.into(), &Context::default());
        for firing in firings(turn, volume, if is_occupied { Trigger::Occupied } else { Trigger::Vacated }) {
            hooks::queue(turn, firing);
        }
    }
}

fn firings(turn: &Turn, volume: Ix<Volume>, trigger: Trigger) -> Vec<Firing> {
    let levels = &turn.program.levels;
    let hooks =
        levels.volumes[volume].hooks.iter().filter(|it| levels.hooks[**it].on == Occasion::Volume(volume, trigger));
    hooks.map(|&hook| Firing { hook, copy: 0, player: None, instance: None, because: turn.logic.traced }).collect()
}
