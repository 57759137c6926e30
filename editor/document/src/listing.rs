//! Finds and reads the files of a project's assets, all as they were at one moment.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use throughline_schemas::site::FilePath;
use throughline_schemas::text;
use walkdir::{DirEntry, WalkDir};

use crate::error::{FileError, at};
use crate::files::real_path;
use crate::journal::Journal;

/// How often a folder that keeps changing is read again.
const ATTEMPTS: usize = 20;

/// Each file's bytes, or why it cannot be read.
pub type Listing = BTreeMap<FilePath, Result<Arc<[u8]>, String>>;

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

pub fn is_an_assets(path: &Path) -> bool {
    has_extension(path, &["ron"])
}

/// Whether any part of a relative path starts with a dot, as `.git` does.
pub fn is_hidden(path: &Path) -> bool {
    path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

/// Every file under a folder that is not hidden, in order. Linked folders count, and each only once.
pub fn visible_files(folder: &Path) -> impl Iterator<Item = io::Result<PathBuf>> {
    let mut roots = vec![real_path(folder)];
    let is_wanted = move |entry: &DirEntry| {
        if is_hidden(Path::new(entry.file_name())) {
            return false;
        }
        if entry.file_type().is_dir() {
            let target = real_path(entry.path());
            if !entry.path_is_symlink() {
                return !roots.contains(&target);
            }
            let is_within = |root: &PathBuf| target.strip_prefix(root).is_ok_and(|rest| !is_hidden(rest));
            if roots[0].starts_with(&target) || roots.iter().any(is_within) {
                return false;
            }
            roots.push(target);
        }
        true
    };
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(is_wanted).filter_map(|entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) if error.loop_ancestor().is_some() => None,
        // A link that leads nowhere is a file that cannot be read.
        Err(ref error) if let Some(link) = error.path().filter(|it| it.is_symlink() && !it.exists()) => {
            (!is_hidden(Path::new(link.file_name()?))).then(|| Ok(link.into()))
        }
        Err(error) => Some(Err(io::Error::other(error.to_string()))),
    })
}

/// It takes no lock, so a reader holds up no save, and needs no right to write. If no save is moving files once all are
/// read, and none has changed after that, then no save came in between.
pub fn read_assets(folder: &Path) -> Result<Listing, FileError> {
    for _ in 0..ATTEMPTS {
        Journal::settle(folder)?;
        let paths = asset_paths(folder)?;
        let listing: Listing = paths.par_iter().map(|(file, path)| (file.clone(), read(path).map(Arc::from))).collect();
        let is_unchanged = |(file, path): (&FilePath, &PathBuf)| read(path).as_deref() == listing[file].as_deref();
        if !Journal::is_moving_files(folder) && asset_paths(folder)? == paths && paths.par_iter().all(is_unchanged) {
            return Ok(listing);
        }
    }
    Err(FileError::Busy)
}

fn asset_paths(folder: &Path) -> Result<BTreeMap<FilePath, PathBuf>, FileError> {
    let mut paths = BTreeMap::new();
    if !folder.exists() {
        return Ok(paths);
    }
    for path in visible_files(folder) {
        let path = path.map_err(at(folder))?;
        if is_an_assets(&path) {
            let parts =
                Vec::from_iter(path.strip_prefix(folder).unwrap_or(&path).iter().map(|it| it.to_string_lossy()));
            paths.insert(parts.join("/").into(), path);
        }
    }
    Ok(paths)
}

/// Reads one byte past the limit, which is enough for the file to be refused.
fn read(path: &Path) -> Result<Vec<u8>, String> {
    let read = |file: File| {
        let most = text::MAX_FILE_BYTES as u64 + 1;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize);
        file.take(most).read_to_end(&mut bytes).map(|_| bytes)
    };
    File::open(path).and_then(read).map_err(|error| error.to_string())
}
