//! The preview's variables, items and tags, which can be changed, and each variable's history. Also every breakpoint.

use egui::{Align, Layout, ScrollArea, Sense, Ui, UiBuilder};
use egui_plot::{Line, Plot};
use throughline_runtime::Value;
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{Scope, Variable};
use throughline_schemas::id::Kind;
use throughline_schemas::names::Definition;
use throughline_schemas::prefab::is_a_specimens;
use throughline_stage::Breakpoint;

use super::Panel;
use crate::context::Cx;
use crate::controls::breakpoint_button;
use crate::preview::Preview;
use crate::theme::{GAP, ROW, icon, kind_icon, palette};
use crate::widgets::{
    self, ListRow, VALUE_WIDTH, empty_state, filter_field, icon_button, matches_filter, named, toolbar, value_field,
};

#[derive(Default)]
pub struct Watch {
    filter: String,
    plotted: Option<String>,
    entry: Option<Entry>,
}

/// A value that is being typed or dragged. The game gets only the one that it ends on.
struct Entry {
    widget: egui::Id,
    variable: String,
    value: Value,
}

impl Entry {
    fn send(self, preview: &mut Preview) {
        preview.set(&self.variable, &self.value);
    }
}

impl Panel for Watch {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (analysis, project) = (cx.analysis, cx.project);
        let all = analysis.names().all(&Kind::Variable.into());
        let is_playing = cx.preview.is_some();
        let of_kind = |kind: Kind| analysis.names().all(&kind.into()).iter().map(move |it| (kind, &*it.name));
        let mut held = Vec::from_iter(of_kind(Kind::Item).chain(of_kind(Kind::Tag)).filter(|_| is_playing));
        if all.is_empty() && held.is_empty() && cx.play.breakpoints.is_empty() {
            return empty_state(
                ui,
                icon::BINOCULARS,
                "Declare variables, and watch and change them here while the game is played.",
                |_| {},
            );
        }
        let (list, chart) = ui
            .available_rect_before_wrap()
            .split_left_right_at_x(ui.max_rect().left() + (ui.available_width() * 0.45).clamp(300.0, 460.0));
        let left = &mut ui.new_child(UiBuilder::new().id_salt("list").max_rect(list));
        toolbar(left, |ui| filter_field(ui, &mut self.filter, "Filter variables", f32::INFINITY));
        // An instance's variables are declared in its prefab.
        let expansion = &analysis.program.compiled().expansion;
        let declared = |site| project.get::<Variable>(&expansion.authored(site)?).filter(|it| it.scope != Scope::Agent);
        let shown = all.iter().filter(|it| matches_filter(&it.name, &self.filter) && !is_a_specimens(&it.name));
        let shown = Vec::from_iter(shown.filter_map(|it| Some((it, declared(&it.site)?))));
        let plotted = self.plotted.clone().or_else(|| Some(shown.first()?.0.name.to_string())).unwrap_or_default();
        let others: Vec<_> =
            cx.play.breakpoints.iter().filter(|it| !matches!(it, Breakpoint::Variable(_))).cloned().collect();

        held.retain(|(_, id)| matches_filter(id, &self.filter));
        widgets::rows(left, ScrollArea::vertical(), shown.len() + held.len() + others.len(), |ui, index| {
            if let Some((named, variable)) = shown.get(index) {
                self.variable(ui, cx, named, variable, *named.name == plotted);
            } else if let Some(((kind, id), preview)) = held.get(index - shown.len()).zip(cx.preview.as_deref_mut()) {
                item_or_tag(ui, preview, *kind, id);
            } else {
                breakpoint(ui, cx, &others[index - shown.len() - held.len()]);
            }
        });
        let right = &mut ui.new_child(UiBuilder::new().id_salt("chart").max_rect(chart.shrink(GAP)));
        match &cx.preview {
            Some(preview) => history(right, preview, &plotted),
            None => empty_state(right, icon::CHART_LINE, "Press Play to see a variable's history.", |_| {}),
        }
    }

    /// A click on another tab ends the typing too, so this cannot wait until the panel is shown.
    fn update(&mut self, ctx: &egui::Context, cx: &mut Cx) {
        if self.entry.is_some() && ctx.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.entry = None;
        }
        if let Some(entry) = self.entry.take_if(|it| !widgets::is_held(ctx, it.widget))
            && let Some(preview) = cx.preview.as_deref_mut()
        {
            entry.send(preview);
            ctx.request_repaint();
        }
    }
}

