//! Checks the game's inputs and hands them to the logic.

use std::sync::Arc;

use glam::Vec3;
use throughline_schemas::content::{Mission, Object};
use throughline_schemas::id::Named;
use throughline_schemas::problem::suggestion;

use super::Session;
use crate::input::Action;
use crate::logic::{Context, Fault, Start, Turn};
use crate::program::{Ix, Parameter};
use crate::{Input, InputError, Oracle, PlayerId, Receipt, Value};

impl Session {
    /// Tells the session what happened. All that follows from it at this instant is among the outputs on return.
    pub fn apply(&mut self, input: Input) -> Result<Receipt, InputError> {
        self.apply_with(input, &mut ())
    }

    /// As [`apply`](Self::apply), for content that calls the game's own functions.
    pub fn apply_with(&mut self, input: Input, oracle: &mut dyn Oracle) -> Result<Receipt, InputError> {
        self.catch_up(oracle);
        // Nearly every input is a step, so that goes the short way.
        if let Input { action: Action::Move { player, to, swept }, player: None, root: None, arguments } = &input
            && arguments.is_empty()
        {
            self.travel(self.seat(*player).map_err(InputError)?, position(*to).map_err(InputError)?, *swept, oracle);
            self.recheck(oracle);
            return Ok(Receipt::default());
        }
        let receipt = self.accept(input, oracle).map_err(InputError)?;
        self.recheck(oracle);
        Ok(receipt)
    }

    fn accept(&mut self, input: Input, oracle: &mut dyn Oracle) -> Result<Receipt, String> {
        let Input { action, player, root, arguments } = input;
        player.map_or(Ok(()), |player| self.require_player(player))?;
        if !matches!(action, Action::Run(_) | Action::RunFlow(_)) && (root.is_some() || !arguments.is_empty()) {
            return Err("only a run takes a root or parameters".into());
        }
        match action {
            Action::Join(player, at) => {
                let at = self.require_seat(player).and(position(at))?;
                self.space.add(player, at);
                self.settled(oracle, |turn| turn.join(player));
                self.relight(player, None, at);
                self.travel(self.seat(player)?, at, false, oracle);
            }
            Action::Leave(player) => {
                self.require_player(player)?;
                self.settled(oracle, |turn| turn.leave(player));
                self.space.remove(player);
            }
            Action::Move { player, to, swept } => self.travel(self.seat(player)?, position(to)?, swept, oracle),
            Action::Pose(object, at) => self.space.pose(self.find(&object)?, Some(position(at)?)),
            Action::Handle(player, handling) => {
                self.require_player(player)?;
                self.handle(player, handling, oracle)?;
            }
            Action::Signal(signal) => {
                let signal = self.find(&signal)?;
                self.settled(oracle, |turn| turn.signal(signal, false, player));
            }
            Action::Set(variable, value) => {
                let slot = self.program.0.variables[self.find(&variable)?];
                self.attempt(oracle, |turn| turn.assign(slot, value, &Context::of(player)))?;
            }
            Action::RunFlow(id) => {
                let flow = self.find(&id)?;
                let context = self.bind((&id, &self.program.0.flows[flow].parameters), player, root, arguments)?;
                self.settled(oracle, |turn| turn.run_flow(flow, context, None));
            }
            Action::Reply(reply) => {
                let reply = self.find(&reply)?;
                self.settled(oracle, |turn| turn.reply(reply, player));
            }
            Action::Cheat(mission) => {
                let mission = self.cheatable(&mission, player)?;
                self.settled(oracle, |turn| turn.cheat(mission, player));
            }
            Action::Agent(agent, report) => self.report(self.find(&agent)?, report, oracle)?,
            Action::Connect([a, b], connected) => {
                let pair = [self.find(&a)?, self.find(&b)?];
                self.attempt(oracle, |turn| turn.connect(pair, connected, player))?;
            }
            Action::Pin(evidence, to) => {
                let evidence = position([to[0], to[1], 0.0]).and(self.find(&evidence))?;
                self.attempt(oracle, |turn| turn.move_evidence(evidence, to, player))?;
            }
            Action::Talk(section) => {
                let section = self.find(&section)?;
                self.attempt(oracle, |turn| turn.talk(section, &Context::of(player), false))?;
            }
            Action::Respond(choice) => self.attempt(oracle, |turn| turn.respond(player, choice))?,
            Action::Select(selection) => self.logic.selection = Some(selection),
            Action::Jump(id, None)
                if let (None, Some(section)) = (self.program.0.find::<Mission>(&id), self.program.0.find(&id)) =>
            {
                self.attempt(oracle, |turn| turn.talk(section, &Context::of(player), true))?;
            }
            Action::Jump(graph, node) => {
                let (graph, state) = self.destination(&graph, node.as_deref(), player)?;
                self.settled(oracle, |turn| turn.jump(graph, state, player));
            }
            Action::Queue(player, minigame) => {
                let minigame = self.require_player(player).and(self.find(&minigame))?;
                self.attempt(oracle, |turn| turn.enqueue(player, minigame))?;
            }
            Action::Withdraw(player) => self.attempt(oracle, |turn| turn.withdraw(player, true))?,
            Action::Vote(player, map) => {
                self.require_ballot(player, &map)?;
                self.attempt(oracle, |turn| turn.vote(player, &map))?;
            }
            Action::Hit { player, victim } => self.attempt(oracle, |turn| turn.hit(player, victim))?,
            Action::Run(id) => {
                let timeline = self.find(&id)?;
                let context =
                    self.bind((&id, &self.program.0.timelines[timeline].parameters), player, root, arguments)?;
                let start = Start { timeline, context, parent: None, then: None };
                return Ok(Receipt { run: self.settled(oracle, |turn| turn.start_traced(start)) });
            }
            Action::Stop(run) => {
                self.turn(oracle, |turn| turn.stop(run).then(|| turn.settle())).ok_or("that run has ended already")?;
            }
        }
        Ok(Receipt::default())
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
        self.logic.seat(player).ok_or_else(|| format!("{player} is not in the game"))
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
        if self.logic.has_spawned(id) { Ok(()) } else { self.find::<Object>(id).map(drop) }
    }

    fn bind(
        &self,
        (callee, declared): (&str, &[Parameter]),
        player: Option<PlayerId>,
        root: Option<Arc<str>>,
        arguments: Vec<(Arc<str>, Value)>,
    ) -> Result<Context, String> {
        root.as_ref().map_or(Ok(()), |root| self.require_object(root))?;
        let mut parameters: Vec<_> = declared.iter().map(|parameter| parameter.default.clone()).collect();
        for (name, value) in arguments {
            let position = declared.iter().position(|parameter| parameter.id == name);
            let position = position.ok_or_else(|| format!("`{callee}` has no parameter called `{name}`"))?;
            let wanted = declared[position].value_type;
            parameters[position] =
                value.into_type(wanted).ok_or_else(|| format!("`{name}` takes {}", wanted.noun()))?;
            parameters[position].as_object().map_or(Ok(()), |object| self.require_object(object))?;
        }
        Ok(Context { player, source: root, parameters: parameters.into(), ..Context::default() })
    }
}

#[inline]
pub(super) fn position(parts: [f32; 3]) -> Result<Vec3, String> {
    Some(Vec3::from(parts)).filter(|position| position.is_finite()).ok_or_else(|| "a position must be finite".into())
}
