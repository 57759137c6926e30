//! Copy, paste and duplicate, for keys and for anything that has an id.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::mem::discriminant;
use std::sync::Arc;

use throughline_schemas::content::{Clip, Evidence, KeyValue, Look, Timeline, Track, TrackKind, Vector};
use throughline_schemas::id;
use throughline_schemas::names::{Names, Namespace};
use throughline_schemas::reflect::{Change, Leaf};
use throughline_schemas::rename::mentions_in;
use throughline_schemas::site::{Site, Step};
use throughline_schemas::{Project, Time, strings};

use super::keys::{self, Entry};
use super::{graph, level, records_with_ids};
use crate::Draft;

/// What was copied. It keeps the project as it was then, which shares nearly everything with the live one.
#[derive(Clone)]
pub struct Clipping {
    from: Project,
    sites: Vec<Site>,
}

pub struct Destination {
    /// Each thing goes in the first of these assets or sections that can hold it. A whole asset needs none.
    pub assets: Vec<Site>,
    /// The track that takes keys which all came from one track.
    pub track: Option<Site>,
    /// Where the first key lands.
    pub time: Time,
}

impl Destination {
    /// For anything but keys.
    pub fn among(assets: Vec<Site>) -> Self {
        Self { assets, track: None, time: Time::ZERO }
    }

    /// Where duplicates go: in the same asset, and if they are keys, a frame after the last of them. Clips follow at once.
    pub fn beside(project: &Project, sites: &[Site]) -> Option<Self> {
        let asset = sites.first()?.truncated(0);
        let are_clips = sites.iter().all(|site| project.get::<Clip>(site).is_some());
        let frame = project.get::<Timeline>(&asset).filter(|_| !are_clips).map(Timeline::frame).unwrap_or_default();
        let time = keys::span(project, sites).map_or(Time::ZERO, |(_, last)| last + frame);
        Some(Self { assets: vec![asset, sites[0].truncated(2)], track: None, time })
    }
}

pub struct Pasted {
    pub copies: Vec<Site>,
    /// How many of them became boxes, because their meshes are in another level's scene.
    pub lost_meshes: usize,
}

impl Clipping {
    /// An object comes with all that is below it.
    pub fn of(project: &Project, selection: &[Site]) -> Option<Self> {
        let mut sites: Vec<_> =
            selection.iter().flat_map(|site| level::descendants(project, site)).chain(selection.to_vec()).collect();
        sites.sort();
        sites.dedup_by(|inner, outer| outer.contains(inner));
        (!sites.is_empty()).then(|| Self { from: project.clone(), sites })
    }

    /// Whether the destination has a list for the first of what was copied. It is quick enough to ask in every frame.
    pub fn fits(&self, project: &Project, to: &Destination) -> bool {
        let Some(first) = self.sites.first() else { return false };
        match first.path[..] {
            _ if keys::locate(first).is_some() => to.assets.iter().any(|it| project.get::<Timeline>(it).is_some()),
            [.., list, Step::Index(_)] => to.assets.iter().any(|it| project.at(&it.join(list)).is_some()),
            _ => true,
        }
    }

    pub fn paste(&self, draft: &mut Draft, to: &Destination) -> Option<Pasted> {
        let (entries, records): (Vec<_>, Vec<_>) =
            self.sites.iter().cloned().partition(|site| keys::locate(site).is_some());
        let mut copies = self.paste_records(draft, &records, to)?;
        let lost_meshes =
            records.iter().zip(&copies).filter_map(|(site, copy)| self.drop_mesh(draft, site, copy)).count();
        if !entries.is_empty() {
            copies.extend(self.paste_keys(draft, &entries, to)?);
        }
        Some(Pasted { copies, lost_meshes })
    }

