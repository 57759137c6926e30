//! The widgets that act on the project or the preview, and that more than one panel has.

mod breakpoint;
mod commands;
pub mod fixes;
mod folders;
mod lines;
mod voice;

use throughline_schemas::content::{Model, Prefab};
use throughline_schemas::id::Id;

pub use self::breakpoint::breakpoint_button;
pub use self::commands::{command_button, command_buttons, menu_item, menu_items};
pub use self::folders::{folder_choices, move_timeline};
pub use self::lines::{find_line, line_label, passage_label};
pub use self::voice::{listen_button, status_look};

/// A model on its way into a level.
pub struct DraggedModel(pub Id<Model>);

/// A prefab on its way into a level. It may be one of the library's.
pub struct DraggedPrefab(pub Id<Prefab>);
