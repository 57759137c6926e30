//! What every file in `rules/` gives: a code, its explanation, how it is found, and how it is fixed.

use throughline_schemas::content::{Dialogue, Statement};
use throughline_schemas::problem::{Code, Problem};

use crate::{Analysis, Fix, rules};

/// The texts are Markdown, a paragraph each. They are what `explain`, the window and `docs/rules.md` say.
pub struct Rule {
    pub code: Code,
    /// What is wrong, in one sentence.
    pub summary: &'static str,
    /// Why that matters, and exactly what counts.
    pub why: &'static str,
    /// How to satisfy the rule.
    pub remedy: &'static str,
    /// What a problem's related place is.
    pub related: &'static str,
    pub(crate) check: Check,
    pub(crate) fixer: Option<Fixer>,
}

pub(crate) enum Check {
    /// The loader, the compiler or some other part reports it.
    Elsewhere,
    /// Judges only what is in front of it.
    Local(fn(&Analysis) -> Vec<Problem>),
    /// Reasons from what the project lacks, so it waits while a file is unreadable.
    Global(fn(&Analysis) -> Vec<Problem>),
}

pub(crate) struct Fixer {
    /// A sentence for the reference, which says too whether `--fix` does it.
    pub does: &'static str,
    /// Called for every problem that is shown, so the work belongs in the fix's edit.
    pub make: fn(&Analysis, &Problem) -> Option<Fix>,
}

/// A problem for each row of dialogue that there is a complaint about.
pub(crate) fn judge_rows(
    analysis: &Analysis,
    code: Code,
    complaint: impl Fn(&Statement) -> Option<String>,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (site, dialogue) in analysis.project.all::<Dialogue>() {
        for (index, section) in dialogue.sections.iter().enumerate() {
            for (at, row) in section.rows.iter().enumerate() {
                if let Some(message) = complaint(&row.is) {
                    problems.push(Problem::new(
                        code,
                        site.item("sections", index).item("rows", at).join("is"),
                        message,
                    ));
                }
            }
        }
    }
    problems
}

impl Rule {
    /// What a rule has where it says nothing else.
    pub(crate) const BASE: Self = Self {
        code: Code::error(""),
        summary: "",
        why: "",
        remedy: "",
        related: "see also here",
        check: Check::Elsewhere,
        fixer: None,
    };

    /// In the order of their codes.
    pub fn all() -> Vec<&'static Self> {
        let mut all = Vec::from_iter(rules::ALL);
        all.sort_by_key(|rule| rule.code.name);
        all
    }

    pub fn named(code: &str) -> Option<&'static Self> {
        rules::ALL.iter().find(|rule| rule.code.name == code)
    }

    /// What its quick fix does, if it has one.
    pub fn quick_fix(&self) -> Option<&'static str> {
        Some(self.fixer.as_ref()?.does)
    }

    /// All that there is to say after the summary.
    pub fn paragraphs(&self) -> impl Iterator<Item = String> {
        let fix = self.quick_fix().map(|does| format!("Quick fix: {does}"));
        [self.why, self.remedy].map(String::from).into_iter().chain(fix)
    }

    pub(crate) fn find(&self, analysis: &Analysis) -> Vec<Problem> {
        match self.check {
            Check::Local(check) => check(analysis),
            Check::Global(check) if analysis.project.broken.is_empty() => check(analysis),
            Check::Global(_) | Check::Elsewhere => Vec::new(),
        }
    }
}
