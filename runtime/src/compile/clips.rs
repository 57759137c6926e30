//! Compiles a timeline's clips: to cues for what the logic does, and to clips for what is seen and heard.

use throughline_schemas::Time;
use throughline_schemas::content::{
    self, ClipSource, ClipTrack, Line, Look, Model, Object, Side, Target, Vector, affine,
};
use throughline_schemas::id::Id;
use throughline_schemas::site::{Site, Step};
use throughline_schemas::voice::Takes;

use super::blocking::{Blocking, Destination};
use super::{Compiler, entries, operands, timeline};
use crate::program::{Clip, Cue, CueAction, Excerpt, Framing, Ix, Passage, Shown};

/// A timeline waits this long before a clip's end, so that whatever ends with the clip stays on meanwhile.
const INSTANT: Time = Time::from_micros(1);
const MOST_LAPS: usize = 1000;

/// Gathers what the clips of one timeline come to.
pub struct Clips<'a, 'p> {
    timeline: &'a content::Timeline,
    takes: &'a Takes<'p>,
    pub shown: Vec<Clip>,
    pub blocking: Blocking,
}

/// What the clips of one track share.
pub struct Lane<'a> {
    pub position: usize,
    pub side: Side,
    pub content: &'a ClipTrack,
    /// The track's own.
    pub site: &'a Site,
}

/// What one clip comes to, besides any move of its actor.
#[derive(Default)]
struct Parts {
    shows: Option<Shown>,
    cues: Vec<(Time, CueAction)>,
}

impl From<Shown> for Parts {
    fn from(shown: Shown) -> Self {
        Self { shows: Some(shown), cues: Vec::new() }
    }
}

impl<'a, 'p> Clips<'a, 'p> {
    pub fn new(timeline: &'a content::Timeline, takes: &'a Takes<'p>) -> Self {
        Self { timeline, takes, shown: Vec::new(), blocking: Blocking::default() }
    }

    /// Returns the track's cues.
    pub fn add_track(&mut self, compiler: &mut Compiler, lane: &Lane) -> Vec<Cue> {
        let (body, mut cues) = (lane.site.join("kind").join(Step::PAYLOAD), Vec::new());
        if let Some(actor) = &lane.content.actor
            && timeline::find_object(compiler, actor, &body.join("actor")).is_none()
        {
            return cues;
        }
        for (index, (site, clip)) in entries(&body, "clips", &lane.content.clips).enumerate() {
            let Some(parts) = check(compiler, lane, clip, &site).and_then(|()| self.parts(compiler, lane, clip, &site))
            else {
                continue;
            };
            if clip.start >= self.timeline.duration {
                continue;
            }
            let (cause, side) = (compiler.cause(&site), lane.side);
            cues.extend(parts.cues.into_iter().map(|(time, action)| Cue { time, cause: cause.clone(), side, action }));
            let has_own_time = clip.plays.has_own_time();
            self.shown.extend(parts.shows.map(|shows| Clip {
                track: lane.position,
                side,
                actor: lane.content.actor.clone(),
                start: clip.start,
                end: clip.end(),
                offset: if has_own_time { clip.offset } else { Time::ZERO },
                speed: if has_own_time { clip.speed } else { 1.0 },
                looping: (clip.looping && has_own_time) || matches!(clip.plays, ClipSource::Walk { .. }),
                goes_on_in_a_wait: match clip.plays {
                    ClipSource::Animation(_) => clip.looping,
                    ClipSource::Line { .. } | ClipSource::Sound { .. } => true,
                    _ => false,
                },
                blends: lane.content.blends(index),
                shows,
            }));
        }
        cues
    }

