//! A table of the project's variables, items, signals and tags: what each holds, starts as, and how often it is used.

use std::borrow::Cow;
use std::collections::HashMap;

use egui::{Align, Layout, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use throughline_check::Analysis;
use throughline_document::edits;
use throughline_schemas::content::{Declarations, Formula, Item, Variable};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Reflect, Shape};
use throughline_schemas::rename::usages_of;
use throughline_schemas::site::{Site, Step};

use super::Panel;
use crate::context::Cx;
use crate::jobs::Derived;
use crate::state::State;
use crate::theme::{self, GAP, ROW, icon, kind_icon, palette};
use crate::widgets::{
    self, Choice, ListRow, dropdown, leaf_field, matches_filter, named, paint_text, search_popup, variant_title,
};

/// Each with the title of its button.
const KINDS: [(Kind, &str); 6] = [
    (Kind::Variable, "Variables"),
    (Kind::Formula, "Formulas"),
    (Kind::Item, "Items"),
    (Kind::Signal, "Signals"),
    (Kind::Tag, "Tags"),
    (Kind::Ending, "Endings"),
];
/// Each with the share of the width at which it begins.
const COLUMNS: [(&str, f32); 5] = [("Name", 0.0), ("Holds", 0.3), ("Default", 0.46), ("Uses", 0.62), ("Notes", 0.7)];

type Uses = HashMap<(Kind, String), usize>;

#[derive(Default)]
pub struct Variables {
    filter: String,
    only: Option<Kind>,
    uses: Derived<(), Uses>,
    /// The field that had the focus when the table was last drawn.
    in_use: Option<egui::Id>,
    wanted: Option<Site>,
}

fn count_uses(analysis: &Analysis, (): &()) -> Uses {
    let (project, names, mut uses) = (&analysis.project, analysis.names(), Uses::new());
    for (kind, _) in KINDS {
        let records = Vec::from_iter(names.all(&kind.into()).iter().map(|it| it.site.clone()));
        for usage in usages_of(project, names, &records) {
            if let Some(Shape::Leaf(leaf)) = project.at(&usage.site).map(Reflect::shape)
                && let Some(id) = leaf.text().and_then(|text| text.get(usage.range))
            {
                *uses.entry((kind, id.into())).or_default() += 1;
            }
        }
    }
    uses
}

fn cell(row: Rect, column: usize) -> Rect {
    let edge = |column: usize| COLUMNS.get(column).map_or(row.right(), |(_, share)| row.left() + row.width() * share);
    Rect::from_x_y_ranges(edge(column) + GAP..=edge(column + 1) - GAP, row.y_range())
}

fn notes(record: &dyn Reflect) -> &str {
    record.at(&[Step::Field("notes")]).and_then(|it| it.downcast::<String>()).map_or("", |it| it)
}

impl Panel for Variables {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.toolbar(ui, cx);
        let (project, mut listed) = (cx.project, Vec::new());
        for (site, declarations) in project.all::<Declarations>() {
            for (list, entries) in (declarations as &dyn Reflect).children() {
                for (entry, record) in entries.children() {
                    let Some((kind, id)) = record.identity() else { continue };
                    let is_wanted = KINDS.iter().any(|(it, _)| *it == kind) && self.only.is_none_or(|it| it == kind);
                    if is_wanted && (matches_filter(id, &self.filter) || matches_filter(notes(record), &self.filter)) {
                        listed.push((site.join(list).join(entry), record));
                    }
                }
            }
        }
        if listed.is_empty() {
            let text = if self.filter.is_empty() { "There are none yet. New makes one." } else { "Nothing matches." };
            return widgets::empty_state(ui, kind_icon(Kind::Variable), text, |_| {});
        }
        let (header, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
        for (column, (title, _)) in COLUMNS.iter().enumerate() {
            paint_text(ui, cell(header, column), title, theme::bold(11.0), palette(ui).weak);
        }
        let (uses, mut in_use) = (self.uses.get(ui.ctx(), cx.current_analysis, &(), count_uses), None);
        let wanted = self.wanted.take().and_then(|wanted| listed.iter().position(|(site, _)| *site == wanted));
        widgets::rows_showing(ui, ScrollArea::vertical(), listed.len(), wanted, |ui, index| {
            in_use = row(ui, cx, &listed[index].0, listed[index].1, uses).or(in_use);
        });
        self.in_use = in_use;
        cx.hint = Some("Click a row to see where it is used, and to edit the rest of it");
    }

    fn selection<'a>(&self, state: &'a State) -> Cow<'a, [Site]> {
        let is_declared = |site: &&Site| state.project().get::<Declarations>(&site.truncated(0)).is_some();
        state.selection.iter().filter(|site| !site.path.is_empty()).filter(is_declared).cloned().collect()
    }

    fn reveal(&mut self, site: &Site) {
        self.wanted = Some(site.clone());
    }

    fn field_in_use(&self) -> Option<egui::Id> {
        self.in_use
    }

    fn update(&mut self, _: &egui::Context, _: &mut Cx) {
        self.uses.collect();
    }

    fn is_busy(&self) -> bool {
        self.uses.is_busy()
    }
}

