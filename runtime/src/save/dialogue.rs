//! Conversations, and what they have counted, as a save game has them.

use serde::{Deserialize, Serialize};
use throughline_schemas::content::ConversationMode;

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
        /// Unless it is open.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub mode: Option<ConversationMode>,
        /// The sections that are to start when it is over.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub waiting: Vec<(Name, Context, Option<Staging>)>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub staging: Option<Staging>,
    }

    /// The rows that a run's clip plays: those between two lines of a section.
    pub(crate) struct Staging {
        pub run: u64,
        pub section: Name,
        pub after: Option<Name>,
        pub until: Option<Name>,
    }

    pub(crate) struct Remark {
        pub owner: Option<u32>,
        pub section: Name,
        pub priority: i64,
        /// Of that section. If it has changed, the remark is cut off.
        pub fingerprint: u64,
        /// The line that shows, and those still to come.
        pub lines: Vec<Speech>,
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
        Remarked(Name),
        SaidInRemark(Name),
    }
}
