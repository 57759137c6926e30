//! Carries one stimulus, an input or a deadline, through to the point where nothing more follows from it.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{Section, Timeline};

use super::agents::Supposition;
use super::dialogue::remarks;
use super::hooks::Firing;
use super::machines::signals::{self, Signals};
use super::runs::Start;
use super::timers::Alarm;
use super::{Context, Logic, agents, audit, boards, dialogue, hooks, machines, matches, runaway, runs, timers, trace};
use crate::oracle::Dice;
use crate::program::{Access, Block, Compiled, Graph, Ix, Resource, State};
use crate::{Audience, Cause, Event, Oracle, Output, PlayerId, Value};

/// How many things can follow from one stimulus within one instant.
pub const CASCADE_LIMIT: u32 = 10_000;
/// How many of the last steps before the limit are named as the loop.
const LOOP_SAMPLE: u32 = 200;

/// What the logic has to say.
#[derive(Clone, Debug)]
pub enum Notice {
    Output(Output),
    /// For each player within so many metres of one of them. Only Space can tell who that is.
    Near(Output, PlayerId, f32),
}

/// Something that an effect or an input has raised, and that waits its turn.
pub enum Happening {
    Effects(Ix<Block>, Context),
    /// It holds the source, which may be despawned before its turn comes.
    Hook(Firing, Option<Arc<str>>),
    /// A player has entered a volume of the spawned object with that serial.
    PickUp(PlayerId, u64),
    Start(Start),
    Talk(Ix<Section>, Context),
    /// For that player's own conversation, or else the party's.
    EndTalk(Option<PlayerId>, Option<u64>),
    /// The timeline of a state, for the instance with that serial.
    Play(u64, Ix<State>, Option<u64>),
    StopAll(Ix<Timeline>, Option<u64>),
    /// What comes after this in the queue follows from the signal.
    SignalCounted,
}

pub struct Turn<'a> {
    pub(super) program: &'a Compiled,
    pub logic: &'a mut Logic,
    pub(super) oracle: &'a mut dyn Oracle,
    notices: &'a mut Vec<Notice>,
    pub(super) pending: VecDeque<Happening>,
    pub(super) signals: Signals<'a>,
    /// The remarks that are to play once all else has settled. `None` in a search, to which they make no difference.
    pub(super) remarks: Option<Vec<(Ix<Section>, Context)>>,
    /// While a remark is put together, what it rolls, so that whether it plays changes no other roll.
    pub(super) side_dice: Option<Dice>,
    /// A run is being skipped, so its sounds, shakes and lines are left out.
    pub(super) is_winding: bool,
    /// The content that is being carried out.
    pub(super) cause: Option<&'a Cause>,
    /// Who the sounds and scripts of that content are for.
    pub(super) audience: Audience,
    /// The last player that something was done for. A quest's effects are for them.
    pub(super) actor: Option<PlayerId>,
    /// While tracing, the output that led to what is being carried out.
    pub(super) because: Option<u64>,
    /// While tracing, what has changed so far, each with the output that says so.
    pub(super) changes: Vec<(Resource, u64)>,
    /// While a condition is traced, what it has read so far.
    pub(super) readings: Option<Vec<(Arc<str>, Value)>>,
    /// How many calls of `available` are being answered, one within another.
    pub(super) asking: u8,
    pub(super) supposition: Option<Supposition>,
    /// In a debug build, the record of the code that is running.
    pub(super) audited: Option<&'a Access>,
}

impl<'a> Turn<'a> {
    pub fn new(
        program: &'a Compiled,
        logic: &'a mut Logic,
        oracle: &'a mut dyn Oracle,
        notices: &'a mut Vec<Notice>,
    ) -> Self {
        Self {
            program,
            logic,
            oracle,
            notices,
            pending: VecDeque::new(),
            signals: Signals::default(),
            remarks: Some(Vec::new()),
            side_dice: None,
            is_winding: false,
            cause: None,
            audience: Audience::All,
            actor: None,
            because: None,
            changes: Vec::new(),
            readings: None,
            asking: 0,
            supposition: None,
            audited: None,
        }
    }

    pub(super) fn output(&self, event: Event, audience: Audience) -> Output {
        Output { event, time: self.logic.now, audience, cause: self.cause.cloned(), link: None }
    }

    pub(super) fn notify(&mut self, mut notice: Notice) {
        let (Notice::Output(output) | Notice::Near(output, ..)) = &mut notice;
        output.link = trace::next_link(self);
        self.notices.push(notice);
    }

    pub(super) fn emit_to(&mut self, audience: Audience, event: Event) {
        self.notify(Notice::Output(self.output(event, audience)));
    }

    pub(super) fn emit(&mut self, event: Event) {
        self.emit_to(Audience::All, event);
    }

    pub fn report(&mut self, message: String) {
        self.emit_to(Audience::Server, Event::Error { message });
    }

