//! Puts a file's meshes where its clips, or a level's objects, have its nodes.

use glam::Affine3A;
use throughline_schemas::content::LightKind;

use crate::nodes::Transform;
use crate::{Assembly, Gltf, Lamp, Part};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playhead {
    /// From [`Gltf::clip`]. With none, the file is as it was modelled.
    pub clip: Option<usize>,
    /// In seconds. A clip plays over and over.
    pub time: f32,
}

/// One clip, or a cross-fade between two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub from: Playhead,
    pub to: Playhead,
    /// From 0, only the first, to 1, only the second.
    pub share: f32,
}

impl Motion {
    pub fn of(clip: Option<usize>, time: f32) -> Self {
        Self { from: Playhead { clip, time }, ..Self::default() }
    }
}

impl Gltf {
    fn sample(&self, Playhead { clip, time }: Playhead) -> (Vec<Transform>, Vec<Vec<f32>>) {
        let (mut transforms, mut weights): (Vec<_>, Vec<_>) =
            self.nodes.iter().map(|node| (node.rest, node.weights.clone())).unzip();
        if let Some(clip) = clip.and_then(|clip| self.clips.get(clip)) {
            clip.apply(time, &mut transforms, &mut weights);
        }
        (transforms, weights)
    }

    /// Each node's place in the file's axes, and its morph weights.
    pub(crate) fn posture(&self, motion: Motion) -> (Vec<Affine3A>, Vec<Vec<f32>>) {
        let (mut transforms, mut weights) = self.sample(if motion.share < 1.0 { motion.from } else { motion.to });
        if motion.share > 0.0 && motion.share < 1.0 {
            let (other_transforms, other_weights) = self.sample(motion.to);
            for (transform, other) in transforms.iter_mut().zip(&other_transforms) {
                *transform = transform.lerp(other, motion.share);
            }
            for (weight, other) in weights.iter_mut().flatten().zip(other_weights.iter().flatten()) {
                *weight += (other - *weight) * motion.share;
            }
        }
        let mut places = vec![Affine3A::IDENTITY; transforms.len()];
        for &node in &self.order {
            let local = transforms[node].affine();
            places[node] = self.nodes[node].parent.map_or(local, |parent| places[parent] * local);
        }
        (places, weights)
    }

    /// Where the first node of that name is, in the file's axes.
    pub fn bone(&self, name: &str, motion: Motion) -> Option<Affine3A> {
        let node = self.nodes.iter().position(|node| !name.is_empty() && node.name == name)?;
        Some(self.posture(motion).0[node])
    }

    /// For [`Self::assemble`]: whether each node is shown, when some parts are left out with all that hangs from them.
    pub fn shown_without(&self, hidden_parts: &[String]) -> Vec<bool> {
        let mut hidden = vec![false; self.nodes.len()];
        for &index in &self.order {
            let node = &self.nodes[index];
            hidden[index] = hidden_parts.contains(&node.name) || node.parent.is_some_and(|parent| hidden[parent]);
        }
        self.nodes.iter().zip(hidden).map(|(node, hidden)| node.is_shown && !hidden).collect()
    }

    /// The file as a model, in its own axes.
    pub fn assemble(&self, shown: &[bool], motion: Motion) -> Assembly {
        let ((places, weights), mut assembly) = (self.posture(motion), Assembly::default());
        for (index, node) in self.nodes.iter().enumerate().filter(|(index, _)| shown.get(*index) == Some(&true)) {
            self.add_node(&mut assembly, index, places[index], |joint| places[joint], &weights[index]);
            // A sun that was exported with a model would light the whole level anew for each copy that is placed.
            if let Some((light, colour)) = node.light.filter(|(light, _)| light.kind != LightKind::Directional) {
                assembly.lamps.push(Lamp { light, colour, place: places[index] });
            }
        }
        assembly
    }

    /// The mesh of one node, in that node's axes, as a level's object wears it. `joint` gives another node's place in
    /// those axes, and `weight` a morph target's by its name. What they do not give is as it was modelled.
    pub fn assemble_node(
        &self,
        index: usize,
        joint: impl Fn(usize) -> Option<Affine3A>,
        weight: impl Fn(&str) -> Option<f32>,
    ) -> Assembly {
        let mut assembly = Assembly::default();
        let Some((node, mesh)) = self.nodes.get(index).and_then(|node| Some((node, node.mesh?))) else {
            return assembly;
        };
        let morphs = self.meshes[mesh].morphs.iter().zip(&node.weights);
        let weights: Vec<_> = morphs.map(|(morph, rest)| weight(&morph.name).unwrap_or(*rest)).collect();
        let joint = |other| joint(other).unwrap_or_else(|| self.rest[index].inverse() * self.rest[other]);
        self.add_node(&mut assembly, index, Affine3A::IDENTITY, joint, &weights);
        assembly
    }

    /// One mesh as it was modelled, in the axes of a node that wears it.
    pub fn assemble_mesh(&self, mesh: usize) -> Assembly {
        match self.wearers.get(mesh) {
            Some(Some(node)) => self.assemble_node(*node, |_| None, |_| None),
            Some(None) => Assembly::of_mesh(mesh),
            None => Assembly::default(),
        }
    }

    fn add_node(
        &self,
        assembly: &mut Assembly,
        index: usize,
        place: Affine3A,
        place_of: impl Fn(usize) -> Affine3A,
        weights: &[f32],
    ) {
        let node = &self.nodes[index];
        let Some(mesh) = node.mesh else { return };
        let first_weight = assembly.weights.len();
        if weights.iter().any(|weight| *weight != 0.0) {
            assembly.weights.extend(weights);
        }
        let weights = first_weight..assembly.weights.len();
        let Some(skin) = node.skin else {
            for copy in &node.copies {
                assembly.parts.push(Part { mesh, place: place * *copy, joints: 0..0, weights: weights.clone() });
            }
            return;
        };
        // Only its joints place a skinned mesh: the specification has its own node's transform ignored.
        let first_joint = assembly.joints.len();
        let joints = self.skins[skin].iter().take(self.meshes[mesh].joint_count());
        assembly.joints.extend(joints.map(|(joint, bind)| place_of(*joint) * *bind));
        let joints = first_joint..assembly.joints.len();
        assembly.parts.push(Part { mesh, place: Affine3A::IDENTITY, joints, weights });
    }
}
