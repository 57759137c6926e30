//! Placed objects that effects hide, remove, move and spawn. Their state is flags among the world's values.

use throughline_schemas::content::{Object, Volume};

use super::timers::Alarm;
use super::{Context, Fault, Logic, Turn, agents, audit, hands, players, values};
use crate::Event;
use crate::program::{Compiled, Ix, Occasion, Resource, Role};

impl Logic {
    /// Whether neither it nor an ancestor is hidden or removed by an effect, or is a copy that has not been spawned.
    pub fn is_there(&self, program: &Compiled, object: Ix<Object>) -> bool {
        program.levels.presence(object).all(|flag| self.flag(program, flag))
    }

    /// Whether its own flags are set, whatever its ancestors' are.
    pub fn is_shown(&self, program: &Compiled, object: Ix<Object>) -> bool {
        let placed = &program.levels.objects[object];
        placed.shown.into_iter().chain(placed.present).all(|flag| self.flag(program, flag))
    }

    /// Whether it is enabled, and what it rides on is there.
    pub fn is_on(&self, program: &Compiled, volume: Ix<Volume>) -> bool {
        program.levels.switches(volume).all(|flag| self.flag(program, flag))
    }
}

/// For when one of an object's flags has changed.
pub fn follow_flag(turn: &mut Turn, index: Ix<Object>, role: Role) {
    let (program, placed) = (turn.program, &turn.program.levels.objects[index]);
    let (object, removed) = (program.id(index), placed.present.is_some_and(|it| !turn.logic.flag(program, it)));
    audit::exempt(turn, |turn| {
        if let (Role::Present(_), false, Some(spawner)) = (role, removed, placed.parent) {
            renew(turn, index);
            let prefab = program.levels.objects[spawner].content.instance().map(|it| it.prefab.shared());
            let (prefab, spawner) = (prefab.unwrap_or_default(), program.id(spawner));
            return turn.emit(Event::PrefabSpawned { object, prefab, spawner });
        } else if removed && role == Role::Shown(index) {
            return;
        }
        let shown = turn.logic.is_shown(program, index);
        turn.emit(Event::Visibility { object, shown, removed });
        if !shown {
            players::empty_zones(turn, |zone| program.levels.rides_on(zone.volume, index));
            take_from_hands(turn, index);
        }
        if removed {
            program.levels.family(index).for_each(|part| agents::forget_object(turn, &program.id(part)));
        }
    });
}

/// Nobody can go on holding a part of it.
fn take_from_hands(turn: &mut Turn, whole: Ix<Object>) {
    let holds_it = |player: &_| turn.logic.held(*player).is_some_and(|it| turn.program.levels.is_within(it, whole));
    for player in Vec::from_iter(turn.logic.players().filter(holds_it)) {
        hands::let_go(turn, player, false);
    }
}

/// Leaves nothing of a copy's last life.
fn renew(turn: &mut Turn, copy: Ix<Object>) {
    let (program, levels) = (turn.program, &turn.program.levels);
    for slot in levels.objects[copy].own_slots.iter().map(|it| &program.slots[*it]) {
        values::reset(turn.logic, slot);
    }
    let is_its_own = |on| match on {
        Occasion::Object(object, _) => levels.is_within(object, copy),
        Occasion::Volume(volume, _) => levels.rides_on(volume, copy),
        Occasion::Level(..) => false,
    };
    turn.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Hook(_, it) if is_its_own(levels.hooks[it.hook].on)));
    for part in levels.family(copy) {
        turn.logic.devices.wipe(part);
    }
}

pub fn move_to(turn: &mut Turn, object: Ix<Object>, to: Ix<Object>) {
    let holder = turn.logic.players().find(|player| turn.logic.held(*player) == Some(object));
    if let Some(player) = holder {
        hands::let_go(turn, player, false);
    }
    turn.emit(Event::Moved { object: turn.program.id(object), to: turn.program.id(to) });
    turn.note_change(Resource::Hands);
}

pub fn spawn_copy(turn: &mut Turn, spawner: Ix<Object>, at: Option<Ix<Object>>) -> Result<(), Fault> {
    let objects = &turn.program.levels.objects;
    let copies = objects[spawner].children.iter().filter(|it| objects[**it].is_a_copy);
    let mut flags = copies.filter_map(|copy| Some((*copy, objects[*copy].present?)));
    let free = flags.find(|(_, flag)| !turn.logic.flag(turn.program, *flag));
    let (copy, flag) = free.ok_or(Fault::Ignored("all of this spawner's copies are there already"))?;
    values::set(turn, flag, true.into(), &Context::default())?;
    if let Some(at) = at {
        move_to(turn, copy, at);
    }
    Ok(())
}