    fn parts(&mut self, compiler: &mut Compiler, lane: &Lane, clip: &content::Clip, site: &Site) -> Option<Parts> {
        let site = &site.join("plays");
        let last_instant = (clip.end().min(self.timeline.duration) - INSTANT).max(clip.start);
        Some(match &clip.plays {
            ClipSource::Shot { camera, look_at, aim_height, follow } => {
                let look_at = compiler.resolve_optional(look_at, &site.join("look_at"));
                let follow = compiler.resolve_optional(follow, &site.join("follow"));
                let index = compiler.resolve(camera, &site.join("camera"))?;
                let is_a_camera = matches!(compiler.program.levels.objects[index].content.look, Look::Camera(_));
                compiler.require(is_a_camera, site.join("camera"), &format!("`{camera}` is not a camera"))?;
                Shown::Shot(Framing { camera: index, look_at, aim_height: *aim_height as f32, follow }).into()
            }
            ClipSource::Animation(name) => {
                compiler.require(!name.is_empty(), site.join(Step::PAYLOAD), "no animation is chosen")?;
                Shown::Animation(name.as_str().into()).into()
            }
            ClipSource::Walk { to, from, via, animation } => {
                let actor = fixed_actor(compiler, lane, site)?;
                let from = compiler.resolve_if_given(from, &site.join("from"))?;
                let to = compiler.resolve(to, &site.join("to"))?;
                self.blocking.add(
                    actor,
                    lane,
                    clip,
                    Destination::Mark { clip: site.parent(), from, via: via.clone(), to },
                );
                let name = if animation.is_empty() { walk_of(compiler, actor) } else { animation.clone() };
                Parts { shows: (!name.is_empty()).then(|| Shown::Animation(name.into())), cues: Vec::new() }
            }
            ClipSource::Face(object) => {
                let actor = fixed_actor(compiler, lane, site)?;
                let object = compiler.resolve(object, &site.join(Step::PAYLOAD))?;
                self.blocking.add(actor, lane, clip, Destination::Facing(object));
                Parts::default()
            }
            ClipSource::Attach { to, bone, position, rotation } => {
                let (to, place) = (compiler.resolve(to, &site.join("to"))?, affine(*position, *rotation, Vector::ONE));
                Shown::Attachment { to, bone: bone.as_str().into(), place }.into()
            }
            ClipSource::Line { line, holds } => {
                let (index, content) = spoken_line(compiler, line, &site.join("line"))?;
                compiler.program.timelines.lines.insert(index);
                let mut cues = vec![(clip.start, CueAction::Say(self.shown.len()))];
                let overrun = self.takes.length(content) - (last_instant + INSTANT - clip.start);
                if *holds && overrun > Time::ZERO {
                    cues.push((last_instant, CueAction::Hold(overrun)));
                }
                Parts { shows: Some(Shown::Line(index)), cues }
            }
            ClipSource::Conversation { section, after } => {
                let passage = self.passage(compiler, clip, section, after, site)?;
                let cues = vec![(clip.start, CueAction::Talk(passage)), (last_instant, CueAction::HoldForTalk)];
                Parts { shows: None, cues }
            }
            ClipSource::Sound { sound, gain } => {
                let index = timeline::find_sound(compiler, sound, *gain, site)?;
                let cue = CueAction::Sound { sound: sound.shared(), gain: *gain, is_a_clip: true };
                Parts { shows: Some(Shown::Sound { sound: index, gain: *gain }), cues: vec![(clip.start, cue)] }
            }
            ClipSource::Timeline { timeline, root, arguments } => {
                let call = operands::compile_call(compiler, timeline, root, arguments, site)?;
                compiler.note(site, |recorder| recorder.call(&call));
                let laps = laps(clip, compiler.content(call.timeline)?, self.timeline.duration);
                let message = format!("a clip plays a timeline at most {MOST_LAPS} times");
                compiler.require(laps.len() <= MOST_LAPS, site.parent().join("length"), &message)?;
                let nest = |(time, excerpt)| (time, CueAction::Nest(call.clone(), Some(excerpt)));
                Parts { shows: None, cues: laps.into_iter().map(nest).collect() }
            }
        })
    }

