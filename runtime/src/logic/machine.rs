//! Runs quests: counts signals for their tasks, and takes their transitions.

use throughline_schemas::content::{Node, Outcome, Quest, Signal};

use super::{Context, Turn};
use crate::program::{Ix, Resource, State, Transition};
use crate::{Event, PlayerId};

#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct QuestState {
    /// `None` until the quest starts. An ended quest stays at its end node.
    pub node: Option<Ix<Node>>,
    /// For each of that node's tasks.
    pub counts: Vec<u32>,
}

impl<'a> Turn<'a> {
    pub(super) fn start_quest(&mut self, quest: Ix<Quest>) {
        if let (None, Some(start)) = (self.logic.quests[quest].node, self.program.quests[quest].start) {
            self.enter(quest, start);
        }
    }

    fn active(&self, quest: Ix<Quest>) -> Option<&'a State> {
        Some(&self.program.quests[quest].states[self.logic.quests[quest].node?]).filter(|state| state.ends.is_none())
    }

    fn enter(&mut self, quest: Ix<Quest>, node: Ix<Node>) {
        let machine = &self.program.quests[quest];
        let state = &machine.states[node];
        let outer = self.cause.replace(&state.cause);
        self.logic.quests[quest] = QuestState { node: Some(node), counts: vec![0; state.tasks.len()] };
        self.emit(Event::QuestNode { quest: machine.id.clone(), node: state.id.clone() });
        let because = std::mem::replace(&mut self.because, self.logic.traced);
        self.note_change(Resource::Quest(quest));
        match state.ends {
            Some(outcome) => {
                self.emit(Event::QuestEnded { quest: machine.id.clone(), success: outcome == Outcome::Success });
            }
            None => (0..state.tasks.len()).for_each(|task| self.show_task(quest, state, task)),
        }
        self.queue_block(state.on_enter, Context { because: self.because, ..Context::of(self.actor) });
        (self.cause, self.because) = (outer, because);
    }

    fn show_task(&mut self, quest: Ix<Quest>, state: &State, position: usize) {
        let (task, count) = (&state.tasks[position], self.logic.quests[quest].counts[position]);
        let quest = self.program.quests[quest].id.clone();
        self.emit(Event::Task { quest, task: task.id.clone(), text: task.text.clone(), count, needed: task.needed });
    }

    /// Counts at once, and transitions wait their turn, so a signal counts only for the tasks that are active now.
    pub fn signal(&mut self, signal: Ix<Signal>, reverted: bool, player: Option<PlayerId>) {
        self.actor = player.or(self.actor);
        self.emit(Event::Signal { signal: self.program.id(signal), reverted });
        let outer = std::mem::replace(&mut self.because, self.logic.traced);
        for (quest, _) in self.program.quests.iter() {
            let Some(state) = self.active(quest) else { continue };
            for (position, task) in state.tasks.iter().enumerate().filter(|(_, task)| task.signal == Some(signal)) {
                let count = &mut self.logic.quests[quest].counts[position];
                let next = if reverted { count.saturating_sub(1) } else { count.saturating_add(1).min(task.needed) };
                if std::mem::replace(count, next) != next {
                    self.show_task(quest, state, position);
                    self.note_change(Resource::Quest(quest));
                    if next == task.needed {
                        self.queue_block(
                            task.on_complete,
                            Context { because: self.logic.traced, ..Context::of(player) },
                        );
                    }
                }
            }
        }
        self.because = outer;
    }

    /// Takes the first transition that is open, in the order of quests and then as written.
    pub(super) fn take_transition(&mut self) -> bool {
        for (quest, _) in self.program.quests.iter() {
            let Some(state) = self.active(quest) else { continue };
            let mut progress = state.tasks.iter().zip(&self.logic.quests[quest].counts);
            let done = progress.all(|(task, count)| task.optional || *count >= task.needed);
            if let Some(transition) = state.transitions.iter().find(|it| (done || it.interrupt) && self.is_open(it)) {
                self.because = self.last_change(quest, transition.guard);
                self.enter(quest, transition.to);
                return true;
            }
        }
        false
    }

    /// A guard about a player holds if it does for any of them, and the quest then goes on for that player.
    fn is_open(&mut self, transition: &Transition) -> bool {
        let Some(guard) = transition.guard else { return true };
        if !self.program.guards[guard].access.needs_player {
            return self.holds(guard, &Context::default());
        }
        (0..self.logic.players.len()).any(|seat| {
            let player = Some(self.logic.players[seat].id);
            let holds = self.holds(guard, &Context::of(player));
            if holds {
                self.actor = player;
            }
            holds
        })
    }
}
