//! What dragging a handle does, from the ray where it began to the ray where it is now. It needs no window.

use glam::{Affine3A, Quat, Vec3};
use throughline_document::Draft;
use throughline_document::edits::level::{push_face, scaled, tidy, translate};
use throughline_render::Placement;
use throughline_schemas::content::{Angles, Literal, NavLink, Object, Property, Vector, Volume};
use throughline_schemas::site::Site;

use super::walks::Reroute;
use crate::state::Keying;
use crate::viewport::Ray;

const TURN_STEP_DEGREES: f32 = 15.0;
const SCALE_STEP: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    /// Moves along a direction.
    Slide(Vec3),
    /// Moves in the plane that has this normal.
    Glide(Vec3),
    Turn(Vec3),
    /// Scales on those of its own axes that are 1, as the pointer goes along a direction.
    Stretch {
        axes: Vec3,
        along: Vec3,
    },
    /// Pushes out a face, given in the thing's own axes. `outward` is where one of its metres goes in the world.
    Face {
        face: Vec3,
        outward: Vec3,
    },
    /// Takes one end of a link, by its field, over the floor. That needs the scene, so it is no `Drag`.
    End(&'static str),
}

impl Grip {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Slide(_) | Self::Glide(_) | Self::End(_) => "Move",
            Self::Turn(_) => "Rotate",
            Self::Stretch { .. } => "Scale",
            Self::Face { .. } => "Resize",
        }
    }

    /// What it sets on each of that many objects. Several turn about their common middle, which moves them too.
    pub fn properties(self, objects: usize) -> &'static [Property] {
        match self {
            Self::Slide(_) | Self::Glide(_) => &[Property::Position],
            Self::Turn(_) if objects > 1 => &[Property::Position, Property::Rotation],
            Self::Turn(_) => &[Property::Rotation],
            Self::Stretch { .. } => &[Property::Scale],
            Self::Face { .. } | Self::End(_) => &[],
        }
    }
}

/// One of the things that are dragged, as it was shown when the drag began.
pub struct Subject {
    pub site: Site,
    pub parent: Affine3A,
    pub placement: Placement,
}

pub struct Drag {
    pub grip: Grip,
    pub anchor: Vec3,
    pub start: Ray,
    pub subjects: Vec<Subject>,
    pub keying: Keying,
    pub walks: Vec<Reroute>,
}

pub fn snap(value: f32, step: Option<f32>) -> f32 {
    step.map_or(value, |step| (value / step).round() * step)
}

impl Drag {
    /// With a grid, distances go in its steps, angles in steps of 15°, and scale in tenths.
    pub fn apply(&self, draft: &mut Draft, now: Ray, grid: Option<f32>) -> Option<()> {
        let reach = |axis: Vec3| Some((self.start.along_line(self.anchor, axis)?, now.along_line(self.anchor, axis)?));
        let in_plane = |normal| {
            Some((
                self.start.on_plane(self.anchor, normal)? - self.anchor,
                now.on_plane(self.anchor, normal)? - self.anchor,
            ))
        };
        self.subjects.iter().try_for_each(|subject| match self.grip {
            Grip::Slide(axis) => {
                reach(axis).and_then(|(from, to)| self.shift(draft, subject, axis * snap(to - from, grid)))
            }
            Grip::Glide(normal) => {
                in_plane(normal).and_then(|(from, to)| self.shift(draft, subject, (to - from).map(|it| snap(it, grid))))
            }
            Grip::Turn(axis) => {
                let (from, to) = in_plane(axis)?;
                let degrees = from.cross(to).dot(axis).atan2(from.dot(to)).to_degrees();
                self.turn(
                    draft,
                    subject,
                    Quat::from_axis_angle(axis, snap(degrees, grid.and(Some(TURN_STEP_DEGREES))).to_radians()),
                )
            }
            Grip::Stretch { axes, along } => {
                let (from, to) = reach(along)?;
                let factor =
                    Some(snap(to / from, grid.and(Some(SCALE_STEP)))).filter(|factor| factor.is_finite())?.max(0.01);
                self.stretch(draft, subject, Vec3::ONE + axes * (factor - 1.0))
            }
            Grip::Face { face, outward } => {
                let (from, to) = reach(outward.try_normalize()?)?;
                push_face(draft, &subject.site, face, snap((to - from) / outward.length(), grid))
            }
            Grip::End(_) => None,
        })?;
        for walk in &self.walks {
            walk.apply(draft);
        }
        Some(())
    }

    /// An object's transform may belong to a timeline. Anything else's is just a field.
    fn write(&self, draft: &mut Draft, site: &Site, property: &Property, value: Literal) -> Option<()> {
        match value {
            _ if draft.get::<Object>(site).is_some() => self.keying.write(draft, site, property, value),
            Literal::Vector(position) => draft.get_mut::<Vector>(&site.join("position")).map(|field| *field = position),
            Literal::Rotation(rotation) => {
                draft.get_mut::<Angles>(&site.join("rotation")).map(|field| *field = rotation)
            }
            _ => None,
        }
    }

    fn shift(&self, draft: &mut Draft, subject: &Subject, offset: Vec3) -> Option<()> {
        let position = Vec3::from(subject.placement.position) + subject.parent.inverse().transform_vector3(offset);
        match offset.length() {
            ..1e-5 => Some(()),
            _ if draft.get::<NavLink>(&subject.site).is_some() => translate(draft, &subject.site, offset),
            _ => self.write(
                draft,
                &subject.site,
                &Property::Position,
                Literal::Vector(tidy(position.is_finite().then_some(position)?)),
            ),
        }
    }

    fn turn(&self, draft: &mut Draft, subject: &Subject, turn: Quat) -> Option<()> {
        let offset = subject.parent.transform_point3(subject.placement.position.into()) - self.anchor;
        self.shift(draft, subject, turn * offset - offset)?;
        let Some(angles) = subject.placement.rotation.filter(|_| !turn.is_near_identity()) else { return Some(()) };
        let (_, parent, _) = subject.parent.to_scale_rotation_translation();
        let turned = Some(parent.inverse() * turn * parent * angles.quat()).filter(|turned| turned.is_finite())?;
        self.write(draft, &subject.site, &Property::Rotation, Literal::Rotation(Angles::from_quat(turned).near(angles)))
    }

    fn stretch(&self, draft: &mut Draft, subject: &Subject, factors: Vec3) -> Option<()> {
        if let Some(scale) = subject.placement.scale {
            return self.write(
                draft,
                &subject.site,
                &Property::Scale,
                Literal::Vector(tidy(Vec3::from(scale) * factors)),
            );
        }
        if let Some(volume) = draft.get_mut::<Volume>(&subject.site) {
            volume.shape = scaled(volume.shape, factors);
        }
        Some(())
    }
}
