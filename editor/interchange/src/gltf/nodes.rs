//! A scene's nodes as a level remembers them.

use std::iter::successors;

use glam::{Affine3A, Mat4, Quat};
use throughline_model::{File, entry};
use throughline_schemas::content::{Angles, Colour, LightKind, Look, NodeLink, Object, Sun, Vector, affine};
use throughline_schemas::id::Id;

use super::attributes::attributes;
use super::lighting::sun_of;

/// Meshes can be shared, so a small file could otherwise ask for any number.
const MAX_ATTRIBUTES: usize = 1_000_000;

/// Stands in for the id of a node's object until that is chosen, and is that id if the node has no name.
fn numbered(index: usize) -> Id<Object> {
    format!("node_{index}").into()
}

/// Every node, whichever scene it is in, since an animation may move any of them; and the sun that they give.
pub fn nodes(file: &File) -> Result<(Vec<NodeLink>, Sun), String> {
    let (parents, shown) = (file.parents()?, file.shown_nodes());
    let (mut nodes, mut total) = (Vec::new(), 0);
    for (index, parent) in parents.iter().enumerate() {
        let node = node(file, index, *parent)?;
        total += node.attributes.len();
        if total > MAX_ATTRIBUTES {
            return Err(format!("it has more than the limit of {MAX_ATTRIBUTES} custom properties"));
        }
        nodes.push(node);
    }

    let mut sun = None;
    for (index, node) in file.root.nodes.iter().enumerate() {
        if let Some(light) = node.light() {
            let light = entry(file.root.lights(), light, "light")?;
            if light.content().kind == LightKind::Directional && sun.is_none() && shown[index] {
                let lineage = successors(Some(index), |node| parents[*node]).map(|node| &nodes[node]);
                let place =
                    lineage.fold(Affine3A::IDENTITY, |inner, it| affine(it.position, it.rotation, it.scale) * inner);
                sun = Some(sun_of(place, light.colour()));
            } else {
                attach(&mut nodes, index, "light", Look::Light(light.content()), light.colour());
            }
        }
        if let Some(camera) = node.camera {
            let camera = entry(&file.root.cameras, camera, "camera")?;
            attach(&mut nodes, index, "camera", Look::Camera(camera.content()), Colour::default());
        }
    }
    Ok((nodes, sun.unwrap_or_default()))
}

/// An object has one look, so a light or a camera on a node that has one already becomes a child of it.
fn attach(nodes: &mut Vec<NodeLink>, index: usize, noun: &str, look: Look, colour: Colour) {
    let (object, owner) = (numbered(nodes.len()), &mut nodes[index]);
    if owner.look == Look::Empty {
        (owner.look, owner.colour) = (look, colour);
    } else {
        let (name, parent) = (format!("{} {noun}", owner.name).trim().into(), Some(owner.object.clone()));
        nodes.push(NodeLink { object, name, parent, look, colour, ..NodeLink::default() });
    }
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
    let mesh = node.mesh.map(|mesh| entry(&file.root.meshes, mesh as usize, "mesh")).transpose()?;
    Ok(NodeLink {
        object: numbered(index),
        parent: parent.map(numbered),
        name: node.name.clone().unwrap_or_default(),
        position: Vector(position),
        // A matrix that is scaled flat has no rotation to find.
        rotation: Angles::from_quat(Quat::from_vec4(glam::Vec4::from(rotation).normalize_or(glam::Vec4::W))),
        scale: Vector(scale),
        look: node.mesh.map_or(Look::Empty, Look::Mesh),
        // A skinned mesh is a character or a cloth, and is not where its node is.
        solid: mesh.is_some() && node.skin.is_none(),
        attributes: attributes(node, mesh),
        ..NodeLink::default()
    })
}
