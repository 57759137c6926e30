//! Where a level's or a model's glTF file lives. One from elsewhere is copied in, so that the project stands alone.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use throughline_document::{Draft, is_inside_folder};
use throughline_schemas::Project;
use throughline_schemas::content::{Asset, Level, Model};
use throughline_schemas::id;
use throughline_schemas::site::Site;

use super::source::{Parts, Source, read_file};

/// An asset's glTF file.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    /// Under the project's folder.
    pub file: &'a str,
    /// Its checksum, with the files that it names, when it was copied into the project, if it was.
    copy: Option<u32>,
}

impl<'a> Link<'a> {
    /// `None` for an asset that has no glTF file.
    pub fn of(project: &'a Project, site: &Site) -> Option<Self> {
        let link = match project.assets.get(&site.file)? {
            Asset::Level(level) => Self::of_level(level),
            Asset::Model(model) => Self::of_model(model),
            _ => return None,
        };
        (!link.file.is_empty()).then_some(link)
    }

    pub(crate) fn all(project: &'a Project) -> impl Iterator<Item = Self> {
        project.assets.keys().filter_map(|file| Self::of(project, &Site::of(file)))
    }

    pub(super) fn of_level(level: &'a Level) -> Self {
        Self { file: &level.scene, copy: level.link.copy }
    }

    pub(super) fn of_model(model: &'a Model) -> Self {
        Self { file: &model.file, copy: model.copy }
    }
}

/// Git may change a file's line endings, which is no edit.
fn checksum<'a>(files: impl IntoIterator<Item = &'a Arc<[u8]>>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for part in files.into_iter().flat_map(|bytes| bytes.split(|byte| *byte == b'\r')) {
        hasher.update(part);
    }
    hasher.finalize()
}

fn media(draft: &Draft, folder: &Path, file: &str) -> Option<Arc<[u8]>> {
    draft.media.get(file).cloned().or_else(|| read_file(&folder.join(file)).ok())
}

impl Source {
    /// Whether a link is to this file, or to a copy of a file of its name.
    pub(super) fn is_linked(&self, folder: &Path, link: Link) -> bool {
        match self.path_within(folder) {
            Some(path) => Path::new(&path) == Path::new(link.file.trim_start_matches("./")),
            None => self.home_of_copy(link).is_some(),
        }
    }

    /// An asset's copy of this file, if updating the asset would replace changes to that copy or to its textures.
    pub fn edited_copy<'a>(&self, draft: &'a Draft, folder: &Path, asset: &Site) -> Option<&'a str> {
        let link = Link::of(draft, asset)?;
        let home = self.home_of_copy(link).filter(|_| self.path_within(folder).is_none())?;
        let bytes = media(draft, folder, link.file)?;
        // The checksum in a project of format 1 is of this file alone.
        if link.copy == Some(checksum([&bytes])) {
            return None;
        }
        let beside = |name: &str| media(draft, folder, &format!("{home}{name}")).ok_or(ErrorKind::NotFound.into());
        let Ok(Parts { files, .. }) = Parts::gather(&self.name(), bytes, beside) else { return Some(link.file) };
        let now = checksum(files.values());
        (link.copy != Some(now) && now != self.checksum()).then_some(link.file)
    }

    /// Brings this file into the project for the asset with that id. Returns its path there, and the copy's checksum.
    pub(super) fn link(&self, draft: &mut Draft, folder: &Path, id: &str, old: Link) -> (String, Option<u32>) {
        if let Some(path) = self.path_within(folder) {
            let copy = old.copy.filter(|_| old.file == path);
            return (path, copy);
        }
        let home = self.home_of_copy(old).map(String::from).unwrap_or_else(|| {
            let is_taken = |name: &str| {
                let home = format!("models/{name}/");
                folder.join(&home).exists() || draft.media.keys().any(|path| path.starts_with(&home))
            };
            format!("models/{}/", id::unique(&Draft::file_stem(id), is_taken))
        });
        for (name, bytes) in &self.files {
            let file = format!("{home}{name}");
            if media(draft, folder, &file).as_ref() != Some(bytes) {
                draft.replace_media(file.into(), bytes.clone());
            }
        }
        (home + &self.name(), Some(self.checksum()))
    }

    fn checksum(&self) -> u32 {
        checksum(self.files.values())
    }

    fn path_within(&self, folder: &Path) -> Option<String> {
        let path = self.path().canonicalize().ok()?;
        let parts = path.strip_prefix(folder.canonicalize().ok()?).ok()?.iter();
        Some(parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

    fn home_of_copy<'a>(&self, link: Link<'a>) -> Option<&'a str> {
        let home = link.file.strip_suffix(&self.name())?;
        (link.copy.is_some() && home.ends_with('/') && is_inside_folder(link.file)).then_some(home)
    }
}
