//! Finds the patches that a way goes through, by A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::landmarks::Landmarks;
use super::{Barrier, Crossing, Floor, Footing, PatchId};

/// A search that has to look at more patches than this begins again, with landmarks.
const SHORT_SEARCH: usize = 400;

#[derive(Clone, Copy)]
pub enum Entry {
    Start,
    Portal([Vec2; 2]),
    Link(usize),
}

#[derive(Clone, Copy)]
pub struct Visit {
    pub patch: PatchId,
    /// The position of the visit before.
    from: usize,
    pub entry: Entry,
    at: Vec2,
    cost: f32,
    /// Of the way that is left.
    estimate: f32,
    is_done: bool,
}

/// The spot of a portal that is best for someone who is going from one point towards another.
fn crossing_point([low, high]: [Vec2; 2], from: Vec2, towards: Vec2) -> Vec2 {
    let across = usize::from(low.x != high.x);
    let (before, beyond) = ((low[across] - from[across]).abs(), (towards[across] - low[across]).abs());
    from.lerp(towards, before / (before + beyond).max(1e-6)).clamp(low, high)
}

/// A search that has looked at as many patches as it may.
struct TooLong;

impl Floor {
    /// The visits along a way to one of some spots, from the start.
    pub(super) fn search(
        &self,
        from: Footing,
        goals: &[Footing],
        is_up: &impl Fn(Barrier) -> bool,
    ) -> Option<Vec<Visit>> {
        let aim = goals.first()?.position;
        if self.is_plain() {
            return self.search_by(from, goals, is_up, usize::MAX, |_, _, _| 0.0).ok()?;
        }
        let spread = goals.iter().map(|goal| goal.position.xz().distance(aim.xz())).fold(0.0, f32::max);
        let straight = |at: Vec2| (at.distance(aim.xz()) - spread).max(0.0);
        if let Ok(found) = self.search_by(from, goals, is_up, SHORT_SEARCH, |_, at, _| straight(at)) {
            return found;
        }
        let bare = Self::with_no_movers(self.base.clone());
        let (landmarks, goal) = (self.base.landmarks.get_or_init(|| Landmarks::of(&bare)), bare.nearest(aim).patch);
        let estimate = |patch: PatchId, at, before: f32| {
            // Landmarks know nothing of the patches around movers.
            let is_fixed = self.slot(patch.slot).tile.as_ref().map(Arc::as_ptr)
                == bare.slot(patch.slot).tile.as_ref().map(Arc::as_ptr);
            let known = if is_fixed { goal.and_then(|goal| landmarks.estimate(patch, goal)) } else { Some(before) };
            straight(at).max(known.unwrap_or(0.0))
        };
        self.search_by(from, goals, is_up, usize::MAX, estimate).ok()?
    }

    /// `estimate` is given a patch, where it is come into, and the estimate for the patch before.
    fn search_by(
        &self,
        from: Footing,
        goals: &[Footing],
        is_up: &impl Fn(Barrier) -> bool,
        most_visits: usize,
        estimate: impl Fn(PatchId, Vec2, f32) -> f32,
    ) -> Result<Option<Vec<Visit>>, TooLong> {
        let (Some(patch), aim, is_plain) = (from.patch, goals[0].position.xz(), self.is_plain()) else {
            return Ok(None);
        };
        let length = |a: Vec2, b: Vec2| if is_plain { 1.0 } else { a.distance(b) };
        let at = from.position.xz();
        let mut visits =
            vec![Visit { patch, from: 0, entry: Entry::Start, at, cost: 0.0, estimate: 0.0, is_done: false }];
        // Costs are not negative, so their bits are in their order. Of equal ones, the first found goes first.
        let (mut known, mut open) = (FxHashMap::from_iter([(patch, 0)]), BinaryHeap::from([Reverse((0, 0))]));
        while let Some(Reverse((_, current))) = open.pop() {
            if std::mem::replace(&mut visits[current].is_done, true) {
                continue;
            }
            let here = visits[current];
            if goals.iter().any(|goal| goal.patch == Some(here.patch)) {
                return Ok(Some(way_to(&visits, current)));
            } else if visits.len() > most_visits {
                return Err(TooLong);
            }
            let mut offer = |patch: PatchId, entry, at: Vec2, cost: f32| {
                let index = *known.entry(patch).or_insert(visits.len());
                if visits.get(index).is_some_and(|old| old.is_done) {
                    return;
                }
                let estimate = estimate(patch, at, here.estimate);
                let visit = Visit { patch, from: current, entry, at, cost, estimate, is_done: false };
                match visits.get_mut(index) {
                    Some(old) if old.cost + old.estimate <= cost + estimate => return,
                    Some(old) => *old = visit,
                    None => visits.push(visit),
                }
                open.push(Reverse(((cost + estimate).to_bits(), index)));
            };
            for portal in self.portals(here.patch).iter().filter(|portal| self.admits(here.patch, portal.to, is_up)) {
                let point = crossing_point(portal.ends, here.at, aim);
                offer(portal.to, Entry::Portal(portal.ends), point, here.cost + length(here.at, point));
            }
            for (index, Crossing { link, ends: [start, end] }) in self.crossings().iter().enumerate() {
                if let Some(to) = end.patch.filter(|_| start.patch == Some(here.patch) && !is_up(Barrier::Link(*link)))
                {
                    let along = if is_plain { 1.0 } else { start.position.distance(end.position) };
                    offer(
                        to,
                        Entry::Link(index),
                        end.position.xz(),
                        here.cost + length(here.at, start.position.xz()) + along,
                    );
                }
            }
        }
        Ok(None)
    }
}

fn way_to(visits: &[Visit], last: usize) -> Vec<Visit> {
    let indices = std::iter::successors(Some(last), |index| (*index != 0).then(|| visits[*index].from));
    let mut way = Vec::from_iter(indices.map(|index| visits[index]));
    way.reverse();
    way
}
