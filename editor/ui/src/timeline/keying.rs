//! Decides whether a change to an object is a change to the level or a key in the open timeline.

use std::collections::HashSet;
use std::sync::Arc;

use egui::Ui;
use throughline_document::Draft;
use throughline_document::edits::keys;
use throughline_document::edits::timeline::{add_property_track, remove_key, set_key};
use throughline_render::Pose;
use throughline_schemas::content::{KeyValue, Literal, Object, Property, PropertyTrack, Target, Timeline, Track};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;
use throughline_schemas::{Project, Time};

use crate::action::Cx;
use crate::theme::{ROW, palette};

/// What that decision needs, as of one moment, so that an edit can carry it.
#[derive(Clone)]
pub struct Keying {
    pub(super) timeline: Option<Site>,
    pub(super) time: Time,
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
    fn latest_key(&self, project: &Project, site: &Site) -> Option<(usize, bool)> {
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

/// The diamond beside a property: hollow if it has a track, and filled if that has a key at the playhead.
pub fn key_button(ui: &mut Ui, cx: &mut Cx, site: &Site, property: &Property) -> Option<()> {
    let (_, timeline) = cx.animator.timeline(cx.project)?;
    let (keying, object, palette) = (cx.animator.keying(), cx.project.get::<Object>(site)?, palette(ui));
    let value = keying.posed(cx.project, object, cx.animator.pose()).get(property)?;
    KeyValue::from_literal(value.clone())?;
    let track = keying.track_for(cx.project, &object.id, property);
    let key = track.as_ref().and_then(|track| {
        let (index, _) = keying.latest_key(cx.project, track).filter(|(_, exact)| *exact)?;
        Some(keys::site(track, cx.project.get(track)?, index))
    });

    let is_locked = track.as_ref().and_then(|it| cx.project.get(it)).is_some_and(|it| cx.animator.is_locked(it));

    let (rect, response) = ui.allocate_exact_size(egui::vec2(16.0, ROW - 2.0), egui::Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::selected(
            egui::WidgetType::Button,
            !is_locked,
            key.is_some(),
            format!("Key {}", property.name()),
        )
    });
    let colour = if track.is_some() { palette.kind(Kind::Timeline) } else { palette.weak.gamma_multiply(0.7) };
    let colour = match (is_locked, response.hovered()) {
        (true, _) => colour.gamma_multiply(0.4),
        (false, true) => palette.strong,
        (false, false) => colour,
    };
    super::lanes::diamond(ui, rect.center(), 4.5, if key.is_some() { colour } else { Default::default() }, colour);

    if is_locked {
        response.on_hover_text(format!("Its track in {} is locked", timeline.id));
        return Some(());
    }
    let verb = if key.is_some() { "Remove the key" } else { "Set a key" };
    if response.on_hover_text(format!("{verb} in {} at {}", timeline.id, keying.time)).clicked() {
        let (site, property) = (site.clone(), property.clone());
        cx.animator.seek(keying.time);
        match key {
            Some(key) => cx.edit("Remove key", move |draft| remove_key(draft, &key)),
            None => cx.edit("Set key", move |draft| keying.key(draft, &site, &property, value).map(drop)),
        }
    }
    Some(())
}
