//! Draws a level with wgpu. It knows nothing of the window.
