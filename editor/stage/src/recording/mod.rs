//! The preview's run: a stage that remembers what was done to it, and so can go back in time and become a playtest.

mod export;
mod log;
mod rewind;

use glam::Vec3;
use throughline_runtime::{Output, PlayerId, Program, Project, Time};
use throughline_schemas::command::Command;
use throughline_schemas::content::PlaytestStep;
use throughline_world::Worlds;

pub use self::log::Breakpoint;
use self::rewind::Snapshot;
use crate::Stage;

#[derive(Debug)]
pub struct Recording {
    stage: Stage,
    seed: u32,
    start: Option<Vec3>,
    paced: bool,
    /// In the order of their times.
    entries: Vec<Entry>,
    /// How many of them lie in the past. The rest are there again after a rewind, until the run goes on otherwise.
    played: usize,
    /// The latest time that the run has reached.
    end: Time,
    log: Vec<Output>,
    /// In the order of their times. The first is from before any entry.
    snapshots: Vec<Snapshot>,
    /// The newest content. After a rewind the stage may have an older one.
    content: (Project, Program, Worlds),
    notes: Vec<String>,
    pub breakpoints: Vec<Breakpoint>,
}

#[derive(Debug)]
struct Entry {
    time: Time,
    deed: Deed,
}

#[derive(Debug)]
enum Deed {
    Command { line: String, walk: Walk },
    Expect(PlaytestStep),
    Reload(Project, Program, Worlds),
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
        Self::with_pace(project, program, worlds, seed, start, true)
    }

    fn with_pace(
        project: &Project,
        program: &Program,
        worlds: &Worlds,
        seed: u32,
        start: Option<Vec3>,
        paced: bool,
    ) -> Self {
        let mut stage = Stage::new(project, program, worlds, seed.into()).traced().paced(paced).starting_at(start);
        let notes = stage.open(&mut ()).err().into_iter().collect();
        let log = stage.take_outputs();
        Self {
            snapshots: vec![Snapshot::of(&stage, 0, log.len())],
            stage,
            seed,
            start,
            paced,
            entries: Vec::new(),
            played: 0,
            end: Time::ZERO,
            log,
            content: (project.clone(), program.clone(), worlds.clone()),
            notes,
            breakpoints: Vec::new(),
        }
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The content that is being played.
    pub fn project(&self) -> &Project {
        &self.content.0
    }

    pub fn now(&self) -> Time {
        self.stage.session().now()
    }

    /// Takes what the designer should be told: why a walk came to nothing, and what a reload had to drop.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// Begins a line of `play`. A walk goes on as time passes. Returns the log entry that met a breakpoint, if one did.
    pub fn command(&mut self, line: &str) -> Result<Option<usize>, String> {
        let command = Command::parse(line)?;
        let inner = if let Command::Start(inner) = &command { inner } else { &command };
        match *inner {
            Command::Wait(time) if (Time::ZERO..=Stage::LONGEST_WAIT).contains(&time) => return Ok(self.advance(time)),
            Command::Where | Command::Help => return Ok(None),
            _ => {}
        }
        // On a copy first, so that a refused command does not cost the run its future.
        let mut trial = self.stage.clone();
        if self.is_outdated() {
            trial.reload(&self.content.0, &self.content.1, &self.content.2, &mut ());
        }
        trial.begin(&command, &mut ())?;

        let first = self.log.len();
        self.branch();
        self.record(Deed::Command { line: line.trim().into(), walk: Walk::None });
        Ok(self.first_break(first))
    }

    /// Lets time pass. If a breakpoint is met, it stops at that very moment and returns the log entry that met it.
    pub fn advance(&mut self, elapsed: Time) -> Option<usize> {
        if elapsed <= Time::ZERO {
            return None;
        }
        let (until, mut first, mut met) = (self.now() + elapsed.min(Stage::LONGEST_WAIT), self.log.len(), None);
        self.branch();
        while self.now() < until && met.is_none() {
            self.tick(until);
            met = self.first_break(std::mem::replace(&mut first, self.log.len()));
        }
        self.end = self.now();
        met
    }

    /// Makes edited content live, with the state kept. While rewound, that waits until the run goes on.
    pub fn reload(&mut self, project: &Project, program: &Program, worlds: &Worlds) {
        self.content = (project.clone(), program.clone(), worlds.clone());
        if self.played < self.entries.len() || self.now() < self.end {
            return;
        }
        // Of several edits to a paused run only the last counts, so undoing a deletion brings the state back too.
        let now = self.now();
        if self.entries.pop_if(|last| last.time == now && matches!(last.deed, Deed::Reload(..))).is_some() {
            self.replay(now);
        }
        self.branch();
    }

    fn is_outdated(&self) -> bool {
        !std::ptr::eq(self.stage.session().program().compiled(), self.content.1.compiled())
    }

    /// Drops the future, and brings the content up to date.
    fn branch(&mut self) {
        self.entries.truncate(self.played);
        self.end = self.now();
        if self.is_outdated() {
            self.record(Deed::Reload(self.content.0.clone(), self.content.1.clone(), self.content.2.clone()));
        }
    }

    fn record(&mut self, deed: Deed) {
        self.entries.insert(self.played, Entry { time: self.now(), deed });
        self.play_entry();
    }

    /// The one way in which an entry takes effect, the first time and in every replay.
    fn play_entry(&mut self) {
        match &mut self.entries[self.played].deed {
            Deed::Command { line, walk } => {
                let walks = Command::parse(line).and_then(|command| self.stage.begin(&command, &mut ())) == Ok(true);
                *walk = self.stage.current().filter(|_| walks).map_or(Walk::None, Walk::Open);
            }
            Deed::Reload(project, program, worlds) => {
                self.notes.extend(self.stage.reload(project, program, worlds, &mut ()))
            }
            Deed::Expect(_) => {}
        }
        self.played += 1;
        self.log.extend(self.stage.take_outputs());
    }

    /// Lets time pass up to the next moment at which anything can happen, or up to `limit` if that is sooner.
    fn tick(&mut self, limit: Time) {
        let due = self.stage.session().logic().next_due().filter(|due| *due > self.now());
        let until = self.stage.next_step().min(due.unwrap_or(limit)).min(limit);
        self.notes.extend(self.stage.advance(until - self.now(), &mut ()).err());
        self.log.extend(self.stage.take_outputs());

        let players: Vec<_> = self.stage.players().map(|(player, _)| player).collect();
        let setbacks: Vec<_> = players.into_iter().filter_map(|it| Some((it, self.stage.take_setback(it)?))).collect();
        if let Some(Entry { deed: Deed::Command { line, walk }, .. }) = self.entries[..self.played].last_mut()
            && let Walk::Open(player) = *walk
            && !self.stage.is_on_errand(player)
        {
            *walk = Walk::Done(until);
            if setbacks.iter().any(|(who, _)| *who == player) {
                // In a playtest the plain command would fail.
                (*line, *walk) = (format!("start {line}"), Walk::None);
            }
        }
        self.notes.extend(setbacks.into_iter().map(|(_, setback)| setback));
        self.keep_snapshot();
    }
}
