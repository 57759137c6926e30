//! Keys, saves and restores quests, flows and missions.

use std::collections::BTreeSet;
use std::hash::Hash;

use throughline_schemas::content::{Node, Owner, QuestStatus};
use throughline_schemas::id::Kind;

use super::{Instance, Machines};
use crate::logic::context::{restore_deferred, save_deferred};
use crate::logic::{Context, Key, Logic, System};
use crate::program::{self, Compiled, EarlyEnd, Graph, Ix, Resource};
use crate::save::{self, Address, Finder, State};
use crate::{Event, PlayerId, RunId};

impl System for Machines {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    fn key(&self, key: &mut Key) {
        let Self { instances, last_serial: _ } = self;
        key.count(instances.len());
        for instance in instances {
            instance.key(key);
        }
    }

    fn save(&self, program: &Compiled, saved: &mut State) {
        let Self { instances, last_serial: _ } = self;
        saved.machines = instances.iter().map(|instance| instance.save(program)).collect();
    }

    fn restore(logic: &mut Logic, saved: &State, finder: &mut Finder, _: &mut Vec<Event>) {
        for saved in &saved.machines {
            logic.restore_machine(saved, finder);
        }
    }

    fn is_among(&self, _: &Compiled, resources: &BTreeSet<Resource>) -> bool {
        resources.iter().any(|it| matches!(it, Resource::Quest(_) | Resource::Flow(_) | Resource::Mission(_)))
    }
}

impl Instance {
    /// The time in a state is left to the timers: it matters only while one of them is still to go off. Its owner is
    /// its context's player.
    pub(super) fn key(&self, key: &mut Key) {
        let Self {
            graph,
            serial: _,
            owner: _,
            state,
            entered: _,
            counts,
            found_complete,
            completed,
            context,
            then,
            playing,
            replies,
            used,
            cloned,
            entries: _,
            completions: _,
        } = self;
        let (kind, position) = graph.parts();
        (kind as usize, position, state, cloned).hash(key);
        for task in found_complete {
            task.hash(key);
        }
        for count in counts {
            count.hash(key);
        }
        if key.program.machines.counted.contains(graph) {
            completed.hash(key);
        }
        key.context(context);
        key.callback(then);
        key.run(*playing);
        (replies, used).hash(key);
    }

    fn save(&self, program: &Compiled) -> save::Machine {
        let Self {
            graph,
            serial: _,
            owner,
            state,
            entered,
            counts,
            found_complete,
            completed,
            context,
            then,
            playing,
            replies,
            used,
            cloned,
            entries,
            completions,
        } = self;
        let machine = program.machines.get(*graph);
        let state = &machine.states[*state];
        let is_done = |task: &usize| self.is_complete(program, *task) && !found_complete.contains(task);
        let done = (0..counts.len()).filter(is_done).map(|task| state.tasks[task].id.clone());
        save::Machine {
            done: counts.iter().any(|count| *count > 0).then(|| done.collect()),
            of: Address::new(graph.parts().0, "", &machine.id),
            owner: owner.map(|player| player.0),
            state: state.id.clone(),
            entered: *entered,
            counts: state.tasks.iter().map(|task| task.id.clone()).zip(counts.iter().copied()).collect(),
            completed: *completed,
            context: context.save(program, &machine.parameters),
            then: then.as_ref().and_then(|(block, context)| save_deferred(program, *block, context)),
            playing: playing.map(|run| run.0),
            replies: replies.iter().map(|(reply, by)| (program.id(*reply), by.map(|it| it.0))).collect(),
            used: used.iter().map(|object| program.id(*object)).collect(),
            cloned: *cloned,
            entries: entries.iter().map(|state| machine.states[*state].id.clone()).collect(),
            completions: (*completions != plain_completions(*graph, state)).then_some(*completions),
        }
    }
}

