//! Writes a replay down as a playtest, in as few commands as come to the same.

use rustc_hash::FxHashSet;
use throughline_runtime::Event;
use throughline_runtime::internal::Compiled;
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{CommandText, Playtest, PlaytestStep};

use super::{Act, Replay, is_a_pin};
use crate::game::Likeness;
use crate::milestone::Milestone;
use crate::model::Model;
use crate::report::WIN;
use crate::search::Goal;

impl Replay {
    fn commands(&self, acts: usize) -> Vec<OwnedCommand> {
        self.acts[..acts].iter().flat_map(|act| act.commands.iter().cloned()).collect()
    }

    /// Whether its conversations run on by themselves.
    pub fn runs_on(&self) -> bool {
        !self.commands(self.acts.len()).contains(&OwnedCommand::Next)
    }

    /// Less the commands that only made the stage wait for the search, where it comes to the same without them.
    pub fn plainest(&self, model: &mut Model) -> Self {
        let Some(end) = self.state(model) else { return self.clone() };
        let sorts: [fn(&OwnedCommand) -> bool; 4] = [
            |it| matches!(it, OwnedCommand::Pace(_) | OwnedCommand::Busy(_) | OwnedCommand::Next),
            |it| matches!(it, OwnedCommand::Busy(_)),
            |it| matches!(it, OwnedCommand::Pace(_)),
            |it| matches!(it, OwnedCommand::Stall(_)),
        ];
        let mut plainest = self.clone();
        for is_dropped in sorts {
            let commands = plainest.commands(plainest.acts.len());
            if commands.iter().any(is_dropped) {
                let act = Act { commands: without(&commands, is_dropped), ..Act::default() };
                let paced = plainest.paced && !is_dropped(&OwnedCommand::Pace(true));
                let plainer = self.of_acts(model.game.analysis, paced, [act].into_iter());
                plainest = plainer.filter(|it| it.likeness(model, &end) == Likeness::Same).unwrap_or(plainest);
            }
        }
        plainest
    }

    /// Its first acts, as they are.
    pub fn playtest(&self, acts: usize) -> Playtest {
        let steps = steps_for(self.commands(acts));
        Playtest { seed: self.seed, paced: self.paced, steps, ..Playtest::default() }
    }

    /// Takes out of `wanted` all that it comes to, and stops after the last of that. On the way, it expects the log to
    /// tell of each ending, node, section and volume.
    pub fn touring(&self, wanted: &mut FxHashSet<Milestone>) -> Playtest {
        let (mut steps, mut commands, mut read) = (Vec::new(), Vec::new(), 0);
        for act in &self.acts {
            commands.extend(act.commands.iter().cloned());
            let events = self.log[read.min(act.logged)..act.logged].iter().map(|output| &output.event);
            let new = Vec::from_iter(events.filter(|event| Milestone::of(event).is_some_and(|it| wanted.remove(&it))));
            read = act.logged;
            if !new.is_empty() {
                steps.extend(steps_for(std::mem::take(&mut commands)));
            }
            let told = new
                .into_iter()
                .filter(|it| !matches!(it, Event::Hook { .. } | Event::Line { .. } | Event::Chose { .. }));
            steps.extend(told.map(|event| PlaytestStep::ExpectOutput { says: event.to_string(), times: 1 }));
        }
        Playtest { steps, ..self.playtest(0) }
    }

    /// For a play that has come to a goal. It expects the log to say so.
    pub fn winning(&self, program: &Compiled, goal: &Goal) -> Playtest {
        let is_the_goal = |event: &&Event| match (goal, event) {
            (Goal::Win | Goal::Ending(_), Event::Ending { .. }) | (Goal::Close, Event::DialogueEnd { .. }) => true,
            (Goal::Finish(graphs), Event::QuestEnded { quest, .. }) => {
                graphs.iter().any(|it| program.machines.get(*it).id == *quest)
            }
            _ => false,
        };
        let subject = if *goal == Goal::Win { "the game".into() } else { goal.subject(program) };
        let mut playtest = self.playtest(self.acts.len());
        let last = self.log.iter().map(|output| &output.event).rfind(is_the_goal);
        playtest.steps.extend(last.map(|event| PlaytestStep::ExpectOutput { says: event.to_string(), times: 1 }));
        Playtest { id: "winning_play".into(), notes: format!("{WIN} {subject}."), ..playtest }
    }
}

/// What was pinned for a command that is dropped is pinned for the one before, in which it then comes up.
fn without(commands: &[OwnedCommand], is_dropped: fn(&OwnedCommand) -> bool) -> Vec<OwnedCommand> {
    let (mut kept, mut pins) = (Vec::new(), Vec::new());
    for command in commands {
        if is_a_pin(command) {
            pins.push(command.clone());
        } else if is_dropped(command) {
            let last =
                kept.iter().rposition(|it| !is_a_pin(it) && !matches!(it, OwnedCommand::As(_))).unwrap_or(kept.len());
            kept.splice(last..last, pins.drain(..));
        } else {
            kept.extend(pins.drain(..).chain([command.clone()]));
        }
    }
    kept
}

/// With its waits joined.
fn steps_for(mut commands: Vec<OwnedCommand>) -> Vec<PlaytestStep> {
    commands.dedup_by(|later, earlier| match (later, earlier) {
        (OwnedCommand::Wait(more), OwnedCommand::Wait(time)) => {
            *time += *more;
            true
        }
        _ => false,
    });
    commands.iter().map(|command| PlaytestStep::Do(CommandText(command.to_string()))).collect()
}
