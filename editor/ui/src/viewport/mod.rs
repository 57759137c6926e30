//! What every 3D view is made of: a camera, and the renderer's picture as a part of the window.

mod camera;
mod gpu;

pub use self::camera::{Camera, Lens, Ray, View, wheel_factor};
pub use self::gpu::{Gpu, Portrait, Screen};
