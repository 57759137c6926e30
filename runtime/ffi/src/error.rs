//! How a call fails. No panic gets past [`guard`].

use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::{Mutex, MutexGuard, TryLockError};

use serde::de::DeserializeOwned;

/// What kind of thing went wrong. Later versions may add more.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ThroughlineFault {
    /// There was no error.
    None = 0,
    /// A pointer is null, text is not UTF-8, or JSON is not an input or a query.
    Argument = 1,
    /// The bytes are not a bundle, it does not compile, or it lacks that language.
    Bundle = 2,
    /// The text is not a save game.
    Save = 3,
    /// The session refused an input, a query or a time, and is unchanged.
    Refused = 4,
    /// The session is in another call: on another thread, or the one that is asking your oracle.
    Busy = 5,
    /// Throughline has a bug. A session that met one refuses every later call, and can only be freed.
    Bug = 6,
    /// The live link cannot be turned on: the bundle is a release, the code is not one, or the address is taken.
    Link = 7,
}

/// Why a call failed. Free it with `throughline_error_free`.
pub struct ThroughlineError {
    fault: ThroughlineFault,
    message: CString,
}

pub type Outcome<T = ()> = Result<T, ThroughlineError>;

impl ThroughlineFault {
    pub(crate) fn because(self, reason: impl Display) -> ThroughlineError {
        ThroughlineError { fault: self, message: c_string(&reason.to_string()) }
    }
}

/// JSON and RON spell a NUL out already. In a message it would cut the rest off.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

pub fn guard(call: impl FnOnce() -> Outcome) -> *mut ThroughlineError {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let said = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        Err(ThroughlineFault::Bug.because(format!("Throughline has a bug: {}", said.unwrap_or("it panicked"))))
    });
    outcome.err().map_or(ptr::null_mut(), handle)
}

pub fn handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

pub unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(unsafe { Box::from_raw(handle) });
    }
}

pub fn null(name: &str) -> ThroughlineError {
    ThroughlineFault::Argument.because(format!("`{name}` is null"))
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    if pointer.is_null() {
        return Err(null(name));
    }
    unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .map_err(|_| ThroughlineFault::Argument.because(format!("`{name}` is not UTF-8")))
}

pub unsafe fn json<T: DeserializeOwned>(pointer: *const c_char, name: &str) -> Outcome<T> {
    serde_json::from_str(unsafe { text(pointer, name) }?)
        .map_err(|error| ThroughlineFault::Argument.because(format!("`{name}`: {error}")))
}

/// `noun` is what the handle is.
pub fn locked<'a, T>(state: &'a Mutex<T>, noun: &str) -> Outcome<MutexGuard<'a, T>> {
    state.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => ThroughlineFault::Busy.because(format!("this {noun} is in another call")),
        TryLockError::Poisoned(_) => {
            ThroughlineFault::Bug.because(format!("this {noun} has met a bug: make a new one"))
        }
    })
}

/// Where a result is to go. It is cleared at once, so that a call which fails leaves nothing to trip over.
pub unsafe fn result<'a, T: Default>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    if pointer.is_null() {
        return Err(null(name));
    }
    unsafe {
        pointer.write(T::default());
        Ok(&mut *pointer)
    }
}

/// What kind of error it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_error_fault(error: *const ThroughlineError) -> ThroughlineFault {
    unsafe { error.as_ref() }.map_or(ThroughlineFault::None, |error| error.fault)
}

/// The error in words. They last until it is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_error_message(error: *const ThroughlineError) -> *const c_char {
    unsafe { error.as_ref() }.map_or(c"", |error| &error.message).as_ptr()
}

/// Frees an error. Null is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_error_free(error: *mut ThroughlineError) {
    unsafe { free(error) }
}
