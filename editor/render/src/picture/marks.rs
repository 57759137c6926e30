//! Draws what only a designer sees: the grid, volumes, regions, links, spawn points, lights and cameras.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3};
use throughline_schemas::content::{Camera, LightKind, Look, NavLink, Volume, VolumeShape};

use super::{Finish, Form, Picture, Style, block, faded};
use crate::lens::facing;
use crate::scene::LINK_RADIUS;
use crate::{Body, Thing};

/// Of the rods that markers are made of, in metres.
const THIN: f32 = 0.025;
/// How far a marker shows the way that its light or camera points.
const AIM: f32 = 0.6;

impl Style<'_> {
    /// A volume's colour and how strongly it shows: faint while it is off, and lit while a player is in it.
    pub fn volume_look(&self, thing: &Thing) -> ([f32; 4], f32) {
        let authored = matches!(thing.body, Body::Volume(volume) if volume.enabled);
        match self.game.and_then(|game| game.volume_state(thing.id)).unwrap_or((authored, false)) {
            (_, true) => (self.colours.entered, 1.0),
            _ if thing.shaded => (self.colours.unreached, 1.0),
            (true, _) => (self.colours.volume, 1.0),
            (false, _) => (self.colours.volume, 0.35),
        }
    }
}

impl Picture {
    pub(super) fn grid(&mut self, style: &Style) {
        let lens = &self.lens;
        let (size, rotation, centre) = if lens.is_flat() {
            (Vec3::new(8000.0, 8000.0, 0.001), lens.rotation, lens.eye + lens.forward() * 1900.0)
        } else {
            (Vec3::new(4000.0, 0.001, 4000.0), Quat::IDENTITY, lens.eye.round().with_y(-0.03))
        };
        let place = Affine3A::from_scale_rotation_translation(size, rotation, centre);
        self.add(Form::Cube, place, faded(style.colours.wall, 0.22), Finish::GridOnly);
    }

    pub(super) fn mark(&mut self, thing: &Thing, style: &Style) {
        let colour = style.colours.mark;
        match &thing.body {
            Body::Volume(volume) => self.volume(thing, volume, style),
            Body::Link(link) => self.link(link, colour),
            Body::Door(_, doorway) => {
                if style.game.is_none() {
                    self.door_frame(doorway, faded(colour, 0.2), Finish::Flat);
                }
                self.lock(thing, style);
            }
            // In play, the rest would only be in the way.
            _ if style.game.is_some() => {}
            Body::Room(room) => self.region(thing.origin(), room.size.into(), colour),
            Body::Spawn => self.add_pawn(thing.origin(), 1.0, colour),
            Body::Object(object) => {
                let place = Affine3A::from_rotation_translation(facing(&thing.world), thing.origin());
                match object.look {
                    Look::Light(light) => self.bulb(&place, light.kind, faded(object.colour.0, 1.0)),
                    Look::Camera(camera) => self.frustum(&place, camera, colour),
                    _ => {}
                }
            }
        }
    }

    pub(super) fn lock(&mut self, thing: &Thing, style: &Style) {
        if let Body::Door(door, _) = &thing.body
            && style.game.and_then(|game| game.is_locked(&door.id)).unwrap_or(door.locked)
        {
            self.add(Form::Cube, thing.box_transform(), faded(style.colours.locked, 0.55), Finish::Lit);
        }
    }

    fn volume(&mut self, thing: &Thing, volume: &Volume, style: &Style) {
        let form = match volume.shape {
            VolumeShape::Box { .. } => Form::Cube,
            VolumeShape::Sphere { .. } => Form::Sphere,
            VolumeShape::Cylinder { .. } => Form::Cylinder,
        };
        if style.game.is_some_and(|game| game.is_filled(thing.id)) {
            self.add(form, thing.box_transform(), faded(style.colours.filled, 0.7), Finish::Lit);
        } else if !style.is_from_within {
            let (colour, strength) = style.volume_look(thing);
            self.add(form, thing.box_transform(), faded(colour, 0.11 * strength), Finish::Flat);
        }
    }

    fn rod(&mut self, from: Vec3, to: Vec3, thickness: f32, colour: [f32; 4]) {
        let Some(axis) = (to - from).try_normalize() else { return };
        let (size, turn) = (Vec3::new(thickness, from.distance(to), thickness), Quat::from_rotation_arc(Vec3::Y, axis));
        let place = Affine3A::from_scale_rotation_translation(size, turn, from.midpoint(to));
        self.add(Form::Cube, place, colour, Finish::Flat);
    }

