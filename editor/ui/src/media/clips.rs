//! Plays the sounds and the recordings of a cutscene's clips, in step with their playheads.

use glam::Vec3;
use throughline_check::Analysis;
use throughline_runtime::{ClipTime, Cutscene};
use throughline_sound::{Clip, Followed};

use super::Media;

/// In metres. A sound from an object is at its full gain up to here, and falls off beyond.
const NEAR: f32 = 4.0;

impl Media {
    /// A sound's file, or a recording that a timeline says. `None` while it is being read.
    pub fn recording(&mut self, file: &str) -> Option<Result<Clip, String>> {
        let read = self.read.clone();
        self.sounds.get(&self.ctx, file, move |file| Clip::decode(read(file)?))
    }

    /// Call it on every frame in which time passes, at that `speed`. They are heard from the shot, or else from `listener`.
    pub fn follow(&mut self, analysis: &Analysis, scene: &Cutscene, speed: f64, listener: Option<Vec3>) {
        let shot = scene.shots.iter().max_by(|a, b| a.weight.total_cmp(&b.weight));
        let (listener, mut heard) = (shot.map(|shot| Vec3::from(shot.position)).or(listener), Vec::new());
        let mut add = |clip: Option<Result<Clip, String>>, gain: f32, at: ClipTime| {
            if let Some(Ok(clip)) = clip.filter(|_| at.speed > 0.0) {
                let (key, seconds) = (egui::Id::new((at.run, at.clip)).value(), at.time.seconds());
                heard.push(Followed { key, clip, gain, seconds, speed: at.speed * speed, looping: at.looping });
            }
        };
        for sound in &scene.sounds {
            let distance = sound.position.zip(listener).map_or(0.0, |(from, listener)| listener.distance(from.into()));
            add(self.sound(analysis, sound.sound), sound.gain as f32 * NEAR / distance.max(NEAR), sound.at);
        }
        for subtitle in &scene.lines {
            add(subtitle.line.recording.as_ref().and_then(|file| self.recording(file)), 1.0, subtitle.at);
        }
        self.speaker.follow(&heard);
    }
}
