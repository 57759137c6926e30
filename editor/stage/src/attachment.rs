//! The editor's hold on a running game: it keeps a recording in step with that, and passes on edits and orders.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use throughline_link::internal::{Heard, Order, Remote, Report, checksum};
use throughline_runtime::internal::{Step, compile_translated};
use throughline_runtime::{Program, Project, Save, Time};
use throughline_schemas::command::Command;
use throughline_world::Worlds;

use crate::Recording;
use crate::recording::Content;

/// A long backlog is worked off over several frames.
const LONGEST_UPDATE: Duration = Duration::from_millis(30);

pub struct Attachment {
    remote: Remote,
    /// What the game has been sent, from the version that it is known to have on.
    versions: VecDeque<Version>,
    /// The game's.
    language: String,
    /// What the game has told, and the recording has yet to follow.
    backlog: VecDeque<Told>,
    /// The recording no longer shows the game, so all is passed over until a save comes.
    awaited: Option<Awaited>,
    is_holding: bool,
    /// Why the game is gone, once it is.
    ended: Option<String>,
}

struct Version {
    number: u64,
    content: Content,
}

enum Told {
    Step(Step),
    Checksum(u32),
    Save { version: u64, language: String, save: String },
}

#[derive(Clone, Copy, PartialEq)]
enum Awaited {
    /// Of the moment that the recording is at, or of one soon after.
    SameRun,
    OtherRun,
}

/// What came of an update.
#[derive(Default)]
pub struct Update {
    /// The log entry that met a breakpoint. The rest waits for the next update.
    pub met: Option<usize>,
    /// The game is at a moment that does not follow from the recording, so this is to take its place.
    pub recording: Option<Recording>,
    pub notes: Vec<String>,
}

impl Attachment {
    /// It keeps calling until a game answers. `wake` is called whenever there is something to update.
    pub fn call(address: &str, code: &str, project: &Project, wake: impl Fn() + Send + 'static) -> Self {
        let name = project.manifest().map_or("", |manifest| &manifest.name);
        Self {
            remote: Remote::call(address, code, name, wake),
            versions: VecDeque::new(),
            language: project.language().into(),
            backlog: VecDeque::new(),
            awaited: None,
            is_holding: false,
            ended: None,
        }
    }

    pub fn ended(&self) -> Option<&str> {
        self.ended.as_deref()
    }

    /// Sends content that has no errors. The recording gets it when the game has.
    pub fn edit(&mut self, project: &Project, program: &Program, worlds: &Worlds) {
        let number = self.versions.back().map_or(1, |last| last.number + 1);
        if self.versions.back().is_none_or(|last| !std::ptr::eq(last.content.program.compiled(), program.compiled())) {
            self.remote.send_content(number, project);
            self.versions.push_back(Version { number, content: Content::new(project, program, worlds) });
        }
    }

    /// Pauses the game, or lets it go on from where the recording is.
    pub fn hold(&mut self, recording: &Recording, holds: bool) {
        if std::mem::replace(&mut self.is_holding, holds) != holds {
            if !holds {
                self.branch(recording);
            }
            self.remote.send(Order::Allow(holds.then_some(Time::ZERO)));
        }
    }

    /// Lets a paused game go on for a moment.
    pub fn step(&mut self, recording: &Recording, time: Time) {
        self.branch(recording);
        self.is_holding = true;
        self.remote.send(Order::Allow(Some(time)));
    }

    /// Has the game do what a command would.
    pub fn order(&mut self, recording: &Recording, command: &Command) -> Result<(), String> {
        if self.ended.is_some() {
            return Err("the game is no longer attached".into());
        }
        let inputs = recording.stage().inputs_of(command)?;
        self.branch(recording);
        inputs.into_iter().for_each(|input| self.remote.send(Order::Input(input)));
        Ok(())
    }

    /// Puts the game in another state, with the numbers that its own players have.
    pub fn send_to(&mut self, recording: &Recording, save: Save) {
        let players = Vec::from_iter(recording.stage().players().map(|(player, _)| player));
        self.restore(&save.renumbered(&players), Awaited::OtherRun);
    }

    /// A run that was rewound goes on from there, and so must the game.
    fn branch(&mut self, recording: &Recording) {
        if recording.is_rewound() && self.awaited.is_none() {
            self.restore(&recording.stage().session().save(), Awaited::SameRun);
        }
    }

