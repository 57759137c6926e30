//! The stand-in game. It owns what the runtime leaves to a game, such as where players are,
//! so that the preview, `play` and `test` have something to run the content in.

mod answers;
mod attachment;
mod coverage;
mod playtest;
mod recording;
mod rehearsal;
mod stage;

pub use crate::answers::{stand_in, value_from_json};
pub use crate::attachment::{Attachment, Update};
pub use crate::coverage::{Coverage, Tally};
pub use crate::playtest::{Failure, Report, run_playtest};
pub use crate::recording::{Asked, Breakpoint, Recording};
pub use crate::rehearsal::rehearse;
pub use crate::stage::{Body, Stage};
