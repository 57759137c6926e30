//! The questions that stop the window until they are answered.

use std::path::PathBuf;

use egui::{Align2, Frame, Modal, Ui, vec2};
use throughline_document::{Keep, Overwrite, edits};
use throughline_interchange::Edited;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::gltf::Candidate;
use super::palette::{Found, search_names};
use super::paths::PathDialog;
use super::story::ScriptRequest;
use super::{Departure, Editor, shortcuts};
use crate::action::Action;
use crate::commands::Command;
use crate::theme::{GAP, ROW};
use crate::widgets::dialog::{field, footer, heading, way_out};
use crate::widgets::{count, from_the_right, rows, usage_row};

const MOST_DETAILS: usize = 100;
/// In characters.
const LONGEST_DETAIL: usize = 400;

pub enum Dialog {
    Path(PathDialog),
    LevelOrModel(Vec<Candidate>),
    Name {
        kind: Kind,
        text: String,
        /// It is a playtest of what has been played, or a prefab of what is selected.
        is_made_of_something: bool,
    },
    Unsaved(Departure),
    /// Some files were changed both here and outside. It comes back until it is answered.
    Conflict,
    /// What is about to be deleted is mentioned in these places.
    InUse(Vec<Site>),
    Overwrite {
        reason: String,
        then: Option<Departure>,
    },
    /// Importing these scripts again would replace edits.
    Replace {
        reason: String,
        paths: Vec<PathBuf>,
    },
    /// Exporting would replace a sheet that somebody has worked on.
    ReplaceSheet {
        reason: String,
        path: PathBuf,
        language: String,
    },
    /// Exporting an actor's script would replace some other file.
    ReplaceScript {
        reason: String,
        request: ScriptRequest,
    },
    /// What an import has done, and what of that needs looking into.
    Report {
        summary: String,
        details: Vec<String>,
    },
    Message {
        title: &'static str,
        text: String,
    },
    Pairing,
    Shortcuts,
    Commands,
    GoTo(Found),
}

impl Dialog {
    pub fn message(title: &'static str, text: impl Into<String>) -> Self {
        Self::Message { title, text: text.into() }
    }
}

fn report(ui: &mut Ui, summary: &str, details: &[String]) {
    heading(ui, "Imported", summary);
    let height = (ui.ctx().content_rect().height() * 0.45).min(320.0);
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(
        ui,
        |ui| {
            for detail in details.iter().take(MOST_DETAILS) {
                ui.label(format!("•  {}", shortened(detail)));
            }
            if details.len() > MOST_DETAILS {
                ui.weak(format!("and {} more", details.len() - MOST_DETAILS));
            }
        },
    );
    footer(ui, "OK", true, |ui| {
        if !details.is_empty() && ui.button("Copy the whole list").clicked() {
            ui.ctx().copy_text(details.join("\n"));
        }
    });
}

fn shortened(detail: &str) -> String {
    detail.char_indices().nth(LONGEST_DETAIL).map_or(detail.into(), |(end, _)| format!("{}…", &detail[..end]))
}

impl Editor {
    pub(super) fn show_dialog(&mut self, actions: &mut Vec<Action>) {
        let ctx = self.ctx.clone();
        let modal = |name| Modal::new(egui::Id::new(name)).frame(Frame::window(&ctx.global_style()));
        if let Some(job) = &self.loading {
            let shown = modal("loading").show(&ctx, |ui| {
                ui.set_width(280.0);
                ui.spacing_mut().item_spacing.y = GAP;
                ui.heading("Reading…");
                ui.add(egui::ProgressBar::new(job.fraction()).desired_height(4.0));
                ui.button("Cancel").clicked()
            });
            ctx.request_repaint_after_secs(0.05);
            self.loading.take_if(|_| shown.inner);
        }

        let Some(mut dialog) = self.dialog.take() else { return };
        let modal = match dialog {
            Dialog::Commands | Dialog::GoTo(_) => {
                let area = Modal::default_area("palette".into()).anchor(Align2::CENTER_TOP, vec2(0.0, 4.0 * ROW));
                modal("palette").area(area).frame(Frame::menu(&ctx.global_style()).inner_margin(GAP))
            }
            _ => modal("dialog"),
        };
        let shown = modal.show(&ctx, |ui| {
            ui.set_width(460.0);
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            self.dialog_contents(ui, &mut dialog, actions);
        });
        if shown.should_close() {
            ctx.request_repaint();
        } else {
            self.dialog.get_or_insert(dialog);
        }
    }

