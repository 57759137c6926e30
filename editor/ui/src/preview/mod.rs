//! The game, played on the stage. It runs a compiled copy, and never writes to the document.

mod attached;
mod conversation;
mod cutscene;
mod handling;
mod hud;
mod journal;
mod listening;
mod matches;
mod opponents;
mod scoreboard;

use glam::Vec3;
use throughline_check::Analysis;
use throughline_render::{Pose, Staged};
use throughline_runtime::{Output, PlayerId, Program, Session, Time, Value};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;
use throughline_stage::{Attachment, Breakpoint, Recording};

pub use self::handling::Aim;
pub use self::scoreboard::clock;
use crate::commands::{Command, Status};
use crate::media::Media;

/// A frame that took longer than this is a stall, not game time.
const LONGEST_FRAME: f32 = 0.25;
const STEP: Time = Time::from_millis(100);
/// No shake that began longer ago than this is looked for.
const LONGEST_SHAKE: Time = Time::from_millis(120_000);

/// Where the game is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PlayView {
    #[default]
    Overview,
    ThirdPerson,
    FirstPerson,
}

impl PlayView {
    fn of(command: Command) -> Option<Self> {
        match command {
            Command::Overview => Some(Self::Overview),
            Command::ThirdPerson => Some(Self::ThirdPerson),
            Command::FirstPerson => Some(Self::FirstPerson),
            _ => None,
        }
    }
}

pub struct Preview {
    pub recording: Recording,
    /// The real game that the recording follows, if it is not the stage's own.
    pub game: Option<Attachment>,
    pub paused: bool,
    /// The translation that it was last given.
    pub language: Option<String>,
    /// The program of the last edit that it was given, before any translation.
    pub loaded: Option<Program>,
    pub speed: f64,
    pub view: PlayView,
    /// The yaw and the pitch of the camera, in third or first person.
    pub gaze: [f32; 2],
    /// The log entry at which a breakpoint or a failure stopped the run.
    pub halted_at: Option<usize>,
    /// The direction that the keys last asked for.
    steering: Vec3,
    /// The terminal whose screen is up.
    terminal: Option<String>,
    /// While the journal is open: whether the game was running until then.
    journal: Option<bool>,
    /// How much of the log has been listened to for sounds.
    heard: usize,
    /// How long the log was at the last skip. What was said before that is not what a choice answers.
    skipped_at: usize,
    notices: Vec<String>,
    /// The level that the view was last taken to.
    followed: Option<Site>,
    opponents: Vec<opponents::Opponent>,
}

fn level_of(recording: &Recording) -> Option<Site> {
    recording
        .stage()
        .session()
        .program()
        .compiled()
        .names
        .site(&Kind::Level.into(), &recording.stage().level().id)
        .cloned()
}

impl Preview {
    pub fn new(mut recording: Recording, paused: bool) -> Self {
        recording.asks = !recording.stage().follows_a_game();
        let heard = if paused { recording.log().len() } else { 0 };
        Self {
            followed: level_of(&recording),
            recording,
            game: None,
            paused,
            language: None,
            loaded: None,
            speed: 1.0,
            view: PlayView::Overview,
            gaze: [0.0; 2],
            halted_at: None,
            steering: Vec3::ZERO,
            terminal: None,
            journal: None,
            heard,
            skipped_at: 0,
            notices: Vec::new(),
            opponents: Vec::new(),
        }
    }

    pub fn session(&self) -> &Session {
        self.recording.stage().session()
    }

    /// The level that the current player is in.
    pub fn level(&self) -> Option<Site> {
        level_of(&self.recording)
    }

    /// The level that the run began in.
    pub fn first_level(&self) -> Option<Site> {
        Some(self.recording.project().start_level()?.0)
    }

    /// The level that was left and the one that was reached, if those differ since this was last asked.
    pub fn take_journey(&mut self) -> Option<(Site, Site)> {
        let reached = self.level()?;
        Some((self.followed.replace(reached.clone()).filter(|left| *left != reached)?, reached))
    }

    /// Answers the call of a game's function that the run waits at.
    pub fn answer(&mut self, value: &Value) {
        let outcome = self.recording.answer(value);
        self.conclude(outcome);
    }

    /// Coming from the overview, the camera looks the way that the player faces.
    pub fn look_from(&mut self, view: PlayView) {
        let stage = self.recording.stage();
        if self.view == PlayView::Overview {
            let facing = stage.current().and_then(|player| stage.facing(player)).unwrap_or(Vec3::NEG_Z);
            self.gaze[0] = (-facing.x).atan2(-facing.z);
        }
        self.gaze[1] = if view == PlayView::ThirdPerson { -0.35 } else { -0.1 };
        self.view = view;
    }

