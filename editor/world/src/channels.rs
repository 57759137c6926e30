//! The properties that timelines and effects set and that solids depend on, with the values that each can have.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Quat, Vec3};
use throughline_runtime::Value;
use throughline_runtime::internal::{Call, Compiled, Curve, Expr, Ix, Op};
use throughline_schemas::Time;
use throughline_schemas::content::{Ease, KeyValue, Object, Property, PropertyTrack, Timeline};

/// A track with more keys than this was sampled by an exporter.
const FEW_KEYS: usize = 8;
/// Into how many parts the way from one stop to the next is cut, at the most.
const MOST_PARTS: f32 = 8.0;
const MOST_VALUES: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    pub object: Ix<Object>,
    pub property: Property,
    /// The one that it begins with, each at which a track stops, and then some that tracks only pass.
    pub values: Vec<Value>,
    /// How many of them are only passed.
    pub passed: usize,
    /// Effects set it, and not tracks. A position's values are then its own, and one for each of its destinations.
    pub by_effects: bool,
}

/// In metres, or in eighths of a turn.
fn distance(a: &Value, b: &Value) -> f32 {
    match (a, b) {
        (Value::Vector(a), Value::Vector(b)) => Vec3::from(*a).distance((*b).into()),
        (Value::Rotation(a), Value::Rotation(b)) => {
            Quat::from_array(*a).angle_between(Quat::from_array(*b)).to_degrees() / 45.0
        }
        _ => f32::from(a != b),
    }
}

