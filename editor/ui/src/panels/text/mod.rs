//! All the text that players read: finding and replacing in it, counting it, and translating it.

mod grid;
mod listing;

use egui::{ScrollArea, Sense, Ui, UiBuilder, vec2};
use throughline_document::edits::text::Query;
use throughline_schemas::cast::Cast;
use throughline_schemas::content::Translation;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use self::grid::Grid;
use self::listing::{Listing, Need, Wanted};
use super::Panel;
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::command_buttons;
use crate::theme::{self, GAP, icon, kind_icon, palette};
use crate::widgets::{self, Choice, ListRow, count, icon_toggle, named, text_button, text_edit};

const COUNTS_WIDTH: f32 = 250.0;

#[derive(Default)]
pub struct Text {
    query: Query,
    replacement: String,
    /// Only this one's lines are listed.
    speaker: Option<String>,
    /// Only the texts whose translations have this need are listed.
    need: Option<Need>,

    /// The search field is to take the focus.
    wanted: bool,
    grid: Grid,
    listing: Listing,
}

impl Panel for Text {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (cast, translation) = (Cast::of(cx.project), shown_translation(cx));
        let wanted = Wanted {
            query: self.query.clone(),
            speaker: self.speaker.clone(),
            translation: cx.translation.clone(),
            need: self.need.filter(|_| translation.is_some()),
        };
        self.listing.keep_up(cx, &cast, wanted);
        self.toolbar(ui, cx);
        let space = ui.available_rect_before_wrap();
        let (list, counts) = space.split_left_right_at_x(space.right() - COUNTS_WIDTH.min(space.width() * 0.3));
        self.side(&mut ui.new_child(UiBuilder::new().id_salt("counts").max_rect(counts)), cx, &cast);
        ui.painter().vline(counts.left(), counts.y_range(), (1.0, palette(ui).line));
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("texts").max_rect(list));
        if self.listing.entries.is_empty() {
            let text = if self.listing.counts.is_empty() {
                "Write some dialogue, or give a task its text."
            } else {
                "Nothing matches."
            };
            return widgets::empty_state(ui, icon::TEXT_AA, text, |_| {});
        }
        let translation = translation.map(|(site, _)| site);
        if let Some(site) = self.grid.show(ui, cx, &cast, &self.listing.entries, translation.as_ref()) {
            self.replace(cx, Some(vec![site]));
        }
    }

    fn run(&mut self, _: &mut Cx, command: Command) {
        self.wanted |= command == Command::FindText;
    }

    fn field_in_use(&self) -> Option<egui::Id> {
        self.grid.field_in_use()
    }
}

