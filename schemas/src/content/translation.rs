//! What players read, in one more language.

use throughline_derive::content;

use super::{Phrase, Waiver};
use crate::id::Id;

#[content]
pub struct Translation {
    /// The language's code, such as `fr` or `pt_BR`.
    #[field(required)]
    pub id: Id<Translation>,
    pub notes: String,
    /// The warnings about it that you accept.
    pub waivers: Vec<Waiver>,
    #[field(hidden)]
    pub texts: Vec<Translated>,
}

#[content]
pub struct Translated {
    /// A line's id, or the ids that lead to some other text.
    pub of: String,
    /// What it said when it was translated.
    pub source: Phrase,
    pub text: Phrase,
}

impl Translation {
    /// Whether a typed code means this language: `pt-br` does for `pt_BR`.
    pub fn is_called(&self, code: &str) -> bool {
        same_language(&self.id, code)
    }
}

pub fn same_language(a: &str, b: &str) -> bool {
    a.trim().replace('-', "_").eq_ignore_ascii_case(&b.trim().replace('-', "_"))
}

/// A language's code, and then the wider ones that it falls back on: `zh-Hant-HK`, `zh-Hant`, `zh`.
pub fn fallbacks(code: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(code), |code| Some(code.rsplit_once(['-', '_'])?.0))
}
