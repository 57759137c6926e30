//! Bakes where the body can stand among solids, a tile at a time.
//!
//! `columns` turns triangles into solid spans, `cells` finds the spans that there is room to stand on, and `tile`
//! gathers those into rectangles. There is no step that traces outlines, so there is no geometry that it can fail on.

pub mod cache;
mod cells;
mod columns;
mod grid;
mod recipe;
mod tile;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use self::columns::Facet;
pub use self::grid::Grid;
use self::recipe::{Recipe, Rectangle, Role, Visitor};
use self::tile::MOST_ARRANGEMENTS;
pub use self::tile::Tile;
use crate::floor::{Deck, plain};
use crate::layout::{Layout, Solid};
use crate::{DOOR_HEIGHT, walls};

/// In cells.
pub const TILE: i32 = 32;
const BORDER: i32 = cells::GIRTH + cells::WIDEST_CRACK;
const WINDOW: i32 = TILE + 2 * BORDER;
/// How many cells of open ground are baked around all else, for what is pushed out there.
const MARGIN: f32 = 80.0;
const MOST_TILES: usize = 400_000;
const MOST_DIFFERENT_TILES: usize = 50_000;

/// By the fingerprints of their recipes.
pub type Tiles = HashMap<u128, Arc<Tile>>;

/// A level's fixed geometry, sorted into tiles.
pub struct Baker {
    layout: Arc<Layout>,
    pub grid: Grid,
    facets: Vec<Facet>,
    rectangles: Vec<Rectangle>,
    /// For each tile, the positions of the facets and of the rectangles that may reach into it.
    contents: Vec<[Vec<u32>; 2]>,
}

pub struct Baked {
    /// For each tile, with no movers.
    pub fixed: Vec<Arc<Tile>>,
    /// The tiles that movers visit, for all of their poses at once.
    pub visited: Vec<(usize, Arc<Tile>)>,
    /// Movers that share a tile with too many others, and count there only as they begin.
    pub crowded: Vec<u32>,
    pub all: Tiles,
    /// How many were not known before.
    pub fresh: usize,
}

impl Baker {
    pub fn new(layout: Arc<Layout>) -> Result<Self, String> {
        let grid = Grid::covering(layout.body.cell(), extent(&layout));
        if grid.count() > MOST_TILES || grid.first.abs().max_element() > 100_000 {
            return Err(too_large(&layout, "spreads too far", MOST_TILES));
        }
        let mut baker = Self { grid, facets: Vec::new(), rectangles: Vec::new(), contents: Vec::new(), layout };
        baker.facets = baker.facets_of(&baker.layout.solids, &Affine3A::IDENTITY).collect();
        baker.rectangles = baker.rectangles();
        baker.contents = vec![Default::default(); grid.count()];
        for (facet, index) in baker.facets.iter().zip(0..) {
            let [a, b, c] = facet.corners.map(Vec3::xz);
            for tile in grid.tiles_near([a.min(b).min(c), a.max(b).max(c)]) {
                baker.contents[tile][0].push(index);
            }
        }
        for (rectangle, index) in baker.rectangles.iter().zip(0..) {
            for tile in grid.tiles_near([rectangle.min.as_vec2(), rectangle.max.as_vec2()]) {
                baker.contents[tile][1].push(index);
            }
        }
        Ok(baker)
    }

