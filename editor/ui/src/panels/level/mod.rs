//! The 3D view of a level or a prefab: for editing it, for scrubbing a timeline in it, and for playing it.

mod agents;
mod arrows;
mod banners;
mod cast;
mod chase;
mod cut;
mod drag;
mod figures;
mod flying;
mod gizmo;
mod overlay;
mod placing;
mod playing;
mod pointer;
mod toolbar;
mod walkable;

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use egui::{Rect, Sense, Ui, UiBuilder, WidgetInfo, WidgetType};
use glam::Vec3;
use throughline_document::edits::place::Piece;
use throughline_render::{Art, Picture, Pose, Scene, Thing};
use throughline_runtime::Said;
use throughline_schemas::content::{Object, Prefab};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use self::chase::Chase;
use self::cut::Cut;
use self::figures::Gaits;
use self::pointer::{Gesture, Sight};
use self::walkable::Walkable;
use super::Panel;
use crate::action::Action;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::controls::menu_items;
use crate::preview::{Aim, PlayView, Preview};
use crate::state::{State, Tools};
use crate::theme::palette;
use crate::viewport::{Camera, Screen};

const HINT: &str = "Right button looks, and with W A S D Q E flies  ·  Alt-drag orbits  ·  F frames  ·  H cuts away  ·  Ctrl skips snapping";

pub struct LevelView {
    site: Site,
    camera: Camera,
    art: Art,
    gaits: Gaits,
    screen: Option<Screen>,
    gesture: Option<Gesture>,
    has_been_framed: bool,
    /// Since a button was last pressed. Letting go of it is then no click.
    has_flown: bool,
    /// The first of the two clicks that place a link.
    link_start: Option<Vec3>,
    /// What a model or a prefab that is being dragged in would become.
    ghost: Vec<Arc<Object>>,
    chase: Chase,
    cut: Cut,
    walkable: Walkable,
    /// The spot of the floor that the open menu is about.
    menu_spot: Option<Vec3>,
    /// What the open menu offers the player.
    offered: Option<Aim>,
    last_feet: Option<Vec3>,
    /// The camera as it was before play began.
    editing_camera: Option<Camera>,
    /// The selection, or else everything, is to fill the view.
    framing: bool,
    /// Something to turn to if it is out of sight.
    wanted: Option<Site>,
}

impl Panel for LevelView {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let site = &self.site.clone();

        ui.spacing_mut().item_spacing.y = 0.0;
        let is_played = cx.preview.as_deref().and_then(Preview::level).as_ref() == Some(site);
        let Some(laid_out) = cx.layouts.of(cx.document.project(), site, is_played) else { return };
        if let Some(survey) = cx.analysis.survey(site) {
            self.cut.obey(survey);
        }
        toolbar::show(ui, cx, self.cut.height.as_mut().filter(|_| !is_played));
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(egui::Vec2::splat(1.0)), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Level view"));
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
        ui.shrink_clip_rect(rect);

        let mut level = Cow::Borrowed(&*laid_out.level);
        if !self.ghost.is_empty() {
            level.to_mut().objects.extend(self.ghost.iter().cloned());
        }
        let level = &*level;
        self.art.update(cx.project, level, &mut |file| cx.media.art(file));
        let pose = self.pose(cx, is_played);
        let mut scene = Scene::new(site, level, &pose, &self.art, &|kind, id| cx.marks.flags(kind, id));
        laid_out.expanded.iter().for_each(|expanded| scene.group_parts(expanded));
        if let Some(height) =
            self.height_of_cut(ui, cx.preview.as_deref().filter(|_| is_played), &scene, cx.tools, rect)
        {
            scene.cut_at(height);
        }
        if cx.testing.shades_anything() {
            scene.shade(|site| cx.testing.is_shaded(cx.project, site));
        }
        let mut selected = scene.among(cx.selected_within(site));
        // Spawn points are not drawn in play, and the handles of one would cover the player who starts there.
        selected.retain(|thing| !(thing.locked || (is_played && thing.kind() == Kind::SpawnPoint)));

