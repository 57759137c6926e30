//! The handles on what is selected: where they are on the screen, which one is under the pointer, and their look.

use std::f32::consts::TAU;

use egui::{Color32, Pos2, Rect, Shape, Stroke, Ui, vec2};
use glam::Vec3;
use throughline_render::{Body, Thing};

use super::drag::Grip;
use crate::state::{Mode, Tools};
use crate::theme::palette;
use crate::viewport::Lens;
use crate::widgets::{distance_to_segment, landmark};

/// Points on the screen.
const ARM: f32 = 72.0;
const REACH: f32 = 8.0;
const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

pub struct Handle {
    pub grip: Grip,
    /// Where the drag is measured from.
    pub anchor: Vec3,
    /// It can be grabbed anywhere along this. The last point is its knob.
    line: Vec<Pos2>,
    axis: Option<usize>,
}

pub fn pivot(selected: &[&Thing]) -> Vec3 {
    selected.iter().map(|thing| thing.origin()).sum::<Vec3>() / selected.len().max(1) as f32
}

pub fn handles(selected: &[&Thing], tools: &Tools, lens: &Lens) -> Vec<Handle> {
    let mode = tools.mode;
    let (Some(first), pivot) = (selected.first(), pivot(selected)) else { return Vec::new() };
    let arm = lens.metres_per_point(pivot) * ARM;
    let mut handles = Vec::new();
    let mut add = |grip, anchor, axis, points: Vec<Vec3>| {
        let line = points.into_iter().map(|point| lens.project(point)).collect::<Option<_>>();
        handles.extend(line.map(|line| Handle { grip, anchor, line, axis }));
    };
    // A handle that points at the eye cannot be dragged along.
    let is_across =
        |direction: Vec3| direction.dot(lens.ray(lens.project(pivot).unwrap_or_default()).direction).abs() < 0.985;
    let own_axis = |axis: usize| first.world.transform_vector3(Vec3::AXES[axis]).normalize_or_zero();

    if let ([_], Body::Volume(_) | Body::Room(_), false) = (selected, &first.body, mode == Mode::Rotate) {
        for (axis, sign) in
            (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).filter(|(axis, _)| is_across(own_axis(*axis)))
        {
            let face = Vec3::AXES[axis] * sign;
            let middle = first.box_transform().transform_point3(face / 2.0);
            add(Grip::Face { face, outward: first.world.transform_vector3(face) }, middle, Some(axis), vec![middle]);
        }
    }
    if let ([_], Body::Link(link)) = (selected, &first.body) {
        for (field, end) in [("position", link.position), ("to", link.to)] {
            add(Grip::End(field), end.into(), None, vec![end.into()]);
        }
    }
    let turns = selected.len() > 1 || first.placement().rotation.is_some();
    let scales = selected.iter().any(|thing| matches!(thing.body, Body::Object(_) | Body::Volume(_)));
    for (axis, unit) in Vec3::AXES.into_iter().enumerate() {
        let direction = if tools.local_axes { own_axis(axis).normalize_or(unit) } else { unit };
        let arm_along = |direction: Vec3| vec![pivot + direction * arm * 0.15, pivot + direction * arm];
        match mode {
            Mode::Move if is_across(direction) => add(Grip::Slide(direction), pivot, Some(axis), arm_along(direction)),
            Mode::Scale if scales && is_across(own_axis(axis)) => {
                add(Grip::Stretch { axes: unit, along: own_axis(axis) }, pivot, Some(axis), arm_along(own_axis(axis)));
            }
            Mode::Rotate if turns && direction.dot(lens.forward()).abs() > 0.05 => {
                let (u, v) = direction.any_orthonormal_pair();
                let ring = (0..=48)
                    .map(|step| (step as f32 / 48.0 + 0.125) * TAU)
                    .map(|angle| pivot + (u * angle.cos() + v * angle.sin()) * arm);
                add(Grip::Turn(direction), pivot, Some(axis), ring.collect());
            }
            _ => {}
        }
    }
    if mode == Mode::Scale && scales {
        let along = lens.rotation * Vec3::new(1.0, 1.0, 0.0).normalize();
        add(Grip::Stretch { axes: Vec3::ONE, along }, pivot - along * arm, None, vec![pivot]);
    }
    handles
}

impl Handle {
    fn knob(&self) -> Pos2 {
        self.line.last().copied().unwrap_or_default()
    }

    /// The part of the screen that labels keep off.
    pub fn footprint(&self) -> Rect {
        Rect::from_center_size(self.knob(), egui::Vec2::splat(1.5 * REACH))
    }

    /// A knob counts as nearer than a line that passes under it.
    fn distance(&self, pointer: Pos2) -> f32 {
        let to_line = self.line.windows(2).map(|pair| distance_to_segment(pointer, pair[0], pair[1]) + REACH / 2.0);
        to_line.fold(pointer.distance(self.knob()) - 1.0, f32::min)
    }

    fn name(&self) -> String {
        let axis = self.axis.map_or("evenly", |axis| AXIS_NAMES[axis]);
        match self.grip {
            Grip::Face { face, .. } => format!("Face {}{axis}", if face.element_sum() > 0.0 { '+' } else { '-' }),
            Grip::End(field) => format!("Link {}", if field == "to" { "end" } else { "start" }),
            Grip::Turn(_) => format!("Rotate {axis}"),
            Grip::Stretch { .. } => format!("Scale {axis}"),
            Grip::Slide(_) | Grip::Glide(_) => format!("Move {axis}"),
        }
    }

    pub fn paint(&self, ui: &Ui, lit: bool) {
        let (palette, painter, knob) = (palette(ui), ui.painter(), self.knob());
        let colour = if lit { palette.warning } else { self.axis.map_or(palette.strong, |axis| palette.axes[axis]) };
        painter.line(self.line.clone(), Stroke::new(2.0, colour));
        let rim = Stroke::new(1.0, Color32::from_black_alpha(160));
        match (self.grip, &self.line[..]) {
            (Grip::Slide(_), [from, _]) => {
                let along = (knob - *from).normalized();
                let points = vec![
                    knob + along * 8.0,
                    knob - along * 5.0 + along.rot90() * 5.0,
                    knob - along * 5.0 - along.rot90() * 5.0,
                ];
                painter.add(Shape::convex_polygon(points, colour, Stroke::NONE));
            }
            (Grip::Face { .. }, _) => _ = painter.circle(knob, 4.5, colour, rim),
            (Grip::End(_), _) => _ = painter.circle(knob, 6.0, colour, rim),
            (Grip::Stretch { .. }, _) => {
                _ = painter.rect(
                    Rect::from_center_size(knob, vec2(9.0, 9.0)),
                    1,
                    colour,
                    rim,
                    egui::StrokeKind::Outside,
                )
            }
            _ => {}
        }
        landmark(ui, self.name(), Rect::from_center_size(knob, egui::Vec2::splat(2.0)), || self.name());
    }
}

pub fn under(handles: &[Handle], pointer: Pos2) -> Option<&Handle> {
    let near =
        handles.iter().map(|handle| (handle, handle.distance(pointer))).filter(|(_, distance)| *distance < REACH + 2.0);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(handle, _)| handle)
}
