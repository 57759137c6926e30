//! The small parts that panels are built from. They know nothing of the shared state.

mod completer;
mod details;
pub mod dialog;
mod ease_picker;
mod leaves;
mod number;
mod picker;
mod picture;
mod search;
mod sites;
mod tiles;
mod value;

use egui::{
    Align, Align2, Color32, Layout, Pos2, Rect, Response, RichText, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};
use throughline_schemas::problem::Problem;
pub use throughline_schemas::problem::count;
pub use throughline_schemas::summary::{capitalised, sentence, summary};

pub use self::completer::{Completer, Completions, byte_of, name_choice};
pub use self::details::{details, list_and_details, prose};
pub use self::ease_picker::ease_picker;
pub use self::leaves::leaf_field;
pub use self::number::NumberField;
pub use self::picker::{
    Among, Picked, dropdown, language_picker, new_name, pick_reference, reference_button, reference_list,
    reference_picker,
};
pub use self::picture::picture;
pub use self::search::{Choice, rank, search_list, search_popup};
pub use self::sites::{breadcrumbs, usage_row};
pub use self::tiles::{tile, tiles};
pub use self::value::{VALUE_WIDTH, value_field};
use crate::theme::{self, GAP, RADIUS, ROW, palette};

/// Gives a widget the name that a screen reader says.
pub fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// Tells a screen reader of something that is painted on a canvas. The name is made only if one is listening.
pub fn landmark(ui: &Ui, salt: impl egui::AsIdSalt, rect: Rect, name: impl Fn() -> String) {
    let response = ui.interact(rect, ui.id().with(salt), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name()));
}

/// What a variant is called in a form. Types go by what they hold.
pub fn variant_title(name: &str) -> String {
    match name {
        "Bool" => "True or false".into(),
        "Int" => "Whole number".into(),
        other => sentence(other),
    }
}

pub fn icon_text(glyph: &str, colour: Color32) -> RichText {
    RichText::new(glyph).font(theme::icons(14.0)).color(colour)
}

pub fn paint_icon(ui: &Ui, centre: Pos2, glyph: &str, colour: Color32) {
    ui.painter().text(centre, Align2::CENTER_CENTER, glyph, theme::icons(14.0), colour);
}

/// The mark of the worst problem in something, with its message as the tooltip.
pub fn problem_badge(ui: &Ui, centre: Pos2, problem: &Problem, owner: &str) {
    let (glyph, tint) = palette(ui).severity(problem.code.severity);
    paint_icon(ui, centre, glyph, tint);
    let rect = Rect::from_center_size(centre, egui::Vec2::splat(2.0 * GAP));
    let badge = ui.interact(rect, ui.id().with(("badge", owner, &problem.site)), Sense::hover());
    badge.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Other, true, format!("Badge on {owner}: {}", problem.code.severity))
    });
    badge.on_hover_text(&problem.message);
}

/// Paints one line of text in a rectangle, cut short with an ellipsis. Returns its width.
pub fn paint_text(ui: &Ui, rect: Rect, text: &str, font: egui::FontId, colour: Color32) -> f32 {
    let mut job = egui::text::LayoutJob::simple_singleline(text.into(), font, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let size = galley.size();
    ui.painter().galley(rect.left_center() - vec2(0.0, size.y / 2.0), galley, colour);
    size.x
}

/// A flat square button. With a colour it is shown as on.
pub fn icon_toggle(ui: &mut Ui, glyph: &str, name: &str, on: Option<Color32>) -> Response {
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(ROW - 2.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), on.is_some(), name));
    let palette = palette(ui);
    let hovered = (response.hovered() || response.has_focus()).then_some(palette.hovered);
    ui.painter().rect_filled(rect, RADIUS, on.map(|on| on.gamma_multiply(0.2)).or(hovered).unwrap_or_default());
    paint_icon(ui, rect.center(), glyph, on.unwrap_or(if hovered.is_some() { palette.strong } else { palette.weak }));
    response
}

