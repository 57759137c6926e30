//! One patch of the floor as a grid of spots, which is fine around volumes and has next to no lines elsewhere.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use throughline_runtime::internal::Ix;
use throughline_world::{Body, Patch};

use super::{Edge, FixedVolume, Sector};
use crate::Limit;

/// In metres. A narrower gap beside a volume that is round or turned may be taken for none.
pub const FINEST: f32 = 0.25;
/// A volume that would have more lines across it gets a coarser grid, where that can hide no gap.
const MOST_LINES: f32 = 64.0;
/// How far outside the sides of an upright box there are lines of its own, which find any gap.
const BESIDE: f32 = 0.02;
const MOST_SPOTS: usize = 2_000_000;
/// How far outside a room a volume can be and still cover part of a doorway.
const DOORWAY: f32 = 2.0;

pub struct PatchGrid {
    /// Along X and along Z, ascending.
    lines: [Vec<f32>; 2],
    patch: Patch,
    /// The fixed volumes that reach into the room or its doorways, by their positions.
    pub near: Vec<usize>,
    /// For each spot, row by row.
    pub sectors: Vec<Ix<Sector>>,
}

impl PatchGrid {
    pub fn new(
        patch: &Patch,
        body: &Body,
        fixed_volumes: &[FixedVolume],
        thresholds: impl Iterator<Item = Vec3>,
    ) -> Result<Self, Limit> {
        let [min, max] = patch.bounds();
        let [low, high] = [body.middle(min) - DOORWAY, body.middle(max) + DOORWAY];
        let is_near = |it: &usize| {
            fixed_volumes[*it].bounds[0].cmple(high).all() && fixed_volumes[*it].bounds[1].cmpge(low).all()
        };
        let near = Vec::from_iter((0..fixed_volumes.len()).filter(is_near));
        let mut points = Vec::new();
        // With no volume near, it is all one sector, wherever one comes into it.
        if !near.is_empty() {
            points.extend(thresholds);
        }
        points.extend([min, max, min.midpoint(max)]);
        // With room all round it, a volume makes no gap.
        let is_alone = |fixed: &FixedVolume| {
            let [low, high] = [fixed.bounds[0].xz() - 1.0, fixed.bounds[1].xz() + 1.0];
            let is_close =
                |it: &&FixedVolume| it.bounds[0].xz().cmple(high).all() && it.bounds[1].xz().cmpge(low).all();
            near.iter().map(|it| &fixed_volumes[*it]).filter(is_close).count() <= 1
                && (min.xz().cmple(low) & max.xz().cmpge(high)).all()
        };
        let lines = [0, 2].map(|axis| {
            let mut lines = Vec::from_iter(points.iter().map(|point| point[axis]));
            for fixed @ &FixedVolume { bounds, centre, is_square, .. } in near.iter().map(|it| &fixed_volumes[*it]) {
                let (from, to) = (bounds[0][axis].max(min[axis]), bounds[1][axis].min(max[axis]));
                let coarseness = if is_square || is_alone(fixed) { (to - from) / FINEST / MOST_LINES } else { 1.0 };
                let step = FINEST * coarseness.max(1.0).log2().ceil().exp2();
                if is_square && !is_alone(fixed) {
                    lines.extend([bounds[0][axis] - BESIDE, bounds[1][axis] + BESIDE]);
                }
                let multiples = (from / step).floor() as i32 - 1..=(to / step).ceil() as i32 + 1;
                lines.extend(multiples.map(|it| it as f32 * step).chain([centre[axis]]));
            }
            lines.retain(|line| (min[axis]..=max[axis]).contains(line));
            lines.sort_by(f32::total_cmp);
            lines.dedup();
            lines
        });
        if lines[0].len() * lines[1].len() > MOST_SPOTS {
            return Err(Limit::Floor);
        }
        Ok(Self { lines, patch: patch.clone(), near, sectors: Vec::new() })
    }

    fn spot(&self, index: usize) -> Vec3 {
        let [xs, zs] = &self.lines;
        self.patch.nearest(Vec2::new(xs[index % xs.len()], zs[index / xs.len()]))
    }

