//! A file's hierarchy as it was modelled, and its skins.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use throughline_schemas::content::{Colour, Light};

use crate::{File, Mesh, entry, schema};

/// Of the meshes that nodes place, with their copies and their joints. Each costs time in every frame.
const MAX_PLACED: usize = 2_000_000;
/// Of all the vertices and indices that nodes place. A surface has to hold them all.
const MAX_PLACED_ELEMENTS: usize = 400_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

pub fn rotation(parts: Vec4) -> Quat {
    Quat::from_vec4(parts.normalize_or(Vec4::W))
}

impl Transform {
    fn of(node: &schema::Node) -> Self {
        if let Some(matrix) = &node.matrix {
            let (scale, turn, translation) = Mat4::from_cols_array(matrix).to_scale_rotation_translation();
            return Self { translation, rotation: rotation(turn.into()), scale };
        }
        Self {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: rotation(node.rotation.map_or(Vec4::W, Vec4::from)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        }
    }

    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// It is in the scene that the file shows.
    pub is_shown: bool,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    /// One for each of its mesh's morph targets.
    pub weights: Vec<f32>,
    /// Where its mesh is, in its own axes. Only an instanced one is anywhere but once at the origin.
    pub copies: Vec<Affine3A>,
    pub light: Option<(Light, Colour)>,
}

/// Each joint's node, and the way from the mesh's axes to that node's as they were when it was bound.
pub type Skin = Vec<(usize, Affine3A)>;

impl File {
    pub(crate) fn skins(&self) -> Result<Vec<Skin>, String> {
        if self.count(self.root.skins.iter().filter_map(|skin| skin.inverse_bind_matrices)) > MAX_PLACED {
            return Err(format!("its skins have more than the limit of {MAX_PLACED} joints"));
        }
        let mut skins = Vec::new();
        for source in &self.root.skins {
            let binds = source.inverse_bind_matrices.map_or(Ok(Vec::new()), |index| self.matrices(index))?;
            let mut skin = Skin::new();
            for (index, joint) in source.joints.iter().enumerate() {
                entry(&self.root.nodes, *joint, "node")?;
                skin.push((*joint, binds.get(index).map_or(Affine3A::IDENTITY, |it| Affine3A::from_mat4(*it))));
            }
            skins.push(skin);
        }
        Ok(skins)
    }

    pub(crate) fn nodes(&self, meshes: &[Mesh]) -> Result<Vec<Node>, String> {
        let (parents, shown) = (self.parents()?, self.shown_nodes());
        let (mut nodes, mut placed, mut elements) = (Vec::new(), 0_usize, 0_usize);
        for (index, source) in self.root.nodes.iter().enumerate() {
            let light = source.light().map(|light| entry(self.root.lights(), light, "light")).transpose()?;
            let mesh_name = source.mesh.and_then(|mesh| self.root.meshes.get(mesh as usize)?.name.as_ref());
            let name = source.name.as_ref().or(mesh_name).filter(|name| !name.is_empty());
            let mut node = Node {
                name: name.cloned().unwrap_or_else(|| format!("node_{index}")),
                parent: parents[index],
                rest: Transform::of(source),
                is_shown: shown[index],
                mesh: source.mesh.map(|mesh| mesh as usize),
                skin: None,
                weights: Vec::new(),
                copies: Vec::new(),
                light: light.map(|light| (light.content(), light.colour())),
            };
            if let Some(mesh) = node.mesh {
                let mesh = entry(meshes, mesh, "mesh")?;
                let copies = source.instances().values().map(|it| self.count([*it])).max().unwrap_or(1);
                placed = placed.saturating_add(copies).saturating_add(mesh.joint_count() + mesh.morphs.len());
                elements = elements.saturating_add(copies.saturating_mul(mesh.vertices.len() + mesh.indices.len()));
                if placed > MAX_PLACED || elements > MAX_PLACED_ELEMENTS {
                    return Err("it places more copies of its meshes than can be shown".into());
                }
                self.dress(&mut node, source, mesh, copies)?;
            }
            nodes.push(node);
        }
        Ok(nodes)
    }

    /// Fills in how a node wears its mesh.
    fn dress(&self, node: &mut Node, source: &schema::Node, mesh: &Mesh, copies: usize) -> Result<(), String> {
        if let Some(skin) = source.skin.filter(|_| mesh.joint_count() > 0) {
            if entry(&self.root.skins, skin, "skin")?.joints.len() < mesh.joint_count() {
                return Err(format!("`{}` is moved by a joint that its skin does not have", node.name));
            }
            node.skin = Some(skin);
        }
        for (index, morph) in mesh.morphs.iter().enumerate() {
            node.weights.push(source.weights.get(index).copied().unwrap_or(morph.weight));
        }
        let read = |name, width| source.instances().get(name).map_or(Ok(Vec::new()), |it| self.elements(*it, &[width]));
        let (moves, turns, scales) = (read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?);
        for copy in 0..copies {
            node.copies.push(Affine3A::from_scale_rotation_translation(
                scales.get(copy).map_or(Vec3::ONE, |it| Vec3::from_slice(it)),
                rotation(turns.get(copy).map_or(Vec4::W, |it| Vec4::from(*it))),
                moves.get(copy).map_or(Vec3::ZERO, |it| Vec3::from_slice(it)),
            ));
        }
        Ok(())
    }
}

/// The nodes' indices, each after its parent's.
pub fn parents_first(file: &File, nodes: &[Node]) -> Vec<usize> {
    let mut order: Vec<_> = (0..nodes.len()).filter(|node| nodes[*node].parent.is_none()).collect();
    let mut visited = 0;
    while let Some(node) = order.get(visited) {
        order.extend(&file.root.nodes[*node].children);
        visited += 1;
    }
    order
}
