//! The preview's run: a stage that remembers what was done to it, and so can go back in time and become a playtest.

mod asking;
mod export;
mod following;
mod log;
mod rewind;
mod tidying;

use glam::Vec3;
use throughline_runtime::{Output, PlayerId, Program, Project, Save, Time};
use throughline_schemas::command::{Command, OwnedCommand};
use throughline_schemas::content::{Playtest, PlaytestStep};
use throughline_world::Worlds;

pub use self::asking::Asked;
pub use self::log::Breakpoint;
use self::rewind::Snapshot;
use crate::Stage;

#[derive(Debug)]
pub struct Recording {
    stage: Stage,
    seed: u32,
    start: Option<Vec3>,
    paced: bool,
    /// What it began at, if not the game's beginning.
    save: Option<Save>,
    /// In the order of their times.
    entries: Vec<Entry>,
    /// How many of them lie in the past. The rest are there again after a rewind, until the run goes on otherwise.
    played: usize,
    /// The latest time that the run has reached.
    end: Time,
    log: Vec<Output>,
    /// In the order of their times. The first is as far back as the run can be rewound.
    snapshots: Vec<Snapshot>,
    /// The newest content. After a rewind the stage may have an older one.
    content: Content,
    notes: Vec<String>,
    pub breakpoints: Vec<Breakpoint>,
    /// It waits for an answer where a function has no stand-in. Otherwise that is an error in the log.
    pub asks: bool,
    asked: Option<Asked>,
}

#[derive(Clone, Debug)]
pub(crate) struct Content {
    pub project: Project,
    pub program: Program,
    pub worlds: Worlds,
}

impl Content {
    pub fn new(project: &Project, program: &Program, worlds: &Worlds) -> Self {
        Self { project: project.clone(), program: program.clone(), worlds: worlds.clone() }
    }

    /// Returns what the stage had to drop.
    fn load_into(&self, stage: &mut Stage) -> Vec<String> {
        stage.reload(&self.project, &self.program, &self.worlds, &mut ())
    }
}

#[derive(Debug)]
struct Entry {
    time: Time,
    what: Recorded,
}

#[derive(Debug)]
enum Recorded {
    Command {
        command: OwnedCommand,
        walk: Walk,
    },
    Expect(PlaytestStep),
    /// A game's own account of this moment.
    Resume(Save),
    /// `None` once it is too long ago to be rewound to.
    Reload(Option<Box<Reload>>),
}

#[derive(Debug)]
struct Reload {
    content: Content,
    /// The run just before it, which is where rewinding ends once the earlier ones are forgotten.
    before: Snapshot,
}

/// What became of the walk that a command began.
#[derive(Clone, Copy, Debug)]
enum Walk {
    None,
    /// It had not ended well by the time of the next entry.
    Open(PlayerId),
    Done(Time),
}

impl Recording {
    /// Starts a game with the fewest players, at the spawn points or else at `start`.
    pub fn new(project: &Project, program: &Program, worlds: &Worlds, seed: u32, start: Option<Vec3>) -> Self {
        let playtest = Playtest { seed, start: start.map(Into::into), paced: true, ..Playtest::default() };
        Self::beginning_as(project, program, worlds, &playtest)
    }

    fn beginning_as(project: &Project, program: &Program, worlds: &Worlds, playtest: &Playtest) -> Self {
        let (stage, opened) = crate::playtest::open(project, program, worlds, playtest);
        Self {
            seed: playtest.seed,
            start: playtest.start.map(Into::into),
            paced: playtest.paced,
            save: playtest.save.parse().ok(),
            notes: opened.err().into_iter().collect(),
            ..Self::on(stage, Content::new(project, program, worlds))
        }
    }

