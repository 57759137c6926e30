//! When each of the timeline's commands can run, and what it does.

use throughline_document::edits::clips;
use throughline_document::edits::keys::{self, Entry};
use throughline_document::edits::timeline::{add_cue_track, first_time, resize_stretch, set_key};
use throughline_interchange::gltf::trim_to_first_key;
use throughline_schemas::Time;
use throughline_schemas::command::OwnedCommand;
use throughline_schemas::content::{Clip, Cue, CueAction, KeyValue, Literal, Object, Timeline, Track, TrackKind};
use throughline_schemas::id;
use throughline_schemas::site::Site;

use super::add_clip::sequel;
use super::{TimelineView, selected_keys};
use crate::commands::{Command, Status};
use crate::context::Cx;
use crate::state::{Animator, State, within};

/// What is inserted or removed at the playhead when there is no loop range.
const DEFAULT_STRETCH: Time = Time::from_millis(1000);

/// `None` for a command that is not the timeline's.
pub fn status(command: Command, state: &State, view: &TimelineView) -> Option<Status> {
    use Command::*;
    let animator = &state.remembered.animator;
    let timeline = || animator.timeline(state.project());
    let has_key = |(site, _)| state.selected_within(&site).iter().any(|site| keys::positions(site).is_some());
    let (available, on) = match command {
        PlayTimeline => {
            let run = state.transient.preview.as_ref().zip(timeline()).and_then(|(game, (_, it))| game.run_of(&it.id));
            (true, animator.is_playing() || run.is_some_and(|run| !run.paused))
        }
        SplitClips => {
            (timeline().is_some_and(|(site, it)| !to_split(animator, &state.selection, &site, it).is_empty()), false)
        }
        RippleDelete => {
            // A track holds keys or clips, so the first that is selected speaks for the rest.
            let track = |site: &Site| keys::positions(site).map(|(track, _)| track);
            let has_clip = |(site, _)| {
                let mut tracks = state.selected_within(&site).chunk_by(|a, b| track(a) == track(b));
                tracks.any(|sites| state.project().get::<Clip>(&sites[0]).is_some())
            };
            (timeline().is_some_and(has_clip), false)
        }
        TrimStart => (timeline().is_some_and(|(_, timeline)| first_time(timeline) > Time::ZERO), false),
        LoopPlayback => (true, animator.looping),
        ShowInLevel => (!state.is_playing(), animator.is_showing()),
        AutoKey => (!state.is_playing(), animator.auto_key),
        SnapKeys => (true, view.snapping),
        ShowCurves => (true, view.show_curves),
        ShowFrames => (true, view.show_frames),
        ClearRange => (animator.range.is_some(), false),
        NudgeEarlier | NudgeLater => (timeline().is_some_and(has_key), false),
        AddKey => (timeline().is_some_and(|(_, timeline)| !timeline.tracks.is_empty()), false),
        GoToStart | GoToEnd | PreviousFrame | NextFrame | PreviousKey | NextKey => (true, false),
        AddMarker | InsertTime | RemoveTime | RangeStart | RangeEnd | Frame => (true, false),
        _ => return None,
    };
    Some(Status::toggle(available && timeline().is_some(), on))
}

/// The selected clips that the playhead is within, or with none selected, all that it is.
fn to_split(animator: &Animator, selection: &[Site], site: &Site, timeline: &Timeline) -> Vec<Site> {
    let selected = within(selection, site);
    let crossed = timeline
        .clips(site)
        .filter(|(_, track, clip)| !animator.is_locked(track) && clips::can_split(clip, animator.time()));
    crossed
        .map(|(site, ..)| site)
        .filter(|clip| selected.is_empty() || selected.iter().any(|it| it.contains(clip)))
        .collect()
}

