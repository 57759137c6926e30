//! A browser's grid of named pictures.

use egui::{CursorIcon, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::paint_text;
use crate::theme::{self, GAP, RADIUS, ROW, palette};

const PICTURE: f32 = 104.0;

/// Only those in view are drawn.
pub fn tiles<T>(ui: &mut Ui, items: &[T], mut show: impl FnMut(&mut Ui, &T)) {
    let columns = (((ui.available_width() - GAP) / (PICTURE + GAP)) as usize).max(1);
    ui.spacing_mut().item_spacing = vec2(GAP, GAP);
    let area = ScrollArea::vertical().auto_shrink(false);
    area.show_rows(ui, PICTURE + ROW, items.len().div_ceil(columns), |ui, rows| {
        for row in items.chunks(columns).skip(rows.start).take(rows.len()) {
            ui.horizontal(|ui| {
                ui.add_space(GAP);
                row.iter().for_each(|item| show(ui, item));
            });
        }
    });
}

/// Returns where its picture goes too. `noun` comes before its name for screen readers.
pub fn tile(ui: &mut Ui, id: egui::Id, noun: &str, name: &str, selected: bool) -> (Response, Rect) {
    let (rect, _) = ui.allocate_exact_size(vec2(PICTURE, PICTURE + ROW), Sense::hover());
    let (response, palette) = (ui.interact(rect, id, Sense::click_and_drag()), palette(ui));
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, selected, format!("{noun} {name}")));
    let plain = if response.hovered() { palette.hovered } else { palette.raised };
    ui.painter().rect_filled(rect, RADIUS, if selected { palette.selected } else { plain });
    let picture = Rect::from_min_size(rect.min, egui::Vec2::splat(PICTURE)).shrink(3.0);
    ui.painter().rect_filled(picture, 0, palette.canvas);
    let caption = rect.with_min_y(picture.bottom()).shrink2(vec2(6.0, 0.0));
    paint_text(ui, caption, name, theme::small(), if selected { palette.strong } else { palette.text });
    (response.on_hover_cursor(CursorIcon::Grab), picture)
}
