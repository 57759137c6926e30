//! The panels around the views.

mod assets;
pub mod inspector;
mod log;
mod outliner;
mod playtests;
pub mod problems;
mod proof;
mod text;
mod watch;

pub use self::assets::Assets;
pub use self::inspector::Inspector;
pub use self::log::Log;
pub use self::outliner::Outliner;
pub use self::playtests::show_playtests;
pub use self::problems::Problems;
pub use self::proof::ProofPanel;
pub use self::text::Text;
pub use self::watch::{VALUE_WIDTH, Watch, value_field};