    fn dialog_contents(&mut self, ui: &mut Ui, dialog: &mut Dialog, actions: &mut Vec<Action>) {
        match dialog {
            Dialog::Path(dialog) => self.path_dialog(ui, dialog),
            Dialog::LevelOrModel(candidates) => self.level_or_model_dialog(ui, candidates),
            Dialog::Pairing => self.pairing_dialog(ui),
            Dialog::Shortcuts => shortcuts::sheet(ui),
            Dialog::Replace { reason, paths } => {
                heading(
                    ui,
                    "Replace your edits?",
                    &format!("{reason}. Importing replaces its sections, and can be undone."),
                );
                if footer(ui, "Replace", true, |ui| _ = way_out(ui, "Cancel")) {
                    self.import_yarn(std::mem::take(paths), Edited::Replace);
                }
            }
            Dialog::ReplaceSheet { reason, path, language } => {
                heading(ui, "Nothing was exported", &format!("{reason}. Writing over it cannot be undone."));
                let (mut import, mut replace) = (false, false);
                footer(ui, "Leave it as it is", true, |ui| {
                    (import, replace) = (way_out(ui, "Import it"), way_out(ui, "Write over it"));
                });
                if import {
                    self.import_strings(path.clone(), language.clone());
                } else if replace {
                    self.export_strings(path.clone(), language.clone(), Edited::Replace);
                }
            }
            Dialog::ReplaceScript { reason, request } => {
                heading(ui, "Nothing was exported", &format!("{reason}. Writing over it cannot be undone."));
                let mut replace = false;
                footer(ui, "Leave it as it is", true, |ui| replace = way_out(ui, "Write over it"));
                if replace {
                    self.export_script(request.clone(), Edited::Replace);
                }
            }
            Dialog::Report { summary, details } => report(ui, summary, details),
            Dialog::Name { kind, text, is_made_of_something } => {
                self.name_dialog(ui, *kind, text, *is_made_of_something)
            }
            Dialog::Unsaved(departure) => {
                heading(ui, "Save your changes?", "What is not saved will be lost.");
                let mut discard = false;
                if footer(ui, "Save", true, |ui| discard = !way_out(ui, "Cancel") && way_out(ui, "Don't save")) {
                    self.save(Overwrite::Carefully, Some(departure.clone()));
                } else if discard {
                    self.depart(departure.clone());
                }
            }
            Dialog::Overwrite { reason, then } => {
                heading(ui, "Nothing was saved", &format!("{reason}."));
                let mut overwrite = false;
                footer(ui, "Leave the files as they are", true, |ui| overwrite = way_out(ui, "Save over them"));
                if overwrite {
                    self.save(Overwrite::Anything, then.take());
                }
            }
            Dialog::Conflict => self.conflict_dialog(ui),
            Dialog::InUse(users) => self.in_use_dialog(ui, users, actions),
            Dialog::Message { title, text } => {
                heading(ui, title, text);
                footer(ui, "OK", true, |_| {});
            }
            Dialog::Commands => actions.extend(self.search_commands(ui).inspect(|_| ui.close())),
            Dialog::GoTo(known) => {
                let found = self
                    .workspace
                    .as_ref()
                    .and_then(|workspace| search_names(ui, workspace.state.analysis.names(), known));
                actions.extend(found.inspect(|_| ui.close()));
            }
        }
    }

    fn conflict_dialog(&mut self, ui: &mut Ui) {
        let Some(workspace) = self.workspace.as_mut().filter(|it| it.state.document.conflicts().next().is_some())
        else {
            return ui.close();
        };
        let files = Vec::from_iter(workspace.state.document.conflicts().map(|file| format!("•  {file}")));
        let more = files.len().checked_sub(9).map(|more| format!("\nand {} more", more + 1)).unwrap_or_default();
        let list = files[..files.len().min(8)].join("\n") + &more;
        heading(
            ui,
            "Changed here and outside",
            &format!("Something else has changed what you have unsaved changes in:\n{list}"),
        );
        ui.weak("If you take theirs, Undo brings yours back. If you keep yours, the next save writes over theirs.");
        // Neither is for Enter, since this can come up in the middle of typing.
        ui.horizontal(|ui| {
            from_the_right(ui, |ui| {
                let choices = [("Keep mine", Keep::Mine), ("Take theirs", Keep::Theirs)].into_iter();
                for (_, keep) in choices.filter(|(text, _)| way_out(ui, text)) {
                    workspace.settle_conflicts(keep);
                }
            });
        });
    }

    fn in_use_dialog(&mut self, ui: &mut Ui, users: &[Site], actions: &mut Vec<Action>) {
        let Some(workspace) = &mut self.workspace else { return };
        let text =
            format!("It is used in {}, which will be problems until you mend them.", count(users.len(), "place"));
        heading(ui, &format!("Delete {}?", workspace.name_of_selection()), &text);
        let height = users.len().min(8) as f32 * ROW;
        ui.scope(|ui| {
            rows(
                ui,
                egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height),
                users.len(),
                |ui, index| {
                    if usage_row(ui, workspace.state.document.project(), &users[index], 0).clicked() {
                        actions.push(Action::Reveal(users[index].clone()));
                        ui.close();
                    }
                },
            );
        });
        if footer(ui, "Delete anyway", true, |ui| _ = way_out(ui, "Cancel")) {
            workspace.run(Command::Delete);
        }
    }

    fn name_dialog(&mut self, ui: &mut Ui, kind: Kind, text: &mut String, is_made_of_something: bool) {
        let Some(workspace) = &mut self.workspace else { return };
        let title = format!("New {}", kind.noun());
        ui.heading(&title);
        field(ui, text, "Name");
        let id = edits::id_for(text);
        let taken = id.as_ref().is_some_and(|id| workspace.state.analysis.names().position(&kind.into(), id).is_some());
        match &id {
            Some(id) if taken => ui
                .colored_label(ui.visuals().error_fg_color, format!("There is already a {} called {id}.", kind.noun())),
            Some(id) => ui.weak(format!("Its id will be {id}.")),
            None if kind == Kind::Translation => ui.weak("Type the language's code, such as fr or pt-BR."),
            None => ui.weak("Type a name."),
        };
        if footer(ui, "Create", id.is_some() && !taken, |ui| _ = way_out(ui, "Cancel")) {
            match id {
                Some(id) if is_made_of_something && kind == Kind::Prefab => workspace.make_prefab(id),
                Some(id) if is_made_of_something && let Some(playtest) = workspace.recorded_playtest(&id) => {
                    workspace.create(&title, |draft| Some(draft.add_asset(playtest)));
                }
                _ => workspace.create(&title, |draft| edits::create_named(draft, &kind.into(), text, None)),
            }
        }
    }
}
