//! Players on the levels' floors: the stage's state, its clock, and what it does about the session's outputs.

mod commands;
mod following;
mod handling;
mod replies;
mod robots;
mod sensing;
mod surroundings;
mod talking;
mod walking;

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::sync::Arc;

use glam::Vec3;
use throughline_runtime::internal::Table;
use throughline_runtime::{
    AgentChange, Event, Input, Oracle, Output, PlayerId, Program, Project, Session, Time, Value,
};
use throughline_schemas::content::Level;
use throughline_world::{World, Worlds};

pub use self::robots::Body;
use self::robots::Robot;
use self::surroundings::Surroundings;
use self::walking::Walker;
use crate::answers::{Answers, Pinned};

const STEP: Time = Stage::STEP;

#[derive(Clone, Debug)]
pub struct Stage {
    session: Session,
    levels: Table<Level, Surroundings>,
    start: Option<Vec3>,
    walkers: BTreeMap<PlayerId, Walker>,
    robots: BTreeMap<Arc<str>, Robot>,
    current: Option<PlayerId>,
    /// The progress of the players who have left, the latest last.
    departed: Vec<Arc<str>>,
    paced: bool,
    /// A real game does all that the stage otherwise would.
    follows: bool,
    /// Conversations wait at commands.
    busy: bool,
    /// The session as it was before anyone joined, until something is done in the game.
    before_play: Option<Arc<Session>>,
    pinned: Pinned,
    outputs: Vec<Output>,
    /// The outputs that ask something of the game, and that it has yet to do.
    orders: VecDeque<Event>,
}

impl Stage {
    /// Players move on this grid, so a run is the same at any frame rate.
    pub const STEP: Time = throughline_runtime::internal::STEP;
    /// As long as the session lets pass at once.
    pub(crate) const LONGEST_WAIT: Time = Time::from_millis(24 * 60 * 60 * 1000);

    /// A stage with nobody on it. [`Self::open`] starts the game.
    pub fn new(project: &Project, program: &Program, worlds: &Worlds, seed: u64) -> Self {
        Self {
            session: Session::new(program, seed),
            levels: Surroundings::all(project, program, worlds),
            start: None,
            walkers: BTreeMap::new(),
            robots: BTreeMap::new(),
            current: None,
            departed: Vec::new(),
            paced: false,
            follows: false,
            busy: false,
            before_play: None,
            pinned: Pinned::default(),
            outputs: Vec::new(),
            orders: VecDeque::new(),
        }
    }

    /// Makes its outputs explain themselves.
    #[must_use]
    pub fn traced(mut self) -> Self {
        self.session.trace();
        self
    }

    /// Makes players join at the floor nearest to a point, in place of the spawn points.
    #[must_use]
    pub fn starting_at(self, start: Option<Vec3>) -> Self {
        Self { start, ..self }
    }

    /// Lets in the fewest players that the project allows, and plays as the first.
    pub fn open(&mut self, oracle: &mut dyn Oracle) -> Result<(), String> {
        let program = self.session.program().compiled();
        let fewest = program.players.as_ref().map_or(1, |players| *players.start());
        self.before_play = (!program.declared.set_before_play.is_empty()).then(|| Arc::new(self.session.clone()));
        (0..fewest).try_for_each(|_| self.join(None, oracle))?;
        self.current = self.walkers.keys().next().copied();
        Ok(())
    }

    /// Opens the game again, with one more variable set before play.
    fn reopen(&mut self, before_play: &Session, setting: Input, oracle: &mut dyn Oracle) -> Result<(), String> {
        let mut session = before_play.clone();
        session.apply(setting).map_err(|it| it.to_string())?;
        self.outputs.extend(session.take_outputs());
        (self.session, self.walkers, self.robots, self.orders) = (session, [].into(), [].into(), [].into());
        for level in self.levels.indices() {
            self.levels[level].floor = self.levels[level].world.floor.clone();
        }
        self.open(oracle)
    }

