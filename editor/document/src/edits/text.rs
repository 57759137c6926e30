//! Finding, replacing and translating the text that players read.

use std::collections::BTreeSet;
use std::ops::Range;

use regex::{Regex, RegexBuilder};
use throughline_schemas::content::{Phrase, Translated, Translation};
use throughline_schemas::site::Site;
use throughline_schemas::strings::{Role, Shown, shown, splice};
use throughline_schemas::{cast, phrase};
use unicode_segmentation::UnicodeSegmentation;

use crate::Draft;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub text: String,
    pub match_case: bool,
    pub whole_words: bool,
}

pub struct Finder(Regex);

impl Query {
    /// `None` while there is nothing to find.
    pub fn finder(&self) -> Option<Finder> {
        let (start, end) = if self.whole_words { (r"\b{start-half}", r"\b{end-half}") } else { ("", "") };
        let pattern = format!("{start}{}{end}", regex::escape(Some(&self.text).filter(|text| !text.is_empty())?));
        RegexBuilder::new(&pattern).case_insensitive(!self.match_case).build().ok().map(Finder)
    }
}

impl Finder {
    /// Only in the words: never within an expression, or in markup.
    pub fn matches(&self, shown: &Shown) -> Vec<Range<usize>> {
        let mut found: Vec<_> = self.0.find_iter(shown.text).map(|it| it.range()).collect();
        if shown.role.is_a_phrase() && !found.is_empty() {
            let prose = phrase::prose(shown.text);
            found.retain(|it| prose.iter().any(|words| words.start <= it.start && it.end <= words.end));
        }
        found
    }

    /// In every text, or only in those at some sites. The words in variables are left, since conditions may test them.
    pub fn replace(&self, draft: &mut Draft, with: &str, only: Option<&[Site]>) -> Option<()> {
        let (project, only) = (draft.project.clone(), only.map(BTreeSet::from_iter));
        let is_wanted =
            |it: &&Shown| it.role != Role::Word && only.as_ref().is_none_or(|sites| sites.contains(&it.site));
        for shown in shown(&project).iter().filter(is_wanted) {
            let (found, mut text) = (self.matches(shown), shown.text.to_owned());
            let with = if shown.role == Role::Label { with.into() } else { phrase::escape(with) };
            found.iter().rev().for_each(|range| text.replace_range(range.clone(), &with));
            if !found.is_empty() {
                splice(draft, &shown.site, 0..shown.text.len(), &text)?;
                cast::follow(&project, draft, &shown.site.parent());
            }
        }
        Some(())
    }
}

/// Gives the text with that key a translation of its source as it is now. Empty text takes the translation away.
pub fn translate(draft: &mut Draft, translation: &Site, key: &str, source: &str, text: &str) -> Option<()> {
    let texts = &mut draft.get_mut::<Translation>(translation)?.texts;
    let entry = (!text.is_empty()).then(|| Translated {
        of: key.into(),
        source: Phrase(source.into()),
        text: Phrase(text.into()),
    });
    let place = texts.iter().position(|it| it.of == key).map_or(texts.len()..texts.len(), |at| at..at + 1);
    texts.splice(place, entry);
    Some(())
}

/// Each value counts as one word, and so does each Chinese character.
pub fn count_words(text: &str) -> usize {
    phrase::plain(text).replace('…', " x ").unicode_words().count()
}
