//! One of a level's things, with its place in the world.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use throughline_schemas::content::{Angles, Door, Look, NavLink, Room, Vector, Volume};
use throughline_schemas::id::Kind;
use throughline_world::Doorway;

use crate::Posed;
use crate::art::Shape;

pub enum Body<'a> {
    Room(&'a Room),
    Door(&'a Door, Doorway),
    Link(&'a NavLink),
    Spawn,
    Volume(&'a Volume),
    Object(Posed<'a>),
}

pub struct Thing<'a> {
    /// Its list in the level and its position there. What was spawned has none.
    pub(super) entry: Option<(&'static str, usize)>,
    pub id: &'a str,
    pub body: Body<'a>,
    pub parent: Affine3A,
    /// From its own axes, at its own origin, to the world.
    pub world: Affine3A,
    /// The centre and the size of the box around it, in its own axes.
    pub bounds: (Vec3, Vec3),
    pub hidden: bool,
    pub locked: bool,
    /// No playtest reached it, and that is being shown.
    pub shaded: bool,
    /// Its art, as it is posed.
    pub(crate) shape: Option<Arc<Shape>>,
    /// Its art is still being read.
    pub(crate) is_loading: bool,
    /// A room or a door that only names a place in the art.
    pub(crate) is_region: bool,
}

/// A thing's own transform, as far as it has one.
pub struct Placement {
    pub position: Vector,
    pub rotation: Option<Angles>,
    pub scale: Option<Vector>,
}

impl<'a> Thing<'a> {
    #[inline(always)]
    pub(super) fn new(entry: Option<(&'static str, usize)>, id: &'a str, body: Body<'a>, world: Affine3A) -> Self {
        Self {
            entry,
            id,
            body,
            parent: Affine3A::IDENTITY,
            world,
            bounds: (Vec3::ZERO, Vec3::ONE),
            hidden: false,
            locked: false,
            shaded: false,
            shape: None,
            is_loading: false,
            is_region: false,
        }
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        match self.body {
            Body::Room(_) => Kind::Room,
            Body::Door(..) => Kind::Door,
            Body::Link(_) => Kind::NavLink,
            Body::Spawn => Kind::SpawnPoint,
            Body::Volume(_) => Kind::Volume,
            Body::Object(_) => Kind::Object,
        }
    }

    /// An object's.
    #[inline]
    pub fn look(&self) -> Option<&Look> {
        if let Body::Object(object) = &self.body { Some(&object.look) } else { None }
    }

    #[inline]
    pub fn origin(&self) -> Vec3 {
        self.world.translation.into()
    }

    /// From a cube of one metre to the box around it.
    #[inline]
    pub fn box_transform(&self) -> Affine3A {
        self.world * Affine3A::from_translation(self.bounds.0) * Affine3A::from_scale(self.bounds.1)
    }

    pub fn corners(&self) -> [Vec3; 8] {
        corners(&self.box_transform())
    }

    /// Whether it has a body to see and to click. Groups and what is drawn on the screen have none.
    #[inline]
    pub fn is_solid(&self) -> bool {
        !self.hidden && !matches!(self.look(), Some(Look::Empty | Look::Title | Look::Fade | Look::Prefab(_)))
    }

    #[inline]
    pub fn is_on_screen(&self) -> bool {
        matches!(self.look(), Some(Look::Title | Look::Fade))
    }

    pub fn is_art(&self) -> bool {
        matches!(self.look(), Some(Look::Mesh(_) | Look::Model { .. }))
    }

    /// Whether it is one of the editor's own marks, which a player would not see.
    #[inline]
    pub fn is_mark(&self) -> bool {
        match &self.body {
            Body::Room(_) | Body::Door(..) => self.is_region,
            Body::Link(_) | Body::Spawn | Body::Volume(_) => true,
            Body::Object(object) => matches!(object.look, Look::Light(_) | Look::Camera(_)),
        }
    }

    /// The centre and the radius of a ball that holds it with room to spare.
    #[inline]
    pub fn ball(&self) -> (Vec3, f32) {
        (self.world.transform_point3(self.bounds.0), (self.world.matrix3.abs() * self.bounds.1.abs()).length())
    }

    /// The least and the greatest corner of the upright box around it, in the world.
    pub(crate) fn extent(&self) -> [Vec3; 2] {
        extent(&self.world, self.bounds)
    }

    pub fn placement(&self) -> Placement {
        match &self.body {
            Body::Object(it) => Placement { position: it.position, rotation: Some(it.rotation), scale: Some(it.scale) },
            Body::Volume(it) => Placement { position: it.position, rotation: Some(it.rotation), scale: None },
            _ => Placement { position: self.origin().into(), rotation: None, scale: None },
        }
    }
}

/// Those of a cube of one metre.
pub fn corners(place: &Affine3A) -> [Vec3; 8] {
    std::array::from_fn(|bits| {
        place.transform_point3(Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 })))
    })
}

pub fn extent(place: &Affine3A, (centre, size): (Vec3, Vec3)) -> [Vec3; 2] {
    throughline_world::bounds_at([centre - size.abs() / 2.0, centre + size.abs() / 2.0], place)
}
