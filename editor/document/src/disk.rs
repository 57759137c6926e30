//! A project's folder: reading it, and writing to it so that no file is ever half there.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use throughline_schemas::content::{Asset, MANIFEST_FILE};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{FilePath, Site};
use throughline_schemas::{Project, text};
use walkdir::WalkDir;

use crate::history::Change;
use crate::journal::Journal;
use crate::{Draft, Progress, is_inside_folder};

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
    #[error("{} is not a project: it has no {MANIFEST_FILE}", .0.display())]
    NotAProject(PathBuf),
    #[error("{} is not empty: a new project needs a folder of its own", .0.display())]
    Occupied(PathBuf),
    #[error("`{0}` is not a path under the project's folder")]
    Outside(String),
    #[error("{0} was changed by something else since it was read")]
    ChangedOutside(FilePath),
    #[error("{0} has comments, which saving it would remove")]
    HasComments(FilePath),
    #[error("{0} could not be read, so it is not written over: mend it, or remove it")]
    Broken(FilePath),
    #[error("{0} was not saved, because it would not read back: {1}")]
    WouldNotReadBack(FilePath, String),
    #[error("this project is from a newer Throughline, so this one does not write to it")]
    NewerFormat,
    #[error("{} is read-only", .0.display())]
    ReadOnly(PathBuf),
    #[error("another Throughline is saving this project: try again")]
    Busy,
    #[error("cancelled")]
    Cancelled,
}

impl FileError {
    /// Whether saving again with [`Overwrite::Anything`] gets past it.
    pub fn needs_consent(&self) -> bool {
        matches!(self, Self::ChangedOutside(_) | Self::HasComments(_))
    }
}

impl FileError {
    /// Why a model or a sound could not be read.
    pub fn about_media(&self, file: &str) -> String {
        match self {
            Self::Io { error, .. } if error.kind() == io::ErrorKind::NotFound => format!("{file} is missing"),
            other => other.to_string(),
        }
    }
}

pub fn at(path: &Path) -> impl FnOnce(io::Error) -> FileError {
    let path = path.to_owned();
    move |error| FileError::Io { path, error }
}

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

fn is_an_assets(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}

/// Reads one byte past the limit, which is enough for the file to be refused.
fn read_limited(path: &Path) -> io::Result<Arc<[u8]>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(text::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes.into())
}

impl Folder {
    pub fn vacant(path: &Path) -> Result<Self, FileError> {
        let is_visible =
            |entry: io::Result<fs::DirEntry>| entry.is_ok_and(|it| !it.file_name().to_string_lossy().starts_with('.'));
        if path.exists() && fs::read_dir(path).map_err(at(path))?.any(is_visible) {
            return Err(FileError::Occupied(path.into()));
        }
        Ok(Self { path: std::path::absolute(path).map_err(at(path))?, known: BTreeMap::new() })
    }

    pub fn read(given: &Path, progress: &Progress) -> Result<(Self, Project), FileError> {
        let mut path = std::path::absolute(given).map_err(at(given))?;
        if fs::metadata(&path).map_err(at(given))?.is_file() && path.ends_with(MANIFEST_FILE) {
            path.pop();
        }
        if !path.join(MANIFEST_FILE).is_file() {
            return Err(FileError::NotAProject(given.into()));
        }

        Journal::settle(&path)?;
        let mut folder = Self { path, known: BTreeMap::new() };
        let files = folder.read_changed(progress)?;
        let files = files.into_iter().filter_map(|(file, found)| found.map(|(bytes, asset)| (file, bytes, asset)));
        let project =
            Project::assemble(files.inspect(|(file, bytes, _)| _ = folder.known.insert(file.clone(), bytes.clone())));
        Ok((folder, project))
    }

    /// The assets' files that are not as they are known, each with what is there now.
    pub fn read_changed(&self, progress: &Progress) -> Result<Vec<(FilePath, Option<Found>)>, FileError> {
        let files = if self.path.exists() { asset_files(&self.path)? } else { BTreeMap::new() };
        progress.expect(files.len());
        let read = |(file, full): (&FilePath, &PathBuf)| {
            let (bytes, error) =
                read_limited(full).map_or_else(|error| (Arc::default(), Some(error)), |bytes| (bytes, None));
            let asset = || match error {
                None => text::read(file, &bytes),
                Some(error) => {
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
    /// `saved` follows file by file, so that it stays true whatever fails.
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
        if overwrite == Overwrite::Carefully {
            wanted
                .iter()
                .try_for_each(|(file, bytes)| self.guard(file, saved.assets.get(file).filter(|_| bytes.is_some())))?;
        }
        wanted.iter().try_for_each(|(file, bytes)| journal.stage(file, bytes.as_deref()))?;
        journal.commit(|position| {
            let (file, bytes) = &wanted[position];
            set(&mut saved.project.assets, file, content.assets.get(file).cloned());
            set(&mut saved.media, file, content.media.get(file).cloned());
            set(&mut self.known, file, bytes.clone());
        })
    }

    /// Refuses if replacing a file would lose something that the document does not hold.
    fn guard(&self, file: &FilePath, rewritten: Option<&Asset>) -> Result<(), FileError> {
        let path = self.path.join(&**file);
        if !path.exists() {
            return Ok(());
        }
        let on_disk = fs::read(&path).map_err(at(&path))?;
        if self.source(file) != Some(&on_disk) {
            Err(FileError::ChangedOutside(file.clone()))
        } else if rewritten.is_some_and(|asset| text::has_comments(&text::decode(&on_disk).0, asset)) {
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

/// Every `.ron` file under a folder, apart from what is hidden, such as `.git`.
fn asset_files(folder: &Path) -> Result<BTreeMap<FilePath, PathBuf>, FileError> {
    let mut files = BTreeMap::new();
    let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_visible) {
        let path =
            entry.map_err(|error| at(error.path().unwrap_or(folder))(io::Error::other(error.to_string())))?.into_path();
        if is_an_assets(&path) && path.is_file() {
            let parts: Vec<_> =
                path.strip_prefix(folder).unwrap_or(&path).iter().map(|part| part.to_string_lossy()).collect();
            files.insert(parts.join("/").into(), path);
        }
    }
    Ok(files)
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

pub fn checksum_of_file(path: &Path) -> Option<u32> {
    fs::read(path).ok().map(|bytes| crc32fast::hash(&bytes))
}
