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
mod introduction;
mod overlay;
mod picking;
mod placing;
mod playing;
mod pointer;
mod recipes;
mod screen;
mod shots;
mod toolbar;
mod walkable;
mod walks;

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use egui::{Rect, Sense, Ui, UiBuilder, WidgetInfo, WidgetType};
use glam::Vec3;
use throughline_document::edits::place::Piece;
use throughline_document::edits::recipes::Spot;
use throughline_render::{Art, Picture, Pose, Scene, Style, Thing, Viewpoint};
use throughline_runtime::Said;
use throughline_schemas::content::{Object, Prefab};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use self::chase::Chase;
use self::cut::Cut;
use self::figures::Gaits;
use self::pointer::{Gesture, Sight};
use self::shots::Flight;
use self::walkable::Walkable;
use super::Panel;
use crate::action::Action;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::controls::menu_items;
use crate::preview::{Aim, PlayView, Preview};
use crate::state::{State, Tools};
use crate::theme::palette;
use crate::viewport::{Camera, Lens, Screen};

const HINT: &str = "Right button looks, and with W A S D Q E flies  ·  Alt-drag orbits  ·  F frames  ·  H cuts away  ·  Ctrl skips snapping";

pub struct LevelView {
    site: Site,
    camera: Camera,
    art: Art,
    gaits: Gaits,
    screen: Option<Screen>,
    /// The picture in picture.
    inset: Option<Screen>,
    /// While a camera that is looked through is being flown.
    flight: Option<Flight>,
    last_view: Option<Viewpoint>,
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
    menu_spot: Option<Spot>,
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

fn shaken(mut viewpoint: Viewpoint, shake: Vec3) -> Viewpoint {
    viewpoint.eye += viewpoint.rotation * shake;
    viewpoint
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
        if !is_played && let Some(framed) = self.looked_through(cx, &scene, &pose, rect) {
            let (viewpoint, frame) = (self.pilot(ui, cx, &response, &scene, &framed), shots::frame_in(rect));
            ui.painter().rect_filled(rect, 0, palette(ui).window);
            self.paint_through(ui, cx, &scene, viewpoint, pose.shake, frame);
            screen::show(ui, cx, &scene, &pose, frame);
            shots::guides(ui, frame, &framed.camera);
            self.banners(ui, cx, rect, false);
            cx.hint = Some(framed.hint());
            return;
        }
        let is_in_a_shot = is_played && !pose.staged.shots.is_empty();
        if let Some(height) = self
            .height_of_cut(ui, cx.preview.as_deref().filter(|_| is_played), &scene, cx.tools, rect)
            .filter(|_| !is_in_a_shot)
        {
            scene.cut_at(height);
        }
        if let Some(view) = self.last_view {
            scene.hide_cameras_at(view.eye);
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
            let mut camera = self.camera;
            camera.target += thrown;
            camera.lens(cx.tools.view, rect)
        });

        let shot = pose
            .staged
            .lens(&lens)
            .filter(|_| is_in_a_shot)
            .map(|it| Lens::of(shaken(it.viewpoint(), pose.shake), rect));
        let (lens, own_eyes) = (shot.unwrap_or(lens), shot.or(own_eyes));
        self.last_view = Some(lens.viewpoint()).filter(|_| !lens.is_flat());

