//! All that passes between a game and a session: inputs, queries and outputs.
//!
//! Each has one form, which serde both reads and writes. The C ABI's JSON is that form, and the JSON Schemas, the C#
//! classes and the manual's reference are made from it.

mod action;
mod input;
mod output;
mod query;

use std::sync::Arc;

pub use self::action::{Action, Given};
pub(crate) use self::input::MISBUILT;
pub use self::input::{Input, InputError, Receipt};
pub use self::output::*;
pub use self::query::{Query, QueryError};

/// An id, as a game gives it.
type Name = Arc<str>;
