//! Adding tracks to a timeline, and keying properties.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{
    Colour, Cue, CueAction, Key, KeyValue, Literal, Look, Object, Parameter, Property, PropertyTrack, Target, Timeline,
    Track, TrackKind,
};
use throughline_schemas::id::{self, Kind};
use throughline_schemas::names::Names;
use throughline_schemas::site::Site;

use super::clips;
use super::keys::{self, Entry};
use super::place::add_object;
use crate::Draft;

pub(super) fn add_track(draft: &mut Draft, site: &Site, name: &str, kind: TrackKind) -> Option<Site> {
    let tracks = &mut draft.get_mut::<Timeline>(site)?.tracks;
    let id = id::unique(&id::from_text(name)?, |id| tracks.iter().any(|track| *track.id == *id)).into();
    tracks.push(Arc::new(Track { id, kind, ..Track::default() }));
    Some(site.item("tracks", tracks.len() - 1))
}

/// A track whose one key holds `value` at the start.
pub fn add_property_track(
    draft: &mut Draft,
    site: &Site,
    target: Target,
    property: Property,
    value: Literal,
) -> Option<Site> {
    let name = format!("{}_{}", target.label(), property.field());
    let keys = vec![Key { time: Some(Time::ZERO), value: KeyValue::from_literal(value)?, ..Key::default() }];
    add_track(
        draft,
        site,
        &name,
        TrackKind::Property(PropertyTrack { target, property, keys, ..PropertyTrack::default() }),
    )
}

/// A new title or fade waits unseen for a timeline to bring it in, and a fade is black.
pub fn start_unseen(object: &mut Object) {
    object.transparency = 1.0;
    if object.look == Look::Fade && object.colour == Colour::default() {
        object.colour = Colour([0.0, 0.0, 0.0, 1.0]);
    }
}

/// Makes a title or a fade, which comes in over a second from that time. Returns it.
pub fn add_screen_track(draft: &mut Draft, site: &Site, look: Look, time: Time) -> Option<Site> {
    let (name, text) = if look == Look::Title { ("title", "Title") } else { ("fade", "") };
    let (level, mut object) = (draft.project.start_level()?.0, Object { look, text: text.into(), ..Object::default() });
    start_unseen(&mut object);
    let object = add_object(draft, &level, name, object)?;
    let target = Target::Object(draft.get::<Object>(&object)?.id.clone());
    let track = add_property_track(draft, site, target, Property::Transparency, Literal::Number(1.0))?;
    set_key(draft, &track, time, Literal::Number(1.0))?;
    set_key(draft, &track, time + Time::from_millis(1000), Literal::Number(0.0))?;
    Some(object)
}

/// A track with one cue. Returns that cue.
pub fn add_cue_track(draft: &mut Draft, site: &Site, name: &str, time: Time, action: CueAction) -> Option<Site> {
    let track = add_track(draft, site, name, TrackKind::Cues(Vec::new()))?;
    keys::insert(draft, &track, Entry::Cue(Cue { time, action }))
}

/// Sets the value of a track's key at that time. A new key eases as the one before it does.
pub fn set_key(draft: &mut Draft, track: &Site, time: Time, value: Literal) -> Option<Site> {
    let earlier = keys::entries(draft, track)?.into_iter().rfind(|entry| entry.time() <= time);
    let ease = match earlier {
        Some(Entry::Key(key)) if key.time == Some(time) => key.ease,
        Some(Entry::Key(key)) => key.ease.without_slopes(),
        _ => Default::default(),
    };
    keys::insert(draft, track, Entry::Key(Key { time: Some(time), value: KeyValue::from_literal(value)?, ease }))
}

/// Removes a key, and with a track's only one, the track.
pub fn remove_key(draft: &mut Draft, key: &Site) -> Option<()> {
    let (track, _) = keys::locate(key)?;
    let is_the_only_one = draft.get::<Track>(&track)?.entry_count() == 1;
    super::delete(draft, &[if is_the_only_one { track } else { key.clone() }])
}

