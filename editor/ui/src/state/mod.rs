//! All that panels share. Whatever two of them need lies here, below both, so that neither knows of the other.

mod animator;
mod keying;
mod layouts;
mod marks;
mod proving;
mod selection;
mod spelling;
mod testing;
mod tools;

use std::collections::BTreeMap;

use throughline_check::Analysis;
use throughline_document::Document;
use throughline_runtime::Value;
use throughline_schemas::Project;
use throughline_schemas::site::Site;
use throughline_stage::Breakpoint;

pub use self::animator::Animator;
pub use self::keying::Keying;
pub use self::layouts::Layouts;
pub use self::marks::Marks;
pub use self::proving::Proving;
pub use self::selection::{Opened, item_of, within};
pub use self::spelling::Spelling;
pub use self::testing::{Finding, Scouted, Scouting, Testing};
pub use self::tools::{Following, Mode, Through, Tools};
use crate::media::Media;
use crate::preview::{PlayView, Preview};

pub struct State {
    pub document: Document,
    /// In order, and with no repeats. Undo brings it back along with the document.
    pub selection: Vec<Site>,
    pub opened: Opened,
    /// It may be a few frames behind the document.
    pub analysis: Analysis,
    pub remembered: Remembered,
    pub transient: Transient,
}

/// The user's choices, which last for as long as the project is open. They dirty no file, and are not undone.
#[derive(Default)]
pub struct Remembered {
    pub animator: Animator,
    pub tools: Tools,
    pub marks: Marks,
    pub play: PlaySettings,
    /// The level or the prefab that was last on show. The outliner lists it, and Play plays it.
    pub level: Option<Site>,
    /// The id of the translation that is being worked on.
    pub translation: Option<String>,
    /// The id of the translation whose recordings are being worked on. With none, they are the project's own language's.
    pub voice_language: Option<String>,
    /// Dialogues are shown without their canvases.
    pub script_alone: bool,
}

/// What each run of the preview begins with.
#[derive(Default)]
pub struct PlaySettings {
    pub breakpoints: Vec<Breakpoint>,
    /// What variables are set to when a section is played from.
    pub starting_values: BTreeMap<String, Value>,
    /// The id of the translation that the preview is in.
    pub language: Option<String>,
    /// The one that the last run ended in, once there has been one.
    pub view: Option<PlayView>,
}

/// What is running, or has been worked out or read. All of it can be made again.
pub struct Transient {
    pub preview: Option<Preview>,
    pub calling: Option<Calling>,
    pub testing: Testing,
    pub media: Media,
    pub layouts: Layouts,
    pub spelling: Spelling,
}

/// A game that has yet to answer.
pub struct Calling {
    pub attachment: throughline_stage::Attachment,
    pub address: String,
    pub code: String,
}

impl State {
    pub fn new(ctx: &egui::Context, document: Document, analysis: Analysis) -> Self {
        let mut media = Media::new(ctx, &document);
        media.library = analysis.worlds.library.clone();
        let transient = Transient {
            preview: None,
            calling: None,
            testing: Testing::default(),
            media,
            layouts: Layouts::default(),
            spelling: Spelling::default(),
        };
        Self {
            document,
            selection: Vec::new(),
            opened: Opened::default(),
            analysis,
            remembered: Remembered { script_alone: true, ..Remembered::default() },
            transient,
        }
    }

    pub fn project(&self) -> &Project {
        self.opened.over(&self.document)
    }

    pub fn is_playing(&self) -> bool {
        self.transient.preview.is_some()
    }
}
