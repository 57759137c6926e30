//! Going back: to the last snapshot before a time, and on from there by replaying the entries.

use throughline_runtime::Time;

use super::Recording;
use crate::Stage;

const SNAPSHOT_EVERY: Time = Time::from_millis(2000);
const MAX_SNAPSHOTS: usize = 128;

#[derive(Debug)]
pub struct Snapshot {
    stage: Stage,
    played: usize,
    logged: usize,
}

impl Snapshot {
    pub fn of(stage: &Stage, played: usize, logged: usize) -> Self {
        Self { stage: stage.clone(), played, logged }
    }

    fn time(&self) -> Time {
        self.stage.session().now()
    }
}

impl Recording {
    /// The latest time that [`Self::seek`] can go to.
    pub fn end(&self) -> Time {
        self.end
    }

    /// Goes to any time of the run, just after all that was done then. The later part of the run stays until a command
    /// or `advance` goes on from here.
    pub fn seek(&mut self, time: Time) {
        let time = time.clamp(Time::ZERO, self.end);
        if time < self.now() { self.replay(time) } else { self.play_to(time) }
    }

    pub(super) fn replay(&mut self, time: Time) {
        self.snapshots.truncate(self.snapshots.partition_point(|snapshot| snapshot.time() <= time));
        if let Some(Snapshot { stage, played, logged }) = self.snapshots.last() {
            (self.stage, self.played) = (stage.clone(), *played);
            self.log.truncate(*logged);
        }
        self.play_to(time);
    }

    fn play_to(&mut self, time: Time) {
        let told = self.notes.len();
        loop {
            match self.entries.get(self.played).map(|entry| entry.time) {
                Some(next) if next <= self.now() => self.play_entry(),
                next if self.now() < time => self.tick(next.unwrap_or(time).min(time)),
                // The designer was told the first time.
                _ => return self.notes.truncate(told),
            }
        }
    }

    /// Called only as time reaches a moment, so a snapshot never holds an entry of its own time.
    pub(super) fn keep_snapshot(&mut self) {
        if self.snapshots.last().is_some_and(|last| self.now() - last.time() < SNAPSHOT_EVERY) {
            return;
        }
        if self.snapshots.len() >= MAX_SNAPSHOTS {
            self.snapshots = self.snapshots.drain(..).step_by(2).collect();
        }
        self.snapshots.push(Snapshot::of(&self.stage, self.played, self.log.len()));
    }
}
