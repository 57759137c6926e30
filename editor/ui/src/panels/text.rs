//! All the text that players read: finding and replacing in it, counting it, and translating it.

use std::collections::BTreeMap;
use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Align, Layout, Rect, ScrollArea, Sense, TextFormat, Ui, UiBuilder, vec2};
use throughline_document::edits::text::{Query, translate};
use throughline_schemas::content::Translation;
use throughline_schemas::id::Kind;
use throughline_schemas::phrase::plain;
use throughline_schemas::site::Site;
use throughline_schemas::strings::{Dictionary, Role, Status, distinct, shown};
use unicode_segmentation::UnicodeSegmentation;

use super::Panel;
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::command_buttons;
use crate::theme::{self, GAP, ROW, icon, kind_icon, palette};
use crate::widgets::{self, Choice, ListRow, count, icon_button, icon_toggle, named, paint_text, text_edit};

const NARRATION: &str = "(no speaker)";
const OTHER_TEXT: &str = "(outside dialogue)";
const COUNTS_WIDTH: f32 = 250.0;

#[derive(Default)]
pub struct Text {
    query: Query,
    replacement: String,
    /// Only this one's lines are listed.
    speaker: Option<String>,

    /// The search field is to take the focus.
    wanted: bool,
    /// The field of a translation that has the focus.
    in_use: Option<egui::Id>,
    listing: Listing,
}

#[derive(Default)]
struct Listing {
    /// The revision and the settings that it was made for.
    of: Option<(u64, Query, Option<String>, Option<String>)>,
    entries: Vec<Entry>,
    /// For each speaker, their lines and their words, the wordiest first.
    counts: Vec<(String, [usize; 2])>,
}

struct Entry {
    site: Site,
    key: String,
    speaker: String,
    text: String,
    found: Vec<Range<usize>>,
    translated: String,
    status: Status,
}

impl Panel for Text {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.list(cx);
        self.toolbar(ui, cx);
        let space = ui.available_rect_before_wrap();
        let (list, counts) = space.split_left_right_at_x(space.right() - COUNTS_WIDTH.min(space.width() * 0.3));
        self.counts(&mut ui.new_child(UiBuilder::new().id_salt("counts").max_rect(counts)));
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
        let (translation, mut in_use) = (shown_translation(cx).map(|(site, _)| site), None);
        widgets::rows(ui, ScrollArea::vertical(), self.listing.entries.len(), |ui, index| {
            in_use = self.entry(ui, cx, &self.listing.entries[index], translation.as_ref()).or(in_use);
        });
        self.in_use = in_use;
    }

    fn run(&mut self, _: &mut Cx, command: Command) {
        self.wanted |= command == Command::FindText;
    }

    fn field_in_use(&self) -> Option<egui::Id> {
        self.in_use
    }
}

