//! A level: the rooms that players walk in, and the objects and volumes within them.

use std::sync::Arc;

use glam::Vec3;
use throughline_derive::content;

use super::{
    Angles, Camera, Colour, Condition, Hook, Interaction, LevelHook, Light, Literal, Model, PrefabInstance, Property,
    SceneLink, Sun, Surface, Terminal, Vector, Waiver,
};
use crate::id::Id;

#[content]
pub struct Level {
    #[field(required)]
    pub id: Id<Level>,
    /// The glTF file, under the project's folder, that holds the objects' meshes.
    pub scene: String,
    /// Whether players can walk on an endless, level ground at height 0.
    pub open_ground: OpenGround,
    pub sun: Sun,
    #[field(hidden)]
    pub rooms: Vec<Room>,
    #[field(hidden)]
    pub doors: Vec<Door>,
    #[field(hidden)]
    pub links: Vec<NavLink>,
    #[field(hidden)]
    pub spawn_points: Vec<SpawnPoint>,
    #[field(hidden)]
    pub objects: Vec<Arc<Object>>,
    /// Objects that effects can spawn.
    pub templates: Vec<Template>,
    #[field(hidden)]
    pub volumes: Vec<Arc<Volume>>,
    /// What happens when players arrive in it and leave it.
    pub hooks: Vec<LevelHook>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
    #[field(hidden)]
    pub link: SceneLink,
    /// Where the world map shows it. With none, the map finds it a place.
    #[field(hidden)]
    pub on_map: Option<MapSpot>,
}

#[content]
#[derive(Copy)]
pub struct MapSpot {
    pub x: i64,
    pub y: i64,
}

impl Level {
    pub fn has_open_ground(&self) -> bool {
        match self.open_ground {
            OpenGround::WithoutRooms => !self.rooms.iter().any(|room| room.solid),
            OpenGround::On => true,
            OpenGround::Off => false,
        }
    }
}

#[content]
#[derive(Copy, Eq)]
pub enum OpenGround {
    /// While the level has no solid rooms.
    WithoutRooms,
    On,
    /// Players walk only in rooms and on solid objects.
    Off,
}

#[content]
pub struct Room {
    #[field(required)]
    pub id: Id<Room>,
    /// The middle of its floor.
    pub position: Vector,
    #[field(default = Vector([8.0, 3.0, 8.0]))]
    pub size: Vector,
    /// The colour of the light that a player in it sees by.
    pub lighting: Colour,
    /// It has a floor and walls. Otherwise it only names a region of the level's art.
    #[field(default = true)]
    pub solid: bool,
    pub notes: String,
}

impl Room {
    /// Of a point from its box, squared.
    pub fn distance_squared(&self, point: Vec3) -> f32 {
        let half = Vec3::from(self.size) / 2.0;
        let centre = Vec3::from(self.position) + Vec3::Y * half.y;
        ((point - centre).abs() - half).max(Vec3::ZERO).length_squared()
    }
}

#[content]
pub struct Door {
    #[field(required)]
    pub id: Id<Door>,
    pub from: Id<Room>,
    pub to: Id<Room>,
    /// The middle of its threshold, on the wall that the two rooms share.
    pub position: Vector,
    #[field(default = 1.4)]
    pub width: f64,
    pub locked: bool,
    pub notes: String,
}

/// A way that the geometry does not show, such as a ladder, a jump, a drop or a swim.
#[content]
pub struct NavLink {
    #[field(required)]
    pub id: Id<NavLink>,
    /// Where the feet are at its start.
    pub position: Vector,
    /// Where the feet are at its end.
    pub to: Vector,
    /// It can be taken from its end to its start too.
    #[field(default = true)]
    pub two_way: bool,
    /// Only players for whom this holds can take it. Agents take only links that have no condition.
    pub condition: Option<Condition>,
    pub notes: String,
}

#[content]
pub struct SpawnPoint {
    #[field(required)]
    pub id: Id<SpawnPoint>,
    /// Where the player's feet are.
    pub position: Vector,
    /// Players who join the game can begin here. Otherwise only effects send them here.
    #[field(default = true)]
    pub entrance: bool,
    pub notes: String,
}

