//! What the two ends say to each other, as JSON.

use serde::{Deserialize, Serialize};
use throughline_runtime::internal::{Action, Step};
use throughline_runtime::{Session, Time};

/// Both ends must have the same.
pub const PROTOCOL: u32 = 1;
/// In bytes.
pub const LARGEST: usize = 128 << 20;
/// Likewise, from a peer that has yet to give the code.
pub const LARGEST_HELLO: usize = 4 << 10;

/// The editor's first message. Its form never changes, so that any version can refuse any other.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    pub code: String,
    /// The project's name.
    pub name: String,
}

/// From the editor.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Each asset that differs from the last version: its path, and its text unless it is gone.
    Content {
        version: u64,
        files: Vec<(String, Option<String>)>,
    },
    Input(Action),
    /// Only so much more time may pass, or with none, any.
    Allow(Option<Time>),
    /// The game is to go on from this save game.
    Restore(String),
    /// The editor's session has come to differ from the game's.
    AskForSave,
}

/// From the game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    /// The answer to a hello that is in order.
    Welcome,
    /// The last message of a connection.
    Refused(String),
    /// The game's whole state, in a version of the editor's content. The steps that follow go on from it.
    Save { version: u64, language: String, save: String },
    /// With the checksum of the state after them, now and then.
    Steps { steps: Vec<Step>, checksum: Option<u32> },
    /// Something for the designer to read, such as why an input was refused.
    Note(String),
}

pub fn checksum(session: &Session) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&session.now().micros().to_le_bytes());
    hasher.update(&session.logic().key(session.program().compiled()));
    hasher.finalize()
}
