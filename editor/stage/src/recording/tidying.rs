//! Makes a game's raw inputs, of which there are several in every frame, into a playtest that can be read.

use std::collections::{BTreeSet, HashMap, HashSet};

use throughline_runtime::internal::Action;
use throughline_runtime::{Event, Output, PlayerId, Time, Value};
use throughline_schemas::command::{Command, OwnedCommand};
use throughline_schemas::content::{CommandText, Playtest, PlaytestStep};
use throughline_schemas::site::Site;

use super::{Content, Entry, Recorded, Recording};
use crate::run_playtest;

/// What a movement is of.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Mover {
    Player(PlayerId),
    Object(String),
}

fn action_of(entry: &Entry) -> Option<Action> {
    let Recorded::Command { command: OwnedCommand::Input(json), .. } = &entry.what else { return None };
    serde_json::from_str(json).ok()
}

fn mover(action: &Action) -> Option<Mover> {
    match action {
        Action::Walk { player, .. } => Some(Mover::Player(*player)),
        Action::Pose { object, .. } => Some(Mover::Object(object.to_string())),
        _ => None,
    }
}

fn moves_the_story(event: &Event) -> bool {
    match event {
        // A number may change in every frame.
        Event::Variable { value, .. } => !matches!(value, Value::Int(_) | Value::Number(_)),
        Event::Tag { .. } | Event::Item { .. } | Event::Door { .. } | Event::Section { .. } => true,
        Event::QuestNode { .. } | Event::QuestEnded { .. } | Event::MissionStage { .. } => true,
        Event::Arrived { .. } | Event::BoardWon { .. } | Event::Ending { .. } => true,
        _ => false,
    }
}

/// The stage refuses none of a game's steps, so without expectations its playtest could not fail.
fn expecting(steps: Vec<PlaytestStep>, mut clock: Time, log: &[Output]) -> Vec<PlaytestStep> {
    let mut said = HashSet::new();
    let news = log.iter().filter(|it| moves_the_story(&it.event)).map(|it| (it.time, it.event.to_string()));
    let mut news = news.filter(|(_, says)| said.insert(says.clone())).peekable();
    let expect = |(_, says)| PlaytestStep::ExpectOutput { says, times: 1 };
    let mut all = Vec::new();
    for step in steps {
        if let PlaytestStep::Do(line) = &step
            && let Ok(Command::Wait(time)) = Command::parse(&line.0)
        {
            all.extend(std::iter::from_fn(|| news.next_if(|(at, _)| *at <= clock)).map(expect));
            clock += time;
        }
        all.push(step);
    }
    all.extend(news.map(expect));
    all
}

impl Recording {
    /// The tidy form is taken only if it comes to the same log as the raw one does. Either expects what the story did.
    pub(super) fn tidied(&self, raw: Playtest) -> Playtest {
        let Content { project, program, worlds } = &self.content;
        let log = |playtest: &Playtest| {
            // Its conditions are compiled only once it is in the project.
            let steps = playtest.steps.iter().filter(|step| matches!(step, PlaytestStep::Do(_))).cloned().collect();
            let playtest = Playtest { steps, ..playtest.clone() };
            run_playtest(project, program, worlds, &Site::of(&"".into()), &playtest).outputs
        };
        let words = |log: &[Output]| Vec::from_iter(log.iter().map(|it| (it.time, it.event.to_string())));
        let tidy = Playtest { steps: self.tidy_steps(), ..raw.clone() };
        let told = log(&raw);
        let playtest = if words(&log(&tidy)) == words(&told) { tidy } else { raw };
        Playtest { steps: expecting(playtest.steps, self.first_moment(), &told), ..playtest }
    }

