//! The look of a typed row: who speaks, what is said, and what is for the machine.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Color32, FontId, TextFormat, Ui};
use throughline_document::edits::typed;
use throughline_schemas::cast::Cast;
use throughline_schemas::content::{Line, Statement};
use throughline_schemas::id::Kind;
use throughline_schemas::phrase::{placeholders, prose};

use crate::theme::{self, palette};

const LINE_HEIGHT: f32 = 20.0;

/// Where the name, the words, the condition, the tags and the note of a typed line begin.
fn parts(text: &str, statement: &Statement, line: &Line) -> [usize; 5] {
    let after_spaces = |from: usize| text.len() - text[from..].trim_start().len();
    let arrow = if matches!(statement, Statement::Say(_)) { 0 } else { after_spaces(0) + 2 };
    let (name, [tags, note]) = (after_spaces(arrow), typed::tags_and_note(text));
    let has_guard = line.once || line.condition.is_some() || line.timeout.is_some();
    let guard = text[..tags].rfind("<<").filter(|_| has_guard).unwrap_or(tags).max(name);
    let said = name + typed::speaker_length(&text[name..guard], &line.speaker.0);
    [name, said, guard, tags.max(guard), note.max(guard)]
}

/// The bytes of a typed row that players read.
pub fn spoken(text: &str, before: &Statement) -> Vec<Range<usize>> {
    let statement = typed::read(text, before);
    let Some([_, said, guard, ..]) = statement.line().map(|line| parts(text, &statement, line)) else {
        return Vec::new();
    };
    prose(&text[said..guard]).into_iter().map(|it| said + it.start..said + it.end).collect()
}

pub fn styled(ui: &Ui, cast: &Cast, text: &str, before: &Statement, width: f32) -> LayoutJob {
    let (palette, mut job) = (palette(ui), LayoutJob::default());
    job.wrap.max_width = width;
    let mut add = |range: Range<usize>, font: FontId, colour: Color32| {
        let format = TextFormat {
            line_height: Some(LINE_HEIGHT),
            valign: egui::Align::Center,
            ..TextFormat::simple(font, colour)
        };
        job.append(&text[range], 0.0, format);
    };
    let (statement, logic) = (typed::read(text, before), palette.kind(Kind::Variable));
    let Some(line) = statement.line() else {
        let colour = match statement {
            Statement::Note(_) => palette.weak.gamma_multiply(0.8),
            Statement::Command { .. } => palette.weak,
            _ if statement.destination().is_some() => palette.kind(Kind::Section),
            _ => logic,
        };
        add(0..text.len(), theme::prose(), colour);
        return job;
    };
    let [name, said, guard, tags, note] = parts(text, &statement, line);
    add(0..name, theme::bold(13.5), palette.accent);
    let (speaker, colour) = (cast.speaker(&line.speaker.0), palette.speaker(cast, &line.speaker.0));
    let has_direction = !speaker.direction.is_empty() && text[name..said].starts_with(speaker.name);
    let direction = if has_direction { name + speaker.name.len() } else { said };
    add(name..direction, theme::bold(13.5), colour);
    add(direction..said, theme::prose(), colour);
    let words = prose(&text[said..guard]).into_iter().map(|it| (it, palette.strong));
    let mut stretches = Vec::from_iter(words.chain(placeholders(&text[said..guard]).into_iter().map(|it| (it, logic))));
    stretches.sort_by_key(|(range, _)| range.start);
    let mut done = said;
    for (range, colour) in stretches {
        let (start, end) = ((said + range.start).max(done), (said + range.end).max(done));
        add(done..start, theme::prose(), palette.weak);
        add(start..end, theme::prose(), colour);
        done = end;
    }
    add(done..guard, theme::prose(), palette.weak);
    add(guard..tags, theme::prose(), logic);
    add(tags..note, theme::prose(), palette.kind(Kind::Tag).gamma_multiply(0.7));
    add(note..text.len(), theme::prose(), palette.weak.gamma_multiply(0.8));
    job
}
