//! Builds the viewer's level from the session's scene, and keeps it as that is.

mod atmosphere;
mod lighting;
mod looks;
mod rooms;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use throughline_runtime::{Event, Scene, SceneObject};

pub use self::looks::{Loading, OnScreen, Shapes};
pub use self::rooms::{CutsWallsAway, RoomWall};
use crate::objects::Home;
use crate::{Attributes, Caption, Objects, Story, StoryObject, StoryOutput, StorySystems, Tint, colour};

/// After a level's files have come, its places and its visibility take so many frames to be worked out.
const FRAMES_TO_SETTLE: u32 = 2;

/// Spawns the level that the viewer is in: its rooms, its glTF meshes, its models and its lights. No time passes in the
/// story while their files load. Disable it if the game builds its levels itself, and binds [`StoryObject`]s.
pub struct LevelPlugin;

impl Plugin for LevelPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Shapes>()
            .init_resource::<Built>()
            .add_systems(Update, (build, looks::add_meshes, wait_for_files).chain().in_set(StorySystems::Build))
            .add_systems(Update, (rooms::follow_locks, lighting::light_the_room).in_set(StorySystems::Show))
            .add_systems(Update, (looks::tint, lighting::tint_lights).after(StorySystems::Show))
            .add_systems(Update, rooms::cut_away.after(StorySystems::Show).run_if(resource_exists::<Story>))
            .add_systems(Update, atmosphere::surround_cameras.after(StorySystems::Show))
            .add_observer(looks::finish_model);
    }
}

#[derive(Resource, Default)]
struct Built {
    level: Option<String>,
    /// The entity that holds its rooms, its ground and its sun, with what that was made from.
    surroundings: Option<(Entity, String)>,
    frames_to_settle: u32,
}

/// An object that the level has spawned. It holds all about it that takes a new entity to change.
#[derive(Component, PartialEq)]
struct Made(String);

impl Made {
    fn of(scene: &Scene, object: &SceneObject) -> Self {
        let SceneObject { parent, look, mesh, model, solid, light, .. } = object;
        let (file, light) = (mesh.and(scene.file), light.as_ref().map(|it| it.kind));
        Self(format!("{:?}", (scene.id, parent, look, file, mesh, model, solid, light)))
    }
}

fn changes_the_scene(output: &StoryOutput) -> bool {
    matches!(
        output.event,
        Event::Spawned { .. }
            | Event::Despawned { .. }
            | Event::PrefabSpawned { .. }
            | Event::Visibility { removed: true, .. }
    )
}

fn build(world: &mut World, outputs: &mut bevy::ecs::system::SystemState<MessageReader<StoryOutput>>) -> Result {
    let has_changed = outputs.get_mut(world)?.read().filter(|it| changes_the_scene(it)).count() > 0;
    world.resource_scope(|world, mut story: Mut<Story>| {
        let is_new = story.level() != world.resource::<Built>().level.as_deref();
        let Some(((session, viewer), level)) = story.view().zip(story.level()) else { return Ok(()) };
        if has_changed || is_new || story.is_renewed {
            let scene = session.scene(level, Some(viewer))?;
            build_surroundings(world, &scene);
            build_objects(world, &story, &scene, is_new || story.is_renewed);
            world.resource_mut::<Built>().level = Some(level.into());
        }
        if is_new {
            (story.is_loading, world.resource_mut::<Built>().frames_to_settle) = (true, FRAMES_TO_SETTLE);
        }
        Ok(())
    })
}

fn build_surroundings(world: &mut World, scene: &Scene) {
    let walls = Vec::from_iter(scene.rooms.iter().map(|it| (it.position, it.size, it.solid, &it.walls)));
    let doors = Vec::from_iter(scene.doors.iter().map(|it| (it.id, it.position, it.facing, it.width)));
    let made_from = format!("{:?}", (scene.open_ground, &scene.sun, walls, doors));
    if let Some((old, _)) = world.resource_mut::<Built>().surroundings.take_if(|(_, old)| *old != made_from) {
        world.despawn(old);
    }
    if world.resource::<Built>().surroundings.is_none() {
        let root = world.spawn((Name::new(scene.id.to_owned()), Transform::default(), Visibility::default())).id();
        rooms::spawn(world, root, scene);
        lighting::spawn_sun(world, root, &scene.sun);
        if let Some(air) = &scene.sun.atmosphere {
            atmosphere::spawn(world, root, air);
        }
        world.resource_mut::<Built>().surroundings = Some((root, made_from));
    }
}

/// With `renews`, objects that are there already are put as the scene has them too.
fn build_objects(world: &mut World, story: &Story, scene: &Scene, renews: bool) {
    let is_current = |object: &&SceneObject| {
        let made = world.resource::<Objects>().get(object.id).and_then(|entity| world.get::<Made>(entity));
        made == Some(&Made::of(scene, object))
    };
    let kept = HashSet::<&str>::from_iter(scene.objects.iter().filter(is_current).map(|object| object.id));
    let mut made = world.query_filtered::<(Entity, &StoryObject), With<Made>>();
    for stale in Vec::from_iter(made.iter(world).filter(|(_, it)| !kept.contains(&*it.0)).map(|(entity, _)| entity)) {
        _ = world.try_despawn(stale);
    }

    for object in &scene.objects {
        let entity = match world.resource::<Objects>().get(object.id) {
            Some(entity) if renews && world.get::<Made>(entity).is_some() => entity,
            Some(_) => continue,
            None => {
                let parent = object.parent.and_then(|parent| world.resource::<Objects>().get(parent));
                let mut entity = world.spawn((
                    StoryObject::new(object.id),
                    Name::new(object.name.to_owned()),
                    Made::of(scene, object),
                ));
                parent.into_iter().for_each(|parent| _ = entity.insert(ChildOf(parent)));
                let entity = entity.id();
                looks::spawn(world, entity, story, scene, object);
                entity
            }
        };
        let transform = Transform {
            translation: object.position.into(),
            rotation: Quat::from_array(object.rotation),
            scale: object.scale.into(),
        };
        let attributes = object.attributes.iter().map(|(name, value)| ((*name).to_owned(), value.clone()));
        let tint = Tint { colour: colour(object.colour), transparency: object.transparency as f32 };
        let mut entity = world.entity_mut(entity);
        entity.insert((
            transform,
            Home(transform),
            tint,
            Caption(object.text.as_str().into()),
            Attributes(attributes.collect()),
        ));
        lighting::add_light(&mut entity, object);
    }
}

fn wait_for_files(mut story: ResMut<Story>, mut built: ResMut<Built>, loading: Query<(), With<Loading>>) {
    if story.is_loading && loading.is_empty() {
        built.frames_to_settle = built.frames_to_settle.saturating_sub(1);
        story.is_loading = built.frames_to_settle > 0;
    }
}
