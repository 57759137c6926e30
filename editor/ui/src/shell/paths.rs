//! The dialog that asks for a file or a folder. The path can be typed, because not every desktop has a file chooser.

use std::path::{Path, PathBuf};

use egui::Ui;
use throughline_check::doubt_about_language;
use throughline_interchange::Edited;
use throughline_interchange::export::{Format, ids};
use throughline_interchange::sheet::language_id;
use throughline_interchange::voice::actors;
use throughline_model::Picture;
use throughline_samples::Sample;
use throughline_schemas::Project;
use throughline_schemas::cast::Cast;
use throughline_schemas::content::Character;
use throughline_schemas::id::{self, Kind};
use throughline_schemas::site::Site;

use super::dialogs::Dialog;
use super::files::ExportRequest;
use super::story::ScriptRequest;
use super::{Departure, Editor};
use crate::jobs::Job;
use crate::theme::{icon, kind_icon, palette};
use crate::widgets::dialog::{field, footer, heading, way_out};
use crate::widgets::{Choice, capitalised, count, dropdown, language_picker, named, search_popup};
use crate::workspace::Workspace;

#[derive(Clone)]
pub enum Purpose {
    Create(Option<&'static Sample>),
    Open,
    Import,
    ImportModel,
    ImportSound,
    ImportYarn,
    ExportStrings,
    ImportStrings,
    ExportScript,
    ImportVoice,
    ExportBook,
    /// For a character, a portrait or an item.
    Picture(Site),
    Export(Format),
    ExportIds,
}

pub struct PathDialog {
    purpose: Purpose,
    text: String,
    /// For a translators' sheet.
    language: String,
    /// For a script, recordings or the book: one of the project's translations.
    translation: Option<String>,
    /// Whose script it is: a character's id, or a plain speaker.
    actor: Option<String>,
    /// For an export.
    release: bool,
    gather: bool,
    browsing: Option<Job<Option<PathBuf>>>,
    /// The chooser came back with nothing, which is all that it says if there is none.
    chose_nothing: bool,
}

const EVERYONE: &str = "Everyone";
const NO_CHOOSER: &str = "Nothing was chosen. If no window opened, this desktop has no file chooser: type the path, or \
    install xdg-desktop-portal or zenity.";

fn extension(format: Format) -> &'static str {
    if format == Format::Bundle { "bundle" } else { "json" }
}

impl Purpose {
    /// The dialog's title, its explanation, and its button.
    fn words(&self) -> [&'static str; 3] {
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
            Self::ExportScript => [
                "Export an actor's script",
                "The .xlsx file to write. It has each line, the line before it, its direction, and the file name to deliver.",
                "Export",
            ],
            Self::ImportVoice => [
                "Import recordings",
                "A folder of .wav or .ogg files, each named after its line's id, as the actor's script asks.",
                "Import",
            ],
            Self::ExportBook => [
                "Export the book",
                "One .html file with the cast, the quests and the script, which anyone can read in a browser.",
                "Export",
            ],
            Self::Picture(target) if target.path.is_empty() => [
                "Import portraits",
                "A PNG, JPEG or WebP file, or a folder of them. A name such as maren_angry.png gives the mood.",
                "Import",
            ],
            Self::Picture(_) => {
                ["Import picture", "A PNG, JPEG or WebP file. It is copied into the project.", "Import"]
            }
            Self::Export(Format::Bundle) => {
                ["Export bundle", "The one file that your game loads. It replaces an earlier one.", "Export"]
            }
            Self::ExportIds => [
                "Export ids as constants",
                "A source file for your game: .rs for Rust, .h for C, or .cs for C#. Its compiler then finds a wrong id.",
                "Export",
            ],
            Self::Export(Format::Json) => {
                ["Export JSON", "The content, for tools of your own. It replaces an earlier export.", "Export"]
            }
        }
    }

    fn browse(self) -> Option<PathBuf> {
        let chooser = rfd::FileDialog::new();
        match self {
            Self::Import | Self::ImportModel => {
                chooser.add_filter("glTF", throughline_interchange::gltf::EXTENSIONS).pick_file()
            }
            Self::ImportSound => chooser.add_filter("Sound", throughline_sound::EXTENSIONS).pick_file(),
            Self::ExportStrings => chooser.add_filter("Excel", &["xlsx"]).add_filter("CSV", &["csv"]).save_file(),
            Self::ImportStrings => chooser.add_filter("Sheet", &["xlsx", "csv", "tsv", "txt"]).pick_file(),
            Self::Export(format) => chooser.add_filter(extension(format), &[extension(format)]).save_file(),
            Self::ExportScript => chooser.add_filter("Excel", &["xlsx"]).save_file(),
            Self::ExportIds => chooser.add_filter("Source code", &["rs", "h", "cs"]).save_file(),
            Self::ExportBook => chooser.add_filter("HTML", &["html"]).save_file(),
            Self::Picture(_) => chooser.add_filter("Picture", Picture::EXTENSIONS).pick_file(),
            Self::Create(_) | Self::Open | Self::ImportYarn | Self::ImportVoice => chooser.pick_folder(),
        }
    }
}