    /// Notes that the last output tells of a change, and tells the agents that go by it.
    pub(super) fn note_change(&mut self, resource: Resource) {
        self.changes.extend(self.logic.traced.map(|number| (resource, number)));
        audit::exempt(self, |turn| agents::alert(turn, resource));
    }

    /// Starts the game, if it has not started.
    pub fn begin(&mut self) {
        if !std::mem::replace(&mut self.logic.started, true) {
            machines::tasks::complete_found(self);
            machines::start_automatic(self);
            matches::resume(self);
            agents::start(self);
            runs::say_lines_under_way(self);
            for board in self.program.boards.all.indices() {
                boards::judge(self, board, None);
            }
            self.settle();
        }
    }

    /// Lets time pass up to the next deadline, or up to `limit` if that is sooner.
    pub fn pass_time(&mut self, limit: Time) {
        match self.logic.timers.next_due().filter(|due| *due <= limit) {
            Some(due) => {
                self.logic.now = due;
                self.settle();
            }
            None => self.logic.now = limit,
        }
    }

    /// Works off what was raised, first in first out; then machines' transitions, the next signal, matches' results
    /// and the timers that are due; then agents. Conversations come last, so that a line sees all that followed from the
    /// row before it, and after them remarks, which know by then whether one is under way.
    pub fn settle(&mut self) {
        let first_own_timer = self.logic.timers.next_serial();
        let (mut steps, mut suspects) = (0, Vec::new());
        while steps < CASCADE_LIMIT {
            self.audience = Audience::All;
            let population = self.logic.population();
            if let Some(happening) = self.pending.pop_front() {
                self.happen(happening);
            } else if !machines::take_transition(self) && !signals::count_next(self) && !matches::judge(self) {
                if let Some(timer) = self.logic.timers.take_due(self.logic.now) {
                    if timer.serial < first_own_timer {
                        // It was set at an earlier moment, so it is a stimulus of its own.
                        steps = 0;
                    }
                    timers::ring(self, timer.alarm);
                } else if !agents::tend(self) && !dialogue::converse(self) && !runs::end_wait(self) {
                    // Nothing follows from a remark, so no guard is tried again for one.
                    while remarks::play_next(self) {}
                    runs::conclude(self);
                    return (self.cause, self.because) = (None, None);
                }
            }
            runaway::watch(self, population);
            steps += 1;
            if steps > CASCADE_LIMIT - LOOP_SAMPLE {
                suspects.extend(self.cause.map(Cause::asset));
            }
        }
        self.break_loop(first_own_timer, &BTreeSet::from_iter(suspects));
    }

    fn break_loop(&mut self, first_own_timer: u64, suspects: &BTreeSet<&str>) {
        let names = suspects.iter().map(|asset| format!("`{asset}`")).collect::<Vec<_>>().join(", ");
        self.report(format!("a loop through {names} did not settle in {CASCADE_LIMIT} steps, and was cut short"));
        let now = self.logic.now;
        let in_loop = |timer: &super::timers::Timer| timer.due <= now && timer.serial >= first_own_timer;
        let runs = self.logic.timers.iter().filter(|timer| in_loop(timer)).filter_map(|timer| match timer.alarm {
            Alarm::Run(run) => Some(run),
            _ => None,
        });
        for run in runs.collect::<Vec<_>>() {
            runs::stop(self, run);
        }
        self.logic.timers.cancel(in_loop);
        // A flow that goes round would do so again on every later turn.
        let program = self.program;
        machines::discard(self, |it| {
            let goes_on = matches!(it.graph, Graph::Flow(_)) && it.at(program).ends.is_none();
            goes_on && it.entered == now && suspects.contains(&*program.machines.get(it.graph).id)
        });
        dialogue::cut_talk_short(self);
        while runs::end_wait(self) {}
        self.logic.agents.calm();
        self.pending.clear();
        self.signals = Signals::default();
        runs::conclude(self);
        self.cause = None;
    }

    fn happen(&mut self, happening: Happening) {
        match happening {
            Happening::Effects(block, mut context) => self.run_block(block, &mut context),
            Happening::Hook(firing, source) => hooks::run(self, firing, source),
            Happening::PickUp(player, serial) => _ = matches::pick_up(self, player, serial),
            Happening::Start(start) => drop(runs::start(self, start)),
            Happening::Talk(section, context) => {
                self.because = context.because;
                dialogue::start(self, section, &context).unwrap_or_else(|fault| self.report_fault(fault));
            }
            Happening::EndTalk(player, because) => {
                self.because = because;
                dialogue::end_by_effect(self, player);
            }
            Happening::Play(serial, state, because) => {
                self.because = because;
                machines::play_timeline(self, serial, state);
            }
            Happening::SignalCounted => self.signals.begin_consequences(),
            Happening::StopAll(timeline, because) => {
                self.because = because;
                runs::stop_all(self, timeline);
            }
        }
    }
}
