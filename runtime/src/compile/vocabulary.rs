//! Compiles conditions and effects: one arm for each.

use std::mem;

use throughline_schemas::Time;
use throughline_schemas::content::{
    Argument, Condition, Effect, Literal, Object, Operand, Script, Timeline, ValueType,
};
use throughline_schemas::expression::Operator;
use throughline_schemas::id::{Id, Named};
use throughline_schemas::problem::{Code, suggestion};
use throughline_schemas::site::{Site, Step};

use super::expression::{BOOL, Type, wrong_count};
use super::{Compiler, entries, entries_at};
use crate::Value;
use crate::program::{Access, Block, Call, Deferred, Expr, Graph, Guard, Ix, Op, Resource};
use crate::save::{Address, fingerprint};

impl Compiler<'_> {
    pub fn recording<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> (T, Access) {
        let outer = mem::take(&mut self.access);
        let compiled = compile(self);
        let inner = mem::replace(&mut self.access, outer);
        (compiled, inner)
    }

    pub fn guard(&mut self, condition: &Condition, site: &Site) -> Ix<Guard> {
        self.guard_of(site, |this| this.condition(condition, site))
    }

    pub fn guard_of(&mut self, site: &Site, compile: impl FnOnce(&mut Self) -> Option<Expr>) -> Ix<Guard> {
        let (expr, access) = self.recording(compile);
        let guard = Guard { cause: self.cause(site), expr: expr.unwrap_or(Expr::constant(false)), access };
        self.program.guards.push(guard)
    }

    pub fn block(&mut self, effects: &[Effect], site: &Site) -> Ix<Block> {
        self.block_of(site, |this| this.effects(effects, site))
    }

    pub fn block_of(&mut self, site: &Site, compile: impl FnOnce(&mut Self) -> Vec<Op>) -> Ix<Block> {
        let (ops, access) = self.recording(compile);
        let block = Block { cause: self.cause(site), ops, access };
        self.program.blocks.push(block)
    }

    /// A block that the one being compiled sets up for later.
    fn later_block(&mut self, effects: &[Effect], site: &Site) -> Ix<Block> {
        let block = self.block(effects, site);
        self.access.include(&self.program.blocks[block].access);
        let owner = Address::around(self.project, site);
        self.program.deferred.push(Deferred { block, owner, fingerprint: fingerprint(effects) });
        block
    }

    fn condition(&mut self, condition: &Condition, site: &Site) -> Option<Expr> {
        let payload = &site.join(Step::PAYLOAD);
        Some(match condition {
            Condition::Expression(expression) => self.expression(expression, payload, BOOL)?,
            Condition::HasTag(tag) => Expr::Slot(self.resolve_to_read(tag, payload)?),
            Condition::HasItem { item, count } => {
                let carried = Expr::Slot(self.resolve_to_read(item, &site.join("item"))?);
                Expr::binary(Operator::GreaterOrEqual, carried, Expr::constant(i64::from(*count)))
            }
            Condition::QuestAt { quest, node } => Expr::At(
                Graph::Quest(self.resolve_to_read(quest, &site.join("quest"))?),
                self.resolve_state(node, &site.join("node"))?,
            ),
            Condition::FlowAt { flow, state } => Expr::At(
                Graph::Flow(self.resolve_to_read(flow, &site.join("flow"))?),
                self.resolve_state(state, &site.join("state"))?,
            ),
            Condition::MissionAt { mission, stage } => {
                Expr::At(Graph::Mission(self.mission_with(mission, *stage, site)?), (*stage).into())
            }
            Condition::MissionReached { mission, stage } => {
                Expr::Reached(self.mission_with(mission, *stage, site)?, *stage)
            }
            Condition::DoorLocked(door) => Expr::Slot(self.resolve_to_read(door, payload)?),
            Condition::Holding(object) => self.resolve(object, payload).map(|object| self.holding(object))?,
            Condition::All(conditions) => Expr::All(self.conditions(conditions, payload)),
            Condition::Any(conditions) => Expr::Any(self.conditions(conditions, payload)),
            Condition::Not(condition) => Expr::Not(Box::new(self.condition(condition, payload)?)),
        })
    }

    pub fn holding(&mut self, object: Ix<Object>) -> Expr {
        self.access.reads.insert(Resource::Hands);
        self.access.needs_player = true;
        Expr::Holding(object)
    }

    fn conditions(&mut self, conditions: &[Condition], site: &Site) -> Vec<Expr> {
        entries_at(site, conditions).filter_map(|(site, condition)| self.condition(condition, &site)).collect()
    }

    pub fn effects(&mut self, effects: &[Effect], site: &Site) -> Vec<Op> {
        entries_at(site, effects).filter_map(|(site, effect)| self.effect(effect, &site)).collect()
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
                let position = self.resolve(spawn_point, payload).and_then(|index| self.content(index))?.position.0;
                self.access.writes.insert(Resource::Positions);
                self.access.needs_player = true;
                self.program.teleports = true;
                Op::Teleport { spawn_point: spawn_point.shared(), position }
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
                Op::If(self.condition(condition, &site.join("condition"))?, then, otherwise)
            }
            Effect::After { delay, effects } => {
                let block = self.later_block(effects, &site.join("effects"));
                self.require_duration(*delay, site.join("delay"))?;
                Op::After(*delay, block)
            }
            Effect::EndGame(ending) => Op::End(self.resolve_to_write(ending, payload)?),
        })
    }

    fn switch_tagged(&mut self, tag: &str, on: bool, site: &Site) -> Option<Op> {
        let volumes: Vec<_> = self.program.tagged(tag).collect();
        if volumes.is_empty() && self.project.broken.is_empty() {
            let hint = suggestion(tag, self.program.volumes.values().flat_map(|it| &it.tags).map(String::as_str));
            return self.report(Code::UNKNOWN_REFERENCE, site.clone(), format!("no volume is tagged `{tag}`{hint}"));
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

    pub fn parameter<T: Named>(&mut self, id: &Id<T>, site: &Site) -> Option<(usize, ValueType)> {
        let position = self.resolve(id, site)?.position();
        let namespace = self.program.names.namespace_of_reference(self.project, site, T::KIND);
        Some((position, self.parameter_type(&namespace, position)?))
    }

    pub fn object_parameter<T: Named>(&mut self, id: &Id<T>, site: &Site) -> Option<usize> {
        let (position, found) = self.parameter(id, site)?;
        self.require_type(found, ValueType::Object, site).map(|()| position)
    }

    pub fn require_type(&mut self, found: ValueType, wanted: ValueType, site: &Site) -> Option<()> {
        let (found, wanted) = (Type::Plain(found), Type::Plain(wanted));
        if found.fits(wanted) {
            Some(())
        } else {
            self.report(Code::TYPE_MISMATCH, site.clone(), self.mismatch(found, wanted))
        }
    }

    pub fn literal(&mut self, literal: &Literal, site: &Site) -> Option<Value> {
        if let Literal::Object(object) = literal
            && !object.is_empty()
        {
            self.resolve(object, &site.join(Step::PAYLOAD))?;
        }
        Some(Value::from_literal(literal))
    }

    pub fn operand(&mut self, operand: &Operand, site: &Site, wanted: ValueType) -> Option<Expr> {
        let payload = &site.join(Step::PAYLOAD);
        match operand {
            Operand::Value(literal) => {
                self.require_type(literal.value_type(), wanted, payload)?;
                self.literal(literal, payload).map(Expr::Constant)
            }
            Operand::Expression(expression) => self.expression(expression, payload, Type::Plain(wanted)),
            Operand::Source => self.require_type(ValueType::Object, wanted, site).map(|()| Expr::Source),
        }
    }

    pub fn script(&mut self, script: &Id<Script>, arguments: &[Operand], site: &Site) -> Option<Op> {
        let index = self.resolve(script, &site.join("script"))?;
        let takes = self.program.scripts[index].takes.clone();
        if takes.len() != arguments.len() {
            return self.report(
                Code::TYPE_MISMATCH,
                site.join("arguments"),
                wrong_count(script, takes.len(), arguments.len()),
            );
        }
        let given = entries(site, "arguments", arguments).zip(takes);
        let compiled: Vec<_> = given.map(|((site, operand), wanted)| self.operand(operand, &site, wanted)).collect();
        Some(Op::Script(index, compiled.into_iter().collect::<Option<_>>()?))
    }

    pub fn call(
        &mut self,
        timeline: &Id<Timeline>,
        root: &Option<Id<Object>>,
        arguments: &[Argument],
        site: &Site,
    ) -> Option<Call> {
        let root = self.resolve_optional(root, &site.join("root"));
        let timeline = self.resolve_to_write(timeline, &site.join("timeline"))?;
        let arguments = entries(site, "arguments", arguments)
            .filter_map(|(site, argument)| self.argument(&argument.parameter, &argument.value, &site));
        Some(Call { timeline, root, arguments: arguments.collect() })
    }

    fn argument<T: Named>(&mut self, parameter: &Id<T>, value: &Operand, site: &Site) -> Option<(usize, Expr)> {
        let (position, wanted) = self.parameter(parameter, &site.join("parameter"))?;
        Some((position, self.operand(value, &site.join("value"), wanted)?))
    }
}
