//! A prefab: things that are built once and placed many times.

use std::sync::Arc;

use throughline_derive::content;

use super::{
    Angles, Attribute, Colour, Condition, Effect, Hook, Interaction, Look, NavLink, Notices, Object, RuleSet,
    SpawnPoint, Surface, Terminal, TypedArgument, TypedParameter, Variable, Vector, Volume, VolumeShape, Waiver,
};
use crate::Time;
use crate::id::Id;

/// What a prefab calls the object that an instance of it is.
pub const SELF: &str = "self";
/// The lists that a prefab's parts are in. A level has them too.
pub const PART_LISTS: [&str; 4] = ["objects", "volumes", "spawn_points", "links"];

#[content]
pub struct Prefab {
    #[field(required)]
    pub id: Id<Prefab>,
    /// What each instance can be given, such as the item in a chest. Its parts use them by name.
    pub parameters: Vec<TypedParameter>,
    /// Each instance has its own, such as whether a chest is open.
    pub variables: Vec<Variable>,
    /// The glTF file that holds its objects' meshes, if they came from a level's.
    #[field(hidden)]
    pub scene: String,
    #[field(hidden)]
    pub objects: Vec<Arc<Object>>,
    #[field(hidden)]
    pub volumes: Vec<Arc<Volume>>,
    #[field(hidden)]
    pub spawn_points: Vec<SpawnPoint>,
    #[field(hidden)]
    pub links: Vec<NavLink>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
}

#[content]
pub struct PrefabInstance {
    #[field(required)]
    pub prefab: Id<Prefab>,
    /// Values for the prefab's parameters.
    pub arguments: Vec<TypedArgument>,
    /// Above 0, this is a spawner: nothing is here until Spawn prefab makes a copy, and so many can be there at once.
    pub copies: u32,
    #[field(hidden)]
    pub overrides: Vec<Override>,
    /// Filled in only while they are being edited, so that each has a site.
    #[field(hidden, derived)]
    pub parts: Parts,
}

impl PrefabInstance {
    pub fn is_a_spawner(&self) -> bool {
        self.copies > 0
    }
}

#[content]
pub struct Parts {
    #[field(hidden, derived)]
    pub objects: Vec<Arc<Object>>,
    #[field(hidden, derived)]
    pub volumes: Vec<Arc<Volume>>,
    #[field(hidden, derived)]
    pub spawn_points: Vec<SpawnPoint>,
    #[field(hidden, derived)]
    pub links: Vec<NavLink>,
}

/// One field of one part, in which an instance differs from its prefab.
#[content]
pub struct Override {
    #[field(required)]
    pub part: PartPath,
    /// The id of the part's interaction or hook that has the field. If empty, the part itself has it.
    pub within: String,
    #[field(required)]
    pub set: PartField,
}

/// A part's id within its instance, such as `lid`, or in a nested prefab, `lock/bolt`.
#[content]
pub enum PartPath {
    Object(Id<Object>),
    Volume(Id<Volume>),
    SpawnPoint(Id<SpawnPoint>),
    Link(Id<NavLink>),
}

impl PartPath {
    /// For a part in one of [`PART_LISTS`].
    pub fn new(list: &str, path: &str) -> Self {
        match list {
            "objects" => Self::Object(path.into()),
            "volumes" => Self::Volume(path.into()),
            "spawn_points" => Self::SpawnPoint(path.into()),
            _ => Self::Link(path.into()),
        }
    }

    /// Which of [`PART_LISTS`] it is in, and its path.
    pub fn split(&self) -> (&'static str, &str) {
        match self {
            Self::Object(path) => ("objects", path),
            Self::Volume(path) => ("volumes", path),
            Self::SpawnPoint(path) => ("spawn_points", path),
            Self::Link(path) => ("links", path),
        }
    }
}

/// Each is named after a field, and holds that field's type.
#[content]
pub enum PartField {
    Position(Vector),
    Rotation(Angles),
    Scale(Vector),
    Name(String),
    Look(Look),
    Colour(Colour),
    Transparency(f64),
    Visible(bool),
    Solid(bool),
    Text(#[field(shown)] String),
    Attributes(Vec<Attribute>),
    Tags(Vec<String>),
    Debug(bool),
    Interactions(Vec<Interaction>),
    Reach(f64),
    GrabHints(Vec<Vector>),
    Surface { to: Option<Surface> },
    Terminal { to: Option<Terminal> },
    Notes(String),
    Shape(VolumeShape),
    Enabled(bool),
    Notices { to: Option<Notices> },
    Hooks(Vec<Hook>),
    Entrance(bool),
    To(Vector),
    TwoWay(bool),
    Condition { to: Option<Condition> },
    Prompt(#[field(shown)] String),
    Who { to: Option<Condition> },
    Once(bool),
    Cooldown(Time),
    CooldownPerPlayer(bool),
    Delay(Time),
    CancelOnExit(bool),
    RuleSets(Vec<Id<RuleSet>>),
    Conditions(Vec<Condition>),
    Effects(Vec<Effect>),
    Rejected(Vec<Effect>),
}
