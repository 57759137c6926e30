//! Compiles timelines: checks their keys, and merges their cues into one ordered list.

use std::sync::Arc;

use throughline_schemas::Time;
use throughline_schemas::content::{
    self, Ease, Effect, KeyValue, Literal, Object, Property, PropertyTrack, Reach, Side, Sound, Target, TrackKind,
    ValueType,
};
use throughline_schemas::id::Id;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::{Site, Step};
use throughline_schemas::voice::Takes;

use super::clips::{Clips, Lane};
use super::{Compiler, closing_edges, entries, entries_at, operands};
use crate::Value;
use crate::presentation::Curve;
use crate::program::{Block, Cue, CueAction, Ix, Parameter, Timeline, Track};

/// Bounds how many laps one `advance` can hold.
const SHORTEST_LOOP: Time = Time::from_millis(10);

pub fn compile(compiler: &mut Compiler) {
    let takes = Takes::of(compiler.original, compiler.language);
    for (site, timeline) in compiler.project.all::<content::Timeline>() {
        let compiled = compile_timeline(compiler, timeline, &takes, &site);
        compiler.program.timelines.all.push(compiled);
    }
    break_nesting_cycles(compiler);
}

fn compile_timeline(compiler: &mut Compiler, timeline: &content::Timeline, takes: &Takes, site: &Site) -> Timeline {
    let duration =
        compiler.require_duration(timeline.duration, site.join("duration")).map_or(Time::ZERO, |()| timeline.duration);
    let can_loop = !timeline.looping || duration >= SHORTEST_LOOP;
    compiler.require(can_loop, site.join("duration"), "a looping timeline lasts at least 0.01 s");
    compiler.require(
        (1..=1000).contains(&timeline.frame_rate),
        site.join("frame_rate"),
        "a frame rate is from 1 to 1000",
    );
    if let Some(cooldown) = timeline.cooldown {
        compiler.require_duration(cooldown.min.min(cooldown.max), site.join("cooldown"));
    }

    let message = "a looping timeline never ends, so it would never give control back";
    compiler.require(!(timeline.looping && timeline.takes_control), site.join("takes_control"), message);
    compiler.program.timelines.take_control |= timeline.takes_control;

    let (mut cues, mut tracks, mut clips) = (Vec::new(), Vec::new(), Clips::new(timeline, takes));
    for (position, (site, track)) in entries(site, "tracks", &timeline.tracks).enumerate() {
        let (side, body) = (track.side.unwrap_or(timeline.side), site.join("kind").join(Step::PAYLOAD));
        // A muted track is checked like any other, so that unmuting it brings no surprise.
        match &track.kind {
            TrackKind::Cues(list) => {
                let compiled =
                    entries_at(&body, list).filter_map(|(site, cue)| compile_cue(compiler, cue, side, &site));
                cues.extend(compiled.filter(|cue| !track.muted && cue.time <= duration));
            }
            TrackKind::Clips(content) if track.muted => {
                Clips::new(timeline, takes).add_track(compiler, &Lane { position, side, content, site: &site });
            }
            TrackKind::Clips(content) => {
                cues.extend(clips.add_track(compiler, &Lane { position, side, content, site: &site }));
            }
            TrackKind::Property(keyed) => {
                if check_keys(compiler, keyed, duration, &body).is_some() && !track.muted && !keyed.keys.is_empty() {
                    let curve = Curve::new(keyed, duration, KeyValue::literal);
                    tracks.push(Track { cause: compiler.cause(&site), side, content: track.clone(), curve });
                }
            }
        }
    }
    cues.sort_by_key(|cue| cue.time);
    let (moving, walks) = clips.blocking.tracks(compiler, duration);
    for track in moving {
        tracks.insert(tracks.partition_point(|it| it.cause.site() <= track.cause.site()), track);
    }

    let parameters = entries(site, "parameters", &timeline.parameters)
        .map(|(site, it)| declare_parameter(compiler, it.id.shared(), &it.default, &site));
    Timeline {
        parameters: parameters.collect(),
        id: timeline.id.shared(),
        cause: compiler.cause(site),
        duration,
        looping: timeline.looping && can_loop,
        root: compiler.resolve_optional(&timeline.root, &site.join("root")),
        only_triggered_player: timeline.only_triggered_player,
        takes_control: timeline.takes_control && !timeline.looping,
        hides_players: timeline.hides_players,
        cooldown: timeline.cooldown,
        on_start: start_effects(compiler, &timeline.on_start, &site.join("on_start")),
        on_end: compiler.block(&timeline.on_end, &site.join("on_end")),
        cues,
        tracks,
        clips: clips.shown,
        walks,
        has_clips: timeline.tracks.iter().any(|track| !track.muted && !track.clips().is_empty()),
        cosmetic: true,
        only_moves: false,
    }
}