pub fn run(command: Command, cx: &mut Cx, view: &mut TimelineView) -> Option<()> {
    let (site, timeline) = cx.animator.timeline(cx.project)?;
    let (now, range) = (cx.animator.time(), cx.animator.range);
    let key_times = || timeline.tracks.iter().flat_map(|track| track.edges(timeline.duration));
    match command {
        Command::PlayTimeline if let Some(preview) = cx.preview.as_deref_mut() => match preview.run_of(&timeline.id) {
            Some(run) => preview.toggle_pause_of(run),
            None => preview.perform(&OwnedCommand::Run(timeline.id.to_string())),
        },
        Command::SplitClips => {
            let chosen = to_split(cx.animator, cx.selection, &site, timeline);
            cx.edit("Split clips", move |draft| clips::split(draft, &chosen, now));
        }
        Command::RippleDelete => {
            let chosen = Vec::from_iter(selected_keys(cx).filter(|it| cx.project.get::<Clip>(it).is_some()).cloned());
            cx.edit("Delete clips", move |draft| clips::ripple_delete(draft, &chosen));
        }
        Command::TrimStart => cx.edit(command.label(), move |draft| trim_to_first_key(draft, &site)),
        Command::PlayTimeline => {
            cx.media.preload_sounds(cx.analysis);
            cx.animator.toggle_playback(timeline, cx.media);
        }
        Command::GoToStart => cx.seek(Time::ZERO),
        Command::GoToEnd => cx.seek(timeline.duration),
        Command::PreviousFrame => cx.seek(timeline.frames_from(now, -1)),
        Command::NextFrame => cx.seek(timeline.frames_from(now, 1)),
        Command::PreviousKey => cx.seek(key_times().filter(|time| *time < now).max()?),
        Command::NextKey => cx.seek(key_times().filter(|time| *time > now).min()?),
        Command::AddKey => match tracks_to_key(cx, &site, timeline) {
            tracks if tracks.is_empty() => {
                cx.notify("There is no track to key: add one, or turn on Auto-key and move an object")
            }
            tracks => add_keys(cx, tracks, now),
        },
        Command::AddMarker => add_marker(cx, site, timeline, now),
        Command::NudgeEarlier | Command::NudgeLater => {
            let chosen = Vec::from_iter(selected_keys(cx).cloned());
            let (first, _) = keys::span(cx.project, &chosen)?;
            // From frame to frame, so that many nudges gather no rounding.
            let by = timeline.frames_from(first, if command == Command::NudgeLater { 1 } else { -1 })
                - timeline.frames_from(first, 0);
            cx.edit("Nudge keys", move |draft| keys::shift(draft, &chosen, by));
        }
        Command::InsertTime | Command::RemoveTime => {
            let [start, end] = range.unwrap_or([now, now + DEFAULT_STRETCH]);
            let (stretch, length) =
                if command == Command::InsertTime { ([start, start], end - start) } else { ([start, end], Time::ZERO) };
            let tracks: Vec<_> =
                (0..timeline.tracks.len()).filter(|index| !cx.animator.is_locked(&timeline.tracks[*index])).collect();
            cx.edit(command.label(), move |draft| resize_stretch(draft, &site, &tracks, stretch, length));
        }
        Command::RangeStart => {
            let end = range.map(|[_, end]| end).filter(|end| *end > now).unwrap_or(timeline.duration);
            cx.animator.range = (now < end).then_some([now, end]);
        }
        Command::RangeEnd => {
            let start = range.map(|[start, _]| start).filter(|start| *start < now).unwrap_or_default();
            cx.animator.range = (start < now).then_some([start, now]);
        }
        Command::ClearRange => cx.animator.range = None,
        Command::LoopPlayback => cx.animator.looping ^= true,
        Command::ShowInLevel if cx.animator.is_showing() => cx.animator.hide(cx.media),
        Command::ShowInLevel => cx.animator.seek(now),
        Command::AutoKey => {
            cx.animator.auto_key ^= true;
            cx.animator.seek(now);
        }
        Command::Frame => view.frame(),
        Command::SnapKeys => view.snapping ^= true,
        Command::ShowCurves => view.show_curves ^= true,
        Command::ShowFrames => view.show_frames ^= true,
        _ => {}
    }
    Some(())
}

