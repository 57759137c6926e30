//! What has happened in the preview, and why. A click goes to the content that did it.

use egui::{Align2, Frame, Layout, Response, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};
use throughline_runtime::internal::{Unmet, Verdict};
use throughline_runtime::{Event, Output, QueueChange};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use super::Panel;
use crate::context::Cx;
use crate::preview::Preview;
use crate::theme::{self, GAP, icon, kind_icon, palette};
use crate::widgets::{
    self, ListRow, breadcrumbs, empty_state, filter_field, matches_filter, summary, text_button, toolbar,
};

const TIME_WIDTH: f32 = 44.0;

#[derive(Default)]
pub struct Log {
    filter: String,
    client_only: bool,
    misses_only: bool,
    chosen: Option<usize>,
}

fn subject(event: &Event) -> Option<Kind> {
    use Event::*;
    Some(match event {
        Entered { .. } | Exited { .. } | Volume { .. } => Kind::Volume,
        TimelineStarted { .. } | TimelineEnded { .. } | TimelineRefused { .. } | Marker { .. } => Kind::Timeline,
        Playhead { .. } | Control { .. } => Kind::Timeline,
        Subtitle { .. } => Kind::Line,
        QuestNode { .. } | QuestEnded { .. } | Journal { .. } => Kind::Quest,
        FlowState { .. } | FlowEnded { .. } => Kind::Flow,
        Awaiting { .. } | Replied { .. } => Kind::Reply,
        MissionStage { .. } | Objective { .. } => Kind::Mission,
        RoomCloned { .. } | RoomDestroyed { .. } | Lighting { .. } => Kind::Room,
        Placed { .. } | Spawned { .. } | Despawned { .. } => Kind::Object,
        Queue { .. } | Match { .. } => Kind::Minigame,
        Section { .. } | DialogueEnd { .. } | RemarkEnd { .. } => Kind::Section,
        Line { .. } | Choices { .. } | Chose { .. } | Remark { .. } => Kind::Line,
        Agent { .. } | Noise { .. } => Kind::Agent,
        Connection { .. } | EvidenceMoved { .. } | Question { .. } | BoardWon { .. } => Kind::Board,
        Hook { .. } => Kind::Hook,
        Task { .. } => Kind::Task,
        Signal { .. } => Kind::Signal,
        Variable { .. } => Kind::Variable,
        Tag { .. } => Kind::Tag,
        Item { .. } => Kind::Item,
        Door { .. } => Kind::Door,
        Sound { .. } => Kind::Sound,
        Shake { .. } => Kind::Shake,
        Script { .. } | Command { .. } => Kind::Script,
        Ending { .. } => Kind::Ending,
        _ => return None,
    })
}

fn is_miss(event: &Event) -> bool {
    match event {
        Event::Hook { verdict, .. } => !matches!(verdict, Verdict::Fired | Verdict::Delayed(_)),
        Event::Queue { change, .. } => matches!(change, QueueChange::Refused { .. }),
        other => matches!(
            other,
            Event::TimelineRefused { .. } | Event::Ignored { .. } | Event::ProgressLost { .. } | Event::Error { .. }
        ),
    }
}

fn unmet(output: &Output) -> Option<&Unmet> {
    match &output.event {
        Event::Hook { verdict: Verdict::Rejected(unmet) | Verdict::Filtered(unmet), .. } => Some(unmet),
        _ => None,
    }
}

/// The condition that failed, or else the content that brought the entry about.
fn source(output: &Output) -> Option<&Site> {
    Some(unmet(output).map(|unmet| &unmet.condition).or(output.cause.as_ref())?.site())
}

/// A task goes by what players read, and a thing that still has its kind for an id is not named twice.
fn wording(event: &Event) -> String {
    let text = event.to_string();
    match (event, &Vec::from_iter(text.splitn(3, ' '))[..]) {
        (Event::Task { text: asked, .. }, [kind, _, rest]) if !asked.is_empty() => format!("{kind} “{asked}” {rest}"),
        (_, [kind, id, rest]) if throughline_schemas::id::stem(id) == *kind => format!("{id} {rest}"),
        _ => text,
    }
}

fn entry_row(ui: &mut Ui, output: &Output, remark: &str, selected: bool) -> Response {
    let (palette, text) = (palette(ui), wording(&output.event));
    let (glyph, tint) = match subject(&output.event) {
        _ if matches!(output.event, Event::Error { .. }) => (icon::X_CIRCLE, palette.error),
        _ if is_miss(&output.event) => (icon::PROHIBIT, palette.warning),
        Some(kind) => (kind_icon(kind), palette.kind(kind)),
        None => (icon::PERSON, palette.weak),
    };
    let row = ListRow { remark, selected, margins: [TIME_WIDTH, 0.0], ..ListRow::new(glyph, tint, &text) }
        .show(ui, Sense::click());
    let (place, time) = (row.rect.left_center() + vec2(TIME_WIDTH, 0.0), format!("{:.2}", output.time.seconds()));
    ui.painter().text(place, Align2::RIGHT_CENTER, time, theme::small(), palette.weak);
    row
}

