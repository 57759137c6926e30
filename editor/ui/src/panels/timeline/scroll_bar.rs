//! The bar beside the tracks' names, which scrolls them and their lanes together.

use egui::{Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::theme::{RADIUS, ROW, palette};

const WIDTH: f32 = 7.0;

/// `scroll` goes from 0 to `most`. The handle is dragged, and a press beside it brings it there.
pub fn show(ui: &Ui, rows: Rect, scroll: &mut f32, most: f32) {
    if most <= ROW {
        return;
    }
    let groove = rows.with_min_x(rows.right() - WIDTH);
    let length = (groove.height() * groove.height() / (groove.height() + most)).max(ROW);
    let travel = (groove.height() - length).max(1.0);
    let handle = Rect::from_min_size(groove.min + vec2(0.0, *scroll / most * travel), vec2(WIDTH, length));

    let response = ui.interact(groove, ui.id().with("scroll bar"), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::ScrollBar, true, "Scroll the tracks"));
    if let Some(pointer) = response.interact_pointer_pos() {
        if response.drag_started() {
            let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let grip = if handle.y_range().contains(origin.y) { origin.y - handle.top() } else { length / 2.0 };
            ui.data_mut(|data| data.insert_temp(response.id, grip));
        }
        let grip = ui.data(|data| data.get_temp(response.id)).unwrap_or(length / 2.0);
        *scroll = ((pointer.y - grip - groove.top()) / travel).clamp(0.0, 1.0) * most;
        ui.ctx().request_repaint();
    }
    let (inset, colour) =
        if response.hovered() || response.dragged() { (0.5, palette(ui).weak) } else { (2.0, palette(ui).hovered) };
    ui.painter().rect_filled(handle.shrink2(vec2(inset, 0.0)), RADIUS, colour);
}
