//! Replaces several files as one, so that whatever fails, the project is the old one or the new one.
//!
//! Every new file is first written to a hidden folder, and then a plan that lists them all. Only once the plan is on the
//! disk is any file moved into its place. If one cannot be, those before it are put back. Whoever next opens the project
//! finishes a plan that was left, or clears away files that had none yet.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use throughline_schemas::site::FilePath;

use crate::error::{FileError, at};
use crate::files::{is_read_only, patiently, real_path, replace_file, write_like};
use crate::is_inside_folder;

const FOLDER: &str = ".throughline-saving";
const PLAN: &str = "plan.json";
const LOCK: &str = "lock";

/// Its new content, unless it is to be removed, is in the file that is named after its position.
#[derive(Serialize, Deserialize)]
struct Entry {
    file: FilePath,
    is_removed: bool,
    /// The checksum of what was there when the plan was made.
    before: Option<u32>,
    /// What was there, for putting back.
    #[serde(skip)]
    old: Option<Vec<u8>>,
}

/// While there is one, no other process saves in the project. Dropping it clears away whatever no plan needs.
pub struct Journal {
    project: PathBuf,
    plan: Vec<Entry>,
    lock: Option<File>,
}

impl Journal {
    /// Finishes any save that was cut short.
    pub fn open(project: &Path) -> Result<Self, FileError> {
        require_writable(project)?;
        Self::holding(project, patiently(|| lock(project)))
    }

    /// For whoever is about to read the project. It waits for a save that is moving its files.
    pub fn settle(project: &Path) -> Result<(), FileError> {
        if Self::is_moving_files(project) {
            Self::open(project)?;
        } else if project.join(FOLDER).exists() && !is_read_only(project) {
            // Nothing has been moved, so this only tidies up.
            _ = Self::holding(project, lock(project));
        }
        Ok(())
    }

    /// While this is so, the folder may hold some old files and some new.
    pub fn is_moving_files(project: &Path) -> bool {
        project.join(FOLDER).join(PLAN).exists()
    }

