//! A line's status as a mark, and the button that plays its recording.

use egui::{Color32, Ui};
use throughline_schemas::content::Take;
use throughline_schemas::voice::LineStatus;

use crate::context::Cx;
use crate::theme::{icon, palette};
use crate::widgets::icon_toggle;

pub fn status_look(ui: &Ui, status: LineStatus) -> (&'static str, Color32) {
    let palette = palette(ui);
    match status {
        LineStatus::Draft => (icon::PENCIL_SIMPLE, palette.weak),
        LineStatus::Final => (icon::CHECK, palette.accent),
        LineStatus::Stale => (icon::WARNING, palette.warning),
        LineStatus::Recorded => (icon::MICROPHONE, palette.running),
    }
}

pub fn listen_button(ui: &mut Ui, cx: &mut Cx, take: &Take, status: LineStatus) {
    let (is_playing, is_stale) = (cx.media.is_speaking(&take.file), status == LineStatus::Stale);
    let lit = if is_playing { Some(palette(ui).running) } else { is_stale.then_some(palette(ui).warning) };
    let glyph = if is_playing { icon::STOP } else { icon::SPEAKER_HIGH };
    let name = format!("{} {}", if is_playing { "Stop" } else { "Listen to" }, take.line);
    let mut hint = format!("{}, {:.1}", take.file, take.length);
    hint.extend(is_stale.then(|| format!("\nIt is stale. It was recorded as: {}", take.words)));
    if icon_toggle(ui, glyph, &name, lit).on_hover_text(hint).clicked() {
        cx.media.speak(Vec::from_iter((!is_playing).then(|| take.file.clone())));
    }
}
