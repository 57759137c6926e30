//! What a document has that its folder lacks, for keeping a copy of.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throughline_schemas::site::FilePath;
use throughline_schemas::text;

use super::Document;
use crate::disk::set;
use crate::history::Change;
use crate::is_inside_folder;

#[derive(Serialize, Deserialize)]
pub struct Unsaved {
    pub file: FilePath,
    is_media: bool,
    /// The checksum of the saved file that it was made from, if there was one.
    base: Option<u32>,
}

/// With its content, unless it was deleted.
pub type Copied = (Unsaved, Option<Arc<[u8]>>);

impl Document {
    /// It writes out every changed asset, so it is for another thread.
    pub fn copier(&self) -> impl FnOnce() -> Vec<Copied> + Send + use<> {
        let (folder, change) = (self.folder.clone(), Change::between("", &self.saved, &self.content));
        move || {
            let (assets, media) = change.map(|it| (it.assets.0, it.media.0)).unwrap_or_default();
            let about =
                |file: FilePath, is_media| Unsaved { base: folder.source(&file).map(crc32fast::hash), file, is_media };
            let assets = assets.into_iter().filter_map(|(file, asset)| {
                let written = asset.map(|asset| text::write(&asset)).transpose().ok()?;
                Some((about(file, false), written.map(|text| text.into_bytes().into())))
            });
            assets.chain(media.into_iter().map(|(file, bytes)| (about(file, true), bytes))).collect()
        }
    }

    /// Brings copies back as one undo step. One whose file has changed since it was made becomes a conflict at the next
    /// survey, and is not saved over that file unasked. `None` if none made a difference.
    pub fn restore(&mut self, copies: Vec<Copied>) -> Option<usize> {
        let (revision, mut outdated) = (self.revision, Vec::new());
        let (mut restored, mut count) = (self.content.clone(), 0);
        for (Unsaved { file, is_media, base }, bytes) in copies.into_iter().filter(|(it, _)| is_inside_folder(&it.file))
        {
            if is_media {
                set(&mut restored.media, &file, bytes);
            } else if let Ok(asset) = bytes.map(|bytes| text::read(&file, &bytes)).transpose()
                && self.saved.assets.get(&file) != asset.as_ref()
            {
                set(&mut restored.project.assets, &file, asset);
                outdated.extend((self.folder.source(&file).map(crc32fast::hash) != base).then_some(file));
            } else {
                continue;
            }
            count += 1;
        }
        self.transact("Recover unsaved work", |draft| Some(std::mem::replace(draft, restored)))?;
        outdated.iter().for_each(|file| _ = self.folder.known.remove(file));
        (self.revision != revision).then_some(count)
    }
}