    fn tidy_steps(&self) -> Vec<PlaytestStep> {
        let entries = Vec::from_iter(self.kept_entries().map(|entry| (entry, action_of(entry))));
        let others = entries.iter().filter(|(_, action)| action.as_ref().and_then(mover).is_none());
        let eventful =
            BTreeSet::from_iter(self.log.iter().map(|it| it.time).chain(others.map(|(entry, _)| entry.time)));

        // A movement counts only if something happens between it and the next, or as either is made.
        let (mut next, mut counts) = (HashMap::new(), vec![true; entries.len()]);
        for (position, (entry, action)) in entries.iter().enumerate().rev() {
            if let Some(until) = action.as_ref().and_then(mover).and_then(|it| next.insert(it, entry.time)) {
                counts[position] = eventful.range(entry.time..=until).next().is_some();
            }
        }

        let step = |command: OwnedCommand| PlaytestStep::Do(CommandText(command.to_string()));
        let (mut steps, mut clock, mut skipped) = (Vec::new(), self.first_moment(), HashMap::new());
        let mut current = self.save.as_ref().and_then(|save| save.players().first().copied());
        for ((entry, action), counts) in entries.into_iter().zip(counts) {
            let has_jumped = action.as_ref().and_then(mover).and_then(|it| skipped.insert(it, !counts)) == Some(true);
            if !counts {
                continue;
            }
            Self::wait(&mut steps, &mut clock, entry.time);
            match (action.as_ref().and_then(|it| self.in_words(it, has_jumped)), &entry.what) {
                (Some((player, command)), _) => {
                    steps.extend(
                        player
                            .filter(|it| current.replace(*it).is_some_and(|old| old != *it))
                            .map(|it| step(OwnedCommand::As(it.0))),
                    );
                    steps.push(step(command));
                }
                (None, Recorded::Command { command, .. }) => steps.push(step(command.clone())),
                (None, Recorded::Expect(expectation)) => steps.push(expectation.clone()),
                (None, Recorded::Reload(_) | Recorded::Resume(_)) => {}
            }
        }
        Self::wait(&mut steps, &mut clock, self.now());
        steps
    }

    /// The ordinary command for an input, with the player who must be the current one. Renaming follows those.
    fn in_words(&self, action: &Action, has_jumped: bool) -> Option<(Option<PlayerId>, OwnedCommand)> {
        let feet = |middle| self.stage.feet_below(middle).into();
        Some(match action.clone() {
            Action::Walk { player, to } if has_jumped => (Some(player), OwnedCommand::Teleport(feet(to))),
            Action::Walk { player, to } => (Some(player), OwnedCommand::Walk(feet(to))),
            Action::Teleport { player, to, level: None } => (Some(player), OwnedCommand::Teleport(feet(to))),
            Action::Click { player, object } => (Some(player), OwnedCommand::Click(object.to_string())),
            Action::Push { player, object } => (Some(player), OwnedCommand::Push(object.to_string())),
            Action::UseOn { player, object } => (Some(player), OwnedCommand::Use(object.to_string())),
            Action::Grab { player, object, at } => {
                (Some(player), OwnedCommand::Grab { object: object.to_string(), at: Some(at) })
            }
            Action::Release { player } => (Some(player), OwnedCommand::Release),
            Action::Throw { player } => (Some(player), OwnedCommand::Throw),
            Action::Next { by } => (by, OwnedCommand::Next),
            Action::Choose { position, by } => (by, OwnedCommand::Choose(position + 1)),
            Action::Talk { section, by: by @ Some(_) } => (by, OwnedCommand::Talk(section.to_string())),
            Action::Signal { signal, by: by @ Some(_) } => (by, OwnedCommand::Signal(signal.to_string())),
            Action::Reply { reply, by: by @ Some(_) } => (by, OwnedCommand::Reply(reply.to_string())),
            Action::Connect { a, b, by: by @ Some(_) } => {
                (by, OwnedCommand::Connect(a.to_string(), b.to_string(), true))
            }
            _ => return None,
        })
    }

    pub(super) fn first_moment(&self) -> Time {
        self.save.as_ref().map_or(Time::ZERO, |save| save.now())
    }
}
