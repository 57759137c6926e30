//! Lets the Throughline editor attach to a running game: to watch it, edit it and steer it.
//!
//! A game turns the link on with the pairing code that the editor shows, and updates it once in each frame.
//!
//! ```no_run
//! use throughline_link::Link;
//! use throughline_runtime::{Program, Project, Session, Time};
//!
//! let program = Program::compile(&Project::from_bundle(&std::fs::read("game.bundle")?)?)?;
//! let mut session = Session::new(&program, 7);
//! let mut link = Link::listen(&program, &std::env::var("THROUGHLINE_LINK")?)?;
//! loop {
//!     let status = link.update(&mut session);
//!     if status.reloaded {
//!         println!("the designer has changed something");
//!     }
//!     session.advance(Time::from_millis(16))?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The link has one thread, which does all the waiting, reading and compiling. Nothing that comes over it can stall the game.

#![warn(missing_docs)]

#[expect(missing_docs, reason = "what is public there is public only through `internal`")]
mod code;
mod connection;
mod link;
#[expect(missing_docs, reason = "likewise")]
mod message;
mod peer;
#[expect(missing_docs, reason = "likewise")]
mod remote;
mod server;

pub use crate::connection::Connection;
pub use crate::link::{Link, LinkError, Status};

/// Where a link listens unless it is told otherwise. Only programs on the same machine can reach it.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:47474";

/// The editor's end. It may change in any version.
#[doc(hidden)]
pub mod internal {
    pub use crate::code::new_code;
    pub use crate::message::{Order, Report, checksum};
    pub use crate::remote::{Heard, Remote};
}
