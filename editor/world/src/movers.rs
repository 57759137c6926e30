//! The solids that content moves or hides, and the poses that they can be in.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Quat, Vec3};
use throughline_runtime::Value;
use throughline_runtime::internal::{Call, Compiled, CueAction, Expr, Ix, Op};
use throughline_schemas::Time;
use throughline_schemas::content::{KeyValue, Object, Property, PropertyTrack, Timeline, Verb, affine};

use crate::layout::Solid;

const MOST_POSES: usize = 32;
/// A track with more keys than this was sampled by an exporter.
const FEW_KEYS: usize = 8;

/// A property of an object that timelines set, and that a solid's pose depends on.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    pub object: Ix<Object>,
    pub property: Property,
    /// The one that it begins with, and then each at which a track stops.
    pub values: Vec<Value>,
}

/// Solids that move as one.
#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    pub object: Ix<Object>,
    pub(crate) parts: Vec<Solid>,
    /// Its object's own, and those of the ancestors.
    channels: Vec<usize>,
    /// Where it is in each, or `None` where it is hidden. It begins in the first.
    pub poses: Vec<Option<Affine3A>>,
    /// Otherwise it can be anywhere, and its poses are only where it begins, and away.
    pub has_known_poses: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Movers {
    pub channels: Vec<Channel>,
    pub all: Vec<Mover>,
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
    let cues = program.timelines.values().flat_map(|timeline| &timeline.cues);
    let states = program.flows.values().flat_map(|flow| flow.states.values());
    (ops.filter_map(|op| if let Op::Run { call, .. } = op { Some(call) } else { None }))
        .chain(cues.filter_map(|cue| if let CueAction::Nest(call) = &cue.action { Some(call) } else { None }))
        .chain(states.filter_map(|state| state.plays.as_ref()))
}

/// What a key can be, as far as that is written down.
fn values_of(program: &Compiled, timeline: Ix<Timeline>, key: &KeyValue) -> Vec<Value> {
    let KeyValue::Parameter(id) = key else { return key.literal().iter().map(Value::from_literal).collect() };
    let parameters = &program.timelines[timeline].parameters;
    let Some(position) = parameters.iter().position(|it| *it.id == **id) else { return Vec::new() };
    let mut values = vec![parameters[position].default.clone()];
    for (given, argument) in calls(program).filter(|call| call.timeline == timeline).flat_map(|call| &call.arguments) {
        if let (true, Expr::Constant(value)) = (*given == position, argument) {
            values.push(value.clone());
        }
    }
    values
}

fn channels(program: &Compiled, bearers: &BTreeSet<Ix<Object>>) -> Vec<Channel> {
    let mut channels = BTreeMap::new();
    for (index, timeline) in program.timelines.iter().filter(|(_, it)| !it.cosmetic) {
        for (_, track) in timeline.moving_tracks() {
            for object in program.possible_targets(&track.target).into_iter().filter(|it| bearers.contains(it)) {
                let channel = channels.entry((object, track.property.name())).or_insert_with(|| Channel {
                    object,
                    property: track.property.clone(),
                    values: program.objects[object]
                        .content
                        .get(&track.property)
                        .iter()
                        .map(Value::from_literal)
                        .collect(),
                });
                for value in stops(track, timeline.duration).into_iter().flat_map(|it| values_of(program, index, it.1))
                {
                    if !channel.values.contains(&value) {
                        channel.values.push(value);
                    }
                }
            }
        }
    }
    channels.into_values().collect()
}

