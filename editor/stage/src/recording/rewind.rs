//! Going back: to the last snapshot before a time, and on from there by replaying the entries.

use throughline_runtime::Time;

use super::{Recorded, Recording, Reload};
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
    /// Rewinding goes back through so many edits. Replaying one needs the whole program that it made.
    pub const MAX_EDITS: usize = 64;

    /// The earliest time that [`Self::seek`] can go to.
    pub fn beginning(&self) -> Time {
        self.snapshots.first().map_or(Time::ZERO, Snapshot::time)
    }

    /// The latest time that [`Self::seek`] can go to.
    pub fn end(&self) -> Time {
        self.end
    }

    /// Goes to any time of the run, just after all that was done then. The later part of the run stays until a command
    /// or `advance` goes on from here.
    pub fn seek(&mut self, time: Time) {
        self.asked = None;
        let time = time.clamp(self.beginning(), self.end);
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

    /// Takes out the edits before the last `MAX_EDITS`, and the snapshots from which they would have to be replayed.
    pub(super) fn forget_old_edits(&mut self) -> (Vec<Reload>, Vec<Snapshot>) {
        let mut kept = Vec::new();
        for (index, entry) in self.entries[..self.played].iter_mut().enumerate() {
            if let Recorded::Reload(reload @ Some(_)) = &mut entry.what {
                kept.push((index, reload));
            }
        }
        let excess = kept.len().saturating_sub(Self::MAX_EDITS);
        if excess == 0 {
            return Default::default();
        }
        let reloads = kept.drain(..excess).filter_map(|(_, reload)| Some(*reload.take()?)).collect();
        let mut snapshots = Vec::new();
        if let Some((index, Some(oldest))) = kept.first() {
            // Expectations may have been put in before it since, which moves it on among the entries.
            let first = Snapshot::of(&oldest.before.stage, *index, oldest.before.logged);
            let outdated = self.snapshots.partition_point(|snapshot| snapshot.played <= *index);
            snapshots.extend(self.snapshots.splice(..outdated, [first]));
        }
        (reloads, snapshots)
    }

    /// Called only as time reaches a moment, so these snapshots hold no entry of their own time.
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