/// The selected tracks, or those of the selected keys or objects, or failing all that every property track.
fn tracks_to_key(cx: &Cx, site: &Site, timeline: &Timeline) -> Vec<Site> {
    let all = || (0..timeline.tracks.len()).map(|index| site.item("tracks", index));
    let is_chosen = |track: &Site| {
        let object = cx.animator.object_of(track).and_then(|id| cx.analysis.names().site(&id::Kind::Object.into(), id));
        cx.selection.iter().any(|selected| track.contains(selected))
            || object.is_some_and(|object| cx.is_selected(object))
    };
    let is_of_clips =
        |track: &Site| cx.project.get::<Track>(track).is_some_and(|it| matches!(it.kind, TrackKind::Clips(_)));
    let chosen: Vec<_> =
        all().filter(|track| is_chosen(track) && (!is_of_clips(track) || cx.is_selected(track))).collect();
    let is_an_object = |site: &Site| cx.project.get::<Object>(site).is_some();
    if chosen.is_empty() && !cx.selection.iter().any(is_an_object) {
        all().filter(|track| cx.project.get::<Track>(track).and_then(Track::keyed).is_some()).collect()
    } else {
        chosen
    }
}

enum Addition {
    Key(Literal),
    Cue(CueAction),
    Clip(Clip),
}

/// Gives each track a key with the value that it has at that time anyway, or unless it has one there, a cue or a clip
/// like the one before.
pub fn add_keys(cx: &mut Cx, tracks: Vec<Site>, time: Time) {
    let additions = tracks.into_iter().filter_map(|site| {
        let track = cx.project.get::<Track>(&site).filter(|track| !cx.animator.is_locked(track))?;
        let entries = keys::entries(cx.project, &site)?;
        let nearby = entries.iter().rfind(|entry| entry.time() <= time).or(entries.first());
        let addition = match (&track.kind, nearby) {
            (TrackKind::Cues(_), Some(entry)) if entry.time() == time => return None,
            (TrackKind::Cues(_), Some(Entry::Cue(cue))) => Addition::Cue(cue.action.clone()),
            (TrackKind::Cues(_), _) => Addition::Cue(CueAction::default()),
            (TrackKind::Clips(_), Some(Entry::Clip(clip))) if (clip.start..clip.end()).contains(&time) => return None,
            (TrackKind::Clips(_), Some(Entry::Clip(clip))) => {
                Addition::Clip(Clip { start: time, ..sequel(cx, cx.project.get(&site.truncated(0))?, clip) })
            }
            (TrackKind::Clips(_), _) => Addition::Clip(Clip { start: time, ..Clip::default() }),
            (TrackKind::Property(keyed), _) => {
                let object = cx
                    .analysis
                    .names()
                    .site(&id::Kind::Object.into(), keyed.target.label())
                    .and_then(|it| cx.project.get(it));
                let rest = || object.cloned().unwrap_or_else(Object::default).get(&keyed.property);
                let value =
                    cx.animator.curve(cx.project, &site).map(|curve| curve.at(time).to_literal()).or_else(rest)?;
                Addition::Key(match (value, nearby) {
                    (Literal::Rotation(angles), Some(Entry::Key(key))) if let KeyValue::Rotation(typed) = key.value => {
                        Literal::Rotation(angles.near(typed))
                    }
                    (value, _) => value,
                })
            }
        };
        Some((site, addition))
    });
    let additions: Vec<_> = additions.collect();
    cx.animator.seek(time);
    if additions.is_empty() {
        return;
    }
    cx.edit("Add key", move |draft| {
        let add = |(track, addition): (Site, Addition)| match addition {
            Addition::Key(value) => set_key(draft, &track, time, value),
            Addition::Cue(action) => keys::insert(draft, &track, Entry::Cue(Cue { time, action })),
            Addition::Clip(clip) => clips::insert(draft, &track, clip),
        };
        additions.into_iter().map(add).collect::<Option<Vec<_>>>()
    });
}

fn add_marker(cx: &mut Cx, site: Site, timeline: &Timeline, time: Time) {
    let markers = timeline.tracks.iter().enumerate().flat_map(|(index, track)| {
        track
            .cues()
            .iter()
            .filter_map(move |cue| if let CueAction::Marker(name) = &cue.action { Some((index, name)) } else { None })
    });
    let action = CueAction::Marker(id::unique("marker", |name| markers.clone().any(|(_, taken)| taken == name)));
    let unlocked = markers.clone().find(|(index, _)| !cx.animator.is_locked(&timeline.tracks[*index]));
    let track = unlocked.map(|(index, _)| site.item("tracks", index));
    cx.edit("Add marker", move |draft| match track {
        Some(track) => keys::insert(draft, &track, Entry::Cue(Cue { time, action })),
        None => add_cue_track(draft, &site, "markers", time, action),
    });
}
