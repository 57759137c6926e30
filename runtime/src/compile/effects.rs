//! Compiles effects: one arm for each.

use std::mem;

use throughline_schemas::Time;
use throughline_schemas::content::{Effect, Phase, ValueType};
use throughline_schemas::expression::Operator;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{Site, Step};

use super::{Compiler, entries, entries_at};
use crate::program::{Access, Expr, InventoryOp, MatchOp, Op, Purpose, QueueOp, Refit, Resource};

impl Compiler<'_> {
    pub fn effects(&mut self, effects: &[Effect], site: &Site) -> Vec<Op> {
        entries_at(site, effects).filter_map(|(site, effect)| self.noted_effect(effect, site)).collect()
    }

    /// Notes whether this one effect needs a player, which its list's record tells only of them all.
    pub fn noted_effect(&mut self, effect: &Effect, site: Site) -> Option<Op> {
        let earlier = mem::take(&mut self.access.needs_player);
        let op = self.effect(effect, &site);
        self.program.needing_player.extend(self.access.needs_player.then_some(site));
        self.access.needs_player |= earlier;
        op
    }

    fn effect(&mut self, effect: &Effect, site: &Site) -> Option<Op> {
        let payload = &site.join(Step::PAYLOAD);
        Some(match effect {
            Effect::RaiseSignal(signal) => {
                Op::Signal { signal: self.resolve_to_write(signal, payload)?, reverted: false }
            }
            Effect::RevertSignal(signal) => {
                Op::Signal { signal: self.resolve_to_write(signal, payload)?, reverted: true }
            }
            Effect::RunTimeline { timeline, root, arguments, then } => {
                let then = (!then.is_empty()).then(|| self.later_block(then, &site.join("then")));
                Op::Run { call: self.call(timeline, root, arguments, site)?, then }
            }
            Effect::StopTimeline(timeline) => Op::Stop(self.resolve_to_write(timeline, payload)?),
            Effect::SetVariable { variable, to } => {
                let slot = self.resolve_to_write(variable, &site.join("variable"))?;
                Op::Set(slot, self.expression(to, &site.join("to"), self.slot_type(slot)?)?)
            }
            Effect::AddTag(tag) => Op::Set(self.resolve_to_write(tag, payload)?, Expr::constant(true)),
            Effect::RemoveTag(tag) => Op::Set(self.resolve_to_write(tag, payload)?, Expr::constant(false)),
            Effect::GiveItem { item, count } | Effect::TakeItem { item, count } => {
                let item = self.resolve(item, &site.join("item"))?;
                let operator =
                    if matches!(effect, Effect::GiveItem { .. }) { Operator::Add } else { Operator::Subtract };
                let carried = Expr::Slot(self.read(item));
                Op::Set(self.write(item), Expr::binary(operator, carried, Expr::constant(i64::from(*count))))
            }
            Effect::StartQuest(quest) => Op::StartQuest(self.resolve_to_write(quest, payload)?),
            Effect::RunFlow { flow, arguments, then } => {
                let then = (!then.is_empty()).then(|| self.later_block(then, &site.join("then")));
                let flow = self.resolve_to_write(flow, &site.join("flow"))?;
                let arguments = entries(site, "arguments", arguments)
                    .filter_map(|(site, argument)| self.argument(&argument.parameter, &argument.value, &site));
                Op::RunFlow { flow, arguments: arguments.collect(), then }
            }
            Effect::Talk(section) => {
                self.program.talks = true;
                Op::Talk(self.resolve_to_write(section, payload)?)
            }
            Effect::Evaluate(expression) => {
                Op::Evaluate(self.typed_expression(&expression.0, 0..expression.0.len(), payload)?.0)
            }
            Effect::StartMission(mission) => {
                let mission = self.resolve_to_write(mission, payload)?;
                self.free(mission);
                Op::StartMission(mission)
            }
            Effect::CheatMission(mission) => {
                self.access.writes.insert(Resource::Hands);
                Op::Cheat(self.resolve_to_write(mission, payload)?)
            }
            Effect::SendPlayers(poses) => self.operand(poses, payload, ValueType::Object).map(|it| self.send(it))?,
            Effect::LockDoor(door) => Op::Set(self.resolve_to_write(door, payload)?, Expr::constant(true)),
            Effect::UnlockDoor(door) => Op::Set(self.resolve_to_write(door, payload)?, Expr::constant(false)),
            Effect::EnableVolume(volume) => Op::Set(self.resolve_to_write(volume, payload)?, Expr::constant(true)),
            Effect::DisableVolume(volume) => Op::Set(self.resolve_to_write(volume, payload)?, Expr::constant(false)),
            Effect::EnableTagged(tag) => self.switch_tagged(tag, true, payload)?,
            Effect::DisableTagged(tag) => self.switch_tagged(tag, false, payload)?,
            Effect::Teleport(spawn_point) => {
                let spawn_point = self.resolve(spawn_point, payload)?;
                self.moves_players();
                self.access.needs_player = true;
                Op::Teleport(spawn_point)
            }
            Effect::Release => {
                self.access.writes.insert(Resource::Hands);
                self.access.needs_player = true;
                Op::Release
            }
            Effect::PlaySound(sound) => {
                self.resolve(sound, payload).map(|_| Op::Sound { sound: sound.shared(), gain: 1.0 })?
            }
            Effect::CallScript { script, arguments } => self.script(script, arguments, site)?,
            Effect::Spawn { template, position, into } => {
                let into = into.as_ref().and_then(|into| {
                    self.require_start_effect(site)?;
                    self.object_parameter(into, &site.join("into"))
                });
                let template = self.resolve(template, &site.join("template"))?;
                self.access.writes.extend(self.program.carried[template].first().map(|_| Resource::Carriers));
                Op::Spawn { template, position: position.0, into }
            }
            Effect::Despawn(parameter) => {
                let parameter = self.object_parameter(parameter, payload)?;
                self.despawn(Expr::Parameter(parameter))
            }
            Effect::DespawnSource => self.despawn(Expr::Source),
            Effect::SetParameter { parameter, to } => {
                self.require_start_effect(site)?;
                let (position, wanted) = self.parameter(parameter, &site.join("parameter"))?;
                Op::SetParameter(position, wanted, self.operand(to, &site.join("to"), wanted)?)
            }
            Effect::If { condition, then, otherwise } => {
                let then = self.effects(then, &site.join("then"));
                let otherwise = self.effects(otherwise, &site.join("otherwise"));
                let test = self.condition(condition, &site.join("condition"))?;
                self.program.branch_conditions.push((site.join("condition"), test.clone()));
                Op::If(test, then, otherwise)
            }
            Effect::After { delay, effects } => {
                let block = self.later_block(effects, &site.join("effects"));
                self.require_duration(*delay, site.join("delay"))?;
                Op::After(*delay, block)
            }
            Effect::EndGame(ending) => Op::End(self.resolve_to_write(ending, payload)?),
            Effect::Tell { agent, effects } => {
                let ops = self.effects(effects, &site.join("effects"));
                Op::Tell(self.resolve(agent, &site.join("agent"))?, ops)
            }
            Effect::Attach { agent, bay, part } => {
                let (part, agent) = (
                    self.resolve_if_given(part, &site.join("part")),
                    self.resolve_to_write(agent, &site.join("agent"))?,
                );
                Op::Refit(agent, Refit::Part(self.resolve(bay, &site.join("bay"))?.position(), part?))
            }
            Effect::SetCore { agent, core } => {
                let core = self.resolve_if_given(core, &site.join("core"));
                Op::Refit(self.resolve_to_write(agent, &site.join("agent"))?, Refit::Core(core?))
            }
            Effect::Repair(agent) => Op::Refit(self.resolve_to_write(agent, payload)?, Refit::Repair),
            Effect::Wake(agent) => Op::Refit(self.resolve_to_write(agent, payload)?, Refit::Awake(true)),
            Effect::Sleep(agent) => Op::Refit(self.resolve_to_write(agent, payload)?, Refit::Awake(false)),
            Effect::PickUp | Effect::PutDown => {
                self.access.writes.insert(Resource::Carried);
                Op::Carry(*effect == Effect::PickUp)
            }
            Effect::Noise { loudness } => Op::Noise(*loudness),
            Effect::JoinMinigameQueue(minigame) => QueueOp::Join(self.resolve(minigame, payload)?).recorded(self),
            Effect::LeaveMinigameQueue => QueueOp::Leave.recorded(self),
            Effect::VoteForMap(map) => {
                QueueOp::Vote(self.map(None, map, payload).map(|_| map.trim().into())?).recorded(self)
            }
            Effect::StartQueuedMinigame(minigame) => QueueOp::Launch(self.resolve(minigame, payload)?).recorded(self),
            Effect::StartMinigame { minigame, map } => {
                let minigame = self.resolve(minigame, &site.join("minigame"))?;
                let map = if map.is_empty() { None } else { Some(self.map(Some(minigame), map, &site.join("map"))?) };
                QueueOp::Open(minigame, map).recorded(self)
            }
            Effect::SetMinigamePhase(phase) => {
                self.require(
                    *phase != Phase::WaitingForPlayers,
                    payload.clone(),
                    "a match never goes back to waiting",
                )?;
                MatchOp::SetPhase(*phase).recorded(self)
            }
            Effect::EndMinigame { winner } => MatchOp::End(self.winner(winner, &site.join("winner"))?).recorded(self),
            Effect::ResetMinigame => MatchOp::SetPhase(Phase::Resetting).recorded(self),
            Effect::SetRound(by) => MatchOp::Round(self.adjustment(by, payload)?).recorded(self),
            Effect::ForEachPlayer(effects) => {
                let (ops, access) = self.recording(|this| this.effects(effects, payload));
                self.access.include(&Access { needs_player: false, ..access });
                MatchOp::ForEachPlayer(ops).recorded(self)
            }
            Effect::AssignTeam { team } => {
                MatchOp::AssignTeam(self.resolve_if_given(team, &site.join("team"))?).recorded(self)
            }
            Effect::SetPlayerStatus(status) => MatchOp::Status(*status).recorded(self),
            Effect::ModifyScore { of, by } => {
                let (of, by) = (self.whom(of, &site.join("of")), self.adjustment(by, &site.join("by")));
                MatchOp::Score(of?, by?).recorded(self)
            }
            Effect::AwardKillScore { points } => MatchOp::Kill(*points).recorded(self),
            Effect::ResetScores => MatchOp::ResetScores.recorded(self),
            Effect::ModifyLives(by) => MatchOp::Lives(self.adjustment(by, payload)?).recorded(self),
            Effect::ModifyCounter { counter, by } => self.modify_counter(counter, by, site)?,
            Effect::StartTimer(timer) | Effect::StopTimer(timer) => {
                let running = matches!(effect, Effect::StartTimer(_));
                MatchOp::Timer { timer: self.resolve(timer, payload)?, running }.recorded(self)
            }
            Effect::SetObjectiveStatus { objective, status } => {
                MatchOp::ObjectiveStatus(self.resolve(objective, &site.join("objective"))?, *status).recorded(self)
            }
            Effect::ModifyObjectiveProgress { objective, by } => {
                let (objective, by) =
                    (self.resolve(objective, &site.join("objective")), self.adjustment(by, &site.join("by")));
                MatchOp::ObjectiveProgress(objective?, by?).recorded(self)
            }
            Effect::SetSpawnPoint { of, spawn_point } => {
                let (of, at) = (self.whom(of, &site.join("of")), self.resolve(spawn_point, &site.join("spawn_point")));
                MatchOp::SpawnPoint(of?, at?).recorded(self)
            }
            Effect::RespawnPlayer => MatchOp::Respawn.recorded(self),
            Effect::SendMinigameMessage { to, text } => {
                MatchOp::Message(self.whom(to, &site.join("to"))?, text.as_str().into()).recorded(self)
            }
            Effect::SaveInventory => self.inventory(InventoryOp::Save),
            Effect::RestoreInventory => self.inventory(InventoryOp::Restore),
            Effect::ClearInventory => self.inventory(InventoryOp::Clear),
            Effect::SpawnItem { item, count, template, at } => {
                let purpose = self.resolve(item, &site.join("item")).map(|item| Purpose::Pickup(item, *count));
                self.prop(template, at, purpose, site)?
            }
            Effect::SpawnNpc { template, at, team } => {
                let purpose = self.resolve_if_given(team, &site.join("team")).map(Purpose::Npc);
                self.prop(template, at, purpose, site)?
            }
            Effect::MountPlayer { template, at } => self.prop(template, at, Some(Purpose::Mount), site)?,
            Effect::PlaceBlocks { volume, block } => {
                let block = Some(block.trim()).filter(|block| !block.is_empty()).map(Into::into);
                MatchOp::Blocks(self.resolve(volume, &site.join("volume"))?, block).recorded(self)
            }
        })
    }

    pub fn moves_players(&mut self) {
        self.access.writes.insert(Resource::Positions);
        self.program.teleports = true;
    }

    fn switch_tagged(&mut self, tag: &str, on: bool, site: &Site) -> Option<Op> {
        let volumes: Vec<_> = self.program.tagged(tag).collect();
        if volumes.is_empty() && !self.project.may_hide(tag) {
            let known = self.program.volumes.values().flat_map(|it| &it.tags).map(String::as_str);
            let problem = Problem::new(Code::UNKNOWN_REFERENCE, site.clone(), format!("no volume is tagged `{tag}`"));
            self.problems.push(problem.suggesting(tag, known));
            return None;
        }
        let switches = volumes.into_iter().map(|volume| Op::Set(self.write(volume), Expr::constant(on))).collect();
        Some(Op::If(Expr::constant(true), switches, Vec::new()))
    }

    /// Which object goes is known only at run time, so it may be any that carries a volume.
    fn despawn(&mut self, object: Expr) -> Op {
        self.access.writes.extend(self.program.carried.values().flatten().next().map(|_| Resource::Carriers));
        Op::Despawn(object)
    }

    pub fn require_duration(&mut self, duration: Time, site: Site) -> Option<()> {
        self.require(duration >= Time::ZERO, site, "a time cannot be negative")
    }

    /// Parameters are fixed once tracks start, so only start effects that apply at once may set them.
    fn require_start_effect(&mut self, site: &Site) -> Option<()> {
        let deferred = |outer| {
            matches!(
                self.project.get(&outer),
                Some(Effect::After { .. } | Effect::RunTimeline { .. } | Effect::RunFlow { .. })
            )
        };
        let allowed = site.path.first() == Some(&"on_start".into()) && !site.ancestors().any(deferred);
        self.require(allowed, site.clone(), "only a timeline's start effects can set its parameters")
    }
}
