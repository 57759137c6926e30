//! Fills in a line's expressions, and takes out its markup.

use std::fmt::Write;
use std::sync::Arc;

use crate::logic::{Context, Fault, Turn};
use crate::program::{Line, Phrase, Piece};
use crate::{Markup, Speech, Value};

/// A line as far as it has been put together.
struct Draft<'a> {
    text: String,
    markup: &'a mut Vec<Markup>,
    /// Positions in `markup`.
    open: Vec<usize>,
}

pub fn speak(turn: &mut Turn, line: &Line, context: &Context) -> Speech {
    let mut name = |phrase| Some(render(turn, phrase, context, &mut Vec::new())).filter(|name| !name.is_empty());
    let speaker = name(&line.speaker);
    let character = line.character.as_ref().map_or_else(|| speaker.clone(), name);
    let mut markup = Vec::new();
    let text = render(turn, &line.text, context, &mut markup);
    Speech { id: line.id.clone(), speaker, character, text, tags: line.tags.clone(), markup }
}

/// A value that cannot be worked out is reported, and leaves a gap.
pub fn render(turn: &mut Turn, phrase: &Phrase, context: &Context, markup: &mut Vec<Markup>) -> Arc<str> {
    match phrase {
        Phrase::Plain(text) => text.clone(),
        Phrase::Pieces(pieces) => text_of(turn, pieces, context, markup).into(),
    }
}

fn text_of(turn: &mut Turn, pieces: &[Piece], context: &Context, markup: &mut Vec<Markup>) -> String {
    let mut draft = Draft { text: String::new(), markup, open: Vec::new() };
    write(turn, pieces, "", context, &mut draft);
    draft.text
}

fn write(turn: &mut Turn, pieces: &[Piece], subject: &str, context: &Context, draft: &mut Draft) {
    for piece in pieces {
        if let Err(fault) = write_piece(turn, piece, subject, context, draft) {
            turn.report_fault(fault);
        }
    }
}

fn write_piece(
    turn: &mut Turn,
    piece: &Piece,
    subject: &str,
    context: &Context,
    draft: &mut Draft,
) -> Result<(), Fault> {
    let end = draft.text.len();
    match piece {
        Piece::Text(text) => draft.text.push_str(text),
        Piece::Subject => draft.text.push_str(subject),
        Piece::Value(expr) => match turn.evaluate(expr, context)? {
            // Seven digits hide the noise of arithmetic, so that players never read 0.30000000000000004.
            Value::Number(number) if number.fract() != 0.0 => _ = write!(draft.text, "{}", number as f32),
            value => _ = write!(draft.text, "{value}"),
        },
        Piece::Open(name, properties) => {
            let value = |(key, pieces): &(Arc<str>, Vec<Piece>)| {
                (key.clone(), text_of(turn, pieces, context, &mut Vec::new()).into())
            };
            draft.open.push(draft.markup.len());
            draft.markup.push(Markup {
                name: name.clone(),
                range: end..end,
                properties: properties.iter().map(value).collect(),
            });
        }
        Piece::Close(None) => {
            for open in draft.open.drain(..) {
                draft.markup[open].range.end = end;
            }
        }
        Piece::Close(Some(name)) => {
            if let Some(latest) = draft.open.iter().rposition(|it| draft.markup[*it].name == *name) {
                draft.markup[draft.open.remove(latest)].range.end = end;
            }
        }
        Piece::Switch { value, rules, cases } => {
            let value = text_of(turn, value, context, &mut Vec::new());
            let key = rules.as_ref().map_or(Some(&*value), |rules| rules.category(&value));
            let key = key.ok_or_else(|| Fault::Error(format!("`{value}` is not a number, so it has no plural")))?;
            let case =
                [key, "other"].into_iter().find_map(|key| cases.iter().find(|(it, _)| it.eq_ignore_ascii_case(key)));
            let (_, pieces) =
                case.ok_or_else(|| Fault::Error(format!("this line has no text for `{key}`, nor for `other`")))?;
            write(turn, pieces, &value, context, draft);
        }
    }
    Ok(())
}
