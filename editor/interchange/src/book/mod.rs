//! The story as one HTML file, for people who have no editor: its progress, cast, quests and conversations.

mod cast;
mod chart;
mod diagram;
mod html;
mod quests;
mod script;
mod wording;

use throughline_document::edits::text::count_words;
use throughline_model::Library;
use throughline_prove::Chart;
use throughline_schemas::Project;
use throughline_schemas::cast::{Cast, lines};
use throughline_schemas::content::{Dialogue, Quest};
use throughline_schemas::names::Names;
use throughline_schemas::problem::count;
use throughline_schemas::summary::sentence;
use throughline_schemas::voice::{Takes, in_language};

pub use self::chart::{chart_of, export_chart};
use self::html::{Html, Text, anchor, put};
use self::wording::Wording;
use crate::{Output, OutputError};

/// Nothing can be fetched, whatever the page holds.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error("{0}")]
    UnknownLanguage(String),
    #[error(transparent)]
    Output(#[from] OutputError),
}

/// What every part of the book is written from.
struct Book<'a> {
    /// As it was written, which is how scripts name their characters.
    original: &'a Project,
    /// In the book's language.
    project: &'a Project,
    cast: Cast<'a>,
    takes: Takes<'a>,
    wording: Wording<'a>,
    library: &'a Library,
    chart: Option<&'a Chart>,
}

/// With no language, it is in the project's own. Returns what it holds, in words.
pub fn export(
    output: Output,
    library: &Library,
    chart: Option<&Chart>,
    language: Option<&str>,
) -> Result<String, BookError> {
    let (original, language) = (output.project, language.unwrap_or(output.project.language()));
    let project = &in_language(original, &Names::of(original), language).map_err(BookError::UnknownLanguage)?;
    let (cast, takes) = (Cast::of(original), Takes::of(original, language));
    let book = Book {
        original,
        project,
        cast,
        takes,
        wording: Wording::new(project),
        library,
        chart: chart.filter(|it| it.stops.len() > 1),
    };
    let summary = book.contents_in_words();
    output.write(book.page(language, &summary).as_bytes())?;
    Ok(summary)
}

impl Book<'_> {
    fn contents_in_words(&self) -> String {
        let words = lines(self.project).map(|placed| count_words(&placed.line.text.0)).sum();
        let scenes = self.project.all::<Dialogue>().map(|(_, dialogue)| dialogue.sections.len()).sum();
        let counts = [
            count(self.cast.characters.len(), "character"),
            count(self.project.all::<Quest>().count(), "quest"),
            count(scenes, "scene"),
            count(lines(self.project).count(), "line"),
            count(words, "word"),
        ];
        Vec::from_iter(counts.into_iter().filter(|count| !count.starts_with("0 "))).join(", ")
    }

    fn page(&self, language: &str, summary: &str) -> String {
        let name = self.project.manifest().map(|it| &*it.name).filter(|name| !name.is_empty());
        let (name, html) = (Text(name.unwrap_or("The story")), &mut Html::default());
        // The comment comes first, so that an export knows an earlier one from somebody's own page.
        put!(html, "<!--Throughline book-->\n<!doctype html>\n<html lang=\"{}\">", Text(&language.replace('_', "-")));
        put!(
            html,
            r#"<head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">"#
        );
        put!(html, r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}"><title>{name}</title>"#);
        put!(html, "<style>\n{}</style></head><body>", include_str!("book.css"));
        put!(html, r##"<nav><a class="home" href="#top">{name}</a>"##);
        put!(html, r#"<input id="search" type="search" placeholder="Search" aria-label="Search the book" hidden>"#);
        put!(html, r#"<div id="results" aria-live="polite"></div><div id="contents">"#);
        self.contents(html);
        put!(html, r#"</div></nav><main><header id="top"><h1 dir="auto">{name}</h1>"#);
        put!(html, r#"<p class="counts">{summary}</p>"#);
        html.paragraph("notes", self.project.manifest().map_or("", |manifest| &manifest.notes));
        put!(html, "</header>");
        self.chart_part(html);
        self.cast_part(html);
        self.quests_part(html);
        self.conversations_part(html);
        put!(html, "</main><script>\n{}</script></body></html>", include_str!("book.js"));
        std::mem::take(&mut html.0)
    }

    fn contents(&self, html: &mut Html) {
        if self.chart.is_some() {
            put!(html, r##"<a class="part" href="#progress">Progress</a>"##);
        }
        if lines(self.project).next().is_some() || !self.cast.characters.is_empty() {
            put!(html, r##"<a class="part" href="#cast">Cast</a>"##);
        }
        for (position, (_, quest)) in self.project.all::<Quest>().enumerate() {
            if position == 0 {
                put!(html, r##"<a class="part" href="#quests">Quests</a>"##);
            }
            put!(html, r##"<a href="#{}">{}</a>"##, anchor("quest", &quest.id), Text(&self.wording.quest(&quest.id)));
        }
        for (position, dialogue) in self.dialogues().into_iter().enumerate() {
            if position == 0 {
                put!(html, r##"<a class="part" href="#conversations">Conversations</a>"##);
            }
            put!(html, r##"<a href="#{}">{}</a>"##, anchor("dialogue", &dialogue.1.id), Text(&title(&dialogue.1.id)));
            for section in dialogue.1.sections.iter().filter(|_| dialogue.1.sections.len() > 1) {
                put!(
                    html,
                    r##"<a class="minor" href="#{}">{}</a>"##,
                    anchor("scene", &section.id),
                    Text(&title(&section.id))
                );
            }
        }
    }
}

fn scene_link(id: &str) -> String {
    format!(r##"<a href="#{}">{}</a>"##, anchor("scene", id), Text(&title(id)))
}

/// An id as a heading: `night_shift` and `NightShift` are "Night shift". One in capitals stays as it is.
fn title(id: &str) -> String {
    if id.contains(char::is_lowercase) { sentence(id) } else { id.replace('_', " ") }
}
