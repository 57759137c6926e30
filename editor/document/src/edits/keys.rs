//! Moving, copying and deleting a timeline's keys, cues and clips. The dope sheet treats them alike, and so does this.

use std::collections::BTreeMap;

use throughline_schemas::content::{Clip, Cue, Key, Timeline, Track, TrackKind};
use throughline_schemas::site::{Site, Step};
use throughline_schemas::{Project, Time};

use crate::Draft;

/// A key, a cue or a clip, with its time spelt out.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Key(Key),
    Cue(Cue),
    Clip(Clip),
}

impl Entry {
    pub fn time(&self) -> Time {
        match self {
            Self::Key(key) => key.time.unwrap_or_default(),
            Self::Cue(cue) => cue.time,
            Self::Clip(clip) => clip.start,
        }
    }

    pub fn end(&self) -> Time {
        if let Self::Clip(clip) = self { clip.end() } else { self.time() }
    }

    pub fn set_time(&mut self, time: Time) {
        match self {
            Self::Key(key) => key.time = Some(time),
            Self::Cue(cue) => cue.time = time,
            Self::Clip(clip) => clip.start = time,
        }
    }
}

/// The site of one of a track's keys or cues.
pub fn site(track_site: &Site, track: &Track, index: usize) -> Site {
    let body = track_site.join("kind").join(Step::PAYLOAD);
    match track.kind {
        TrackKind::Property(_) => body.item("keys", index),
        TrackKind::Cues(_) => body.join(index),
        TrackKind::Clips(_) => body.item("clips", index),
    }
}

/// The track and the position there of the key or the cue at a site.
pub fn locate(site: &Site) -> Option<(Site, usize)> {
    positions(site).map(|(_, index)| (site.truncated(2), index))
}

/// The same, with the track's position.
pub fn positions(site: &Site) -> Option<(usize, usize)> {
    match site.path[..] {
        [Step::Field("tracks"), Step::Index(track), _, Step::PAYLOAD, Step::Index(index)]
        | [
            Step::Field("tracks"),
            Step::Index(track),
            _,
            Step::PAYLOAD,
            Step::Field("keys" | "clips"),
            Step::Index(index),
        ] => Some((track, index)),
        _ => None,
    }
}

pub fn entries(project: &Project, track: &Site) -> Option<Vec<Entry>> {
    let duration = project.get::<Timeline>(&track.truncated(0))?.duration;
    let track = project.get::<Track>(track)?;
    let mut entries: Vec<_> = match &track.kind {
        TrackKind::Property(track) => track.keys.iter().cloned().map(Entry::Key).collect(),
        TrackKind::Cues(cues) => cues.iter().cloned().map(Entry::Cue).collect(),
        TrackKind::Clips(track) => track.clips.iter().cloned().map(Entry::Clip).collect(),
    };
    entries.iter_mut().enumerate().for_each(|(index, entry)| entry.set_time(track.time(index, duration)));
    Some(entries)
}

