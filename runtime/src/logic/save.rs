//! Writes the logic's state down by ids.

use throughline_schemas::content::{self, Scope};
use throughline_schemas::id::Kind;

use super::timers::Alarm;
use super::{Context, Logic};
use crate::Value;
use crate::program::{Block, Compiled, Hook, Ix, Occasion, Role};
use crate::save::{self, Address, Kept, State};

impl Logic {
    /// Positions and tracks are left for the session to fill in.
    pub(crate) fn save(&self, program: &Compiled) -> State {
        let players = self.players.iter().map(|player| save::Player {
            id: player.id.0,
            position: [0.0; 3],
            values: settings(program, Scope::Player, &player.values),
            inside: player.inside.iter().map(|zone| (program.id(zone.volume), zone.copy)).collect(),
            held: player.held.map(|held| program.id(held)),
        });
        let quests = program.quests.values().zip(self.quests.values()).filter_map(|(machine, quest)| {
            let state = &machine.states[quest.node?];
            let counts = state.tasks.iter().map(|task| task.id.clone()).zip(quest.counts.iter().copied());
            Some(save::Quest { id: machine.id.clone(), node: state.id.clone(), counts: counts.collect() })
        });
        let spawned = self.spawned.iter().map(|spawned| save::Spawned {
            template: program.id(spawned.template),
            serial: spawned.serial,
            position: [0.0; 3],
        });
        let runs = self.runs.iter().map(|run| save::Run {
            id: run.id.0,
            timeline: program.id(run.timeline),
            lap_start: run.lap_start,
            context: context(program, Some(run.timeline), &run.context),
            only_for: run.only_for.map(|player| player.0),
            parent: run.parent.map(|parent| parent.0),
            then: run.then.as_ref().and_then(|(block, context)| deferred(program, *block, context)),
            openings: Vec::new(),
        });
        let spent =
            program.hooks.iter().map(|(hook, _)| (hook, 0)).filter(|(hook, _)| self.is_spent(program, *hook, 0));
        let spent_copies = self.spawned.iter().flat_map(|it| it.spent.iter().map(|hook| (*hook, it.serial)));
        let open_files = self.screens.iter().map(|(terminal, file)| {
            Address::new(Kind::File, &program.id(*terminal), &program.files(*terminal)[file.position()].id)
        });

        State {
            renames: program.renames.clone(),
            now: self.now,
            started: self.started,
            dice: self.dice.0,
            runs_started: self.runs_started,
            objects_spawned: self.objects_spawned,
            ending: self.ending.map(|ending| program.id(ending)),
            world: settings(program, Scope::World, &self.world),
            spent: spent.chain(spent_copies).map(|(hook, copy)| (address(&program.hooks[hook]), copy)).collect(),
            players: players.collect(),
            quests: quests.collect(),
            spawned: spawned.collect(),
            runs: runs.collect(),
            timers: self.timers.iter().filter_map(|timer| Some((timer.due, alarm(program, &timer.alarm)?))).collect(),
            canvases: self.canvases.iter().map(|(object, canvas)| (program.id(*object), canvas.clone())).collect(),
            open_files: open_files.collect(),
            ..State::new()
        }
    }
}

fn settings(program: &Compiled, scope: Scope, values: &[Value]) -> Vec<save::Setting> {
    let changed = program.slots.iter().filter(|(_, slot)| slot.scope == scope && values[slot.offset] != slot.initial);
    let settings = changed.filter_map(|(index, slot)| {
        let kind = match slot.role {
            Role::Variable => Kind::Variable,
            Role::Tag => Kind::Tag,
            Role::Item => Kind::Item,
            Role::Lock => Kind::Door,
            Role::Enabled(_) => Kind::Volume,
            Role::Spent => return None,
        };
        let case_of = program.enum_slots.iter().find(|(it, _)| *it == index).map(|(_, of)| program.id(*of));
        Some(save::Setting {
            of: Address::new(kind, "", &slot.name),
            value: Kept(values[slot.offset].clone()),
            case_of,
        })
    });
    settings.collect()
}

fn address(hook: &Hook) -> Address {
    let kind = if matches!(hook.on, Occasion::Volume(..)) { Kind::Hook } else { Kind::Interaction };
    Address::new(kind, &hook.owner, &hook.id)
}

fn context(program: &Compiled, timeline: Option<Ix<content::Timeline>>, context: &Context) -> save::Context {
    let names = timeline.iter().flat_map(|it| &program.timelines[*it].parameters).map(|it| it.id.clone());
    save::Context {
        player: context.player.map(|player| player.0),
        source: context.source.clone(),
        parameters: names.zip(context.parameters.iter().cloned().map(Kept)).collect(),
    }
}

/// The id of the timeline whose parameters the effects of that owner have, if they are a timeline's.
pub(super) fn timeline_of(owner: &Address) -> Option<&str> {
    match owner.kind()? {
        Kind::Timeline => Some(&owner.id),
        Kind::Track => Some(owner.within()),
        _ => None,
    }
}

fn deferred(program: &Compiled, block: Ix<Block>, held: &Context) -> Option<(save::Effects, save::Context)> {
    let own = program.deferred.iter().find(|it| it.block == block)?;
    let siblings = || program.deferred.iter().filter(|it| it.owner == own.owner);
    let (rank, of) = (siblings().position(|it| it.block == block)?, siblings().count());
    let effects = save::Effects { owner: own.owner.clone(), fingerprint: own.fingerprint, rank, of };
    Some((effects, context(program, timeline_of(&own.owner).and_then(|id| program.find(id)), held)))
}

fn alarm(program: &Compiled, alarm: &Alarm) -> Option<save::Alarm> {
    Some(match alarm {
        Alarm::Run(run) => save::Alarm::Run(run.0),
        Alarm::Effects(block, held) => deferred(program, *block, held).map(|it| save::Alarm::Effects(it.0, it.1))?,
        Alarm::Cooldown(timeline, player) => {
            save::Alarm::Cooldown { timeline: program.id(*timeline), player: player.map(|player| player.0) }
        }
        Alarm::Hook(wait, firing) => {
            let hook = address(&program.hooks[firing.hook]);
            save::Alarm::Hook { wait: *wait, hook, copy: firing.copy, player: firing.player.0 }
        }
    })
}
