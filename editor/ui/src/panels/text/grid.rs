//! The rows of texts, each beside its translation. Enter and Tab go from one translation to the next.

use egui::text::LayoutJob;
use egui::{Align, Event, Key, Layout, Rect, ScrollArea, Sense, TextFormat, Ui, UiBuilder, vec2};
use throughline_document::edits::text::translate;
use throughline_schemas::cast::Cast;
use throughline_schemas::site::Site;

use super::listing::Entry;
use crate::context::Cx;
use crate::keyboard::Backlog;
use crate::theme::{self, GAP, ROW, icon, palette};
use crate::widgets::{self, capitalised, icon_button, icon_toggle, named, paint_text, text_edit};

const STALE: &str = "The source has changed. If this is still right, click, or press Alt+Enter in it.";

#[derive(Default)]
pub struct Grid {
    /// The translation's field that has the focus, with its row.
    in_use: Option<(egui::Id, usize)>,
    /// The row whose field is to take the focus.
    next: Option<usize>,
    backlog: Backlog,
}

/// How many rows a key goes on by.
fn stride(event: &Event) -> Option<isize> {
    match event {
        Event::Key { key: Key::Enter | Key::Tab, pressed: true, modifiers, .. } => {
            Some(if modifiers.shift { -1 } else { 1 })
        }
        Event::Key { key: Key::ArrowDown, pressed: true, .. } => Some(1),
        Event::Key { key: Key::ArrowUp, pressed: true, .. } => Some(-1),
        _ => None,
    }
}

impl Grid {
    pub fn field_in_use(&self) -> Option<egui::Id> {
        self.in_use.map(|(field, _)| field)
    }

    /// Returns the text in which the user has asked to replace.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        cast: &Cast,
        entries: &[Entry],
        translation: Option<&Site>,
    ) -> Option<Site> {
        let (arriving, mut replace) = (self.next.take().filter(|row| *row < entries.len()), None);
        let current =
            arriving.or(self.in_use.filter(|(field, _)| ui.memory(|it| it.has_focus(*field))).map(|(_, row)| row));
        if let Some((row, translation)) = arriving.zip(translation) {
            let field = field_id(translation, &entries[row]);
            ui.memory_mut(|memory| memory.request_focus(field));
            widgets::select_text(ui, field);
        }
        let key = current.and_then(|_| self.take_key(ui));
        if let Some((row, (step, _))) = current.zip(key) {
            self.next = Some(row.saturating_add_signed(step).min(entries.len() - 1));
            ui.ctx().request_repaint();
        } else if current.is_none() {
            self.backlog = Backlog::default();
        }
        let confirmed = current.filter(|_| key.is_some_and(|(_, with_alt)| with_alt));
        self.in_use = None;
        // The rows on either side are kept in sight, so that the next field is there when it takes the focus.
        let ahead = self
            .next
            .map(|next| if Some(next) > current { (next + 1).min(entries.len() - 1) } else { next.saturating_sub(1) });
        widgets::rows_showing(ui, ScrollArea::vertical(), entries.len(), ahead, |ui, row| {
            let (entry, mut end) = (&entries[row], source(ui, cx, cast, &entries[row], translation.is_some()));
            if !entry.found.is_empty() && entry.can_be_replaced {
                let button = icon_button(&mut end, icon::SWAP, "Replace in this text");
                if named(button, &format!("Replace in {}", entry.key)).clicked() {
                    replace = Some(entry.site.clone());
                }
            }
            if let Some(translation) = translation
                && cell(&mut end, cx, entry, translation, confirmed == Some(row))
            {
                self.in_use = Some((field_id(translation, entry), row));
                in_full(ui, end.max_rect(), entry);
            }
        });
        replace
    }

    /// The key that leaves the field, if that is next: how far it goes, and whether Alt is held.
    fn take_key(&mut self, ui: &Ui) -> Option<(isize, bool)> {
        // A field can claim Tab and the arrows only from its second frame on, and until then they would take it away.
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        self.backlog.pace(ui.ctx(), |event| stride(event).is_some());
        let key = ui.input_mut(|input| input.events.extract_if(.., |event| stride(event).is_some()).last())?;
        Some((stride(&key)?, matches!(key, Event::Key { modifiers, .. } if modifiers.alt)))
    }
}

