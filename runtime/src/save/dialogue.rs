//! Conversations, and what they have counted, as a save game has them.

use serde::{Deserialize, Serialize};

use super::{Context, Name, records};
use crate::Speech;

records! {
    pub(crate) struct Conversation {
        pub owner: Option<u32>,
        pub context: Context,
        /// The line or the command that it waits at, or all the choices of its group.
        pub at: Vec<Name>,
        pub calls: Vec<Name>,
        pub frozen: Vec<(u64, bool)>,
        /// What was put before the players, with a fingerprint of the rows that it came from. If those have changed, it
        /// is worked out again.
        pub said: Option<(u64, Said)>,
    }

    pub(crate) enum Said {
        Line(Speech),
        Command(Name),
        /// Each with whether it is enabled.
        Choices(Vec<(Speech, bool)>),
    }

    pub(crate) enum Tally {
        Played(Name),
        Entered(Name),
        Left(Name),
    }
}