fn start_effects(compiler: &mut Compiler, effects: &[Effect], site: &Site) -> Ix<Block> {
    compiler.in_start_effects = true;
    let block = compiler.block(effects, site);
    compiler.in_start_effects = false;
    block
}

pub fn declare_parameter(compiler: &mut Compiler, id: Arc<str>, default: &Literal, site: &Site) -> Parameter {
    let value = operands::compile_literal(compiler, default, &site.join("default")).unwrap_or(Value::Object("".into()));
    Parameter { id, value_type: default.value_type(), default: value }
}

fn compile_cue(compiler: &mut Compiler, cue: &content::Cue, side: Side, cue_site: &Site) -> Option<Cue> {
    let site = &cue_site.join("action");
    let action = match &cue.action {
        content::CueAction::Effects(effects) => CueAction::Effects(compiler.block(effects, &site.join(Step::PAYLOAD))),
        content::CueAction::Script { script, arguments, with } => {
            let op = super::scripts::compile_call(compiler, script, arguments, with, site);
            CueAction::Effects(compiler.block_of(op, site))
        }
        content::CueAction::Sound { sound, gain } => {
            find_sound(compiler, sound, *gain, site)?;
            CueAction::Sound { sound: sound.shared(), gain: *gain, is_a_clip: false }
        }
        content::CueAction::Shake { shake, sustain, reach } => {
            compiler.require_duration(*sustain, site.join("sustain"));
            let inverted = matches!(reach, Reach::Radius(radius) if *radius < 0.0);
            compiler.require(!inverted, site.join("reach"), "a radius cannot be negative");
            CueAction::Shake { shake: compiler.resolve(shake, &site.join("shake"))?, sustain: *sustain, reach: *reach }
        }
        content::CueAction::Timeline { timeline, root, arguments } => {
            let call = operands::compile_call(compiler, timeline, root, arguments, site)?;
            compiler.note(site, |recorder| recorder.call(&call));
            CueAction::Nest(call, None)
        }
        content::CueAction::Marker(name) => CueAction::Marker(name.as_str().into()),
    };
    compiler.require_duration(cue.time, cue_site.join("time"))?;
    Some(Cue { time: cue.time, cause: compiler.cause(cue_site), side, action })
}

pub fn find_sound(compiler: &mut Compiler, sound: &Id<Sound>, gain: f64, site: &Site) -> Option<Ix<Sound>> {
    compiler.require(gain >= 0.0, site.join("gain"), "a gain cannot be negative");
    compiler.resolve(sound, &site.join("sound"))
}

/// The object of a target, where that is known before the track runs. The outer `None` is for a target at fault.
pub fn find_object(compiler: &mut Compiler, target: &Target, site: &Site) -> Option<Option<Ix<Object>>> {
    let payload = site.join(Step::PAYLOAD);
    match target {
        Target::Object(object) => compiler.resolve(object, &payload).map(Some),
        Target::Named(name) => compiler.require(!name.is_empty(), payload, "give the name to look for").map(|()| None),
        Target::Parameter(parameter) => operands::resolve_object_parameter(compiler, parameter, &payload).map(|_| None),
        Target::Room(_) => {
            compiler.report(Code::INVALID_VALUE, site.clone(), "a room has only its lighting to animate")
        }
    }
}

/// The type of the track's property, where that is known before the track runs.
fn property_type(compiler: &mut Compiler, track: &PropertyTrack, site: &Site) -> Option<Option<ValueType>> {
    let target = site.join("target");
    if track.property == Property::Lighting {
        let Target::Room(room) = &track.target else {
            return compiler.report(Code::INVALID_VALUE, target, "only a room has lighting");
        };
        compiler.resolve(room, &target.join(Step::PAYLOAD))?;
        let (level, _) = compiler.program.levels.room(room)?;
        compiler.program.levels.all[level].is_lit = true;
        return Some(track.property.value_type());
    }
    let Some(object) = find_object(compiler, &track.target, &target)? else { return Some(track.property.value_type()) };
    let object = &compiler.program.levels.objects[object].content;
    if let Some(value) = object.get(&track.property) {
        return Some(Some(value.value_type()));
    }
    let Property::Attribute(name) = &track.property else {
        let message = format!("`{}` has no {}", object.id, track.property.field().replace('_', " "));
        return compiler.report(Code::INVALID_VALUE, site.join("property"), message);
    };
    let message = format!("`{}` has no attribute called `{name}`", object.id);
    let problem = Problem::new(Code::UNKNOWN_REFERENCE, site.join("property").join(Step::PAYLOAD), message);
    compiler.problems.push(problem.suggesting(name, object.attributes.iter().map(|it| it.name.as_str())));
    None
}

