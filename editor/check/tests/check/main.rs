//! Validation as a whole.
#![expect(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

mod reference;
mod samples;
