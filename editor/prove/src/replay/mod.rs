//! Plays a way through a search's graph on the stage, with the whole runtime, and writes down the commands that it took.

mod attempts;
mod commands;
mod moments;
mod oracle;
mod playtests;
mod schedule;
mod witness;

use throughline_runtime::{Event, Input, Output, PlayerId, Save, Time, Value};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::ConversationMode;
use throughline_stage::Stage;

pub use self::commands::{room, words};
use self::oracle::ScriptedOracle;
pub use self::witness::Witness;
use crate::analysis::StaticAnalysis;
use crate::game::{Game, Likeness, Observed, QuestionKey, SearchMode, Step, StepResult, player_at};
use crate::model::Model;

/// Teleports that follow from one another are waited out for so many steps of the stage.
const MOST_TELEPORTS: usize = 4;
const MOST_LINES: usize = 10_000;

/// The commands for one step of a search.
#[derive(Clone, Default)]
pub struct Act {
    /// What a designer would call it. The first act opens the game, and has some only if it makes settings.
    pub words: Option<String>,
    commands: Vec<OwnedCommand>,
    /// How long the log was afterwards.
    logged: usize,
}

#[derive(Clone)]
pub struct Replay {
    pub stage: Stage,
    pub log: Vec<Output>,
    pub acts: Vec<Act>,
    seed: u32,
    /// The stage waits at lines even as it opens, before any command can tell it to.
    paced: bool,
    /// Its log tells of hooks too.
    traced: bool,
}

/// A moment of a replay, to go back to.
pub struct Mark {
    stage: Stage,
    logged: usize,
    acts: usize,
}

impl Act {
    fn only_reads_on(&self) -> bool {
        self.commands.contains(&OwnedCommand::Next)
            && self.commands.iter().all(|it| is_a_pin(it) || matches!(it, OwnedCommand::Next | OwnedCommand::As(_)))
    }
}

/// Whether it only says what a later question is to be answered.
fn is_a_pin(command: &OwnedCommand) -> bool {
    matches!(command, OwnedCommand::Roll(_) | OwnedCommand::Answer(_) | OwnedCommand::Preset { .. })
}

fn stops_at_lines(game: &Game) -> bool {
    [ConversationMode::Open, ConversationMode::Locked].into_iter().any(|mode| game.stops_at_lines(mode))
}

/// What makes the stage wait for the search at the game's replies.
fn stalls(game: &Game) -> Vec<OwnedCommand> {
    let (players, mut commands) = (game.analysis.first_players, Vec::new());
    for seat in (0..players).filter(|_| game.analysis.compiled.machines.awaits_replies) {
        commands.extend((players > 1).then_some(OwnedCommand::As(player_at(seat).0)));
        commands.push(OwnedCommand::Stall(true));
    }
    commands
}

impl Replay {
    fn new(analysis: &StaticAnalysis, seed: u32, paced: bool, traced: bool) -> Option<Self> {
        let stage = Stage::new(&analysis.project, analysis.program, analysis.worlds, seed.into()).paced(paced);
        let mut stage = if traced { stage.traced() } else { stage };
        stage.open(&mut ()).ok()?;
        Some(Self { log: stage.take_outputs(), stage, acts: Vec::new(), seed, paced, traced })
    }

    /// Goes on from a save game. It cannot be played `again`.
    pub fn resume(game: &Game, save: &Save) -> Option<Self> {
        let analysis = game.analysis;
        let mut stage = Stage::new(&analysis.project, analysis.program, analysis.worlds, 0).paced(true).traced();
        stage.resume(save, &mut ());
        // Restaging tells where movers have been left, which a search otherwise reads from the log.
        let mut session = stage.session().clone();
        session.apply(Input::restage()).ok()?;
        let mut log =
            Vec::from_iter(session.take_outputs().skip_while(|it| !matches!(it.event, Event::Restaged { .. })));
        log.sort_by_key(|output| output.time);
        stage.take_outputs();
        let mut replay = Self { stage, log, acts: Vec::new(), seed: 0, paced: true, traced: true };
        let mut commands = vec![OwnedCommand::Pace(stops_at_lines(game))];
        commands.extend(game.stops_at_commands().then_some(OwnedCommand::Busy(true)));
        commands.extend(stalls(game));
        replay.act(game, None, &commands, &[])?;
        Some(replay)
    }

