//! What is solid in a level, where one can walk, and what one can reach and see. The stage, validation and proofs all
//! ask this, and have no answers of their own.

mod bake;
mod body;
mod flight;
mod floor;
mod layout;
mod legs;
mod movers;
mod reach;
mod rooms;
mod sight;
mod world;

pub use crate::bake::cache::Cache;
pub use crate::body::Body;
pub use crate::floor::{Barrier, Crossing, Floor, Footing, Patch, PatchId, Portal, Reachable, Route, Waypoint};
pub use crate::legs::Legs;
pub use crate::movers::{Channel, Mover, Movers, stops};
pub use crate::reach::Target;
pub use crate::rooms::{DOOR_HEIGHT, Doorway, WALL_THICKNESS, Wall, walls};
pub use crate::sight::Sight;
pub use crate::world::{World, Worlds};
