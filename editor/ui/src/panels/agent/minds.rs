//! The Agents panel: what each believes and plans in the preview, and its core and parts, which can be swapped there.

use std::sync::Arc;

use egui::{Align, Layout, ScrollArea, Sense, Ui};
use throughline_check::Analysis;
use throughline_runtime::{Session, Value};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{Agent, Scope, Variable};
use throughline_schemas::id::Kind;

use super::heading;
use super::verdict::Verdict;
use crate::commands::Command;
use crate::context::Cx;
use crate::panels::Panel;
use crate::preview::Preview;
use crate::theme::{GAP, icon, kind_icon, palette};
use crate::widgets::{
    self, Choice, ListRow, VALUE_WIDTH, dropdown, empty_state, named, reference_list, search_popup, text_button,
    value_field,
};

#[derive(Default)]
pub struct Minds {
    chosen: Option<Arc<str>>,
}

impl Panel for Minds {
    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let analysis = cx.analysis;
        let program = cx.preview.as_ref().map(|it| it.session().program().clone());
        let agents =
            Vec::from_iter(program.iter().flat_map(|it| it.compiled().agents.all.values()).map(|it| &*it.content));
        let chosen = agents
            .iter()
            .find(|it| self.chosen.as_deref() == Some(&it.id))
            .or(agents.iter().find(|it| it.awake && it.core.is_some()))
            .or(agents.first());
        let (Some(agent), Some(preview)) = (chosen, cx.preview.as_deref_mut()) else {
            let (text, glyph, button, command) = match cx.project.all::<Agent>().next() {
                Some(_) => {
                    ("Play, to see what each agent believes and plans.", icon::PLAY, "Start the preview", Command::Play)
                }
                None => (
                    "Agents plan for goals, with the parts that they have.",
                    icon::PLUS,
                    "Make an agent",
                    Command::NewAgent,
                ),
            };
            return empty_state(ui, icon::ROBOT, text, |ui| {
                _ = text_button(ui, glyph, button).clicked().then(|| cx.run(command))
            });
        };
        let (verdict, area) =
            (Verdict::live(preview.session(), &agent.id), ui.available_rect_before_wrap().shrink(GAP / 2.0));
        let mut column = |from: f32, to: f32, contents: &mut dyn FnMut(&mut Ui)| {
            let rect = area
                .split_left_right_at_fraction(to)
                .0
                .with_min_x(area.left() + area.width() * from)
                .shrink2(egui::vec2(GAP, 0.0));
            let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(from.to_bits()).max_rect(rect));
            ScrollArea::vertical().auto_shrink(false).show(ui, contents);
        };
        column(0.0, 0.2, &mut |ui| {
            for other in &agents {
                let remark = preview.session().activity(&other.id).map_or("", |it| &it.action);
                let row = ListRow {
                    selected: other.id == agent.id,
                    remark,
                    ..ListRow::new(icon::ROBOT, palette(ui).kind(Kind::Agent), &other.id)
                };
                if named(row.show(ui, Sense::click()), &format!("Mind of {}", other.id)).clicked() {
                    self.chosen = Some(other.id.shared());
                }
            }
        });
        column(0.2, 0.5, &mut |ui| verdict.show(ui));
        column(0.5, 0.77, &mut |ui| live_facts(ui, analysis, preview, &agent.id, &verdict));
        column(0.77, 1.0, &mut |ui| _ = fittings(ui, preview, agent));
    }
}

fn fittings(ui: &mut Ui, preview: &mut Preview, agent: &Agent) -> Option<()> {
    let program = preview.session().program().clone();
    let (program, id) = (program.compiled(), &agent.id);
    let mind = preview.session().logic().mind(program.find(id)?);
    let bays = agent
        .bays
        .iter()
        .zip(&mind.bays)
        .map(|(bay, (part, _))| (Some(&*bay.id), Kind::Part, part.map(|it| program.id(it))));
    heading(ui, "Core and parts");
    for (bay, kind, held) in
        Vec::from_iter([(None, Kind::Core, mind.core.map(|it| program.id(it)))].into_iter().chain(bays))
    {
        let name = bay.unwrap_or("core");
        let row =
            ListRow { margins: [0.0, VALUE_WIDTH], ..ListRow::new(kind_icon(kind), palette(ui).kind(kind), name) }
                .show(ui, Sense::hover());
        let ui = &mut widgets::overlay(ui, &row, Layout::right_to_left(Align::Center));
        let button = named(
            dropdown(ui, VALUE_WIDTH, None, held.as_deref().unwrap_or("None"), palette(ui).text),
            &format!("The {name} of {id}"),
        );
        let fit = |with: Option<&str>| OwnedCommand::Fit {
            agent: id.to_string(),
            bay: bay.map(String::from),
            with: with.map(String::from),
        };
        let chosen = search_popup(&button, |_| {
            let mut choices = reference_list(ui, &program.names, &kind.into(), |with| fit(Some(with)));
            choices.insert(0, Choice::new(icon::PROHIBIT, palette(ui).weak, "None", fit(None)));
            choices
        });
        if let Some(command) = chosen {
            preview.perform(&command);
        }
    }
    Some(())
}

pub fn live_facts(ui: &mut Ui, analysis: &Analysis, preview: &mut Preview, agent: &str, verdict: &Verdict) {
    match facts(ui, analysis, preview.session(), agent, verdict, "Facts") {
        Some((fact, value)) if preview.session().fact(agent, &fact).is_some() => preview.tell(agent, &fact, &value),
        Some((variable, value)) => preview.set(&variable, &value),
        None => {}
    }
}

/// The facts and the variables that an agent goes by. Returns one that was changed.
pub fn facts(
    ui: &mut Ui,
    analysis: &Analysis,
    session: &Session,
    agent: &str,
    verdict: &Verdict,
    title: &str,
) -> Option<(Arc<str>, Value)> {
    heading(ui, title);
    let mut row = |id: &Arc<str>| {
        let variable = analysis.project.get::<Variable>(analysis.names().site(&Kind::Variable.into(), id)?)?;
        let is_fact = variable.scope == Scope::Agent;
        let value = if is_fact { session.fact(agent, id) } else { session.variable(id, None) }?;
        let tint = if verdict.culprits.contains(id) { palette(ui).error } else { palette(ui).kind(Kind::Variable) };
        let row = ListRow {
            margins: [0.0, VALUE_WIDTH],
            ..ListRow::new(if is_fact { icon::LIGHTBULB } else { icon::GLOBE }, tint, id)
        };
        let row = row.show(ui, Sense::hover());
        let ui = &mut widgets::overlay(ui, &row, Layout::right_to_left(Align::Center));
        value_field(ui, analysis.names(), variable, value, &format!("{title} {id}"))
            .map(|(_, value)| (id.clone(), value))
    };
    verdict.facts.iter().fold(None, |changed, id| row(id).or(changed))
}
