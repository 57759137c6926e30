//! Models in the window: the browser that they are dragged from, and each one's own tab.

mod browser;
mod lists;
mod view;

pub use self::browser::ModelBrowser;
pub use self::view::ModelView;
