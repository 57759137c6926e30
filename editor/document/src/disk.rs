//! A project's folder: reading it, and writing to it so that no file is ever half there.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use throughline_schemas::content::{Asset, MANIFEST_FILE};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{FilePath, Site};
use throughline_schemas::{Project, text};

use crate::error::{FileError, at};
use crate::history::Change;
use crate::journal::Journal;
use crate::listing::{is_an_assets, read_assets, visible_files};
use crate::{Draft, Progress, is_inside_folder};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overwrite {
    /// Refuses to lose comments, or changes made outside.
    Carefully,
    /// The author has agreed to lose them.
    Anything,
}

#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    /// Each file as it was last read or written.
    pub known: BTreeMap<FilePath, Arc<[u8]>>,
}

/// A file's bytes, and what they hold.
pub type Found = (Arc<[u8]>, Result<Asset, Box<Problem>>);

/// A file with the bytes that it is to have, or none if it is to be removed.
type Wanted = (FilePath, Option<Arc<[u8]>>);

/// Whether a folder holds a project, once a first save that was cut short has been finished.
pub fn is_project(folder: &Path) -> Result<bool, FileError> {
    Journal::settle(folder)?;
    Ok(folder.join(MANIFEST_FILE).is_file())
}

impl Folder {
    /// Empty folders, such as a failed save leaves, are in nobody's way.
    pub fn vacant(path: &Path) -> Result<Self, FileError> {
        if is_project(path)? || path.is_file() || (path.exists() && visible_files(path).next().is_some()) {
            return Err(FileError::Occupied(path.into()));
        }
        Ok(Self { path: std::path::absolute(path).map_err(at(path))?, known: BTreeMap::new() })
    }

    pub fn read(given: &Path, progress: &Progress) -> Result<(Self, Project), FileError> {
        let mut path = std::path::absolute(given).map_err(at(given))?;
        if fs::metadata(&path).map_err(at(given))?.is_file() && path.ends_with(MANIFEST_FILE) {
            path.pop();
        }
        if !is_project(&path)? {
            return Err(FileError::NotAProject(given.into()));
        }

        let mut folder = Self { path, known: BTreeMap::new() };
        let files = folder.read_changed(progress)?;
        let files = files.into_iter().filter_map(|(file, found)| found.map(|(bytes, asset)| (file, bytes, asset)));
        let project =
            Project::assemble(files.inspect(|(file, bytes, _)| _ = folder.known.insert(file.clone(), bytes.clone())));
        Ok((folder, project))
    }

    /// The assets' files that are not as they are known, each with what is there now.
    pub fn read_changed(&self, progress: &Progress) -> Result<Vec<(FilePath, Option<Found>)>, FileError> {
        let files = read_assets(&self.path)?;
        progress.expect(files.len());
        let read = |(file, found): (&FilePath, &Result<Arc<[u8]>, String>)| {
            let bytes = found.clone().unwrap_or_default();
            let asset = || match found {
                Ok(bytes) => text::read(file, bytes),
                Err(error) => {
                    Err(Problem::new(Code::SYNTAX, Site::of(file), format!("cannot read this file: {error}")).into())
                }
            };
            let changed =
                (self.known.get(file) != Some(&bytes)).then(|| (file.clone(), Some((bytes.clone(), asset()))));
            progress.step().then_some(changed)
        };
        let changed: Vec<_> = files.par_iter().map(read).collect::<Option<_>>().ok_or(FileError::Cancelled)?;
        let gone = self.known.keys().filter(|file| is_an_assets(Path::new(&***file)) && !files.contains_key(*file));
        Ok(changed.into_iter().flatten().chain(gone.map(|file| (file.clone(), None))).collect())
    }

    pub fn read_media(folder: &Path, file: &str) -> Result<Arc<[u8]>, FileError> {
        if !is_inside_folder(file) {
            return Err(FileError::Outside(file.into()));
        }
        fs::read(folder.join(file)).map(Arc::from).map_err(at(Path::new(file)))
    }

    /// Reads a file that is about to be replaced, so that saving takes it as known.
    pub fn reread_media(&mut self, file: &FilePath) -> Option<Arc<[u8]>> {
        let bytes = Self::read_media(&self.path, file).ok()?;
        self.known.insert(file.clone(), bytes.clone());
        Some(bytes)
    }

    pub fn source(&self, file: &str) -> Option<&[u8]> {
        self.known.get(file).map(|bytes| &**bytes)
    }