    fn ring(&mut self, points: &[Vec3], colour: [f32; 4]) {
        for (index, point) in points.iter().enumerate() {
            self.rod(*point, points[(index + 1) % points.len()], THIN, colour);
        }
    }

    /// A wash over the floor, with a rim. It lies a little high, since the art's own floor is seldom quite flat.
    fn region(&mut self, centre: Vec3, size: Vec3, colour: [f32; 4]) {
        let centre = centre + Vec3::Y * 0.08;
        self.add(Form::Cube, block(centre, size.with_y(0.005)), faded(colour, 0.07), Finish::Flat);
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
        self.ring(&corners.map(|[x, z]| centre + size * Vec3::new(x, 0.0, z)), faded(colour, 0.6));
    }

    /// A disc at each end, and an arrow for each way that it can be taken.
    fn link(&mut self, link: &NavLink, colour: [f32; 4]) {
        let [from, to] = [link.position, link.to].map(|end| Vec3::from(end) + Vec3::Y * LINK_RADIUS);
        for end in [from, to] {
            let (foot, disc) = (end - Vec3::Y * LINK_RADIUS, Vec3::new(2.0 * LINK_RADIUS, 0.08, 2.0 * LINK_RADIUS));
            self.add(Form::Cylinder, block(foot, disc), colour, Finish::Flat);
            self.rod(foot, end, 2.0 * THIN, colour);
        }
        self.rod(from, to, 2.0 * THIN, colour);
        for (tail, tip) in [(from, to), (to, from)].into_iter().take(if link.two_way { 2 } else { 1 }) {
            let back = (tail - tip).normalize_or_zero() * 0.3;
            let side = back.cross(self.lens.towards(tip)).normalize_or_zero() * 0.16;
            for barb in [side, -side] {
                self.rod(tip + back / 2.0, tip + back * 1.5 + barb, 2.0 * THIN, colour);
            }
        }
    }

    fn bulb(&mut self, place: &Affine3A, kind: LightKind, colour: [f32; 4]) {
        self.add(Form::Sphere, *place * Affine3A::from_scale(Vec3::splat(0.18)), colour, Finish::Flat);
        let around = |step: usize| Quat::from_rotation_z(step as f32 * TAU / 8.0) * Vec3::X;
        match kind {
            LightKind::Point => {
                for ray in (0..8).map(|step| self.lens.rotation * around(step)).collect::<Vec<_>>() {
                    let centre = Vec3::from(place.translation);
                    self.rod(centre + ray * 0.14, centre + ray * 0.24, THIN, colour);
                }
            }
            LightKind::Spot { outer, .. } => {
                let (sine, cosine) = (outer as f32).to_radians().sin_cos();
                let rim: [Vec3; 8] =
                    std::array::from_fn(|step| place.transform_point3((around(step) * sine - Vec3::Z * cosine) * AIM));
                self.ring(&rim, colour);
                for point in rim.into_iter().step_by(2) {
                    self.rod(place.translation.into(), point, THIN, colour);
                }
            }
            LightKind::Directional => {
                for start in (0..8).step_by(2).map(|step| around(step) * 0.16) {
                    let end = start - Vec3::Z * AIM;
                    self.rod(place.transform_point3(start), place.transform_point3(end), THIN, colour);
                }
            }
        }
    }

    fn frustum(&mut self, place: &Affine3A, camera: Camera, colour: [f32; 4]) {
        // An orthographic camera's sides do not meet.
        let (half, taper) = match camera {
            Camera::Perspective { field_of_view } => {
                (((field_of_view as f32 / 2.0).to_radians().tan() * AIM).abs().min(0.4), 0.0)
            }
            Camera::Orthographic { .. } => (0.2, 1.0),
        };
        let corners = [[-1.5, -1.0], [1.5, -1.0], [1.5, 1.0], [-1.5, 1.0]].map(|[x, y]| Vec3::new(x, y, 0.0) * half);
        let far = corners.map(|corner| place.transform_point3(corner - Vec3::Z * AIM));
        let near = corners.map(|corner| place.transform_point3(corner * taper));
        self.ring(&far, colour);
        self.ring(&near, colour);
        for (from, to) in near.into_iter().zip(far) {
            self.rod(from, to, THIN, colour);
        }
        // A peak shows which way is up.
        let peak = place.transform_point3(Vec3::new(0.0, 1.6 * half, -AIM));
        self.ring(&[far[2].lerp(far[3], 0.3), peak, far[2].lerp(far[3], 0.7)], colour);
        let body = Affine3A::from_translation(Vec3::Z * 0.12) * Affine3A::from_scale(Vec3::new(0.14, 0.18, 0.24));
        self.add(Form::Cube, *place * body, colour, Finish::Flat);
    }
}
