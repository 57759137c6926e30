//! A scene's animations as keys that an author can edit.

use glam::{Quat, Vec3, Vec4};
use throughline_model::schema::{Animation, Channel, Interpolation, Sampler};
use throughline_model::{File, entry};
use throughline_schemas::Time;
use throughline_schemas::content::{Angles, Ease, Key, KeyValue, Property, Vector};

use super::attributes::attribute_name;

/// Samplers can be shared, so a small file could otherwise ask for any number.
const MAX_KEYS: usize = 2_000_000;

pub struct Clip {
    pub name: String,
    pub duration: Time,
    /// A node, its property, and the keys.
    pub tracks: Vec<(usize, Property, Vec<Key>)>,
}

/// What a channel drives on its node: one part of its transform, or the weight of each of its morph targets.
fn properties(file: &File, channel: &Channel) -> Vec<Property> {
    let Some(node) = channel.target.node else { return Vec::new() };
    match &*channel.target.path {
        "translation" => vec![Property::Position],
        "rotation" => vec![Property::Rotation],
        "scale" => vec![Property::Scale],
        "weights" => {
            let mesh = file.root.nodes.get(node).and_then(|node| file.root.meshes.get(node.mesh? as usize));
            let names = mesh.map(|mesh| mesh.target_names()).unwrap_or_default();
            names.iter().map(|name| Property::Attribute(attribute_name(name))).collect()
        }
        _ => Vec::new(),
    }
}

/// `total` counts keys across the file's animations.
pub fn clip(file: &File, animation: &Animation, total: &mut usize) -> Result<Clip, String> {
    let mut clip = Clip { name: animation.name.clone().unwrap_or_default(), duration: Time::ZERO, tracks: Vec::new() };
    for channel in &animation.channels {
        let sampler = entry(&animation.samplers, channel.sampler, "sampler")?;
        let times =
            file.elements(sampler.input, &[1])?.into_iter().map(|[seconds, ..]| Time::try_from(f64::from(seconds)));
        let times: Vec<_> = times.collect::<Result<_, _>>()?;
        if !times.is_sorted() || times.first().is_none_or(|first| *first < Time::ZERO) {
            return Err("an animation's times must rise from 0 or later".into());
        }
        let properties = properties(file, channel);
        *total += times.len() * properties.len().max(1);
        if *total > MAX_KEYS {
            return Err(format!("it has more than the limit of {MAX_KEYS} keys"));
        }
        clip.duration = times.iter().copied().fold(clip.duration, Time::max);
        let (Some(node), Some(first)) = (channel.target.node, properties.first()) else { continue };
        entry(&file.root.nodes, node, "node")?;
        let width = match first {
            Property::Rotation => 4,
            Property::Attribute(_) => 1,
            _ => 3,
        };
        let outputs = outputs(file, sampler, width, times.len() * properties.len())?;
        for (index, property) in properties.iter().enumerate() {
            // The weights of all morph targets take turns in one list.
            let own = Vec::from_iter(outputs.iter().skip(index).step_by(properties.len()).copied());
            clip.tracks.push((node, property.clone(), keys(sampler, &times, &own, width)));
        }
    }
    Ok(clip)
}

/// A cubic spline has three outputs to a key: the slope in, the value, and the slope out.
fn outputs_per_key(sampler: &Sampler) -> usize {
    if sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 }
}

fn outputs(file: &File, sampler: &Sampler, width: usize, keys: usize) -> Result<Vec<[f32; 4]>, String> {
    let outputs = file.elements(sampler.output, &[width])?;
    if outputs.len() != keys * outputs_per_key(sampler) {
        return Err(format!("an animation has {keys} times and {} values", outputs.len()));
    }
    if !outputs.as_flattened().iter().all(|part| part.is_finite()) {
        return Err("an animation has a value that is not finite".into());
    }
    Ok(outputs)
}

fn keys(sampler: &Sampler, times: &[Time], outputs: &[[f32; 4]], width: usize) -> Vec<Key> {
    let (per_key, cubic) = (outputs_per_key(sampler), sampler.interpolation == Interpolation::CubicSpline);
    let values = outputs.iter().skip(per_key / 2).step_by(per_key);
    let (values, sign): (Vec<_>, _) = match width {
        4 => angle_keys(values, cubic),
        3 => (values.map(|[x, y, z, _]| KeyValue::Vector(Vector([*x, *y, *z]))).collect(), 1.0),
        _ => (values.map(|[weight, ..]| KeyValue::Number(short(*weight))).collect(), 1.0),
    };
    let slope = |output: usize| outputs[output][..width].iter().map(|part| short(part * sign)).collect();
    let ease = |key: usize| match sampler.interpolation {
        _ if key + 1 == times.len() => Ease::Linear,
        Interpolation::Linear => Ease::Linear,
        Interpolation::Step => Ease::Step,
        Interpolation::CubicSpline => Ease::Hermite { leave: slope(3 * key + 2), arrive: slope(3 * key + 3) },
    };
    values.into_iter().enumerate().map(|(key, value)| Key { time: Some(times[key]), value, ease: ease(key) }).collect()
}

/// The `f64` that prints as this `f32` does, rather than with the digits that widening would add.
pub fn short(number: f32) -> f64 {
    (number + 0.0).to_string().parse().unwrap_or_default()
}

/// Quaternions as angles that never jump by a full turn, and the sign by which their quaternions differ from these.
fn angle_keys<'a>(quaternions: impl Iterator<Item = &'a [f32; 4]>, cubic: bool) -> (Vec<KeyValue>, f32) {
    let (mut previous, mut sign) = (None::<(Quat, Angles)>, None);
    let keys = quaternions.map(|parts| {
        let mut rotation = Quat::from_vec4(Vec4::from(*parts).normalize_or(Vec4::W));
        if !cubic && previous.is_some_and(|(before, _)| before.as_dquat().dot(rotation.as_dquat()) < 0.0) {
            rotation = -rotation;
        }
        let before = previous.map(|(_, angles)| angles).unwrap_or_default();
        let mut angles = Angles::from_quat(rotation).near(before);
        // q and -q are one rotation, but the way there differs on a spline or a half turn. A full turn flips the sign.
        let own_sign = angles.quat().dot(rotation).signum();
        if *sign.get_or_insert(own_sign) != own_sign {
            let turn = Vec3::from(angles.0) - Vec3::from(before.0);
            let axis = turn.abs().max_position();
            angles.0[axis] -= 360.0 * turn[axis].signum();
        }
        previous = Some((rotation, angles));
        KeyValue::Rotation(angles)
    });
    (keys.collect(), sign.unwrap_or(1.0))
}
