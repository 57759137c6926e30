//! The commands that direct the stage.

use glam::{Affine3A, Vec3};
use throughline_runtime::{Input, Oracle, PlayerId, RunId, Target, Value};
use throughline_schemas::command::{Command, PLACES};
use throughline_schemas::content::{Level, VolumeShape};
use throughline_schemas::problem::suggestion;
use throughline_world::Footing;

use super::Stage;
use super::walking::Walker;
use crate::answers::{typed_value, value_from_json};

impl Stage {
    /// Carries out a command to its end, which for one that takes a walk is the player's arrival and what they do there.
    pub fn perform(&mut self, command: &Command, oracle: &mut dyn Oracle) -> Result<(), String> {
        if !self.begin(command, oracle)? {
            return Ok(());
        }
        let player = self.player()?;
        while self.is_on_errand(player) {
            self.advance(self.next_step() - self.session.now(), oracle)?;
        }
        self.take_setback(player).map_or(Ok(()), Err)
    }

    /// Returns whether it sent the current player on an errand that `perform` would wait for.
    pub(crate) fn begin(&mut self, command: &Command, oracle: &mut dyn Oracle) -> Result<bool, String> {
        if let Some(before_play) = self.before_play.clone() {
            match *command {
                Command::Set { variable, value } if self.session.program().compiled().is_set_before_play(variable) => {
                    let setting = Input::set(variable, self.typed_value(variable, value));
                    return self.reopen(&before_play, setting, oracle).map(|()| false);
                }
                Command::Roll(_) | Command::Answer(_) | Command::Pace(_) | Command::Busy(_) => {}
                _ => self.before_play = None,
            }
        }
        if !self.follows {
            self.follow_movers(oracle)?;
        } else if let Some(input) = self.input_for(command)? {
            return self.tell(input, oracle).map(|()| false);
        }
        match *command {
            Command::Goto(name) => {
                return self.go(self.place(name)?, &format!("`{name}`"), |stage| stage.spots_at(name)).map(|()| true);
            }
            Command::Walk(point) => return self.walk_to(point.into()).map(|()| true),
            Command::Click(object) => {
                return self.handle("click", object, Input::click(self.player()?, object), oracle);
            }
            Command::Push(object) => return self.handle("push", object, Input::push(self.player()?, object), oracle),
            Command::Use(object) => return self.handle("use", object, Input::use_on(self.player()?, object), oracle),
            Command::Grab { object, at } => return self.grab(object, at.map(Vec3::from), oracle),
            Command::Paint { object, at, radius, erase } => {
                let mark = if erase { Input::erase } else { Input::paint };
                return self.handle("paint", object, mark(self.player()?, object, at, radius), oracle);
            }
            Command::Open { terminal, file } => {
                return self.handle("open", terminal, Input::open(self.player()?, terminal, file), oracle);
            }
            Command::Close(terminal) => self.apply(Input::close(self.player()?, terminal), oracle)?,
            Command::Release => self.apply(Input::release(self.player()?), oracle)?,
            Command::Throw => self.apply(Input::throw(self.player()?), oracle)?,
            Command::Start(ref command) => _ = self.begin(command, oracle)?,
            Command::Steer([x, z]) => self.player().map(|_| self.steer(Vec3::new(x, 0.0, z)))?,
            Command::Teleport(point) => {
                self.put(self.player()?, None, point.into(), oracle).and_then(|()| self.obey(oracle))?
            }
            Command::Wait(time) => self.advance(time, oracle)?,
            Command::Signal(signal) => self.act(Input::signal(signal), oracle)?,
            Command::Set { variable, value } => {
                self.act(Input::set(variable, self.typed_value(variable, value)), oracle)?;
            }
            Command::Preset { variable, value } => {
                let program = self.session.program().compiled();
                let mut sets = program.declared.scripts.values().flat_map(|script| &script.sets);
                if !sets.any(|slot| *program.slots[*slot].name == *variable) {
                    return Err(format!("no script says that it sets `{variable}`"));
                }
                self.pinned.presets.push((variable.into(), self.typed_value(variable, value)));
            }
            Command::Run(timeline) => self.act(Input::run(timeline), oracle)?,
            Command::Stop(timeline) => self.for_each_run(timeline, Input::stop, oracle)?,
            Command::Skip(timeline) => self.for_each_run(timeline, Input::skip, oracle)?,
            Command::Pause(timeline, true) => self.for_each_run(timeline, Input::pause, oracle)?,
            Command::Pause(timeline, false) => self.for_each_run(timeline, Input::resume, oracle)?,
            Command::Seek(timeline, time) => self.for_each_run(timeline, |run| Input::seek(run, time), oracle)?,
            Command::Jump { graph, node } => self.act(Input::jump(graph, node), oracle)?,
            Command::Talk(section) => self.act(Input::talk(section), oracle)?,
            Command::EndTalk => self.act(Input::end_talk(), oracle)?,
            Command::Remark(section) => self.act(Input::remark(section), oracle)?,
            Command::Abandon(quest) => self.act(Input::abandon(quest), oracle)?,
            Command::Give(item, count) => {
                let change = if count < 0 { Input::take } else { Input::give };
                self.apply(change(self.player()?, item, count.unsigned_abs().try_into().unwrap_or(u32::MAX)), oracle)?;
            }
            Command::Tag(tag, true) => self.act(Input::add_tag(tag), oracle)?,
            Command::Tag(tag, false) => self.act(Input::remove_tag(tag), oracle)?,
            Command::Next => self.finish_command(oracle).and_then(|()| self.act(Input::next(), oracle))?,
            Command::Choose(number) => self.act(Input::choose(number as usize - 1), oracle)?,
            Command::Select(selection) => self.apply(Input::select(selection), oracle)?,
            Command::Pace(paced) => {
                self.paced = paced;
                self.read_on(oracle).and_then(|()| self.obey(oracle))?;
            }
            Command::Busy(busy) => {
                self.busy = busy;
                self.read_on(oracle).and_then(|()| self.obey(oracle))?;
            }
            Command::Cheat(mission) => self.act(Input::cheat(mission), oracle)?,
            Command::Reply(reply) => self.act(Input::reply(reply), oracle)?,
            Command::Stall(stalled) => _ = self.walkers.entry(self.player()?).and_modify(|it| it.stalled = stalled),
            Command::Queue(minigame) => self.apply(Input::queue(self.player()?, minigame), oracle)?,
            Command::Withdraw => self.apply(Input::withdraw(self.player()?), oracle)?,
            Command::Vote(map) => self.apply(Input::vote(self.player()?, map), oracle)?,
            Command::Hit(victim) => self.apply(Input::hit(self.player()?, PlayerId(victim)), oracle)?,
            Command::Connect(a, b, true) => self.act(Input::connect(a, b), oracle)?,
            Command::Connect(a, b, false) => self.act(Input::disconnect(a, b), oracle)?,
            Command::Move { evidence, to } => self.act(Input::move_evidence(evidence, to), oracle)?,
            Command::Fit { agent, bay: Some(bay), with } => self.apply(Input::attach(agent, bay, with), oracle)?,
            Command::Fit { agent, bay: None, with } => self.apply(Input::set_core(agent, with), oracle)?,
            Command::Tell { agent, fact, value } => {
                self.apply(Input::tell(agent, fact, self.typed_value(fact, value)), oracle)?
            }
            Command::Noise(loudness) => {
                self.spread_noise(&Target::Player(self.player()?), loudness.into(), None, oracle)?
            }
            Command::Join => self.join(None, oracle)?,
            Command::Rejoin => {
                let progress = self.departed.last().ok_or("nobody has left")?.clone();
                self.join(Some(&progress), oracle)?;
                self.departed.pop();
            }
            Command::Leave => {
                let player = self.player()?;
                self.departed.extend(self.session.progress(player).map(Into::into));
                self.walkers.remove(&player);
                self.current = self.walkers.keys().next().copied();
                self.apply(Input::leave(player), oracle)?;
            }
            Command::As(number) => {
                let player = Some(PlayerId(number)).filter(|player| self.walkers.contains_key(player));
                self.current = Some(player.ok_or_else(|| format!("player {number} is not in the game"))?);
            }
            Command::Answer(json) => {
                let value = value_from_json(json);
                if value.is_none() && json != "null" {
                    return Err("an answer is true, false, a number, or text in double quotes".into());
                }
                self.pinned.results.push_back(value);
            }
            Command::Input(json) => {
                let input = serde_json::from_str(json).map_err(|error| format!("this is not an input: {error}"))?;
                let places = Vec::from_iter(self.session.players().map(|it| (it.player, it.position)));
                self.tell(input, oracle)?;
                if !self.follows && !self.session.players().map(|it| (it.player, it.position)).eq(places) {
                    self.place_walkers();
                    self.stand_on_the_floors(oracle);
                }
                self.obey(oracle)?;
            }
            Command::Roll(outcome) => self.pinned.rolls.push_back(i64::from(outcome).into()),
            Command::Where | Command::Journal | Command::Inventory | Command::Help => {}
        }
        Ok(false)
    }

