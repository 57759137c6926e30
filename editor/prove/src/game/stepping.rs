//! Carries a step out, and does for the logic what a game would.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

use glam::Vec3;
use throughline_runtime::internal::{Countdown, Ix, Logic, Move, Slot, Zone};
use throughline_runtime::{Event, Output, PlayerId, Said, Time, Value};
use throughline_schemas::content::{Object, Trigger};

use super::choices::Choices;
use super::clocks::MOMENT;
use super::dropping::Lying;
use super::motion::ChannelId;
use super::pacing::Origin;
use super::reaching::Stand;
use super::regions::CopyPlace;
use super::{Game, GameState, Help, Label, Locations, Poses, QuestionKey, Step, StepResult, Trust, player_at, seat_of};
use crate::Limit;
use crate::analysis::StateVar;
use crate::ground::{Sector, Spot};
use crate::time::Timing;

const MOST_OUTCOMES: usize = 10_000;
/// Of all the ways that one step can go. Content that keeps setting itself off by chance would fill the memory.
const MOST_OUTPUTS: usize = 500_000;
/// After so many lines, teleports and volumes that follow from one another, the rest is left to later steps.
const MOST_FOLLOW_UPS: usize = 10_000;

/// What the game has been told to do, and does once the logic has settled.
pub(super) enum Order {
    Teleport(PlayerId, Spot),
    /// An object goes so many metres ahead of a player.
    Drop(PlayerId, Ix<Object>, f32),
    Push(PlayerId, Ix<Object>),
    Put(Ix<Object>, Lying),
}

impl Game<'_> {
    /// The state before anyone has joined.
    pub fn empty_state(&self) -> GameState {
        let (mut logic, seats) = (Logic::new(self.analysis.compiled, 0), self.analysis.players);
        logic.trace();
        GameState {
            logic,
            at: Locations { players: vec![Ix::new(0); seats], origins: vec![None; seats], ..Locations::default() },
        }
    }

    /// `kind` is the position of the step's kind.
    pub fn outcomes(&self, state: &GameState, kind: usize, step: &Step) -> Result<Vec<StepResult>, Limit> {
        let ranges = Vec::from_iter((0..self.analysis.players).map(|seat| self.range_of(state, seat)));
        let (mut choices, mut outcomes, mut outputs) = (Choices::new(self), Vec::new(), 0);
        while outcomes.len() < MOST_OUTCOMES && outputs < MOST_OUTPUTS {
            let mut run = StepRun::new(self, &mut choices, state, &ranges, step);
            run.take(step);
            outputs += run.outputs.len();
            outcomes.push(run.finish(state, kind, step)?);
            if !choices.advance() {
                return Ok(outcomes);
            }
        }
        Err(Limit::Outcomes)
    }
}

pub(super) struct StepRun<'a, 'c> {
    pub game: &'a Game<'a>,
    pub choices: &'c mut Choices<'a>,
    pub state: GameState,
    /// Where each player may be. It is narrowed down to one sector only when that makes a difference.
    pub ranges: Vec<Vec<Ix<Sector>>>,
    pub stands: Vec<Option<Stand>>,
    /// Where each is left, if that is known.
    pub ends: Vec<Option<Origin>>,
    pub run_up: Option<[Vec3; 2]>,
    pub trust: Trust,
    pub orders: VecDeque<Order>,
    /// The teleports so far, and the players for whom one was left over from an earlier step.
    pub sent: Vec<(PlayerId, Spot)>,
    pub bounced: Vec<PlayerId>,
    pub switched_on: Vec<Zone>,
    /// Those of the movers, as far as the players have been moved with them.
    pub poses: Poses,
    /// The channels that have come to their values on the move, and not by a jump.
    pub swept: Vec<ChannelId>,
    /// The logic's countdowns from before the step, less those that are up.
    countdowns: Vec<Option<Countdown>>,
    pub copies: Vec<(Zone, CopyPlace)>,
    pub outputs: Vec<Output>,
    /// The player whose step it is, or else the first.
    actor: PlayerId,
    /// The commands that the game has yet to carry out.
    pub scripts: Vec<Arc<str>>,
    presets: Vec<(Ix<Slot>, Value)>,
    /// What those commands could have set.
    settable: Vec<Ix<Slot>>,
    /// An object that was moved to where the search cannot follow it.
    pub lost: Option<Ix<Object>>,
}

