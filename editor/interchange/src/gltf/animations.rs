//! A scene's animations as keys that an author can edit.

use glam::{Quat, Vec3, Vec4};
use throughline_schemas::Time;
use throughline_schemas::content::{Angles, Ease, Key, KeyValue, Property, Vector};

use throughline_model::schema::{Animation, Interpolation, Sampler};
use throughline_model::{File, entry};

/// Samplers can be shared, so a small file could otherwise ask for any number.
const MAX_KEYS: usize = 2_000_000;

pub struct Clip {
    pub name: String,
    pub duration: Time,
    /// A node, its property, and the keys.
    pub tracks: Vec<(usize, Property, Vec<Key>)>,
}

/// The property for a channel's path, where there is one.
pub fn property(path: &str) -> Option<Property> {
    match path {
        "translation" => Some(Property::Position),
        "rotation" => Some(Property::Rotation),
        "scale" => Some(Property::Scale),
        _ => None,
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
        *total += times.len();
        if *total > MAX_KEYS {
            return Err(format!("it has more than the limit of {MAX_KEYS} keys"));
        }
        clip.duration = times.iter().copied().fold(clip.duration, Time::max);
        if let (Some(node), Some(property)) = (channel.target.node, property(&channel.target.path)) {
            entry(&file.root.nodes, node, "node")?;
            let keys = keys(file, sampler, &times, property == Property::Rotation)?;
            clip.tracks.push((node, property, keys));
        }
    }
    Ok(clip)
}

fn keys(file: &File, sampler: &Sampler, times: &[Time], is_rotation: bool) -> Result<Vec<Key>, String> {
    let (width, cubic) = (if is_rotation { 4 } else { 3 }, sampler.interpolation == Interpolation::CubicSpline);
    let outputs = file.elements(sampler.output, &[width])?;
    // A cubic spline has three outputs to a key: the slope in, the value, and the slope out.
    let per_key = if cubic { 3 } else { 1 };
    if outputs.len() != times.len() * per_key {
        return Err(format!("an animation has {} times and {} values", times.len(), outputs.len()));
    }
    if !outputs.as_flattened().iter().all(|part| part.is_finite()) {
        return Err("an animation has a value that is not finite".into());
    }

    let values = outputs.iter().skip(per_key / 2).step_by(per_key);
    let (values, sign): (Vec<_>, _) = if is_rotation {
        angle_keys(values, cubic)
    } else {
        (values.map(|[x, y, z, _]| KeyValue::Vector(Vector([*x, *y, *z]))).collect(), 1.0)
    };
    let slope = |output: usize| outputs[output][..width].iter().map(|part| short(part * sign)).collect();
    let ease = |key: usize| match sampler.interpolation {
        _ if key + 1 == times.len() => Ease::Linear,
        Interpolation::Linear => Ease::Linear,
        Interpolation::Step => Ease::Step,
        Interpolation::CubicSpline => Ease::Hermite { leave: slope(3 * key + 2), arrive: slope(3 * key + 3) },
    };
    Ok(values
        .into_iter()
        .enumerate()
        .map(|(key, value)| Key { time: Some(times[key]), value, ease: ease(key) })
        .collect())
}

/// The `f64` that prints as this `f32` does, rather than with the digits that widening would add.
fn short(number: f32) -> f64 {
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
