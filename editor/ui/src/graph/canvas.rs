//! The canvas that shows any graph. It is the only file but `card` that knows `egui_graph`, whose API changes often.

use std::collections::HashSet;

use egui::{Key, Popup, PopupCloseBehavior, Pos2, Rect, Stroke, Ui, Vec2, vec2};
use egui_graph::edge::{Edge, EdgeShape};
use egui_graph::node::{EdgeEvent, Node};
use egui_graph::{Graph, NodeId, SocketKind, View};
use throughline_schemas::site::Site;

use super::{Adapter, Card, Exit};
use crate::action::{Action, Cx};
use crate::commands::Command;
use crate::theme::{GAP, icon, palette};
use crate::widgets::{self, Choice, search_list};

const MARGIN: f32 = 48.0;

#[derive(Default)]
pub struct Canvas {
    /// The part of the graph that is in view.
    visible: Option<Rect>,
    /// The socket that a wire is being drawn from.
    wire: Option<(usize, SocketKind, usize)>,
    /// Where the search for a node to add is open: on the screen, and in the graph.
    adding: Option<(Pos2, Pos2)>,
    pub framing: bool,
    /// A node to move to if it is out of sight.
    pub wanted: Option<Site>,
}

/// What happened among the nodes in one frame.
#[derive(Default)]
struct Happenings {
    to_screen: egui::emath::TSTransform,
    pointer: Option<Pos2>,
    wire_ended: Option<Option<(usize, usize)>>,
    wire_clicked: Option<Site>,
}

fn node_id(index: usize) -> NodeId {
    NodeId(index as u64)
}

fn automatic_layout(cards: &[Card]) -> Vec<Pos2> {
    let sizes = cards.iter().enumerate().map(|(index, card)| (node_id(index), card.size()));
    let wires = cards
        .iter()
        .enumerate()
        .flat_map(|(from, card)| card.wires.iter().filter_map(move |wire| Some((node_id(from), node_id(wire.to?)))));
    let layout = egui_graph::layout_from_sizes(sizes, wires, egui::Direction::LeftToRight);
    (0..cards.len()).map(|index| layout.get(&node_id(index)).copied().unwrap_or_default()).collect()
}

