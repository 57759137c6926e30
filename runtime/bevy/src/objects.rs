//! Entities that are the story's objects, and finding them by id.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use throughline_runtime::{Input, Value};

use crate::StoryInput;

/// Binds an entity to the object with this id. Timelines then animate it, and effects show, hide and move it.
///
/// Give it to an entity of your own before its level is built, and the level is built around that one.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(immutable)]
#[require(Transform, Visibility, Tint, Caption, Attributes)]
pub struct StoryObject(pub Arc<str>);

impl StoryObject {
    /// By the object's id.
    pub fn new(id: &str) -> Self {
        Self(id.into())
    }
}

/// Put it on an object that the game's physics moves, and the story hears of each move, for the volumes that ride on it
/// or notice it.
#[derive(Component, Default)]
pub struct MovedByGame;

/// An object's colour and transparency, as timelines have them now.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tint {
    /// It multiplies the colours of the object's own materials.
    pub colour: Color,
    /// From 0, solid, to 1, unseen.
    pub transparency: f32,
}

/// What an object's text says now.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref)]
pub struct Caption(pub Arc<str>);

/// An object's attributes, as timelines have them now.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref)]
pub struct Attributes(pub BTreeMap<String, Value>);

/// Every [`StoryObject`]'s entity, by its id.
#[derive(Resource, Default)]
pub struct Objects(HashMap<Arc<str>, Entity>);

impl Objects {
    /// The entity that is bound to an id.
    pub fn get(&self, id: &str) -> Option<Entity> {
        self.0.get(id).copied()
    }
}

/// How the entity was when it was bound, which is what a load puts it back to.
#[derive(Component)]
pub struct Home(pub Transform);

pub fn plugin(app: &mut App) {
    app.init_resource::<Objects>().add_observer(bind).add_observer(unbind);
}

fn bind(
    bound: On<Insert, StoryObject>,
    all: Query<(&StoryObject, &Transform)>,
    mut objects: ResMut<Objects>,
    mut commands: Commands,
) {
    if let Ok((StoryObject(id), transform)) = all.get(bound.entity) {
        objects.0.insert(id.clone(), bound.entity);
        commands.entity(bound.entity).try_insert(Home(*transform));
    }
}

fn unbind(gone: On<Discard, StoryObject>, all: Query<&StoryObject>, mut objects: ResMut<Objects>) {
    if let Some(StoryObject(id)) = all.get(gone.entity).ok().filter(|it| objects.get(&it.0) == Some(gone.entity)) {
        objects.0.remove(id);
    }
}

/// Reads and sets where entities are in the level. Unlike a `GlobalTransform`, it is never a frame behind.
#[derive(SystemParam)]
pub struct Places<'w, 's> {
    pub transforms: Query<'w, 's, &'static mut Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Places<'_, '_> {
    pub fn of(&self, entity: Entity) -> GlobalTransform {
        self.above(entity) * self.transforms.get(entity).copied().unwrap_or_default()
    }

    fn above(&self, entity: Entity) -> GlobalTransform {
        self.parents.get(entity).map_or(GlobalTransform::IDENTITY, |parent| self.of(parent.parent()))
    }

    /// With no rotation, it stays turned as it is.
    pub fn put(&mut self, entity: Entity, position: Vec3, rotation: Option<Quat>) {
        let above = self.above(entity);
        let position = above.affine().inverse().transform_point3(position);
        if let Some(mut transform) = self.transforms.get_mut(entity).ok().filter(|_| position.is_finite()) {
            transform.translation = position;
            transform.rotation = rotation.map_or(transform.rotation, |it| above.rotation().inverse() * it);
        }
    }
}

pub fn report_poses(
    moved: Query<(&StoryObject, Ref<GlobalTransform>), (With<MovedByGame>, Changed<GlobalTransform>)>,
    mut inputs: MessageWriter<StoryInput>,
) {
    // A new entity's place may not have been worked out yet.
    for (StoryObject(id), place) in moved.iter().filter(|(_, place)| !place.is_added()) {
        inputs.write(StoryInput(Input::pose_turned(id, place.translation().into(), place.rotation().into())));
    }
}
