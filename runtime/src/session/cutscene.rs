//! Which shots, animations, lines and sounds are on for a player, and at what time and weight.

use glam::{Mat3, Quat, Vec3};
use serde::Serialize;
use throughline_schemas::Time;
use throughline_schemas::content::{Camera, Look, Object, Property, Target};

use super::Session;
use crate::logic::runs::Run;
use crate::program::{Clip, Framing, Ix, Shown};
use crate::{Audience, PlayerId, RunId, Speech};

/// All that timelines' clips show a player at this moment. It follows from the playheads, so a game that shows it on
/// every frame needs no code for pauses, seeks, skips and saved games.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Cutscene<'a> {
    /// The runs that have clips or take control, less those that another's clip plays.
    pub runs: Vec<Playing<'a>>,
    /// The view is their weighted mean. What their weights leave of 1 goes to the game's own camera.
    pub shots: Vec<Shot<'a>>,
    /// What an object's weights leave of 1 goes to whatever it would play otherwise.
    pub animations: Vec<Animation<'a>>,
    /// The objects that are to be shown on bones.
    pub attachments: Vec<Attachment<'a>>,
    /// The subtitles, with their recordings.
    pub lines: Vec<Subtitle<'a>>,
    /// One that is no longer listed is to stop.
    pub sounds: Vec<Sounding<'a>>,
    /// Players' own figures are not to be drawn.
    pub hides_players: bool,
}

impl<'a> Cutscene<'a> {
    /// The run to skip, to pause or to wait for: the latest that takes control, or else the latest that is not background.
    pub fn foreground(&self) -> Option<&Playing<'a>> {
        self.runs.iter().filter(|run| !run.background).max_by_key(|run| run.takes_control)
    }
}

/// A run of a cutscene.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Playing<'a> {
    /// For [`Input::skip`](crate::Input::skip) and its like.
    pub run: RunId,
    /// The timeline's id.
    pub timeline: &'a str,
    /// Its playhead.
    pub at: Time,
    /// The game has paused it.
    pub paused: bool,
    /// It waits for a line to end, or for a conversation.
    pub waiting: bool,
    /// It keeps its players from walking and from handling things.
    pub takes_control: bool,
    /// It is no scene to watch, to skip or to wait for: it loops, as music does, or it is only a gesture.
    pub background: bool,
}

/// A camera, with its keys, its aim and what it follows worked out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Shot<'a> {
    /// The object's id.
    pub camera: &'a str,
    /// From 0 to 1.
    pub weight: f64,
    /// In the world.
    pub position: [f32; 3],
    /// A quaternion. The camera looks along its -Z.
    pub rotation: [f32; 4],
    /// In degrees, from the bottom of the picture to the top. An orthographic camera has none.
    pub field_of_view: Option<f64>,
    /// In metres, what an orthographic camera sees from the bottom of the picture to the top.
    pub height: Option<f64>,
}

/// Where a clip is in the animation, the recording or the sound that it plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ClipTime {
    /// With `clip`, it tells this clip from any other for as long as it is on.
    pub run: RunId,
    /// A number that no other clip of that run has.
    pub clip: usize,
    /// It may be past the end of what is played, which then starts over if it is `looping`, and otherwise stays there.
    pub time: Time,
    /// How fast `time` goes. It is 0 in a pause.
    pub speed: f64,
    /// Whether what is played starts over.
    pub looping: bool,
}

/// One of a model's clips, on an object.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Animation<'a> {
    /// The object's id.
    pub object: &'a str,
    /// The clip's name in the model's file.
    pub animation: &'a str,
    /// From 0 to 1.
    pub weight: f64,
    /// How far it has come.
    #[serde(flatten)]
    pub at: ClipTime,
}

/// An object that is shown on a bone, in place of where it is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Attachment<'a> {
    /// The object's id.
    pub object: &'a str,
    /// The id of the object whose model has the bone.
    pub to: &'a str,
    /// A node's name in that model's file. If it is empty, it is that object's origin.
    pub bone: &'a str,
    /// Along the bone's axes.
    pub position: [f32; 3],
    /// A quaternion, from the bone's axes.
    pub rotation: [f32; 4],
}

/// A line that a timeline says. It needs no answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Subtitle<'a> {
    /// Its words, its speaker and its recording.
    pub line: &'a Speech,
    /// How far its recording has come.
    #[serde(flatten)]
    pub at: ClipTime,
}

