//! The spatial index: hashed grids of growing cell size, with each box in the finest one whose cells are as large.
//!
//! A box is thus in at most eight cells, whatever its size, and a small region meets few buckets of each grid.

use glam::{IVec3, Vec3A};

const FINEST_CELL: f32 = 8.0;
const GROWTH: f32 = 4.0;

/// A box along the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    pub const NOWHERE: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub fn holds(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & self.max.cmpge(other.max)).all()
    }

    pub fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }
}

#[derive(Debug)]
pub struct Grid<T> {
    layers: Vec<Layer<T>>,
}

#[derive(Debug)]
struct Layer<T> {
    cells_per_metre: f32,
    /// Where each bucket starts among the entries, and then where the last ends. The buckets are a power of two.
    starts: Vec<u32>,
    entries: Vec<(Bounds, T)>,
}

impl<T: Copy> Grid<T> {
    pub fn new(boxes: impl Iterator<Item = (Bounds, T)>) -> Self {
        let rank = |(bounds, _): &(Bounds, T)| {
            ((bounds.max - bounds.min).max_element() / FINEST_CELL).log(GROWTH).ceil().max(0.0) as u8
        };
        let mut boxes: Vec<_> = boxes.filter(|(bounds, _)| (bounds.max - bounds.min).is_finite()).collect();
        boxes.sort_by_cached_key(rank);
        let layers = boxes.chunk_by(|a, b| rank(a) == rank(b));
        Self { layers: layers.map(|it| Layer::new(FINEST_CELL * GROWTH.powi(rank(&it[0]).into()), it)).collect() }
    }

    /// Visits each box that meets the region, some perhaps more than once.
    pub fn visit(&self, region: &Bounds, mut visit: impl FnMut(&(Bounds, T))) {
        for layer in &self.layers {
            let mut scan = |entries: &[(Bounds, T)]| {
                entries.iter().filter(|(bounds, _)| bounds.meets(region)).for_each(&mut visit);
            };
            let (first, last) = (layer.cell(region.min), layer.cell(region.max));
            if first == last {
                scan(layer.entries_of(first));
            } else if (last.as_vec3() - first.as_vec3() + 1.0).element_product() < layer.entries.len() as f32 {
                cells(first, last).for_each(|cell| scan(layer.entries_of(cell)));
            } else {
                scan(&layer.entries);
            }
        }
    }
}

fn cells(first: IVec3, last: IVec3) -> impl Iterator<Item = IVec3> {
    let plane = move |x| (first.y..=last.y).flat_map(move |y| (first.z..=last.z).map(move |z| IVec3::new(x, y, z)));
    (first.x..=last.x).flat_map(plane)
}

impl<T: Copy> Layer<T> {
    fn new(cell_size: f32, boxes: &[(Bounds, T)]) -> Self {
        let buckets = (4 * boxes.len()).next_power_of_two();
        let mut layer = Self { cells_per_metre: cell_size.recip(), starts: vec![0; buckets + 1], entries: Vec::new() };
        let places = |entry: &(Bounds, T)| cells(layer.cell(entry.0.min), layer.cell(entry.0.max));
        let placed = boxes.iter().flat_map(|entry| places(entry).map(|cell| (layer.bucket(cell), *entry)));
        let mut placed: Vec<_> = placed.collect();
        placed.sort_by_key(|(bucket, _)| *bucket);
        placed.iter().for_each(|(bucket, _)| layer.starts[bucket + 1] += 1);
        (0..buckets).for_each(|bucket| layer.starts[bucket + 1] += layer.starts[bucket]);
        layer.entries = placed.into_iter().map(|(_, entry)| entry).collect();
        layer
    }

    /// Truncating is much quicker than flooring, and only makes the cells about zero wider.
    fn cell(&self, point: Vec3A) -> IVec3 {
        (point * self.cells_per_metre).as_ivec3()
    }

    fn bucket(&self, cell: IVec3) -> usize {
        let mixed = cell.wrapping_mul(IVec3::new(73_856_093, 19_349_663, 83_492_791));
        (mixed.x ^ mixed.y ^ mixed.z) as usize & (self.starts.len() - 2)
    }

    fn entries_of(&self, cell: IVec3) -> &[(Bounds, T)] {
        let bucket = self.bucket(cell);
        &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }
}
