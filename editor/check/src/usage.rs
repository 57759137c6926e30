//! What the rules about content that goes unused share.

use rustc_hash::FxHashSet;
use throughline_runtime::internal::{Access, Resource};
use throughline_schemas::content::{TypedParameter, Variable};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;

use crate::Analysis;

impl Analysis {
    /// What the compiler recorded, over the whole project.
    pub(crate) fn touched<'a, I: IntoIterator<Item = &'a Resource>>(
        &'a self,
        by: impl Fn(&'a Access) -> I,
    ) -> FxHashSet<Resource> {
        self.program.compiled().accesses().flat_map(|(_, access)| by(access)).copied().collect()
    }

    pub(crate) fn is_unmentioned(&self, kind: Kind, id: &str) -> bool {
        !self.mentions.include(kind, id) && !self.doubts.cover(kind, id)
    }

    /// Whether a site is in a prefab or a rule set that has parameters, so that it means something else in each use.
    pub(crate) fn has_parameters(&self, site: &Site) -> bool {
        let asset = self.program.compiled().expansion.placement(site).map_or(site.truncated(0), |it| it.prefab.clone());
        self.project.get::<Vec<TypedParameter>>(&asset.join("parameters")).is_some_and(|it| !it.is_empty())
    }

    /// The variables that no error casts doubt on.
    pub(crate) fn sound_variables(&self) -> impl Iterator<Item = (&Site, &Variable, Resource)> {
        let slots = self.program.compiled().declared.variables.values();
        let all = self.names().all(&Kind::Variable.into()).iter().zip(slots);
        all.filter(|(it, _)| !self.doubts.cover(Kind::Variable, it.name.rsplit('/').next().unwrap_or_default()))
            .filter_map(|(it, slot)| Some((&it.site, self.project.get(&it.site)?, Resource::Slot(*slot))))
    }
}
