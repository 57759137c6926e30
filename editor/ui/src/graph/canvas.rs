//! The canvas that shows any graph: what is in view, and what the pointer's doings there come to.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use egui::emath::TSTransform;
use egui::{Color32, Pos2, Rect, Ui, Vec2, vec2};
use throughline_document::edits::graph::{Link, Point};
use throughline_runtime::internal::Standing;
use throughline_schemas::content::Row;
use throughline_schemas::id::Kind;
use throughline_schemas::problem::Severity;
use throughline_schemas::site::Site;

use super::plan::{Plan, on_grid};
use super::{Adapter, Light, close_up, comments, far_off, is_entry, minimap, stubs, toolbar};
use crate::action::{Action, Edit};
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::theme::{Palette, palette};
use crate::widgets::landmark;

pub const ZOOM_RANGE: egui::Rangef = egui::Rangef { min: 0.01, max: 1.0 };
/// Further out than this, text cannot be read, and too many nodes are in view to be widgets.
const CLOSE_UP_ZOOM: f32 = 0.5;
/// A graph that is worked out, and so was arranged by nobody, opens no further out than this.
const READABLE_ZOOM: f32 = 0.8;
const MARGIN: f32 = 40.0;
const HINT: &str =
    "Right-click or Tab adds a node  ·  drag from a node's edge to link it  ·  middle-drag pans  ·  the wheel zooms";

#[derive(Default)]
pub struct Canvas {
    plan: Plan,
    pub(super) state: State,
    /// A command that waits for the next frame, which knows where the nodes lie.
    asked: Option<Command>,
    /// A node to move to if it is out of sight.
    pub wanted: Option<Site>,
}

#[derive(Default)]
pub(super) struct State {
    /// The point of the graph in the middle of the view, and the zoom. `None` until it is first framed.
    pub view: Option<(Pos2, f32)>,
    pub wire: Option<close_up::Wire>,
    pub drag: Option<far_off::Drag>,
    pub comment: Option<comments::Drag>,
    pub search: toolbar::Search,
    /// The drag that is under way began while some nodes had no place of their own.
    settling: bool,
}

/// What one frame of the canvas has worked out.
pub(super) struct Sight<'a> {
    pub site: &'a Site,
    pub graph: &'a dyn Adapter,
    pub plan: &'a Plan,
    pub ids: Vec<&'a str>,
    pub area: Rect,
    pub to_screen: TSTransform,
    /// For each node, the colour of its kind.
    pub tints: Vec<Color32>,
    pub selected: BTreeSet<usize>,
    /// The node that holds what is selected, such as a row of its script.
    pub holder: Option<usize>,
    pub found: BTreeSet<usize>,
    pub problems: HashMap<usize, Severity>,
    pub shaded: HashSet<usize>,
    pub standings: HashMap<usize, Standing<'a>>,
    /// The links that the preview has gone along, as they are stored.
    pub taken: HashSet<(usize, usize)>,
}

/// What the pointer did.
pub(super) enum CanvasEvent {
    Select(BTreeSet<usize>),
    SelectOther(Site),
    /// The selected nodes are this far from where the document has them now.
    Move(egui::Id, Vec2),
    Connect(Link),
    /// A node of a kind, perhaps wired from a node's exit.
    Add {
        kind: usize,
        at: Pos2,
        from: Option<(usize, usize)>,
    },
}

impl Sight<'_> {
    pub fn node_site(&self, node: usize) -> Site {
        self.graph.node_site(self.site, node)
    }

    /// The part of the graph that is in view.
    pub fn visible(&self) -> Rect {
        self.to_screen.inverse() * self.area
    }

    pub fn pointer(&self, ui: &Ui) -> Option<Pos2> {
        ui.input(|input| input.pointer.latest_pos()).map(|pointer| self.to_screen.inverse() * pointer)
    }

    pub fn light(&self, node: usize) -> Option<Light> {
        self.graph.light(node, self.standings.get(&node))
    }

    /// The colour that a node stands out in, if it does.
    pub fn rim(&self, palette: &Palette, node: usize, selected: bool) -> Option<Color32> {
        let light = self.light(node);
        let marks = [
            (selected || self.holder == Some(node), palette.accent),
            (light.is_some(), light.map_or(palette.running, |it| it.colour(palette))),
            (self.found.contains(&node), palette.warning),
        ];
        marks.into_iter().find(|(on, _)| *on).map(|(_, colour)| colour)
    }
}

impl Canvas {
    /// `None` for a command that is not the canvas's. `selected` counts the nodes that are.
    pub fn status(command: Command, selected: impl FnOnce() -> usize) -> Option<Status> {
        match command {
            Command::Frame | Command::Find | Command::AddComment | Command::LayOut => Some(Status::Available),
            Command::AlignColumn | Command::AlignRow => Some(Status::when(selected() > 1)),
            _ => None,
        }
    }

