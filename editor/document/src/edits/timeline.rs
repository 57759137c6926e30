//! Adding tracks to a timeline, and keying properties.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{
    Cue, CueAction, Key, KeyValue, Literal, Property, PropertyTrack, Target, Timeline, Track, TrackKind,
};
use throughline_schemas::id;
use throughline_schemas::site::Site;

use super::keys::{self, Entry};
use crate::Draft;

fn add_track(draft: &mut Draft, site: &Site, name: &str, kind: TrackKind) -> Option<Site> {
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
    let name = format!("{}_{}", target.label(), property.name());
    let keys = vec![Key { time: Some(Time::ZERO), value: KeyValue::from_literal(value)?, ..Key::default() }];
    add_track(
        draft,
        site,
        &name,
        TrackKind::Property(PropertyTrack { target, property, keys, ..PropertyTrack::default() }),
    )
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
