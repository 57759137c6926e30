//! Checks the game's inputs and hands them to the logic.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use throughline_schemas::content::{Colour, Level, Object, Verb};
use throughline_schemas::id::Named;
use throughline_schemas::problem::suggestion;

use super::Session;
use crate::logic::devices::Mark;
use crate::logic::dialogue::remarks;
use crate::logic::machines::{flows, missions, quests, signals};
use crate::logic::players::inventory;
use crate::logic::runs::Start;
use crate::logic::{Context, Fault, Turn, agents, boards, dialogue, matches, players, runs, values};
use crate::program::{Ix, Parameter, Refit};
use crate::protocol::{Action, Given, MISBUILT};
use crate::save::Progress;
use crate::{Event, Input, InputError, Oracle, Output, PlayerId, Receipt, Value};

impl Session {
    /// Tells the session what happened. All that follows from it at this instant is among the outputs on return.
    pub fn apply(&mut self, input: Input) -> Result<Receipt, InputError> {
        self.apply_with(input, &mut ())
    }

    /// As [`apply`](Self::apply), for content that calls the game's own functions.
    pub fn apply_with(&mut self, input: Input, oracle: &mut dyn Oracle) -> Result<Receipt, InputError> {
        if self.tape.is_running() {
            return self.apply_on_tape(input, oracle);
        }
        if !self.comes_before_play(&input) {
            self.catch_up(oracle);
        } else if let Action::Set { variable, value: Given(value), .. } = input.action {
            return self.set_before_play(&variable, value).map(|()| Receipt::default()).map_err(InputError);
        }
        // Nearly every input is a step, so that goes the short way.
        if let Input { action: Action::Walk { player, to }, bystander: None, is_misbuilt: false } = &input {
            self.travel(self.seat(*player).map_err(InputError)?, position(*to).map_err(InputError)?, true, oracle);
            self.recheck(oracle);
            return Ok(Receipt::default());
        }
        let receipt = self.accept(input, oracle).map_err(InputError)?;
        self.recheck(oracle);
        Ok(receipt)
    }

    /// Such an input does not start the game, so that all that starts with it sees the value.
    fn comes_before_play(&self, input: &Input) -> bool {
        !self.logic.has_started()
            && matches!(&input.action, Action::Set { variable, .. } if self.program.0.is_set_before_play(variable))
    }

    fn set_before_play(&mut self, variable: &str, value: Value) -> Result<(), String> {
        let slot = &self.program.0.slots[self.program.0.declared.variables[self.find(variable)?]];
        let value = slot.domain.admit(value).map_err(|wanted| format!("`{variable}` takes {wanted}"))?;
        self.logic.values_mut(None)[slot.offset] = value.clone();
        let event = Event::Variable { variable: slot.name.clone(), player: None, arena: None, value };
        self.outputs.push(Output::plain(event, self.now()));
        Ok(())
    }

