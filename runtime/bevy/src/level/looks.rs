//! What an object looks like: a shape, a mesh of its level's file, or a model. That is a child of the object's entity.

use bevy::gltf::{Gltf, GltfMesh};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use throughline_runtime::{Scene, SceneObject};

use crate::models::{Model, ModelReady};
use crate::{Collider, Story, Tint};

/// The three shapes, and the material that they are tinted from.
#[derive(Resource, Clone)]
pub struct Shapes {
    pub cube: (Handle<Mesh>, Collider),
    sphere: (Handle<Mesh>, Collider),
    cylinder: (Handle<Mesh>, Collider),
    pub white: Handle<StandardMaterial>,
    /// Those of files' meshes, each made once however often it is placed.
    colliders: HashMap<AssetId<Mesh>, Option<Collider>>,
}

impl FromWorld for Shapes {
    fn from_world(world: &mut World) -> Self {
        let meshes = [Cuboid::from_length(1.0).into(), Sphere::new(0.5).into(), Cylinder::new(0.5, 1.0).into()];
        let [cube, sphere, cylinder] = meshes.map(|mesh: Mesh| {
            let collider = Collider::of(&mesh).expect("a shape has triangles");
            (world.resource_mut::<Assets<Mesh>>().add(mesh), collider)
        });
        let white = StandardMaterial { perceptual_roughness: 0.8, ..default() };
        let white = world.resource_mut::<Assets<StandardMaterial>>().add(white);
        Self { cube, sphere, cylinder, white, colliders: HashMap::new() }
    }
}

impl Shapes {
    fn collider(&mut self, meshes: &Assets<Mesh>, mesh: AssetId<Mesh>) -> Option<Collider> {
        self.colliders.entry(mesh).or_insert_with(|| Collider::of(meshes.get(mesh)?)).clone()
    }
}

/// An object that is shown flat on the screen.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum OnScreen {
    Title,
    Fade,
}

/// A look whose file has yet to come.
#[derive(Component, Default)]
pub struct Loading;

/// The child that holds an object's meshes.
#[derive(Component)]
pub struct Look {
    is_solid: bool,
}

/// A mesh of a level's file, by its index there.
#[derive(Component)]
pub struct LevelMesh(Handle<Gltf>, usize);

/// The material that a mesh had before it got a tinted copy of its own.
#[derive(Component)]
pub struct Untinted(Handle<StandardMaterial>);

pub fn spawn(world: &mut World, entity: Entity, story: &Story, scene: &Scene, object: &SceneObject) {
    let (shapes, assets) = (world.resource::<Shapes>(), world.resource::<AssetServer>());
    let look = (Look { is_solid: object.solid }, Transform::default(), Visibility::default(), ChildOf(entity));
    let shape = match object.look {
        "box" => Some(&shapes.cube),
        "sphere" => Some(&shapes.sphere),
        "cylinder" => Some(&shapes.cylinder),
        _ => None,
    };
    if let Some((mesh, collider)) = shape.cloned() {
        let mut child = world.spawn((look, Mesh3d(mesh), MeshMaterial3d(shapes.white.clone())));
        if object.solid {
            child.insert(collider);
        }
    } else if let Some((file, mesh)) = scene.file.zip(object.mesh) {
        world.spawn((look, LevelMesh(assets.load(story.path_of(file)), mesh as usize), Loading));
    } else if let Some(model) = &object.model {
        world.spawn((look, Model::new(assets, story, model)));
    } else if let "title" | "fade" = object.look {
        world.entity_mut(entity).insert(if object.look == "title" { OnScreen::Title } else { OnScreen::Fade });
    }
}

