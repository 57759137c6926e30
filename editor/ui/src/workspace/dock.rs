//! The panels, and where they are docked.

use std::collections::{HashMap, HashSet};

use egui::{Frame, Rect, Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, TabViewer};
use serde::{Deserialize, Serialize};
use throughline_schemas::Project;
use throughline_schemas::content::{Asset, Level};
use throughline_schemas::site::{FilePath, Site};

use super::Workspace;
use crate::action::{Action, Cx};
use crate::agent::{AgentView, Minds};
use crate::board::BoardView;
use crate::commands::Command;
use crate::dialogue::DialogueView;
use crate::faults;
use crate::graph::{self, Canvas};
use crate::level::{self, Gpu, LevelView};
use crate::minigame::MinigameView;
use crate::model::{ModelBrowser, ModelView};
use crate::panels::{Assets, Inspector, Log, Outliner, Problems, ProofPanel, Text, Watch, show_playtests};
use crate::theme::{self, icon, kind_icon, palette};
use crate::timeline::{self, TimelineView};
use crate::widgets::{empty_state, text_button};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tab {
    Assets,
    Outliner,
    /// A level, a graph, a model, a minigame or a board.
    Asset(FilePath),
    /// Keeps the middle's place while no asset is open there.
    Start,
    Inspector,
    Timeline,
    Models,
    Problems,
    Log,
    Watch,
    Playtests,
    Proof,
    Text,
    Agents,
}

/// What each panel remembers. None of it is saved in the project.
#[derive(Default)]
pub struct Views {
    assets: Assets,
    outliner: Outliner,
    pub inspector: Inspector,
    problems: Problems,
    log: Log,
    proof: ProofPanel,
    pub watch: Watch,
    pub timeline: TimelineView,
    pub level_tools: level::Tools,
    pub levels: HashMap<FilePath, LevelView>,
    pub graphs: HashMap<FilePath, Canvas>,
    pub dialogues: HashMap<FilePath, DialogueView>,
    /// Dialogues are shown without their canvases.
    pub script_alone: bool,
    /// The dialogue that is on show.
    pub dialogue: Option<FilePath>,
    pub text: Text,
    agents: HashMap<FilePath, AgentView>,
    minds: Minds,
    pub boards: HashMap<FilePath, BoardView>,
    pub minigames: HashMap<FilePath, MinigameView>,
    browser: ModelBrowser,
    models: HashMap<FilePath, ModelView>,
    /// The model whose tab is on show.
    pub model: Option<FilePath>,
    /// The level that was last on show, which the outliner lists.
    pub level: Option<FilePath>,
    /// The graph that is on show.
    pub graph: Option<FilePath>,
    /// The view that the pointer was last in, which commands such as Frame are for.
    pub active: Option<Tab>,
    /// The panels that have panicked. They stay blank until the user asks for them again.
    broken: HashSet<Tab>,
    /// What the pointer can do in that view.
    pub hint: &'static str,
    /// The active tabs, each with the width that its row had when it was scrolled into sight.
    pub scrolled_to: Vec<(Tab, f32)>,
}

impl Views {
    pub fn bring_into_view(&mut self, item: &Site) {
        if !item.path.is_empty() {
            self.timeline.wanted = Some(item.clone());
            self.graphs.entry(item.file.clone()).or_default().wanted = Some(item.clone());
            self.dialogues.entry(item.file.clone()).or_default().script.wanted = Some(item.clone());
            self.levels.entry(item.file.clone()).or_default().wanted = Some(item.clone());
        }
    }
}

/// Whether an asset is shown in the middle of the window.
pub fn has_tab(project: &Project, file: &FilePath) -> bool {
    matches!(
        project.assets.get(file),
        Some(Asset::Level(_) | Asset::Model(_) | Asset::Minigame(_) | Asset::Agent(_) | Asset::Board(_))
    ) || graph::adapter(project, &Site::of(file)).is_some()
}

pub fn default_layout() -> DockState<Tab> {
    let mut dock = DockState::new(vec![Tab::Start]);
    let tree = dock.main_surface_mut();
    let [rest, _] = tree.split_right(NodeIndex::root(), 0.765, vec![Tab::Inspector]);
    let [top, _] = tree.split_below(
        rest,
        0.63,
        vec![
            Tab::Timeline,
            Tab::Models,
            Tab::Problems,
            Tab::Log,
            Tab::Watch,
            Tab::Playtests,
            Tab::Proof,
            Tab::Text,
            Tab::Agents,
        ],
    );
    tree.split_left(top, 0.215, vec![Tab::Assets, Tab::Outliner]);
    dock
}

