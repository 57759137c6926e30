//! A file's animations, kept as they are stored and sampled by time.

use std::collections::HashSet;

use glam::Vec4;

use crate::nodes::{Node, Transform, rotation};
use crate::schema::{self, Interpolation};
use crate::{File, entry};

/// Of times and values together. Samplers can be shared, so a small file could otherwise ask for any number.
const MAX_ELEMENTS: usize = 40_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Path {
    Translation,
    Rotation,
    Scale,
    Weights,
}

impl schema::Channel {
    /// Its node and what it changes there, if it is a kind that can be played.
    pub(crate) fn moves(&self) -> Option<(usize, Path)> {
        let path = match &*self.target.path {
            "translation" => Path::Translation,
            "rotation" => Path::Rotation,
            "scale" => Path::Scale,
            "weights" => Path::Weights,
            _ => return None,
        };
        Some((self.target.node?, path))
    }
}

struct Channel {
    node: usize,
    path: Path,
    interpolation: Interpolation,
    times: Vec<f32>,
    /// For each key, a row of `width`. A cubic spline has three rows to a key: the slope in, the value, the slope out.
    values: Vec<[f32; 4]>,
    /// One, or else the number of morph targets.
    width: usize,
}

impl Channel {
    fn sample(&self, time: f32, column: usize) -> Vec4 {
        let row = |row: usize| Vec4::from(self.values[row * self.width + column]);
        let after = self.times.partition_point(|key| *key <= time);
        let (from, to) = (after.saturating_sub(1), after.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let share = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => row(from),
            Interpolation::Linear if self.path == Path::Rotation => {
                rotation(row(from)).slerp(rotation(row(to)), share).into()
            }
            Interpolation::Linear => row(from).lerp(row(to), share),
            Interpolation::CubicSpline => {
                let slopes = (row(3 * from + 2) * (1.0 - share) - row(3 * to) * share) * share * (1.0 - share) * span;
                row(3 * from + 1).lerp(row(3 * to + 1), share * share * (3.0 - 2.0 * share)) + slopes
            }
        }
    }
}

pub struct Clip {
    pub name: String,
    pub duration: f32,
    channels: Vec<Channel>,
}

impl Clip {
    /// Writes what it animates, by node. Past its end it starts again.
    pub fn apply(&self, time: f32, transforms: &mut [Transform], weights: &mut [Vec<f32>]) {
        let is_outside = self.duration > 0.0 && !(0.0..=self.duration).contains(&time);
        let time = if is_outside { time.rem_euclid(self.duration) } else { time };
        for channel in &self.channels {
            let transform = &mut transforms[channel.node];
            match channel.path {
                Path::Translation => transform.translation = channel.sample(time, 0).truncate(),
                Path::Rotation => transform.rotation = rotation(channel.sample(time, 0)),
                Path::Scale => transform.scale = channel.sample(time, 0).truncate(),
                Path::Weights => {
                    for (target, weight) in weights[channel.node].iter_mut().enumerate() {
                        *weight = channel.sample(time, target).x;
                    }
                }
            }
        }
    }
}

impl File {
    /// Each has a name of its own. One that is at fault plays what it can, and adds a warning.
    pub(crate) fn clips(&self, nodes: &[Node], warnings: &mut Vec<String>) -> Vec<Clip> {
        let (mut clips, mut names, mut total) = (Vec::new(), HashSet::new(), 0);
        for (index, animation) in self.root.animations.iter().enumerate() {
            let mut name = animation.name.clone().filter(|it| !it.is_empty()).unwrap_or(format!("clip_{index}"));
            while !names.insert(name.clone()) {
                name = format!("{name}_{index}");
            }
            let (mut channels, mut first_fault) = (Vec::new(), None);
            for channel in &animation.channels {
                let Some((node, path)) = channel.moves() else { continue };
                let sampler = entry(&animation.samplers, channel.sampler, "sampler");
                match sampler.and_then(|sampler| self.channel(sampler, nodes, node, path, &mut total)) {
                    Ok(channel) => channels.push(channel),
                    Err(fault) => first_fault = first_fault.or(Some(fault)),
                }
            }
            warnings.extend(first_fault.map(|fault| format!("part of the clip `{name}`: {fault}")));
            let duration = channels.iter().filter_map(|it| it.times.last().copied()).fold(0.0, f32::max);
            clips.push(Clip { name, duration, channels });
        }
        clips
    }

    fn channel(
        &self,
        sampler: &schema::Sampler,
        nodes: &[Node],
        node: usize,
        path: Path,
        total: &mut usize,
    ) -> Result<Channel, String> {
        let targets = entry(nodes, node, "node")?.weights.len();
        *total = total.saturating_add(self.count([sampler.input, sampler.output]));
        if *total > MAX_ELEMENTS {
            return Err(format!("the file's clips have more than the limit of {MAX_ELEMENTS} times and values"));
        }
        let (lanes, width) = match path {
            Path::Translation | Path::Scale => (3, 1),
            Path::Rotation => (4, 1),
            Path::Weights => (1, targets),
        };
        let times: Vec<f32> = self.elements(sampler.input, &[1])?.into_iter().map(|[time, ..]| time).collect();
        let values = self.elements(sampler.output, &[lanes])?;
        let rows = if sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if times.is_empty() || values.len() != times.len() * rows * width {
            return Err(format!("it has {} times and {} values", times.len(), values.len()));
        }
        if !times.is_sorted() || !times.iter().chain(values.as_flattened()).all(|it| it.is_finite()) {
            return Err("its times must rise, and its values be finite".into());
        }
        Ok(Channel { node, path, interpolation: sampler.interpolation, times, values, width })
    }
}