impl Variables {
    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        widgets::toolbar(ui, |ui| {
            let (names, palette) = (cx.analysis.names(), palette(ui));
            let button = named(widgets::text_button(ui, icon::PLUS, "New"), "New variable, item or signal");
            let chosen = search_popup(&button, |typed| {
                let kinds = KINDS.iter().map(|(kind, _)| *kind).filter(|kind| self.only.is_none_or(|it| it == *kind));
                let offer = |kind: Kind| {
                    let name = widgets::new_name(names, &kind.into(), typed)?;
                    let text = format!("New {} “{name}”", kind.noun());
                    Some(Choice::new(kind_icon(kind), palette.kind(kind), text, (kind, name)))
                };
                kinds.filter_map(offer).collect()
            });
            if let Some((kind, name)) = chosen {
                self.filter.clear();
                cx.edit(format!("New {}", kind.noun()), move |draft| {
                    edits::create_named(draft, &kind.into(), &name, None)
                });
            }
            widgets::divider(ui);
            ui.selectable_value(&mut self.only, None, "All");
            for (kind, title) in KINDS {
                named(ui.selectable_value(&mut self.only, Some(kind), title), &format!("Only {title}"));
            }
            widgets::from_the_right(ui, |ui| {
                widgets::filter_field(ui, &mut self.filter, "Filter names", ui.available_width().min(200.0))
            });
        });
    }
}

/// Returns its field, if that has the focus.
fn row(ui: &mut Ui, cx: &mut Cx, site: &Site, record: &dyn Reflect, uses: Option<&Uses>) -> Option<egui::Id> {
    let ((kind, id), palette) = (record.identity()?, palette(ui));
    let (remark, rest) =
        (record.downcast::<Item>().map_or("", |it| &it.name), ui.available_width() * (1.0 - COLUMNS[1].1));
    let line = ListRow::new(kind_icon(kind), palette.kind(kind), id);
    let line =
        ListRow { remark, selected: cx.is_selected(site), margins: [0.0, rest], ..line }.show(ui, Sense::click());
    if line.double_clicked() {
        cx.inspect(site.join("id"));
    } else if line.clicked() {
        cx.click_select(ui, vec![site.clone()]);
    }
    let write = |column, text: &str, colour| paint_text(ui, cell(line.rect, column), text, theme::body(), colour);
    if let Some(count) = uses.map(|uses| uses.get(&(kind, id.into())).copied().unwrap_or(0)) {
        let (text, colour) =
            if count == 0 { ("none".into(), palette.warning) } else { (count.to_string(), palette.text) };
        write(3, &text, colour);
        widgets::landmark(ui, (site, "uses"), cell(line.rect, 3), || format!("Uses of {id}: {text}"));
    }
    write(4, notes(record).lines().next().unwrap_or_default(), palette.weak);
    let Some(variable) = record.downcast::<Variable>() else {
        write(1, &widgets::sentence(kind.noun()), palette.weak);
        write(2, record.downcast::<Formula>().map_or("", |it| &it.is.0), palette.text);
        return None;
    };

    let mut within = |column| {
        let rect = cell(line.rect, column);
        ui.new_child(
            UiBuilder::new().id_salt((site, column)).max_rect(rect).layout(Layout::left_to_right(Align::Center)),
        )
    };
    let (mut of_type, mut of_default, holds) = (within(1), within(2), site.join("holds"));
    let Shape::Choice { current, variants } = variable.holds.shape() else { return None };
    let picker =
        dropdown(&mut of_type, cell(line.rect, 1).width(), None, &variant_title(variants[current].name), palette.text);
    let types = |_: &str| {
        variants
            .iter()
            .zip(0..)
            .map(|(it, at)| Choice::new(icon::DOT, palette.weak, variant_title(it.name), at))
            .collect()
    };
    if let Some(variant) = search_popup(&named(picker, &format!("Type of {id}")), types).filter(|it| *it != current) {
        let holds = holds.clone();
        cx.edit("Change type", move |draft| draft.change(&holds, Change::Variant(variant)));
    }
    let (default, width) = (holds.join("default"), cell(line.rect, 2).width());
    let Shape::Leaf(leaf) = cx.project.at(&default)?.shape() else { return None };
    // A case is chosen among its enum's, in the inspector.
    if let Some((_, case)) = cx.project.at(&default)?.as_id() {
        of_default.label(case);
        return None;
    }
    let (field, new) =
        leaf_field(&mut of_default, width, egui::Id::new(("table", &default)), &format!("Default of {id}"), &leaf);
    if let Some(new) = new {
        cx.gesture(field.id, "Change default", move |draft| draft.change(&default, Change::Set(new)));
    }
    field.has_focus().then_some(field.id)
}
