//! Cutting away what is above a floor: by hand while editing, and over the player's head while playing.

use std::collections::BTreeMap;

use glam::Vec3;
use throughline_check::Survey;
use throughline_render::Scene;

use super::walkable::patches;
use crate::commands::Command;
use crate::viewport::{Lens, Ray};

/// All in metres. Floors that are nearer to each other than this are one storey.
const LEAST_STOREY: f32 = 2.0;
/// How high above its floor a storey is cut: under the lintels, so that doorways show as they do on a plan.
const ABOVE_FLOOR: f32 = 1.75;
const CEILING_THICKNESS: f32 = 0.6;
const HEIGHT_STEP: f32 = 0.1;
const MOST_UNEVEN: f32 = 0.5;
const ABOVE_HEAD: f32 = 0.6;
/// A floor is a storey if it has this share of the largest one's area. Anything smaller is a landing or a shelf.
const LEAST_SHARE: f32 = 0.05;
/// The limits on that, in square metres, since the largest may be a whole landscape.
const LEAST_AREA: [f32; 2] = [4.0, 16.0];
/// The cut stays for this many seconds after the player is in the open, so that it does not flicker past pillars.
const LINGER: f32 = 2.0;

#[derive(Default)]
pub struct Cut {
    /// The designer's, in metres.
    pub height: Option<f32>,
    /// A command to carry out when the level is next shown.
    pub asked: Option<Command>,
    /// Where it was when it was last turned off.
    last: Option<f32>,
    /// For how many more seconds the player counts as covered.
    covered: f32,
}

impl Cut {
    /// Carries out the command that was asked for.
    pub fn obey(&mut self, survey: &Survey) {
        let Some(command) = self.asked.take() else { return };
        let cuts = cuts(&floor_areas(survey));
        let now = self.height;
        self.height = match (command, now) {
            (Command::CutHigher, Some(now)) => cuts.into_iter().find(|cut| *cut > now + HEIGHT_STEP),
            (Command::CutHigher, None) => None,
            (Command::CutLower, Some(now)) => cuts.into_iter().rfind(|cut| *cut < now - HEIGHT_STEP).or(Some(now)),
            (Command::CutLower, None) => cuts.last().copied(),
            (_, Some(_)) => None,
            (_, None) => self.last.or(cuts.first().copied()),
        };
        self.last = now.or(self.last);
    }

    pub fn forget_player(&mut self) {
        self.covered = 0.0;
    }

    /// The cut for the overview, if anything hides a player of that height or the designer has asked for one.
    pub fn over_player(&mut self, scene: &Scene, lens: &Lens, feet: Vec3, height: f32, elapsed: f32) -> Option<f32> {
        let (chest, cut) = (feet + Vec3::Y * height / 2.0, feet.y + height + ABOVE_HEAD);
        let to_eye = if lens.is_flat() { -lens.forward() } else { (lens.eye - chest).normalize_or(Vec3::Y) };
        // From the cut on, since a ledge or a wall's trim below it would hide the floor above.
        let is_covered = |direction: Vec3| {
            let origin = Ray { origin: chest, direction }.on_plane(Vec3::Y * cut, Vec3::Y);
            let cover = origin.and_then(|origin| scene.surface_under(&Ray { origin, direction }, |_| false));
            cover.is_some_and(|spot| spot.point.y > cut)
        };
        self.covered = if is_covered(to_eye) || is_covered(Vec3::Y) { LINGER } else { self.covered - elapsed };
        (self.covered > 0.0 || self.height.is_some()).then_some(cut)
    }
}

/// How much level ground there is at each height, in steps of `HEIGHT_STEP`.
fn floor_areas(survey: &Survey) -> BTreeMap<i32, f32> {
    let mut areas = BTreeMap::new();
    for (_, patch) in patches(survey) {
        let [low, high] = patch.bounds();
        if high.y - low.y < MOST_UNEVEN {
            *areas.entry((high.y / HEIGHT_STEP).round() as i32).or_default() += patch.area();
        }
    }
    areas
}

/// Where to cut each storey, from the lowest up. There is always one.
fn cuts(areas: &BTreeMap<i32, f32>) -> Vec<f32> {
    let mut largest_first = Vec::from_iter(areas.iter().map(|(step, area)| (*step as f32 * HEIGHT_STEP, *area)));
    largest_first.sort_by(|a, b| b.1.total_cmp(&a.1));
    let largest = largest_first.first().map_or(0.0, |(_, area)| *area);
    let least = (LEAST_SHARE * largest).clamp(LEAST_AREA[0], LEAST_AREA[1]);
    let mut floors = Vec::<f32>::new();
    for (height, area) in largest_first {
        if area >= least && floors.iter().all(|floor| (floor - height).abs() >= LEAST_STOREY) {
            floors.push(height);
        }
    }
    if floors.is_empty() {
        floors.push(0.0);
    }
    floors.sort_by(f32::total_cmp);
    let ceilings = floors.iter().skip(1).map(|floor| floor - CEILING_THICKNESS).chain([f32::MAX]);
    floors.iter().zip(ceilings).map(|(floor, ceiling)| ceiling.min(floor + ABOVE_FLOOR)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_and_landings_are_no_storeys_and_a_low_ceiling_lowers_the_cut() {
        let areas = BTreeMap::from([(0, 100.0), (8, 20.0), (20, 60.0), (50, 2.0)]);
        assert_eq!(cuts(&areas), [1.4, 3.75]);
        assert_eq!(cuts(&BTreeMap::from([(0, 40_000.0), (40, 30.0)])), [1.75, 5.75]);
        assert_eq!(cuts(&BTreeMap::new()), [ABOVE_FLOOR]);
    }
}
