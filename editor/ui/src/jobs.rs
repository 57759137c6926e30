//! Work that runs off the window's thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use throughline_document::Progress;

use crate::faults;

/// Dropping a job cancels it.
pub struct Job<T> {
    result: Receiver<T>,
    progress: Arc<Progress>,
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(ctx: &egui::Context, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let ((sender, result), progress) = (channel(), Arc::<Progress>::default());
        let (ctx, shared) = (ctx.clone(), progress.clone());
        std::thread::spawn(move || {
            faults::guard(&ctx, || "Work in the background".into(), || sender.send(work(&shared)));
            ctx.request_repaint();
        });
        Self { result, progress }
    }

    pub fn fraction(&self) -> f32 {
        self.progress.fraction()
    }

    /// Empties the slot once its job is over, and returns the result if there is one.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.result.try_recv();
        if !matches!(result, Err(TryRecvError::Empty)) {
            *slot = None;
        }
        result.ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Frees something on another thread. A large project's program takes longer to free than a frame lasts.
pub fn discard<T: Send + 'static>(value: T) {
    std::thread::spawn(move || drop(value));
}
