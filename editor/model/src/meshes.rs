//! A file's meshes as triangles, with what bends them.

use std::ops::Range;

use glam::{Affine3A, Vec3, Vec4};

use super::file::{File, entry};
use super::schema;

/// Vertices and corners together. Accessors can be shared, so a small file could otherwise ask for any number.
const MAX_ELEMENTS: usize = 100_000_000;
/// Of one mesh's vertices, counted once for each of its morph targets.
const MAX_MORPHED: usize = 1 << 23;
/// Of all meshes together. One vertex can name any joint, and each joint up to that one is given a box.
const MAX_JOINTS: usize = 2_000_000;

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Laid out as the graphics card takes it. Colours and weights count up to `u16::MAX`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    /// Zero where the file gives none, which asks for flat shading.
    pub normal: [f32; 3],
    pub uvs: [[f32; 2]; 2],
    /// Linear RGB, and alpha.
    pub colour: [u16; 4],
    pub joints: [u16; 4],
    pub weights: [u16; 4],
}

fn shares(parts: [f32; 4]) -> [u16; 4] {
    parts.map(|part| (part * f32::from(u16::MAX)).round() as u16)
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position: position.into(), normal: normal.into(), colour: [u16::MAX; 4], ..bytemuck::Zeroable::zeroed() }
    }

    #[must_use]
    pub fn coloured(self, linear: [f32; 4]) -> Self {
        Self { colour: shares(linear), ..self }
    }

    /// The joints that move it, each with its share.
    fn influences(&self) -> impl Iterator<Item = (usize, f32)> {
        let weighted = self.joints.into_iter().zip(self.weights).filter(|(_, weight)| *weight > 0);
        weighted.map(|(joint, weight)| (joint.into(), f32::from(weight) / f32::from(u16::MAX)))
    }
}

/// A run of a mesh's indices that has one material.
#[derive(Clone, Debug, PartialEq)]
pub struct Primitive {
    pub indices: Range<u32>,
    pub material: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Morph {
    pub name: String,
    /// Unless a node or a clip says otherwise.
    pub weight: f32,
    /// How it changes each vertex's position and normal.
    pub offsets: Vec<[Vec3; 2]>,
    /// The longest of the first.
    reach: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Three to a triangle.
    pub indices: Vec<u32>,
    pub primitives: Vec<Primitive>,
    pub morphs: Vec<Morph>,
    bounds: Option<[Vec3; 2]>,
    /// The box around the vertices that each joint moves, up to the last joint that moves any.
    joint_bounds: Vec<Option<[Vec3; 2]>>,
}

pub(crate) fn include(bounds: &mut Option<[Vec3; 2]>, [low, high]: [Vec3; 2]) {
    if low.is_finite() && high.is_finite() {
        *bounds = Some(bounds.map_or([low, high], |it| [it[0].min(low), it[1].max(high)]));
    }
}

impl Mesh {
    /// With no material.
    pub fn plain(vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        let primitives = vec![Primitive { indices: 0..indices.len() as u32, material: None }];
        Self { vertices, indices, primitives, ..Self::default() }.measured()
    }

    fn measured(mut self) -> Self {
        for vertex in &self.vertices {
            include(&mut self.bounds, [vertex.position.into(); 2]);
            for (joint, _) in vertex.influences() {
                self.joint_bounds.resize(self.joint_bounds.len().max(joint + 1), None);
                include(&mut self.joint_bounds[joint], [vertex.position.into(); 2]);
            }
        }
        for morph in &mut self.morphs {
            morph.offsets.resize(self.vertices.len(), [Vec3::ZERO; 2]);
            morph.reach = morph.offsets.iter().map(|[offset, _]| offset.length()).fold(0.0, f32::max);
        }
        self
    }

    /// The middle of the box around it.
    pub fn centre(&self) -> Vec3 {
        self.bounds.map_or(Vec3::ZERO, |[low, high]| low.midpoint(high))
    }

