//! Tells who says a line, as Yarn does: whoever is named before its first colon, or in a `[character]` marker.

use throughline_schemas::phrase::{self, is_speaker};

use super::syntax::{Expr, Segment};

/// A line in the syntax of a phrase.
#[derive(Default)]
pub struct Spoken {
    /// Empty for narration.
    pub speaker: String,
    pub text: String,
    /// How it was understood, where that may not be what was meant.
    pub remark: Option<String>,
}

/// Without `markup`, brackets stand for themselves. `value` writes an expression.
pub fn print(segments: &[Segment], markup: bool, value: &impl Fn(&Expr) -> String) -> String {
    let segment = |segment: &Segment| match segment {
        Segment::Text(text) => phrase::escape(text),
        Segment::Sign(sign) if markup => sign.to_string(),
        Segment::Sign(sign) => phrase::escape(&sign.to_string()),
        Segment::Value(expr) => format!("{{{}}}", value(expr)),
    };
    segments.iter().map(segment).collect()
}

/// With `has_speaker` false, it is all text, whatever colons it has.
pub fn split(segments: &[Segment], has_speaker: bool, value: impl Fn(&Expr) -> String) -> Spoken {
    let markup = is_sound(&print(segments, true, &value));
    let print = |segments: &[Segment]| print(segments, markup, &value);
    let whole = print(segments);
    let by_colon = || {
        let colon = first_colon(segments, markup)?;
        by_colon(print(&segments[..colon]).trim(), &print(&segments[colon + 1..]))
    };
    let found = if has_speaker { by_marker(&whole).or_else(by_colon) } else { None };
    let mut spoken = match found {
        Some(spoken) if is_sound(&spoken.speaker) && is_sound(&spoken.text) => spoken,
        Some(Spoken { speaker, .. }) => {
            let remark = format!("markup runs on past the speaker `{speaker}`, so the line has none");
            Spoken { text: whole, remark: Some(remark), ..Spoken::default() }
        }
        None => Spoken { text: whole, ..Spoken::default() },
    };
    if !markup {
        spoken.remark = Some("these brackets are not sound markup, so players will see them as they are".into());
    }
    spoken
}

fn is_sound(text: &str) -> bool {
    phrase::parse(text).is_ok()
}

/// One within a marker does not count.
fn first_colon(segments: &[Segment], markup: bool) -> Option<usize> {
    let mut open = 0;
    segments.iter().position(|segment| {
        open += i32::from(matches!(segment, Segment::Sign('['))) - i32::from(matches!(segment, Segment::Sign(']')));
        (open == 0 || !markup) && matches!(segment, Segment::Sign(':'))
    })
}

/// `[character name="Mae"/] Hello`, or `[character name="Mae"]Mae: [/character]Hello`.
fn by_marker(line: &str) -> Option<Spoken> {
    let (marker, rest) = line.strip_prefix("[character")?.split_once(']')?;
    let name = marker.trim_start().strip_prefix("name").unwrap_or(marker).trim_start().strip_prefix('=')?.trim_start();
    let name = match name.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next()?,
        None => name.split([' ', '/']).next()?,
    };
    let text = match marker.trim_end().ends_with('/') {
        true => rest,
        false => rest.split_once("[/character]").or_else(|| rest.split_once("[/]"))?.1,
    };
    Some(Spoken { speaker: name.into(), text: text.trim_start().into(), remark: None })
}

/// Tags that close straight after the colon belong to the name. Those that stay open belong to what is said.
fn by_colon(name: &str, after: &str) -> Option<Spoken> {
    let (closers, said) = after.split_at(tags_length(after, ["</", "[/"]));
    let mut speaker = format!("{name}{closers}");
    let mut text = said.trim_start().to_owned();
    if !speaker.contains("</") && !speaker.contains("[/") && (text.contains("</") || text.contains("[/")) {
        text.insert_str(0, &String::from_iter(speaker.drain(..tags_length(&speaker, ["<", "["]))));
    }
    let is_a_time = name.ends_with(|c: char| c.is_ascii_digit()) && after.starts_with(|c: char| c.is_ascii_digit());
    let is_like_a_name = is_speaker(speaker.trim(), " ") && !is_a_time;
    // A sentence that leads up to something would be left with nothing to say.
    if speaker.trim().is_empty() || (text.is_empty() && !is_like_a_name) {
        return None;
    }
    let remark = (!is_like_a_name).then(|| {
        format!(r"`{speaker}` is taken for the speaker, as in Yarn: if this is narration, write `\:` for its colon")
    });
    Some(Spoken { speaker: speaker.trim().into(), text, remark })
}

/// How many bytes at the start of a text are rich text's tags or markers that open in one of those ways.
fn tags_length(text: &str, openings: [&str; 2]) -> usize {
    let mut length = 0;
    while let Some((_, end)) =
        openings.iter().zip(['>', ']']).find(|(opening, _)| text[length..].starts_with(**opening))
        && let Some(end) = text[length..].find(end)
    {
        length += end + 1;
    }
    length
}
