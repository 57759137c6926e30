//! Each level's floor, cut into sectors: stretches within which a player can move without going through a door, through
//! the side of a volume, or onto floor that comes and goes with a mover.

mod joining;
mod levels;
mod patch_grid;
mod reach;
mod rides;

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use throughline_runtime::internal::{Compiled, Ix, Levels, Solid};
use throughline_schemas::content::{Level, Trigger, Volume};
use throughline_world::{Barrier, Body, Floor, Footing, Patch, PatchId, World};

pub use self::levels::Ground;
use self::patch_grid::PatchGrid;
pub use self::reach::Stance;
pub use self::rides::Ride;
use crate::Limit;

/// A volume that stays where it is.
pub struct FixedVolume {
    pub volume: Ix<Volume>,
    solid: Solid,
    /// The least and the greatest corner of a box around it.
    bounds: [Vec3; 2],
    centre: Vec3,
    body: Body,
}

impl FixedVolume {
    pub fn new(program: &Compiled, volume: Ix<Volume>, world: Affine3A, body: Body) -> Self {
        let shape = program.levels.volumes[volume].shape;
        let half = world.matrix3.abs() * (Vec3::from(shape.size()) / 2.0);
        let centre = Vec3::from(world.translation);
        Self { volume, solid: Solid::new(shape, world), bounds: [centre - half, centre + half], centre, body }
    }

    fn holds(&self, feet: Vec3) -> bool {
        self.solid.contains(self.body.middle(feet))
    }

    /// How far along a straight walk it is entered, and how far along it is left.
    fn crossings(&self, from: Vec3, to: Vec3) -> [Option<f32>; 2] {
        let (enter, exit) = self.solid.crossing(self.body.middle(from), self.body.middle(to)).unwrap_or((1.0, 0.0));
        let (starts_in, ends_in) = (self.holds(from), self.holds(to));
        let passes = enter < exit && enter > 0.0 && exit < 1.0;
        let is_entered = !starts_in && (ends_in || passes);
        let is_left = !ends_in && (starts_in || passes);
        [is_entered.then_some(enter), is_left.then_some(exit)]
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
    pub volumes: Vec<Ix<Volume>>,
    pub passages: Vec<Passage>,
}

#[derive(Clone, Debug)]
pub struct Passage {
    pub to: Ix<Sector>,
    /// The door or the link that it goes by.
    pub barrier: Option<Barrier>,
    /// In the order in which they come.
    pub crossings: Vec<(Ix<Volume>, Trigger)>,
    /// Where to set out from, and where to go.
    pub ends: [Vec3; 2],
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
    fn new(world: &Arc<World>, fixed_volumes: Vec<FixedVolume>) -> Result<Self, Limit> {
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
    fn crossings(&self, [from, to]: [Vec3; 2], past: &[usize]) -> Vec<(Ix<Volume>, Trigger)> {
        let mut crossings = Vec::new();
        for fixed in past.iter().map(|it| &self.fixed_volumes[*it]) {
            let sides = fixed.crossings(from, to).into_iter().zip([Trigger::Enter, Trigger::Exit]);
            crossings.extend(sides.filter_map(|(along, trigger)| Some((along?, fixed.volume, trigger))));
        }
        // As in the runtime, leaving one volume comes before entering another at the same point.
        crossings
            .sort_by(|a, b| a.0.total_cmp(&b.0).then((a.2 == Trigger::Enter, a.1).cmp(&(b.2 == Trigger::Enter, b.1))));
        crossings.dedup();
        crossings.into_iter().map(|(_, volume, trigger)| (volume, trigger)).collect()
    }

    /// Adds a passage, unless one like it is there.
    fn link(&mut self, &Edge { ends: [(from, start), (to, end)], ref past }: &Edge, barrier: Option<Barrier>) {
        let crossings = self.crossings([start, end], past);
        let passages = &mut self.sectors[from.position()].passages;
        if from != to && !passages.iter().any(|it| (it.to, it.barrier, &it.crossings) == (to, barrier, &crossings)) {
            passages.push(Passage { to, barrier, crossings, ends: [start, end] });
        }
    }

    fn sector_of(&self, Footing { position, patch }: Footing) -> Ix<Sector> {
        let Some(grid) = patch.map(|patch| &self.grids[&patch]) else { return self.first() };
        let holding = grid.near.iter().map(|it| &self.fixed_volumes[*it]).filter(|it| it.holds(position));
        let volumes = Vec::from_iter(holding.map(|it| it.volume));
        let around = grid.around(position);
        around.iter().copied().find(|sector| self[*sector].volumes == volumes).unwrap_or(around[0])
    }

    /// The sector that is nearest to a point, of those that are there.
    pub fn sector_at(&self, point: Vec3, is_up: &impl Fn(Barrier) -> bool) -> Ix<Sector> {
        let is_there = |patch: &Patch| !(self.floor.is_plain() && patch.is_doorway()) && patch.is_open(is_up);
        self.floor.nearest_on(point, |_, patch| is_there(patch)).map_or(self.first(), |spot| self.sector_of(spot))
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

    /// Whether a volume stays where it is.
    pub fn is_fixed(&self, volume: Ix<Volume>) -> bool {
        self.fixed_volumes.iter().any(|fixed| fixed.volume == volume)
    }

    /// Whether a volume holds what lies on the floor wherever it holds a player who stands there.
    pub fn reaches_the_floor(&self, volume: Ix<Volume>) -> bool {
        let Some(fixed) = self.fixed_volumes.iter().find(|fixed| fixed.volume == volume) else { return false };
        let mut within = self.sectors.iter().filter(|sector| sector.volumes.contains(&volume)).peekable();
        within.peek().is_some()
            && within.all(|it| fixed.solid.contains(Levels::noticed_point(&Affine3A::from_translation(it.spot))))
    }
}