/// A sound that a clip plays.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Sounding<'a> {
    /// The sound's id.
    pub sound: &'a str,
    /// With its fades. 1 is as recorded.
    pub gain: f64,
    /// The id of the object that it comes from, if any.
    pub from: Option<&'a str>,
    /// Where that is in the world.
    pub position: Option<[f32; 3]>,
    /// How far it has come.
    #[serde(flatten)]
    pub at: ClipTime,
}

/// Lays one track's entries, which start at `first`, over the earlier ones that they compete with.
fn cover<T>(all: &mut [T], first: usize, competes: impl Fn(&T, &T) -> bool, weight: fn(&mut T) -> &mut f64) {
    let (earlier, new) = all.split_at_mut(first);
    let total: f64 = new.iter_mut().map(|it| *weight(it)).sum();
    for entry in new.iter_mut() {
        *weight(entry) /= total.max(1.0);
    }
    for entry in earlier {
        if new.first().is_some_and(|new| competes(entry, new)) {
            *weight(entry) *= (1.0 - total).max(0.0);
        }
    }
}

impl Session {
    /// What timelines' clips show a player now. With no viewer, it is what they show everyone.
    pub fn cutscene(&self, viewer: Option<PlayerId>) -> Cutscene<'_> {
        self.cutscene_of(viewer, |_, _| true)
    }

    /// With only some tracks, each told by its timeline's id and its position there.
    #[doc(hidden)]
    pub fn cutscene_of(&self, viewer: Option<PlayerId>, is_wanted: impl Fn(&str, usize) -> bool) -> Cutscene<'_> {
        let mut scene = Cutscene::default();
        for run in self.logic.runs.iter() {
            let timeline = &self.program.0.timelines.all[run.timeline];
            let at = run.playhead.clock.read(self.now());
            let is_for_viewer = |side| match Audience::of(side, run.only_for) {
                Audience::Player(only) => Some(only) == viewer,
                Audience::All | Audience::Server => true,
            };
            let is_a_cutscene = timeline.has_clips || run.controls.is_some() || self.logic.dialogue.is_watching(run.id);
            if is_a_cutscene && !run.playhead.is_a_clip && run.only_for.is_none_or(|only| Some(only) == viewer) {
                let (paused, takes_control) = (run.playhead.paused, run.controls.is_some());
                let waiting = self.logic.runs.is_waiting(run.id);
                let background = !takes_control && (timeline.looping || timeline.is_a_gesture());
                scene.runs.push(Playing {
                    run: run.id,
                    timeline: &timeline.id,
                    at,
                    paused,
                    waiting,
                    takes_control,
                    background,
                });
            }
            scene.hides_players |= timeline.hides_players && run.only_for.is_none_or(|only| Some(only) == viewer);
            let on = timeline.clips.iter().enumerate();
            let on = Vec::from_iter(on.filter(|(_, it)| it.is_on(at, timeline.duration) && is_for_viewer(it.side)));
            for track in
                on.chunk_by(|(_, a), (_, b)| a.track == b.track).filter(|it| is_wanted(&timeline.id, it[0].1.track))
            {
                let (shots, animations) = (scene.shots.len(), scene.animations.len());
                for (index, clip) in track {
                    self.show_clip(&mut scene, run, *index, clip, viewer);
                }
                cover(&mut scene.shots, shots, |_, _| true, |it| &mut it.weight);
                cover(&mut scene.animations, animations, |a, b| a.object == b.object, |it| &mut it.weight);
            }
        }
        scene.shots.retain(|it| it.weight > 0.0);
        scene.animations.retain(|it| it.weight > 0.0);
        scene
    }

    fn show_clip<'a>(
        &'a self,
        scene: &mut Cutscene<'a>,
        run: &'a Run,
        index: usize,
        clip: &'a Clip,
        viewer: Option<PlayerId>,
    ) -> Option<()> {
        let (program, playhead) = (&*self.program.0, run.playhead.clock.read(self.now()));
        let (actor, at) =
            (clip.actor.as_ref().and_then(|actor| self.actor(run, actor)), self.clip_time(run, index, clip));
        match &clip.shows {
            Shown::Shot(framing) => scene.shots.push(self.shot(framing, clip.weight(playhead), viewer)?),
            Shown::Animation(animation) => {
                scene.animations.push(Animation { object: actor?, animation, weight: clip.weight(playhead), at });
            }
            Shown::Attachment { to, bone, place } => {
                let (_, rotation, position) = place.to_scale_rotation_translation();
                let (to, position, rotation) =
                    (&*program.levels.objects[*to].content.id, position.into(), rotation.into());
                scene.attachments.push(Attachment { object: actor?, to, bone, position, rotation });
            }
            Shown::Line(_) => scene.lines.push(Subtitle { line: run.line(index)?, at }),
            Shown::Sound { sound, gain } => {
                let position = actor.and_then(|actor| Some(self.seen_transform(actor, viewer)?.translation.into()));
                let (sound, gain) = (&*program.definition(*sound).name, gain * clip.fade(playhead));
                scene.sounds.push(Sounding { sound, gain, from: actor, position, at });
            }
        }
        Some(())
    }

    /// While a timeline waits, speech, sounds and loops go on, since a player would notice them stop.
    fn clip_time(&self, run: &Run, index: usize, clip: &Clip) -> ClipTime {
        let playhead = &run.playhead;
        let (mut elapsed, mut speed) = (playhead.clock.read(self.now()) - clip.start, playhead.clock.speed);
        if clip.goes_on_in_a_wait && !playhead.paused {
            speed = playhead.speed;
        }
        if clip.goes_on_in_a_wait {
            elapsed += playhead.waited_since(clip.start, self.now());
        }
        let time = clip.offset + elapsed.scaled(clip.speed);
        ClipTime { run: run.id, clip: index, time, speed: speed * clip.speed, looping: clip.looping }
    }

    /// That of a track of the oldest run.
    pub(crate) fn first_actor(&self, track: usize) -> Option<&str> {
        let run = self.logic.runs.iter().next()?;
        let clip = self.program.0.timelines.all[run.timeline].clips.iter().find(|clip| clip.track == track)?;
        self.actor(run, clip.actor.as_ref()?)
    }

    fn actor<'a>(&'a self, run: &'a Run, target: &'a Target) -> Option<&'a str> {
        let program = &*self.program.0;
        match target {
            Target::Object(id) => Some(id),
            Target::Named(name) => Some(&*self.presentation.named(program, run.context.source.as_deref(), name)?.id),
            Target::Parameter(id) => {
                let position = program.timelines.all[run.timeline].parameters.iter().position(|it| *it.id == **id)?;
                Some(&**run.context.parameters[position].as_object()?).filter(|id| !id.is_empty())
            }
            Target::Room(_) => None,
        }
    }

    /// `None` for a viewer in another level.
    fn shot(&self, framing: &Framing, weight: f64, viewer: Option<PlayerId>) -> Option<Shot<'_>> {
        let levels = &self.program.0.levels;
        let camera = &levels.objects[framing.camera];
        if viewer.and_then(|viewer| self.logic.level(viewer)).is_some_and(|level| level != camera.level) {
            return None;
        }
        let origin = |object: Ix<Object>| Vec3::from(self.world_at(object, viewer, self.now()).translation);
        let moved = |object| origin(object) - levels.position(object);
        let world = self.world_at(framing.camera, viewer, self.now());
        let position = Vec3::from(world.translation) + framing.follow.map_or(Vec3::ZERO, moved);
        let aim = framing.look_at.and_then(|it| (position - origin(it) - Vec3::Y * framing.aim_height).try_normalize());
        let rotation = match aim {
            Some(back) => facing(back, Vec3::Y),
            None => facing(world.transform_vector3(Vec3::Z), world.transform_vector3(Vec3::Y)),
        };
        let id = &*camera.content.id;
        let lens = |property: Property| self.property(id, property.name(), viewer)?.as_number();
        let is_flat = matches!(camera.content.look, Look::Camera(Camera::Orthographic { .. }));
        let (field_of_view, height) =
            if is_flat { (None, lens(Property::ViewHeight)) } else { (lens(Property::FieldOfView), None) };
        Some(Shot { camera: id, weight, position: position.into(), rotation: rotation.into(), field_of_view, height })
    }
}

/// The rotation whose Z points `back`, and whose Y is as near to `up` as it can be.
#[doc(hidden)]
pub fn facing(back: Vec3, up: Vec3) -> Quat {
    let back = back.normalize_or(Vec3::Z);
    let right = up.cross(back).normalize_or(back.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back))
}
