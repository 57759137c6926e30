//! A running game behind a handle.

use std::collections::VecDeque;
use std::ffi::c_char;
use std::ptr;
use std::sync::Mutex;

use throughline_runtime::internal::Query;
use throughline_runtime::{Input, Output, Save, Session, Time};

use crate::animated::Frame;
use crate::error::ThroughlineFault::{self, Refused};
use crate::error::{Outcome, ThroughlineError, free, guard, handle, json, locked, null, result, text};
use crate::loan::Loan;
use crate::oracle::Host;
use crate::program::ThroughlineProgram;

/// One running game. It can move between threads, and takes one call at a time.
pub struct ThroughlineSession(Mutex<State>);

pub struct State {
    pub session: Session,
    pub host: Host,
    pub frame: Frame,
    outputs: VecDeque<Output>,
    loan: Loan,
}

impl State {
    fn of(session: Session) -> Self {
        Self {
            session,
            host: Host::default(),
            frame: Frame::default(),
            outputs: VecDeque::new(),
            loan: Loan::default(),
        }
    }
}

pub unsafe fn with(session: *mut ThroughlineSession, call: impl FnOnce(&mut State) -> Outcome) -> Outcome {
    call(&mut *locked(&unsafe { session.as_ref() }.ok_or_else(|| null("session"))?.0, "session")?)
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
            *lost = state.loan.json(&losses)?;
        }
        *session = handle(ThroughlineSession(state.into()));
        Ok(())
    })
}

/// Goes on from this very moment in edited content, or in another language. Unless `lost` is null, it gets a JSON array
/// that says what no longer exists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_reload(
    session: *mut ThroughlineSession,
    program: *const ThroughlineProgram,
    lost: *mut *const c_char,
) -> *mut ThroughlineError {
    guard(|| unsafe {
        let (lost, program) = (result(lost, "lost").ok(), program.as_ref().ok_or_else(|| null("program"))?);
        with(session, |state| {
            let losses = state.session.reload_with(&program.0, &mut state.host);
            if let Some(lost) = lost {
                *lost = state.loan.json(&losses)?;
            }
            Ok(())
        })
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
                *receipt = state.loan.json(&given)?;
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
            *output = state.outputs.pop_front().map_or(Ok(ptr::null()), |next| state.loan.json(&next))?;
            Ok(())
        })
    })
}

/// Asks something that changes nothing, as in `{"query": "hud", "player": 1}`. The answer is JSON. An id or a player
/// that is not there is an error, which suggests the nearest id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_ask(
    session: *mut ThroughlineSession,
    query: *const c_char,
    answer: *mut *const c_char,
) -> *mut ThroughlineError {
    unsafe { answer_query(session, query, answer, true) }
}

/// As `throughline_session_ask`, but most queries answer with null or an empty list where an id is not there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_query(
    session: *mut ThroughlineSession,
    query: *const c_char,
    answer: *mut *const c_char,
) -> *mut ThroughlineError {
    unsafe { answer_query(session, query, answer, false) }
}

unsafe fn answer_query(
    session: *mut ThroughlineSession,
    query: *const c_char,
    answer: *mut *const c_char,
    is_strict: bool,
) -> *mut ThroughlineError {
    guard(|| unsafe {
        let (answer, query) = (result(answer, "answer")?, json::<Query>(query, "query")?);
        with(session, |state| {
            if is_strict {
                state.session.check(&query).map_err(|error| Refused.because(error))?;
            }
            *answer = state.loan.json(&state.session.answer(&query))?;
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
            *save = state.loan.text(&state.session.save().to_string());
            Ok(())
        })
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use throughline_runtime::{Program, Project};

    use super::*;
    use crate::error::ThroughlineFault::Bug;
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
