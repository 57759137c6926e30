//! The commands about models and solid objects.

use throughline_document::edits::level::bodies;
use throughline_interchange::gltf::Link;
use throughline_schemas::content::{MANIFEST_FILE, Manifest, Model, Object};
use throughline_schemas::site::Site;

use super::Workspace;
use crate::action::Edit;
use crate::commands::Status;

impl Workspace {
    /// The model that is selected, or else the one whose tab is on show.
    fn model_at_hand(&self) -> Option<(Site, &Model)> {
        let mut sites = self.selection.first().cloned().into_iter().chain(self.views.model.as_ref().map(Site::of));
        sites.find_map(|site| Some((site.clone(), self.document.project().get::<Model>(&site)?)))
    }

    pub(super) fn asset_to_import_again(&self) -> Option<Site> {
        let site = self.model_at_hand().map(|(site, _)| site).or(self.views.level.as_ref().map(Site::of))?;
        Link::of(self.document.project(), &site).and(Some(site))
    }

    pub(super) fn player_model_status(&self) -> Status {
        let player = self.document.project().manifest().and_then(|manifest| manifest.player.model.as_ref());
        self.model_at_hand().map_or(Status::Unavailable, |(_, model)| Status::toggle(true, player == Some(&model.id)))
    }

    pub(super) fn toggle_player_model(&mut self) {
        let is_player = self.player_model_status() == Status::On;
        let Some(id) = self.model_at_hand().map(|(_, model)| model.id.clone()) else { return };
        self.edit(Edit::new("Choose the player's model", move |draft| {
            draft.get_mut::<Manifest>(&Site::of(&MANIFEST_FILE.into()))?.player.model = (!is_player).then_some(id);
            Some(())
        }));
    }

    /// It is on when all that is selected, and all below that, is solid.
    pub(super) fn solid_status(&self) -> Status {
        let project = self.document.project();
        let sites = bodies(project, &self.selection);
        let is_solid = |site: &Site| project.get::<Object>(site).is_some_and(|object| object.solid);
        Status::toggle(!sites.is_empty(), sites.iter().all(is_solid))
    }

    pub(super) fn toggle_solid(&mut self) {
        let (sites, solid) = (bodies(self.document.project(), &self.selection), self.solid_status() != Status::On);
        self.edit(Edit::new("Change solid", move |draft| {
            for site in &sites {
                draft.get_mut::<Object>(site)?.solid = solid;
            }
            Some(())
        }));
    }
}