/// Makes the target at `site` find the same object in the way that `how` does, whatever that holds.
pub fn find_by(draft: &mut Draft, site: &Site, how: &Target, object: &str) -> Option<()> {
    let names = Names::of(draft);
    let found = draft.get::<Object>(names.site(&Kind::Object.into(), object)?)?.clone();
    let is_a_namesake = |it: &&Object| it.name() == found.name() && it.id != found.id;
    let has_namesakes =
        names.all(&Kind::Object.into()).iter().filter_map(|it| draft.get(&it.site)).any(|it| is_a_namesake(&it));
    let timeline = draft.get_mut::<Timeline>(&site.truncated(0))?;
    let target = match how {
        Target::Object(_) => Target::Object(found.id),
        Target::Named(_) => {
            if has_namesakes && timeline.root.is_none() {
                timeline.root = Some(found.parent.clone().unwrap_or(found.id.clone()));
            }
            Target::Named(found.name().into())
        }
        Target::Parameter(_) => {
            let default = Literal::Object(found.id.clone());
            if timeline.parameters.iter().all(|it| it.default != default) {
                let id =
                    id::unique(&id::from_text(found.name())?, |id| timeline.parameters.iter().any(|it| *it.id == *id));
                timeline.parameters.push(Parameter { id: id.into(), default: default.clone(), ..Parameter::default() });
            }
            Target::Parameter(timeline.parameters.iter().find(|it| it.default == default)?.id.clone())
        }
        Target::Room(_) => return None,
    };
    *draft.get_mut(site)? = target;
    Some(())
}

/// When a timeline's first key, cue or clip falls. A key that has no time of its own is at the start.
pub fn first_time(timeline: &Timeline) -> Time {
    timeline.tracks.iter().flat_map(|track| track.edges(timeline.duration)).min().unwrap_or_default()
}

/// Takes away the time before the first key, cue or clip.
pub fn trim_start(draft: &mut Draft, site: &Site) -> Option<()> {
    let timeline = draft.get::<Timeline>(site)?;
    let (first, tracks) = (first_time(timeline), Vec::from_iter(0..timeline.tracks.len()));
    (first > Time::ZERO).then(|| resize_stretch(draft, site, &tracks, [Time::ZERO, first], Time::ZERO))?.map(drop)
}

/// Moves tracks, keeping their order, to just before another, or with an index past the last, to the end.
pub fn reorder(draft: &mut Draft, site: &Site, moved: &[usize], before: usize) -> Option<Vec<Site>> {
    let tracks = &mut draft.get_mut::<Timeline>(site)?.tracks;
    let mut ranked: Vec<_> = tracks.drain(..).enumerate().collect();
    ranked.sort_by_key(|(index, _)| if moved.contains(index) { (before, 0) } else { (*index, 1) });
    let sites =
        ranked.iter().enumerate().filter(|(_, (old, _))| moved.contains(old)).map(|(new, _)| site.item("tracks", new));
    let sites = sites.collect();
    tracks.extend(ranked.into_iter().map(|(_, track)| track));
    Some(sites)
}

/// Makes the stretch from `start` to `end` last `length` instead, on the given tracks and in the duration. What lay
/// within a stretch that shrinks to nothing goes with it, except for what is on its far edge.
pub fn resize_stretch(
    draft: &mut Draft,
    site: &Site,
    tracks: &[usize],
    [start, end]: [Time; 2],
    length: Time,
) -> Option<Vec<Site>> {
    let (shift, duration) = (length - (end - start), draft.get::<Timeline>(site)?.duration);
    let all: Vec<_> = tracks
        .iter()
        .map(|track| site.item("tracks", *track))
        .map(|it| Some((keys::entries(draft, &it)?, it)))
        .collect::<Option<_>>()?;
    draft.get_mut::<Timeline>(site)?.duration = if duration >= end { duration + shift } else { duration.min(start) };
    for (mut entries, track) in all {
        if matches!(entries.first(), Some(Entry::Clip(_))) {
            for entry in &mut entries {
                let Entry::Clip(clip) = entry else { continue };
                if (start..end).contains(&clip.start) {
                    clips::start_at(clip, end.min(clip.end()));
                }
                let moved = |time: Time| if time >= end { time + shift } else { time.min(start) };
                let last = if clip.end() > start { moved(clip.end()) } else { clip.end() };
                (clip.start, clip.length) = (moved(clip.start), last - moved(clip.start));
            }
            entries.retain(|entry| entry.end() > entry.time());
            keys::rearrange(draft, &track, entries, Vec::new())?;
            continue;
        }
        // What is right at the start of inserted time stays before it, so that a track goes on from the same value.
        let (staying, mut later): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.time() <= start);
        later.retain(|entry| entry.time() >= end);
        later.iter_mut().for_each(|entry| entry.set_time(entry.time() + shift));
        keys::rearrange(draft, &track, staying, later)?;
    }
    Some(Vec::new())
}
