//! The open timeline's playhead, and what it shows and sounds. Nothing here touches the document.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use throughline_check::Analysis;
use throughline_render::{Pose, Staged};
use throughline_runtime::internal::{Curve, Rehearsal};
use throughline_runtime::{Cutscene, Event, Input, Value};
use throughline_schemas::content::{ClipSource, CueAction, KeyValue, Literal, Object, Property, Timeline, Track};
use throughline_schemas::site::{FilePath, Site};
use throughline_schemas::{Project, Time};

use super::Keying;
use crate::media::Media;

/// Nesting that deep is a cycle, which the problems panel reports.
const MAX_NESTING: usize = 8;

pub struct Animator {
    file: Option<FilePath>,
    time: Time,
    /// Whether the level shows the timeline, and so whether edits to what it animates are keys.
    showing: bool,
    playing: bool,
    pub speed: f64,
    pub looping: bool,
    pub auto_key: bool,
    pub range: Option<[Time; 2]>,
    /// By the tracks' ids.
    pub soloed: HashSet<String>,
    pub locked: HashSet<String>,
    /// What to preview the timeline with, in place of its own root and defaults.
    pub root: Option<String>,
    pub arguments: BTreeMap<String, Literal>,
    rehearsal: Option<Rehearsal>,
    /// Counts up as the rehearsal is made anew.
    version: u64,
    stale: bool,
    pose: Rc<Pose>,
    /// The playhead has jumped, so the sounds that are under way at its new place have yet to start.
    jumped: bool,
}

impl Default for Animator {
    fn default() -> Self {
        Self {
            file: None,
            time: Time::ZERO,
            showing: false,
            playing: false,
            speed: 1.0,
            looping: false,
            auto_key: false,
            range: None,
            soloed: HashSet::new(),
            locked: HashSet::new(),
            root: None,
            arguments: BTreeMap::new(),
            rehearsal: None,
            version: 0,
            stale: true,
            pose: Rc::default(),
            jumped: true,
        }
    }
}

impl Animator {
    pub fn open(&mut self, file: &FilePath) {
        if self.file.as_ref() != Some(file) {
            let Self { speed, looping, showing, auto_key, version, .. } = *self;
            *self = Self { file: Some(file.clone()), speed, looping, showing, auto_key, version, ..Self::default() };
        }
    }

    pub fn site(&self) -> Option<Site> {
        self.file.as_ref().map(Site::of)
    }

