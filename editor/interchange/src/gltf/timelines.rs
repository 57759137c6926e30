//! Brings timelines up to date with the file's animations, keeping those whose keys the author has edited.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use throughline_document::Draft;
use throughline_document::edits::timeline::{first_time, trim_start};
use throughline_schemas::Time;
use throughline_schemas::content::{
    AnimationLink, Level, NodeLink, PropertyTrack, SceneLink, Target, Timeline, Track, TrackKind,
};
use throughline_schemas::id::{Id, Kind};
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;

use super::animations::Clip;
use super::matching::pair;
use super::namer::Namer;
use super::objects::{follow, mentions};
use crate::Edited;

/// Which node each object is. Checksums use this rather than ids, so that renaming an object is no edit of a timeline.
struct NodeNumbers<'a>(HashMap<&'a str, usize>);

impl<'a> NodeNumbers<'a> {
    fn of(nodes: &'a [NodeLink]) -> Self {
        Self(nodes.iter().enumerate().map(|(index, node)| (&*node.object, index)).collect())
    }

    fn checksum<'t>(&self, tracks: impl IntoIterator<Item = &'t PropertyTrack>) -> u32 {
        let node = |target: &Target| if let Target::Object(id) = target { self.0.get(&**id) } else { None };
        // A sum, since the order of tracks is the author's to change.
        let parts = tracks.into_iter().map(|it| serde_json::to_vec(&(node(&it.target), &it.property, &it.keys)));
        parts.flatten().fold(0, |sum, bytes| sum.wrapping_add(crc32fast::hash(&bytes)))
    }

    fn is_as_imported(&self, timeline: &Timeline, link: &AnimationLink) -> bool {
        let imported = timeline.tracks.iter().filter(|track| is_imported(track, link));
        self.checksum(imported.filter_map(|track| track.keyed())) == link.checksum
    }
}

fn is_imported(track: &Track, link: &AnimationLink) -> bool {
    link.tracks.iter().any(|id| **id == *track.id)
}

/// `level` has its new nodes, and `old` is its link as it was. Returns a link for each clip, and the timelines that
/// were left behind the file because the author has edited or deleted them.
pub fn update(
    draft: &mut Draft,
    level: &Level,
    old: &SceneLink,
    clips: &[Clip],
    edited: Edited,
) -> (Vec<AnimationLink>, Vec<Id<Timeline>>) {
    let (before, after) = (NodeNumbers::of(&old.nodes), NodeNumbers::of(&level.link.nodes));
    let mut matches = vec![None; clips.len()];
    pair(&mut matches, old.animations.iter().map(|it| Some(&it.name)), clips.iter().map(|it| Some(&it.name)));
    let gone = old.animations.iter().enumerate().filter(|(index, _)| !matches.contains(&Some(*index)));
    drop_gone(draft, gone.map(|(_, link)| link).collect(), &before);

    let names = Names::of(draft);
    let mut namer = Namer::new(&names, matches.iter().flatten().map(|index| &*old.animations[*index].timeline));
    let present = level.objects.iter().map(|object| &*object.id).collect();
    let (mut links, mut kept) = (Vec::new(), Vec::new());
    for (index, (clip, partner)) in clips.iter().zip(matches).enumerate() {
        let (mut tracks, mut duration) = (tracks_of(clip, &level.link.nodes, &present), clip.duration);
        let mut link = partner.map(|index| old.animations[index].clone()).unwrap_or_else(|| AnimationLink {
            timeline: namer.name(&clip.name, &format!("animation_{index}")),
            name: clip.name.clone(),
            ..AnimationLink::default()
        });
        if link.trimmed {
            let first =
                tracks.iter().flat_map(|track| &track.keys).filter_map(|key| key.time).min().unwrap_or_default();
            for time in tracks.iter_mut().flat_map(|track| &mut track.keys).filter_map(|key| key.time.as_mut()) {
                *time = *time - first;
            }
            duration = duration - first;
        }
        let existing = draft.find::<Timeline>(&link.timeline);
        let is_edited = partner.is_some() && existing.as_ref().is_none_or(|it| !before.is_as_imported(it.1, &link));
        let checksum = after.checksum(&tracks);
        if is_edited && edited == Edited::Keep {
            if existing.is_none() || before.checksum(&tracks) != link.checksum {
                kept.push(link.timeline.clone());
            } else {
                // The nodes' numbers may have changed.
                link.checksum = checksum;
            }
        } else {
            let fresh = || Timeline { id: link.timeline.clone(), duration: link.duration, ..Timeline::default() };
            let site = existing.map(|(site, _)| site).unwrap_or_else(|| draft.add_asset(fresh()));
            if let Some(timeline) = draft.get_mut::<Timeline>(&site) {
                follow(&mut timeline.duration, &link.duration, &duration);
                link.tracks = replace_tracks(timeline, &link, tracks);
                (link.duration, link.checksum) = (duration, checksum);
            }
        }
        links.push(link);
    }
    (links, kept)
}

