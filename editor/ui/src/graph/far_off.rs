//! The canvas zoomed out: plain boxes in one mesh, which can still be selected and moved.

use std::collections::BTreeSet;

use egui::{Mesh, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2};

use super::canvas::{CanvasEvent, Sight, State};
use super::plan::{on_grid, position};
use super::{comments, titles, wires};
use crate::context::{Cx, adds_to_selection};
use crate::theme::palette;
use crate::widgets::{landmark, paint_marquee};

/// A box has its title if it is this wide on the screen.
const TITLED_WIDTH: f32 = 36.0;

pub enum Drag {
    /// A node, held this far from its corner.
    Nodes(usize, Vec2),
    /// From this corner, on top of what was selected before.
    Marquee(Pos2, BTreeSet<usize>),
}

pub fn show(ui: &mut Ui, cx: &mut Cx, state: &mut State, sight: &Sight, events: &mut Vec<CanvasEvent>) -> Response {
    let response = ui.allocate_rect(sight.area, Sense::click_and_drag());
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(sight.area));
    ui.shrink_clip_rect(sight.area);
    landmark(ui, "overview", sight.area, || format!("Overview of {} nodes", sight.ids.len()));
    comments::show(ui, cx, state, sight, sight.to_screen);
    wires::paint_lines(ui, sight);
    paint_nodes(ui, sight);

    let under = |point| sight.plan.node_at(point, 2.0 / sight.to_screen.scaling);
    let kept = || if adds_to_selection(ui) { sight.selected.clone() } else { BTreeSet::new() };
    if let Some(origin) =
        ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started_by(PointerButton::Primary))
    {
        let origin = sight.to_screen.inverse() * origin;
        state.drag = Some(
            under(origin)
                .map_or(Drag::Marquee(origin, kept()), |node| Drag::Nodes(node, origin - sight.plan.rects[node].min)),
        );
    }
    state.drag.take_if(|_| !response.dragged_by(PointerButton::Primary));

    let Some(pointer) = sight.pointer(ui) else { return response };
    match &state.drag {
        Some(Drag::Nodes(node, _)) if !sight.selected.contains(node) => {
            events.push(CanvasEvent::Select(kept().into_iter().chain([*node]).collect()))
        }
        Some(Drag::Nodes(node, held)) => events
            .push(CanvasEvent::Move(response.id, position(on_grid(pointer - *held)) - sight.plan.rects[*node].min)),
        Some(Drag::Marquee(corner, before)) => {
            let area = Rect::from_two_pos(*corner, pointer);
            paint_marquee(ui, sight.to_screen * area);
            let touched = (0..sight.ids.len()).filter(|node| sight.plan.rects[*node].intersects(area));
            events.push(CanvasEvent::Select(touched.chain(before.iter().copied()).collect()));
        }
        None if response.double_clicked() && sight.graph.is_a_map() && under(pointer).is_some() => {}
        None if response.double_clicked() => state.view = Some((pointer, 1.0)),
        None if response.clicked() => {
            events.push(CanvasEvent::Select(kept().into_iter().chain(under(pointer)).collect()))
        }
        None => {}
    }
    match under(pointer).filter(|_| state.drag.is_none()) {
        Some(node) => response.on_hover_text_at_pointer(sight.ids[node]),
        None => response,
    }
}

fn paint_nodes(ui: &Ui, sight: &Sight) {
    let (palette, mut mesh, mut titled) = (palette(ui), Mesh::default(), Vec::new());
    let on_screen = sight.plan.rects.iter().map(|rect| sight.to_screen * *rect).enumerate();
    for (node, rect) in on_screen.filter(|(_, rect)| rect.intersects(sight.area)) {
        let problem = sight.problems.get(&node).map(|severity| palette.severity(*severity).1);
        if let Some(colour) = sight.rim(palette, node, sight.selected.contains(&node)).or(problem) {
            mesh.add_colored_rect(rect.expand(1.5), colour);
        }
        let plain = palette.raised.blend(sight.tints[node].gamma_multiply(0.2));
        mesh.add_colored_rect(rect, if sight.shaded.contains(&node) { palette.raised } else { plain });
        titled.extend((rect.width() >= TITLED_WIDTH).then_some((node, rect)));
    }
    ui.painter().add(mesh);
    titles::paint(ui, &Vec::from_iter(titled.into_iter().map(|(node, rect)| (sight.ids[node], rect))));
}