pub fn icon_button(ui: &mut Ui, glyph: &str, name: &str) -> Response {
    icon_toggle(ui, glyph, name, None).on_hover_text(name)
}

pub fn text_button(ui: &mut Ui, glyph: &str, text: &str) -> Response {
    named(ui.add(egui::Button::new((icon_text(glyph, palette(ui).text), text))), text)
}

pub fn primary_button(ui: &mut Ui, text: &str, enabled: bool) -> Response {
    let palette = palette(ui);
    let text = RichText::new(text).font(theme::bold(12.5)).color(palette.on_accent);
    ui.add_enabled(enabled, egui::Button::new(text).fill(palette.accent))
}

pub fn toolbar<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW + GAP), Sense::hover());
    let mut bar = ui.new_child(
        UiBuilder::new().max_rect(rect.shrink2(vec2(GAP, 4.0))).layout(Layout::left_to_right(Align::Center)),
    );
    bar.spacing_mut().item_spacing.x = 2.0;
    contents(&mut bar)
}

pub fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(GAP + 1.0, 14.0), Sense::hover());
    ui.painter().vline(rect.center().x, rect.y_range(), (1.0, palette(ui).hovered));
}

pub fn from_the_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

pub fn filter_field(ui: &mut Ui, text: &mut String, hint: &'static str, width: f32) -> Response {
    let glass = icon_text(theme::icon::MAGNIFYING_GLASS, palette(ui).weak);
    named(ui.add(text_edit(text).prefix(glass).hint_text(hint).desired_width(width)), hint)
}

pub fn text_edit(text: &mut String) -> egui::TextEdit<'_> {
    egui::TextEdit::singleline(text).margin(vec2(6.0, 3.5)).vertical_align(Align::Center)
}

pub fn distance_to_segment(point: Pos2, from: Pos2, to: Pos2) -> f32 {
    let along = ((point - from).dot(to - from) / (to - from).length_sq().max(1e-6)).clamp(0.0, 1.0);
    point.distance(from.lerp(to, along))
}

pub fn matches_filter(text: &str, filter: &str) -> bool {
    filter.is_empty() || {
        let text = text.to_lowercase();
        filter.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}

/// What a panel shows when it has nothing: what to do next.
pub fn empty_state(ui: &mut Ui, glyph: &str, text: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() / 2.0 - 48.0).clamp(GAP, 160.0));
        ui.set_max_width((ui.available_width() - 2.0 * GAP).min(380.0));
        ui.label(icon_text(glyph, palette(ui).weak).size(22.0));
        ui.weak(text);
        ui.add_space(GAP / 2.0);
        buttons(ui);
    });
}

/// One line of a list: an icon, a name, and a remark in weaker text.
pub struct ListRow<'a> {
    pub glyph: &'a str,
    pub tint: Color32,
    pub text: &'a str,
    pub remark: &'a str,
    pub selected: bool,
    pub dim: bool,
    /// Room that is left free at each end, for the caller's own buttons.
    pub margins: [f32; 2],
}

impl<'a> ListRow<'a> {
    pub fn new(glyph: &'a str, tint: Color32, text: &'a str) -> Self {
        Self { glyph, tint, text, remark: "", selected: false, dim: false, margins: [0.0; 2] }
    }

    pub fn show(self, ui: &mut Ui, sense: Sense) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), sense);
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::SelectableLabel, ui.is_enabled(), self.selected, self.text)
        });
        let palette = palette(ui);
        if self.selected || response.contains_pointer() {
            ui.painter().rect_filled(
                rect.shrink2(vec2(4.0, 0.0)),
                RADIUS,
                if self.selected { palette.selected } else { palette.control },
            );
        }
        let left = rect.left() + GAP + self.margins[0];
        paint_icon(
            ui,
            egui::pos2(left + GAP, rect.center().y),
            self.glyph,
            self.tint.gamma_multiply(if self.dim { 0.45 } else { 1.0 }),
        );
        let colour = if self.selected {
            palette.strong
        } else if self.dim {
            palette.weak
        } else {
            palette.text
        };
        let space = rect.with_min_x(left + ROW - 2.0).with_max_x(rect.right() - GAP - self.margins[1]);
        let width = paint_text(ui, space, self.text, theme::body(), colour);
        if space.width() > width + 40.0 {
            paint_text(ui, space.with_min_x(space.left() + width + GAP), self.remark, theme::small(), palette.weak);
        }
        response
    }
}