    fn restore(&mut self, save: &Save, awaited: Awaited) {
        self.remote.send(Order::Restore(save.to_string()));
        self.backlog.clear();
        self.awaited = Some(awaited);
    }

    /// Follows the game as far as it has told, unless the recording is rewound or `is_halted` at a breakpoint.
    pub fn update(&mut self, mut recording: Option<&mut Recording>, is_halted: bool) -> Update {
        let (mut update, begun) = (Update::default(), Instant::now());
        self.listen(&mut update.notes);
        if self.awaited.is_none() && (is_halted || recording.as_ref().is_some_and(|it| it.is_rewound())) {
            return update;
        }
        while update.met.is_none() && update.recording.is_none() && begun.elapsed() < LONGEST_UPDATE {
            let Some(told) = self.backlog.pop_front() else { break };
            if let Err(reason) = self.follow(told, recording.as_deref_mut(), &mut update) {
                self.backlog.clear();
                self.ended = Some(reason);
                self.remote.hang_up();
            }
        }
        update
    }

    /// Whether the game has told more than the recording has followed.
    pub fn is_behind(&self) -> bool {
        !self.backlog.is_empty()
    }

    fn listen(&mut self, notes: &mut Vec<String>) {
        while let Some(heard) = self.remote.next() {
            match heard {
                Heard::Report(Report::Steps { steps, checksum }) => {
                    self.backlog.extend(steps.into_iter().map(Told::Step).chain(checksum.map(Told::Checksum)));
                }
                Heard::Report(Report::Save { version, language, save }) => {
                    self.backlog.push_back(Told::Save { version, language, save });
                }
                Heard::Report(Report::Note(note)) => notes.push(note),
                Heard::Report(Report::Welcome) => {}
                Heard::Report(Report::Refused(reason)) | Heard::Ended(reason) => _ = self.ended.get_or_insert(reason),
            }
        }
    }

    fn follow(&mut self, told: Told, recording: Option<&mut Recording>, update: &mut Update) -> Result<(), String> {
        match (told, recording) {
            (Told::Save { version, language, save }, recording) => {
                let save: Save = save.parse().map_err(|error| format!("what it sent cannot be read: {error}"))?;
                self.language = language;
                let (awaited, content) = (self.awaited.take(), self.content(version)?);
                match recording {
                    Some(recording) if save.now() == recording.now() && awaited != Some(Awaited::OtherRun) => {
                        recording.resume(save);
                    }
                    recording => {
                        if recording.is_some() && awaited.is_none() {
                            update.notes.push("the game has loaded another state, so the run begins anew".into());
                        }
                        update.recording = Some(Recording::of_a_game(content, save));
                    }
                }
            }
            (_, None) => {}
            // The log goes on up to the save that was asked for, which is then of this same run.
            (Told::Checksum(_), _) if self.awaited.is_some() => {}
            (Told::Step(_), Some(recording)) if self.awaited == Some(Awaited::OtherRun) || recording.is_rewound() => {}
            (Told::Checksum(theirs), Some(recording)) => {
                if checksum(recording.stage().session()) != theirs {
                    self.remote.send(Order::AskForSave);
                    self.awaited = Some(Awaited::SameRun);
                }
            }
            (Told::Step(Step::Reload(version)), Some(recording)) => recording.follow_reload(self.content(version)?),
            (Told::Step(step), Some(recording)) => {
                let left;
                (update.met, left) = recording.follow(&step);
                if left > Time::ZERO {
                    self.backlog.push_front(Told::Step(Step::Advance(left)));
                }
            }
        }
        Ok(())
    }

    /// A version as the game has it, in its language. Older ones are forgotten.
    fn content(&mut self, number: u64) -> Result<Content, String> {
        let position = self.versions.iter().position(|it| it.number == number);
        self.versions.drain(..position.ok_or("it names content that it was never sent")?);
        let content @ Content { project, worlds, .. } = &self.versions[0].content;
        Ok(match project.translation(&self.language)? {
            None => content.clone(),
            translation => {
                let (project, (program, _)) = compile_translated(project, translation);
                Content { project, program, worlds: worlds.clone() }
            }
        })
    }
}
