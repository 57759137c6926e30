//! What the files that could not be read may define. A reference to that is not reported as a second mistake.

use std::collections::BTreeSet;

use crate::id::words;
use crate::text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unread {
    words: BTreeSet<String>,
    /// Part of a file is lost, so its words are not all that it had.
    anything: bool,
}

impl Unread {
    pub fn add(&mut self, bytes: &[u8]) {
        let (text, malformed) = text::decode(bytes);
        let closes = text.trim_end().ends_with(')') && text.matches('(').count() == text.matches(')').count();
        self.anything |= malformed || !(closes || text.trim_end().ends_with("\n)"));
        if !self.anything {
            self.words.extend(words(&text).map(String::from));
        }
    }

    pub fn may_define(&self, name: &str) -> bool {
        self.anything || (!self.words.is_empty() && words(name).all(|word| self.words.contains(word)))
    }
}
