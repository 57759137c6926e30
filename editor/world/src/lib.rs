//! What is solid in a level, where one can walk, and what one can reach and see.

mod rooms;

pub use crate::rooms::{DOOR_HEIGHT, Doorway, WALL_THICKNESS, Wall, walls};
