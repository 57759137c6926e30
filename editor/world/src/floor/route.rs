//! Ways across the floor, as corners to walk to.

use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec3Swizzles};
use pathfinding::directed::dijkstra::dijkstra;

use super::search::{Entry, Visit};
use super::{Barrier, Crossing, Floor, Footing, PatchId, funnel};

/// The share of a cell that a way keeps from the ends of portals, so that rounding cannot stop whoever follows it.
const BERTH: f32 = 0.2;
/// A route among solids is found patch by patch, and so may miss the very shortest. That is taken to be no less than
/// this share of it.
const SHORTEST_SHARE: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub position: Vec3,
    /// It is come to along this link, and not on foot.
    pub link: Option<u32>,
}

pub type Route = VecDeque<Waypoint>;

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

    /// A length, in metres, that no way on foot between two spots falls short of.
    pub fn least_length(&self, [from, to]: [Footing; 2]) -> f32 {
        let (straight, on_foot) = (from.position.xz().distance(to.position.xz()), |it| matches!(it, Barrier::Link(_)));
        if self.is_plain() {
            return straight.max(self.length_by_doors([from, to]).unwrap_or(0.0));
        }
        let corners = self.route(from, &[to], &on_foot).into_iter().flat_map(|(route, _)| route).map(|it| it.position);
        let corners = Vec::from_iter([from.position].into_iter().chain(corners).map(|it| it.xz()));
        straight.max(corners.array_windows().map(|[a, b]| a.distance(*b)).sum::<f32>() * SHORTEST_SHARE)
    }

    /// Among rooms, the sum of the gaps from each doorway to the next.
    fn length_by_doors(&self, [from, to]: [Footing; 2]) -> Option<f32> {
        let bounds = |place: &Option<PatchId>, end: Footing| match place.map(|patch| &self[patch]) {
            Some(doorway) => [doorway.min, doorway.max],
            None => [end.position.xz(); 2],
        };
        let gap =
            |a: [Vec2; 2], b: [Vec2; 2]| ((a[0] - b[1]).max(b[0] - a[1]).max(Vec2::ZERO).length() * 1000.0) as u64;
        let beside = |patch: PatchId| self.portals(patch).iter().map(|portal| portal.to);
        // A place is a doorway, or else one of the two ends.
        let onward = |&(place, _): &(Option<PatchId>, bool)| {
            let rooms = place.map_or(Vec::from_iter(from.patch), |doorway| beside(doorway).collect());
            let doorways = rooms.iter().flat_map(|room| beside(*room)).filter(|it| self[*it].is_doorway());
            let end = to.patch.is_some_and(|patch| rooms.contains(&patch)).then_some((None, true));
            let next = doorways.map(|it| (Some(it), false)).chain(end);
            Vec::from_iter(next.map(|next| (next, gap(bounds(&place, from), bounds(&next.0, to)))))
        };
        Some(dijkstra(&(None, false), onward, |(_, has_arrived)| *has_arrived)?.1 as f32 / 1000.0)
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
