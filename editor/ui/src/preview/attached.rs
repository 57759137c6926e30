//! The preview of a real game, which does the playing while the editor follows.

use super::Preview;

impl Preview {
    /// Whether a real game is on the other end now.
    pub fn is_attached(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.ended().is_none())
    }

    /// Whether the run can go on. That of a game which has gone can still be read, rewound and saved.
    pub(super) fn can_go_on(&self) -> bool {
        self.game.is_none() || self.is_attached()
    }

    pub(super) fn follow_the_game(&mut self, ctx: &egui::Context) {
        let Some(game) = &mut self.game else { return };
        game.hold(&self.recording, self.paused);
        if !self.paused {
            (self.journal, self.halted_at) = (None, None);
        }
        let update = game.update(Some(&mut self.recording), self.halted_at.is_some());
        self.notices.extend(update.notes.iter().map(|note| crate::widgets::capitalised(note)));
        if let Some(recording) = update.recording {
            let breakpoints = std::mem::take(&mut self.recording.breakpoints);
            (self.recording, self.skipped_at, self.halted_at) = (recording, 0, None);
            self.recording.breakpoints = breakpoints;
        }
        if update.met.is_some() {
            game.hold(&self.recording, true);
        } else if game.is_behind() && self.halted_at.is_none() && !self.recording.is_rewound() {
            ctx.request_repaint();
        } else if game.ended().is_some() {
            self.paused = true;
        }
        self.halt(update.met);
    }
}
