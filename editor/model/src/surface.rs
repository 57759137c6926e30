//! Bare triangles, for rays and for walking on.

use std::sync::OnceLock;

use glam::{Affine3A, Vec3};
use parry3d::math::Vector;
use parry3d::query::{PointQuery, Ray, RayCast, RayIntersection};
use parry3d::shape::{FeatureId, TriMesh, Triangle};

use crate::Mesh;

#[derive(Debug, Default)]
pub struct Surface {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    bounds: [Vec3; 2],
    /// Built for the first question, since most surfaces are never asked one.
    tree: OnceLock<Option<TriMesh>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// In lengths of the ray's direction.
    pub distance: f32,
    /// Of unit length, on the side that the ray came from.
    pub normal: Vec3,
    /// The ray came from behind the triangle, where a one-sided material is not seen.
    pub is_back: bool,
}

impl Surface {
    /// Joins meshes, each in its place. A triangle that is not finite is left out.
    pub fn of<'a>(meshes: impl IntoIterator<Item = (&'a Mesh, Affine3A)>) -> Self {
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for (mesh, place) in meshes {
            let first = points.len() as u32;
            points.extend(mesh.vertices.iter().map(|vertex| place.transform_point3(vertex.position.into())));
            triangles.extend(mesh.indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(|it| first + it)));
        }
        Self::new(points, triangles)
    }

    pub fn new(points: Vec<Vec3>, mut triangles: Vec<[u32; 3]>) -> Self {
        triangles.retain(|corners| corners.iter().all(|it| points.get(*it as usize).is_some_and(|it| it.is_finite())));
        let corners = triangles.as_flattened().iter().map(|it| [points[*it as usize]; 2]);
        let bounds = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        Self { points, triangles, bounds, tree: OnceLock::new() }
    }

    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|corners| corners.map(|it| self.points[it as usize]))
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    fn tree(&self) -> Option<&TriMesh> {
        let points = || self.points.iter().map(|it| Vector::from(it.to_array())).collect();
        self.tree.get_or_init(|| TriMesh::new(points(), self.triangles.clone()).ok()).as_ref()
    }

    /// Where a ray first meets either side of a triangle, while the surface stands at `place`.
    pub fn cast(&self, place: &Affine3A, origin: Vec3, direction: Vec3, furthest: f32) -> Option<Hit> {
        cast(place, origin, direction, |ray| self.tree()?.cast_local_ray_and_get_normal(ray, furthest, false))
    }

    /// The same, for a surface that is asked only once, and so is not worth a tree.
    pub(crate) fn cast_once(&self, place: &Affine3A, origin: Vec3, direction: Vec3, furthest: f32) -> Option<Hit> {
        cast(place, origin, direction, |ray| {
            let hits = self.triangles().filter_map(|corners| {
                let [a, b, c] = corners.map(|it| Vector::from(it.to_array()));
                Triangle::new(a, b, c).cast_local_ray_and_get_normal(ray, furthest, false)
            });
            hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))
        })
    }

    /// Does now what the first question would otherwise wait for.
    pub(crate) fn prepare(&self) {
        self.tree();
    }

    /// Its point that is nearest to another. Under an uneven scale, that is one of the nearer.
    pub fn nearest(&self, place: &Affine3A, point: Vec3) -> Option<Vec3> {
        let local = place.inverse().transform_point3(point);
        let tree = self.tree().filter(|_| local.is_finite())?;
        Some(place.transform_point3(tree.project_local_point(local.to_array().into(), false).point.to_array().into()))
    }
}

/// Asks `within` about the ray as it is in a surface's own axes.
fn cast(
    place: &Affine3A,
    origin: Vec3,
    direction: Vec3,
    within: impl FnOnce(&Ray) -> Option<RayIntersection>,
) -> Option<Hit> {
    let inverse = place.inverse();
    if !inverse.is_finite() {
        return None;
    }
    let hit = within(&Ray::new(
        inverse.transform_point3(origin).to_array().into(),
        inverse.transform_vector3(direction).to_array().into(),
    ))?;
    let normal = (inverse.matrix3.transpose() * Vec3::from(hit.normal.to_array())).normalize_or(Vec3::Y);
    Some(Hit {
        distance: hit.time_of_impact,
        normal: if normal.dot(direction) > 0.0 { -normal } else { normal },
        is_back: hit.feature == FeatureId::Face(1),
    })
}
