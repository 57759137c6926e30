//! Keeps a bug in one part of the editor from taking the window, and unsaved work, with it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

#[derive(Clone, Debug)]
pub struct Fault {
    /// What the user knows that part as.
    pub part: String,
    /// The message, and the place in the source.
    pub detail: String,
}

thread_local! {
    /// Only a panic hook is told where a panic was.
    static LAST_PANIC: Cell<String> = const { Cell::new(String::new()) };
}

/// `None` if the work panicked, which is then noted for the window to tell. The document cannot be left half edited,
/// since edits work on a copy.
pub fn guard<T>(ctx: &egui::Context, part: impl FnOnce() -> String, work: impl FnOnce() -> T) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let place = info.location().map(|it| format!(", at {it}")).unwrap_or_default();
            LAST_PANIC.set(format!("{}{place}", info.payload_as_str().unwrap_or("a panic")));
            usual(info);
        }));
    });
    let note = |_: &_| {
        let fault = Fault { part: part(), detail: LAST_PANIC.take() };
        ctx.data_mut(|data| data.get_temp_mut_or_default::<Vec<Fault>>(egui::Id::NULL).push(fault));
        ctx.request_repaint();
    };
    panic::catch_unwind(AssertUnwindSafe(work)).inspect_err(note).ok()
}

/// Those since the last call.
pub fn take(ctx: &egui::Context) -> Vec<Fault> {
    ctx.data_mut(|data| data.remove_temp(egui::Id::NULL)).unwrap_or_default()
}
