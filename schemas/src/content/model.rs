//! A model: a glTF file that is placed any number of times, in any level.

use throughline_derive::content;

use super::Waiver;
use crate::id::Id;

#[content]
pub struct Model {
    #[field(required)]
    pub id: Id<Model>,
    /// The glTF file, under the project's folder. Its clips, bones and parts stay there, and are chosen by name.
    pub file: String,
    /// The clip that it plays while it stands. With none, it stands as it was modelled.
    pub idle: String,
    /// The clip that it plays while it walks, as the player or as an agent.
    pub walk: String,
    /// The parts that are left out, such as spare weapons, each with all that hangs from it.
    pub hidden_parts: Vec<String>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
    /// The file's checksum when it was copied into the project, if it was.
    #[field(hidden)]
    pub copy: Option<u32>,
}