        let played = cx.preview.as_deref_mut().filter(|_| is_played);
        let own_eyes = played.and_then(|preview| {
            self.keep_player_in_overview(preview, cx.tools, rect);
            self.chase.lens(ui, &response, preview, pose.shake)
        });
        let lens = own_eyes.unwrap_or_else(|| {
            self.look_around(ui, cx, &response, &scene, is_played);
            if !self.art.is_loading() {
                self.aim(&scene, &selected, cx.tools, rect);
            }
            let thrown = self.camera.lens(cx.tools.view, rect).rotation * pose.shake;
            let mut shaken = self.camera;
            shaken.target += thrown;
            shaken.lens(cx.tools.view, rect)
        });

        let (palette, preview) = (palette(ui), cx.preview.as_deref().filter(|_| is_played));
        ui.painter().rect_filled(rect, 0, palette.canvas);
        let mut picture = Picture::of(&scene, &lens, &figures::style(palette, preview));
        if let Some(preview) = preview {
            self.gaits.add_players(&mut picture, palette, preview, &self.art, self.chase.shows_own_body(preview.view));
            figures::add_paint(&mut picture, palette, preview, &scene);
        }
        if cx.tools.shows_walkable
            && let Some(survey) = cx.analysis.survey(site)
            && let Some(overlay) = self.walkable.overlay(ui, survey)
        {
            picture.overlay(overlay);
        }
        let frame = picture.finish();
        if let Some(gpu) = cx.gpu.as_deref_mut() {
            gpu.paint(ui, rect, &mut self.screen, frame);
        }

        let has_handles = cx.tools.placing.is_none() && own_eyes.is_none();
        let handles = if has_handles { gizmo::handles(&selected, cx.tools, &lens) } else { Vec::new() };
        let sight = Sight { site, scene: &scene, lens, selected: &selected, handles: &handles };
        if own_eyes.is_none() {
            self.designers_marks(ui, cx, &sight, response.hover_pos(), is_played);
        }
        if is_played || cx.animator.is_showing() {
            overlay::screen(ui, &scene, rect);
        }

        let is_players = is_played && cx.tools.placing.is_none() && self.play_by_pointer(ui, cx, &response, &sight);
        if !is_players && own_eyes.is_none() {
            self.edit_by_pointer(ui, cx, &response, &sight);
        }
        self.take_dragged(ui, cx, &response, &sight);
        self.context_menu(cx, &response, &sight);

        if is_played && let Some(preview) = cx.preview.as_deref_mut() {
            preview.steer_by_keys(ui, &lens);
            preview.heads_up_display(ui, rect, cx.media);
            cx.hint = Some(playing::HINT);
            return;
        }
        (self.offered, self.last_feet) = (None, None);
        self.camera = self.editing_camera.take().unwrap_or(self.camera);
        self.banners(ui, cx, rect, scene.things.is_empty());
        cx.hint = Some(match cx.tools.placing {
            Some(Piece::Link) => "Click where the link starts and then where it ends, or drag  ·  Esc cancels",
            Some(_) => "Click to place it, or drag to draw a volume or a room  ·  Esc cancels",
            None => HINT,
        });
    }

    fn asset(&self, _: &State) -> Option<Site> {
        Some(self.site.clone())
    }

    fn status(&self, state: &State, command: Command) -> Option<Status> {
        let is_cut = self.cut.height.is_some();
        match command {
            Command::PlaceRoom | Command::PlaceDoor | Command::ShowWalkable | Command::PlayFromHere
                if state.project().get::<Prefab>(&self.site).is_some() =>
            {
                Some(Status::Unavailable)
            }
            Command::Frame | Command::PlayFromHere => Some(Status::Available),
            Command::CutAway => Some(Status::toggle(true, is_cut)),
            Command::CutLower => Some(Status::when(!state.is_playing())),
            Command::CutHigher => Some(Status::when(is_cut && !state.is_playing())),
            _ => toolbar::status(&state.remembered.tools, command, state.is_playing()),
        }
    }

    /// While choices are on offer, the digits make them.
    fn takes_shortcut(&self, state: &State, command: Command) -> bool {
        let said = state.transient.preview.as_ref().and_then(Preview::said);
        !(toolbar::is_view(command) && matches!(said, Some(Said::Choices(_))))
    }

    fn run(&mut self, cx: &mut Cx, command: Command) {
        match command {
            Command::Frame => self.framing = true,
            Command::PlayFromHere => cx.actions.push(Action::PlayFrom(self.here())),
            Command::CutAway | Command::CutLower | Command::CutHigher => self.cut.asked = Some(command),
            _ => toolbar::run(cx.tools, command),
        }
    }

    fn reveal(&mut self, site: &Site) {
        self.wanted = Some(site.clone());
    }

    fn update(&mut self, _: &egui::Context, _: &mut Cx) {
        self.walkable.collect();
    }

    fn is_busy(&self) -> bool {
        self.walkable.is_busy()
    }
}

