//! Shots in a level's view: looking through them, flying their cameras, and the picture in the corner.

use egui::{Align2, Color32, Rect, Response, Sense, Stroke, StrokeKind, Ui, vec2};
use glam::{EulerRot, Vec3};
use throughline_document::Draft;
use throughline_document::edits::level::tidy;
use throughline_document::edits::place::add_object;
use throughline_document::edits::timeline::add_property_track;
use throughline_document::edits::{clips, keys};
use throughline_render::{Picture, Pose, Scene, Style, Viewpoint};
use throughline_schemas::Time;
use throughline_schemas::content::{Angles, Camera, ClipSource, Literal, Look, Object, Property, Target, Track};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::overlay::polyline;
use super::pointer::Sight;
use super::{LevelView, figures, screen};
use crate::commands::Command;
use crate::context::Cx;
use crate::state::{Keying, Through};
use crate::theme::{self, GAP, RADIUS, palette};
use crate::viewport::{Lens, View};
use crate::widgets::{landmark, named};

const HINT: &str =
    "Right button turns the camera, and with W A S D Q E flies it  ·  on a timeline, that sets keys  ·  0 leaves it";

const AIMED_HINT: &str =
    "Its shot's Look at aims the camera  ·  the right button with W A S D Q E flies it, and sets keys  ·  0 leaves it";

const ASPECT: f32 = 16.0 / 9.0;
/// The share of the frame within which subtitles and faces are safe on any screen.
const SAFE: f32 = 0.9;
/// Of the view's width.
const INSET_SHARE: f32 = 0.32;
/// How many metres of a shot's frustum are drawn.
const FRUSTUM: f32 = 3.0;

/// What a camera sees at this moment.
pub struct Framed {
    pub viewpoint: Viewpoint,
    pub camera: String,
    /// A shot aims it, so its own rotation does not count.
    is_aimed: bool,
    /// When its shot begins, if it is in one.
    start: Option<Time>,
}

impl Framed {
    pub fn hint(&self) -> &'static str {
        if self.is_aimed { AIMED_HINT } else { HINT }
    }
}

/// The largest frame that fits.
pub fn frame_in(rect: Rect) -> Rect {
    let width = rect.width().min(rect.height() * ASPECT);
    Rect::from_center_size(rect.center(), vec2(width, width / ASPECT))
}

/// Through one camera, as its shot has it if that is on.
fn through_camera(cx: &Cx, scene: &Scene, pose: &Pose, camera: &str) -> Option<Framed> {
    let own = scene.viewpoint(camera)?;
    let viewpoint = pose.staged.shots.iter().find(|shot| shot.camera == camera).map_or(own, |shot| shot.viewpoint);
    let tracks =
        cx.animator.timeline(cx.project).filter(|_| cx.animator.is_showing()).into_iter().flat_map(|it| &it.1.tracks);
    let shot = tracks.flat_map(|track| track.clips()).find_map(|clip| match &clip.plays {
        ClipSource::Shot { camera: id, look_at, .. }
            if **id == *camera && (clip.start..=clip.end()).contains(&cx.animator.time()) =>
        {
            Some((clip.start, look_at.is_some()))
        }
        _ => None,
    });
    Some(Framed { viewpoint, camera: camera.into(), is_aimed: shot.is_some_and(|it| it.1), start: shot.map(|it| it.0) })
}

impl LevelView {
    /// The timeline's shots, blended. The designer's own view stands in for the game's camera.
    fn through_shots(&self, cx: &Cx, scene: &Scene, pose: &Pose, rect: Rect) -> Option<Framed> {
        let main = through_camera(cx, scene, pose, &pose.staged.main_shot()?.camera)?;
        let blended = pose.staged.lens(&self.camera.lens(View::Perspective, rect))?;
        Some(Framed { viewpoint: blended.viewpoint(), ..main })
    }

    /// What the whole view is to show, unless that is the level as the designer sees it.
    pub(super) fn looked_through(&self, cx: &Cx, scene: &Scene, pose: &Pose, rect: Rect) -> Option<Framed> {
        match cx.tools.through.as_ref()? {
            Through::Shots => self.through_shots(cx, scene, pose, rect),
            Through::Camera(camera) => through_camera(cx, scene, pose, camera),
        }
    }

