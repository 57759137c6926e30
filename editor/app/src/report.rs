//! Problems with their lines and columns, for people and for programs.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::json;
use throughline_check::{Fix, Rule};
use throughline_document::Document;
use throughline_schemas::problem::Problem;
use throughline_schemas::site::{FilePath, Site};
use throughline_schemas::text::{self, Locator, Position};

use crate::exit::one_line;

/// The text of each file that some problems are in.
pub struct Sources(BTreeMap<FilePath, Source>);

struct Source {
    text: String,
    /// So that a problem costs no more in a long file than in a short one.
    line_starts: Vec<usize>,
}

pub struct Located<'a> {
    problem: &'a Problem,
    excerpt: Excerpt<'a>,
    related: Option<Excerpt<'a>>,
}

struct Excerpt<'a> {
    file: &'a str,
    position: Position,
    line: &'a str,
    /// Within the line.
    span: Range<usize>,
}

impl Sources {
    pub fn of(document: &Document, problems: &[Problem]) -> Self {
        let mut sources = BTreeMap::new();
        for site in problems.iter().flat_map(|problem| [&problem.site].into_iter().chain(&problem.related)) {
            let read = || Source::new(text::decode(document.source(&site.file).unwrap_or_default()).0.into_owned());
            sources.entry(site.file.clone()).or_insert_with(read);
        }
        Self(sources)
    }

    pub fn locate<'a>(&'a self, problems: &'a [Problem]) -> Vec<Located<'a>> {
        let locators: BTreeMap<_, _> = self.0.iter().map(|(file, it)| (file, Locator::new(&it.text))).collect();
        let excerpt = |site: &'a Site, range| {
            self.0[&site.file].excerpt(&site.file, locators[&site.file].span(&site.path, range))
        };
        let locate = |problem: &'a Problem| Located {
            problem,
            excerpt: excerpt(&problem.site, problem.range.clone()),
            related: problem.related.as_ref().map(|site| excerpt(site, None)),
        };
        problems.iter().map(locate).collect()
    }
}

impl Source {
    fn new(text: String) -> Self {
        Self { line_starts: [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect(), text }
    }

    fn excerpt<'a>(&'a self, file: &'a str, span: Range<usize>) -> Excerpt<'a> {
        let number = self.line_starts.partition_point(|start| *start <= span.start);
        let start = self.line_starts[number - 1];
        let line = self.text[start..].lines().next().unwrap_or_default();
        let [from, to] = [span.start, span.end].map(|offset| line.floor_char_boundary(offset - start));
        Excerpt { file, position: Position { line: number, ..Position::of(line, from) }, line, span: from..to }
    }
}

impl Excerpt<'_> {
    fn json(&self) -> serde_json::Value {
        json!({"file": self.file, "line": self.position.line, "column": self.position.column})
    }

    fn snippet(&self, kind: AnnotationKind, label: Option<&'static str>) -> Snippet<'_, Annotation<'_>> {
        let line = Snippet::source(self.line).line_start(self.position.line).path(one_line(self.file));
        line.annotation(kind.span(self.span.clone()).label(label))
    }
}

impl Located<'_> {
    fn related(&self) -> Option<(&Excerpt<'_>, &'static str)> {
        Some((self.related.as_ref()?, Rule::named(self.problem.code.name)?.related))
    }

    pub fn human(&self, fix: Option<&Fix>) -> String {
        let level = if self.problem.is_error() { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(one_line(&self.problem.message)).id(self.problem.code.name);
        let offer = fix.filter(|fix| fix.safe).map(|fix| one_line(&format!("--fix can mend this: {}", fix.label)));
        let group = Group::with_title(title)
            .element(self.excerpt.snippet(AnnotationKind::Primary, None))
            .elements(self.related().map(|(excerpt, label)| excerpt.snippet(AnnotationKind::Context, Some(label))))
            .elements(offer.map(|offer| Level::HELP.message(offer)));
        let styled = std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        if styled { Renderer::styled() } else { Renderer::plain() }.render(&[group]) + "\n"
    }

    pub fn json(&self, fix: Option<&Fix>) -> serde_json::Value {
        let (Problem { code, message, .. }, Position { line, column }) = (self.problem, self.excerpt.position);
        json!({
            "code": code.name, "severity": code.severity.to_string(), "message": message,
            "file": self.excerpt.file, "line": line, "column": column, "related": self.related.as_ref().map(Excerpt::json),
            "fix": fix.map(|fix| json!({"label": fix.label, "safe": fix.safe})),
        })
    }

    /// A workflow command of GitHub Actions. `folder` is the project's, as seen from the repository's root.
    pub fn github(&self, folder: &Path) -> String {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let path =
            |excerpt: &Excerpt| folder.join(excerpt.file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let (Problem { code, message, .. }, Position { line, column }) = (self.problem, self.excerpt.position);
        let other = self
            .related()
            .map(|(it, label)| format!("\n{}:{}:{}: {label}", path(it), it.position.line, it.position.column));
        let (file, message) =
            (property(&path(&self.excerpt)), data(&format!("{message}{}", other.unwrap_or_default())));
        format!("::{} file={file},line={line},col={column},title={}::{message}", code.severity, code.name)
    }
}

pub fn human(document: &Document, problems: &[Problem]) -> String {
    Sources::of(document, problems).locate(problems).iter().map(|it| it.human(None)).collect::<Vec<_>>().join("\n")
}