impl PathDialog {
    /// Beside the project's folder, so that it stays out of version control. Each language and each actor has their own, so
    /// that one's file is never taken for another's.
    fn suggestion(&self, project: &Path) -> Option<String> {
        let (actor, translation) =
            (self.actor.as_deref().unwrap_or("script"), self.translation.as_deref().unwrap_or_default());
        let parts = match self.purpose {
            Purpose::Export(format) => [extension(format), "", ""],
            Purpose::ExportStrings => [&self.language, "xlsx", ""],
            Purpose::ExportScript => [actor, translation, "xlsx"],
            Purpose::ExportBook => [translation, "html", ""],
            Purpose::ExportIds => ["ids", "rs", ""],
            _ => return None,
        };
        let path = parts
            .into_iter()
            .filter_map(id::from_text)
            .fold(project.to_owned(), |path, part| path.with_added_extension(part));
        Some(path.to_string_lossy().into_owned())
    }

    /// The fields below the path. Returns the id of a sheet's language.
    fn options(&mut self, ui: &mut Ui, project: &Project) -> Result<String, String> {
        match self.purpose {
            Purpose::ExportStrings | Purpose::ImportStrings => {
                ui.label("Its language, such as fr or pt-BR.");
                field(ui, &mut self.language, "Language");
                let id = language_id(project, &self.language);
                let doubt = id.as_ref().map_or_else(|reason| Some(reason.clone()), |id| doubt_about_language(id));
                if let Some(doubt) = doubt.filter(|_| !self.language.is_empty()) {
                    ui.weak(capitalised(&doubt));
                }
                return id;
            }
            Purpose::ExportScript | Purpose::ImportVoice | Purpose::ExportBook => {
                ui.horizontal(|ui| {
                    if matches!(self.purpose, Purpose::ExportScript) {
                        actor_picker(ui, project, &mut self.actor);
                    }
                    language_picker(ui, 120.0, project, "Language", &mut self.translation);
                });
            }
            Purpose::Export(_) => {
                ui.checkbox(&mut self.release, "For release: leave out cheats, debug objects and notes");
                ui.checkbox(&mut self.gather, "Copy its models, sounds, pictures and recordings to the same folder");
            }
            Purpose::ExportIds if ids::Language::of_file(&typed_path(&self.text)).is_none() => {
                let reason = "The file's name must end in .rs, .h or .cs";
                ui.weak(reason);
                return Err(reason.into());
            }
            _ => {}
        }
        Ok(String::new())
    }
}

