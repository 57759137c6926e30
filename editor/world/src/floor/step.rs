//! Moves along the floor, from patch to patch. Nothing here can leave it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::plain::OVERLAP;
use super::{Barrier, Crossing, Floor, Footing, PatchId};

/// In metres. It allows for rounding where a way passes the end of a portal.
const GRAZE: f32 = 1e-3;
/// The turns, in degrees, that someone tries who has walked into a wall.
const SIDESTEPS: [f32; 4] = [20.0, -20.0, 45.0, -45.0];
/// How many cells aside they look for a way on, if none of those is one.
const GLANCE: u8 = 3;

impl Floor {
    /// Whether someone on one patch may step onto another. Whoever is caught in a locked doorway can walk out of it.
    pub(super) fn admits(&self, from: PatchId, to: PatchId, is_up: &impl Fn(Barrier) -> bool) -> bool {
        self[to].gate.iter().all(|barrier| !is_up(*barrier) || self[from].gate.contains(barrier))
    }

    /// Walks straight towards a point for as far as it can. It keeps `berth` from the ends of portals.
    pub(super) fn trace(
        &self,
        from: PatchId,
        [start, end]: [Vec2; 2],
        berth: f32,
        is_up: &impl Fn(Barrier) -> bool,
    ) -> Footing {
        let (along, mut here) = (end - start, from);
        while !self[here].covers(end) {
            let patch = &self[here];
            let sides = Vec2::select(along.cmpgt(Vec2::ZERO), patch.max, patch.min);
            let shares = Vec2::select(along.cmpeq(Vec2::ZERO), Vec2::INFINITY, (sides - start) / along);
            let exit = start + along * shares.min_element().clamp(0.0, 1.0);
            let next = self.portals(here).iter().find(|portal| {
                let [low, high] = portal.ends;
                let (across, beside) = if low.x == high.x { (0, 1) } else { (1, 0) };
                along[across] != 0.0
                    && low[across] == sides[across]
                    && (exit[across] - sides[across]).abs() <= GRAZE
                    && (low[beside] + berth..=high[beside] - berth).contains(&exit[beside])
                    && self.admits(here, portal.to, is_up)
            });
            match next {
                Some(portal) => here = portal.to,
                None => return self.footing(here, exit),
            }
        }
        self.footing(here, end)
    }

    /// Where a short step towards a point ends: there, or along the wall or the ledge that is in the way.
    pub fn step(&self, from: Footing, to: Vec3, is_up: &impl Fn(Barrier) -> bool) -> Footing {
        let (Some(patch), start) = (from.patch, from.position.xz()) else { return from };
        if self.is_plain() {
            return self.step_among_rooms(patch, to.xz(), is_up);
        }
        let stride = to.xz() - start;
        let attempt = |stride: Vec2| self.trace(patch, [start, start + stride], -GRAZE, is_up);
        let straight = self.trace(patch, [start, to.xz()], -GRAZE, is_up);
        if straight.position.xz() == to.xz() {
            return straight;
        }
        let turned = SIDESTEPS.map(|it| Vec2::from_angle(it.to_radians())).map(|turn| turn.rotate(stride) * turn.x);
        let others = [stride.with_y(0.0), stride.with_x(0.0)].into_iter().chain(turned).map(attempt);
        let progress = |footing: &Footing| (footing.position.xz() - start).dot(stride);
        let best =
            others.fold(straight, |best, other| if progress(&other) > progress(&best) + 1e-6 { other } else { best });
        if progress(&best) > stride.length_squared() / 10.0 {
            return best;
        }
        self.way_aside(patch, start, stride, is_up).map_or(best, attempt)
    }

    /// A slanting wall is a row of notches, a cell deep. This is the step that leads out of one and on along the wall.
    fn way_aside(&self, from: PatchId, start: Vec2, stride: Vec2, is_up: &impl Fn(Barrier) -> bool) -> Option<Vec2> {
        let ahead = stride.try_normalize()? * self.body().cell();
        let walk = |from, ends: [Vec2; 2]| {
            Some(self.trace(from, ends, -GRAZE, is_up)).filter(|it| it.position.xz() == ends[1])
        };
        let mut asides = (1..=GLANCE).flat_map(|cells| [1.0, -1.0].map(|side| ahead.perp() * side * f32::from(cells)));
        let leads_on = |aside: &Vec2| {
            let beside = walk(from, [start, start + *aside]).and_then(|it| it.patch);
            beside.is_some_and(|patch| walk(patch, [start + *aside, start + *aside + ahead]).is_some())
        };
        Some(asides.find(leads_on)?.normalize() * stride.length() * 0.7)
    }

    /// Where something that slides along the floor comes to rest.
    pub fn slide(&self, from: Footing, by: Vec3, is_up: &impl Fn(Barrier) -> bool) -> Vec3 {
        let steps = (by.length() / (OVERLAP / 2.0)).ceil();
        (0..steps as u32).fold(from, |at, _| self.step(at, at.position + by / steps, is_up)).position
    }

    /// The link that someone takes who is stopped at its start while they walk in a direction.
    pub fn link_ahead(&self, feet: Vec3, heading: Vec3, is_up: &impl Fn(Barrier) -> bool) -> Option<&Crossing> {
        let near = 3.0 * self.body().radius;
        self.crossings().iter().find(|Crossing { link, ends: [start, end] }| {
            let way = (end.position - start.position).xz();
            start.position.distance(feet) <= near
                && (way.length() < self.body().radius || way.normalize().dot(heading.xz()) > 0.5)
                && !is_up(Barrier::Link(*link))
        })
    }
}
