//! What a scene is made of. Lengths are in metres with Y up, rotations are quaternions, and colours are sRGB with alpha.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{ModelFile, Value};

macro_rules! parts {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        $item
    )*};
}

parts! {
    /// All that it takes to build a level as it is now.
    pub struct Scene<'a> {
        /// The level's id.
        pub id: &'a str,
        /// The glTF file that holds the objects' meshes, as a path under the project's folder.
        pub file: Option<&'a str>,
        /// Players can walk on an endless, level ground at height 0.
        pub open_ground: bool,
        /// The light that falls on all of it.
        pub sun: SceneSun,
        /// Its rooms.
        pub rooms: Vec<SceneRoom<'a>>,
        /// The doors between those.
        pub doors: Vec<SceneDoor<'a>>,
        /// The ways that the geometry does not show.
        pub links: Vec<SceneLink<'a>>,
        /// Where players begin, and are sent.
        pub spawn_points: Vec<SceneSpawnPoint<'a>>,
        /// Each comes after its parent. Prefabs' parts and spawned objects are among them, and removed ones are not.
        pub objects: Vec<SceneObject<'a>>,
        /// A game need not build these, since the session tests players against them.
        pub volumes: Vec<SceneVolume<'a>>,
    }

    /// The light that falls on a whole level.
    pub struct SceneSun {
        /// The way that it shines, as a unit vector.
        pub direction: [f32; 3],
        /// Its colour.
        pub colour: [f32; 4],
        /// From 0, none, to 1, broad daylight.
        pub strength: f64,
        /// How bright the shade is, from 0, black, to 1, a clear day's.
        pub sky: f64,
        /// Whether it casts shadows.
        pub shadows: bool,
        /// The level's sky and haze, if it has them.
        pub atmosphere: Option<SceneAtmosphere>,
    }

    /// A sky behind a level, and a haze in which far things fade.
    pub struct SceneAtmosphere {
        /// The sky's colour straight up.
        pub overhead: [f32; 4],
        /// The colour of the sky low down, and of the haze.
        pub horizon: [f32; 4],
        /// In metres. The haze hides 95% of what is this far away, and thickens with the square of the distance.
        pub visibility: f64,
    }

    /// A room.
    pub struct SceneRoom<'a> {
        /// Its id.
        pub id: &'a str,
        /// The middle of its floor.
        pub position: [f32; 3],
        /// Along X, Y and Z.
        pub size: [f32; 3],
        /// The colour of the light that a player in it sees by.
        pub lighting: [f32; 4],
        /// It has a floor and walls. Otherwise it only names a region of the level's art.
        pub solid: bool,
        /// They are cut where doors stand in them.
        pub walls: Vec<SceneWall>,
    }

    /// An upright box: a stretch of a room's wall, or what is above a door.
    pub struct SceneWall {
        /// Its centre.
        pub position: [f32; 3],
        /// Along X, Y and Z.
        pub size: [f32; 3],
        /// It is above a door, and stops nobody.
        pub lintel: bool,
    }

    /// A door between two rooms.
    pub struct SceneDoor<'a> {
        /// Its id.
        pub id: &'a str,
        /// A room's id.
        pub from: &'a str,
        /// Likewise.
        pub to: &'a str,
        /// The middle of its threshold.
        pub position: [f32; 3],
        /// The X or the Z axis, pointing out of `from`.
        pub facing: [f32; 3],
        /// Of the opening.
        pub width: f32,
        /// Likewise.
        pub height: f32,
        /// Nobody can pass.
        pub locked: bool,
    }

    /// A ladder, a jump, a drop or a swim.
    pub struct SceneLink<'a> {
        /// Its id.
        pub id: &'a str,
        /// Where the feet are at its start.
        pub position: [f32; 3],
        /// Where they are at its end.
        pub to: [f32; 3],
        /// It can be taken from its end too.
        pub two_way: bool,
        /// The viewer can take it now. With no viewer: it has no condition.
        pub open: bool,
    }

    /// A spawn point.
    pub struct SceneSpawnPoint<'a> {
        /// Its id.
        pub id: &'a str,
        /// Where the feet are.
        pub position: [f32; 3],
        /// Players who join the game can begin here.
        pub entrance: bool,
    }

    /// An object, with what timelines, effects and the game have done to it.
    pub struct SceneObject<'a> {
        /// Its id.
        pub id: &'a str,
        /// Unlike ids, names may repeat.
        pub name: &'a str,
        /// The id of the object that it moves with.
        pub parent: Option<&'a str>,
        /// The id of the template that it was spawned from.
        pub template: Option<&'a str>,
        /// In its parent's axes.
        pub position: [f32; 3],
        /// Likewise.
        pub rotation: [f32; 4],
        /// Likewise.
        pub scale: [f32; 3],
        /// `empty`, `box`, `sphere`, `cylinder`, `mesh`, `model`, `light`, `camera`, `title`, `fade` or `prefab`. The three
        /// shapes are one metre each way, about its origin. A title is text on the screen, and a fade a colour over it.
        pub look: &'static str,
        /// For `mesh`: its index in the level's glTF file.
        pub mesh: Option<u32>,
        /// For `model`. If the object has a clip of its own, that is the `idle`.
        pub model: Option<ModelFile<'a>>,
        /// For `light`.
        pub light: Option<SceneLight>,
        /// For `camera`.
        pub camera: Option<SceneCamera>,
        /// For `prefab`: the prefab's id. Its parts are its children.
        pub prefab: Option<&'a str>,
        /// It tints a mesh or a model.
        pub colour: [f32; 4],
        /// From 0, solid, to 1, unseen.
        pub transparency: f64,
        /// To hide it hides its children too.
        pub visible: bool,
        /// While it is visible, players walk on it, and it stops them.
        pub solid: bool,
        /// What a title says.
        pub text: String,
        /// Values of the game's own.
        pub attributes: BTreeMap<&'a str, Value>,
        /// The author's words for it.
        pub tags: Vec<&'a str>,
        /// It has interactions, a surface or a terminal, so it is worth asking for its prompts.
        pub interactive: bool,
        /// How near a player must be to handle it.
        pub reach: f32,
    }

    /// A light. It has its object's colour, and shines along its object's -Z.
    pub struct SceneLight {
        /// `point`, `spot` or `directional`.
        pub kind: &'static str,
        /// In candela, or for a directional light, in lux.
        pub intensity: f64,
        /// With none, it only fades with distance.
        pub range: Option<f64>,
        /// For a spot: the angle from its axis, in degrees, at which it begins to fade.
        pub inner: Option<f64>,
        /// Likewise, at which it ends.
        pub outer: Option<f64>,
    }

    /// A camera. It looks along its object's -Z.
    pub struct SceneCamera {
        /// In degrees, from the bottom of the picture to the top. An orthographic camera has none.
        pub field_of_view: Option<f64>,
        /// What an orthographic camera sees from the bottom of the picture to the top.
        pub height: Option<f64>,
    }

    /// A trigger volume.
    pub struct SceneVolume<'a> {
        /// Its id.
        pub id: &'a str,
        /// The id of the object that it moves with.
        pub parent: Option<&'a str>,
        /// Its centre, in its parent's axes.
        pub position: [f32; 3],
        /// In its parent's axes.
        pub rotation: [f32; 4],
        /// `box`, `sphere` or `cylinder`.
        pub shape: &'static str,
        /// Of the box around it.
        pub size: [f32; 3],
        /// Players can enter it.
        pub enabled: bool,
        /// The author's words for it.
        pub tags: Vec<&'a str>,
    }
}
