//! What a ray hits in a scene. Art is hit by its triangles, as it is posed.

use glam::{Affine3A, Vec3};
use throughline_model::Assembly;
use throughline_runtime::internal::Solid;
use throughline_schemas::content::{Look, NavLink, Vector, VolumeShape};
use throughline_schemas::id::Kind;

use super::{Body, LINK_RADIUS, Scene, Thing};
use crate::{ArtFile, Form, Ray};

/// A ray grazes an object that is no larger than `SMALL` if it passes within `GRAZE` of its box. Both are in metres.
const SMALL: f32 = 2.0;
const GRAZE: f32 = 0.15;

/// A point on a surface.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub point: Vec3,
    /// Of unit length, on the side that it was seen from.
    pub normal: Vec3,
}

impl Thing<'_> {
    /// How far along a ray it is hit, and the normal there, for what has a surface. A room is hit on its floor alone.
    fn hit(&self, ray: &Ray) -> Option<(f32, Vec3)> {
        // Nearly everything is far from the ray, which a ball around it shows at a fraction of the cost.
        let (centre, radius) = self.ball();
        if (centre - ray.origin).cross(ray.direction).length_squared()
            > radius * radius * ray.direction.length_squared()
        {
            return None;
        }
        let (shape, world) = match &self.body {
            _ if !self.is_solid() || self.is_loading => return None,
            Body::Object(object) if !self.is_mark() => return self.hit_surface(&object.look, ray),
            Body::Link(link) => return Some((hit_link(link, ray)?, Vec3::Y)),
            Body::Volume(volume) => (volume.shape, self.world),
            Body::Room(_) => (VolumeShape::Box { size: self.bounds.1.with_y(0.05).into() }, self.world),
            _ => (VolumeShape::Box { size: Vector::ONE }, self.box_transform()),
        };
        let (enter, exit) = Solid::new(shape, world).crossing(ray.origin, ray.at(1.0))?;
        (exit > 0.0).then_some((if enter > 0.0 { enter } else { exit }, Vec3::Y))
    }

    fn graze(&self, ray: &Ray) -> Option<f32> {
        let (centre, radius) = self.ball();
        if (centre - ray.origin).cross(ray.direction).length() > (radius + 2.0 * GRAZE) * ray.direction.length() {
            return None;
        }
        let [low, high] = self.extent();
        let around = VolumeShape::Box { size: (high - low + 2.0 * GRAZE).into() };
        let (enter, _) = Solid::new(around, Affine3A::from_translation(centre)).crossing(ray.origin, ray.at(1.0))?;
        (enter > 0.0 && (high - low).max_element() <= SMALL).then_some(enter)
    }

    fn hit_surface(&self, look: &Look, ray: &Ray) -> Option<(f32, Vec3)> {
        let cast = |file: &ArtFile, assembly| file.gltf.cast(assembly, &self.world, ray.origin, ray.direction);
        let hit = match &self.shape {
            Some(shape) => cast(&shape.file, &shape.assembly)?,
            None => cast(ArtFile::built_in(), &Assembly::of_mesh(Form::of(look) as usize))?,
        };
        Some((hit.distance, hit.normal))
    }

    /// Whether things can be put on it.
    fn is_surface(&self) -> bool {
        match &self.body {
            Body::Object(object) => !self.is_mark() && object.transparency < 1.0,
            Body::Room(room) => room.solid,
            _ => false,
        }
    }
}

fn hit_link(link: &NavLink, ray: &Ray) -> Option<f32> {
    let [from, to] = [link.position, link.to].map(|end| Vec3::from(end) + Vec3::Y * LINK_RADIUS);
    let axis = (to - from).normalize_or_zero();
    let along = ray.along_line(from, axis).unwrap_or_default().min(from.distance(to)).max(0.0);
    let targets = [(from, 1.4 * LINK_RADIUS), (to, 1.4 * LINK_RADIUS), (from + axis * along, 0.6 * LINK_RADIUS)];
    let hits = targets.into_iter().filter_map(|(point, radius)| {
        let distance = (point - ray.origin).dot(ray.direction);
        (distance > 0.0 && ray.at(distance).distance(point) < radius).then_some(distance - radius)
    });
    hits.reduce(f32::min)
}

impl<'a> Scene<'a> {
    /// Everything that a ray hits below the cut, with how far along it that is and the normal there.
    fn hits(&self, ray: &Ray) -> impl Iterator<Item = (&Thing<'a>, f32, Vec3)> {
        let cut = self.cut.unwrap_or(f32::INFINITY);
        let is_coming_down = ray.origin.y > cut && ray.direction.y < 0.0;
        let skipped = if is_coming_down { (cut - ray.origin.y) / ray.direction.y } else { 0.0 };
        let rest = Ray { origin: ray.at(skipped), ..*ray };
        self.things.iter().filter_map(move |thing| {
            let (distance, normal) = thing.hit(&rest)?;
            (rest.at(distance).y <= cut + 1e-3).then_some((thing, skipped + distance, normal))
        })
    }

    /// All that a ray hits and that can be picked, nearest first, except that rooms come last.
    pub fn under(&self, ray: &Ray) -> Vec<(&Thing<'a>, f32)> {
        let hits = self.hits(ray).filter(|(thing, ..)| !thing.locked);
        let mut hits = Vec::from_iter(hits.map(|(thing, distance, _)| (thing, distance)));
        hits.sort_by(|(a, near), (b, far)| {
            (a.kind() == Kind::Room).cmp(&(b.kind() == Kind::Room)).then(near.total_cmp(far))
        });
        hits
    }

    /// The small objects that a ray passes through or just beside, nearest first, with how far along it they are.
    pub fn grazed(&self, ray: &Ray) -> Vec<(&Thing<'a>, f32)> {
        let objects = self.things.iter().filter(|it| it.kind() == Kind::Object && it.is_solid() && !it.is_mark());
        let mut found = Vec::from_iter(objects.filter_map(|thing| Some((thing, thing.graze(ray)?))));
        found.retain(|(_, distance)| self.cut.is_none_or(|cut| ray.at(*distance).y <= cut));
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found
    }

    /// Whether art that is outside a thing hides its middle, along a ray through that.
    pub fn is_behind_art(&self, thing: &Thing, ray: &Ray) -> bool {
        let place = thing.box_transform();
        let middle = (Vec3::from(place.translation) - ray.origin).dot(ray.direction);
        let is_outside = |point| place.inverse().transform_point3(point).abs().max_element() > 0.5;
        self.hits(ray).any(|(other, distance, _)| other.is_art() && distance < middle && is_outside(ray.at(distance)))
    }

    /// Where a ray meets the nearest object or room's floor that is not skipped, or else the ground.
    pub fn surface_under(&self, ray: &Ray, skip: impl Fn(&Thing) -> bool) -> Option<Spot> {
        let surfaces = self.hits(ray).filter(|(thing, ..)| thing.is_surface() && !skip(thing));
        let floor = match surfaces.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((thing, ..)) if thing.kind() == Kind::Room => thing.origin(),
            Some((_, distance, normal)) => return Some(Spot { point: ray.at(distance), normal }),
            None => Vec3::ZERO,
        };
        Some(Spot { point: ray.on_plane(floor, Vec3::Y)?.with_y(floor.y), normal: Vec3::Y })
    }
}