fn check_keys(compiler: &mut Compiler, track: &PropertyTrack, duration: Time, site: &Site) -> Option<()> {
    let (mut wanted, mut previous) = (property_type(compiler, track, site)?, Time::ZERO);
    for (index, key) in track.keys.iter().enumerate() {
        // Sites are made only on the way to a problem, since there can be very many keys.
        let field = |name| site.item("keys", index).join(name);
        let invalid = |this: &mut Compiler, name, message| this.report(Code::INVALID_VALUE, field(name), message);
        match track.key_time(index, duration) {
            None => invalid(compiler, "time", "only the first key and the last can go without a time")?,
            Some(time) if time < previous => invalid(compiler, "time", "keys go in the order of their times, from 0")?,
            Some(time) => previous = time,
        }
        if let Ease::Bezier { x1, x2, .. } = key.ease
            && [x1, x2].iter().any(|x| !(0.0..=1.0).contains(x))
        {
            invalid(compiler, "ease", "a Bézier handle's x is from 0 to 1")?;
        }
        let found = match &key.value {
            KeyValue::AtStart => continue,
            KeyValue::Parameter(parameter) => {
                operands::resolve_parameter(compiler, parameter, &field("value").join(Step::PAYLOAD))?.1
            }
            literal => literal.literal()?.value_type(),
        };
        let wanted = wanted.get_or_insert(found).animated();
        if found == ValueType::Object {
            invalid(compiler, "value", "a key cannot hold an object")?;
        } else if found.animated() != wanted {
            operands::require_type(compiler, found, wanted, &field("value"))?;
        }
    }
    Some(())
}

fn nested_in(compiler: &Compiler, timeline: usize) -> Vec<usize> {
    compiler.program.timelines.all[Ix::new(timeline)].cues.iter().filter_map(nested_timeline).collect()
}

fn break_nesting_cycles(compiler: &mut Compiler) {
    for (outer, inner) in closing_edges(compiler.program.timelines.all.len(), |outer| nested_in(compiler, outer)) {
        let message = format!("`{}` would be nested within itself", compiler.program.timelines.all[Ix::new(inner)].id);
        let cues = &mut compiler.program.timelines.all[Ix::new(outer)].cues;
        if let Some(position) = cues.iter().position(|cue| nested_timeline(cue) == Some(inner)) {
            let cue = cues.remove(position);
            let field = if matches!(cue.action, CueAction::Nest(_, Some(_))) { "plays" } else { "action" };
            // A clip that loops is many cues.
            cues.retain(|other| other.cause != cue.cause);
            let site = cue.cause.site().join(field).join("timeline");
            compiler.report::<()>(Code::CYCLE, site, message);
        }
    }
}

/// Clears `cosmetic` on each timeline that moves something tangible or writes state, and then on each that nests one that does.
pub fn spread_consequence(compiler: &mut Compiler) {
    let moving = compiler.program.timelines_that_move(compiler.program.tangible());
    for timeline in moving.iter().copied().chain(delaying(compiler)) {
        compiler.program.timelines.all[timeline].cosmetic = false;
    }
    loop {
        let program = &compiler.program;
        let found = program.timelines.all.iter().filter(|(_, it)| it.cosmetic && program.has_consequences(it));
        let found: Vec<_> = found.map(|(index, _)| index).collect();
        if found.is_empty() {
            break;
        }
        for timeline in found {
            compiler.program.timelines.all[timeline].cosmetic = false;
        }
    }
    for timeline in moving {
        compiler.program.timelines.all[timeline].only_moves =
            !compiler.program.has_consequences(&compiler.program.timelines.all[timeline]);
    }
}

/// The timelines that a clip plays and that wait for a line, since the run around them waits too.
fn delaying(compiler: &Compiler) -> Vec<Ix<content::Timeline>> {
    let all = &compiler.program.timelines.all;
    let played = all.values().flat_map(|timeline| &timeline.cues).filter_map(|cue| match &cue.action {
        CueAction::Nest(call, Some(_)) => Some(call.timeline),
        _ => None,
    });
    played.filter(|it| all[*it].cues.iter().any(|cue| cue.action.is_a_hold())).collect()
}

fn nested_timeline(cue: &Cue) -> Option<usize> {
    Some(cue.action.nested()?.timeline.position())
}
