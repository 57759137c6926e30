//! A place in one line of a script, and the small things that can be read there.

use super::syntax::{Parsed, Spot};

pub struct Cursor<'a> {
    rest: &'a str,
    spot: Spot,
}

/// Yarn takes nearly everything beyond ASCII in a name, even emoji.
fn continues_name(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || c == '_'
        || !(c.is_ascii() || c.is_whitespace() || ('\u{2010}'..='\u{2027}').contains(&c))
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a str, spot: Spot) -> Self {
        Self { rest: line, spot }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn spot(&self) -> Spot {
        self.spot
    }

    pub fn advance(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        self.spot.column += taken.chars().count();
        taken
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    pub fn skip_spaces(&mut self) -> &mut Self {
        self.take_while(char::is_whitespace);
        self
    }

    pub fn character(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|c| _ = self.advance(c.len_utf8()))
    }

    /// Takes exactly that, with no spaces before it.
    pub fn take(&mut self, text: &str) -> bool {
        self.rest.starts_with(text).then(|| self.advance(text.len())).is_some()
    }

    /// Takes a symbol or a whole word, after any spaces.
    pub fn token(&mut self, token: &str) -> bool {
        let after = self.skip_spaces().rest.strip_prefix(token);
        after.is_some_and(|after| !(token.ends_with(continues_name) && after.starts_with(continues_name)))
            && self.take(token)
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.token(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    pub fn name(&mut self, what: &str) -> Parsed<String> {
        if self.skip_spaces().rest.starts_with(|c: char| continues_name(c) && !c.is_ascii_digit()) {
            Ok(self.take_while(continues_name).into())
        } else {
            self.expected(what)
        }
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        let found: String = self.rest.split_whitespace().next().unwrap_or_default().chars().take(20).collect();
        let found = if found.is_empty() { "the end of the line".into() } else { format!("`{found}`") };
        self.spot.refuse(format!("expected {what}, and found {found}"))
    }

    /// The rest of the line, which can only be a comment.
    pub fn finish(&mut self) -> Parsed<String> {
        if self.token("//") || self.rest.is_empty() {
            Ok(self.advance(self.rest.len()).trim().into())
        } else {
            self.expected("the end of the line")
        }
    }
}
