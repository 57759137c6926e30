//! The solid shapes that stand for a level's things.

use egui::Color32;
use glam::{Affine3A, Vec3, Vec4};
use throughline_schemas::content::{Look, Room, VolumeShape};
use throughline_schemas::id::Kind;
use throughline_stage::{DOOR_HEIGHT, Doorway, PLAYER_HEIGHT};

use super::camera::Lens;
use super::render::{Figure, Finish, Form, in_drawing_order};
use super::scene::{Body, Scene, Thing};
use crate::preview::{Aim, Preview};
use crate::theme::Palette;
use throughline_runtime::internal::Canvas;

const WALL_THICKNESS: f32 = 0.12;
/// From above, walls are solid only this high, so that they never hide a room.
const SILL: f32 = 0.45;

fn tinted(colour: Color32, alpha: f32) -> [f32; 4] {
    let [red, green, blue, _] = colour.to_normalized_gamma_f32();
    [red, green, blue, alpha]
}

/// A box that stands on a point.
fn block(foot: Vec3, size: Vec3) -> Affine3A {
    Affine3A::from_translation(foot + Vec3::Y * size.y / 2.0) * Affine3A::from_scale(size)
}

pub struct Figures<'a> {
    pub palette: &'a Palette,
    pub lens: &'a Lens,
    pub preview: Option<&'a Preview>,
    /// What the colours of lit things are multiplied by.
    pub light: Vec4,
    pub list: Vec<Figure>,
}

