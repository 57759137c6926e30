//! The project's models as thumbnails, to drag into a level.

use std::borrow::Cow;
use std::collections::HashMap;

use egui::{Align2, DragAndDrop, Ui, vec2};
use throughline_document::edits::clipboard::Destination;
use throughline_render::Sitting;
use throughline_schemas::content::Model;
use throughline_schemas::id::Kind;
use throughline_schemas::site::{FilePath, Site};

use crate::commands::Command;
use crate::context::Cx;
use crate::controls::{DraggedModel, menu_items};
use crate::panels::Panel;
use crate::state::State;
use crate::theme::{self, icon, kind_icon, palette};
use crate::viewport::Portrait;
use crate::widgets::{self, empty_state, filter_field, matches_filter, text_button, toolbar};

const HINT: &str = "Drag a model into the level to place it  ·  double-click to open it";

#[derive(Default)]
pub struct ModelBrowser {
    filter: String,
    /// Of the models that were in view in the last frame.
    portraits: HashMap<FilePath, Portrait>,
}

impl Panel for ModelBrowser {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        cx.hint = Some("");
        let mut earlier = std::mem::take(&mut self.portraits);
        let mut models = Vec::from_iter(cx.project.all::<Model>());
        if models.is_empty() {
            let text = "Import a character or a prop, then drag it from here into a level.";
            empty_state(ui, kind_icon(Kind::Model), text, |ui| import_button(ui, cx));
            return;
        }
        toolbar(ui, |ui| {
            filter_field(ui, &mut self.filter, "Search the models", 220.0);
            widgets::from_the_right(ui, |ui| import_button(ui, cx));
        });
        models.retain(|(_, model)| matches_filter(&model.id, &self.filter));
        if models.is_empty() {
            empty_state(ui, icon::MAGNIFYING_GLASS, "No model matches.", |_| {});
            return;
        }

        widgets::tiles(ui, &models, |ui, (site, model)| {
            let mut portrait = earlier.remove(&site.file).unwrap_or_default();
            tile(ui, cx, &mut portrait, site, model);
            self.portraits.insert(site.file.clone(), portrait);
        });
        cx.hint = Some(HINT);
    }

    fn selection<'a>(&self, state: &'a State) -> Cow<'a, [Site]> {
        let is_model = |site: &&Site| site.path.is_empty() && state.project().get::<Model>(site).is_some();
        state.selection.iter().filter(is_model).cloned().collect()
    }

    fn paste_destination(&self, _: &State) -> Option<Destination> {
        Some(Destination::among(Vec::new()))
    }
}

fn import_button(ui: &mut Ui, cx: &mut Cx) {
    if text_button(ui, icon::DOWNLOAD_SIMPLE, "Import a model").clicked() {
        cx.run(Command::ImportModel);
    }
}

fn tile(ui: &mut Ui, cx: &mut Cx, portrait: &mut Portrait, site: &Site, model: &Model) {
    let (id, palette) = (egui::Id::new(("thumbnail", &site.file)), palette(ui));
    let (response, picture) = widgets::tile(ui, id, "Model", &model.id, cx.is_selected(site));
    let mark =
        |glyph, colour| ui.painter().text(picture.center(), Align2::CENTER_CENTER, glyph, theme::icons(26.0), colour);
    match cx.media.art(&model.file) {
        Some(Ok(file)) => portrait.show(ui, cx.gpu.as_deref_mut(), picture, &file, model, Sitting::default()),
        Some(Err(_)) => _ = mark(icon::FILE_X, palette.warning),
        None => _ = mark(icon::HOURGLASS, palette.weak),
    }
    if cx.project.manifest().is_some_and(|manifest| manifest.player.model.as_ref() == Some(&model.id)) {
        widgets::paint_icon(ui, picture.left_top() + vec2(11.0, 11.0), Command::UseAsPlayer.icon(), palette.running);
    }
    if let Some(problem) = cx.analysis.worst(site) {
        widgets::problem_badge(ui, picture.right_top() + vec2(-11.0, 11.0), problem, &model.id);
    }

    if response.double_clicked() {
        cx.reveal(site.clone());
    } else if response.clicked() || response.secondary_clicked() {
        cx.select(vec![site.clone()]);
    } else if response.drag_started_by(egui::PointerButton::Primary) {
        DragAndDrop::set_payload(ui.ctx(), DraggedModel(model.id.clone()));
    }
    response.on_hover_text(&*model.id).context_menu(|ui| {
        menu_items(ui, cx, &[Command::UseAsPlayer, Command::ImportAgain]);
        ui.separator();
        menu_items(ui, cx, &[Command::Rename, Command::Duplicate, Command::Delete]);
    });
}