    fn paste_keys(&self, draft: &mut Draft, sites: &[Site], to: &Destination) -> Option<Vec<Site>> {
        let timeline = to.assets.iter().find(|asset| draft.get::<Timeline>(asset).is_some())?;
        let (shift, parts) = (to.time - keys::span(&self.from, sites)?.0, keys::split(&self.from, sites)?);
        let chosen = to.track.as_ref().filter(|_| parts.len() == 1);
        let mut copies = Vec::new();
        for keys::Parted { track: source, mut picked, .. } in parts {
            let source = self.from.get::<Track>(&source)?;
            let track = match chosen.filter(|chosen| draft.get(chosen).is_some_and(|track| accepts(track, &picked))) {
                Some(chosen) => chosen.clone(),
                None => counterpart(draft, timeline, source)?,
            };
            picked.iter_mut().for_each(|entry| entry.set_time(entry.time() + shift));
            let staying = keys::entries(draft, &track)?;
            copies.extend(keys::rearrange(draft, &track, staying, picked)?);
        }
        Some(copies)
    }

    /// Each copy gets a free id, and references from one copy to another are kept among the copies.
    fn paste_records(&self, draft: &mut Draft, sites: &[Site], to: &Destination) -> Option<Vec<Site>> {
        let (mut names, mut renamed, mut copies) = (Names::of(draft), HashMap::new(), Vec::new());
        for site in sites {
            let copy = self.insert_copy(draft, site, to)?;
            // An asset's own id is settled already.
            for record in records_with_ids(draft, &copy).into_iter().filter(|record| !record.path.is_empty()) {
                let (kind, old) = draft.at(&record)?.identity().map(|(kind, old)| (kind, old.to_owned()))?;
                let namespace = Namespace::of_definition(draft, &record, kind);
                let new = if names.position(&namespace, &old).is_some() {
                    names.free_id(&namespace, id::stem(&old))
                } else {
                    old.clone()
                };
                names.define(namespace.clone(), &new, record.clone());
                draft.change(&record.join("id"), Change::Set(Leaf::Id(kind, new.clone().into())))?;
                renamed.insert((namespace, old), new);
            }
            copies.push(copy);
        }
        for copy in &copies {
            relink(draft, &names, copy, &renamed)?;
        }
        // After a cut, or in another asset, there is no original for a copy to hide.
        let is_beside_original = sites.iter().zip(&copies).any(|(site, copy)| {
            site.file == copy.file
                && self.from.at(site).and_then(|it| it.identity()) != draft.at(copy).and_then(|it| it.identity())
        });
        for (site, copy) in sites.iter().zip(&copies) {
            self.position(draft, site, copy, &copies, is_beside_original);
        }
        Some(copies)
    }

    fn insert_copy(&self, draft: &mut Draft, site: &Site, to: &Destination) -> Option<Site> {
        let ([list @ Step::Field(_), Step::Index(_)] | [_, _, list @ Step::Field("rows"), Step::Index(_)]) =
            site.path[..]
        else {
            let mut asset = self.from.assets.get(&site.file).filter(|_| site.path.is_empty())?.clone();
            // Its id is settled first, since its file is named after it.
            let (kind, old) = asset.identity()?;
            let id = Names::of(draft).free_id(&kind.into(), id::stem(old));
            asset.reflect_mut().at_mut(&["id".into()])?.change(Change::Set(Leaf::Id(kind, id.into())))?;
            return Some(draft.add_asset(asset));
        };
        let original = self.from.at(site)?;
        to.assets.iter().find_map(|asset| {
            let list = asset.join(list);
            let index = draft.at(&list)?.children().count();
            draft.at_mut(&list)?.push_copy(original).map(|()| list.join(index))
        })
    }

    /// In another scene a mesh's number means another mesh, or none. Returns `Some` if the copy had to become a box.
    fn drop_mesh(&self, draft: &mut Draft, site: &Site, copy: &Site) -> Option<()> {
        let scenes = [level::scene(&self.from, site)?, level::scene(draft, copy)?];
        let is_lost = scenes[0] != scenes[1] && matches!(draft.get(&copy.join("look"))?, Look::Mesh(_));
        is_lost.then(|| draft.get_mut(&copy.join("look")).map(|look| *look = Look::Box))?
    }

