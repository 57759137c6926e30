//! Turns a level and a pose into a picture, for the window and for `throughline render` alike.
//!
//! [`Art`] finds a level's glTF files. A [`Scene`] is the level at one instant, and answers what a ray hits. A
//! [`Picture`] gathers what a [`Lens`] sees of it into a [`Frame`], which a [`Renderer`] draws. Only that last step
//! needs a graphics adapter.

mod art;
mod art_file;
mod cutscene;
mod gait;
mod gpu;
mod lens;
mod orbit;
mod picture;
mod pose;
mod scene;

pub use crate::art::{Art, ModelArt};
pub use crate::art_file::{ArtFile, Overlay};
pub use crate::cutscene::{Shot, Staged};
pub use crate::gait::Gait;
pub use crate::gpu::{Renderer, Target};
pub use crate::lens::{Lens, Ray, Viewpoint};
pub use crate::orbit::{Orbit, View};
pub use crate::picture::{Colours, Finish, Form, Frame, Game, Picture, Sitting, Style};
pub use crate::pose::{Pose, Posed};
pub use crate::scene::{Body, Placement, Scene, Spot, Thing};