/// Rewrites a track as the entries that stay and those that are `placed`, and returns the sites of the latter. A placed
/// key replaces one that stays at its time; cues and clips can share a time.
pub fn rearrange(
    draft: &mut Draft,
    track_site: &Site,
    mut staying: Vec<Entry>,
    placed: Vec<Entry>,
) -> Option<Vec<Site>> {
    let mut taken: Vec<_> = placed.iter().map(Entry::time).collect();
    taken.sort();
    staying.retain(|entry| !matches!(entry, Entry::Key(_)) || taken.binary_search(&entry.time()).is_err());
    let mut all: Vec<_> =
        staying.into_iter().map(|it| (it, false)).chain(placed.into_iter().map(|it| (it, true))).collect();
    all.sort_by_key(|(entry, _)| entry.time());
    let end = all.iter().filter(|(_, placed)| *placed).map(|(entry, _)| entry.end()).max().unwrap_or_default();

    let timeline = draft.get_mut::<Timeline>(&track_site.truncated(0))?;
    let duration = timeline.duration;
    // What is put past the end is meant to play.
    timeline.duration = duration.max(end);
    let track = draft.get_mut::<Track>(track_site)?;
    let sites = all
        .iter()
        .enumerate()
        .filter(|(_, (_, placed))| *placed)
        .map(|(index, _)| site(track_site, track, index))
        .collect();
    let all = all.into_iter().map(|(entry, _)| entry);
    match &mut track.kind {
        TrackKind::Property(track) => {
            // A last key that follows the duration goes on doing so, while it is still at the end.
            let follows =
                track.keys.len() > 1 && track.keys.last().is_some_and(|key| key.time.is_none()) && end <= duration;
            track.keys =
                all.map(|entry| if let Entry::Key(key) = entry { Some(key) } else { None }).collect::<Option<_>>()?;
            if let [_, .., last] = &mut track.keys[..] {
                last.time.take_if(|time| follows && *time == duration);
            }
        }
        TrackKind::Cues(cues) => {
            *cues =
                all.map(|entry| if let Entry::Cue(cue) = entry { Some(cue) } else { None }).collect::<Option<_>>()?;
        }
        TrackKind::Clips(track) => {
            track.clips = all
                .map(|entry| if let Entry::Clip(clip) = entry { Some(clip) } else { None })
                .collect::<Option<_>>()?;
        }
    }
    Some(sites)
}

pub fn insert(draft: &mut Draft, track: &Site, entry: Entry) -> Option<Site> {
    let staying = entries(draft, track)?;
    rearrange(draft, track, staying, vec![entry])?.pop()
}

/// One track's entries, parted into those that are chosen and the rest.
pub struct Parted {
    pub track: Site,
    pub picked: Vec<Entry>,
    pub others: Vec<Entry>,
}

/// One for each track that has some of the chosen.
pub fn split(project: &Project, chosen: &[Site]) -> Option<Vec<Parted>> {
    let mut by_track: BTreeMap<Site, Vec<usize>> = BTreeMap::new();
    chosen.iter().filter_map(locate).for_each(|(track, index)| by_track.entry(track).or_default().push(index));
    let split_track = |(track, mut indices): (Site, Vec<usize>)| {
        indices.sort_unstable();
        let (mut others, mut picked) = (Vec::new(), Vec::new());
        for (index, entry) in entries(project, &track)?.into_iter().enumerate() {
            if indices.binary_search(&index).is_ok() { picked.push(entry) } else { others.push(entry) }
        }
        Some(Parted { track, picked, others })
    };
    by_track.into_iter().map(split_track).collect()
}

/// Gives the chosen new times, none before the start, and returns their new sites.
pub fn retime(draft: &mut Draft, chosen: &[Site], new_time: impl Fn(Time) -> Time) -> Option<Vec<Site>> {
    let mut sites = Vec::new();
    for Parted { track, mut picked, others } in split(draft, chosen)? {
        for entry in &mut picked {
            let [start, end] = [entry.time(), entry.end()].map(&new_time);
            entry.set_time(start.min(end).max(Time::ZERO));
            if let Entry::Clip(clip) = entry {
                clip.length = start.max(end) - start.min(end);
            }
        }
        sites.extend(rearrange(draft, &track, others, picked)?);
    }
    Some(sites)
}

/// The first and the last time among the chosen.
pub fn span(project: &Project, chosen: &[Site]) -> Option<(Time, Time)> {
    let times = chosen.iter().filter_map(|site| {
        let (track, index) = locate(site)?;
        let (duration, track) = (project.get::<Timeline>(&track.truncated(0))?.duration, project.get::<Track>(&track)?);
        Some((track.time(index, duration), track.end(index, duration)))
    });
    times.reduce(|(first, last), (start, end)| (first.min(start), last.max(end)))
}

/// Moves the chosen together, no further back than the start.
pub fn shift(draft: &mut Draft, chosen: &[Site], by: Time) -> Option<Vec<Site>> {
    let by = by.max(Time::ZERO - span(draft, chosen)?.0);
    retime(draft, chosen, |time| time + by)
}
