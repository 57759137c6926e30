//! Objects that were made from templates.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::Arc;

use throughline_schemas::content::{Level, Object, Template};

use super::matches::Prop;
use super::players::Zone;
use super::timers::Alarm;
use super::{Context, Fault, Key, Logic, System, Turn, agents, audit, hooks, players};
use crate::copy_id::CopyId;
use crate::program::{Compiled, Hook, Ix, Resource};
use crate::save::{Finder, State};
use crate::{Event, Value, save};

#[derive(Clone, Debug, Default)]
pub struct Spawns {
    /// In the order of their serials.
    all: Vec<Spawned>,
    last_serial: u64,
}

#[derive(Clone, Debug)]
pub struct Spawned {
    pub id: Arc<str>,
    pub serial: u64,
    pub template: Ix<Template>,
    pub level: Ix<Level>,
    /// The hooks of its own volumes that fire once, and have. In order.
    pub spent: Vec<Ix<Hook>>,
    pub prop: Option<Prop>,
}

impl Spawned {
    fn new(program: &Compiled, template: Ix<Template>, serial: u64, level: Ix<Level>, prop: Option<Prop>) -> Self {
        let id = CopyId { original: &program.levels.templates[template].id, serial }.into();
        Self { id, serial, template, level, spent: Vec::new(), prop }
    }

    /// An object that carries no volume is only seen.
    fn carries_volumes(&self, program: &Compiled) -> bool {
        !program.levels.carried[self.template].is_empty()
    }
}

impl Spawns {
    pub fn all(&self) -> &[Spawned] {
        &self.all
    }

    pub fn carriers(&self, program: &Compiled) -> impl Iterator<Item = &Spawned> {
        self.all.iter().filter(|it| it.carries_volumes(program))
    }

    pub fn named(&self, id: &str) -> Option<&Spawned> {
        self.all.iter().find(|spawned| *spawned.id == *id)
    }

    pub fn get(&self, serial: u64) -> Option<&Spawned> {
        Some(&self.all[self.position(serial)?])
    }

    fn position(&self, serial: u64) -> Option<usize> {
        self.all.binary_search_by_key(&serial, |spawned| spawned.serial).ok()
    }

    pub fn spend(&mut self, serial: u64, hook: Ix<Hook>) {
        if let Some(position) = self.position(serial) {
            let spent = &mut self.all[position].spent;
            spent.insert(spent.partition_point(|other| *other < hook), hook);
        }
    }

    /// Takes objects out with nobody hearing of it.
    pub fn extract(&mut self, mut unwanted: impl FnMut(&Spawned) -> bool) -> Vec<Spawned> {
        self.all.extract_if(.., |it| unwanted(it)).collect()
    }

    pub fn keep_only_carriers(&mut self, program: &Compiled) {
        self.all.retain(|it| it.carries_volumes(program));
    }
}

impl System for Spawns {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    fn key(&self, key: &mut Key) {
        let Self { all: _, last_serial: _ } = self;
        let program = key.program;
        key.count(self.carriers(program).count());
        for Spawned { id: _, serial: _, template, level, spent, prop } in self.carriers(program) {
            key.level(*level);
            (template, spent, prop.is_some()).hash(key);
            if let Some(Prop { of, purpose, rider }) = prop {
                key.match_id(Some(*of));
                (purpose, rider).hash(key);
            }
        }
    }

    fn save(&self, program: &Compiled, saved: &mut State) {
        let Self { all, last_serial } = self;
        saved.objects_spawned = *last_serial;
        for &Spawned { id: _, serial, template, level, ref spent, prop } in all {
            let (template, prop) = (program.id(template), prop.map(|prop| prop.save(program)));
            saved.spawned.push(save::Spawned {
                template,
                serial,
                prop,
                position: [0.0; 3],
                level: save::level(program, level),
            });
            saved.spent.extend(spent.iter().map(|hook| (hooks::address(&program.levels.hooks[*hook]), serial)));
        }
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, ended: &mut Vec<Event>) {
        let (program, spawns) = (finder.program, &mut *logic.spawns);
        spawns.last_serial = saved.objects_spawned;
        for save::Spawned { template: name, serial, prop, position: _, level } in &saved.spawned {
            let is_in_order = spawns.all.last().map_or(0, |it| it.serial) < *serial && *serial <= spawns.last_serial;
            if let Some(template) = finder.find(name)
                && is_in_order
            {
                let prop = prop.as_ref().and_then(|prop| Prop::restore(prop, finder));
                spawns.all.push(Spawned::new(program, template, *serial, finder.level(level), prop));
            } else {
                ended.push(Event::Despawned { object: CopyId { original: name, serial: *serial }.into() });
            }
        }
        for (address, copy) in &saved.spent {
            if let Some(hook) = hooks::find(address, finder) {
                logic.spend(program, hook, *copy);
            }
        }
    }

    fn is_among(&self, _: &Compiled, resources: &BTreeSet<Resource>) -> bool {
        resources.contains(&Resource::Carriers)
    }
}

impl Logic {
    /// The spawned objects' copies of their templates' volumes.
    pub fn copies(&self, program: &Compiled) -> impl Iterator<Item = Zone> {
        self.spawns.all.iter().flat_map(|spawned| {
            program.levels.carried[spawned.template].iter().map(|&volume| Zone { volume, copy: spawned.serial })
        })
    }
}

/// The level that something happens in: its source's, or else its player's, or else the start level.
pub fn level_at_hand(turn: &mut Turn, context: &Context) -> Ix<Level> {
    let program = turn.program;
    let of_source = context.source.as_ref().and_then(|source| match program.find::<Object>(source) {
        Some(placed) => Some(program.levels.objects[placed].level),
        None => audit::exempt(turn, |turn| Some(turn.logic.spawns.named(source)?.level)),
    });
    of_source.or_else(|| turn.logic.level(context.player?)).unwrap_or(program.levels.start)
}

pub fn spawn(
    turn: &mut Turn,
    template: Ix<Template>,
    (level, position): (Ix<Level>, [f32; 3]),
    prop: Option<Prop>,
) -> Arc<str> {
    if !turn.program.levels.carried[template].is_empty() {
        audit::write(turn, Resource::Carriers);
    }
    let object = audit::exempt(turn, |turn| {
        let spawns = &mut *turn.logic.spawns;
        spawns.last_serial += 1;
        spawns.all.push_mut(Spawned::new(turn.program, template, spawns.last_serial, level, prop)).id.clone()
    });
    let level = (level != turn.program.levels.start).then(|| turn.program.levels.level_id(level));
    turn.emit(Event::Spawned { object: object.clone(), template: turn.program.id(template), position, level });
    object
}

pub fn despawn(turn: &mut Turn, object: &Value) -> Result<(), Fault> {
    let spawned = audit::exempt(turn, |turn| turn.logic.spawns.named(object.as_object()?).cloned());
    let spawned = spawned.ok_or("there is no spawned object here to despawn")?;
    if spawned.carries_volumes(turn.program) {
        audit::write(turn, Resource::Carriers);
    }
    audit::exempt(turn, |turn| remove(turn, spawned.serial));
    Ok(())
}

pub fn remove(turn: &mut Turn, serial: u64) {
    let Some(position) = turn.logic.spawns.position(serial) else { return };
    players::empty_zones(turn, |zone| zone.copy == serial);
    turn.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Hook(_, firing) if firing.copy == serial));
    let object = turn.logic.spawns.all.remove(position).id;
    turn.emit(Event::Despawned { object: object.clone() });
    agents::forget_object(turn, &object);
}
