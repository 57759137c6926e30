//! Finds the files that an import is of: in folders, and by a `.yarnproject`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde_json::Value;
use throughline_document::{has_extension, real_path, visible_files};

use super::MAX_FILE_BYTES;
use crate::{ImportError, read_text};

const PROJECT: &[&str] = &["yarnproject"];

#[derive(Default)]
pub struct Files {
    pub scripts: Vec<PathBuf>,
    /// Projects of Yarn Spinner 2.2 and before, which are scripts that only declare variables.
    pub defaults: Vec<PathBuf>,
    /// What the scripts are written in, with the project that says so.
    pub language: Option<(String, PathBuf)>,
    /// Each translation's language and string table.
    pub tables: Vec<(String, PathBuf)>,
}

/// Yarn takes these keys in any letter case, so they are made small first.
#[derive(Deserialize)]
struct Settings {
    sourcefiles: Option<Vec<String>>,
    excludefiles: Option<Vec<String>>,
    baselanguage: Option<String>,
    localisation: Option<BTreeMap<String, Value>>,
}

fn invalid(path: &Path, reason: impl ToString) -> ImportError {
    ImportError::Invalid { path: path.into(), reason: reason.to_string() }
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>, ImportError> {
    visible_files(folder)
        .collect::<Result<_, _>>()
        .map_err(|error| ImportError::Unreadable { path: folder.into(), error })
}

fn folder_of(project: &Path) -> &Path {
    project.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Files {
    pub fn find(given: &[PathBuf]) -> Result<Self, ImportError> {
        let mut files = Self::default();
        for path in given {
            let before = files.scripts.len();
            if path.is_dir() {
                files.add_folder(path)?;
            } else if has_extension(path, PROJECT) {
                files.add_project(path)?;
            } else {
                files.scripts.push(path.clone());
            }
            if files.scripts.len() == before {
                let noun = if path.is_dir() { "folder" } else { "project" };
                return Err(invalid(path, format!("this {noun} has no .yarn file")));
            }
        }
        for list in [&mut files.scripts, &mut files.defaults] {
            let mut seen = HashSet::new();
            list.retain(|file| seen.insert(real_path(file)));
        }
        Ok(files)
    }

    /// A project that lies right in it says which files count.
    fn add_folder(&mut self, folder: &Path) -> Result<(), ImportError> {
        let all = files_under(folder)?;
        let is_its_project = |file: &&PathBuf| has_extension(file, PROJECT) && file.parent() == Some(folder);
        match Vec::from_iter(all.iter().filter(is_its_project))[..] {
            [] => self.add_scripts(folder, all),
            [project] => self.add_project(project)?,
            [first, second, ..] => {
                let reason =
                    format!("this folder has both {} and {}: import one of them", first.display(), second.display());
                return Err(invalid(folder, reason));
            }
        }
        Ok(())
    }

    /// Unity passes over a folder whose name ends in `~`, so that is where old drafts are kept.
    fn add_scripts(&mut self, folder: &Path, all: Vec<PathBuf>) {
        let is_put_away = |file: &Path| {
            file.strip_prefix(folder).is_ok_and(|rest| rest.iter().any(|part| part.as_encoded_bytes().ends_with(b"~")))
        };
        self.scripts.extend(all.into_iter().filter(|file| has_extension(file, &["yarn"]) && !is_put_away(file)));
    }

    fn add_project(&mut self, project: &Path) -> Result<(), ImportError> {
        let (text, folder) = (read_text(project, MAX_FILE_BYTES)?, folder_of(project));
        let is_empty = text.trim().is_empty();
        if is_empty || text.lines().any(|line| line.trim_start().starts_with("title:")) {
            self.defaults.extend((!is_empty).then(|| project.into()));
            self.add_scripts(folder, files_under(folder)?);
            return Ok(());
        }
        // Yarn allows comments and trailing commas.
        let keys: BTreeMap<String, Value> = json5::from_str(&text).map_err(|error| invalid(project, error))?;
        let keys = keys.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect();
        let settings: Settings =
            serde_json::from_value(Value::Object(keys)).map_err(|error| invalid(project, error))?;

        let patterns = |list: Vec<String>| -> Result<Vec<_>, ImportError> {
            list.iter().map(|pattern| Pattern::new(folder, pattern).map_err(|error| invalid(project, error))).collect()
        };
        let excluded = patterns(settings.excludefiles.unwrap_or_default())?;
        for pattern in patterns(settings.sourcefiles.unwrap_or_else(|| vec!["**/*.yarn".into()]))? {
            for file in files_under(&pattern.folder)?.into_iter().filter(|file| has_extension(file, &["yarn"])) {
                let real = pattern.real_folder.join(file.strip_prefix(&pattern.folder).unwrap_or(&file));
                let is_excluded = real.ancestors().any(|path| excluded.iter().any(|it| it.matches(path)));
                if pattern.matches(&real) && !is_excluded {
                    self.scripts.push(file);
                }
            }
        }
        for (language, files) in settings.localisation.unwrap_or_default() {
            let strings =
                files.as_object().and_then(|it| it.iter().find(|(key, _)| key.eq_ignore_ascii_case("strings")));
            if let Some(table) = strings.and_then(|(_, table)| table.as_str()).filter(|table| !table.is_empty())
                && settings.baselanguage.as_ref() != Some(&language)
            {
                self.tables.push((language, folder.join(table.replace('\\', "/"))));
            }
        }
        self.language = settings.baselanguage.map(|language| (language, project.into()));
        Ok(())
    }
}

/// One of .NET's globs: only `*` and `**` are special, letter case does not count, and `..` can come first.
struct Pattern {
    folder: PathBuf,
    real_folder: PathBuf,
    glob: GlobMatcher,
}

impl Pattern {
    fn new(project_folder: &Path, pattern: &str) -> Result<Self, globset::Error> {
        let (mut folder, mut pattern) = (project_folder.to_owned(), pattern.replace('\\', "/"));
        let whole = PathBuf::from(&pattern);
        if whole.is_absolute() && whole.is_file() {
            (folder, pattern) = (folder_of(&whole).into(), super::file_name(&whole));
        }
        let mut parts = Vec::new();
        for part in pattern.split('/').filter(|part| !["", "."].contains(part)) {
            let escaped = Vec::from_iter(part.split('*').map(globset::escape)).join("*");
            match part {
                ".." if parts.is_empty() => folder.push(part),
                _ if part.starts_with("**.") => parts.extend(["**".into(), escaped[1..].into()]),
                _ => parts.push(escaped),
            }
        }
        parts.extend(pattern.ends_with('/').then(|| "**".into()));
        let glob = GlobBuilder::new(&parts.join("/")).case_insensitive(true).literal_separator(true).build()?;
        Ok(Self { real_folder: real_path(&folder), folder, glob: glob.compile_matcher() })
    }

    fn matches(&self, path: &Path) -> bool {
        path.strip_prefix(&self.real_folder).is_ok_and(|rest| self.glob.is_match(rest))
    }
}
