//! The 3D view of a level: for editing it, for scrubbing a timeline in it, and for playing it.

mod agents;
mod arrows;
mod camera;
mod drag;
mod figures;
mod gizmo;
mod gpu;
mod overlay;
mod playing;
mod pointer;
mod tools;

use std::rc::Rc;

use egui::{Align, Frame, Layout, Rect, Sense, Ui, UiBuilder, WidgetInfo, WidgetType};
use glam::Vec3;
use throughline_render::{Art, Picture, Pose, Scene, Thing};
use throughline_schemas::content::{Level, Timeline};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use self::camera::Camera;
pub use self::camera::Lens;
use self::figures::Gaits;
use self::gpu::Screen;
pub use self::gpu::{Gpu, Portrait};
use self::pointer::{Gesture, Sight};
pub use self::tools::Tools;
use crate::action::Cx;
use crate::commands::Command;
use crate::preview::Aim;
use crate::theme::{GAP, RADIUS, icon, kind_icon, palette};
use crate::widgets::{icon_button, icon_text, menu_items};

#[derive(Default)]
pub struct LevelView {
    camera: Camera,
    art: Art,
    gaits: Gaits,
    screen: Option<Screen>,
    gesture: Option<Gesture>,
    has_been_framed: bool,
    /// The spot of the floor that the open menu is about.
    menu_spot: Option<Vec3>,
    /// What the open menu offers the player.
    offered: Option<Aim>,
    last_feet: Option<Vec3>,
    /// The camera as it was before play began.
    editing_camera: Option<Camera>,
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

        self.art.update(cx.project, level, &mut |file| cx.media.art(file));
        let is_played = cx.preview.is_some() && cx.project.start_level().is_some_and(|(start, _)| start == *site);
        let pose = self.pose(cx, is_played);
        let mut scene = Scene::new(site, level, &pose, &self.art, &|kind, id| tools.flags(kind, id));
        if cx.testing.shades_anything() {
            scene.shade(|site| cx.testing.is_shaded(cx.project, site));
        }
        let selected: Vec<_> =
            scene.among(cx.selected_within(site)).into_iter().filter(|thing| !thing.locked).collect();

        let own_eyes = cx
            .preview
            .as_deref_mut()
            .filter(|_| is_played)
            .and_then(|it| self.follow(it, &response, tools, pose.shake));
        let lens = own_eyes.unwrap_or_else(|| {
            self.look_around(ui, &response, &self.camera.lens(tools.view, rect), tools.view);
            if !self.art.is_loading() {
                self.aim(&scene, &selected, tools, rect);
            }
            let thrown = self.camera.lens(tools.view, rect).rotation * pose.shake;
            Camera { target: self.camera.target + thrown, ..self.camera }.lens(tools.view, rect)
        });

        let (palette, preview) = (palette(ui), cx.preview.as_deref().filter(|_| is_played));
        ui.painter().rect_filled(rect, 0, palette.canvas);
        let mut picture = Picture::of(&scene, &lens, &figures::style(palette, preview));
        if let Some(preview) = preview {
            self.gaits.add_players(&mut picture, palette, preview, &self.art);
            figures::add_paint(&mut picture, palette, preview, &scene);
        }
        let frame = picture.finish();
        if let Some(gpu) = gpu {
            gpu.paint(ui, rect, &mut self.screen, frame);
        }

        let has_handles = tools.placing.is_none() && own_eyes.is_none();
        let handles = if has_handles { gizmo::handles(&selected, tools.mode, &lens) } else { Vec::new() };
        let sight = Sight { site, scene: &scene, lens, selected: &selected, handles: &handles };
        if own_eyes.is_none() {
            self.designers_marks(ui, cx, tools, &sight, response.hover_pos(), is_played);
        }
        if is_played || cx.animator.is_showing() {
            overlay::screen(ui, &scene, rect);
        }

        let is_players = is_played && tools.placing.is_none() && self.play_by_pointer(ui, cx, &response, &sight);
        if !is_players && own_eyes.is_none() {
            self.edit_by_pointer(ui, cx, tools, &response, &sight);
        }
        self.context_menu(cx, &response, &sight);

