//! The canvas close up, where nodes are widgets of `egui_graph`. It is fed only those in view.

use std::collections::BTreeSet;

use egui::emath::TSTransform;
use egui::epaint::CubicBezierShape;
use egui::{Frame, Key, PointerButton, Rect, Response, Sense, Stroke, Ui, Vec2, vec2};
use egui_graph::edge::EdgeShape;
use egui_graph::node::{EdgeEvent, Node};
use egui_graph::{Graph, NodeId, NodesCtx, SocketKind, View};
use throughline_document::edits::graph::Link;
use throughline_schemas::id::Kind;

use super::canvas::{CanvasEvent, Sight, State};
use super::{Card, Light, card, comments, stubs, wires};
use crate::context::{Cx, adds_to_selection};
use crate::theme::{GAP, palette};
use crate::widgets::landmark;

/// Only nodes that lie on top of each other come to so many.
const MOST_NODES: usize = 250;

/// The socket that a wire is being drawn from.
#[derive(Clone, Copy)]
pub struct Wire {
    node: usize,
    kind: SocketKind,
    socket: usize,
}

fn id(node: usize) -> NodeId {
    NodeId(node as u64)
}

pub fn show(ui: &mut Ui, cx: &mut Cx, state: &mut State, sight: &Sight, events: &mut Vec<CanvasEvent>) -> Response {
    let (rects, visible) = (&sight.plan.rects, sight.visible());
    let in_view = (0..rects.len()).filter(|node| rects[*node].intersects(visible.expand(GAP))).take(MOST_NODES);
    let fed: BTreeSet<_> = in_view.chain(state.wire.map(|wire| wire.node).filter(|node| *node < rects.len())).collect();
    let fed_selected = || fed.intersection(&sight.selected).copied();
    let mut view = View { scene_rect: visible, layout: fed.iter().map(|node| (id(*node), rects[*node].min)).collect() };

    // The canvas owns the view, so that it behaves the same at every zoom.
    let zoom = sight.to_screen.scaling;
    // Closer together, the dots would take longer to draw than the nodes.
    let dots = if zoom < 0.9 { 4.0 * GAP } else { 2.0 * GAP };
    let widget = Graph::new(sight.site).background(false).dot_grid_step(dots).snap_step(GAP).auto_pan(None);
    let widget = widget.zoom_range(zoom..=zoom).resize_behavior(egui_graph::ResizeBehavior::MaintainView);
    let mut ended = None;
    let cards = Vec::from_iter(fed.iter().map(|node| (*node, sight.graph.card(*node, sight.standings.get(node)))));
    let stubs = Vec::from_iter(cards.iter().flat_map(|(node, card)| stubs::of(ui, sight, *node, card)));
    let shown = widget.selected_nodes(fed_selected().map(id).collect()).show(&mut view, ui, |ui, show| {
        ui.ctx().set_transform_layer(ui.layer_id(), sight.to_screen);
        comments::show(ui, cx, state, sight, TSTransform::IDENTITY);
        wires::paint_curves(ui, cx, sight);
        stubs::show(ui, cx, &stubs);
        let show = show.nodes(ui, |nodes, ui| {
            for (node, card) in &cards {
                ended = ended.max(show_node(ui, nodes, state, sight, (*node, card), events));
            }
        });
        show.edges(ui, |edges, ui| {
            let stroke = Stroke::new(2.0, palette(ui).accent);
            if let Some(wire) = edges.in_progress(ui) {
                wire.show_styled(ui, Some(stroke), EdgeShape::bezier(0.5));
            }
        });
    });
    for (node, card) in &cards {
        announce(ui, sight, *node, card);
    }
    stubs::announce(ui, sight, &stubs);
    for link in sight.plan.links.iter().filter(|link| fed.contains(&link.from)) {
        announce_wire(ui, sight, link);
    }
    comments::announce(ui, sight);
    state.wire.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));

    let link = sight.pointer(ui).filter(|_| shown.response.clicked()).and_then(|pointer| wires::under(sight, pointer));
    if let Some(link) = link {
        events.push(CanvasEvent::SelectOther(sight.graph.link_site(sight.site, link)));
    } else if ui.input(|input| input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace)) {
        // The key was not taken as a command, but egui_graph drops its selection for it all the same.
    } else if let Some(now) = shown.selection_changed {
        let mut now: BTreeSet<_> = now.iter().map(|node| node.0 as usize).collect();
        if ui.input(|input| input.modifiers.shift) {
            now.extend(&sight.selected);
        }
        events.extend(now.iter().copied().ne(fed_selected()).then_some(CanvasEvent::Select(now)));
    } else if shown.response.clicked() && !ui.input(|input| input.modifiers.any()) {
        let is_a_map = sight.graph.is_a_map();
        events.push(if is_a_map {
            CanvasEvent::Select([].into())
        } else {
            CanvasEvent::SelectOther(sight.site.clone())
        });
    }

    let dragging = ui.input(|input| input.pointer.primary_down() && input.pointer.is_decidedly_dragging());
    let moved = fed_selected()
        .filter_map(|node| Some(*view.layout.get(&id(node))? - rects[node].min))
        .find(|by| *by != Vec2::ZERO);
    events.extend(
        moved.filter(|_| dragging && state.comment.is_none()).map(|by| CanvasEvent::Move(shown.response.id, by)),
    );
    events.extend(ended.and_then(|socket| finish_wire(ui, sight, state.wire.take()?, socket)));
    shown.response
}

