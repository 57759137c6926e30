//! Players on a level's floor, and the commands that direct them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use throughline_runtime::{Input, Oracle, Output, PlayerId, Program, Project, Session, Time, Value};
use throughline_schemas::command::{Command, PLACES};
use throughline_schemas::content::{Level, Variable};
use throughline_schemas::problem::suggestion;

use crate::answers::{Answers, Pinned, value_from_json};
use crate::floor::{Floor, Footing};

pub const PLAYER_HEIGHT: f32 = 1.8;
/// Metres per second.
const SPEED: f32 = 4.0;
/// Players move on this grid, so a run is the same at any frame rate.
const STEP: Time = Time::from_millis(20);

#[derive(Clone, Debug)]
struct Walker {
    footing: Footing,
    route: VecDeque<Vec3>,
    /// A direction to keep walking in, or zero.
    heading: Vec3,
}

#[derive(Clone, Debug)]
pub struct Stage {
    session: Session,
    level: Arc<Level>,
    floor: Arc<Floor>,
    walkers: BTreeMap<PlayerId, Walker>,
    current: Option<PlayerId>,
    pinned: Pinned,
}

fn middle(feet: Vec3) -> [f32; 3] {
    (feet + Vec3::Y * PLAYER_HEIGHT / 2.0).into()
}

impl Stage {
    /// A stage with nobody on it. [`Self::open`] starts the game.
    pub fn new(project: &Project, program: &Program, seed: u64) -> Self {
        let level = Arc::new(project.start_level().map(|(_, level)| level.clone()).unwrap_or_default());
        Self {
            session: Session::new(program, seed),
            floor: Arc::new(Floor::of(&level)),
            level,
            walkers: BTreeMap::new(),
            current: None,
            pinned: Pinned::default(),
        }
    }

    /// Lets in the fewest players that the project allows, and plays as the first.
    pub fn open(&mut self, oracle: &mut dyn Oracle) -> Result<(), String> {
        let fewest = self.session.program().compiled().players.as_ref().map_or(1, |players| *players.start());
        (0..fewest).try_for_each(|_| self.join(oracle))?;
        self.current = self.walkers.keys().next().copied();
        Ok(())
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn current(&self) -> Option<PlayerId> {
        self.current
    }

    /// Each player, and where their feet are.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, Vec3)> {
        self.walkers.iter().map(|(player, walker)| (*player, walker.footing.position))
    }

    pub fn take_outputs(&mut self) -> Vec<Output> {
        self.session.take_outputs().collect()
    }

    /// Carries out a command to its end, which for `goto` is the player's arrival.
    pub fn perform(&mut self, command: &Command, oracle: &mut dyn Oracle) -> Result<(), String> {
        match *command {
            Command::Goto(target) => self.goto(target, oracle)?,
            Command::Wait(time) => self.advance(time, oracle)?,
            Command::Signal(signal) => self.act(Input::signal(signal), oracle)?,
            Command::Set { variable, value } => {
                self.act(Input::set(variable, self.typed_value(variable, value)), oracle)?
            }
            Command::Run(timeline) => self.act(Input::run(timeline), oracle)?,
            Command::Stop(timeline) => self.stop(timeline, oracle)?,
            Command::Join => self.join(oracle)?,
            Command::Leave => {
                let player = self.player()?;
                self.apply(Input::leave(player), oracle)?;
                self.walkers.remove(&player);
                self.current = self.walkers.keys().next().copied();
            }
            Command::As(number) => {
                let player = Some(PlayerId(number)).filter(|player| self.walkers.contains_key(player));
                self.current = Some(player.ok_or_else(|| format!("player {number} is not in the game"))?);
            }
            Command::Answer(json) => {
                let value =
                    value_from_json(json).ok_or("an answer is true, false, a number, or text in double quotes")?;
                self.pinned.results.push_back(value);
            }
            Command::Roll(outcome) => self.pinned.rolls.push_back(i64::from(outcome).into()),
            Command::Help => {}
        }
        Ok(())
    }

    /// Text needs no quotes, even where it looks like a number.
    fn typed_value(&self, variable: &str, typed: &str) -> Value {
        let program = self.session.program().compiled();
        let slot = program.find::<Variable>(variable).map(|variable| &program.slots[program.variables[variable]]);
        let holds_text = slot.is_some_and(|slot| matches!(slot.initial, Value::Text(_)));
        value_from_json(typed).filter(|value| !holds_text || matches!(value, Value::Text(_))).unwrap_or(typed.into())
    }

    fn player(&self) -> Result<PlayerId, String> {
        self.current.ok_or_else(|| "nobody is in the game: `join` first".into())
    }

    fn apply(&mut self, input: Input, oracle: &mut dyn Oracle) -> Result<(), String> {
        let mut answers = Answers { pinned: &mut self.pinned, otherwise: oracle };
        self.session.apply_with(input, &mut answers).map(drop).map_err(|error| error.to_string())
    }

    fn act(&mut self, input: Input, oracle: &mut dyn Oracle) -> Result<(), String> {
        self.apply(self.current.into_iter().fold(input, Input::by), oracle)
    }

