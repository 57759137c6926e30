//! Compiles timelines: checks their keys, and merges their cues into one ordered list.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{
    self, Ease, KeyValue, Literal, Object, Property, PropertyTrack, Reach, Side, Target, TrackKind, ValueType,
};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{Site, Step};

use super::{Compiler, closing_edges, entries, entries_at};
use crate::Value;
use crate::presentation::Curve;
use crate::program::{Cue, CueAction, Ix, Op, Parameter, Timeline, Track};

/// Bounds how many laps one `advance` can hold.
const SHORTEST_LOOP: Time = Time::from_millis(10);

impl Compiler<'_> {
    pub fn timelines(&mut self) {
        for (site, timeline) in self.project.all::<content::Timeline>() {
            let compiled = self.timeline(timeline, &site);
            self.program.timelines.push(compiled);
        }
        self.break_nesting_cycles();
    }

    fn timeline(&mut self, timeline: &content::Timeline, site: &Site) -> Timeline {
        let duration =
            self.require_duration(timeline.duration, site.join("duration")).map_or(Time::ZERO, |()| timeline.duration);
        let can_loop = !timeline.looping || duration >= SHORTEST_LOOP;
        self.require(can_loop, site.join("duration"), "a looping timeline lasts at least 0.01 s");
        self.require(
            (1..=1000).contains(&timeline.frame_rate),
            site.join("frame_rate"),
            "a frame rate is from 1 to 1000",
        );
        if let Some(cooldown) = timeline.cooldown {
            self.require_duration(cooldown.min.min(cooldown.max), site.join("cooldown"));
        }

        let (mut cues, mut tracks) = (Vec::new(), Vec::new());
        for (site, track) in entries(site, "tracks", &timeline.tracks) {
            let (side, body) = (track.side.unwrap_or(timeline.side), site.join("kind").join(Step::PAYLOAD));
            // A muted track is checked like any other, so that unmuting it brings no surprise.
            match &track.kind {
                TrackKind::Cues(list) => {
                    let compiled = entries_at(&body, list).filter_map(|(site, cue)| self.cue(cue, side, &site));
                    cues.extend(compiled.filter(|cue| !track.muted && cue.time <= duration));
                }
                TrackKind::Property(keyed) => {
                    if self.check_keys(keyed, duration, &body).is_some() && !track.muted && !keyed.keys.is_empty() {
                        let curve = Curve::new(keyed, duration, KeyValue::literal);
                        tracks.push(Track { cause: self.cause(&site), side, content: track.clone(), curve });
                    }
                }
            }
        }
        cues.sort_by_key(|cue| cue.time);

        let parameters = entries(site, "parameters", &timeline.parameters)
            .map(|(site, it)| self.declare(it.id.shared(), &it.default, &site));
        Timeline {
            parameters: parameters.collect(),
            id: timeline.id.shared(),
            cause: self.cause(site),
            duration,
            looping: timeline.looping && can_loop,
            root: self.resolve_optional(&timeline.root, &site.join("root")),
            only_triggered_player: timeline.only_triggered_player,
            cooldown: timeline.cooldown,
            on_start: self.block(&timeline.on_start, &site.join("on_start")),
            on_end: self.block(&timeline.on_end, &site.join("on_end")),
            cues,
            tracks,
            cosmetic: true,
            only_moves: false,
        }
    }

    pub fn declare(&mut self, id: Arc<str>, default: &Literal, site: &Site) -> Parameter {
        let value = self.literal(default, &site.join("default")).unwrap_or(Value::Object("".into()));
        Parameter { id, value_type: default.value_type(), default: value }
    }

    fn cue(&mut self, cue: &content::Cue, side: Side, cue_site: &Site) -> Option<Cue> {
        let site = &cue_site.join("action");
        let action = match &cue.action {
            content::CueAction::Effects(effects) => CueAction::Effects(self.block(effects, &site.join(Step::PAYLOAD))),
            content::CueAction::Script { script, arguments } => CueAction::Effects(
                self.block_of(site, |this| this.script(script, arguments, site).into_iter().collect()),
            ),
            content::CueAction::Sound { sound, gain } => {
                self.require(*gain >= 0.0, site.join("gain"), "a gain cannot be negative");
                self.resolve(sound, &site.join("sound"))?;
                CueAction::Effects(self.block_of(site, |_| vec![Op::Sound { sound: sound.shared(), gain: *gain }]))
            }
            content::CueAction::Shake { shake, sustain, reach } => {
                self.require_duration(*sustain, site.join("sustain"));
                let inverted = matches!(reach, Reach::Radius(radius) if *radius < 0.0);
                self.require(!inverted, site.join("reach"), "a radius cannot be negative");
                CueAction::Shake { shake: self.resolve(shake, &site.join("shake"))?, sustain: *sustain, reach: *reach }
            }
            content::CueAction::Timeline { timeline, root, arguments } => {
                // The empty block is there to record what the call reads and writes.
                let mut call = None;
                self.block_of(site, |this| {
                    call = this.call(timeline, root, arguments, site);
                    Vec::new()
                });
                CueAction::Nest(call?)
            }
            content::CueAction::Marker(name) => CueAction::Marker(name.as_str().into()),
        };
        self.require_duration(cue.time, cue_site.join("time"))?;
        Some(Cue { time: cue.time, cause: self.cause(cue_site), side, action })
    }

    /// The type of the track's property, where that is known before the track runs.
    fn property_type(&mut self, track: &PropertyTrack, site: &Site) -> Option<Option<ValueType>> {
        let target = site.join("target").join(Step::PAYLOAD);
        let object = match &track.target {
            Target::Object(object) => Some(self.resolve::<Object>(object, &target)?),
            Target::Named(name) => {
                self.require(!name.is_empty(), target, "give the name to look for").map(|()| None)?
            }
            Target::Parameter(parameter) => self.object_parameter(parameter, &target).map(|_| None)?,
        };
        let (Some(object), Property::Attribute(name)) = (object, &track.property) else {
            return Some(track.property.value_type());
        };
        let object = &self.program.objects[object].content;
        if let Some(value) = object.get(&track.property) {
            return Some(Some(value.value_type()));
        }
        let message = format!("`{}` has no attribute called `{name}`", object.id);
        let problem = Problem::new(Code::UNKNOWN_REFERENCE, site.join("property").join(Step::PAYLOAD), message);
        self.problems.push(problem.suggesting(name, object.attributes.iter().map(|it| it.name.as_str())));
        None
    }

    fn check_keys(&mut self, track: &PropertyTrack, duration: Time, site: &Site) -> Option<()> {
        let (mut wanted, mut previous) = (self.property_type(track, site)?, Time::ZERO);
        for (index, key) in track.keys.iter().enumerate() {
            // Sites are made only on the way to a problem, since there can be very many keys.
            let field = |name| site.item("keys", index).join(name);
            let invalid = |this: &mut Self, name, message| this.report(Code::INVALID_VALUE, field(name), message);
            match track.key_time(index, duration) {
                None => invalid(self, "time", "only the first key and the last can go without a time")?,
                Some(time) if time < previous => invalid(self, "time", "keys go in the order of their times, from 0")?,
                Some(time) => previous = time,
            }
            if let Ease::Bezier { x1, x2, .. } = key.ease
                && [x1, x2].iter().any(|x| !(0.0..=1.0).contains(x))
            {
                invalid(self, "ease", "a Bézier handle's x is from 0 to 1")?;
            }
            let found = match &key.value {
                KeyValue::AtStart => continue,
                KeyValue::Parameter(parameter) => self.parameter(parameter, &field("value").join(Step::PAYLOAD))?.1,
                literal => literal.literal()?.value_type(),
            };
            let wanted = wanted.get_or_insert(found).animated();
            if found == ValueType::Object {
                invalid(self, "value", "a key cannot hold an object")?;
            } else if found.animated() != wanted {
                self.require_type(found, wanted, &field("value"))?;
            }
        }
        Some(())
    }

    fn nested(&self, timeline: usize) -> Vec<usize> {
        self.program.timelines[Ix::new(timeline)].cues.iter().filter_map(nested_timeline).collect()
    }

    fn break_nesting_cycles(&mut self) {
        for (outer, inner) in closing_edges(self.program.timelines.values().len(), |outer| self.nested(outer)) {
            let message = format!("`{}` would be nested within itself", self.program.timelines[Ix::new(inner)].id);
            let cues = &mut self.program.timelines[Ix::new(outer)].cues;
            if let Some(position) = cues.iter().position(|cue| nested_timeline(cue) == Some(inner)) {
                let site = cues.remove(position).cause.site().join("action").join("timeline");
                self.report::<()>(Code::CYCLE, site, message);
            }
        }
    }

    /// Clears `cosmetic` on each timeline that moves a solid or writes state, and then on each that nests one that does.
    pub fn spread_consequence(&mut self) {
        let moving = self.program.timelines_that_move_solids();
        for &timeline in &moving {
            self.program.timelines[timeline].cosmetic = false;
        }
        loop {
            let program = &self.program;
            let found = program.timelines.iter().filter(|(_, it)| it.cosmetic && program.has_consequences(it));
            let found: Vec<_> = found.map(|(index, _)| index).collect();
            if found.is_empty() {
                break;
            }
            found.into_iter().for_each(|index| self.program.timelines[index].cosmetic = false);
        }
        for timeline in moving {
            self.program.timelines[timeline].only_moves =
                !self.program.has_consequences(&self.program.timelines[timeline]);
        }
    }
}

fn nested_timeline(cue: &Cue) -> Option<usize> {
    match &cue.action {
        CueAction::Nest(call) => Some(call.timeline.position()),
        _ => None,
    }
}