/// Returns `Some` if a wire ended: on a node's socket, or on none.
fn show_node(
    ui: &mut Ui,
    nodes: &mut NodesCtx,
    state: &mut State,
    sight: &Sight,
    (node, card): (usize, &Card),
    events: &mut Vec<CanvasEvent>,
) -> Option<Option<(usize, usize)>> {
    let size = sight.plan.rects[node].size();
    let is_typed = sight.graph.kind(node) == Kind::Bay;
    let mut offer = None;
    let entrances = if is_typed { 1..1 + card.lines.iter().filter(|line| line.port.is_some()).count() } else { 0..1 };
    let widget =
        Node::from_id(id(node)).inputs(entrances.len()).outputs(card.exits.len()).flow(egui::Direction::LeftToRight);
    let widget = widget
        .socket_color(if is_typed { egui::Color32::TRANSPARENT } else { palette(ui).weak })
        .socket_radius(4.0)
        .animation_time(0.0)
        .max_width(size.x);
    let response = widget.show(nodes, ui, |widget| {
        let selected = widget.interaction().selected || widget.interaction().in_selection_rect;
        widget.framed_with(Frame::new(), |ui, sockets| {
            let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
            card.paint(ui, sight, node, rect, selected);
            for (input, entrance) in entrances.clone().enumerate() {
                sockets.input(input, card::entrance(rect, entrance));
            }
            let row = |exit| card::row(rect, card.lines.len() + exit);
            for exit in 0..card.exits.len() {
                sockets.output(exit, row(exit));
            }
            // The row that says "Drag to link" does as its socket does.
            offer = card.exits.iter().position(|exit| exit.faint).map(|exit| {
                (
                    exit,
                    ui.interact(
                        row(exit).shrink2(vec2(GAP, 0.0)),
                        ui.layer_id().id.with("offer"),
                        Sense::click_and_drag(),
                    ),
                )
            });
        })
    });
    if response.hovered() && !card.text().is_empty() {
        response.clone().on_hover_text(card.text());
    }
    // egui_graph selects as the button goes down, and so misses a touchpad's tap, which is up again within the frame.
    let is_tapped = response.clicked() && ui.input(|input| input.pointer.primary_pressed());
    if is_tapped || offer.as_ref().is_some_and(|(_, row)| row.clicked()) {
        let kept = sight.selected.iter().copied().filter(|_| adds_to_selection(ui));
        events.push(CanvasEvent::Select(kept.chain([node]).collect()));
    }
    match offer {
        Some((socket, row)) if row.dragged_by(PointerButton::Primary) => {
            state.wire = Some(Wire { node, kind: SocketKind::Output, socket });
            let curve = wires::between([sight.plan.exit(node, socket), sight.pointer(ui)?]);
            ui.painter().add(CubicBezierShape { stroke: Stroke::new(2.0, palette(ui).accent).into(), ..curve });
        }
        Some((_, row)) if row.drag_stopped_by(PointerButton::Primary) => return Some(None),
        _ => {}
    }
    match response.edge_event()? {
        EdgeEvent::Started { kind, index } => {
            let socket = if kind == SocketKind::Input { entrances.start + index } else { index };
            state.wire.replace(Wire { node, kind, socket }).and(None)
        }
        EdgeEvent::Ended { index, .. } => Some(Some((node, index))),
        EdgeEvent::Cancelled => Some(None),
    }
}

