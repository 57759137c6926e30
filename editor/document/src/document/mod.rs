//! The open project. Every write goes through [`Document::transact`], or through a gesture, which ends in it.

mod format;
mod outside;
mod unsaved;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use throughline_model::Library;
use throughline_schemas::site::FilePath;
use throughline_schemas::{Project, text};
use throughline_world::{Cache, Worlds};

pub use self::outside::{Keep, Survey};
pub use self::unsaved::{Copied, Unsaved};
use crate::disk::{Folder, Found, Overwrite};
use crate::error::FileError;
use crate::history::Change;
use crate::{Draft, Progress, is_inside_folder};

const UNDO_LIMIT: usize = 1000;

pub struct Document {
    folder: Folder,
    content: Draft,
    /// The content as the folder has it.
    saved: Draft,
    /// The files that were changed both here and outside, each with what the folder has now.
    conflicts: BTreeMap<FilePath, Option<Found>>,
    history: undo::Record<Change>,
    gesture: Option<Gesture>,
    revision: u64,
    dirty: bool,
}

/// An edit that is under way, such as a drag. It shows as it goes, and becomes one undo step or none.
struct Gesture {
    label: String,
    before: Draft,
}

impl Document {
    fn new(folder: Folder, content: Draft) -> Self {
        let history = undo::Record::builder().limit(UNDO_LIMIT).build();
        Self {
            folder,
            saved: content.clone(),
            content,
            conflicts: BTreeMap::new(),
            history,
            gesture: None,
            revision: 0,
            dirty: false,
        }
    }

    /// Opens a project by its folder or its `project.ron`. A file that cannot be read does not stop it from opening.
    pub fn open(path: &Path, progress: &Progress) -> Result<Self, FileError> {
        let (folder, project) = Folder::read(path, progress)?;
        Ok(Self::new(folder, Draft { project, ..Draft::default() }))
    }

    /// A project that is to be saved in a folder that is missing or empty. Nothing is written until then.
    pub fn create(path: &Path, content: Draft) -> Result<Self, FileError> {
        let mut document = Self::new(Folder::vacant(path)?, Draft::default());
        document.content = content;
        throughline_schemas::format::update(&mut document.content);
        document.touch();
        Ok(document)
    }

    pub fn folder(&self) -> &Path {
        &self.folder.path
    }

    pub fn project(&self) -> &Project {
        &self.content.project
    }

