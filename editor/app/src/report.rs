//! Problems with their lines and columns, for people and for programs.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::json;
use throughline_document::Document;
use throughline_schemas::problem::Problem;
use throughline_schemas::site::{FilePath, Site};
use throughline_schemas::text::{self, Locator, Position};

use crate::exit::inert;

/// The text of each file that some problems are in.
pub struct Sources(BTreeMap<FilePath, String>);

pub struct Located<'a> {
    problem: &'a Problem,
    place: Place<'a>,
    related: Option<Place<'a>>,
}

struct Place<'a> {
    file: &'a str,
    text: &'a str,
    span: Range<usize>,
}

impl Sources {
    pub fn of(document: &Document, problems: &[Problem]) -> Self {
        let mut texts = BTreeMap::new();
        for site in problems.iter().flat_map(|problem| [&problem.site].into_iter().chain(&problem.related)) {
            let read = || text::decode(document.source(&site.file).unwrap_or_default()).0.into_owned();
            texts.entry(site.file.clone()).or_insert_with(read);
        }
        Self(texts)
    }

    pub fn locate<'a>(&'a self, problems: &'a [Problem]) -> Vec<Located<'a>> {
        let locators: BTreeMap<_, _> = self.0.iter().map(|(file, text)| (file, Locator::new(text))).collect();
        let place = |site: &'a Site, range| Place {
            file: &site.file,
            text: &self.0[&site.file],
            span: locators[&site.file].span(&site.path, range),
        };
        let locate = |problem: &'a Problem| Located {
            problem,
            place: place(&problem.site, problem.range.clone()),
            related: problem.related.as_ref().map(|site| place(site, None)),
        };
        problems.iter().map(locate).collect()
    }
}

impl Place<'_> {
    fn position(&self) -> Position {
        Position::of(self.text, self.span.start)
    }

    fn json(&self) -> serde_json::Value {
        json!({"file": self.file, "line": self.position().line, "column": self.position().column})
    }

    fn snippet(
        &self,
        kind: AnnotationKind,
        label: Option<&'static str>,
    ) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
        Snippet::source(self.text).path(inert(self.file)).annotation(kind.span(self.span.clone()).label(label))
    }
}

impl Located<'_> {
    pub fn human(&self) -> String {
        let level = if self.problem.is_error() { Level::ERROR } else { Level::WARNING };
        // A line of the author's own could pass for a command to the CI that reads this.
        let title = level.primary_title(inert(self.problem.message.replace('\n', "\\n"))).id(self.problem.code.name);
        let group = Group::with_title(title)
            .element(self.place.snippet(AnnotationKind::Primary, None))
            .elements(self.related.iter().map(|place| place.snippet(AnnotationKind::Context, Some("first used here"))));
        let styled = std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        if styled { Renderer::styled() } else { Renderer::plain() }.render(&[group]) + "\n"
    }

    pub fn json(&self) -> serde_json::Value {
        let (Problem { code, message, .. }, Position { line, column }) = (self.problem, self.place.position());
        json!({
            "code": code.name, "severity": code.severity.to_string(), "message": message,
            "file": self.place.file, "line": line, "column": column, "related": self.related.as_ref().map(Place::json),
        })
    }

    /// A workflow command of GitHub Actions. `folder` is the project's, as seen from the repository's root.
    pub fn github(&self, folder: &Path) -> String {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let (Problem { code, message, .. }, Position { line, column }) = (self.problem, self.place.position());
        let file = property(&folder.join(self.place.file).to_string_lossy());
        format!("::{} file={file},line={line},col={column},title={}::{}", code.severity, code.name, data(message))
    }
}

pub fn human(document: &Document, problems: &[Problem]) -> String {
    Sources::of(document, problems).locate(problems).iter().map(Located::human).collect::<Vec<_>>().join("\n")
}