/// A place for buttons on top of a row that has been drawn.
pub fn overlay(ui: &mut Ui, row: &Response, layout: Layout) -> Ui {
    let mut overlay =
        ui.new_child(UiBuilder::new().id_salt(row.id).max_rect(row.rect.shrink2(vec2(4.0, 0.0))).layout(layout));
    overlay.spacing_mut().item_spacing.x = 0.0;
    overlay
}

/// A list that draws only the rows that are in view.
pub fn rows(ui: &mut Ui, area: egui::ScrollArea, count: usize, row: impl FnMut(&mut Ui, usize)) {
    rows_showing(ui, area, count, None, row);
}

/// As [`rows`], and scrolls no further than it must to bring the row `wanted` into sight.
pub fn rows_showing(
    ui: &mut Ui,
    area: egui::ScrollArea,
    count: usize,
    wanted: Option<usize>,
    mut row: impl FnMut(&mut Ui, usize),
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    area.auto_shrink(false).show_rows(ui, ROW, count, |ui, range| {
        if let Some(wanted) = wanted {
            let top = ui.max_rect().top() + (wanted as f32 - range.start as f32) * ROW;
            let rect = egui::Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW);
            ui.scroll_to_rect_animation(rect, None, egui::style::ScrollAnimation::none());
        }
        for index in range {
            row(ui, index);
        }
    });
}

/// The arrow that folds something away. Returns whether it was clicked.
pub fn fold_button(ui: &mut Ui, folded: bool, name: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(2.0 * GAP, ROW - 2.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, folded, format!("Fold {name}")));
    let glyph = if folded { theme::icon::CARET_RIGHT } else { theme::icon::CARET_DOWN };
    let colour = if response.hovered() { palette(ui).strong } else { palette(ui).weak };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, glyph, theme::icons(11.0), colour);
    response.clicked()
}

/// Puts something in a set, or takes it out if it is there.
pub fn flip<T: Eq + std::hash::Hash>(set: &mut std::collections::HashSet<T>, member: T) {
    if !set.remove(&member) {
        set.insert(member);
    }
}

/// Selects all of a text field's text, so that typing replaces it.
pub fn select_text(ui: &Ui, field: egui::Id) {
    select_characters(ui.ctx(), field, 0, u32::MAX as usize);
}

/// The field's cursor is then at `to`.
pub fn select_characters(ctx: &egui::Context, field: egui::Id, from: usize, to: usize) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::TextEdit::load_state(ctx, field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(from), CCursor::new(to))));
    state.store(ctx, field);
}

/// Whether a drag, or the typing in a field, is still under way.
pub fn is_held(ctx: &egui::Context, widget: egui::Id) -> bool {
    let typing = ctx.text_edit_focused() && ctx.memory(|memory| memory.has_focus(widget));
    typing || ctx.input(|input| input.pointer.any_down())
}

/// The box that is dragged to select what is in it.
pub fn paint_marquee(ui: &Ui, area: Rect) {
    let accent = palette(ui).accent;
    ui.painter().rect(area, 0, accent.gamma_multiply(0.12), (1.0, accent), egui::StrokeKind::Inside);
}

/// The mark of a key.
pub fn diamond(ui: &Ui, centre: Pos2, radius: f32, fill: Color32, rim: Color32) {
    let corners =
        [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)].map(|corner| centre + corner * radius);
    ui.painter().add(egui::Shape::convex_polygon(corners.into(), fill, egui::Stroke::new(1.0, rim)));
}
