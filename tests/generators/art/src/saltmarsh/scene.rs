//! A file of named pieces, which share their meshes.

use glam::Quat;
use serde_json::json;

use super::shapes::model;
use crate::glb::Glb;
use crate::mesh::Mesh;

#[derive(Default)]
pub struct Scene {
    glb: Glb,
    roots: Vec<usize>,
    /// Ids are unique in a project, so each name begins with its level's.
    prefix: String,
}

impl Scene {
    pub fn of_level(name: &str) -> Self {
        Self { prefix: format!("{name}_"), ..Self::default() }
    }

    fn node(&mut self, name: &str, mesh: usize, at: [f32; 3], turn: f32) -> usize {
        let mut node = json!({ "name": format!("{}{name}", self.prefix), "mesh": mesh, "translation": at });
        if turn != 0.0 {
            node["rotation"] = json!(Quat::from_rotation_y(turn.to_radians()).to_array());
        }
        self.glb.push("nodes", node)
    }

    /// Places a piece, turned by some degrees about Y.
    pub fn place(&mut self, name: &'static str, at: [f32; 3], turn: f32, build: impl FnOnce(&mut Mesh)) {
        let mesh = self.glb.mesh(name, || model(build));
        let node = self.node(name, mesh, at, turn);
        self.roots.push(node);
    }

    /// Places copies of a piece, each by its X, Y, Z and turn, in a group with that name.
    pub fn scatter(&mut self, name: &'static str, build: impl FnOnce(&mut Mesh), places: &[[f32; 4]]) {
        let mesh = self.glb.mesh(name, || model(build));
        let group = self.glb.push("nodes", json!({ "name": format!("{}{name}", self.prefix) }));
        self.roots.push(group);
        for (index, &[x, y, z, turn]) in places.iter().enumerate() {
            let node = self.node(&format!("{name}_{}", index + 1), mesh, [x, y, z], turn);
            self.glb.adopt(group, node);
        }
    }

    pub fn finish(self, name: &'static str) -> (&'static str, Vec<u8>) {
        (name, self.glb.finish(name, &self.roots))
    }
}
