//! Models in the window: the browser that they are dragged from, and each one's own tab.

mod browser;
mod lists;
mod view;

use throughline_schemas::content::Model;
use throughline_schemas::id::Id;

pub use self::browser::ModelBrowser;
pub use self::view::ModelView;

/// A model on its way into a level.
pub struct DraggedModel(pub Id<Model>);
