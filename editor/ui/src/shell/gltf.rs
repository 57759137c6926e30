//! Importing glTF files: reading them, asking whether each is a level or a model, and telling what was left out.

use std::path::PathBuf;

use egui::{ScrollArea, Ui};
use throughline_interchange::gltf::{Import, Source, files_at};
use throughline_schemas::id::Kind;

use super::dialogs::Dialog;
use super::{Editor, Loaded};
use crate::jobs::Job;
use crate::theme::{GAP, ROW, kind_icon, palette};
use crate::widgets::dialog::{footer, way_out};
use crate::widgets::{from_the_right, icon_text, named, sentence};

const MOST_LINES: usize = 12;

/// A file that has been read, and what it is to become.
pub struct Candidate {
    source: Source,
    kind: Kind,
    /// The level and the model that are linked to it already.
    linked: Vec<(Kind, String)>,
}

impl Editor {
    pub(super) fn import_gltf(&mut self, paths: Vec<PathBuf>, as_models: bool) {
        self.loading = Some(Job::spawn(&self.ctx, move |progress| {
            let read = || {
                let files = files_at(&paths)?;
                progress.expect(files.len());
                files.iter().take_while(|_| progress.step()).map(|file| Source::read(file)).collect()
            };
            Loaded::Sources(read(), as_models)
        }));
    }

    pub(super) fn ask_level_or_model(&mut self, sources: Vec<Source>) {
        let Some(document) = self.document() else { return };
        let (project, folder) = (document.project(), document.folder());
        let mut candidates = Vec::new();
        for source in sources {
            let sites = [source.linked_levels(project, folder), source.linked_models(project, folder)];
            let assets = sites.iter().filter_map(|sites| project.at(sites.first()?)?.identity());
            let linked = Vec::from_iter(assets.map(|(kind, id)| (kind, id.to_owned())));
            let kind = match linked[..] {
                [(kind, _)] => kind,
                _ if source.is_likely_a_model => Kind::Model,
                _ => Kind::Level,
            };
            candidates.push(Candidate { source, kind, linked });
        }
        self.dialog = Some(Dialog::LevelOrModel(candidates));
    }

    pub(super) fn level_or_model_dialog(&mut self, ui: &mut Ui, candidates: &mut Vec<Candidate>) {
        ui.heading("Level or model?");
        for (kind, meaning) in [
            (Kind::Level, "A level is a place to walk in, with its objects and timelines to edit."),
            (Kind::Model, "A model is a character or a prop, which you place any number of times."),
        ] {
            ui.horizontal_top(|ui| {
                ui.label(icon_text(kind_icon(kind), palette(ui).kind(kind)));
                ui.add(egui::Label::new(egui::RichText::new(meaning).weak()).wrap());
            });
        }
        ui.separator();
        let height = candidates.len().min(MOST_LINES) as f32 * (ROW + GAP / 2.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP / 2.0);
            for candidate in candidates.iter_mut() {
                ui.horizontal(|ui| from_the_right(ui, |ui| candidate.row(ui)));
            }
        });
        if footer(ui, "Import", true, |ui| _ = way_out(ui, "Cancel")) {
            let (models, levels): (Vec<_>, Vec<_>) = candidates.drain(..).partition(|it| it.kind == Kind::Model);
            self.loading = Some(Job::spawn(&self.ctx, move |progress| {
                let levels = levels.into_iter().map(|it| Import::of(it.source, progress)).collect();
                Loaded::Scenes(levels, models.into_iter().map(|it| it.source).collect())
            }));
        }
    }

    pub(super) fn take_in_gltf(&mut self, levels: Vec<Import>, models: Vec<Source>) {
        let mut lines = Vec::new();
        for source in levels.iter().map(|level| &level.source).chain(&models) {
            lines.extend(source.left_out.iter().map(|what| format!("•  {}: {what}", source.name())));
        }
        if let Some(workspace) = &mut self.workspace {
            workspace.import(levels, models);
        }
        if lines.len() > MOST_LINES {
            let more = lines.split_off(MOST_LINES).len();
            lines.push(format!("and {more} more"));
        }
        if !lines.is_empty() {
            let text = format!("These were not imported:\n\n{}", lines.join("\n"));
            self.dialog = Some(Dialog::message("Imported", text));
        }
    }
}

impl Candidate {
    /// From the right.
    fn row(&mut self, ui: &mut Ui) {
        let name = self.source.name();
        for kind in [Kind::Model, Kind::Level] {
            let choice = ui.selectable_value(&mut self.kind, kind, sentence(kind.noun()));
            named(choice, &format!("{name} as a {}", kind.noun()));
        }
        if let Some((_, id)) = self.linked.iter().find(|(kind, _)| *kind == self.kind) {
            ui.weak(format!("updates {id}"));
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(egui::Label::new(egui::RichText::new(name).color(palette(ui).strong)).truncate());
        });
    }
}
