//! A whole project in memory. A clone shares every asset, so it is cheap to hand to another thread or to edit a copy.

use std::any::Any;
use std::collections::BTreeMap;

use crate::content::{Asset, Level, MANIFEST_FILE, Manifest, Translation, fallbacks, same_language};
use crate::id::{Id, Named};
use crate::problem::{Code, Problem};
use crate::reflect::{Change, Reflect};
use crate::site::{FilePath, Site};
use crate::text;
use crate::unread::Unread;

/// A project's content, read from its files but not yet compiled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    #[doc(hidden)]
    pub assets: BTreeMap<FilePath, Asset>,
    /// The files that could not be read, each with the reason.
    #[doc(hidden)]
    pub broken: BTreeMap<FilePath, Problem>,
    /// It comes from a bundle that is not marked as one for development, so no editor may attach to its game.
    #[doc(hidden)]
    pub is_released: bool,
    unread: Unread,
}

impl Project {
    /// Reads a project from its `.ron` files. Each is given as its path under the project's folder, with `/` between
    /// the parts, and its text or bytes. A file that cannot be read is reported when the project is compiled.
    pub fn load(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Self {
        Self::assemble(files.into_iter().map(|(path, bytes)| {
            let path = FilePath::from(path.as_ref());
            let asset = text::read(&path, bytes.as_ref());
            (path, bytes, asset)
        }))
    }
}

#[doc(hidden)]
impl Project {
    /// Gathers files that were read one by one.
    pub fn assemble(
        files: impl IntoIterator<Item = (FilePath, impl AsRef<[u8]>, Result<Asset, Box<Problem>>)>,
    ) -> Self {
        let mut project = Self::default();
        for (path, bytes, result) in files {
            match result {
                Ok(asset) => drop(project.assets.insert(path, asset)),
                Err(problem) => {
                    // Nothing is known of how a newer format defines names.
                    project.unread.add(if problem.code == Code::NEWER_FORMAT { &[] } else { bytes.as_ref() });
                    project.broken.insert(path, *problem);
                }
            }
        }
        if !project.has_file(MANIFEST_FILE) {
            let path = FilePath::from(MANIFEST_FILE);
            let problem = Problem::new(Code::SYNTAX, Site::of(&path), "this file is missing");
            project.broken.insert(path, problem);
        }
        project
    }

    /// Whether a file that could not be read may define a name, or a tag.
    pub fn may_hide(&self, name: &str) -> bool {
        self.unread.may_define(name)
    }

    fn has_file(&self, path: &str) -> bool {
        self.assets.contains_key(path) || self.broken.contains_key(path)
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.assets.get(MANIFEST_FILE)?.reflect().downcast()
    }

    /// The translation for players of a language, or `None` if the project's own words are for them. `fr-FR` falls back
    /// on `fr`.
    pub fn translation(&self, language: &str) -> Result<Option<&Translation>, String> {
        for code in fallbacks(language) {
            let found = self.translation_called(code);
            if found.is_some() || fallbacks(self.language()).any(|own| same_language(own, code)) {
                return Ok(found);
            }
        }
        let translations = self.all::<Translation>().map(|(_, translation)| &*translation.id);
        let known = Vec::from_iter([self.language()].into_iter().chain(translations));
        Err(format!("the project has no translation into `{language}`; it has: {}", known.join(", ")))
    }

    /// The translation with that very code.
    pub fn translation_called(&self, code: &str) -> Option<&Translation> {
        self.all::<Translation>().map(|(_, translation)| translation).find(|translation| translation.is_called(code))
    }

    /// The language that it is written in.
    pub fn language(&self) -> &str {
        self.manifest().map_or("en", |manifest| &manifest.language)
    }

    /// The level that is played: the one that the manifest names, or else the first.
    pub fn start_level(&self) -> Option<(Site, &Level)> {
        match self.manifest().and_then(|manifest| manifest.start_level.as_ref()) {
            Some(id) => self.find(id),
            None => self.all().next(),
        }
    }

    /// The same project, to be played in another of its levels.
    #[must_use]
    pub fn starting_in(&self, level: &Id<Level>) -> Self {
        let mut project = self.clone();
        if let Some(manifest) = project.get_mut::<Manifest>(&Site::of(&MANIFEST_FILE.into())) {
            manifest.start_level = Some(level.clone());
        }
        project
    }

    /// Every asset of one type, in the order of their paths.
    pub fn all<T: Any>(&self) -> impl Iterator<Item = (Site, &T)> {
        let typed = self.assets.iter().filter_map(|(file, asset)| Some((file, asset.content()?)));
        typed.map(|(file, asset)| (Site::of(file), asset))
    }

    /// The first asset of a type with that id.
    pub fn find<T: Named>(&self, id: &str) -> Option<(Site, &T)> {
        self.all::<T>().find(|(_, asset)| **asset.id() == *id)
    }

    pub fn at(&self, site: &Site) -> Option<&dyn Reflect> {
        self.assets.get(&site.file)?.reflect().at(&site.path)
    }

    pub fn at_mut(&mut self, site: &Site) -> Option<&mut dyn Reflect> {
        self.assets.get_mut(&site.file)?.reflect_mut().at_mut(&site.path)
    }

    pub fn get<T: Any>(&self, site: &Site) -> Option<&T> {
        self.at(site)?.downcast()
    }

    pub fn get_mut<T: Any>(&mut self, site: &Site) -> Option<&mut T> {
        self.at_mut(site)?.downcast_mut()
    }

    pub fn change(&mut self, site: &Site, change: Change) -> Option<()> {
        self.at_mut(site)?.change(change)
    }
}
