//! The floors, walls and doors of a level's rooms, and its open ground.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use throughline_runtime::Scene;

use super::Shapes;
use crate::{Player, Story};

const FLOOR: Color = Color::srgb(0.42, 0.43, 0.46);
const WALL: Color = Color::srgb(0.62, 0.61, 0.58);
const DOOR: Color = Color::srgb(0.5, 0.3, 0.2);
const GROUND: Color = Color::srgb(0.33, 0.38, 0.3);
const FLOOR_THICKNESS: f32 = 0.1;
/// How far a threshold reaches, to bridge rooms that do not quite touch.
const THRESHOLD: f32 = 1.3;
const GROUND_SIDE: f32 = 2000.0;
/// What is left of a wall that is cut away.
const SKIRTING: f32 = 0.25;

/// A stretch of a room's wall.
#[derive(Component)]
#[require(RenderLayers)]
#[non_exhaustive]
pub struct RoomWall;

/// Give it to a camera, and each [`RoomWall`] between that and the viewer is cut away, as in the editor. Shots show them all.
#[derive(Component)]
pub struct CutsWallsAway;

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
            let (centre, size) = (Vec3::from(part.position), Vec3::from(part.size));
            let mut entity = world.spawn((block(centre, size, &wall), RoomWall));
            if !part.lintel {
                entity.insert(collider.clone());
                let low = centre - Vec3::Y * (size.y - SKIRTING) / 2.0;
                world.spawn(block(low, (size + 0.01).with_y(SKIRTING), &wall));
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

pub fn cut_away(
    story: Res<Story>,
    camera: Query<&Transform, With<CutsWallsAway>>,
    players: Query<(&Player, &Transform)>,
    mut walls: Query<(&Transform, &mut RenderLayers), With<RoomWall>>,
) {
    let viewer = story.view().filter(|(session, viewer)| session.cutscene(Some(*viewer)).shots.is_empty());
    let seen = viewer.and_then(|(_, viewer)| players.iter().find(|(it, _)| it.0 == viewer));
    let sight = camera.single().ok().zip(seen).map(|(camera, (_, seen))| [camera.translation, seen.translation]);
    for (wall, mut layers) in &mut walls {
        let across = if wall.scale.x < wall.scale.z { Vec3::X } else { Vec3::Z };
        let sides = sight.map(|ends| ends.map(|end| (end - wall.translation).dot(across) > 0.0));
        layers.set_if_neq(if sides.is_some_and(|[a, b]| a != b) { RenderLayers::none() } else { default() });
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