    pub fn timeline<'a>(&self, project: &'a Project) -> Option<(Site, &'a Timeline)> {
        self.site().and_then(|site| Some((site.clone(), project.get(&site)?)))
    }

    pub fn time(&self) -> Time {
        self.time
    }

    pub fn is_showing(&self) -> bool {
        self.showing
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    pub fn is_locked(&self, track: &Track) -> bool {
        self.locked.contains(&*track.id)
    }

    /// In order.
    pub fn locked_tracks(&self, project: &Project) -> Vec<Site> {
        let Some((site, timeline)) = self.timeline(project) else { return Vec::new() };
        let locked = timeline.tracks.iter().enumerate().filter(|(_, track)| self.is_locked(track));
        locked.map(|(index, _)| site.item("tracks", index)).collect()
    }

    pub fn rename_track(&mut self, old: &str, new: &str) {
        for set in [&mut self.soloed, &mut self.locked] {
            if set.remove(old) {
                set.insert(new.into());
            }
        }
    }

    /// A solo that nobody can see would silence every other track.
    pub fn forget_deleted_tracks(&mut self, project: &Project) {
        let tracks = self.timeline(project).map_or(&[][..], |(_, timeline)| &timeline.tracks);
        self.soloed.retain(|id| tracks.iter().any(|track| *track.id == **id));
    }

    pub fn is_heard(&self, track: &Track) -> bool {
        !track.muted && (self.soloed.is_empty() || self.soloed.contains(&*track.id))
    }

    pub fn pose(&self) -> &Rc<Pose> {
        &self.pose
    }

    pub fn seek(&mut self, time: Time) {
        (self.time, self.showing, self.jumped) = (time.max(Time::ZERO), true, true);
    }

    /// Puts the playhead where a run of the game has it.
    pub fn follow(&mut self, time: Time) {
        self.time = time;
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    /// What the timeline shows at some other time than the playhead's.
    pub fn glimpse(&self, time: Time) -> Option<Pose> {
        Some(Pose::of(self.rehearsal.clone()?.seek(time)))
    }

    pub fn toggle_playback(&mut self, timeline: &Timeline, media: &Media) {
        let [start, end] = self.bounds(timeline);
        self.seek(if self.playing || (start..end).contains(&self.time) { self.time } else { start });
        self.playing ^= true;
        media.speaker.stop_all();
    }

    pub fn hide(&mut self, media: &Media) {
        if self.showing {
            media.speaker.stop_all();
        }
        (self.showing, self.playing, self.auto_key) = (false, false, false);
    }

    /// The program, the root or an argument has changed.
    pub fn invalidate(&mut self) {
        self.stale = true;
    }

    fn bounds(&self, timeline: &Timeline) -> [Time; 2] {
        self.range.unwrap_or([Time::ZERO, timeline.duration])
    }

    pub fn tick(&mut self, ctx: &egui::Context, analysis: &Analysis, media: &mut Media) {
        self.pose = Rc::default();
        let Some((site, timeline)) = self.timeline(&analysis.project) else { return self.rehearsal = None };
        if std::mem::take(&mut self.stale) {
            self.arguments.retain(|id, value| {
                timeline.parameters.iter().any(|it| *it.id == **id && it.default.value_type() == value.value_type())
            });
            self.root.take_if(|root| analysis.program.compiled().find::<Object>(root).is_none());
            let run = self.root.iter().fold(Input::run(&timeline.id), |run, root| run.root(root));
            let run = self.arguments.iter().fold(run, |run, (name, value)| run.with(name, Value::from_literal(value)));
            (self.rehearsal, self.version) = (Rehearsal::new(&analysis.program, run).ok(), self.version + 1);
        }
        if self.playing {
            self.play_on(ctx, analysis, timeline, media);
        }
        if self.showing {
            self.pose = Rc::new(self.rehearse(&site, timeline).unwrap_or_default());
            let playing = self.rehearsal.as_ref().filter(|_| self.playing);
            let scene = playing.map(|rehearsal| self.cutscene(rehearsal, &site, timeline)).unwrap_or_default();
            media.follow(analysis, &scene, self.speed, None);
        }
    }

    fn play_on(&mut self, ctx: &egui::Context, analysis: &Analysis, timeline: &Timeline, media: &mut Media) {
        let ([start, end], from) = (self.bounds(timeline), self.time);
        let elapsed = Time::from_seconds(f64::from(ctx.input(|input| input.stable_dt).min(0.25)) * self.speed);
        self.time = (from + elapsed).min(end);

        let jumped = std::mem::take(&mut self.jumped);
        if jumped {
            media.speaker.stop_all();
        }
        let tracks: Vec<_> =
            timeline.tracks.iter().filter(|track| self.is_heard(track)).map(|track| &**track).collect();
        for_each_sound(&analysis.project, &tracks, Time::ZERO, 0, &mut |at, sound, gain| {
            if at <= self.time && (jumped || at > from) {
                media.play(analysis, sound, gain, (from - at).seconds().max(0.0));
            }
        });

        if from + elapsed >= end && (self.looping || timeline.looping || self.range.is_some()) && end > start {
            self.seek(start + Time::from_micros((from + elapsed - end).micros() % (end - start).micros()));
        } else {
            self.playing = self.time < end;
        }
        ctx.request_repaint();
    }

    fn rehearse(&mut self, site: &Site, timeline: &Timeline) -> Option<Pose> {
        self.rehearsal.as_mut()?.seek(self.time);
        let rehearsal = self.rehearsal.as_ref()?;
        let session = rehearsal.session();
        let is_heard = |within: &Site| self.is_heard_from(within, site, timeline);

        let own: HashSet<_> = rehearsal
            .tracks()
            .filter(|_| !self.soloed.is_empty())
            .map(|(_, object, property)| (&**object, property))
            .collect();
        let nests = self.soloed.is_empty() || is_heard(&Site::of(&"".into()));
        let mut pose = Pose::new(
            session.animated(None).filter(|it| nests && !own.contains(&(it.object, it.property))),
            session.spawned_objects(),
        );
        for (track, object, property) in rehearsal.tracks().filter(|(track, ..)| !own.is_empty() && is_heard(track)) {
            pose.set(object, property, rehearsal.track_value(track, self.time)?);
        }
        let heard = rehearsal
            .outputs()
            .iter()
            .filter(|output| output.cause.as_ref().is_some_and(|cause| is_heard(cause.site())));
        pose.staged = Staged::of(&self.cutscene(rehearsal, site, timeline));
        Some(pose.at(self.time, heard))
    }

    fn is_heard_from(&self, within: &Site, site: &Site, timeline: &Timeline) -> bool {
        let own = Some(within).filter(|it| it.file == site.file);
        // What comes from another file comes by way of a cue or a clip.
        match own.and_then(|it| timeline.tracks.get(it.truncated(2).index()?)) {
            Some(track) => self.is_heard(track),
            None => timeline.tracks.iter().any(|it| it.keyed().is_none() && self.is_heard(it)),
        }
    }

    /// Less the tracks that a solo silences.
    fn cutscene<'a>(&self, rehearsal: &'a Rehearsal, site: &Site, timeline: &Timeline) -> Cutscene<'a> {
        rehearsal.session().cutscene_of(None, |played, track| {
            let within = if *played == *timeline.id { site.item("tracks", track) } else { Site::of(&"".into()) };
            self.is_heard_from(&within, site, timeline)
        })
    }

    /// The object that a track has found.
    pub fn object_of(&self, track: &Site) -> Option<&str> {
        let rehearsal = self.rehearsal.as_ref()?;
        let keyed = rehearsal.tracks().find(|(site, ..)| *site == track).map(|(_, object, _)| &**object);
        keyed.or_else(|| rehearsal.actor(track.index()?))
    }

    /// Why a track has found no object.
    pub fn fault_of(&self, track: &Site) -> Option<&str> {
        self.rehearsal.as_ref()?.outputs().iter().find_map(|output| match &output.event {
            Event::Error { message, .. } if output.cause.as_ref()?.site() == track => Some(&**message),
            _ => None,
        })
    }

    /// A track's curve as the document has it this instant, so that it keeps up with a drag.
    pub fn curve(&self, project: &Project, site: &Site) -> Option<Curve> {
        let (duration, track) = (project.get::<Timeline>(&site.truncated(0))?.duration, project.get::<Track>(site)?);
        let keyed = track.keyed()?;
        let at_run_time = |value: &KeyValue| {
            let time = track.time(keyed.keys.iter().position(|key| key.value == *value)?, duration);
            Some(self.rehearsal.as_ref()?.track_value(site, time)?.to_literal())
        };
        Curve::new(keyed, duration, |value| value.literal().or_else(|| at_run_time(value)))
    }

    pub fn keying(&self) -> Keying {
        let found = self.rehearsal.iter().flat_map(Rehearsal::tracks);
        Keying {
            timeline: self.site(),
            time: self.time,
            showing: self.showing,
            auto_key: self.auto_key,
            locked: self.locked.clone(),
            found: found
                .map(|(site, object, property)| (site.clone(), object.clone(), Property::named(property)))
                .collect(),
        }
    }
}

/// Visits each sound cue of some tracks, and of the timelines that they nest, with its time and its gain.
fn for_each_sound(
    project: &Project,
    tracks: &[&Track],
    offset: Time,
    depth: usize,
    visit: &mut dyn FnMut(Time, &str, f64),
) {
    let mut nested = Vec::new();
    for cue in tracks.iter().flat_map(|track| track.cues()) {
        match &cue.action {
            CueAction::Sound { sound, gain } => visit(offset + cue.time, sound, *gain),
            CueAction::Timeline { timeline, .. } => nested.push((timeline, cue.time)),
            _ => {}
        }
    }
    for clip in tracks.iter().flat_map(|track| track.clips()) {
        if let ClipSource::Timeline { timeline, .. } = &clip.plays {
            nested.push((timeline, clip.start - clip.offset));
        }
    }
    for (timeline, start) in nested.into_iter().filter(|_| depth < MAX_NESTING) {
        let inner = project.find::<Timeline>(timeline).into_iter().flat_map(|(_, inner)| &inner.tracks);
        let inner: Vec<_> = inner.filter(|track| !track.muted).map(|track| &**track).collect();
        for_each_sound(project, &inner, offset + start, depth + 1, visit);
    }
}