    /// Flies a camera while the right button is held. Returns the view as the hand has it, which the document follows.
    pub(super) fn pilot(
        &mut self,
        ui: &Ui,
        cx: &mut Cx,
        response: &Response,
        scene: &Scene,
        framed: &Framed,
    ) -> Viewpoint {
        if ui.input(|input| input.pointer.any_pressed()) {
            self.has_flown = false;
        }
        if !(response.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down())) {
            self.flight = None;
            return framed.viewpoint;
        }
        let Some(flight) = self.flight.take().or_else(|| Flight::begin(cx, scene, framed)) else {
            return framed.viewpoint;
        };
        let own = std::mem::replace(&mut self.camera, flight.camera);
        self.fly(ui, cx, response);
        let flight = Flight { camera: std::mem::replace(&mut self.camera, own), ..flight };
        let mut viewpoint = framed.viewpoint;
        if self.has_flown && (!framed.is_aimed || flight.eye().distance(viewpoint.eye) > 1e-3) {
            viewpoint.eye = flight.eye();
            viewpoint.rotation = if framed.is_aimed { viewpoint.rotation } else { flight.camera.rotation() };
            let flown = flight.clone();
            cx.gesture(response.id, "Fly camera", move |draft| flown.write(draft));
        }
        self.flight = Some(flight);
        viewpoint
    }

    /// The shot that is on, or else the selected camera, in the corner. A click looks through it.
    pub(super) fn inset(&mut self, ui: &mut Ui, cx: &mut Cx, sight: &Sight, pose: &Pose, rect: Rect) -> Option<()> {
        let selected = sight.selected.iter().find_map(|thing| through_camera(cx, sight.scene, pose, thing.id));
        let framed = selected.or_else(|| self.through_shots(cx, sight.scene, pose, rect))?;
        if sight.scene.find(Kind::Object, &framed.camera).is_some_and(|camera| !camera.hidden) {
            frustum(ui, &sight.lens, &framed);
        }
        let width = (rect.width() * INSET_SHARE).min(rect.height() * 0.5 * ASPECT);
        let frame = Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(width, width / ASPECT), rect.shrink(GAP));
        if !cx.tools.shows_inset || width < 80.0 {
            return None;
        }
        let palette = palette(ui);
        ui.painter().rect_filled(frame, 0, palette.canvas);
        if let Some(gpu) = cx.gpu.as_deref_mut() {
            let style = Style { has_marks: false, is_from_within: true, ..figures::style(palette, None) };
            // The designer's cut is not the camera's.
            let laid_out = cx.layouts.of(cx.document.project(), sight.site, false)?;
            let scene = Scene::new(sight.site, &laid_out.level, pose, &self.art, &|_, _| (false, false));
            let picture = Picture::of(&scene, &Lens::of(framed.viewpoint, frame), &style);
            gpu.paint(ui, frame, &mut self.inset, picture.finish());
        }
        screen::show(ui, cx, sight.scene, pose, frame);
        guides(ui, frame, &framed.camera);
        ui.painter().rect_stroke(frame, 0, (1.0, palette.weak), StrokeKind::Outside);
        let response = named(ui.interact(frame, ui.id().with("inset"), Sense::click()), "Picture in picture");
        if response.on_hover_text("Click to look through it").clicked() {
            cx.run(Command::LookThrough);
        }
        Some(())
    }

    pub(super) fn toggle_looking_through(&self, cx: &mut Cx) {
        let selected = cx.selected_within(&self.site).iter().filter_map(|site| cx.project.get::<Object>(site));
        let camera = selected.filter(|it| matches!(it.look, Look::Camera(_))).map(|it| it.id.to_string()).next();
        cx.tools.through = match (&cx.tools.through, camera) {
            (Some(_), _) => None,
            (None, Some(camera)) => Some(Through::Camera(camera)),
            (None, None) if cx.animator.timeline(cx.project).is_some_and(|(_, timeline)| timeline.has_shots()) => {
                cx.animator.seek(cx.animator.time());
                Some(Through::Shots)
            }
            (None, None) => return cx.notify("Select a camera, or open a timeline that has shots"),
        };
    }

    /// Makes a camera where the view is, and cuts to it at the playhead.
    pub(super) fn new_shot(&self, cx: &mut Cx) -> Option<()> {
        let (timeline, level, time) = (cx.animator.site()?, self.site.clone(), cx.animator.time());
        let (view, locked) = (self.last_view?, cx.animator.locked_tracks(cx.project));
        let look = Look::Camera(Camera::Perspective { field_of_view: view.field_of_view.round().into() });
        let position = tidy((view.eye * 100.0).round() / 100.0);
        let camera = Object { position, rotation: Angles::from_quat(view.rotation), look, ..Object::default() };
        cx.animator.seek(time);
        cx.edit("New shot", move |draft| {
            let camera = add_object(draft, &level, "camera", camera)?;
            let shot = clips::shot(time, &draft.get::<Object>(&camera)?.id);
            clips::add(draft, &timeline, None, shot, &locked)
        });
        Some(())
    }
}

