//! Any content in a few words, from the names of its variants and its values.

use crate::content::{Angles, Vector};
use crate::reflect::{Leaf, Reflect, Shape};

/// `RaiseSignal` and `raise_signal` both become "Raise signal". `ask_Maren` keeps its capital.
pub fn sentence(name: &str) -> String {
    let mut text = String::new();
    for c in name.chars() {
        match c {
            _ if text.is_empty() => text.extend(c.to_uppercase()),
            '_' => text.push(' '),
            _ if text.ends_with(' ') => text.push(c),
            _ if c.is_uppercase() => text.extend([' ', c.to_ascii_lowercase()]),
            _ => text.push(c),
        }
    }
    text
}

/// A message as it starts a line.
pub fn capitalised(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Any condition, effect or value in one short line: "Raise signal bell".
pub fn summary(value: &dyn Reflect) -> String {
    let parts = |separator| {
        value
            .children()
            .map(|(_, part)| summary(part))
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(separator)
    };
    let number = |number: f64| ((number * 1e3).round() / 1e3 + 0.0).to_string();
    match value.shape() {
        Shape::Choice { variants, current }
            if ["Expression", "Value", "Effects", "Apply", "Meets"].contains(&variants[current].name) =>
        {
            parts(" ")
        }
        Shape::Choice { variants, current } => {
            format!("{} {}", sentence(variants[current].name), parts(" ")).trim_end().into()
        }
        Shape::Record(_) => parts(" "),
        Shape::List(_) => parts(", "),
        Shape::Absent(_) => String::new(),
        Shape::Leaf(leaf) => match leaf {
            Leaf::Bool(truth) => truth.to_string(),
            Leaf::Int(whole) => whole.to_string(),
            Leaf::Number(value) => number(value),
            Leaf::Time(time) => time.to_string(),
            Leaf::Vector(Vector(parts)) | Leaf::Angles(Angles(parts)) => {
                parts.map(|part| number(part.into())).join(", ")
            }
            Leaf::Colour(colour) => colour.0.map(|part| number(part.into())).join(", "),
            text => text.text().unwrap_or_default().into(),
        },
    }
}
