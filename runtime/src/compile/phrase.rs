//! Compiles the text of a line or of a command.

use throughline_schemas::content;
use throughline_schemas::expression::SyntaxError;
use throughline_schemas::phrase::{Marker, Part, Property, Switch, is_literal};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use super::Compiler;
use crate::program::{Expr, Phrase, Piece, Plurals};

pub type Parser = fn(&str) -> Result<Vec<Part>, SyntaxError>;

/// One that is at fault says what was typed, so that the rest of its section can still be played.
pub fn compile_phrase(
    compiler: &mut Compiler,
    phrase: &content::Phrase,
    holder: &Site,
    field: &'static str,
    parse: Parser,
) -> Phrase {
    if is_literal(&phrase.0) {
        return Phrase::Plain(phrase.0.as_str().into());
    }
    let site = &holder.join(field);
    let pieces = match parse(&phrase.0) {
        Ok(parts) => match &parts[..] {
            [] => None,
            [Part::Text(text)] => return Phrase::Plain(text.as_str().into()),
            _ => Pieces { compiler, text: &phrase.0, site }.all(parts),
        },
        Err(error) => {
            compiler.problems.push(Problem::new(Code::SYNTAX, site.clone(), error.message).within(error.span));
            None
        }
    };
    pieces.map_or_else(|| Phrase::Plain(phrase.0.as_str().into()), Phrase::Pieces)
}

struct Pieces<'a, 'p> {
    compiler: &'a mut Compiler<'p>,
    text: &'a str,
    site: &'a Site,
}

impl Pieces<'_, '_> {
    fn all(&mut self, parts: Vec<Part>) -> Option<Vec<Piece>> {
        let mut pieces = Vec::new();
        for part in parts {
            match part {
                Part::Text(text) => pieces.push(Piece::Text(text.into())),
                Part::Value(range) => pieces.push(Piece::Value(self.value(range)?)),
                Part::Subject => pieces.push(Piece::Subject),
                Part::Open(marker) => pieces.push(self.open(marker)?),
                Part::Close(name) => pieces.push(Piece::Close(name.map(Into::into))),
                Part::Point(marker) => {
                    let close = Piece::Close(Some(marker.name.as_str().into()));
                    pieces.extend([self.open(marker)?, close]);
                }
                Part::Switch(switch) => pieces.push(self.switch(switch)?),
            }
        }
        Some(pieces)
    }

    fn value(&mut self, range: std::ops::Range<usize>) -> Option<Expr> {
        Some(self.compiler.typed_expression(self.text, range, self.site)?.0)
    }

    fn property(&mut self, property: Property) -> Option<Vec<Piece>> {
        match property {
            Property::Bare(word) => Some(vec![Piece::Text(word.into())]),
            Property::Quoted(parts) => self.all(parts),
            Property::Value(range) => Some(vec![Piece::Value(self.value(range)?)]),
        }
    }

    fn open(&mut self, Marker { name, properties }: Marker) -> Option<Piece> {
        let properties = properties.into_iter().map(|(key, value)| Some((key.into(), self.property(value)?)));
        Some(Piece::Open(name.into(), properties.collect::<Option<_>>()?))
    }

    fn switch(&mut self, Switch { by, value, cases }: Switch) -> Option<Piece> {
        let rules = Plurals::of(self.language(), by);
        let cases = cases.into_iter().map(|(key, parts)| Some((key, self.all(parts)?))).collect::<Option<_>>()?;
        Some(Piece::Switch { value: self.property(value)?, rules, cases })
    }

    /// A line that has no translation still counts in the language that it was written in.
    fn language(&self) -> &str {
        let original = self.compiler.original;
        let is_original = original.get::<content::Phrase>(self.site).is_some_and(|it| it.0 == self.text);
        if is_original { original.language() } else { self.compiler.language }
    }
}
