//! What all importers share: reading a file, and the ways in which that can fail.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use throughline_model::Picture;
use throughline_schemas::text::{self, Position};

const MAX_PICTURE_BYTES: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("{}: {error}", path.display())]
    Unreadable { path: PathBuf, error: io::Error },
    #[error("{}: {reason}", path.display())]
    Invalid { path: PathBuf, reason: String },
    #[error("{}:{line}:{column}: {reason}", path.display())]
    At { path: PathBuf, line: usize, column: usize, reason: String },
    #[error("{0} was edited since it was imported")]
    Edited(String),
}

/// What importing or exporting again does to what has been edited since the last time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edited {
    Keep,
    /// The author has agreed to lose those edits.
    Replace,
}

pub fn read_bytes(path: &Path, most_bytes: u64) -> Result<Vec<u8>, ImportError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes));
    if read.map_err(|error| ImportError::Unreadable { path: path.into(), error })? as u64 > most_bytes {
        let reason = format!("this file is larger than the limit of {} MiB", most_bytes >> 20);
        return Err(ImportError::Invalid { path: path.into(), reason });
    }
    Ok(bytes)
}

/// A portrait's or an icon's bytes, if they can be shown.
pub fn read_picture(path: &Path) -> Result<Arc<[u8]>, ImportError> {
    let bytes = read_bytes(path, MAX_PICTURE_BYTES)?;
    Picture::decode(&bytes, 1).map_err(|reason| ImportError::Invalid { path: path.into(), reason })?;
    Ok(bytes.into())
}

pub fn read_text(path: &Path, most_bytes: u64) -> Result<String, ImportError> {
    match text::decode(&read_bytes(path, most_bytes)?) {
        (text, false) => Ok(text.into()),
        (text, true) => {
            let Position { line, column } =
                Position::of(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default());
            Err(ImportError::At {
                path: path.into(),
                line,
                column,
                reason: "this is not UTF-8 text: save the file as UTF-8".into(),
            })
        }
    }
}
