//! Throughline's runtime as a C library. `include/throughline.h` is made from this crate, and `csharp/` binds to it.
//!
//! Rust games use `throughline-runtime` itself. Nothing here is promised as a Rust API.

#![expect(unsafe_code, reason = "C hands over pointers")]

mod animated;
mod client;
#[cfg(test)]
mod described;
mod error;
mod link;
mod loan;
mod oracle;
mod program;
mod session;
