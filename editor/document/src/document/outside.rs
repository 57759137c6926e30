//! Takes in what other programs do to the project's files: a text editor, a checkout, a second Throughline.

use std::sync::Arc;

use throughline_schemas::Project;
use throughline_schemas::content::MANIFEST_FILE;
use throughline_schemas::site::FilePath;

use super::Document;
use crate::disk::{Folder, Found, set};
use crate::error::FileError;
use crate::history::Change;
use crate::{Draft, Progress};

/// How the folder differed from what the document knew of it, at one moment.
pub struct Survey {
    known: Folder,
    changes: Vec<(FilePath, Option<Found>)>,
}

impl Survey {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keep {
    /// What is open here. The next save writes it over the other.
    Mine,
    /// What is in the folder. Undo brings back the other.
    Theirs,
}

impl Document {
    /// It reads every file, so it is for another thread.
    pub fn surveyor(&self) -> impl FnOnce(&Progress) -> Result<Survey, FileError> + Send + use<> {
        let known = self.folder.clone();
        move |progress| Ok(Survey { changes: known.read_changed(progress)?, known })
    }

    /// Reloads, as one undo step, the files that have no unsaved changes here. The others become conflicts. Returns how
    /// many assets it changed.
    pub fn take_in(&mut self, Survey { known, mut changes }: Survey) -> usize {
        self.commit();
        self.conflicts.clear();
        // What has been saved since is no news.
        changes
            .retain(|(file, _)| known.known.get(file).map(Arc::as_ptr) == self.folder.known.get(file).map(Arc::as_ptr));
        // With no manifest there is no project left in the folder, so all that is gone is now unsaved.
        let is_gone = changes.iter().any(|(file, found)| **file == *MANIFEST_FILE && found.is_none());
        let mut decided = Vec::new();
        for (file, found) in changes {
            let (mine, theirs) = (self.content.assets.get(&file), found.as_ref().map(|(_, asset)| asset.as_ref().ok()));
            match theirs {
                None if is_gone => decided.push((file, found, Keep::Mine)),
                _ if mine == self.saved.assets.get(&file) || mine == theirs.flatten() => {
                    decided.push((file, found, Keep::Theirs))
                }
                // There is nothing to choose until that file can be read.
                Some(None) => decided.push((file, found, Keep::Mine)),
                _ => _ = self.conflicts.insert(file, found),
            }
        }
        self.adopt(decided)
    }

    /// The files that were changed both here and outside.
    pub fn conflicts(&self) -> impl Iterator<Item = &FilePath> {
        self.conflicts.keys()
    }

    pub fn settle_conflicts(&mut self, keep: Keep) {
        self.commit();
        let conflicts = std::mem::take(&mut self.conflicts);
        self.adopt(conflicts.into_iter().map(|(file, found)| (file, found, keep)).collect());
    }

    fn adopt(&mut self, files: Vec<(FilePath, Option<Found>, Keep)>) -> usize {
        if files.is_empty() {
            return 0;
        }
        let (mut reloaded, mut broken) = (self.content.clone(), self.saved.broken.clone());
        for (file, found, keep) in files {
            let (bytes, read) = found.unzip();
            let (asset, problem) = read.map_or((None, None), |read| (read.clone().ok(), read.err().map(|it| *it)));
            if keep == Keep::Theirs {
                set(&mut reloaded.project.assets, &file, asset.clone());
            }
            set(&mut self.saved.project.assets, &file, asset);
            set(&mut self.folder.known, &file, bytes);
            set(&mut broken, &file, problem);
        }
        let change = Change::between("Reload changed files", &self.content, &reloaded);
        let count = change.as_ref().map_or(0, |change| change.assets.0.len());
        change.into_iter().for_each(|change| self.record(change));

        // What cannot be read is a fact about the folder, which no undo changes.
        let unread = broken
            .into_iter()
            .filter_map(|(file, it)| Some((file.clone(), self.folder.source(&file)?, Err(it.into()))));
        let manifest =
            self.content.assets.get_key_value(MANIFEST_FILE).map(|(file, it)| (file.clone(), &[][..], Ok(it.clone())));
        let unread = Project::assemble(unread.chain(manifest));
        for Draft { project, .. } in [&mut self.content, &mut self.saved] {
            let assets = std::mem::replace(project, unread.clone()).assets;
            project.assets = assets;
        }
        self.touch();
        count
    }
}
