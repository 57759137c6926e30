//! From where on the floor an object can be handled.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use throughline_model::Surface;
use throughline_runtime::internal::{Compiled, Ix};
use throughline_schemas::content::Object;

use crate::layout::bounds_at;
use crate::{Barrier, DOOR_HEIGHT, Floor, Footing, Sight, World};

const UNIT_CUBE: [Vec3; 2] = [Vec3::splat(-0.5), Vec3::splat(0.5)];

/// Something to reach for.
#[derive(Clone, Debug)]
pub struct Target {
    /// Neither this object nor any below it is in the way.
    object: Ix<Object>,
    /// The art of the part that is aimed at and of those below it. With none, it is a unit cube.
    art: Vec<(Arc<Surface>, Affine3A)>,
    place: Affine3A,
    pub reach: f32,
}

impl World {
    /// How far an object's origin is above its lowest point. What was spawned is taken for a unit cube.
    pub fn rise(&self, object: Option<Ix<Object>>, place: &Affine3A) -> f32 {
        let bounds = object.and_then(|it| self.layout.shapes.get(&it)).map_or(UNIT_CUBE, |shape| shape.0.bounds());
        -bounds_at(bounds, &Affine3A { translation: Default::default(), ..*place })[0].y
    }

    /// A `part` of the `object` that answers for it. `place` says where each object is.
    pub fn target(
        &self,
        program: &Compiled,
        part: Ix<Object>,
        object: Ix<Object>,
        place: impl Fn(Ix<Object>) -> Affine3A,
    ) -> Target {
        let (mut art, mut parts) = (Vec::new(), vec![part]);
        while let Some(part) = parts.pop().filter(|_| !self.layout.shapes.is_empty()) {
            art.extend(self.layout.shapes.get(&part).map(|shape| (shape.0.clone(), place(part))));
            parts.extend(&program.levels.objects[part].children);
        }
        Target { object, art, place: place(part), reach: program.levels.objects[object].content.reach as f32 }
    }

    /// The doors and the poses of movers that are in a box, each with the sight in which it alone is up.
    pub fn barriers_within(&self, [min, max]: [Vec3; 2]) -> Vec<(Barrier, Sight)> {
        let (overlaps, mut barriers) =
            (|[low, high]: [Vec3; 2]| low.cmple(max).all() && high.cmpge(min).all(), Vec::new());
        for door in &self.layout.doors {
            let (barrier, size) = (Barrier::Door(door.index), door.doorway.width.max(DOOR_HEIGHT));
            if overlaps([door.doorway.position - size, door.doorway.position + size]) {
                barriers.push((barrier, self.sight(&[], &|other| other == barrier)));
            }
        }
        for (index, mover) in self.layout.movers.all.iter().enumerate() {
            for (place, pose) in mover.poses.iter().zip(0..) {
                if place.is_some_and(|place| mover.bounds(&place).any(overlaps)) {
                    let places = [vec![None; index], vec![*place]].concat();
                    barriers.push((Barrier::Pose { mover: index as u32, pose }, self.sight(&places, &|_| false)));
                }
            }
        }
        barriers
    }
}

/// For each patch, its nearest spot, if the point would be beside someone who stood there.
fn spots_near(floor: &Floor, point: Vec3, within: f32) -> impl Iterator<Item = Footing> {
    let (body, patches) = (floor.body(), floor.patches_in([point.xz() - within, point.xz() + within]));
    patches.into_iter().map(move |(patch, _)| floor.footing(patch, point.xz())).filter(move |spot| {
        (-body.step..=body.height).contains(&(point.y - spot.position.y))
            && spot.position.xz().distance(point.xz()) <= within
    })
}

impl Sight {
    /// The spots within a distance of a point, seen from above, from which it is in sight.
    pub fn spots_around(&self, floor: &Floor, point: Vec3, within: f32) -> Vec<Footing> {
        let is_in_sight = |spot: &Footing| self.obstacles(floor.body().middle(spot.position), point) == 0;
        spots_near(floor, point, within).filter(is_in_sight).collect()
    }

