//! A scene's nodes as a level remembers them.

use glam::{Mat4, Quat};
use throughline_schemas::content::{Angles, Look, NodeLink, Object, Vector};
use throughline_schemas::id::Id;

use throughline_model::{File, entry};

/// Stands in for the id of a node's object until that is chosen, and is that id if the node has no name.
fn numbered(index: usize) -> Id<Object> {
    format!("node_{index}").into()
}

/// Every node, whichever scene it is in, since an animation may move any of them.
pub fn nodes(file: &File) -> Result<Vec<NodeLink>, String> {
    file.parents()?.into_iter().enumerate().map(|(index, parent)| node(file, index, parent)).collect()
}

fn node(file: &File, index: usize, parent: Option<usize>) -> Result<NodeLink, String> {
    let node = &file.root.nodes[index];
    let (scale, rotation, position) = match node.matrix {
        Some(matrix) => {
            let (scale, rotation, position) = Mat4::from_cols_array(&matrix).to_scale_rotation_translation();
            (scale.into(), rotation, position.into())
        }
        None => (
            node.scale.unwrap_or([1.0; 3]),
            node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            node.translation.unwrap_or_default(),
        ),
    };
    if !scale.iter().chain(&position).all(|part: &f32| part.is_finite()) {
        return Err("a node's transform is not finite".into());
    }
    node.mesh.map(|mesh| entry(&file.root.meshes, mesh as usize, "mesh")).transpose()?;
    Ok(NodeLink {
        object: numbered(index),
        parent: parent.map(numbered),
        name: node.name.clone().unwrap_or_default(),
        position: Vector(position),
        // A matrix that is scaled flat has no rotation to find.
        rotation: Angles::from_quat(Quat::from_vec4(glam::Vec4::from(rotation).normalize_or(glam::Vec4::W))),
        scale: Vector(scale),
        look: node.mesh.map_or(Look::Empty, Look::Mesh),
        ..NodeLink::default()
    })
}
