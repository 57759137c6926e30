//! How content hangs together: what sets something off, and what it sets off in turn.

use std::collections::BTreeSet;

use throughline_schemas::Project;
use throughline_schemas::content::{
    Condition, CueAction, Destination, Effect, Expression, File, Level, Phrase, Surface, Target, Task, Volume,
    tag_matches,
};
use throughline_schemas::id::Kind;
use throughline_schemas::reflect::Leaf;
use throughline_schemas::rename::usages_of;
use throughline_schemas::site::{Site, Step};

use crate::Analysis;

/// Assets that do nothing by themselves, and pass on what their user starts.
const RELAYS: [Kind; 3] = [Kind::Timeline, Kind::RuleSet, Kind::Flow];
const MAX_DEPTH: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Links {
    /// A tree, in order, as depths and sites. What lies below a site is what fires that one in turn.
    pub fired_by: Vec<(usize, Site)>,
    /// The mentions that only read it, or hold on to it.
    pub other_uses: Vec<Site>,
}

/// Whether a mention does something to what it names, rather than ask about it or point at it.
pub(crate) fn acts(project: &Project, site: &Site) -> bool {
    let holder = site.parent();
    let is_field = |name| site.path.last() == Some(&Step::Field(name));
    let in_expression = project.get::<Expression>(site).is_some() || project.get::<Phrase>(site).is_some();
    let in_action = site.ancestors().take_while(|it| project.get::<Condition>(it).is_none()).any(|it| {
        project.get::<Effect>(&it).is_some()
            || project.get::<CueAction>(&it).is_some()
            || project.get::<Target>(&it).is_some()
            || project.get::<Destination>(&it).is_some()
    });
    let raises =
        is_field("signal") && (project.get::<Surface>(&holder).is_some() || project.get::<File>(&holder).is_some());
    !in_expression
        && (in_action || raises || is_field("to") && holder.parent().path.last() == Some(&"transitions".into()))
        || holder.path.last() == Some(&"rule_sets".into())
}

fn kind_of(project: &Project, site: &Site) -> Option<Kind> {
    Some(project.at(site)?.identity()?.0)
}

impl Analysis {
    /// The mentions of some records from outside them. The bookkeeping of layouts and imports is left out.
    pub fn users(&self, records: &[Site]) -> Vec<Site> {
        let is_bookkeeping = |site: &Site| matches!(site.path.first(), Some(Step::Field("layout" | "link")));
        let mut sites: Vec<_> =
            usages_of(&self.project, self.names(), records).into_iter().map(|usage| usage.site).collect();
        let within: BTreeSet<_> = records.iter().collect();
        sites.retain(|site| !is_bookkeeping(site) && !site.ancestors().any(|outer| within.contains(&outer)));
        sites.dedup();
        sites
    }

    pub fn links(&self, site: &Site) -> Links {
        // What is in a timeline is fired by whatever runs the timeline.
        let asset = site.truncated(0);
        let subject = if kind_of(&self.project, &asset) == Some(Kind::Timeline) { asset } else { site.clone() };
        let mut links = Links { other_uses: self.users(std::slice::from_ref(&subject)), ..Links::default() };
        links.other_uses.retain(|site| !acts(&self.project, site) && site.path.last() != Some(&"parent".into()));
        self.trace_back(&subject, 0, &mut BTreeSet::from([subject.clone()]), &mut links.fired_by);
        links
    }

    fn trace_back(&self, subject: &Site, depth: usize, seen: &mut BTreeSet<Site>, found: &mut Vec<(usize, Site)>) {
        let project = &self.project;
        // A node's tasks move on when their signals are raised.
        let tasks = project.get::<Vec<Task>>(&subject.join("tasks")).into_iter().flatten();
        let signals = tasks.filter_map(|task| self.names().site(&Kind::Signal.into(), &task.signal).cloned());
        let records: Vec<_> = [subject.clone()].into_iter().chain(signals).collect();
        for site in self.users(&records).into_iter().filter(|site| acts(project, site)).chain(self.tagging(subject)) {
            let asset = site.truncated(0);
            found.push((depth, site));
            if depth + 1 < MAX_DEPTH
                && kind_of(project, &asset).is_some_and(|kind| RELAYS.contains(&kind))
                && seen.insert(asset.clone())
            {
                self.trace_back(&asset, depth + 1, seen, found);
            }
        }
    }

    /// The effects that turn a volume on or off by one of its tags.
    fn tagging(&self, volume: &Site) -> Vec<Site> {
        let Some(volume) = self.project.get::<Volume>(volume).filter(|it| !it.tags.is_empty()) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for (file, asset) in &self.project.assets {
            asset.reflect().for_each_leaf(&mut |path, leaf| {
                if matches!(&leaf, Leaf::Text(wanted) if volume.tags.iter().any(|tag| tag_matches(tag, wanted))) {
                    found.push(Site { file: file.clone(), path: path.to_vec() });
                }
            });
        }
        found.retain(|site| by_tag(&self.project, site));
        found
    }

    /// The things in levels that a volume's hooks or an object's interactions act on, through timelines and rule sets too.
    /// `project` may be newer than this analysis.
    pub fn affected_by(&self, project: &Project, source: &Site) -> Vec<Site> {
        let (mut pending, mut seen, mut found) = (vec![source.clone()], BTreeSet::new(), Vec::new());
        while let Some(holder) = pending.pop() {
            let Some(content) = project.at(&holder) else { continue };
            content.for_each_leaf(&mut |path, leaf| {
                let site = || holder.extended(path);
                match leaf {
                    Leaf::Id(kind, name) if acts(project, &site()) => match self.names().site(&kind.into(), &name) {
                        Some(relay) if RELAYS.contains(&kind) => {
                            pending.extend(seen.insert(relay).then(|| relay.clone()))
                        }
                        Some(thing) if project.get::<Level>(&thing.truncated(0)).is_some() => found.push(thing.clone()),
                        _ => {}
                    },
                    Leaf::Text(wanted) if path.last() == Some(&Step::PAYLOAD) && by_tag(project, &site()) => {
                        let is_tagged = |site: &&Site| {
                            project
                                .get::<Volume>(site)
                                .is_some_and(|it| it.tags.iter().any(|tag| tag_matches(tag, &wanted)))
                        };
                        found.extend(
                            self.names().all(&Kind::Volume.into()).iter().map(|it| &it.site).filter(is_tagged).cloned(),
                        );
                    }
                    _ => {}
                }
            });
        }
        found
    }
}

fn by_tag(project: &Project, text: &Site) -> bool {
    matches!(project.get(&text.parent()), Some(Effect::EnableTagged(_) | Effect::DisableTagged(_)))
}
