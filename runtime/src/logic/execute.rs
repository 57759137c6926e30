//! Carries out effects: one arm for each.

use std::sync::Arc;

use throughline_schemas::content::{Scope, SpawnPoint, Template};

use super::evaluate::Fault;
use super::timers::Alarm;
use super::turn::Happening;
use super::{Context, Host, Prop, Spawned, Start, Turn};
use crate::program::{Block, Call, Graph, Ix, Op, Resource, Role, Slot};
use crate::{AgentChange, Event, PlayerId, Value};

impl Turn<'_> {
    pub(super) fn run_block(&mut self, block: Ix<Block>, context: &mut Context) {
        let block = &self.program.blocks[block];
        self.cause = Some(&block.cause);
        self.actor = context.player.or(self.actor);
        self.because = context.because;
        self.execute_all(&block.ops, context);
    }

    pub(super) fn queue_block(&mut self, block: Ix<Block>, context: Context) {
        if !self.program.blocks[block].ops.is_empty() {
            self.pending.push_back(Happening::Effects(block, context));
        }
    }

    pub(super) fn execute_all(&mut self, ops: &[Op], context: &mut Context) {
        for op in ops {
            let skipped = self.logic.rehearsing
                && !matches!(op, Op::Spawn { .. } | Op::Despawn(_) | Op::SetParameter(..) | Op::If(..));
            if !skipped && let Err(fault) = self.execute(op, context) {
                self.report_fault(fault);
            }
        }
    }

    fn execute(&mut self, op: &Op, context: &mut Context) -> Result<(), Fault> {
        match op {
            Op::Set(slot, expr) => {
                let value = self.evaluate(expr, context)?;
                self.set(*slot, value, context)?;
            }
            Op::Signal { signal, reverted } => self.signal(*signal, *reverted, context.player),
            Op::Run { call, then } => {
                let start = Start { then: then.map(|then| (then, context.clone())), ..self.prepare(call, context)? };
                self.pending.push_back(Happening::Start(start));
            }
            // Queued, as starts are, so that the two keep their order.
            Op::Stop(timeline) => self.pending.push_back(Happening::StopAll(*timeline, self.because)),
            Op::Cue(timeline) => {
                let mut start =
                    self.prepare(&Call { timeline: *timeline, root: None, arguments: Vec::new() }, context)?;
                start.context.source.clone_from(&context.source);
                self.pending.push_back(Happening::Start(start));
            }
            Op::StartQuest(quest) => {
                self.instance(Graph::Quest(*quest), context)?;
                self.start_once(Graph::Quest(*quest), context.player);
            }
            Op::RunFlow { flow, arguments, then } => {
                let own = self.bind(&self.program.machines.flows[*flow].parameters, arguments, context)?;
                let own = Context { source: context.source.clone(), ..own };
                self.run_flow(*flow, own, then.map(|then| (then, context.clone())));
            }
            Op::Talk(section) => {
                self.pending.push_back(Happening::Talk(*section, Context { because: self.because, ..context.clone() }))
            }
            Op::Evaluate(expr) => self.evaluate_and_drop(expr, context)?,
            Op::StartMission(mission) => self.start_mission(*mission, context)?,
            Op::Cheat(mission) => {
                self.instance(Graph::Mission(*mission), context)?;
                self.cheat(*mission, context.player);
            }
            Op::CloneRoom(mission) => _ = self.clone_room(*mission),
            Op::Place(mission, at) => {
                let held = self.logic.held(self.involved(context)?);
                if let Some((position, held)) = self.instance(Graph::Mission(*mission), context)?.zip(held) {
                    self.place(position, held, *at);
                }
            }
            Op::Mark(mission, target) => {
                self.instance(Graph::Mission(*mission), context)?.into_iter().for_each(|it| self.mark(it, *target));
            }
            Op::SendPlayers(group) => {
                let group = self.evaluate(group, context)?;
                self.send_players(&group)?;
            }
            Op::Sound { sound, gain } => {
                self.emit_to(self.audience, Event::Sound { sound: sound.clone(), gain: *gain });
            }
            Op::Script(script, arguments) => {
                let script = &self.program.declared.scripts[*script];
                let arguments = self.evaluate_as(arguments, &script.takes, context)?;
                self.emit_to(self.audience, Event::Script { script: script.id.shared(), arguments });
            }
            Op::Spawn { template, position, into } => {
                let object = self.spawn(*template, *position, None);
                if let Some(into) = into {
                    Arc::make_mut(&mut context.parameters)[*into] = Value::Object(object);
                }
            }
            Op::Despawn(object) => {
                let object = self.evaluate(object, context)?;
                let spawned = self.logic.spawned.iter().find(|spawned| Some(&spawned.id) == object.as_object());
                self.remove_spawned(spawned.ok_or("there is no spawned object here to despawn")?.serial);
            }
            Op::Teleport(spawn_point) => self.teleport(self.involved(context)?, *spawn_point),
            Op::Release => self.let_go(self.involved(context)?, false),
            Op::SetParameter(parameter, wanted, expr) => {
                Arc::make_mut(&mut context.parameters)[*parameter] = self.evaluate_to(expr, *wanted, context)?;
            }
            Op::If(condition, then, otherwise) => {
                let branch = if self.evaluate(condition, context)?.is_true() { then } else { otherwise };
                self.execute_all(branch, context);
            }
            Op::After(delay, block) => {
                self.logic.timers.set(self.logic.now + *delay, Alarm::Effects(*block, context.clone()));
            }
            Op::End(ending) => {
                if self.logic.ending.is_none() {
                    self.logic.ending = Some(*ending);
                    self.emit(Event::Ending { ending: self.program.id(*ending) });
                }
            }
            Op::Tell(agent, ops) => {
                self.execute_all(ops, &mut Context { host: Some(Host { agent: *agent, bay: None }), ..context.clone() })
            }
            Op::Refit(agent, refit) => self.refit(*agent, *refit),
            Op::Carry(pick_up) => self.carry(self.host(context)?.agent, *pick_up)?,
            Op::Noise(loudness) => self.make_noise(*loudness, context)?,
            Op::Inventory(op) => self.handle_inventory(self.involved(context)?, *op),
            Op::Queue(op) => self.execute_on_queue(op, context)?,
            Op::Match(op) => self.execute_on_match(op, context)?,
        }
        Ok(())
    }

    pub(super) fn teleport(&mut self, player: PlayerId, to: Ix<SpawnPoint>) {
        let (spawn_point, position) = (self.program.id(to), self.program.levels.spawn_points[to]);
        self.emit(Event::Teleport { player, spawn_point, position, facing: None });
    }

    pub(super) fn spawn(&mut self, template: Ix<Template>, position: [f32; 3], prop: Option<Prop>) -> Arc<str> {
        self.logic.objects_spawned += 1;
        let spawned = Spawned::new(self.program, template, self.logic.objects_spawned, prop);
        let object = spawned.id.clone();
        self.logic.spawned.push(spawned);
        self.emit(Event::Spawned { object: object.clone(), template: self.program.id(template), position });
        object
    }

    pub(super) fn remove_spawned(&mut self, serial: u64) {
        let Some(position) = self.logic.carrier(serial) else { return };
        self.empty(|zone| zone.copy == serial);
        self.logic.timers.cancel(|timer| matches!(timer.alarm, Alarm::Hook(_, firing) if firing.copy == serial));
        let object = self.logic.spawned.remove(position).id;
        self.emit(Event::Despawned { object });
    }

    /// Sets a variable for the game.
    pub fn assign(&mut self, slot: Ix<Slot>, value: Value, context: &Context) -> Result<(), Fault> {
        self.actor = context.player;
        self.set(slot, value, context)
    }

    pub(super) fn set(&mut self, slot: Ix<Slot>, value: Value, context: &Context) -> Result<(), Fault> {
        let (resource, slot) = (Resource::Slot(slot), &self.program.slots[slot]);
        let value =
            slot.domain.admit(value).map_err(|wanted| Fault::Error(format!("`{}` takes {wanted}", slot.name)))?;
        if std::mem::replace(self.stored(slot, context)?, value.clone()) == value {
            return Ok(());
        }

        let (name, player, on) =
            (slot.name.clone(), context.player.filter(|_| slot.scope == Scope::Player), value.is_true());
        let game = (slot.scope == Scope::Instance).then(|| self.logic.match_at_hand(context)).flatten();
        let arena = game.map(|at| self.program.minigames.maps[self.logic.matches[at].map].arena.clone());
        match (slot.role, player, value) {
            (.., value) if let (Scope::Agent, Some(Host { agent, .. })) = (slot.scope, context.host) => {
                self.announce(agent, AgentChange::Believes { fact: name, value });
                self.logic.stir(agent, true);
            }
            (Role::Solved, ..) => self.emit(Event::Question { question: name, solved: on }),
            (Role::Won, ..) => self.emit(Event::BoardWon { board: name }),
            (Role::Variable, _, value) => self.emit(Event::Variable { variable: name, player, arena, value }),
            (Role::Tag, ..) => self.emit(Event::Tag { tag: name, player, arena, present: on }),
            (Role::Item, Some(player), Value::Int(count)) => self.emit(Event::Item { item: name, player, count }),
            (Role::Lock, ..) => self.emit(Event::Door { door: name, locked: on }),
            (Role::Enabled(volume), ..) => {
                self.emit(Event::Volume { volume: name, enabled: on });
                self.empty(|zone| zone.volume == volume);
            }
            (Role::Item | Role::Spent, ..) => {}
        }
        self.note_change(resource);
        Ok(())
    }
}