impl Channel {
    /// The position of its value that is the most like another.
    pub fn nearest(&self, value: &Value) -> usize {
        let distance = |position: &usize| distance(&self.values[*position], value);
        (0..self.values.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    /// Adds values along the way that a track goes, so that a lift is known to pass the floors between its stops.
    fn add_passed(&mut self, track: &PropertyTrack, duration: Time, start: &Value) {
        let mut steady = track.clone();
        for key in steady.keys.iter_mut().filter(|key| key.ease != Ease::Step) {
            key.ease = Ease::Linear;
        }
        let value_of =
            |key: &KeyValue| if *key == KeyValue::AtStart { Some(start.to_literal()) } else { key.literal() };
        let Some(curve) = Curve::new(&steady, duration, value_of) else { return };
        for pair in stops(track, duration).windows(2) {
            let [from, to] = [pair[0].0, pair[1].0].map(Time::seconds);
            let at = |share: f32| curve.at(Time::from_seconds(from + (to - from) * f64::from(share)));
            let length: f32 = (0..16).map(|it| distance(&at(it as f32 / 16.0), &at((it + 1) as f32 / 16.0))).sum();
            let parts = (length - 0.1).ceil().min(MOST_PARTS);
            for value in (1..parts as u32).map(|part| at(part as f32 / parts)) {
                if self.values.len() < MOST_VALUES && distance(&self.values[self.nearest(&value)], &value) > 0.3 {
                    self.values.push(value);
                    self.passed += 1;
                }
            }
        }
    }
}

/// The keys at which a track rests or turns, with their times.
pub fn stops(track: &PropertyTrack, duration: Time) -> Vec<(Time, &KeyValue)> {
    let parts = |index: usize| match track.keys.get(index)?.value {
        KeyValue::Vector(vector) => Some(Vec3::from(vector)),
        KeyValue::Rotation(angles) => Some(Vec3::from(angles.0)),
        KeyValue::Bool(shown) => Some(Vec3::splat(f32::from(shown))),
        _ => None,
    };
    let goes_straight_on = |index: usize| {
        let (before, here, after) = (parts(index.checked_sub(1)?)?, parts(index)?, parts(index + 1)?);
        let [arriving, leaving] = [here - before, after - here].map(Vec3::normalize_or_zero);
        Some(arriving.distance(leaving) < 0.9)
    };
    let kept = (0..track.keys.len()).filter(|it| track.keys.len() <= FEW_KEYS || goes_straight_on(*it) != Some(true));
    kept.filter_map(|index| Some((track.key_time(index, duration)?, &track.keys[index].value))).collect()
}

/// Each call of a timeline that can give it arguments.
fn calls(program: &Compiled) -> impl Iterator<Item = &Call> {
    let ops = program.blocks.values().flat_map(|block| block.all_ops());
    let cues = program.timelines.all.values().flat_map(|timeline| &timeline.cues);
    let states = program.machines.flows.values().flat_map(|flow| flow.states.values());
    (ops.filter_map(|op| if let Op::Run { call, .. } = op { Some(call) } else { None }))
        .chain(cues.filter_map(|cue| cue.action.nested()))
        .chain(states.filter_map(|state| state.plays.as_ref()))
}

/// What a key can be, as far as that is written down.
fn values_of(program: &Compiled, timeline: Ix<Timeline>, key: &KeyValue) -> Vec<Value> {
    let KeyValue::Parameter(id) = key else { return key.literal().iter().map(Value::from_literal).collect() };
    let parameters = &program.timelines.all[timeline].parameters;
    let Some(position) = parameters.iter().position(|it| *it.id == **id) else { return Vec::new() };
    let mut values = vec![parameters[position].default.clone()];
    for (given, argument) in calls(program).filter(|call| call.timeline == timeline).flat_map(|call| &call.arguments) {
        if let (true, Expr::Constant(value)) = (*given == position, argument) {
            values.push(value.clone());
        }
    }
    values
}

/// The channels of some objects.
pub fn channels(program: &Compiled, objects: &BTreeSet<Ix<Object>>) -> Vec<Channel> {
    let mut channels = BTreeMap::<_, (Channel, Vec<_>)>::new();
    for (index, timeline) in program.timelines.all.iter().filter(|(_, it)| !it.cosmetic) {
        for (_, track) in timeline.moving_tracks() {
            for object in program.possible_targets(&track.target).into_iter().filter(|it| objects.contains(it)) {
                let (channel, tracks) = channels.entry((object, track.property.name())).or_insert_with(|| {
                    let first = program.levels.objects[object].content.get(&track.property);
                    let values = first.iter().map(Value::from_literal).collect();
                    (
                        Channel { object, property: track.property.clone(), values, passed: 0, by_effects: false },
                        Vec::new(),
                    )
                });
                tracks.push((track, timeline.duration));
                for value in stops(track, timeline.duration).into_iter().flat_map(|it| values_of(program, index, it.1))
                {
                    if !channel.values.contains(&value) {
                        channel.values.push(value);
                    }
                }
            }
        }
    }
    let moved = Vec::from_iter(channels.keys().map(|(object, _)| *object));
    let is_within = |inner, outer| program.levels.lineage(inner).any(|it| it == outer);
    for (channel, tracks) in channels.values_mut() {
        // The values of channels that bear on one solid multiply.
        let related = moved.iter().filter(|it| is_within(**it, channel.object) || is_within(channel.object, **it));
        if related.count() == 1 && channel.values.len() < MOST_VALUES {
            for start in channel.values.clone() {
                tracks.iter().for_each(|(track, duration)| channel.add_passed(track, *duration, &start));
            }
        }
    }
    let of_tracks = channels.into_values().map(|(channel, _)| channel);
    of_tracks.chain(objects.iter().flat_map(|object| of_effects(program, *object))).collect()
}

fn of_effects(program: &Compiled, object: Ix<Object>) -> impl Iterator<Item = Channel> {
    let (levels, placed) = (&program.levels, &program.levels.objects[object]);
    let channel = |property, values| Channel { object, property, values, passed: 0, by_effects: true };
    let flags = || placed.shown.into_iter().chain(placed.present);
    let shown = flags().next().map(|_| {
        let at_first = flags().all(|flag| program.slots[flag].initial == true.into());
        channel(Property::Visible, vec![at_first.into(), (!at_first).into()])
    });
    let moved = placed.destinations.first().map(|_| {
        let to_parent =
            placed.parent.map(|it| levels.placed_within(it, Affine3A::IDENTITY).inverse()).unwrap_or_default();
        let places = placed
            .destinations
            .iter()
            .map(|it| (to_parent * levels.placed_within(*it, Affine3A::IDENTITY)).translation);
        channel(
            Property::Position,
            [placed.content.position.0].into_iter().chain(places.map(Into::into)).map(Value::Vector).collect(),
        )
    });
    shown.into_iter().chain(moved)
}
