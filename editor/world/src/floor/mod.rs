//! Where one can walk: patches, and the portals and links between them.
//!
//! Patches are kept in slots, which work out what they hold when they are first asked. A baked floor has a slot for
//! each tile, so that a mover changes only the slots that it touches. A plain floor has one slot for all its rooms.

mod flood;
mod funnel;
mod landmarks;
mod nearest;
mod patch;
pub mod plain;
mod route;
mod search;
mod step;
mod way;

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec2, Vec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;

pub use self::flood::Reachable;
use self::landmarks::Landmarks;
pub use self::patch::{Barrier, Deck, Footing, Patch, PatchId, Portal, joins};
pub use self::route::{Route, Waypoint};
use crate::Body;
use crate::bake::{Baker, Tile};
use crate::layout::Layout;

/// In metres. The end of a link that is further from any floor leads nowhere.
const LINK_SLACK: f32 = 1.5;

#[derive(Default)]
struct Slot {
    /// With none, and no patches either, it is baked with the movers as they stand.
    tile: Option<Arc<Tile>>,
    patches: Arc<OnceLock<Vec<Patch>>>,
    portals: OnceLock<Vec<Vec<Portal>>>,
}

enum Index {
    Plain(RTree<GeomWithData<Rectangle<[f32; 2]>, u32>>),
    /// After the tiles' slots comes one for the open ground beyond them.
    Baked(Baker),
}

struct Base {
    layout: Arc<Layout>,
    index: Index,
    slots: Vec<Slot>,
    /// Worked out for the first long search.
    landmarks: OnceLock<Landmarks>,
}

/// One way along a link.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub link: u32,
    pub ends: [Footing; 2],
}

pub struct Floor {
    base: Arc<Base>,
    /// The slots that movers have changed, and those beside them.
    changed: FxHashMap<u32, Arc<Slot>>,
    /// Of the movers.
    places: Vec<Option<Affine3A>>,
    crossings: OnceLock<Vec<Crossing>>,
}

impl fmt::Debug for Floor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Floor").field("places", &self.places).finish_non_exhaustive()
    }
}

impl std::ops::Index<PatchId> for Floor {
    type Output = Patch;

    fn index(&self, id: PatchId) -> &Patch {
        &self.patches_of(id.slot)[id.index as usize]
    }
}

impl Floor {
    fn new(layout: Arc<Layout>, index: Index, slots: Vec<Slot>) -> Self {
        Self::with_no_movers(Arc::new(Base { layout, index, slots, landmarks: OnceLock::new() }))
    }

    fn with_no_movers(base: Arc<Base>) -> Self {
        let places = vec![None; base.layout.movers.all.len()];
        Self { base, changed: FxHashMap::default(), places, crossings: OnceLock::new() }
    }

    pub(crate) fn plain(layout: Arc<Layout>, (patches, portals): (Vec<Patch>, Vec<Vec<Portal>>)) -> Self {
        let entries = patches.iter().zip(0..).filter(|(patch, _)| patch.min.is_finite() && patch.max.is_finite());
        let entry = |(patch, index): (&Patch, u32)| {
            GeomWithData::new(Rectangle::from_corners(patch.min.into(), patch.max.into()), index)
        };
        let index = Index::Plain(RTree::bulk_load(entries.map(entry).collect()));
        let slot = Slot { tile: None, patches: Arc::new(patches.into()), portals: portals.into() };
        Self::new(layout, index, vec![slot])
    }

    /// It has no movers yet.
    pub(crate) fn baked(layout: Arc<Layout>, baker: Baker, tiles: Vec<Arc<Tile>>) -> Self {
        let ([min, max], far) = (baker.grid.bounds(), plain::HORIZON.max(baker.grid.cell * 1e7));
        let beyond = [
            [Vec2::splat(-far), Vec2::new(min.x, far)],
            [Vec2::new(max.x, -far), Vec2::splat(far)],
            [Vec2::new(min.x, -far), Vec2::new(max.x, min.y)],
            [Vec2::new(min.x, max.y), Vec2::new(max.x, far)],
        ];
        let beyond = Vec::from_iter(beyond.into_iter().filter(|_| layout.open_ground).map(|it| Patch::flat(it, 0.0)));
        let mut slots = Vec::from_iter(tiles.into_iter().map(|tile| Slot { tile: Some(tile), ..Slot::default() }));
        slots.push(Slot { patches: Arc::new(beyond.into()), ..Slot::default() });
        Self::new(layout, Index::Baked(baker), slots)
    }

    /// The same floor with other tiles. One that is `None` is baked when it is first walked on.
    pub(crate) fn with_tiles(&self, tiles: Vec<(usize, Option<Arc<Tile>>)>, places: Vec<Option<Affine3A>>) -> Self {
        let mut changed = self.changed.clone();
        // The portals of those beside it name its patches.
        for beside in tiles.iter().flat_map(|(tile, _)| self.slots_beside(*tile as u32)) {
            let Slot { tile, patches, portals: _ } = self.slot(beside);
            changed.insert(beside, Arc::new(Slot { tile: tile.clone(), patches: patches.clone(), ..Slot::default() }));
        }
        for (index, tile) in tiles {
            changed.insert(index as u32, Arc::new(Slot { tile, ..Slot::default() }));
        }
        Self { base: self.base.clone(), changed, places, crossings: OnceLock::new() }
    }