    fn accept(&mut self, input: Input, oracle: &mut dyn Oracle) -> Result<Receipt, String> {
        let Input { mut action, bystander, is_misbuilt } = input;
        if let Some(player) = action.by().map_or(bystander, |by| *by) {
            self.require_player(player)?;
        }
        if is_misbuilt {
            return Err(MISBUILT.into());
        }
        match action {
            Action::Join { player, at, level } => {
                let level = level.map_or(Ok(self.program.0.levels.start), |level| self.find(&level))?;
                self.join(player, level, at, None, oracle)?;
            }
            Action::Rejoin { player, at, progress, level } => {
                let level = level.map_or(Ok(self.program.0.levels.start), |level| self.find(&level))?;
                self.join(player, level, at, Some(Progress::read(&progress)?), oracle)?;
            }
            Action::Leave { player } => {
                self.require_player(player)?;
                self.settled(oracle, |turn| players::leave(turn, player));
                self.space.remove(player);
            }
            Action::Walk { player, to } => self.travel(self.seat(player)?, position(to)?, true, oracle),
            Action::Teleport { player, to, level } => {
                let (seat, to) = (self.seat(player)?, position(to)?);
                let level = level.map(|level| self.find(&level)).transpose()?.or(self.logic.destination(player));
                self.teleport(seat, level.unwrap_or_default(), to, oracle);
            }
            Action::Restage { by } => self.restage(by),
            Action::Pose { object, position: at, rotation: turn } => {
                self.space.pose(self.find(&object)?, position(at)?, turn.map(rotation).transpose()?);
                self.stale |= !self.program.0.levels.noticing.is_empty();
            }
            Action::Click { player, object } => self.handle(player, &object, Verb::Click, oracle)?,
            Action::Push { player, object } => self.handle(player, &object, Verb::Push, oracle)?,
            Action::UseOn { player, object } => self.handle(player, &object, Verb::Use, oracle)?,
            Action::Grab { player, object, at } => self.grab(player, &object, at, oracle)?,
            Action::Release { player } => self.handle_held(player, Verb::Release, oracle)?,
            Action::Throw { player } => self.handle_held(player, Verb::Throw, oracle)?,
            Action::Paint { player, object, at, radius } => {
                self.mark_surface(player, &object, Mark { at, radius }, false, oracle)?;
            }
            Action::Erase { player, object, at, radius } => {
                self.mark_surface(player, &object, Mark { at, radius }, true, oracle)?;
            }
            Action::Open { player, terminal, file } => self.show_file(player, &terminal, Some(&file), oracle)?,
            Action::Close { player, terminal } => self.show_file(player, &terminal, None, oracle)?,
            Action::Signal { signal, by } => {
                let signal = self.find(&signal)?;
                self.settled(oracle, |turn| signals::raise(turn, signal, false, by));
            }
            Action::Set { variable, value: Given(value), by } => {
                let slot = self.program.0.declared.variables[self.find(&variable)?];
                self.attempt(oracle, |turn| values::assign(turn, slot, value, &Context::of(by)))?;
            }
            Action::Give { player, item, count } => self.add_items(player, &item, count.into(), oracle)?,
            Action::Take { player, item, count } => self.add_items(player, &item, -i64::from(count), oracle)?,
            Action::AddTag { tag, by } => self.set_tag(&tag, true, by, oracle)?,
            Action::RemoveTag { tag, by } => self.set_tag(&tag, false, by, oracle)?,
            Action::Abandon { quest, by } => {
                let quest = self.find(&quest)?;
                self.attempt(oracle, |turn| quests::give_up(turn, quest, by))?;
            }
            Action::Run { timeline: id, root, parameters, by } => {
                let timeline = self.find(&id)?;
                let context =
                    self.bind(&id, &self.program.0.timelines.all[timeline].parameters, by, root, parameters)?;
                let start = Start::new(timeline, context);
                return Ok(Receipt { run: self.settled(oracle, |turn| runs::start(turn, start)) });
            }
            Action::Stop { run } => {
                self.attempt(oracle, |turn| {
                    if runs::stop(turn, run) { Ok(()) } else { Err("that run has ended already".into()) }
                })?;
            }
            Action::Skip { run } => self.attempt(oracle, |turn| runs::skip(turn, run))?,
            Action::Pause { run } => self.attempt(oracle, |turn| runs::pause(turn, run, true))?,
            Action::Resume { run } => self.attempt(oracle, |turn| runs::pause(turn, run, false))?,
            Action::Seek { run, to } => self.attempt(oracle, |turn| runs::seek(turn, run, to))?,
            Action::RunFlow { flow: id, root, parameters, by } => {
                let flow = self.find(&id)?;
                let context = self.bind(&id, &self.program.0.machines.flows[flow].parameters, by, root, parameters)?;
                self.settled(oracle, |turn| flows::run(turn, flow, context, None));
            }
            Action::Reply { reply, by } => {
                let reply = self.find(&reply)?;
                self.settled(oracle, |turn| flows::give_reply(turn, reply, by));
            }
            Action::Cheat { mission, by } => {
                let mission = self.cheatable(&mission, by)?;
                self.settled(oracle, |turn| missions::cheat(turn, mission, by));
            }
            Action::Jump { graph, node, by } => self.jump_to(&graph, node.as_deref(), by, oracle)?,
            Action::Talk { section, by } => {
                let section = self.find(&section)?;
                self.attempt(oracle, |turn| dialogue::start_for_the_game(turn, section, by))?;
            }
            Action::EndTalk { by } => {
                self.attempt(oracle, |turn| dialogue::end(turn, by).ok_or("no conversation is under way".into()))?;
            }
            Action::Remark { section, by } => {
                let section = self.find(&section)?;
                self.attempt(oracle, |turn| remarks::ask(turn, section, &Context::of(by)))?;
            }
            Action::Next { by } => self.attempt(oracle, |turn| dialogue::respond(turn, by, None))?,
            Action::Choose { position, by } => {
                self.attempt(oracle, |turn| dialogue::respond(turn, by, Some(position as usize)))?
            }
            Action::Select { selection } => self.logic.dialogue.select_by(selection),
            Action::Sense { agent, sensor, what, at } => self.report_sensed(&agent, &sensor, what, at, oracle)?,
            Action::Finish { agent, success } => {
                let agent = self.find(&agent)?;
                self.attempt(oracle, |turn| agents::finish_action(turn, agent, success))?;
            }
            Action::Tell { agent, fact, value: Given(value) } => self.tell_agent(&agent, &fact, value, oracle)?,
            Action::Attach { agent, bay, part } => self.attach(&agent, &bay, part.as_deref(), oracle)?,
            Action::SetCore { agent, core } => {
                let (agent, core) = (self.find(&agent)?, core.map(|core| self.find(&core)).transpose()?);
                self.settled(oracle, |turn| agents::apply_refit(turn, agent, Refit::Core(core)));
            }
            Action::Connect { a, b, by } => self.tie(&a, &b, true, by, oracle)?,
            Action::Disconnect { a, b, by } => self.tie(&a, &b, false, by, oracle)?,
            Action::MoveEvidence { evidence, to, by } => {
                position([to[0], to[1], 0.0])?;
                let evidence = self.find(&evidence)?;
                self.attempt(oracle, |turn| boards::move_evidence(turn, evidence, to, by))?;
            }
            Action::Queue { player, minigame } => {
                self.require_player(player)?;
                let minigame = self.find(&minigame)?;
                self.attempt(oracle, |turn| matches::enqueue(turn, player, minigame))?;
            }
            Action::Withdraw { player } => self.attempt(oracle, |turn| matches::withdraw(turn, player, true))?,
            Action::Vote { player, map } => {
                self.require_ballot(player, &map)?;
                self.attempt(oracle, |turn| matches::vote(turn, player, &map))?;
            }
            Action::Hit { player, victim } => self.attempt(oracle, |turn| matches::hit(turn, player, victim))?,
        }
        Ok(Receipt::default())
    }

