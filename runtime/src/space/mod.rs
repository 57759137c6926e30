//! Turns players' positions and volumes' shapes into enters and exits.

mod solid;

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use throughline_schemas::Time;
use throughline_schemas::content::{self, Object, Trigger};

pub use self::solid::Solid;
use crate::PlayerId;
use crate::program::{Compiled, Ix, Table, Volume};

/// Volumes that ride on objects move in steps of this length, whatever the game's frame rate.
const STEP: Time = Time::from_millis(20);

#[derive(Clone, Debug)]
pub struct Space {
    positions: BTreeMap<PlayerId, Vec3>,
    solids: Table<content::Volume, Solid>,
    /// The volumes that have a parent.
    riders: Vec<Ix<content::Volume>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// How far along the path, from 0 to 1.
    along: f32,
    pub volume: Ix<content::Volume>,
    pub trigger: Trigger,
}

fn solid(volume: &Volume, world_of: impl Fn(Ix<Object>) -> Affine3A) -> Solid {
    Solid::new(volume.shape, volume.parent.map_or(volume.local, |parent| world_of(parent) * volume.local))
}

impl Space {
    pub fn new(program: &Compiled, world_of: impl Fn(Ix<Object>) -> Affine3A) -> Self {
        let riders = program.volumes.iter().filter(|(_, volume)| volume.in_play && volume.parent.is_some());
        Self {
            positions: BTreeMap::new(),
            solids: program.volumes.values().map(|volume| solid(volume, &world_of)).collect(),
            riders: riders.map(|(index, _)| index).collect(),
        }
    }

    pub fn positions(&self) -> &BTreeMap<PlayerId, Vec3> {
        &self.positions
    }

    /// Returns where the player was.
    pub fn place(&mut self, player: PlayerId, position: Vec3) -> Option<Vec3> {
        self.positions.insert(player, position)
    }

    pub fn remove(&mut self, player: PlayerId) {
        self.positions.remove(&player);
    }

    /// When volumes next move, if any can.
    pub fn next_step(&self, now: Time) -> Option<Time> {
        (!self.riders.is_empty()).then(|| Time::from_micros((now.micros() / STEP.micros() + 1) * STEP.micros()))
    }

    pub fn step(&mut self, program: &Compiled, world_of: impl Fn(Ix<Object>) -> Affine3A) {
        for rider in &self.riders {
            self.solids[*rider] = solid(&program.volumes[*rider], &world_of);
        }
    }

    /// The enters and exits on a straight path, for a player who is `inside` those volumes, in the order in which they
    /// come. At the same point, they go by volume, except that leaving one comes before entering another.
    pub fn crossings(&self, from: Vec3, to: Vec3, inside: &[Ix<content::Volume>], found: &mut Vec<Crossing>) {
        for (volume, solid) in self.solids.iter() {
            let (was_in, is_in) = (inside.binary_search(&volume).is_ok(), solid.contains(to));
            let met = (from != to).then(|| solid.crossing(from, to)).flatten();
            let (enter, exit) = met.map_or((1.0, 0.0), |(enter, exit)| (enter.clamp(0.0, 1.0), exit.clamp(0.0, 1.0)));
            let passes = !was_in && !is_in && enter < exit;
            if (is_in && !was_in) || passes {
                found.push(Crossing { along: enter, volume, trigger: Trigger::Enter });
            }
            if (was_in && !is_in) || passes {
                found.push(Crossing { along: exit, volume, trigger: Trigger::Exit });
            }
        }
        let tie = |crossing: &Crossing| (crossing.trigger == Trigger::Enter, crossing.volume);
        found.sort_unstable_by(|a, b| a.along.total_cmp(&b.along).then(tie(a).cmp(&tie(b))));
    }
}
