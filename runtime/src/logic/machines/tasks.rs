//! Counts signals for quests' tasks, and conditions for missions' objectives.

use std::mem;

use throughline_schemas::content::Signal;

use super::{Instance, holds_for};
use crate::logic::{Context, Turn, trace};
use crate::program::{Compiled, Graph, Ix};
use crate::{Event, PlayerId};

impl Instance {
    pub(super) fn is_complete(&self, program: &Compiled, task: usize) -> bool {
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

    pub(super) fn listens_for(&self, program: &Compiled, signal: Ix<Signal>, player: Option<PlayerId>) -> bool {
        let mut stages = self.at(program).tasks.iter().flat_map(|task| &task.stages);
        self.owner.zip(player).is_none_or(|(owner, player)| owner == player)
            && stages.any(|it| it.signal == Some(signal))
    }

    fn active_tasks(&self, program: &Compiled) -> Vec<usize> {
        (0..self.counts.len()).filter(|task| self.is_active(program, *task)).collect()
    }
}

pub fn show_tasks(turn: &mut Turn, position: usize) {
    for task in turn.logic.machines.instances[position].active_tasks(turn.program) {
        show_task(turn, position, task);
    }
}

fn show_task(turn: &mut Turn, position: usize, index: usize) {
    let instance = &turn.logic.machines.instances[position];
    let (id, task) = (turn.program.machines.get(instance.graph).id.clone(), &instance.at(turn.program).tasks[index]);
    let (stage, count) = task.stage(instance.counts[index]);
    let (text, needed, player) = (stage.text.clone(), stage.needed, instance.owner);
    let event = match instance.graph {
        Graph::Mission(_) => Event::Objective { mission: id, text, count, needed, player },
        _ => Event::Task { quest: id, task: task.id.clone(), text, count, needed, player },
    };
    turn.emit_to(instance.audience(), event);
}

fn set_count(turn: &mut Turn, position: usize, task: usize, count: u32) {
    turn.logic.machines.instances[position].counts[task] = count;
    show_task(turn, position, task);
    turn.note_change(turn.logic.machines.instances[position].graph.resource());
}

/// A signal counts only for the tasks that are active now. Returns whether it counted for any.
pub(super) fn count_signal(
    turn: &mut Turn,
    position: usize,
    signal: Ix<Signal>,
    reverted: bool,
    player: Option<PlayerId>,
) -> bool {
    let instance = &turn.logic.machines.instances[position];
    let (tasks, active) = (&instance.at(turn.program).tasks, instance.active_tasks(turn.program));
    let mut has_counted = false;
    for &index in &active {
        let (task, count) = (&tasks[index], turn.logic.machines.instances[position].counts[index]);
        // The count that this signal would add, or the last one, which it would take back.
        let unit = if reverted { count.checked_sub(1) } else { (count < task.needed()).then_some(count) };
        let Some(unit) = unit.filter(|unit| task.stage(*unit).0.signal == Some(signal)) else { continue };
        let next = unit + u32::from(!reverted);
        set_count(turn, position, index, next);
        has_counted = true;
        if next == task.needed()
            && let Some(block) = task.on_complete
        {
            turn.queue_block(block, Context { because: turn.logic.traced, ..Context::of(player) });
        }
    }
    for index in turn.logic.machines.instances[position].active_tasks(turn.program) {
        if !active.contains(&index) {
            show_task(turn, position, index);
        }
    }
    has_counted
}

/// Shows the tasks that a restored quest has found complete, and applies their effects.
pub fn complete_found(turn: &mut Turn) {
    for position in 0..turn.logic.machines.instances.len() {
        let instance = &mut turn.logic.machines.instances[position];
        let (found, state, owner) =
            (mem::take(&mut instance.found_complete), instance.at(turn.program), instance.owner);
        if found.is_empty() {
            continue;
        }
        turn.cause = Some(&state.cause);
        show_tasks(turn, position);
        let player = owner.or(turn.logic.players().next());
        for block in found.into_iter().filter_map(|task| state.tasks[task].on_complete) {
            turn.queue_block(block, Context { because: turn.logic.traced, ..Context::of(player) });
        }
    }
}

/// Brings an objective's counter up to date.
pub fn recount(turn: &mut Turn, position: usize) {
    let (graph, state) =
        (turn.logic.machines.instances[position].graph, turn.logic.machines.instances[position].at(turn.program));
    for (index, task) in state.tasks.iter().enumerate().filter(|(_, task)| !task.parts.is_empty()) {
        let count = task.parts.iter().filter(|part| holds_for(turn, position, **part)).count() as u32;
        if count != turn.logic.machines.instances[position].counts[index] {
            turn.cause = Some(&state.cause);
            turn.because = task.parts.iter().filter_map(|part| trace::last_change(turn, graph, Some(*part))).max();
            set_count(turn, position, index, count);
        }
    }
}
