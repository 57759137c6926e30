//! Each level's floor, cut into sectors: stretches within which a player can move without going through a door, through
//! the side of a volume, or onto floor that comes and goes with a mover.

mod joining;
mod levels;
mod patch_grid;
mod placement;
mod reach;
mod rides;
mod throws;
mod ways;

use std::sync::Arc;
use std::sync::OnceLock;

use glam::{Affine3A, IVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use throughline_runtime::internal::{Ix, Levels};
use throughline_schemas::content::{Level, Trigger};
use throughline_world::{Barrier, Floor, Footing, Patch, PatchId, World};

pub use self::levels::Ground;
use self::patch_grid::PatchGrid;
pub use self::placement::{FixedVolume, Placement, When};
pub use self::reach::Stance;
pub use self::rides::Ride;
pub use self::throws::Throw;
pub use self::ways::Way;
use crate::Limit;

/// A spot of the floor, to the millimetre, so that states can hold one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub sector: Ix<Sector>,
    millimetres: [i32; 3],
}

impl Spot {
    pub fn new(sector: Ix<Sector>, position: Vec3) -> Self {
        Self { sector, millimetres: (position * 1000.0).round().as_ivec3().into() }
    }

    pub fn position(self) -> Vec3 {
        IVec3::from(self.millimetres).as_vec3() / 1000.0
    }
}

#[derive(Default)]
pub struct Sector {
    pub level: Ix<Level>,
    /// Among the level's.
    pub room: Option<usize>,
    /// While any of these is up, it is not there.
    pub gate: Vec<Barrier>,
    /// The mover that it is on.
    pub carrier: Option<u32>,
    /// Of the part of it that `spot` is in, roughly.
    area: f32,
    /// Where the feet of someone who stands in it may be.
    pub spot: Vec3,
    /// The volumes that it lies in, in order.
    pub volumes: Vec<Ix<Placement>>,
    pub passages: Vec<Passage>,
}

#[derive(Clone, Debug)]
pub struct Passage {
    pub to: Ix<Sector>,
    /// The door or the link that it goes by.
    pub barrier: Option<Barrier>,
    /// In the order in which they come.
    pub crossings: Vec<(Ix<Placement>, Trigger)>,
    /// Where to set out from, and where to go.
    pub ends: [Vec3; 2],
    /// Spots all along its near side.
    pub border: Vec<Vec3>,
    spacing: OnceLock<f32>,
}

/// A short, straight walk.
struct Edge {
    ends: [(Ix<Sector>, Vec3); 2],
    /// The fixed volumes that it may meet, by their positions.
    past: Vec<usize>,
}

impl Edge {
    fn reversed(&self) -> Self {
        Self { ends: [self.ends[1], self.ends[0]], past: self.past.clone() }
    }
}

pub struct LevelGround {
    world: Arc<World>,
    floor: Arc<Floor>,
    fixed_volumes: Vec<FixedVolume>,
    grids: FxHashMap<PatchId, PatchGrid>,
    /// The number of its first sector, among those of all levels.
    first: usize,
    sectors: Vec<Sector>,
}

impl std::ops::Index<Ix<Sector>> for LevelGround {
    type Output = Sector;

    fn index(&self, sector: Ix<Sector>) -> &Sector {
        &self.sectors[sector.position() - self.first]
    }
}

impl LevelGround {
    pub fn new(world: &Arc<World>, fixed_volumes: Vec<FixedVolume>) -> Result<Self, Limit> {
        let floor = world.chart.clone();
        let mut ground = Self {
            world: world.clone(),
            floor: floor.clone(),
            fixed_volumes,
            grids: Default::default(),
            first: 0,
            sectors: Vec::new(),
        };
        let links = floor.crossings().iter().map(|crossing| (Barrier::Link(crossing.link), crossing.ends));
        let ways = Vec::from_iter(floor.lanes().into_iter().chain(links));
        let (mut edges, mut thresholds) = (Vec::new(), Vec::new());
        for (id, patch) in floor.patches().filter(|(_, patch)| !(floor.is_plain() && patch.is_doorway())) {
            let own = if floor.is_plain() { Vec::new() } else { joining::thresholds(&floor, id) };
            let ends = ways.iter().flat_map(|(_, ends)| ends).chain(own.iter().map(|[end, _]| end));
            let ends = ends.filter(|end| end.patch == Some(id)).map(|end| end.position);
            let mut grid = PatchGrid::new(patch, floor.body(), &ground.fixed_volumes, ends)?;
            edges.extend(grid.divide(&ground.fixed_volumes, &mut ground.sectors));
            ground.grids.insert(id, grid);
            thresholds.extend(own.into_iter().filter(|[here, there]| here.patch < there.patch));
        }
        if !floor.is_plain() {
            edges.extend(thresholds.into_iter().map(|ends| ground.edge(ends)));
            ground.merge(&mut edges);
            for sector in &mut ground.sectors {
                sector.room = world.room_at(sector.spot);
            }
        }
        if ground.sectors.is_empty() {
            ground.sectors.push(Sector::default());
        }
        for edge in &edges {
            ground.link(edge, None);
            ground.link(&edge.reversed(), None);
        }
        for (barrier, ends) in ways {
            let mut edge = ground.edge(ends);
            if let Barrier::Link(_) = barrier {
                edge.past = (0..ground.fixed_volumes.len()).collect();
                ground.link(&edge, Some(barrier));
            } else {
                ground.link(&edge, Some(barrier));
                ground.link(&edge.reversed(), Some(barrier));
            }
        }
        Ok(ground)
    }