impl Text {
    fn list(&mut self, cx: &Cx) {
        let of = Some((cx.document.revision(), self.query.clone(), self.speaker.clone(), cx.translation.clone()));
        if self.listing.of == of {
            return;
        }
        let (finder, dictionary) = (self.query.finder(), shown_translation(cx).map(|(_, it)| Dictionary::of(it)));
        let (mut entries, mut counts) = (Vec::new(), BTreeMap::<_, [usize; 2]>::new());
        for shown in if dictionary.is_some() { distinct(cx.project) } else { shown(cx.project) } {
            let speaker = match shown.role {
                Role::Line(line) => Some(&*line.speaker.0).filter(|name| !name.is_empty()).unwrap_or(NARRATION),
                Role::Label => OTHER_TEXT,
                // A name is listed where it is searched for or to be translated.
                Role::Speaker if finder.is_none() && dictionary.is_none() => continue,
                Role::Speaker => "(a name)",
            };
            if shown.role != Role::Speaker {
                let [lines, words] = counts.entry(speaker).or_default();
                (*lines, *words) = (*lines + 1, *words + plain(shown.text).replace('…', " x ").unicode_words().count());
            }
            let found = finder.as_ref().map(|finder| finder.matches(&shown));
            if found.as_ref().is_none_or(|it| !it.is_empty()) && self.speaker.as_ref().is_none_or(|it| it == speaker) {
                entries.push(Entry {
                    translated: dictionary
                        .as_ref()
                        .and_then(|it| it.find(&shown))
                        .map(|(_, it)| it.text.0.clone())
                        .unwrap_or_default(),
                    status: dictionary.as_ref().map_or(Status::Missing, |it| it.status(&shown)),
                    found: found.unwrap_or_default(),
                    speaker: speaker.into(),
                    text: shown.text.into(),
                    site: shown.site,
                    key: shown.key,
                });
            }
        }
        let mut counts = Vec::from_iter(counts.into_iter().map(|(name, count)| (name.to_owned(), count)));
        counts.sort_by_key(|(_, [_, words])| std::cmp::Reverse(*words));
        self.listing = Listing { of, entries, counts };
    }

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
            let found: usize = self.listing.entries.iter().map(|it| it.found.len()).sum();
            if ui.add_enabled(found > 0, egui::Button::new("Replace all")).clicked() {
                self.replace(
                    cx,
                    self.speaker.as_ref().map(|_| self.listing.entries.iter().map(|it| it.site.clone()).collect()),
                );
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

    fn counts(&mut self, ui: &mut Ui) {
        let counts = &self.listing.counts;
        let total = counts.iter().fold([0, 0], |sum, (_, it)| [sum[0] + it[0], sum[1] + it[1]]);
        widgets::rows(ui, ScrollArea::vertical(), counts.len() + 1, |ui, index| {
            let (speaker, [lines, words]) =
                index.checked_sub(1).map_or((None, total), |at| (Some(&counts[at].0), counts[at].1));
            let (name, figure) = (speaker.map_or("All text", String::as_str), count(words, "word"));
            let (glyph, tint) = if name.starts_with('(') || speaker.is_none() {
                (icon::TEXT_ALIGN_LEFT, palette(ui).weak)
            } else {
                (icon::USER, palette(ui).speaker(name))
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

    /// Returns its translation's field, if that has the focus.
    fn entry(&self, ui: &mut Ui, cx: &mut Cx, entry: &Entry, translation: Option<&Site>) -> Option<egui::Id> {
        let (palette, (rect, row)) =
            (palette(ui), ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click()));
        if row.contains_pointer() {
            ui.painter().rect_filled(rect.shrink2(vec2(4.0, 0.0)), theme::RADIUS, palette.raised);
        }
        let (name, rest) = rect.shrink2(vec2(GAP, 0.0)).split_left_right_at_x(rect.left() + 124.0);
        let tint = if entry.speaker.starts_with('(') { palette.weak } else { palette.speaker(&entry.speaker) };
        paint_text(ui, name.with_max_x(name.right() - GAP), &entry.speaker, theme::body(), tint);
        let (source, end) =
            rest.split_left_right_at_x(if translation.is_some() { rest.center().x } else { rest.right() - ROW });
        paint_found(ui, source.with_max_x(source.right() - GAP), entry);

        let end = &mut ui.new_child(
            UiBuilder::new()
                .id(egui::Id::new((&entry.site, "text")))
                .max_rect(end)
                .layout(Layout::right_to_left(Align::Center)),
        );
        if !entry.found.is_empty()
            && named(icon_button(end, icon::SWAP, "Replace in this text"), &format!("Replace in {}", entry.key))
                .clicked()
        {
            self.replace(cx, Some(vec![entry.site.clone()]));
        }
        if named(row, &entry.text).on_hover_text(format!("{}\n{}", entry.text, entry.key)).clicked() {
            cx.inspect(entry.site.clone());
        }
        let (site, key, source, mut text) =
            (translation?.clone(), entry.key.clone(), entry.text.clone(), entry.translated.clone());
        let stale = |ui: &mut Ui| icon_toggle(ui, icon::WARNING, &format!("Still right: {key}"), Some(palette.warning));
        let confirmed = entry.status == Status::Stale
            && stale(end).on_hover_text("The source has changed. Click if this is still right.").clicked();
        let field = text_edit(&mut text)
            .id(egui::Id::new((&site, &key)))
            .hint_text("Not translated")
            .desired_width(end.available_width());
        let field = named(end.add(field), &format!("Translation of {key}"));
        if field.changed() || confirmed {
            cx.gesture(field.id, "Translate", move |draft| translate(draft, &site, &key, &source, &text));
        }
        field.has_focus().then_some(field.id)
    }
}

/// The one that is shown beside the source.
fn shown_translation<'a>(cx: &Cx<'a>) -> Option<(Site, &'a Translation)> {
    cx.project.find(cx.translation.as_ref()?)
}

/// A long text is shown from a little before its first match.
fn paint_found(ui: &Ui, rect: Rect, entry: &Entry) {
    let (palette, mut job) = (palette(ui), LayoutJob::default());
    let plain = TextFormat::simple(theme::body(), palette.text);
    let marked = TextFormat { color: palette.strong, background: palette.warning.gamma_multiply(0.3), ..plain.clone() };
    let hidden =
        entry.found.first().filter(|it| it.end as f32 * 6.5 > rect.width()).map_or(0, |it| it.start.saturating_sub(24));
    let mut done = entry.text.floor_char_boundary(hidden);
    job.append(if done > 0 { "…" } else { "" }, 0.0, plain.clone());
    for range in &entry.found {
        job.append(&entry.text[done..range.start], 0.0, plain.clone());
        job.append(&entry.text[range.clone()], 0.0, marked.clone());
        done = range.end;
    }
    job.append(&entry.text[done..], 0.0, plain);
    (job.wrap, job.break_on_newline) = (egui::text::TextWrapping::truncate_at_width(rect.width().max(0.0)), false);
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(rect.left_center() - vec2(0.0, galley.size().y / 2.0), galley, palette.text);
}
