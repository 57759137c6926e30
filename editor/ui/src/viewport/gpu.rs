//! Shows the renderer's pictures in the window.

use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;
use egui::{Color32, Rect, TextureId, Ui, pos2};
use throughline_render::{ArtFile, Frame, Picture, Renderer, Sitting, Target};
use throughline_schemas::content::Model;

use crate::theme::palette;

pub struct Gpu {
    state: RenderState,
    renderer: Renderer,
}

/// One view's target, as a texture of egui's.
pub struct Screen {
    state: RenderState,
    id: TextureId,
    target: Target,
}

impl Screen {
    /// Shows what was last drawn on it.
    pub fn show(&self, ui: &Ui, rect: Rect) {
        ui.painter().image(self.id, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.state.renderer.write().free_texture(&self.id);
    }
}

impl Gpu {
    pub fn new(state: RenderState) -> Self {
        Self { renderer: Renderer::new(state.device.clone(), state.queue.clone()), state }
    }

    /// The frame is drawn only if it differs from the last on that screen.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, slot: &mut Option<Screen>, frame: Frame) {
        let size = <[f32; 2]>::from(rect.size() * ui.pixels_per_point());
        let size = size.map(|side| (side.round() as u32).clamp(1, self.renderer.largest_side()));
        slot.take_if(|screen| screen.target.size() != size);
        let screen = slot.get_or_insert_with(|| {
            let (state, target) = (self.state.clone(), self.renderer.target(size));
            let id =
                state.renderer.write().register_native_texture(&state.device, target.picture(), FilterMode::Linear);
            Screen { state, id, target }
        });
        self.renderer.draw(&mut screen.target, frame);
        screen.show(ui, rect);
    }
}

/// A picture of one model alone.
#[derive(Default)]
pub struct Portrait(Option<Screen>);

impl Portrait {
    pub fn show(
        &mut self,
        ui: &Ui,
        gpu: Option<&mut Gpu>,
        rect: Rect,
        file: &Arc<ArtFile>,
        model: &Model,
        sitting: Sitting,
    ) {
        if rect.is_positive()
            && ui.is_rect_visible(rect)
            && let Some(gpu) = gpu
        {
            let (size, background) = (<[f32; 2]>::from(rect.size()), palette(ui).canvas.to_normalized_gamma_f32());
            gpu.paint(ui, rect, &mut self.0, Picture::of_model(file, model, sitting, size.into(), background).finish());
        }
    }
}
