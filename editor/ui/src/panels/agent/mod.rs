//! An agent's tab: its goals, actions and facts as a graph, with facts to suppose beside it; or its parts' wiring.

mod diagram;
mod goals;
mod minds;
mod verdict;
mod wiring;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use egui::{Frame, ScrollArea, Ui};
use throughline_runtime::{Program, Session, Value};
use throughline_schemas::content::{Agent, Wire};
use throughline_schemas::site::Site;
use throughline_stage::rehearse;

pub use self::minds::Minds;
use self::verdict::Verdict;
use super::Panel;
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::graph::Canvas;
use crate::state::State;
use crate::theme::{self, GAP, icon, palette};
use crate::widgets::text_button;

pub struct AgentView {
    site: Site,
    wiring: bool,
    plan_canvas: Canvas,
    wiring_canvas: Canvas,
    /// A node or a wire to bring into sight.
    wanted: Option<Site>,
    /// The nodes and wires that were last drawn. Most are stored in the core and the parts, not in the agent.
    drawn: Vec<Site>,
    supposed: BTreeMap<Arc<str>, Value>,
    /// Made again when the content or a supposition changes.
    rehearsal: Option<(Program, Session, Verdict)>,
}

impl Panel for AgentView {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let site = &self.site.clone();
        let Some(agent) = cx.project.get::<Agent>(site) else { return };

        let wanted = self.wanted.take();
        let mut wiring = self.wiring || wanted.as_ref().is_some_and(|it| cx.project.get::<Wire>(it).is_some());
        let frame = Frame::new().fill(palette(ui).panel).inner_margin(GAP);
        let mut verdict = Verdict::default();
        egui::Panel::right(ui.id().with("facts")).frame(frame).default_size(250.0).size_range(220.0..=420.0).show(
            ui,
            |ui| {
                ui.horizontal(|ui| {
                    ui.selectable_value(&mut wiring, false, "Plan");
                    ui.selectable_value(&mut wiring, true, "Wiring");
                });
                ui.separator();
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| verdict = self.side(ui, cx, agent));
            },
        );
        self.wiring = wiring;
        self.canvas().wanted = wanted;
        let rest = ui.available_rect_before_wrap();
        let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(wiring).max_rect(rest));
        ui.shrink_clip_rect(rest);
        let graph = if wiring { wiring::of(cx.project, site, agent) } else { goals::of(cx.analysis, agent, &verdict) };
        self.canvas().show(ui, cx, site, &graph);
        let wires = graph.links.into_iter().map(|(_, site)| site);
        self.drawn = graph.nodes.into_iter().map(|node| node.site).chain(wires).collect();
    }

    fn asset(&self, _: &State) -> Option<Site> {
        Some(self.site.clone())
    }

    fn selection<'a>(&self, state: &'a State) -> Cow<'a, [Site]> {
        let shown = self.drawn.iter().chain([&self.site]).flat_map(|site| state.selected_within(site));
        BTreeSet::from_iter(shown).into_iter().cloned().collect()
    }

    fn status(&self, state: &State, command: Command) -> Option<Status> {
        Canvas::status(command, || self.selection(state).len())
    }

    fn run(&mut self, _: &mut Cx, command: Command) {
        self.canvas().run(command);
    }

    fn reveal(&mut self, site: &Site) {
        self.wanted = Some(site.clone());
    }
}

impl AgentView {
    pub fn new(site: Site) -> Self {
        Self {
            site,
            wiring: false,
            plan_canvas: Canvas::default(),
            wiring_canvas: Canvas::default(),
            wanted: None,
            drawn: Vec::new(),
            supposed: BTreeMap::new(),
            rehearsal: None,
        }
    }

    fn canvas(&mut self) -> &mut Canvas {
        if self.wiring { &mut self.wiring_canvas } else { &mut self.plan_canvas }
    }

    /// While the game is played, it shows the agent as it is there.
    fn side(&mut self, ui: &mut Ui, cx: &mut Cx, agent: &Agent) -> Verdict {
        let (analysis, id) = (cx.analysis, &*agent.id);
        if let Some(preview) = cx.preview.as_deref_mut() {
            let verdict = Verdict::live(preview.session(), id);
            verdict.show(ui);
            minds::live_facts(ui, analysis, preview, id, &verdict);
            return verdict;
        }
        if analysis.blockers().next().is_some() {
            ui.weak("Mend the project's errors to see what it would plan.");
            return Verdict::default();
        }
        self.rehearsal.take_if(|(program, ..)| !std::ptr::eq(program.compiled(), analysis.program.compiled()));
        let (_, session, verdict) = self.rehearsal.get_or_insert_with(|| {
            let typed = |(name, value): (&Arc<str>, &Value)| (name.to_string(), value.to_string());
            // One that an edit has made impossible is dropped.
            self.supposed.retain(|name, value| rehearse(&analysis.program, id, &[typed((name, value))]).is_ok());
            let rehearsal = rehearse(&analysis.program, id, &Vec::from_iter(self.supposed.iter().map(typed)));
            let mut session = rehearsal.unwrap_or_else(|_| Session::new(&analysis.program, 0));
            let verdict = Verdict::supposed(&mut session, agent);
            (analysis.program.clone(), session, verdict)
        });
        let verdict = verdict.clone();
        verdict.show(ui);
        let change = minds::facts(ui, analysis, session, id, &verdict, "Suppose");
        let forget =
            !self.supposed.is_empty() && text_button(ui, icon::ARROW_COUNTER_CLOCKWISE, "As it starts").clicked();
        if forget || change.is_some() {
            self.supposed.extend(change);
            self.supposed.retain(|_, _| !forget);
            self.rehearsal = None;
            ui.ctx().request_repaint();
        }
        verdict
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(GAP / 2.0);
    ui.label(egui::RichText::new(text).font(theme::bold(12.5)).color(palette(ui).strong));
}
