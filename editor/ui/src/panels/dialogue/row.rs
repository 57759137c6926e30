//! Draws one row of a script, with all that is marked in it and beside it.

use std::ops::Range;
use std::sync::Arc;

use egui::text::CCursor;
use egui::{Align, Galley, Layout, Pos2, Rect, Sense, Shape, Ui, UiBuilder, WidgetInfo, WidgetType, pos2, vec2};
use throughline_document::edits::typed;
use throughline_schemas::cast::Cast;
use throughline_schemas::content::{Section, Statement};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;
use throughline_schemas::voice::Takes;

use super::caret::Caret;
use super::folds::{Folds, body};
use super::highlight::styled;
use super::{find, proofreading};
use crate::context::Cx;
use crate::controls::{fixes, listen_button};
use crate::theme::{self, GAP, ROW, icon, palette};
use crate::widgets::{self, count, fold_button, named};

const STEP: f32 = 20.0;
/// It has a row's problem, and a click there selects the row.
const MARGIN: f32 = 22.0;
/// With the arrows that fold.
const GUTTER: f32 = MARGIN + 2.0 * GAP;
const PADDING: f32 = 2.0;

/// What all the rows of a frame share.
pub struct Page<'a> {
    pub cast: Cast<'a>,
    pub takes: Takes<'a>,
    /// What is being searched for.
    pub query: Vec<char>,
    /// The row that the preview is at.
    pub running: Option<Site>,
    pub has_headings: bool,
    /// Whether the pointer is selecting.
    pub is_held: bool,
    /// The sections before and after the one that is being drawn.
    pub sections: [Option<&'a Site>; 2],
    pub drawn: Vec<Drawn>,
}

pub struct Drawn {
    pub site: Site,
    pub rect: Rect,
    /// Where the margin ends.
    pub text_left: f32,
    pub corner: Pos2,
    pub galley: Arc<Galley>,
    /// In characters.
    pub misspelt: Vec<Range<usize>>,
    /// The button has just gone down on it.
    pub is_pressed: bool,
    pub is_in_the_field: bool,
    pub has_caret: bool,
}

/// `caret` is one that is anywhere in its section.
pub fn show(
    ui: &mut Ui,
    cx: &mut Cx,
    page: &mut Page,
    (section_site, section, at): (&Site, &Section, usize),
    caret: Option<&mut Caret>,
    folds: &mut Folds,
) -> Rect {
    let (site, row, space) = (section_site.item("rows", at), section.rows.get(at), ui.available_rect_before_wrap());
    let depth = row.map_or(0, |row| row.indent).min(((space.width() - 160.0) / STEP).max(0.0) as u32);
    let corner = space.min + vec2(GUTTER + depth as f32 * STEP, PADDING);
    let (width, backdrop) = (space.right() - corner.x - ROW - 4.0, ui.painter().add(Shape::Noop));
    let (name, statement) = (format!("{} row {}", section.id, at + 1), row.map_or(&Statement::Break, |row| &row.is));
    let text = typed::write(statement);
    let stored = ui.painter().layout_job(styled(ui, &page.cast, &text, statement, width));
    let whole = |galley: &Galley| {
        Rect::from_min_size(space.min, vec2(space.width(), galley.size().y.max(ROW - 4.0) + 2.0 * PADDING))
    };
    let response = ui.interact(whole(&stored), egui::Id::new(&site).with("row"), Sense::CLICK | Sense::DRAG);

    let passage = caret.as_ref().and_then(|caret| caret.passage());
    let (field, galley, cursor) =
        match caret.filter(|caret| caret.row == site && page.drawn.iter().all(|it| !it.has_caret)) {
            Some(caret) => {
                let area =
                    UiBuilder::new().id(egui::Id::new("caret")).max_rect(Rect::from_min_size(corner, vec2(width, ROW)));
                let (field, galley) = caret.show(&mut ui.new_child(area), cx, &name, page.sections, page.is_held);
                (Some(field), galley, Some(caret.cursor))
            }
            None => {
                response.widget_info(|| WidgetInfo {
                    current_text_value: Some(text.clone()),
                    ..WidgetInfo::labeled(WidgetType::Button, true, &name)
                });
                ui.painter().galley(corner, stored.clone(), palette(ui).text);
                (None, stored, None)
            }
        };
    let rect = whole(&galley);
    ui.advance_cursor_after_rect(rect);
    if row.is_none() && galley.text().is_empty() && (section.rows.is_empty() || response.hovered()) {
        widgets::paint_text(
            ui,
            rect.with_min_x(corner.x + 2.0),
            "Type a line, such as Mae: Hello.",
            theme::prose(),
            palette(ui).weak,
        );
    }

    let mut misspelt = proofreading::misspelt(cx, &page.cast, galley.text(), statement);
    // A word that is still being typed is not wrong yet.
    misspelt.retain(|word| Some(word.end) != cursor);
    let is_pressed = |it: &egui::Response| {
        ui.input(|input| input.pointer.primary_pressed()) && (it.is_pointer_button_down_on() || it.clicked())
    };
    let is_in_the_field = field.as_ref().is_some_and(is_pressed);
    let (is_pressed, has_caret) = (is_in_the_field || is_pressed(&response), field.is_some());
    let text_left = rect.left() + MARGIN;
    let drawn = Drawn { site, rect, text_left, corner, galley, misspelt, is_pressed, is_in_the_field, has_caret };
    if response.hover_pos().is_some_and(|pointer| pointer.x >= text_left) {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Text);
    }
    let selected = passage
        .filter(|[from, to]| (from.0..=to.0).contains(&at))
        .map(|[from, to]| (if at == from.0 { from.1 } else { 0 })..if at == to.0 { to.1 } else { usize::MAX });
    ui.painter().set(backdrop, behind(ui, cx, page, &drawn, selected, depth));
    mark(ui, cx, &drawn, &name);
    if row.is_some() {
        fold(ui, &drawn, (section, at), folds, &name);
    }
    end_of_row(ui, cx, &page.takes, &drawn, statement);
    page.drawn.push(drawn);
    rect
}

