//! The triangles of the built-in shapes.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use crate::{Mesh, Vertex};

const SEGMENTS: u32 = 32;

/// Adds a sheet of quads. `point` gives the position and the normal at shares of the way across it and up it.
fn sheet(mesh: &mut Mesh, [columns, rows]: [u32; 2], point: impl Fn(f32, f32) -> (Vec3, Vec3)) {
    let first = mesh.vertices.len() as u32;
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let (position, normal) = point(column as f32 / columns as f32, row as f32 / rows as f32);
        mesh.vertices.push(Vertex::new(position, normal));
        if row < rows && column < columns {
            let (corner, above) = (first + row * (columns + 1) + column, columns + 1);
            mesh.indices.extend([0, 1, above + 1, 0, above + 1, above].map(|offset| corner + offset));
        }
    }
}

fn around(share: f32) -> Vec3 {
    Vec3::new((share * TAU).sin(), 0.0, (share * TAU).cos())
}

/// A cube, a sphere and a cylinder, each one metre across.
pub fn built_in() -> [Mesh; 3] {
    let [mut cube, mut sphere, mut cylinder] = std::array::from_fn(|_| Mesh::default());
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [normal, across, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        sheet(&mut cube, [1, 1], |u, v| {
            (normal * sign / 2.0 + across * sign * (u - 0.5) + up * (v - 0.5), normal * sign)
        });
    }
    sheet(&mut sphere, [SEGMENTS, SEGMENTS / 2], |u, v| {
        let normal = around(u) * (v * PI).sin() - Vec3::Y * (v * PI).cos();
        (normal / 2.0, normal)
    });
    sheet(&mut cylinder, [SEGMENTS, 1], |u, v| (around(u) / 2.0 + Vec3::Y * (v - 0.5), around(u)));
    sheet(&mut cylinder, [SEGMENTS, 1], |u, v| ((around(u) * (1.0 - v) + Vec3::Y) / 2.0, Vec3::Y));
    sheet(&mut cylinder, [SEGMENTS, 1], |u, v| ((around(u) * v - Vec3::Y) / 2.0, Vec3::NEG_Y));
    [cube, sphere, cylinder].map(|mesh| Mesh::plain(mesh.vertices, mesh.indices))
}
