//! The actors' round trip: a script to record from, and a folder of takes back.

mod cues;
mod names;
mod script;
mod takes;

use throughline_schemas::Project;
use throughline_schemas::cast::{Cast, PlacedLine, lines};
use throughline_schemas::content::same_language;

pub use self::script::{Exported, ScriptError, export, readable};
pub use self::takes::{Delivery, Imported};

/// What lists call whoever reads the lines that have no speaker.
pub const NARRATOR: &str = "Narrator";

/// The id of the voice-over for a language that the project has, and with none, for its own.
pub fn language_id(project: &Project, language: Option<&str>) -> Result<String, String> {
    let language = language.map(str::trim).filter(|code| !code.is_empty()).unwrap_or(project.language());
    project.translation(language)?;
    let known = project.translation_called(language).map(|translation| &*translation.id);
    let own = same_language(project.language(), language).then(|| project.language());
    Ok(known.or(own).unwrap_or(language).replace('-', "_"))
}

/// Whether somebody is to record it. A choice with no speaker is only read, and a line that is the same as another has
/// that one's recording.
pub fn is_voiced(placed: &PlacedLine) -> bool {
    let line = placed.line;
    line.same_as.is_none() && !line.text.0.trim().is_empty() && !(placed.is_a_choice() && line.speaker.0.is_empty())
}

/// Who records a line.
fn actor<'a>(cast: &Cast<'a>, placed: &PlacedLine<'a>) -> &'a str {
    Some(cast.title(&placed.line.speaker.0)).filter(|name| !name.is_empty()).unwrap_or(NARRATOR)
}

/// All who have lines to record, those with the most first.
pub fn actors(project: &Project) -> Vec<(&str, usize)> {
    let (cast, mut actors) = (Cast::of(project), Vec::<(&str, usize)>::new());
    for name in lines(project).filter(is_voiced).map(|placed| actor(&cast, &placed)) {
        match actors.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => actors.push((name, 1)),
        }
    }
    actors.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    actors
}
