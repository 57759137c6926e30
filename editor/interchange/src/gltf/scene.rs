//! Where a level's glTF file lives. One from elsewhere is copied in, so that the project stands alone.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use throughline_document::{Draft, is_inside_folder};
use throughline_schemas::content::Level;
use throughline_schemas::id;
use throughline_schemas::site::Site;

use super::matching::match_nodes;
use super::{Import, file_name, read_file};

/// Git may change a file's line endings, which is no edit.
fn checksum(bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    bytes.split(|byte| *byte == b'\r').for_each(|part| hasher.update(part));
    hasher.finalize()
}

fn media(draft: &Draft, folder: &Path, file: &str) -> Option<Arc<[u8]>> {
    draft.media.get(file).cloned().or_else(|| read_file(&folder.join(file)).ok())
}

impl Import {
    /// The levels that are linked to this file, or to a copy of a file of its name. The most alike is first.
    pub fn linked_levels(&self, draft: &Draft, folder: &Path) -> Vec<Site> {
        let within = self.path_within(folder);
        let is_linked = |level: &Level| match &within {
            Some(path) => Path::new(path) == Path::new(level.scene.trim_start_matches("./")),
            None => self.home_of_copy(level).is_some(),
        };
        let mut levels: Vec<_> = draft.all::<Level>().filter(|(_, level)| is_linked(level)).collect();
        levels.sort_by_cached_key(|(_, it)| Reverse(match_nodes(&it.link.nodes, &self.nodes).iter().flatten().count()));
        levels.into_iter().map(|(site, _)| site).collect()
    }

    /// The level's copy of this file, if updating the level would replace changes that were made to that copy.
    pub fn edited_copy<'a>(&self, draft: &'a Draft, folder: &Path, level: &Site) -> Option<&'a str> {
        let level = draft.get::<Level>(level)?;
        self.home_of_copy(level).filter(|_| self.path_within(folder).is_none())?;
        let now = checksum(&media(draft, folder, &level.scene)?);
        (level.link.copy != Some(now) && now != self.checksum()).then_some(&level.scene)
    }

    pub(super) fn link(&self, draft: &mut Draft, folder: &Path, level: &mut Level) {
        if let Some(path) = self.path_within(folder) {
            level.link.copy = level.link.copy.filter(|_| level.scene == path);
            level.scene = path;
            return;
        }
        let home = self.home_of_copy(level).map(String::from).unwrap_or_else(|| {
            let is_taken = |name: &str| {
                let home = format!("models/{name}/");
                folder.join(&home).exists() || draft.media.keys().any(|path| path.starts_with(&home))
            };
            format!("models/{}/", id::unique(&Draft::file_stem(&level.id), is_taken))
        });
        for (name, bytes) in &self.files {
            let file = format!("{home}{name}");
            if media(draft, folder, &file).as_ref() != Some(bytes) {
                draft.replace_media(file.into(), bytes.clone());
            }
        }
        (level.scene, level.link.copy) = (home + &file_name(&self.path), Some(self.checksum()));
    }

    fn checksum(&self) -> u32 {
        checksum(&self.files[&file_name(&self.path)])
    }

    fn path_within(&self, folder: &Path) -> Option<String> {
        let path = self.path.canonicalize().ok()?;
        let parts = path.strip_prefix(folder.canonicalize().ok()?).ok()?.iter();
        Some(parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

    fn home_of_copy<'a>(&self, level: &'a Level) -> Option<&'a str> {
        let home = level.scene.strip_suffix(&file_name(&self.path))?;
        (level.link.copy.is_some() && home.ends_with('/') && is_inside_folder(&level.scene)).then_some(home)
    }
}