impl Movers {
    /// Parts some solids, each at its place within its parent, into those that stay and those that move.
    pub(crate) fn among(program: &Compiled, solids: Vec<Solid>) -> (Vec<Solid>, Self) {
        let bearers = BTreeSet::from_iter(solids.iter().flat_map(|solid| solid.lineage.iter().copied()));
        let mut movers = Self { channels: channels(program, &bearers), all: Vec::new() };
        let mut moving = BTreeSet::from_iter(movers.channels.iter().map(|channel| channel.object));
        moving.extend(bearers.iter().filter(|it| program.interactions(**it, Verb::Push).next().is_some()));

        let (mut fixed, mut parts) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for mut solid in solids {
            let depth = solid.lineage.iter().position(|it| moving.contains(it));
            let below =
                solid.lineage[..depth.unwrap_or(solid.lineage.len())].iter().map(|it| &program.objects[*it].content);
            solid.place =
                below.clone().fold(Affine3A::IDENTITY, |inner, it| affine(it.position, it.rotation, it.scale) * inner);
            if below.clone().any(|object| !object.visible) {
                continue;
            }
            match depth {
                Some(depth) => parts.entry(solid.lineage[depth]).or_default().push(solid),
                None => fixed.push(solid),
            }
        }
        movers.all = parts.into_iter().map(|(object, parts)| movers.mover(program, object, parts)).collect();
        (fixed, movers)
    }

    fn mover(&self, program: &Compiled, object: Ix<Object>, parts: Vec<Solid>) -> Mover {
        let lineage = Vec::from_iter(program.lineage(object));
        let channels =
            Vec::from_iter((0..self.channels.len()).filter(|it| lineage.contains(&self.channels[*it].object)));
        let count = channels.iter().fold(1, |count: usize, it| count.saturating_mul(self.channels[*it].values.len()));
        let has_known_poses = count <= MOST_POSES && program.model(object, Verb::Push).is_none();

        let place = |mut pose: usize| {
            let mut values = Vec::new();
            for channel in channels.iter().map(|it| &self.channels[*it]) {
                values.push((channel, &channel.values[pose % channel.values.len()]));
                pose /= channel.values.len();
            }
            lineage.iter().try_fold(Affine3A::IDENTITY, |inner, it| Some(local(program, *it, &values)? * inner))
        };
        let poses = if has_known_poses { (0..count).map(place).collect() } else { vec![place(0), None] };
        Mover { object, parts, channels, poses, has_known_poses }
    }

    /// The pose that a mover is in, while each channel has the value at some position among its own.
    pub fn pose(&self, mover: usize, value_of: impl Fn(usize) -> usize) -> usize {
        let channels = self.all[mover].channels.iter().rev();
        channels.fold(0, |pose, channel| pose * self.channels[*channel].values.len() + value_of(*channel))
    }

    pub fn channel(&self, object: Ix<Object>, property: &Property) -> Option<usize> {
        self.channels.iter().position(|channel| channel.object == object && channel.property == *property)
    }

    /// Where each is when the game begins.
    pub(crate) fn first_places(&self) -> Vec<Option<Affine3A>> {
        self.all.iter().map(|mover| mover.poses[0]).collect()
    }
}

/// An object's place within its parent, or `None` if it is hidden.
fn local(program: &Compiled, object: Ix<Object>, values: &[(&Channel, &Value)]) -> Option<Affine3A> {
    let content = &program.objects[object].content;
    let (mut position, mut rotation, mut scale) =
        (content.position.into(), content.rotation.quat(), content.scale.into());
    let mut visible = content.visible;
    for (channel, value) in values.iter().filter(|(channel, _)| channel.object == object) {
        match (&channel.property, value) {
            (Property::Position, Value::Vector(parts)) => position = Vec3::from(*parts),
            (Property::Scale, Value::Vector(parts)) => scale = Vec3::from(*parts),
            (Property::Rotation, Value::Rotation(parts)) => rotation = Quat::from_array(*parts),
            (Property::Visible, Value::Bool(shown)) => visible = *shown,
            _ => {}
        }
    }
    visible.then(|| Affine3A::from_scale_rotation_translation(scale, rotation, position))
}

impl Mover {
    /// The box around each of its parts, while it is at a place.
    pub(crate) fn bounds(&self, place: &Affine3A) -> impl Iterator<Item = [Vec3; 2]> {
        self.parts.iter().map(|part| part.bounds(place))
    }
}