fn actor_picker(ui: &mut Ui, project: &Project, actor: &mut Option<String>) {
    let (glyph, palette, cast) = (kind_icon(Kind::Character), palette(ui), Cast::of(project));
    let current = actor.as_deref().map_or(EVERYONE, |actor| cast.title(actor));
    let button = named(dropdown(ui, 220.0, Some((glyph, palette.weak)), current, palette.text), "Whose lines");
    let choices = |_: &str| {
        let choice = |(name, lines): (&str, usize)| {
            let id = cast.character(name).map_or(name, |character| &character.id);
            Choice::new(glyph, palette.speaker(&cast, name), name, Some(id.to_owned())).remark(count(lines, "line"))
        };
        [Choice::new(icon::USERS, palette.weak, EVERYONE, None)]
            .into_iter()
            .chain(actors(project).into_iter().map(choice))
            .collect()
    };
    if let Some(chosen) = search_popup(&button, choices) {
        *actor = chosen;
    }
}

/// A path as people paste it: perhaps in quotes, perhaps from `~`.
fn typed_path(text: &str) -> PathBuf {
    let path = PathBuf::from(text.trim().trim_matches(['"', '\'']));
    path.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(path.clone(), |(rest, home)| home.join(rest))
}

impl Editor {
    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let workspace = self.workspace.as_ref();
        let character = workspace.and_then(|it| it.state.project().get::<Character>(&it.character_on_show()?));
        let translation = workspace.and_then(|it| it.state.remembered.voice_language.clone());
        let mut dialog = PathDialog {
            text: String::new(),
            language: workspace.and_then(Workspace::language).unwrap_or_default(),
            translation: translation.filter(|_| !matches!(purpose, Purpose::ExportBook)),
            actor: character.map(|character| character.id.to_string()),
            release: self.last_export.as_ref().is_some_and(|last| last.release),
            gather: self.last_export.as_ref().is_some_and(|last| last.gather),
            browsing: None,
            chose_nothing: false,
            purpose,
        };
        dialog.text = match (&dialog.purpose, &self.last_export) {
            (Purpose::Create(sample), _) => {
                let home = std::env::home_dir().unwrap_or_default().join("Throughline");
                let name = id::unique(sample.map_or("my_game", |it| it.name), |name| home.join(name).exists());
                home.join(name).to_string_lossy().into_owned()
            }
            (Purpose::Export(format), Some(last)) if *format == last.format => last.path.to_string_lossy().into_owned(),
            _ => self.document().and_then(|document| dialog.suggestion(document.folder())).unwrap_or_default(),
        };
        self.dialog = Some(Dialog::Path(dialog));
    }

    pub(super) fn path_dialog(&mut self, ui: &mut Ui, dialog: &mut PathDialog) {
        let (purpose, [title, explanation, confirm]) = (dialog.purpose.clone(), dialog.purpose.words());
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
        let language = self.document().map_or(Ok(String::new()), |document| {
            let is_as_suggested = dialog.suggestion(document.folder()).is_some_and(|path| path == dialog.text);
            let language = dialog.options(ui, document.project());
            if is_as_suggested {
                dialog.text = dialog.suggestion(document.folder()).unwrap_or_default();
            }
            language
        });
        let confirmed = footer(ui, confirm, !dialog.text.trim().is_empty() && language.is_ok(), |ui| {
            way_out(ui, "Cancel");
            if ui.add_enabled(dialog.browsing.is_none(), egui::Button::new("Browse…")).clicked() {
                let purpose = purpose.clone();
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
            (Purpose::ExportScript, path) => {
                let request = ScriptRequest { path, who: dialog.actor.clone(), language: dialog.translation.clone() };
                self.export_script(request, Edited::Keep);
            }
            (Purpose::ImportVoice, path) => self.import_voice(path, dialog.translation.clone()),
            (Purpose::ExportBook, path) => self.export_book(path, dialog.translation.clone()),
            (Purpose::Picture(target), path) => self.import_pictures(target, vec![path]),
            (Purpose::Export(format), path) => {
                self.export(ExportRequest { format, path, release: dialog.release, gather: dialog.gather });
            }
            (Purpose::ExportIds, path) => {
                if let Some(language) = ids::Language::of_file(&path) {
                    self.export_ids(path, language);
                }
            }
        }
    }
}