/// One hold of the right button in a camera.
#[derive(Clone)]
pub struct Flight {
    camera: crate::viewport::Camera,
    site: Site,
    to_parent: glam::Affine3A,
    /// From the camera to where its shot has it, as it follows something.
    carried: Vec3,
    angles: Option<Angles>,
    keying: Keying,
    /// Where a move that has no keys yet is to begin. With none, the camera itself is moved.
    moves_from: Option<Time>,
}

impl Flight {
    fn begin(cx: &Cx, scene: &Scene, framed: &Framed) -> Option<Self> {
        let thing = scene.find(Kind::Object, &framed.camera)?;
        let own = cx.animator.pose().staged.shots.iter().find(|shot| shot.camera == framed.camera);
        let Viewpoint { eye, rotation, .. } = own.map_or(framed.viewpoint, |shot| shot.viewpoint);
        let mut camera = crate::viewport::Camera::default();
        (camera.yaw, camera.pitch, _) = rotation.to_euler(EulerRot::YXZ);
        camera.target = eye - camera.rotation() * Vec3::Z * camera.distance;
        Some(Self {
            camera,
            site: scene.site_of(thing)?,
            to_parent: thing.parent.inverse(),
            carried: eye - thing.origin(),
            angles: thing.placement().rotation.filter(|_| !framed.is_aimed),
            keying: cx.animator.keying(),
            moves_from: framed.start.filter(|start| *start < cx.animator.time()),
        })
    }

    fn eye(&self) -> Vec3 {
        self.camera.target + self.camera.rotation() * Vec3::Z * self.camera.distance
    }

    fn write(&self, draft: &mut Draft) -> Option<()> {
        let position = self.to_parent.transform_point3(self.eye() - self.carried);
        self.set(draft, Property::Position, Literal::Vector(tidy((position * 1000.0).round() / 1000.0)))?;
        let Some(before) = self.angles else { return Some(()) };
        let turn = self.to_parent.to_scale_rotation_translation().1 * self.camera.rotation();
        self.set(draft, Property::Rotation, Literal::Rotation(Angles::from_quat(turn).near(before)))
    }

    /// Part-way through its shot, a camera that has no track gets one, which begins with the shot.
    fn set(&self, draft: &mut Draft, property: Property, value: Literal) -> Option<()> {
        let camera = draft.get::<Object>(&self.site)?.clone();
        if let Some((start, timeline)) = self.moves_from.zip(self.keying.timeline.as_ref())
            && self.keying.track_for(draft, &camera.id, &property).is_none()
        {
            let rest = camera.get(&property)?;
            let track = add_property_track(draft, timeline, Target::Object(camera.id), property.clone(), rest)?;
            keys::retime(draft, &[keys::site(&track, draft.get::<Track>(&track)?, 0)], |_| start)?;
        }
        self.keying.write(draft, &self.site, &property, value)
    }
}

/// Thirds, the safe area, and the camera's name.
pub fn guides(ui: &Ui, frame: Rect, camera: &str) {
    let (painter, faint) = (ui.painter(), Stroke::new(1.0, Color32::from_white_alpha(36)));
    for third in [1.0 / 3.0, 2.0 / 3.0] {
        let point = frame.lerp_inside(vec2(third, third));
        painter.vline(point.x, frame.y_range(), faint);
        painter.hline(frame.x_range(), point.y, faint);
    }
    painter.rect_stroke(frame.scale_from_center(SAFE), 0, faint, StrokeKind::Middle);
    let name = painter.layout_no_wrap(camera.into(), theme::small(), palette(ui).text);
    let plate = Align2::RIGHT_TOP.align_size_within_rect(name.size() + vec2(GAP, 4.0), frame.shrink(3.0));
    painter.rect_filled(plate, RADIUS, palette(ui).window.gamma_multiply(0.8));
    painter.galley(plate.center() - name.size() / 2.0, name, palette(ui).text);
    landmark(ui, ("frame", camera), frame, || format!("Frame of {camera}"));
}

fn frustum(ui: &Ui, lens: &Lens, framed: &Framed) {
    let own = framed.viewpoint.lens([ASPECT, 1.0].into());
    let rays = [[0.0, 0.0], [ASPECT, 0.0], [ASPECT, 1.0], [0.0, 1.0]].map(|corner| own.ray(corner.into()));
    let far = rays.map(|ray| ray.at(FRUSTUM / ray.direction.dot(own.forward())));
    let stroke = Stroke::new(1.0, palette(ui).kind(Kind::Level));
    polyline(ui, lens, far.into_iter().chain([far[0]]), stroke);
    for (ray, end) in rays.into_iter().zip(far) {
        polyline(ui, lens, [ray.origin, end], stroke);
    }
    if let Some(point) = lens.project(framed.viewpoint.eye) {
        landmark(ui, "frustum", Rect::from_center_size(point, vec2(2.0, 2.0)), || {
            format!("Frustum of {}", framed.camera)
        });
    }
}
