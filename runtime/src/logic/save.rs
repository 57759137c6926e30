//! Writes the logic's state down by ids.

use throughline_schemas::content::Scope;
use throughline_schemas::id::Kind;

use super::timers::Alarm;
use super::{Context, Instance, Logic};
use crate::Value;
use crate::program::{Block, Compiled, Hook, Ix, Occasion, Parameter, Role};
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
            saved_items: player.saved_items.as_ref().map(|counts| {
                program
                    .declared
                    .items
                    .iter()
                    .map(|(item, _)| program.id(item))
                    .zip(counts.iter().cloned().map(Kept))
                    .collect()
            }),
        });
        let spawned = self.spawned.iter().map(|spawned| save::Spawned {
            template: program.id(spawned.template),
            serial: spawned.serial,
            prop: spawned.prop.map(|prop| prop.save(program)),
            position: [0.0; 3],
        });
        let runs = self.runs.iter().map(|run| save::Run {
            id: run.id.0,
            timeline: program.id(run.timeline),
            lap_start: run.lap_start,
            only_for: run.only_for.map(|player| player.0),
            context: context(program, &program.timelines.all[run.timeline].parameters, &run.context),
            parent: run.parent.map(|parent| parent.0),
            then: run.then.as_ref().and_then(|(block, context)| deferred(program, *block, context)),
            openings: Vec::new(),
        });
        let spent =
            program.levels.hooks.iter().map(|(hook, _)| (hook, 0)).filter(|(hook, _)| self.is_spent(program, *hook, 0));
        let spent_copies = self.spawned.iter().flat_map(|it| it.spent.iter().map(|hook| (*hook, it.serial)));
        let open_files = self.screens.iter().map(|(terminal, file)| {
            Address::new(Kind::File, &program.id(*terminal), &program.levels.files(*terminal)[file.position()].id)
        });

        let mut state = State {
            renames: program.renames.clone(),
            now: self.now,
            started: self.started,
            dice: self.dice.0,
            runs_started: self.runs_started,
            objects_spawned: self.objects_spawned,
            ending: self.ending.map(|ending| program.id(ending)),
            world: settings(program, Scope::World, &self.world),
            spent: spent.chain(spent_copies).map(|(hook, copy)| (address(&program.levels.hooks[hook]), copy)).collect(),
            players: players.collect(),
            machines: self.instances.iter().map(|instance| machine(program, instance)).collect(),
            matches_opened: self.matches_opened,
            matches: self.matches.iter().map(|game| game.save(program)).collect(),
            queue: self.queue.iter().map(|queued| queued.save(program)).collect(),
            spawned: spawned.collect(),
            runs: runs.collect(),
            timers: self.timers.iter().filter_map(|timer| Some((timer.due, alarm(program, &timer.alarm)?))).collect(),
            canvases: self.canvases.iter().map(|(object, canvas)| (program.id(*object), canvas.clone())).collect(),
            open_files: open_files.collect(),
            agents: self.save_agents(program),
            connections: self.connections.iter().map(|pair| pair.map(|evidence| program.id(evidence))).collect(),
            pins: self.pins.iter().map(|(evidence, at)| (program.id(*evidence), *at)).collect(),
            ..State::new()
        };
        self.save_dialogue(program, &mut state);
        state
    }
}

