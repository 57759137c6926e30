//! What an agent makes of its goals: the plan that it has, and why it has none for the others.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{RichText, Ui};
use throughline_runtime::Session;
use throughline_runtime::internal::{Compiled, Ix, Judgement, Plan};
use throughline_schemas::content::{Agent, Core, Goal, Part};

use crate::theme::{GAP, icon, palette};
use crate::widgets::{capitalised, icon_text};

/// The panel answers within a frame or two, whatever the agent itself may spend.
const MOST_STATES: u32 = 100_000;

#[derive(Clone, Default)]
pub struct Verdict {
    /// Each goal's id, by priority.
    pub goals: Vec<(Arc<str>, Judgement)>,
    pub plan: Vec<Arc<str>>,
    /// The facts that it goes by, or cannot bring about.
    pub facts: BTreeSet<Arc<str>>,
    pub culprits: BTreeSet<Arc<str>>,
    /// Its core, and its parts, where the game may have swapped them.
    pub fitted: Option<Fitted>,
}

type Fitted = (Option<Arc<str>>, Vec<Arc<str>>);

impl Verdict {
    fn of(
        program: &Compiled,
        judgements: &[(Ix<Goal>, Judgement)],
        plan: Option<&Plan>,
        cores: &[Ix<Core>],
        parts: &[Ix<Part>],
    ) -> Self {
        let goals = cores.iter().flat_map(|core| &program.agents.cores[*core]).map(|goal| &program.agents.goals[*goal]);
        let actions = parts
            .iter()
            .flat_map(|part| &program.agents.parts[*part].actions)
            .map(|action| &program.agents.actions[*action]);
        let of_goals = goals.flat_map(|goal| {
            let weighed = goal.relevant.iter().map(|guard| &program.guards[*guard].expr).chain([&goal.priority]);
            weighed.chain(goal.wants.iter().map(|want| &want.expr))
        });
        let read = of_goals.chain(actions.flat_map(|it| it.needs.iter().map(|need| &need.expr).chain([&it.cost])));
        let plugs = parts.iter().flat_map(|part| &program.agents.parts[*part].plugs).map(|plug| &plug.value);
        let lacks =
            judgements.iter().flat_map(|(_, it)| if let Judgement::Impossible(lacks) = it { &lacks[..] } else { &[] });
        Self {
            goals: judgements.iter().map(|(goal, it)| (program.agents.goals[*goal].id.clone(), it.clone())).collect(),
            plan: plan.iter().flat_map(|plan| &plan.actions).map(|it| program.agents.actions[*it].id.clone()).collect(),
            facts: read
                .chain(plugs)
                .flat_map(|expr| program.slots_in(expr))
                .map(|slot| program.slots[slot].name.clone())
                .collect(),
            culprits: lacks.flat_map(|lack| &lack.facts).map(|slot| program.slots[*slot].name.clone()).collect(),
            fitted: None,
        }
    }

    pub fn supposed(session: &mut Session, agent: &Agent) -> Self {
        let judgements =
            session.deliberate(&agent.id, None, agent.most_states.min(MOST_STATES).into()).unwrap_or_default();
        let program = session.program().compiled();
        let Some(agent) = program.find::<Agent>(&agent.id).map(|it| &program.agents.all[it]) else {
            return Self::default();
        };
        let plan =
            judgements.iter().find_map(|(_, it)| if let Judgement::Planned(plan) = it { Some(plan) } else { None });
        let (cores, parts) = (agent.core.iter().chain(&agent.shared), agent.bays.iter().flatten());
        Self::of(program, &judgements, plan, &Vec::from_iter(cores.copied()), &Vec::from_iter(parts.copied()))
    }

    pub fn live(session: &Session, agent: &str) -> Self {
        let program = session.program().compiled();
        let Some(agent) = program.find::<Agent>(agent) else { return Self::default() };
        let mind = session.logic().mind(agent);
        let (cores, parts) = (
            Vec::from_iter(mind.core.iter().chain(&program.agents.all[agent].shared).copied()),
            Vec::from_iter(mind.parts()),
        );
        let fitted = Some((mind.core.map(|it| program.id(it)), parts.iter().map(|it| program.id(*it)).collect()));
        Self { fitted, ..Self::of(program, &mind.judgements, mind.pursuit.as_ref().map(|it| &it.1), &cores, &parts) }
    }

    pub fn show(&self, ui: &mut Ui) {
        let palette = palette(ui);
        super::heading(ui, "Goals, by priority");
        if self.goals.is_empty() {
            ui.weak("It has none: it is asleep, or has no core with a goal.");
        }
        for (goal, judgement) in &self.goals {
            let (glyph, colour) = match judgement {
                Judgement::Planned(_) => (icon::PLAY_CIRCLE, palette.running),
                Judgement::Met => (icon::CHECK, palette.weak),
                Judgement::Impossible(_) => (icon::X_CIRCLE, palette.error),
                Judgement::BudgetSpent(_) => (icon::HOURGLASS, palette.warning),
                Judgement::Irrelevant | Judgement::Unconsidered => (icon::MINUS, palette.weak),
            };
            let why = egui::Label::new(RichText::new(capitalised(&judgement.to_string())).small().color(colour)).wrap();
            ui.add_space(GAP / 2.0);
            ui.horizontal_top(|ui| {
                ui.label(icon_text(glyph, colour));
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    ui.label(&**goal);
                    ui.add(why);
                    for (action, step) in
                        self.plan.iter().zip(1..).filter(|_| matches!(judgement, Judgement::Planned(_)))
                    {
                        ui.label(RichText::new(format!("{step}. {action}")).color(palette.strong));
                    }
                });
            });
        }
    }
}
