//! The window, driven by pointer and keyboard. Widgets are found by the names that a screen reader would say.

mod agents;
mod board;
mod dialogue;
mod driver;
mod end_to_end;
mod fields;
mod graph;
mod layout;
mod level;
mod locks;
mod minigame;
mod monkey;
mod pictures;
mod preview;
mod problems;
mod projects;
mod proof;
mod safety;
mod shipping;
mod text;
mod timeline;
mod tutorial;
