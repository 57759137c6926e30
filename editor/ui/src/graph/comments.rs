//! Comment frames. Dragging one by its title takes along the nodes that lie in it.

use egui::emath::TSTransform;
use egui::{CursorIcon, PointerButton, Pos2, Rect, Sense, Ui, Vec2, vec2};
use throughline_document::Draft;
use throughline_schemas::content::CommentFrame;
use throughline_schemas::site::Site;

use super::canvas::{Sight, State, placing};
use super::plan::{Plan, on_grid, position};
use crate::context::Cx;
use crate::theme::{self, GAP, RADIUS, ROW, palette};
use crate::widgets::paint_text;

const SMALLEST: Vec2 = vec2(96.0, 48.0);

/// Things as they were when the drag began.
pub struct Drag {
    pointer: Pos2,
    frame: Rect,
    nodes: Vec<(usize, Pos2)>,
    pins_everything: bool,
}

fn rect(frame: &CommentFrame) -> Rect {
    Rect::from_min_size(position([frame.x, frame.y]), position([frame.width, frame.height]).to_vec2().max(SMALLEST))
}

/// The frame that fits around some nodes' box, with room for its title.
pub fn around(nodes: Rect) -> Rect {
    nodes.expand(2.0 * GAP).with_min_y(nodes.top() - ROW - 2.0 * GAP)
}

/// The nodes that lie in a frame.
pub fn members(plan: &Plan, frame: &CommentFrame) -> Vec<usize> {
    (0..plan.rects.len()).filter(|node| rect(frame).contains_rect(plan.rects[*node])).collect()
}

pub fn resize(draft: &mut Draft, site: &Site, to: Rect) -> Option<()> {
    let frame = draft.get_mut::<CommentFrame>(site)?;
    [frame.x, frame.y, frame.width, frame.height] = [to.left(), to.top(), to.width(), to.height()].map(|it| it as i64);
    Some(())
}

/// `to_ui` takes the graph to the coordinates of `ui`.
pub fn show(ui: &mut Ui, cx: &mut Cx, state: &mut State, sight: &Sight, to_ui: TSTransform) {
    let palette = palette(ui);
    state.comment.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
    for (index, frame) in sight
        .graph
        .comments()
        .unwrap_or_default()
        .iter()
        .enumerate()
        .filter(|(_, it)| rect(it).intersects(sight.visible()))
    {
        let (site, shown) = (sight.site.item("comments", index), to_ui * rect(frame));
        let rim = if cx.is_selected(&site) { palette.accent } else { palette.line };
        ui.painter().rect(shown, 2 * RADIUS, palette.weak.gamma_multiply(0.07), (1.0, rim), egui::StrokeKind::Inside);
        let title = shown.with_max_y(shown.top() + (ROW + GAP) * to_ui.scaling.max(0.5));
        paint_text(
            ui,
            title.shrink2(vec2(GAP + 2.0, 0.0)),
            frame.text.lines().next().unwrap_or_default(),
            theme::bold(12.5),
            palette.weak,
        );
        let corner = Rect::from_min_max(shown.max - Vec2::splat(14.0), shown.max);
        ui.painter().line_segment(
            [corner.left_bottom() + vec2(4.0, -3.0), corner.right_top() + vec2(-3.0, 4.0)],
            (1.5, palette.hovered),
        );

        for (grip, resizes) in [(title, false), (corner, true)] {
            let response = ui.interact(grip, egui::Id::new((&site, resizes)), Sense::click_and_drag());
            let response = response.on_hover_cursor(if resizes { CursorIcon::ResizeNwSe } else { CursorIcon::Grab });
            if response.clicked() || response.drag_started_by(PointerButton::Primary) {
                cx.select(vec![site.clone()]);
            }
            if response.drag_started_by(PointerButton::Primary)
                && let Some(origin) = ui.input(|input| input.pointer.press_origin())
            {
                let taken_along = if resizes { Vec::new() } else { members(sight.plan, frame) };
                let nodes = taken_along.into_iter().map(|node| (node, sight.plan.rects[node].min)).collect();
                let pointer = sight.to_screen.inverse() * origin;
                state.comment =
                    Some(Drag { pointer, frame: rect(frame), nodes, pins_everything: sight.plan.is_improvised });
            }
            let Some((drag, pointer)) = state.comment.as_ref().zip(sight.pointer(ui)).filter(|_| response.dragged())
            else {
                continue;
            };
            let by = position(on_grid((pointer - drag.pointer).to_pos2())).to_vec2();
            let new = if resizes {
                Rect::from_min_size(drag.frame.min, (drag.frame.size() + by).max(SMALLEST))
            } else {
                drag.frame.translate(by)
            };
            let (places, site) = (
                placing(sight, drag.nodes.iter().map(|(node, at)| (*node, *at + by)), drag.pins_everything),
                site.clone(),
            );
            let place = sight.graph.placer(sight.site);
            cx.gesture(response.id, if resizes { "Resize comment" } else { "Move comment" }, move |draft| {
                resize(draft, &site, new)?;
                place(draft, &places)
            });
        }
    }
}

/// Tells a screen reader of the frames.
pub fn announce(ui: &Ui, sight: &Sight) {
    for (index, frame) in sight.graph.comments().unwrap_or_default().iter().enumerate() {
        crate::widgets::landmark(ui, ("comment", index), sight.to_screen * rect(frame), || {
            format!("Comment frame {}", frame.text)
        });
    }
}
