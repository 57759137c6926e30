//! Tests through what users touch: the binary and the window.

mod cli;