pub fn close_tabs(dock: &mut DockState<Tab>, unwanted: impl Fn(&FilePath) -> bool) {
    while let Some(path) = dock.find_tab_from(|tab| matches!(tab, Tab::Asset(file) if unwanted(file))) {
        let is_last = dock.iter_all_tabs().filter(|(_, tab)| matches!(tab, Tab::Asset(_))).count() == 1;
        if is_last && let Ok(leaf) = dock.leaf_mut(path.node_path()) {
            leaf.append_tab(Tab::Start);
        }
        dock.remove_tab(path);
    }
}

impl Workspace {
    pub fn show(&mut self, ui: &mut Ui, gpu: Option<&mut Gpu>, actions: &mut Vec<Action>) {
        self.status_bar(ui);
        close_tabs(&mut self.dock, |file| !has_tab(self.document.project(), file));

        (self.views.graph, self.views.dialogue, self.views.model) = (None, None, None);
        let (cx, dock, views) = self.split(actions);
        let mut viewer = Viewer { cx, views, gpu, closed: None, buttons: Vec::new() };
        egui::CentralPanel::default().frame(Frame::new().fill(palette(ui).window)).show(ui, |ui| {
            let area = DockArea::new(dock).style(theme::dock_style(ui)).tab_context_menus(false);
            area.show_leaf_collapse_buttons(false).show_leaf_close_all_buttons(false).show_inside(ui, &mut viewer);
        });
        let Viewer { closed, buttons, .. } = viewer;
        self.scroll_to_active_tabs(&buttons);
        close_tabs(&mut self.dock, |file| Some(file) == closed.as_ref());
    }

    pub(super) fn open_tab(&mut self, tab: Tab) {
        if self.dock.find_tab(&tab).is_none() {
            let middle = self.dock.find_tab_from(|tab| matches!(tab, Tab::Asset(_) | Tab::Start));
            match middle.and_then(|middle| self.dock.leaf_mut(middle.node_path()).ok()) {
                Some(leaf) => leaf.append_tab(tab.clone()),
                None => self.dock.push_to_first_leaf(tab.clone()),
            }
            self.dock.find_tab(&Tab::Start).and_then(|start| self.dock.remove_tab(start));
        }
        self.dock.find_tab(&tab).and_then(|path| self.dock.set_active_tab(path).ok());
        if matches!(tab, Tab::Asset(_) | Tab::Timeline) {
            self.views.active = Some(tab);
        }
    }

    pub(super) fn reset_layout(&mut self) {
        let old = std::mem::replace(&mut self.dock, default_layout());
        old.iter_all_tabs()
            .filter(|(_, tab)| matches!(tab, Tab::Asset(_)))
            .for_each(|(_, tab)| self.open_tab(tab.clone()));
    }
}

struct Viewer<'a> {
    cx: Cx<'a>,
    views: &'a mut Views,
    gpu: Option<&'a mut Gpu>,
    closed: Option<FilePath>,
    buttons: Vec<(Tab, Rect)>,
}

