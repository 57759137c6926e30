//! What can be done to a clip, whatever it plays. Moving, copying and deleting are as for keys.

use throughline_schemas::Time;
use throughline_schemas::content::{Clip, ClipSource, ClipTrack, Target, Timeline, Track, TrackKind};
use throughline_schemas::id;
use throughline_schemas::site::Site;

use super::keys::{self, Entry, Parted};
use super::timeline::add_track;
use crate::Draft;

/// How long a new shot lasts where nothing ends it sooner.
const SHOT_LENGTH: Time = Time::from_millis(3000);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    Start,
    End,
}

/// What the track for such a clip is called.
fn track_name(plays: &ClipSource) -> &'static str {
    match plays {
        ClipSource::Shot { .. } => "shots",
        ClipSource::Animation(_) | ClipSource::Walk { .. } => "acting",
        ClipSource::Face(_) => "turning",
        ClipSource::Attach { .. } => "attached",
        ClipSource::Line { .. } | ClipSource::Conversation { .. } => "lines",
        ClipSource::Sound { .. } => "sounds",
        ClipSource::Timeline { .. } => "timelines",
    }
}

/// The first track that has such clips for that actor, unless it is locked.
fn track_for(timeline: &Timeline, actor: &Option<Target>, clip: &Clip, locked: &[Site], site: &Site) -> Option<Site> {
    let plays_alongside = matches!(clip.plays, ClipSource::Sound { .. } | ClipSource::Timeline { .. });
    let fits = |track: &Track| {
        let is_alike = track.clips().first().is_some_and(|first| track_name(&first.plays) == track_name(&clip.plays));
        let overlaps = track.clips().iter().any(|other| other.start < clip.end() && clip.start < other.end());
        is_alike && track.target() == actor.as_ref() && !track.muted && !(plays_alongside && overlaps)
    };
    let fitting = timeline.tracks.iter().enumerate().filter(|(_, track)| fits(track));
    fitting.map(|(index, _)| site.item("tracks", index)).find(|track| !locked.contains(track))
}

/// Puts a clip with others of its kind, or else on a new track.
pub fn add(draft: &mut Draft, timeline: &Site, actor: Option<Target>, clip: Clip, locked: &[Site]) -> Option<Site> {
    let track = match track_for(draft.get(timeline)?, &actor, &clip, locked, timeline) {
        Some(track) => track,
        None => {
            let name = format!("{} {}", actor.as_ref().map_or("", Target::label), track_name(&clip.plays));
            add_track(
                draft,
                timeline,
                &id::from_text(&name)?,
                TrackKind::Clips(ClipTrack { actor, clips: Vec::new() }),
            )?
        }
    };
    insert(draft, &track, clip)
}

/// A shot cuts in: it takes the rest of the one that is on at its start, and stops short of the next. A line waits for
/// the one that is being said.
pub fn insert(draft: &mut Draft, track: &Site, mut clip: Clip) -> Option<Site> {
    let mut entries = keys::entries(draft, track)?;
    for entry in &mut entries {
        let Entry::Clip(other) = entry else { return None };
        let is_on = (other.start..other.end()).contains(&clip.start);
        match clip.plays {
            ClipSource::Shot { .. } if is_on => {
                (clip.length, clip.blend_out) = (other.end() - clip.start, std::mem::take(&mut other.blend_out));
                other.length = clip.start - other.start;
            }
            ClipSource::Shot { .. } if other.start > clip.start => {
                clip.length = clip.length.min(other.start - clip.start)
            }
            ClipSource::Line { .. } | ClipSource::Conversation { .. } if is_on => clip.start = other.end(),
            _ => {}
        }
    }
    entries.retain(|entry| entry.end() > entry.time());
    keys::rearrange(draft, track, entries, vec![Entry::Clip(clip)])?.pop()
}

pub fn shot(start: Time, camera: &str) -> Clip {
    Clip::new(start, SHOT_LENGTH, ClipSource::shot(camera.into()))
}

