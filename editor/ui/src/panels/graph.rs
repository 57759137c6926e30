//! The tab of a quest, a flow or some missions: the canvas, and nothing beside it.

use egui::Ui;
use throughline_schemas::content::Mission;
use throughline_schemas::site::Site;

use super::Panel;
use crate::action::Action;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::graph::{Canvas, adapter, selected_nodes};
use crate::state::State;

pub struct GraphView {
    site: Site,
    canvas: Canvas,
}

impl GraphView {
    pub fn new(site: Site) -> Self {
        Self { site, canvas: Canvas::default() }
    }
}

impl Panel for GraphView {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if let Some(graph) = adapter(cx.project, &self.site) {
            self.canvas.show(ui, cx, &self.site, graph);
        }
    }

    fn asset(&self, _: &State) -> Option<Site> {
        Some(self.site.clone())
    }

    fn status(&self, state: &State, command: Command) -> Option<Status> {
        let nodes = || selected_nodes(state.project(), &state.selection, &self.site).take(2);
        match command {
            Command::StartHere => Some(Status::when(nodes().count() == 1)),
            Command::CheatMission => {
                let is_mission = |node| state.project().get::<Mission>(node).is_some();
                Some(Status::when(nodes().count() == 1 && nodes().all(is_mission)))
            }
            _ => Canvas::status(command, || nodes().count()),
        }
    }

    fn run(&mut self, cx: &mut Cx, command: Command) {
        let node = selected_nodes(cx.project, cx.selection, &self.site).next().cloned();
        match command {
            Command::StartHere => cx.actions.extend(node.map(Action::StartAt)),
            Command::CheatMission => cx.actions.extend(node.map(Action::Cheat)),
            _ => self.canvas.run(command),
        }
    }

    fn reveal(&mut self, site: &Site) {
        self.canvas.wanted = Some(site.clone());
    }
}
