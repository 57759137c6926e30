//! A scene's meshes as plain triangles, for the level view.

use super::file::{File, entry};
use super::schema::Primitive;

/// Vertices and corners together. Accessors can be shared, so a small file could otherwise ask for any number.
const MAX_ELEMENTS: usize = 100_000_000;

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position: [f32; 3],
    /// Zero where the file gives none, which asks for flat shading.
    pub normal: [f32; 3],
    /// Linear RGB.
    pub colour: [f32; 3],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Three to a triangle.
    pub indices: Vec<u32>,
}

impl Primitive {
    pub fn is_surface(&self) -> bool {
        self.mode.is_none_or(|mode| (TRIANGLES..=TRIANGLE_FAN).contains(&mode))
    }
}

impl File {
    pub fn meshes(&self) -> Result<Vec<Mesh>, String> {
        let primitives = self.root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let accessors = primitives.flat_map(|it| it.attributes.get("POSITION").into_iter().chain(&it.indices));
        let counts = accessors.filter_map(|index| Some(self.root.accessors.get(*index)?.count));
        if counts.fold(0, usize::saturating_add) > MAX_ELEMENTS {
            return Err(format!("its meshes have more than the limit of {MAX_ELEMENTS} vertices and indices"));
        }
        let meshes = self.root.meshes.iter().map(|source| {
            let mut mesh = Mesh::default();
            let mut drawable = source.primitives.iter().filter(|it| it.is_surface() && !self.has_draco_meshes());
            drawable.try_for_each(|primitive| self.append(primitive, &mut mesh)).map(|()| mesh)
        });
        meshes.collect()
    }

    fn append(&self, primitive: &Primitive, mesh: &mut Mesh) -> Result<(), String> {
        let attribute =
            |name: &str, widths| primitive.attributes.get(name).map_or(Ok(Vec::new()), |it| self.elements(*it, widths));
        let (positions, normals, colours) =
            (attribute("POSITION", &[3])?, attribute("NORMAL", &[3])?, attribute("COLOR_0", &[3, 4])?);
        if positions.is_empty() {
            return Ok(());
        }
        let material = primitive.material.map(|index| entry(&self.root.materials, index, "material")).transpose()?;
        let tint = material.and_then(|material| material.pbr_metallic_roughness.base_color_factor).unwrap_or([1.0; 4]);

        let corners: Vec<usize> = match primitive.indices {
            Some(indices) => self.elements(indices, &[1])?.into_iter().map(|[index, ..]| index as usize).collect(),
            None => (0..positions.len()).collect(),
        };
        corners.iter().try_for_each(|corner| entry(&positions, *corner, "vertex").map(drop))?;
        let triangles: Vec<[usize; 3]> = match primitive.mode {
            Some(TRIANGLE_STRIP) => {
                corners.windows(3).enumerate().map(|(i, it)| [it[0], it[1 + i % 2], it[2 - i % 2]]).collect()
            }
            Some(TRIANGLE_FAN) => corners.windows(2).skip(1).map(|it| [it[0], it[1], corners[0]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        };

        let first = mesh.vertices.len();
        mesh.indices.extend(triangles.as_flattened().iter().map(|corner| (first + corner) as u32));
        mesh.vertices.extend(positions.iter().enumerate().map(|(index, [x, y, z, _])| Vertex {
            position: [*x, *y, *z],
            normal: normals.get(index).map_or([0.0; 3], |[x, y, z, _]| [*x, *y, *z]),
            colour: std::array::from_fn(|lane| tint[lane] * colours.get(index).map_or(1.0, |colour| colour[lane])),
        }));
        Ok(())
    }
}
