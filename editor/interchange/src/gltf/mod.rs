//! Imports a glTF 2.0 file as a level and its timelines, or as a model, and again when the artist has changed it.
//!
//! Reading and applying are apart: all that can fail happens in [`Source::read`] and [`Import::of`], before the project
//! is touched.

mod animations;
mod attributes;
mod lighting;
mod link;
mod matching;
mod model;
mod namer;
mod nodes;
mod objects;
mod rebind;
mod source;
mod timelines;

use std::cmp::Reverse;
use std::path::Path;

use throughline_document::{Draft, Progress, start_in_first_real_level};
use throughline_schemas::Project;
use throughline_schemas::content::{Level, NodeLink, Object, OpenGround, Sun, Timeline};
use throughline_schemas::id::Id;
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;

use self::animations::Clip;
pub use self::link::Link;
use self::matching::match_nodes;
use self::namer::Namer;
pub use self::rebind::{rebind, replacements, unlink};
pub(crate) use self::source::Parts;
pub use self::source::{EXTENSIONS, Source, files_at};
pub use self::timelines::trim_to_first_key;
use crate::{Edited, ImportError};

/// A file that has been read as a level, and found sound.
pub struct Import {
    pub source: Source,
    nodes: Vec<NodeLink>,
    sun: Sun,
    clips: Vec<Clip>,
}

#[derive(Debug)]
pub struct Imported {
    pub level: Site,
    /// How many nodes the file has.
    pub objects: usize,
    /// How many objects are new to the level.
    pub added: usize,
    /// Objects whose nodes are gone, and which stay because the author has built on them.
    pub gone: Vec<Id<Object>>,
    /// One for each animation, in the file's order.
    pub timelines: Vec<Id<Timeline>>,
    /// Those of them that do not follow the file, because the author has edited or deleted them.
    pub kept: Vec<Id<Timeline>>,
}

impl Import {
    pub fn read(path: &Path, progress: &Progress) -> Result<Self, ImportError> {
        Self::of(Source::read(path)?, progress)
    }

    pub fn of(source: Source, progress: &Progress) -> Result<Self, ImportError> {
        let (file, invalid) = (&source.file, |reason| ImportError::Invalid { path: source.path().into(), reason });
        let (nodes, sun) = nodes::nodes(file).map_err(invalid)?;
        progress.expect(file.root.animations.len());
        let (mut clips, mut keys) = (Vec::new(), 0);
        for animation in &file.root.animations {
            if !progress.step() {
                return Err(invalid("cancelled".into()));
            }
            clips.push(animations::clip(file, animation, &mut keys).map_err(invalid)?);
        }
        Ok(Self { source, nodes, sun, clips })
    }

    /// The levels that are linked to this file, or to a copy of a file of its name. The most alike is first.
    pub fn linked_levels(&self, project: &Project, folder: &Path) -> Vec<Site> {
        let mut levels = self.source.linked_levels(project, folder);
        levels.sort_by_cached_key(|site| {
            let old = project.get::<Level>(site).map_or(&[][..], |level| &level.link.nodes);
            Reverse(match_nodes(old, &self.nodes).iter().flatten().count())
        });
        levels
    }

    /// Updates the level that is linked to this file, or else adds one, in the project that is kept in `folder`.
    pub fn apply(self, draft: &mut Draft, folder: &Path) -> Imported {
        let linked = self.linked_levels(draft, folder).into_iter().next();
        let updated = linked.and_then(|level| self.update(draft, folder, &level, Edited::Keep));
        updated.unwrap_or_else(|| self.add(draft, folder, None))
    }

    /// Adds a level and its timelines. Without a `name`, the level has the file's.
    pub fn add(&self, draft: &mut Draft, folder: &Path, name: Option<&str>) -> Imported {
        let id = Namer::new(&Names::of(draft), []).name(name.unwrap_or(&self.source.stem()), "scene");
        let level = Level { id, open_ground: OpenGround::Off, ..Level::default() };
        let site = draft.add_asset(level.clone());
        start_in_first_real_level(draft, &site);
        self.merge(draft, folder, site, level, Edited::Keep)
    }

    /// Links a level to this file, and brings it and its timelines up to date. What the author has done stays.
    pub fn update(&self, draft: &mut Draft, folder: &Path, level: &Site, edited: Edited) -> Option<Imported> {
        let content = draft.get::<Level>(level)?.clone();
        Some(self.merge(draft, folder, level.clone(), content, edited))
    }

    fn merge(&self, draft: &mut Draft, folder: &Path, site: Site, mut level: Level, edited: Edited) -> Imported {
        let (old, old_scene) = (level.link.clone(), level.scene.clone());
        (level.scene, level.link.copy) = self.source.link(draft, folder, &level.id, Link::of_level(&level));
        lighting::follow_sun(&mut level, self.sun);
        let (added, renumber) = objects::update(&mut level, &self.nodes, &Names::of(draft));
        objects::update_prefabs(draft, [&old_scene, &level.scene], renumber);
        let (animations, kept) = timelines::update(draft, &level, &old, &self.clips, edited);
        let timelines = animations.iter().map(|link| link.timeline.clone()).collect();
        level.link.animations = animations;
        draft.assets.insert(site.file.clone(), level.into());
        let gone = objects::drop_gone(draft, &site).unwrap_or_default();
        Imported { level: site, objects: self.nodes.len(), added, gone, timelines, kept }
    }
}
