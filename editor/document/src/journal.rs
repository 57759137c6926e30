//! Replaces several files as one, so that whenever the process is killed the project is the old one or the new one.
//!
//! Every new file is first written to a hidden folder, and then a plan that lists them all. Only once the plan is on the
//! disk is any file moved into its place. Whoever next opens the project finishes a plan that was left, or clears away
//! files that had none yet.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use throughline_schemas::site::FilePath;

use crate::disk::{FileError, at, checksum_of_file};
use crate::is_inside_folder;

const FOLDER: &str = ".throughline-saving";
const PLAN: &str = "plan.json";
const LOCK: &str = "lock";

/// Its new content, unless it is to be removed, is in the file that is named after its position.
#[derive(Serialize, Deserialize)]
struct Entry {
    file: FilePath,
    is_removed: bool,
    /// Of what was there when the plan was made.
    before: Option<u32>,
}

/// While there is one, no other process saves in the project. Dropping it clears away whatever was not moved.
pub struct Journal {
    project: PathBuf,
    plan: Vec<Entry>,
    lock: Option<File>,
}

impl Journal {
    /// Finishes any save that was cut short.
    pub fn open(project: &Path) -> Result<Self, FileError> {
        require_writable(project)?;
        let folder = project.join(FOLDER);
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(LOCK))).map_err(at(project))?;
        // Some network drives have no locks, which is no reason not to save.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(FileError::Busy);
        }
        let plan = fs::read(folder.join(PLAN)).ok().and_then(|plan| serde_json::from_slice(&plan).ok());
        let mut journal = Self { project: project.into(), plan: plan.unwrap_or_default(), lock: Some(lock) };
        journal.finish_old_plan()?;
        Ok(journal)
    }

    /// For whoever is about to read the project.
    pub fn settle(project: &Path) -> Result<(), FileError> {
        if !project.join(FOLDER).exists() {
            return Ok(());
        }
        match Self::open(project) {
            // With no plan, nothing has been moved.
            Err(_) if !project.join(FOLDER).join(PLAN).exists() => Ok(()),
            result => result.map(drop),
        }
    }

    fn staged(&self, position: usize) -> PathBuf {
        self.project.join(FOLDER).join(position.to_string())
    }

    /// It is given up if any file has changed since, as by a checkout, or if it reaches out of the project.
    fn finish_old_plan(&mut self) -> Result<(), FileError> {
        let path = |position: usize| self.project.join(&*self.plan[position].file);
        let is_left =
            |it: &usize| if self.plan[*it].is_removed { path(*it).exists() } else { self.staged(*it).exists() };
        let left = Vec::from_iter((0..self.plan.len()).filter(is_left));
        if left
            .iter()
            .all(|it| is_inside_folder(&self.plan[*it].file) && checksum_of_file(&path(*it)) == self.plan[*it].before)
        {
            left.into_iter().try_for_each(|position| self.carry_out(position))?;
        }
        self.plan.clear();
        _ = fs::remove_file(self.project.join(FOLDER).join(PLAN));
        Ok(())
    }

    /// With no bytes, the file is to be removed.
    pub fn stage(&mut self, file: &FilePath, bytes: Option<&[u8]>) -> Result<(), FileError> {
        let path = self.project.join(&**file);
        let folder = path.parent().unwrap_or(&self.project);
        [&path, folder].into_iter().try_for_each(require_writable)?;
        if let Some(bytes) = bytes {
            fs::create_dir_all(folder).map_err(at(&path))?;
            let staged = self.staged(self.plan.len());
            write_through(&staged, bytes).map_err(at(&path))?;
            fs::metadata(&path)
                .into_iter()
                .try_for_each(|old| fs::set_permissions(&staged, old.permissions()))
                .map_err(at(&path))?;
        }
        self.plan.push(Entry { file: file.clone(), is_removed: bytes.is_none(), before: checksum_of_file(&path) });
        Ok(())
    }

    /// `done` is told of each file that is in its place, in the order in which they were staged.
    pub fn commit(self, mut done: impl FnMut(usize)) -> Result<(), FileError> {
        let (plan, text) = (self.project.join(FOLDER).join(PLAN), serde_json::to_vec(&self.plan));
        text.map_err(io::Error::from).and_then(|text| write_through(&plan, &text)).map_err(at(&self.project))?;
        flush_folder(&self.project.join(FOLDER));
        (0..self.plan.len()).try_for_each(|position| self.carry_out(position).map(|()| done(position)))?;
        // After a power cut too, the plan must be gone only if all of it was carried out.
        let folders = self.plan.iter().filter_map(|entry| Path::new(&*entry.file).parent());
        BTreeSet::from_iter(folders).into_iter().for_each(|folder| flush_folder(&self.project.join(folder)));
        Ok(())
    }

    fn carry_out(&self, position: usize) -> Result<(), FileError> {
        let path = self.project.join(&*self.plan[position].file);
        match self.plan[position].is_removed {
            true if path.exists() => fs::remove_file(&path),
            true => Ok(()),
            false => fs::rename(self.staged(position), &path),
        }
        .map_err(at(&path))
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // The plan goes first, so that none is ever there with some of its files cleared away.
        _ = fs::remove_file(self.project.join(FOLDER).join(PLAN));
        // Not every system removes a file that is open.
        self.lock = None;
        _ = fs::remove_dir_all(self.project.join(FOLDER));
    }
}

/// Renaming would get past a file's being read-only, which is how some version control says that it is not checked out.
fn require_writable(path: &Path) -> Result<(), FileError> {
    let is_read_only = fs::metadata(path).is_ok_and(|it| it.permissions().readonly() && (it.is_file() || cfg!(unix)));
    if is_read_only { Err(FileError::ReadOnly(path.into())) } else { Ok(()) }
}

/// Makes its list of files last. Windows cannot open a folder in this way.
fn flush_folder(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// All the way to the disk.
pub fn write_through(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}