/// A wire can be dropped anywhere on a node. Dropped on nothing, it makes one.
fn finish_wire(ui: &Ui, sight: &Sight, wire: Wire, socket: Option<(usize, usize)>) -> Option<CanvasEvent> {
    let (pointer, from, exit) = (sight.pointer(ui)?, wire.node, wire.socket);
    let connect =
        |from, exit, to, entrance| CanvasEvent::Connect(Link { from, exit, to, entrance, stored: (from, exit) });
    match (wire.kind, socket.map(|(node, _)| node).or(sight.plan.node_at(pointer, 2.0 * GAP))) {
        (SocketKind::Input, _) => socket.map(|(from, exit)| connect(from, exit, wire.node, wire.socket)),
        (SocketKind::Output, Some(to)) => {
            let is_at =
                |entrance: &usize| card::entrance(sight.plan.rects[to], *entrance).y_range().contains(pointer.y);
            let entrance = (1..=sight.graph.rows(to)[0]).find(is_at).unwrap_or(0);
            (to != from || socket.is_some()).then(|| connect(from, exit, to, entrance))
        }
        (SocketKind::Output, None) => {
            Some(CanvasEvent::Add { kind: 0, at: pointer - vec2(0.0, 14.0), from: Some((from, exit)) })
        }
    }
}

/// Tells a screen reader of a node and its exits. From within the canvas they would be placed before its transform.
fn announce(ui: &Ui, sight: &Sight, node: usize, card: &Card) {
    let (id, rect) = (sight.ids[node], sight.plan.rects[node]);
    landmark(ui, ("node", node), sight.to_screen * card::header(rect), || {
        let marks = [
            (sight.light(node) == Some(Light::Running), ", running"),
            (sight.light(node) == Some(Light::Planned), ", planned"),
            (sight.light(node) == Some(Light::Culprit), ", to blame"),
            (sight.light(node) == Some(Light::NoReturn), ", a point of no return"),
            (sight.shaded.contains(&node), ", not reached"),
            (sight.problems.contains_key(&node), ", has a problem"),
        ];
        let marks: String = marks.into_iter().filter(|(on, _)| *on).map(|(_, mark)| mark).collect();
        format!("Node {id}{marks}: {}", card.text())
    });
    for exit in 0..sight.plan.exits(node) {
        let socket = Rect::from_center_size(sight.plan.exit(node, exit) + vec2(3.0, 0.0), Vec2::splat(2.0));
        landmark(ui, ("exit", node, exit), sight.to_screen * socket, || format!("Exit {} of {id}", exit + 1));
    }
}

fn announce_wire(ui: &Ui, sight: &Sight, link: &Link) {
    let middle = Rect::from_center_size(wires::curve(sight, link).sample(0.5), Vec2::splat(2.0));
    let taken = if sight.is_taken(link) { ", taken" } else { "" };
    landmark(ui, ("wire", link.stored, link.to), sight.to_screen * middle, || {
        format!("Wire from {} to {}{taken}", sight.ids[link.from], sight.ids[link.to])
    });
}
