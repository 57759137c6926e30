//! The dialog that asks for a file or a folder. The path can be typed, because not every desktop has a file chooser.

use std::path::{Path, PathBuf};

use egui::Ui;
use throughline_check::doubt_about_language;
use throughline_interchange::Edited;
use throughline_interchange::export::Format;
use throughline_interchange::sheet::language_id;
use throughline_samples::Sample;
use throughline_schemas::id;

use super::dialogs::{Dialog, field, footer, heading, way_out};
use super::files::{SCENE_EXTENSIONS, SOUND_EXTENSIONS};
use super::{Departure, Editor};
use crate::jobs::Job;
use crate::widgets::capitalised;
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub enum Purpose {
    Create(Option<&'static Sample>),
    Open,
    Import,
    ImportModel,
    ImportSound,
    ImportYarn,
    ExportStrings,
    ImportStrings,
    Export(Format),
}

pub struct PathDialog {
    purpose: Purpose,
    text: String,
    /// For a translators' sheet.
    language: String,
    /// For an export.
    release: bool,
    browsing: Option<Job<Option<PathBuf>>>,
    /// The chooser came back with nothing, which is all that it says if there is none.
    chose_nothing: bool,
}

const NO_CHOOSER: &str = "Nothing was chosen. If no window opened, this desktop has no file chooser: type the path, or \
    install xdg-desktop-portal or zenity.";

fn extension(format: Format) -> &'static str {
    if format == Format::Bundle { "bundle" } else { "json" }
}

impl Purpose {
    /// The dialog's title, its explanation, and its button.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Create(None) => ["New project", "It goes in this folder, which must be new or empty.", "Create"],
            Self::Create(Some(_)) => ["Open a sample", "Your own copy of it goes in this folder.", "Open"],
            Self::Open => ["Open project", "The folder that holds its project.ron.", "Open"],
            Self::Import => {
                ["Import glTF", "A .gltf or .glb file, or a folder of them. Each becomes a level or a model.", "Import"]
            }
            Self::ImportModel => ["Import model", "A .gltf or .glb file, or a folder of them.", "Import"],
            Self::ImportYarn => [
                "Import Yarn",
                "A .yarnproject, a .yarn file, or a folder of them. Each script becomes a dialogue.",
                "Import",
            ],
            Self::ImportSound => ["Import sound", "A .wav or .ogg file. It is copied into the project.", "Import"],
            Self::ExportStrings => [
                "Export text to translate",
                "The sheet to write: an .xlsx file, or .csv if your translators need that.",
                "Export",
            ],
            Self::ImportStrings => [
                "Import translated text",
                "The .xlsx or .csv file that came back, or one of Yarn's string tables.",
                "Import",
            ],
            Self::Export(Format::Bundle) => {
                ["Export bundle", "The one file that your game loads. It replaces an earlier one.", "Export"]
            }
            Self::Export(Format::Json) => {
                ["Export JSON", "The content, for tools of your own. It replaces an earlier export.", "Export"]
            }
        }
    }

    fn browse(self) -> Option<PathBuf> {
        let chooser = rfd::FileDialog::new();
        match self {
            Self::Import | Self::ImportModel => chooser.add_filter("glTF", SCENE_EXTENSIONS).pick_file(),
            Self::ImportSound => chooser.add_filter("Sound", SOUND_EXTENSIONS).pick_file(),
            Self::ExportStrings => chooser.add_filter("Excel", &["xlsx"]).add_filter("CSV", &["csv"]).save_file(),
            Self::ImportStrings => chooser.add_filter("Sheet", &["xlsx", "csv", "tsv", "txt"]).pick_file(),
            Self::Export(format) => chooser.add_filter(extension(format), &[extension(format)]).save_file(),
            Self::Create(_) | Self::Open | Self::ImportYarn => chooser.pick_folder(),
        }
    }
}

/// Each language has its own, so that one translator's sheet is never taken for another's.
fn sheet_beside(project: &Path, language: &str) -> PathBuf {
    project.with_added_extension(id::from_text(language).unwrap_or_default()).with_added_extension("xlsx")
}

/// A path as people paste it: perhaps in quotes, perhaps from `~`.
fn typed_path(text: &str) -> PathBuf {
    let path = PathBuf::from(text.trim().trim_matches(['"', '\'']));
    path.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(path.clone(), |(rest, home)| home.join(rest))
}

