//! Making a cast, and bringing in its pictures and its recordings.

use std::path::PathBuf;
use std::sync::Arc;

use throughline_document::edits::cast;
use throughline_interchange::voice::{Delivery, Imported};
use throughline_schemas::content::{Character, Item};
use throughline_schemas::site::Site;
use throughline_schemas::voice::voice_over;

use super::Workspace;
use crate::widgets::count;

/// Where it came from, and its bytes.
pub type PictureFile = (PathBuf, Arc<[u8]>);

impl Workspace {
    pub(super) fn make_cast(&mut self) {
        self.before_step();
        let Some(characters) = self.state.document.transact("Make a cast", cast::make) else {
            return self.notify("Every speaker who has a name is a character already");
        };
        self.reveal(&characters[0]);
        self.notify(format!("{} joined the cast", count(characters.len(), "character")));
    }

    pub fn character_on_show(&self) -> Option<Site> {
        Some(self.asset_on_show::<Character>()?.0)
    }

    /// The character or the item that a dropped picture is for.
    pub fn picture_target(&self) -> Option<Site> {
        let project = self.state.project();
        let takes_one = |site: &&Site| project.get::<Item>(site).is_some() || project.get::<Character>(site).is_some();
        self.state.selection.last().filter(takes_one).cloned().or_else(|| self.character_on_show())
    }

    pub fn add_pictures(&mut self, target: &Site, pictures: Vec<PictureFile>) {
        self.before_step();
        let folder = self.state.document.folder().to_owned();
        self.state.document.transact("Import picture", |draft| {
            pictures.into_iter().try_for_each(|(path, bytes)| cast::add_picture(draft, &folder, target, &path, bytes))
        });
        self.state.transient.media.refresh(&self.state.document);
    }

    pub fn attach_recordings(&mut self, delivery: Delivery, language: &str) -> Result<Imported, String> {
        let (folder, mut result) =
            (self.state.document.folder().to_owned(), Err("the project cannot be changed".into()));
        self.before_step();
        self.state.document.transact("Import recordings", |draft| {
            result = delivery.apply(draft, &folder, language);
            result.is_ok().then_some(())
        });
        self.state.transient.media.refresh(&self.state.document);
        if self.character_on_show().is_none()
            && let Some((site, _)) = voice_over(self.state.project(), language)
        {
            self.reveal(&site);
        }
        result
    }
}
