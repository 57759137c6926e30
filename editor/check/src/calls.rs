//! Finds the part of an expression that a problem is about, for fixes that declare what it needs.

use std::ops::Range;

use throughline_schemas::expression::{Form, Syntax, parse};
use throughline_schemas::phrase::placeholders;
use throughline_schemas::problem::Problem;
use throughline_schemas::reflect::{Leaf, Shape};

use crate::Analysis;

/// A call of a function, in which a problem lies.
pub struct Call {
    pub function: String,
    pub arguments: usize,
    /// The position of the argument that is at fault. With none, the function's name is.
    pub culprit: Option<usize>,
}

impl Analysis {
    pub(crate) fn call_at(&self, problem: &Problem) -> Option<Call> {
        let (Shape::Leaf(leaf), range) = (self.project.at(&problem.site)?.shape(), problem.range.as_ref()?) else {
            return None;
        };
        let within = match &leaf {
            Leaf::Expression(text) => 0..text.len(),
            Leaf::Phrase(text) => placeholders(text).into_iter().find(|it| it.contains(&range.start))?,
            _ => return None,
        };
        let syntax = parse(&leaf.text()?[within.clone()]).ok()?;
        find(&syntax, &(range.start - within.start..range.end - within.start))
    }
}

fn find(syntax: &Syntax, span: &Range<usize>) -> Option<Call> {
    match &syntax.form {
        Form::Call { function, arguments } => {
            let culprit = arguments.iter().position(|argument| argument.span == *span);
            if function.span == *span || culprit.is_some() {
                return Some(Call { function: function.text.into(), arguments: arguments.len(), culprit });
            }
            arguments.iter().find_map(|argument| find(argument, span))
        }
        Form::Not(inner) | Form::Negate(inner) => find(inner, span),
        Form::Binary(_, sides) => sides.iter().find_map(|side| find(side, span)),
        Form::Bool(_) | Form::Int(_) | Form::Number(_) | Form::Text(_) | Form::Name(_) | Form::Case { .. } => None,
    }
}
