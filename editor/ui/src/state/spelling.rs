//! Checks words against a Hunspell dictionary: the project's own, or else the system's.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use spellbook::Dictionary;

use crate::jobs::Job;

const PROJECT_FOLDER: &str = "dictionaries";
/// Where Linux's packages, macOS and LibreOffice put theirs.
const SYSTEM_FOLDERS: [&str; 5] = [
    "/usr/share/hunspell",
    "/usr/share/myspell",
    "/usr/local/share/hunspell",
    "/opt/homebrew/share/hunspell",
    "/Library/Spelling",
];
const MOST_SUGGESTIONS: usize = 6;

#[derive(Default)]
pub struct Spelling {
    /// The one that was last asked for.
    language: String,
    job: Option<Job<Result<Dictionary, String>>>,
    /// `None` while it is being read.
    dictionary: Option<Result<Dictionary, String>>,
    known: HashMap<String, bool>,
}

impl Spelling {
    /// Begins to read a language's dictionary, unless that is done.
    pub fn keep_up(&mut self, ctx: &egui::Context, project: &Path, language: &str) {
        if self.language != language {
            let (project, wanted) = (project.to_owned(), language.to_owned());
            let job = Some(Job::spawn(ctx, move |_| load(&project, &wanted)));
            *self = Self { language: language.into(), job, ..Self::default() };
        }
    }

    pub fn collect(&mut self) {
        self.dictionary = Job::finish(&mut self.job).or(self.dictionary.take());
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Why nothing is checked, if nothing is.
    pub fn trouble(&self) -> Option<&str> {
        self.dictionary.as_ref()?.as_ref().err().map(String::as_str)
    }

    pub fn is_misspelt(&mut self, word: &str) -> bool {
        let Some(Ok(dictionary)) = &self.dictionary else { return false };
        match self.known.get(word) {
            Some(is_misspelt) => *is_misspelt,
            None => *self.known.entry(word.into()).or_insert(!dictionary.check(word)),
        }
    }

    pub fn suggestions(&self, word: &str) -> Vec<String> {
        let mut found = Vec::new();
        if let Some(Ok(dictionary)) = &self.dictionary {
            dictionary.suggest(word, &mut found);
        }
        found.truncate(MOST_SUGGESTIONS);
        found
    }
}

fn load(project: &Path, language: &str) -> Result<Dictionary, String> {
    let path = find(project, language).ok_or_else(|| {
        format!(
            "Spelling is not checked, since there is no dictionary for {language}. Install Hunspell's, or put its .aff \
             and .dic files in the project's {PROJECT_FOLDER} folder, and open the project again."
        )
    })?;
    let refusal =
        |reason: String| format!("Spelling is not checked, since {} cannot be read: {reason}", path.display());
    let read = |extension| fs::read(path.with_extension(extension)).map_err(|error| refusal(error.to_string()));
    let (rules, words) = (read("aff")?, read("dic")?);
    // The rules name the encoding of both files.
    let label = rules.split(|byte| *byte == b'\n').find_map(|line| line.strip_prefix(b"SET "));
    let encoding = label.and_then(encoding_rs::Encoding::for_label).unwrap_or(encoding_rs::WINDOWS_1252);
    let encoding = encoding_rs::Encoding::for_bom(&rules).map_or(encoding, |(marked, _)| marked);
    Dictionary::new(&encoding.decode(&rules).0, &encoding.decode(&words).0).map_err(|error| refusal(error.to_string()))
}

/// `en-GB` takes only `en_GB`. A bare `de` takes `de`, or else `de_DE`, or else any other German.
fn find(project: &Path, language: &str) -> Option<PathBuf> {
    let wanted = language.replace('-', "_").to_lowercase();
    let (usual, any_region) =
        (if wanted == "en" { "en_us".into() } else { format!("{wanted}_{wanted}") }, format!("{wanted}_"));
    let listed = std::env::var_os("DICPATH").unwrap_or_default();
    let personal =
        [dirs::home_dir().map(|it| it.join("Library/Spelling")), dirs::data_dir().map(|it| it.join("hunspell"))];
    let folders = [project.join(PROJECT_FOLDER)].into_iter().chain(std::env::split_paths(&listed));
    folders.chain(personal.into_iter().flatten()).chain(SYSTEM_FOLDERS.map(PathBuf::from)).find_map(|folder| {
        let files = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let named = files.filter(|path| path.extension().is_some_and(|it| it == "dic")).filter_map(|path| {
            let name = path.file_stem()?.to_str()?.replace('-', "_").to_lowercase();
            (name == wanted || name.starts_with(&any_region)).then(|| ((name != wanted, name != usual, name), path))
        });
        named.min().map(|(_, path)| path)
    })
}