#[content]
pub struct Object {
    #[field(required)]
    pub id: Id<Object>,
    /// What a track that looks for a name finds it by. Unlike ids, names may repeat. If empty, it is the id.
    pub name: String,
    /// It moves with this object.
    pub parent: Option<Id<Object>>,
    pub position: Vector,
    pub rotation: Angles,
    #[field(default = Vector::ONE)]
    pub scale: Vector,
    pub look: Look,
    pub colour: Colour,
    /// From 0, solid, to 1, unseen.
    #[field(range = 0.0..=1.0)]
    pub transparency: f64,
    #[field(default = true)]
    pub visible: bool,
    /// While it is visible, players and agents walk on it, and it stops them and their sight.
    pub solid: bool,
    /// What a title says.
    #[field(shown)]
    pub text: String,
    /// Values of the game's own, which timelines can animate.
    pub attributes: Vec<Attribute>,
    /// Words by which missions find their pieces and slots.
    pub tags: Vec<String>,
    /// It is there for testing, and is not for a released game.
    pub debug: bool,
    /// What players can do with it, or with any of its children.
    pub interactions: Vec<Interaction>,
    /// How near, in metres, a player must be to handle it.
    #[field(default = 2.0)]
    pub reach: f64,
    /// The points on it that a hand can hold. The one nearest to where the player points is taken.
    pub grab_hints: Vec<Vector>,
    /// Players can paint on it.
    pub surface: Option<Surface>,
    /// Players can read files on it.
    pub terminal: Option<Terminal>,
    pub notes: String,
}

impl Object {
    pub fn name(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }

    pub fn instance(&self) -> Option<&PrefabInstance> {
        if let Look::Prefab(instance) = &self.look { Some(instance) } else { None }
    }

    pub fn is_a_spawner(&self) -> bool {
        self.instance().is_some_and(PrefabInstance::is_a_spawner)
    }

    pub fn has_tag(&self, wanted: &str) -> bool {
        self.tags.iter().any(|tag| tag_matches(tag, wanted))
    }

    /// The value that a property has before any timeline runs.
    pub fn get(&self, property: &Property) -> Option<Literal> {
        Some(match property {
            Property::Position => Literal::Vector(self.position),
            Property::Rotation => Literal::Rotation(self.rotation),
            Property::Scale => Literal::Vector(self.scale),
            Property::Colour => Literal::Colour(self.colour),
            Property::Transparency => Literal::Number(self.transparency),
            Property::Visible => Literal::Bool(self.visible),
            Property::Text => Literal::Text(self.text.clone()),
            Property::Attribute(name) => self.attributes.iter().find(|it| it.name == *name)?.value.clone(),
            Property::Intensity | Property::Range | Property::FieldOfView | Property::ViewHeight => {
                Literal::Number(*self.look.clone().setting(property)?)
            }
            Property::Lighting => return None,
        })
    }

    /// Returns `None`, with nothing changed, if the value is not one that the property can have.
    pub fn set(&mut self, property: &Property, value: Literal) -> Option<()> {
        match (property, value) {
            (Property::Position, Literal::Vector(position)) => self.position = position,
            (Property::Rotation, Literal::Rotation(rotation)) => self.rotation = rotation,
            (Property::Scale, Literal::Vector(scale)) => self.scale = scale,
            (Property::Colour, Literal::Colour(colour)) => self.colour = colour,
            (Property::Transparency, Literal::Number(transparency)) => self.transparency = transparency,
            (Property::Visible, Literal::Bool(visible)) => self.visible = visible,
            (Property::Text, Literal::Text(text)) => self.text = text,
            (Property::Attribute(name), value) => self.attributes.iter_mut().find(|it| it.name == *name)?.value = value,
            (property, Literal::Number(value)) => *self.look.setting(property)? = value,
            _ => return None,
        }
        Some(())
    }
}

/// How the editor draws an object. The game draws it as it likes.
#[content]
pub enum Look {
    /// Nothing: a group or a pivot.
    Empty,
    /// A cube of one metre.
    Box,
    /// A ball one metre across.
    Sphere,
    /// One metre across and one high.
    Cylinder,
    /// A mesh of the level's scene.
    Mesh(u32),
    /// Its text, on the screen.
    Title,
    /// Its colour, over the whole screen.
    Fade,
    /// A model asset.
    Model {
        #[field(required)]
        model: Id<Model>,
        /// The clip that it plays, over and over. With none, it plays the model's idle clip.
        clip: String,
    },
    /// It lights the level.
    Light(Light),
    /// A point of view, for shots and pictures.
    Camera(Camera),
    /// An instance of a prefab, whose parts are its children.
    Prefab(Box<PrefabInstance>),
}

