//! The commands about models and solid objects.

use throughline_document::edits::level::bodies;
use throughline_interchange::gltf::Link;
use throughline_schemas::content::{Level, MANIFEST_FILE, Manifest, Model, Object};
use throughline_schemas::site::Site;

use super::Workspace;
use crate::action::Edit;
use crate::commands::Status;

impl Workspace {
    /// The model that is selected, or else the one whose tab is on show.
    fn model_at_hand(&self) -> Option<(Site, &Model)> {
        if let Some(site) = self.state.selection.first()
            && let Some(model) = self.state.project().get::<Model>(site)
        {
            return Some((site.clone(), model));
        }
        self.asset_on_show()
    }

    pub(super) fn asset_to_import_again(&self) -> Option<Site> {
        let site = match self.model_at_hand() {
            Some((model, _)) => model,
            None => self.asset_on_show::<Level>()?.0,
        };
        Link::of(self.state.project(), &site).and(Some(site))
    }

    pub(super) fn player_model_status(&self) -> Status {
        let player = self.state.project().manifest().and_then(|manifest| manifest.player.model.as_ref());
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
    pub(super) fn solid_status(&self, selection: &[Site]) -> Status {
        let project = self.state.project();
        let sites = bodies(project, selection);
        let is_solid = |site: &Site| project.get::<Object>(site).is_some_and(|object| object.solid);
        Status::toggle(!sites.is_empty(), sites.iter().all(is_solid))
    }

    pub(super) fn toggle_solid(&mut self, selection: &[Site]) {
        let (sites, solid) = (bodies(self.state.project(), selection), self.solid_status(selection) != Status::On);
        self.edit(Edit::new("Change solid", move |draft| {
            for site in &sites {
                draft.get_mut::<Object>(site)?.solid = solid;
            }
            Some(())
        }));
    }
}
