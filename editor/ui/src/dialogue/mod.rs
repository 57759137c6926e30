//! A dialogue's tab: its sections on the canvas, the script of the selected one, and while it is played, what is said.

mod caret;
mod completion;
mod highlight;
mod script;
mod starting;

use egui::{Frame, Panel, Ui};
use throughline_schemas::content::Dialogue;
use throughline_schemas::site::Site;

pub use self::script::Script;
use crate::action::Cx;
use crate::graph::Canvas;
use crate::theme::{GAP, palette};

#[derive(Default)]
pub struct DialogueView {
    pub script: Script,
    /// The section that the canvas was last asked to keep in sight.
    followed: Option<Site>,
}

impl DialogueView {
    /// Without a canvas, the script has the whole tab. Returns a hint for the status bar.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        site: &Site,
        dialogue: &Dialogue,
        canvas: Option<&mut Canvas>,
    ) -> &'static str {
        let (whole, frame) = (ui.available_rect_before_wrap(), Frame::new().fill(palette(ui).panel));
        if let Some(preview) = cx.preview.as_deref_mut() {
            Panel::bottom(ui.id().with("said"))
                .frame(frame.fill(palette(ui).window).inner_margin(GAP))
                .resizable(false)
                .show(ui, |ui| {
                    if !preview.dialogue_box(ui, whole.height() * 0.45) {
                        ui.weak(
                            "No conversation is under way. Select a section, and press Ctrl+Enter to play from it.",
                        );
                    }
                });
        }
        let Some(canvas) = canvas else { return self.script.show(ui, cx, site, dialogue) };
        let panel = Panel::right(ui.id().with("script")).frame(frame).default_size(whole.width() * 0.46);
        let shown = panel
            .size_range(240.0..=(whole.width() - 300.0).max(240.0))
            .show(ui, |ui| self.script.show(ui, cx, site, dialogue));
        if self.followed != self.script.section {
            self.followed.clone_from(&self.script.section);
            // What was clicked on the canvas is in sight already, however far off.
            canvas.wanted = canvas.wanted.take().or(self.followed.clone().filter(|it| !cx.is_selected(it)));
        }
        let rest = ui.available_rect_before_wrap();
        let mut left = ui.new_child(egui::UiBuilder::new().id_salt("canvas").max_rect(rest));
        left.shrink_clip_rect(rest);
        let hint = canvas.show(&mut left, cx, site, dialogue);
        if shown.response.contains_pointer() || self.script.field().is_some() { shown.inner } else { hint }
    }
}