    fn facets_of<'a>(&'a self, solids: &'a [Solid], within: &'a Affine3A) -> impl Iterator<Item = Facet> + 'a {
        let steepest = self.layout.body.gradient + 1e-3;
        solids.iter().zip(0..).flat_map(move |(solid, number)| {
            let place = *within * solid.place;
            solid.shape.0.triangles().filter_map(move |corners| {
                let [a, b, c] = corners.map(|corner| place.transform_point3(corner));
                let normal = (b - a).cross(c - a).try_normalize()?;
                let corners = [a, b, c].map(|it| self.grid.in_cells(it.xz()).extend(it.y).xzy());
                let is_level = normal.xz().length() <= normal.y.abs() * steepest;
                Some(Facet { corners, is_level, filling: solid.is_filled.then_some(number) })
            })
        })
    }

    /// The open ground, the rooms and the doors.
    fn rectangles(&self) -> Vec<Rectangle> {
        let (layout, mut rectangles) = (&*self.layout, Vec::new());
        let mut add = |corners: [Vec2; 2], [bottom, top]: [f32; 2], role| {
            let [min, max] = corners.map(|corner| self.grid.in_cells(corner).round().as_ivec2());
            rectangles.push(Rectangle { min, max: max.max(min.saturating_add(IVec2::ONE)), bottom, top, role });
        };
        let around = |middle: Vec3, size: Vec3| [middle.xz() - size.xz() / 2.0, middle.xz() + size.xz() / 2.0];
        if layout.open_ground {
            let ([min, max], border) = (self.grid.bounds(), self.grid.cell * BORDER as f32);
            add([min - border, max + border], [0.0; 2], Role::Block);
        }
        let doorways = Vec::from_iter(layout.doors.iter().map(|door| door.doorway));
        for room in layout.rooms.iter().filter(|room| room.solid) {
            let foot = Vec3::from(room.position);
            add(around(foot, room.size.into()), [foot.y - 0.1, foot.y], Role::Block);
            for wall in walls(room, &doorways) {
                add(around(wall.foot, wall.size), [wall.foot.y, wall.foot.y + wall.size.y], Role::Block);
            }
        }
        for (deck, corners, height) in plain::decks(layout) {
            let is_drawn = match deck {
                Deck::Room(room) => layout.has_walls(room),
                Deck::Doorway { rooms, .. } => rooms.iter().any(|room| layout.has_walls(*room)),
            };
            if is_drawn {
                add(corners, [height; 2], Role::Deck(deck));
            }
        }
        for door in &layout.doors {
            let (foot, across) = (door.doorway.position, door.doorway.facing.abs().zyx());
            let size = across * door.doorway.width + Vec3::splat(2.0 * layout.body.radius) - self.grid.cell;
            let heights = [foot.y - layout.body.step - 0.1, foot.y + DOOR_HEIGHT - layout.body.step];
            add(around(foot, size), heights, Role::Door(door.index));
        }
        rectangles
    }

    fn recipe(&self, tile: usize) -> Recipe {
        let (corner, [facets, rectangles]) = (self.grid.corner(tile) - BORDER, &self.contents[tile]);
        Recipe {
            facets: facets.iter().filter_map(|it| self.facets[*it as usize].within(corner)).collect(),
            rectangles: rectangles.iter().map(|it| self.rectangles[*it as usize].within(corner)).collect(),
            visitors: Vec::new(),
        }
    }

    /// The tiles whose floors can depend on a mover, while it is at a place.
    pub fn tiles_of(&self, mover: usize, place: Option<Affine3A>) -> Vec<usize> {
        let Some(place) = place else { return Vec::new() };
        let bounds = self.layout.movers.all[mover].bounds(&place);
        let mut tiles =
            Vec::from_iter(bounds.flat_map(|it| self.grid.tiles_near(it.map(|it| self.grid.in_cells(it.xz())))));
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    fn part_in(&self, tile: usize, mover: usize, place: Option<Affine3A>) -> Vec<Facet> {
        let Some(place) = place.filter(|_| self.tiles_of(mover, place).contains(&tile)) else { return Vec::new() };
        let corner = self.grid.corner(tile) - BORDER;
        self.facets_of(&self.layout.movers.all[mover].parts, &place).filter_map(|it| it.within(corner)).collect()
    }

    /// One tile, with each mover at one place.
    pub fn bake_with(&self, tile: usize, places: &[Option<Affine3A>]) -> Tile {
        let mut recipe = self.recipe(tile);
        for (mover, place) in places.iter().enumerate() {
            let part = self.part_in(tile, mover, *place);
            if !part.is_empty() {
                recipe.visitors.push(Visitor { mover: mover as u32, poses: vec![part], of_pose: Vec::new() });
            }
        }
        Tile::bake(&recipe, &self.layout.body)
    }

    /// Gives the movers that there was no room for, too.
    fn recipe_with_poses(&self, tile: usize, movers: &[usize]) -> (Recipe, Vec<u32>) {
        let (mut recipe, mut crowded) = (self.recipe(tile), Vec::new());
        for &mover in movers {
            let mut visitor = Visitor { mover: mover as u32, poses: Vec::new(), of_pose: Vec::new() };
            for place in &self.layout.movers.all[mover].poses {
                // All the poses that are elsewhere are one, here.
                let part = self.part_in(tile, mover, *place);
                let known = visitor.poses.iter().position(|other| other.is_empty() && part.is_empty());
                visitor.of_pose.push(known.unwrap_or(visitor.poses.len()));
                visitor.poses.extend(known.is_none().then_some(part));
            }
            if recipe.arrangements() * visitor.poses.len() > MOST_ARRANGEMENTS {
                crowded.push(visitor.mover);
                visitor.poses.truncate(1);
                visitor.of_pose.clear();
            }
            recipe.visitors.push(visitor);
        }
        (recipe, crowded)
    }

    /// Bakes the tiles that are not among those known.
    pub fn bake(&self, known: &Tiles) -> Result<Baked, String> {
        let (body, mut visits) = (&self.layout.body, BTreeMap::<usize, Vec<usize>>::new());
        for (index, mover) in self.layout.movers.all.iter().enumerate() {
            for tile in mover.poses.iter().flat_map(|place| self.tiles_of(index, *place)) {
                let movers = visits.entry(tile).or_default();
                movers.extend(Some(index).filter(|_| movers.last() != Some(&index)));
            }
        }
        let fixed = (0..self.grid.count()).map(|tile| (tile, &[][..]));
        let jobs = Vec::from_iter(fixed.chain(visits.iter().map(|(tile, movers)| (*tile, &movers[..]))));
        let (fingerprints, crowded): (Vec<_>, Vec<_>) = (jobs.par_iter())
            .map(|(tile, movers)| self.recipe_with_poses(*tile, movers))
            .map(|(recipe, crowded)| (recipe.fingerprint(body), crowded))
            .unzip();

        let different: HashMap<_, _> = fingerprints.iter().copied().zip(&jobs).collect();
        if different.len() > MOST_DIFFERENT_TILES {
            return Err(too_large(&self.layout, "has too much uneven ground", MOST_DIFFERENT_TILES));
        }
        let bake =
            |(tile, movers): (usize, &[usize])| Arc::new(Tile::bake(&self.recipe_with_poses(tile, movers).0, body));
        let all: Tiles = different
            .par_iter()
            .map(|(it, job)| (*it, known.get(it).cloned().unwrap_or_else(|| bake(**job))))
            .collect();
        let mut tiles = fingerprints.iter().map(|it| all[it].clone());
        Ok(Baked {
            fixed: tiles.by_ref().take(self.grid.count()).collect(),
            visited: visits.keys().copied().zip(tiles).collect(),
            crowded: crowded.concat(),
            fresh: all.keys().filter(|it| !known.contains_key(it)).count(),
            all,
        })
    }
}