    /// The same floor, with each mover at a place or hidden.
    pub(crate) fn with_movers(&self, places: Vec<Option<Affine3A>>) -> Self {
        let mut tiles = Vec::new();
        if let Index::Baked(baker) = &self.base.index {
            for (mover, (old, new)) in self.places.iter().zip(&places).enumerate().filter(|(_, (a, b))| a != b) {
                tiles.extend([old, new].into_iter().flat_map(|place| baker.tiles_of(mover, *place)));
            }
        }
        self.with_tiles(tiles.into_iter().map(|tile| (tile, None)).collect(), places)
    }

    /// Whether it is only rooms, or only open ground.
    pub fn is_plain(&self) -> bool {
        matches!(self.base.index, Index::Plain(_))
    }

    pub fn body(&self) -> &Body {
        &self.base.layout.body
    }

    /// Where each mover is, or `None` for one that is hidden.
    pub fn places(&self) -> &[Option<Affine3A>] {
        &self.places
    }

    fn slot(&self, slot: u32) -> &Slot {
        self.changed.get(&slot).map_or(&self.base.slots[slot as usize], |changed| changed)
    }

    fn patches_of(&self, index: u32) -> &[Patch] {
        let slot = self.slot(index);
        slot.patches.get_or_init(|| {
            let Index::Baked(baker) = &self.base.index else { return Vec::new() };
            let tile = slot.tile.clone().unwrap_or_else(|| Arc::new(baker.bake_with(index as usize, &self.places)));
            let in_metres = |cells| baker.grid.in_metres(baker.grid.corner(index as usize).as_vec2() + cells);
            tile.patches
                .iter()
                .map(|it| Patch { min: in_metres(it.min), max: in_metres(it.max), ..it.clone() })
                .collect()
        })
    }

    fn patches_with_ids(&self, slot: u32) -> impl Iterator<Item = (PatchId, &Patch)> {
        self.patches_of(slot).iter().zip(0..).map(move |(patch, index)| (PatchId { slot, index }, patch))
    }

    pub fn patches(&self) -> impl Iterator<Item = (PatchId, &Patch)> {
        (0..self.base.slots.len() as u32).flat_map(|slot| self.patches_with_ids(slot))
    }

    /// The slots that may have a patch in a rectangle.
    fn slots_in(&self, [min, max]: [Vec2; 2]) -> Vec<u32> {
        let Index::Baked(Baker { grid, .. }) = &self.base.index else { return vec![0] };
        let [first, last] = grid.bounds();
        let reaches_beyond = min.cmplt(first).any() || max.cmpgt(last).any();
        let tiles = grid.tiles([min, max].map(|corner| grid.in_cells(corner)));
        tiles.chain(reaches_beyond.then_some(grid.count())).map(|slot| slot as u32).collect()
    }

    /// The slot itself, and those that share a side with it.
    fn slots_beside(&self, slot: u32) -> Vec<u32> {
        let Index::Baked(Baker { grid, .. }) = &self.base.index else { return vec![slot] };
        let (is_beyond, mut slots) = (slot as usize == grid.count(), vec![slot]);
        let [min, max] = if is_beyond { grid.bounds() } else { grid.bounds_of(slot as usize) };
        // Each is a thin strip along a side: outside a tile, or inside all of them.
        let (inset, out) = (grid.cell / 2.0, if is_beyond { -grid.cell / 2.0 } else { grid.cell / 2.0 });
        for x in [min.x - out, max.x + out] {
            slots.extend(self.slots_in([Vec2::new(x, min.y + inset), Vec2::new(x, max.y - inset)]));
        }
        for z in [min.y - out, max.y + out] {
            slots.extend(self.slots_in([Vec2::new(min.x + inset, z), Vec2::new(max.x - inset, z)]));
        }
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// The patches that overlap a rectangle, at any height.
    pub fn patches_in(&self, [min, max]: [Vec2; 2]) -> Vec<(PatchId, &Patch)> {
        if let Index::Plain(tree) = &self.base.index {
            let found = tree.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into()));
            return found.map(|it| PatchId { slot: 0, index: it.data }).map(|id| (id, &self[id])).collect();
        }
        let near = self.slots_in([min, max]).into_iter().flat_map(|slot| self.patches_with_ids(slot));
        near.filter(|(_, patch)| patch.min.cmple(max).all() && patch.max.cmpge(min).all()).collect()
    }

    pub fn portals(&self, id: PatchId) -> &[Portal] {
        let all = self.slot(id.slot).portals.get_or_init(|| {
            let near = Vec::from_iter(self.slots_beside(id.slot).into_iter().flat_map(|it| self.patches_with_ids(it)));
            let portals_of = |patch: &Patch| {
                let openings =
                    |&(to, other)| patch.openings(other, self.body()).into_iter().map(move |ends| Portal { to, ends });
                near.iter().flat_map(openings).collect()
            };
            self.patches_of(id.slot).iter().map(portals_of).collect()
        });
        &all[id.index as usize]
    }

    pub fn footing(&self, patch: PatchId, point: Vec2) -> Footing {
        Footing { position: self[patch].nearest(point), patch: Some(patch) }
    }

    /// The floor at an end of a link.
    pub fn landing(&self, end: Vec3) -> Option<Footing> {
        Some(self.nearest(end)).filter(|spot| spot.patch.is_some() && spot.position.distance(end) <= LINK_SLACK)
    }

    /// Each way along each link that has a floor at both of its ends.
    pub fn crossings(&self) -> &[Crossing] {
        self.crossings.get_or_init(|| {
            let mut crossings = Vec::new();
            for (link, index) in self.base.layout.links.iter().zip(0..) {
                if let [Some(start), Some(end)] = link.ends.map(|end| self.landing(end)) {
                    crossings.push(Crossing { link: index, ends: [start, end] });
                    crossings.extend(link.two_way.then_some(Crossing { link: index, ends: [end, start] }));
                }
            }
            crossings
        })
    }
}
