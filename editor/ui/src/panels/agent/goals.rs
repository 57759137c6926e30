//! An agent's sensors, facts, actions and goals as a graph. A wire leads from what sets a fact, and to what needs it.

use throughline_check::Analysis;
use throughline_document::edits::graph::Link;
use throughline_runtime::internal::{Compiled, Judgement, Need};
use throughline_schemas::content::{
    Action, Agent, Condition, Core, Effect, Expression, Goal, Part, Scope, Sensor, Spot, Variable, VariableType,
};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::Reflect;
use throughline_schemas::site::Site;

use super::diagram::{Addition, Diagram, Node};
use super::verdict::Verdict;
use crate::action::Edit;
use crate::graph::{Card, Light, Line, Port, line};
use crate::theme::{icon, kind_icon};
use crate::widgets::{sentence, summary};

struct Builder<'a, 'v> {
    graph: Diagram<'a>,
    analysis: &'a Analysis,
    verdict: &'v Verdict,
}

/// A line that facts are wired to.
fn need(glyph: &'static str, text: impl Into<String>) -> Line {
    Line { port: Some(Port { corners: 20, hue: Kind::Variable }), ..line(glyph, text) }
}

fn new_exit() -> Line {
    Line { faint: true, ..line(icon::PLUS, "Drag to a fact") }
}

pub fn of<'a>(analysis: &'a Analysis, agent: &'a Agent, verdict: &Verdict) -> Diagram<'a> {
    let project = &analysis.project;
    let own = || {
        (
            agent.core.as_ref().map(|it| it.shared()),
            agent.bays.iter().filter_map(|bay| Some(bay.part.as_ref()?.shared())).collect(),
        )
    };
    let (core, mut parts): (_, Vec<_>) = verdict.fitted.clone().unwrap_or_else(own);
    let mut cores = Vec::from_iter(core.iter().cloned().chain(agent.shared.iter().map(|it| it.shared())));
    for ids in [&mut cores, &mut parts] {
        ids.sort();
        ids.dedup();
    }
    let mut additions = vec![Addition { name: "Fact".into(), kind: Kind::Variable, holder: None }];
    for (kind, name, holders) in
        [(Kind::Goal, "Goal", &cores), (Kind::Action, "Action", &parts), (Kind::Sensor, "Sensor", &parts)]
    {
        additions.extend(holders.iter().map(|it| Addition {
            name: format!("{name} of {it}"),
            kind,
            holder: Some(it.to_string()),
        }));
        let new = if kind == Kind::Goal { core.is_none().then_some("core") } else { Some("part") };
        additions.extend(new.map(|new| Addition { name: format!("{name} of a new {new}"), kind, holder: None }));
    }
    let graph =
        Diagram { agent, project, nodes: Vec::new(), links: Vec::new(), additions, has_comments: true, connect };
    let mut builder = Builder { graph, analysis, verdict };
    for (site, part) in parts.iter().filter_map(|id| project.find::<Part>(id)) {
        for (at, it) in part.sensors.iter().enumerate() {
            builder.sensor(site.item("sensors", at), it);
        }
        for (at, it) in part.actions.iter().enumerate() {
            builder.action(site.item("actions", at), it, part);
        }
    }
    for (site, core) in cores.iter().filter_map(|id| project.find::<Core>(id)) {
        for (at, it) in core.goals.iter().enumerate() {
            builder.goal(site.item("goals", at), it);
        }
    }
    // A fact that was added here has a place before it has a wire.
    let prefix = Spot::key(Kind::Variable, "");
    for id in agent.layout.iter().filter_map(|spot| spot.node.strip_prefix(&prefix)) {
        builder.fact(id);
    }
    builder.graph
}