    fn typed_value(&self, variable: &str, typed: &str) -> Value {
        typed_value(self.session.program().compiled(), variable, typed)
    }

    fn act(&mut self, input: Input, oracle: &mut dyn Oracle) -> Result<(), String> {
        self.apply(self.current.into_iter().fold(input, Input::by), oracle)
    }

    pub(super) fn join(&mut self, progress: Option<&str>, oracle: &mut dyn Oracle) -> Result<(), String> {
        let player = (1..).map(PlayerId).find(|player| !self.walkers.contains_key(player)).unwrap_or(PlayerId(0));
        let spawn = self.session.entrances().iter().cycle().nth(player.0 as usize - 1);
        let footing =
            self.around(None).floor.nearest(self.start.or(spawn.copied().map(Vec3::from)).unwrap_or_default());
        let at = self.middle(footing.position);
        self.tell(progress.map_or(Input::join(player, at), |progress| Input::rejoin(player, at, progress)), oracle)?;
        self.walkers.insert(player, Walker::new(footing));
        self.current = Some(player);
        self.obey(oracle)
    }

    fn for_each_run(
        &mut self,
        timeline: &str,
        input: impl Fn(RunId) -> Input,
        oracle: &mut dyn Oracle,
    ) -> Result<(), String> {
        let timeline = self.session.program().compiled().find(timeline);
        let runs: Vec<_> = self.session.logic().runs().filter(|(_, of, _)| Some(*of) == timeline).collect();
        if runs.is_empty() {
            return Err("no such timeline is running".into());
        }
        for (run, ..) in runs {
            // What was done to one may have ended another.
            if self.session.logic().runs().any(|(other, ..)| other == run) {
                self.apply(input(run), oracle)?;
            }
        }
        Ok(())
    }