    /// Changes whenever the content does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_dirty(&self) -> bool {
        self.dirty
    }

    /// A project of a newer format takes no edits, since they could not be saved.
    pub fn is_read_only(&self) -> bool {
        self.content.is_of_a_newer_format()
    }

    /// An asset's file as it was last read or written.
    pub fn source(&self, file: &str) -> Option<&[u8]> {
        self.folder.source(file)
    }

    /// Reads models and sounds by their paths under the project's folder, saved or not. It can go to another thread.
    pub fn media_reader(&self) -> impl Fn(&str) -> Result<Arc<[u8]>, FileError> + Send + Sync + use<> {
        let (folder, mut unsaved) = (self.folder.path.clone(), self.content.media.clone());
        // Once a file is saved, the artist may change it in the folder.
        unsaved.retain(|file, bytes| self.saved.media.get(file).is_none_or(|saved| !Arc::ptr_eq(saved, bytes)));
        move |file| unsaved.get(file).cloned().map_or_else(|| Folder::read_media(&folder, file), Ok)
    }

    /// The models, pictures and sounds that were brought in since it was opened, as [`Draft::media`] has them.
    pub fn media(&self) -> &BTreeMap<FilePath, Arc<[u8]>> {
        &self.content.media
    }

    /// Its glTF files as they are now, none of them read yet.
    pub fn library(&self) -> Library {
        let (read, folder, brought_in) = (self.media_reader(), self.folder.path.clone(), self.content.media.clone());
        Library::new(move |file| read(file).map_err(|error| error.about_media(file))).finding(move |file| {
            brought_in.contains_key(file) || (is_inside_folder(file) && folder.join(file).is_file())
        })
    }

    /// A new store for its levels' worlds, with the user's cache behind it.
    pub fn worlds(&self) -> Worlds {
        Worlds::new(self.library(), Cache::of_user(self.folder()))
    }

    fn touch(&mut self) {
        self.revision += 1;
        self.dirty = Change::between("", &self.saved, &self.content).is_some();
    }

    /// Runs an edit on a copy, which replaces the content as one undo step only if the edit returns `Some`.
    pub fn transact<T>(&mut self, label: &str, edit: impl FnOnce(&mut Draft) -> Option<T>) -> Option<T> {
        self.commit();
        let mut draft = Some(&self.content).filter(|_| !self.is_read_only())?.clone();
        let result = edit(&mut draft)?;
        draft.replaced.iter().for_each(|file| self.hold_media(file));
        let mut change = Change::between(label, &self.content, &draft);
        if change.as_ref().is_some_and(|change| format::follow(&self.content, &mut draft, change)) {
            change = Change::between(label, &self.content, &draft);
        }
        if let Some(change) = change {
            self.record(change);
        }
        Some(result)
    }

    fn record(&mut self, mut change: Change) {
        change.serial = self.revision;
        self.history.edit(&mut self.content, change);
        self.touch();
    }

    /// Takes a file of the folder into the content, so that an edit which replaces it has something to undo to.
    fn hold_media(&mut self, file: &FilePath) {
        if let Some(bytes) = self.folder.reread_media(file) {
            if self.content.media.get(file) == self.saved.media.get(file) {
                self.content.media.insert(file.clone(), bytes.clone());
            }
            self.saved.media.insert(file.clone(), bytes);
        }
    }

    pub fn begin(&mut self, label: &str) {
        self.commit();
        self.gesture = Some(Gesture { label: label.into(), before: self.content.clone() });
    }

    /// Shows the gesture as it stands. Each update starts from the content as it was at `begin`, so none builds on
    /// another's rounding, and one that returns `None` leaves the last in place.
    pub fn update<T>(&mut self, edit: impl FnOnce(&mut Draft) -> Option<T>) -> Option<T> {
        let mut draft = self.gesture.as_ref().filter(|_| !self.is_read_only())?.before.clone();
        let result = edit(&mut draft)?;
        if draft != self.content {
            self.content = draft;
            self.touch();
        }
        Some(result)
    }

    pub fn commit(&mut self) {
        if let Some(Gesture { label, before }) = self.gesture.take() {
            let after = std::mem::replace(&mut self.content, before);
            self.transact(&label, |draft| Some(std::mem::replace(draft, after)));
        }
    }

    pub fn cancel(&mut self) {
        if let Some(gesture) = self.gesture.take() {
            self.content = gesture.before;
            self.touch();
        }
    }

    /// Tells the places in the undo history apart. It is the same again whenever undo or redo comes back here.
    pub fn place_in_history(&self) -> Option<u64> {
        Some(self.history.get_entry(self.history.head().checked_sub(1)?)?.as_ref().serial)
    }

    pub fn undo_label(&self) -> Option<String> {
        self.gesture.as_ref().map(|gesture| gesture.label.clone()).or_else(|| self.history.undo_string())
    }

    pub fn redo_label(&self) -> Option<String> {
        self.history.redo_string()
    }

    pub fn undo(&mut self) {
        self.commit();
        self.history.undo(&mut self.content);
        self.touch();
    }

    pub fn redo(&mut self) {
        self.commit();
        self.history.redo(&mut self.content);
        self.touch();
    }

    /// Writes what has changed. If it fails, all of that is still unsaved.
    pub fn save(&mut self, overwrite: Overwrite) -> Result<(), FileError> {
        self.rewrite(&[], overwrite)
    }

    /// The saved assets whose files are not laid out as saving would write them, line endings apart.
    pub fn untidy_files(&self) -> Vec<FilePath> {
        let is_tidy = |file: &str, asset| {
            let source = text::decode(self.source(file).unwrap_or_default()).0.replace("\r\n", "\n");
            text::write(asset).is_ok_and(|tidy| tidy == source)
        };
        self.saved.assets.iter().filter(|(file, asset)| !is_tidy(file, asset)).map(|(file, _)| file.clone()).collect()
    }

    /// Saves, and writes these assets too although they have not changed.
    pub fn rewrite(&mut self, files: &[FilePath], overwrite: Overwrite) -> Result<(), FileError> {
        self.commit();
        let result = self.folder.save(&mut self.saved, &self.content, files, overwrite);
        self.dirty = Change::between("", &self.saved, &self.content).is_some();
        result
    }
}
