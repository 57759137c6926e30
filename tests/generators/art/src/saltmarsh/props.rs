//! What players handle and what timelines move, each as a model of its own.

use glam::{Vec3, vec3};

use super::palette::*;
use super::scene::Scene;
use super::shapes::wobble;
use super::{Files, boats, works};
use crate::mesh::Mesh;

type Prop = (&'static str, fn(&mut Mesh));

const PROPS: [Prop; 23] = [
    ("account_book", account_book),
    ("beams", beams),
    ("bell", bell),
    ("boot_prints", boot_prints),
    ("bottle", bottle),
    ("cage", cage),
    ("charter", charter),
    ("chest", chest),
    ("cradle", cradle),
    ("ferry", boats::ferry),
    ("flame", flame),
    ("float", float),
    ("goose", goose),
    ("gull", gull),
    ("herring_boat", boats::herring_boat),
    ("lens", lens),
    ("lid", lid),
    ("pie", pie),
    ("sails", works::sails),
    ("signpost", signpost),
    ("straw", straw),
    ("table", table),
    ("winch", winch),
];

pub fn all() -> Files {
    let file = |(name, build): Prop| {
        let mut scene = Scene::default();
        scene.place(name, [0.0; 3], 0.0, build);
        scene.finish(name)
    };
    PROPS.map(file).into()
}

fn account_book(mesh: &mut Mesh) {
    mesh.slab(NAVY, [0.0; 3], [0.62, 0.03, 0.44]);
    for x in [-0.145, 0.145] {
        mesh.slab(CHALK, [x, 0.03, 0.0], [0.27, 0.05, 0.39]);
    }
    mesh.slab(RED, [0.0, 0.04, 0.06], [0.03, 0.045, 0.44]);
}

/// The lighthouse's, along X both ways.
fn beams(mesh: &mut Mesh) {
    for way in [Vec3::X, Vec3::NEG_X] {
        mesh.along([0.0; 3], way, |mesh| mesh.lathe(LAMP, 10, &[(0.45, 0.0), (5.0, 90.0)]));
    }
}

fn flame(mesh: &mut Mesh) {
    mesh.ball(LAMP, [0.0; 3], [0.82, 0.55, 0.82]);
}

fn bell(mesh: &mut Mesh) {
    for x in [-0.5, 0.5] {
        mesh.slab(TAR, [x, 0.0, 0.0], [0.14, 2.3, 0.14]);
    }
    mesh.at([0.0, 2.3, 0.0], 0.0, |mesh| mesh.extrude(NAVY, WOOD, 0.75, &[(0.45, 0.0), (0.0, 0.35), (-0.45, 0.0)]));
    mesh.lathe(OCHRE, 8, &[(0.0, 1.7), (0.36, 1.6), (0.24, 1.8), (0.19, 2.1), (0.04, 2.2), (0.04, 2.3)]);
    mesh.beam(SAND, [0.0, 0.8, 0.0], [0.0, 1.7, 0.0], 0.04);
}

fn boot_prints(mesh: &mut Mesh) {
    for step in 0..6 {
        let x = if step % 2 == 0 { -0.16 } else { 0.16 };
        mesh.at([x, 0.0, 0.42 * step as f32 - 1.0], 10.0 * wobble(step, 1), |mesh| {
            mesh.slab(CHALK, [0.0; 3], [0.17, 0.035, 0.24]);
            mesh.slab(CHALK, [0.0, 0.0, -0.2], [0.14, 0.035, 0.1]);
        });
    }
}

fn bottle(mesh: &mut Mesh) {
    mesh.lathe(MOSS, 6, &[(0.11, 0.0), (0.12, 0.26), (0.04, 0.36), (0.045, 0.48), (0.0, 0.48)]);
    mesh.lathe(CHALK, 6, &[(0.118, 0.07), (0.123, 0.2)]);
}

/// The lift's. Its floor is just above y = 0, and it is open towards -Z and +Z.
fn cage(mesh: &mut Mesh) {
    for plank in 0..5 {
        mesh.slab(WOOD, [0.44 * plank as f32 - 0.88, -0.08, 0.0], [0.44, 0.14, 2.2]);
    }
    for x in [-1.06, 1.06] {
        mesh.slab(RED, [x, 0.95, 0.0], [0.08, 0.1, 2.2]);
        for z in [-1.06, 1.06] {
            mesh.slab(INK, [x, 0.0, z], [0.08, 1.0, 0.08]);
            mesh.beam(INK, [x, 1.0, z], [x, 2.6, 0.0], 0.06);
        }
    }
    mesh.slab(RED, [0.0, 2.55, 0.0], [2.4, 0.14, 0.14]);
}

fn winch(mesh: &mut Mesh) {
    mesh.slab(INK, [0.0; 3], [0.12, 1.1, 0.12]);
    mesh.along([0.0, 1.1, 0.06], Vec3::Z, |mesh| {
        mesh.lathe(OCHRE, 10, &[(0.2, 0.0), (0.3, 0.0), (0.3, 0.07), (0.2, 0.07), (0.2, 0.0)]);
        mesh.slab(OCHRE, [0.0, 0.01, 0.0], [0.5, 0.05, 0.06]);
        mesh.slab(OCHRE, [0.0, 0.01, 0.0], [0.06, 0.045, 0.5]);
        mesh.slab(RED, [0.25, 0.07, 0.0], [0.06, 0.2, 0.06]);
    });
}

fn charter(mesh: &mut Mesh) {
    for x in [-0.7, 0.7] {
        mesh.slab(TAR, [x, 0.0, 0.0], [0.13, 2.1, 0.13]);
    }
    mesh.slab(WOOD, [0.0, 0.85, 0.0], [1.4, 1.15, 0.08]);
    mesh.at([0.0, 2.05, 0.0], 0.0, |mesh| mesh.extrude(NAVY, WOOD, 0.95, &[(0.35, 0.0), (0.0, 0.26), (-0.35, 0.0)]));
    mesh.slab(CHALK, [0.0, 0.98, 0.04], [0.7, 0.9, 0.03]);
    for line in 0..4 {
        mesh.slab(ROCK, [0.0, 1.3 + 0.13 * line as f32, 0.05], [0.5, 0.035, 0.03]);
    }
    mesh.slab(RED, [0.17, 1.06, 0.05], [0.14, 0.14, 0.04]);
}

fn chest(mesh: &mut Mesh) {
    mesh.slab(TEAL, [0.0; 3], [1.0, 0.48, 0.6]);
    mesh.slab(INK, [0.0, 0.4, 0.0], [0.88, 0.09, 0.48]);
    for x in [-0.33, 0.33] {
        mesh.slab(OCHRE, [x, 0.0, 0.0], [0.09, 0.47, 0.64]);
    }
}

/// It reaches along +Z from its hinge.
fn lid(mesh: &mut Mesh) {
    let arch = [(0.6, 0.0), (0.52, 0.17), (0.3, 0.24), (0.08, 0.17), (0.0, 0.0)];
    mesh.extrude(TEAL, TEAL.darker(), 0.5, &arch);
    for x in [-0.33, 0.33] {
        let band = arch.map(|(z, y)| (0.3 + (z - 0.3) * 1.07, y * 1.08));
        mesh.at([x, 0.002, 0.0], 0.0, |mesh| mesh.extrude(OCHRE, OCHRE, 0.045, &band));
    }
}

/// The lens stands on it, at y = 1.
fn cradle(mesh: &mut Mesh) {
    mesh.lathe(INK, 8, &[(0.7, 0.0), (0.65, 0.15), (0.25, 0.3), (0.2, 0.75)]);
    mesh.lathe(OCHRE, 8, &[(0.2, 0.75), (0.62, 0.92), (0.62, 1.04), (0.5, 1.0), (0.0, 1.0)]);
}

fn lens(mesh: &mut Mesh) {
    mesh.grain = 0.2;
    let radius = |ring: usize| 0.42 + 0.24 * (ring as f32 * 0.45).sin();
    for ring in 0..7 {
        let y = 0.18 * ring as f32;
        mesh.lathe(FOAM, 10, &[(radius(ring), y), (radius(ring) + 0.1, y + 0.06), (radius(ring + 1), y + 0.18)]);
    }
    mesh.drum(OCHRE, [0.0; 3], 10, 0.52, 0.06);
    mesh.lathe(OCHRE, 10, &[(0.0, 1.25), (0.5, 1.25), (0.2, 1.42), (0.0, 1.5)]);
}

fn float(mesh: &mut Mesh) {
    mesh.ball(SHALLOW, [0.0, 0.3, 0.0], [0.3; 3]);
    mesh.lathe(OCHRE, 8, &[(0.3, 0.24), (0.32, 0.3), (0.3, 0.36)]);
    mesh.drum(OCHRE, [0.0, 0.56, 0.0], 5, 0.06, 0.12);
}

fn goose(mesh: &mut Mesh) {
    mesh.ball(CHALK, [0.0, 0.42, 0.0], [0.24, 0.22, 0.36]);
    mesh.along([0.0, 0.45, -0.2], vec3(0.0, 0.6, -1.0), |mesh| mesh.lathe(CHALK, 4, &[(0.17, 0.0), (0.0, 0.36)]));
    mesh.beam(CHALK, [0.0, 0.48, 0.24], [0.0, 0.92, 0.3], 0.12);
    mesh.ball(CHALK, [0.0, 0.95, 0.33], [0.09, 0.09, 0.12]);
    mesh.along([0.0, 0.94, 0.42], Vec3::Z, |mesh| mesh.lathe(OCHRE, 4, &[(0.06, 0.0), (0.0, 0.17)]));
    mesh.slab(INK, [0.0, 0.96, 0.36], [0.175, 0.03, 0.03]);
    mesh.slab(NAVY, [0.0, 0.66, 0.27], [0.16, 0.06, 0.16]);
    for x in [-0.09, 0.09] {
        mesh.slab(OCHRE, [x, 0.0, 0.0], [0.03, 0.25, 0.03]);
        mesh.slab(OCHRE, [x, 0.0, 0.05], [0.12, 0.025, 0.16]);
    }
}

fn gull(mesh: &mut Mesh) {
    mesh.ball(CHALK, [0.0; 3], [0.1, 0.09, 0.32]);
    for side in [-1.0, 1.0] {
        let [front, back] = [0.16, -0.1].map(|z| [0.45 * side, 0.18, z]);
        mesh.sheet(CHALK, &[[0.0, 0.0, 0.16], front, back, [0.0, 0.0, -0.1]]);
        mesh.sheet(STONE, &[front, [0.95 * side, 0.06, -0.15], back]);
    }
}

fn pie(mesh: &mut Mesh) {
    mesh.lathe(WOOD, 10, &[(0.2, 0.0), (0.27, 0.12), (0.22, 0.13)]);
    mesh.lathe(OCHRE, 10, &[(0.22, 0.13), (0.12, 0.18), (0.0, 0.19)]);
}

/// It points along -Z.
fn signpost(mesh: &mut Mesh) {
    mesh.slab(TAR, [0.0; 3], [0.14, 2.2, 0.14]);
    mesh.slab(OCHRE, [0.0, 1.6, -0.15], [0.18, 0.36, 0.9]);
    mesh.along([0.0, 1.78, -0.6], Vec3::NEG_Z, |mesh| mesh.lathe(OCHRE, 4, &[(0.0, 0.0), (0.3, 0.0), (0.0, 0.4)]));
}

fn straw(mesh: &mut Mesh) {
    mesh.grain = 0.2;
    mesh.sheet(PLUM, &[[-0.1, 0.03, 0.1], [0.1, 0.03, 0.6], [0.6, 0.03, 0.4], [0.45, 0.03, -0.05]]);
    for stalk in 0..22 {
        mesh.at([0.4 * wobble(stalk, 1), 0.03, 0.4 * wobble(stalk, 2)], 47.0 * stalk as f32, |mesh| {
            mesh.beam(OCHRE, [-0.22, 0.0, 0.0], [0.22, 0.07 + 0.06 * wobble(stalk, 3), 0.0], 0.025);
        });
    }
}

fn table(mesh: &mut Mesh) {
    mesh.drum(TAR, [0.0; 3], 8, 0.3, 0.75);
    mesh.drum(WOOD, [0.0, 0.75, 0.0], 10, 0.65, 0.08);
    mesh.drum(NAVY, [0.35, 0.83, 0.2], 6, 0.08, 0.18);
}
