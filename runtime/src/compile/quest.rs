//! Compiles a quest to a machine.

use throughline_schemas::content::{self, Node, Quest};
use throughline_schemas::problem::Code;
use throughline_schemas::site::Site;

use super::{Compiler, closing_edges, entries};
use crate::program::{Ix, Machine, State, Task, Transition};

impl Compiler<'_> {
    pub fn quests(&mut self) {
        for (site, quest) in self.project.all::<Quest>() {
            let machine = Machine {
                id: quest.id.shared(),
                start: self.resolve(&quest.start, &site.join("start")),
                automatic: quest.automatic,
                states: entries(&site, "nodes", &quest.nodes).map(|(site, node)| self.state(node, &site)).collect(),
            };
            let successors =
                |from| machine.states[Ix::new(from)].transitions.iter().map(|it| it.to.position()).collect();
            for (from, to) in closing_edges(quest.nodes.len(), successors) {
                let back = &quest.nodes[to].id;
                let transition = quest.nodes[from].transitions.iter().position(|it| it.to == *back).unwrap_or_default();
                let site = site.item("nodes", from).item("transitions", transition).join("to");
                self.report::<()>(
                    Code::CYCLE,
                    site,
                    format!("this leads back to `{back}`, and a quest never returns to a node"),
                );
            }
            self.program.quests.push(machine);
        }
    }

    fn state(&mut self, node: &Node, site: &Site) -> State {
        let transitions = entries(site, "transitions", &node.transitions).filter_map(|(site, transition)| {
            let guard = transition.guard.as_ref().map(|guard| self.guard(guard, &site.join("guard")));
            Some(Transition {
                to: self.resolve(&transition.to, &site.join("to"))?,
                guard,
                interrupt: transition.interrupt,
            })
        });
        State {
            transitions: transitions.collect(),
            id: node.id.shared(),
            cause: self.cause(site),
            ends: node.ends,
            on_enter: self.block(&node.on_enter, &site.join("on_enter")),
            tasks: entries(site, "tasks", &node.tasks).map(|(site, task)| self.task(task, &site)).collect(),
        }
    }

    fn task(&mut self, task: &content::Task, site: &Site) -> Task {
        self.require(task.count > 0, site.join("count"), "a task counts to at least 1");
        Task {
            id: task.id.shared(),
            text: task.text.as_str().into(),
            signal: self.resolve(&task.signal, &site.join("signal")),
            needed: task.count,
            optional: task.optional,
            on_complete: self.block(&task.on_complete, &site.join("on_complete")),
        }
    }
}
