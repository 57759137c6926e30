//! Which texts are listed, and what each one's translation still needs.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use egui::{Color32, Ui};
use throughline_document::edits::cast::missing;
use throughline_document::edits::text::{Query, count_words};
use throughline_schemas::cast::Cast;
use throughline_schemas::content::Translation;
use throughline_schemas::site::Site;
use throughline_schemas::strings::{Dictionary, Role, Status, distinct, shown};

use crate::context::Cx;
use crate::theme::{icon, palette};

const NARRATION: &str = "(no speaker)";
const OTHER_TEXT: &str = "(outside dialogue)";

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Missing,
    Stale,
    /// It cannot stand for its source.
    Bad,
}

impl Need {
    pub const ALL: [Self; 3] = [Self::Missing, Self::Stale, Self::Bad];

    pub fn look(self, ui: &Ui) -> (&'static str, Color32, &'static str) {
        match self {
            Self::Missing => (icon::CIRCLE_DASHED, palette(ui).weak, "missing"),
            Self::Stale => (icon::WARNING, palette(ui).warning, "stale"),
            Self::Bad => (icon::X_CIRCLE, palette(ui).error, "cannot be used"),
        }
    }
}

#[derive(PartialEq)]
pub struct Wanted {
    pub query: Query,
    pub speaker: Option<String>,
    pub translation: Option<String>,
    pub need: Option<Need>,
}

#[derive(Default)]
pub struct Listing {
    /// The revision and the settings that it was made for.
    of: Option<(u64, Wanted)>,
    pub entries: Vec<Entry>,
    /// For each speaker, their lines and their words, the wordiest first.
    pub counts: Vec<(String, [usize; 2])>,
    /// How many texts have each need.
    pub needs: [usize; 3],
    /// How many characters could be made of speakers.
    pub uncast: usize,
}

pub struct Entry {
    pub site: Site,
    pub key: String,
    pub speaker: String,
    /// What kind of thing a text outside dialogue belongs to, such as `(item)`.
    pub owner: Option<String>,
    pub text: String,
    pub found: Vec<Range<usize>>,
    pub can_be_replaced: bool,
    pub translated: String,
    pub is_stale: bool,
    /// Why its translation cannot be used.
    pub misfit: Option<String>,
}

impl Listing {
    pub fn keep_up(&mut self, cx: &Cx, cast: &Cast, wanted: Wanted) {
        let revision = cx.document.revision();
        let is_as_before = self.of.as_ref().is_some_and(|(_, before)| *before == wanted);
        if is_as_before && self.of.as_ref().is_some_and(|(before, _)| *before == revision) {
            return;
        }
        // A text whose need has just been met stays listed, or its row would go from under the typing.
        let mut earlier = std::mem::take(self).entries;
        earlier.retain(|_| is_as_before && wanted.need.is_some());
        let kept = HashSet::<_>::from_iter(earlier.into_iter().map(|entry| entry.key));

        let translation = wanted.translation.as_ref().and_then(|id| cx.project.find::<Translation>(id));
        let (finder, dictionary) = (wanted.query.finder(), translation.map(|(_, it)| Dictionary::of(it)));
        let mut counts = BTreeMap::<_, [usize; 2]>::new();
        for shown in if dictionary.is_some() { distinct(cx.project) } else { shown(cx.project) } {
            let speaker = match shown.role {
                Role::Line(line) => {
                    Some(cast.title(&line.speaker.0)).filter(|name| !name.is_empty()).unwrap_or(NARRATION)
                }
                Role::Label => OTHER_TEXT,
                // These are listed where they are searched for or to be translated.
                Role::Speaker | Role::Word if finder.is_none() && dictionary.is_none() => continue,
                Role::Speaker => "(a name)",
                Role::Word => "(in a variable)",
            };
            if matches!(shown.role, Role::Line(_) | Role::Label) {
                let [lines, words] = counts.entry(speaker).or_default();
                (*lines, *words) = (*lines + 1, *words + count_words(shown.text));
            }
            let found = finder.as_ref().map(|finder| finder.matches(&shown));
            if found.as_ref().is_some_and(Vec::is_empty) || wanted.speaker.as_ref().is_some_and(|it| it != speaker) {
                continue;
            }
            let translated = dictionary.as_ref().and_then(|it| it.find(&shown)).map(|(_, it)| &*it.text.0);
            let status = dictionary.as_ref().map_or(Status::Missing, |it| it.status(&shown));
            let misfit = translated.and_then(|text| shown.misfit(text, cx.analysis.names()));
            let needs = [status == Status::Missing, status == Status::Stale, misfit.is_some()];
            for (count, has) in self.needs.iter_mut().zip(needs) {
                *count += usize::from(has);
            }
            if wanted.need.is_none_or(|need| needs[need as usize] || kept.contains(&shown.key)) {
                self.entries.push(Entry {
                    translated: translated.unwrap_or_default().into(),
                    is_stale: status == Status::Stale,
                    misfit,
                    found: found.unwrap_or_default(),
                    can_be_replaced: shown.role != Role::Word,
                    speaker: speaker.into(),
                    owner: shown
                        .key
                        .split_once('.')
                        .filter(|_| shown.role == Role::Label)
                        .map(|(kind, _)| format!("({kind})")),
                    text: shown.text.into(),
                    site: shown.site,
                    key: shown.key,
                });
            }
        }
        self.counts = Vec::from_iter(counts.into_iter().map(|(name, count)| (name.to_owned(), count)));
        self.counts.sort_by_key(|(_, [_, words])| std::cmp::Reverse(*words));
        self.uncast = if dictionary.is_none() { missing(cx.project).len() } else { 0 };
        self.of = Some((revision, wanted));
    }
}