pub fn add_meshes(
    mut commands: Commands,
    waiting: Query<(Entity, &Look, &LevelMesh, &ChildOf), With<Loading>>,
    mut tints: Query<&mut Tint>,
    assets: Res<AssetServer>,
    files: Res<Assets<Gltf>>,
    parts: Res<Assets<GltfMesh>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut shapes: ResMut<Shapes>,
) {
    for (entity, look, LevelMesh(file, index), object) in &waiting {
        if !files.contains(file) && !assets.load_state(file).is_failed() {
            continue;
        }
        commands.entity(entity).remove::<Loading>();
        tints.get_mut(object.parent()).into_iter().for_each(|mut tint| tint.set_changed());
        let found = files.get(file).and_then(|file| parts.get(file.meshes.get(*index)?));
        for primitive in found.into_iter().flat_map(|mesh| &mesh.primitives) {
            // Bevy keeps the material that it draws with beside the file's own, under this label.
            let path = primitive.material.as_ref().and_then(|it| it.path());
            let standard = path.and_then(|it| Some(assets.load(it.clone().with_label(format!("{}/std", it.label()?)))));
            let mesh = unskinned(&mut meshes, &primitive.mesh);
            let mut child = commands.spawn((MeshMaterial3d(standard.unwrap_or(shapes.white.clone())), ChildOf(entity)));
            if let Some(collider) = look.is_solid.then(|| shapes.collider(&meshes, mesh.id())).flatten() {
                child.insert(collider);
            }
            child.insert(Mesh3d(mesh));
        }
    }
}

/// A level's bones are objects, which Bevy cannot bend a mesh by, so that is shown as it was modelled.
fn unskinned(meshes: &mut Assets<Mesh>, mesh: &Handle<Mesh>) -> Handle<Mesh> {
    match meshes.get(mesh).filter(|it| it.contains_attribute(Mesh::ATTRIBUTE_JOINT_INDEX)).cloned() {
        Some(it) => meshes.add(
            it.with_removed_attribute(Mesh::ATTRIBUTE_JOINT_INDEX).with_removed_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT),
        ),
        None => mesh.clone(),
    }
}

pub fn finish_model(
    ready: On<ModelReady>,
    mut commands: Commands,
    looks: Query<(&Look, &ChildOf)>,
    mut tints: Query<&mut Tint>,
    children: Query<&Children>,
    drawn: Query<&Mesh3d>,
    meshes: Res<Assets<Mesh>>,
    mut shapes: ResMut<Shapes>,
) {
    let Ok((look, object)) = looks.get(ready.entity) else { return };
    tints.get_mut(object.parent()).into_iter().for_each(|mut tint| tint.set_changed());
    for part in children.iter_descendants(ready.entity).filter(|_| look.is_solid) {
        if let Some(collider) = drawn.get(part).ok().and_then(|mesh| shapes.collider(&meshes, mesh.id())) {
            commands.entity(part).insert(collider);
        }
    }
}

pub fn tint(
    mut commands: Commands,
    tinted: Query<(&Tint, &Children), Changed<Tint>>,
    looks: Query<(), With<Look>>,
    children: Query<&Children>,
    mut drawn: Query<(&mut MeshMaterial3d<StandardMaterial>, Option<&Untinted>)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (tint, own) in &tinted {
        let own = own.iter().filter(|child| looks.contains(*child));
        for part in own.flat_map(|look| children.iter_descendants(look).chain([look])) {
            let Ok((mut current, untinted)) = drawn.get_mut(part) else { continue };
            let original = untinted.map_or(&current.0, |it| &it.0).clone();
            let is_plain = tint.colour.to_linear() == LinearRgba::WHITE && tint.transparency == 0.0;
            let Some(mut material) = materials.get(&original).filter(|_| untinted.is_some() || !is_plain).cloned()
            else {
                continue;
            };
            let factor = tint.colour.to_linear().to_vec4() * Vec3::ONE.extend(1.0 - tint.transparency);
            material.base_color = LinearRgba::from_vec4(material.base_color.to_linear().to_vec4() * factor).into();
            if factor.w < 1.0 {
                material.alpha_mode = AlphaMode::Blend;
            }
            if untinted.is_some() {
                _ = materials.insert(&current.0, material);
            } else {
                current.0 = materials.add(material);
                commands.entity(part).insert(Untinted(original));
            }
        }
    }
}
