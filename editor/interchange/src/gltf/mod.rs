//! Imports a glTF 2.0 file as a level and its timelines.
//!
//! Reading and applying are apart: all that can fail happens in [`Import::read`], before the project is touched.

mod accessor;
mod animations;
mod file;
mod meshes;
mod nodes;
mod schema;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use throughline_document::{Draft, Progress, edits};
use throughline_schemas::content::{Level, Object, PropertyTrack, Target, Timeline, Track, TrackKind};
use throughline_schemas::id::{self, Id, Named};
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;

use self::animations::Clip;
use self::file::{File, path_of};
pub use self::meshes::{Mesh, Vertex, read_meshes};
use self::nodes::SceneNode;

const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("{}: {error}", path.display())]
    Unreadable { path: PathBuf, error: std::io::Error },
    #[error("{}: {reason}", path.display())]
    Invalid { path: PathBuf, reason: String },
}

/// A file that has been read and found sound.
pub struct Import {
    path: PathBuf,
    nodes: Vec<SceneNode>,
    clips: Vec<Clip>,
    /// The file and those that it names, by their paths under its folder.
    files: BTreeMap<String, Arc<[u8]>>,
    /// What the file has and the project will not, each as a phrase.
    pub left_out: Vec<String>,
}

pub struct Imported {
    pub level: Site,
    pub objects: usize,
    /// One for each animation, in the file's order.
    pub timelines: Vec<Id<Timeline>>,
}

fn read_file(path: &Path) -> std::io::Result<Arc<[u8]>> {
    match fs::metadata(path)? {
        about if !about.is_file() => Err(std::io::Error::other("this is not a file")),
        about if about.len() > MAX_FILE_BYTES => Err(std::io::Error::other("this is larger than the limit of 1 GiB")),
        _ => fs::read(path).map(Arc::from),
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

    fn parse(path: &Path, bytes: Arc<[u8]>, progress: &Progress) -> Result<Self, String> {
        let mut files = BTreeMap::from([(file_name(path), bytes.clone())]);
        let mut read_beside = |name: &str| {
            let bytes =
                read_file(&path.with_file_name(name)).map_err(|error| format!("cannot read `{name}`: {error}"))?;
            Ok(files.entry(name.into()).or_insert(bytes).clone())
        };
        let file = File::open(&bytes, &mut read_beside)?;
        // Textures come along so that the copy is whole for the game, but one that is missing stops nothing.
        let textures = file.root.images.iter().filter_map(|image| path_of(image.uri.as_ref()?));
        let missing = textures.filter_map(|path| path.and_then(|path| read_beside(&path)).err());
        let left_out =
            left_out(&file).into_iter().chain(missing.map(|reason| format!("a texture ({reason})"))).collect();

        progress.expect(file.root.animations.len() + 1);
        let go_on = || if progress.step() { Ok(()) } else { Err("cancelled".to_owned()) };
        file.meshes().and_then(|_| go_on())?;
        let mut keys = 0;
        let clips = file.root.animations.iter().map(|animation| go_on().and_then(|()| file.clip(animation, &mut keys)));
        Ok(Self { path: path.into(), clips: clips.collect::<Result<_, _>>()?, nodes: file.nodes()?, files, left_out })
    }

    /// Adds a level and its timelines to the project that is kept in `folder`.
    pub fn apply(self, draft: &mut Draft, folder: &Path) -> Imported {
        let names = Names::of(draft);
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let level: Id<Level> = Namer::new(&names).name(&stem, || "scene".into());
        let scene = self.link(draft, folder, &level);

        let mut namer = Namer::new(&names);
        let numbered = self.nodes.iter().enumerate();
        let ids: Vec<Id<Object>> =
            numbered.map(|(index, node)| namer.name(&node.object.name, || format!("node_{index}"))).collect();
        let objects = self.nodes.into_iter().zip(&ids).map(|(SceneNode { object, parent }, id)| {
            let name = if object.name == **id { String::new() } else { object.name };
            Arc::new(Object { id: id.clone(), name, parent: parent.map(|parent| ids[parent].clone()), ..object })
        });
        let had_level = draft.start_level().is_some();
        let level = draft.add_asset(Level { id: level, scene, objects: objects.collect(), ..Level::default() });
        if !had_level {
            edits::start_here_unless_set(draft, &level);
        }

        let mut namer = Namer::new(&names);
        let timelines = self.clips.into_iter().enumerate().map(|(index, clip)| {
            let id = namer.name(clip.name.as_deref().unwrap_or_default(), || format!("animation_{index}"));
            draft.add_asset(timeline(id.clone(), clip, &ids));
            id
        });
        Imported { timelines: timelines.collect(), level, objects: ids.len() }
    }

    /// The file's path under the project's folder. One from elsewhere is copied in, so that the project stands alone.
    fn link(&self, draft: &mut Draft, folder: &Path, level: &str) -> String {
        let within = || Some(self.path.canonicalize().ok()?.strip_prefix(folder.canonicalize().ok()?).ok()?.to_owned());
        if let Some(path) = within() {
            return path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        }
        let is_taken = |name: &str| {
            let prefix = format!("models/{name}/");
            folder.join(&prefix).exists() || draft.media.keys().any(|path| path.starts_with(&prefix))
        };
        let home = id::unique(&Draft::file_stem(level), is_taken);
        draft
            .media
            .extend(self.files.iter().map(|(name, bytes)| (format!("models/{home}/{name}").into(), bytes.clone())));
        format!("models/{home}/{}", file_name(&self.path))
    }
}

/// Hands out ids that neither the project nor an earlier call has.
struct Namer<'a> {
    names: &'a Names,
    given: HashSet<String>,
}

impl<'a> Namer<'a> {
    fn new(names: &'a Names) -> Self {
        Self { names, given: HashSet::new() }
    }

    fn name<T: Named>(&mut self, wanted: &str, unnamed: impl FnOnce() -> String) -> Id<T> {
        let taken = |id: &str| self.given.contains(id) || self.names.position(&T::KIND.into(), id).is_some();
        let id = id::unique(&id::from_text(wanted).unwrap_or_else(unnamed), taken);
        self.given.insert(id.clone());
        id.into()
    }
}

fn timeline(id: Id<Timeline>, clip: Clip, objects: &[Id<Object>]) -> Timeline {
    let no_names = Names::default();
    let mut namer = Namer::new(&no_names);
    let tracks = clip.tracks.into_iter().map(|(node, property, keys)| {
        let id = namer.name(&format!("{}_{}", objects[node], property.name()), String::new);
        let track =
            PropertyTrack { target: Target::Object(objects[node].clone()), property, keys, ..PropertyTrack::default() };
        Arc::new(Track { id, kind: TrackKind::Property(track), ..Track::default() })
    });
    Timeline { id, duration: clip.duration, tracks: tracks.collect(), ..Timeline::default() }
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
