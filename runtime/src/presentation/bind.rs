//! Finds each track's object and values when a run starts.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{KeyValue, Literal, Object, Property, PropertyTrack, Target};

use super::channel::{Channel, Driver};
use super::{Curve, Presentation};

use crate::program::{Compiled, Ix, Timeline, Track};
use crate::{Audience, Event, Output, PlayerId, RunId, Value};

/// What a run was started with.
#[doc(hidden)]
pub struct Casting<'a> {
    pub program: &'a Compiled,
    pub timeline: &'a Timeline,
    pub run: RunId,
    pub only_for: Option<PlayerId>,
    pub root: Option<&'a str>,
    pub parameters: &'a BTreeMap<Arc<str>, Value>,
    pub time: Time,
}

/// A track with its object and its curve.
#[derive(Clone)]
pub struct Bound {
    pub object: Arc<str>,
    pub property: Property,
    pub curve: Curve,
    pub(super) viewer: Option<PlayerId>,
    pub(super) rest: Value,
}

impl<'a> Casting<'a> {
    /// `None` unless the output is the start of a run.
    pub fn of(program: &'a Compiled, output: &'a Output) -> Option<Self> {
        let Event::TimelineStarted { timeline, run, only_for, root, parameters, .. } = &output.event else {
            return None;
        };
        let timeline = &program.timelines.all[program.find(timeline)?];
        Some(Self {
            program,
            timeline,
            run: *run,
            only_for: *only_for,
            root: root.as_deref(),
            parameters,
            time: output.time,
        })
    }

    /// The placed object that a track finds in this run.
    pub fn placed_target(&self, target: &Target) -> Option<Ix<Object>> {
        self.program.find(match target {
            Target::Object(id) => id,
            Target::Named(name) => &placed_named(self.program, self.root, name)?.id,
            Target::Room(_) => return None,
            Target::Parameter(parameter) => self.parameters.get(&**parameter)?.as_object()?,
        })
    }
}

/// The nearest object of that name at or under the root, or with no root, the first in the project.
fn placed_named<'a>(program: &'a Compiled, root: Option<&str>, name: &str) -> Option<&'a Object> {
    let objects = &program.levels.objects;
    let Some(root) = root else {
        return objects.values().map(|placed| &*placed.content).find(|object| object.name() == name);
    };
    let mut queue = VecDeque::from([program.find(root)?]);
    while let Some(placed) = queue.pop_front().map(|index| &objects[index]) {
        if placed.content.name() == name {
            return Some(&placed.content);
        }
        queue.extend(&placed.children);
    }
    None
}

impl Presentation {
    pub(super) fn bind(&mut self, program: &Compiled, started: &Output, outputs: &mut Vec<Output>) {
        let (Some(casting), Event::TimelineStarted { run, .. }) = (Casting::of(program, started), &started.event)
        else {
            return;
        };
        let Timeline { duration, looping, .. } = *casting.timeline;
        for (track, keyed) in casting.timeline.tracks.iter().filter_map(|track| Some((track, track.content.keyed()?))) {
            match self.cast(&casting, track, keyed) {
                Ok(bound) => {
                    self.keep_opening(&casting, track, &bound);
                    // A player's own channel is found by way of the shared one.
                    let shared = self.open(&bound, None);
                    let driver = Driver {
                        run: *run,
                        curve: bound.curve.clone(),
                        start: casting.time,
                        own_clock: None,
                        duration,
                        looping,
                        after: keyed.after,
                    };
                    let position = bound.viewer.map_or(shared, |_| self.open(&bound, bound.viewer));
                    self.channels[position].drive(driver);
                    self.cache.expire(position);
                    self.by_run.entry(*run).or_default().push(position);
                }
                Err(reason) => outputs.push(Output {
                    event: Event::Error {
                        message: format!("track `{}` of `{}` {reason}", track.content.id, casting.timeline.id),
                    },
                    time: casting.time,
                    audience: Audience::Server,
                    cause: Some(track.cause.clone()),
                    link: None,
                }),
            }
        }
    }

    fn open(&mut self, bound: &Bound, viewer: Option<PlayerId>) -> usize {
        self.open_channel(&bound.object, &bound.property, viewer, &bound.rest)
    }

    pub(super) fn open_channel(
        &mut self,
        object: &Arc<str>,
        property: &Property,
        viewer: Option<PlayerId>,
        rest: &Value,
    ) -> usize {
        self.position(object, property, viewer).unwrap_or_else(|| {
            self.by_object.entry(object.clone()).or_default().push(self.channels.len());
            self.viewers.extend(viewer);
            self.channels.push(Channel::new(object.clone(), property.clone(), viewer, rest.clone()));
            self.channels.len() - 1
        })
    }

    /// A spawned object has no children, so as a root it can offer only itself.
    pub fn named<'a>(&'a self, program: &'a Compiled, root: Option<&str>, name: &str) -> Option<&'a Object> {
        let spawned = || self.spawned.get(root?).map(|root| &**root).filter(|root| root.name() == name);
        placed_named(program, root, name).or_else(spawned)
    }

    /// The id of a track's object or room, and the value that the property has before any timeline runs.
    fn subject(&self, casting: &Casting, keyed: &PropertyTrack) -> Result<(Arc<str>, Literal), String> {
        let object = match &keyed.target {
            Target::Room(id) => {
                let (_, room) = casting.program.levels.room(id).ok_or_else(|| format!("cannot find `{id}`"))?;
                return Ok((id.shared(), Literal::Colour(room.lighting)));
            }
            Target::Object(id) => self.object(casting.program, id).ok_or_else(|| format!("cannot find `{id}`"))?,
            Target::Named(name) => self.named(casting.program, casting.root, name).ok_or_else(|| {
                format!(
                    "finds no object named `{name}`{}",
                    casting.root.map(|root| format!(" under `{root}`")).unwrap_or_default()
                )
            })?,
            Target::Parameter(parameter) => (casting.parameters.get(&**parameter).and_then(Value::as_object))
                .and_then(|id| self.object(casting.program, id))
                .ok_or_else(|| format!("finds no object in the parameter `{parameter}`"))?,
        };
        let missing = || format!("finds no attribute `{}` on `{}`", keyed.property.name(), object.id);
        Ok((object.id.shared(), object.get(&keyed.property).ok_or_else(missing)?))
    }

    pub fn cast(&self, casting: &Casting, track: &Track, keyed: &PropertyTrack) -> Result<Bound, String> {
        let (property, (object, rest)) = (&keyed.property, self.subject(casting, keyed)?);
        let viewer = match Audience::of(track.side, casting.only_for) {
            Audience::Player(player) => Some(player),
            _ => None,
        };

        let value_of = |key: &KeyValue| match key {
            KeyValue::Parameter(parameter) => casting.parameters.get(&**parameter).map(Value::to_literal),
            KeyValue::AtStart => {
                let opening = self.opening(casting, track).and_then(|it| it.reread_as(rest.value_type().animated()));
                let found = opening.or_else(|| self.value(&object, property, viewer, casting.time));
                Some(found.map_or(rest.clone(), |it| it.to_literal()))
            }
            literal => literal.literal(),
        };
        let curve = track.curve.clone().or_else(|| Curve::new(keyed, casting.timeline.duration, value_of));
        let fits = |curve: &Curve| curve.at(Time::ZERO).into_type(rest.value_type().animated()).is_some();
        let curve = curve.filter(fits).ok_or_else(|| format!("needs keys that hold {}", rest.value_type().noun()))?;
        Ok(Bound { object, property: property.clone(), curve, viewer, rest: Value::from_literal(&rest) })
    }
}
