//! The book's cast: a card for each character, and everyone's share of the words.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use throughline_document::edits::text::count_words;
use throughline_schemas::cast::lines;
use throughline_schemas::content::{Character, Colour};
use throughline_schemas::problem::count;
use throughline_schemas::voice::LineStatus;

use super::html::{Html, Phrase, Text, anchor, put};
use super::{Book, scene_link};

/// In pixels: twice the size at which a portrait is shown, for sharp screens and for print.
const PORTRAIT_SIDE: u32 = 192;

/// What one speaker says in all.
#[derive(Default)]
struct Part<'a> {
    name: &'a str,
    character: Option<usize>,
    lines: usize,
    words: usize,
    recorded: usize,
    scenes: Vec<&'a str>,
}

/// The `style` attribute that gives an element a character's colour.
pub fn tint(colour: Option<Colour>) -> String {
    let Some(Colour([red, green, blue, _])) = colour else { return String::new() };
    let [red, green, blue] = [red, green, blue].map(|part| (part * 255.0).round() as u8);
    format!(r#" style="--who:#{red:02x}{green:02x}{blue:02x}""#)
}

impl<'a> Book<'a> {
    /// In the book's language.
    pub(super) fn character(&self, position: usize) -> &'a Character {
        self.project.get(&self.cast.characters[position].0).unwrap_or(self.cast.get(position))
    }

    /// Those with the most words first.
    fn parts(&self) -> Vec<Part<'a>> {
        let cast = (0..self.cast.characters.len()).map(|position| (self.character(position).title(), Some(position)));
        let mut parts = Vec::from_iter(cast.map(|(name, character)| Part { name, character, ..Part::default() }));
        for (written, said) in lines(self.original).zip(lines(self.project)) {
            let name = match self.cast.speaker(&said.line.speaker.0).name {
                "" if said.is_a_choice() => "The player's choices",
                "" => "Narration",
                name => name,
            };
            let plain = || parts.iter().position(|part| part.character.is_none() && part.name == name);
            let position = self.cast.speaker(&written.line.speaker.0).character.or_else(plain).unwrap_or(parts.len());
            if position == parts.len() {
                parts.push(Part { name, ..Part::default() });
            }
            let part = &mut parts[position];
            part.lines += 1;
            part.words += count_words(&said.line.text.0);
            part.recorded += usize::from(self.takes.status(said.line) == LineStatus::Recorded);
            if part.scenes.last() != Some(&&*said.section.id) {
                part.scenes.push(&said.section.id);
            }
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.words));
        parts
    }

    pub(super) fn cast_part(&self, html: &mut Html) {
        let parts = self.parts();
        if parts.is_empty() {
            return;
        }
        put!(html, r#"<section id="cast"><h2>Cast</h2>"#);
        for (part, position) in parts.iter().filter_map(|part| Some((part, part.character?))) {
            self.card(html, part, self.character(position));
        }
        let has_recordings = parts.iter().any(|part| part.recorded > 0);
        let recorded = |cell: String| if has_recordings { cell } else { String::new() };
        put!(
            html,
            "<table><tr><th>Speaker</th><th>Scenes</th><th>Lines</th><th>Words</th>{}</tr>",
            recorded("<th>Recorded</th>".into())
        );
        for Part { name, lines, words, recorded: done, scenes, character } in &parts {
            let name = if character.is_some() { Text(name).to_string() } else { Phrase(name).to_string() };
            let done = recorded(format!("<td>{done}</td>"));
            put!(
                html,
                r#"<tr><td dir="auto">{name}</td><td>{}</td><td>{lines}</td><td>{words}</td>{done}</tr>"#,
                scenes.len()
            );
        }
        put!(html, "</table></section>");
    }

    fn card(&self, html: &mut Html, part: &Part, character: &Character) {
        put!(
            html,
            r#"<article class="character" id="{}"{}>"#,
            anchor("character", &character.id),
            tint(character.colour)
        );
        put!(html, r#"<h3 dir="auto">{}</h3>"#, Text(character.title()));
        let aliases = Vec::from_iter(character.aliases.iter().map(|alias| Phrase(&alias.0).to_string())).join(", ");
        let aliases = if aliases.is_empty() { aliases } else { format!(" · also called {aliases}") };
        put!(
            html,
            r#"<p class="counts">{}, {}{aliases}</p><div class="portraits">"#,
            count(part.lines, "line"),
            count(part.words, "word")
        );
        for portrait in &character.portraits {
            if let Some(png) = self.library.picture(&portrait.picture, PORTRAIT_SIDE).ok().and_then(|it| it.to_png()) {
                let (data, name, mood) = (STANDARD.encode(png), Text(character.title()), Text(&portrait.mood));
                put!(
                    html,
                    r#"<figure><img src="data:image/png;base64,{data}" alt="{name}"><figcaption>{mood}</figcaption></figure>"#
                );
            }
        }
        put!(html, "</div>");
        html.paragraph("about", &character.notes);
        if !part.scenes.is_empty() {
            let links = Vec::from_iter(part.scenes.iter().copied().map(scene_link));
            put!(html, r#"<p class="ways">Speaks in {}</p>"#, links.join(", "));
        }
        put!(html, "</article>");
    }
}
