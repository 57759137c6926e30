//! Follows the timelines and the effects that move solids, as the runtime's presentation does, but only from stop to stop.

use std::collections::BTreeMap;

use throughline_runtime::internal::{Casting, Clock, Compiled, Curve, Ix, Logic};
use throughline_runtime::{Event, Output, RunId, Time, Value};
use throughline_schemas::content::{After, KeyValue, Level, Object, Property, PropertyTrack, Side, Timeline};
use throughline_world::{Channel, stops};

use super::{Game, SearchMode};
use crate::analysis::StaticAnalysis;

/// At how many moments of a run a permissive search looks where its tracks are.
const MOMENTS: i64 = 64;

/// A level, and the position of a channel among its world's.
type ChannelId = (Ix<Level>, usize);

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

/// One track of one run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Driver {
    channel: ChannelId,
    timeline: Ix<Timeline>,
    root: Option<Ix<Object>>,
    /// Only within a step, since runs' ids would tell states apart that are the same.
    run: Option<RunId>,
    stops: Vec<(Time, usize)>,
    holds: bool,
    /// Within its lap.
    elapsed: Time,
    /// The bits of its run's speed, which is 0 while that waits.
    speed: u64,
}

impl Driver {
    /// Its playhead, as from now.
    fn clock(&self) -> Clock {
        Clock { at: self.elapsed, since: Time::ZERO, speed: f64::from_bits(self.speed) }
    }

    /// The logic forgets a run that no longer matters, and then only its timeline tells it.
    fn is_of(&self, program: &Compiled, run: RunId, timeline: &str) -> bool {
        self.run.map_or_else(|| *program.timelines.all[self.timeline].id == *timeline, |own| own == run)
    }

    fn is_between_keys(&self) -> bool {
        let moves = |[from, to]: &[(Time, usize); 2]| from.0 < self.elapsed && self.elapsed < to.0 && from.1 != to.1;
        self.stops.array_windows().any(moves)
    }

    fn value(&self) -> usize {
        let passed = self.stops.iter().rfind(|(time, _)| *time <= self.elapsed);
        passed.or(self.stops.first()).map_or(0, |(_, value)| *value)
    }
}

impl Motion {
    fn value(&self, channel: ChannelId) -> usize {
        let leader = self.drivers.iter().rfind(|driver| driver.channel == channel);
        leader.map_or_else(|| self.held.get(&channel).copied().unwrap_or(0), Driver::value)
    }

    pub fn pose(&self, analysis: &StaticAnalysis, level: Ix<Level>, mover: usize) -> usize {
        analysis.levels[&level].world.movers().pose(mover, |channel| self.value((level, channel)))
    }

    pub fn poses(&self, analysis: &StaticAnalysis) -> Poses {
        let movers =
            analysis.levels.iter().flat_map(|(level, it)| (0..it.world.movers().all.len()).map(|it| (*level, it)));
        movers.map(|(level, mover)| ((level, mover), self.pose(analysis, level, mover))).collect()
    }

    /// How long until some track next comes to a stop.
    pub fn next_stop(&self) -> Option<Time> {
        let times =
            self.drivers.iter().flat_map(|it| it.stops.iter().filter_map(|(time, _)| it.clock().reaches(*time)));
        times.filter(|left| *left > Time::ZERO).min()
    }

    /// For the step that is to be followed next.
    pub fn find_runs(&mut self, program: &Compiled, logic: &Logic) {
        for driver in &mut self.drivers {
            let root = |run: RunId| program.find(logic.root_of(run)?);
            let alike = logic.runs().filter(|(run, of, _)| (*of, root(*run)) == (driver.timeline, driver.root));
            driver.run = alike.min_by_key(|(.., at)| (*at - driver.elapsed).micros().abs()).map(|(run, ..)| run);
        }
    }

