//! The village's houses. Each has its door towards +Z.

use glam::{Affine3A, Quat, Vec3, vec3};

use super::palette::{CHALK, INK, LAMP, NAVY, OCHRE, PLUM, Paint, RED, ROCK, STONE, TAR, WOOD};
use crate::mesh::Mesh;

pub struct House {
    /// Its width, the height of its eaves, and its depth.
    pub size: [f32; 3],
    pub walls: Paint,
    pub roof: Paint,
    pub shutters: Paint,
}

/// Courses of tiles on two slopes, with a gable towards +Z.
pub fn roof(mesh: &mut Mesh, paint: Paint, gable: Paint, [width, eaves, depth]: [f32; 3]) {
    let (half, rise) = (width / 2.0, width * 0.45);
    mesh.at([0.0, eaves, 0.0], 90.0, |mesh| {
        mesh.extrude(gable, gable, depth / 2.0, &[(half, 0.0), (0.0, rise), (-half, 0.0)]);
    });
    let course = (half.hypot(rise) + 0.5) / 4.0;
    for turn in [0.0, 180.0] {
        mesh.at([0.0, eaves + rise, 0.0], turn, |mesh| {
            mesh.within(Affine3A::from_rotation_z(-rise.atan2(half)), |mesh| {
                for row in 0..4 {
                    let start = vec3(course * row as f32, 0.0, 0.0);
                    let lapped = Affine3A::from_rotation_translation(Quat::from_rotation_z(0.08), start);
                    let reach = depth / 2.0 + 0.35 + 0.02 * row as f32;
                    mesh.within(lapped, |mesh| {
                        mesh.block(paint, [0.0, 0.0, -reach], [course + 0.08, 0.14, reach], 0.0)
                    });
                }
            });
        });
    }
    mesh.slab(paint.darker(), [0.0, eaves + rise - 0.04, 0.0], [0.3, 0.24, depth + 0.9]);
}

fn window(mesh: &mut Mesh, [x, y]: [f32; 2], shutters: Paint) {
    mesh.slab(TAR, [x, y - 0.07, 0.0], [0.78, 0.98, 0.12]);
    for (across, up) in [(-0.165, 0.0), (0.165, 0.0), (-0.165, 0.44), (0.165, 0.44)] {
        let [left, bottom] = [x + across - 0.14, y + up];
        let corners = [[0.0, 0.0], [0.28, 0.0], [0.28, 0.39], [0.0, 0.39]];
        mesh.face(LAMP, &corners.map(|[right, top]| vec3(left + right, bottom + top, 0.07)));
    }
    for side in [-0.56, 0.56] {
        mesh.slab(shutters, [x + side, y - 0.05, 0.0], [0.3, 0.94, 0.1]);
    }
}

impl House {
    pub fn build(&self, mesh: &mut Mesh) {
        let Self { size: size @ [width, eaves, depth], walls, roof: tiles, shutters } = *self;
        mesh.slab(ROCK, [0.0; 3], [width + 0.16, 0.6, depth + 0.16]);
        mesh.slab(walls, [0.0; 3], size);
        mesh.slab(TAR, [0.0, eaves - 0.1, 0.0], [width + 0.12, 0.2, depth + 0.12]);
        for (x, z) in [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)] {
            mesh.slab(TAR, [x * width, 0.0, z * depth], [0.24, eaves, 0.24]);
        }
        roof(mesh, tiles, walls, size);
        let chimney = [width * 0.24, eaves, -depth * 0.2];
        mesh.slab(STONE, chimney, [0.7, width * 0.45 + 0.5, 0.7]);
        mesh.slab(ROCK, [chimney[0], eaves + width * 0.45 + 0.5, chimney[2]], [0.86, 0.18, 0.86]);
        mesh.at([0.0, 0.0, depth / 2.0], 0.0, |mesh| {
            mesh.slab(TAR, [-width * 0.22, 0.0, 0.0], [1.25, 2.25, 0.22]);
            mesh.slab(shutters, [-width * 0.22, 0.0, 0.0], [1.0, 2.1, 0.28]);
            mesh.slab(OCHRE, [-width * 0.22 + 0.33, 1.0, 0.14], [0.09; 3]);
            window(mesh, [width * 0.22, 1.15], shutters);
            window(mesh, [0.0, eaves + 0.4], shutters);
            if eaves > 4.0 {
                window(mesh, [-width * 0.22, 3.1], shutters);
                window(mesh, [width * 0.22, 3.1], shutters);
            }
        });
        for side in [-1.0, 1.0] {
            mesh.at([side * width / 2.0, 0.0, 0.0], side * 90.0, |mesh| window(mesh, [0.0, 1.15], shutters));
        }
    }
}

