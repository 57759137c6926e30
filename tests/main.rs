//! Tests through what users touch: the binary and the window.

// Clippy allows `unwrap` in a test, but not in the functions that tests share.
#![allow(clippy::unwrap_used)]

mod cli;
#[cfg(feature = "window")]
mod sound;
mod window;
