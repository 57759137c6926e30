//! The syntax of expressions. The runtime's compiler gives them their types and their meaning.

mod parser;
mod tokens;

use std::ops::Range;

pub use self::parser::parse;
use crate::id::Kind;

// Together they bound the depth of every recursion over an expression.
pub const MAX_TOKENS: usize = 256;
pub const MAX_NESTING: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Syntax<'a> {
    pub form: Form<'a>,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form<'a> {
    Bool(bool),
    Int(i64),
    Number(f64),
    Text(String),
    Name(&'a str),
    Case { enumeration: Word<'a>, case: Word<'a> },
    Call { function: Word<'a>, arguments: Vec<Syntax<'a>> },
    Not(Box<Syntax<'a>>),
    Negate(Box<Syntax<'a>>),
    Binary(Operator, Box<[Syntax<'a>; 2]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub message: String,
    pub span: Range<usize>,
}

pub const BUILT_INS: &[&str] = &[
    "has_tag",
    "has_item",
    "item_count",
    "progress",
    "min",
    "max",
    "abs",
    "floor",
    "ceil",
    "round",
    "round_even",
    "round_to",
    "trunc",
    "pick",
    "number",
    "raw",
    "dice",
    "between",
    "random",
    "visits",
    "plays",
    "available",
    "player_count",
    "in_level",
    "is_shown",
    "occupied",
];

/// The kind of id that a built-in takes in place of a value, as in `has_tag(forgiven)`.
pub fn id_argument(function: &str) -> Option<Kind> {
    match function {
        "has_tag" => Some(Kind::Tag),
        "has_item" | "item_count" => Some(Kind::Item),
        "visits" | "plays" | "available" => Some(Kind::Section),
        "progress" => Some(Kind::Quest),
        "in_level" => Some(Kind::Level),
        "is_shown" => Some(Kind::Object),
        "occupied" => Some(Kind::Volume),
        _ => None,
    }
}

/// The expression for a text.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
