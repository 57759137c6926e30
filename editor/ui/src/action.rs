//! What a panel asks the workspace to do once the frame is drawn.

use glam::Vec3;
use throughline_document::Draft;
use throughline_schemas::content::Playtest;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use crate::commands::Command;

/// What becomes of the selection after an edit.
pub enum Aftermath {
    Keep,
    Select(Vec<Site>),
}

impl From<()> for Aftermath {
    fn from((): ()) -> Self {
        Self::Keep
    }
}

impl From<Site> for Aftermath {
    fn from(site: Site) -> Self {
        Self::Select(vec![site])
    }
}

impl From<Vec<Site>> for Aftermath {
    fn from(sites: Vec<Site>) -> Self {
        Self::Select(sites)
    }
}

type Apply = dyn FnOnce(&mut Draft) -> Option<Aftermath>;

pub struct Edit {
    pub label: String,
    pub apply: Box<Apply>,
}

impl Edit {
    /// An edit that returns sites selects them.
    pub fn new<T: Into<Aftermath>>(
        label: impl Into<String>,
        apply: impl FnOnce(&mut Draft) -> Option<T> + 'static,
    ) -> Self {
        Self { label: label.into(), apply: Box::new(|draft| apply(draft).map(Into::into)) }
    }
}

impl Action {
    /// Wraps its edit, if it is one.
    pub fn map_edit(self, wrap: impl FnOnce(Edit) -> Edit) -> Self {
        match self {
            Self::Edit(edit) => Self::Edit(wrap(edit)),
            Self::Gesture(widget, edit) => Self::Gesture(widget, wrap(edit)),
            other => other,
        }
    }
}

pub enum Action {
    Command(Command),
    Edit(Edit),
    /// How a drag or some typing stands now. It is committed once the pointer is up and its widget has lost the focus.
    Gesture(egui::Id, Edit),
    Select(Vec<Site>),
    /// Opens the view that holds a site, selects it, and if it is a field, puts the focus there.
    Reveal(Site),
    /// As `Reveal`, from a panel that shares the timeline's place and must stay in view.
    Inspect(Site),
    /// As `Reveal`, for an asset that an earlier action of the same frame may have made.
    Open(Kind, String),
    /// Opens an asset's view, and leaves the selection as it is.
    View(Site),
    /// Plays the level on show, with the players at this spot.
    PlayFrom(Vec3),
    /// Starts a node or a section in the preview, and stays on its graph.
    StartAt(Site),
    /// Finishes a mission in the preview by a cheat, and stays on its graph.
    Cheat(Site),
    /// Makes a timeline of a section, and opens it.
    Stage(Site),
    /// Opens a playtest in the preview.
    Replay(Site),
    /// Opens a play that a proof has found in the preview.
    ShowPlay(Box<Playtest>),
    /// Adds such a play to the project.
    KeepPlay(Box<Playtest>),
    /// Asks for a picture: a character's further portrait, one in place of a portrait's, or an item's icon.
    ChoosePicture(Site),
    /// Opens the manual at a link.
    Help(&'static str),
    /// A passing remark in the status bar.
    Notice(String),
}
