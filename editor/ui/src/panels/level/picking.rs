//! Filling in a form's reference by a click on the thing in the level.

use egui::{CursorIcon, Response, Stroke, Ui, vec2};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::{Change, Leaf};

use super::overlay::{outline, tag};
use super::pointer::Sight;
use crate::context::Cx;
use crate::theme::{GAP, palette};

/// Returns whether a form is waiting for a click, and so has the pointer.
pub fn pick(ui: &Ui, cx: &mut Cx, response: &Response, sight: &Sight) -> bool {
    let Some((field, kind)) = cx.tools.picking.clone() else { return false };
    let Some(pointer) = response.hover_pos() else { return true };
    let hits = sight.scene.under(&sight.lens.ray(pointer));
    let thing = hits.iter().map(|(thing, _)| *thing).find(|thing| thing.kind() == kind);
    let thing = thing.map(|thing| if kind == Kind::Object { sight.scene.whole(thing) } else { thing });
    let text = thing.map_or_else(|| format!("Click {}", kind.with_article()), |thing| format!("Choose {}", thing.id));
    tag(ui, pointer - vec2(0.0, 3.0 * GAP), &text, palette(ui).strong);
    ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    if let Some(thing) = thing {
        outline(ui, &sight.lens, thing, Stroke::new(2.0, palette(ui).accent));
        if response.clicked() {
            let id = Leaf::Id(kind, thing.id.to_owned().into());
            cx.edit(format!("Choose {}", kind.noun()), move |draft| draft.change(&field, Change::Set(id)));
            cx.tools.picking = None;
        }
    }
    true
}
