//! Fills in a line's expressions, and takes out its markup.

use std::fmt::Write;
use std::sync::Arc;

use throughline_schemas::voice::reading_time;

use crate::logic::{Context, Fault, Turn};
use crate::program::{Delivery, Expr, Line, Phrase, Piece};
use crate::{Markup, Speech, Value};

/// A line as far as it has been put together.
struct Draft<'a> {
    text: String,
    markup: &'a mut Vec<Markup>,
    /// Positions in `markup`.
    open: Vec<usize>,
    reader: Reader,
}

/// Who a text is for. The words in variables are translated only for players.
#[derive(Clone, Copy, PartialEq)]
enum Reader {
    Player,
    Game,
}

pub fn speak(turn: &mut Turn, line: &Line, context: &Context) -> Speech {
    let translates = !turn.program.dialogue.words.is_empty();
    let mut name =
        |phrase, reader| Some(render(turn, phrase, context, &mut Vec::new(), reader)).filter(|name| !name.is_empty());
    let speaker = name(&line.speaker, Reader::Player);
    let character = match &line.character {
        Some(character) => name(character, Reader::Game),
        None if translates && is_only_read(&line.speaker) => name(&line.speaker, Reader::Game),
        None => speaker.clone(),
    };
    let mut markup = Vec::new();
    let text = render(turn, &line.text, context, &mut markup, Reader::Player);
    let mut speech = Speech {
        id: line.id.clone(),
        speaker,
        character,
        duration: reading_time(&text),
        text,
        tags: line.tags.clone(),
        markup,
        cast: None,
        direction: None,
        portrait: None,
        recording: None,
    };
    deliver(&mut speech, line);
    speech
}

/// Whether working it out twice rolls no dice and asks the game nothing.
fn is_only_read(phrase: &Phrase) -> bool {
    let Phrase::Pieces(pieces) = phrase else { return true };
    pieces.iter().all(|piece| matches!(piece, Piece::Text(_) | Piece::Value(Expr::Slot(_))))
}

#[inline]
fn deliver(speech: &mut Speech, line: &Line) {
    if let Some(Delivery { cast, direction, portrait, recording }) = line.delivery.as_deref() {
        (speech.cast, speech.direction, speech.portrait) = (cast.clone(), direction.clone(), portrait.clone());
        if let Some((file, length)) = recording {
            (speech.recording, speech.duration) = (Some(file.clone()), *length);
        }
    }
}

/// A line less what a save game leaves out, since that follows from the content.
pub fn bare(speech: Speech) -> Speech {
    let Speech { id, speaker, character, text, tags, markup, .. } = speech;
    Speech { id, speaker, character, text, tags, markup, ..Speech::default() }
}

/// A saved line, as today's cast and recordings have it.
pub fn revived(saved: Speech, line: &Line) -> Speech {
    let mut speech = Speech { duration: reading_time(&saved.text), ..bare(saved) };
    deliver(&mut speech, line);
    if let (Some(_), Phrase::Plain(name)) = (&speech.cast, &line.speaker) {
        speech.speaker = Some(name.clone());
    }
    speech
}

pub fn command(turn: &mut Turn, words: &Phrase, context: &Context) -> Arc<str> {
    render(turn, words, context, &mut Vec::new(), Reader::Game)
}

/// A value that cannot be worked out is reported, and leaves a gap.
fn render(turn: &mut Turn, phrase: &Phrase, context: &Context, markup: &mut Vec<Markup>, reader: Reader) -> Arc<str> {
    match phrase {
        Phrase::Plain(text) => text.clone(),
        Phrase::Pieces(pieces) => text_of(turn, pieces, context, markup, reader).into(),
    }
}

fn text_of(turn: &mut Turn, pieces: &[Piece], context: &Context, markup: &mut Vec<Markup>, reader: Reader) -> String {
    let mut draft = Draft { text: String::new(), markup, open: Vec::new(), reader };
    write(turn, pieces, "", context, &mut draft);
    draft.text
}

/// What players read for the text that an expression gave. What comes from the game, such as a name that a player has
/// typed, stays as it is.
fn translated<'t>(turn: &'t Turn, expr: &Expr, text: &'t str) -> &'t str {
    let dialogue = &turn.program.dialogue;
    match expr {
        _ if dialogue.words.is_empty() => text,
        Expr::Ask(..) => text,
        Expr::Slot(slot) if turn.program.declared.set_by_game.contains(slot) => text,
        _ => dialogue.words.get(text).map_or(text, String::as_str),
    }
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
            Value::Text(text) if draft.reader == Reader::Player => draft.text.push_str(translated(turn, expr, &text)),
            value => _ = write!(draft.text, "{value}"),
        },
        Piece::Open(name, properties) => {
            let value = |(key, pieces): &(Arc<str>, Vec<Piece>)| {
                (key.clone(), text_of(turn, pieces, context, &mut Vec::new(), Reader::Game).into())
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
        Piece::Switch { value: source, rules, cases } => {
            let value = text_of(turn, source, context, &mut Vec::new(), Reader::Game);
            let key = rules.as_ref().map_or(Some(&*value), |rules| rules.category(&value));
            let key = key.ok_or_else(|| Fault::Error(format!("`{value}` is not a number, so it has no plural")))?;
            let case =
                [key, "other"].into_iter().find_map(|key| cases.iter().find(|(it, _)| it.eq_ignore_ascii_case(key)));
            let (_, pieces) =
                case.ok_or_else(|| Fault::Error(format!("this line has no text for `{key}`, nor for `other`")))?;
            let subject = match &source[..] {
                [Piece::Value(expr)] if draft.reader == Reader::Player => translated(turn, expr, &value).to_owned(),
                _ => value,
            };
            write(turn, pieces, &subject, context, draft);
        }
    }
    Ok(())
}
