//! A level's world, and the store that keeps each level's from one edit to the next.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Affine3A, Vec3};
use throughline_model::Library;
use throughline_runtime::Program;
use throughline_schemas::Project;
use throughline_schemas::content::Level;

use crate::bake::cache::Cache;
use crate::bake::{Baker, Tiles};
use crate::floor::plain;
use crate::layout::Layout;
use crate::sight::Fixtures;
use crate::{Barrier, Body, Floor, Movers, Sight};

pub struct World {
    pub(crate) layout: Arc<Layout>,
    fixtures: Arc<Fixtures>,
    /// As it is when the game begins.
    pub floor: Arc<Floor>,
    /// For all the poses of its movers at once: each patch has a gate that says in which it is not there.
    pub chart: Arc<Floor>,
    /// Why it could not be baked. It then has no floor.
    pub fault: Option<String>,
    /// The movers that share their surroundings with too many others for `chart` to have their poses.
    pub crowded: Vec<u32>,
    tiles: Tiles,
    /// How many tiles had to be baked for it.
    pub baked: usize,
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").finish_non_exhaustive()
    }
}

impl World {
    fn new(layout: Layout, known: &Tiles) -> Self {
        let layout = Arc::new(layout);
        let patches = if layout.is_plain() { plain::patches(&layout) } else { Default::default() };
        let floor = Arc::new(Floor::plain(layout.clone(), patches));
        let mut world = Self {
            fixtures: Arc::new(Fixtures::of(layout.clone())),
            chart: floor.clone(),
            floor,
            fault: None,
            crowded: Vec::new(),
            tiles: Tiles::new(),
            baked: 0,
            layout,
        };
        if !world.layout.is_plain() {
            world.fault = world.bake(known).err();
        }
        world
    }

    fn bake(&mut self, known: &Tiles) -> Result<(), String> {
        let baker = Baker::new(self.layout.clone())?;
        let baked = baker.bake(known)?;
        let bare = Floor::baked(self.layout.clone(), baker, baked.fixed);
        let visited = baked.visited.into_iter().map(|(index, tile)| (index, Some(tile)));
        self.chart = Arc::new(bare.with_tiles(visited.collect(), bare.places().into()));
        self.floor = Arc::new(bare.with_movers(self.layout.movers.first_places()));
        (self.crowded, self.tiles, self.baked) = (baked.crowded, baked.all, baked.fresh);
        Ok(())
    }

    /// Whether the file of every solid could be read.
    pub fn is_whole(&self) -> bool {
        !self.layout.lacks_art
    }

    /// The position among the level's rooms of the one that someone is in, who stands on a spot.
    pub fn room_at(&self, feet: Vec3) -> Option<usize> {
        self.layout.rooms.iter().position(|room| {
            let (offset, size) = (self.body().middle(feet) - Vec3::from(room.position), Vec3::from(room.size));
            (offset - Vec3::Y * size.y / 2.0).abs().cmple(size / 2.0).all()
        })
    }

    pub fn body(&self) -> &Body {
        &self.layout.body
    }

    pub fn movers(&self) -> &Movers {
        &self.layout.movers
    }

    /// A floor of this world, with each mover at a place, or hidden. It is the same one if none has moved.
    pub fn moved(&self, floor: &Arc<Floor>, places: Vec<Option<Affine3A>>) -> Arc<Floor> {
        if self.fault.is_some() || floor.places() == places {
            floor.clone()
        } else {
            Arc::new(floor.with_movers(places))
        }
    }

    /// What is in the way while the movers are at some places.
    pub fn sight(&self, places: &[Option<Affine3A>], is_up: &impl Fn(Barrier) -> bool) -> Sight {
        Sight::new(self.fixtures.clone(), places, is_up)
    }
}

/// A project's worlds. A clone shares them. By default it has no files, and keeps nothing on disk.
#[derive(Clone, Debug, Default)]
pub struct Worlds {
    pub library: Library,
    cache: Option<Cache>,
    /// The latest for each level.
    kept: Arc<Mutex<HashMap<String, Arc<World>>>>,
}

impl Worlds {
    pub fn new(library: Library, cache: Option<Cache>) -> Self {
        Self { library, cache, kept: Arc::default() }
    }

    /// The same store, after files have changed.
    #[must_use]
    pub fn with_library(&self, library: Library) -> Self {
        Self { library, ..self.clone() }
    }

    /// The world of the start level.
    pub fn played(&self, project: &Project, program: &Program) -> Arc<World> {
        let levels = &program.compiled().levels;
        self.of(project, program, &levels.all[levels.start].content)
    }

    /// `level` is as the program has it, with its prefabs' parts. It bakes only the tiles that have changed since it was last asked, or that are not in the cache.
    pub fn of(&self, project: &Project, program: &Program, level: &Level) -> Arc<World> {
        let layout = Layout::of(project, program.compiled(), level, &self.library);
        // It is not held while baking, whose threads may take up another job that wants it.
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let latest = kept().get(&*level.id).cloned();
        let cache = self.cache.as_ref().filter(|_| !layout.is_plain());
        let world = Arc::new(match latest {
            Some(world) if *world.layout == layout => return world,
            Some(world) if !world.tiles.is_empty() => World::new(layout, &world.tiles),
            _ => World::new(layout, &cache.and_then(|cache| cache.read(&level.id)).unwrap_or_default()),
        });
        if let Some(cache) = cache.filter(|_| world.baked > 0) {
            // Without it, the next run only has to bake again.
            cache.write(&level.id, &world.tiles).ok();
        }
        kept().insert(level.id.to_string(), world.clone());
        world
    }
}
