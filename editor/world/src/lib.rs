//! What is solid in a level, where one can walk, and what one can reach and see. The stage, validation and proofs all
//! ask this, and have no answers of their own.

mod bake;
mod body;
mod channels;
mod flight;
mod floor;
mod layout;
mod legs;
mod movers;
mod reach;
mod riding;
mod sight;
mod world;

pub use crate::bake::cache::Cache;
pub use crate::body::Body;
pub use crate::channels::{Channel, stops};
pub use crate::floor::{Barrier, Crossing, Floor, Footing, Patch, PatchId, Portal, Reachable, Route, Waypoint};
pub use crate::layout::bounds_at;
pub use crate::legs::Legs;
pub use crate::movers::{Mover, Movers};
pub use crate::reach::Target;
pub use crate::sight::Sight;
pub use crate::world::{World, Worlds};
pub use throughline_schemas::rooms::{DOOR_HEIGHT, Doorway, WALL_THICKNESS, Wall, walls};