impl Logic {
    fn restore_machine(&mut self, saved: &save::Machine, finder: &mut Finder) -> Option<()> {
        let (program, owner) = (finder.program, saved.owner.map(PlayerId));
        let graph = Graph::new(saved.of.kind()?, finder.position(&saved.of)?)?;
        let machine = program.machines.get(graph);
        if owner.is_some() != (machine.owner == Owner::Player) {
            return finder.lose(format!("the {} has another owner now", saved.of));
        }
        let is_first = matches!(graph, Graph::Flow(_)) || self.machines.find(graph, owner).is_none();
        if !is_first || owner.is_some_and(|owner| !self.has_player(owner)) {
            return None;
        }
        let mut find = |kind| finder.position(&Address::new(kind, &saved.of.id, &saved.state)).map(Ix::new);
        let state = match graph {
            Graph::Quest(_) if EarlyEnd::ALL.iter().any(|end| end.id() == &*saved.state) => {
                machine.state(&saved.state)?
            }
            Graph::Quest(_) => find(Kind::Node)?,
            Graph::Flow(_) => find(Kind::FlowState)?,
            // A mission that has lost its seal is as far as it can now go.
            Graph::Mission(mission) => {
                machine.state(&saved.state).unwrap_or(program.machines.missions[mission].last_stage.into())
            }
        };

        let position = self.instantiate(graph, owner, Context::restore(&saved.context, &saved.of, finder));
        let (counts, found_complete) = counts(saved, &machine.states[state], finder);
        let entries = saved.entries.iter().filter_map(|node| finder.find_in::<Node>(&saved.of.id, node));
        let entries = entries.map(|node| Ix::new(node.position())).collect();
        let replies = saved.replies.iter().filter_map(|(id, by)| Some((finder.find(id)?, by.map(PlayerId))));
        let mut instance = Instance {
            replies: replies.collect(),
            state,
            entered: saved.entered.min(self.now),
            counts,
            found_complete,
            completed: saved.completed,
            then: saved.then.as_ref().and_then(|(effects, context)| restore_deferred(effects, context, finder)),
            playing: saved.playing.map(RunId),
            used: saved.used.iter().filter_map(|object| finder.find(object)).collect(),
            cloned: saved.cloned && matches!(graph, Graph::Mission(it) if program.machines.missions[it].room.is_some()),
            entries,
            completions: saved.completions.unwrap_or(plain_completions(graph, &machine.states[state])),
            ..self.machines.instances[position].clone()
        };
        instance.replies.sort();
        instance.used.sort();
        self.machines.instances[position] = instance;
        self.set_wakes(program, position);
        Some(())
    }
}

/// How often a quest at that state has succeeded, if it has been started only once.
fn plain_completions(graph: Graph, state: &program::State) -> u32 {
    (matches!(graph, Graph::Quest(_)) && state.quest_status() == QuestStatus::Succeeded).into()
}

/// Each task's count, and the tasks that are complete now and were not before.
fn counts(saved: &save::Machine, state: &program::State, finder: &mut Finder) -> (Vec<u32>, Vec<usize>) {
    let (mut counts, mut found_complete) = (vec![0; state.tasks.len()], Vec::new());
    for (id, count) in &saved.counts {
        // An objective has the id of its mission.
        let is_task = saved.of.kind() == Some(Kind::Quest);
        let address = if is_task { Address::new(Kind::Task, &saved.of.id, id) } else { saved.of.clone() };
        let today = finder.position(&address).map(|_| finder.follow(&address));
        if let Some(position) = today.and_then(|today| state.tasks.iter().position(|task| *task.id == today.id)) {
            let needed = state.tasks[position].needed();
            counts[position] = needed.min(*count);
            // Where a save does not say, only a count past what is needed shows that a task has changed.
            let was_done = saved.done.as_ref().map_or(*count == needed, |done| done.contains(id));
            if is_task && *count >= needed && !was_done {
                found_complete.push(position);
            }
        }
    }
    (counts, found_complete)
}
