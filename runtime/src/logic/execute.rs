//! Carries out effects: one arm for each.

use std::sync::Arc;

use super::agents::Host;
use super::dialogue::remarks;
use super::machines::{flows, missions, quests, signals};
use super::players::inventory;
use super::runs::Start;
use super::timers::Alarm;
use super::turn::Happening;
use super::{Context, Fault, Turn, agents, audit, hands, machines, matches, objects, players, runs, spawns, values};
use crate::program::{Block, Call, Graph, Ix, Op};
use crate::{Event, Value};

impl Turn<'_> {
    pub(super) fn run_block(&mut self, block: Ix<Block>, context: &mut Context) {
        let block = &self.program.blocks[block];
        self.cause = Some(&block.cause);
        self.actor = context.player.or(self.actor);
        self.because = context.because;
        audit::within(self, &block.access, |turn| turn.execute_all(&block.ops, context));
    }

    /// Runs the effects that follow from the last output.
    pub(super) fn run_blocks(&mut self, blocks: &[Ix<Block>], context: Context) {
        let mut context = Context { because: self.logic.traced, ..context };
        for block in blocks {
            self.run_block(*block, &mut context);
        }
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
                values::set(self, *slot, value, context)?;
            }
            Op::Signal { signal, reverted } => signals::raise(self, *signal, *reverted, context.player),
            Op::Run { call, then } => {
                let start =
                    Start { then: then.map(|then| (then, context.clone())), ..runs::prepare(self, call, context)? };
                self.pending.push_back(Happening::Start(start));
            }
            // Queued, as starts are, so that the two keep their order.
            Op::Stop(timeline) => self.pending.push_back(Happening::StopAll(*timeline, self.because)),
            Op::Cue(timeline) => {
                let mut start =
                    runs::prepare(self, &Call { timeline: *timeline, root: None, arguments: Vec::new() }, context)?;
                start.context.source.clone_from(&context.source);
                self.pending.push_back(Happening::Start(start));
            }
            Op::StartQuest(quest) => quests::start(self, *quest, context)?,
            Op::EndQuest(quest, end) => _ = quests::end_early(self, *quest, *end, context)?,
            Op::RunFlow { flow, arguments, then } => {
                let own = self.bind(&self.program.machines.flows[*flow].parameters, arguments, context)?;
                let own = Context { source: context.source.clone(), ..own };
                flows::run(self, *flow, own, then.map(|then| (then, context.clone())));
            }
            Op::Talk(section) => {
                self.pending.push_back(Happening::Talk(*section, Context { because: self.because, ..context.clone() }))
            }
            Op::EndTalk => self.pending.push_back(Happening::EndTalk(context.player, self.because)),
            Op::Remark(section) => remarks::ask(self, *section, context)?,
            Op::Evaluate(expr) => self.evaluate_and_drop(expr, context)?,
            Op::StartMission(mission) => missions::start(self, *mission, context)?,
            Op::Cheat(mission) => {
                machines::find_for(self, Graph::Mission(*mission), context)?;
                missions::cheat(self, *mission, context.player);
            }
            Op::CloneRoom(mission) => _ = missions::clone_room(self, *mission),
            Op::Place(mission, at) => missions::place_held(self, *mission, *at, context)?,
            Op::Mark(mission, target) => {
                if let Some(position) = machines::find_for(self, Graph::Mission(*mission), context)? {
                    missions::mark_used(self, position, *target);
                }
            }
            Op::SendPlayers(group) => {
                let group = self.evaluate(group, context)?;
                missions::send_players(self, &group)?;
            }
            Op::Sound { sound, gain } => {
                self.emit_to(self.audience, Event::Sound { sound: sound.clone(), gain: *gain, run: None });
            }
            Op::Script(script, arguments) => {
                let script = &self.program.declared.scripts[*script];
                let arguments = self.evaluate_as(arguments, &script.takes, context)?;
                let parameters = script.named(&arguments);
                self.emit_to(self.audience, Event::Script { script: script.id.clone(), arguments, parameters });
            }
            Op::Spawn { template, position, into } => {
                let level = spawns::level_at_hand(self, context);
                let object = spawns::spawn(self, *template, (level, *position), None);
                if let Some(into) = into {
                    Arc::make_mut(&mut context.parameters)[*into] = Value::Object(object);
                }
            }
            Op::Despawn(object) => {
                let object = self.evaluate(object, context)?;
                spawns::despawn(self, &object)?;
            }
            Op::Teleport(spawn_point) => players::teleport(self, self.involved(context)?, *spawn_point),
            Op::Return(spawn_point) => {
                let Value::Int(position @ 0..) = self.evaluate(spawn_point, context)? else {
                    return Err("this player has no checkpoint, and the start level has no entrance".into());
                };
                players::teleport(self, self.involved(context)?, Ix::new(position as usize));
            }
            Op::Move(object, to) => objects::move_to(self, *object, *to),
            Op::SpawnCopy(spawner, at) => objects::spawn_copy(self, *spawner, *at)?,
            Op::Release => hands::let_go(self, self.involved(context)?, false),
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
            Op::End(ending) => values::end_game(self, *ending),
            Op::Tell(agent, ops) => {
                self.execute_all(ops, &mut Context { host: Some(Host { agent: *agent, bay: None }), ..context.clone() })
            }
            Op::Refit(agent, refit) => agents::apply_refit(self, *agent, *refit),
            Op::Carry(pick_up) => agents::carry(self, agents::require_host(context)?.agent, *pick_up)?,
            Op::Noise(loudness) => agents::make_noise(self, *loudness, context)?,
            Op::Inventory(op) => inventory::handle(self, self.involved(context)?, *op),
            Op::Queue(op) => matches::execute_on_queue(self, op, context)?,
            Op::Match(op) => matches::execute(self, op, context)?,
        }
        Ok(())
    }
}