/// Makes a clip start at another time, with what it plays staying where it was.
pub(super) fn start_at(clip: &mut Clip, time: Time) {
    if clip.plays.has_own_time() {
        clip.offset = clip.source_time(time).max(Time::ZERO);
    }
    (clip.start, clip.length) = (time, clip.end() - time);
}

/// Moves one edge of a clip. With `ripple`, the clips after it on its track keep their distance from its end.
pub fn trim(draft: &mut Draft, site: &Site, edge: Edge, time: Time, ripple: bool) -> Option<Site> {
    let frame = draft.get::<Timeline>(&site.truncated(0))?.frame();
    let Parted { track, mut picked, mut others } = keys::split(draft, std::slice::from_ref(site))?.pop()?;
    let [Entry::Clip(clip)] = &mut picked[..] else { return None };
    let (start, end) = (clip.start, clip.end());
    match edge {
        Edge::Start => start_at(clip, time.min(end - frame).max(Time::ZERO)),
        Edge::End => clip.length = (time - start).max(frame),
    }
    if ripple {
        clip.start = start;
        for later in others.iter_mut().filter(|other| other.time() > start) {
            later.set_time((later.time() + (clip.end() - end)).max(start));
        }
        let (last, timeline) = (others.iter().map(Entry::end).max(), draft.get_mut::<Timeline>(&site.truncated(0))?);
        timeline.duration = timeline.duration.max(last.unwrap_or_default());
    }
    keys::rearrange(draft, &track, others, picked)?.pop()
}

/// Moves what a clip plays within it, while the clip stays.
pub fn slip(draft: &mut Draft, site: &Site, by: Time) -> Option<Site> {
    let clip = draft.get_mut::<Clip>(site).filter(|clip| clip.plays.has_own_time())?;
    clip.offset = (clip.offset - by.scaled(clip.speed)).max(Time::ZERO);
    Some(site.clone())
}

/// Makes the blend at one edge reach to a time.
pub fn blend(draft: &mut Draft, site: &Site, edge: Edge, time: Time) -> Option<Site> {
    let clip = draft.get_mut::<Clip>(site).filter(|clip| clip.plays.blends())?;
    let within = |length: Time, other: Time| length.min(clip.length - other).max(Time::ZERO);
    match edge {
        Edge::Start => clip.blend_in = within(time - clip.start, clip.blend_out),
        Edge::End => clip.blend_out = within(clip.end() - time, clip.blend_in),
    }
    Some(site.clone())
}

pub fn can_split(clip: &Clip, time: Time) -> bool {
    clip.plays.can_be_split() && clip.start < time && time < clip.end()
}

/// Cuts clips in two, and returns the later halves.
pub fn split(draft: &mut Draft, chosen: &[Site], time: Time) -> Option<Vec<Site>> {
    let mut sites = Vec::new();
    for Parted { track, picked, mut others } in keys::split(draft, chosen)? {
        let mut halves = Vec::new();
        for mut entry in picked {
            if let Entry::Clip(clip) = &mut entry
                && can_split(clip, time)
            {
                let mut later = Clip { blend_in: Time::ZERO, ..clip.clone() };
                start_at(&mut later, time);
                halves.push(Entry::Clip(later));
                (clip.length, clip.blend_out) = (time - clip.start, Time::ZERO);
            }
            others.push(entry);
        }
        sites.extend(keys::rearrange(draft, &track, others, halves)?);
    }
    Some(sites).filter(|sites| !sites.is_empty())
}

/// Deletes clips, and brings those after them on their tracks forward by as much.
pub fn ripple_delete(draft: &mut Draft, chosen: &[Site]) -> Option<Vec<Site>> {
    for Parted { track, picked, mut others } in keys::split(draft, chosen)? {
        for entry in &mut others {
            let earlier = picked.iter().filter(|gone| gone.time() < entry.time());
            let gap = earlier.fold(Time::ZERO, |gap, gone| gap + (gone.end().min(entry.time()) - gone.time()));
            entry.set_time((entry.time() - gap).max(Time::ZERO));
        }
        keys::rearrange(draft, &track, others, Vec::new())?;
    }
    Some(Vec::new())
}