impl Editor {
    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let language = self.workspace.as_ref().and_then(Workspace::language).unwrap_or_default();
        let suggestion = match (purpose, &self.last_export) {
            (Purpose::Create(sample), _) => {
                let home = std::env::home_dir().unwrap_or_default().join("Throughline");
                Some(home.join(id::unique(sample.map_or("my_game", |it| it.name), |name| home.join(name).exists())))
            }
            (Purpose::Export(format), Some((last, path, _))) if format == *last => Some(path.clone()),
            // Beside the project's folder, so that it stays out of version control.
            (Purpose::Export(format), _) => {
                self.document().map(|it| it.folder().with_added_extension(extension(format)))
            }
            (Purpose::ExportStrings, _) => self.document().map(|it| sheet_beside(it.folder(), &language)),
            _ => None,
        };
        self.dialog = Some(Dialog::Path(PathDialog {
            purpose,
            text: suggestion.unwrap_or_default().to_string_lossy().into_owned(),
            language,
            release: self.last_export.as_ref().is_some_and(|(.., release)| *release),
            browsing: None,
            chose_nothing: false,
        }));
    }

    pub(super) fn path_dialog(&mut self, ui: &mut Ui, dialog: &mut PathDialog) {
        let (purpose, [title, explanation, confirm]) = (dialog.purpose, dialog.purpose.words());
        heading(ui, title, explanation);
        if let Some(chosen) = Job::finish(&mut dialog.browsing) {
            dialog.chose_nothing = chosen.is_none();
            if let Some(path) = chosen {
                dialog.text = path.to_string_lossy().into_owned();
            }
        }
        field(ui, &mut dialog.text, "Path");
        if dialog.chose_nothing && cfg!(target_os = "linux") {
            ui.colored_label(ui.visuals().warn_fg_color, NO_CHOOSER);
        }
        let sheet_of = self.document().filter(|_| matches!(purpose, Purpose::ExportStrings | Purpose::ImportStrings));
        let language = sheet_of.map_or(Ok(String::new()), |document| {
            ui.label("Its language, such as fr or pt-BR.");
            let is_as_suggested = Path::new(&dialog.text) == sheet_beside(document.folder(), &dialog.language);
            field(ui, &mut dialog.language, "Language");
            if is_as_suggested {
                dialog.text = sheet_beside(document.folder(), &dialog.language).to_string_lossy().into_owned();
            }
            let id = language_id(document.project(), &dialog.language);
            let doubt = id.as_ref().map_or_else(|reason| Some(reason.clone()), |id| doubt_about_language(id));
            if let Some(doubt) = doubt.filter(|_| !dialog.language.is_empty()) {
                ui.weak(capitalised(&doubt));
            }
            id
        });
        if matches!(purpose, Purpose::Export(_)) {
            ui.checkbox(&mut dialog.release, "For release: leave out cheats, debug objects and notes");
        }
        let confirmed = footer(ui, confirm, !dialog.text.trim().is_empty() && language.is_ok(), |ui| {
            way_out(ui, "Cancel");
            if ui.add_enabled(dialog.browsing.is_none(), egui::Button::new("Browse…")).clicked() {
                dialog.browsing = Some(Job::spawn(ui.ctx(), move |_| purpose.browse()));
            }
        });
        match (purpose, typed_path(&dialog.text)) {
            _ if !confirmed => {}
            (Purpose::Create(sample), path) => self.ask_then_depart(Departure::Create(path, sample)),
            (Purpose::Open, path) => self.ask_then_depart(Departure::Open(path)),
            (Purpose::Import, path) => self.import_gltf(vec![path], false),
            (Purpose::ImportModel, path) => self.import_gltf(vec![path], true),
            (Purpose::ImportYarn, path) => self.import_yarn(vec![path], Edited::Keep),
            (Purpose::ImportSound, path) => self.import_sounds(&[path]),
            (Purpose::ExportStrings, path) => self.export_strings(path, language.unwrap_or_default(), Edited::Keep),
            (Purpose::ImportStrings, path) => self.import_strings(path, language.unwrap_or_default()),
            (Purpose::Export(format), path) => self.export(format, dialog.release, path),
        }
    }
}