    fn holding(project: &Path, lock: io::Result<File>) -> Result<Self, FileError> {
        let lock = lock.map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => FileError::Busy,
            _ => at(project)(error),
        })?;
        let mut journal = Self { project: project.into(), plan: Vec::new(), lock: Some(lock) };
        journal.finish_old_plan()?;
        Ok(journal)
    }

    /// Whether the project's disk takes `A` and `a` for one name.
    pub fn ignores_case(&self) -> bool {
        self.own(&LOCK.to_uppercase()).exists()
    }

    fn own(&self, name: &str) -> PathBuf {
        self.project.join(FOLDER).join(name)
    }

    fn staged(&self, position: usize) -> PathBuf {
        self.own(&position.to_string())
    }

    fn path(&self, position: usize) -> PathBuf {
        self.project.join(&*self.plan[position].file)
    }

    /// It is given up if any file has changed since, as by a checkout, or if it reaches out of the project.
    fn finish_old_plan(&mut self) -> Result<(), FileError> {
        let Ok(text) = fs::read(self.own(PLAN)) else { return Ok(()) };
        self.plan = serde_json::from_slice(&text).unwrap_or_default();
        let left = Vec::from_iter((0..self.plan.len()).filter(|position| !self.is_carried_out(*position)));
        let is_as_planned =
            |it: &usize| is_inside_folder(&self.plan[*it].file) && checksum(&self.path(*it)) == self.plan[*it].before;
        if left.iter().all(is_as_planned) {
            for position in left {
                self.carry_out(position).map_err(|error| FileError::Unfinished(Box::new(error)))?;
            }
        }
        self.close_plan()
    }

    fn is_carried_out(&self, position: usize) -> bool {
        if self.plan[position].is_removed {
            return !self.path(position).exists();
        }
        checksum(&self.staged(position)).is_none_or(|new| Some(new) == checksum(&self.path(position)))
    }

    /// With no bytes, the file is to be removed.
    pub fn stage(&mut self, file: &FilePath, bytes: Option<&[u8]>) -> Result<(), FileError> {
        let path = self.project.join(&**file);
        require_writable(&path)?;
        require_writable(path.parent().unwrap_or(&self.project))?;
        if let Some(bytes) = bytes {
            fs::create_dir_all(path.with_file_name("")).map_err(at(&path))?;
            write_like(&path, &self.staged(self.plan.len()), bytes).map_err(at(&path))?;
        }
        let old = if path.exists() { Some(fs::read(&path).map_err(at(&path))?) } else { None };
        let before = old.as_deref().map(crc32fast::hash);
        self.plan.push(Entry { file: file.clone(), is_removed: bytes.is_none(), before, old });
        Ok(())
    }

    /// Moves the files in the order in which they were staged.
    pub fn commit(mut self) -> Result<(), FileError> {
        let (plan, text) = (self.own(PLAN), serde_json::to_vec(&self.plan).map_err(io::Error::from));
        if let Err(error) = text.and_then(|text| write_like(&plan, &plan, &text)) {
            _ = fs::remove_file(plan);
            return Err(at(&self.project)(error));
        }
        flush_folder(&self.project.join(FOLDER));
        for position in 0..self.plan.len() {
            let Err(error) = self.carry_out(position) else { continue };
            if (0..position).rev().try_for_each(|done| self.put_back(done)).is_err() {
                return Err(FileError::Unfinished(Box::new(error)));
            }
            self.close_plan()?;
            return Err(error);
        }
        self.close_plan()
    }

    fn carry_out(&self, position: usize) -> Result<(), FileError> {
        let (path, staged) = (self.path(position), self.staged(position));
        let result = if self.plan[position].is_removed {
            remove(&path)
        } else {
            match patiently(|| fs::rename(&staged, real_path(&path))) {
                // A link can lead to another disk.
                Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                    fs::read(&staged).and_then(|bytes| replace_file(&path, &bytes))
                }
                result => result,
            }
        };
        result.map_err(at(&path))
    }

    fn put_back(&self, position: usize) -> io::Result<()> {
        let (entry, path) = (&self.plan[position], self.path(position));
        // The new file is staged again first, so that the plan can still be finished if this goes no further.
        if !entry.is_removed {
            replace_file(&self.staged(position), &fs::read(&path)?)?;
        }
        match &entry.old {
            Some(old) => replace_file(&path, old),
            None => remove(&path),
        }
    }

    /// After a power cut too, the plan must be gone only if its files are as they were left.
    fn close_plan(&mut self) -> Result<(), FileError> {
        let folders = (0..self.plan.len()).map(|position| real_path(&self.path(position)).with_file_name(""));
        for folder in BTreeSet::from_iter(folders) {
            flush_folder(&folder);
        }
        self.plan.clear();
        remove(&self.own(PLAN)).map_err(at(&self.project))
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if Self::is_moving_files(&self.project) {
            return;
        }
        // The lock goes last, so that nothing is removed that the next save has put there.
        let folder = self.project.join(FOLDER);
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten().filter(|it| it.file_name() != LOCK) {
            _ = fs::remove_file(entry.path());
        }
        _ = fs::remove_file(self.own(LOCK));
        self.lock = None;
        _ = fs::remove_dir(folder);
    }
}

/// Fails with `WouldBlock` if another process is saving, or is just clearing up.
fn lock(project: &Path) -> io::Result<File> {
    let path = project.join(FOLDER).join(LOCK);
    fs::create_dir_all(project.join(FOLDER))?;
    let file = match File::create(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Err(ErrorKind::WouldBlock.into()),
        result => result?,
    };
    // Some network drives have no locks, which is no reason not to save.
    let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    let is_still_there =
        same_file::Handle::from_path(&path).ok() == Some(same_file::Handle::from_file(file.try_clone()?)?);
    if is_held || !is_still_there { Err(ErrorKind::WouldBlock.into()) } else { Ok(file) }
}

fn remove(path: &Path) -> io::Result<()> {
    if path.exists() { patiently(|| fs::remove_file(path)) } else { Ok(()) }
}

fn checksum(path: &Path) -> Option<u32> {
    fs::read(path).ok().map(|bytes| crc32fast::hash(&bytes))
}

fn require_writable(path: &Path) -> Result<(), FileError> {
    if is_read_only(path) { Err(FileError::ReadOnly(path.into())) } else { Ok(()) }
}

/// Makes its list of files last. Windows cannot open a folder in this way.
fn flush_folder(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}