impl Drawn {
    /// The boxes around some characters, one for each line that they are wrapped to.
    fn boxes(&self, characters: &Range<usize>) -> Vec<Rect> {
        let place = |at: usize, prefer_next_row| {
            let cursor = CCursor { prefer_next_row, ..CCursor::new(at.min(self.galley.text().chars().count())) };
            self.galley.pos_from_cursor(cursor).center()
        };
        let (from, to) = (place(characters.start, true), place(characters.end, false));
        let lines = self.galley.rows.iter().map(|line| line.rect());
        let within = lines.filter(|line| line.bottom() > from.y && line.top() < to.y.max(from.y)).map(|line| {
            let left = if line.y_range().contains(from.y) { from.x } else { line.left() };
            let right = if line.y_range().contains(to.y) { to.x } else { line.right() };
            Rect::from_x_y_ranges(left..=right, line.y_range()).translate(self.corner.to_vec2())
        });
        within.collect()
    }
}

/// The row's tint, the lines of its indentation, and what is selected or found in it.
fn behind(ui: &Ui, cx: &Cx, page: &Page, drawn: &Drawn, selected: Option<Range<usize>>, depth: u32) -> Vec<Shape> {
    let (palette, rect, mut shapes) = (palette(ui), drawn.rect, Vec::new());
    let tints = [
        (page.running.as_ref() == Some(&drawn.site), palette.running.gamma_multiply(0.16)),
        (drawn.has_caret, palette.raised),
        (cx.is_selected(&drawn.site), palette.selected.gamma_multiply(0.6)),
    ];
    shapes.extend(tints.iter().find(|(on, _)| *on).map(|(_, fill)| Shape::rect_filled(rect, 0, *fill)));
    for level in 0..depth {
        let x = rect.left() + GUTTER + level as f32 * STEP + 4.0;
        shapes.push(Shape::vline(x, rect.y_range(), (1.0, palette.hovered)));
    }
    for found in find::matches(drawn.galley.text(), &page.query).iter().flat_map(|it| drawn.boxes(it)) {
        shapes.push(Shape::rect_filled(found, 2, palette.warning.gamma_multiply(0.35)));
    }
    if let Some(selected) = selected {
        // The end of a row shows as selected too, so that an empty one does.
        let beyond = if selected.end == usize::MAX { GAP / 2.0 } else { 0.0 };
        for area in drawn.boxes(&selected) {
            let area = area.expand2(vec2(0.0, PADDING)).with_max_x(area.right() + beyond);
            shapes.push(Shape::rect_filled(area, 0, ui.visuals().selection.bg_fill));
        }
    }
    shapes
}

