//! Time, apart from all else.
//!
//! A state says which countdowns are running, and not what is left on them. That is in [`Times`], which holds every way
//! that they can stand at once. So a player can act at any moment, and a long wait is no more states than a short one.

mod times;
mod timing;

pub use self::times::{Bound, Times};
pub use self::timing::{Movement, Source, Timing, View};
