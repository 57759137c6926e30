//! Copies of unsaved work, kept outside the project, which bring it back after a crash.
//!
//! Each editor that has a project open holds the lock on a file of its own, and keeps its copy beside that. A copy whose
//! lock nobody holds was left by a crash.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use crate::document::{Copied, Unsaved};
use crate::files::replace_file;

const LOCK: &str = "lock";
const COPY: &str = "copy";

pub struct Recovery {
    /// Of the lock.
    path: PathBuf,
    _lock: File,
    /// The locks of the copies that were brought back. They go once their work is safe again.
    inherited: Vec<PathBuf>,
}

/// What other editors have left, or are keeping, for a project.
#[derive(Default)]
pub struct Others {
    pub left_behind: Vec<Copied>,
    pub has_it_open: bool,
}

impl Recovery {
    /// `root` is a folder of the user's own.
    pub fn begin(root: &Path, project: &Path) -> io::Result<(Self, Others)> {
        let name = crc32fast::hash(project.canonicalize()?.as_os_str().as_encoded_bytes());
        let folder = root.join(format!("{name:08x}"));
        fs::create_dir_all(&folder)?;
        let paths = fs::read_dir(&folder)?.flatten().map(|entry| entry.path());
        let mut locks = Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|it| it == LOCK)));
        locks.sort_by_key(|path| fs::metadata(path.with_extension(COPY)).and_then(|it| it.modified()).ok());
        let (mut others, mut inherited) = (Others::default(), Vec::new());
        for path in locks {
            if let Ok(Err(TryLockError::WouldBlock)) = File::open(&path).map(|lock| lock.try_lock()) {
                others.has_it_open = true;
            } else if let Ok(copies) = read(&path.with_extension(COPY)) {
                others.left_behind.extend(copies);
                inherited.push(path);
            }
        }
        let (lock, path) =
            tempfile::Builder::new().prefix("editor").suffix(&format!(".{LOCK}")).tempfile_in(folder)?.keep()?;
        _ = lock.try_lock();
        Ok((Self { path, _lock: lock, inherited }, others))
    }

    /// Replaces the copy: a line of JSON that lists the files with their lengths, and then their bytes.
    pub fn keep(&mut self, copies: &[Copied]) -> io::Result<()> {
        let list = Vec::from_iter(copies.iter().map(|(about, bytes)| (about, bytes.as_ref().map(|it| it.len()))));
        let mut bytes = serde_json::to_vec(&list)?;
        bytes.push(b'\n');
        copies.iter().flat_map(|(_, content)| content).for_each(|content| bytes.extend_from_slice(content));
        replace_file(&self.path.with_extension(COPY), &bytes)?;
        self.inherited.drain(..).for_each(|path| remove(&path));
        Ok(())
    }

    /// For when the author has saved their work, or given it up. Merely dropping it leaves the copy, as a crash must.
    pub fn discard(self) {
        let Self { path, inherited, _lock: lock } = self;
        drop(lock);
        inherited.iter().chain([&path]).for_each(|path| remove(path));
    }
}

fn remove(lock: &Path) {
    [COPY, LOCK].into_iter().for_each(|extension| _ = fs::remove_file(lock.with_extension(extension)));
}

fn read(path: &Path) -> io::Result<Vec<Copied>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let (mut file, mut line) = (io::BufReader::new(File::open(path)?), String::new());
    file.read_line(&mut line)?;
    let mut next = |length: u64| {
        let mut bytes = Vec::new();
        file.by_ref().take(length).read_to_end(&mut bytes).map(|_| bytes.into())
    };
    let list: Vec<(Unsaved, Option<u64>)> = serde_json::from_str(&line)?;
    list.into_iter().map(|(about, length)| Ok((about, length.map(&mut next).transpose()?))).collect()
}