impl<'a, 'c> StepRun<'a, 'c> {
    fn new(
        game: &'a Game,
        choices: &'c mut Choices<'a>,
        before: &GameState,
        ranges: &[Vec<Ix<Sector>>],
        step: &Step,
    ) -> Self {
        let mut state = before.clone();
        let copies = before.logic.copies(game.analysis.compiled).zip(before.at.copies.iter().copied()).collect();
        Self {
            game,
            choices,
            countdowns: game.mark_clocks(&mut state).into_iter().map(Some).collect(),
            copies,
            ranges: ranges.into(),
            stands: vec![None; ranges.len()],
            ends: vec![None; ranges.len()],
            run_up: None,
            trust: Trust::Certain,
            orders: VecDeque::new(),
            sent: Vec::new(),
            bounced: Vec::new(),
            switched_on: Vec::new(),
            poses: state.at.motion.poses(game.analysis),
            swept: Vec::new(),
            outputs: Vec::new(),
            actor: step.player().or(before.logic.players().next()).unwrap_or(player_at(0)),
            scripts: Vec::new(),
            presets: Vec::new(),
            settable: Vec::new(),
            lost: None,
            state,
        }
    }

    fn take(&mut self, step: &Step) {
        let (game, program) = (self.game, self.game.analysis.compiled);
        if let Some(seat) = step.player().map(seat_of)
            && let Some(stands) = game.stands_for(&self.state, step, &self.ranges[seat])
            && let Some(stand) = self.choices.pick(&stands)
        {
            self.stand(seat, stand);
        }
        match *step {
            Step::Start => self.start(),
            Step::Play(Move::Join(player)) => {
                let fewest = program.players.as_ref().map_or(1, |players| *players.start() as usize);
                self.trust = if self.state.logic.players().len() < fewest { Trust::Certain } else { Trust::Never };
                self.join(seat_of(player));
            }
            Step::Play(Move::Leave(player)) => {
                self.trust = Trust::Never;
                self.play(Move::Leave(player));
                self.ranges[seat_of(player)].clear();
            }
            Step::Play(Move::Respond(player, None)) => {
                let theirs = self.state.logic.conversations().filter(|(owner, _)| owner.is_none() || *owner == player);
                let command = theirs
                    .last()
                    .and_then(|(_, said)| if let Said::Command(it) = said { Some(it.clone()) } else { None });
                self.read_on(player, command);
            }
            Step::Play(ref chosen) => self.play(chosen.clone()),
            Step::Enter(player, zone) => self.cross(player, zone, Trigger::Enter),
            Step::Walk(player, from, passage) => self.go_through(player, from, passage),
            Step::Due(due) => self.wait(due),
            Step::Older(clock) => {
                self.trust = Trust::Uncertain;
                if let Some(older) = self.countdowns[clock].and_then(|it| self.state.logic.duplicate(it)) {
                    self.state.logic.hasten(program, older, MOMENT);
                }
                // It may have been the last of them.
                self.state.at.piled ^= self.choices.pick(&[0, 1 << clock]).unwrap_or(0);
                self.play(Move::Linger(MOMENT));
            }
        }
        self.follow_up();
    }

    fn start(&mut self) {
        let (game, program) = (self.game, self.game.analysis.compiled);
        for &slot in program.declared.set_before_play.iter().filter(|slot| game.slice.has(StateVar::Slot(**slot))) {
            if let Some(value) = self.choices.pick_value(slot, false) {
                self.state.logic.values_mut(None)[program.slots[slot].offset] = value.clone();
                self.presets.push((slot, value));
            }
        }
        for seat in 0..game.analysis.first_players {
            self.join(seat);
        }
        if let Some(opening) = program.dialogue.opening {
            self.play(Move::Talk(player_at(0), opening));
        }
    }

    fn wait(&mut self, due: u64) {
        let (program, is_due) = (self.game.analysis.compiled, |clock: usize| due >> clock & 1 == 1);
        for (clock, countdown) in self.countdowns.iter_mut().enumerate() {
            if let Some(countdown) = countdown.take_if(|_| is_due(clock)) {
                self.state.logic.hasten(program, countdown, MOMENT);
            }
        }
        self.swept = self.state.at.motion.go_to_stops(program, is_due);
        self.swept.retain(|channel| !self.game.dormant.has(*channel));
        self.play(Move::Linger(MOMENT));
        self.bounce(is_due);
    }

