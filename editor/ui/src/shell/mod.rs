//! The window as a whole: which project is open, and whatever opens, creates or closes one.

mod dialogs;
mod files;
mod gltf;
mod manual;
mod menus;
mod pairing;
mod palette;
mod paths;
mod pictures;
mod projects;
mod shortcuts;
mod story;
mod welcome;
mod words;

use std::path::{Path, PathBuf};

use egui::ViewportCommand;
use egui::gui_zoom::{zoom_in, zoom_out};
use throughline_check::Analysis;
use throughline_document::{Document, FileError, Overwrite};
use throughline_interchange::ImportError;
use throughline_interchange::export::Format;
use throughline_interchange::gltf::{Import, Source};
use throughline_manual::CONTENTS;
use throughline_runtime::Session;
use throughline_schemas::id::Kind;

use self::dialogs::Dialog;
use self::paths::Purpose;
use self::projects::Departure;
use crate::action::Action;
use crate::commands::{Command, Status};
use crate::faults::{self, Fault};
use crate::jobs::Job;
use crate::keyboard;
use crate::theme;
use crate::viewport::Gpu;
use crate::widgets::capitalised;
use crate::workspace::{Docks, Workspace};

const RECENT_KEY: &str = "recent";
const LAYOUT_KEY: &str = "layouts";
const PAIRING_KEY: &str = "pairing";

enum Loaded {
    Project(Box<Result<(Document, Analysis), FileError>>),
    /// With whether the user has said that they are models.
    Sources(Result<Vec<Source>, ImportError>, bool),
    /// Levels, and the models that came with them.
    Scenes(Result<Vec<Import>, ImportError>, Vec<Source>),
    Words(Box<words::Outcome>),
    Media(Box<story::Media>),
    Told(Box<Dialog>),
}

impl Loaded {
    fn refusal(title: &'static str, reason: impl ToString) -> Self {
        Self::Told(Box::new(Dialog::message(title, capitalised(&reason.to_string()))))
    }

    fn exported(path: &Path, contents: &str) -> Self {
        Self::Told(Box::new(Dialog::message("Exported", format!("{} has {contents}.", path.display()))))
    }
}

pub struct Editor {
    ctx: egui::Context,
    gpu: Option<Gpu>,
    workspace: Option<Workspace>,
    dialog: Option<Dialog>,
    manual: manual::Manual,
    pictures: pictures::Pictures,
    loading: Option<Job<Loaded>>,
    recent: Vec<PathBuf>,
    /// As the last project left it.
    layout: Docks,
    pairing: pairing::Pairing,
    /// Where copies of unsaved work are kept.
    recovery: Option<PathBuf>,
    /// What has panicked since the window opened.
    faults: Vec<Fault>,
    /// The open project's.
    last_export: Option<files::ExportRequest>,
    title: String,
    quitting: bool,
}

impl Editor {
    pub fn new(context: &eframe::CreationContext, project: Option<PathBuf>) -> Self {
        theme::install(&context.egui_ctx);
        context.egui_ctx.add_plugin(crate::pointer::Pacing::default());
        context.egui_ctx.add_plugin(keyboard::AnnouncedFocus);
        context.egui_ctx.options_mut(|options| options.fallback_theme = egui::Theme::Dark);
        let mut editor = Self {
            ctx: context.egui_ctx.clone(),
            gpu: context.wgpu_render_state.clone().map(Gpu::new),
            workspace: None,
            dialog: None,
            manual: manual::Manual::default(),
            pictures: pictures::Pictures::default(),
            loading: None,
            recent: context.storage.and_then(|storage| eframe::get_value(storage, RECENT_KEY)).unwrap_or_default(),
            layout: context.storage.and_then(|storage| eframe::get_value(storage, LAYOUT_KEY)).unwrap_or_default(),
            pairing: context.storage.and_then(|storage| eframe::get_value(storage, PAIRING_KEY)).unwrap_or_default(),
            recovery: None,
            faults: Vec::new(),
            last_export: None,
            title: String::new(),
            quitting: false,
        };
        if let Some(project) = project {
            editor.depart(Departure::Open(project));
        }
        editor
    }

    /// Makes it keep copies of unsaved work in a folder, and bring back what a crash left there.
    #[must_use]
    pub fn recovering_in(self, recovery: Option<PathBuf>) -> Self {
        Self { recovery, ..self }
    }

    /// What has panicked since the window opened.
    pub fn faults(&self) -> impl Iterator<Item = &str> {
        self.faults.iter().map(|fault| &*fault.detail)
    }

    pub fn document(&self) -> Option<&Document> {
        Some(&self.workspace.as_ref()?.state.document)
    }