pub(super) fn settings(program: &Compiled, scope: Scope, values: &[Value]) -> Vec<save::Setting> {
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
            Role::Spent => return None,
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

fn address(hook: &Hook) -> Address {
    let kind = if matches!(hook.on, Occasion::Volume(..)) { Kind::Hook } else { Kind::Interaction };
    Address::new(kind, &hook.owner, &hook.id)
}

fn machine(program: &Compiled, instance: &Instance) -> save::Machine {
    let (machine, state) = (program.machines.get(instance.graph), instance.at(program));
    save::Machine {
        of: Address::new(instance.graph.parts().0, "", &machine.id),
        owner: instance.owner.map(|player| player.0),
        state: state.id.clone(),
        entered: instance.entered,
        counts: state.tasks.iter().map(|task| task.id.clone()).zip(instance.counts.iter().copied()).collect(),
        completed: instance.completed,
        context: context(program, &machine.parameters, &instance.context),
        then: instance.then.as_ref().and_then(|(block, context)| deferred(program, *block, context)),
        playing: instance.playing.map(|run| run.0),
        replies: instance.replies.iter().map(|(reply, by)| (program.id(*reply), by.map(|it| it.0))).collect(),
        used: instance.used.iter().map(|object| program.id(*object)).collect(),
        cloned: instance.cloned,
    }
}

pub(super) fn context(program: &Compiled, declared: &[Parameter], context: &Context) -> save::Context {
    let names = declared.iter().map(|it| it.id.clone());
    save::Context {
        player: context.player.map(|player| player.0),
        source: context.source.clone(),
        instance: context.instance.map(|id| id.0),
        host: context.host.map(|host| {
            let agent = &program.agents.all[host.agent].content;
            (agent.id.shared(), host.bay.map(|bay| agent.bays[bay].id.shared()))
        }),
        parameters: names.zip(context.parameters.iter().cloned().map(Kept)).collect(),
    }
}

/// The timeline or the flow whose parameters the effects of that owner have: their kind, and its id.
pub(super) fn parameters_of(owner: &Address) -> Option<(Kind, &str)> {
    match owner.kind()? {
        Kind::Timeline => Some((Kind::Parameter, &owner.id)),
        Kind::Track => Some((Kind::Parameter, owner.within())),
        Kind::Flow => Some((Kind::FlowParameter, &owner.id)),
        Kind::FlowState => Some((Kind::FlowParameter, owner.within())),
        _ => None,
    }
}

/// The parameters of an owner that is named as it is today.
pub(super) fn declared<'a>(program: &'a Compiled, owner: &Address) -> &'a [Parameter] {
    let found = parameters_of(owner).and_then(|(kind, id)| match kind {
        Kind::Parameter => program.find(id).map(|timeline| &program.timelines.all[timeline].parameters),
        _ => program.find(id).map(|flow| &program.machines.flows[flow].parameters),
    });
    found.map_or(&[], Vec::as_slice)
}

fn deferred(program: &Compiled, block: Ix<Block>, held: &Context) -> Option<(save::Effects, save::Context)> {
    let own = program.deferred.iter().find(|it| it.block == block)?;
    let siblings = || program.deferred.iter().filter(|it| it.owner == own.owner);
    let (rank, of) = (siblings().position(|it| it.block == block)?, siblings().count());
    let effects = save::Effects { owner: own.owner.clone(), fingerprint: own.fingerprint, rank, of };
    Some((effects, context(program, declared(program, &own.owner), held)))
}

fn alarm(program: &Compiled, alarm: &Alarm) -> Option<save::Alarm> {
    Some(match alarm {
        // It follows from when its state was entered, and so takes an edited time.
        Alarm::Wake(_) => return None,
        // It is set again from what the agent waits for.
        Alarm::Agent(_) => return None,
        Alarm::Run(run) => save::Alarm::Run(run.0),
        Alarm::Effects(block, held) => deferred(program, *block, held).map(|it| save::Alarm::Effects(it.0, it.1))?,
        Alarm::Cooldown(timeline, player) => {
            save::Alarm::Cooldown { timeline: program.id(*timeline), player: player.map(|player| player.0) }
        }
        Alarm::Hook(wait, firing) => {
            let hook = address(&program.levels.hooks[firing.hook]);
            let (player, instance) = (firing.player.map(|player| player.0), firing.instance.map(|id| id.0));
            save::Alarm::Hook { wait: *wait, hook, copy: firing.copy, player, instance }
        }
        Alarm::Match(id, clock) => save::Alarm::Match(id.0, clock.save(program)),
        Alarm::Vote(minigame) => save::Alarm::Vote(program.id(*minigame)),
    })
}
