//! Levels and prefabs as they are drawn: with their instances' parts in them.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use throughline_schemas::Project;
use throughline_schemas::content::{Asset, Level};
use throughline_schemas::prefab::{ExpandedLevel, Prefabs, as_level};
use throughline_schemas::site::{FilePath, Site};

pub struct LaidOut {
    pub level: Arc<Level>,
    /// `None` if it has no instances.
    pub expanded: Option<ExpandedLevel>,
    /// The asset, and every prefab.
    sources: Vec<Asset>,
}

/// The analysis has these too, but it is behind during a drag.
#[derive(Default)]
pub struct Layouts(HashMap<(FilePath, bool), Rc<LaidOut>>);

impl Layouts {
    /// With `copies`, a spawner has every copy that the game can make. `None` unless it is a level or a prefab.
    pub fn of(&mut self, project: &Project, site: &Site, copies: bool) -> Option<Rc<LaidOut>> {
        let (asset, key) = (project.assets.get(&site.file)?, (site.file.clone(), copies));
        let prefabs = project.assets.values().filter(|it| matches!(it, Asset::Prefab(_)));
        let sources = Vec::from_iter([asset].into_iter().chain(prefabs).cloned());
        if let Some(known) = self.0.get(&key)
            && known.sources.len() == sources.len()
            && known.sources.iter().zip(&sources).all(|(old, new)| old.is_same_as(new))
        {
            return Some(known.clone());
        }
        let own = match asset {
            Asset::Level(level) => level.clone(),
            Asset::Prefab(prefab) => Arc::new(as_level(prefab)),
            _ => return None,
        };
        let has_instances = own.objects.iter().any(|object| object.instance().is_some());
        let expanded = has_instances.then(|| Prefabs::of(project).expand(site, &own, copies));
        let level = expanded.as_ref().map_or(own, |it| it.level.clone());
        Some(self.0.entry(key).insert_entry(Rc::new(LaidOut { level, expanded, sources })).get().clone())
    }
}

impl LaidOut {
    pub fn site_of(&self, asset: &Site, list: &'static str, index: usize) -> Site {
        self.expanded.as_ref().map_or_else(|| asset.item(list, index), |it| it.site_of(asset, list, index))
    }
}