    /// The game that is being previewed.
    pub fn session(&self) -> Option<&Session> {
        Some(self.workspace.as_ref()?.state.transient.preview.as_ref()?.session())
    }

    /// Whether the problems and the preview have yet to catch up with an edit.
    pub fn is_checking(&self) -> bool {
        self.workspace.as_ref().is_some_and(Workspace::is_checking)
    }

    /// Whether anything is being loaded or checked in the background.
    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.workspace.as_ref().is_some_and(Workspace::is_busy)
    }

    fn status(&self, command: Command) -> Status {
        match command {
            Command::NewProject | Command::OpenProject | Command::Quit | Command::Palette => Status::Available,
            Command::Help | Command::Manual | Command::Shortcuts | Command::Larger | Command::Smaller => {
                Status::Available
            }
            Command::ActualSize => Status::when(self.ctx.zoom_factor() != 1.0),
            Command::LightTheme => Status::toggle(true, self.ctx.theme() == egui::Theme::Light),
            _ => self.workspace.as_ref().map_or(Status::Unavailable, |workspace| workspace.status(command)),
        }
    }

    fn takes_shortcut(&self, command: Command) -> bool {
        self.status(command) != Status::Unavailable && self.workspace.iter().all(|it| it.takes_shortcut(command))
    }

    fn run(&mut self, command: Command) {
        match command {
            Command::NewProject => self.ask_for_path(Purpose::Create(None)),
            Command::OpenProject => self.ask_for_path(Purpose::Open),
            Command::ImportGltf => self.ask_for_path(Purpose::Import),
            Command::ImportModel => self.ask_for_path(Purpose::ImportModel),
            Command::ImportSound => self.ask_for_path(Purpose::ImportSound),
            Command::ImportYarn => self.ask_for_path(Purpose::ImportYarn),
            Command::ExportStrings => self.ask_for_path(Purpose::ExportStrings),
            Command::ImportStrings => self.ask_for_path(Purpose::ImportStrings),
            Command::ExportScript => self.ask_for_path(Purpose::ExportScript),
            Command::ImportVoice => self.ask_for_path(Purpose::ImportVoice),
            Command::ExportBook => self.ask_for_path(Purpose::ExportBook),
            Command::ExportBundle => self.ask_where_to_export(Purpose::Export(Format::Bundle)),
            Command::ExportIds => self.ask_where_to_export(Purpose::ExportIds),
            Command::ExportJson => self.ask_where_to_export(Purpose::Export(Format::Json)),
            Command::Save => self.save(Overwrite::Carefully, None),
            Command::CloseProject => self.ask_then_depart(Departure::Close),
            Command::Quit => self.ask_then_depart(Departure::Quit),
            Command::Delete => self.ask_then_delete(),
            Command::SavePlaytest => {
                if let Some(workspace) = &mut self.workspace
                    && let Some(preview) = &mut workspace.state.transient.preview
                {
                    preview.paused = true;
                }
                self.dialog =
                    Some(Dialog::Name { kind: Kind::Playtest, text: String::new(), is_made_of_something: true });
            }
            Command::GoTo => self.dialog = Some(Dialog::GoTo(None)),
            Command::Attach => self.dialog = Some(Dialog::Pairing),
            Command::Palette => self.dialog = Some(Dialog::Commands),
            Command::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            Command::Help => self.manual.open(self.workspace.as_ref().and_then(Workspace::help).unwrap_or(CONTENTS)),
            Command::Manual => self.manual.open(CONTENTS),
            Command::Larger => zoom_in(&self.ctx),
            Command::Smaller => zoom_out(&self.ctx),
            Command::ActualSize => self.ctx.set_zoom_factor(1.0),
            Command::LightTheme if self.status(command) == Status::On => self.ctx.set_theme(egui::Theme::Dark),
            Command::LightTheme => self.ctx.set_theme(egui::Theme::Light),
            Command::MakePrefab => {
                self.dialog =
                    Some(Dialog::Name { kind: Kind::Prefab, text: String::new(), is_made_of_something: true });
            }
            _ if let Some(kind) = command.adds() => self.ask_for_name(kind),
            _ => {
                if let Some(workspace) = &mut self.workspace {
                    workspace.run(command);
                }
            }
        }
    }

    fn dispatch(&mut self, actions: Vec<Action>) {
        if !actions.is_empty() {
            self.ctx.request_repaint();
        }
        for action in actions {
            match (action, &mut self.workspace) {
                (Action::Command(command), _) => self.run(command),
                (Action::ChoosePicture(target), _) => self.ask_for_path(Purpose::Picture(target)),
                (Action::Help(link), _) => self.manual.open(link),
                (action, Some(workspace)) => workspace.dispatch(action),
                (_, None) => {}
            }
        }
    }

    fn ask_then_delete(&mut self) {
        let Some(workspace) = &mut self.workspace else { return };
        match workspace.users_of_selection() {
            users if users.is_empty() => workspace.run(Command::Delete),
            users => self.dialog = Some(Dialog::InUse(users)),
        }
    }

    fn ask_for_name(&mut self, kind: Kind) {
        self.dialog = Some(Dialog::Name { kind, text: String::new(), is_made_of_something: false });
    }

    fn finish_loading(&mut self) {
        match Job::finish(&mut self.loading) {
            Some(Loaded::Project(result)) => match *result {
                Ok((document, analysis)) => self.take_up(document, analysis),
                Err(error) => self.dialog = Some(Dialog::message("The project did not open", error.to_string())),
            },
            Some(Loaded::Sources(Ok(models), true)) => self.take_in_gltf(Vec::new(), models),
            Some(Loaded::Sources(Ok(sources), false)) => self.ask_level_or_model(sources),
            Some(Loaded::Scenes(Ok(levels), models)) => self.take_in_gltf(levels, models),
            Some(Loaded::Sources(Err(error), _) | Loaded::Scenes(Err(error), _)) => {
                self.dialog = Some(Dialog::message("Nothing was imported", error.to_string()))
            }
            Some(Loaded::Words(outcome)) => self.conclude(*outcome),
            Some(Loaded::Media(media)) => self.take_in_media(*media),
            Some(Loaded::Told(dialog)) => self.dialog = Some(*dialog),
            None => {}
        }
    }

    fn update_title(&mut self) {
        let title = self.workspace.as_ref().map_or("Throughline".into(), |workspace| {
            format!("{}{} – Throughline", workspace.name(), if workspace.state.document.is_dirty() { " •" } else { "" })
        });
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn frame(&mut self, ui: &mut egui::Ui) {
        self.finish_loading();
        self.guard_close();
        self.take_dropped_files();
        let modal = self.dialog.is_some() || self.loading.is_some();
        if !modal {
            let pressed = Command::take_pressed(ui.ctx(), |command| self.takes_shortcut(command));
            self.dispatch(pressed.into_iter().map(Action::Command).collect());
        }

        let mut actions = Vec::new();
        if let Some(workspace) = &mut self.workspace {
            workspace.begin_frame(modal);
        }
        self.menu_bar(ui, &mut actions);
        match &mut self.workspace {
            Some(workspace) => workspace.show(ui, self.gpu.as_mut(), &mut actions),
            None => self.welcome(ui),
        }
        self.manual.show(ui.ctx(), &mut self.pictures);
        self.show_dialog(&mut actions);
        self.dispatch(actions);
        if let Some(workspace) = &mut self.workspace {
            workspace.end_frame();
        }
    }

    fn tell_of_trouble(&mut self) {
        for fault in faults::take(&self.ctx) {
            // One that comes again in every frame must not keep the user from saving.
            if self.faults.iter().all(|known| known.detail != fault.detail) {
                let copies = self
                    .recovery
                    .as_ref()
                    .map(|it| format!(", and a copy of what is unsaved is kept in {}", it.display()));
                let text = format!(
                    "{} has a bug. Your work is still open, and can be saved{}.\n\n{}",
                    fault.part,
                    copies.unwrap_or_default(),
                    fault.detail
                );
                self.dialog = Some(Dialog::message("Something went wrong", text));
                self.faults.push(fault);
            }
        }
        if self.dialog.is_none() && self.document().is_some_and(|document| document.conflicts().next().is_some()) {
            self.dialog = Some(Dialog::Conflict);
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ctx = self.ctx.clone();
        if faults::guard(&ctx, || "The editor".into(), || self.frame(ui)).is_none() {
            // The preview is all that goes on by itself, and so would bring the same about again.
            if let Some(workspace) = &mut self.workspace {
                workspace.state.transient.preview = None;
            }
        }
        keyboard::note_open_menus(&ctx);
        if let Some(workspace) = &mut self.workspace {
            workspace.keep_work_safe();
        }
        self.tell_of_trouble();
        self.update_title();
    }

    fn on_exit(&mut self) {
        if !self.document().is_some_and(Document::is_dirty) {
            self.close_project();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.note_layout();
        eframe::set_value(storage, RECENT_KEY, &self.recent);
        eframe::set_value(storage, LAYOUT_KEY, &self.layout);
        eframe::set_value(storage, PAIRING_KEY, &self.pairing);
    }
}
