//! Portraits and icons.

use egui::{Color32, Rect, Response, Sense, TextureHandle, Ui, Vec2};

use crate::theme::{RADIUS, palette};

/// It keeps its shape, in the middle of the rectangle.
fn paint_picture(ui: &Ui, rect: Rect, picture: &TextureHandle) {
    let size = picture.size_vec2() * (rect.size() / picture.size_vec2()).min_elem();
    egui::Image::new(picture).corner_radius(RADIUS).paint_at(ui, Rect::from_center_size(rect.center(), size));
}

/// A square with a picture in it, or while there is none, a glyph.
pub fn picture(ui: &mut Ui, side: f32, picture: Option<&TextureHandle>, (glyph, tint): (&str, Color32)) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    match picture {
        Some(picture) => paint_picture(ui, rect, picture),
        None => {
            ui.painter().rect_filled(rect, RADIUS, palette(ui).raised);
            ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, glyph, crate::theme::icons(side * 0.6), tint);
        }
    }
    response
}
