//! A level's sky, and the haze in which far things fade.

use bevy::light::NotShadowCaster;
use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use throughline_runtime::SceneAtmosphere;

use crate::{StoryCamera, colour};

/// In metres, just within what Bevy's default camera sees.
const RADIUS: f32 = 900.0;

/// A ball around the camera, seen from inside.
#[derive(Component)]
pub struct Sky(DistanceFog);

/// The camera's fog is the level's, and goes with it. A fog that the game has put there is left alone.
#[derive(Component)]
pub struct Hazed;

pub fn spawn(world: &mut World, root: Entity, air: &SceneAtmosphere) {
    let [overhead, horizon] = [air.overhead, air.horizon].map(|it| colour(it).to_linear());
    let mut ball = Sphere::new(RADIUS).mesh().uv(16, 64);
    if let Some(VertexAttributeValues::Float32x3(positions)) = ball.attribute(Mesh::ATTRIBUTE_POSITION) {
        // The ball's poles are on Z, and are turned upright below.
        let shade = |[_, _, up]: &[f32; 3]| overhead.mix(&horizon, (1.0 - (up / RADIUS).max(0.0)).powi(6));
        let colours = Vec::from_iter(positions.iter().map(|at| shade(at).to_f32_array()));
        ball.insert_attribute(Mesh::ATTRIBUTE_COLOR, colours);
    }
    let paint = StandardMaterial { unlit: true, fog_enabled: false, cull_mode: None, ..default() };
    let falloff = FogFalloff::ExponentialSquared { density: 3.0_f32.sqrt() / air.visibility as f32 };
    let sky = Sky(DistanceFog { color: horizon.into(), falloff, ..default() });
    let looks = (Mesh3d(world.add_asset(ball)), MeshMaterial3d::<StandardMaterial>(world.add_asset(paint)));
    let upright = Transform::from_rotation(Quat::from_rotation_arc(Vec3::Z, Vec3::Y));
    world.spawn((sky, looks, upright, NotShadowCaster, ChildOf(root)));
}

type Cameras<'w, 's> =
    Query<'w, 's, (Entity, &'static GlobalTransform, Has<Hazed>, Has<DistanceFog>), With<StoryCamera>>;

pub fn surround_cameras(mut commands: Commands, cameras: Cameras, mut skies: Query<(Ref<Sky>, &mut Transform)>) {
    for (camera, place, is_hazed, has_fog) in &cameras {
        match skies.single_mut() {
            Ok((sky, mut centre)) => {
                centre.translation = place.translation();
                if !has_fog || (is_hazed && sky.is_added()) {
                    commands.entity(camera).insert((Hazed, sky.0.clone()));
                }
            }
            Err(_) if is_hazed => _ = commands.entity(camera).remove::<(Hazed, DistanceFog)>(),
            Err(_) => {}
        }
    }
}