    /// The spots in a box, and those next to it.
    fn spots_in(&self, min: Vec3, max: Vec3) -> impl Iterator<Item = usize> + use<> {
        let span = |lines: &[f32], min: f32, max: f32| -> Range<usize> {
            lines.partition_point(|it| *it <= min).saturating_sub(1)
                ..(lines.partition_point(|it| *it < max) + 1).min(lines.len())
        };
        let (width, columns) = (self.lines[0].len(), span(&self.lines[0], min.x, max.x));
        span(&self.lines[1], min.z, max.z).flat_map(move |row| columns.clone().map(move |column| row * width + column))
    }

    /// The next spot along X and along Z.
    fn onward(&self, index: usize) -> [Option<usize>; 2] {
        let [width, depth] = [0, 1].map(|axis| self.lines[axis].len());
        [(index % width + 1 < width).then_some(index + 1), (index / width + 1 < depth).then_some(index + width)]
    }

    /// Adds the patch's sectors, and returns the steps from one to another.
    pub fn divide(&mut self, fixed_volumes: &[FixedVolume], sectors: &mut Vec<Sector>) -> Vec<Edge> {
        let (width, count) = (self.lines[0].len(), self.lines[0].len() * self.lines[1].len());
        let (mut volumes, mut cuts) = (vec![Vec::new(); count], BTreeMap::<_, Vec<_>>::new());
        for (position, fixed) in self.near.iter().map(|it| (*it, &fixed_volumes[*it])) {
            for index in self.spots_in(fixed.bounds[0] - FINEST, fixed.bounds[1]) {
                let spot = self.spot(index);
                if fixed.holds(spot) {
                    volumes[index].push(fixed.placement);
                }
                let onward = self.onward(index).into_iter().flatten();
                for next in onward.filter(|next| fixed.crossings(spot, self.spot(*next)) != [None; 2]) {
                    cuts.entry([index, next]).or_default().push(position);
                }
            }
        }
        let mut found = vec![None; count];
        for first in 0..count {
            if found[first].is_some() {
                continue;
            }
            let (sector, mut members, mut next) = (Ix::new(sectors.len()), vec![first], 0);
            found[first] = Some(sector);
            while let Some(&index) = members.get(next) {
                next += 1;
                let back = [if index % width > 0 { Some(index - 1) } else { None }, index.checked_sub(width)];
                for other in self.onward(index).into_iter().chain(back).flatten() {
                    if found[other].is_none() && !cuts.contains_key(&[index.min(other), index.max(other)]) {
                        found[other] = Some(sector);
                        members.push(other);
                    }
                }
            }
            let spots = || members.iter().map(|it| self.spot(*it));
            let centre = spots().sum::<Vec3>() / members.len() as f32;
            let spot = spots().min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre))).unwrap_or(centre);
            sectors.push(Sector {
                level: Ix::default(),
                room: self.patch.room(),
                gate: self.patch.gate.clone(),
                carrier: self.patch.carrier,
                area: self.patch.area() * members.len() as f32 / count as f32,
                spot,
                volumes: std::mem::take(&mut volumes[first]),
                passages: Vec::new(),
            });
        }
        self.sectors = found.into_iter().flatten().collect();
        let edge =
            |(ends, past): ([usize; 2], _)| Edge { ends: ends.map(|it| (self.sectors[it], self.spot(it))), past };
        cuts.into_iter().map(edge).collect()
    }

    /// The sectors of the spots around a point, the nearest first.
    pub fn around(&self, point: Vec3) -> Vec<Ix<Sector>> {
        let mut spots = Vec::from_iter(self.spots_in(point, point));
        spots.sort_by(|a, b| self.spot(*a).distance(point).total_cmp(&self.spot(*b).distance(point)));
        spots.into_iter().map(|index| self.sectors[index]).collect()
    }

    pub fn within(&self, min: Vec3, max: Vec3) -> impl Iterator<Item = (Ix<Sector>, Vec3)> {
        self.spots_in(min, max).map(|index| (self.sectors[index], self.spot(index)))
    }
}