    /// Begins a guided game, in the first of the ways that it can begin.
    pub fn begin(game: &Game) -> Option<Self> {
        Self::open(game, game.outcomes(&game.empty_state(), 0, &Step::Start).ok()?.first()?, 0)
    }

    pub fn mark(&self) -> Mark {
        Mark { stage: self.stage.clone(), logged: self.log.len(), acts: self.acts.len() }
    }

    pub fn go_back_to(&mut self, mark: &Mark) {
        self.stage = mark.stage.clone();
        self.log.truncate(mark.logged);
        self.acts.truncate(mark.acts);
    }

    /// Tries each way of giving a step, until one comes to what is wanted. Failing that, it takes the first that the
    /// stage does not refuse, and returns `None` if there is none.
    pub fn take(
        &mut self,
        game: &Game,
        observed: &Observed,
        (step, outcome): (&Step, &StepResult),
        mut is_wanted: impl FnMut(&Self) -> bool,
    ) -> Option<()> {
        let (before, words, mut fallback) = (self.mark(), words(game, step, outcome), None);
        for commands in attempts::all(game, &self.stage, observed, step, outcome) {
            if self.act(game, Some(words.clone()), &commands, &outcome.answers).is_some() {
                if is_wanted(self) {
                    return Some(());
                }
                fallback.get_or_insert(commands);
            }
            self.go_back_to(&before);
        }
        self.act(game, Some(words), &fallback?, &outcome.answers)
    }

    pub fn wait(&mut self, game: &Game, time: Time) -> Option<()> {
        self.act(game, Some("wait".into()), &[OwnedCommand::Wait(time)], &[])
    }

    pub fn go_to(&mut self, game: &Game, volume: &str) -> Option<()> {
        self.act(game, Some(format!("enter {volume}")), &[OwnedCommand::Goto(volume.into())], &[])
    }

    /// Begins the game as a start of the search does. The stage is made to wait wherever the search can.
    fn open(game: &Game, start: &StepResult, seed: u32) -> Option<Self> {
        let (analysis, program) = (game.analysis, game.analysis.compiled);
        let paces = stops_at_lines(game);
        let begins_with_a_line = start.outputs.iter().any(|output| matches!(output.event, Event::Line { .. }));
        let mut replay = Self::new(analysis, seed, paces && begins_with_a_line, game.mode == SearchMode::Guided)?;
        let (settings, presets): (Vec<_>, Vec<_>) =
            start.presets.iter().partition(|(slot, _)| program.declared.set_before_play.contains(slot));
        let set = |(slot, value): &(_, Value)| {
            Some(OwnedCommand::Set {
                variable: program.slots[*slot].name.to_string(),
                value: serde_json::to_string(value).ok()?,
            })
        };
        let mut commands = settings.into_iter().map(set).collect::<Option<Vec<_>>>()?;
        let words = (!commands.is_empty()).then(|| Vec::from_iter(commands.iter().map(ToString::to_string)).join(", "));
        commands.extend(paces.then_some(OwnedCommand::Pace(true)));
        commands.extend(game.stops_at_commands().then_some(OwnedCommand::Busy(true)));
        commands
            .extend(vec![OwnedCommand::Join; analysis.first_players.saturating_sub(replay.stage.players().count())]);
        commands.extend(stalls(game));
        if let Some(opening) = program.dialogue.opening {
            commands.extend((analysis.first_players > 1).then_some(OwnedCommand::As(1)));
            commands.extend(attempts::presets(game, presets.into_iter()));
            commands.push(OwnedCommand::Talk(program.id(opening).to_string()));
        }
        replay.act(game, words, &commands, &start.answers)?;
        Some(replay)
    }

    /// Gives some commands, and then lets the stage do all that the search does within one step.
    fn act(
        &mut self,
        game: &Game,
        words: Option<String>,
        commands: &[OwnedCommand],
        answers: &[(QuestionKey, Value)],
    ) -> Option<()> {
        self.acts.push(Act { words, commands: Vec::new(), logged: self.log.len() });
        self.go_on(game, commands, &mut ScriptedOracle::new(game.analysis, answers))
    }

