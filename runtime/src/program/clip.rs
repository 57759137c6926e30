//! The clips that are seen and heard, as functions of their timeline's playhead.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use throughline_schemas::Time;
use throughline_schemas::content::{Level, Line, Object, Side, Sound, Target};
use throughline_schemas::site::Site;

use super::Ix;

#[derive(Debug)]
pub struct Clip {
    /// The position of its track. On one track clips cross-fade, and a later track covers an earlier one.
    pub track: usize,
    pub side: Side,
    pub actor: Option<Target>,
    pub start: Time,
    pub end: Time,
    pub offset: Time,
    pub speed: f64,
    pub looping: bool,
    /// Its own time goes on while its timeline waits for a line or a choice.
    pub goes_on_in_a_wait: bool,
    /// In and out, with overlaps counted.
    pub blends: [Time; 2],
    pub shows: Shown,
}

#[derive(Debug)]
pub enum Shown {
    Shot(Framing),
    Animation(Arc<str>),
    Attachment { to: Ix<Object>, bone: Arc<str>, place: Affine3A },
    Line(Ix<Line>),
    Sound { sound: Ix<Sound>, gain: f64 },
}

#[derive(Debug)]
pub struct Framing {
    pub camera: Ix<Object>,
    pub look_at: Option<Ix<Object>>,
    pub aim_height: f32,
    pub follow: Option<Ix<Object>>,
}

/// The way that a walk clip goes, for the editor to draw and to check.
#[derive(Debug)]
pub struct Walk {
    pub clip: Site,
    pub level: Ix<Level>,
    /// In the world, from its start to its mark.
    pub points: Vec<Vec3>,
}

impl Clip {
    /// One that lasts to the end is still on there, so that the last frame can be looked at.
    pub fn is_on(&self, playhead: Time, duration: Time) -> bool {
        self.start <= playhead && (playhead < self.end || self.end >= duration)
    }

    /// From 0 to 1, at a steady pace through each blend.
    pub fn fade(&self, playhead: Time) -> f64 {
        let share = |part: Time, blend: Time| if part < blend { part.seconds() / blend.seconds() } else { 1.0 };
        share(playhead - self.start, self.blends[0]).min(share(self.end - playhead, self.blends[1])).max(0.0)
    }

    /// Its fade, eased at both ends. The weights of two clips that overlap still add up to 1.
    pub fn weight(&self, playhead: Time) -> f64 {
        let fade = self.fade(playhead);
        fade * fade * (3.0 - 2.0 * fade)
    }
}
