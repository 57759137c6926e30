//! What the pointer does in a script: a press puts the caret there, and a drag selects.

use egui::{Pos2, Ui, vec2};
use throughline_document::edits::passage::Spot;
use throughline_schemas::site::Site;

use super::caret::Caret;
use super::row::Drawn;
use crate::context::Cx;

/// How fast a drag beyond the page's edge scrolls it, in points a second for each point that it is beyond.
const SCROLLING: f32 = 12.0;

#[derive(Default)]
pub struct Pointer {
    /// Where the selection that is being dragged out begins.
    anchor: Option<Spot>,
}

impl Drawn {
    pub fn spot(&self, pointer: Pos2) -> Spot {
        (self.site.index().unwrap_or(0), self.galley.cursor_from_pos(pointer - self.corner).index.into())
    }
}

impl Pointer {
    /// Whether a press that began in the text is still down, or has only just been released.
    pub fn is_held(&mut self, ui: &Ui) -> bool {
        self.anchor.take_if(|_| !ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released()));
        self.anchor.is_some()
    }

    pub fn follow(&mut self, ui: &Ui, cx: &mut Cx, drawn: &[Drawn], caret: &mut Option<Caret>) -> Option<()> {
        let (pointer, shift) = ui.input(|input| Some((input.pointer.interact_pos()?, input.modifiers.shift)))?;
        if let Some(row) = drawn.iter().find(|row| row.is_pressed) {
            if pointer.x < row.text_left {
                select_rows(ui, cx, &row.site);
                return caret.take().map(drop);
            }
            let (spot, earlier) = (row.spot(pointer), caret.take().filter(|it| it.row.parent() == row.site.parent()));
            let anchor = earlier.as_ref().filter(|_| shift).map_or(spot, Caret::anchor);
            let caret = caret.insert(earlier.unwrap_or_else(|| Caret::new(ui, row.site.clone(), spot.1)));
            // In its own row the field sees to it, and knows a double click.
            if caret.row != row.site || caret.passage().is_some() || !row.is_in_the_field {
                caret.select(ui, anchor, spot);
            }
            self.anchor = Some(anchor);
            cx.select(vec![if cx.project.at(&row.site).is_some() { row.site.clone() } else { row.site.truncated(2) }]);
        } else if ui.input(|input| input.pointer.primary_down() && input.pointer.is_decidedly_dragging()) {
            let (anchor, caret) = (self.anchor?, caret.as_mut()?);
            let distance = |row: &&Drawn| (row.rect.y_range().clamp(pointer.y) - pointer.y).abs();
            let of_its_section = drawn.iter().filter(|row| row.site.parent() == caret.row.parent());
            let row = of_its_section.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            if row.site != caret.row && cx.project.at(&row.site).is_some() {
                cx.select(vec![row.site.clone()]);
            }
            caret.select(ui, anchor, row.spot(pointer));
            let beyond = ui.clip_rect().y_range().clamp(pointer.y) - pointer.y;
            ui.scroll_with_delta(vec2(0.0, beyond * SCROLLING * ui.input(|input| input.stable_dt)));
            ui.ctx().request_repaint();
        }
        Some(())
    }
}

/// In the margin, a click selects whole rows, to copy or to delete with all that they hold.
fn select_rows(ui: &Ui, cx: &mut Cx, row: &Site) {
    ui.memory_mut(egui::Memory::stop_text_input);
    let first = cx.selection.first().filter(|it| it.parent() == row.parent() && ui.input(|it| it.modifiers.shift));
    match first.and_then(Site::index).zip(row.index()) {
        Some((a, b)) => cx.select((a.min(b)..=a.max(b)).map(|at| row.parent().join(at)).collect()),
        None => cx.click_select(ui, vec![row.clone()]),
    }
}
