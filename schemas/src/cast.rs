//! Who says each line: a character, if its speaker names one.

use rustc_hash::FxHashMap;

use crate::content::{Character, Dialogue, Line, Phrase, Section, Statement};
use crate::phrase::{self, split_direction};
use crate::site::{Site, Step};
use crate::{Project, id};

/// A project's characters, ready to be looked up by what scripts call them.
pub struct Cast<'a> {
    /// In the order of their files.
    pub characters: Vec<(Site, &'a Character)>,
    /// Each with whether it is an alias.
    by_name: FxHashMap<String, (usize, bool)>,
}

/// A line's speaker, taken apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speaker<'t> {
    /// As it is written, less the direction. Empty for narration.
    pub name: &'t str,
    pub direction: &'t str,
    /// A position in the cast.
    pub character: Option<usize>,
    /// Players see the character's name, and not what is written.
    pub is_by_name: bool,
}

/// What two spellings of one name have in common: `Old Tom` and `old_tom` are one.
pub fn name_key(name: &str) -> String {
    if !phrase::is_literal(name) {
        return name.trim().into();
    }
    Vec::from_iter(name.split(|c: char| c == '_' || c.is_whitespace()).filter(|word| !word.is_empty()))
        .join(" ")
        .to_lowercase()
}

impl<'a> Cast<'a> {
    pub fn of(project: &'a Project) -> Self {
        let (characters, mut by_name) = (Vec::from_iter(project.all::<Character>()), FxHashMap::default());
        // Ids come first, since they tell characters of one name apart.
        for (position, (_, character)) in characters.iter().enumerate() {
            by_name.entry(name_key(&character.id)).or_insert((position, false));
        }
        for (position, (_, character)) in characters.iter().enumerate() {
            for (name, is_alias) in spellings(character) {
                by_name.entry(name_key(name)).or_insert((position, is_alias));
            }
        }
        Self { characters, by_name }
    }

    pub fn speaker<'t>(&self, written: &'t str) -> Speaker<'t> {
        let find = |name: &str| if self.by_name.is_empty() { None } else { self.by_name.get(&name_key(name)) };
        // Brackets can be part of a character's own name, as in `Guard (gate)`.
        let (name, direction) = if find(written).is_some() { (written, "") } else { split_direction(written) };
        let found = find(name);
        let is_by_name = found.is_some_and(|(position, is_alias)| !is_alias && !self.get(*position).name.is_empty());
        Speaker { name, direction, character: found.map(|(position, _)| *position), is_by_name }
    }

    pub fn get(&self, position: usize) -> &'a Character {
        self.characters[position].1
    }

    pub fn character(&self, written: &str) -> Option<&'a Character> {
        Some(self.get(self.speaker(written).character?))
    }

    /// Who a speaker is, as lists name them: the character, or else what is written, less the direction.
    pub fn title<'t>(&self, written: &'t str) -> &'t str
    where
        'a: 't,
    {
        let speaker = self.speaker(written);
        speaker.character.map_or(speaker.name, |position| self.get(position).title())
    }
}

/// Each way in which a script can name a character, with whether it is an alias.
pub fn spellings(character: &Character) -> impl Iterator<Item = (&str, bool)> {
    let aliases = character.aliases.iter().map(|alias| (&*alias.0, true));
    [(&*character.name, false), (&*character.id, false)].into_iter().chain(aliases).filter(|(name, _)| !name.is_empty())
}

/// A line, and where it is.
#[derive(Clone)]
pub struct PlacedLine<'a> {
    dialogue: Site,
    section_at: usize,
    pub section: &'a Section,
    /// The position of its row.
    pub at: usize,
    pub line: &'a Line,
}

