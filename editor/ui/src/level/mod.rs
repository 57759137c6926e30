//! The 3D view of a level: for editing it, for scrubbing a timeline in it, and for playing it.

mod camera;
mod drag;
mod figures;
mod gizmo;
mod overlay;
mod pointer;
mod pose;
mod render;
mod scene;
mod tools;

use egui::{Align, Color32, Frame, Layout, Rect, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, pos2};
use glam::Vec3;
use throughline_schemas::content::{Level, Timeline};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use self::camera::Camera;
pub use self::camera::Lens;
use self::figures::Figures;
use self::pointer::{Gesture, Sight};
pub use self::pose::Pose;
use self::render::Target;
pub use self::render::{Gpu, Models};
use self::scene::{Scene, Thing};
pub use self::tools::Tools;
use crate::action::Cx;
use crate::commands::Command;
use crate::theme::{GAP, RADIUS, icon, kind_icon, palette};
use crate::widgets::{icon_button, icon_text, menu_items};

#[derive(Default)]
pub struct LevelView {
    camera: Camera,
    target: Option<Target>,
    gesture: Option<Gesture>,
    has_been_framed: bool,
    /// The selection, or else everything, is to fill the view.
    pub framing: bool,
    /// Something to turn to if it is out of sight.
    pub wanted: Option<Site>,
}

impl LevelView {
    /// Returns a hint for the status bar.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        tools: &mut Tools,
        gpu: Option<&mut Gpu>,
        site: &Site,
        level: &Level,
    ) -> &'static str {
        ui.spacing_mut().item_spacing.y = 0.0;
        tools.toolbar(ui, cx);
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(egui::Vec2::splat(1.0)), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Level view"));
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
        ui.shrink_clip_rect(rect);

        let loaded = if level.scene.is_empty() { Some(Ok(Default::default())) } else { cx.media.models(&level.scene) };
        let models = loaded.clone().and_then(Result::ok);
        let is_played = cx.preview.is_some() && cx.project.start_level().is_some_and(|(start, _)| start == *site);
        let pose = match &cx.preview {
            Some(preview) if is_played => preview.pose(),
            _ => cx.animator.pose().clone(),
        };
        let scene = Scene::new(site, level, &pose, models.as_deref(), tools);
        let selected: Vec<_> = scene.among(cx.selection).into_iter().filter(|thing| !thing.locked).collect();

        self.look_around(ui, &response, &self.camera.lens(tools.view, rect), tools.view);
        if loaded.is_some() {
            self.aim(&scene, &selected, tools, rect);
        }
        let steady = self.camera.lens(tools.view, rect);
        let lens =
            Camera { target: self.camera.target + steady.rotation * pose.shake, ..self.camera }.lens(tools.view, rect);

        let (palette, preview) = (palette(ui), cx.preview.as_deref().filter(|_| is_played));
        ui.painter().rect_filled(rect, 0, palette.canvas);
        if let Some(gpu) = gpu {
            let figures = Figures { palette, lens: &lens, preview, list: Vec::new() }.of(&scene);
            let picture =
                gpu.render(&mut self.target, &lens, ui.pixels_per_point(), palette.canvas, figures, models.as_ref());
            ui.painter().image(picture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }

        let handles = if tools.placing.is_some() { Vec::new() } else { gizmo::handles(&selected, tools.mode, &lens) };
        let sight = Sight { site, scene: &scene, lens, selected: &selected, handles: &handles };
        let pointer = response.hover_pos().filter(|_| self.gesture.is_none());
        let handle = pointer.and_then(|pointer| gizmo::under(&handles, pointer));
        let aim = pointer.filter(|_| handle.is_none() && tools.placing.is_none() && !is_played);
        let hovered = aim
            .and_then(|pointer| Some(scene.under(&lens.ray(pointer)).first()?.0))
            .filter(|it| it.kind() != Kind::Room);

        overlay::annotate(ui, cx, &sight, hovered);
        overlay::motion_paths(ui, cx, &sight);
        if is_played || cx.animator.is_showing() {
            overlay::screen(ui, &scene, rect);
        }
        let gripped =
            if let Some(Gesture::Transform(drag)) = &self.gesture { Some(drag.grip) } else { handle.map(|it| it.grip) };
        handles.iter().for_each(|handle| handle.paint(ui, Some(handle.grip) == gripped));
        if let Some(spot) =
            pointer.filter(|_| tools.placing.is_some()).and_then(|it| lens.project(sight.floor(it, tools.grid(ui))?))
        {
            ui.painter().circle(spot, 4.0, palette.accent, (1.5, palette.strong));
            ui.set_cursor_icon(egui::CursorIcon::Crosshair);
        }

        let walk_to = response.interact_pointer_pos().filter(|_| response.clicked() && tools.placing.is_none());
        match (&mut cx.preview, walk_to) {
            (Some(preview), Some(pointer)) if is_played => {
                let refusal = sight.floor(pointer, None).and_then(|spot| preview.walk_to(spot).err());
                refusal.into_iter().for_each(|reason| cx.notify(reason));
            }
            _ => self.edit_by_pointer(ui, cx, tools, &response, &sight),
        }
        response.context_menu(|ui| {
            menu_items(
                ui,
                cx,
                &[Command::Cut, Command::Copy, Command::Paste, Command::Duplicate, Command::Delete, Command::Frame],
            );
        });

        if let Some(preview) = cx.preview.as_deref_mut().filter(|_| is_played) {
            preview.steer_by_keys(ui, &steady);
            preview.heads_up_display(ui, cx.project, rect);
            return "W, A, S, D or a click walks  ·  right-drag orbits";
        }
        banners(ui, cx, rect, loaded.and_then(Result::err), scene.things.is_empty());
        match tools.placing {
            Some(_) => "Click to place it, or drag to draw a volume or a room  ·  Esc cancels",
            None => "Right-drag orbits  ·  middle-drag pans  ·  the wheel zooms  ·  F frames  ·  Ctrl skips snapping",
        }
    }

    fn aim(&mut self, scene: &Scene, selected: &[&Thing], tools: &Tools, rect: Rect) {
        let wanted = self.wanted.take().and_then(|site| scene.among(&[site]).pop());
        if let Some(thing) = wanted
            .filter(|it| !self.camera.lens(tools.view, rect).project(it.origin()).is_some_and(|at| rect.contains(at)))
        {
            self.camera.target = thing.origin();
        }
        if std::mem::take(&mut self.framing) || !self.has_been_framed {
            let everything = selected.is_empty() || !self.has_been_framed;
            let things = if everything {
                scene.things.iter().filter(|thing| thing.is_solid()).collect()
            } else {
                selected.to_vec()
            };
            let corners: Vec<Vec3> =
                things.iter().flat_map(|thing| thing.corners()).filter(|it| it.is_finite()).collect();
            self.camera.frame(tools.view, rect, &corners);
            self.has_been_framed = true;
        }
    }
}

