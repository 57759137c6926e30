//! Writes what a command has made, but never over somebody's work.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use throughline_document::{has_extension, is_an_assets, real_path, replace_file};
use throughline_schemas::Project;
use throughline_schemas::content::{Asset, Declarations, Playtest};
use throughline_schemas::text;
use throughline_schemas::voice::media_files;

use crate::gltf::{Link, Source};

/// The endings of what people make and Throughline only reads.
const SOURCES: [&str; 6] = ["yarn", "yarnproject", "gltf", "glb", "wav", "ogg"];
/// The endings of what is made to be replaced.
const PRODUCTS: [&str; 5] = ["bundle", "bytes", "bin", "json", "png"];

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error("{} would be taken for one of a project's own files: give it another ending than .ron", .0.display())]
    LikeAnAsset(PathBuf),
    #[error("{} is somebody's work and no earlier export, so it is not written over: choose another name", .0.display())]
    SomebodysWork(PathBuf),
    #[error("{} is another file than the project's, and no earlier export put it there: move it, or export elsewhere", .0.display())]
    InTheWay(PathBuf),
    #[error("cannot write {}: {error}", path.display())]
    Unwritable { path: PathBuf, error: io::Error },
}

/// A file that the user has named for a command to write.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    pub project: &'a Project,
    /// The project's.
    pub folder: &'a Path,
    pub path: &'a Path,
}

impl Output<'_> {
    /// For what nobody edits, such as a bundle or a picture. It replaces a file that begins as it does, and outside the
    /// project, one with no ending or that of such a product.
    pub fn write(self, bytes: &[u8]) -> Result<(), OutputError> {
        self.require_free()?;
        let path = real_path(self.path);
        let is_a_product = path.extension().is_none() || has_extension(&path, &PRODUCTS);
        if self.has_content() && !self.begins_as(bytes) && (!is_a_product || path.starts_with(real_path(self.folder))) {
            return Err(OutputError::SomebodysWork(self.path.into()));
        }
        self.replace(bytes)
    }

    /// It replaces an asset only if `is_earlier` takes that for one which the same command wrote.
    pub fn write_playtest(self, playtest: Playtest, is_earlier: fn(&Playtest) -> bool) -> Result<(), OutputError> {
        let text = text::write(&playtest.into()).map_err(|error| self.unwritable(io::Error::other(error)))?;
        if !self.is_like_an_asset() {
            return self.write(text.as_bytes());
        }
        let old = std::fs::read(self.path).unwrap_or_default();
        match text::read(&"".into(), &old) {
            Ok(Asset::Playtest(old)) if is_earlier(&old) => self.replace(text.as_bytes()),
            _ if old.is_empty() => self.replace(text.as_bytes()),
            _ => Err(OutputError::SomebodysWork(self.path.into())),
        }
    }

    /// Likewise, it removes only such a one.
    pub fn remove_playtest(self, is_earlier: fn(&Playtest) -> bool) -> Result<(), OutputError> {
        match text::read(&"".into(), &std::fs::read(self.path).unwrap_or_default()) {
            Ok(Asset::Playtest(old)) if is_earlier(&old) => {
                std::fs::remove_file(self.path).map_err(|error| self.unwritable(error))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a source, and a file that the project uses.
    pub(crate) fn require_free(self) -> Result<(), OutputError> {
        if self.is_like_an_asset() {
            return Err(OutputError::LikeAnAsset(self.path.into()));
        }
        let path = real_path(self.path);
        if self.has_content() && (has_extension(&path, &SOURCES) || self.uses(&path)) {
            return Err(OutputError::SomebodysWork(self.path.into()));
        }
        Ok(())
    }

    pub(crate) fn has_content(self) -> bool {
        self.path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
    }

    pub(crate) fn replace(self, bytes: &[u8]) -> Result<(), OutputError> {
        replace_file(self.path, bytes).map_err(|error| self.unwritable(error))
    }

    pub(crate) fn unwritable(self, error: io::Error) -> OutputError {
        OutputError::Unwritable { path: self.path.into(), error }
    }

    /// Version control may have changed its line endings.
    fn begins_as(self, bytes: &[u8]) -> bool {
        let start = |bytes: &mut dyn Iterator<Item = u8>| Vec::from_iter(bytes.filter(|byte| *byte != b'\r').take(9));
        let Ok(file) = File::open(self.path) else { return false };
        start(&mut BufReader::new(file).bytes().map_while(Result::ok)) == start(&mut bytes.iter().copied())
    }

    fn is_like_an_asset(self) -> bool {
        is_an_assets(self.path) || is_an_assets(&real_path(self.path))
    }

    /// Whether it is an asset, a sound, a picture, or a part of a model, such as its texture.
    fn uses(self, path: &Path) -> bool {
        let mut files = self.project.assets.keys().map(|file| &**file).chain(named_media(self.project));
        files.any(|file| real_path(&self.folder.join(file)) == path)
            || Link::all(self.project).any(|link| Source::has_part(&self.folder.join(link.file), path))
    }
}

/// The paths of a project's sounds, pictures and recordings.
pub(crate) fn named_media(project: &Project) -> impl Iterator<Item = &str> {
    let sounds = project.all::<Declarations>().flat_map(|(_, it)| &it.sounds).map(|sound| &*sound.file);
    sounds.filter(|file| !file.is_empty()).chain(media_files(project).into_iter().map(|(_, file)| file))
}
