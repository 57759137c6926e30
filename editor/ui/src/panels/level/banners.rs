//! Notes in the corner of a level's view that say why it looks as it does.

use egui::{Align, Frame, Layout, Rect, Ui, UiBuilder};
use throughline_schemas::content::{Prefab, Timeline};
use throughline_schemas::id::Kind;

use super::LevelView;
use crate::context::Cx;
use crate::state::Through;
use crate::theme::{GAP, RADIUS, icon, kind_icon, palette};
use crate::widgets::{icon_button, icon_text};

impl LevelView {
    pub(super) fn banners(&self, ui: &mut Ui, cx: &mut Cx, rect: Rect, is_empty: bool) {
        let palette = palette(ui);
        let mut corner = ui.new_child(UiBuilder::new().max_rect(rect.shrink(GAP)).layout(Layout::top_down(Align::Min)));
        corner.spacing_mut().item_spacing = egui::vec2(6.0, 4.0);
        let frame = Frame::new().fill(palette.raised).corner_radius(RADIUS).inner_margin(egui::Margin::symmetric(6, 2));
        let timeline = cx.animator.site().and_then(|site| cx.project.get::<Timeline>(&site));
        if cx.animator.is_showing()
            && let Some(timeline) = timeline
        {
            frame.show(&mut corner, |ui| {
                ui.horizontal(|ui| {
                    let recording = cx.animator.auto_key.then_some((icon::RECORD, palette.error));
                    let (glyph, tint) = recording.unwrap_or((kind_icon(Kind::Timeline), palette.kind(Kind::Timeline)));
                    ui.label(icon_text(glyph, tint));
                    ui.label(format!("{} at {:.2}", timeline.id, cx.animator.time()))
                        .on_hover_text("Changing what it animates sets a key");
                    if icon_button(ui, icon::X, "Show the level as it starts").clicked() {
                        cx.animator.hide(cx.media);
                        ui.ctx().request_repaint();
                    }
                });
            });
        }
        if let Some(through) = cx.tools.through.clone() {
            let text = match through {
                Through::Camera(camera) => format!("Looking through {camera}"),
                Through::Shots if cx.animator.pose().staged.shots.is_empty() => {
                    "No shot here: the game's own camera shows".into()
                }
                Through::Shots => "Looking through the shots".into(),
            };
            frame.show(&mut corner, |ui| {
                ui.horizontal(|ui| {
                    ui.label(icon_text(icon::VIDEO_CAMERA, palette.kind(Kind::Level)));
                    ui.label(text);
                    if icon_button(ui, icon::X, "Back to your own view").clicked() {
                        cx.tools.through = None;
                    }
                });
            });
        }
        if let Some(fault) = self.art.faults().next() {
            frame.show(&mut corner, |ui| {
                ui.colored_label(palette.warning, format!("Meshes are shown as boxes: {fault}"))
            });
        }
        if cx.tools.shows_walkable {
            frame.show(&mut corner, |ui| self.walkable.legend(ui));
        }
        if let Some(prefab) = cx.project.get::<Prefab>(&self.site) {
            let text = format!("Prefab {}: every instance changes with it", prefab.id);
            let (glyph, tint) = (kind_icon(Kind::Prefab), palette.kind(Kind::Prefab));
            frame.show(&mut corner, |ui| {
                ui.horizontal(|ui| {
                    ui.label(icon_text(glyph, tint));
                    ui.label(text);
                    if ui.link("Parameters and variables").clicked() {
                        cx.select(vec![self.site.clone()]);
                    }
                });
            });
        } else if is_empty {
            frame.show(&mut corner, |ui| {
                ui.weak("This level is empty. Drag a model in, or choose Place room and drag on the ground.")
            });
        }
    }
}
