//! A character's page, and the page of a language's recordings. Both list lines by scene.

mod lines;

use egui::{Frame, RichText, ScrollArea, Sense, Ui, vec2};
use throughline_schemas::content::{Character, VoiceOver};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use self::lines::Lines;
use super::Panel;
use crate::action::Action;
use crate::commands::Command;
use crate::context::Cx;
use crate::state::State;
use crate::theme::{self, GAP, RADIUS, icon, kind_icon, palette};
use crate::widgets::{self, from_the_right, language_picker, named, text_button};

const PORTRAIT: f32 = 72.0;

pub struct CharacterView {
    site: Site,
    lines: Lines,
}

impl CharacterView {
    pub fn new(site: Site) -> Self {
        Self { site, lines: Lines::default() }
    }

    fn portraits(&self, ui: &mut Ui, cx: &mut Cx, character: &Character) {
        let palette = palette(ui);
        for (at, portrait) in character.portraits.iter().enumerate() {
            let mood = if portrait.mood.is_empty() { "no mood" } else { &portrait.mood };
            let picture = cx.media.picture(&portrait.picture);
            let shown =
                captioned(ui, mood, |ui| widgets::picture(ui, PORTRAIT, picture.as_ref(), (icon::IMAGE, palette.weak)));
            if named(shown, &format!("Portrait {mood}")).on_hover_text(&portrait.picture).clicked() {
                cx.inspect(self.site.item("portraits", at).join("mood"));
            }
        }
        let add = captioned(ui, "Add portraits", |ui| {
            let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(PORTRAIT), Sense::hover());
            ui.painter().rect_filled(
                rect,
                RADIUS,
                if response.contains_pointer() { palette.hovered } else { palette.raised },
            );
            widgets::paint_icon(ui, rect.center(), icon::PLUS, palette.text);
            response
        });
        if named(add, "Add portraits").on_hover_text("Or drop pictures on the window").clicked() {
            cx.actions.push(Action::ChoosePicture(self.site.clone()));
        }
    }
}

/// A square that can be clicked, with a word under it.
fn captioned(ui: &mut Ui, caption: &str, square: impl FnOnce(&mut Ui) -> egui::Response) -> egui::Response {
    let shown = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        square(ui);
        let (rect, _) = ui.allocate_exact_size(vec2(PORTRAIT, 14.0), Sense::hover());
        widgets::paint_text(ui, rect, caption, theme::small(), palette(ui).weak);
    });
    ui.interact(shown.response.rect, shown.response.id.with("square"), Sense::click())
}

fn heading(ui: &mut Ui, cx: &mut Cx, title: RichText, has_languages: bool) {
    widgets::toolbar(ui, |ui| {
        ui.spacing_mut().item_spacing.x = GAP / 2.0;
        from_the_right(ui, |ui| {
            for (command, text) in
                [(Command::ImportVoice, "Import recordings"), (Command::ExportScript, "Export script")]
            {
                if text_button(ui, command.icon(), text).on_hover_text(command.label()).clicked() {
                    cx.run(command);
                }
            }
            if has_languages {
                language_picker(ui, 72.0, cx.project, "Language of the lines", cx.voice_language);
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(title.font(theme::bold(16.0))).truncate());
            });
        });
    });
}

impl Panel for CharacterView {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(character) = cx.project.get::<Character>(&self.site) else { return };
        let colour = palette(ui).name(character.title(), character.colour.map(|colour| colour.0));
        heading(ui, cx, RichText::new(character.title()).color(colour), true);
        Frame::new().inner_margin(vec2(GAP, 0.0)).show(ui, |ui| {
            ScrollArea::horizontal().show(ui, |ui| ui.horizontal_top(|ui| self.portraits(ui, cx, character)));
        });
        if !self.lines.show(ui, cx, Some(&self.site)) {
            let text = format!(
                "In a script, begin a line with \"{0}:\", or with a direction, \"{0} (whispering):\".",
                character.title()
            );
            widgets::empty_state(ui, kind_icon(Kind::Line), &text, |_| {});
        }
    }

    fn asset(&self, _: &State) -> Option<Site> {
        Some(self.site.clone())
    }
}

pub struct VoiceOverView {
    site: Site,
    lines: Lines,
}

impl VoiceOverView {
    pub fn new(site: Site) -> Self {
        Self { site, lines: Lines::default() }
    }
}

impl Panel for VoiceOverView {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(voice) = cx.project.get::<VoiceOver>(&self.site) else { return };
        *cx.voice_language = cx.project.translation_called(&voice.id).map(|translation| translation.id.to_string());
        heading(ui, cx, RichText::new(format!("Recordings in {}", voice.id)).color(palette(ui).strong), false);
        if !self.lines.show(ui, cx, None) {
            widgets::empty_state(
                ui,
                kind_icon(Kind::Line),
                "Write some dialogue, and its lines are listed here.",
                |_| {},
            );
        }
    }

    fn asset(&self, _: &State) -> Option<Site> {
        Some(self.site.clone())
    }
}