    /// Adds to the last act.
    fn go_on(&mut self, game: &Game, commands: &[OwnedCommand], oracle: &mut ScriptedOracle) -> Option<()> {
        for command in commands {
            self.perform(command, oracle)?;
            let mut teleports = 0..MOST_TELEPORTS;
            for _ in 0..MOST_LINES {
                if let Some((owner, _)) = game.unread(self.stage.session().logic()) {
                    self.switch_to(owner, oracle)?;
                    self.perform(&OwnedCommand::Next, oracle)?;
                } else if self.stage.teleports().next().is_some() && teleports.next().is_some() {
                    self.perform(&OwnedCommand::Wait(Stage::STEP), oracle)?;
                } else {
                    break;
                }
            }
        }
        Some(())
    }

    fn switch_to(&mut self, player: Option<PlayerId>, oracle: &mut ScriptedOracle) -> Option<()> {
        match player {
            Some(player) if self.stage.current() != Some(player) => self.perform(&OwnedCommand::As(player.0), oracle),
            _ => Some(()),
        }
    }

    fn perform(&mut self, command: &OwnedCommand, oracle: &mut ScriptedOracle) -> Option<()> {
        if matches!(command, OwnedCommand::As(number) if self.stage.current() == Some(PlayerId(*number))) {
            return Some(());
        }
        // A setting opens the game anew.
        if matches!(command, OwnedCommand::Set { variable, .. } if oracle.analysis.compiled.is_set_before_play(variable))
        {
            self.log.clear();
        }
        self.stage.perform(&command.borrowed(), oracle).ok()?;
        self.log.extend(self.stage.take_outputs());
        let act = self.acts.last_mut()?;
        act.commands.extend(oracle.given.drain(..).chain([command.clone()]));
        act.logged = self.log.len();
        Some(())
    }

    /// Another with its seed.
    fn of_acts(&self, analysis: &StaticAnalysis, paced: bool, acts: impl Iterator<Item = Act>) -> Option<Self> {
        let mut replay = Self::new(analysis, self.seed, paced, self.traced)?;
        let oracle = &mut ScriptedOracle::new(analysis, &[]);
        for Act { words, commands, .. } in acts {
            replay.acts.push(Act { words, commands: Vec::new(), logged: replay.log.len() });
            commands.iter().try_for_each(|command| replay.perform(command, oracle))?;
        }
        Some(replay)
    }

    /// Plays some of its acts on a fresh stage.
    pub fn again(&self, analysis: &StaticAnalysis, is_kept: impl Fn(usize) -> bool) -> Option<Self> {
        self.of_acts(
            analysis,
            self.paced,
            self.acts.iter().enumerate().filter(|(it, _)| is_kept(*it)).map(|(_, act)| act.clone()),
        )
    }

    /// Less its last act, unless that opens the game.
    pub fn undone(&self, analysis: &StaticAnalysis) -> Option<Self> {
        (self.acts.len() > 1).then(|| self.again(analysis, |act| act + 1 < self.acts.len()))?
    }

    /// Those of the last of so many acts in which a player does more than read on.
    pub fn last_words(&self, acts: usize) -> Option<&str> {
        self.acts[..acts].iter().rfind(|act| !act.only_reads_on())?.words.as_deref()
    }

    /// The first error in its log, after how many acts it was there. The game's functions are not the content's to answer.
    pub fn first_error(&self) -> Option<(usize, String)> {
        self.log.iter().enumerate().find_map(|(position, output)| match &output.event {
            Event::Error { message, .. } if !message.starts_with("the game did not answer") => {
                Some((self.acts.iter().position(|act| act.logged > position).map_or(1, |act| act + 1), message.clone()))
            }
            _ => None,
        })
    }

    /// The stage's state, as the search has states.
    pub fn state(&self, model: &mut Model) -> Option<Vec<u64>> {
        Some(model.pack(model.game.observe(&self.stage, &self.log).ok()?.state))
    }

    fn likeness(&self, model: &mut Model, state: &[u64]) -> Likeness {
        let Some(own) = self.state(model) else { return Likeness::Different };
        let [real, wanted] = [&own[..], state].map(|it| model.game.outline(model.unpack(it)));
        if real.0 != wanted.0 {
            Likeness::Different
        } else if real.1 != wanted.1 {
            Likeness::ObjectsLieElsewhere
        } else {
            Likeness::Same
        }
    }
}
