//! The stage's commands, recordings and playtests.
#![expect(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

mod commands;
mod house;
mod recording;
mod robots;
mod samples;
mod solids;
