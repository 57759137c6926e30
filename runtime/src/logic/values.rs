//! Slots' values, whoever holds them, and the world's own state.

use std::collections::BTreeSet;

use throughline_schemas::content::{Ending, Scope};
use throughline_schemas::id::Kind;

use super::agents::Host;
use super::{Context, Fault, Key, Logic, System, Turn, agents, audit, matches, objects, players};
use crate::program::{Compiled, Ix, Resource, Role, Slot};
use crate::save::{self, Address, Finder, Kept, State};
use crate::{AgentChange, Event, PlayerId, Value};

#[derive(Clone, Debug)]
pub struct World {
    values: Vec<Value>,
    ending: Option<Ix<Ending>>,
}

impl World {
    pub fn values_mut(&mut self) -> &mut Vec<Value> {
        &mut self.values
    }

    pub fn forget_ending(&mut self) {
        self.ending = None;
    }
}

impl System for World {
    fn new(program: &Compiled) -> Self {
        Self { values: initial(program, Scope::World), ending: None }
    }

    fn key(&self, key: &mut Key) {
        let Self { values, ending } = self;
        key.values(values);
        key.optional(ending.map(Ix::position));
    }

    fn save(&self, program: &Compiled, saved: &mut State) {
        let Self { values, ending } = self;
        saved.world = save(program, Scope::World, values);
        saved.ending = ending.map(|ending| program.id(ending));
        let is_set = |flag| values[program.slots[flag].offset].is_true();
        let spent = program.levels.hooks.values().filter(|hook| hook.spent.is_some_and(is_set));
        saved.spent.extend(spent.map(|hook| (super::hooks::address(hook), 0)));
        let changed = program.slots.values().filter(|it| it.scope == Scope::World && values[it.offset] != it.initial);
        saved.flags = changed.filter_map(|it| save::Flag::of(program, it.role, values[it.offset].is_true())).collect();
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, _: &mut Vec<Event>) {
        let ending = saved.ending.as_ref().and_then(|ending| finder.find(ending));
        *logic.world = Self { values: restore(&saved.world, Scope::World, finder), ending };
        for flag in &saved.flags {
            if let Some((slot, is_set)) = flag.find(finder) {
                logic.world.values[finder.program.slots[slot].offset] = is_set.into();
            }
        }
    }

    /// Its slots and its ending are audited one by one.
    fn is_among(&self, _: &Compiled, _: &BTreeSet<Resource>) -> bool {
        true
    }
}

impl Logic {
    pub fn ending(&self) -> Option<Ix<Ending>> {
        self.world.ending
    }

    /// `None` if each player or each match has the slot, and there is no such player, or they are in no match.
    /// An agent's fact is with its mind.
    pub fn value(&self, slot: &Slot, player: Option<PlayerId>) -> Option<&Value> {
        match slot.scope {
            Scope::World => self.world.values.get(slot.offset),
            Scope::Player => self.players.values(self.players.seat(player?)?).get(slot.offset),
            Scope::Agent => None,
            Scope::Instance => self.matches.all()[self.matches.of_player(player?)?].values.get(slot.offset),
        }
    }

    /// Whether a flag that the world has is set.
    pub fn flag(&self, program: &Compiled, slot: Ix<Slot>) -> bool {
        self.value(&program.slots[slot], None).is_some_and(Value::is_true)
    }
}

pub fn get<'t>(turn: &'t Turn, slot: Ix<Slot>, context: &Context) -> Result<&'t Value, Fault> {
    audit::read(turn, Resource::Slot(slot));
    let slot = &turn.program.slots[slot];
    let values = match slot.scope {
        Scope::World => &turn.logic.world.values,
        Scope::Player => turn.logic.players.values(seat_for(turn, slot, context)?),
        Scope::Agent => turn.logic.agents.facts(agents::require_host(context)?.agent),
        Scope::Instance => &turn.logic.matches.all()[matches::require_match(turn, context)?].values,
    };
    Ok(&values[slot.offset])
}

/// Sets a variable for the game.
pub fn assign(turn: &mut Turn, slot: Ix<Slot>, value: Value, context: &Context) -> Result<(), Fault> {
    turn.actor = context.player;
    set(turn, slot, value, context)
}

pub fn set(turn: &mut Turn, slot: Ix<Slot>, value: Value, context: &Context) -> Result<(), Fault> {
    let (resource, slot) = (Resource::Slot(slot), &turn.program.slots[slot]);
    audit::write(turn, resource);
    let value = slot.domain.admit(value).map_err(|wanted| Fault::Error(format!("`{}` takes {wanted}", slot.name)))?;
    if std::mem::replace(stored_mut(turn, slot, context)?, value.clone()) == value {
        return Ok(());
    }

    let (name, player, on) =
        (slot.name.clone(), if slot.scope == Scope::Player { context.player } else { None }, value.is_true());
    let game = (slot.scope == Scope::Instance).then(|| turn.logic.matches.at_hand(context)).flatten();
    let arena = game.map(|at| turn.program.minigames.maps[turn.logic.matches.all()[at].map].arena.clone());
    match (slot.role, player, value) {
        (.., value) if let (Scope::Agent, Some(Host { agent, .. })) = (slot.scope, context.host) => {
            agents::announce(turn, agent, AgentChange::Believes { fact: name, value });
            turn.logic.agents.stir(agent, true);
        }
        (Role::Solved, ..) => turn.emit(Event::Question { question: name, solved: on }),
        (Role::Won, ..) => turn.emit(Event::BoardWon { board: name }),
        (Role::Variable, _, value) => turn.emit(Event::Variable { variable: name, player, arena, value }),
        (Role::Tag, ..) => turn.emit(Event::Tag { tag: name, player, arena, present: on }),
        (Role::Item, Some(player), Value::Int(count)) => turn.emit(Event::Item { item: name, player, count }),
        (Role::Lock, ..) => turn.emit(Event::Door { door: name, locked: on }),
        (Role::Enabled(volume), ..) => {
            turn.emit(Event::Volume { volume: name, enabled: on });
            players::empty_zones(turn, |zone| zone.volume == volume);
        }
        (Role::Shown(object) | Role::Present(object), ..) => objects::follow_flag(turn, object, slot.role),
        (Role::Item | Role::Spent | Role::Noticed(..) | Role::Occupied(_) | Role::Checkpoint, ..) => {}
    }
    turn.note_change(resource);
    Ok(())
}

