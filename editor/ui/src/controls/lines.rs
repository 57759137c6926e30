//! Lines of dialogue as timelines' clips show and offer them.

use throughline_schemas::Project;
use throughline_schemas::content::{Line, Section, Statement};
use throughline_schemas::id::Kind;
use throughline_schemas::names::Names;
use throughline_schemas::phrase::plain;

pub fn find_line<'a>(project: &'a Project, names: &Names, id: &str) -> Option<&'a Line> {
    project.get::<Line>(names.site(&Kind::Line.into(), id)?).filter(|line| *line.id == *id)
}

/// "Maren: Hello."
pub fn line_label(line: &Line) -> String {
    let text = plain(&line.text.0);
    if line.speaker.0.is_empty() { text } else { format!("{}: {text}", line.speaker.0) }
}

/// What a conversation clip plays: the first choices that it offers, or else where it begins.
pub fn passage_label(section: &Section, after: Option<&str>) -> String {
    let first = section.lines().find(|(_, line)| Some(&*line.id) == after).map_or(0, |(row, _)| row + 1);
    let rows = &section.rows[first..];
    let next = rows.iter().position(|row| row.is.line().is_some()).unwrap_or(rows.len());
    let group = rows[next..].iter().filter(|row| row.indent <= rows[next].indent);
    let choices =
        group.map_while(|row| if let Statement::Choice(line) = &row.is { Some(plain(&line.text.0)) } else { None });
    match Vec::from_iter(choices) {
        choices if choices.is_empty() => format!("Script of {}", section.id),
        choices => choices.join(" / "),
    }
}