    fn passage(
        &self,
        compiler: &mut Compiler,
        clip: &content::Clip,
        section: &Id<content::Section>,
        after: &Option<Id<Line>>,
        site: &Site,
    ) -> Option<Passage> {
        let index = compiler.resolve(section, &site.join("section"))?;
        let content = compiler.content(index)?;
        let row_of = |line: &Id<Line>| content.lines().find(|(_, it)| it.id == *line).map(|(row, _)| row);
        let first = compiler.resolve_if_given(after, &site.join("after"))?;
        if let Some(after) = after {
            let message = format!("`{after}` is not a line of `{section}`");
            compiler.require(row_of(after).is_some(), site.join("after"), &message)?;
        }
        let heard = self.timeline.tracks.iter().filter(|track| !track.muted).flat_map(|track| track.clips());
        let later = heard.filter(|other| other.start > clip.start).filter_map(|other| match &other.plays {
            ClipSource::Line { line, .. } if row_of(line) > after.as_ref().and_then(row_of) => {
                Some((other.start, line))
            }
            _ => None,
        });
        let until = later.min_by_key(|(start, _)| *start).and_then(|(_, line)| compiler.program.find(line));
        compiler.note(site, |recorder| recorder.passage(index));
        compiler.program.timelines.talks = true;
        Some(Passage { section: index, after: first, until })
    }
}

fn check(compiler: &mut Compiler, lane: &Lane, clip: &content::Clip, site: &Site) -> Option<()> {
    let times =
        [("start", clip.start), ("offset", clip.offset), ("blend_in", clip.blend_in), ("blend_out", clip.blend_out)];
    for (field, time) in times {
        compiler.require_duration(time, site.join(field))?;
    }
    compiler.require(clip.length > Time::ZERO, site.join("length"), "a clip lasts more than no time")?;
    let [slowest, fastest] = [content::Clip::SLOWEST, content::Clip::FASTEST];
    let message = format!("a clip's speed is from {slowest} to {fastest}");
    compiler.require((slowest..=fastest).contains(&clip.speed), site.join("speed"), &message)?;
    let can_act = lane.content.actor.is_some() || !clip.plays.needs_an_actor();
    compiler.require(can_act, site.join("plays"), "this needs an actor: select its track, and choose one")
}

/// Its way is worked out before any run, so it has to be known by then.
fn fixed_actor(compiler: &mut Compiler, lane: &Lane, site: &Site) -> Option<Ix<Object>> {
    let actor = if let Some(Target::Object(id)) = &lane.content.actor { compiler.program.find(id) } else { None };
    compiler.require(
        actor.is_some(),
        site.clone(),
        "to walk or turn, the track's actor must be always the same object",
    )?;
    actor
}

fn walk_of(compiler: &Compiler, actor: Ix<Object>) -> String {
    let Look::Model { model, .. } = &compiler.program.levels.objects[actor].content.look else { return String::new() };
    compiler.project.find::<Model>(model).map(|(_, model)| model.walk.clone()).unwrap_or_default()
}

fn spoken_line<'p>(compiler: &mut Compiler<'p>, line: &Id<Line>, site: &Site) -> Option<(Ix<Line>, &'p Line)> {
    let index = compiler.resolve(line, site)?;
    let content = compiler.content(index);
    compiler.require(content.is_some(), site.clone(), &format!("the row `{line}` has no words to say"))?;
    Some((index, content?))
}

/// Each run of the inner timeline that a clip starts, with its time. It gives up one past the limit.
fn laps(clip: &content::Clip, inner: &content::Timeline, outer_duration: Time) -> Vec<(Time, Excerpt)> {
    let repeats = (clip.looping || inner.looping) && inner.duration > Time::ZERO;
    let (last, mut laps) = (clip.source_time(clip.end().min(outer_duration)), Vec::new());
    let mut reached = clip.offset;
    while reached < last && laps.len() <= MOST_LAPS && (repeats || laps.is_empty()) {
        let from = if repeats { Time::from_micros(reached.micros() % inner.duration.micros()) } else { reached };
        if from > inner.duration {
            break;
        }
        // A clip that is as long as its timeline but for rounding plays all of it.
        let cut = Some(from + (last - reached)).filter(|cut| *cut + Time::from_millis(1) < inner.duration);
        laps.push((
            clip.start + (reached - clip.offset).scaled(1.0 / clip.speed),
            Excerpt { from, cut, speed: clip.speed },
        ));
        reached += inner.duration - from;
    }
    laps
}