    /// Puts a copy where its original was, or a little apart, so that it does not hide that.
    fn position(&self, draft: &mut Draft, site: &Site, copy: &Site, copies: &[Site], apart: bool) -> Option<()> {
        if let Some(graph) = graph::of(&self.from, site) {
            let [x, y] = *graph.placements().get(self.from.at(site)?.identity()?.1)?;
            let at = if apart { [x + 32, y + 128] } else { [x, y] };
            return graph::place(draft, &copy.truncated(0), &[(copy.index()?, at)]);
        }
        if apart && let Some(evidence) = draft.get_mut::<Evidence>(copy) {
            (evidence.x, evidence.y) = (evidence.x + 32, evidence.y + 48);
            return Some(());
        }
        level::scene(draft, copy).and(draft.get::<Vector>(&copy.join("position")))?;
        let parent = draft.at(&copy.join("parent")).and_then(|parent| parent.as_id());
        let rides_on_a_copy =
            parent.is_some() && copies.iter().any(|other| draft.at(other).and_then(|it| it.identity()) == parent);
        if rides_on_a_copy || !apart { None } else { level::translate(draft, copy, glam::Vec3::X) }
    }
}

fn relink(draft: &mut Draft, names: &Names, copy: &Site, renamed: &HashMap<(Namespace, String), String>) -> Option<()> {
    let mut changed = Vec::new();
    draft.at(copy)?.for_each_leaf(&mut |path, leaf| {
        let Some(old) = leaf.text().filter(|_| path.last() != Some(&"id".into())) else { return };
        let (site, mut text) = (copy.extended(path), old.to_owned());
        let mut mentions = mentions_in(draft, names, &site, &leaf);
        mentions.sort_by_key(|(_, range)| Reverse(range.start));
        for (namespace, range) in mentions {
            if let Some(new) = renamed.get(&(namespace, old[range.clone()].to_owned())) {
                text.replace_range(range, new);
            }
        }
        changed.extend((text != old).then_some((site, text)));
    });
    changed.into_iter().try_for_each(|(site, text)| strings::set_text(draft, &site, text))
}

/// Whether a track can hold those keys, cues or clips.
fn accepts(track: &Track, entries: &[Entry]) -> bool {
    let type_of = |value: &KeyValue| Some(value.literal()?.value_type());
    entries.iter().all(|entry| match (entry, track.keyed()) {
        (Entry::Cue(_), _) => matches!(track.kind, TrackKind::Cues(_)),
        (Entry::Clip(clip), _) => {
            matches!(track.kind, TrackKind::Clips(_)) && (track.target().is_some() || !clip.plays.needs_an_actor())
        }
        (Entry::Key(_), None) => false,
        (Entry::Key(key), Some(track)) => {
            let held = track.property.value_type().or_else(|| track.keys.iter().find_map(|key| type_of(&key.value)));
            held.zip(type_of(&key.value)).is_none_or(|(held, found)| held == found)
        }
    })
}

/// The track of a timeline that does the same job as one from elsewhere. If there is none, an empty one is made.
fn counterpart(draft: &mut Draft, timeline: &Site, source: &Track) -> Option<Site> {
    let same_job = |track: &Track| match (track.keyed(), source.keyed()) {
        (Some(a), Some(b)) => (&a.target, &a.property) == (&b.target, &b.property),
        _ => {
            discriminant(&track.kind) == discriminant(&source.kind)
                && (&track.id, track.target()) == (&source.id, source.target())
        }
    };
    let tracks = &mut draft.get_mut::<Timeline>(timeline)?.tracks;
    let index = tracks.iter().position(|track| same_job(track)).unwrap_or_else(|| {
        let mut track =
            Track { id: id::unique(&source.id, |id| tracks.iter().any(|it| *it.id == *id)).into(), ..source.clone() };
        match &mut track.kind {
            TrackKind::Property(track) => track.keys.clear(),
            TrackKind::Cues(cues) => cues.clear(),
            TrackKind::Clips(track) => track.clips.clear(),
        }
        tracks.push(Arc::new(track));
        tracks.len() - 1
    });
    Some(timeline.item("tracks", index))
}