fn field_id(translation: &Site, entry: &Entry) -> egui::Id {
    egui::Id::new((translation, &entry.key))
}

/// Draws a row's speaker and text, and returns the room that is left.
fn source(ui: &mut Ui, cx: &mut Cx, cast: &Cast, entry: &Entry, is_translated: bool) -> Ui {
    let (palette, (rect, row)) = (palette(ui), ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click()));
    if row.contains_pointer() {
        ui.painter().rect_filled(rect.shrink2(vec2(4.0, 0.0)), theme::RADIUS, palette.raised);
    }
    let (name, rest) = rect.shrink2(vec2(GAP, 0.0)).split_left_right_at_x(rect.left() + 124.0);
    let tint = if entry.speaker.starts_with('(') { palette.weak } else { palette.speaker(cast, &entry.speaker) };
    paint_text(
        ui,
        name.with_max_x(name.right() - GAP),
        entry.owner.as_ref().unwrap_or(&entry.speaker),
        theme::body(),
        tint,
    );
    let (source, end) = rest.split_left_right_at_x(if is_translated { rest.center().x } else { rest.right() - ROW });
    paint_found(ui, source.with_max_x(source.right() - GAP), entry);
    if named(row, &entry.text).on_hover_text(format!("{}\n{}", entry.text, entry.key)).clicked() {
        cx.inspect(entry.site.clone());
    }
    let id = egui::Id::new((&entry.site, &entry.key, "text"));
    ui.new_child(UiBuilder::new().id(id).max_rect(end).layout(Layout::right_to_left(Align::Center)))
}

/// Over the row that is being typed in, what does not fit in it. `cell` is its translation's half.
fn in_full(ui: &Ui, cell: Rect, entry: &Entry) {
    let (palette, width) = (palette(ui), cell.width() - 2.0 * GAP);
    let [source, translated] = [&entry.text, &entry.translated]
        .map(|text| ui.painter().layout(text.clone(), theme::body(), palette.strong, width));
    if source.rows.len() < 2 && translated.rows.len() < 2 {
        return;
    }
    let height = source.size().y.max(translated.size().y) + GAP;
    let card = Rect::from_min_max(cell.left_top() - vec2(cell.width() + GAP, height), cell.right_top());
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Foreground, ui.id().with("in full")));
    painter.rect(card, theme::RADIUS, palette.window, (1.0, palette.hovered), egui::StrokeKind::Inside);
    painter.galley(card.min + vec2(GAP, GAP / 2.0), source, palette.strong);
    painter.galley(egui::pos2(cell.left() + GAP, card.top() + GAP / 2.0), translated, palette.strong);
}

/// Returns whether its field has the focus.
fn cell(ui: &mut Ui, cx: &mut Cx, entry: &Entry, translation: &Site, is_confirmed: bool) -> bool {
    let (palette, id) = (palette(ui), field_id(translation, entry));
    let (site, key, source, mut text) =
        (translation.clone(), entry.key.clone(), entry.text.clone(), entry.translated.clone());
    let stale = |ui: &mut Ui| icon_toggle(ui, icon::WARNING, &format!("Still right: {key}"), Some(palette.warning));
    let confirmed = entry.is_stale && (stale(ui).on_hover_text(STALE).clicked() || is_confirmed);
    let reason = entry
        .misfit
        .as_ref()
        .map(|reason| format!("{}. Until that is mended, players get the source.", capitalised(reason)));
    if let Some(reason) = &reason {
        let (rect, mark) = ui.allocate_exact_size(egui::Vec2::splat(ROW - 2.0), Sense::hover());
        widgets::paint_icon(ui, rect.center(), icon::X_CIRCLE, palette.error);
        named(mark, &format!("Bad translation of {key}")).on_hover_text(reason);
    }
    let field =
        text_edit(&mut text).id(id).hint_text("Not translated").return_key(None).desired_width(ui.available_width());
    let field = named(ui.add(field), &format!("Translation of {key}"));
    if let Some(reason) = reason {
        ui.painter().rect_stroke(field.rect, theme::RADIUS, (1.0, palette.error), egui::StrokeKind::Inside);
        field.clone().on_hover_text(reason);
    }
    if field.changed() || confirmed {
        cx.gesture(id, "Translate", move |draft| translate(draft, &site, &key, &source, &text));
    }
    field.has_focus()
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
