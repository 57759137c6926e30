//! What has happened in the preview. A click goes to the content that did it.

use egui::{Align2, ScrollArea, Sense, Ui, vec2};
use throughline_runtime::Event;
use throughline_schemas::id::Kind;

use super::problems::breadcrumbs;
use crate::action::Cx;
use crate::theme::{self, icon, kind_icon, palette};
use crate::widgets::{self, ListRow, empty_state, filter_field, matches_filter, toolbar};

const TIME_WIDTH: f32 = 48.0;

#[derive(Default)]
pub struct Log {
    filter: String,
}

fn subject(event: &Event) -> Option<Kind> {
    Some(match event {
        Event::Entered { .. } | Event::Exited { .. } | Event::Volume { .. } => Kind::Volume,
        Event::TimelineStarted { .. }
        | Event::TimelineEnded { .. }
        | Event::TimelineRefused { .. }
        | Event::Marker { .. } => Kind::Timeline,
        Event::QuestNode { .. } | Event::QuestEnded { .. } => Kind::Quest,
        Event::Spawned { .. } | Event::Despawned { .. } => Kind::Object,
        Event::Task { .. } => Kind::Task,
        Event::Signal { .. } => Kind::Signal,
        Event::Variable { .. } => Kind::Variable,
        Event::Tag { .. } => Kind::Tag,
        Event::Item { .. } => Kind::Item,
        Event::Door { .. } => Kind::Door,
        Event::Sound { .. } => Kind::Sound,
        Event::Shake { .. } => Kind::Shake,
        Event::Script { .. } => Kind::Script,
        Event::Ending { .. } => Kind::Ending,
        _ => return None,
    })
}

impl Log {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(preview) = &cx.preview else {
            return empty_state(ui, icon::SCROLL, "Press Play, and all that happens is listed here.", |_| {});
        };
        toolbar(ui, |ui| filter_field(ui, &mut self.filter, "Filter the log", 240.0));
        let entries = preview.log().iter();
        let shown: Vec<_> = entries
            .filter(|it| self.filter.is_empty() || matches_filter(&it.event.to_string(), &self.filter))
            .collect();
        let (palette, mut wanted) = (palette(ui), None);
        widgets::rows(ui, ScrollArea::vertical().stick_to_bottom(true), shown.len(), |ui, index| {
            let output = shown[index];
            let (glyph, tint) = match subject(&output.event) {
                Some(kind) => (kind_icon(kind), palette.kind(kind)),
                None if matches!(output.event, Event::Error { .. }) => (icon::X_CIRCLE, palette.error),
                None => (icon::PERSON, palette.weak),
            };
            let (text, source) = (output.event.to_string(), output.cause.as_ref().map(|cause| cause.site()));
            let remark = &source.map(|site| breadcrumbs(cx.project, site)).unwrap_or_default();
            let row = ListRow { remark, margins: [TIME_WIDTH, 0.0], ..ListRow::new(glyph, tint, &text) }
                .show(ui, Sense::click());
            let time = format!("{:.2}", output.time.seconds());
            ui.painter().text(
                row.rect.left_center() + vec2(TIME_WIDTH, 0.0),
                Align2::RIGHT_CENTER,
                time,
                theme::small(),
                palette.weak,
            );
            wanted = wanted.take().or(source.filter(|_| row.clicked()).cloned());
        });
        wanted.into_iter().for_each(|site| cx.reveal(site));
    }
}
