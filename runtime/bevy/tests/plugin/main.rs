//! The plug-ins in an app that has no window and no graphics adapter.
#![expect(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

mod art;
mod binding;
mod game;
mod playing;
