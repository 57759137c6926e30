//! Finds the players whom a volume passes right through between two of its steps, as a thin, fast blade does.

use std::mem;

use glam::{Affine3A, Vec3};
use throughline_schemas::Time;
use throughline_schemas::content::Trigger;

use super::Session;
use crate::logic::players::Zone;
use crate::save::{self, Finder};
use crate::space::{Carrier, Solid, Space};
use crate::{Oracle, PlayerId};

const INSTANT: Time = Time::from_micros(1);
/// The share of its size at which a volume is swept, so that one which merely rests against a player passes through nobody.
const CORE: f32 = 0.99;

/// Where a player is at some time, as seen from a moving volume.
type Sample = (Time, Vec3);

impl Session {
    /// Follows volumes up to a moment at which they step, a timeline may start or end, or a player appears somewhere.
    pub(super) fn sweep(&mut self, until: Time) {
        let to = until - INSTANT;
        let from = mem::replace(&mut self.swept, until).max(Space::last_step(to));
        if to <= from || !self.presentation.is_playing() {
            return;
        }
        let mut passes = mem::take(&mut self.passes);
        for carrier in self.space.carriers() {
            // At a key it may turn back, so each stretch between keys is followed by itself.
            let mut start = from;
            while start < to {
                let Some(key) = self.next_key(carrier, start) else { break };
                self.follow(carrier, start, to.min(key - INSTANT), &mut passes);
                start = key;
            }
        }
        self.passes = passes;
    }

    /// `None` if no timeline moves it.
    fn next_key(&self, carrier: &Carrier, after: Time) -> Option<Time> {
        let levels = &self.program.0.levels;
        let placed = carrier.object.into_iter().flat_map(|object| levels.lineage(object));
        let ids = placed.map(|object| &*levels.objects[object].content.id).chain([&*carrier.id]);
        ids.filter_map(|id| self.presentation.next_key(id, after)).min()
    }

    fn follow(&self, carrier: &Carrier, from: Time, to: Time, passes: &mut Vec<(PlayerId, Zone)>) {
        let [first, last] = [from, to].map(|time| self.carrier_at(carrier, time));
        for &zone in carrier.zones.iter() {
            let volume = &self.program.0.levels.volumes[zone.volume];
            let core = Solid::new(volume.shape, Affine3A::from_scale(Vec3::splat(CORE)));
            for (player, position) in self.space.positions_in(carrier.level) {
                let seen_from = |carrier: Affine3A| (carrier * volume.local).inverse().transform_point3(position);
                let at = |time| seen_from(self.carrier_at(carrier, time));
                if meets(&core, &at, (from, seen_from(first)), (to, seen_from(last))) {
                    passes.push((player, zone));
                }
            }
        }
    }

    /// `None` unless volumes have been followed past their last step.
    pub(super) fn save_sweep(&self) -> Option<save::Sweep> {
        let pass = |(player, zone): &(PlayerId, Zone)| (player.0, self.program.0.id(zone.volume), zone.copy);
        (self.swept > Space::last_step(self.now()) && !self.space.carriers().is_empty())
            .then(|| save::Sweep { until: self.swept, passes: self.passes.iter().map(pass).collect() })
    }

    pub(super) fn restore_sweep(&mut self, saved: &save::Sweep, finder: &mut Finder) {
        self.swept = saved.until.min(self.now());
        for (player, volume, copy) in &saved.passes {
            self.passes.extend(finder.find(volume).map(|volume| (PlayerId(*player), Zone { volume, copy: *copy })));
        }
    }

    /// For when volumes have stepped. Players enter those that have passed them, and so exit at the next test.
    pub(super) fn enter_passed(&mut self, oracle: &mut dyn Oracle) {
        let mut passes = mem::take(&mut self.passes);
        for (player, zone) in passes.drain(..) {
            if self.space.position(player).is_some_and(|position| !self.space.contains(zone, position)) {
                self.stale = true;
                self.cross_zone(player, zone, Trigger::Enter, oracle);
            }
        }
        self.passes = passes;
    }
}

/// The straight line between two samples only suggests it, so the time is halved until the player is found inside. A
/// volume that jumps from one side to the other is never found so.
fn meets(solid: &Solid, at: &impl Fn(Time) -> Vec3, from: Sample, to: Sample) -> bool {
    let is_on_the_way = |(enter, exit): (f32, f32)| enter <= 1.0 && exit >= 0.0;
    if to.0 - from.0 <= INSTANT || !solid.crossing(from.1, to.1).is_some_and(is_on_the_way) {
        return false;
    }
    let time = Time::from_micros(from.0.micros().midpoint(to.0.micros()));
    let middle = (time, at(time));
    solid.contains(middle.1) || meets(solid, at, from, middle) || meets(solid, at, middle, to)
}
