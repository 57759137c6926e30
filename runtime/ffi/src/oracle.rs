//! The game's own functions, answered by a callback.

use std::ffi::{c_char, c_void};

use serde_json::json;
use throughline_runtime::{Oracle, Question, Value};

use crate::error::{ThroughlineError, c_string, guard, text};
use crate::session::{State, ThroughlineSession, with};

/// Answers a call of one of the game's functions, such as `{"event": "ask", "function": "price_of", "args": ["pie"]}`.
/// It returns a JSON value, which must last until the callback is next called or the session's call returns. Null, or
/// anything that is not a value, becomes an `error` output. It must not throw, or jump out.
pub type ThroughlineOracle =
    Option<unsafe extern "C" fn(context: *mut c_void, question: *const c_char) -> *const c_char>;

#[derive(Default)]
pub struct Host {
    oracle: ThroughlineOracle,
    context: *mut c_void,
}

impl Oracle for Host {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        let (Question::Function { name, arguments, .. }, Some(oracle)) = (question, self.oracle) else { return None };
        let question = c_string(&json!({"event": "ask", "function": name, "args": arguments}).to_string());
        let answer = unsafe { text(oracle(self.context, question.as_ptr()), "answer") }.ok()?;
        serde_json::from_str(answer).ok()
    }
}

/// Sets what answers for the game's own functions, or with null, that nothing does. It is called within
/// `throughline_session_apply` and `throughline_session_advance`, on their thread, and is given `context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_session_set_oracle(
    session: *mut ThroughlineSession,
    oracle: ThroughlineOracle,
    context: *mut c_void,
) -> *mut ThroughlineError {
    let set = |state: &mut State| {
        state.host = Host { oracle, context };
        Ok(())
    };
    guard(|| unsafe { with(session, set) })
}
