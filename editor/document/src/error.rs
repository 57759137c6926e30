//! The ways in which reading or saving a project can fail.

use std::io;
use std::path::{Path, PathBuf};

use throughline_schemas::content::MANIFEST_FILE;
use throughline_schemas::site::FilePath;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
    #[error("{} is not a project: it has no {MANIFEST_FILE}", .0.display())]
    NotAProject(PathBuf),
    #[error("{} is not empty: a new project needs a folder of its own", .0.display())]
    Occupied(PathBuf),
    #[error("`{0}` is not a path under the project's folder")]
    Outside(String),
    #[error("{0} was changed by something else since it was read")]
    ChangedOutside(FilePath),
    #[error("{0} has comments, which saving it would remove")]
    HasComments(FilePath),
    #[error("{0} could not be read, so it is not written over: mend it, or remove it")]
    Broken(FilePath),
    #[error("{0} was not saved, because it would not read back: {1}")]
    WouldNotReadBack(FilePath, String),
    #[error("this project is from a newer Throughline, so this one does not write to it")]
    NewerFormat,
    #[error("{} is read-only", .0.display())]
    ReadOnly(PathBuf),
    #[error("another Throughline is saving this project: try again")]
    Busy,
    #[error("a save is half done, and will be finished as soon as it can be: {0}")]
    Unfinished(Box<FileError>),
    #[error("{0} and {1} would be one file, since this disk ignores the case of letters: rename one")]
    SameName(FilePath, FilePath),
    #[error("cancelled")]
    Cancelled,
}

impl FileError {
    /// Whether saving again with [`Overwrite::Anything`] gets past it.
    pub fn needs_consent(&self) -> bool {
        matches!(self, Self::ChangedOutside(_) | Self::HasComments(_))
    }

    /// Why a model or a sound could not be read.
    pub fn about_media(&self, file: &str) -> String {
        match self {
            Self::Io { error, .. } if error.kind() == io::ErrorKind::NotFound => format!("{file} is missing"),
            other => other.to_string(),
        }
    }
}

pub fn at(path: &Path) -> impl FnOnce(io::Error) -> FileError {
    let path = path.to_owned();
    move |error| FileError::Io { path, error }
}
