//! Finds all the floor that can be come to from some spots, if every door opens and every lift runs.

use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Floor, Footing, Patch, PatchId};

/// How much open ground is shown beyond the origin, in metres.
const SHOWN: f32 = 200.0;

#[derive(Debug, Default)]
pub struct Reachable {
    patches: FxHashSet<PatchId>,
    /// The ends of each link that can be taken.
    pub links: Vec<[Vec3; 2]>,
    /// The box around all the floor of each mover that can be ridden, in all of its poses.
    pub rides: Vec<[Vec3; 2]>,
}

impl Reachable {
    pub fn contains(&self, patch: PatchId) -> bool {
        self.patches.contains(&patch)
    }
}

impl Floor {
    /// The patches on each mover, in all of its poses.
    fn carried(&self) -> FxHashMap<u32, Vec<PatchId>> {
        let mut carried = FxHashMap::<u32, Vec<PatchId>>::default();
        for (id, patch) in self.changed.keys().flat_map(|slot| self.patches_with_ids(*slot)) {
            if let Some(mover) = patch.carrier {
                carried.entry(mover).or_default().push(id);
            }
        }
        carried
    }

    pub fn reachable_from(&self, starts: impl IntoIterator<Item = Footing>) -> Reachable {
        let (mut reachable, mut carried) = (Reachable::default(), self.carried());
        let mut open = Vec::from_iter(starts.into_iter().filter_map(|start| start.patch));
        while let Some(patch) = open.pop() {
            if !reachable.patches.insert(patch) {
                continue;
            }
            open.extend(self.portals(patch).iter().map(|portal| portal.to));
            for crossing in self.crossings().iter().filter(|crossing| crossing.ends[0].patch == Some(patch)) {
                open.extend(crossing.ends[1].patch);
                reachable.links.push(crossing.ends.map(|end| end.position));
            }
            if let Some(others) = self[patch].carrier.and_then(|mover| carried.remove(&mover)) {
                let boxes = others.iter().map(|other| self[*other].bounds());
                reachable.rides.extend(boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]));
                open.extend(others);
            }
        }
        reachable
    }

    /// Whether a patch and those that it leads to have so many square metres, or a link or a mover to go on by.
    pub fn leads_to_area(&self, patch: PatchId, least: f32) -> bool {
        let (mut found, mut next, mut area) = (vec![patch], 0, 0.0);
        while let Some(&patch) = found.get(next) {
            (next, area) = (next + 1, area + self[patch].area());
            let has_link = self.crossings().iter().any(|crossing| crossing.ends[0].patch == Some(patch));
            if area >= least || has_link || self[patch].carrier.is_some() {
                return true;
            }
            for portal in self.portals(patch) {
                if !found.contains(&portal.to) {
                    found.push(portal.to);
                }
            }
        }
        false
    }
}

impl Patch {
    /// In square metres.
    pub fn area(&self) -> f32 {
        (self.max - self.min).element_product()
    }

    /// Level rectangles that cover it, for showing it.
    pub fn quads(&self) -> Vec<[Vec3; 4]> {
        let quad = |min: Vec2, max: Vec2, height: f32| {
            [min, min.with_y(max.y), max, max.with_y(min.y)].map(|corner| Vec3::new(corner.x, height, corner.y))
        };
        if self.is_flat() {
            let endless = self.area() > 1e8;
            let [min, max] = [self.min, self.max]
                .map(|it| if endless { it.clamp(Vec2::splat(-SHOWN), Vec2::splat(SHOWN)) } else { it });
            return vec![quad(min, max, self.heights[0])];
        }
        let (cell, mut quads) = ((self.max - self.min) / self.resolution(), Vec::new());
        for (z, row) in self.heights.chunks(self.columns as usize).enumerate() {
            let mut corner = self.min + Vec2::Y * cell * z as f32;
            // The joints of a paved floor are not worth a quad each.
            for run in row.chunk_by(|a, b| (a * 20.0).ceil() == (b * 20.0).ceil()) {
                let size = cell * Vec2::new(run.len() as f32, 1.0);
                quads.push(quad(corner, corner + size, run.iter().copied().fold(f32::MIN, f32::max)));
                corner.x += size.x;
            }
        }
        quads
    }
}
