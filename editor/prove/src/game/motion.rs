//! Follows the timelines and the effects that move things, as the runtime's presentation does, but from stop to stop.

use std::collections::BTreeMap;

use throughline_runtime::internal::{Casting, Clock, Compiled, Curve, Ix, Logic};
use throughline_runtime::{Event, Output, RunId, Time, Value};
use throughline_schemas::content::{After, KeyValue, Level, Object, Property, PropertyTrack, Side, Timeline};
use throughline_world::{Channel, stops};

use super::Game;
use crate::analysis::{StateVar, StaticAnalysis};
use crate::time::Source;

/// At how many moments between two keys it is looked where a track is.
const MOMENTS: i64 = 64;

/// A level, and the position of a channel among its movers'.
pub type ChannelId = (Ix<Level>, usize);

/// Values go by their positions among those of their channels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Motion {
    /// What ended runs have left on channels, where that is not how those began.
    held: BTreeMap<ChannelId, usize>,
    /// In the order of their starts, so that on one channel the last wins.
    drivers: Vec<Driver>,
    /// An object that was sent to a value which is only known as the game is played, or stopped between two keys.
    pub untracked: Option<Ix<Object>>,
}

/// The pose of each mover, by its level and its position among that one's.
pub type Poses = BTreeMap<(Ix<Level>, usize), usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Stop {
    time: Time,
    value: usize,
    /// The track is on the move from here to the next stop.
    goes_on: bool,
}

/// One track of one run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Driver {
    channel: ChannelId,
    timeline: Ix<Timeline>,
    root: Option<Ix<Object>>,
    /// Only within a step, since runs' ids would tell states apart that are the same.
    run: Option<RunId>,
    /// Likewise, its position among the countdowns before the step, until it is disturbed.
    clock: Option<usize>,
    stops: Vec<Stop>,
    holds: bool,
    /// Within its lap.
    elapsed: Time,
    /// The bits of its run's speed, which is 0 while that waits.
    speed: u64,
}

impl Driver {
    /// Its playhead, as from now.
    fn playhead(&self) -> Clock {
        Clock { at: self.elapsed, since: Time::ZERO, speed: f64::from_bits(self.speed) }
    }

    /// The logic forgets a run that no longer matters, and then only its timeline tells it.
    fn is_of(&self, program: &Compiled, run: RunId, timeline: &str) -> bool {
        self.run.map_or_else(|| *program.timelines.all[self.timeline].id == *timeline, |own| own == run)
    }

    fn last_stop(&self) -> Option<&Stop> {
        self.stops.iter().rfind(|stop| stop.time <= self.elapsed)
    }

    fn is_between_keys(&self) -> bool {
        self.last_stop().is_some_and(|stop| stop.goes_on && stop.time < self.elapsed)
    }

    fn value(&self) -> usize {
        self.last_stop().or(self.stops.first()).map_or(0, |stop| stop.value)
    }

    /// The time of its next stop, or else of the end of its lap.
    fn next_stop(&self, program: &Compiled) -> Time {
        let duration = program.timelines.all[self.timeline].duration;
        self.stops
            .iter()
            .map(|stop| stop.time)
            .find(|time| *time > self.elapsed)
            .map_or(duration, |it| it.min(duration))
    }

    fn is_running(&self) -> bool {
        self.playhead().speed > 0.0
    }
}

impl Motion {
    fn value(&self, channel: ChannelId) -> usize {
        let leader = self.drivers.iter().rfind(|driver| driver.channel == channel);
        leader.map_or_else(|| self.held.get(&channel).copied().unwrap_or(0), Driver::value)
    }

    pub fn pose(&self, analysis: &StaticAnalysis, level: Ix<Level>, mover: usize) -> usize {
        let movers = &analysis.levels[&level].movers;
        if movers.all[mover].has_known_poses { movers.pose(mover, |channel| self.value((level, channel))) } else { 0 }
    }

    pub fn poses(&self, analysis: &StaticAnalysis) -> Poses {
        let movers = analysis.levels.iter().flat_map(|(level, it)| (0..it.movers.all.len()).map(|it| (*level, it)));
        movers.map(|(level, mover)| ((level, mover), self.pose(analysis, level, mover))).collect()
    }

    /// The channels that are on their way from one stop to the next.
    pub fn on_the_move(&self) -> impl Iterator<Item = ChannelId> {
        self.drivers
            .iter()
            .filter(|driver| driver.last_stop().is_some_and(|stop| stop.goes_on))
            .map(|driver| driver.channel)
    }

    /// Each track that runs counts down to its next stop.
    pub fn count_clocks(&self) -> usize {
        self.drivers.iter().filter(|driver| driver.is_running()).count()
    }

    /// Numbers them on from `first`, and returns the next number.
    pub fn mark_clocks(&mut self, first: usize) -> usize {
        for (driver, clock) in self.drivers.iter_mut().filter(|driver| driver.is_running()).zip(first..) {
            driver.clock = Some(clock);
        }
        first + self.count_clocks()
    }