/// What is misspelt, out of reach or at fault.
fn mark(ui: &Ui, cx: &Cx, drawn: &Drawn, name: &str) {
    let (palette, Drawn { site, rect, .. }) = (palette(ui), drawn);
    for word in &drawn.misspelt {
        for area in drawn.boxes(word) {
            let wave = (0..=(area.width() / 2.0) as u16)
                .map(|step| pos2(area.left() + 2.0 * f32::from(step), area.bottom() - 1.0 - 1.5 * f32::from(step % 2)));
            ui.painter().line(wave.collect(), (1.0, palette.error));
            let word = String::from_iter(drawn.galley.text().chars().take(word.end).skip(word.start));
            widgets::landmark(ui, (site, area.left().to_bits(), area.top().to_bits()), area, || {
                format!("Misspelt {word}")
            });
        }
    }
    if !drawn.has_caret && cx.testing.proving.unreachable().is_some_and(|all| all.contains(site)) {
        ui.painter().rect_filled(*rect, 0, palette.panel.gamma_multiply(0.6));
        widgets::landmark(ui, (site, "shade"), *rect, || format!("{name}, not reached"));
    }
    if let Some(problem) = cx.analysis.worst(site) {
        widgets::problem_badge(ui, rect.min + vec2(MARGIN / 2.0, ROW / 2.0), problem, name);
    }
}

/// The arrow of a row that has others under it.
fn fold(ui: &mut Ui, drawn: &Drawn, (section, at): (&Section, usize), folds: &mut Folds, name: &str) {
    let rows = body(section, at).len();
    if rows == 0 {
        return;
    }
    let is_folded = folds.is_folded(section, Some(at));
    let area = Rect::from_min_size(pos2(drawn.corner.x - 2.0 * GAP, drawn.rect.top() + 1.0), vec2(2.0 * GAP, ROW));
    if fold_button(
        &mut ui.new_child(UiBuilder::new().id(egui::Id::new(&drawn.site).with("fold")).max_rect(area)),
        is_folded,
        name,
    ) {
        folds.flip(section, Some(at));
    }
    if let Some(last) = drawn.galley.rows.last().filter(|_| is_folded) {
        let after = drawn.corner + last.rect().right_center().to_vec2() + vec2(GAP, 0.0);
        let text = format!("… {}", count(rows, "row"));
        ui.painter().text(after, egui::Align2::LEFT_CENTER, text, theme::small(), palette(ui).weak);
    }
}

/// A way to make what it names and is missing, or else its recording, or the way to where it leads.
fn end_of_row(ui: &mut Ui, cx: &mut Cx, takes: &Takes, drawn: &Drawn, statement: &Statement) {
    let area = drawn.rect.with_max_y(drawn.rect.top() + ROW).shrink2(vec2(4.0, 0.0));
    let builder = UiBuilder::new().id(egui::Id::new(&drawn.site).with("end")).max_rect(area);
    let ui = &mut ui.new_child(builder.layout(Layout::right_to_left(Align::Center)));
    let (room, problem) = (area.right() - drawn.corner.x - drawn.galley.size().x - GAP, cx.analysis.worst(&drawn.site));
    let target = statement.destination().and_then(|to| to.section());
    if let Some(missing) = problem.and_then(|problem| fixes::missing(cx, problem)) {
        let label = fixes::make_label(&missing);
        let button = match room > 220.0 {
            true => widgets::text_button(ui, icon::PLUS, &label),
            false => widgets::icon_button(ui, icon::PLUS, &label),
        };
        if named(button, &format!("{label} for this row")).clicked() {
            fixes::make(cx, missing);
        }
    } else if let Some(problem) = problem.filter(|_| room > 160.0 && drawn.has_caret) {
        let text = egui::RichText::new(&problem.message).small().color(palette(ui).severity(problem.code.severity).1);
        ui.set_max_width(room);
        ui.add(egui::Label::new(text).truncate().selectable(false));
    } else if let Some(line) = statement.line()
        && let Some((_, take)) = takes.find(line)
    {
        listen_button(ui, cx, take, takes.status(line));
    } else if let Some((id, site)) =
        target.and_then(|id| Some((id, cx.analysis.names().site(&Kind::Section.into(), id)?)))
        && widgets::icon_button(ui, icon::ARROW_SQUARE_OUT, &format!("Go to {id}")).clicked()
    {
        cx.reveal(site.clone());
    }
}
