//! Making characters of a script's speakers, and giving characters and items their pictures.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use throughline_schemas::Project;
use throughline_schemas::cast::{Cast, lines, name_key};
use throughline_schemas::content::{Character, Colour, Item, Phrase, Portrait};
use throughline_schemas::id;
use throughline_schemas::phrase::{self, is_speaker};
use throughline_schemas::site::Site;
use throughline_schemas::words::words_of;

use crate::Draft;

/// Each can be read on a dark ground and on a light one, and told from the others.
const COLOURS: [[u8; 3]; 10] = [
    [224, 122, 63],
    [64, 152, 224],
    [70, 168, 100],
    [208, 100, 176],
    [184, 148, 40],
    [146, 124, 232],
    [40, 166, 166],
    [224, 96, 96],
    [128, 158, 58],
    [128, 140, 170],
];

/// A portrait with one of these moods is for the lines that name none.
const PLAIN_MOODS: [&str; 5] = ["", "neutral", "default", "normal", "idle"];

pub(super) fn next_colour(project: &Project) -> Colour {
    let [red, green, blue] = COLOURS[project.all::<Character>().count() % COLOURS.len()];
    Colour([red, green, blue, 255].map(|part| (f32::from(part) / 2.55).round() / 100.0))
}

/// `old_tom` and `oldTom` both become `Old Tom`.
pub fn name_from(id: &str) -> String {
    let (mut name, mut last) = (String::new(), '_');
    for c in id.trim_matches('_').chars() {
        match c {
            '_' => name.push(' '),
            _ if last == '_' => name.extend(c.to_uppercase()),
            _ if c.is_uppercase() && last.is_lowercase() => name.extend([' ', c]),
            _ => name.push(c),
        }
        last = c;
    }
    name
}

/// What a speaker would be called as a character. `None` for one such as `???` or `PART 1/5`, and
/// for narration that was only taken for a speaker.
fn character_name(project: &Project, written: &str) -> Option<String> {
    if let Some(variable) = written.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).map(str::trim) {
        let role = name_from(id::is_well_formed(variable).then_some(variable)?);
        let role = role.strip_suffix(" Name").unwrap_or(&role).to_owned();
        return Some(if let [only] = words_of(project, variable)[..] { only.to_owned() } else { role });
    }
    let plain = phrase::plain(written);
    // Rich text's tags, as in `<b>Mae</b>`.
    let name = String::from_iter(plain.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)));
    let is_a_name = is_speaker(written, " ") && !name.contains(['…', '/']) && name.contains(char::is_alphabetic);
    is_a_name.then(|| name.trim().into())
}

/// The characters that the speakers who are none yet would become, those with the most lines first.
pub fn missing(project: &Project) -> Vec<Character> {
    let (cast, mut counts) = (Cast::of(project), BTreeMap::<&str, usize>::new());
    for speaker in lines(project).map(|placed| cast.speaker(&placed.line.speaker.0)) {
        if speaker.character.is_none() && !speaker.name.is_empty() {
            *counts.entry(speaker.name).or_default() += 1;
        }
    }
    let mut speakers = Vec::from_iter(counts);
    speakers.sort_by_key(|(_, lines)| std::cmp::Reverse(*lines));

    let mut characters = Vec::<Character>::new();
    for (written, _) in speakers {
        let Some(name) = character_name(project, written) else { continue };
        let known = characters.iter().position(|character| name_key(&character.name) == name_key(&name));
        let position = known.unwrap_or(characters.len());
        if known.is_none() {
            characters.push(Character { name: name.clone(), ..Character::default() });
        }
        if name_key(written) != name_key(&name) {
            characters[position].aliases.push(Phrase(written.into()));
        }
    }
    characters
}

/// Makes a character of each speaker who is none yet. No script changes, so one can still be imported again.
pub fn make(draft: &mut Draft) -> Option<Vec<Site>> {
    let (before, mut sites) = (draft.project.clone(), Vec::new());
    let cast = Cast::of(&before);
    for character in missing(&before) {
        if let Some(known) = cast.speaker(&phrase::escape(&character.name)).character {
            let site = cast.characters[known].0.clone();
            draft.get_mut::<Character>(&site)?.aliases.extend(character.aliases);
            sites.push(site);
            continue;
        }
        let wanted = id::from_text(&character.name.to_lowercase()).unwrap_or("character".into());
        let id = id::unique(&wanted, |id| draft.find::<Character>(id).is_some()).into();
        let colour = Some(next_colour(draft));
        sites.push(draft.add_asset(Character { id, colour, ..character }));
    }
    (!sites.is_empty()).then_some(sites)
}

/// Copies a picture into the project: as a new portrait of a character, in place of a portrait's picture, or as an item's
/// icon. `folder` is the project's.
pub fn add_picture(draft: &mut Draft, folder: &Path, target: &Site, source: &Path, bytes: Arc<[u8]>) -> Option<()> {
    let stem = source.file_stem()?.to_string_lossy();
    let (within, owner) = match (draft.get::<Item>(target), draft.get::<Character>(&target.truncated(0))) {
        (Some(item), _) => ("icons", item.id.to_string()),
        (None, character) => ("portraits", character?.id.to_string()),
    };
    // `maren_angry.png` is Maren's portrait for the mood `angry`.
    let own_words = format!("{owner} {}", draft.get::<Character>(&target.truncated(0)).map_or("", |it| &it.name));
    let is_own = |word: &&str| name_key(&own_words).split(' ').any(|own| own == *word);
    let words = name_key(&stem.replace('-', " "));
    let mood = Vec::from_iter(words.split(' ').filter(|word| !is_own(word))).join(" ");
    let name = if within == "icons" { owner } else { format!("{owner} {mood}") };
    let file = draft.add_media(folder, within, &name, source, bytes);

    if let Some(item) = draft.get_mut::<Item>(target) {
        item.icon = file;
    } else if let Some(portrait) = draft.get_mut::<Portrait>(target) {
        portrait.picture = file;
    } else {
        let portraits = &mut draft.get_mut::<Character>(target)?.portraits;
        let is_plain = |mood: &str| PLAIN_MOODS.contains(&mood);
        let leads = is_plain(&mood) && portraits.first().is_none_or(|first| !is_plain(&first.mood));
        portraits.insert(if leads { 0 } else { portraits.len() }, Portrait { mood, picture: file });
    }
    Some(())
}