    /// Checks and stages every file before any is moved into its place. Old files go last.
    pub fn save(
        &mut self,
        saved: &mut Draft,
        content: &Draft,
        also: &[FilePath],
        overwrite: Overwrite,
    ) -> Result<(), FileError> {
        let (changed, mut wanted) =
            Change::between("", saved, content).map(|it| (it.assets.0, it.media.0)).unwrap_or_default();
        for file in changed.iter().map(|(file, _)| file).chain(also).collect::<BTreeSet<_>>() {
            wanted.push((file.clone(), content.assets.get(file).map(|asset| faithful_text(file, asset)).transpose()?));
        }
        if wanted.is_empty() {
            return Ok(());
        } else if content.is_of_a_newer_format() {
            return Err(FileError::NewerFormat);
        }
        for (file, _) in &wanted {
            if content.broken.contains_key(file) {
                return Err(FileError::Broken(file.clone()));
            } else if !self.known.contains_key(file) && !is_inside_folder(file) {
                return Err(FileError::Outside(file.to_string()));
            }
        }
        wanted.sort_by_key(|(_, bytes)| bytes.is_none());

        let mut journal = Journal::open(&self.path)?;
        let successors = if journal.ignores_case() { self.successors(&wanted)? } else { BTreeMap::new() };
        for (file, bytes) in &wanted {
            // Removing it would remove the file that has just taken its place.
            if successors.values().any(|old| old == file) {
                continue;
            }
            if overwrite == Overwrite::Carefully {
                let known = successors.get(file).unwrap_or(file);
                self.guard(known, saved.assets.get(known), bytes.as_deref())?;
            }
            journal.stage(file, bytes.as_deref())?;
        }
        journal.commit()?;
        for (file, bytes) in wanted {
            set(&mut saved.project.assets, &file, content.assets.get(&file).cloned());
            set(&mut saved.media, &file, content.media.get(&file).cloned());
            set(&mut self.known, &file, bytes);
        }
        Ok(())
    }

    /// For a disk that ignores case: each new file whose name is that of one which is being removed, with that one.
    fn successors(&self, wanted: &[Wanted]) -> Result<BTreeMap<FilePath, FilePath>, FileError> {
        let is_removed = |file: &FilePath| wanted.iter().any(|(it, bytes)| it == file && bytes.is_none());
        let mut names = BTreeMap::from_iter(self.known.keys().map(|file| (file.to_lowercase(), file)));
        let mut successors = BTreeMap::new();
        for (file, _) in wanted.iter().filter(|(_, bytes)| bytes.is_some()) {
            match names.insert(file.to_lowercase(), file) {
                Some(other) if other == file => {}
                Some(other) if is_removed(other) => _ = successors.insert(file.clone(), other.clone()),
                Some(other) => return Err(FileError::SameName(other.clone(), file.clone())),
                None => {}
            }
        }
        Ok(successors)
    }

    /// Refuses if replacing a file would lose something that the document does not hold.
    fn guard(&self, file: &FilePath, asset: Option<&Asset>, new: Option<&[u8]>) -> Result<(), FileError> {
        let path = self.path.join(&**file);
        if !path.exists() {
            return Ok(());
        }
        let on_disk = fs::read(&path).map_err(at(&path))?;
        if new == Some(&on_disk) {
            Ok(())
        } else if self.source(file) != Some(&on_disk) {
            Err(FileError::ChangedOutside(file.clone()))
        } else if new.is_some() && asset.is_some_and(|asset| text::has_comments(&text::decode(&on_disk).0, asset)) {
            Err(FileError::HasComments(file.clone()))
        } else {
            Ok(())
        }
    }
}

pub fn set<T>(files: &mut BTreeMap<FilePath, T>, file: &FilePath, content: Option<T>) {
    match content {
        Some(content) => files.insert(file.clone(), content),
        None => files.remove(file),
    };
}

fn faithful_text(file: &FilePath, asset: &Asset) -> Result<Arc<[u8]>, FileError> {
    let fault = |reason: String| FileError::WouldNotReadBack(file.clone(), reason);
    let written = text::write(asset).map_err(|error| fault(error.to_string()))?;
    match text::read(file, written.as_bytes()) {
        Ok(read) if read == *asset => Ok(written.into_bytes().into()),
        Ok(_) => Err(fault("it would come back changed".into())),
        Err(problem) => Err(fault(problem.message)),
    }
}