    fn finish(mut self, before: &GameState, kind: usize, step: &Step) -> Result<StepResult, Limit> {
        let game = self.game;
        let untracked = self.lost.map(|it| Limit::Moved(game.analysis.compiled.id(it).to_string()));
        let untracked = untracked.or(self
            .state
            .at
            .motion
            .untracked
            .map(|it| Limit::Mover(game.analysis.compiled.id(it).to_string())));
        if let Some(limit) =
            untracked.or(self.state.at.carrying.untracked.as_ref().map(|it| Limit::Carried(it.to_string())))
        {
            return Err(limit);
        }
        game.dormant.require_still_off(game.analysis, &self.state)?;
        if !game.is_timed() && !self.state.at.bounces.is_empty() {
            return Err(Limit::Teleports);
        }
        self.come_to_rest(before);
        self.state.at.note_ends(game.analysis.compiled, &self.outputs);
        game.normalize(&mut self.state);

        let (is_idle, mut timing) = (matches!(step, Step::Due(_) | Step::Older(_)), Timing::default());
        if game.is_timed() {
            let (count, due) = (game.count_clocks(before), if let Step::Due(due) = step { *due } else { 0 });
            timing.due = (0..count).map(|clock| due >> clock & 1 == 1).collect();
            timing.sources =
                game.restart_clocks(&mut self.state, &self.countdowns, if is_idle { MOMENT } else { Time::ZERO })?;
            game.forget_origins(&mut self.state, timing.sources.len());
            if count + timing.sources.len() > 0 {
                let movement = |seat: usize| {
                    game.movement([before, &self.state], count, seat, (self.stands[seat], self.ends[seat]))
                };
                timing.movements = (0..self.ranges.len()).map(movement).collect();
            }
        }

        let (answers, untried) = (mem::take(&mut self.choices.answers), self.choices.untried.take());
        let mut helps = Vec::from_iter(Help::for_taking(step));
        helps.extend(answers.iter().map(|(question, _)| match question {
            QuestionKey::Dice(_) => Help::Luck(kind),
            QuestionKey::Function(name) => Help::Answer(kind, name.clone()),
        }));
        helps.extend(self.settable.iter().map(|slot| Help::Command(kind, *slot)));
        let fault = self
            .outputs
            .iter()
            .find_map(|it| if let Event::Error { message, .. } = &it.event { Some(message[..].into()) } else { None });
        let label = Label { timing, trust: self.trust, is_idle, helps, step: 0, fault };
        let Self { state, outputs, presets, stands, run_up, .. } = self;
        Ok(StepResult { state, label, outputs, answers, presets, stands, run_up, untried })
    }

    /// The game may set each variable that a command says it does, to any value, or leave it.
    fn carry_out(&mut self, command: &str, player: PlayerId) {
        let (game, program) = (self.game, self.game.analysis.compiled);
        let sets = program.declared.command(command).into_iter().flat_map(|(script, _)| &script.sets);
        for &slot in sets.filter(|slot| game.slice.has(StateVar::Slot(**slot))) {
            self.settable.push(slot);
            if let Some(value) = self.choices.pick_value(slot, true) {
                self.presets.push((slot, value.clone()));
                self.play(Move::Set(player, slot, value));
            }
        }
    }

    fn read_on(&mut self, owner: Option<PlayerId>, command: Option<Arc<str>>) {
        if let Some(command) = command {
            self.carry_out(&command, owner.unwrap_or(self.actor));
        }
        self.play(Move::Respond(owner, None));
    }

    /// In the order in which a game would: volumes that have turned on, then conversations, its orders, and movers.
    pub fn follow_up(&mut self) {
        for _ in 0..MOST_FOLLOW_UPS {
            // What is let go of has no place until the game gives it one.
            let is_in_the_air = self.orders.iter().any(|order| matches!(order, Order::Drop(..) | Order::Put(..)));
            if !self.switched_on.is_empty() {
                self.notice_volumes();
            } else if let Some(notice) = self.game.unnoticed(&self.state).filter(|_| !is_in_the_air) {
                self.play(notice);
            } else if let Some((owner, command)) = self.game.unread(&self.state.logic) {
                self.read_on(owner, command);
            } else if !self.scripts.is_empty() {
                for script in mem::take(&mut self.scripts) {
                    self.carry_out(&script, self.actor);
                }
            } else if let Some(order) = self.orders.pop_front() {
                self.obey(order);
            } else if !self.follow_movers() {
                return;
            }
        }
    }
}
