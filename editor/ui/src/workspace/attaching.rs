//! Attaching to a running game, which then takes the preview's place.

use throughline_check::Analysis;
use throughline_stage::Attachment;

use super::Workspace;
use crate::state::{Calling, Finding};

impl Workspace {
    pub fn attach(&mut self, address: &str, code: &str) {
        if self.is_runnable() {
            self.stop();
            let ctx = self.ctx.clone();
            let attachment = Attachment::call(address, code, self.state.project(), move || ctx.request_repaint());
            self.state.transient.testing.scouting.finding = None;
            self.state.transient.calling =
                Some(Calling { attachment, address: address.trim().into(), code: code.into() });
        }
    }

    /// Begins a preview once the game has sent its state.
    pub(super) fn await_the_game(&mut self) -> Option<()> {
        let Calling { attachment, .. } = self.state.transient.calling.as_mut()?;
        let analysis @ Analysis { project, program, worlds, .. } = &self.state.analysis;
        if analysis.blockers().next().is_none() {
            attachment.edit(project, program, worlds);
        }
        let update = attachment.update(None, false);
        if let Some(recording) = update.recording {
            let Calling { attachment, .. } = self.state.transient.calling.take()?;
            self.begin_preview(recording, false);
            self.state.transient.preview.as_mut()?.game = Some(attachment);
            self.notify("Attached to the game");
            self.reload_preview();
        } else if let Some(reason) = attachment.ended() {
            let text = format!("The game was not attached: {reason}.");
            self.state.transient.testing.scouting.finding = Some(Finding::text(text));
            self.state.transient.calling = None;
        }
        Some(())
    }
}
