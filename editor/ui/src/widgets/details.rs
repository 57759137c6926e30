//! A pane beside a list, which tells more of the chosen row.

use egui::text::LayoutJob;
use egui::{Color32, Frame, Margin, ScrollArea, TextFormat, Ui, UiBuilder};

use crate::theme::{self, GAP, palette};

const SHARE: f32 = 0.45;
const WIDEST: f32 = 560.0;

/// Divides the room that is left into the list's and the pane's.
pub fn list_and_details(ui: &mut Ui, has_details: bool) -> [Ui; 2] {
    let whole = ui.available_rect_before_wrap();
    let width = if has_details { (whole.width() * SHARE).min(WIDEST) } else { 0.0 };
    let (left, right) = whole.split_left_right_at_x(whole.right() - width);
    [("list", left), ("details", right)].map(|(name, rect)| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect)))
}

/// Each `subject` has its own place to be scrolled to.
pub fn details(ui: &mut Ui, subject: impl egui::AsIdSalt, contents: impl FnOnce(&mut Ui)) {
    ui.painter().vline(ui.max_rect().left(), ui.max_rect().y_range(), (1.0, palette(ui).line));
    ScrollArea::vertical().id_salt(subject).auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(Margin::symmetric(12, 4)).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(GAP / 2.0, GAP);
            contents(ui);
        });
    });
}

/// A paragraph in which what stands between backticks is bold.
pub fn prose(ui: &mut Ui, text: &str, color: Color32) {
    let mut job = LayoutJob::default();
    for (index, part) in text.split('`').enumerate() {
        let font_id = if index % 2 == 0 { theme::body() } else { theme::bold(theme::body().size) };
        job.append(part, 0.0, TextFormat { font_id, color, line_height: Some(17.0), ..TextFormat::default() });
    }
    ui.label(job);
}
