//! What a level remembers of its glTF file, so that importing it again can tell the artist's changes from the author's.

use throughline_derive::content;

use super::{Angles, Attribute, Colour, Look, Object, Sun, Timeline, Vector};
use crate::Time;
use crate::id::Id;

#[content]
pub struct SceneLink {
    /// The file's checksum when it was copied into the project, if it was.
    pub copy: Option<u32>,
    /// As the file's first directional light last had it.
    pub sun: Sun,
    /// In the file's order, and then those that are gone.
    pub nodes: Vec<NodeLink>,
    pub animations: Vec<AnimationLink>,
}

/// A node as the file last had it.
#[content]
pub struct NodeLink {
    /// What it became. Where there is no such object, the author has deleted it.
    pub object: Id<Object>,
    pub name: String,
    pub parent: Option<Id<Object>>,
    pub position: Vector,
    pub rotation: Angles,
    #[field(default = Vector::ONE)]
    pub scale: Vector,
    pub look: Look,
    /// A light's.
    pub colour: Colour,
    /// It was imported as solid.
    pub solid: bool,
    /// Its custom properties and the weights of its morph targets.
    pub attributes: Vec<Attribute>,
    /// The file no longer has it.
    pub gone: bool,
}

/// An animation as it was last imported.
#[content]
pub struct AnimationLink {
    /// What it became. Where there is no such timeline, the author has deleted it.
    pub timeline: Id<Timeline>,
    pub name: String,
    pub duration: Time,
    /// The time before its first key is left out.
    pub trimmed: bool,
    /// The ids of the tracks that came from the file.
    pub tracks: Vec<String>,
    /// Of those tracks' targets and keys.
    pub checksum: u32,
}
