//! The solids that content moves or hides, and the poses that they can be in.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Quat, Vec3};
use throughline_runtime::Value;
use throughline_runtime::internal::{Compiled, Ix};
use throughline_schemas::content::{Object, Property, Verb, affine};

use crate::channels::{Channel, channels};
use crate::layout::Solid;

const MOST_POSES: usize = 32;
/// What is not solid costs no baking.
const MOST_POSES_UNBAKED: usize = 256;

/// Solids that move as one.
#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    pub object: Ix<Object>,
    pub(crate) parts: Vec<Solid>,
    /// Its object's own, and those of the ancestors.
    pub channels: Vec<usize>,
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

impl Movers {
    /// Parts some solids, each at its place within its parent, into those that stay and those that move.
    pub(crate) fn among(program: &Compiled, solids: Vec<Solid>) -> (Vec<Solid>, Self) {
        let bearers = BTreeSet::from_iter(solids.iter().flat_map(|solid| solid.lineage.iter().copied()));
        let mut movers = Self { channels: channels(program, &bearers), all: Vec::new() };
        let mut moving = BTreeSet::from_iter(movers.channels.iter().map(|channel| channel.object));
        moving.extend(bearers.iter().filter(|it| program.levels.interactions(**it, Verb::Push).next().is_some()));

        let (mut fixed, mut parts) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for mut solid in solids {
            let depth = solid.lineage.iter().position(|it| moving.contains(it));
            let below = solid.lineage[..depth.unwrap_or(solid.lineage.len())]
                .iter()
                .map(|it| &program.levels.objects[*it].content);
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

    /// Adds a mover with no solids, for following an object by those of its channels that matter. Returns its position,
    /// unless there are none.
    pub fn follow(
        &mut self,
        program: &Compiled,
        object: Ix<Object>,
        matters: impl Fn(&Channel) -> bool,
    ) -> Option<usize> {
        let (mut own, matters) = (Vec::new(), |it: &Channel| it.property != Property::Visible && matters(it));
        for channel in channels(program, &program.levels.lineage(object).collect()).into_iter().filter(matters) {
            own.push(self.channel(channel.object, &channel.property, channel.by_effects).unwrap_or_else(|| {
                self.channels.push(channel);
                self.channels.len() - 1
            }));
        }
        if own.is_empty() {
            return None;
        }
        self.all.push(self.with_poses(program, object, own, Vec::new()));
        Some(self.all.len() - 1)
    }

    fn mover(&self, program: &Compiled, object: Ix<Object>, parts: Vec<Solid>) -> Mover {
        let is_its_own = |channel: &usize| program.levels.is_within(object, self.channels[*channel].object);
        self.with_poses(program, object, (0..self.channels.len()).filter(is_its_own).collect(), parts)
    }

    fn with_poses(&self, program: &Compiled, object: Ix<Object>, channels: Vec<usize>, parts: Vec<Solid>) -> Mover {
        let (lineage, is_solid) = (Vec::from_iter(program.levels.lineage(object)), !parts.is_empty());
        let count = channels.iter().fold(1, |count: usize, it| count.saturating_mul(self.channels[*it].values.len()));
        let mut put = channels.iter().map(|it| &self.channels[*it]).filter(|it| it.by_effects);
        let has_known_poses = count <= if is_solid { MOST_POSES } else { MOST_POSES_UNBAKED }
            && !(is_solid && program.levels.model(object, Verb::Push).is_some())
            && put.all(|channel| goes_to_known_places(program, channel.object));

        let place = |mut pose: usize| {
            let mut values = Vec::new();
            for channel in channels.iter().map(|it| &self.channels[*it]) {
                values.push((channel, &channel.values[pose % channel.values.len()]));
                pose /= channel.values.len();
            }
            lineage.iter().try_fold(Affine3A::IDENTITY, |inner, it| {
                let (place, is_visible) = local(program, *it, &values);
                (is_visible || !is_solid).then(|| place * inner)
            })
        };
        let poses = if has_known_poses { (0..count).map(place).collect() } else { vec![place(0), None] };
        Mover { object, parts, channels, poses, has_known_poses }
    }

    /// The pose that a mover is in, while each channel has the value at some position among its own.
    pub fn pose(&self, mover: usize, value_of: impl Fn(usize) -> usize) -> usize {
        let channels = self.all[mover].channels.iter().rev();
        channels.fold(0, |pose, channel| pose * self.channels[*channel].values.len() + value_of(*channel))
    }

    pub fn channel(&self, object: Ix<Object>, property: &Property, by_effects: bool) -> Option<usize> {
        self.channels.iter().position(|it| (it.object, &it.property, it.by_effects) == (object, property, by_effects))
    }

    /// Where each is when the game begins.
    pub(crate) fn first_places(&self) -> Vec<Option<Affine3A>> {
        self.all.iter().map(|mover| mover.poses[0]).collect()
    }
}

/// Whether each place that an effect can put it is one of its channel's values. Once there, it follows no track and no parent.
fn goes_to_known_places(program: &Compiled, object: Ix<Object>) -> bool {
    let placed = &program.levels.objects[object];
    if placed.destinations.is_empty() {
        return true;
    }
    let drifting = program.drifting();
    !drifting.contains(&object)
        && placed.destinations.iter().chain(&placed.parent).all(|it| !program.can_move(&drifting, *it))
}

/// An object's place within its parent, and whether it is visible.
fn local(program: &Compiled, object: Ix<Object>, values: &[(&Channel, &Value)]) -> (Affine3A, bool) {
    let content = &program.levels.objects[object].content;
    let (mut position, mut rotation, mut scale) =
        (content.position.into(), content.rotation.quat(), content.scale.into());
    let mut visible = content.visible;
    for (channel, value) in values.iter().filter(|(channel, _)| channel.object == object) {
        match (&channel.property, value) {
            (Property::Position, Value::Vector(parts)) => position = Vec3::from(*parts),
            (Property::Scale, Value::Vector(parts)) => scale = Vec3::from(*parts),
            (Property::Rotation, Value::Rotation(parts)) => rotation = Quat::from_array(*parts),
            (Property::Visible, Value::Bool(shown)) if channel.by_effects => visible &= *shown,
            (Property::Visible, Value::Bool(shown)) => visible = *shown,
            _ => {}
        }
    }
    (Affine3A::from_scale_rotation_translation(scale, rotation, position), visible)
}

impl Mover {
    /// The box around each of its parts, while it is at a place.
    pub(crate) fn bounds(&self, place: &Affine3A) -> impl Iterator<Item = [Vec3; 2]> {
        self.parts.iter().map(|part| part.bounds(place))
    }
}