    /// The spots beside the solid that a point is in, for whoever is sent to a point where nobody can stand.
    pub fn spots_beside(&self, floor: &Floor, point: Vec3) -> Vec<Footing> {
        let is_beside = |spot: &Footing| {
            // A line to what is behind a solid goes through two of its sides.
            let from = floor.body().middle(spot.position);
            self.cast(from, point)
                .zip(self.cast(point, from))
                .is_some_and(|(near, far)| near.distance + far.distance > 0.99)
        };
        spots_near(floor, point, floor.body().radius * 4.0).filter(is_beside).collect()
    }
}

impl Target {
    /// Just one point of it.
    #[must_use]
    pub fn at(&self, point: Vec3) -> Self {
        Self { art: Vec::new(), place: Affine3A::from_translation(point) * Affine3A::from_scale(Vec3::ZERO), ..*self }
    }

    pub fn origin(&self) -> Vec3 {
        self.place.translation.into()
    }

    /// The box around all that is within its reach.
    pub fn surroundings(&self) -> [Vec3; 2] {
        let boxes = self.art.iter().map(|(surface, place)| bounds_at(surface.bounds(), place));
        let around = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let [min, max] = around.unwrap_or_else(|| bounds_at(UNIT_CUBE, &self.place));
        [min - self.reach, max + self.reach]
    }

    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let on_cube = || {
            let local = self.place.inverse().transform_point3(point);
            local.is_finite().then(|| self.place.transform_point3(local.clamp(UNIT_CUBE[0], UNIT_CUBE[1])))
        };
        let on_art = self.art.iter().filter_map(|(surface, place)| surface.nearest(place, point));
        on_art.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).or_else(on_cube).unwrap_or(self.origin())
    }

    /// Whether it is within reach unless something is in the way.
    pub fn is_near(&self, floor: &Floor, from: Footing) -> bool {
        let middle = floor.body().middle(from.position);
        middle.distance(self.nearest(middle)) <= self.reach
    }

    /// Whether someone who stands on a spot can touch it, with nothing between.
    pub fn is_in_reach(&self, floor: &Floor, sight: &Sight, from: Footing) -> bool {
        let (middle, eyes) = (floor.body().middle(from.position), floor.body().eyes(from.position));
        if !self.is_near(floor, from) {
            return false;
        }
        let at = self.nearest(middle);
        // What is set into a room's wall, or hangs just outside it, is handled from within.
        let room = |footing: Footing| footing.patch.and_then(|patch| floor[patch].room());
        let is_in_the_room = || room(from).is_some() && room(floor.nearest(at)) == room(from);
        let sight = sight.towards(at, Some(self.object));
        [middle, eyes].into_iter().any(|from| {
            sight.is_clear_of_solids(from, at) && (sight.walls(from, at).next().is_none() || is_in_the_room())
        })
    }

    /// For each patch from which it can be reached, a spot to stand on. The nearest to it comes first.
    pub fn stances(&self, floor: &Floor, sight: &Sight) -> Vec<Footing> {
        let ([min, max], mut stances) = (self.surroundings(), Vec::new());
        for (id, patch) in floor.patches_in([min.xz(), max.xz()]) {
            let middle_at = |spot: Vec2| floor.body().middle(patch.nearest(spot));
            let nearest = self.nearest(middle_at(min.xz().midpoint(max.xz()))).xz();
            // Something may be in the way of the nearest spot, and not of one a little aside.
            let asides = [0.0, 0.35, 0.7]
                .into_iter()
                .flat_map(|it| [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|way| way * it));
            let mut spots = asides.skip(3).map(|aside| floor.footing(id, nearest + aside * self.reach));
            let is_level_with_it = |spot: &Footing| (min.y..=max.y).contains(&floor.body().middle(spot.position).y);
            stances.extend(spots.find(|spot| is_level_with_it(spot) && self.is_in_reach(floor, sight, *spot)));
        }
        let distance = |stance: &Footing| stance.position.distance(self.origin());
        stances.sort_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.patch.cmp(&b.patch)));
        stances
    }
}
