//! Notices what Yarn takes without a word, and is surely a slip.

use super::lines::KEYWORDS;
use super::syntax::{Segment, Statement};

/// An option, or an item of a line group, within whose body a statement lies.
#[derive(Clone, Copy)]
pub struct Nesting {
    pub parent: Indent,
    /// How far the body is indented. `None` if this statement begins it.
    pub body: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Indent {
    pub width: usize,
    pub has_tabs: bool,
}

pub fn in_statement(statement: &Statement) -> Option<String> {
    match statement {
        Statement::Line(None, line) if matches!(&line.text[..], [Segment::Text(text)] if text == "---") => Some(
            "this `---` is taken for a line, and so are the headers above it: is a `===` missing before them?".into(),
        ),
        Statement::Command(words) if let Some(Segment::Text(text)) = words.first() => {
            let (first, joined) =
                (text.split([' ', '(']).next()?.to_lowercase(), text.replace([' ', '_'], "").to_lowercase());
            let first = if ["elif", "elsif"].contains(&&*first) { "elseif" } else { &first };
            // A game's own command may well be `<<Stop music>>`.
            let meant = KEYWORDS.iter().copied().find(|keyword| *keyword == joined || *keyword == first);
            let meant = meant.or((joined == "stop").then_some("stop"))?;
            Some(format!("this is taken for one of the game's commands: Yarn's own is written `{meant}`"))
        }
        _ => None,
    }
}

/// An option that is nested in another is offered only once that one is chosen. That is a slip unless it lines up.
pub fn in_nested_option(indent: Indent, Nesting { parent, body }: Nesting) -> Option<String> {
    const USUAL_STEP: usize = 4;
    let is_mixed = parent.width > 0 && parent.has_tabs != indent.has_tabs;
    // Many writers indent options a whole step under the line that leads to them.
    let is_uneven = match body {
        Some(body) => (1..body - parent.width).contains(&(indent.width - body)),
        None => indent.width < parent.width + USUAL_STEP,
    };
    (is_mixed || is_uneven)
        .then(|| "this is unevenly indented, and so is offered only after the option above it is chosen".into())
}
