//! Compiles a quest to a machine.

use throughline_schemas::content::{self, Condition, Node, Outcome, Quest, TaskStage};
use throughline_schemas::expression::Operator;
use throughline_schemas::problem::Code;
use throughline_schemas::site::{Site, Step};

use super::{Compiler, closing_edges, entries};
use crate::Value;
use crate::program::{
    Awaited, EarlyEnd, Expr, Graph, Ix, Landmark, Machine, Measure, QuestRules, Stage, State, Table, Task, Transition,
    Watch,
};

const NOTHING_AWAITED: &str = "no signal is chosen, and it watches nothing: to have items gathered, watch Has item";

pub fn compile(compiler: &mut Compiler) {
    for (index, (site, quest)) in compiler.project.all::<Quest>().enumerate() {
        let mut states =
            entries(&site, "nodes", &quest.nodes).map(|(site, node)| compile_node(compiler, node, &site)).collect();
        add_early_ends(compiler, quest, &site, &mut states);
        let access = compiler.access_of(|recorder| recorder.machine(Graph::Quest(Ix::new(index)), &states));
        refuse_returns(compiler, &states);
        let machine = Machine {
            id: quest.id.shared(),
            title: quest.title.as_str().into(),
            cause: compiler.cause(&site),
            owner: quest.owner,
            start: compiler.start(&quest.start, &site),
            automatic: quest.automatic,
            rules: QuestRules {
                description: quest.description.as_str().into(),
                repeatable: quest.repeatable,
                can_be_abandoned: quest.can_be_abandoned,
            },
            parameters: Vec::new(),
            states,
            access,
        };
        compiler.program.machines.quests.push(machine);
    }
}

fn add_early_ends(compiler: &mut Compiler, quest: &Quest, site: &Site, states: &mut Table<State>) {
    let on_fail = compiler.block(&quest.on_fail, &site.join("on_fail"));
    let on_abandon = compiler.block(&quest.on_abandon, &site.join("on_abandon"));
    for end in EarlyEnd::ALL {
        states.push(State {
            id: end.id().into(),
            cause: compiler.cause(site),
            ends: Some(Outcome::Failure),
            early: Some(end),
            journal: None,
            on_enter: if end == EarlyEnd::Failed { on_fail } else { on_abandon },
            on_exit: None,
            plays: None,
            tasks: Vec::new(),
            transitions: Vec::new(),
        });
    }
}

fn refuse_returns(compiler: &mut Compiler, states: &Table<State>) {
    let transitions = |from| states[Ix::new(from)].transitions.iter();
    let successors = |from| transitions(from).map(|it| it.to.position()).collect();
    for (from, to) in closing_edges(states.len(), successors) {
        let message = format!("this leads back to `{}`, and a quest never returns to a node", states[Ix::new(to)].id);
        if let Some(transition) = transitions(from).find(|it| it.to.position() == to) {
            compiler.report::<()>(Code::CYCLE, transition.cause.site().join("to"), message);
        }
    }
}

fn compile_node(compiler: &mut Compiler, node: &Node, site: &Site) -> State {
    let transitions = entries(site, "transitions", &node.transitions).filter_map(|(site, transition)| {
        let guard = transition.guard.as_ref().map(|guard| compiler.guard(guard, &site.join("guard")));
        compiler.require_duration(transition.after, site.join("after"));
        Some(Transition {
            to: compiler.resolve_state(&transition.to, &site.join("to"))?,
            cause: compiler.cause(&site),
            after: transition.after,
            awaits: if transition.interrupt { Awaited::Nothing } else { Awaited::Tasks },
            guard,
        })
    });
    let transitions = transitions.collect();
    let tasks: Vec<_> =
        entries(site, "tasks", &node.tasks).map(|(site, it)| compile_task(compiler, it, node, &site)).collect();
    for (from, to) in closing_edges(tasks.len(), |task| tasks[task].depends_on.clone()) {
        let message = format!("this task and `{}` would wait for each other", tasks[to].id);
        compiler.report::<()>(Code::CYCLE, site.item("tasks", from).join("depends_on"), message);
    }
    State {
        id: node.id.shared(),
        cause: compiler.cause(site),
        ends: node.ends,
        early: None,
        journal: (!node.journal.is_empty()).then(|| node.journal.as_str().into()),
        on_enter: compiler.block(&node.on_enter, &site.join("on_enter")),
        on_exit: None,
        plays: None,
        tasks,
        transitions,
    }
}