    /// Goes from one moment to a later one, by way of all that was put out between them.
    pub fn follow(&mut self, game: &Game, outputs: &[Output], [mut now, end]: [Time; 2]) {
        let program = game.analysis.compiled;
        if !game.analysis.has_movers() {
            return;
        }
        for output in outputs {
            self.pass(program, output.time - now);
            now = output.time;
            if let Event::TimelineEnded { timeline, run, stopped: true, .. } = &output.event {
                let is_stopped = |driver: &Driver| driver.is_of(program, *run, timeline);
                if let Some(driver) = self.drivers.iter().find(|it| is_stopped(it) && it.holds && it.is_between_keys())
                {
                    let (level, channel) = driver.channel;
                    self.untracked = Some(game.analysis.levels[&level].world.movers().channels[channel].object);
                }
                self.release(is_stopped);
            } else if let Event::Playhead { timeline, run, at, speed, .. } = &output.event {
                for driver in self.drivers.iter_mut().filter(|it| it.is_of(program, *run, timeline)) {
                    (driver.elapsed, driver.speed) = (*at, speed.to_bits());
                }
            } else if let Some(casting) = Casting::of(program, output) {
                self.start(&casting, game.analysis, game.mode);
            } else {
                self.follow_effect(game.analysis, &output.event);
            }
        }
        self.pass(program, end - now);
        self.drivers.iter_mut().for_each(|driver| driver.run = None);
    }

    fn follow_effect(&mut self, analysis: &StaticAnalysis, event: &Event) -> Option<()> {
        let program = analysis.compiled;
        let (id, property) = match event {
            Event::Visibility { object, .. } | Event::PrefabSpawned { object, .. } => (object, Property::Visible),
            Event::Moved { object, .. } => (object, Property::Position),
            _ => return None,
        };
        let object = program.find(id)?;
        let (id, channel) = find_channel(analysis, object, &property, true)?;
        let value = match event {
            Event::Moved { to, .. } => {
                1 + program.levels.objects[object].destinations.iter().position(|it| program.id(*it) == *to)?
            }
            Event::Visibility { shown, .. } => channel.nearest(&(*shown).into()),
            _ => {
                let channels = &analysis.levels[&id.0].world.movers().channels;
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
            driver.elapsed = driver.clock().read(time);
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

    fn start(&mut self, casting: &Casting, analysis: &StaticAnalysis, mode: SearchMode) {
        let Some(timeline) = casting.program.find(&casting.timeline.id) else { return };
        for (index, track) in casting.timeline.moving_tracks() {
            let is_private = casting.only_for.is_some() && casting.timeline.tracks[index].side == Side::Client;
            if is_private {
                continue;
            }
            let object = casting.placed_target(&track.target);
            let Some((channel, known)) = object.and_then(|it| find_channel(analysis, it, &track.property, false))
            else {
                continue;
            };
            let position = |value: &Value| known.values.iter().position(|it| it == value);
            let value = |key: &KeyValue| match key {
                KeyValue::AtStart => Some(self.value(channel)),
                KeyValue::Parameter(parameter) => position(casting.parameters.get(&**parameter)?),
                literal => position(&Value::from_literal(&literal.literal()?)),
            };
            let keys = stops(track, casting.timeline.duration).into_iter();
            let Some(mut stops): Option<Vec<_>> = keys.map(|(time, key)| Some((time, value(key)?))).collect() else {
                self.untracked = object;
                continue;
            };
            if mode == SearchMode::Permissive {
                stops.extend(passed(track, casting.timeline.duration, known, value));
                stops.sort_by_key(|(time, _)| *time);
                stops.dedup_by_key(|(_, value)| *value);
            }
            let (holds, run) = (track.after == After::Hold, Some(casting.run));
            let root = casting.root.and_then(|root| casting.program.find(root));
            self.drive(Driver {
                channel,
                timeline,
                root,
                run,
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
}

fn find_channel<'a>(
    analysis: &'a StaticAnalysis,
    object: Ix<Object>,
    property: &Property,
    by_effects: bool,
) -> Option<(ChannelId, &'a Channel)> {
    let movers = analysis.world_of(object)?.movers();
    let position = movers.channel(object, property, by_effects)?;
    Some(((analysis.compiled.levels.objects[object].level, position), &movers.channels[position]))
}

/// The values of a channel that a track comes by between its keys, with their times.
fn passed(
    track: &PropertyTrack,
    duration: Time,
    channel: &Channel,
    value: impl Fn(&KeyValue) -> Option<usize>,
) -> Vec<(Time, usize)> {
    let literal = |key: &KeyValue| key.literal().or_else(|| Some(channel.values[value(key)?].to_literal()));
    let Some(curve) = Curve::new(track, duration, literal) else { return Vec::new() };
    let times = (0..MOMENTS).map(|moment| Time::from_micros(duration.micros() * moment / MOMENTS));
    times.map(|time| (time, channel.nearest(&curve.at(time)))).collect()
}