    /// Takes the tracks whose countdowns are up to their stops. Returns the channels of those that were on the move.
    pub fn go_to_stops(&mut self, program: &Compiled, is_due: impl Fn(usize) -> bool) -> Vec<ChannelId> {
        let mut swept = Vec::new();
        for driver in self.drivers.iter_mut().filter(|driver| driver.clock.is_some_and(&is_due)) {
            swept.extend(driver.last_stop().is_some_and(|stop| stop.goes_on).then_some(driver.channel));
            (driver.elapsed, driver.clock) = (driver.next_stop(program), None);
        }
        self.pass(program, Time::ZERO);
        swept
    }

    /// Sets each track almost to its next stop, and says where the time that was left until then came from.
    pub fn restart_clocks(&mut self, program: &Compiled, sources: &mut Vec<Source>) {
        for driver in &mut self.drivers {
            let (stop, clock) = (driver.next_stop(program), driver.clock.take());
            if let Some(left) = driver.playhead().reaches(stop).filter(|_| driver.is_running()) {
                sources.push(clock.map_or(Source::Started(left), |clock| Source::Kept(clock, Time::ZERO)));
                driver.elapsed = stop - Time::from_micros(1);
            }
        }
    }

    /// For the step that is to be followed next.
    pub fn find_runs(&mut self, program: &Compiled, logic: &Logic) {
        for driver in &mut self.drivers {
            let root = |run: RunId| program.find(logic.root_of(run)?);
            let alike = logic.runs().filter(|(run, of, _)| (*of, root(*run)) == (driver.timeline, driver.root));
            driver.run = alike.last().map(|(run, ..)| run);
        }
    }

    /// Follows what was put out within one step, or with `until`, from the start of the game up to then.
    pub fn follow(&mut self, game: &Game, outputs: &[Output], until: Option<Time>) {
        let (program, mut now) = (game.analysis.compiled, Time::ZERO);
        if game.analysis.levels.values().all(|level| level.movers.all.is_empty()) {
            return;
        }
        for output in outputs {
            if until.is_some() {
                self.pass(program, output.time - std::mem::replace(&mut now, output.time));
            }
            if let Event::TimelineEnded { timeline, run, stopped: true, .. } = &output.event {
                let is_stopped = |driver: &Driver| driver.is_of(program, *run, timeline);
                for driver in self.drivers.iter().filter(|it| is_stopped(it) && it.holds && it.is_between_keys()) {
                    // What is not solid is near enough to its last stop.
                    let solid = game.analysis.levels[&driver.channel.0].world.movers().channels.get(driver.channel.1);
                    let dormant = game.analysis.levels[&driver.channel.0].movers.channels.get(driver.channel.1);
                    let solid = solid.or(dormant.filter(|_| game.dormant.has(driver.channel)));
                    self.untracked = solid.map(|channel| channel.object).or(self.untracked);
                }
                self.release(is_stopped);
            } else if let Event::Playhead { timeline, run, at, speed, .. } = &output.event {
                for driver in self.drivers.iter_mut().filter(|it| it.is_of(program, *run, timeline)) {
                    (driver.elapsed, driver.speed, driver.clock) = (*at, speed.to_bits(), None);
                }
            } else if let Some(casting) = Casting::of(program, output) {
                self.start(&casting, game);
            } else {
                self.follow_effect(game, &output.event);
            }
        }
        self.pass(program, until.map_or(Time::ZERO, |until| until - now));
        self.drivers.iter_mut().for_each(|driver| driver.run = None);
    }

    fn follow_effect(&mut self, game: &Game, event: &Event) -> Option<()> {
        let (analysis, program) = (game.analysis, game.analysis.compiled);
        let (id, property) = match event {
            Event::Visibility { object, .. } | Event::PrefabSpawned { object, .. } => (object, Property::Visible),
            Event::Moved { object, .. } | Event::Posed { object, .. } => (object, Property::Position),
            Event::Held { object, property, value, only_for: None, .. } => {
                let (id, channel) =
                    self.find_channel(game, program.find(object)?, &Property::named(property), false)?;
                self.held.insert(id, channel.nearest(value));
                return Some(());
            }
            _ => return None,
        };
        let object = program.find(id)?;
        let (id, channel) = self.find_channel(game, object, &property, true)?;
        let value = match event {
            Event::Moved { to, .. } => {
                1 + program.levels.objects[object].destinations.iter().position(|it| program.id(*it) == *to)?
            }
            Event::Posed { position, .. } => {
                let levels = &program.levels;
                let distance = |to: &Ix<Object>| levels.position(*to).distance_squared((*position).into());
                let destinations = levels.objects[object].destinations.iter().map(distance).enumerate();
                1 + destinations.min_by(|a, b| a.1.total_cmp(&b.1))?.0
            }
            Event::Visibility { shown, .. } => channel.nearest(&(*shown).into()),
            _ => {
                let channels = &analysis.levels[&id.0].movers.channels;
                let is_renewed =
                    |it: &ChannelId| it.0 == id.0 && program.levels.is_within(channels[it.1].object, object);
                self.held.retain(|channel, _| !is_renewed(channel));
                self.drivers.retain(|driver| !is_renewed(&driver.channel));
                channel.nearest(&true.into())
            }
        };
        self.held.insert(id, value);
        Some(())
    }

