//! The button that keys a property in the open timeline.

use egui::Ui;
use throughline_document::edits::keys;
use throughline_document::edits::timeline::remove_key;
use throughline_schemas::content::{KeyValue, Object, Property};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use crate::context::Cx;
use crate::theme::{ROW, palette};
use crate::widgets::diamond;

/// The diamond beside a property: hollow if it has a track, and filled if that has a key at the playhead.
pub fn key_button(ui: &mut Ui, cx: &mut Cx, site: &Site, property: &Property) -> Option<()> {
    let (_, timeline) = cx.animator.timeline(cx.project)?;
    let (keying, object, palette) = (cx.animator.keying(), cx.project.get::<Object>(site)?, palette(ui));
    let value = keying.posed(cx.project, object, cx.animator.pose()).get(property)?;
    KeyValue::from_literal(value.clone())?;
    let track = keying.track_for(cx.project, &object.id, property);
    let key = track.as_ref().and_then(|track| {
        let (index, _) = keying.latest_key(cx.project, track).filter(|(_, exact)| *exact)?;
        Some(keys::site(track, cx.project.get(track)?, index))
    });

    let is_locked = track.as_ref().and_then(|it| cx.project.get(it)).is_some_and(|it| cx.animator.is_locked(it));

    let (rect, response) = ui.allocate_exact_size(egui::vec2(16.0, ROW - 2.0), egui::Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::selected(
            egui::WidgetType::Button,
            !is_locked,
            key.is_some(),
            format!("Key {}", property.field().replace('_', " ")),
        )
    });
    let colour = if track.is_some() { palette.kind(Kind::Timeline) } else { palette.weak.gamma_multiply(0.7) };
    let colour = match (is_locked, response.hovered()) {
        (true, _) => colour.gamma_multiply(0.4),
        (false, true) => palette.strong,
        (false, false) => colour,
    };
    diamond(ui, rect.center(), 4.5, if key.is_some() { colour } else { Default::default() }, colour);

    if is_locked {
        response.on_hover_text(format!("Its track in {} is locked", timeline.id));
        return Some(());
    }
    let verb = if key.is_some() { "Remove the key" } else { "Set a key" };
    if response.on_hover_text(format!("{verb} in {} at {}", timeline.id, keying.time)).clicked() {
        let (site, property) = (site.clone(), property.clone());
        cx.animator.seek(keying.time);
        match key {
            Some(key) => cx.edit("Remove key", move |draft| remove_key(draft, &key)),
            None => cx.edit("Set key", move |draft| keying.key(draft, &site, &property, value).map(drop)),
        }
    }
    Some(())
}
