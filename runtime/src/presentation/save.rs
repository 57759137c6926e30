//! Tracks in a save game. Runs are bound afresh on restoring, so only what they found and what they left is kept.

use std::collections::BTreeMap;
use std::sync::Arc;

use throughline_schemas::content::{KeyValue, Literal, Property, Room};
use throughline_schemas::id::Kind;

use super::{Bound, Casting, Presentation};
use crate::program::{Compiled, Track};
use crate::save::{Address, Channel, Finder, Kept, State};
use crate::{Event, Output, PlayerId, RunId, Value};

impl Presentation {
    /// The value that a track found when its run started, if the run is being restored.
    pub(super) fn opening(&self, casting: &Casting, track: &Track) -> Option<Value> {
        Some(self.openings.get(&casting.run)?.iter().find(|(id, _)| **id == *track.content.id)?.1.clone())
    }

    pub(super) fn keep_opening(&mut self, casting: &Casting, track: &Track, bound: &Bound) {
        let keys = track.content.keyed().filter(|_| track.curve.is_none()).into_iter().flat_map(|it| &it.keys);
        if keys.into_iter().any(|key| key.value == KeyValue::AtStart) && self.opening(casting, track).is_none() {
            let found = self.value(&bound.object, &bound.property, bound.viewer, casting.time);
            let opening = (track.content.id.shared(), found.unwrap_or_else(|| bound.rest.clone()));
            self.openings.entry(casting.run).or_default().push(opening);
        }
    }

    /// Completes the start of a run that has been bound.
    pub fn add_openings(&self, event: &mut Event) {
        if let Event::TimelineStarted { run, openings, .. } = event {
            openings.extend(self.openings.get(run).into_iter().flatten().cloned());
        }
    }

    /// For a client, before it binds a run.
    pub fn take_openings(&mut self, run: RunId, openings: &BTreeMap<Arc<str>, Value>) {
        if !openings.is_empty() {
            self.openings.insert(run, openings.clone().into_iter().collect());
        }
    }

    /// What ended runs have left.
    pub fn holds(&self) -> impl Iterator<Item = Event> {
        self.channels.iter().filter_map(|channel| {
            let (object, property, (run, value)) = (channel.object.clone(), channel.name.clone(), channel.held()?);
            Some(Event::Held { object, property, value: value.clone(), run, only_for: channel.viewer })
        })
    }

    /// For a client: the other end of `holds`. `None` if there is no such property.
    pub fn hold(&mut self, program: &Compiled, held: &Event) -> Option<()> {
        let Event::Held { object, property, value, run, only_for } = held else { return None };
        let property = Property::named(property);
        let rest = self.rest(program, object, &property)?;
        let value = value.clone().reread_as(rest.value_type().animated())?;
        // A player's own channel is found by way of the shared one.
        let [_, position] =
            [None, *only_for].map(|viewer| self.open_channel(object, &property, viewer, &Value::from_literal(&rest)));
        self.channels[position].hold(*run, value);
        self.cache.expire(position);
        Some(())
    }

    /// The value that a property of an object or a room has before any timeline runs.
    fn rest(&self, program: &Compiled, id: &str, property: &Property) -> Option<Literal> {
        match property {
            Property::Lighting => program.levels.room(id).map(|(_, room)| Literal::Colour(room.lighting)),
            _ => self.object(program, id)?.get(property),
        }
    }

    pub fn save(&self, state: &mut State) {
        for run in &mut state.runs {
            let openings = self.openings.get(&RunId(run.id)).into_iter().flatten();
            run.openings = openings.map(|(track, value)| (track.clone(), Kept(value.clone()))).collect();
        }
        state.channels.extend(self.channels.iter().map(|channel| Channel {
            object: channel.object.clone(),
            property: channel.property().clone(),
            viewer: channel.viewer.map(|viewer| viewer.0),
            held: channel.held().map(|(run, value)| (run.0, Kept(value.clone()))),
        }));
    }

    /// `starts` tells of each run that goes on.
    pub fn restore(&mut self, state: &State, starts: &[Output], finder: &mut Finder) {
        let holds: Vec<_> = state.channels.iter().filter_map(|saved| self.reopen(saved, finder)).collect();
        for run in &state.runs {
            let today = |track| finder.follow(&Address::new(Kind::Track, &run.timeline, track)).id.into();
            let openings = run.openings.iter().map(|(track, Kept(value))| (today(track), value.clone()));
            self.openings.insert(RunId(run.id), openings.collect());
        }
        // A track that finds no object said so when its run started.
        for start in starts {
            self.observe(finder.program, start, &mut Vec::new());
        }
        for (position, run, value) in holds {
            self.channels[position].hold(run, value);
        }

        self.openings.retain(|run, openings| !openings.is_empty() && self.by_run.contains_key(run));
        self.forget(|it| it.viewer.is_some_and(|viewer| state.players.iter().all(|player| player.id != viewer.0)));
    }

    /// Returns what the channel is to hold, if anything.
    fn reopen(&mut self, saved: &Channel, finder: &mut Finder) -> Option<(usize, RunId, Value)> {
        let object = match saved.property {
            Property::Lighting => finder.program.id(finder.find::<Room>(&saved.object)?),
            _ => finder.object(&saved.object).filter(|it| self.object(finder.program, it).is_some())?,
        };
        let rest = self.rest(finder.program, &object, &saved.property);
        let rest = rest.or_else(|| finder.lose(format!("`{object}` no longer has `{}`", saved.property.name())))?;
        let position =
            self.open_channel(&object, &saved.property, saved.viewer.map(PlayerId), &Value::from_literal(&rest));
        let (run, Kept(value)) = saved.held.clone()?;
        Some((position, RunId(run), value.into_type(rest.value_type().animated())?))
    }
}