impl LevelView {
    pub fn new(site: Site) -> Self {
        Self {
            site,
            camera: Camera::default(),
            art: Art::default(),
            gaits: Gaits::default(),
            screen: None,
            gesture: None,
            has_been_framed: false,
            has_flown: false,
            link_start: None,
            ghost: Vec::new(),
            chase: Chase::default(),
            cut: Cut::default(),
            walkable: Walkable::default(),
            menu_spot: None,
            offered: None,
            last_feet: None,
            editing_camera: None,
            framing: false,
            wanted: None,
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

    /// The designer's cut, or in play, the one that keeps the player in sight.
    fn height_of_cut(
        &mut self,
        ui: &Ui,
        played: Option<&Preview>,
        scene: &Scene,
        tools: &Tools,
        rect: Rect,
    ) -> Option<f32> {
        let Some(preview) = played else {
            self.cut.forget_player();
            return self.cut.height;
        };
        let feet = preview.feet().filter(|_| preview.view == PlayView::Overview)?;
        let (lens, body) = (self.camera.lens(tools.view, rect), preview.recording.stage().world().body());
        self.cut.over_player(scene, &lens, feet, body.height, ui.input(|input| input.stable_dt))
    }

    /// What a player would not see: outlines, labels, arrows, paths and handles.
    fn designers_marks(&mut self, ui: &Ui, cx: &Cx, sight: &Sight, pointer: Option<egui::Pos2>, is_played: bool) {
        let pointer = pointer.filter(|_| self.gesture.is_none() && !ui.input(|it| it.pointer.is_decidedly_dragging()));
        let handle = pointer.and_then(|pointer| gizmo::under(sight.handles, pointer));
        let aim = pointer.filter(|_| handle.is_none() && cx.tools.placing.is_none() && !is_played);
        let hovered = aim
            .and_then(|it| Some(sight.scene.under(&sight.lens.ray(it)).first()?.0))
            .filter(|it| it.kind() != Kind::Room)
            .map(|it| sight.first_choice(cx, it));

        arrows::show(ui, cx, sight, hovered, cx.tools.all_arrows);
        overlay::annotate(ui, cx, sight, hovered);
        overlay::motion_paths(ui, cx, sight);
        let gripped =
            if let Some(Gesture::Transform(drag)) = &self.gesture { Some(drag.grip) } else { handle.map(|it| it.grip) };
        for handle in sight.handles {
            handle.paint(ui, Some(handle.grip) == gripped);
        }
        self.paint_placing(ui, cx.tools, sight, pointer);
    }

    fn context_menu(&mut self, cx: &mut Cx, response: &egui::Response, sight: &Sight) {
        if response.secondary_clicked() {
            self.menu_spot = response.interact_pointer_pos().and_then(|pointer| sight.floor(pointer, None));
        }
        if self.offered.is_none() && !self.has_flown {
            let menu = response.context_menu(|ui| {
                menu_items(ui, cx, &[Command::PlayFromHere, Command::Frame]);
                ui.separator();
                menu_items(ui, cx, &[Command::Cut, Command::Copy, Command::Paste, Command::Duplicate, Command::Delete]);
                ui.separator();
                menu_items(ui, cx, &[Command::MakePrefab, Command::EditPrefab, Command::Unpack]);
            });
            self.menu_spot.take_if(|_| menu.is_none());
        }
    }

    /// Where the open menu was asked for, or else what the camera looks at.
    fn here(&self) -> Vec3 {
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
