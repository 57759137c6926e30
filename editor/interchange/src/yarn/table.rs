//! Reads a row of one of Yarn's string tables: a whole line with its speaker, and `{0}` for its first expression.

use std::collections::HashMap;

use throughline_schemas::Project;
use throughline_schemas::content::{Dialogue, Line};
use throughline_schemas::phrase::placeholders;

use super::printer::id_of;
use super::speaker::{self, Spoken};
use super::syntax::Segment;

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
        let Spoken { mut speaker, mut text, .. } =
            speaker::split(&segments(text, !line.speaker.0.is_empty()), !line.speaker.0.is_empty(), |_| String::new());
        let expressions =
            [&line.speaker.0, &line.text.0].map(|it| placeholders(it).into_iter().map(|range| &it[range]));
        for (number, expression) in expressions.into_iter().flatten().enumerate() {
            for part in [&mut speaker, &mut text] {
                *part = part.replace(&format!(r"\{{{number}\}}"), &format!("{{{expression}}}"));
            }
        }
        let mut entries = vec![(line.id.to_string(), text, is_stale)];
        if speaker != line.speaker.0 {
            entries.push((format!("speaker.{}", line.speaker.0), speaker, false));
        }
        entries.retain(|(_, text, _)| !text.is_empty());
        entries
    }
}

/// In a table, only brackets and colons are still escaped.
fn segments(text: &str, mut awaits_colon: bool) -> Vec<Segment> {
    let (mut segments, mut chars) = (Vec::new(), text.chars().peekable());
    while let Some(c) = chars.next() {
        segments.push(match c {
            '\\' => Segment::Text(chars.next_if(|next| "[]:".contains(*next)).unwrap_or(c).into()),
            // Translators into Chinese and Japanese set a name off with their own colon.
            ':' | '：' if std::mem::take(&mut awaits_colon) => Segment::Sign(':'),
            '[' | ']' | ':' => Segment::Sign(c),
            _ => Segment::Text(c.into()),
        });
    }
    segments
}