impl Watch {
    fn variable(&mut self, ui: &mut Ui, cx: &mut Cx, definition: &Definition, variable: &Variable, selected: bool) {
        let (id, site) = (&*definition.name, &definition.site);
        let remark = match variable.scope {
            Scope::Player => "this player's",
            Scope::Instance => "of this player's match",
            _ => "",
        };
        let row = ListRow::new(kind_icon(Kind::Variable), palette(ui).kind(Kind::Variable), id);
        let row = ListRow { selected, remark, margins: [0.0, VALUE_WIDTH + 2.0 * ROW], ..row }.show(ui, Sense::click());
        if row.clicked() {
            self.plotted = Some(id.into());
        }
        let ui = &mut widgets::overlay(ui, &row, Layout::right_to_left(Align::Center));
        breakpoint_button(ui, cx, site, id);
        let names = cx.analysis.names();
        let Some(preview) = cx.preview.as_deref_mut() else { return };
        let Some(value) = preview.session().variable(id, preview.recording.stage().current()).cloned() else { return };
        let value = self.entry.as_ref().filter(|it| it.variable == id).map_or(value, |entry| entry.value.clone());
        let expected =
            named(icon_button(ui, icon::FLASK, "Expect this value in the playtest"), &format!("Expect {id}")).clicked();
        if expected {
            if let Some(entry) = self.entry.take() {
                entry.send(preview);
            }
            preview.recording.expect_variable(id);
        }

        if let Some((widget, value)) = value_field(ui, names, variable, &value, &format!("Value of {id}")) {
            let earlier = self.entry.replace(Entry { widget, variable: id.into(), value });
            if let Some(earlier) = earlier
                && earlier.widget != widget
            {
                earlier.send(preview);
            }
        }
        if expected {
            cx.notify(format!("The playtest will expect: {id} = {value}"));
        }
    }
}

/// The current player's, given and taken as a game would.
fn item_or_tag(ui: &mut Ui, preview: &mut Preview, kind: Kind, id: &str) {
    let row = ListRow { margins: [0.0, 4.0 * ROW], ..ListRow::new(kind_icon(kind), palette(ui).kind(kind), id) }
        .show(ui, Sense::hover());
    let ui = &mut widgets::overlay(ui, &row, Layout::right_to_left(Align::Center));
    let Some(player) = preview.recording.stage().current() else { return };
    if kind == Kind::Tag {
        let Some(mut is_on) = preview.session().has_tag(id, Some(player)) else { return };
        if named(ui.checkbox(&mut is_on, ""), &format!("Has {id}")).changed() {
            preview.perform(&OwnedCommand::Tag(id.into(), is_on));
        }
        return;
    }
    let count = preview.session().inventory(player).iter().find(|it| it.item == id).map_or(0, |it| it.count);
    if icon_button(ui, icon::PLUS, &format!("Give {id}")).clicked() {
        preview.perform(&OwnedCommand::Give(id.into(), 1));
    }
    ui.add_sized([ROW, ROW - 2.0], egui::Label::new(count.to_string()));
    if ui.add_enabled(count > 0, |ui: &mut Ui| icon_button(ui, icon::MINUS, &format!("Take {id}"))).clicked() {
        preview.perform(&OwnedCommand::Give(id.into(), -1));
    }
}

fn breakpoint(ui: &mut Ui, cx: &mut Cx, breakpoint: &Breakpoint) {
    let text = &breakpoint.to_string();
    let row =
        ListRow { remark: "breakpoint", margins: [0.0, ROW], ..ListRow::new(icon::HAND_PALM, palette(ui).error, text) }
            .show(ui, Sense::hover());
    let remove = icon_button(
        &mut widgets::overlay(ui, &row, Layout::right_to_left(Align::Center)),
        icon::X,
        "Remove the breakpoint",
    );
    if remove.clicked() {
        cx.play.breakpoints.retain(|set| set != breakpoint);
    }
}

/// Truth is plotted as 0 and 1, and text by the order in which its values first came.
fn history(ui: &mut Ui, preview: &Preview, id: &str) {
    let (changes, mut texts) = (preview.recording.history(id, preview.recording.stage().current()), Vec::new());
    let mut points: Vec<[f64; 2]> = Vec::new();
    for (time, value) in &changes {
        let height = value.as_number().unwrap_or_else(|| {
            if let Value::Bool(_) = value {
                texts = vec!["false".to_owned(), "true".to_owned()];
            }
            texts.iter().position(|text| *text == value.to_string()).unwrap_or_else(|| {
                texts.push(value.to_string());
                texts.len() - 1
            }) as f64
        });
        points.extend(points.last().map(|[_, before]| [time.seconds(), *before]));
        points.push([time.seconds(), height]);
    }
    points.extend(points.last().map(|[_, last]| [preview.recording.now().seconds(), *last]));

    widgets::landmark(ui, "history", ui.max_rect(), || {
        format!("History of {id}: {}", changes.iter().map(|(_, it)| it.to_string()).collect::<Vec<_>>().join(", "))
    });
    let label = move |mark: egui_plot::GridMark, _: &_| match texts.get(mark.value as usize) {
        _ if texts.is_empty() => ((mark.value * 1e3).round() / 1e3).to_string(),
        Some(text) if mark.value.fract() == 0.0 && mark.value >= 0.0 => text.clone(),
        _ => String::new(),
    };
    let (line, first) = (
        Line::new(id, points.clone()).color(palette(ui).kind(Kind::Variable)).width(1.5),
        points.first().map_or(0.0, |[_, it]| *it),
    );
    let plot = Plot::new(("history", id))
        .show_background(false)
        .grid_color(palette(ui).hovered)
        .grid_spacing(20.0..=200.0)
        .y_axis_formatter(label);
    let plot = plot
        .x_axis_formatter(|mark, _| format!("{} s", (mark.value * 1e3).round() / 1e3))
        .include_x(1.0)
        .include_y(first)
        .include_y(first + 1.0);
    plot.allow_drag(false)
        .allow_scroll(false)
        .allow_zoom(false)
        .allow_boxed_zoom(false)
        .show(ui, |plot| plot.line(line));
}