impl Viewer<'_> {
    fn name(&self, tab: &Tab) -> String {
        match (tab, self.cx.analysis.problems.len()) {
            (Tab::Asset(file), _) => {
                self.cx.project.at(&Site::of(file)).and_then(|it| it.identity()).map_or("", |(_, id)| id).into()
            }
            (Tab::Problems, count @ 1..) => format!("Problems ({count})"),
            (other, _) => format!("{other:?}"),
        }
    }

    fn panel(&mut self, ui: &mut Ui, tab: &Tab) {
        let (cx, views) = (&mut self.cx, &mut *self.views);
        let hint = match tab {
            Tab::Asset(file) => self.asset(ui, file),
            Tab::Timeline => timeline::show(ui, cx, &mut views.timeline),
            Tab::Assets => return views.assets.show(ui, cx),
            Tab::Models => views.browser.show(ui, cx, self.gpu.as_deref_mut()),
            Tab::Inspector => return views.inspector.show(ui, cx),
            Tab::Problems => return views.problems.show(ui, cx),
            Tab::Log => return views.log.show(ui, cx),
            Tab::Watch => return views.watch.show(ui, cx),
            Tab::Text => return views.text.show(ui, cx),
            Tab::Agents => return views.minds.show(ui, cx),
            Tab::Proof => return views.proof.show(ui, cx),
            Tab::Playtests => return show_playtests(ui, cx),
            Tab::Outliner => {
                let level =
                    views.level.as_ref().map(Site::of).and_then(|site| Some((cx.project.get::<Level>(&site)?, site)));
                return views.outliner.show(ui, cx, &mut views.level_tools, level);
            }
            Tab::Start => {
                return empty_state(
                    ui,
                    icon::MAP_TRIFOLD,
                    "Open a level, a quest or a dialogue from the assets, or make one.",
                    |ui| {
                        if text_button(ui, icon::PLUS, "Make a level").clicked() {
                            cx.run(Command::NewLevel);
                        }
                        if text_button(ui, Command::ImportGltf.icon(), "Import a level").clicked() {
                            cx.run(Command::ImportGltf);
                        }
                    },
                );
            }
        };
        let over_it =
            ui.input(|input| input.pointer.hover_pos().is_some_and(|pointer| ui.max_rect().contains(pointer)));
        if over_it && !ui.ctx().any_popup_open() {
            self.views.hint = hint;
            // The browser has nothing to frame or to paste into.
            if *tab != Tab::Models {
                self.views.active = Some(tab.clone());
            }
        }
    }

    fn asset(&mut self, ui: &mut Ui, file: &FilePath) -> &'static str {
        let (cx, views, site) = (&mut self.cx, &mut *self.views, Site::of(file));
        match cx.project.assets.get(file) {
            Some(Asset::Level(content)) => {
                views.level = Some(file.clone());
                let view = views.levels.entry(file.clone()).or_default();
                view.show(ui, cx, &mut views.level_tools, self.gpu.as_deref_mut(), &site, content)
            }
            Some(Asset::Model(model)) => {
                views.model = Some(file.clone());
                views.models.entry(file.clone()).or_default().show(ui, cx, self.gpu.as_deref_mut(), &site, model)
            }
            Some(Asset::Minigame(_)) => views.minigames.entry(file.clone()).or_default().show(ui, cx, &site),
            Some(Asset::Board(board)) => views.boards.entry(file.clone()).or_default().show(ui, cx, &site, board),
            Some(Asset::Agent(agent)) => {
                views.graph = Some(file.clone());
                let canvas = views.graphs.entry(file.clone()).or_default();
                views.agents.entry(file.clone()).or_default().show(ui, cx, &site, agent, canvas)
            }
            Some(Asset::Dialogue(dialogue)) => {
                let canvas = (!views.script_alone || dialogue.sections.is_empty())
                    .then(|| views.graphs.entry(file.clone()).or_default());
                (views.dialogue, views.graph) = (Some(file.clone()), canvas.as_ref().map(|_| file.clone()));
                views.dialogues.entry(file.clone()).or_default().show(ui, cx, &site, dialogue, canvas)
            }
            _ => graph::adapter(cx.project, &site).map_or("", |graph| {
                views.graph = Some(file.clone());
                views.graphs.entry(file.clone()).or_default().show(ui, cx, &site, graph)
            }),
        }
    }
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::new(&*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        let mut title = egui::text::LayoutJob::default();
        let format =
            |font_id, color| egui::TextFormat { font_id, color, valign: egui::Align::Center, ..Default::default() };
        if let Tab::Asset(file) = tab
            && let Some((kind, _)) = self.cx.project.at(&Site::of(file)).and_then(|asset| asset.identity())
        {
            title.append(kind_icon(kind), 0.0, format(theme::icons(14.0), egui::Color32::PLACEHOLDER));
        }
        title.append(&self.name(tab), 4.0, format(theme::body(), egui::Color32::PLACEHOLDER));
        title.into()
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        self.buttons.push((tab.clone(), response.rect));
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{} tab", self.name(tab)))
        });
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        if self.views.broken.contains(tab) {
            return empty_state(ui, icon::BUG, "This panel has stopped. Your work is kept.", |ui| {
                if ui.button("Show it again").clicked() {
                    self.views.broken.remove(tab);
                }
            });
        }
        let (ctx, name) = (ui.ctx().clone(), self.name(tab));
        if faults::guard(&ctx, || format!("The panel {name}"), || self.panel(ui, tab)).is_none() {
            self.views.broken.insert(tab.clone());
        }
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        matches!(tab, Tab::Asset(_))
    }

    fn on_close(&mut self, tab: &mut Tab) -> egui_dock::tab_viewer::OnCloseResponse {
        if let Tab::Asset(file) = tab {
            self.closed = Some(file.clone());
        }
        egui_dock::tab_viewer::OnCloseResponse::Ignore
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}