/// Gives a slot its first value, for everyone who has it, with nobody hearing of it.
pub fn reset(logic: &mut Logic, slot: &Slot) {
    match slot.scope {
        Scope::World => logic.world.values[slot.offset] = slot.initial.clone(),
        Scope::Player => {
            for seat in 0..logic.players.len() {
                logic.players.values_mut(seat)[slot.offset] = slot.initial.clone();
            }
        }
        Scope::Instance | Scope::Agent => {}
    }
}

pub fn end_game(turn: &mut Turn, ending: Ix<Ending>) {
    audit::write(turn, Resource::Ending(ending));
    if turn.logic.world.ending.is_none() {
        turn.logic.world.ending = Some(ending);
        turn.emit(Event::Ending { ending: turn.program.id(ending) });
    }
}

fn stored_mut<'t>(turn: &'t mut Turn, slot: &Slot, context: &Context) -> Result<&'t mut Value, Fault> {
    let values = match slot.scope {
        Scope::World => &mut turn.logic.world.values,
        Scope::Player => {
            let seat = seat_for(turn, slot, context)?;
            turn.logic.players.values_mut(seat)
        }
        Scope::Agent => {
            let host = agents::require_host(context)?;
            turn.logic.agents.facts_mut(host.agent)
        }
        Scope::Instance => {
            let at = matches::require_match(turn, context)?;
            turn.logic.matches.values_mut(at)
        }
    };
    Ok(&mut values[slot.offset])
}

fn seat_for(turn: &Turn, slot: &Slot, context: &Context) -> Result<usize, Fault> {
    let nobody = || Fault::Error(format!("each player has their own `{}`, and no player is involved here", slot.name));
    turn.logic.players.seat(context.player.ok_or_else(nobody)?).ok_or(Fault::PlayerLeft)
}

pub fn initial(program: &Compiled, scope: Scope) -> Vec<Value> {
    program.slots.values().filter(|slot| slot.scope == scope).map(|slot| slot.initial.clone()).collect()
}

/// Those that differ from the content's own.
pub fn save(program: &Compiled, scope: Scope, values: &[Value]) -> Vec<save::Setting> {
    let changed = program.slots.iter().filter(|(_, slot)| slot.scope == scope && values[slot.offset] != slot.initial);
    let settings = changed.filter_map(|(index, slot)| {
        let kind = match slot.role {
            Role::Variable => Kind::Variable,
            Role::Tag => Kind::Tag,
            Role::Item => Kind::Item,
            Role::Lock => Kind::Door,
            Role::Enabled(_) => Kind::Volume,
            Role::Solved => Kind::Question,
            Role::Won => Kind::Board,
            // These have places of their own in a save game.
            Role::Spent
            | Role::Checkpoint
            | Role::Shown(_)
            | Role::Present(_)
            | Role::Noticed(..)
            | Role::Occupied(_) => {
                return None;
            }
        };
        let case_of = program.declared.enum_slots.iter().find(|(it, _)| *it == index).map(|(_, of)| program.id(*of));
        Some(save::Setting {
            of: Address::new(kind, "", &slot.name),
            value: Kept(values[slot.offset].clone()),
            case_of,
        })
    });
    settings.collect()
}

pub fn restore(settings: &[save::Setting], scope: Scope, finder: &mut Finder) -> Vec<Value> {
    let mut values = initial(finder.program, scope);
    for (offset, value) in settings.iter().filter_map(|saved| restore_one(saved, scope, finder)) {
        values[offset] = value;
    }
    values
}

fn restore_one(saved: &save::Setting, scope: Scope, finder: &mut Finder) -> Option<(usize, Value)> {
    let (program, position) = (finder.program, finder.position(&saved.of)?);
    let slot = &program.slots[match saved.of.kind()? {
        Kind::Variable => program.declared.variables[Ix::new(position)],
        Kind::Tag => program.declared.tags[Ix::new(position)],
        Kind::Item => program.declared.items[Ix::new(position)],
        Kind::Question => program.boards.questions[Ix::new(position)].solved,
        Kind::Board => program.boards.all[Ix::new(position)].won,
        Kind::Door => program.levels.doors[Ix::new(position)],
        Kind::Volume => program.levels.volumes[Ix::new(position)].enabled,
        _ => return None,
    }];
    let value = match (&saved.value.0, &saved.case_of) {
        (Value::Text(case), Some(of)) => finder.follow(&Address::new(Kind::Case, of, case)).id.as_str().into(),
        (value, _) => value.clone(),
    };
    match slot.domain.admit(value) {
        Ok(value) if slot.scope == scope => Some((slot.offset, value)),
        _ => finder.lose(format!("the {} can no longer hold {}", saved.of, saved.value.0)),
    }
}
