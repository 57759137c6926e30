//! A level's sun, its sky, its rooms' light and its lamps, about as bright as the editor shows them.

use bevy::prelude::*;
use throughline_runtime::{SceneObject, SceneSun};

use crate::tracks::LUMENS_PER_CANDELA;
use crate::{Story, Tint, colour};

/// In lux, for Bevy's default exposure.
const DAYLIGHT: f32 = 3200.0;
const CLEAR_SKY: f32 = 450.0;

/// It keeps the level's own colour and sky, which a room's light multiplies.
#[derive(Component)]
pub struct Sun(LinearRgba, f32);

pub fn spawn_sun(world: &mut World, root: Entity, sun: &SceneSun) {
    world.spawn((
        DirectionalLight { illuminance: sun.strength as f32 * DAYLIGHT, shadow_maps_enabled: sun.shadows, ..default() },
        Sun(colour(sun.colour).into(), sun.sky as f32),
        Transform::default().looking_to(Vec3::from(sun.direction), Vec3::Y),
        ChildOf(root),
    ));
}

pub fn light_the_room(
    story: Res<Story>,
    sun: Single<(&Sun, &mut DirectionalLight)>,
    mut sky: ResMut<GlobalAmbientLight>,
) {
    let Some((session, viewer)) = story.view() else { return };
    let (room, (Sun(own, brightness), mut light)) = (colour(session.lighting(viewer)), sun.into_inner());
    let tinted = Color::from(LinearRgba::from_vec4(own.to_vec4() * room.to_linear().to_vec4()));
    if (light.color, sky.color, sky.brightness) != (tinted, room, brightness * CLEAR_SKY) {
        (light.color, sky.color, sky.brightness) = (tinted, room, brightness * CLEAR_SKY);
    }
}

pub fn add_light(entity: &mut EntityWorldMut, object: &SceneObject) {
    let Some(light) = &object.light else { return };
    let (color, candela) = (colour(object.colour), light.intensity as f32);
    // With no range of its own, it reaches to where it gives about one lux.
    let (intensity, range) =
        (candela * LUMENS_PER_CANDELA, light.range.map_or(candela.sqrt().max(10.0), |it| it as f32));
    let [inner_angle, outer_angle] = [light.inner, light.outer].map(|it| it.unwrap_or_default().to_radians() as f32);
    match light.kind {
        "spot" => entity.insert(SpotLight { color, intensity, range, inner_angle, outer_angle, ..default() }),
        "directional" => entity.insert(DirectionalLight { color, illuminance: candela, ..default() }),
        _ => entity.insert(PointLight { color, intensity, range, ..default() }),
    };
}

pub fn tint_lights(
    mut lights: Query<(&Tint, AnyOf<(&mut PointLight, &mut SpotLight, &mut DirectionalLight)>), Changed<Tint>>,
) {
    for (tint, (point, spot, directional)) in &mut lights {
        point.into_iter().for_each(|mut it| it.color = tint.colour);
        spot.into_iter().for_each(|mut it| it.color = tint.colour);
        directional.into_iter().for_each(|mut it| it.color = tint.colour);
    }
}
