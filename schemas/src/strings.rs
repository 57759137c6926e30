//! All the text that players read, each piece with the key by which translations find it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::cast::Cast;
use crate::content::{Argument, Line, Parameter, Property, PropertyTrack, Translated, Translation, fallbacks};
use crate::id::Kind;
use crate::names::Names;
use crate::phrase::{self, Part, Switch};
use crate::problem::suggestion;
use crate::reflect::{Change, Reflect, Shape};
use crate::site::{Site, Step};
use crate::{Project, words};

#[derive(Clone, Debug, PartialEq)]
pub struct Shown<'a> {
    pub site: Site,
    /// Texts that are translated as one, such as a speaker's name on each of their lines, share it.
    pub key: String,
    pub text: &'a str,
    pub role: Role<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role<'a> {
    Line(&'a Line),
    Speaker,
    /// Plain text outside dialogue, such as a task's or a prompt.
    Label,
    /// What a script puts in a variable that a line shows. Its site is of the expression or the default that it is in.
    Word,
}

impl Role<'_> {
    /// Whether it can hold expressions and markup.
    pub fn is_a_phrase(self) -> bool {
        matches!(self, Self::Line(_) | Self::Speaker)
    }
}

/// In the order of the files, and then the words in variables. Empty texts are left out.
pub fn shown(project: &Project) -> Vec<Shown<'_>> {
    let (mut all, cast) = (Vec::new(), &Cast::of(project));
    for (file, asset) in &project.assets {
        Walk { project, cast, site: Site::of(file), found: &mut all }.descend(asset.reflect(), false);
    }
    all.extend(words::shown(project));
    all
}

/// What a translator gets: each text once.
pub fn distinct(project: &Project) -> Vec<Shown<'_>> {
    let (mut all, mut seen) = (shown(project), HashSet::new());
    all.retain(|it| !matches!(it.role, Role::Line(line) if line.same_as.is_some()) && seen.insert(it.key.clone()));
    all
}

struct Walk<'a, 'b> {
    project: &'a Project,
    cast: &'b Cast<'a>,
    site: Site,
    found: &'b mut Vec<Shown<'a>>,
}

impl<'a> Walk<'a, '_> {
    fn descend(&mut self, value: &'a dyn Reflect, is_shown: bool) {
        if let Some(line) = value.downcast::<Line>() {
            let key = line.same_as.as_ref().unwrap_or(&line.id).to_string();
            let speaker = self.cast.speaker(&line.speaker.0);
            let name = if speaker.character.is_some() { speaker.name } else { &line.speaker.0 };
            if !speaker.is_by_name && !phrase::plain(name).trim_matches('…').is_empty() {
                self.add("speaker", format!("speaker.{name}"), name, Role::Speaker);
            }
            return self.add("text", key, &line.text.0, Role::Line(line));
        }
        let shape = value.shape();
        if let (Shape::Leaf(_), Some(text)) = (&shape, value.downcast::<String>().filter(|_| is_shown)) {
            let label = Shown { site: self.site.clone(), key: self.key(), text, role: Role::Label };
            return self.found.extend((!text.is_empty()).then_some(label));
        }
        // Text that reaches a title through a timeline, by way of a key or of a parameter.
        let hands_on_text = value.downcast::<Argument>().is_some()
            || value.downcast::<Parameter>().is_some()
            || value.downcast::<PropertyTrack>().is_some_and(|track| track.property == Property::Text);
        for (index, (step, child)) in value.children().enumerate() {
            let is_marked = shape.record().is_some_and(|record| record.fields[index].shown);
            let inherits = (is_shown || hands_on_text) && !matches!(step, Step::Field("notes" | "target"));
            self.site.path.push(step);
            self.descend(child, is_marked || inherits);
            self.site.path.pop();
        }
    }

    fn add(&mut self, field: &'static str, key: String, text: &'a str, role: Role<'a>) {
        self.found.extend((!text.is_empty()).then(|| Shown { site: self.site.join(field), key, text, role }));
    }

    /// Such as `quest.heist.task.find_key.text`: the nearest record with an id, any owner of it, and the fields from there.
    fn key(&self) -> String {
        let mut records =
            self.site.ancestors().filter_map(|site| Some((site.path.len(), self.project.at(&site)?.identity()?)));
        let Some((depth, (kind, id))) = records.next() else { return self.site.to_string() };
        let owner = records.map(|(_, identity)| identity).find(|(owner, _)| Some(*owner) == kind.owner());
        // Prefabs' parts may have the same ids.
        let asset = self.project.at(&self.site.truncated(0)).and_then(|it| it.identity());
        let scope = asset.filter(|it| depth > 0 && (it.0 == Kind::Prefab || kind == Kind::TypedParameter));
        let names = scope
            .into_iter()
            .chain(owner)
            .chain([(kind, id)])
            .map(|(kind, id)| format!("{}.{id}", kind.noun().replace(' ', "_")));
        let fields = self.site.path[depth..].iter().filter(|step| **step != Step::PAYLOAD).map(|step| match step {
            Step::Field(name) => name.to_string(),
            Step::Index(index) => (index + 1).to_string(),
        });
        names.chain(fields).collect::<Vec<_>>().join(".")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Missing,
    /// The source has changed since.
    Stale,
    Current,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Stale => "stale",
            Self::Current => "translated",
        }
    }
}