impl<'a> Builder<'a, '_> {
    fn program(&self) -> &'a Compiled {
        self.analysis.program.compiled()
    }

    fn add(
        &mut self,
        (kind, id, site): (Kind, &str, Site),
        remark: String,
        [lines, exits]: [Vec<Line>; 2],
        light: Option<Light>,
    ) -> usize {
        self.graph.nodes.push(Node {
            kind,
            id: id.into(),
            site,
            card: Card { glyph: kind_icon(kind), remark, lines, exits },
            light,
        });
        self.graph.nodes.len() - 1
    }

    fn fact(&mut self, id: &str) -> Option<usize> {
        self.graph.nodes.iter().position(|it| it.kind == Kind::Variable && it.id == id).or_else(|| {
            let site = self.analysis.names().site(&Kind::Variable.into(), id)?;
            let (glyph, whose) = match self.graph.project.get::<Variable>(site)?.scope {
                Scope::Agent => (icon::LIGHTBULB, "a fact"),
                _ => (icon::GLOBE, "the game's"),
            };
            let (exit, light) = (
                Line { faint: true, ..line(glyph, whose) },
                self.verdict.culprits.contains(id).then_some(Light::Culprit),
            );
            Some(self.add((Kind::Variable, id, site.clone()), String::new(), [Vec::new(), vec![exit]], light))
        })
    }

    fn sensor(&mut self, site: Site, sensor: &Sensor) {
        let sense = sensor.sense.shape().record().map_or("", |it| it.name);
        let exit = if sensor.fact.is_empty() { new_exit() } else { line(icon::ARROW_RIGHT, sentence(sense)) };
        let node = self.add((Kind::Sensor, &sensor.id, site.clone()), String::new(), [Vec::new(), vec![exit]], None);
        if let Some(fact) = self.fact(&sensor.fact) {
            self.graph.link([node, 0], [fact, 0], site.clone());
        }
    }

    /// The needs are the node's first lines.
    fn feed(&mut self, node: usize, needs: &[Need]) {
        for (need, entrance) in needs.iter().zip(1..) {
            for fact in
                Vec::from_iter(need.reads.iter().filter_map(|slot| self.fact(&self.program().slots[*slot].name)))
            {
                self.graph.link([fact, 0], [node, entrance], need.cause.site().clone());
                if self.graph.nodes[node].light == Some(Light::Planned) {
                    self.graph.nodes[fact].light.get_or_insert(Light::Planned);
                }
            }
        }
    }

    fn action(&mut self, site: Site, action: &Action, part: &Part) {
        let Some(compiled) = self.program().find::<Action>(&action.id).map(|it| &self.program().agents.actions[it])
        else {
            return;
        };
        let steps = Vec::from_iter(
            self.verdict.plan.iter().zip(1..).filter(|(id, _)| ***id == *action.id).map(|(_, step)| format!("{step}")),
        );
        let mut lines = Vec::from_iter(compiled.needs.iter().map(|it| need(icon::GIT_BRANCH, &*it.words)));
        lines.push(Line { remark: format!("cost {}", action.cost.0), ..line(kind_icon(Kind::Part), &*part.id) });
        let claim = |effect: &Effect| match effect {
            Effect::SetVariable { variable, to } => line(icon::ARROW_RIGHT, format!("{variable} = {}", to.0)),
            other => line(icon::ARROW_RIGHT, summary(other)),
        };
        let exits = action.claims.iter().map(claim).chain([new_exit()]).collect();
        let (remark, light) = if steps.is_empty() {
            Default::default()
        } else {
            (format!("step {}", steps.join(", ")), Some(Light::Planned))
        };
        let node = self.add((Kind::Action, &action.id, site.clone()), remark, [lines, exits], light);
        self.feed(node, &compiled.needs);
        for (exit, claim) in action.claims.iter().enumerate() {
            if let Effect::SetVariable { variable, .. } = claim
                && let Some(fact) = self.fact(variable)
            {
                self.graph.link([node, exit], [fact, 0], site.item("claims", exit));
            }
        }
    }

    fn goal(&mut self, site: Site, goal: &Goal) {
        let program = self.program();
        let Some(compiled) = program.find::<Goal>(&goal.id).map(|it| &program.agents.goals[it]) else { return };
        let (remark, light) = match self.verdict.goals.iter().find(|(id, _)| **id == *goal.id).map(|it| &it.1) {
            Some(Judgement::Planned(plan)) => (format!("cost {}", plan.cost), Some(Light::Planned)),
            Some(Judgement::Impossible(_)) => ("no plan".into(), Some(Light::Culprit)),
            Some(Judgement::Met) => ("met".into(), None),
            _ => Default::default(),
        };
        let mut lines = Vec::from_iter(compiled.wants.iter().map(|want| need(icon::TARGET, &*want.words)));
        lines.extend(goal.relevant.iter().map(|it| need(icon::GIT_BRANCH, format!("while {}", summary(it)))));
        lines.push(line(icon::RANKING, format!("priority {}", goal.priority.0)));
        let node = self.add((Kind::Goal, &goal.id, site.clone()), remark, [lines, Vec::new()], light);
        self.feed(node, &compiled.wants);
        for (at, guard) in compiled.relevant.iter().enumerate() {
            for fact in Vec::from_iter(
                program
                    .slots_in(&program.guards[*guard].expr)
                    .into_iter()
                    .filter_map(|it| self.fact(&program.slots[it].name)),
            ) {
                self.graph.link([fact, 0], [node, compiled.wants.len() + at + 1], site.item("relevant", at));
            }
        }
    }
}

/// A wire asks for a flag to be set or a number to be above zero, and sets the one or adds to the other.
fn connect(graph: &Diagram, _: &Site, link: Link) -> Result<Edit, String> {
    let [from, to] = [link.from, link.to].map(|node| &graph.nodes[node]);
    let (fact, other) = match (from.kind, to.kind) {
        (Kind::Variable, Kind::Action | Kind::Goal) => (from, to),
        (Kind::Action | Kind::Sensor, Kind::Variable) => (to, from),
        _ => {
            return Err(
                "A wire leads from a sensor or an action to a fact, or from a fact to an action or a goal".into()
            );
        }
    };
    let Variable { id, holds, .. } = graph.project.get::<Variable>(&fact.site).cloned().ok_or("That fact is gone")?;
    let (asks, sets) = match holds {
        VariableType::Bool { .. } => (id.to_string(), "true".into()),
        VariableType::Int { .. } | VariableType::Number { .. } => (format!("{id} > 0"), format!("{id} + 1")),
        _ => (format!("{id} == {id}"), id.to_string()),
    };
    let (site, kinds) = (other.site.clone(), (from.kind, to.kind));
    let (asks, sets) = (Condition::Expression(Expression(asks)), Expression(sets));
    Ok(Edit::new("Link nodes", move |draft| {
        match kinds {
            (Kind::Sensor, _) => draft.get_mut::<Sensor>(&site).map(|it| (it.fact, it.to) = (id, sets))?,
            (Kind::Action, _) => {
                let (claims, claim) =
                    (&mut draft.get_mut::<Action>(&site)?.claims, Effect::SetVariable { variable: id, to: sets });
                claims.splice(link.exit.min(claims.len())..(link.exit + 1).min(claims.len()), [claim]);
            }
            (_, Kind::Action) => draft.get_mut::<Action>(&site)?.needs.push(asks),
            _ => draft.get_mut::<Goal>(&site)?.wants.push(asks),
        }
        Some(site)
    }))
}
