//! Work that runs off the window's thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use throughline_check::Analysis;
use throughline_document::Progress;
use throughline_runtime::Program;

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

/// Something that is worked out from the analysis in the background, and again whenever that or the question changes.
pub struct Derived<Question, T> {
    /// What was last asked, and of which program.
    asked: Option<(Question, Program)>,
    job: Option<Job<(Question, T)>>,
    found: Option<(Question, T)>,
}

impl<Question, T> Default for Derived<Question, T> {
    fn default() -> Self {
        Self { asked: None, job: None, found: None }
    }
}

impl<Question: Clone + PartialEq + Send + 'static, T: Send + 'static> Derived<Question, T> {
    pub fn collect(&mut self) {
        self.found = Job::finish(&mut self.job).or(self.found.take());
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// The latest answer to a question, which may be from an earlier analysis. With no analysis, nothing is begun.
    pub fn get(
        &mut self,
        ctx: &egui::Context,
        analysis: Option<&Analysis>,
        question: &Question,
        work: fn(&Analysis, &Question) -> T,
    ) -> Option<&T> {
        let is_answered = |analysis: &Analysis| {
            let is_of_it = |program: &Program| std::ptr::eq(program.compiled(), analysis.program.compiled());
            self.asked.as_ref().is_some_and(|(asked, program)| asked == question && is_of_it(program))
        };
        // During a drag the checker has a core, and this would take the window's.
        let is_free = self.job.is_none() && !ctx.input(|input| input.pointer.is_decidedly_dragging());
        if let Some(analysis) = analysis.filter(|it| is_free && !is_answered(it)) {
            discard(self.asked.replace((question.clone(), analysis.program.clone())));
            let (analysis, question) = (analysis.clone(), question.clone());
            self.job = Some(Job::spawn(ctx, move |_| (question.clone(), work(&analysis, &question))));
        }
        self.found.as_ref().filter(|(about, _)| about == question).map(|(_, answer)| answer)
    }
}