    /// Whether the current player's client gets an output.
    pub fn reaches_client(&self, output: &Output) -> bool {
        self.recording.stage().current().is_some_and(|player| output.audience.includes(player))
    }

    /// Gives the stage a command, which is recorded.
    pub fn perform(&mut self, command: &OwnedCommand) {
        if matches!(command, OwnedCommand::Skip(_) | OwnedCommand::Seek(..)) {
            self.skipped_at = self.recording.log().len();
        }
        let outcome = match &mut self.game {
            // Whose view it is concerns only the editor.
            Some(game) if !matches!(command, OwnedCommand::As(_)) => {
                self.halted_at = None;
                game.order(&self.recording, &command.borrowed()).map(|()| None)
            }
            _ => self.recording.begin(&command.borrowed()),
        };
        self.conclude(outcome);
    }

    fn conclude(&mut self, outcome: Result<Option<usize>, String>) {
        match outcome {
            Ok(met) => self.halt(met),
            Err(reason) => self.notices.push(crate::widgets::capitalised(&reason)),
        }
    }

    pub fn set(&mut self, variable: &str, value: &Value) {
        if let Ok(value) = serde_json::to_string(value) {
            self.perform(&OwnedCommand::Set { variable: variable.into(), value });
        }
    }

    pub fn tell(&mut self, agent: &str, fact: &str, value: &Value) {
        if let Ok(value) = serde_json::to_string(value) {
            self.perform(&OwnedCommand::Tell { agent: agent.into(), fact: fact.into(), value });
        }
    }

    fn advance(&mut self, elapsed: Time) {
        self.halted_at = None;
        if let Some(game) = &mut self.game {
            return game.step(&self.recording, elapsed);
        }
        let met = self.recording.advance(elapsed);
        self.halt(met);
    }

    fn halt(&mut self, entry: Option<usize>) {
        if let Some(entry) = entry {
            (self.paused, self.halted_at) = (true, Some(entry));
            self.notices.push(format!("Stopped at a breakpoint: {}", self.recording.log()[entry].event));
        }
    }

    pub fn rewind(&mut self, time: Time) {
        self.recording.seek(time);
        self.skipped_at = self.skipped_at.min(self.recording.log().len());
        (self.paused, self.halted_at, self.heard) = (true, None, self.recording.log().len());
        // The run may be in the middle of a walk by the keys, which are no longer held.
        self.steering = Vec3::NAN;
    }

    /// Returns what the designer should be told.
    pub fn tick(
        &mut self,
        ctx: &egui::Context,
        analysis: &Analysis,
        breakpoints: &[Breakpoint],
        media: &mut Media,
    ) -> Vec<String> {
        breakpoints.clone_into(&mut self.recording.breakpoints);
        if self.game.is_some() {
            self.follow_the_game(ctx);
        } else if !self.paused {
            self.journal = None;
            self.move_opponents();
            self.advance(Time::from_seconds(
                f64::from(ctx.input(|input| input.stable_dt).min(LONGEST_FRAME)) * self.speed,
            ));
            ctx.request_repaint();
        }
        // A real game is heard by itself.
        if self.game.is_none() {
            self.listen(analysis, media);
        }
        self.notices
            .drain(..)
            .chain(self.recording.take_notes().iter().map(|note| crate::widgets::capitalised(note)))
            .collect()
    }

    /// `None` for a command that does not need a running game.
    pub fn status(preview: Option<&Self>, command: Command) -> Option<Status> {
        let players = preview.map_or(0, |preview| preview.recording.stage().players().count());
        let (can_go_on, is_a_game) = preview.map_or((true, false), |it| (it.can_go_on(), it.game.is_some()));
        Some(match command {
            Command::Play | Command::Pause | Command::Step | Command::SkipCutscene if !can_go_on => Status::Unavailable,
            Command::AddPlayer | Command::DropPlayer | Command::Rejoin if is_a_game => Status::Unavailable,
            Command::StillWin => Status::when(players > 0),
            Command::Play => Status::toggle(true, preview.is_some_and(|preview| !preview.paused)),
            Command::Pause => Status::toggle(preview.is_some(), preview.is_some_and(|preview| preview.paused)),
            _ if let Some(view) = PlayView::of(command) => {
                Status::toggle(players > 0, preview.is_some_and(|preview| preview.view == view))
            }
            Command::Step | Command::Stop | Command::AddPlayer | Command::SavePlaytest => {
                Status::when(preview.is_some())
            }
            Command::SkipCutscene => Status::when(preview.is_some_and(|preview| preview.cutscene().is_some())),
            Command::DropPlayer => Status::when(players > 0),
            Command::Rejoin => Status::when(preview.is_some_and(|preview| preview.recording.stage().has_anyone_left())),
            Command::Journal => Status::toggle(players > 0, preview.is_some_and(|preview| preview.journal.is_some())),
            Command::NextPlayer => Status::when(players > 1),
            _ => return None,
        })
    }

