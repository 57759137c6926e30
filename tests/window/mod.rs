//! The window, driven by pointer and keyboard. Widgets are found by the names that a screen reader would say.

mod driver;
mod end_to_end;
mod graph;
mod level;
mod pictures;
mod preview;
mod projects;
mod timeline;
