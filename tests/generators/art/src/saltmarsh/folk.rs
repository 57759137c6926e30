//! The cast, as rigged figures. They share one skeleton and its clips, and differ in what they wear.

use glam::{Affine3A, vec3};
use serde_json::json;

use super::Files;
use super::palette::*;
use crate::body::Body;
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::{clips, skeleton};

pub struct Person {
    pub skin: Paint,
    pub hair: Paint,
    pub coat: Paint,
    /// Of the collar and the cuffs.
    pub trim: Paint,
    legs: Paint,
    /// The height of the coat's hem, and the breadth of its waist as a share of the usual.
    build: [f32; 2],
    /// Adds a hat, a beard and the like.
    head: fn(&mut Mesh, &Self),
}

pub const WREN: Person =
    Person { skin: TAN, hair: INK, coat: OCHRE, trim: RED, legs: NAVY, build: [0.68, 1.0], head: sou_wester };
pub const HOB: Person =
    Person { skin: ROSE, hair: STONE, coat: NAVY, trim: CHALK, legs: TAR, build: [0.8, 1.25], head: cap_and_beard };
pub const ORLA: Person =
    Person { skin: FAIR, hair: CHALK, coat: TEAL, trim: ROSE, legs: TEAL, build: [0.72, 1.1], head: bun };
pub const MARIT: Person =
    Person { skin: DARK, hair: INK, coat: RED, trim: CHALK, legs: TAR, build: [0.4, 1.15], head: headscarf };
pub const PIP: Person =
    Person { skin: FAIR, hair: RED, coat: MOSS, trim: OCHRE, legs: WOOD, build: [0.8, 1.0], head: bobble_hat };
pub const VANE: Person =
    Person { skin: FAIR, hair: INK, coat: PLUM, trim: CHALK, legs: INK, build: [0.52, 0.88], head: top_hat };
pub const BRACK: Person =
    Person { skin: TAN, hair: TAR, coat: ROCK, trim: PLUM, legs: NAVY, build: [0.74, 1.4], head: helmet };

pub fn all() -> Files {
    let cast = [
        ("wren", WREN),
        ("hob", HOB),
        ("orla", ORLA),
        ("marit", MARIT),
        ("pip", PIP),
        ("vane", VANE),
        ("brack", BRACK),
    ];
    cast.map(|(name, person)| (name, person.file(name))).into()
}

impl Person {
    fn file(&self, name: &str) -> Vec<u8> {
        let mut glb = Glb::default();
        let skin = skeleton::add(&mut glb, 1.0);
        let mesh = self.body().add_to(&mut glb);
        let body = glb.push("nodes", json!({ "name": "Body", "mesh": mesh, "skin": skin }));
        clips::add(&mut glb, &[clips::EVERYDAY, clips::DRAMATIC].concat(), 1.0);
        let armature = glb.push("nodes", json!({ "name": "Armature", "children": [skeleton::index("Hips"), body] }));
        glb.finish(name, &[armature])
    }

    fn body(&self) -> Body {
        let mut body = Body::default();
        body.mesh.grain = 0.04;
        self.torso(&mut body.mesh);
        body.bind("Spine", "Hips", 1.05);
        body.drape(0.9);
        body.mesh.at([0.0, 1.65, 0.01], 0.0, |mesh| {
            self.face(mesh);
            (self.head)(mesh, self);
        });
        body.bind("Head", "Spine", 1.0);
        let arm = |mesh: &mut Mesh| {
            mesh.lathe(self.coat, 6, &[(0.07, 0.94), (0.07, 1.04), (0.075, 1.16), (0.09, 1.35), (0.0, 1.43)]);
            mesh.drum(self.trim, [0.0, 0.9, 0.0], 6, 0.08, 0.06);
            mesh.lathe(self.skin, 6, &[(0.0, 0.76), (0.06, 0.79), (0.065, 0.86), (0.04, 0.9)]);
        };
        let leg = |mesh: &mut Mesh| {
            mesh.lathe(self.legs, 6, &[(0.075, 0.3), (0.08, 0.42), (0.09, 0.54), (0.105, 0.86), (0.0, 0.92)]);
            mesh.lathe(TAR, 6, &[(0.075, 0.06), (0.097, 0.33), (0.06, 0.33)]);
        };
        body.add_limbs(arm, leg, |mesh| mesh.block(TAR, [-0.08, 0.0, -0.09], [0.08, 0.12, 0.19], 0.035));
        body
    }

