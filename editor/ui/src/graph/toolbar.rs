//! The graph's toolbar and menus: adding, arranging and finding nodes, and starting one in the preview.

use std::collections::BTreeSet;

use egui::{Key, Modifiers, Popup, PopupCloseBehavior, Pos2, Rect, Response, Ui, pos2, vec2};
use throughline_document::edits::graph;
use throughline_schemas::Project;
use throughline_schemas::reflect::Leaf;
use throughline_schemas::site::{Site, Step};

use super::canvas::{CanvasEvent, Sight, State, placing};
use super::plan::{on_grid, position};
use super::{Adapter, comments};
use crate::commands::Command;
use crate::context::Cx;
use crate::controls::{command_buttons, menu_items};
use crate::keyboard;
use crate::theme::{GAP, icon, palette};
use crate::widgets::{self, Choice, divider, filter_field, matches_filter, search_list};

#[derive(Default)]
pub struct Search {
    text: String,
    pub found: BTreeSet<usize>,
    /// What `found` is the answer to, and among how many nodes.
    searched: (String, usize),
    /// The field is to take the focus.
    pub wanted: bool,
    /// The Add node button was clicked, and its menu goes here.
    button: Option<Pos2>,
    menu: Option<Menu>,
}

#[derive(Clone, Copy)]
struct Menu {
    on_screen: Pos2,
    /// Where a node is to be added. With none, the menu is about the selected nodes.
    spot: Option<Pos2>,
}

/// Returns the node that a search has just gone on to.
pub fn show(
    ui: &mut Ui,
    cx: &mut Cx,
    state: &mut State,
    site: &Site,
    graph: &dyn Adapter,
    selected: &BTreeSet<usize>,
) -> Option<usize> {
    let search = &mut state.search;
    widgets::toolbar(ui, |ui| {
        if !graph.is_a_map() {
            let add = widgets::text_button(ui, icon::PLUS, "Add node");
            search.button = add.clicked().then(|| add.rect.left_bottom());
            command_buttons(ui, cx, graph.comments().map(|_| Command::AddComment).as_slice());
            divider(ui);
            command_buttons(ui, cx, &[Command::LayOut, Command::AlignColumn, Command::AlignRow]);
        }
        if !graph.is_derived() {
            divider(ui);
            command_buttons(ui, cx, &[Command::StartHere, Command::TakeMeThere]);
        }
        widgets::from_the_right(ui, |ui| {
            command_buttons(ui, cx, &[Command::Frame]);
            let field = filter_field(
                ui,
                &mut search.text,
                "Find in the graph",
                (ui.available_width() - 70.0).clamp(40.0, 150.0),
            );
            search.update(cx.project, site, graph);
            if !search.text.is_empty() {
                ui.weak(format!("{} found ", search.found.len()));
            }
            let next = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if next || std::mem::take(&mut search.wanted) {
                field.request_focus();
            }
            let after = search.found.iter().find(|node| Some(*node) > selected.last());
            after.or(search.found.first()).copied().filter(|_| next)
        })
    })
}

impl Search {
    /// A node is found by any text in it: its id, its tasks, its guards, its notes.
    fn update(&mut self, project: &Project, site: &Site, graph: &dyn Adapter) {
        let length = if self.text.trim().is_empty() { 0 } else { graph.ids().len() };
        if self.searched != (self.text.clone(), length) {
            self.searched = (self.text.clone(), length);
            self.found.clear();
            for (index, node) in
                (0..length).filter_map(|index| Some((index, project.at(&graph.node_site(site, index))?)))
            {
                node.for_each_leaf(&mut |path, leaf| {
                    let names_another = matches!((path, &leaf), ([.., Step::Field("to")], Leaf::Id(..)));
                    if !names_another && leaf.text().is_some_and(|text| matches_filter(text, &self.text)) {
                        self.found.insert(index);
                    }
                });
            }
        }
    }
}