    pub fn run(&mut self, command: Command) {
        let stage = self.recording.stage();
        match command {
            Command::Play => self.paused = false,
            Command::Pause => self.paused ^= true,
            Command::Step => {
                self.paused = true;
                self.advance(STEP);
            }
            _ if let Some(view) = PlayView::of(command) => {
                self.look_from(if view == self.view { PlayView::Overview } else { view });
            }
            Command::SkipCutscene if let Some(run) = self.cutscene() => self.perform(&OwnedCommand::Skip(run.timeline)),
            Command::AddPlayer => self.switch(None),
            Command::DropPlayer => self.perform(&OwnedCommand::Leave),
            Command::Rejoin => {
                self.steer(Vec3::ZERO);
                self.perform(&OwnedCommand::Rejoin);
            }
            Command::Journal => self.toggle_journal(),
            Command::NextPlayer => {
                let players: Vec<_> = stage.players().map(|(player, _)| player).collect();
                let next = players.iter().find(|player| Some(**player) > stage.current()).or(players.first());
                if let Some(player) = next {
                    self.switch(Some(*player));
                }
            }
            _ => {}
        }
    }

    /// Changes who is played, where `None` is a new player. The one who is left behind stands still.
    pub fn switch(&mut self, player: Option<PlayerId>) {
        self.steer(Vec3::ZERO);
        self.perform(&player.map_or(OwnedCommand::Join, |player| OwnedCommand::As(player.0)));
    }

    /// The level as the current player's client shows it.
    pub fn pose(&self) -> Pose {
        let (session, stage) = (self.session(), self.recording.stage());
        let (program, level) = (session.program().compiled(), stage.level());
        let spawned = program.find(&level.id).into_iter().flat_map(|level| session.spawned_in(level));
        let mut pose = Pose::new(session.animated(stage.current()), spawned);
        // The level is drawn from the document, which has only the words as they were written.
        for object in level.objects.iter().filter(|object| self.language.is_some() && !object.text.is_empty()) {
            if let Some(text) = session.property(&object.id, "text", stage.current()) {
                pose.set(&object.id, "text", text);
            }
        }
        for (index, _) in program.levels.objects.iter().filter(|(_, it)| it.shown.or(it.present).is_some()) {
            let id = &*program.id(index);
            if let Some(visible) = session.property(id, "visible", stage.current()) {
                pose.set(id, "visible", visible);
            }
        }
        pose.staged = Staged::of(&session.cutscene(stage.current()));
        pose.moved = session.poses().map(|(object, at)| (object.to_owned(), at.into())).collect();
        let riders =
            session.matches().flat_map(|it| it.players).filter_map(|it| Some((it.mount?, self.feet_of(it.player)?)));
        pose.moved.extend(riders.map(|(mount, feet)| (mount.to_owned(), feet)));
        let recent = self.recording.log().iter().rev().take_while(|output| session.now() - output.time < LONGEST_SHAKE);
        pose.at(session.now(), recent.filter(|output| self.reaches_client(output)))
    }

    /// Where the current player's feet are.
    pub fn feet(&self) -> Option<Vec3> {
        self.feet_of(self.recording.stage().current()?)
    }

    fn feet_of(&self, wanted: PlayerId) -> Option<Vec3> {
        self.recording.stage().players().find(|(player, _)| *player == wanted).map(|(_, feet)| feet)
    }

    /// Whether a volume is on, and whether a player is in it.
    pub fn volume_state(&self, id: &str) -> Option<(bool, bool)> {
        let (program, logic) = (self.session().program().compiled(), self.session().logic());
        let volume = program.find(id)?;
        let occupied = logic.players().any(|player| logic.inside(player).iter().any(|zone| zone.volume == volume));
        Some((logic.can_enter(program, volume.into()), occupied))
    }
}
