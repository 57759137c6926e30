//! Finds a field's place in a file's text. Only problems that are shown pay for this.
//!
//! It passes over all that is not on the way, since a syntax tree of a file takes a hundred times the file's size. The text
//! has been read already, so it is taken to be sound RON; with any other it gives some place in the text.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use crate::site::Step;

pub struct Locator<'a> {
    text: &'a str,
    /// Where the entries within each opening bracket start, so that many problems cost no more than one.
    entries: RefCell<HashMap<usize, Vec<u32>>>,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, entries: RefCell::default() }
    }

    /// The bytes of the value at `path`, narrowed to `range`. A field that is left out gives the start of its record.
    pub fn span(&self, path: &[Step], range: Option<Range<usize>>) -> Range<usize> {
        if path.is_empty() {
            let Range { start, end } = range.unwrap_or_default();
            return self.text.floor_char_boundary(start)..self.text.floor_char_boundary(end);
        }
        let mut start = self.skip_blanks(0);
        // Attributes, such as `#![enable(implicit_some)]`.
        while self.text[start..].starts_with('#') {
            let bracket = self.text[start..].find('[').map_or(self.text.len(), |it| start + it);
            start = self.skip_blanks(self.close(bracket, |_| {}));
        }
        for step in path {
            match self.child(start, *step) {
                Some(found) => start = found,
                None => return start..start,
            }
        }
        let end = self.end_of_value(start);
        let value = &self.text[start..end];
        match range {
            // An escape would shift the range, so then the whole string is marked.
            Some(range) if value.starts_with('"') && !value.contains('\\') && range.end + 2 <= value.len() => {
                start + 1 + range.start..start + 1 + range.end
            }
            _ if value.contains('\n') => start..start,
            _ => start..end,
        }
    }

    fn child(&self, value: usize, step: Step) -> Option<usize> {
        let (name, bracket) = self.name_at(value);
        if !matches!(self.byte(bracket), b'(' | b'[') {
            return (step == Step::PAYLOAD).then_some(value);
        }
        let mut known = self.entries.borrow_mut();
        let entries = known.entry(bracket).or_insert_with(|| {
            let mut entries = Vec::new();
            self.close(bracket, |start| entries.push(start as u32));
            entries
        });
        let entry = |index: usize| entries.get(index).map(|start| *start as usize);
        let field = |start: usize| {
            let (name, colon) = self.name_at(start);
            (self.byte(colon) == b':').then(|| (name, self.skip_blanks(colon + 1)))
        };
        let only = entry(0).filter(|start| entries.len() == 1 && field(*start).is_none() && !name.is_empty());
        match step {
            _ if name == "Some" && only.is_some() => {
                drop(known);
                self.child(only?, step)
            }
            Step::Index(index) => entry(index),
            // A variant shares its brackets with the record or the vector that it holds.
            Step::PAYLOAD => only.or(Some(value)),
            Step::Field(wanted) => {
                let mut fields = entries.iter().filter_map(|start| field(*start as usize));
                fields.find(|(name, _)| *name == wanted).map(|(_, value)| value)
            }
        }
    }

    /// 0 at the end.
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    /// The name that starts there, which may be empty, and where the text goes on after it.
    fn name_at(&self, start: usize) -> (&'a str, usize) {
        let rest = &self.text[start..];
        if rest.strip_prefix("r#").is_some_and(|name| name.starts_with(char::is_alphabetic)) {
            return self.name_at(start + 2);
        }
        let length = rest.find(|c: char| !(c.is_alphanumeric() || "_.+-".contains(c))).unwrap_or(rest.len());
        (&rest[..length], self.skip_blanks(start + length))
    }

    fn end_of_value(&self, start: usize) -> usize {
        let (name, next) = self.name_at(start);
        match self.byte(next) {
            b'(' | b'[' => self.close(next, |_| {}),
            b'"' | b'#' => self.skip_string(next),
            _ => start + name.len(),
        }
    }

    /// Just past the bracket that closes the one at `open`. `found` is told where each entry between them starts.
    fn close(&self, open: usize, mut found: impl FnMut(usize)) -> usize {
        let (mut at, mut depth) = (open, 0);
        while at < self.text.len() {
            let byte = self.byte(at);
            at = match byte {
                b'"' | b'#' => self.skip_string(at),
                b'/' => self.skip_blanks(at).max(at + 1),
                _ => at + 1,
            };
            match byte {
                b'(' | b'[' => depth += 1,
                b')' | b']' if depth == 1 => return at,
                b')' | b']' => depth -= 1,
                _ => {}
            }
            if depth == 1 && matches!(byte, b'(' | b'[' | b',') {
                at = self.skip_blanks(at);
                if !matches!(self.byte(at), b')' | b']' | 0) {
                    found(at);
                }
            }
        }
        self.text.len()
    }

    /// From its opening quote, or from the first `#` of a raw string.
    fn skip_string(&self, start: usize) -> usize {
        let bytes = self.text.as_bytes();
        if self.text[..start].ends_with('r') {
            let hashes = bytes[start..].iter().take_while(|byte| **byte == b'#').count();
            if self.byte(start + hashes) != b'"' {
                return start + 1;
            }
            let (body, end) = (start + hashes + 1, format!("\"{}", "#".repeat(hashes)));
            let length = self.text.get(body..).and_then(|rest| rest.find(&end));
            return length.map_or(bytes.len(), |length| body + length + end.len());
        }
        let mut at = start + 1;
        while at < bytes.len() && bytes[at] != b'"' {
            at += if bytes[at] == b'\\' { 2 } else { 1 };
        }
        bytes.len().min(at + 1)
    }

    /// Passes over spaces and comments.
    fn skip_blanks(&self, from: usize) -> usize {
        let (mut rest, mut open_comments) = (&self.text[from..], 0);
        loop {
            rest = rest.trim_start();
            rest = if let Some(after) = rest.strip_prefix("/*") {
                open_comments += 1;
                after
            } else if open_comments == 0 {
                let Some(comment) = rest.strip_prefix("//") else { return self.text.len() - rest.len() };
                comment.trim_start_matches(|c| c != '\n')
            } else if let Some(after) = rest.strip_prefix("*/") {
                open_comments -= 1;
                after
            } else if let Some(first) = rest.chars().next() {
                &rest[first.len_utf8()..]
            } else {
                return self.text.len();
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn comments_and_strings_hide_their_brackets_and_commas() {
        let text = r##"#![enable(implicit_some)] // (
            Level(notes: "a, \"(", /* [ /* , */ ) */ objects: [
                (id: r#"x"), ("#), // ),
                (r#id: "é", parent: Some("y"), look: Mesh(3), light: Some((range: -1.5e3)),),
            ])"##;
        let locator = Locator::new(text);
        let found = |path: &[Step], range| &text[locator.span(&[&["objects".into()], path].concat(), range)];
        assert_eq!(found(&[0.into(), "id".into()], None), r##"r#"x"), ("#"##);
        assert_eq!(found(&[1.into(), "id".into()], Some(0..2)), "é");
        assert_eq!(found(&[1.into(), "parent".into()], None), r#"Some("y")"#);
        assert_eq!(found(&[1.into(), "look".into(), Step::PAYLOAD], None), "3");
        assert_eq!(found(&[1.into(), "light".into(), "range".into()], None), "-1.5e3");
        assert_eq!(found(&[2.into()], None), "");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_gives_a_place_within_it(text in r#"([ré"\\()\[\],:#/* \n]|a:|Some\(){0,24}"#) {
            let locator = Locator::new(&text);
            for path in [["a".into(), 0.into()], [0.into(), Step::PAYLOAD], [Step::PAYLOAD, "a".into()]] {
                prop_assert!(text.get(locator.span(&path, None)).is_some());
            }
        }
    }
}
