//! What a Throughline project is made of, and how it is written down.
//!
//! Games need only what `throughline-runtime` re-exports. Everything else here is shared with the editor, and may
//! change in any version.

#[doc(hidden)]
pub mod bundle;
#[doc(hidden)]
pub mod cast;
#[doc(hidden)]
pub mod command;
#[doc(hidden)]
pub mod content;
#[doc(hidden)]
pub mod expression;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod id;
#[doc(hidden)]
pub mod names;
#[doc(hidden)]
pub mod outline;
#[doc(hidden)]
pub mod phrase;
#[doc(hidden)]
pub mod prefab;
#[doc(hidden)]
pub mod problem;
#[doc(hidden)]
pub mod reflect;
#[doc(hidden)]
pub mod rename;
#[doc(hidden)]
pub mod rooms;
#[doc(hidden)]
pub mod site;
#[doc(hidden)]
pub mod strings;
#[doc(hidden)]
pub mod summary;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod voice;
#[doc(hidden)]
pub mod words;

mod bundle_error;
mod project;
mod scope;
mod time;
mod unread;

pub use bundle_error::BundleError;
pub use project::Project;
pub use time::Time;
