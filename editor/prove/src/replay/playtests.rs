//! Writes a replay down as a playtest, in as few commands as come to the same.

use throughline_runtime::Event;
use throughline_runtime::internal::Compiled;
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{CommandText, Playtest, PlaytestStep};

use super::{Act, Replay, is_a_pin};
use crate::game::Likeness;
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
        let commands = with_waits_joined(self.commands(acts));
        let steps = commands.iter().map(|command| PlaytestStep::Do(CommandText(command.to_string()))).collect();
        Playtest { seed: self.seed, paced: self.paced, steps, ..Playtest::default() }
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

fn with_waits_joined(mut commands: Vec<OwnedCommand>) -> Vec<OwnedCommand> {
    commands.dedup_by(|later, earlier| match (later, earlier) {
        (OwnedCommand::Wait(more), OwnedCommand::Wait(time)) => {
            *time += *more;
            true
        }
        _ => false,
    });
    commands
}