impl Canvas {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, site: &Site, graph: &dyn Adapter) -> &'static str {
        let cards = graph.cards();
        let placed: Option<Vec<_>> = cards.iter().map(|card| card.position).collect();
        let positions = placed.unwrap_or_else(|| {
            cards.iter().zip(automatic_layout(&cards)).map(|(card, at)| card.position.unwrap_or(at)).collect()
        });
        let rects: Vec<_> =
            cards.iter().zip(&positions).map(|(card, at)| Rect::from_min_size(*at, card.size())).collect();
        let selected: HashSet<_> =
            (0..cards.len()).filter(|index| cx.is_selected(&cards[*index].site)).map(node_id).collect();

        ui.spacing_mut().item_spacing.y = 0.0;
        let add_clicked = toolbar(ui, cx, graph, &cards);
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 0, palette(ui).canvas);
        widgets::landmark(ui, "graph", area, || "Graph view".into());
        let scene_rect = self.aim(area.size(), &cards, &rects, &selected);
        let mut view = View {
            scene_rect,
            layout: positions.iter().enumerate().map(|(index, at)| (node_id(index), *at)).collect(),
        };
        zoom_with_the_wheel(ui, area, &mut view.scene_rect);

        let widget = Graph::new(site).background(false).dot_grid_step(2.0 * GAP).snap_step(GAP).zoom_range(0.1..=1.0);
        let mut happenings = Happenings::default();
        let response = widget.selected_nodes(selected.clone()).show(&mut view, ui, |ui, show| {
            let to_graph = ui.ctx().layer_transform_from_global(ui.layer_id()).unwrap_or_default();
            happenings.to_screen = to_graph.inverse();
            happenings.pointer = ui.input(|input| input.pointer.latest_pos()).map(|pointer| to_graph * pointer);
            let show = show.nodes(ui, |nodes, ui| self.nodes(ui, nodes, &cards, &mut happenings));
            show.edges(ui, |edges, ui| wires(ui, cx, edges, &cards, &mut happenings));
        });
        self.visible = Some(view.scene_rect);
        for (card, rect) in cards.iter().zip(&rects).filter(|(_, rect)| rect.intersects(view.scene_rect)) {
            card.announce(ui, rect.min, happenings.to_screen);
        }

        if let Some(wire) = happenings.wire_clicked.take() {
            cx.select(vec![wire]);
        } else if let Some(now) = response.selection_changed.filter(|now| *now != selected) {
            cx.select(now.iter().filter_map(|id| Some(cards.get(id.0 as usize)?.site.clone())).collect());
        }
        let dragging = ui.input(|input| input.pointer.primary_down() && input.pointer.is_decidedly_dragging());
        let now_at = |index: usize| view.layout.get(&node_id(index)).copied().unwrap_or(positions[index]);
        let is_moved = |index: usize| selected.contains(&node_id(index)) && now_at(index) != positions[index];
        if dragging && (0..cards.len()).any(is_moved) {
            // Every node is placed, so that those with no position of their own stay where they were shown.
            let all = cards.iter().enumerate().map(|(index, card)| {
                (card.site.clone(), if is_moved(index) { now_at(index) } else { positions[index] })
            });
            cx.actions.push(Action::Gesture(response.response.id, graph.place(all.collect())));
        }
        self.finish_wire(cx, graph, &rects, &happenings);

        let over_it = ui.input(|input| input.pointer.hover_pos()).filter(|pointer| area.contains(*pointer));
        let by_tab = over_it.is_some()
            && !ui.ctx().text_edit_focused()
            && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Tab));
        let just_asked = add_clicked.is_some() || by_tab || response.response.secondary_clicked();
        if let Some(button) = add_clicked {
            self.adding = Some((button, free_spot(&rects, view.scene_rect.center())));
        } else if just_asked {
            self.adding = over_it.zip(happenings.pointer);
        }
        self.add_menu(ui, cx, graph, just_asked);
        "Right-click or Tab adds a node  ·  drag from a node's edge to link it  ·  middle-drag pans  ·  the wheel zooms"
    }

    fn aim(&mut self, size: Vec2, cards: &[Card], rects: &[Rect], selected: &HashSet<NodeId>) -> Rect {
        let mut visible = self.visible.filter(|_| !std::mem::take(&mut self.framing)).unwrap_or_else(|| {
            let chosen = rects.iter().enumerate().filter(|(index, _)| {
                self.visible.is_none() || selected.is_empty() || selected.contains(&node_id(*index))
            });
            let bounds = chosen.map(|(_, rect)| *rect).reduce(Rect::union).unwrap_or(Rect::ZERO).expand(MARGIN);
            Rect::from_center_size(bounds.center(), size * (bounds.size() / size).max_elem().max(1.0))
        });
        let wanted = self.wanted.take().and_then(|wanted| cards.iter().position(|card| card.site == wanted));
        if let Some(rect) = wanted.map(|index| rects[index]).filter(|rect| !visible.contains_rect(*rect)) {
            visible.set_center(rect.center());
        }
        visible
    }

    fn nodes(&mut self, ui: &mut Ui, nodes: &mut egui_graph::NodesCtx, cards: &[Card], happenings: &mut Happenings) {
        for (index, card) in cards.iter().enumerate() {
            let node = Node::from_id(node_id(index)).inputs(1).outputs(card.exits()).flow(egui::Direction::LeftToRight);
            let node =
                node.socket_color(palette(ui).weak).socket_radius(4.0).animation_time(0.0).max_width(card.size().x);
            let response = node.show_or_cull(nodes, ui, |node| card.show(node));
            match response.edge_event() {
                Some(EdgeEvent::Started { kind, index: socket }) => self.wire = Some((index, kind, socket)),
                Some(EdgeEvent::Ended { index: socket, .. }) => happenings.wire_ended = Some(Some((index, socket))),
                Some(EdgeEvent::Cancelled) => _ = happenings.wire_ended.get_or_insert(None),
                None => {}
            }
        }
        self.wire.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
    }

    /// A wire can be dropped anywhere on a node. Dropped on nothing, it makes one.
    fn finish_wire(&mut self, cx: &mut Cx, graph: &dyn Adapter, rects: &[Rect], happenings: &Happenings) -> Option<()> {
        let (ended, pointer) = happenings.wire_ended.zip(happenings.pointer)?;
        let (node, kind, index) = self.wire.take()?;
        let under = rects.iter().rposition(|rect| rect.expand(2.0 * GAP).contains(pointer));
        let result = match (kind, ended, under) {
            (SocketKind::Input, Some((from, index)), _) => graph.connect(Exit { node: from, index }, node),
            (SocketKind::Input, None, _) => return None,
            (SocketKind::Output, None, Some(to)) if to == node => return None,
            (SocketKind::Output, Some((to, _)), _) | (SocketKind::Output, None, Some(to)) => {
                graph.connect(Exit { node, index }, to)
            }
            (SocketKind::Output, None, None) => Ok(graph.add(0, pointer - vec2(0.0, 14.0), Some(Exit { node, index }))),
        };
        cx.actions.push(result.map_or_else(|reason| Action::Notice(reason.into()), Action::Edit));
        Some(())
    }

    fn add_menu(&mut self, ui: &Ui, cx: &mut Cx, graph: &dyn Adapter, just_asked: bool) {
        let Some((on_screen, in_graph)) = self.adding else { return };
        let (mut open, tint) = (true, palette(ui).weak);
        let closing =
            if just_asked { PopupCloseBehavior::IgnoreClicks } else { PopupCloseBehavior::CloseOnClickOutside };
        let popup = Popup::new(ui.id().with("add"), ui.ctx().clone(), on_screen, ui.layer_id())
            .open_bool(&mut open)
            .close_behavior(closing);
        let chosen = popup.show(|ui| {
            ui.set_width(220.0);
            let kinds = graph.node_kinds().iter().enumerate();
            search_list(ui, |_| kinds.map(|(kind, (glyph, name))| Choice::new(glyph, tint, *name, kind)).collect())
                .inspect(|_| ui.close())
        });
        cx.actions
            .extend(chosen.and_then(|shown| shown.inner).map(|kind| Action::Edit(graph.add(kind, in_graph, None))));
        self.adding.take_if(|_| !open);
    }
}