    /// How many joints a skin needs to have for it.
    pub(crate) fn joint_count(&self) -> usize {
        self.joint_bounds.len()
    }

    /// Where its vertices are under some morph weights, and then under some joints. Either may be empty.
    pub(crate) fn bent(&self, joints: &[Affine3A], weights: &[f32]) -> Vec<Vec3> {
        let mut points: Vec<Vec3> = self.vertices.iter().map(|vertex| vertex.position.into()).collect();
        for (morph, weight) in self.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            for (point, [offset, _]) in points.iter_mut().zip(&morph.offsets) {
                *point += *offset * *weight;
            }
        }
        for (point, vertex) in points.iter_mut().zip(&self.vertices) {
            if !joints.is_empty() && vertex.weights != [0; 4] {
                *point = vertex.influences().map(|(joint, share)| joints[joint].transform_point3(*point) * share).sum();
            }
        }
        points
    }

    /// Widens a box so that it holds all of [`Self::bent`] at a place, without looking at each vertex.
    pub(crate) fn widen(&self, bounds: &mut Option<[Vec3; 2]>, place: &Affine3A, joints: &[Affine3A], weights: &[f32]) {
        let margin: f32 = self.morphs.iter().zip(weights).map(|(morph, weight)| morph.reach * weight.abs()).sum();
        let mut add = |own: Option<[Vec3; 2]>, place: Affine3A| {
            if let Some([low, high]) = own {
                let half = place.matrix3.abs() * ((high - low) / 2.0 + margin);
                let centre = place.transform_point3(low.midpoint(high));
                include(bounds, [centre - half, centre + half]);
            }
        };
        if joints.is_empty() {
            add(self.bounds, *place);
        }
        for (own, joint) in self.joint_bounds.iter().zip(joints) {
            add(*own, *place * *joint);
        }
    }
}

impl schema::Primitive {
    pub fn is_surface(&self) -> bool {
        self.mode.is_none_or(|mode| (TRIANGLES..=TRIANGLE_FAN).contains(&mode))
    }
}

impl File {
    pub fn meshes(&self) -> Result<Vec<Mesh>, String> {
        let mut total = 0_usize;
        for mesh in &self.root.meshes {
            let vertices = self.count(mesh.primitives.iter().filter_map(|it| it.attributes.get("POSITION").copied()));
            let morphed = vertices.saturating_mul(mesh.target_names().len());
            if morphed > MAX_MORPHED {
                return Err(format!(
                    "a mesh's morph targets have more than the limit of {MAX_MORPHED} vertices: \
                     in Blender's exporter, untick Data > Shape Keys"
                ));
            }
            let corners = self.count(mesh.primitives.iter().filter_map(|it| it.indices));
            total = total.saturating_add(vertices).saturating_add(corners).saturating_add(morphed);
        }
        if total > MAX_ELEMENTS {
            return Err(format!("its meshes have more than the limit of {MAX_ELEMENTS} vertices and indices"));
        }
        let (mut meshes, mut joints) = (Vec::new(), 0);
        for source in &self.root.meshes {
            let mesh = self.mesh(source)?;
            joints += mesh.joint_count();
            if joints > MAX_JOINTS {
                return Err(format!("its meshes have more than the limit of {MAX_JOINTS} joints"));
            }
            meshes.push(mesh);
        }
        Ok(meshes)
    }

    fn mesh(&self, source: &schema::Mesh) -> Result<Mesh, String> {
        let mut mesh = Mesh::default();
        for (index, name) in source.target_names().into_iter().enumerate() {
            let weight = source.weights.get(index).copied().unwrap_or_default();
            mesh.morphs.push(Morph { name, weight, offsets: Vec::new(), reach: 0.0 });
        }
        for primitive in source.primitives.iter().filter(|it| it.is_surface() && !self.has_draco_meshes()) {
            self.append(primitive, &mut mesh)?;
        }
        Ok(mesh.measured())
    }