    fn torso(&self, mesh: &mut Mesh) {
        let [hem, girth] = self.build;
        let (waist, flare) = (0.21 * girth, 0.22 * girth + 0.25 * (0.95 - hem));
        mesh.within(Affine3A::from_scale(vec3(1.0, 1.0, 0.8)), |mesh| {
            let coat = [(0.0, hem + 0.05), (flare, hem), (waist, 0.99), (waist, 1.12), (0.25, 1.33), (0.1, 1.46)];
            mesh.lathe(self.coat, 8, &coat);
            mesh.lathe(TAR, 8, &[(waist + 0.018, 0.96), (waist + 0.012, 1.03), (waist - 0.02, 1.03)]);
        });
        mesh.slab(OCHRE, [0.0, 0.955, 0.74 * waist], [0.08, 0.08, 0.04]);
        mesh.lathe(self.trim, 8, &[(0.12, 1.38), (0.18, 1.42), (0.15, 1.49), (0.0, 1.49)]);
        mesh.beam(self.trim, [0.05, 1.42, 0.15], [0.08, 1.2, 0.19], 0.075);
    }

    /// About the middle of the head.
    fn face(&self, mesh: &mut Mesh) {
        mesh.ball(self.skin, [0.0; 3], [0.2, 0.21, 0.19]);
        mesh.ball(self.hair, [0.0, 0.04, -0.045], [0.215, 0.2, 0.19]);
        mesh.block(self.skin.darker(), [-0.025, -0.06, 0.16], [0.025, 0.0, 0.215], 0.012);
        mesh.slab(RED.darker(), [0.0, -0.105, 0.152], [0.06, 0.014, 0.02]);
        for x in [-0.065, 0.065] {
            mesh.slab(INK, [x, -0.015, 0.17], [0.03, 0.055, 0.02]);
            mesh.slab(self.hair, [x, 0.06, 0.166], [0.06, 0.018, 0.02]);
        }
    }
}

fn sou_wester(mesh: &mut Mesh, person: &Person) {
    mesh.along([0.0, 0.1, -0.01], vec3(0.0, 1.0, -0.28), |mesh| {
        mesh.lathe(person.coat, 8, &[(0.0, 0.02), (0.33, -0.03), (0.245, 0.045), (0.18, 0.17), (0.0, 0.2)]);
    });
    mesh.beam(person.hair, [0.0, -0.05, -0.19], [0.0, -0.36, -0.24], 0.07);
}

fn cap_and_beard(mesh: &mut Mesh, person: &Person) {
    mesh.lathe(person.coat, 8, &[(0.21, 0.1), (0.21, 0.16), (0.25, 0.21), (0.0, 0.26)]);
    mesh.slab(INK, [0.0, 0.1, 0.21], [0.24, 0.025, 0.14]);
    mesh.ball(person.hair, [0.0, -0.17, 0.09], [0.17, 0.13, 0.13]);
}

fn bun(mesh: &mut Mesh, person: &Person) {
    mesh.ball(person.hair, [0.0, 0.25, -0.1], [0.1; 3]);
    mesh.ball(person.hair, [0.0, 0.14, 0.02], [0.19, 0.1, 0.17]);
}

fn headscarf(mesh: &mut Mesh, _: &Person) {
    mesh.ball(OCHRE, [0.0, 0.15, -0.02], [0.225, 0.13, 0.215]);
    mesh.ball(OCHRE, [0.1, 0.27, 0.07], [0.08, 0.06, 0.05]);
}

fn bobble_hat(mesh: &mut Mesh, person: &Person) {
    mesh.lathe(person.trim, 8, &[(0.2, 0.1), (0.235, 0.1), (0.225, 0.17), (0.13, 0.29), (0.0, 0.31)]);
    mesh.ball(CHALK, [0.0, 0.35, 0.0], [0.07; 3]);
}

fn top_hat(mesh: &mut Mesh, person: &Person) {
    mesh.lathe(INK, 8, &[(0.0, 0.12), (0.31, 0.13), (0.19, 0.16), (0.21, 0.5), (0.0, 0.5)]);
    mesh.lathe(person.coat, 8, &[(0.2, 0.16), (0.203, 0.24)]);
    mesh.beam(person.hair, [0.0, -0.13, 0.14], [0.0, -0.25, 0.16], 0.05);
}

fn helmet(mesh: &mut Mesh, person: &Person) {
    mesh.lathe(STONE, 8, &[(0.0, 0.1), (0.33, 0.08), (0.22, 0.14), (0.16, 0.27), (0.0, 0.33)]);
    mesh.lathe(person.trim, 4, &[(0.02, 0.3), (0.07, 0.42), (0.0, 0.52)]);
    for side in [-1.0, 1.0] {
        mesh.beam(person.hair, [0.0, -0.07, 0.18], [0.12 * side, -0.11, 0.15], 0.05);
    }
}