/// Returns where to open the search for a node, if its button was clicked.
fn toolbar(ui: &mut Ui, cx: &mut Cx, graph: &dyn Adapter, cards: &[Card]) -> Option<Pos2> {
    widgets::toolbar(ui, |ui| {
        let add = widgets::text_button(ui, icon::PLUS, "Add node");
        widgets::divider(ui);
        if widgets::icon_button(ui, icon::TREE_STRUCTURE, "Lay out automatically").clicked() {
            cx.actions.push(Action::Edit(
                graph.place(cards.iter().map(|card| card.site.clone()).zip(automatic_layout(cards)).collect()),
            ));
        }
        widgets::from_the_right(ui, |ui| widgets::command_button(ui, cx, Command::Frame));
        add.clicked().then(|| add.rect.left_bottom())
    })
}

fn wires(ui: &mut Ui, cx: &Cx, edges: &mut egui_graph::EdgesCtx, cards: &[Card], happenings: &mut Happenings) {
    let (palette, shape) = (palette(ui), EdgeShape::bezier(0.5));
    for (from, card) in cards.iter().enumerate() {
        for (exit, (wire, to)) in
            card.wires.iter().enumerate().filter_map(|(exit, wire)| Some((exit, (wire, wire.to?))))
        {
            let mut selected = cx.is_selected(&wire.site);
            let edge = Edge::new((node_id(from), exit), (node_id(to), 0), &mut selected)
                .shape(shape)
                .stroke(Stroke::new(1.5, palette.weak));
            let response = edge
                .hovered_stroke(Stroke::new(2.0, palette.strong))
                .selected_stroke(Stroke::new(2.5, palette.accent))
                .show(edges, ui);
            if response.changed() && selected {
                happenings.wire_clicked = Some(wire.site.clone());
            }
        }
    }
    edges
        .in_progress(ui)
        .into_iter()
        .for_each(|wire| wire.show_styled(ui, Some(Stroke::new(2.0, palette.accent)), shape));
}

/// egui's scene pans with the wheel. Here it zooms at the pointer, as in the other views.
fn zoom_with_the_wheel(ui: &Ui, area: Rect, visible: &mut Rect) {
    let pointer = ui
        .input(|input| input.pointer.hover_pos())
        .filter(|pointer| area.contains(*pointer) && !ui.ctx().any_popup_open());
    let Some(pointer) = pointer else { return };
    let wheel = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y));
    if wheel != 0.0 {
        let scale = area.width() / visible.width();
        let factor = scale / (scale * (wheel / 300.0).exp()).clamp(0.1, 1.0);
        let anchor = visible.lerp_inside((pointer - area.min) / area.size());
        *visible = Rect::from_min_size(anchor + (visible.min - anchor) * factor, visible.size() * factor);
    }
}

/// The first place at or below a point where a new node covers no other.
fn free_spot(rects: &[Rect], middle: Pos2) -> Pos2 {
    let size = vec2(192.0, 64.0);
    let mut spot = Rect::from_center_size(middle, size);
    while let Some(taken) = rects.iter().find(|rect| rect.intersects(spot)) {
        spot = Rect::from_min_size(egui::pos2(spot.left(), taken.bottom() + 3.0 * GAP), size);
    }
    spot.min
}