    fn on(mut stage: Stage, content: Content) -> Self {
        let log = stage.take_outputs();
        Self {
            snapshots: vec![Snapshot::of(&stage, 0, log.len())],
            end: stage.session().now(),
            stage,
            seed: 0,
            start: None,
            paced: false,
            save: None,
            entries: Vec::new(),
            played: 0,
            log,
            content,
            notes: Vec::new(),
            breakpoints: Vec::new(),
            asks: false,
            asked: None,
        }
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The content that is being played.
    pub fn project(&self) -> &Project {
        &self.content.project
    }

    pub fn now(&self) -> Time {
        self.stage.session().now()
    }

    /// Takes what the designer should be told: why a walk came to nothing, and what a reload had to drop.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// Reads a line of `play`, and begins it.
    pub fn command(&mut self, line: &str) -> Result<Option<usize>, String> {
        self.begin(&Command::parse(line)?)
    }

    /// A walk goes on as time passes. Returns the log entry that met a breakpoint, if one did.
    pub fn begin(&mut self, command: &Command) -> Result<Option<usize>, String> {
        let inner = if let Command::Start(inner) = command { inner } else { command };
        match *inner {
            Command::Wait(time) if (Time::ZERO..=Stage::LONGEST_WAIT).contains(&time) => return Ok(self.advance(time)),
            Command::Where | Command::Journal | Command::Inventory | Command::Help => return Ok(None),
            _ => {}
        }
        // On a copy first, so that a refused command does not cost the run its future.
        let mut trial = self.trial();
        trial.begin(command, &mut ())?;
        let waiting = self.asked.take();
        if self.must_ask(&mut trial, Some(command.owned())) {
            return Ok(None);
        }
        self.asked = waiting;

        let first = self.log.len();
        self.branch();
        self.record(Recorded::Command { command: command.owned(), walk: Walk::None });
        Ok(self.first_break(first))
    }

    /// A copy of the stage, in the newest content.
    fn trial(&self) -> Stage {
        let mut trial = self.stage.clone();
        if self.is_outdated() {
            self.content.load_into(&mut trial);
        }
        trial.take_unanswered();
        trial
    }

    /// Lets time pass. If a breakpoint is met, it stops at that very moment and returns the log entry that met it.
    pub fn advance(&mut self, elapsed: Time) -> Option<usize> {
        if elapsed <= Time::ZERO || self.asked.is_some() {
            return None;
        }
        let (until, mut first, mut met) = (self.now() + elapsed.min(Stage::LONGEST_WAIT), self.log.len(), None);
        self.branch();
        while self.now() < until && met.is_none() && !self.would_ask(self.next_moment(until)) {
            self.tick(until);
            met = self.first_break(std::mem::replace(&mut first, self.log.len()));
        }
        self.end = self.now();
        met
    }

    /// Makes edited content live, with the state kept. While rewound, that waits until the run goes on.
    ///
    /// Returns the old content that it has let go of. That can take long to free, so a window drops it on another thread.
    pub fn reload(&mut self, project: &Project, program: &Program, worlds: &Worlds) -> impl Send + use<> {
        self.content = Content::new(project, program, worlds);
        if !self.is_rewound() {
            self.reload_now();
        }
        self.forget_old_edits()
    }

    fn reload_now(&mut self) {
        // Of several edits to a paused run only the last counts, so undoing a deletion brings the state back too.
        let now = self.now();
        if self.entries.pop_if(|last| last.time == now && matches!(last.what, Recorded::Reload(..))).is_some() {
            self.replay(now);
        }
        self.branch();
    }

    fn is_outdated(&self) -> bool {
        !std::ptr::eq(self.stage.session().program().compiled(), self.content.program.compiled())
    }

    /// Drops the future, and brings the content up to date.
    fn branch(&mut self) {
        self.entries.truncate(self.played);
        self.end = self.now();
        if self.is_outdated() {
            self.record_reload();
        }
    }

    fn record_reload(&mut self) {
        let before = Snapshot::of(&self.stage, self.played, self.log.len());
        self.record(Recorded::Reload(Some(Box::new(Reload { content: self.content.clone(), before }))));
    }

    fn record(&mut self, what: Recorded) {
        self.entries.insert(self.played, Entry { time: self.now(), what });
        self.play_entry();
    }

    /// The one way in which an entry takes effect, the first time and in every replay.
    fn play_entry(&mut self) {
        match &mut self.entries[self.played].what {
            Recorded::Command { command, walk } => {
                *walk = match (self.stage.begin(&command.borrowed(), &mut ()), self.stage.current()) {
                    (Ok(true), Some(player)) => Walk::Open(player),
                    _ => Walk::None,
                };
            }
            Recorded::Reload(Some(reload)) => self.notes.extend(reload.content.load_into(&mut self.stage)),
            Recorded::Resume(save) => {
                self.stage.resume(save, &mut ());
                // The log has what a restored game says again.
                self.stage.take_outputs();
            }
            Recorded::Reload(None) | Recorded::Expect(_) => {}
        }
        self.played += 1;
        self.log.extend(self.stage.take_outputs());
    }

    /// The next moment at which anything can happen, or `limit` if that is sooner.
    fn next_moment(&self, limit: Time) -> Time {
        let due = self.stage.session().logic().next_due().filter(|due| *due > self.now());
        self.stage.next_step().min(due.unwrap_or(limit)).min(limit)
    }

    fn tick(&mut self, limit: Time) {
        let until = self.next_moment(limit);
        self.notes.extend(self.stage.advance(until - self.now(), &mut ()).err());
        self.log.extend(self.stage.take_outputs());

        let players: Vec<_> = self.stage.players().map(|(player, _)| player).collect();
        let setbacks: Vec<_> = players.into_iter().filter_map(|it| Some((it, self.stage.take_setback(it)?))).collect();
        if let Some(Entry { what: Recorded::Command { command, walk }, .. }) = self.entries[..self.played].last_mut()
            && let Walk::Open(player) = *walk
            && !self.stage.is_on_errand(player)
        {
            *walk = Walk::Done(until);
            if setbacks.iter().any(|(who, _)| *who == player) {
                // In a playtest the plain command would fail.
                (*command, *walk) = (OwnedCommand::Start(Box::new(command.clone())), Walk::None);
            }
        }
        self.notes.extend(setbacks.into_iter().map(|(_, setback)| setback));
        self.keep_snapshot();
    }
}