    fn append(&self, primitive: &schema::Primitive, mesh: &mut Mesh) -> Result<(), String> {
        let Some(positions) = primitive.attributes.get("POSITION") else { return Ok(()) };
        let positions = self.elements(*positions, &[3])?;
        if positions.is_empty() {
            return Ok(());
        }
        // One of another length is not read, so that it cannot take longer than the positions did.
        let attribute = |accessor: Option<&usize>, widths| match accessor {
            Some(index) if entry(&self.root.accessors, *index, "accessor")?.count == positions.len() => {
                self.elements(*index, widths)
            }
            _ => Ok(Vec::new()),
        };
        let named = |name: &str, widths| attribute(primitive.attributes.get(name), widths);
        let (normals, colours) = (named("NORMAL", &[3])?, named("COLOR_0", &[3, 4])?);
        let uvs = [named("TEXCOORD_0", &[2])?, named("TEXCOORD_1", &[2])?];
        let (joints, weights) = (named("JOINTS_0", &[4])?, named("WEIGHTS_0", &[4])?);
        let vector =
            |list: &[[f32; 4]], index: usize| list.get(index).map_or(Vec3::ZERO, |it| Vec3::from_slice(&it[..]));

        let first = mesh.vertices.len();
        for index in 0..positions.len() {
            let mut vertex = Vertex::new(vector(&positions, index), vector(&normals, index));
            vertex.uvs = uvs.each_ref().map(|set| vector(set, index).truncate().into());
            if let Some(colour) = colours.get(index) {
                vertex = vertex.coloured(*colour);
            }
            if let (Some(joints), Some(weights)) = (joints.get(index), weights.get(index)) {
                // They may not add up to one, where a vertex has more than the four that are read.
                let weights = Vec4::from(*weights).max(Vec4::ZERO);
                vertex.weights = shares((weights / weights.element_sum()).into());
                vertex.joints = std::array::from_fn(|it| if vertex.weights[it] > 0 { joints[it] as u16 } else { 0 });
            }
            mesh.vertices.push(vertex);
        }
        for (morph, target) in mesh.morphs.iter_mut().zip(&primitive.targets) {
            let (moves, turns) = (attribute(target.get("POSITION"), &[3])?, attribute(target.get("NORMAL"), &[3])?);
            morph.offsets.resize(first, [Vec3::ZERO; 2]);
            morph.offsets.extend((0..positions.len()).map(|index| [vector(&moves, index), vector(&turns, index)]));
        }

        let start = mesh.indices.len() as u32;
        let triangles = self.triangles(primitive, positions.len())?;
        mesh.indices.extend(triangles.as_flattened().iter().map(|corner| (first + corner) as u32));
        primitive.material.map(|index| entry(&self.root.materials, index, "material")).transpose()?;
        mesh.primitives.push(Primitive { indices: start..mesh.indices.len() as u32, material: primitive.material });
        Ok(())
    }

    fn triangles(&self, primitive: &schema::Primitive, vertices: usize) -> Result<Vec<[usize; 3]>, String> {
        let corners: Vec<usize> = match primitive.indices {
            Some(indices) => self.elements(indices, &[1])?.into_iter().map(|[index, ..]| index as usize).collect(),
            None => (0..vertices).collect(),
        };
        if let Some(corner) = corners.iter().find(|corner| **corner >= vertices) {
            return Err(format!("it refers to vertex {corner}, which it does not have"));
        }
        Ok(match primitive.mode {
            Some(TRIANGLE_STRIP) => {
                corners.windows(3).enumerate().map(|(i, it)| [it[0], it[1 + i % 2], it[2 - i % 2]]).collect()
            }
            Some(TRIANGLE_FAN) => corners.windows(2).skip(1).map(|it| [it[0], it[1], corners[0]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        })
    }
}
