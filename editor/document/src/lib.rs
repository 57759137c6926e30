//! An open project: its edits, their undo, and its files. It knows nothing of the window.

mod disk;
mod document;
mod draft;
pub mod edits;
mod error;
mod files;
mod history;
mod journal;
mod listing;
mod progress;
mod recovery;
mod starter;
mod watcher;

pub use crate::disk::{Overwrite, is_project};
pub use crate::document::{Document, Keep, Survey};
pub use crate::draft::{Draft, is_inside_folder};
pub use crate::error::FileError;
pub use crate::files::{real_path, replace_file};
pub use crate::listing::{has_extension, is_an_assets, is_hidden, visible_files};
pub use crate::progress::Progress;
pub use crate::recovery::{Others, Recovery};
pub use crate::starter::{add_starter_level, empty_project, start_in_first_real_level, starter_project};
pub use crate::watcher::Watcher;
