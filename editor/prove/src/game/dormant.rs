//! The channels that move nothing but volumes which begin switched off.
//!
//! Each pose of a volume cuts the floor into more sectors. So a rough search follows these only from key to key, and
//! gives up if one of the volumes turns out to be on in between.

use std::collections::BTreeMap;

use throughline_runtime::internal::Ix;
use throughline_schemas::content::{Level, Volume};

use super::GameState;
use super::motion::ChannelId;
use crate::Limit;
use crate::analysis::StaticAnalysis;
use crate::ground::{Placement, When};

#[derive(Default)]
pub struct Dormant {
    volumes: BTreeMap<ChannelId, Vec<Ix<Volume>>>,
}

fn channels(analysis: &StaticAnalysis, level: Ix<Level>, mover: usize) -> Vec<ChannelId> {
    analysis.levels[&level].movers.all[mover].channels.iter().map(|channel| (level, *channel)).collect()
}

impl Dormant {
    /// Only the `touched` volumes make a difference.
    pub fn new(analysis: &StaticAnalysis, touched: &[Ix<Volume>]) -> Self {
        let (program, mut volumes) = (analysis.compiled, BTreeMap::<_, Vec<_>>::new());
        for (&volume, &mover) in analysis.scenery.volume_movers.iter().filter(|(it, _)| touched.contains(it)) {
            for channel in channels(analysis, program.levels.volumes[volume].level, mover) {
                volumes.entry(channel).or_default().push(volume);
            }
        }
        for (&object, &mover) in &analysis.scenery.object_movers {
            for channel in channels(analysis, program.levels.objects[object].level, mover) {
                volumes.remove(&channel);
            }
        }
        let begins_on =
            |volume: &Ix<Volume>| program.levels.switches(*volume).all(|it| program.slots[it].initial == true.into());
        volumes.retain(|(level, channel), volumes| {
            *channel >= analysis.levels[level].world.movers().channels.len() && !volumes.iter().any(begins_on)
        });
        Self { volumes }
    }

    pub fn has(&self, channel: ChannelId) -> bool {
        self.volumes.contains_key(&channel)
    }

    /// Whether a volume is at that placement only between keys.
    pub fn skips(&self, analysis: &StaticAnalysis, placement: &Placement) -> bool {
        let When::Pose { mover, mut pose } = placement.when else { return false };
        channels(analysis, placement.level, mover).into_iter().any(|id @ (level, position)| {
            let channel = &analysis.levels[&level].movers.channels[position];
            let value = pose % channel.values.len();
            pose /= channel.values.len();
            self.has(id) && value >= channel.values.len() - channel.passed
        })
    }

    pub fn require_still_off(&self, analysis: &StaticAnalysis, state: &GameState) -> Result<(), Limit> {
        let is_on = |volume: &Ix<Volume>| state.logic.is_on(analysis.compiled, *volume);
        let is_woken = |channel: &ChannelId| self.volumes.get(channel).is_some_and(|all| all.iter().any(is_on));
        let Some((level, position)) = state.at.motion.on_the_move().find(is_woken) else { return Ok(()) };
        Err(Limit::Mover(analysis.compiled.id(analysis.levels[&level].movers.channels[position].object).to_string()))
    }
}
