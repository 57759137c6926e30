//! Reads a row of one of Yarn's string tables: a whole line with its speaker, and `{0}` for its first expression.

use std::collections::HashMap;

use throughline_schemas::Project;
use throughline_schemas::content::{Dialogue, Line};
use throughline_schemas::phrase::placeholders;

use super::printer::id_of;
use super::speaker::{self, Spoken};
use super::syntax::{Expr, Form, Segment, Spot};

/// What Unity puts before a translation whose source has changed.
const STALE: &str = "(NEEDS UPDATE)";

pub struct StringTable<'a> {
    lines: HashMap<&'a str, &'a Line>,
}

impl<'a> StringTable<'a> {
    pub fn of(project: &'a Project) -> Self {
        let rows = project.all::<Dialogue>().flat_map(|(_, it)| &it.sections).flat_map(|section| &section.rows);
        Self { lines: rows.filter_map(|row| row.is.line()).map(|line| (&*line.id, line)).collect() }
    }

    /// The key and the translation of the line's text, and of its speaker, each with whether it is stale.
    pub fn row(&self, id: &str, text: &str) -> Vec<(String, String, bool)> {
        let Some(line) = self.lines.get(&*id_of(id.strip_prefix("line:").unwrap_or(id))) else {
            return vec![(id.into(), text.into(), false)];
        };
        let (mut text, mut is_stale) = (text.trim(), false);
        while let Some(rest) = text.strip_prefix(STALE) {
            (text, is_stale) = (rest.trim_start(), true);
        }
        let phrases = [&line.speaker.0, &line.text.0].into_iter();
        let expressions = Vec::from_iter(phrases.flat_map(|it| placeholders(it).into_iter().map(|range| &it[range])));
        let has_speaker = !line.speaker.0.is_empty();
        let value = |expr: &Expr| expressions[expr.number().unwrap_or(0.0) as usize].to_owned();
        let Spoken { speaker, text, .. } =
            speaker::split(&segments(text, has_speaker, expressions.len()), has_speaker, value);
        let mut entries = vec![(line.id.to_string(), text, is_stale)];
        if speaker != line.speaker.0 {
            entries.push((format!("speaker.{}", line.speaker.0), speaker, false));
        }
        entries.retain(|(_, text, _)| !text.is_empty());
        entries
    }
}

/// In a table, only brackets and colons are still escaped. A value is the number of one of the line's expressions.
fn segments(text: &str, mut awaits_colon: bool, expressions: usize) -> Vec<Segment> {
    let (mut segments, mut chars) = (Vec::new(), text.chars());
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        segments.push(match c {
            '\\' if rest.starts_with(['[', ']', ':']) => Segment::Text(chars.next().into_iter().collect()),
            '{' if let Some((digits, after)) = rest.split_once('}')
                && let Some(number) = digits.parse::<usize>().ok().filter(|number| *number < expressions) =>
            {
                chars = after.chars();
                Segment::Value(Expr::new(Spot::default(), Form::Number(number as f64)))
            }
            // Translators into Chinese and Japanese set a name off with their own colon.
            ':' | '：' if std::mem::take(&mut awaits_colon) => Segment::Sign(':'),
            '[' | ']' | ':' => Segment::Sign(c),
            _ => Segment::Text(c.into()),
        });
    }
    segments
}
