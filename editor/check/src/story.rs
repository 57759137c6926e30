//! The whole story across its files: which parts there are, and which sets off which.

use std::collections::{BTreeMap, BTreeSet};

use throughline_schemas::content::{Quest, Task, TaskStage};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::Leaf;
use throughline_schemas::site::Site;

use crate::Analysis;
use crate::links::acts;

/// These are always on the map.
const TOLD: [Kind; 7] =
    [Kind::Level, Kind::Quest, Kind::Dialogue, Kind::Missions, Kind::Board, Kind::Minigame, Kind::Ending];
/// These are on it where they lead on to something.
const RELAYS: [Kind; 5] = [Kind::Flow, Kind::Timeline, Kind::RuleSet, Kind::Core, Kind::Part];
/// What an effect can set going, or send a player to.
const TARGETS: [Kind; 10] = [
    Kind::Section,
    Kind::Quest,
    Kind::Flow,
    Kind::Mission,
    Kind::Timeline,
    Kind::RuleSet,
    Kind::Minigame,
    Kind::Ending,
    Kind::SpawnPoint,
    Kind::Signal,
];

#[derive(Clone, Debug, Default)]
pub struct Story {
    pub parts: Vec<StoryPart>,
    /// One for each pair of parts, in the order of those that they leave.
    pub links: Vec<StoryLink>,
}

#[derive(Clone, Debug)]
pub struct StoryPart {
    pub kind: Kind,
    pub id: String,
    pub site: Site,
}

#[derive(Clone, Debug)]
pub struct StoryLink {
    pub from: usize,
    pub to: usize,
    /// Where the first of its causes is written.
    pub site: Site,
    /// What that names.
    pub through: (Kind, String),
    pub count: usize,
}

impl Analysis {
    pub fn story(&self) -> Story {
        let (expansion, names) = (&self.program.compiled().expansion, self.names());
        let project = expansion.over(&self.project);
        let mut parts = BTreeMap::new();
        for kind in TOLD.into_iter().chain(RELAYS) {
            for it in names.all(&kind.into()) {
                parts.insert(&it.site, StoryPart { kind, id: it.name.to_string(), site: it.site.clone() });
            }
        }
        let mut counting = BTreeMap::<&str, BTreeSet<Site>>::new();
        for (site, quest) in project.all::<Quest>() {
            for Task { signal, stages, .. } in quest.nodes.iter().flat_map(|node| &node.tasks) {
                for signal in stages.iter().map(|TaskStage { signal, .. }| signal).chain([signal]) {
                    counting.entry(signal).or_default().insert(site.clone());
                }
            }
        }

        let mut links = BTreeMap::<(&Site, Site), (Site, (Kind, String), usize)>::new();
        for &from in parts.keys().filter(|it| it.path.is_empty()) {
            let Some(content) = project.at(from) else { continue };
            content.for_each_leaf(&mut |path, leaf| {
                let Leaf::Id(kind, name) = leaf else { return };
                if !TARGETS.contains(&kind) || !acts(&project, &from.extended(path)) {
                    return;
                }
                let defined = names.site(&kind.into(), &name);
                let targets = match kind {
                    Kind::Signal => Vec::from_iter(counting.get(&*name).into_iter().flatten().cloned()),
                    Kind::Ending => Vec::from_iter(defined.cloned()),
                    _ => Vec::from_iter(defined.map(|it| it.truncated(0))),
                };
                for to in targets.into_iter().filter(|to| to != from && parts.contains_key(to)) {
                    links.entry((from, to)).or_insert_with(|| (from.extended(path), (kind, name.to_string()), 0)).2 +=
                        1;
                }
            });
        }

        let mut kept =
            BTreeSet::from_iter(parts.iter().filter(|(_, it)| TOLD.contains(&it.kind)).map(|(site, _)| *site));
        loop {
            let known = kept.len();
            kept.extend(Vec::from_iter(links.keys().filter(|(_, to)| kept.contains(to)).map(|(from, _)| *from)));
            if kept.len() == known {
                break;
            }
        }
        let position = BTreeMap::from_iter(kept.iter().copied().zip(0..));
        let link = |((from, to), (site, through, count)): ((&Site, Site), _)| {
            Some(StoryLink { from: *position.get(from)?, to: *position.get(&to)?, site, through, count })
        };
        let links = links.into_iter().filter_map(link).collect();
        Story { parts: kept.iter().map(|site| parts[site].clone()).collect(), links }
    }
}