/// The rectangle around all that is to be baked.
fn extent(layout: &Layout) -> [Vec2; 2] {
    let fixed = layout.solids.iter().map(|solid| solid.bounds(&Affine3A::IDENTITY));
    let moving = layout.movers.all.iter().flat_map(|it| it.poses.iter().flatten().flat_map(|place| it.bounds(place)));
    let rooms =
        layout.rooms.iter().map(|it| [-0.5, 0.5].map(|side| Vec3::from(it.position) + Vec3::from(it.size) * side));
    let doors = layout.doors.iter().map(|door| [door.doorway.position; 2]);
    let boxes = fixed.chain(moving).chain(rooms).chain(doors).filter(|it| it.iter().all(|corner| corner.is_finite()));
    let [min, max] = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
    let margin = layout.body.cell() * if layout.open_ground { MARGIN } else { TILE as f32 };
    [min.xz() - margin, max.xz() + margin]
}

fn too_large(layout: &Layout, fault: &str, tiles: usize) -> String {
    let side = (tiles as f32).sqrt() * TILE as f32 * layout.body.cell();
    let outreach =
        |solid: &&Solid| solid.bounds(&Affine3A::IDENTITY).map(|it| it.xz().length()).into_iter().fold(0.0, f32::max);
    let widest = layout.solids.iter().max_by(|a, b| outreach(a).total_cmp(&outreach(b)));
    let hint = widest.map(|solid| format!(", and `{}` reaches the furthest", solid.id)).unwrap_or_default();
    format!("this level {fault} to walk on: the limit is about {side:.0} m square{hint}")
}
