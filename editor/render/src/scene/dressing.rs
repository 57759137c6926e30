//! Gives a scene's objects their art, posed for this frame, and gathers its lights.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use throughline_model::{Lamp, Motion};
use throughline_schemas::content::{Literal, Look};
use throughline_schemas::id::Kind;

use super::{Body, Scene, Thing};
use crate::art::{Outfit, Shape};
use crate::cutscene::Attachment;
use crate::lens::facing;
use crate::{Art, ModelArt, Pose};

impl Scene<'_> {
    pub(super) fn dress(&mut self, art: &Art, pose: &Pose) {
        // Objects that play one clip of one model are in step, and so are posed once.
        let mut playing: Vec<Option<Arc<Shape>>> = vec![None; art.roles.len()];
        let mut nodes = Vec::new();
        for (index, thing) in self.things.iter_mut().enumerate() {
            let Body::Object(object) = &thing.body else { continue };
            match &object.look {
                Look::Box | Look::Sphere | Look::Cylinder => {}
                Look::Empty | Look::Title | Look::Fade | Look::Prefab(_) => thing.bounds.1 = Vec3::splat(0.2),
                Look::Camera(_) => thing.bounds = unscaled(&thing.world, Vec3::Z * -0.2, Vec3::new(0.6, 0.5, 0.9)),
                Look::Light(_) => thing.bounds = unscaled(&thing.world, Vec3::ZERO, Vec3::splat(0.4)),
                Look::Mesh(_) | Look::Model { .. } => {
                    let outfit = match thing.entry {
                        Some((_, index)) => art.outfits.get(index),
                        None => art.spawned_outfit(&object.look),
                    };
                    match outfit {
                        None | Some(Outfit::Plain) => {}
                        Some(Outfit::Loading) => thing.is_loading = true,
                        Some(Outfit::Still(shape)) => thing.wear(shape.clone()),
                        Some(Outfit::Node(node)) => nodes.push((index, *node)),
                        Some(Outfit::Role(role)) => thing.play(art, *role, pose, &mut playing[*role]),
                    }
                }
            }
        }
        for attachment in &pose.staged.attachments {
            self.attach(art, pose, attachment);
        }
        for thing in self.things.iter().filter(|thing| !thing.hidden) {
            if let Body::Object(object) = &thing.body
                && let Look::Light(light) = object.look
            {
                self.lamps.push(Lamp { light, colour: object.colour, place: thing.world });
            }
            let own = thing.shape.iter().flat_map(|shape| &shape.assembly.lamps);
            self.lamps.extend(own.map(|it| Lamp { place: thing.world * it.place, ..*it }));
        }
        if !nodes.is_empty() {
            self.bend(art, &nodes);
        }
    }

    /// Moves an object and all below it onto a bone. It keeps its own size.
    fn attach(&mut self, art: &Art, pose: &Pose, attachment: &Attachment) -> Option<()> {
        let (host, thing) = (self.find(Kind::Object, &attachment.to)?, self.find(Kind::Object, &attachment.object)?);
        let bone = match host.entry.and_then(|(_, index)| art.outfits.get(index)) {
            Some(Outfit::Role(role)) => {
                let (model, _) = &art.roles[*role];
                model.bone(&attachment.bone, host.motion(model, pose))
            }
            _ => None,
        };
        let rigid = |place: Affine3A| Affine3A::from_rotation_translation(facing(&place), place.translation.into());
        let change = rigid(host.world * bone.unwrap_or_default()) * attachment.place * rigid(thing.world).inverse();
        let family = HashSet::<&str>::from_iter(self.family(thing.id).map(|it| it.id));
        for thing in self.things.iter_mut().filter(|it| it.kind() == Kind::Object && family.contains(it.id)) {
            (thing.world, thing.parent) = (change * thing.world, change * thing.parent);
        }
        Some(())
    }

    /// Poses the things that are skinned or morphed nodes of the level's file, each given with its node.
    fn bend(&mut self, art: &Art, nodes: &[(usize, usize)]) {
        let Some(file) = &art.scene else { return };
        let mut places = vec![None; art.outfits.len()];
        for thing in &self.things {
            if let Some(("objects", index)) = thing.entry
                && let Some(place) = places.get_mut(index)
            {
                *place = Some(thing.world);
            }
        }
        for &(index, node) in nodes {
            let thing = &mut self.things[index];
            let Body::Object(object) = &thing.body else { continue };
            let to_own = thing.world.inverse();
            let joint = |joint: usize| Some(to_own * places[(*art.node_objects.get(joint)?)?]?);
            let weight = |name: &str| match object.attributes.iter().find(|it| it.name == name)?.value {
                Literal::Number(weight) => Some(weight as f32),
                Literal::Int(weight) => Some(weight as f32),
                _ => None,
            };
            thing.wear(Arc::new(Shape::new(file, file.gltf.assemble_node(node, joint, weight))));
        }
    }
}

/// The bounds of a marker, which has one size in the world whatever its object's scale.
fn unscaled(world: &Affine3A, centre: Vec3, size: Vec3) -> (Vec3, Vec3) {
    let scale = Vec3::from([0, 1, 2].map(|axis| world.matrix3.col(axis).length().max(1e-6)));
    (centre / scale, size / scale)
}

impl Thing<'_> {
    fn wear(&mut self, shape: Arc<Shape>) {
        self.bounds = shape.bounds;
        self.shape = Some(shape);
    }

    fn motion(&self, model: &ModelArt, pose: &Pose) -> Motion {
        match pose.staged.animations.get(self.id) {
            Some(animations) => model.acting(pose.time, animations),
            None => model.gait(pose.time, pose.gaits.get(self.id).map_or(0.0, |gait| gait.walking)),
        }
    }

    fn play(&mut self, art: &Art, role: usize, pose: &Pose, shared: &mut Option<Arc<Shape>>) {
        let (model, still) = &art.roles[role];
        if pose.staged.animations.contains_key(self.id) {
            self.wear(Arc::new(model.posed(self.motion(model, pose))));
        } else if let Some(gait) = pose.gaits.get(self.id) {
            let ahead = self.world.transform_vector3(Vec3::Z);
            let turn = Affine3A::from_quat(Quat::from_rotation_y(gait.heading - ahead.x.atan2(ahead.z)));
            self.world.matrix3 = turn.matrix3 * self.world.matrix3;
            self.wear(Arc::new(model.shape(pose.time, gait.walking)));
        } else if pose.time == 0.0 || self.hidden || !model.moves_while_standing() {
            self.wear(still.clone());
        } else {
            self.wear(shared.get_or_insert_with(|| Arc::new(model.shape(pose.time, 0.0))).clone());
        }
    }
}
