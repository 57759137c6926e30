//! Which recording each line has in a language, and whether it still says the line's words.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::content::{Character, Declarations, Line, Take, VoiceOver, Wording, fallbacks, same_language};
use crate::names::Names;
use crate::site::Site;
use crate::{Project, Time, phrase, strings};

/// The recordings for players of one language. What `fr_CA` lacks comes from `fr`.
pub struct Takes<'a> {
    voices: Vec<Site>,
    /// Each with its voice-over's position among those, and its own in that.
    by_line: FxHashMap<&'a str, (usize, usize, &'a Take)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineStatus {
    Draft,
    Final,
    /// Its words have changed since it was recorded.
    Stale,
    Recorded,
}

impl fmt::Display for LineStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Draft => "draft",
            Self::Final => "final",
            Self::Stale => "stale",
            Self::Recorded => "recorded",
        })
    }
}

/// The voice-over with that very code.
pub fn voice_over<'a>(project: &'a Project, code: &str) -> Option<(Site, &'a VoiceOver)> {
    project.all::<VoiceOver>().find(|(_, voice)| same_language(&voice.id, code))
}

/// The project with the words that players of a language get.
pub fn in_language(project: &Project, names: &Names, language: &str) -> Result<Project, String> {
    let translation = project.translation(language)?;
    Ok(translation.map_or_else(|| project.clone(), |it| strings::translated(project, names, it).project))
}

/// Each portrait, icon and recording that is named, with the site of its path.
pub fn media_files(project: &Project) -> Vec<(Site, &str)> {
    let mut files = Vec::new();
    for (site, character) in project.all::<Character>() {
        let portraits = character.portraits.iter().enumerate();
        files.extend(portraits.map(|(at, it)| (site.item("portraits", at).join("picture"), &*it.picture)));
    }
    for (site, declarations) in project.all::<Declarations>() {
        let items = declarations.items.iter().enumerate().filter(|(_, it)| !it.icon.is_empty());
        files.extend(items.map(|(at, it)| (site.item("items", at).join("icon"), &*it.icon)));
    }
    for (site, voice) in project.all::<VoiceOver>() {
        files.extend(voice.takes.iter().enumerate().map(|(at, it)| (site.item("takes", at).join("file"), &*it.file)));
    }
    files.retain(|(_, file)| !file.is_empty());
    files
}

impl<'a> Takes<'a> {
    pub fn of(project: &'a Project, language: &str) -> Self {
        let mut takes = Self { voices: Vec::new(), by_line: FxHashMap::default() };
        for (site, voice) in fallbacks(language).filter_map(|code| voice_over(project, code)) {
            for (position, take) in voice.takes.iter().enumerate() {
                takes.by_line.entry(&*take.line).or_insert((takes.voices.len(), position, take));
            }
            takes.voices.push(site);
        }
        takes
    }

    /// Its own, or else that of the line which it is the same as.
    pub fn find(&self, line: &Line) -> Option<(Site, &'a Take)> {
        let own = self.by_line.get(&*line.id);
        let &(voice, position, take) = own.or_else(|| self.by_line.get(&**line.same_as.as_ref()?))?;
        Some((self.voices[voice].item("takes", position), take))
    }

    /// How long a timeline gives a line, which has its words in the same language.
    pub fn length(&self, line: &Line) -> Time {
        self.find(line).map_or_else(|| reading_time(&spoken(&line.text.0)), |(_, take)| take.length)
    }

    /// The line has its words in the same language.
    pub fn status(&self, line: &Line) -> LineStatus {
        match (self.find(line), line.status) {
            (Some((_, take)), _) if take.words == spoken(&line.text.0) => LineStatus::Recorded,
            (Some(_), _) => LineStatus::Stale,
            (None, Wording::Draft) => LineStatus::Draft,
            (None, Wording::Final) => LineStatus::Final,
        }
    }
}

/// The words of a line, less what makes no difference to a recording: its markup, and its spacing.
pub fn spoken(text: &str) -> String {
    Vec::from_iter(phrase::every_wording(text).split_whitespace()).join(" ")
}

/// How long text stays up if it has no recording: a moment to notice it, and then 15 letters a second, as subtitles are
/// commonly timed. A sign of Chinese, Japanese or Korean counts as three letters.
pub fn reading_time(text: &str) -> Time {
    let letters =
        if text.is_ascii() { text.len() } else { text.chars().map(|c| if c < '\u{2e80}' { 1 } else { 3 }).sum() };
    Time::from_millis(1000 + letters as i64 * 1000 / 15)
}