impl Figures<'_> {
    fn add(&mut self, form: Form, transform: Affine3A, colour: [f32; 4], finish: Finish) {
        let colour = if matches!(finish, Finish::Lit | Finish::Floor) {
            (Vec4::from(colour) * self.light).into()
        } else {
            colour
        };
        self.list.push(Figure { form, transform, colour, finish });
    }

    fn is_from_within(&self) -> bool {
        self.preview.is_some_and(|preview| preview.gaze.is_some())
    }

    pub fn of(mut self, scene: &Scene) -> Vec<Figure> {
        let ground = Affine3A::from_translation(self.lens.eye.with_y(-0.03).round().with_y(-0.03))
            * Affine3A::from_scale(Vec3::new(4000.0, 0.001, 4000.0));
        let backdrop = Affine3A::from_scale_rotation_translation(
            Vec3::new(8000.0, 8000.0, 0.001),
            self.lens.rotation,
            self.lens.eye + self.lens.forward() * 1900.0,
        );
        self.add(
            Form::Cube,
            if self.lens.is_flat() { backdrop } else { ground },
            tinted(self.palette.wall, 0.22),
            Finish::GridOnly,
        );

        let doorways = scene
            .things
            .iter()
            .filter_map(|thing| if let Body::Door(_, doorway) = thing.body { Some(doorway) } else { None });
        let doorways: Vec<_> = doorways.collect();
        let lens = self.lens;
        // A mesh or a door's frame can reach a little past its bounds.
        let is_seen = |(centre, radius): (Vec3, f32)| lens.may_see((centre, radius + 1.0));
        for thing in scene.things.iter().filter(|thing| is_seen(thing.ball()) && thing.is_solid()) {
            self.thing(thing, &doorways);
        }
        if let Some(preview) = self.preview {
            let stage = preview.recording.stage();
            for (player, feet) in
                stage.players().filter(|(player, _)| preview.gaze.is_none() || Some(*player) != stage.current())
            {
                let colour = if Some(player) == stage.current() { self.palette.running } else { self.palette.weak };
                self.pawn(feet, PLAYER_HEIGHT, tinted(preview.colour_of(player).unwrap_or(colour), 1.0));
            }
        }
        in_drawing_order(&self.list, lens)
    }

    fn thing(&mut self, thing: &Thing, doorways: &[Doorway]) {
        let hue = self.palette.kind(thing.kind());
        match &thing.body {
            Body::Room(room) => self.room(room, doorways),
            Body::Door(door, doorway) => {
                let locked =
                    self.preview.and_then(|preview| preview.session().is_locked(&door.id)).unwrap_or(door.locked);
                self.door(thing, doorway, locked);
            }
            Body::Spawn if self.preview.is_none() => self.pawn(thing.origin(), 1.0, tinted(hue, 1.0)),
            Body::Spawn => {}
            Body::Volume(volume) => {
                let form = match volume.shape {
                    VolumeShape::Box { .. } => Form::Cube,
                    VolumeShape::Sphere { .. } => Form::Sphere,
                    VolumeShape::Cylinder { .. } => Form::Cylinder,
                };
                let (colour, strength) = volume_look(self.palette, self.preview, thing);
                if self.preview.is_some_and(|preview| preview.is_filled(thing.id)) {
                    self.add(form, thing.box_transform(), tinted(self.palette.kind(Kind::Minigame), 0.7), Finish::Lit);
                } else if !self.is_from_within() {
                    self.add(form, thing.box_transform(), tinted(colour, 0.11 * strength), Finish::Flat);
                }
            }
            Body::Object(object) => {
                let form = match object.look {
                    Look::Sphere => Form::Sphere,
                    Look::Cylinder => Form::Cylinder,
                    Look::Mesh(mesh) => Form::Model(mesh),
                    _ => Form::Cube,
                };
                self.paint_marks(thing);
                let [red, green, blue, alpha] =
                    if thing.shaded { tinted(self.palette.canvas, 0.8) } else { object.colour.0 };
                self.add(
                    form,
                    thing.world,
                    [red, green, blue, alpha * (1.0 - object.transparency as f32).clamp(0.0, 1.0)],
                    Finish::Lit,
                );
            }
        }
    }

    /// The plain stand-in for paint: a slab through the surface for each run of painted cells.
    fn paint_marks(&mut self, thing: &Thing) -> Option<()> {
        let session =
            self.preview.filter(|_| matches!(&thing.body, Body::Object(it) if it.surface.is_some()))?.session();
        let canvas = session.logic().canvas(session.program().compiled().find(thing.id)?)?;
        let ([u, v], cell) = (Aim::surface_axes(&thing.world).map(|axis| Vec3::AXES[axis]), 1.0 / Canvas::SIDE as f32);
        let columns: Vec<_> = (0..Canvas::SIDE).collect();
        for row in 0..Canvas::SIDE {
            let runs = columns.chunk_by(|a, b| canvas.is_painted(*a, row) == canvas.is_painted(*b, row));
            for run in runs.filter(|run| canvas.is_painted(run[0], row)) {
                let (length, up) = (run.len() as f32 * cell, (row as f32 + 0.5) * cell);
                let centre = u * (run[0] as f32 * cell + length / 2.0 - 0.5) + v * (up - 0.5);
                let slab = Affine3A::from_translation(centre)
                    * Affine3A::from_scale(u * length + v * cell + (1.0 - u - v) * 1.1);
                self.add(Form::Cube, thing.world * slab, tinted(self.palette.kind(Kind::Quest), 1.0), Finish::Lit);
            }
        }
        Some(())
    }

    fn pawn(&mut self, feet: Vec3, height: f32, colour: [f32; 4]) {
        self.add(Form::Cylinder, block(feet, Vec3::new(0.27, 0.72, 0.27) * height), colour, Finish::Lit);
        self.add(Form::Sphere, block(feet + Vec3::Y * 0.75 * height, Vec3::splat(0.25 * height)), colour, Finish::Lit);
    }

    fn door(&mut self, thing: &Thing, doorway: &Doorway, locked: bool) {
        let (side, frame) = (Vec3::Y.cross(doorway.facing).abs(), tinted(self.palette.wall, 1.0));
        for post in [-0.5, 0.5] {
            self.add(
                Form::Cube,
                block(doorway.position + side * doorway.width * post, Vec3::new(0.16, DOOR_HEIGHT, 0.16)),
                frame,
                Finish::Lit,
            );
        }
        let lintel = Vec3::splat(0.16) + side * doorway.width;
        self.add(Form::Cube, block(doorway.position + Vec3::Y * DOOR_HEIGHT, lintel), frame, Finish::Lit);
        if locked {
            self.add(Form::Cube, thing.box_transform(), tinted(self.palette.error, 0.55), Finish::Lit);
        }
    }

    fn room(&mut self, room: &Room, doorways: &[Doorway]) {
        let (centre, size) = (Vec3::from(room.position), Vec3::from(room.size));
        self.add(
            Form::Cube,
            block(centre - Vec3::Y * 0.1, size.with_y(0.1)),
            tinted(self.palette.floor, 1.0),
            Finish::Floor,
        );
        let from_within = self.is_from_within();
        for outward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let (middle, along) = (centre + outward * (size - WALL_THICKNESS) / 2.0, Vec3::Y.cross(outward).abs());
            let half = size.dot(along) / 2.0;
            let is_on_wall = |it: &&Doorway| {
                let offset = it.position - middle;
                it.facing.dot(outward) != 0.0
                    && offset.dot(outward).abs() < 0.6
                    && offset.dot(along).abs() < half
                    && offset.y.abs() < 1.0
            };
            let gap = |it: &Doorway| [-0.5, 0.5].map(|edge| (it.position - middle).dot(along) + edge * it.width);
            let mut gaps: Vec<_> = doorways.iter().filter(is_on_wall).map(gap).collect();
            gaps.sort_by(|a, b| a[0].total_cmp(&b[0]));

            let is_behind = self.lens.ray(self.lens.project(middle).unwrap_or_default()).direction.dot(outward) > 0.01;
            let mut from = -half;
            for [to, next] in gaps.into_iter().chain([[half, half]]) {
                let (foot, footprint) =
                    (middle + along * (from + to) / 2.0, along * (to - from).max(0.0) + outward.abs() * WALL_THICKNESS);
                let solid = if from_within { size.y } else { SILL.min(size.y) };
                self.add(Form::Cube, block(foot, footprint.with_y(solid)), tinted(self.palette.wall, 1.0), Finish::Lit);
                if is_behind && solid < size.y {
                    self.add(
                        Form::Cube,
                        block(foot + Vec3::Y * solid, footprint.with_y(size.y - solid)),
                        tinted(self.palette.wall, 0.1),
                        Finish::Flat,
                    );
                }
                if from_within && size.y > DOOR_HEIGHT {
                    let (head, span) = (
                        middle + along * to.midpoint(next) + Vec3::Y * DOOR_HEIGHT,
                        along * (next - to) + outward.abs() * WALL_THICKNESS,
                    );
                    self.add(
                        Form::Cube,
                        block(head, span.with_y(size.y - DOOR_HEIGHT)),
                        tinted(self.palette.wall, 1.0),
                        Finish::Lit,
                    );
                }
                from = from.max(next);
            }
        }
    }
}

/// A volume's colour and how strongly it shows: faint while it is off, and lit while a player is in it.
pub fn volume_look(palette: &Palette, preview: Option<&Preview>, thing: &Thing) -> (Color32, f32) {
    let authored = matches!(thing.body, Body::Volume(volume) if volume.enabled);
    match preview.and_then(|preview| preview.volume_state(thing.id)).unwrap_or((authored, false)) {
        (_, true) => (palette.running, 1.0),
        _ if thing.shaded => (palette.weak, 1.0),
        (true, _) => (palette.kind(Kind::Volume), 1.0),
        (false, _) => (palette.kind(Kind::Volume), 0.35),
    }
}
