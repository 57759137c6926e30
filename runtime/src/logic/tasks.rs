//! Counts signals for quests' tasks, and conditions for missions' objectives.

use std::mem;

use throughline_schemas::content::Signal;

use super::{Context, Instance, Turn};
use crate::program::{Compiled, Graph, Ix};
use crate::{Event, PlayerId};

impl Instance {
    fn is_complete(&self, program: &Compiled, task: usize) -> bool {
        self.counts[task] >= self.at(program).tasks[task].needed()
    }

    /// Whether a task shows and counts.
    pub fn is_active(&self, program: &Compiled, task: usize) -> bool {
        let state = self.at(program);
        state.ends.is_none() && state.tasks[task].depends_on.iter().all(|other| self.is_complete(program, *other))
    }

    pub fn is_done(&self, program: &Compiled) -> bool {
        let mut tasks = self.at(program).tasks.iter().enumerate();
        tasks.all(|(position, task)| task.optional || self.is_complete(program, position))
    }

    /// How many tasks are complete, in this state and in those before it.
    pub fn progress(&self, program: &Compiled) -> u32 {
        let here = (0..self.counts.len()).filter(|task| self.is_complete(program, *task)).count();
        self.completed.saturating_add(here as u32)
    }

    fn active_tasks(&self, program: &Compiled) -> Vec<usize> {
        (0..self.counts.len()).filter(|task| self.is_active(program, *task)).collect()
    }
}

impl Turn<'_> {
    pub(super) fn show_tasks(&mut self, position: usize) {
        for task in self.logic.instances[position].active_tasks(self.program) {
            self.show_task(position, task);
        }
    }

    fn show_task(&mut self, position: usize, index: usize) {
        let instance = &self.logic.instances[position];
        let (id, task) =
            (self.program.machines.get(instance.graph).id.clone(), &instance.at(self.program).tasks[index]);
        let (stage, count) = task.stage(instance.counts[index]);
        let (text, needed, player) = (stage.text.clone(), stage.needed, instance.owner);
        let event = match instance.graph {
            Graph::Mission(_) => Event::Objective { mission: id, text, count, needed, player },
            _ => Event::Task { quest: id, task: task.id.clone(), text, count, needed, player },
        };
        self.emit_to(instance.audience(), event);
    }

    fn set_count(&mut self, position: usize, task: usize, count: u32) {
        self.logic.instances[position].counts[task] = count;
        self.show_task(position, task);
        self.note_change(self.logic.instances[position].graph.resource());
    }

    /// Counts at once, and transitions wait their turn, so a signal counts only for the tasks that are active now.
    /// One that no player is behind counts for every player's own quests.
    pub fn signal(&mut self, signal: Ix<Signal>, reverted: bool, player: Option<PlayerId>) {
        self.actor = player.or(self.actor);
        self.emit(Event::Signal { signal: self.program.id(signal), reverted });
        let outer = mem::replace(&mut self.because, self.logic.traced);
        for position in 0..self.logic.instances.len() {
            let instance = &self.logic.instances[position];
            let stages = instance.at(self.program).tasks.iter().flat_map(|task| &task.stages);
            let concerns_it = instance.owner.zip(player).is_none_or(|(owner, player)| owner == player);
            if concerns_it && stages.into_iter().any(|stage| stage.signal == Some(signal)) {
                self.count(position, signal, reverted, instance.owner.or(player));
            }
        }
        self.because = outer;
    }

    fn count(&mut self, position: usize, signal: Ix<Signal>, reverted: bool, player: Option<PlayerId>) {
        let instance = &self.logic.instances[position];
        let (tasks, active) = (&instance.at(self.program).tasks, instance.active_tasks(self.program));
        for &index in &active {
            let (task, count) = (&tasks[index], self.logic.instances[position].counts[index]);
            // The count that this signal would add, or the last one, which it would take back.
            let unit = if reverted { count.checked_sub(1) } else { Some(count).filter(|_| count < task.needed()) };
            let Some(unit) = unit.filter(|unit| task.stage(*unit).0.signal == Some(signal)) else { continue };
            let next = unit + u32::from(!reverted);
            self.set_count(position, index, next);
            if let Some(block) = task.on_complete.filter(|_| next == task.needed()) {
                self.queue_block(block, Context { because: self.logic.traced, ..Context::of(player) });
            }
        }
        for index in self.logic.instances[position].active_tasks(self.program) {
            if !active.contains(&index) {
                self.show_task(position, index);
            }
        }
    }

    /// Brings an objective's counter up to date.
    pub(super) fn recount(&mut self, position: usize) {
        let (graph, state) = (self.logic.instances[position].graph, self.logic.instances[position].at(self.program));
        for (index, task) in state.tasks.iter().enumerate().filter(|(_, task)| !task.parts.is_empty()) {
            let count = task.parts.iter().filter(|part| self.holds_for(position, **part)).count() as u32;
            if count != self.logic.instances[position].counts[index] {
                self.cause = Some(&state.cause);
                self.because = task.parts.iter().filter_map(|part| self.last_change(graph, Some(*part))).max();
                self.set_count(position, index, count);
            }
        }
    }
}