    fn join(
        &mut self,
        player: PlayerId,
        level: Ix<Level>,
        at: [f32; 3],
        progress: Option<Progress>,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        self.require_seat(player)?;
        let at = position(at)?;
        self.sweep(self.now());
        self.space.put(player, level, at);
        self.settled(oracle, |turn| players::join(turn, player, level, progress));
        self.relight(player, Colour::default().0, (level, at));
        self.travel(self.seat(player)?, at, false, oracle);
        Ok(())
    }

    fn add_items(&mut self, player: PlayerId, item: &str, count: i64, oracle: &mut dyn Oracle) -> Result<(), String> {
        self.require_player(player)?;
        let item = self.find(item)?;
        self.attempt(oracle, |turn| inventory::add(turn, player, item, count))
    }

    fn set_tag(
        &mut self,
        tag: &str,
        present: bool,
        by: Option<PlayerId>,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        let slot = self.program.0.declared.tags[self.find(tag)?];
        self.attempt(oracle, |turn| values::assign(turn, slot, present.into(), &Context::of(by)))
    }

    fn teleport(&mut self, seat: usize, level: Ix<Level>, to: Vec3, oracle: &mut dyn Oracle) {
        self.sweep(self.now());
        let (player, from) = self.logic.players.located(seat);
        if level == from {
            self.turn(oracle, |turn| players::arrive(turn, player, level));
        } else {
            let light = self.lighting(player);
            self.passes.retain(|(passed, _)| *passed != player);
            self.space.put(player, level, to);
            self.settled(oracle, |turn| players::arrive(turn, player, level));
            self.relight(player, light, (level, to));
        }
        self.travel(seat, to, false, oracle);
    }

