//! A model's own tab: the model large, with its clips to audition and its parts to leave out.

use egui::{Sense, Ui, WidgetInfo, WidgetType};
use throughline_model::Gltf;
use throughline_render::Sitting;
use throughline_schemas::content::Model;
use throughline_schemas::site::Site;

use super::lists::Lists;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::panels::Panel;
use crate::state::State;
use crate::theme::{self, GAP, ROW, icon, palette};
use crate::viewport::{Portrait, wheel_factor};
use crate::widgets::{empty_state, from_the_right, icon_button, icon_text, named, paint_text, toolbar};

const HINT: &str = "Drag to turn the model  ·  the wheel zooms  ·  click a clip to play it";

pub struct ModelView {
    site: Site,
    portrait: Portrait,
    lists: Lists,
    /// The clip that is being auditioned. With none, it is the idle clip.
    clip: Option<String>,
    /// Seconds into it.
    time: f32,
    playing: bool,
    yaw: f32,
    pitch: f32,
    zoom: f32,
}

impl Panel for ModelView {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let site = &self.site.clone();
        let Some(model) = cx.project.get::<Model>(site) else { return };
        cx.hint = Some("");
        let file = match cx.media.art(&model.file) {
            Some(Ok(file)) => file,
            Some(Err(fault)) => {
                empty_state(ui, icon::FILE_X, &format!("The model cannot be shown: {fault}"), |_| {});
                return;
            }
            None => {
                empty_state(ui, icon::HOURGLASS, "Reading the model…", |_| {});
                return;
            }
        };
        self.clip.take_if(|clip| file.gltf.clip(clip).is_none());
        let clip = self.clip.clone().unwrap_or_else(|| model.idle.clone());

        let width = (ui.available_width() * 0.34).clamp(170.0, 280.0);
        let side =
            egui::Panel::right(ui.id().with("lists")).frame(egui::Frame::NONE).resizable(false).exact_size(width);
        if let Some(chosen) = side.show(ui, |ui| self.lists.show(ui, cx, site, model, &file.gltf, &clip)).inner {
            (self.clip, self.time, self.playing) = (Some(chosen), 0.0, true);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        uses(ui, cx, site, model, &clip);
        if let Some(duration) = duration(&file.gltf, &clip) {
            let foot =
                egui::Panel::bottom(ui.id().with("transport")).frame(egui::Frame::NONE).show_separator_line(false);
            foot.show(ui, |ui| toolbar(ui, |ui| self.transport(ui, duration)));
        }

        let (rect, response) = ui.allocate_exact_size(ui.available_size().max(egui::Vec2::splat(1.0)), Sense::drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Model view"));
        self.yaw -= response.drag_delta().x * 0.008;
        self.pitch = (self.pitch - response.drag_delta().y * 0.008).clamp(-1.5, 1.5);
        if response.hovered() {
            self.zoom = (self.zoom * wheel_factor(ui)).clamp(0.3, 8.0);
        }
        ui.painter().rect_filled(rect, 0, palette(ui).canvas);
        let sitting = Sitting { clip: &clip, time: self.time, yaw: self.yaw, pitch: self.pitch, zoom: self.zoom };
        self.portrait.show(ui, cx.gpu.as_deref_mut(), rect, &file, model, sitting);
        paint_text(ui, rect.with_max_y(rect.top() + ROW + GAP).shrink(GAP), &clip, theme::bold(12.5), palette(ui).text);
        cx.hint = Some(HINT);
    }

    fn asset(&self, _: &State) -> Option<Site> {
        Some(self.site.clone())
    }
}

impl ModelView {
    pub fn new(site: Site) -> Self {
        let Sitting { yaw, pitch, zoom, .. } = Sitting::default();
        let (portrait, lists) = Default::default();
        Self { site, portrait, lists, clip: None, time: 0.0, playing: false, yaw, pitch, zoom }
    }

    fn transport(&mut self, ui: &mut Ui, duration: f32) {
        let (glyph, name) = if self.playing { (icon::PAUSE, "Pause the clip") } else { (icon::PLAY, "Play the clip") };
        self.playing ^= icon_button(ui, glyph, name).clicked();
        if self.playing && duration > 0.0 {
            self.time = (self.time + ui.input(|input| input.stable_dt)) % duration;
            ui.ctx().request_repaint();
        }
        ui.spacing_mut().item_spacing.x = GAP;
        ui.spacing_mut().slider_width = (ui.available_width() - 96.0).max(20.0);
        // A clip loops, so its very end would show its start.
        let slider = egui::Slider::new(&mut self.time, 0.0..=duration * 0.999).show_value(false).trailing_fill(true);
        if named(ui.add(slider), "Time in the clip").is_pointer_button_down_on() {
            self.playing = false;
        }
        from_the_right(ui, |ui| ui.weak(format!("{:.2} / {duration:.2} s", self.time)));
    }
}

fn duration(gltf: &Gltf, clip: &str) -> Option<f32> {
    Some(gltf.clip_duration(gltf.clip(clip)?))
}

/// What the model and the clip on show are used as. Each button turns its use on or off.
fn uses(ui: &mut Ui, cx: &mut Cx, site: &Site, model: &Model, clip: &str) {
    toolbar(ui, |ui| {
        ui.spacing_mut().item_spacing.x = GAP / 2.0;
        for (field, label, current) in [("idle", "Use as idle", &model.idle), ("walk", "Use as walk", &model.walk)] {
            if !clip.is_empty() && ui.add(egui::Button::new(label).selected(current == clip)).clicked() {
                let (site, new) = (site.join(field), if current == clip { String::new() } else { clip.into() });
                cx.edit(format!("Choose the {field} clip"), move |draft| draft.get_mut(&site).map(|it| *it = new));
            }
        }
        from_the_right(ui, |ui| {
            let is_player = cx.project.manifest().is_some_and(|it| it.player.model.as_ref() == Some(&model.id));
            let (glyph, text) = (icon_text(Command::UseAsPlayer.icon(), palette(ui).text), "Use as the player");
            let button = egui::Button::new((glyph, text)).selected(is_player);
            if named(ui.add_enabled(cx.status(Command::UseAsPlayer) != Status::Unavailable, button), text).clicked() {
                cx.select(vec![site.clone()]);
                cx.run(Command::UseAsPlayer);
            }
        });
    });
}
