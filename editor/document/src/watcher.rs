//! Notices when other programs write files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::real_path;

pub struct Watcher {
    /// `None` where the system refuses to watch. Nothing is noticed then, and everything else works.
    watcher: Option<RecommendedWatcher>,
    written: Receiver<PathBuf>,
    folders: BTreeSet<PathBuf>,
}

impl Watcher {
    /// `wake` is called, on another thread, whenever there is news.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let (sender, written) = channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let writes = event.into_iter().filter(|event| !event.kind.is_access());
            for path in writes.flat_map(|event| event.paths) {
                sender.send(path).ok();
                wake();
            }
        });
        Self { watcher: watcher.ok(), written, folders: BTreeSet::new() }
    }

    /// Watches the file's whole folder, because many programs save by putting a new file in its place.
    pub fn watch(&mut self, file: &Path) {
        if let (Some(watcher), Some(folder)) = (&mut self.watcher, real_path(file).parent())
            && !self.folders.contains(folder)
            && watcher.watch(folder, RecursiveMode::NonRecursive).is_ok()
        {
            self.folders.insert(folder.into());
        }
    }

    pub fn watch_all_under(&mut self, folder: &Path) {
        if let Some(watcher) = &mut self.watcher {
            _ = watcher.watch(&real_path(folder), RecursiveMode::Recursive);
        }
    }

    /// The files that were written or removed since the last call, each by way of the [`real_path`] that is watched.
    pub fn take_written(&self) -> Vec<PathBuf> {
        self.written.try_iter().collect()
    }
}