        let (palette, preview) = (palette(ui), cx.preview.as_deref().filter(|_| is_played));
        ui.painter().rect_filled(rect, 0, palette.canvas);
        let style = figures::style(palette, preview);
        let style = if is_in_a_shot { Style { has_marks: false, is_from_within: true, ..style } } else { style };
        let mut picture = Picture::of(&scene, &lens, &style);
        if let Some(preview) = preview {
            self.gaits.add_players(
                &mut picture,
                palette,
                preview,
                &self.art,
                is_in_a_shot || self.chase.shows_own_body(preview.view),
            );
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

        let is_aiming = cx.tools.placing.is_some() || cx.tools.picking.is_some() || cx.tools.recipe.is_some();
        let has_handles = !is_aiming && own_eyes.is_none();
        let handles = if has_handles { gizmo::handles(&selected, cx.tools, &lens) } else { Vec::new() };
        let sight = Sight { site, scene: &scene, lens, selected: &selected, handles: &handles };
        if own_eyes.is_none() {
            self.designers_marks(ui, cx, &sight, response.hover_pos(), is_played);
        }
        if is_played || cx.animator.is_showing() {
            // During a shot, fades and titles belong in the picture through that.
            if is_played || pose.staged.shots.is_empty() || !cx.tools.shows_inset {
                screen::show(ui, cx, &scene, &pose, rect);
            }
        }
        if !is_played {
            walks::show(ui, cx, &sight);
            self.inset(ui, cx, &sight, &pose, rect);
        }

        let has_control = cx.preview.as_deref().is_none_or(Preview::has_control);
        let is_taken = picking::pick(ui, cx, &response, &sight)
            || recipes::follow(ui, cx, &response, &sight)
            || (is_played && has_control && !is_aiming && self.play_by_pointer(ui, cx, &response, &sight));
        if !is_taken && own_eyes.is_none() && (has_control || ui.input(|input| input.modifiers.alt)) {
            self.edit_by_pointer(ui, cx, &response, &sight);
        }
        self.take_dragged(ui, cx, &response, &sight);
        self.context_menu(cx, &response, &sight);

        introduction::show(ui, cx, rect);
        if is_played && let Some(preview) = cx.preview.as_deref_mut() {
            preview.steer_by_keys(ui, &lens);
            preview.heads_up_display(ui, rect, cx.media);
            cx.hint = Some(if preview.game.is_some() { playing::ATTACHED_HINT } else { playing::HINT });
            return;
        }
        (self.offered, self.last_feet) = (None, None);
        self.camera = self.editing_camera.take().unwrap_or(self.camera);
        self.banners(ui, cx, rect, scene.things.is_empty());
        cx.hint = Some(match cx.tools.placing {
            Some(Piece::Link) => "Click where the link starts and then where it ends, or drag  ·  Esc cancels",
            Some(Piece::Mark) => "Click the floor where it is to walk to  ·  Esc cancels",
            Some(_) => "Click to place it, or drag to draw a volume or a room  ·  Esc cancels",
            None if is_aiming => "Click in the level  ·  Esc cancels",
            None => HINT,
        });
    }

    fn asset(&self, _: &State) -> Option<Site> {
        Some(self.site.clone())
    }

    fn status(&self, state: &State, command: Command) -> Option<Status> {
        let is_cut = self.cut.height.is_some();
        match command {
            Command::PlaceRoom
            | Command::PlaceDoor
            | Command::ShowWalkable
            | Command::PlayFromHere
            | Command::NewShot
            | Command::AddTalker
            | Command::AddFetchQuest
            | Command::AddLockedDoor
                if state.project().get::<Prefab>(&self.site).is_some() =>
            {
                Some(Status::Unavailable)
            }
            Command::Frame | Command::PlayFromHere => Some(Status::Available),
            _ if recipes::COMMANDS.contains(&command) => Some(Status::Available),
            Command::LookThrough => Some(Status::toggle(!state.is_playing(), state.remembered.tools.through.is_some())),
            Command::NewShot => Some(Status::when(
                self.last_view.is_some() && state.remembered.animator.timeline(state.project()).is_some(),
            )),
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
            Command::Frame => (self.framing, cx.tools.through) = (true, None),
            Command::LookThrough => self.toggle_looking_through(cx),
            Command::NewShot => _ = self.new_shot(cx),
            Command::PlayFromHere => cx.actions.push(Action::PlayFrom(self.here())),
            Command::CutAway | Command::CutLower | Command::CutHigher => self.cut.asked = Some(command),
            _ if recipes::COMMANDS.contains(&command) => {
                cx.tools.through = None;
                recipes::begin(cx, command, self.menu_spot.clone());
            }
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
            inset: None,
            flight: None,
            last_view: None,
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

    /// The level as a game would show it through a camera.
    fn paint_through(&mut self, ui: &Ui, cx: &mut Cx, scene: &Scene, viewpoint: Viewpoint, shake: Vec3, frame: Rect) {
        self.last_view = Some(viewpoint);
        let style = Style { has_marks: false, is_from_within: true, ..figures::style(palette(ui), None) };
        if let Some(gpu) = cx.gpu.as_deref_mut() {
            let picture = Picture::of(scene, &Lens::of(shaken(viewpoint, shake), frame), &style);
            gpu.paint(ui, frame, &mut self.screen, picture.finish());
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
            self.menu_spot = response.interact_pointer_pos().and_then(|pointer| sight.spot(pointer, None));
        }
        if self.offered.is_none() && !self.has_flown {
            let menu = response.context_menu(|ui| {
                menu_items(
                    ui,
                    cx,
                    &[
                        Command::PlayFromHere,
                        Command::TakeMeThere,
                        Command::Frame,
                        Command::LookThrough,
                        Command::NewShot,
                    ],
                );
                ui.separator();
                menu_items(ui, cx, &recipes::COMMANDS);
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
        self.menu_spot.as_ref().map_or(self.camera.target, |spot| spot.floor)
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
