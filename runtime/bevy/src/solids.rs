//! What stops bodies, hands and sight. Everything is found by rays, which a stretched or mirrored object does not trouble.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::Indices;
use bevy::prelude::*;
use parry3d::math::Vector;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;

/// An entity's triangles, which stop [`Walker`](crate::Walker)s while it is visible. A level's solids have one each, and
/// you can give one to an entity of your own.
#[derive(Component, Clone)]
#[require(Transform, Visibility)]
pub struct Collider(Arc<TriMesh>);

impl Collider {
    /// `None` for a mesh that has no triangles.
    pub fn of(mesh: &Mesh) -> Option<Self> {
        // Bevy lists only triangles that have indices, and it drops the indices of a file's mesh that has no normals.
        if mesh.try_indices_option().ok()?.is_none() {
            let in_order = Indices::U32((0..mesh.count_vertices() as u32).collect());
            return Self::of(&mesh.clone().with_inserted_indices(in_order));
        }
        let corners =
            Vec::from_iter(mesh.triangles().ok()?.flat_map(|it| it.vertices).map(|it| Vector::from_array(it.into())));
        let triangles = (0..corners.len() as u32 / 3).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect();
        Some(Self(Arc::new(TriMesh::new(corners, triangles).ok()?)))
    }
}

/// Every [`Collider`], as it was at the end of the last frame.
#[derive(SystemParam)]
pub struct Solids<'w, 's> {
    all: Query<'w, 's, (Entity, &'static Collider, &'static GlobalTransform, &'static InheritedVisibility)>,
}

/// The colliders around a point, ready for many rays.
#[derive(Clone)]
pub struct Nearby<'a>(Vec<Solid<'a>>);

#[derive(Clone, Copy)]
struct Solid<'a> {
    entity: Entity,
    mesh: &'a TriMesh,
    from_the_world: Affine3A,
    /// The corners of the box around it, in the world.
    low: Vec3,
    high: Vec3,
}

/// Where a ray met a collider.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// The one that has the collider.
    pub entity: Entity,
    /// In the level.
    pub point: Vec3,
    /// A unit vector, on the side that the ray came from.
    pub normal: Vec3,
}

impl Solids<'_, '_> {
    /// Those that may reach to within so many metres of a point.
    pub fn near(&self, point: Vec3, radius: f32) -> Nearby<'_> {
        let mut found = Vec::new();
        for (entity, Collider(mesh), place, _) in self.all.iter().filter(|(.., shown)| shown.get()) {
            let bounds = mesh.local_aabb();
            let (centre, half) = (Vec3::from(bounds.center().to_array()), Vec3::from(bounds.half_extents().to_array()));
            let (centre, half) = (place.transform_point(centre), place.affine().matrix3.abs() * half);
            if ((point - centre).abs() - half).max_element() <= radius && place.affine().matrix3.determinant() != 0.0 {
                found.push(Solid {
                    entity,
                    mesh,
                    from_the_world: place.affine().inverse(),
                    low: centre - half,
                    high: centre + half,
                });
            }
        }
        Nearby(found)
    }

    pub(crate) fn place(&self, entity: Entity) -> Option<Affine3A> {
        self.all.get(entity).ok().map(|(_, _, place, _)| place.affine())
    }
}

impl Nearby<'_> {
    /// Leaves out those that a test picks, such as the parts of what is being looked at.
    #[must_use]
    pub fn without(mut self, is_left_out: impl Fn(Entity) -> bool) -> Self {
        self.0.retain(|solid| !is_left_out(solid.entity));
        self
    }

    /// The first that lies between two points.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let (low, high, mut share, mut first) = (from.min(to), from.max(to), 1.0, None);
        for solid in self.0.iter().filter(|it| it.low.cmple(high).all() && it.high.cmpge(low).all()) {
            let [start, end] =
                [from, to].map(|it| Vector::from_array(solid.from_the_world.transform_point3(it).into()));
            if let Some(hit) = solid.mesh.cast_local_ray_and_get_normal(&Ray::new(start, end - start), share, false) {
                let normal =
                    (solid.from_the_world.matrix3.transpose() * Vec3::from(hit.normal.to_array())).normalize_or_zero();
                share = hit.time_of_impact;
                let normal = if normal.dot(to - from) > 0.0 { -normal } else { normal };
                first = Some(Hit { entity: solid.entity, point: from.lerp(to, share), normal });
            }
        }
        first
    }
}
