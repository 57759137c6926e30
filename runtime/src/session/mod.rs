//! One running game: the logic, the space that feeds it, and the presentation that it feeds.

mod agents;
mod answers;
mod assets;
mod boards;
mod client;
mod cutscene;
mod graphs;
mod handling;
mod inputs;
mod journal;
mod lighting;
mod minigames;
mod places;
mod queries;
mod restaging;
mod saving;
mod scene;
mod scrub;
mod sweep;
mod talk;
mod tape;

use std::mem;

use glam::Vec3;
use throughline_schemas::Time;
use throughline_schemas::content::Trigger;

pub use self::agents::{AgentBody, Ear, Eye};
pub use self::assets::{Body, ModelFile, Settings, SoundFile};
pub use self::boards::{BoardState, Pinned};
pub use self::client::Client;
pub use self::cutscene::{Animation, Attachment, ClipTime, Cutscene, Playing, Shot, Sounding, Subtitle, facing};
pub use self::graphs::{Counter, Heading, Standing};
pub use self::handling::{FileEntry, Grip, Paint, Prompt};
pub use self::journal::{Carried, JournalEntry, JournalQuest, Marker};
pub use self::minigames::{Contestant, Queue, Scoreboard};
pub use self::queries::{Ending, Spawned, Whereabouts};
pub use self::scene::*;
pub use self::talk::{CastMember, ConversationRules, Disabled};
pub use self::tape::Step;
use self::tape::Tape;
use crate::logic::players::Zone;
use crate::logic::{Logic, Notice, Turn, occupants, players};
use crate::presentation::Presentation;
use crate::program::Levels;
use crate::space::{Crossing, Space};
use crate::{Audience, Event, InputError, Oracle, Output, PlayerId, Program};

/// Bounds the work of one call.
const LONGEST_ADVANCE: Time = Time::from_millis(24 * 60 * 60 * 1000);
/// How often in one instant volumes that turn on can let players in, and so turn on more.
const MAX_RECHECKS: usize = 100;

/// Content leaves a text empty where it has none.
fn given(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}

/// One running game. It is plain data: clone it to keep a moment, and send it to any thread.
///
/// The same program, seed and inputs always give the same outputs, however time is cut into calls of `advance`.
#[derive(Clone, Debug)]
pub struct Session {
    program: Program,
    pub(crate) logic: Logic,
    space: Space,
    presentation: Presentation,
    pub(crate) outputs: Vec<Output>,
    /// Volumes have moved or turned on since players were last tested against them.
    stale: bool,
    /// How far moving volumes have been followed.
    swept: Time,
    /// The volumes that have met a player since their last step.
    passes: Vec<(PlayerId, Zone)>,
    /// It has had no input and no `advance` yet.
    fresh: bool,
    /// What the live link has yet to send.
    tape: Tape,
    // Kept between calls for their capacity, so that a steady `advance` does not allocate.
    notices: Vec<Notice>,
    crossings: Vec<Crossing>,
}

impl Session {
    /// A game that starts with the first input or `advance`. The seed decides every roll of chance.
    pub fn new(program: &Program, seed: u64) -> Self {
        let presentation = Presentation::default();
        Self {
            program: program.clone(),
            logic: Logic::new(&program.0, seed),
            space: Space::new(&program.0, |object| presentation.world_of(&program.0, object, None, Time::ZERO)),
            presentation,
            outputs: Vec::new(),
            stale: !program.0.levels.noticing.is_empty(),
            swept: Time::ZERO,
            passes: Vec::new(),
            fresh: true,
            tape: Tape::default(),
            notices: Vec::new(),
            crossings: Vec::new(),
        }
    }

    /// Lets up to a day pass. Everything that falls due happens at its own exact time.
    pub fn advance(&mut self, elapsed: Time) -> Result<(), InputError> {
        self.advance_with(elapsed, &mut ())
    }

    /// As [`advance`](Self::advance), for content that calls the game's own functions.
    pub fn advance_with(&mut self, elapsed: Time, oracle: &mut dyn Oracle) -> Result<(), InputError> {
        if !(Time::ZERO..=LONGEST_ADVANCE).contains(&elapsed) {
            return Err(InputError(format!("time passes by 0 to {LONGEST_ADVANCE} at once, not by {elapsed}")));
        }
        if self.tape.is_running() {
            return self.advance_on_tape(elapsed, oracle);
        }
        self.pass_time(self.now() + elapsed, oracle);
        self.presentation.catch_up(self.now());
        Ok(())
    }

    /// Takes the outputs so far, oldest first.
    pub fn take_outputs(&mut self) -> impl Iterator<Item = Output> {
        self.outputs.drain(..)
    }

    pub(crate) fn pass_time(&mut self, until: Time, oracle: &mut dyn Oracle) {
        self.catch_up(oracle);
        while self.now() < until {
            let step = self.space.next_step(self.now());
            let change = step.map(|step| self.logic.next_due().map_or(step, |due| due.min(step)));
            if let Some(change) = change.filter(|change| *change <= until) {
                self.sweep(change);
            }
            self.turn(oracle, |turn| turn.pass_time(step.map_or(until, |step| step.min(until))));
            if step == Some(self.now()) {
                self.move_carriers();
                self.enter_passed(oracle);
                self.stale |= !self.program.0.levels.noticing.is_empty() && self.presentation.is_playing();
            }
            self.recheck(oracle);
        }
    }

