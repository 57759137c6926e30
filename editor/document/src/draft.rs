//! The copy of a document's content that an edit works on.

use std::collections::{BTreeMap, HashSet};
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::Arc;

use throughline_schemas::Project;
use throughline_schemas::content::{Asset, MANIFEST_FILE};
use throughline_schemas::id;
use throughline_schemas::problem::Code;
pub use throughline_schemas::site::is_inside_folder;
use throughline_schemas::site::{FilePath, Site};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    pub project: Project,
    /// The models and sounds that were brought in since the project was opened. Older ones are read from the folder.
    pub media: BTreeMap<FilePath, Arc<[u8]>>,
    /// The media that the edit under way means to replace.
    pub(crate) replaced: Vec<FilePath>,
}

impl Deref for Draft {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl DerefMut for Draft {
    fn deref_mut(&mut self) -> &mut Project {
        &mut self.project
    }
}

impl Draft {
    pub fn of(project: Project) -> Self {
        Self { project, ..Self::default() }
    }

    /// Content from files that are not in the project's folder yet, such as a sample's.
    pub fn from_files(files: Vec<(&str, &[u8])>) -> Self {
        let (assets, media): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, _)| path.ends_with(".ron"));
        Self {
            project: Project::load(assets),
            media: media.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect(),
            replaced: Vec::new(),
        }
    }

    pub fn is_of_a_newer_format(&self) -> bool {
        self.broken.get(MANIFEST_FILE).is_some_and(|problem| problem.code == Code::NEWER_FORMAT)
    }

    /// Brings in a model or a sound, knowingly in place of any that the folder has there. Undo brings that one back.
    pub fn replace_media(&mut self, file: FilePath, bytes: Arc<[u8]>) {
        self.replaced.push(file.clone());
        self.media.insert(file, bytes);
    }

    /// Brings in a file under a free name like `name`, with the ending of its `source`. `folder` is the project's, and
    /// `within` the one in it that the file goes in. Returns its path under the project's folder.
    pub fn add_media(&mut self, folder: &Path, within: &str, name: &str, source: &Path, bytes: Arc<[u8]>) -> String {
        let extension = source.extension().unwrap_or_default().to_ascii_lowercase();
        let file = |stem: &str| format!("{within}/{stem}.{}", extension.to_string_lossy());
        let is_taken = |stem: &str| self.media.contains_key(&*file(stem)) || folder.join(file(stem)).exists();
        let file = file(&id::unique(&Self::file_stem(name), is_taken));
        self.media.insert(file.as_str().into(), bytes);
        file
    }

    /// Adds an asset in a new file that is named after its id.
    pub fn add_asset(&mut self, asset: impl Into<Asset>) -> Site {
        self.add_asset_in(asset.into(), "")
    }

    /// `within` is a folder below the one for its kind, or empty.
    pub(crate) fn add_asset_in(&mut self, asset: Asset, within: &str) -> Site {
        let folder = if within.is_empty() { asset.folder().into() } else { format!("{}{within}/", asset.folder()) };
        let taken: HashSet<_> = self.assets.keys().chain(self.broken.keys()).map(|path| path.to_lowercase()).collect();
        let stem = Self::file_stem(asset.identity().map_or("", |(_, id)| id));
        let stem = id::unique(&stem, |stem| taken.contains(&format!("{folder}{stem}.ron")));
        let file = FilePath::from(format!("{folder}{stem}.ron"));
        self.assets.insert(file.clone(), asset);
        Site::of(&file)
    }

    /// A name like that id which every file system takes, and which none confuses with another by its case.
    pub fn file_stem(id: &str) -> String {
        let stem: String = id::from_text(id).unwrap_or("asset".into()).to_lowercase().chars().take(50).collect();
        let numbered_device = ["com", "lpt"].contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit()));
        if numbered_device || ["con", "prn", "aux", "nul"].contains(&&*stem) { stem + "_" } else { stem }
    }
}

#[cfg(test)]
mod tests {
    use throughline_schemas::content::Quest;

    use super::*;

    #[test]
    fn an_id_never_becomes_a_path_unchecked() {
        let mut draft = Draft::default();
        let files = ["../x", "CON", "Door", "door", ""]
            .map(|id| draft.add_asset(Quest { id: id.into(), ..Quest::default() }).file);
        assert_eq!(files, ["x", "con_", "door", "door_2", "asset"].map(|stem| format!("quests/{stem}.ron").into()));
    }

    #[test]
    fn a_path_cannot_leave_its_folder() {
        assert!(is_inside_folder("./meshes/a b.bin"));
        assert!(!["../a", "a/../../b", "/a", "C:\\a", "a\\..\\..\\b", ""].into_iter().any(is_inside_folder));
    }
}
