//! Gathers instances into as few draw calls as their order allows.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Instance, Mode};

/// One primitive of one file, drawn in one way at a run of instances.
#[derive(Clone, PartialEq)]
pub(crate) struct Batch {
    pub mode: Mode,
    pub file: usize,
    pub primitive: usize,
    pub instances: Range<u32>,
}

/// What has the same mode, file and primitive.
struct Group {
    key: u64,
    batch: Batch,
    /// Solid things can be drawn in any order, so they are never sorted.
    solid: Vec<Instance>,
}

#[derive(Default)]
pub struct Draws {
    groups: Vec<Group>,
    by_key: FxHashMap<u64, u32>,
    layered: Vec<Instance>,
    /// For each of those: its layer, its group and its index, as one number that is quick to sort.
    order: Vec<i128>,
}

fn key(mode: Mode, file: u32, primitive: usize) -> u64 {
    let Mode {
        is_blended,
        is_clipped,
        cull,
        casts_shadow,
        is_lit,
        is_bent,
        has_colour_map,
        has_other_maps,
        is_section,
    } = mode;
    let flags = [is_blended, is_clipped, casts_shadow, is_lit, is_bent, has_colour_map, has_other_maps, is_section];
    let mode = flags.iter().fold(cull as u64, |bits, flag| (bits << 1) | u64::from(*flag));
    (mode << 54) | (u64::from(file) << 32) | primitive as u64
}

impl Draws {
    /// The first layers to be drawn. Any higher number is one too.
    pub const SOLID: i32 = i32::MIN;
    pub const GRID: i32 = i32::MIN + 1;
    pub const OVERLAY: i32 = i32::MIN + 2;

    #[inline]
    pub fn push(&mut self, file: u32, primitive: usize, mode: Mode, layer: i32, instance: Instance) {
        let key = key(mode, file, primitive);
        let group = *self.by_key.entry(key).or_insert_with(|| {
            let batch = Batch { mode, file: file as usize, primitive, instances: 0..0 };
            self.groups.push(Group { key, batch, solid: Vec::new() });
            self.groups.len() as u32 - 1
        });
        if layer == Self::SOLID {
            self.groups[group as usize].solid.push(instance);
        } else {
            self.order.push((i128::from(layer) << 64) | (i128::from(group) << 32) | self.layered.len() as i128);
            self.layered.push(instance);
        }
    }

    pub(crate) fn finish(mut self) -> (Vec<Batch>, Vec<Instance>) {
        let count = self.layered.len() + self.groups.iter().map(|group| group.solid.len()).sum::<usize>();
        let (mut batches, mut instances) = (Vec::new(), Vec::with_capacity(count));
        // Those of one mode come together, since a change of pipeline costs most.
        let mut solid = Vec::from_iter(self.groups.iter().filter(|group| !group.solid.is_empty()));
        solid.sort_unstable_by_key(|group| group.key);
        for group in solid {
            let first = instances.len() as u32;
            instances.extend_from_slice(&group.solid);
            batches.push(Batch { instances: first..instances.len() as u32, ..group.batch.clone() });
        }

        self.order.sort_unstable();
        let group_of = |key: &i128| (key >> 32) as u32 as usize;
        for run in self.order.chunk_by(|a, b| group_of(a) == group_of(b)) {
            let (first, group) = (instances.len() as u32, &self.groups[group_of(&run[0])]);
            instances.extend(run.iter().map(|key| self.layered[*key as u32 as usize]));
            batches.push(Batch { instances: first..instances.len() as u32, ..group.batch.clone() });
        }
        (batches, instances)
    }
}