/// One translation, ready to be looked up.
pub struct Dictionary<'a> {
    texts: &'a [Translated],
    by_key: HashMap<&'a str, usize>,
    by_source: HashMap<&'a str, usize>,
}

impl<'a> Dictionary<'a> {
    pub fn of(translation: &'a Translation) -> Self {
        // Backwards, so that the first of two wins.
        let all = || translation.texts.iter().enumerate().rev().filter(|(_, it)| !it.text.0.is_empty());
        Self {
            texts: &translation.texts,
            by_key: all().map(|(index, it)| (&*it.of, index)).collect(),
            by_source: all().filter(|(_, it)| it.of.contains('.')).map(|(index, it)| (&*it.source.0, index)).collect(),
        }
    }

    /// With its position. A label that has moved, as one in a list of effects can, is found by what it says.
    pub fn find(&self, shown: &Shown) -> Option<(usize, &'a Translated)> {
        let keyed = self.by_key.get(&*shown.key);
        let moved = self.by_source.get(shown.text).filter(|_| !shown.role.is_a_phrase());
        let index = *keyed.filter(|index| self.texts[**index].source.0 == shown.text).or(moved).or(keyed)?;
        Some((index, &self.texts[index]))
    }

    pub fn status(&self, shown: &Shown) -> Status {
        match self.find(shown) {
            None => Status::Missing,
            Some((_, entry)) if entry.source.0 == shown.text => Status::Current,
            Some(_) => Status::Stale,
        }
    }
}

impl Shown<'_> {
    /// Why a translation cannot stand for this text, if it cannot. It must show the values that the source shows, and may
    /// use any variable besides. Any other expression could roll dice or ask the game, and so play differently.
    pub fn misfit(&self, translated: &str, names: &Names) -> Option<String> {
        if !self.role.is_a_phrase() {
            return None;
        }
        if let Err(error) = phrase::parse(translated) {
            return Some(error.message);
        }
        let (ours, theirs) = (expressions(self.text), expressions(translated));
        let kinds = [Kind::Variable.into(), Kind::Formula.into()];
        let is_variable = |name: &str| kinds.iter().any(|kind| names.position(kind, name).is_some());
        if let Some(extra) = theirs.iter().find(|it| !ours.contains(it) && !is_variable(it)) {
            let hint = suggestion(extra, kinds.iter().flat_map(|kind| names.all(kind)).map(|it| &*it.name));
            return Some(format!("it has `{{{extra}}}`, which is neither in the source nor a variable{hint}"));
        }
        let lacking = shown_values(self.text).into_iter().find(|it| !theirs.contains(it))?;
        Some(format!("it lacks the source's `{{{lacking}}}`"))
    }
}