    fn pass(&mut self, program: &Compiled, time: Time) {
        for driver in &mut self.drivers {
            let timeline = &program.timelines.all[driver.timeline];
            driver.elapsed = driver.playhead().read(time);
            if timeline.looping {
                driver.elapsed = Time::from_micros(driver.elapsed.micros() % timeline.duration.micros());
            }
        }
        self.release(|driver| driver.elapsed >= program.timelines.all[driver.timeline].duration);
    }

    fn release(&mut self, is_over: impl Fn(&Driver) -> bool) {
        while let Some(position) = self.drivers.iter().position(&is_over) {
            let driver = self.drivers.remove(position);
            if driver.holds {
                self.held.insert(driver.channel, driver.value());
                // What it holds goes on winning over the runs that started before it.
                let later = self.drivers.split_off(position);
                self.drivers.retain(|earlier| earlier.channel != driver.channel);
                self.drivers.extend(later);
            }
        }
        self.held.retain(|_, value| *value != 0);
    }

    fn start(&mut self, casting: &Casting, game: &Game) {
        let Some(timeline) = casting.program.find(&casting.timeline.id) else { return };
        for (index, track) in casting.timeline.moving_tracks() {
            let is_private = casting.only_for.is_some() && casting.timeline.tracks[index].side == Side::Client;
            if is_private {
                continue;
            }
            let object = casting.placed_target(&track.target);
            let Some((channel, known)) = object.and_then(|it| self.find_channel(game, it, &track.property, false))
            else {
                continue;
            };
            let position = |value: &Value| known.values.iter().position(|it| it == value);
            let value = |key: &KeyValue| match key {
                KeyValue::AtStart => Some(self.value(channel)),
                KeyValue::Parameter(parameter) => position(casting.parameters.get(&**parameter)?),
                literal => position(&Value::from_literal(&literal.literal()?)),
            };
            let Some(stops) = stops_of(track, casting.timeline.duration, known, !game.dormant.has(channel), value)
            else {
                self.untracked = object;
                continue;
            };
            let (holds, run) = (track.after == After::Hold, Some(casting.run));
            let root = casting.root.and_then(|root| casting.program.find(root));
            self.drive(Driver {
                channel,
                timeline,
                root,
                run,
                clock: None,
                stops,
                holds,
                elapsed: Time::ZERO,
                speed: 1f64.to_bits(),
            });
        }
    }

    /// It drops what the new driver will hide for good, so that runs do not pile up.
    fn drive(&mut self, new: Driver) {
        let is_hidden = |old: &Driver| new.holds || (old.timeline == new.timeline && !old.holds);
        self.drivers.retain(|old| old.channel != new.channel || !is_hidden(old));
        if new.holds {
            self.held.remove(&new.channel);
        }
        self.drivers.push(new);
    }

    /// `None` for one that makes no difference. One whose mover has too many poses is lost track of once it is set.
    fn find_channel<'a>(
        &mut self,
        game: &Game<'a>,
        object: Ix<Object>,
        property: &Property,
        by_effects: bool,
    ) -> Option<(ChannelId, &'a Channel)> {
        let level = game.analysis.compiled.levels.objects[object].level;
        let played = game.analysis.levels.get(&level)?;
        let position = played.movers.channel(object, property, by_effects)?;
        let is_solid = position < played.world.movers().channels.len();
        if !game.slice.has(if is_solid { StateVar::Ways } else { StateVar::Place(object) }) {
            return None;
        } else if played.movers.all.iter().any(|it| !it.has_known_poses && it.channels.contains(&position)) {
            self.untracked = Some(object);
        }
        Some(((level, position), &played.movers.channels[position]))
    }
}

/// The keys at which a track rests or turns, and `between_keys` each value of its channel that it comes by.
fn stops_of(
    track: &PropertyTrack,
    duration: Time,
    channel: &Channel,
    between_keys: bool,
    value: impl Fn(&KeyValue) -> Option<usize>,
) -> Option<Vec<Stop>> {
    let keys =
        stops(track, duration).into_iter().map(|(time, key)| Some((time, value(key)?))).collect::<Option<Vec<_>>>()?;
    let curve =
        Curve::new(track, duration, |key| key.literal().or_else(|| Some(channel.values[value(key)?].to_literal())))?;
    let mut all = Vec::<Stop>::new();
    for (position, &(time, value)) in keys.iter().enumerate() {
        let (end, last) = keys.get(position + 1).copied().unwrap_or((time, value));
        let at = |moment| time + Time::from_micros((end - time).micros() * moment / MOMENTS);
        let goes_on = last != value && curve.at(at(MOMENTS / 2)) != curve.at(time);
        all.push(Stop { time, value, goes_on });
        for time in (1..MOMENTS).filter(|_| goes_on && between_keys).map(at) {
            let value = channel.nearest(&curve.at(time));
            if all.last().is_some_and(|stop| stop.value != value) {
                all.push(Stop { time, value, goes_on });
            }
        }
    }
    Some(all)
}
