//! The floors, walls and doors of a level's rooms, and its open ground.

use bevy::prelude::*;
use throughline_runtime::Scene;

use super::Shapes;
use crate::Story;

const FLOOR: Color = Color::srgb(0.42, 0.43, 0.46);
const WALL: Color = Color::srgb(0.62, 0.61, 0.58);
const DOOR: Color = Color::srgb(0.5, 0.3, 0.2);
const GROUND: Color = Color::srgb(0.33, 0.38, 0.3);
const FLOOR_THICKNESS: f32 = 0.1;
/// How far a threshold reaches, to bridge rooms that do not quite touch.
const THRESHOLD: f32 = 1.3;
const GROUND_SIDE: f32 = 2000.0;

/// It is there while the door with this id is locked.
#[derive(Component)]
pub struct Leaf(String);

pub fn spawn(world: &mut World, root: Entity, scene: &Scene) {
    let Shapes { cube: (mesh, collider), .. } = world.resource::<Shapes>().clone();
    let [floor, wall, door, ground] = [FLOOR, WALL, DOOR, GROUND].map(|base_color| {
        let material = StandardMaterial { base_color, perceptual_roughness: 0.9, ..default() };
        world.resource_mut::<Assets<StandardMaterial>>().add(material)
    });
    let block = |centre: Vec3, size: Vec3, material: &Handle<StandardMaterial>| {
        let transform = Transform::from_translation(centre).with_scale(size);
        (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()), transform, ChildOf(root))
    };
    // Each lies a little below the last, so that none flickers through another.
    let slab = |top: Vec3, size: Vec3, sunk: f32, material| {
        (
            block(top - Vec3::Y * (FLOOR_THICKNESS / 2.0 + sunk), size.with_y(FLOOR_THICKNESS), material),
            collider.clone(),
        )
    };
    if scene.open_ground {
        world.spawn(slab(Vec3::ZERO, Vec3::splat(GROUND_SIDE), 0.004, &ground));
    }
    for room in scene.rooms.iter().filter(|room| room.solid) {
        world.spawn(slab(room.position.into(), room.size.into(), 0.0, &floor));
        for part in &room.walls {
            let mut entity = world.spawn(block(part.position.into(), part.size.into(), &wall));
            if !part.lintel {
                entity.insert(collider.clone());
            }
        }
    }
    let is_solid = |id: &str| scene.rooms.iter().any(|room| room.id == id && room.solid);
    for it in &scene.doors {
        let (position, through) = (Vec3::from(it.position), Vec3::from(it.facing).abs());
        let size = |depth: f32| through * depth + (Vec3::ONE - through) * it.width;
        let leaf = block(position + Vec3::Y * it.height / 2.0, size(0.2).with_y(it.height), &door);
        let mut leaf = world.spawn((leaf, collider.clone(), Leaf(it.id.into())));
        if is_solid(it.from) || is_solid(it.to) {
            world.spawn(slab(position, size(THRESHOLD), 0.002, &floor));
        } else {
            // Between regions of a level's own art, that art shows the door.
            leaf.remove::<Mesh3d>();
        }
    }
}

pub fn follow_locks(story: Res<Story>, mut leaves: Query<(&Leaf, &mut Visibility)>) {
    let Some(session) = story.session() else { return };
    for (Leaf(door), mut shown) in &mut leaves {
        shown.set_if_neq(if session.is_locked(door) == Some(true) {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
}