/// The Salt Company's office, with its clock tower and its flag.
pub fn hall(mesh: &mut Mesh) {
    House { size: [7.0, 4.8, 6.0], walls: CHALK, roof: NAVY, shutters: PLUM }.build(mesh);
    mesh.at([5.0, 0.0, 1.0], 0.0, |mesh| {
        mesh.slab(STONE, [0.0; 3], [2.8, 8.4, 2.8]);
        for y in [0.0, 4.6, 8.2] {
            mesh.slab(ROCK, [0.0, y, 0.0], [3.0, 0.4, 3.0]);
        }
        mesh.lathe(NAVY, 4, &[(0.0, 8.6), (2.5, 8.6), (1.1, 9.9), (0.0, 12.0)]);
        mesh.along([0.0, 6.7, 1.4], Vec3::Z, |mesh| {
            mesh.drum(TAR, [0.0; 3], 12, 0.92, 0.06);
            mesh.drum(LAMP, [0.0; 3], 12, 0.78, 0.09);
        });
        mesh.beam(INK, [0.0, 6.7, 1.52], [-0.52, 7.0, 1.52], 0.07);
        mesh.beam(INK, [0.0, 6.7, 1.52], [-0.38, 6.5, 1.52], 0.08);
        mesh.beam(TAR, [0.0, 11.5, 0.0], [0.0, 13.4, 0.0], 0.08);
        mesh.sheet(PLUM, &[[0.0, 12.5, 0.0], [1.7, 12.85, 0.3], [0.0, 13.35, 0.0]]);
    });
}

/// A counter under a striped awning. Its keeper stands 1 m behind its origin.
pub fn stall(mesh: &mut Mesh) {
    // The counter is lower than a body's middle, so that a player can reach over it.
    mesh.slab(TAR, [0.0; 3], [3.0, 0.62, 0.6]);
    mesh.slab(WOOD, [0.0, 0.62, 0.0], [3.3, 0.1, 0.8]);
    for x in [-1.65, 1.65] {
        mesh.slab(WOOD, [x, 0.0, 0.35], [0.12, 2.65, 0.12]);
        mesh.slab(WOOD, [x, 0.0, -1.7], [0.12, 3.2, 0.12]);
    }
    for stripe in 0..9 {
        let (paint, left) = (if stripe % 2 == 0 { RED } else { CHALK }, 0.4 * stripe as f32 - 1.8);
        let right = left + 0.4;
        mesh.sheet(paint, &[[left, 2.62, 0.6], [right, 2.62, 0.6], [right, 3.26, -1.8], [left, 3.26, -1.8]]);
        mesh.sheet(paint, &[[left, 2.62, 0.6], [left + 0.2, 2.36, 0.62], [right, 2.62, 0.6]]);
    }
    for x in [-1.35, -1.05] {
        mesh.at([x, 0.72, 0.0], 0.0, |mesh| {
            mesh.lathe(OCHRE, 6, &[(0.11, 0.0), (0.14, 0.22), (0.04, 0.34), (0.0, 0.42)])
        });
    }
    for x in [-0.7, -0.5] {
        mesh.ball(WOOD, [x, 0.78, 0.18], [0.1, 0.07, 0.1]);
    }
}
