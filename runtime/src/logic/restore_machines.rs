//! Reads quests, flows and missions back into content that may have changed.

use throughline_schemas::Time;
use throughline_schemas::content::Owner;
use throughline_schemas::id::Kind;

use super::restore::{context, deferred};
use super::{Instance, Logic};
use crate::program::{Graph, Ix, State};
use crate::save::{self, Address, Finder};
use crate::{PlayerId, RunId};

impl Logic {
    pub(super) fn restore_machine(&mut self, saved: &save::Machine, finder: &mut Finder) -> Option<()> {
        let (program, owner) = (finder.program, saved.owner.map(PlayerId));
        let graph = Graph::new(saved.of.kind()?, finder.position(&saved.of)?)?;
        let machine = program.machines.get(graph);
        if owner.is_some() != (machine.owner == Owner::Player) {
            return finder.lose(format!("the {} has another owner now", saved.of));
        }
        let is_first = matches!(graph, Graph::Flow(_)) || self.instance(graph, owner).is_none();
        (is_first && owner.is_none_or(|owner| self.has_player(owner))).then_some(())?;
        let mut find = |kind| finder.position(&Address::new(kind, &saved.of.id, &saved.state)).map(Ix::new);
        let state = match graph {
            Graph::Quest(_) => find(Kind::Node)?,
            Graph::Flow(_) => find(Kind::FlowState)?,
            // A mission that has lost its seal is as far as it can now go.
            Graph::Mission(mission) => {
                machine.state(&saved.state).unwrap_or(program.machines.missions[mission].last_stage.into())
            }
        };

        let position = self.instantiate(graph, owner, context(&saved.context, &saved.of, finder));
        let replies = saved.replies.iter().filter_map(|(id, by)| Some((finder.find(id)?, by.map(PlayerId))));
        let mut instance = Instance {
            replies: replies.collect(),
            state,
            entered: saved.entered.clamp(Time::ZERO, self.now),
            counts: counts(saved, &machine.states[state], finder),
            completed: saved.completed,
            then: saved.then.as_ref().and_then(|(effects, context)| deferred(effects, context, finder)),
            playing: saved.playing.map(RunId),
            used: saved.used.iter().filter_map(|object| finder.find(object)).collect(),
            cloned: saved.cloned && matches!(graph, Graph::Mission(it) if program.machines.missions[it].room.is_some()),
            ..self.instances[position].clone()
        };
        instance.replies.sort();
        instance.used.sort();
        self.instances[position] = instance;
        self.set_wakes(program, position);
        Some(())
    }
}

fn counts(saved: &save::Machine, state: &State, finder: &mut Finder) -> Vec<u32> {
    let mut counts = vec![0; state.tasks.len()];
    for (id, count) in &saved.counts {
        // An objective has the id of its mission.
        let is_task = saved.of.kind() == Some(Kind::Quest);
        let address = if is_task { Address::new(Kind::Task, &saved.of.id, id) } else { saved.of.clone() };
        let today = finder.position(&address).map(|_| finder.follow(&address));
        if let Some(position) = today.and_then(|today| state.tasks.iter().position(|task| *task.id == today.id)) {
            counts[position] = state.tasks[position].needed().min(*count);
        }
    }
    counts
}
