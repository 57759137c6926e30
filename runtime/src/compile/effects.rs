//! Compiles effects: one arm for each.

use throughline_schemas::content::{Effect, Phase, ValueType};
use throughline_schemas::expression::Operator;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{Site, Step};

use super::expression::INT;
use super::{Compiler, entries, entries_at, match_vocabulary, operands, scripts};
use crate::program::{EarlyEnd, Expr, InventoryOp, MatchOp, Op, Purpose, QueueOp, Refit};

impl Compiler<'_> {
    pub fn effects(&mut self, effects: &[Effect], site: &Site) -> Vec<Op> {
        entries_at(site, effects).filter_map(|(site, effect)| self.noted_effect(effect, site)).collect()
    }

    /// Notes whether this one effect needs a player, which its list's record tells only of them all.
    pub fn noted_effect(&mut self, effect: &Effect, site: Site) -> Option<Op> {
        let op = compile_effect(self, effect, &site)?;
        if self.access_of(|recorder| recorder.op(&op)).needs_player {
            self.program.sources.needing_player.insert(site);
        }
        Some(op)
    }
}

fn compile_effect(compiler: &mut Compiler, effect: &Effect, site: &Site) -> Option<Op> {
    let payload = &site.join(Step::PAYLOAD);
    Some(match effect {
        Effect::RaiseSignal(signal) => Op::Signal { signal: compiler.resolve(signal, payload)?, reverted: false },
        Effect::RevertSignal(signal) => Op::Signal { signal: compiler.resolve(signal, payload)?, reverted: true },
        Effect::RunTimeline { timeline, root, arguments, then } => {
            let then = (!then.is_empty()).then(|| compiler.later_block(then, &site.join("then")));
            Op::Run { call: operands::compile_call(compiler, timeline, root, arguments, site)?, then }
        }
        Effect::StopTimeline(timeline) => Op::Stop(compiler.resolve(timeline, payload)?),
        Effect::SetVariable { variable, to } => {
            let slot = compiler.resolve_slot(variable, &site.join("variable"))?;
            Op::Set(slot, compiler.expression(to, &site.join("to"), compiler.slot_type(slot)?)?)
        }
        Effect::AddTag(tag) => Op::Set(compiler.resolve_slot(tag, payload)?, Expr::constant(true)),
        Effect::RemoveTag(tag) => Op::Set(compiler.resolve_slot(tag, payload)?, Expr::constant(false)),
        Effect::GiveItem { item, count, amount } | Effect::TakeItem { item, count, amount } => {
            let item = compiler.resolve_slot(item, &site.join("item"))?;
            let operator = if matches!(effect, Effect::GiveItem { .. }) { Operator::Add } else { Operator::Subtract };
            let count = match amount {
                Some(amount) => compiler.expression(amount, &site.join("amount"), INT)?,
                None => Expr::constant(i64::from(*count)),
            };
            Op::Set(item, Expr::binary(operator, Expr::Slot(item), count))
        }
        Effect::StartQuest(quest) => Op::StartQuest(compiler.resolve(quest, payload)?),
        Effect::FailQuest(quest) => Op::EndQuest(compiler.resolve(quest, payload)?, EarlyEnd::Failed),
        Effect::AbandonQuest(quest) => Op::EndQuest(compiler.resolve(quest, payload)?, EarlyEnd::Abandoned),
        Effect::RunFlow { flow, arguments, then } => {
            let then = (!then.is_empty()).then(|| compiler.later_block(then, &site.join("then")));
            let flow = compiler.resolve(flow, &site.join("flow"))?;
            let arguments = entries(site, "arguments", arguments).filter_map(|(site, argument)| {
                operands::compile_argument(compiler, &argument.parameter, &argument.value, &site)
            });
            Op::RunFlow { flow, arguments: arguments.collect(), then }
        }
        Effect::Talk(section) => Op::Talk(compiler.resolve(section, payload)?),
        Effect::EndTalk => Op::EndTalk,
        Effect::Remark(section) => Op::Remark(compiler.resolve(section, payload)?),
        Effect::Evaluate(expression) => compiler.evaluation(expression, payload)?,
        Effect::Apply { rule_set, arguments } => compiler.apply(rule_set, arguments, site)?,
        Effect::ShowObject(object) | Effect::HideObject(object) => {
            let object = compiler.resolve(object, payload)?;
            Op::Set(compiler.shown_flag(object), Expr::constant(matches!(effect, Effect::ShowObject(_))))
        }
        Effect::RemoveObject(object) => {
            let object = compiler.resolve(object, payload)?;
            Op::Set(compiler.present_flag(object), Expr::constant(false))
        }
        Effect::MoveObject { object, to } => compiler.move_object(object, to, site)?,
        Effect::SpawnPrefab { spawner, at } => compiler.spawn_prefab(spawner, at, site)?,
        Effect::StartMission(mission) => Op::StartMission(compiler.resolve(mission, payload)?),
        Effect::CheatMission(mission) => Op::Cheat(compiler.resolve(mission, payload)?),
        Effect::SendPlayers(poses) => {
            Op::SendPlayers(operands::compile_operand(compiler, poses, payload, ValueType::Object)?)
        }
        Effect::LockDoor(door) => Op::Set(compiler.resolve_slot(door, payload)?, Expr::constant(true)),
        Effect::UnlockDoor(door) => Op::Set(compiler.resolve_slot(door, payload)?, Expr::constant(false)),
        Effect::EnableVolume(volume) => Op::Set(compiler.resolve_slot(volume, payload)?, Expr::constant(true)),
        Effect::DisableVolume(volume) => Op::Set(compiler.resolve_slot(volume, payload)?, Expr::constant(false)),
        Effect::EnableTagged(tag) => switch_tagged(compiler, tag, true, payload)?,
        Effect::DisableTagged(tag) => switch_tagged(compiler, tag, false, payload)?,
        Effect::Teleport(spawn_point) => Op::Teleport(compiler.resolve(spawn_point, payload)?),
        Effect::Release => Op::Release,
        Effect::SetCheckpoint(spawn_point) => {
            let position = compiler.resolve(spawn_point, payload)?.position();
            Op::Set(compiler.checkpoint_slot(), Expr::constant(position as i64))
        }
        Effect::ReturnToCheckpoint => Op::Return(Expr::Slot(compiler.checkpoint_slot())),
        Effect::PlaySound(sound) => {
            compiler.resolve(sound, payload).map(|it| Op::Sound { sound: compiler.program.id(it), gain: 1.0 })?
        }
        Effect::CallScript { script, arguments, with } => {
            scripts::compile_call(compiler, script, arguments, with, site)?
        }
        Effect::Spawn { template, position, into } => {
            let into = into.as_ref().and_then(|into| {
                require_start_effect(compiler, site)?;
                operands::resolve_object_parameter(compiler, into, &site.join("into"))
            });
            let template = compiler.resolve(template, &site.join("template"))?;
            Op::Spawn { template, position: position.0, into }
        }
        Effect::Despawn(parameter) => {
            Op::Despawn(Expr::Parameter(operands::resolve_object_parameter(compiler, parameter, payload)?))
        }
        Effect::DespawnSource => Op::Despawn(Expr::Source),
        Effect::SetParameter { parameter, to } => {
            require_start_effect(compiler, site)?;
            let (position, wanted) = operands::resolve_parameter(compiler, parameter, &site.join("parameter"))?;
            Op::SetParameter(position, wanted, operands::compile_operand(compiler, to, &site.join("to"), wanted)?)
        }
        Effect::If { condition, then, otherwise } => {
            let then = compiler.effects(then, &site.join("then"));
            let otherwise = compiler.effects(otherwise, &site.join("otherwise"));
            let test = compiler.condition(condition, &site.join("condition"))?;
            compiler.program.sources.branch_conditions.push((site.join("condition"), test.clone()));
            Op::If(test, then, otherwise)
        }
        Effect::After { delay, effects } => {
            let block = compiler.later_block(effects, &site.join("effects"));
            compiler.require_duration(*delay, site.join("delay"))?;
            Op::After(*delay, block)
        }
        Effect::EndGame(ending) => Op::End(compiler.resolve(ending, payload)?),
        Effect::Tell { agent, effects } => {
            let ops = compiler.effects(effects, &site.join("effects"));
            Op::Tell(compiler.resolve(agent, &site.join("agent"))?, ops)
        }
        Effect::Attach { agent, bay, part } => {
            let (part, agent) =
                (compiler.resolve_if_given(part, &site.join("part")), compiler.resolve(agent, &site.join("agent"))?);
            Op::Refit(agent, Refit::Part(compiler.resolve(bay, &site.join("bay"))?.position(), part?))
        }
        Effect::SetCore { agent, core } => {
            let core = compiler.resolve_if_given(core, &site.join("core"));
            Op::Refit(compiler.resolve(agent, &site.join("agent"))?, Refit::Core(core?))
        }
        Effect::Repair(agent) => Op::Refit(compiler.resolve(agent, payload)?, Refit::Repair),
        Effect::Wake(agent) => Op::Refit(compiler.resolve(agent, payload)?, Refit::Awake(true)),
        Effect::Sleep(agent) => Op::Refit(compiler.resolve(agent, payload)?, Refit::Awake(false)),
        Effect::PickUp => Op::Carry(true),
        Effect::PutDown => Op::Carry(false),
        Effect::Noise { loudness } => Op::Noise(*loudness),
        Effect::JoinMinigameQueue(minigame) => Op::Queue(QueueOp::Join(compiler.resolve(minigame, payload)?)),
        Effect::LeaveMinigameQueue => Op::Queue(QueueOp::Leave),
        Effect::VoteForMap(map) => Op::Queue(QueueOp::Vote(
            match_vocabulary::resolve_map(compiler, None, map, payload).map(|_| map.trim().into())?,
        )),
        Effect::StartQueuedMinigame(minigame) => Op::Queue(QueueOp::Launch(compiler.resolve(minigame, payload)?)),
        Effect::StartMinigame { minigame, map } => {
            let minigame = compiler.resolve(minigame, &site.join("minigame"))?;
            let map = if map.is_empty() {
                None
            } else {
                Some(match_vocabulary::resolve_map(compiler, Some(minigame), map, &site.join("map"))?)
            };
            Op::Queue(QueueOp::Open(minigame, map))
        }
        Effect::SetMinigamePhase(phase) => {
            compiler.require(
                *phase != Phase::WaitingForPlayers,
                payload.clone(),
                "a match never goes back to waiting",
            )?;
            Op::Match(MatchOp::SetPhase(*phase))
        }
        Effect::EndMinigame { winner } => {
            Op::Match(MatchOp::End(match_vocabulary::compile_winner(compiler, winner, &site.join("winner"))?))
        }
        Effect::ResetMinigame => Op::Match(MatchOp::SetPhase(Phase::Resetting)),
        Effect::SetRound(by) => Op::Match(MatchOp::Round(match_vocabulary::compile_adjustment(compiler, by, payload)?)),
        Effect::ForEachPlayer(effects) => Op::Match(MatchOp::ForEachPlayer(compiler.effects(effects, payload))),
        Effect::AssignTeam { team } => {
            Op::Match(MatchOp::AssignTeam(compiler.resolve_if_given(team, &site.join("team"))?))
        }
        Effect::SetPlayerStatus(status) => Op::Match(MatchOp::Status(*status)),
        Effect::ModifyScore { of, by } => {
            let (of, by) = (
                match_vocabulary::compile_whom(compiler, of, &site.join("of")),
                match_vocabulary::compile_adjustment(compiler, by, &site.join("by")),
            );
            Op::Match(MatchOp::Score(of?, by?))
        }
        Effect::AwardKillScore { points } => Op::Match(MatchOp::Kill(*points)),
        Effect::ResetScores => Op::Match(MatchOp::ResetScores),
        Effect::ModifyLives(by) => {
            Op::Match(MatchOp::Lives(match_vocabulary::compile_adjustment(compiler, by, payload)?))
        }
        Effect::ModifyCounter { counter, by } => match_vocabulary::modify_counter(compiler, counter, by, site)?,
        Effect::StartTimer(timer) | Effect::StopTimer(timer) => {
            let running = matches!(effect, Effect::StartTimer(_));
            Op::Match(MatchOp::Timer { timer: compiler.resolve(timer, payload)?, running })
        }
        Effect::SetObjectiveStatus { objective, status } => {
            Op::Match(MatchOp::ObjectiveStatus(compiler.resolve(objective, &site.join("objective"))?, *status))
        }
        Effect::ModifyObjectiveProgress { objective, by } => {
            let (objective, by) = (
                compiler.resolve(objective, &site.join("objective")),
                match_vocabulary::compile_adjustment(compiler, by, &site.join("by")),
            );
            Op::Match(MatchOp::ObjectiveProgress(objective?, by?))
        }
        Effect::SetSpawnPoint { of, spawn_point } => {
            let (of, at) = (
                match_vocabulary::compile_whom(compiler, of, &site.join("of")),
                compiler.resolve(spawn_point, &site.join("spawn_point")),
            );
            Op::Match(MatchOp::SpawnPoint(of?, at?))
        }
        Effect::RespawnPlayer => Op::Match(MatchOp::Respawn),
        Effect::SendMinigameMessage { to, text } => Op::Match(MatchOp::Message(
            match_vocabulary::compile_whom(compiler, to, &site.join("to"))?,
            compiler.worded(text, &site.join("text")),
        )),
        Effect::SaveInventory => Op::Inventory(InventoryOp::Save),
        Effect::RestoreInventory => Op::Inventory(InventoryOp::Restore),
        Effect::ClearInventory => Op::Inventory(InventoryOp::Clear),
        Effect::SpawnItem { item, count, template, at } => {
            let purpose = compiler.resolve(item, &site.join("item")).map(|item| Purpose::Pickup(item, *count));
            match_vocabulary::compile_prop(compiler, template, at, purpose, site)?
        }
        Effect::SpawnNpc { template, at, team } => {
            let purpose = compiler.resolve_if_given(team, &site.join("team")).map(Purpose::Npc);
            match_vocabulary::compile_prop(compiler, template, at, purpose, site)?
        }
        Effect::MountPlayer { template, at } => {
            match_vocabulary::compile_prop(compiler, template, at, Some(Purpose::Mount), site)?
        }
        Effect::PlaceBlocks { volume, block } => {
            let block = Some(block.trim()).filter(|block| !block.is_empty()).map(Into::into);
            Op::Match(MatchOp::Blocks(compiler.resolve(volume, &site.join("volume"))?, block))
        }
    })
}

fn switch_tagged(compiler: &mut Compiler, tag: &str, on: bool, site: &Site) -> Option<Op> {
    let volumes: Vec<_> = compiler.program.levels.tagged(tag).collect();
    if volumes.is_empty() && !compiler.project.may_hide(tag) {
        let known = compiler.program.levels.volumes.values().flat_map(|it| &it.tags).map(String::as_str);
        let problem = Problem::new(Code::UNKNOWN_REFERENCE, site.clone(), format!("no volume is tagged `{tag}`"));
        compiler.problems.push(problem.suggesting(tag, known));
        return None;
    }
    let switches = volumes.into_iter().map(|volume| Op::Set(compiler.slot(volume), Expr::constant(on))).collect();
    Some(Op::If(Expr::constant(true), switches, Vec::new()))
}

/// Parameters are fixed once tracks start, so only start effects that apply at once may set them.
fn require_start_effect(compiler: &mut Compiler, site: &Site) -> Option<()> {
    compiler.require(compiler.in_start_effects, site.clone(), "only a timeline's start effects can set its parameters")
}