fn expressions(text: &str) -> Vec<&str> {
    phrase::placeholders(text).into_iter().map(|it| text[it].trim()).collect()
}

/// The expressions whose values players read, rather than those that only choose a wording.
pub(crate) fn shown_values(text: &str) -> Vec<&str> {
    let shown = |part| match part {
        Part::Value(range) => Some(range),
        Part::Switch(Switch { value: phrase::Property::Value(range), cases, .. }) => {
            cases.iter().any(|(_, parts)| parts.contains(&Part::Subject)).then_some(range)
        }
        _ => None,
    };
    phrase::parse(text).unwrap_or_default().into_iter().filter_map(shown).map(|it| text[it].trim()).collect()
}

/// A translation, and then those that it falls back on.
pub fn translations_for<'a>(
    project: &'a Project,
    translation: &'a Translation,
) -> impl Iterator<Item = &'a Translation> {
    let wider = fallbacks(&translation.id).skip(1).filter_map(|code| project.translation_called(code));
    [translation].into_iter().chain(wider)
}

/// A project as players of another language get it.
pub struct Localised {
    pub project: Project,
    /// Variables keep their own words, so that conditions and save games mean the same in every language. This is what
    /// a line shows for each.
    pub words: HashMap<String, String>,
}

/// The project with that translation in place of its own words. What `fr_CA` lacks, or has but cannot use, comes from
/// `fr`, and failing that stays as it is.
pub fn translated(project: &Project, names: &Names, translation: &Translation) -> Localised {
    let dictionaries = Vec::from_iter(translations_for(project, translation).map(Dictionary::of));
    let mut result = Localised { project: project.clone(), words: HashMap::new() };
    for shown in shown(project) {
        let mut texts = dictionaries.iter().filter_map(|it| it.find(&shown)).map(|(_, entry)| &entry.text.0);
        match texts.find(|text| shown.misfit(text, names).is_none()) {
            Some(text) if shown.role == Role::Word => {
                result.words.insert(words::unescaped(shown.text), words::unescaped(text));
            }
            // An alias is the start of its speaker, and a direction may follow it.
            Some(text) => _ = splice(&mut result.project, &shown.site, 0..shown.text.len(), text),
            None => {}
        }
    }
    result
}

/// Sets any leaf that is typed as text.
pub fn set_text(project: &mut Project, site: &Site, text: String) -> Option<()> {
    let Shape::Leaf(leaf) = project.at(site)?.shape() else { return None };
    let change = Change::Set(leaf.with_text(text));
    project.change(site, change)
}

/// Replaces a range of the text of such a leaf.
pub fn splice(project: &mut Project, site: &Site, range: Range<usize>, new: &str) -> Option<()> {
    let Shape::Leaf(leaf) = project.at(site)?.shape() else { return None };
    let mut text = leaf.text()?.to_owned();
    text.replace_range(range, new);
    set_text(project, site, text)
}

/// Makes translations follow the keys that differ between two states of a project that has only had ids changed.
pub(crate) fn follow_keys(before: &Project, after: &mut Project) {
    if after.all::<Translation>().next().is_some() {
        let keys = shown(before).into_iter().zip(shown(after)).map(|(old, new)| (old.key, new.key));
        change_keys(after, &keys.filter(|(old, new)| old != new).collect());
    }
}

pub(crate) fn change_keys(project: &mut Project, changed: &HashMap<String, String>) {
    if changed.is_empty() {
        return;
    }
    for site in Vec::from_iter(project.all::<Translation>().map(|(site, _)| site)) {
        for entry in project.get_mut::<Translation>(&site).into_iter().flat_map(|it| &mut it.texts) {
            if let Some(key) = changed.get(&entry.of) {
                entry.of.clone_from(key);
            }
        }
    }
}
