//! Timelines on a machine that has no session of its own.

use std::ffi::c_char;
use std::sync::Mutex;

use throughline_runtime::{Client, Output, PlayerId, Time};

use crate::animated::{Frame, ThroughlineAnimated};
use crate::error::{Outcome, ThroughlineError, free, guard, handle, json, locked, null, result, text};
use crate::loan::Loan;
use crate::program::ThroughlineProgram;

/// Plays timelines from a server's outputs. It can move between threads, and takes one call at a time.
pub struct ThroughlineClient(Mutex<State>);

struct State {
    client: Client,
    frame: Frame,
    loan: Loan,
}

unsafe fn with(client: *mut ThroughlineClient, call: impl FnOnce(&mut State) -> Outcome) -> *mut ThroughlineError {
    guard(|| call(&mut *locked(&unsafe { client.as_ref() }.ok_or_else(|| null("client"))?.0, "client")?))
}

/// Makes a client, for the same content as its server has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_client_new(
    program: *const ThroughlineProgram,
    client: *mut *mut ThroughlineClient,
) -> *mut ThroughlineError {
    guard(|| {
        let made = unsafe { result(client, "client") }?;
        let client = Client::new(&unsafe { program.as_ref() }.ok_or_else(|| null("program"))?.0);
        *made = handle(ThroughlineClient(State { client, frame: Frame::default(), loan: Loan::default() }.into()));
        Ok(())
    })
}

/// Frees a client, which must not be in a call. Null is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_client_free(client: *mut ThroughlineClient) {
    unsafe { free(client) }
}

/// Takes note of one of the server's outputs, as `throughline_session_next_output` gave it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_client_observe(
    client: *mut ThroughlineClient,
    output: *const c_char,
) -> *mut ThroughlineError {
    unsafe { with(client, |state| json::<Output>(output, "output").map(|output| state.client.observe(&output))) }
}

/// Lets time pass between outputs. It never goes back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_client_advance(
    client: *mut ThroughlineClient,
    microseconds: i64,
) -> *mut ThroughlineError {
    let advance = |state: &mut State| {
        state.client.advance(Time::from_micros(microseconds));
        Ok(())
    };
    unsafe { with(client, advance) }
}

/// Says where the game has moved an object, for the shots that follow it. `position` is three numbers, and `rotation`
/// four, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_client_pose(
    client: *mut ThroughlineClient,
    object: *const c_char,
    position: *const f32,
    rotation: *const f32,
) -> *mut ThroughlineError {
    unsafe {
        with(client, |state| {
            let position = *position.cast::<[f32; 3]>().as_ref().ok_or_else(|| null("position"))?;
            state.client.pose(text(object, "object")?, position, rotation.cast::<[f32; 4]>().as_ref().copied());
            Ok(())
        })
    }
}

/// As `throughline_session_animated`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_client_animated(
    client: *mut ThroughlineClient,
    viewer: *const u32,
    values: *mut *const ThroughlineAnimated,
    count: *mut usize,
) -> *mut ThroughlineError {
    unsafe {
        let (values, count) = (result(values, "values"), result(count, "count"));
        with(client, |state| {
            (*values?, *count?) = state.frame.fill(state.client.animated(viewer.as_ref().copied().map(PlayerId)));
            Ok(())
        })
    }
}

/// Gives the JSON that the query `cutscene` would, for the player `viewer`, or with null, for everyone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_client_cutscene(
    client: *mut ThroughlineClient,
    viewer: *const u32,
    answer: *mut *const c_char,
) -> *mut ThroughlineError {
    unsafe {
        let answer = result(answer, "answer");
        with(client, |state| {
            *answer? = state.loan.json(&state.client.cutscene(viewer.as_ref().copied().map(PlayerId)))?;
            Ok(())
        })
    }
}
