//! Sounds, and the recordings of lines.

use std::time::Duration;

use bevy::audio::Volume;
use bevy::prelude::*;
use throughline_runtime::{Audience, ClipTime, Event, RunId, Session};

use crate::{Story, StoryCamera, StoryOutput, StorySystems};

/// In seconds. A clip's sound that is further than this from its playhead, as after a seek, starts again there.
const DRIFT: f64 = 0.3;
/// In metres, within which a sound is as loud as it was recorded.
const NEAR: f32 = 4.0;

/// Plays what the viewer is to hear.
pub struct SoundsPlugin;

/// The recording of the line that a conversation or a remark is at.
#[derive(Component)]
struct Voice;

/// The sound or the recording of a cutscene's clip.
#[derive(Component)]
struct ClipSound {
    clip: (RunId, usize),
    /// Where it was at the last frame.
    at: f64,
}

impl Plugin for SoundsPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, (play_outputs, follow_clips).in_set(StorySystems::Show));
    }
}

fn file_of<'a>(session: &'a Session, sound: &str) -> Option<&'a str> {
    session.sounds().find(|it| it.id == sound)?.file
}

fn play_outputs(
    mut commands: Commands,
    story: Res<Story>,
    assets: Res<AssetServer>,
    mut outputs: MessageReader<StoryOutput>,
    voices: Query<Entity, With<Voice>>,
) {
    let Some((session, viewer)) = story.view() else { return };
    let (player, mut voice) = (|file: &str| AudioPlayer::new(assets.load(story.path_of(file))), None);
    // This machine is the server too, which would pass its own sounds on.
    for output in outputs.read().filter(|it| it.audience.includes(viewer) || it.audience == Audience::Server) {
        match &output.event {
            Event::Sound { sound, gain, run: None, .. } if let Some(file) = file_of(session, sound) => {
                commands.spawn((player(file), PlaybackSettings::DESPAWN.with_volume(Volume::Linear(*gain as f32))));
            }
            Event::Line { line, .. } | Event::Remark { line, .. } => voice = Some(line.recording.clone()),
            Event::DialogueEnd { .. } | Event::RemarkEnd { cut: true, .. } | Event::Restaged { .. } => {
                voice = Some(None)
            }
            _ => {}
        }
    }
    if let Some(recording) = voice {
        voices.iter().for_each(|voice| commands.entity(voice).try_despawn());
        recording.into_iter().for_each(|file| _ = commands.spawn((Voice, player(&file), PlaybackSettings::DESPAWN)));
    }
}

fn follow_clips(
    mut commands: Commands,
    story: Res<Story>,
    time: Res<Time>,
    assets: Res<AssetServer>,
    ears: Query<&GlobalTransform, With<StoryCamera>>,
    mut playing: Query<(Entity, &mut ClipSound, Option<&mut AudioSink>)>,
) {
    let Some((session, viewer)) = story.view() else { return };
    let (scene, ear) = (session.cutscene(Some(viewer)), ears.iter().next().map(GlobalTransform::translation));
    let mut wanted: Vec<(&str, f32, ClipTime)> = Vec::new();
    wanted.extend(scene.lines.iter().filter_map(|it| Some((it.line.recording.as_deref()?, 1.0, it.at))));
    for it in &scene.sounds {
        let distance = it.position.zip(ear).map_or(0.0, |(from, ear)| ear.distance(from.into()));
        wanted.extend(file_of(session, it.sound).map(|file| (file, it.gain as f32 * NEAR / distance.max(NEAR), it.at)));
    }

    for (entity, mut sound, sink) in &mut playing {
        let is_it = |(.., at): &(&str, f32, ClipTime)| {
            let ahead = at.time.seconds() - sound.at;
            (at.run, at.clip) == sound.clip && (0.0..DRIFT + time.delta_secs_f64() * at.speed).contains(&ahead)
        };
        let Some((_, gain, at)) = wanted.iter().position(is_it).map(|position| wanted.swap_remove(position)) else {
            commands.entity(entity).despawn();
            continue;
        };
        sound.at = at.time.seconds();
        if let Some(mut sink) = sink {
            sink.set_volume(Volume::Linear(gain));
            if at.speed > 0.0 && story.is_running() {
                sink.set_speed(at.speed as f32);
                sink.play();
            } else {
                sink.pause();
            }
        }
    }
    for (file, gain, at) in wanted {
        let settings = if at.looping { PlaybackSettings::LOOP } else { PlaybackSettings::ONCE };
        // Bevy loops only what follows the start position, so a loop starts at its beginning.
        let start = Duration::from_secs_f64(if at.looping { 0.0 } else { at.time.seconds().max(0.0) });
        commands.spawn((
            ClipSound { clip: (at.run, at.clip), at: at.time.seconds() },
            AudioPlayer::new(assets.load(story.path_of(file))),
            settings.with_volume(Volume::Linear(gain)).with_start_position(start),
        ));
    }
}
