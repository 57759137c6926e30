//! Plays the sounds and the recordings that the current player is sent.

use throughline_check::Analysis;
use throughline_runtime::{Audience, Event, Speech};

use super::Preview;
use crate::media::Media;

impl Preview {
    pub(super) fn listen(&mut self, analysis: &Analysis, media: &mut Media) {
        let recording = |line: &Speech| line.recording.as_deref().map(String::from);
        // A choice is heard to its end, before the line that answers it.
        let (mut chosen, mut latest) = (None, None);
        for output in self.recording.log().iter().skip(self.heard) {
            let is_for_us = self.reaches_client(output);
            match &output.event {
                // The stage is the server too, which would pass its sounds on.
                Event::Sound { sound, gain, run: None, .. } if is_for_us || output.audience == Audience::Server => {
                    media.play(analysis, sound, *gain, 0.0);
                }
                _ if !is_for_us => {}
                Event::Chose { line, .. } => (chosen, latest) = (recording(line), Some(None)),
                Event::Line { line, .. } | Event::Remark { line, .. } => latest = Some(recording(line)),
                Event::DialogueEnd { .. } | Event::RemarkEnd { cut: true, .. } => latest = Some(None),
                _ => {}
            }
        }
        if let Some(latest) = latest {
            media.speak(chosen.into_iter().chain(latest).collect());
        }
        let scene =
            if self.paused { Default::default() } else { self.session().cutscene(self.recording.stage().current()) };
        media.follow(analysis, &scene, self.speed, self.feet());
        self.heard = self.recording.log().len();
    }
}
