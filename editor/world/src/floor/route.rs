//! Finds ways across the floor, by A* over its patches.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Barrier, Crossing, Floor, Footing, PatchId, funnel};

/// The share of a cell that a way keeps from the ends of portals, so that rounding cannot stop whoever follows it.
const BERTH: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub position: Vec3,
    /// It is come to along this link, and not on foot.
    pub link: Option<u32>,
}

pub type Route = VecDeque<Waypoint>;

#[derive(Clone, Copy)]
enum Entry {
    Start,
    Portal([Vec2; 2]),
    Link(usize),
}

#[derive(Clone, Copy)]
struct Visit {
    patch: PatchId,
    /// The position of the visit before.
    from: usize,
    entry: Entry,
    at: Vec2,
    cost: f32,
    is_done: bool,
}

/// The spot of a portal that is best for someone who is going from one point towards another.
fn crossing_point([low, high]: [Vec2; 2], from: Vec2, towards: Vec2) -> Vec2 {
    let across = usize::from(low.x != high.x);
    let (before, beyond) = ((low[across] - from[across]).abs(), (towards[across] - low[across]).abs());
    from.lerp(towards, before / (before + beyond).max(1e-6)).clamp(low, high)
}

impl Floor {
    /// The way to whichever of some spots is the nearest to walk to, and which that is. Among plain rooms, it is the
    /// way through the fewest doors.
    pub fn route(&self, from: Footing, goals: &[Footing], is_up: &impl Fn(Barrier) -> bool) -> Option<(Route, usize)> {
        let visits = self.search(from, goals, is_up)?;
        let goal = goals.iter().position(|goal| goal.patch == visits.last().map(|visit| visit.patch))?;
        let (mut route, mut start) = (Route::new(), from.position);
        let mut legs = visits.chunk_by(|_, next| !matches!(next.entry, Entry::Link(_))).peekable();
        while let Some(leg) = legs.next() {
            let crossing = legs.peek().and_then(|next| match next[0].entry {
                Entry::Link(crossing) => Some(self.crossings()[crossing]),
                _ => None,
            });
            let end = crossing.map_or(goals[goal].position, |it| it.ends[0].position);
            route.extend(
                self.corners(leg, [start, end], is_up).into_iter().map(|position| Waypoint { position, link: None }),
            );
            if let Some(Crossing { link, ends: [_, end] }) = crossing {
                start = end.position;
                route.push_back(Waypoint { position: start, link: Some(link) });
            }
        }
        Some((route, goal))
    }

    /// The visits along the way, from the start.
    fn search(&self, from: Footing, goals: &[Footing], is_up: &impl Fn(Barrier) -> bool) -> Option<Vec<Visit>> {
        let aim = goals.first()?.position.xz();
        let spread = goals.iter().map(|goal| goal.position.xz().distance(aim)).fold(0.0, f32::max);
        let is_plain = self.is_plain();
        let length = |a: Vec2, b: Vec2| if is_plain { 1.0 } else { a.distance(b) };
        let estimate = |at: Vec2| if is_plain { 0.0 } else { (at.distance(aim) - spread).max(0.0) };

        let first = Visit {
            patch: from.patch?,
            from: 0,
            entry: Entry::Start,
            at: from.position.xz(),
            cost: 0.0,
            is_done: false,
        };
        let mut known = FxHashMap::from_iter([(first.patch, 0)]);
        // Costs are not negative, so their bits are in their order. Of equal ones, the first found goes first.
        let (mut visits, mut open) = (vec![first], BinaryHeap::from([Reverse((0, 0))]));
        while let Some(Reverse((_, current))) = open.pop() {
            if std::mem::replace(&mut visits[current].is_done, true) {
                continue;
            }
            let Visit { patch, at, cost, .. } = visits[current];
            if goals.iter().any(|goal| goal.patch == Some(patch)) {
                return Some(way_to(&visits, current));
            }
            let mut offer = |to: PatchId, entry, at: Vec2, cost: f32| {
                let visit = Visit { patch: to, from: current, entry, at, cost, is_done: false };
                let index = *known.entry(to).or_insert(visits.len());
                match visits.get_mut(index) {
                    Some(old) if old.is_done || old.cost + estimate(old.at) <= cost + estimate(at) => return,
                    Some(old) => *old = visit,
                    None => visits.push(visit),
                }
                open.push(Reverse(((cost + estimate(at)).to_bits(), index)));
            };
            for portal in self.portals(patch).iter().filter(|portal| self.admits(patch, portal.to, is_up)) {
                let point = crossing_point(portal.ends, at, aim);
                offer(portal.to, Entry::Portal(portal.ends), point, cost + length(at, point));
            }
            for (index, Crossing { link, ends: [start, end] }) in self.crossings().iter().enumerate() {
                if let Some(to) = end.patch.filter(|_| start.patch == Some(patch) && !is_up(Barrier::Link(*link))) {
                    let along = if is_plain { 1.0 } else { start.position.distance(end.position) };
                    offer(to, Entry::Link(index), end.position.xz(), cost + length(at, start.position.xz()) + along);
                }
            }
        }
        None
    }

    /// Where to turn, on foot through the patches of some visits.
    fn corners(&self, leg: &[Visit], [start, end]: [Vec3; 2], is_up: &impl Fn(Barrier) -> bool) -> Vec<Vec3> {
        let berth = self.body().cell() * BERTH;
        let portals =
            leg.iter().filter_map(|it| if let Entry::Portal(ends) = it.entry { Some((it.patch, ends)) } else { None });
        if self.is_plain() {
            return portals.map(|(patch, [spot, _])| spot.extend(self[patch].middle().y).xzy()).chain([end]).collect();
        }
        // A gate just before each portal and one just beyond it keep the way off the sides of patches.
        let mut gates = Vec::new();
        for (patch, [low, high]) in portals {
            let along = (high - low).normalize_or_zero() * berth;
            let inward = self[patch].min.midpoint(self[patch].max) - low;
            let onward = along.perp() * along.perp().dot(inward).signum();
            let gate =
                if onward.perp_dot(along) > 0.0 { [high - along, low + along] } else { [low + along, high - along] };
            gates.extend([gate.map(|end| end - onward), gate.map(|end| end + onward)]);
        }
        let taut = funnel::corners(start.xz(), &gates, end.xz()).into_iter();
        let taut = Vec::from_iter(taut.map(|(spot, passed)| (leg[passed / 2].patch, spot)));

        // The search had to choose a side of each spot where patches meet, which the way need not bend for.
        let (mut corners, mut last) = (Vec::new(), (leg[0].patch, start.xz()));
        for pair in taut.windows(2) {
            let (next, arrival) =
                (self.footing(pair[1].0, pair[1].1), self.trace(last.0, [last.1, pair[1].1], berth / 2.0, is_up));
            if arrival.position.xz() != pair[1].1 || (arrival.position.y - next.position.y).abs() > self.body().step {
                last = pair[0];
                corners.push(self[last.0].nearest(last.1));
            }
        }
        corners.push(end);
        corners
    }
}

fn way_to(visits: &[Visit], last: usize) -> Vec<Visit> {
    let indices = std::iter::successors(Some(last), |index| (*index != 0).then(|| visits[*index].from));
    let mut way = Vec::from_iter(indices.map(|index| visits[index]));
    way.reverse();
    way
}
