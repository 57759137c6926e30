//! The names that the rest of the content shares: its state, its signals, and what the game provides.

use throughline_derive::content;

use super::{Expression, Literal, Team, TypedParameter, ValueType, Waiver};
use crate::Time;
use crate::id::Id;

#[content]
pub struct Declarations {
    #[field(required)]
    pub id: Id<Declarations>,
    pub variables: Vec<Variable>,
    /// Derived variables: values that are worked out from others whenever they are read.
    pub formulas: Vec<Formula>,
    pub enums: Vec<Enumeration>,
    /// Marks that the world or a player has or lacks.
    pub tags: Vec<Tag>,
    /// Things that happen, which quests count.
    pub signals: Vec<Signal>,
    /// Things that players carry.
    pub items: Vec<Item>,
    /// The sides that minigames can have.
    pub teams: Vec<Team>,
    pub sounds: Vec<Sound>,
    /// Camera shake presets.
    pub shakes: Vec<Shake>,
    /// The ways in which the game can end.
    pub endings: Vec<Ending>,
    /// Questions that the game's own code answers, for use in expressions.
    pub functions: Vec<Function>,
    /// The game's commands: things that its own code does when asked.
    pub scripts: Vec<Script>,
    /// What the game can tell a flow that waits for it, such as that a player has loaded a room.
    pub replies: Vec<Reply>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
}

#[content]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// One value for everyone.
    World,
    /// One value for each player.
    Player,
    /// One value for each match of a minigame.
    Instance,
    /// One value for each agent: a fact that it believes.
    Agent,
}

#[content]
pub struct Variable {
    #[field(required)]
    pub id: Id<Variable>,
    #[field(required)]
    pub holds: VariableType,
    pub scope: Scope,
    /// The game's own code sets it, so no effect has to.
    pub set_by_game: bool,
    /// The game sets it once, before play begins, like a difficulty. A proof must win with each of its values.
    pub set_before_play: bool,
    pub notes: String,
}

#[content]
pub enum VariableType {
    /// True or false.
    Bool {
        default: bool,
    },
    /// A whole number, kept within its range.
    Int {
        default: i64,
        min: Option<i64>,
        max: Option<i64>,
    },
    /// Any number, kept within its range.
    Number {
        default: f64,
        min: Option<f64>,
        max: Option<f64>,
    },
    Text {
        default: String,
    },
    /// One of an enum's cases.
    Enum {
        of: Id<Enumeration>,
        default: Id<Case>,
    },
}

#[content]
pub struct Formula {
    #[field(required)]
    pub id: Id<Formula>,
    /// What it stands for, such as `gold >= 10`.
    pub is: Expression,
    pub notes: String,
}

#[content]
pub struct Case {
    #[field(required)]
    pub id: Id<Case>,
    /// The number or the text that `raw` gives for it. With none, that is its position, from 0.
    pub raw: Option<Literal>,
    pub notes: String,
}

#[content]
pub struct Enumeration {
    #[field(required)]
    pub id: Id<Enumeration>,
    pub cases: Vec<Case>,
    pub notes: String,
}

#[content]
pub struct Tag {
    #[field(required)]
    pub id: Id<Tag>,
    pub scope: Scope,
    /// The game's own code adds and removes it, which a proof then tries.
    pub set_by_game: bool,
    pub notes: String,
}

#[content]
pub struct Ending {
    #[field(required)]
    pub id: Id<Ending>,
    /// The player has lost. A proof does not count it as a way to win.
    pub loss: bool,
    pub notes: String,
}

#[content]
pub struct Reply {
    #[field(required)]
    pub id: Id<Reply>,
    pub notes: String,
}

#[content]
pub struct Item {
    #[field(required)]
    pub id: Id<Item>,
    /// What players see it called.
    #[field(shown)]
    pub name: String,
    /// What the inventory says of it.
    #[field(shown)]
    pub description: String,
    /// A PNG, JPEG or WebP file under the project's folder.
    pub icon: String,
    /// The game's own code gives and takes it, which a proof then tries.
    pub set_by_game: bool,
    pub notes: String,
}

#[content]
pub struct Signal {
    #[field(required)]
    pub id: Id<Signal>,
    /// The game's own code raises it, so no effect has to.
    pub raised_by_game: bool,
    pub notes: String,
}

#[content]
pub struct Sound {
    #[field(required)]
    pub id: Id<Sound>,
    /// A WAV or Ogg Vorbis file under the project's folder, for the editor to play and draw.
    pub file: String,
    pub notes: String,
}

#[content]
pub struct Shake {
    #[field(required)]
    pub id: Id<Shake>,
    /// How far the camera moves, in metres.
    #[field(default = 0.1, range = 0.0..=f64::INFINITY)]
    pub amplitude: f64,
    /// Swings per second.
    #[field(default = 12.0, range = 0.0..=f64::INFINITY)]
    pub frequency: f64,
    /// How long it takes to die down once it is no longer sustained.
    #[field(default = Time::from_millis(400))]
    pub fade_out: Time,
    pub notes: String,
}

#[content]
pub struct Function {
    #[field(required)]
    pub id: Id<Function>,
    pub takes: Vec<ValueType>,
    /// After those, it takes any number of further values, of any type.
    pub variadic: bool,
    #[field(required)]
    pub returns: ValueType,
    /// What the preview and playtests answer in the game's place. With none, the preview asks you.
    pub stand_in: Option<Literal>,
    pub notes: String,
}

#[content]
pub struct Script {
    #[field(required)]
    pub id: Id<Script>,
    /// Values that have no names. They come before the parameters.
    pub takes: Vec<ValueType>,
    /// Values that the game gets by name.
    pub parameters: Vec<TypedParameter>,
    /// The variables that the game may set as it carries this out.
    pub sets: Vec<Id<Variable>>,
    pub notes: String,
}