/// Notes in the corner that say why the level looks as it does.
fn banners(ui: &mut Ui, cx: &mut Cx, rect: Rect, mesh_fault: Option<String>, is_empty: bool) {
    let palette = palette(ui);
    let mut corner = ui.new_child(UiBuilder::new().max_rect(rect.shrink(GAP)).layout(Layout::top_down(Align::Min)));
    corner.spacing_mut().item_spacing = egui::vec2(6.0, 4.0);
    let frame = Frame::new().fill(palette.raised).corner_radius(RADIUS).inner_margin(egui::Margin::symmetric(6, 2));
    let timeline = cx.animator.site().and_then(|site| cx.project.get::<Timeline>(&site));
    if let Some(timeline) = timeline.filter(|_| cx.animator.is_showing()) {
        frame.show(&mut corner, |ui| {
            ui.horizontal(|ui| {
                let recording = cx.animator.auto_key.then_some((icon::RECORD, palette.error));
                let (glyph, tint) = recording.unwrap_or((kind_icon(Kind::Timeline), palette.kind(Kind::Timeline)));
                ui.label(icon_text(glyph, tint));
                ui.label(format!("{} at {:.2}", timeline.id, cx.animator.time()))
                    .on_hover_text("Changing what it animates sets a key");
                if icon_button(ui, icon::X, "Show the level as it starts").clicked() {
                    cx.run(Command::ShowInLevel);
                }
            });
        });
    }
    if let Some(fault) = mesh_fault {
        frame.show(&mut corner, |ui| ui.colored_label(palette.warning, format!("Meshes are shown as boxes: {fault}")));
    }
    if is_empty {
        frame.show(&mut corner, |ui| ui.weak("This level is empty. Choose Place room above, then drag on the ground."));
    }
}
