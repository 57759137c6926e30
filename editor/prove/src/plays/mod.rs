//! Plays that come to some content: to one thing, or between them to all of it.
//!
//! The guide's pilot finds most of them. What that does not follow, such as a match, is searched for.

mod destination;
mod seeking;
mod touring;

pub use self::destination::{destination, way_to};
pub use self::touring::{Playtests, playtests};