impl Text {
    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        widgets::toolbar(ui, |ui| {
            let (palette, width) = (palette(ui), (ui.available_width() * 0.2).clamp(70.0, 220.0));
            let field = widgets::filter_field(ui, &mut self.query.text, "Find in all text", width);
            if std::mem::take(&mut self.wanted) {
                field.request_focus();
            }
            for (glyph, name, on) in [
                (icon::TEXT_AA, "Match case", &mut self.query.match_case),
                (icon::TEXT_UNDERLINE, "Whole words", &mut self.query.whole_words),
            ] {
                *on ^= icon_toggle(ui, glyph, name, on.then_some(palette.accent)).on_hover_text(name).clicked();
            }
            named(
                ui.add(text_edit(&mut self.replacement).hint_text("Replace with").desired_width(width)),
                "Replace with",
            );
            let found: usize =
                self.listing.entries.iter().filter(|it| it.can_be_replaced).map(|it| it.found.len()).sum();
            if ui.add_enabled(found > 0, egui::Button::new("Replace all")).clicked() {
                let is_narrowed = self.speaker.is_some() || self.need.is_some();
                self.replace(cx, is_narrowed.then(|| self.listing.entries.iter().map(|it| it.site.clone()).collect()));
            }
            if !self.query.text.is_empty() {
                ui.weak(format!("  {found} found"));
            }
            widgets::from_the_right(ui, |ui| {
                command_buttons(ui, cx, &[Command::ImportStrings, Command::ExportStrings]);
                let (glyph, tint) = (kind_icon(Kind::Translation), palette.kind(Kind::Translation));
                let current = shown_translation(cx).map_or("No translation", |(_, it)| &it.id);
                let button = named(
                    widgets::dropdown(ui, 132.0, Some((glyph, tint)), current, palette.text),
                    "Translation on show",
                );
                let all = cx
                    .project
                    .all::<Translation>()
                    .map(|(_, it)| Choice::new(glyph, tint, &*it.id, Ok(Some(it.id.to_string()))));
                let others = [
                    Choice::new(icon::PROHIBIT, palette.weak, "No translation", Ok(None)),
                    Choice::new(
                        icon::PLUS,
                        palette.accent,
                        Command::NewTranslation.label(),
                        Err(Command::NewTranslation),
                    ),
                ];
                match widgets::search_popup(&button, |_| all.chain(others).collect()) {
                    Some(Ok(language)) => *cx.translation = language,
                    Some(Err(command)) => cx.run(command),
                    None => {}
                }
            });
        });
    }

    fn replace(&self, cx: &mut Cx, only: Option<Vec<Site>>) {
        let (finder, with) = (self.query.finder(), self.replacement.clone());
        cx.edit("Replace text", move |draft| finder?.replace(draft, &with, only.as_deref()));
    }

    /// What the translation lacks, and who says how much.
    fn side(&mut self, ui: &mut Ui, cx: &mut Cx, cast: &Cast) {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (need, texts) in Need::ALL.into_iter().zip(self.listing.needs).filter(|_| shown_translation(cx).is_some()) {
            let (is_on, (glyph, tint, words)) = (self.need == Some(need), need.look(ui));
            if texts == 0 && !is_on {
                continue;
            }
            let text = format!("{texts} {words}");
            let row = ListRow { selected: is_on, ..ListRow::new(glyph, tint, &text) }.show(ui, Sense::click());
            if row.on_hover_text("Click to list only these").clicked() {
                self.need = (!is_on).then_some(need);
            }
        }
        if self.listing.uncast > 0 && shown_translation(cx).is_none() {
            let hint =
                format!("Make a character of each of {} who are none yet", count(self.listing.uncast, "speaker"));
            if widgets::toolbar(ui, |ui| text_button(ui, Command::MakeCast.icon(), "Make a cast"))
                .on_hover_text(hint)
                .clicked()
            {
                cx.run(Command::MakeCast);
            }
        }
        self.counts(ui, cast);
    }

    fn counts(&mut self, ui: &mut Ui, cast: &Cast) {
        let counts = &self.listing.counts;
        let total = counts.iter().fold([0, 0], |sum, (_, it)| [sum[0] + it[0], sum[1] + it[1]]);
        widgets::rows(ui, ScrollArea::vertical(), counts.len() + 1, |ui, index| {
            let (speaker, [lines, words]) =
                index.checked_sub(1).map_or((None, total), |at| (Some(&counts[at].0), counts[at].1));
            let (name, figure) = (speaker.map_or("All text", String::as_str), count(words, "word"));
            let (glyph, tint) = if name.starts_with('(') || speaker.is_none() {
                (icon::TEXT_ALIGN_LEFT, palette(ui).weak)
            } else {
                (icon::USER, palette(ui).speaker(cast, name))
            };
            let row = ListRow {
                selected: self.speaker.as_ref() == speaker,
                margins: [0.0, 76.0],
                ..ListRow::new(glyph, tint, name)
            }
            .show(ui, Sense::click());
            ui.painter().text(
                row.rect.right_center() - vec2(1.5 * GAP, 0.0),
                egui::Align2::RIGHT_CENTER,
                &figure,
                theme::small(),
                palette(ui).weak,
            );
            let whole = format!("{name}: {figure} in {}", count(lines, "line"));
            if named(row, &whole).on_hover_text(&whole).clicked() {
                self.speaker = speaker.cloned();
            }
        });
    }
}

/// The one that is shown beside the source.
fn shown_translation<'a>(cx: &Cx<'a>) -> Option<(Site, &'a Translation)> {
    cx.project.find(cx.translation.as_ref()?)
}
