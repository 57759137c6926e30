//! The runtime's rules, as a game meets them.
#![expect(clippy::unwrap_used, reason = "a failed step fails its test")]

mod audiences;
mod cues;
mod cutscenes;
mod expressions;
mod game;
mod keys;
mod overlaps;
mod proof;
mod quests;
mod runs;
mod scrubbing;
mod skipping;
mod slicing;
mod targets;
