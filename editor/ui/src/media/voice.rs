//! The recordings of lines, one at a time. A game has thousands, so each is read as it is wanted and then let go.

use std::collections::VecDeque;

use throughline_sound::{Clip, Speaker};

use super::Reader;
use crate::jobs::Job;

#[derive(Default)]
pub struct Voice {
    /// The first is being read or played.
    files: VecDeque<String>,
    reading: Option<Job<Result<Clip, String>>>,
    /// With the time at which it ends.
    playing: Option<(Clip, f64)>,
}

impl Voice {
    pub fn replace(&mut self, files: Vec<String>, speaker: &Speaker) {
        if let Some((clip, _)) = &self.playing {
            speaker.stop(clip);
        }
        *self = Self { files: files.into(), reading: None, playing: None };
    }

    pub fn has(&self, file: &str) -> bool {
        self.files.iter().any(|queued| queued == file)
    }

    pub fn is_reading(&self) -> bool {
        self.playing.is_none() && !self.files.is_empty()
    }

    /// Call it in every frame.
    pub fn go_on(&mut self, ctx: &egui::Context, read: &Reader, speaker: &Speaker) -> Result<(), String> {
        let now = ctx.input(|input| input.time);
        if let Some(result) = Job::finish(&mut self.reading) {
            let clip = result.inspect_err(|_| self.files.clear())?;
            speaker.play(&clip, 1.0, 0.0);
            let end = now + f64::from(clip.seconds());
            self.playing = Some((clip, end));
        }
        if self.playing.take_if(|(_, end)| *end <= now).is_some() {
            self.files.pop_front();
        }
        match (&self.playing, self.files.front().cloned()) {
            (Some((_, end)), _) => ctx.request_repaint_after_secs((end - now) as f32),
            (None, Some(file)) if self.reading.is_none() => {
                let read = read.clone();
                let load = move || Clip::decode(read(&file)?).map_err(|reason| format!("{file}: {reason}"));
                self.reading = Some(Job::spawn(ctx, move |_| load()));
            }
            (None, _) => {}
        }
        Ok(())
    }
}
