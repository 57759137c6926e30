//! From a recording to a playtest, and back.

use throughline_runtime::{Event, Program, Project, Save, Time, Value};
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{CommandText, Condition, Expression, Playtest, PlaytestStep, Variable};
use throughline_schemas::expression::quote;
use throughline_schemas::site::Site;
use throughline_world::Worlds;

use super::{Entry, Recorded, Recording, Walk};
use crate::playtest::{content_of, times_said};
use crate::{Failure, Stage, run_playtest};

impl Recording {
    /// Adds an expectation at this moment. It keeps the later part of a rewound run.
    pub fn expect(&mut self, step: PlaytestStep) {
        self.record(Recorded::Expect(step));
    }

    /// Expects that by now the log says what one of its entries does, as often as it did up to that entry.
    pub fn expect_entry(&mut self, entry: usize) -> Option<()> {
        let says = self.log.get(entry)?.event.to_string();
        self.expect(PlaytestStep::ExpectOutput { times: times_said(&self.log[..=entry], &says), says });
        Some(())
    }

    /// Expects the value that a variable has now, for the current player.
    pub fn expect_variable(&mut self, id: &str) -> Option<()> {
        let program = self.stage.session().program().compiled();
        let slot = program.declared.variables[program.find::<Variable>(id)?];
        let enumeration = program.declared.enum_slots.iter().find(|(it, _)| *it == slot).map(|(_, of)| program.id(*of));
        let text = match (self.stage.session().variable(id, self.stage.current())?, enumeration) {
            (Value::Bool(true), _) => id.into(),
            (Value::Bool(false), _) => format!("not {id}"),
            (case, Some(enumeration)) => format!("{id} == {enumeration}.{case}"),
            (Value::Text(text), _) => format!("{id} == {}", quote(text)),
            (Value::Number(number), _) if number.fract() == 0.0 => format!("{id} == {number:.1}"),
            (number, _) => format!("{id} == {number}"),
        };
        self.expect(PlaytestStep::Expect(Condition::Expression(Expression(text))));
        Some(())
    }

    /// The run up to now. If the content was edited on the way, the playtest has the edits from its start.
    pub fn to_playtest(&self, id: &str) -> Playtest {
        let step = |command: &OwnedCommand| PlaytestStep::Do(CommandText(command.to_string()));
        let (mut steps, mut clock, mut entries) = (Vec::new(), self.first_moment(), self.kept_entries().peekable());
        while let Some(entry) = entries.next() {
            Self::wait(&mut steps, &mut clock, entry.time);
            let next = entries.peek().map_or(self.now(), |next| next.time);
            steps.extend(match &entry.what {
                Recorded::Command { command, walk: Walk::None } => Some(step(command)),
                Recorded::Command { command, walk: Walk::Done(time) } if *time <= next => {
                    clock = *time;
                    Some(step(command))
                }
                Recorded::Command { command, .. } => Some(step(&OwnedCommand::Start(Box::new(command.clone())))),
                Recorded::Expect(expectation) => Some(expectation.clone()),
                Recorded::Reload(..) | Recorded::Resume(_) => None,
            });
        }
        Self::wait(&mut steps, &mut clock, self.now());
        let paced = self.paced && self.log.iter().any(|output| matches!(output.event, Event::Section { .. }));
        let playtest = Playtest {
            id: id.into(),
            save: self.save.as_ref().map(Save::to_line).unwrap_or_default(),
            from_a_game: self.stage.follows_a_game(),
            paced,
            seed: self.seed,
            start: self.start.map(Into::into),
            steps,
            ..Playtest::default()
        };
        if playtest.from_a_game { self.tidied(playtest) } else { playtest }
    }

    /// The past entries, less the answers that a game gave as it reloaded, since a playtest has no reloads.
    pub(super) fn kept_entries(&self) -> impl Iterator<Item = &Entry> {
        let entries = &self.entries[..self.played];
        let is_an_answer =
            |entry: &&Entry| matches!(entry.what, Recorded::Command { command: OwnedCommand::Answer(_), .. });
        let is_for_a_reload = move |at: usize| {
            matches!(entries[at..].iter().find(|it| !is_an_answer(it)), Some(Entry { what: Recorded::Reload(_), .. }))
        };
        let follows = self.stage.follows_a_game();
        entries.iter().enumerate().filter(move |(at, _)| !(follows && is_for_a_reload(*at))).map(|(_, entry)| entry)
    }

    pub(super) fn wait(steps: &mut Vec<PlaytestStep>, clock: &mut Time, until: Time) {
        while *clock < until {
            let time = (until - *clock).min(Stage::LONGEST_WAIT);
            steps.push(PlaytestStep::Do(CommandText(OwnedCommand::Wait(time).to_string())));
            *clock += time;
        }
    }

    /// Plays a playtest up to the moment of its failure, or else to its end.
    pub fn of_playtest(
        project: &Project,
        program: &Program,
        worlds: &Worlds,
        site: &Site,
        playtest: &Playtest,
    ) -> (Self, Option<Failure>) {
        let failure = run_playtest(project, program, worlds, site, playtest).failure;
        let taken = failure.as_ref().map_or(playtest.steps.len(), |it| it.site.index().map_or(0, |index| index + 1));
        let (project, program) = content_of(project, program, playtest);
        let mut recording = Self::beginning_as(&project, &program, worlds, playtest);
        for step in &playtest.steps[..taken] {
            let PlaytestStep::Do(CommandText(line)) = step else {
                recording.expect(step.clone());
                continue;
            };
            let before = recording.played;
            if recording.command(line).is_ok() && recording.played > before {
                recording.finish_walk();
            }
        }
        recording.notes.clear();
        (recording, failure)
    }

    fn finish_walk(&mut self) {
        while let Some(Recorded::Command { walk: Walk::Open(_), .. }) = self.entries.last().map(|entry| &entry.what) {
            self.advance(self.stage.next_step() - self.now());
        }
    }
}
