//! Compiles a quest to a machine.

use throughline_schemas::content::{self, Node, Quest, Signal};
use throughline_schemas::id::Id;
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

use super::{Compiler, closing_edges, entries};
use crate::program::{Awaited, Graph, Ix, Machine, Stage, State, Table, Task, Transition};

pub fn compile(compiler: &mut Compiler) {
    for (index, (site, quest)) in compiler.project.all::<Quest>().enumerate() {
        let states =
            entries(&site, "nodes", &quest.nodes).map(|(site, node)| compile_node(compiler, node, &site)).collect();
        let access = compiler.access_of(|recorder| recorder.machine(Graph::Quest(Ix::new(index)), &states));
        refuse_returns(compiler, &states);
        let machine = Machine {
            id: quest.id.shared(),
            title: quest.title.as_str().into(),
            cause: compiler.cause(&site),
            owner: quest.owner,
            start: compiler.start(&quest.start, &site),
            automatic: quest.automatic,
            parameters: Vec::new(),
            states,
            access,
        };
        compiler.program.machines.quests.push(machine);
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
        on_enter: compiler.block(&node.on_enter, &site.join("on_enter")),
        on_exit: None,
        plays: None,
        tasks,
        transitions,
    }
}

fn compile_task(compiler: &mut Compiler, task: &content::Task, node: &Node, site: &Site) -> Task {
    let mut stages = vec![compile_stage(compiler, &task.text, &task.signal, task.count, site)];
    let later = entries(site, "stages", &task.stages);
    stages.extend(later.map(|(site, stage)| compile_stage(compiler, &stage.text, &stage.signal, stage.count, &site)));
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
        on_complete: Some(compiler.block(&task.on_complete, &site.join("on_complete"))),
    }
}

fn compile_stage(compiler: &mut Compiler, text: &str, signal: &Id<Signal>, needed: u32, site: &Site) -> Stage {
    compiler.require(needed > 0, site.join("count"), "a task counts to at least 1");
    Stage { text: text.into(), signal: compiler.resolve(signal, &site.join("signal")), needed }
}
