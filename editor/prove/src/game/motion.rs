//! Follows the timelines that move solids, as the runtime's presentation does, but only from stop to stop.

use std::collections::BTreeMap;

use throughline_runtime::internal::{Casting, Compiled, Curve, Ix};
use throughline_runtime::{Event, Output, Time, Value};
use throughline_schemas::content::{After, KeyValue, Object, PropertyTrack, Side, Timeline};
use throughline_world::{Channel, Movers, stops};

use super::{Game, SearchMode};

/// At how many moments of a run a permissive search looks where its tracks are.
const MOMENTS: i64 = 64;

/// Values go by their positions among those of their channels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Motion {
    /// What ended runs have left on channels, where that is not how those began.
    held: BTreeMap<usize, usize>,
    /// In the order of their starts, so that on one channel the last wins.
    drivers: Vec<Driver>,
    /// An object that was sent to a value which is only known as the game is played.
    pub untracked: Option<Ix<Object>>,
}

/// One track of one run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Driver {
    channel: usize,
    timeline: Ix<Timeline>,
    stops: Vec<(Time, usize)>,
    holds: bool,
    /// Within its lap.
    elapsed: Time,
}

impl Driver {
    fn value(&self) -> usize {
        let passed = self.stops.iter().rfind(|(time, _)| *time <= self.elapsed);
        passed.or(self.stops.first()).map_or(0, |(_, value)| *value)
    }
}

impl Motion {
    fn value(&self, channel: usize) -> usize {
        let leader = self.drivers.iter().rfind(|driver| driver.channel == channel);
        leader.map_or_else(|| self.held.get(&channel).copied().unwrap_or(0), Driver::value)
    }

    pub fn pose(&self, movers: &Movers, mover: usize) -> usize {
        movers.pose(mover, |channel| self.value(channel))
    }

    pub fn poses(&self, movers: &Movers) -> Vec<usize> {
        (0..movers.all.len()).map(|mover| self.pose(movers, mover)).collect()
    }

    /// How long until some track next comes to a stop.
    pub fn next_stop(&self) -> Option<Time> {
        let times = self.drivers.iter().flat_map(|driver| driver.stops.iter().map(|(time, _)| *time - driver.elapsed));
        times.filter(|left| *left > Time::ZERO).min()
    }

    /// Goes from one moment to a later one, by way of all that was put out between them.
    pub fn follow(&mut self, game: &Game, outputs: &[Output], [mut now, end]: [Time; 2]) {
        let (program, movers) = (game.analysis.compiled, game.analysis.world.movers());
        if movers.channels.is_empty() {
            return;
        }
        for output in outputs {
            self.pass(program, output.time - now);
            now = output.time;
            if let Event::TimelineEnded { timeline, stopped: true, .. } = &output.event {
                self.release(|driver| program.timelines.all[driver.timeline].id == *timeline);
            } else if let Some(casting) = Casting::of(program, output) {
                self.start(&casting, movers, game.mode);
            }
        }
        self.pass(program, end - now);
    }

    fn pass(&mut self, program: &Compiled, time: Time) {
        for driver in &mut self.drivers {
            let timeline = &program.timelines.all[driver.timeline];
            driver.elapsed += time;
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

    fn start(&mut self, casting: &Casting, movers: &Movers, mode: SearchMode) {
        let Some(timeline) = casting.program.find(&casting.timeline.id) else { return };
        for (index, track) in casting.timeline.moving_tracks() {
            let is_private = casting.only_for.is_some() && casting.timeline.tracks[index].side == Side::Client;
            if is_private {
                continue;
            }
            let object = casting.placed_target(&track.target);
            let Some(channel) = object.and_then(|object| movers.channel(object, &track.property)) else { continue };
            let position = |value: &Value| movers.channels[channel].values.iter().position(|known| known == value);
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
                stops.extend(passed(track, casting.timeline.duration, &movers.channels[channel], value));
                stops.sort_by_key(|(time, _)| *time);
                stops.dedup_by_key(|(_, value)| *value);
            }
            self.drive(Driver { channel, timeline, stops, holds: track.after == After::Hold, elapsed: Time::ZERO });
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
