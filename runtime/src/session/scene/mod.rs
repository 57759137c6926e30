//! A level as it is now, for a game to build.

mod parts;

use glam::Vec3;
use throughline_schemas::content::{Camera, Level, LightKind, Look, Object, Property, Room, Sun, Volume, VolumeShape};
use throughline_schemas::rooms::{DOOR_HEIGHT, Doorway, walls};

pub use self::parts::*;
use super::{Session, given};
use crate::copy_id::CopyId;
use crate::program::Ix;
use crate::{PlayerId, QueryError, Value};

impl Session {
    /// All that it takes to build a level as a player sees it now. With no viewer, it is as the server has it.
    pub fn scene(&self, level: &str, viewer: Option<PlayerId>) -> Result<Scene<'_>, QueryError> {
        self.require_viewer(viewer)?;
        let (program, start) = (&*self.program.0, self.program.0.levels.start);
        let is_the_start = *program.levels.all[start].content.id == *level;
        let index = if is_the_start { start } else { self.find::<Level>(level).map_err(QueryError)? };
        let level = &program.levels.all[index].content;

        let (mut doors, mut doorways) = (Vec::new(), Vec::new());
        for door in &level.doors {
            let Some(from) = level.rooms.iter().find(|room| room.id == door.from) else { continue };
            let doorway = Doorway::new(door, from);
            doorways.push(doorway);
            doors.push(SceneDoor {
                id: &door.id,
                from: &door.from,
                to: &door.to,
                position: door.position.0,
                facing: doorway.facing.into(),
                width: doorway.width,
                height: DOOR_HEIGHT,
                locked: self.is_locked(&door.id).unwrap_or(door.locked),
            });
        }
        let links = level.links.iter().map(|link| {
            let open = match program.find(&link.id).zip(viewer) {
                Some((index, viewer)) if link.condition.is_some() => self.logic.can_take(program, index, viewer),
                _ => link.condition.is_none(),
            };
            SceneLink { id: &link.id, position: link.position.0, to: link.to.0, two_way: link.two_way, open }
        });
        let spawn_points = level.spawn_points.iter().map(|it| SceneSpawnPoint {
            id: &it.id,
            position: it.position.0,
            entrance: it.entrance,
        });
        Ok(Scene {
            id: &level.id,
            file: given(&level.scene),
            open_ground: level.has_open_ground(),
            sun: sun(level.sun),
            rooms: level.rooms.iter().map(|room| self.scene_room(room, &doorways, viewer)).collect(),
            doors,
            links: links.collect(),
            spawn_points: spawn_points.collect(),
            objects: self.scene_objects(index, viewer),
            volumes: level.volumes.iter().filter_map(|volume| self.scene_volume(volume)).collect(),
        })
    }

    fn scene_room<'a>(&self, room: &'a Room, doorways: &[Doorway], viewer: Option<PlayerId>) -> SceneRoom<'a> {
        let walls = if room.solid { walls(room, doorways) } else { Vec::new() };
        let walls = walls.into_iter().map(|wall| SceneWall {
            position: (wall.foot + Vec3::Y * wall.size.y / 2.0).into(),
            size: wall.size.into(),
            lintel: wall.is_lintel,
        });
        SceneRoom {
            id: &room.id,
            position: room.position.0,
            size: room.size.0,
            lighting: self.light_in(Some(room), viewer),
            solid: room.solid,
            walls: walls.collect(),
        }
    }

    /// `None` for one that rides on what has been removed.
    fn scene_volume<'a>(&self, volume: &'a Volume) -> Option<SceneVolume<'a>> {
        let program = &*self.program.0;
        let parent = volume.parent.as_ref().and_then(|parent| program.find(parent));
        if parent.into_iter().flat_map(|it| program.levels.lineage(it)).any(|it| self.is_removed(it)) {
            return None;
        }
        Some(SceneVolume {
            id: &volume.id,
            parent: volume.parent.as_deref(),
            position: volume.position.0,
            rotation: volume.rotation.quat().into(),
            shape: match volume.shape {
                VolumeShape::Box { .. } => "box",
                VolumeShape::Sphere { .. } => "sphere",
                VolumeShape::Cylinder { .. } => "cylinder",
            },
            size: volume.shape.size().0,
            enabled: self.logic.is_on(program, program.find(&volume.id)?),
            tags: volume.tags.iter().map(String::as_str).collect(),
        })
    }

    fn scene_objects(&self, level: Ix<Level>, viewer: Option<PlayerId>) -> Vec<SceneObject<'_>> {
        let placed = &self.program.0.levels.objects;
        let roots = placed.iter().filter(|(_, it)| it.level == level && it.parent.is_none());
        let (mut open, mut objects) = (Vec::from_iter(roots.map(|(index, _)| index)), Vec::new());
        open.reverse();
        while let Some(index) = open.pop() {
            if self.is_removed(index) {
                continue;
            }
            let mut object = self.scene_object(&placed[index].content, viewer);
            object.interactive = placed[index].can_be_handled();
            if self.space.poses().contains_key(&index) {
                let world = |it| self.world_at(it, viewer, self.now());
                let local = placed[index].parent.map_or(world(index), |parent| world(parent).inverse() * world(index));
                let (_, rotation, position) = local.to_scale_rotation_translation();
                // Nothing can be placed within what is scaled to nothing.
                if rotation.is_finite() && position.is_finite() {
                    (object.position, object.rotation) = (position.into(), rotation.into());
                }
            }
            objects.push(object);
            open.extend(placed[index].children.iter().rev());
        }
        for spawned in self.spawned_in(level) {
            objects.push(SceneObject {
                template: Some(CopyId::authored(&spawned.id)),
                ..self.scene_object(spawned, viewer)
            });
        }
        objects
    }

    fn scene_object<'a>(&'a self, object: &'a Object, viewer: Option<PlayerId>) -> SceneObject<'a> {
        let keyed = |property: Property| self.presentation.value(&object.id, &property, viewer, self.now());
        let number = |property, rest| keyed(property).and_then(|it| it.as_number()).unwrap_or(rest);
        let vector = |property, rest| if let Some(Value::Vector(parts)) = keyed(property) { parts } else { rest };
        let attributes = object.attributes.iter().map(|it| {
            (&*it.name, keyed(Property::Attribute(it.name.clone())).unwrap_or_else(|| Value::from_literal(&it.value)))
        });
        let mut shown = SceneObject {
            id: &object.id,
            name: object.name(),
            parent: object.parent.as_deref(),
            template: None,
            position: vector(Property::Position, object.position.0),
            rotation: match keyed(Property::Rotation) {
                Some(Value::Rotation(parts)) => parts,
                _ => object.rotation.quat().into(),
            },
            scale: vector(Property::Scale, object.scale.0),
            look: word(&object.look),
            mesh: None,
            model: None,
            light: None,
            camera: None,
            prefab: None,
            colour: if let Some(Value::Colour(parts)) = keyed(Property::Colour) { parts } else { object.colour.0 },
            transparency: number(Property::Transparency, object.transparency),
            visible: self.property(&object.id, "visible", viewer).is_some_and(|it| it.is_true()),
            solid: object.solid,
            text: keyed(Property::Text).map_or_else(|| object.text.clone(), |it| it.to_string()),
            attributes: attributes.collect(),
            tags: object.tags.iter().map(String::as_str).collect(),
            interactive: false,
            reach: object.reach as f32,
        };
        match &object.look {
            Look::Mesh(mesh) => shown.mesh = Some(*mesh),
            Look::Model { model, clip } => {
                shown.model = self.model_file(model).map(|it| crate::ModelFile { idle: given(clip).or(it.idle), ..it });
            }
            Look::Light(light) => {
                let (kind, inner, outer) = match light.kind {
                    LightKind::Point => ("point", None, None),
                    LightKind::Spot { inner, outer } => ("spot", Some(inner), Some(outer)),
                    LightKind::Directional => ("directional", None, None),
                };
                let intensity = number(Property::Intensity, light.intensity);
                let range = light.range.map(|range| number(Property::Range, range));
                shown.light = Some(SceneLight { kind, intensity, range, inner, outer });
            }
            &Look::Camera(Camera::Perspective { field_of_view }) => {
                shown.camera = Some(SceneCamera {
                    field_of_view: Some(number(Property::FieldOfView, field_of_view)),
                    height: None,
                });
            }
            &Look::Camera(Camera::Orthographic { height }) => {
                shown.camera =
                    Some(SceneCamera { field_of_view: None, height: Some(number(Property::ViewHeight, height)) });
            }
            Look::Prefab(instance) => shown.prefab = Some(&instance.prefab),
            Look::Empty | Look::Box | Look::Sphere | Look::Cylinder | Look::Title | Look::Fade => {}
        }
        shown
    }
}

fn word(look: &Look) -> &'static str {
    match look {
        Look::Empty => "empty",
        Look::Box => "box",
        Look::Sphere => "sphere",
        Look::Cylinder => "cylinder",
        Look::Mesh(_) => "mesh",
        Look::Title => "title",
        Look::Fade => "fade",
        Look::Model { .. } => "model",
        Look::Light(_) => "light",
        Look::Camera(_) => "camera",
        Look::Prefab(_) => "prefab",
    }
}

fn sun(sun @ Sun { colour, strength, sky, shadows, atmosphere, .. }: Sun) -> SceneSun {
    let atmosphere = atmosphere.map(|it| SceneAtmosphere {
        overhead: it.overhead.0,
        horizon: it.horizon.0,
        visibility: it.visibility,
    });
    SceneSun { direction: sun.direction().into(), colour: colour.0, strength, sky, shadows, atmosphere }
}