impl PlacedLine<'_> {
    pub fn section_site(&self) -> Site {
        self.dialogue.item("sections", self.section_at)
    }

    pub fn row_site(&self) -> Site {
        self.section_site().item("rows", self.at)
    }

    pub fn site_of(&self, field: &'static str) -> Site {
        self.row_site().join("is").join(Step::PAYLOAD).join(field)
    }

    pub fn is_a_choice(&self) -> bool {
        matches!(self.section.rows[self.at].is, Statement::Choice(_))
    }

    /// What the writer has noted, in the row above it and on the line itself.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        let above = match self.at.checked_sub(1).map(|above| &self.section.rows[above].is) {
            Some(Statement::Note(note)) => note,
            _ => "",
        };
        [above, &self.line.notes].into_iter().filter(|note| !note.is_empty())
    }
}

/// Every line and choice, in the order of the files.
pub fn lines(project: &Project) -> impl Iterator<Item = PlacedLine<'_>> {
    project.all::<Dialogue>().flat_map(|(site, dialogue)| {
        dialogue.sections.iter().enumerate().flat_map(move |(section_at, section)| {
            let dialogue = site.clone();
            section.lines().map(move |(at, line)| PlacedLine {
                dialogue: dialogue.clone(),
                section_at,
                section,
                at,
                line,
            })
        })
    })
}

/// Keeps a character's lines theirs, after a change to their name or their id.
pub fn follow(before: &Project, after: &mut Project, character: &Site) -> Option<()> {
    before.get::<Character>(character)?;
    let edited = after.clone();
    let (old, new) = (Cast::of(before), Cast::of(&edited));
    let position = old.characters.iter().position(|(site, _)| site == character)?;
    let title = phrase::escape(edited.get::<Character>(character)?.title());
    for placed in lines(before) {
        let speaker = old.speaker(&placed.line.speaker.0);
        let is_lost = speaker.character == Some(position) && new.speaker(&placed.line.speaker.0).character.is_none();
        if is_lost && id::words(&title).next().is_some() {
            let renamed = placed.line.speaker.0.replacen(speaker.name, &title, 1);
            *after.get_mut::<Phrase>(&placed.site_of("speaker"))? = Phrase(renamed);
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rename::rename;

    fn project() -> Project {
        Project::load([
            ("a.ron", r#"Character(id: "old_tom", name: "Thomas", aliases: ["Stranger", "{cat}"])"#),
            ("b.ron", r#"Character(id: "gate", name: "Guard (gate)")"#),
            (
                "d.ron",
                r#"Dialogue(id: "d", sections: [(id: "s", rows: [(is: Say(id: "l", speaker: "Old Tom (low)"))])])"#,
            ),
        ])
    }

    #[test]
    fn a_speaker_is_a_character_by_id_name_or_alias_and_may_have_a_direction() {
        let project = project();
        for (written, character, direction, is_by_name) in [
            ("OLD TOM", Some(0), "", true),
            ("thomas (softly, to Ann)", Some(0), "softly, to Ann", true),
            ("{cat} (purring)", Some(0), "purring", false),
            ("Guard (gate)", Some(1), "", true),
            ("Guard (gate) (bored)", Some(1), "bored", true),
            ("Ann (cross)", None, "cross", false),
            ("{name(1)}", None, "", false),
        ] {
            let speaker = Cast::of(&project).speaker(written);
            assert_eq!((speaker.character, speaker.direction, speaker.is_by_name), (character, direction, is_by_name));
        }
    }

    #[test]
    fn an_id_wins_over_another_characters_name() {
        let [first, second] = ["gate_guard", "guard"].map(|id| format!(r#"Character(id: "{id}", name: "Guard")"#));
        let project = Project::load([("a.ron", first), ("b.ron", second)]);
        assert_eq!(["gate_guard", "guard"].map(|id| Cast::of(&project).speaker(id).character), [Some(0), Some(1)]);
    }

    #[test]
    fn lines_follow_a_change_of_the_id_that_they_go_by() {
        let mut project = project();
        rename(&mut project, &Site::of(&"a.ron".into()), "smith").unwrap();
        assert_eq!(lines(&project).next().unwrap().line.speaker.0, "Thomas (low)");
    }
}