    pub(super) fn settled<T>(&mut self, oracle: &mut dyn Oracle, act: impl FnOnce(&mut Turn) -> T) -> T {
        self.turn(oracle, |turn| {
            let result = act(turn);
            turn.settle();
            result
        })
    }

    /// What an effect would pass over is an error in an input.
    pub(super) fn attempt(
        &mut self,
        oracle: &mut dyn Oracle,
        act: impl FnOnce(&mut Turn) -> Result<(), Fault>,
    ) -> Result<(), String> {
        self.turn(oracle, |turn| act(turn).map(|()| turn.settle())).map_err(|fault| match fault {
            Fault::Error(message) => message,
            Fault::Ignored(reason) => reason.into(),
            Fault::PlayerLeft => "that player is not in the game".into(),
        })
    }

    pub(super) fn find<T: Named>(&self, id: &str) -> Result<Ix<T>, String> {
        self.program.0.find(id).ok_or_else(|| {
            let known = self.program.0.names.all(&T::KIND.into()).iter().map(|known| &*known.name);
            format!("there is no {} called `{id}`{}", T::KIND.noun(), suggestion(id, known))
        })
    }

    pub(super) fn require_player(&self, player: PlayerId) -> Result<(), String> {
        self.seat(player).map(drop)
    }

    #[inline]
    fn seat(&self, player: PlayerId) -> Result<usize, String> {
        self.logic.players.seat(player).ok_or_else(|| format!("{player} is not in the game"))
    }

    fn require_seat(&self, player: PlayerId) -> Result<(), String> {
        let most = self.program.0.players.as_ref().map_or(1, |players| *players.end());
        if self.logic.has_player(player) {
            Err(format!("{player} is in the game already"))
        } else if self.logic.players().len() >= most as usize {
            Err(format!("the game is full: the project's max_players is {most}"))
        } else {
            Ok(())
        }
    }

    pub(super) fn require_object(&self, id: &str) -> Result<(), String> {
        if self.logic.spawns.named(id).is_some() { Ok(()) } else { self.find::<Object>(id).map(drop) }
    }

    fn bind(
        &self,
        callee: &str,
        declared: &[Parameter],
        player: Option<PlayerId>,
        root: Option<Arc<str>>,
        arguments: Option<BTreeMap<Arc<str>, Given>>,
    ) -> Result<Context, String> {
        if let Some(root) = &root {
            self.require_object(root)?;
        }
        let mut parameters: Vec<_> = declared.iter().map(|parameter| parameter.default.clone()).collect();
        for (name, Given(value)) in arguments.unwrap_or_default() {
            let position = declared.iter().position(|parameter| parameter.id == name);
            let position = position.ok_or_else(|| format!("`{callee}` has no parameter called `{name}`"))?;
            let wanted = declared[position].value_type;
            parameters[position] =
                value.into_type(wanted).ok_or_else(|| format!("`{name}` takes {}", wanted.noun()))?;
            if let Some(object) = parameters[position].as_object() {
                self.require_object(object)?;
            }
        }
        Ok(Context { player, source: root, parameters: parameters.into(), ..Context::default() })
    }
}

pub(super) fn rotation(parts: [f32; 4]) -> Result<Quat, String> {
    // Dividing a unit quaternion by its length could change its last digits with every save.
    let unit = Some(Vec4::from(parts)).filter(|it| it.is_normalized()).or_else(|| Vec4::from(parts).try_normalize());
    unit.map(Quat::from_vec4).ok_or_else(|| "a rotation must be a finite quaternion that is not 0".into())
}

#[inline]
pub(super) fn position(parts: [f32; 3]) -> Result<Vec3, String> {
    Some(Vec3::from(parts)).filter(|position| position.is_finite()).ok_or_else(|| "a position must be finite".into())
}