    /// Numbers its sectors on from those of the levels before it.
    fn follow(&mut self, first: usize, level: Ix<Level>) {
        self.first = first;
        for sector in &mut self.sectors {
            sector.level = level;
        }
        let passages = self.sectors.iter_mut().flat_map(|it| &mut it.passages).map(|it| &mut it.to);
        for sector in passages.chain(self.grids.values_mut().flat_map(|grid| &mut grid.sectors)) {
            *sector = Ix::new(first + sector.position());
        }
    }

    fn edge(&self, ends: [Footing; 2]) -> Edge {
        let past = ends.iter().filter_map(|end| end.patch).flat_map(|patch| &self.grids[&patch].near);
        Edge { ends: ends.map(|end| (self.sector_of(end), end.position)), past: past.copied().collect() }
    }

    /// The volumes, among those at `past`, that a straight way goes into and out of, in the order in which that comes.
    fn crossings(&self, [from, to]: [Vec3; 2], past: &[usize]) -> Vec<(Ix<Placement>, Trigger)> {
        let mut crossings = Vec::new();
        for fixed in past.iter().map(|it| &self.fixed_volumes[*it]) {
            let sides = fixed.crossings(from, to).into_iter().zip([Trigger::Enter, Trigger::Exit]);
            crossings.extend(sides.filter_map(|(along, trigger)| Some((along?, fixed.placement, trigger))));
        }
        // As in the runtime, leaving one volume comes before entering another at the same point.
        crossings
            .sort_by(|a, b| a.0.total_cmp(&b.0).then((a.2 == Trigger::Enter, a.1).cmp(&(b.2 == Trigger::Enter, b.1))));
        crossings.dedup();
        crossings.into_iter().map(|(_, volume, trigger)| (volume, trigger)).collect()
    }

    /// Adds a passage, or widens the one like it.
    fn link(&mut self, &Edge { ends: [(from, start), (to, end)], ref past }: &Edge, barrier: Option<Barrier>) {
        let (crossings, spot) = (self.crossings([start, end], past), self.sectors[from.position()].spot);
        let passages = &mut self.sectors[from.position()].passages;
        match passages.iter_mut().find(|it| (it.to, it.barrier, &it.crossings) == (to, barrier, &crossings)) {
            Some(known) => {
                // A corner is a poor place to go through by.
                if barrier.is_none() && start.distance(spot) < known.ends[0].distance(spot) {
                    known.ends = [start, end];
                }
                known.border.push(start);
            }
            None if from != to => {
                let (border, spacing) = (vec![start], OnceLock::new());
                passages.push(Passage { to, barrier, crossings, ends: [start, end], border, spacing })
            }
            None => {}
        }
    }

    fn sector_of(&self, Footing { position, patch }: Footing) -> Ix<Sector> {
        let Some(grid) = patch.map(|patch| &self.grids[&patch]) else { return self.first() };
        let holding = grid.near.iter().map(|it| &self.fixed_volumes[*it]).filter(|it| it.holds(position));
        let volumes = Vec::from_iter(holding.map(|it| it.placement));
        let around = grid.around(position);
        around.iter().copied().find(|sector| self[*sector].volumes == volumes).unwrap_or(around[0])
    }

    /// The sector that is nearest to a point, of those that are there.
    pub fn sector_at(&self, point: Vec3, is_up: &impl Fn(Barrier) -> bool) -> Ix<Sector> {
        self.spot_at(point, is_up).sector
    }

    pub fn spot_at(&self, point: Vec3, is_up: &impl Fn(Barrier) -> bool) -> Spot {
        let is_there = |patch: &Patch| !(self.floor.is_plain() && patch.is_doorway()) && patch.is_open(is_up);
        let nearest = self.floor.nearest_on(point, |_, patch| is_there(patch));
        nearest.map_or(Spot::new(self.first(), point), |it| Spot::new(self.sector_of(it), it.position))
    }

    /// The sectors, on any storey, that come within a distance of a point along both axes. It may give a few more.
    pub fn sectors_around(&self, point: Vec3, distance: f32) -> Vec<Ix<Sector>> {
        let ([min, max], mut sectors) = ([point - distance, point + distance], Vec::new());
        for (patch, _) in self.floor.patches_in([min.xz(), max.xz()]) {
            if let Some(grid) = self.grids.get(&patch) {
                sectors.extend(grid.within(min, max).map(|(sector, _)| sector));
            }
        }
        // What is put down off the floor comes to lie on the nearest.
        sectors.push(self.sector_at(point, &|_| false));
        sectors
    }

    pub fn first(&self) -> Ix<Sector> {
        Ix::new(self.first)
    }

    pub fn is_plain(&self) -> bool {
        self.floor.is_plain()
    }

    /// Whether a volume holds what lies on the floor wherever it holds a player who stands there.
    pub fn reaches_the_floor(&self, volume: Ix<Placement>) -> bool {
        let Some(fixed) = self.fixed_volumes.iter().find(|fixed| fixed.placement == volume) else { return false };
        let mut within = self.sectors.iter().filter(|sector| sector.volumes.contains(&volume)).peekable();
        within.peek().is_some()
            && within.all(|it| fixed.solid.contains(Levels::noticed_point(&Affine3A::from_translation(it.spot))))
    }
}