    /// Does what a new or a restored session has had to put off, for want of an oracle.
    #[inline]
    fn catch_up(&mut self, oracle: &mut dyn Oracle) {
        if mem::take(&mut self.fresh) {
            self.turn(oracle, |turn| turn.begin());
            self.recheck(oracle);
        }
    }

    /// Lets the logic act, and passes on what it has to say.
    fn turn<T>(&mut self, oracle: &mut dyn Oracle, act: impl FnOnce(&mut Turn) -> T) -> T {
        let result = act(&mut Turn::new(&self.program.0, &mut self.logic, oracle, &mut self.notices));
        if !self.notices.is_empty() {
            self.pass_on();
        }
        result
    }

    fn pass_on(&mut self) {
        let mut notices = mem::take(&mut self.notices);
        for notice in notices.drain(..) {
            match notice {
                Notice::Output(mut output) => {
                    if matches!(
                        output.event,
                        Event::TimelineStarted { .. } | Event::TimelineEnded { .. } | Event::Playhead { .. }
                    ) {
                        self.sweep(self.now());
                    }
                    self.presentation.observe(&self.program.0, &output, &mut self.outputs);
                    self.presentation.add_openings(&mut output.event);
                    self.keep_space_in_step(&output.event);
                    self.outputs.push(output);
                }
                Notice::Near(output, centre, radius) => {
                    let Some((level, centre)) = self.logic.level(centre).zip(self.space.position(centre)) else {
                        continue;
                    };
                    let near = self.space.positions_in(level).filter(|(_, at)| at.distance(centre) <= radius);
                    self.outputs.extend(
                        near.map(|(player, _)| Output { audience: Audience::Player(player), ..output.clone() }),
                    );
                }
            }
        }
        self.notices = notices;
    }

    #[inline]
    fn travel(&mut self, seat: usize, to: Vec3, swept: bool, oracle: &mut dyn Oracle) {
        let (player, level) = self.logic.players.located(seat);
        if self.program.0.levels.all[level].is_lit {
            self.relight(player, self.lighting(player), (level, to));
        }
        let (player, inside) = self.logic.players.seated(seat);
        self.space.travel(seat, to, swept, inside, &mut self.crossings);
        if !self.crossings.is_empty() {
            self.cross(player, oracle);
        }
    }

    fn cross(&mut self, player: PlayerId, oracle: &mut dyn Oracle) {
        let mut crossings = mem::take(&mut self.crossings);
        for Crossing { zone, trigger, .. } in crossings.drain(..) {
            self.cross_zone(player, zone, trigger, oracle);
        }
        self.crossings = crossings;
    }

    fn cross_zone(&mut self, player: PlayerId, zone: Zone, trigger: Trigger, oracle: &mut dyn Oracle) {
        self.turn(oracle, |turn| {
            if players::cross(turn, player, zone, trigger) {
                turn.settle();
            }
        });
    }

    /// Tests players who stand still against volumes that have changed, and objects against those that notice them.
    #[inline]
    fn recheck(&mut self, oracle: &mut dyn Oracle) {
        if self.stale {
            self.recheck_all(oracle);
        }
    }

    fn notice_objects(&mut self, oracle: &mut dyn Oracle) {
        for position in 0..self.program.0.levels.noticing.len() {
            let volume = self.program.0.levels.noticing[position];
            for _ in 0..self.program.0.levels.volumes[volume].noticed.len() {
                let lies_in =
                    |object| self.space.contains(volume.into(), Levels::noticed_point(&self.world_of(object)));
                let Some((object, inside)) = self.logic.unnoticed(&self.program.0, volume, lies_in) else { break };
                self.settled(oracle, |turn| occupants::notice(turn, volume, object, inside));
            }
        }
    }

    fn recheck_all(&mut self, oracle: &mut dyn Oracle) {
        for _ in 0..MAX_RECHECKS {
            if !mem::take(&mut self.stale) {
                return;
            }
            let seats = self.logic.players().len();
            for seat in 0..seats {
                let position = self.space.position(self.logic.players.seated(seat).0).unwrap_or_default();
                self.travel(seat, position, false, oracle);
            }
            self.notice_objects(oracle);
        }
        if mem::take(&mut self.stale) {
            let turned_on = self.outputs.iter().rev().find_map(|output| match &output.event {
                Event::Volume { volume, enabled: true } => Some(volume.clone()),
                Event::Spawned { template, .. } => Some(template.clone()),
                _ => None,
            });
            let volume = turned_on.unwrap_or_default();
            let message = format!(
                "a loop that turns `{volume}` on and off did not settle in {MAX_RECHECKS} rounds, and was cut short"
            );
            self.turn(oracle, |turn| turn.report(message));
        }
    }
}
