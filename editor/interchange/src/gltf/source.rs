//! A glTF file with all that it names, read from the artist's folder. It can become a level or a model.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use throughline_document::{has_extension, real_path};
use throughline_model::{File, Gltf, path_of};
use throughline_schemas::Project;
use throughline_schemas::content::Level;
use throughline_schemas::site::Site;

use super::Link;
use crate::ImportError;

const MAX_FILE_BYTES: u64 = 1 << 30;
/// In metres. What is wider than this is likelier to be walked in than to be placed.
const WIDEST_PROP: f32 = 8.0;
/// Likewise what is put together from more meshes than this, and has no skeleton.
const MOST_PARTS_OF_A_PROP: usize = 24;

pub struct Source {
    path: PathBuf,
    pub(super) file: File,
    /// The file and those that it names, by their paths under its folder.
    pub(super) files: BTreeMap<String, Arc<[u8]>>,
    /// The names of its animations, in order.
    pub clips: Vec<String>,
    /// What the file has and the project will not, each as a phrase.
    pub left_out: Vec<String>,
    /// It looks like a character or a prop, rather than a place.
    pub is_likely_a_model: bool,
}

pub const EXTENSIONS: &[&str] = &["gltf", "glb"];

/// Each file, and in place of each folder, the glTF files in it.
pub fn files_at(paths: &[PathBuf]) -> Result<Vec<PathBuf>, ImportError> {
    let mut all = Vec::new();
    for path in paths {
        let Ok(entries) = path.read_dir() else {
            all.push(path.clone());
            continue;
        };
        let mut files = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
        files.retain(|file| has_extension(file, EXTENSIONS));
        files.sort();
        if files.is_empty() {
            let reason = "this folder has no .gltf or .glb file".into();
            return Err(ImportError::Invalid { path: path.clone(), reason });
        }
        all.extend(files);
    }
    Ok(all)
}

pub fn read_file(path: &Path) -> io::Result<Arc<[u8]>> {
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

/// A glTF file with those that it names.
pub(crate) struct Parts {
    file: File,
    pub files: BTreeMap<String, Arc<[u8]>>,
    /// The textures that cannot be read, each with the reason.
    pub faults: BTreeMap<String, String>,
}

impl Parts {
    pub fn gather(
        name: &str,
        bytes: Arc<[u8]>,
        beside: impl Fn(&str) -> io::Result<Arc<[u8]>>,
    ) -> Result<Self, String> {
        let mut files = BTreeMap::from([(name.to_owned(), bytes.clone())]);
        let mut read = |name: &str| {
            if !files.contains_key(name) {
                files.insert(name.into(), beside(name).map_err(|error| format!("cannot read `{name}`: {error}"))?);
            }
            Ok(files[name].clone())
        };
        let file = File::open(&bytes, &mut read)?;
        // Textures come along so that the copy is whole for the game. One that cannot be read is only a warning.
        let mut faults = BTreeMap::new();
        for texture in file.root.images.iter().filter_map(|image| path_of(image.uri.as_ref()?)?.ok()) {
            if let Err(fault) = read(&texture) {
                faults.insert(texture, fault);
            }
        }
        Ok(Self { file, files, faults })
    }
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, ImportError> {
        let bytes = read_file(path).map_err(|error| ImportError::Unreadable { path: path.into(), error })?;
        Self::parse(path, bytes).map_err(|reason| ImportError::Invalid { path: path.into(), reason })
    }

    fn parse(path: &Path, bytes: Arc<[u8]>) -> Result<Self, String> {
        let Parts { file, files, faults } = Parts::gather(&file_name(path), bytes, |name| read_beside(path, name))?;
        let gathered =
            |name: &str| files.get(name).cloned().ok_or_else(|| faults.get(name).cloned().unwrap_or_default());
        let gltf = Gltf::read(&file_name(path), &gathered)?;

        let (left_out, clips) = (gltf.warnings(), gltf.clip_names().into_iter().map(String::from).collect());
        let is_likely_a_model = is_likely_a_model(&file, &gltf)?;
        Ok(Self { path: path.into(), file, files, clips, left_out, is_likely_a_model })
    }

    /// Whether a glTF file needs the file that has that real path.
    pub(crate) fn has_part(gltf: &Path, part: &Path) -> bool {
        let folder = real_path(&gltf.with_file_name(""));
        part.starts_with(&folder)
            && Self::read(gltf)
                .is_ok_and(|source| source.files.keys().any(|name| real_path(&folder.join(name)) == part))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's name, without its folder.
    pub fn name(&self) -> String {
        file_name(&self.path)
    }

    pub(super) fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The levels that are linked to this file, or to a copy of a file of its name.
    pub fn linked_levels(&self, project: &Project, folder: &Path) -> Vec<Site> {
        let linked = project.all::<Level>().filter(|(_, level)| self.is_linked(folder, Link::of_level(level)));
        linked.map(|(site, _)| site).collect()
    }
}

fn is_likely_a_model(file: &File, gltf: &Gltf) -> Result<bool, String> {
    let (nodes, parents) = (&file.root.nodes, file.parents()?);
    let mut is_bone = vec![false; nodes.len()];
    for joint in file.root.skins.iter().flat_map(|skin| &skin.joints) {
        if let Some(is_bone) = is_bone.get_mut(*joint) {
            *is_bone = true;
        }
    }
    // A sword in a hand is part of a character.
    let is_worn = |node: usize| nodes[node].skin.is_some() || parents[node].is_some_and(|parent| is_bone[parent]);
    let meshes = (0..nodes.len()).filter(|node| nodes[*node].mesh.is_some());
    let (worn, loose): (Vec<_>, Vec<_>) = meshes.partition(|node| is_worn(*node));
    if loose.is_empty() {
        return Ok(!worn.is_empty());
    }
    let [low, high] = gltf.surface().bounds();
    Ok((high - low).with_y(0.0).max_element() <= WIDEST_PROP && loose.len() <= MOST_PARTS_OF_A_PROP)
}