    pub fn run(&mut self, command: Command) {
        self.asked = Some(command);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, site: &Site, graph: &dyn Adapter) {
        if let Some(asset) = cx.project.assets.get(&site.file) {
            self.plan.update(asset, graph);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let node_of = |within: &Site| graph.node_of(site, within).filter(|node| *node < self.plan.rects.len());
        let chosen = |it: &Site| node_of(it).filter(|node| is_entry(it) || graph.node_site(site, *node) == *it);
        let selected: BTreeSet<_> = cx.selection.iter().filter_map(chosen).collect();
        let mut events = Vec::new();
        self.state.search.wanted = self.asked.take_if(|asked| *asked == Command::Find).is_some();
        let next_found = toolbar::show(ui, cx, &mut self.state, site, graph, &selected);
        events.extend(next_found.map(|node| CanvasEvent::Select([node].into())));

        let area = ui.available_rect_before_wrap();
        let wanted = next_found.or(self.wanted.take().as_ref().and_then(node_of));
        let framing = self.asked.take_if(|asked| *asked == Command::Frame).is_some();
        if self.state.view.is_none() && graph.is_derived() && !graph.is_a_map() {
            self.state.view = readable_view(area, &self.plan, graph);
        }
        let to_screen = self.state.aim(ui, area, &self.plan, graph, framing.then_some(&selected), wanted);
        ui.painter().rect_filled(area, 0, palette(ui).canvas);
        landmark(ui, "graph", area, || "Graph view".into());

        let preview = cx.preview.take();
        let (stage, nodes) = (preview.as_ref().map(|it| it.recording.stage()), 0..self.plan.rects.len());
        let path = preview.iter().flat_map(|it| it.recording.path(it.recording.stage().current()));
        let is_shaded = |node: &usize| cx.testing.is_shaded(cx.project, &graph.node_site(site, *node));
        let sight = Sight {
            site,
            graph,
            plan: &self.plan,
            ids: graph.ids(),
            area,
            to_screen,
            tints: tints(palette(ui), graph, self.plan.rects.len()),
            holder: cx.selection.last().filter(|it| cx.project.get::<Row>(it).is_some()).and_then(node_of),
            found: self.state.search.found.clone(),
            problems: cx
                .analysis
                .problems
                .iter()
                .rev()
                .filter_map(|it| Some((node_of(&it.site)?, it.code.severity)))
                .collect(),
            shaded: if cx.testing.shades_anything() { nodes.filter(is_shaded).collect() } else { HashSet::new() },
            standings: stage.map(|it| graph.standings(it.session(), it.current())).into_iter().flatten().collect(),
            taken: path.filter_map(|link| Some((node_of(link)?, link.truncated(4).index()?))).collect(),
            selected,
        };

        let show = if to_screen.scaling >= CLOSE_UP_ZOOM { close_up::show } else { far_off::show };
        let response = show(ui, cx, &mut self.state, &sight, &mut events);
        minimap::show(ui, &mut self.state, &sight);
        if graph.is_a_map() {
            let is_asked = ui.input(|it| it.pointer.button_double_clicked(egui::PointerButton::Primary));
            let pointer = sight.pointer(ui).filter(|it| is_asked && sight.visible().contains(*it));
            cx.actions.extend(
                pointer.and_then(|it| self.plan.node_at(it, 0.0)).map(|it| Action::Reveal(sight.node_site(it))),
            );
            events.retain(|event| !matches!(event, CanvasEvent::Move(..)));
        }
        toolbar::menus(ui, cx, &mut self.state, &sight, &response, &mut events);
        self.state.settling =
            ui.input(|input| input.pointer.primary_down()) && (self.state.settling || self.plan.is_improvised);
        for event in events {
            carry_out(cx, &sight, event, self.state.settling);
        }
        if let Some(command) = self.asked.take() {
            toolbar::run(cx, &sight, command);
        }

        cx.preview = preview;

        cx.hint = Some(HINT);
    }
}

impl State {
    /// `framing` holds the nodes that are to fill the view. With none of them, all do.
    fn aim(
        &mut self,
        ui: &Ui,
        area: Rect,
        plan: &Plan,
        graph: &dyn Adapter,
        framing: Option<&BTreeSet<usize>>,
        wanted: Option<usize>,
    ) -> TSTransform {
        let (mut middle, mut zoom) = self.view.filter(|_| framing.is_none()).unwrap_or_else(|| {
            let chosen = stubs::bounds(plan, graph, framing.into_iter().flatten().copied());
            let bounds = chosen.or_else(|| stubs::bounds(plan, graph, 0..plan.rects.len()));
            let bounds = bounds.unwrap_or(Rect::ZERO).expand(MARGIN);
            (bounds.center(), ZOOM_RANGE.clamp((area.size() / bounds.size()).min_elem()))
        });
        let is_legible = |rect: &Rect| {
            zoom >= CLOSE_UP_ZOOM && Rect::from_center_size(middle, area.size() / zoom).contains_rect(*rect)
        };
        if let Some(rect) = wanted.map(|node| plan.rects[node]).filter(|rect| !is_legible(rect)) {
            (middle, zoom) = (rect.center(), zoom.max(0.8));
        }

        (middle, zoom) = steer(ui, area, (middle, zoom));
        self.view = Some((middle, zoom));
        TSTransform::new(area.center().to_vec2() - middle.to_vec2() * zoom, zoom)
    }
}

/// `None` if all of it can be read at once. Otherwise it is a view of its first goal, and of what leads to that.
fn readable_view(area: Rect, plan: &Plan, graph: &dyn Adapter) -> Option<(Pos2, f32)> {
    let (whole, size) = (plan.bounds(0..plan.rects.len())?.expand(MARGIN), area.size() / READABLE_ZOOM);
    let goal = (0..plan.rects.len()).find(|node| graph.kind(*node) == Kind::Goal).unwrap_or(0);
    let (slack, wanted) = (((whole.size() - size) / 2.0).max(Vec2::ZERO), plan.rects[goal].center());
    (slack != Vec2::ZERO).then(|| (wanted.clamp(whole.center() - slack, whole.center() + slack), READABLE_ZOOM))
}

/// A kind's colour is worked out once for each run of nodes, since most graphs have thousands of one kind.
fn tints(palette: &Palette, graph: &dyn Adapter, nodes: usize) -> Vec<Color32> {
    let kinds = Vec::from_iter((0..nodes).map(|node| graph.kind(node)));
    kinds.chunk_by(|a, b| a == b).flat_map(|run| std::iter::repeat_n(palette.kind(run[0]), run.len())).collect()
}

/// A view's middle and zoom, after what the wheel and the middle button have done to them.
pub fn steer(ui: &Ui, area: Rect, (middle, zoom): (Pos2, f32)) -> (Pos2, f32) {
    // Pressing a node puts its own layer under the pointer, so the view's place is what counts, and not its layer.
    let over_it =
        ui.input(|input| input.pointer.hover_pos()).filter(|it| area.contains(*it) && !ui.ctx().any_popup_open());
    let Some(pointer) = over_it.filter(|_| ui.memory(|memory| memory.top_modal_layer().is_none())) else {
        return (middle, zoom);
    };
    let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
    let pan = ui.input(|input| if input.pointer.middle_down() { input.pointer.delta() } else { vec2(wheel.x, 0.0) });
    let (offset, zoomed) = (pointer - area.center(), ZOOM_RANGE.clamp(zoom * pinch * (wheel.y / 300.0).exp()));
    (middle + (offset / zoom - (offset + pan) / zoomed), zoomed)
}

/// New places for some nodes. With `everything`, the rest are pinned where they are shown, so that none jumps.
pub(super) fn placing(
    sight: &Sight,
    moved: impl Iterator<Item = (usize, Pos2)>,
    everything: bool,
) -> Vec<(usize, Point)> {
    let mut all = BTreeMap::new();
    if everything {
        all.extend(sight.plan.rects.iter().map(|rect| rect.min).enumerate());
    }
    all.extend(moved);
    all.into_iter().map(|(node, at)| (node, [at.x, at.y].map(|part| part.round() as i64))).collect()
}

fn carry_out(cx: &mut Cx, sight: &Sight, event: CanvasEvent, settling: bool) {
    let place = sight.graph.placer(sight.site);
    // Nodes that have no place of their own would be laid out anew.
    let pin_all = || placing(sight, std::iter::empty(), sight.plan.is_improvised);
    match event {
        CanvasEvent::Select(nodes) => cx.select(nodes.into_iter().map(|node| sight.node_site(node)).collect()),
        CanvasEvent::SelectOther(site) => cx.select(vec![site]),
        CanvasEvent::Move(widget, by) => {
            let places =
                placing(sight, sight.selected.iter().map(|node| (*node, sight.plan.rects[*node].min + by)), settling);
            cx.gesture(widget, "Move nodes", move |draft| place(draft, &places));
        }
        CanvasEvent::Connect(link) => match sight.graph.connect(sight.site, link) {
            Ok(Edit { label, apply }) => {
                let pinned = pin_all();
                cx.edit(label, move |draft| place(draft, &pinned).and_then(|()| apply(draft)));
            }
            Err(reason) => cx.notify(reason),
        },
        CanvasEvent::Add { kind, at, from } => {
            let pinned = pin_all();
            if let Some(Edit { label, apply }) = sight.graph.add(sight.site, kind, on_grid(at), from) {
                cx.edit(label, move |draft| place(draft, &pinned).and_then(|()| apply(draft)));
            }
        }
    }
}
