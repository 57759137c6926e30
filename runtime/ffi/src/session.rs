//! A running game behind a handle.

use std::collections::VecDeque;
use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::{Mutex, TryLockError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use throughline_runtime::internal::Query;
use throughline_runtime::{Input, Output, Save, Session, Time};

use crate::animated::Frame;
use crate::error::ThroughlineFault::{self, Argument, Bug, Busy, Refused};
use crate::error::{Outcome, ThroughlineError, c_string, free, guard, handle, null, result, text};
use crate::oracle::Host;
use crate::program::ThroughlineProgram;

/// One running game. It can move between threads, and takes one call at a time.
pub struct ThroughlineSession(Mutex<State>);

pub struct State {
    pub session: Session,
    pub host: Host,
    pub frame: Frame,
    outputs: VecDeque<Output>,
    /// What the last call handed out.
    lent: CString,
}

impl State {
    fn of(session: Session) -> Self {
        Self {
            session,
            host: Host::default(),
            frame: Frame::default(),
            outputs: VecDeque::new(),
            lent: CString::default(),
        }
    }

    fn lend(&mut self, text: &str) -> *const c_char {
        self.lent = c_string(text);
        self.lent.as_ptr()
    }

    fn lend_json(&mut self, value: &impl Serialize) -> Outcome<*const c_char> {
        Ok(self.lend(&serde_json::to_string(value).map_err(|error| Bug.because(error))?))
    }
}

pub unsafe fn with(session: *mut ThroughlineSession, call: impl FnOnce(&mut State) -> Outcome) -> Outcome {
    match unsafe { session.as_ref() }.ok_or_else(|| null("session"))?.0.try_lock() {
        Ok(mut state) => call(&mut state),
        Err(TryLockError::WouldBlock) => Err(Busy.because("this session is in another call")),
        Err(TryLockError::Poisoned(_)) => Err(Bug.because("this session has met a bug: restore a save into a new one")),
    }
}

unsafe fn json<T: DeserializeOwned>(pointer: *const c_char, name: &str) -> Outcome<T> {
    serde_json::from_str(unsafe { text(pointer, name) }?)
        .map_err(|error| Argument.because(format!("`{name}`: {error}")))
}

/// Starts a game. The seed decides every roll of chance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_new(
    program: *const ThroughlineProgram,
    seed: u64,
    session: *mut *mut ThroughlineSession,
) -> *mut ThroughlineError {
    guard(|| {
        let session = unsafe { result(session, "session") }?;
        let program = unsafe { program.as_ref() }.ok_or_else(|| null("program"))?;
        *session = handle(ThroughlineSession(State::of(Session::new(&program.0, seed)).into()));
        Ok(())
    })
}

/// Goes on from a save game, in the same content or in a later version of it. Unless `lost` is null, it gets a JSON
/// array that says what the save holds that no longer exists. The new session has no oracle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_restore(
    program: *const ThroughlineProgram,
    save: *const c_char,
    session: *mut *mut ThroughlineSession,
    lost: *mut *const c_char,
) -> *mut ThroughlineError {
    guard(|| {
        let (lost, session) = unsafe { (result(lost, "lost").ok(), result(session, "session")?) };
        let program = unsafe { program.as_ref() }.ok_or_else(|| null("program"))?;
        let save: Save =
            unsafe { text(save, "save") }?.parse().map_err(|error| ThroughlineFault::Save.because(error))?;
        let (restored, losses) = Session::restore(&program.0, &save);
        let mut state = State::of(restored);
        if let Some(lost) = lost {
            *lost = state.lend_json(&losses)?;
        }
        *session = handle(ThroughlineSession(state.into()));
        Ok(())
    })
}

/// Frees a session, which must not be in a call. Null is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_free(session: *mut ThroughlineSession) {
    unsafe { free(session) }
}

/// Tells the session what happened, as in `{"input": "walk", "player": 1, "to": [0, 0.9, 2]}`. Unless `receipt` is
/// null, it gets a JSON object whose `run` is the run that a `run` input started, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_apply(
    session: *mut ThroughlineSession,
    input: *const c_char,
    receipt: *mut *const c_char,
) -> *mut ThroughlineError {
    guard(|| unsafe {
        let (receipt, input) = (result(receipt, "receipt").ok(), json::<Input>(input, "input")?);
        with(session, |state| {
            let given = state.session.apply_with(input, &mut state.host).map_err(|error| Refused.because(error))?;
            if let Some(receipt) = receipt {
                *receipt = state.lend_json(&given)?;
            }
            Ok(())
        })
    })
}

/// Lets up to a day pass. Everything that falls due happens at its own exact time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_advance(
    session: *mut ThroughlineSession,
    microseconds: i64,
) -> *mut ThroughlineError {
    let advance = |state: &mut State| {
        state
            .session
            .advance_with(Time::from_micros(microseconds), &mut state.host)
            .map_err(|error| Refused.because(error))
    };
    guard(|| unsafe { with(session, advance) })
}

/// Takes the oldest output, as a JSON object. With none left, `output` gets null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_next_output(
    session: *mut ThroughlineSession,
    output: *mut *const c_char,
) -> *mut ThroughlineError {
    guard(|| unsafe {
        let output = result(output, "output")?;
        with(session, |state| {
            state.outputs.extend(state.session.take_outputs());
            *output = state.outputs.pop_front().map_or(Ok(ptr::null()), |next| state.lend_json(&next))?;
            Ok(())
        })
    })
}

/// Asks something that changes nothing, as in `{"query": "hud", "player": 1}`. The answer is JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_query(
    session: *mut ThroughlineSession,
    query: *const c_char,
    answer: *mut *const c_char,
) -> *mut ThroughlineError {
    guard(|| unsafe {
        let (answer, query) = (result(answer, "answer")?, json::<Query>(query, "query")?);
        with(session, |state| {
            let found = serde_json::to_string(&state.session.answer(&query)).map_err(|error| Bug.because(error))?;
            *answer = state.lend(&found);
            Ok(())
        })
    })
}

/// Writes this moment of the game as text, without the outputs that are still to be taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_save(
    session: *mut ThroughlineSession,
    save: *mut *const c_char,
) -> *mut ThroughlineError {
    guard(|| unsafe {
        let save = result(save, "save")?;
        with(session, |state| {
            *save = state.lend(&state.session.save().to_string());
            Ok(())
        })
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use throughline_runtime::{Program, Project};

    use super::*;
    use crate::error::{throughline_error_fault, throughline_error_free, throughline_error_message};

    #[test]
    fn a_panic_becomes_an_error_and_its_session_takes_no_more_calls() {
        let program = Program::compile(&Project::load([("project.ron", "Project(format: 1)")])).unwrap();
        let session = handle(ThroughlineSession(State::of(Session::new(&program, 0)).into()));
        unsafe {
            let errors = [guard(|| with(session, |_| panic!("out of range"))), throughline_session_advance(session, 1)];
            assert_eq!(errors.map(|error| throughline_error_fault(error)), [Bug, Bug]);
            assert_eq!(CStr::from_ptr(throughline_error_message(errors[0])), c"Throughline has a bug: out of range");
            errors.into_iter().for_each(|error| throughline_error_free(error));
            throughline_session_free(session);
        }
    }
}