/// Takes away the time before a timeline's first key. One that is as it was imported stays so, and later imports trim it too.
pub fn trim_to_first_key(draft: &mut Draft, site: &Site) -> Option<()> {
    let before = draft.project.clone();
    let (old, first) = before.get::<Timeline>(site).map(|it| (it, first_time(it)))?;
    trim_start(draft, site)?;
    let new = draft.get::<Timeline>(site)?.clone();
    for (level_site, level) in before.all::<Level>() {
        let Some(index) = level.link.animations.iter().position(|link| link.timeline == old.id) else { continue };
        let (nodes, link) = (NodeNumbers::of(&level.link.nodes), &level.link.animations[index]);
        let imported = Vec::from_iter(new.tracks.iter().filter(|it| is_imported(it, link)).filter_map(|it| it.keyed()));
        let begins_at_once = imported.iter().any(|track| track.key_time(0, new.duration) == Some(Time::ZERO));
        if nodes.is_as_imported(old, link) && begins_at_once {
            let link = &mut draft.get_mut::<Level>(&level_site)?.link.animations[index];
            (link.trimmed, link.duration, link.checksum) = (true, link.duration - first, nodes.checksum(imported));
        }
    }
    Some(())
}

/// A clip's tracks, without those for objects that the author has deleted.
fn tracks_of(clip: &Clip, nodes: &[NodeLink], present: &HashSet<&str>) -> Vec<PropertyTrack> {
    let tracks = clip.tracks.iter().filter(|(node, ..)| present.contains(&*nodes[*node].object));
    let track = |(node, property, keys): &(usize, _, Vec<_>)| PropertyTrack {
        target: Target::Object(nodes[*node].object.clone()),
        property: Clone::clone(property),
        keys: keys.clone(),
        ..PropertyTrack::default()
    };
    tracks.map(track).collect()
}

/// Gives the imported tracks their new keys, where they stand and with their settings. Returns their ids.
fn replace_tracks(timeline: &mut Timeline, link: &AnimationLink, new: Vec<PropertyTrack>) -> Vec<String> {
    let subject = |track: &PropertyTrack| (track.target.label().to_owned(), track.property.clone());
    let old = timeline.tracks.iter().map(|track| track.keyed().filter(|_| is_imported(track, link)).map(subject));
    let mut matches = vec![None; new.len()];
    pair(&mut matches, old, new.iter().map(|track| Some(subject(track))));

    let no_names = Names::default();
    let mut namer = Namer::new(&no_names, timeline.tracks.iter().map(|track| &*track.id));
    let mut ids = Vec::new();
    for (new, partner) in new.into_iter().zip(matches) {
        let index = partner.unwrap_or(timeline.tracks.len());
        match timeline.tracks.get_mut(index).map(Arc::make_mut) {
            Some(Track { kind: TrackKind::Property(old), .. }) => old.keys = new.keys,
            _ => {
                let id = namer.name(&format!("{}_{}", new.target.label(), new.property.name()), "track");
                timeline.tracks.push(plain_track(id, new));
            }
        }
        ids.push(timeline.tracks[index].id.to_string());
    }
    let is_gone = |track: &Track| is_imported(track, link) && !ids.iter().any(|id| **id == *track.id);
    timeline.tracks.retain(|track| !is_gone(track) || as_imported(track).as_ref() != Some(track));
    ids
}

fn plain_track(id: Id<Track>, PropertyTrack { target, property, keys, .. }: PropertyTrack) -> Arc<Track> {
    let kind = TrackKind::Property(PropertyTrack { target, property, keys, ..PropertyTrack::default() });
    Arc::new(Track { id, kind, ..Track::default() })
}

/// A track without the author's settings and notes.
fn as_imported(track: &Track) -> Option<Arc<Track>> {
    Some(plain_track(track.id.clone(), track.keyed()?.clone()))
}

/// Removes the timelines of gone animations that nobody would miss. The others are the author's own from now on.
fn drop_gone(draft: &mut Draft, gone: Vec<&AnimationLink>, nodes: &NodeNumbers) {
    if gone.is_empty() {
        return;
    }
    let mentioned = mentions(draft, Kind::Timeline);
    for link in gone.into_iter().filter(|link| !mentioned.contains(&*link.timeline)) {
        let Some((site, timeline)) = draft.find::<Timeline>(&link.timeline) else { continue };
        let imported = timeline.tracks.iter().filter(|track| is_imported(track, link));
        let tracks = imported.filter_map(|track| as_imported(track)).collect();
        let plain = Timeline { id: link.timeline.clone(), duration: link.duration, tracks, ..Timeline::default() };
        if *timeline == plain && nodes.is_as_imported(timeline, link) {
            draft.assets.remove(&site.file);
        }
    }
}
