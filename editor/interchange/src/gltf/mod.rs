//! Imports a glTF 2.0 file as a level and its timelines, and imports it again when the artist has changed it.
//!
//! Reading and applying are apart: all that can fail happens in [`Import::read`], before the project is touched.

mod animations;
mod matching;
mod namer;
mod nodes;
mod objects;
mod rebind;
mod scene;
mod timelines;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use throughline_document::{Draft, Progress, edits, is_inside_folder};
use throughline_model::{File, path_of};
use throughline_schemas::content::{Level, NodeLink, Object, Timeline};
use throughline_schemas::id::Id;
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;

use self::animations::Clip;
use self::namer::Namer;
pub use self::rebind::{rebind, replacements, unlink};
use crate::{Edited, ImportError};

const MAX_FILE_BYTES: u64 = 1 << 30;

/// A file that has been read and found sound.
pub struct Import {
    path: PathBuf,
    nodes: Vec<NodeLink>,
    clips: Vec<Clip>,
    /// The file and those that it names, by their paths under its folder.
    files: BTreeMap<String, Arc<[u8]>>,
    /// What the file has and the project will not, each as a phrase.
    pub left_out: Vec<String>,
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

fn read_file(path: &Path) -> io::Result<Arc<[u8]>> {
    match fs::metadata(path)? {
        about if !about.is_file() => Err(io::Error::other("this is not a file")),
        about if about.len() > MAX_FILE_BYTES => Err(io::Error::other("this is larger than the limit of 1 GiB")),
        _ => fs::read(path).map(Arc::from),
    }
}

/// Reads a file that a glTF file names. It will be copied into the project, so a symbolic link must not lead it astray.
fn read_beside(gltf: &Path, name: &str) -> io::Result<Arc<[u8]>> {
    let folder = std::path::absolute(gltf)?.with_file_name("").canonicalize()?;
    match folder.join(name).canonicalize()? {
        path if !path.starts_with(&folder) => Err(io::Error::other("it leads out of the glTF file's folder")),
        _ if name.to_lowercase().ends_with(".ron") => Err(io::Error::other("it would be taken for an asset")),
        path => read_file(&path),
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Import {
    pub fn read(path: &Path, progress: &Progress) -> Result<Self, ImportError> {
        let bytes = read_file(path).map_err(|error| ImportError::Unreadable { path: path.into(), error })?;
        Self::parse(path, bytes, progress).map_err(|reason| ImportError::Invalid { path: path.into(), reason })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the file that a level of the project in `folder` is linked to, for [`Self::update`].
    pub fn read_linked(folder: &Path, level: &Level, progress: &Progress) -> Result<Self, ImportError> {
        if !is_inside_folder(&level.scene) {
            let reason = "this is not a file under the project's folder".into();
            return Err(ImportError::Invalid { path: level.scene.clone().into(), reason });
        }
        Self::read(&folder.join(&level.scene), progress)
    }

    fn parse(path: &Path, bytes: Arc<[u8]>, progress: &Progress) -> Result<Self, String> {
        let mut files = BTreeMap::from([(file_name(path), bytes.clone())]);
        let mut read = |name: &str| {
            if !files.contains_key(name) {
                let bytes = read_beside(path, name).map_err(|error| format!("cannot read `{name}`: {error}"))?;
                files.insert(name.into(), bytes);
            }
            Ok(files[name].clone())
        };
        let file = File::open(&bytes, &mut read)?;
        // Textures come along so that the copy is whole for the game, but one that is missing stops nothing.
        let textures = file.root.images.iter().filter_map(|image| path_of(image.uri.as_ref()?));
        let missing = textures.filter_map(|path| path.and_then(|path| read(&path)).err());
        let left_out =
            left_out(&file).into_iter().chain(missing.map(|reason| format!("a texture ({reason})"))).collect();

        progress.expect(file.root.animations.len() + 1);
        let go_on = || if progress.step() { Ok(()) } else { Err("cancelled".to_owned()) };
        file.meshes().and_then(|_| go_on())?;
        let mut keys = 0;
        let clips = file
            .root
            .animations
            .iter()
            .map(|animation| go_on().and_then(|()| animations::clip(&file, animation, &mut keys)));
        Ok(Self {
            path: path.into(),
            clips: clips.collect::<Result<_, _>>()?,
            nodes: nodes::nodes(&file)?,
            files,
            left_out,
        })
    }

    /// Updates the level that is linked to this file, or else adds one, in the project that is kept in `folder`.
    pub fn apply(self, draft: &mut Draft, folder: &Path) -> Imported {
        let linked = self.linked_levels(draft, folder).into_iter().next();
        let updated = linked.and_then(|level| self.update(draft, folder, &level, Edited::Keep));
        updated.unwrap_or_else(|| self.add(draft, folder, None))
    }

    /// Adds a level and its timelines. Without a `name`, the level has the file's.
    pub fn add(&self, draft: &mut Draft, folder: &Path, name: Option<&str>) -> Imported {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let id = Namer::new(&Names::of(draft), []).name(name.unwrap_or(&stem), "scene");
        let had_level = draft.start_level().is_some();
        let level = Level { id, ..Level::default() };
        let site = draft.add_asset(level.clone());
        if !had_level {
            edits::start_here_unless_set(draft, &site);
        }
        self.merge(draft, folder, site, level, Edited::Keep)
    }

    /// Links a level to this file, and brings it and its timelines up to date. What the author has done stays.
    pub fn update(&self, draft: &mut Draft, folder: &Path, level: &Site, edited: Edited) -> Option<Imported> {
        let content = draft.get::<Level>(level)?.clone();
        Some(self.merge(draft, folder, level.clone(), content, edited))
    }

    fn merge(&self, draft: &mut Draft, folder: &Path, site: Site, mut level: Level, edited: Edited) -> Imported {
        let old = level.link.clone();
        self.link(draft, folder, &mut level);
        let added = objects::update(&mut level, &self.nodes, &Names::of(draft));
        let (animations, kept) = timelines::update(draft, &level, &old, &self.clips, edited);
        let timelines = animations.iter().map(|link| link.timeline.clone()).collect();
        level.link.animations = animations;
        draft.assets.insert(site.file.clone(), level.into());
        let gone = objects::drop_gone(draft, &site).unwrap_or_default();
        Imported { level: site, objects: self.nodes.len(), added, gone, timelines, kept }
    }
}

fn left_out(file: &File) -> Vec<String> {
    let root = &file.root;
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let channels = root.animations.iter().flat_map(|animation| &animation.channels);
    let counts = [
        ("skins", root.skins.len()),
        ("morph targets", primitives().map(|primitive| primitive.targets.len()).sum()),
        (
            "animation channels that move no node",
            channels.filter(|it| it.target.node.and(animations::property(&it.target.path)).is_none()).count(),
        ),
        ("cameras", root.cameras.len()),
        ("textures", root.images.len()),
        ("point and line primitives", primitives().filter(|primitive| !primitive.is_surface()).count()),
        ("Draco-compressed meshes", if file.has_draco_meshes() { root.meshes.len() } else { 0 }),
    ];
    let counted = counts.into_iter().filter(|(_, count)| *count > 0).map(|(what, count)| format!("{what} ({count})"));
    let extensions = root.extensions_used.iter().filter(|name| *name != "KHR_mesh_quantization");
    counted.chain(extensions.map(|name| format!("the extension {name}"))).collect()
}
