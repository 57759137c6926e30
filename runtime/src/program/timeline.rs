//! A compiled timeline: cues for the logic, and tracks for the presentation.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{self, Cooldown, Object, Reach, Shake, Side, ValueType};

use super::{Block, Call, Compiled, Ix};
use crate::presentation::Curve;
use crate::{Cause, Value};

#[derive(Debug)]
pub struct Timeline {
    pub id: Arc<str>,
    pub cause: Cause,
    pub duration: Time,
    pub looping: bool,
    pub root: Option<Ix<Object>>,
    pub only_triggered_player: bool,
    pub cooldown: Option<Cooldown>,
    pub parameters: Vec<Parameter>,
    pub on_start: Ix<Block>,
    pub on_end: Ix<Block>,
    /// In the order of their times, then of their tracks, then as written.
    pub cues: Vec<Cue>,
    pub tracks: Vec<Track>,
    /// Nothing that it does once started, nested timelines included, can change the logic's state.
    pub cosmetic: bool,
}

#[derive(Debug)]
pub struct Parameter {
    pub id: Arc<str>,
    pub value_type: ValueType,
    pub default: Value,
}

#[derive(Debug)]
pub struct Cue {
    pub time: Time,
    pub cause: Cause,
    pub side: Side,
    pub action: CueAction,
}

#[derive(Debug)]
pub enum CueAction {
    Effects(Ix<Block>),
    Shake { shake: Ix<Shake>, sustain: Time, reach: Reach },
    Nest(Call),
    Marker(Arc<str>),
}

#[derive(Debug)]
pub struct Track {
    pub cause: Cause,
    pub side: Side,
    /// Always a property track.
    pub content: Arc<content::Track>,
    /// Built here once, unless a key's value is known only when a run starts.
    pub curve: Option<Curve>,
}

impl Compiled {
    /// Whether a list of effects can change the logic's state.
    pub fn writes(&self, block: Ix<Block>) -> bool {
        !self.blocks[block].access.writes.is_empty()
    }

    /// Whether a cue is more than seen and heard.
    pub fn matters(&self, cue: &Cue) -> bool {
        match &cue.action {
            CueAction::Effects(block) => self.writes(*block),
            CueAction::Nest(call) => {
                let inner = &self.timelines[call.timeline];
                !inner.cosmetic || inner.cooldown.is_some() || self.writes(inner.on_start)
            }
            CueAction::Shake { .. } | CueAction::Marker(_) => false,
        }
    }
}
