//! The ground of all levels as one. No passage leads from one level to another: only a teleport does.

use std::collections::BTreeMap;
use std::sync::Arc;

use throughline_runtime::internal::Ix;
use throughline_schemas::content::Level;
use throughline_world::World;

use super::{FixedVolume, LevelGround, Sector};
use crate::Limit;

pub struct Ground {
    levels: BTreeMap<Ix<Level>, LevelGround>,
    /// Each sector's level.
    homes: Vec<Ix<Level>>,
}

impl std::ops::Index<Ix<Sector>> for Ground {
    type Output = Sector;

    fn index(&self, sector: Ix<Sector>) -> &Sector {
        &self.around(sector)[sector]
    }
}

impl Ground {
    pub fn new<'w>(
        worlds: impl Iterator<Item = (Ix<Level>, &'w Arc<World>)>,
        mut fixed_volumes: Vec<FixedVolume>,
    ) -> Result<Self, Limit> {
        let mut ground = Self { levels: BTreeMap::new(), homes: Vec::new() };
        for (index, world) in worlds {
            let mut own = LevelGround::new(world, fixed_volumes.extract_if(.., |it| it.level == index).collect())?;
            own.follow(ground.homes.len(), index);
            ground.homes.extend(own.sectors.iter().map(|_| index));
            ground.levels.insert(index, own);
        }
        Ok(ground)
    }

    /// How many sectors there are.
    pub fn len(&self) -> usize {
        self.homes.len()
    }

    pub fn of(&self, level: Ix<Level>) -> &LevelGround {
        &self.levels[&level]
    }

    /// That of a sector's level.
    pub fn around(&self, sector: Ix<Sector>) -> &LevelGround {
        self.of(self.homes[sector.position()])
    }

    pub fn sectors(&self) -> impl Iterator<Item = (Ix<Sector>, &Sector)> {
        self.levels.values().flat_map(|level| &level.sectors).enumerate().map(|(index, it)| (Ix::new(index), it))
    }

    pub fn is_plain(&self) -> bool {
        self.levels.values().all(LevelGround::is_plain)
    }

    pub fn has_links(&self) -> bool {
        self.levels.values().any(|level| !level.floor.crossings().is_empty())
    }
}
