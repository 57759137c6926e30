//! Compiles a quest to a machine.

use throughline_schemas::content::{self, Node, Quest, Signal};
use throughline_schemas::id::Id;
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

use super::{Compiler, closing_edges, entries};
use crate::program::{Awaited, Ix, Machine, Stage, State, Table, Task, Transition};

impl Compiler<'_> {
    pub fn quests(&mut self) {
        for (index, (site, quest)) in self.project.all::<Quest>().enumerate() {
            let (states, access) = self.recording(|this| {
                this.write(Ix::<Quest>::new(index));
                entries(&site, "nodes", &quest.nodes).map(|(site, node)| this.node(node, &site)).collect()
            });
            self.refuse_returns(&states);
            let machine = Machine {
                id: quest.id.shared(),
                title: quest.title.as_str().into(),
                cause: self.cause(&site),
                owner: quest.owner,
                start: self.start(&quest.start, &site),
                automatic: quest.automatic,
                parameters: Vec::new(),
                states,
                access,
            };
            self.program.quests.push(machine);
        }
    }

    fn refuse_returns(&mut self, states: &Table<State>) {
        let transitions = |from| states[Ix::new(from)].transitions.iter();
        let successors = |from| transitions(from).map(|it| it.to.position()).collect();
        for (from, to) in closing_edges(states.values().len(), successors) {
            let message =
                format!("this leads back to `{}`, and a quest never returns to a node", states[Ix::new(to)].id);
            if let Some(transition) = transitions(from).find(|it| it.to.position() == to) {
                self.report::<()>(Code::CYCLE, transition.cause.site().join("to"), message);
            }
        }
    }

    fn node(&mut self, node: &Node, site: &Site) -> State {
        let transitions = entries(site, "transitions", &node.transitions).filter_map(|(site, transition)| {
            let guard = transition.guard.as_ref().map(|guard| self.guard(guard, &site.join("guard")));
            self.require_duration(transition.after, site.join("after"));
            Some(Transition {
                to: self.resolve_state(&transition.to, &site.join("to"))?,
                cause: self.cause(&site),
                after: transition.after,
                awaits: if transition.interrupt { Awaited::Nothing } else { Awaited::Tasks },
                guard,
            })
        });
        let transitions = transitions.collect();
        let tasks: Vec<_> = entries(site, "tasks", &node.tasks).map(|(site, it)| self.task(it, node, &site)).collect();
        for (from, to) in closing_edges(tasks.len(), |task| tasks[task].depends_on.clone()) {
            let message = format!("this task and `{}` would wait for each other", tasks[to].id);
            self.report::<()>(Code::CYCLE, site.item("tasks", from).join("depends_on"), message);
        }
        State {
            id: node.id.shared(),
            cause: self.cause(site),
            ends: node.ends,
            on_enter: self.block(&node.on_enter, &site.join("on_enter")),
            on_exit: None,
            plays: None,
            tasks,
            transitions,
        }
    }

    fn task(&mut self, task: &content::Task, node: &Node, site: &Site) -> Task {
        let mut stages = vec![self.stage(&task.text, &task.signal, task.count, site)];
        let later = entries(site, "stages", &task.stages);
        stages.extend(later.map(|(site, stage)| self.stage(&stage.text, &stage.signal, stage.count, &site)));
        let depends_on = entries(site, "depends_on", &task.depends_on).filter_map(|(site, id)| {
            self.resolve(id, &site)?;
            let position = node.tasks.iter().position(|other| other.id == *id);
            self.require(position.is_some(), site, "a task depends only on tasks of its own node").and(position)
        });
        Task {
            depends_on: depends_on.collect(),
            id: task.id.shared(),
            stages,
            parts: Vec::new(),
            optional: task.optional,
            on_complete: Some(self.block(&task.on_complete, &site.join("on_complete"))),
        }
    }

    fn stage(&mut self, text: &str, signal: &Id<Signal>, needed: u32, site: &Site) -> Stage {
        self.require(needed > 0, site.join("count"), "a task counts to at least 1");
        Stage { text: text.into(), signal: self.resolve_to_read(signal, &site.join("signal")), needed }
    }
}