pub fn menus(
    ui: &mut Ui,
    cx: &mut Cx,
    state: &mut State,
    sight: &Sight,
    canvas: &Response,
    events: &mut Vec<CanvasEvent>,
) {
    let is_free = keyboard::is_free(ui.ctx());
    let pointer =
        ui.input(|input| input.pointer.hover_pos()).filter(|pointer| sight.area.contains(*pointer) && is_free);
    let is_a_map = sight.graph.is_a_map();
    let by_tab = pointer.is_some() && !is_a_map && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab));
    let by_click = pointer.is_some() && ui.input(|input| input.pointer.secondary_clicked());
    let asked = if let Some(on_screen) = state.search.button.take() {
        Some(Menu { on_screen, spot: Some(free_spot(sight)) })
    } else {
        pointer.zip(sight.pointer(ui)).filter(|_| by_tab || by_click).map(|(on_screen, spot)| {
            let node = sight.plan.node_at(spot, 0.0).filter(|_| by_click);
            events.extend(
                node.filter(|node| !sight.selected.contains(node)).map(|node| CanvasEvent::Select([node].into())),
            );
            Menu { on_screen, spot: node.is_none().then_some(spot) }
        })
    };
    // Nothing can be added to a map.
    state.search.menu = asked.or(state.search.menu).filter(|menu| !is_a_map || menu.spot.is_none());

    let (Some(Menu { on_screen, spot }), mut open) = (state.search.menu, true) else { return };
    let closing = match spot {
        _ if asked.is_some() => PopupCloseBehavior::IgnoreClicks,
        Some(_) => PopupCloseBehavior::CloseOnClickOutside,
        None => PopupCloseBehavior::CloseOnClick,
    };
    let popup =
        Popup::new(canvas.id.with(spot.is_some()), ui.ctx().clone(), on_screen, ui.layer_id()).open_bool(&mut open);
    popup
        .close_behavior(closing)
        .style(egui::containers::menu::menu_style)
        .layout(egui::Layout::top_down_justified(egui::Align::Min))
        .show(|ui| {
            ui.set_width(220.0);
            if is_a_map {
                return menu_items(ui, cx, &[Command::TakeMeThere]);
            }
            let Some(at) = spot else {
                menu_items(
                    ui,
                    cx,
                    &[Command::TakeMeThere, Command::StartHere, Command::StageConversation, Command::CheatMission],
                );
                ui.separator();
                return menu_items(
                    ui,
                    cx,
                    &[Command::Rename, Command::Copy, Command::Duplicate, Command::Delete, Command::AddComment],
                );
            };
            let additions = sight.graph.additions().into_iter().enumerate();
            let choices =
                additions.map(|(kind, (glyph, name))| Choice::new(glyph, palette(ui).weak, name, kind)).collect();
            events.extend(search_list(ui, |_| choices).inspect(|_| ui.close()).map(|kind| CanvasEvent::Add {
                kind,
                at,
                from: None,
            }));
        });
    state.search.menu.take_if(|_| !open);
}

/// The first place at or below the middle of the view where a new node covers no other.
fn free_spot(sight: &Sight) -> Pos2 {
    let mut spot = Rect::from_center_size(sight.visible().center(), vec2(192.0, 64.0));
    while let Some(taken) = sight.plan.rects.iter().find(|rect| rect.intersects(spot)) {
        spot = Rect::from_min_size(pos2(spot.left(), taken.bottom() + 3.0 * GAP), spot.size());
    }
    spot.min
}

/// Each comment frame goes along with the nodes that are in it.
fn lay_out(cx: &mut Cx, sight: &Sight) {
    let frames = sight.graph.comments().unwrap_or_default();
    let groups = Vec::from_iter(frames.iter().map(|frame| comments::members(sight.plan, frame)));
    let corners = sight.plan.automatic_layout(sight.graph, &groups);
    let moved = |node: &usize| Rect::from_min_size(position(corners[*node]), sight.plan.rects[*node].size());
    let mut fitted = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        if let Some(bounds) = group.iter().map(moved).reduce(Rect::union) {
            fitted.push((sight.site.item("comments", index), comments::around(bounds)));
        }
    }
    let (place, places) = (sight.graph.placer(sight.site), Vec::from_iter(corners.into_iter().enumerate()));
    cx.edit(Command::LayOut.label(), move |draft| {
        for (frame, rect) in &fitted {
            comments::resize(draft, frame, *rect)?;
        }
        place(draft, &places)
    });
}

pub fn run(cx: &mut Cx, sight: &Sight, command: Command) {
    let (asset, rects, bounds) =
        (sight.site.clone(), &sight.plan.rects, sight.plan.bounds(sight.selected.iter().copied()));
    let places = match command {
        Command::AddComment if sight.graph.comments().is_none() => {
            cx.notify("This graph has no comment frames: use a part's notes");
            return;
        }
        Command::AddComment => {
            let around = bounds.map(comments::around);
            let frame = around.unwrap_or(Rect::from_center_size(sight.visible().center(), vec2(320.0, 200.0)));
            cx.edit("Add comment", move |draft| {
                graph::add_comment(draft, &asset, on_grid(frame.min), on_grid(frame.size().to_pos2()))
            });
            return;
        }
        Command::LayOut => return lay_out(cx, sight),
        Command::AlignColumn | Command::AlignRow => {
            // They line up with the first of them, and move apart along the line wherever they would overlap.
            let (across, along) = if command == Command::AlignColumn { (0, 1) } else { (1, 0) };
            let (mut nodes, mut free): (Vec<_>, _) = (sight.selected.iter().copied().collect(), f32::MIN);
            nodes.sort_by(|a, b| rects[*a].min[along].total_cmp(&rects[*b].min[along]));
            let Some(line) = bounds.map(|bounds| bounds.min[across]) else { return };
            let moved = nodes.into_iter().map(|node| {
                let mut corner = rects[node].min;
                (corner[across], corner[along]) = (line, corner[along].max(free));
                free = position(on_grid(corner + rects[node].size()))[along] + 3.0 * GAP;
                (node, corner)
            });
            placing(sight, moved, sight.plan.is_improvised)
        }
        _ => return,
    };
    let place = sight.graph.placer(&asset);
    cx.edit(command.label(), move |draft| place(draft, &places));
}