    /// Goes on in edited content, and returns what of the state no longer has a place in it.
    pub fn reload(
        &mut self,
        project: &Project,
        program: &Program,
        worlds: &Worlds,
        oracle: &mut dyn Oracle,
    ) -> Vec<String> {
        (self.levels, self.before_play) = (Surroundings::all(project, program, worlds), None);
        let lost = self.with_session(oracle, |session, answers| session.reload_with(program, answers));
        self.stand_on_the_floors(oracle);
        lost
    }

    /// For when the floors, or the players' places, are no longer what they were.
    fn stand_on_the_floors(&mut self, oracle: &mut dyn Oracle) {
        if self.follows {
            return;
        }
        for level in self.levels.indices() {
            let here = &mut self.levels[level];
            here.floor = here.world.moved(&here.world.floor, here.places_of_movers(&self.session));
        }
        self.robots.values_mut().for_each(Robot::forget_way);
        for player in self.walkers.keys().copied().collect::<Vec<_>>() {
            self.find_footing(player, oracle);
        }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// That of the level which the current player is in.
    pub fn world(&self) -> &Arc<World> {
        &self.here().world
    }

    /// The level that the current player is in, with its prefabs' parts.
    pub fn level(&self) -> &Arc<Level> {
        &self.here().level
    }

    pub fn current(&self) -> Option<PlayerId> {
        self.current
    }

    /// The players who have been sent somewhere, and are to be put there at the next step.
    pub fn teleports(&self) -> impl Iterator<Item = &Event> {
        self.orders.iter().filter(|order| matches!(order, Event::Teleport { .. }))
    }

    pub fn has_anyone_left(&self) -> bool {
        !self.departed.is_empty()
    }

    pub fn take_outputs(&mut self) -> Vec<Output> {
        mem::take(&mut self.outputs)
    }

    /// The current one, or why there is none.
    pub fn player(&self) -> Result<PlayerId, String> {
        self.current.ok_or_else(|| "nobody is in the game: `join` first".into())
    }

    fn with_session<T>(&mut self, oracle: &mut dyn Oracle, act: impl FnOnce(&mut Session, &mut Answers) -> T) -> T {
        let program = self.session.program().clone();
        let answers = &mut Answers { pinned: &mut self.pinned, program: program.compiled(), otherwise: oracle };
        let result = act(&mut self.session, answers);
        if self.follows {
            self.outputs.extend(self.session.take_outputs());
            self.place_walkers();
        }
        for output in self.session.take_outputs() {
            use Event::{Grabbed, Placed, Pushed, Released, Teleport, Thrown};
            match &output.event {
                Event::Agent {
                    agent,
                    change: AgentChange::Acts(_) | AgentChange::Cancelled { .. } | AgentChange::Finished { .. },
                    ..
                } => {
                    self.robots.entry(agent.clone()).or_default().task = Default::default();
                }
                Event::Script { .. } if !self.pinned.presets.is_empty() => self.orders.push_back(output.event.clone()),
                // It stays where it is put, whoever has just let go of it.
                Event::Moved { object: moved, .. } => {
                    self.orders.retain(|order| !matches!(order, Released { object, .. } if object == moved));
                }
                Teleport { .. }
                | Grabbed { .. }
                | Released { .. }
                | Pushed { .. }
                | Thrown { .. }
                | Placed { .. }
                | Event::Noise { .. }
                | Event::Agent { change: AgentChange::Carries { carried: false, .. }, .. } => {
                    self.orders.push_back(output.event.clone())
                }
                _ => {}
            }
            self.outputs.push(output);
        }
        result
    }

    fn tell(&mut self, input: Input, oracle: &mut dyn Oracle) -> Result<(), String> {
        self.with_session(oracle, |session, answers| {
            session.apply_with(input, answers).map(drop).map_err(|it| it.to_string())
        })?;
        self.read_on(oracle)
    }

    fn apply(&mut self, input: Input, oracle: &mut dyn Oracle) -> Result<(), String> {
        self.tell(input, oracle)?;
        self.obey(oracle)
    }

    /// What follows from obeying waits for the next step, so two pads that send to each other cannot hang the stage.
    fn obey(&mut self, oracle: &mut dyn Oracle) -> Result<(), String> {
        mem::take(&mut self.orders).into_iter().try_for_each(|order| match order {
            Event::Teleport { player, position, facing, level, .. } => {
                self.walkers
                    .get_mut(&player)
                    .into_iter()
                    .zip(facing)
                    .for_each(|(walker, to)| walker.facing = to.into());
                let level = level.and_then(|level| self.session.program().compiled().find(&level));
                self.put(player, level, position.into(), oracle)
            }
            Event::Script { script, .. } => self.carry_out(&script, self.current, oracle),
            Event::Placed { object, at, .. } => {
                let position = self.session.world_position(&at).unwrap_or_default();
                self.tell(Input::pose(&object, position), oracle)
            }
            Event::Noise { at, loudness, agent, .. } => self.spread_noise(&at, loudness, agent.as_deref(), oracle),
            Event::Agent { change: AgentChange::Carries { object, .. }, .. } => self.set_down(&object, oracle),
            other => self.move_object(&other, oracle),
        })
    }

    /// Does what `preset` has said that the game does, for a command that may set variables.
    fn carry_out(&mut self, command: &str, player: Option<PlayerId>, oracle: &mut dyn Oracle) -> Result<(), String> {
        let program = self.session.program().clone();
        for &slot in program.compiled().declared.command(command).into_iter().flat_map(|(script, _)| &script.sets) {
            let variable = &program.compiled().slots[slot].name;
            if let Some(value) = self.pinned.take_preset(variable) {
                let input = player.into_iter().fold(Input::set(variable, value), Input::by);
                self.with_session(oracle, |session, answers| session.apply_with(input, answers))
                    .map_err(|it| it.to_string())?;
            }
        }
        Ok(())
    }

    /// The first of the game's functions that nobody has answered since this was last asked, with its arguments.
    pub(crate) fn take_unanswered(&mut self) -> Option<(Arc<str>, Vec<Value>)> {
        self.pinned.unanswered.take()
    }

    /// When players next move.
    pub(crate) fn next_step(&self) -> Time {
        Self::step_after(self.session.now())
    }

    pub fn step_after(time: Time) -> Time {
        throughline_runtime::internal::step_after(time)
    }

    /// Whether an order can come, or a player move, with nothing but time passing.
    fn is_lively(&self) -> bool {
        let program = self.session.program().compiled();
        program.levels.teleports
            || program.machines.awaits_replies
            || program.dialogue.talks
            || program.dialogue.has_timeouts
            || program.timelines.take_control
            || program.agents.all.values().len() > 0
            || !self.orders.is_empty()
            || !self.pinned.presets.is_empty()
            || self.levels.values().any(|level| level.may_movers_move(&self.session))
            || self.walkers.iter().any(|(player, walker)| walker.is_moving() || self.session.held(*player).is_some())
    }

    pub fn advance(&mut self, elapsed: Time, oracle: &mut dyn Oracle) -> Result<(), String> {
        self.before_play.take_if(|_| elapsed > Time::ZERO);
        let (until, is_possible) = (self.session.now() + elapsed, elapsed <= Self::LONGEST_WAIT);
        loop {
            let step = Some(self.next_step())
                .filter(|step| is_possible && *step <= until && !self.follows && self.is_lively());
            let elapsed = step.unwrap_or(until) - self.session.now();
            self.with_session(oracle, |session, answers| session.advance_with(elapsed, answers))
                .map_err(|it| it.to_string())?;
            self.read_on(oracle)?;
            if step.is_none() {
                return Ok(());
            }
            self.follow_movers(oracle)?;
            self.obey(oracle)?;
            let mut next = self.walkers.keys().next().copied();
            while let Some(player) = next {
                self.reply_for(player, oracle)?;
                self.walk_on(player, oracle)?;
                next = self.walkers.range(player..).nth(1).map(|(player, _)| *player);
            }
            self.run_robots(oracle)?;
        }
    }
}
