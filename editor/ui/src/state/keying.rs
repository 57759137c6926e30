//! Decides whether a change to an object is a change to the level or a key in the open timeline.

use std::collections::HashSet;
use std::sync::Arc;

use throughline_document::Draft;
use throughline_document::edits::timeline::{add_property_track, set_key};
use throughline_render::Pose;
use throughline_schemas::content::{KeyValue, Literal, Object, Property, PropertyTrack, Target, Timeline, Track};
use throughline_schemas::site::Site;
use throughline_schemas::{Project, Time};

/// What that decision needs, as of one moment, so that an edit can carry it.
#[derive(Clone)]
pub struct Keying {
    pub timeline: Option<Site>,
    pub time: Time,
    pub(super) showing: bool,
    pub(super) auto_key: bool,
    pub(super) locked: HashSet<String>,
    /// Which object and property each track has found, for those that go by a name or a parameter.
    pub(super) found: Vec<(Site, Arc<str>, Property)>,
}

impl Keying {
    /// The track that decides a property. Of several, the last does.
    pub fn track_for(&self, project: &Project, object: &str, property: &Property) -> Option<Site> {
        let timeline = self.timeline.as_ref()?;
        let tracks = project.get::<Timeline>(timeline)?.tracks.iter().enumerate().filter(|(_, track)| !track.muted);
        let candidates =
            tracks.filter_map(|(index, track)| Some((index, track.keyed().filter(|it| it.property == *property)?)));
        let is_on_object = |(index, track): &(usize, &PropertyTrack)| match &track.target {
            Target::Object(id) => **id == *object,
            _ => self.found.iter().any(|(site, found, _)| site.index() == Some(*index) && **found == *object),
        };
        candidates.rev().find(is_on_object).map(|(index, _)| timeline.item("tracks", index))
    }

    /// The last key of a track at or before the playhead, and whether it is right at it.
    pub fn latest_key(&self, project: &Project, site: &Site) -> Option<(usize, bool)> {
        let (duration, track) = (project.get::<Timeline>(&site.truncated(0))?.duration, project.get::<Track>(site)?);
        let index = (0..track.entry_count()).rfind(|index| track.time(*index, duration) <= self.time)?;
        Some((index, track.time(index, duration) == self.time))
    }

    /// An object as the level shows it. Its rotation keeps the turns that its keys were typed with.
    pub fn posed(&self, project: &Project, object: &Object, pose: &Pose) -> Object {
        let mut posed = pose.apply(object).clone();
        let typed =
            self.track_for(project, &object.id, &Property::Rotation).filter(|_| self.showing).and_then(|site| {
                Some(&project.get::<Track>(&site)?.keyed()?.keys[self.latest_key(project, &site)?.0].value)
            });
        if let Some(KeyValue::Rotation(typed)) = typed {
            posed.rotation = posed.rotation.near(*typed);
        }
        posed
    }

    /// While the level shows a timeline, what it animates is keyed, and with auto-key so is everything else.
    pub fn takes(&self, project: &Project, object: &str, property: &Property) -> bool {
        self.showing && (self.auto_key || self.track_for(project, object, property).is_some())
    }

    pub fn write(&self, draft: &mut Draft, object: &Site, property: &Property, value: Literal) -> Option<()> {
        if self.takes(draft, &draft.get::<Object>(object)?.id, property) {
            self.key(draft, object, property, value).map(drop)
        } else {
            draft.get_mut::<Object>(object)?.set(property, value)
        }
    }

    /// Sets a key at the playhead. A new track starts from the object's own value. A locked track takes none.
    pub fn key(&self, draft: &mut Draft, object: &Site, property: &Property, value: Literal) -> Option<Site> {
        let object = draft.get::<Object>(object)?;
        let track = match self.track_for(draft, &object.id, property) {
            Some(track) => track,
            None => {
                let (target, rest) = (Target::Object(object.id.clone()), object.get(property)?);
                add_property_track(draft, self.timeline.as_ref()?, target, property.clone(), rest)?
            }
        };
        let is_locked = self.locked.contains(&*draft.get::<Track>(&track)?.id);
        if is_locked { None } else { set_key(draft, &track, self.time, value) }
    }
}
