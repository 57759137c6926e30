//! Counts signals and watched conditions for quests' tasks, and conditions for missions' objectives.

use std::mem;

use throughline_schemas::content::Signal;
use throughline_schemas::expression::Operator;

use super::{Instance, for_any_player, holds_for};
use crate::logic::{Context, Fault, Turn, audit, trace};
use crate::program::{Compiled, Expr, Graph, Guard, Ix, Measure, Watch};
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
        advance_task(turn, position, index, unit + u32::from(!reverted), player);
        has_counted = true;
    }
    show_new_tasks(turn, position, &active);
    has_counted
}

/// Sets a task's count, and if that completes it, queues its effects for that player.
fn advance_task(turn: &mut Turn, position: usize, index: usize, count: u32, player: Option<PlayerId>) {
    set_count(turn, position, index, count);
    let task = &turn.logic.machines.instances[position].at(turn.program).tasks[index];
    if count == task.needed()
        && let Some(block) = task.on_complete
    {
        turn.queue_block(block, Context { because: turn.logic.traced, ..Context::of(player) });
    }
}

fn show_new_tasks(turn: &mut Turn, position: usize, shown: &[usize]) {
    for index in turn.logic.machines.instances[position].active_tasks(turn.program) {
        if !shown.contains(&index) {
            show_task(turn, position, index);
        }
    }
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

/// Brings the counts that follow conditions up to date. Returns whether it stopped at a quest's task that has changed.
pub fn recount(turn: &mut Turn, position: usize) -> bool {
    let (graph, state) =
        (turn.logic.machines.instances[position].graph, turn.logic.machines.instances[position].at(turn.program));
    for (index, task) in state.tasks.iter().enumerate() {
        if task.parts.is_empty() {
            if follow_watch(turn, position, index).is_some() {
                return true;
            }
            continue;
        }
        let count = task.parts.iter().filter(|part| holds_for(turn, position, **part)).count() as u32;
        if count != turn.logic.machines.instances[position].counts[index] {
            turn.cause = Some(&state.cause);
            turn.because = task.parts.iter().filter_map(|part| trace::last_change(turn, graph, Some(*part))).max();
            set_count(turn, position, index, count);
        }
    }
    false
}

/// `None` unless the task's present stage watches something whose count has changed.
fn follow_watch(turn: &mut Turn, position: usize, index: usize) -> Option<()> {
    let (program, instance) = (turn.program, &turn.logic.machines.instances[position]);
    let (graph, owner, state, count) = (instance.graph, instance.owner, instance.at(program), instance.counts[index]);
    let (stage, within) = state.tasks[index].stage(count);
    let watch = stage.watch?;
    if !instance.is_active(program, index) || (within == stage.needed && !state.tasks[index].reopens) {
        return None;
    }
    // The party has as much as the player who has the most.
    let mut most = 0;
    for_any_player(turn, position, watch.guard, |turn, context| {
        most = most.max(measure(turn, watch, stage.needed, context));
        most == stage.needed
    });
    if most == within {
        return None;
    }
    let shown = turn.logic.machines.instances[position].active_tasks(program);
    (turn.because, turn.cause) = (trace::last_change(turn, graph, Some(watch.guard)), Some(&state.cause));
    advance_task(turn, position, index, count - within + most, owner.or(turn.actor));
    show_new_tasks(turn, position, &shown);
    Some(())
}

/// From 0 up to `needed`. What cannot be worked out is reported, and counts as 0.
fn measure(turn: &mut Turn, watch: Watch, needed: u32, context: &Context) -> u32 {
    let guard = &turn.program.guards[watch.guard];
    turn.cause = Some(&guard.cause);
    let count = audit::within(turn, &guard.access, |turn| count_of(turn, guard, watch.measure, needed, context));
    count.map_err(|fault| turn.report_fault(fault)).unwrap_or(0)
}

fn count_of(turn: &mut Turn, guard: &Guard, measure: Measure, needed: u32, context: &Context) -> Result<u32, Fault> {
    match (measure, &guard.expr) {
        (Measure::Amount, Expr::Binary(operator, sides)) => {
            let amount = turn.evaluate(&sides[0], context)?.as_number().unwrap_or(0.0);
            // 2.5 is more than 2, and so meets what is shown as 3.
            let whole = if *operator == Operator::Greater { amount.ceil() } else { amount.floor() };
            Ok(whole.clamp(0.0, needed.into()) as u32)
        }
        (Measure::Parts, Expr::All(parts)) => {
            parts.iter().try_fold(0, |sum, part| Ok(sum + u32::from(turn.evaluate(part, context)?.is_true())))
        }
        (_, whole) => Ok(turn.evaluate(whole, context)?.is_true().into()),
    }
}
