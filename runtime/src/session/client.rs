//! Timelines on a machine that has no session of its own.

use throughline_schemas::Time;

use super::inputs::{position, rotation};
use super::{Cutscene, Session};
use crate::{Animated, Event, Output, PlayerId, Program, Value};

/// Plays timelines from a server's outputs, for a player's machine in a game of several.
///
/// Give it every output whose audience includes its player, and whatever their audience, each start, playhead and end of
/// a timeline. To join late, have the server apply [`Input::restage`](crate::Input::restage) by that player.
#[derive(Clone, Debug)]
pub struct Client {
    /// Its logic never runs. It only holds the runs and the clock.
    session: Session,
}

impl Client {
    /// It needs the same content as the server has, in any language.
    pub fn new(program: &Program) -> Self {
        Self { session: Session::new(program, 0) }
    }

    /// The server's time, as far as it knows.
    pub fn now(&self) -> Time {
        self.session.now()
    }

    /// Lets time pass between outputs. It never goes back.
    pub fn advance(&mut self, elapsed: Time) {
        let Session { program, logic, presentation, .. } = &mut self.session;
        let now = Time::from_seconds(logic.now().seconds() + elapsed.seconds().max(0.0));
        logic.rewind(now);
        logic.runs.follow_laps(&program.0, now);
        presentation.catch_up(now);
    }

    /// Takes note of an output, and passes over one that has nothing to do with timelines. If the output is later than
    /// [`now`](Self::now), time moves on to it.
    pub fn observe(&mut self, output: &Output) {
        let mut output = output.clone();
        match &mut output.event {
            Event::Restaged {} => *self = Self::new(&self.session.program),
            // A player who joins while the server restages for them hears of a run twice.
            Event::TimelineStarted { run, .. } if self.session.logic.runs.get(*run).is_some() => return,
            Event::TimelineStarted { timeline, run, parameters, openings, .. } => {
                let program = &self.session.program.0;
                for declared in program.find(timeline).iter().flat_map(|it| &program.timelines.all[*it].parameters) {
                    let given = parameters.remove(&declared.id).and_then(|it| it.reread_as(declared.value_type));
                    parameters.insert(declared.id.clone(), given.unwrap_or_else(|| declared.default.clone()));
                }
                self.session.presentation.take_openings(*run, openings);
            }
            Event::Held { .. } => _ = self.session.presentation.hold(&self.session.program.0, &output.event),
            Event::Posed { object, position, rotation } => self.pose(object, *position, *rotation),
            _ => {}
        }
        if output.time > self.now() {
            self.advance(output.time - self.now());
        }
        let Session { program, logic, presentation, .. } = &mut self.session;
        let now = logic.now();
        logic.runs.follow(&program.0, &output.event, output.time);
        logic.runs.follow_laps(&program.0, now);
        // The server has told of any track that finds no object.
        presentation.observe(&program.0, &output, &mut Vec::new());
        self.session.keep_space_in_step(&output.event);
    }

    /// Says where the game has moved an object, for the shots that follow it or aim at it.
    pub fn pose(&mut self, object: &str, at: [f32; 3], turn: Option<[f32; 4]>) {
        if let Some((object, at)) = self.session.program.0.find(object).zip(position(at).ok()) {
            self.session.space.pose(object, at, turn.and_then(|it| rotation(it).ok()));
        }
    }

    /// As [`Session::animated`].
    pub fn animated(&self, viewer: Option<PlayerId>) -> impl Iterator<Item = Animated<'_>> {
        self.session.animated(viewer)
    }

    /// The value that timelines have given one property. `None` if none has.
    pub fn property(&self, object: &str, property: &str, viewer: Option<PlayerId>) -> Option<Value> {
        let property = throughline_schemas::content::Property::named(property);
        self.session.presentation.value(object, &property, viewer, self.now())
    }

    /// As [`Session::cutscene`]. After a seek into the middle of a line, it lacks that line.
    pub fn cutscene(&self, viewer: Option<PlayerId>) -> Cutscene<'_> {
        self.session.cutscene(viewer)
    }
}
