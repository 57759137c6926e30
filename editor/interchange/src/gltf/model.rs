//! Imports a glTF file as a model, whose clips, bones and parts stay in the file.

use std::path::Path;

use throughline_document::Draft;
use throughline_schemas::Project;
use throughline_schemas::content::Model;
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;

use super::namer::Namer;
use super::{Link, Source};

/// The words by which a clip is guessed, the likeliest first.
const IDLE_WORDS: [&str; 4] = ["idle", "standing", "stand", "breath"];
const WALK_WORDS: [&str; 3] = ["walk", "run", "jog"];

impl Source {
    /// The models that are linked to this file, or to a copy of a file of its name.
    pub fn linked_models(&self, project: &Project, folder: &Path) -> Vec<Site> {
        let linked = project.all::<Model>().filter(|(_, model)| self.is_linked(folder, Link::of_model(model)));
        linked.map(|(site, _)| site).collect()
    }

    /// Updates the model that is linked to this file, or else adds one, in the project that is kept in `folder`.
    pub fn apply_model(&self, draft: &mut Draft, folder: &Path) -> Site {
        match self.linked_models(draft, folder).into_iter().next() {
            Some(site) => {
                self.update_model(draft, folder, &site);
                site
            }
            None => self.add_model(draft, folder),
        }
    }

    pub fn add_model(&self, draft: &mut Draft, folder: &Path) -> Site {
        let id = Namer::new(&Names::of(draft), []).name(&self.stem(), "model");
        let mut model = Model {
            id,
            idle: guess(&self.clips, &IDLE_WORDS),
            walk: guess(&self.clips, &WALK_WORDS),
            ..Model::default()
        };
        (model.file, model.copy) = self.link(draft, folder, &model.id, Link::of_model(&model));
        draft.add_asset(model)
    }

    /// Brings a model up to date. The clips that the author chose stay, as long as the file has them.
    pub fn update_model(&self, draft: &mut Draft, folder: &Path, site: &Site) -> Option<()> {
        let old = draft.get::<Model>(site)?.clone();
        let (file, copy) = self.link(draft, folder, &old.id, Link::of_model(&old));
        // The author's copies of a model share its file.
        let sharing = draft.all::<Model>().filter(|(_, model)| model.file == old.file);
        for (site, mut model) in Vec::from_iter(sharing.map(|(site, model)| (site, model.clone()))) {
            (model.file, model.copy) = (file.clone(), copy);
            for (clip, words) in [(&mut model.idle, &IDLE_WORDS[..]), (&mut model.walk, &WALK_WORDS[..])] {
                if !clip.is_empty() && !self.clips.contains(clip) {
                    *clip = guess(&self.clips, words);
                }
            }
            draft.assets.insert(site.file, model.into());
        }
        Some(())
    }
}

/// The words of a clip's own name. Exporters put its armature's name before a bar.
fn words_of(clip: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for letter in clip.rsplit('|').next().unwrap_or_default().chars() {
        if letter.is_alphabetic() {
            match words.last_mut() {
                Some(word) if previous.is_alphabetic() && !(previous.is_lowercase() && letter.is_uppercase()) => {
                    word.extend(letter.to_lowercase());
                }
                _ => words.push(letter.to_lowercase().collect()),
            }
        }
        previous = letter;
    }
    words
}

/// The plainest clip that has one of those words: `Walking_A` rather than `Walking_Backwards`.
fn guess(clips: &[String], words: &[&str]) -> String {
    for wanted in words {
        let named = clips.iter().filter(|clip| words_of(clip).iter().any(|word| word.starts_with(wanted)));
        let other_letters = |clip: &&String| -> usize {
            let is_plain =
                |word: &&String| word.starts_with(wanted) || ["forward", "loop", "cycle"].contains(&&***word);
            words_of(clip).iter().filter(|word| !is_plain(word)).map(String::len).sum()
        };
        if let Some(clip) = named.min_by_key(other_letters) {
            return clip.clone();
        }
    }
    String::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plainest_clips_are_taken_for_idling_and_walking() {
        let guesses = |clips: &[&str]| {
            let clips = Vec::from_iter(clips.iter().map(|clip| clip.to_string()));
            [guess(&clips, &IDLE_WORDS), guess(&clips, &WALK_WORDS)]
        };
        assert_eq!(guesses(&["Sword_Idle", "Idle", "Run", "Walking_Backwards", "Walking_A"]), ["Idle", "Walking_A"]);
        assert_eq!(guesses(&["Rig|StandStill", "Rig|RunBack", "Rig|RunForward"]), ["Rig|StandStill", "Rig|RunForward"]);
        assert_eq!(guesses(&["Drunk", "Open"]), ["", ""]);
    }
}
