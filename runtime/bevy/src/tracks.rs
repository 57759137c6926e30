//! Makes objects' entities follow the story: timelines' tracks in every frame, and effects as they come.

use std::f32::consts::PI;

use bevy::prelude::*;
use throughline_runtime::{Event, Session, Value};
use throughline_schemas::content::Property;

use crate::objects::{Home, Places};
use crate::{Attributes, Caption, Objects, Story, StoryObject, StoryOutput, StorySystems, Tint, colour};

/// Bevy's point and spot lights are in lumens.
pub const LUMENS_PER_CANDELA: f32 = 4.0 * PI;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (follow_effects, follow_tracks).chain().in_set(StorySystems::Show));
}

fn visibility(session: &Session, story: &Story, object: &str) -> Visibility {
    if session.property(object, "visible", story.viewer) == Some(false.into()) {
        Visibility::Hidden
    } else {
        Visibility::Inherited
    }
}

fn follow_effects(
    story: Res<Story>,
    objects: Res<Objects>,
    mut outputs: MessageReader<StoryOutput>,
    mut places: Places,
    mut bound: Query<(Entity, Ref<StoryObject>, Option<&Home>, &mut Visibility)>,
    new: Query<(), Added<StoryObject>>,
) {
    let Some(session) = story.session() else { return };
    if story.is_renewed || !new.is_empty() {
        for (entity, object, _, mut shown) in bound.iter_mut().filter(|(_, it, ..)| story.is_renewed || it.is_added()) {
            shown.set_if_neq(visibility(session, &story, &object.0));
            if let Some((_, position)) = session.poses().find(|(id, _)| **id == *object.0) {
                places.put(entity, position.into(), None);
            }
        }
    }
    for output in outputs.read() {
        match &output.event {
            Event::Restaged { .. } => {
                for (entity, _, home, _) in &bound {
                    home.zip(places.transforms.get_mut(entity).ok())
                        .into_iter()
                        .for_each(|(home, mut it)| *it = home.0);
                }
            }
            Event::Visibility { object, .. } | Event::PrefabSpawned { object, .. } => {
                if let Some((.., mut shown)) = objects.get(object).and_then(|it| bound.get_mut(it).ok()) {
                    *shown = visibility(session, &story, object);
                }
            }
            Event::Posed { object, position, rotation, .. } if let Some(entity) = objects.get(object) => {
                places.put(entity, (*position).into(), rotation.map(Quat::from_array));
            }
            Event::Moved { object, .. }
            | Event::Placed { object, .. }
            | Event::Released { object, returned: true, .. } => {
                if let Some((entity, position)) = objects.get(object).zip(session.world_position(object)) {
                    places.put(entity, position.into(), None);
                }
            }
            _ => {}
        }
    }
}

/// One of the session's animated properties, with its names looked up.
struct Channel {
    entity: Option<Entity>,
    property: Property,
    /// Only a value that differs from this is written.
    last: Option<Value>,
}

fn follow_tracks(
    story: Res<Story>,
    objects: Res<Objects>,
    mut outputs: MessageReader<StoryOutput>,
    mut channels: Local<Vec<Channel>>,
    mut placed: Query<(&mut Transform, &mut Visibility), With<StoryObject>>,
    mut dressed: Query<(Option<&mut Tint>, Option<&mut Caption>, Option<&mut Attributes>), With<StoryObject>>,
    mut lights: Query<AnyOf<(&mut PointLight, &mut SpotLight, &mut DirectionalLight)>, With<StoryObject>>,
) {
    let Some(session) = story.session() else { return };
    // Otherwise the session lists its properties in the same order in every frame, with new ones at the end.
    let drops_some = |it: &StoryOutput| {
        matches!(
            it.event,
            Event::Despawned { .. } | Event::PrefabSpawned { .. } | Event::Left { .. } | Event::Restaged { .. }
        )
    };
    if outputs.read().filter(|it| drops_some(it)).count() > 0 || story.is_renewed || objects.is_changed() {
        channels.clear();
    }
    for (position, animated) in session.animated(story.viewer).enumerate() {
        if position == channels.len() {
            channels.push(Channel {
                entity: objects.get(animated.object),
                property: Property::named(animated.property),
                last: None,
            });
        }
        let channel = &mut channels[position];
        let Some(entity) = channel.entity.filter(|_| channel.last.as_ref() != Some(&animated.value)) else { continue };
        let number = animated.value.as_number().unwrap_or_default() as f32;
        match (&channel.property, &animated.value, placed.get_mut(entity)) {
            (Property::Position, Value::Vector(parts), Ok((mut it, _))) => it.translation = (*parts).into(),
            (Property::Rotation, Value::Rotation(parts), Ok((mut it, _))) => it.rotation = Quat::from_array(*parts),
            (Property::Scale, Value::Vector(parts), Ok((mut it, _))) => it.scale = (*parts).into(),
            (Property::Visible, _, Ok((_, mut it))) => *it = visibility(session, &story, animated.object),
            (Property::Intensity, ..) => match lights.get_mut(entity) {
                Ok((Some(mut point), ..)) => point.intensity = number * LUMENS_PER_CANDELA,
                Ok((_, Some(mut spot), _)) => spot.intensity = number * LUMENS_PER_CANDELA,
                Ok((.., Some(mut directional))) => directional.illuminance = number,
                _ => {}
            },
            (Property::Range, ..) => match lights.get_mut(entity) {
                Ok((Some(mut point), ..)) => point.range = number,
                Ok((_, Some(mut spot), _)) => spot.range = number,
                _ => {}
            },
            (property, value, _) => match (property, value, dressed.get_mut(entity)) {
                (Property::Colour, Value::Colour(parts), Ok((Some(mut tint), ..))) => tint.colour = colour(*parts),
                (Property::Transparency, _, Ok((Some(mut tint), ..))) => tint.transparency = number,
                (Property::Text, Value::Text(text), Ok((_, Some(mut caption), _))) => caption.0 = text.clone(),
                (
                    Property::Attribute(_) | Property::FieldOfView | Property::ViewHeight,
                    _,
                    Ok((.., Some(mut attributes))),
                ) => {
                    attributes.0.insert(animated.property.into(), value.clone());
                }
                _ => {}
            },
        }
        channel.last = Some(animated.value);
    }
}