    fn join(&mut self, oracle: &mut dyn Oracle) -> Result<(), String> {
        let player = (1..).map(PlayerId).find(|player| !self.walkers.contains_key(player)).unwrap_or(PlayerId(0));
        let spawn = self.level.spawn_points.iter().cycle().nth(player.0 as usize - 1);
        let footing = self.floor.nearest(spawn.map_or(Vec3::ZERO, |spawn| spawn.position.into()));
        self.apply(Input::join(player, middle(footing.position)), oracle)?;
        self.walkers.insert(player, Walker { footing, route: VecDeque::new(), heading: Vec3::ZERO });
        self.current = Some(player);
        Ok(())
    }

    fn stop(&mut self, timeline: &str, oracle: &mut dyn Oracle) -> Result<(), String> {
        let timeline = self.session.program().compiled().find(timeline);
        let runs: Vec<_> = self.session.logic().runs().filter(|(_, of, _)| Some(*of) == timeline).collect();
        if runs.is_empty() {
            return Err("no such timeline is running".into());
        }
        runs.into_iter().try_for_each(|(run, ..)| self.apply(Input::stop(run), oracle))
    }

    fn place(&self, name: &str) -> Result<Vec3, String> {
        let Level { rooms, doors, spawn_points, volumes, objects, .. } = &*self.level;
        let found = (volumes.iter().find(|it| *it.id == *name).and_then(|_| self.session.volume_centre(name)))
            .or_else(|| Some(rooms.iter().find(|it| *it.id == *name)?.position.0))
            .or_else(|| Some(doors.iter().find(|it| *it.id == *name)?.position.0))
            .or_else(|| Some(spawn_points.iter().find(|it| *it.id == *name)?.position.0))
            .or_else(|| objects.iter().find(|it| *it.id == *name).and_then(|_| self.session.world_position(name)));
        found.map(Vec3::from).ok_or_else(|| {
            let names = &self.session.program().compiled().names;
            let known = PLACES.iter().flat_map(|kind| names.all(&(*kind).into())).map(|known| &*known.name);
            format!("this level has no place called `{name}`{}", suggestion(name, known.filter(|known| *known != name)))
        })
    }

    fn goto(&mut self, target: &str, oracle: &mut dyn Oracle) -> Result<(), String> {
        let (player, place) = (self.player()?, self.place(target)?);
        self.walk_to(place).map_err(|reason| format!("cannot reach `{target}`: {reason}"))?;
        while self.is_walking() {
            self.advance(self.next_step() - self.session.now(), oracle)?;
        }
        let arrived =
            self.walkers[&player].footing.position.xz().distance(self.floor.nearest(place).position.xz()) < 0.01;
        if arrived { Ok(()) } else { Err(format!("the way to `{target}` closed while {player} was on it")) }
    }

    /// Sets the current player walking to the spot nearest to a point.
    pub fn walk_to(&mut self, point: Vec3) -> Result<(), String> {
        let walker = self.player().map(|player| self.walkers.get_mut(&player))?.ok_or("nobody is in the game")?;
        let is_locked = |door: &str| self.session.is_locked(door) == Some(true);
        let route = self.floor.route(walker.footing, self.floor.nearest(point), &is_locked);
        (walker.route, walker.heading) = (route.ok_or("no unlocked door leads there")?, Vec3::ZERO);
        Ok(())
    }

    /// Keeps the current player walking in a direction. Zero stops that, but not a walk to a point.
    pub fn steer(&mut self, direction: Vec3) {
        if let Some(walker) = self.current.and_then(|player| self.walkers.get_mut(&player)) {
            walker.heading = direction.with_y(0.0).normalize_or_zero();
            if walker.heading != Vec3::ZERO {
                walker.route.clear();
            }
        }
    }

    fn is_walking(&self) -> bool {
        self.current.is_some_and(|player| !self.walkers[&player].route.is_empty())
    }

    fn next_step(&self) -> Time {
        Time::from_micros((self.session.now().micros() / STEP.micros() + 1) * STEP.micros())
    }

    pub fn advance(&mut self, elapsed: Time, oracle: &mut dyn Oracle) -> Result<(), String> {
        let until = self.session.now() + elapsed;
        loop {
            let moving = self.walkers.values().any(|walker| !walker.route.is_empty() || walker.heading != Vec3::ZERO);
            let step = Some(self.next_step()).filter(|step| moving && *step <= until);
            let mut answers = Answers { pinned: &mut self.pinned, otherwise: oracle };
            let elapsed = step.unwrap_or(until) - self.session.now();
            self.session.advance_with(elapsed, &mut answers).map_err(|error| error.to_string())?;
            if step.is_none() {
                return Ok(());
            }
            for player in self.walkers.keys().copied().collect::<Vec<_>>() {
                if let Some(feet) = self.stride(player) {
                    self.apply(Input::walk(player, middle(feet)), oracle)?;
                }
            }
        }
    }

    /// Takes one step, and returns where it led if it led anywhere.
    fn stride(&mut self, player: PlayerId) -> Option<Vec3> {
        let (walker, reach) = (self.walkers.get_mut(&player)?, SPEED * STEP.seconds() as f32);
        let from = walker.footing.position;
        let corner = walker.route.front().map(|corner| corner.with_y(from.y));
        let aim = corner.map_or(from + walker.heading * reach, |corner| from.move_towards(corner, reach));
        walker.footing = self.floor.step(walker.footing, aim, &|door| self.session.is_locked(door) == Some(true));
        if walker.footing.position.xz().distance(aim.xz()) > 1e-3 {
            walker.route.clear();
        } else if corner == Some(aim) {
            walker.route.pop_front();
        }
        Some(walker.footing.position).filter(|feet| *feet != from)
    }
}