impl Look {
    /// One of a light's or a camera's numbers.
    fn setting(&mut self, property: &Property) -> Option<&mut f64> {
        match (self, property) {
            (Self::Light(light), Property::Intensity) => Some(&mut light.intensity),
            (Self::Light(light), Property::Range) => light.range.as_mut(),
            (Self::Camera(Camera::Perspective { field_of_view }), Property::FieldOfView) => Some(field_of_view),
            (Self::Camera(Camera::Orthographic { height }), Property::ViewHeight) => Some(height),
            _ => None,
        }
    }
}

#[content]
pub struct Attribute {
    pub name: String,
    #[field(required)]
    pub value: Literal,
}

#[content]
pub struct Template {
    #[field(required)]
    pub id: Id<Template>,
    #[field(default = Look::Box)]
    pub look: Look,
    #[field(default = Vector::ONE)]
    pub scale: Vector,
    pub colour: Colour,
    /// From 0, solid, to 1, unseen.
    #[field(range = 0.0..=1.0)]
    pub transparency: f64,
    /// What a title says.
    #[field(shown)]
    pub text: String,
    pub attributes: Vec<Attribute>,
    /// Each spawned object gets its own copy of these, which moves with it.
    pub volumes: Vec<Volume>,
    pub notes: String,
}

impl Template {
    pub fn instantiate(&self, id: Id<Object>, position: Vector) -> Object {
        let Self { id: template, look, scale, colour, transparency, text, attributes, .. } = self.clone();
        let name = template.to_string();
        Object { id, name, position, look, scale, colour, transparency, text, attributes, ..Object::default() }
    }
}

#[content]
pub struct Volume {
    #[field(required)]
    pub id: Id<Volume>,
    /// It moves with this object.
    pub parent: Option<Id<Object>>,
    /// Its centre.
    pub position: Vector,
    pub rotation: Angles,
    #[field(required)]
    pub shape: VolumeShape,
    /// Players can enter it when the game starts.
    #[field(default = true)]
    pub enabled: bool,
    /// Words such as `arena`, or pairs such as `map=castle`, by which effects and the game find volumes.
    pub tags: Vec<String>,
    /// What it notices besides players.
    pub notices: Option<Notices>,
    /// What happens when players, and what it notices, come and go.
    pub hooks: Vec<Hook>,
    pub notes: String,
}

#[content]
pub struct Notices {
    /// What can be picked up or pushed, and what Move object moves. Nothing is noticed while a player holds it.
    #[field(default = true)]
    pub objects: bool,
    /// Agents' bodies.
    pub agents: bool,
    /// If it is not empty, only objects with this tag are noticed, whatever moves them.
    pub tag: String,
}

/// Whether a tag is the wanted one. A key alone, such as `map`, stands for any of its values.
pub fn tag_matches(tag: &str, wanted: &str) -> bool {
    fn parts(tag: &str) -> (&str, Option<&str>) {
        tag.split_once('=').map_or((tag.trim(), None), |(key, value)| (key.trim(), Some(value.trim())))
    }
    let ((key, value), (wanted_key, wanted_value)) = (parts(tag), parts(wanted));
    key == wanted_key && (wanted_value.is_none() || value == wanted_value)
}

#[content]
#[derive(Copy)]
pub enum VolumeShape {
    Box {
        #[field(required, default = Vector([2.0; 3]))]
        size: Vector,
    },
    Sphere {
        #[field(required, default = 1.0)]
        radius: f64,
    },
    Cylinder {
        #[field(required, default = 1.0)]
        radius: f64,
        #[field(required, default = 2.0)]
        height: f64,
    },
}

impl VolumeShape {
    /// The size of the box around it.
    pub fn size(self) -> Vector {
        match self {
            Self::Box { size } => size,
            Self::Sphere { radius } => Vector([2.0 * radius as f32; 3]),
            Self::Cylinder { radius, height } => Vector([2.0 * radius, height, 2.0 * radius].map(|it| it as f32)),
        }
    }
}
