//! Keeps the analysis up with the document, in the background.

use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use throughline_check::Analysis;
use throughline_document::Document;

use crate::jobs::Job;

/// Checks that take longer than this are put off during a drag, since they would take the window's core too.
const QUICK: Duration = Duration::from_millis(25);
/// How long the pointer must then rest, in seconds.
const REST: f32 = 0.15;

/// Edits that come while it is at work are checked together afterwards.
pub struct Checker {
    job: Option<Job<(Analysis, Duration)>>,
    /// Gives the job's analysis as soon as that has a program, which is all that the preview needs.
    compiled: Option<Receiver<Analysis>>,
    /// The revision of the analysis that is under way, or else of the last one.
    revision: Option<u64>,
    /// Until one has been timed, checks count as slow.
    was_slow: bool,
}

impl Checker {
    pub fn at(revision: u64) -> Self {
        Self { job: None, compiled: None, revision: Some(revision), was_slow: true }
    }

    /// Gives up what is under way, since the document has been checked elsewhere.
    pub fn skip_to(&mut self, revision: u64) {
        (self.job, self.compiled, self.revision) = (None, None, Some(revision));
    }

    /// Gives up what is under way, since it began with files that have changed.
    pub fn start_over(&mut self) {
        (self.job, self.compiled, self.revision) = (None, None, None);
    }

    pub fn is_behind(&self, document: &Document) -> bool {
        self.job.is_some() || self.revision != Some(document.revision())
    }

    /// The analysis that is under way, with only the compiler's problems. It is given once.
    pub fn compiled(&mut self) -> Option<Analysis> {
        self.compiled.as_ref()?.try_recv().ok()
    }

    pub fn finished(&mut self) -> Option<Analysis> {
        let (analysis, took) = Job::finish(&mut self.job)?;
        self.was_slow = took > QUICK;
        Some(analysis)
    }

    pub fn keep_up(&mut self, ctx: &egui::Context, document: &Document, last: &Analysis) {
        if self.job.is_some() || self.revision == Some(document.revision()) {
            return;
        }
        if self.was_slow && ctx.input(|it| it.pointer.primary_down() && it.pointer.time_since_last_movement() < REST) {
            return ctx.request_repaint_after_secs(REST);
        }
        let ((sender, receiver), window, started) = (channel(), ctx.clone(), Instant::now());
        let analyse = last.of_edited_in_stages(document.project().clone(), move |compiled| {
            _ = sender.send(compiled);
            window.request_repaint();
        });
        self.compiled = Some(receiver);
        self.job = Some(Job::spawn(ctx, move |_| (analyse(), started.elapsed())));
        self.revision = Some(document.revision());
    }
}
