//! An evidence board: things to tie together with string, and the questions that doing so answers.

use throughline_derive::content;

use super::{Condition, Effect, Waiver};
use crate::id::Id;

pub const MOST_STRING_SECTIONS: u32 = 256;

#[content]
pub struct Board {
    #[field(required)]
    pub id: Id<Board>,
    /// What players see it called.
    #[field(shown)]
    pub title: String,
    #[field(hidden)]
    pub evidence: Vec<Evidence>,
    #[field(hidden)]
    pub questions: Vec<Question>,
    /// Effects for the first time that every question is solved at once.
    pub on_won: Vec<Effect>,
    pub string: StringShape,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
}

#[content]
pub struct Evidence {
    #[field(required)]
    pub id: Id<Evidence>,
    #[field(shown)]
    pub title: String,
    #[field(shown)]
    pub text: String,
    /// It is on the board only while this holds. Strings that were tied to it stay.
    pub found: Option<Condition>,
    /// Where its pin is at the start. Y is down.
    pub x: i64,
    pub y: i64,
    pub notes: String,
}

#[content]
pub struct Question {
    #[field(required)]
    pub id: Id<Question>,
    /// What players are asked.
    #[field(shown)]
    pub text: String,
    /// It is solved while all of these are made, and none of the forbidden ones.
    #[field(hidden)]
    pub necessary: Vec<Connection>,
    #[field(hidden)]
    pub forbidden: Vec<Connection>,
    /// Effects for each time that it comes to be solved.
    pub on_solved: Vec<Effect>,
    /// Effects for each time that it stops being so.
    pub on_unsolved: Vec<Effect>,
    pub notes: String,
}

/// It has no direction.
#[content]
pub struct Connection {
    pub a: Id<Evidence>,
    pub b: Id<Evidence>,
}

#[content]
pub struct StringShape {
    /// How far it hangs at evenly spaced points between its ends, from 0 to 1.
    #[field(default = vec![0.36, 0.64, 0.84, 0.96, 1.0, 0.96, 0.84, 0.64, 0.36], range = 0.0..=1.0)]
    pub curve: Vec<f64>,
    /// How far a 1 of the curve hangs, as a share of the string's length.
    #[field(default = 0.12)]
    pub strength: f64,
    /// How many straight pieces it is made of.
    #[field(default = 20)]
    pub sections: u32,
}

impl Connection {
    pub fn joins(&self, a: &str, b: &str) -> bool {
        [(a, b), (b, a)].contains(&(&*self.a, &*self.b))
    }
}

impl StringShape {
    /// The ends of its sections, from one pin to another or to the pointer.
    pub fn points(&self, from: [f32; 2], to: [f32; 2]) -> Vec<[f32; 2]> {
        let (from, to, sections) =
            (glam::Vec2::from(from), glam::Vec2::from(to), self.sections.clamp(1, MOST_STRING_SECTIONS));
        let height = |at: usize| at.checked_sub(1).and_then(|at| self.curve.get(at)).copied().unwrap_or(0.0);
        let point = |section: u32| {
            let share = f64::from(section) / f64::from(sections);
            let along = share * (self.curve.len() + 1) as f64;
            let sag = height(along as usize) * (1.0 - along.fract()) + height(along as usize + 1) * along.fract();
            (from.lerp(to, share as f32) + glam::Vec2::Y * from.distance(to) * (sag * self.strength) as f32).into()
        };
        (0..=sections).map(point).collect()
    }
}
