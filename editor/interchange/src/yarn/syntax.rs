//! A Yarn script as it was written. Its blocks are already flat, as a dialogue's rows are.

use std::cell::Cell;

/// A place in one of the files of an import. Lines and columns count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub file: usize,
    pub line: usize,
    pub column: usize,
}

/// Something to say about a place: why it is refused, or how it was understood.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remark(pub Spot, pub String);

pub type Parsed<T> = Result<T, Remark>;

impl Spot {
    pub fn refuse<T>(self, message: impl Into<String>) -> Parsed<T> {
        Err(Remark(self, message.into()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub nodes: Vec<Node>,
    pub declarations: Vec<Declaration>,
    pub enums: Vec<Enum>,
    /// Its hashtags, and the comments after its last node.
    pub notes: Vec<String>,
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Of its title.
    pub spot: Spot,
    pub title: String,
    pub subtitle: Option<String>,
    pub whens: Vec<Guard>,
    pub untracked: bool,
    pub position: Option<[f64; 2]>,
    /// Its tags, and the headers that mean nothing to Yarn itself.
    pub labels: Vec<String>,
    pub comments: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub spot: Spot,
    pub depth: usize,
    pub statement: Statement,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Line(Option<Arrow>, Line),
    Break,
    If(Expr),
    ElseIf(Expr),
    Else,
    Once(Option<Expr>),
    Set(Expr, Expr),
    Call(Expr),
    Command(Vec<Segment>),
    Jump(Target),
    Detour(Target),
    Return,
    Stop,
    Comment(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrow {
    Option,
    Group,
}

#[derive(Clone, Debug)]
pub enum Target {
    Named(String),
    Computed(Expr),
}

#[derive(Clone, Debug, Default)]
pub struct Guard {
    pub once: bool,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub text: Vec<Segment>,
    pub guard: Guard,
    pub tags: Vec<String>,
    pub comment: String,
}

#[derive(Clone, Debug)]
pub enum Segment {
    /// Stands for itself.
    Text(String),
    /// A bracket or a colon that was not escaped, and so may mean something.
    Sign(char),
    Value(Expr),
}

#[derive(Clone, Debug)]
pub struct Declaration {
    /// An `Expr`, so that it is given a type as any mention of it is.
    pub variable: Expr,
    pub name: String,
    pub value: Expr,
    /// Its value is anything but a plain constant, even one in brackets.
    pub is_smart: bool,
    pub type_name: Option<String>,
    pub comment: String,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub spot: Spot,
    pub name: String,
    pub cases: Vec<Case>,
    pub comment: String,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub spot: Spot,
    pub name: String,
    pub raw: Option<Expr>,
    pub comment: String,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub spot: Spot,
    pub form: Form,
    /// The class of things that must have its type, which inference fills in.
    pub class: Cell<usize>,
}

#[derive(Clone, Debug)]
pub enum Form {
    Bool(bool),
    Number(f64),
    Text(String),
    Variable(String),
    /// With its enum, unless that was left out.
    Case(Option<String>, String),
    Call(String, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    /// With its symbol, here and below.
    Order(&'static str),
    Add,
    Subtract,
    Product(&'static str),
}

impl Expr {
    pub fn new(spot: Spot, form: Form) -> Self {
        Self { spot, form, class: Cell::new(0) }
    }

    /// The value of a number, which may have a sign.
    pub fn number(&self) -> Option<f64> {
        match &self.form {
            Form::Number(number) => Some(*number),
            Form::Negate(inner) if let Form::Number(number) = inner.form => Some(-number),
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        self.number().is_some() || matches!(self.form, Form::Bool(_) | Form::Text(_) | Form::Case(..))
    }

    /// Visits it and all that is within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.form {
            Form::Call(_, parts) => parts.iter().for_each(|part| part.walk(visit)),
            Form::Binary(_, sides) => sides.iter().for_each(|side| side.walk(visit)),
            Form::Not(inner) | Form::Negate(inner) => inner.walk(visit),
            _ => {}
        }
    }
}

pub fn values(segments: &[Segment]) -> impl Iterator<Item = &Expr> {
    segments.iter().filter_map(|segment| if let Segment::Value(expr) = segment { Some(expr) } else { None })
}