fn compile_task(compiler: &mut Compiler, task: &content::Task, node: &Node, site: &Site) -> Task {
    let content::Task { text, watches, signal, count, points_at, .. } = task.clone();
    let mut stages = vec![compile_stage(compiler, &TaskStage { text, watches, signal, count, points_at }, site)];
    stages.extend(entries(site, "stages", &task.stages).map(|(site, stage)| compile_stage(compiler, stage, &site)));
    let depends_on = entries(site, "depends_on", &task.depends_on).filter_map(|(site, id)| {
        compiler.resolve(id, &site)?;
        let position = node.tasks.iter().position(|other| other.id == *id);
        compiler.require(position.is_some(), site, "a task depends only on tasks of its own node").and(position)
    });
    Task {
        depends_on: depends_on.collect(),
        id: task.id.shared(),
        stages,
        parts: Vec::new(),
        optional: task.optional,
        reopens: task.reopens,
        on_complete: Some(compiler.block(&task.on_complete, &site.join("on_complete"))),
    }
}

fn compile_stage(compiler: &mut Compiler, stage: &TaskStage, site: &Site) -> Stage {
    let landmarks = entries(site, "points_at", &stage.points_at).filter_map(|(site, it)| landmark(compiler, it, &site));
    let (text, landmarks) = (stage.text.as_str().into(), landmarks.collect());
    let Some(condition) = &stage.watches else {
        compiler.require(stage.count > 0, site.join("count"), "a task counts to at least 1");
        let signal = match stage.signal.is_empty() {
            true => compiler.report(Code::UNKNOWN_REFERENCE, site.join("signal"), NOTHING_AWAITED),
            false => compiler.resolve(&stage.signal, &site.join("signal")),
        };
        return Stage { text, signal, watch: None, needed: stage.count, landmarks };
    };
    let guard = compiler.guard(condition, &site.join("watches"));
    let (measure, needed) = measure_of(condition, &compiler.program.guards[guard].expr);
    Stage { text, signal: None, watch: Some(Watch { guard, measure }), needed, landmarks }
}

/// What a watched condition counts, and up to what.
fn measure_of(condition: &Condition, expr: &Expr) -> (Measure, u32) {
    let needed = match expr {
        Expr::All(parts) if matches!(condition, Condition::All(_)) && parts.len() > 1 => {
            return (Measure::Parts, parts.len() as u32);
        }
        Expr::Binary(Operator::GreaterOrEqual, sides) if let Expr::Constant(Value::Int(bound)) = sides[1] => bound,
        Expr::Binary(Operator::Greater, sides) if let Expr::Constant(Value::Int(bound)) = sides[1] => {
            bound.saturating_add(1)
        }
        _ => 1,
    };
    match u32::try_from(needed) {
        Ok(needed @ 2..) => (Measure::Amount, needed),
        _ => (Measure::Whole, 1),
    }
}

fn landmark(compiler: &mut Compiler, landmark: &content::Landmark, site: &Site) -> Option<Landmark> {
    let payload = &site.join(Step::PAYLOAD);
    Some(match landmark {
        content::Landmark::Object(object) => Landmark::Object(compiler.resolve(object, payload)?),
        content::Landmark::Volume(volume) => Landmark::Volume(compiler.resolve(volume, payload)?),
        content::Landmark::Character(id) => {
            let character = compiler.resolve(id, payload)?;
            let message = format!("`{id}` has no body to point at: choose one on the character");
            compiler.require(compiler.content(character)?.body.is_some(), payload.clone(), &message)?;
            Landmark::Character(character)
        }
    })
}