impl Panel for Log {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(preview) = cx.preview.take() else {
            self.chosen = None;
            return empty_state(
                ui,
                icon::SCROLL,
                "Press Play, and all that happens is listed here, with its cause.",
                |_| {},
            );
        };
        let chosen = self.chosen.or(preview.halted_at).filter(|entry| *entry < preview.recording.log().len());
        let whole = ui.available_rect_before_wrap();
        let (list, detail) = whole.split_left_right_at_fraction(if chosen.is_some() { 0.56 } else { 1.0 });
        self.list(&mut ui.new_child(UiBuilder::new().id_salt("list").max_rect(list)), cx, preview, chosen);
        if let Some(entry) = chosen {
            ui.painter().vline(detail.left(), detail.y_range(), (1.0, palette(ui).line));
            self.explain(&mut ui.new_child(UiBuilder::new().id_salt("detail").max_rect(detail)), cx, preview, entry);
        }
        cx.preview = Some(preview);
    }
}

impl Log {
    fn list(&mut self, ui: &mut Ui, cx: &mut Cx, preview: &Preview, chosen: Option<usize>) {
        toolbar(ui, |ui| {
            ui.spacing_mut().item_spacing.x = GAP / 2.0;
            filter_field(ui, &mut self.filter, "Filter the log", 160.0);
            ui.toggle_value(&mut self.misses_only, "Did not happen")
                .on_hover_text("Only hooks that did not fire, effects that did nothing, refusals and errors");
            ui.toggle_value(&mut self.client_only, "This client")
                .on_hover_text("Only what the current player's client gets");
        });
        let log = preview.recording.log();
        let is_shown = |output: &Output| {
            (!self.misses_only || is_miss(&output.event))
                && (!self.client_only || preview.reaches_client(output))
                && (self.filter.is_empty()
                    || [output.event.to_string(), wording(&output.event)]
                        .iter()
                        .any(|it| matches_filter(it, &self.filter)))
        };
        let shown: Vec<_> = (0..log.len()).filter(|entry| is_shown(&log[*entry])).collect();
        widgets::rows(ui, ScrollArea::vertical().stick_to_bottom(true), shown.len(), |ui, index| {
            let (entry, output) = (shown[index], &log[shown[index]]);
            let because =
                preview.recording.because(entry).map(|cause| format!("because {}", wording(&log[cause].event)));
            if entry_row(ui, output, &because.unwrap_or_default(), chosen == Some(entry)).clicked() {
                self.chosen = Some(entry);
                if let Some(site) = source(output) {
                    cx.inspect(site.clone());
                }
            }
        });
    }

    fn explain(&mut self, ui: &mut Ui, cx: &mut Cx, preview: &mut Preview, entry: usize) {
        let output = preview.recording.log()[entry].clone();
        toolbar(ui, |ui| {
            ui.spacing_mut().item_spacing.x = GAP / 2.0;
            if text_button(ui, icon::FLASK, "Expect this")
                .on_hover_text("A playtest saved from this run will fail unless this has happened by now")
                .clicked()
            {
                preview.recording.expect_entry(entry);
                cx.notify(format!("The playtest will expect: {}", wording(&output.event)));
            }
            if text_button(ui, icon::REWIND, "Rewind to it").clicked() {
                preview.rewind(output.time);
            }
            if ui
                .with_layout(Layout::right_to_left(egui::Align::Center), |ui| {
                    widgets::icon_button(ui, icon::X, "Close the entry")
                })
                .inner
                .clicked()
            {
                (self.chosen, preview.halted_at) = (None, None);
            }
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if let Some(Unmet { condition, values }) = unmet(&output) {
                Frame::new().inner_margin(egui::Margin::symmetric(GAP as i8, 4)).show(ui, |ui| {
                    let condition = cx.project.at(condition.site()).map(summary).unwrap_or_default();
                    ui.label(RichText::new(format!("This did not hold: {condition}")).color(palette(ui).warning));
                    for (name, value) in values.iter() {
                        ui.label(format!("{name} was {value}"));
                    }
                });
            }
            for link in std::iter::successors(Some(entry), |later| preview.recording.because(*later)).take(50) {
                let Some(output) = preview.recording.log().get(link) else { continue };
                let place = source(output).map(|site| breadcrumbs(cx.project, site)).unwrap_or_default();
                let row = widgets::named(entry_row(ui, output, &place, false), &format!("Cause: {}", output.event));
                if row.clicked()
                    && let Some(site) = source(output)
                {
                    cx.inspect(site.clone());
                }
            }
        });
    }
}