        if let Some(preview) = cx.preview.as_deref_mut().filter(|_| is_played) {
            preview.steer_by_keys(ui, &lens);
            preview.heads_up_display(ui, rect);
            return playing::HINT;
        }
        (self.offered, self.last_feet) = (None, None);
        self.camera = self.editing_camera.take().unwrap_or(self.camera);
        banners(ui, cx, rect, self.art.faults().next(), scene.things.is_empty());
        match tools.placing {
            Some(_) => "Click to place it, or drag to draw a volume or a room  ·  Esc cancels",
            None => "Right-drag orbits  ·  middle-drag pans  ·  the wheel zooms  ·  F frames  ·  Ctrl skips snapping",
        }
    }

    /// What the running game, or else the open timeline, lays over the level.
    fn pose(&mut self, cx: &Cx, is_played: bool) -> Rc<Pose> {
        let Some(preview) = cx.preview.as_deref().filter(|_| is_played) else {
            self.gaits = Gaits::default();
            return cx.animator.pose().clone();
        };
        self.gaits.follow(preview);
        let mut pose = preview.pose();
        pose.gaits.clone_from(&self.gaits.agents);
        Rc::new(pose)
    }

    /// What a player would not see: outlines, labels, arrows, paths and handles.
    fn designers_marks(
        &self,
        ui: &Ui,
        cx: &Cx,
        tools: &Tools,
        sight: &Sight,
        pointer: Option<egui::Pos2>,
        is_played: bool,
    ) {
        let pointer = pointer.filter(|_| self.gesture.is_none());
        let handle = pointer.and_then(|pointer| gizmo::under(sight.handles, pointer));
        let aim = pointer.filter(|_| handle.is_none() && tools.placing.is_none() && !is_played);
        let hovered = aim
            .and_then(|it| Some(sight.scene.under(&sight.lens.ray(it)).first()?.0))
            .filter(|it| it.kind() != Kind::Room);

        arrows::show(ui, cx, sight, hovered, tools.all_arrows);
        overlay::annotate(ui, cx, sight, hovered);
        overlay::motion_paths(ui, cx, sight);
        let gripped =
            if let Some(Gesture::Transform(drag)) = &self.gesture { Some(drag.grip) } else { handle.map(|it| it.grip) };
        sight.handles.iter().for_each(|handle| handle.paint(ui, Some(handle.grip) == gripped));
        let spot = pointer.filter(|_| tools.placing.is_some()).and_then(|pointer| sight.floor(pointer, tools.grid(ui)));
        if let Some(spot) = spot.and_then(|spot| sight.lens.project(spot)) {
            ui.painter().circle(spot, 4.0, palette(ui).accent, (1.5, palette(ui).strong));
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        }
    }

    fn context_menu(&mut self, cx: &mut Cx, response: &egui::Response, sight: &Sight) {
        if response.secondary_clicked() {
            self.menu_spot = response.interact_pointer_pos().and_then(|pointer| sight.floor(pointer, None));
        }
        if self.offered.is_none() {
            let menu = response.context_menu(|ui| {
                menu_items(ui, cx, &[Command::PlayFromHere, Command::Frame]);
                ui.separator();
                menu_items(ui, cx, &[Command::Cut, Command::Copy, Command::Paste, Command::Duplicate, Command::Delete]);
            });
            self.menu_spot.take_if(|_| menu.is_none());
        }
    }

    /// Where the open menu was asked for, or else what the camera looks at.
    pub fn here(&self) -> Vec3 {
        self.menu_spot.unwrap_or(self.camera.target)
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
            let corners = if everything {
                scene.outline(true)
            } else {
                selected.iter().flat_map(|thing| thing.corners()).filter(|it| it.is_finite()).collect()
            };
            self.camera.frame(tools.view, rect, &corners);
            self.has_been_framed = true;
        }
    }
}

/// Notes in the corner that say why the level looks as it does.
fn banners(ui: &mut Ui, cx: &mut Cx, rect: Rect, mesh_fault: Option<&str>, is_empty: bool) {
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
