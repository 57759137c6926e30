//! Keeps a level's baked tiles between runs, in the user's cache folder. Losing a file costs only a bake.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::Tiles;

/// Fewer tiles than this bake too quickly to be worth a file.
const FEWEST_TILES: usize = 64;
const MOST_FILES: usize = 200;

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    project: PathBuf,
}

impl Cache {
    pub fn new(folder: &Path, project: &Path) -> Self {
        Self { folder: folder.into(), project: std::path::absolute(project).unwrap_or(project.into()) }
    }

    /// `None` for a user who has no cache folder.
    pub fn of_user(project: &Path) -> Option<Self> {
        Some(Self::new(&dirs::cache_dir()?.join("throughline").join("floors"), project))
    }

    fn file(&self, level: &str) -> PathBuf {
        let name = xxh3_64(&[self.project.as_os_str().as_encoded_bytes(), level.as_bytes()].join(&0));
        self.folder.join(format!("{name:016x}.tiles"))
    }

    pub(crate) fn read(&self, level: &str) -> Option<Tiles> {
        let bytes = fs::read(self.file(level)).ok()?;
        let (checksum, tiles) = bytes.split_first_chunk()?;
        if u64::from_le_bytes(*checksum) != xxh3_64(tiles) {
            return None;
        }
        postcard::from_bytes(tiles).ok()
    }

    pub(crate) fn write(&self, level: &str, tiles: &Tiles) -> io::Result<()> {
        if tiles.len() < FEWEST_TILES {
            return Ok(());
        }
        let bytes = postcard::to_stdvec(tiles).map_err(io::Error::other)?;
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&xxh3_64(&bytes).to_le_bytes())?;
        file.write_all(&bytes)?;
        file.persist(self.file(level))?;
        self.drop_oldest()
    }

    fn drop_oldest(&self) -> io::Result<()> {
        let paths = fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path());
        let mut files = Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|it| it == "tiles")));
        files.sort_by_cached_key(|path| path.metadata().and_then(|about| about.modified()).ok());
        files.iter().rev().skip(MOST_FILES).try_for_each(fs::remove_file)
    }
}
