//! What is wrong with a project, and where.

use std::fmt;
use std::ops::Range;

use crate::site::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// A kind of problem. Scripts match on its name, so a name never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    pub name: &'static str,
    pub severity: Severity,
}

impl Code {
    pub const SYNTAX: Self = Self::error("syntax");
    pub const NEWER_FORMAT: Self = Self::error("newer-format");
    pub const MALFORMED_ID: Self = Self::error("malformed-id");
    pub const DUPLICATE_ID: Self = Self::error("duplicate-id");
    pub const UNKNOWN_REFERENCE: Self = Self::error("unknown-reference");
    pub const TYPE_MISMATCH: Self = Self::error("type-mismatch");
    pub const INVALID_VALUE: Self = Self::error("invalid-value");
    pub const NO_START: Self = Self::error("no-start");
    pub const CYCLE: Self = Self::error("cycle");
    pub const STALE_OVERRIDE: Self = Self::warning("stale-override");

    pub const fn error(name: &'static str) -> Self {
        Self { name, severity: Severity::Error }
    }

    pub const fn warning(name: &'static str) -> Self {
        Self { name, severity: Severity::Warning }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub code: Code,
    pub message: String,
    pub site: Site,
    /// Bytes of the string at `site`, or of the file's text where `site` is a whole file.
    pub range: Option<Range<usize>>,
    /// Another place that is involved, such as the first use of a duplicated id.
    pub related: Option<Site>,
    /// What the text at `site`, or its `range`, is most likely a slip for.
    pub meant: Option<String>,
}

impl Problem {
    pub fn new(code: Code, site: Site, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), site, range: None, related: None, meant: None }
    }

    pub fn within(self, range: Range<usize>) -> Self {
        Self { range: Some(range), ..self }
    }

    pub fn related_to(self, other: Site) -> Self {
        Self { related: Some(other), ..self }
    }

    /// Asks "did you mean", if one of the candidates is close to what was typed.
    pub fn suggesting<'a>(self, typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        let meant = crate::id::closest(typed, candidates);
        Self { message: self.message + &suggestion(typed, meant), meant: meant.map(String::from), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.code.severity == Severity::Error
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.site, self.message)
    }
}

/// "; did you mean `x`?" where one of the candidates is close to what was typed, and otherwise nothing.
pub fn suggestion<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    crate::id::closest(typed, candidates).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// "1 error", "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