    /// A template's volume stands for the oldest copy of it.
    fn volume_centre(&self, name: &str) -> Option<[f32; 3]> {
        let program = self.session.program().compiled();
        let (volume, logic) = (program.find(name)?, self.session.logic());
        let mut zones = logic.copies(program).filter(|zone| zone.volume == volume).chain([volume.into()]);
        let zone = zones.find(|zone| logic.level_of(program, *zone) == Some(self.here().index))?;
        self.session.volume_centre(&zone.id(program))
    }

    /// Where one counts as having come to a place: in a volume or a room, or within reach of an object.
    fn spots_at(&self, name: &str) -> Vec<Footing> {
        let room = self.level().rooms.iter().find(|room| *room.id == *name).map(|room| {
            let middle = Vec3::from(room.position) + Vec3::Y * room.size.0[1] / 2.0;
            (VolumeShape::Box { size: room.size }, Affine3A::from_translation(middle))
        });
        match (self.session.volume_place(name).or(room), self.target(name, name)) {
            (Some((shape, place)), _) => self.here().floor.spots_in(shape, place).collect(),
            (None, Ok(object)) => object.stances(&self.here().floor, &self.sight()),
            (None, Err(_)) => Vec::new(),
        }
    }

    fn place(&self, name: &str) -> Result<Vec3, String> {
        let Level { rooms, doors, spawn_points, objects, .. } = &**self.level();
        let found = (self.volume_centre(name))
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
}
