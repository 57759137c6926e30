//! Text that a call hands out, and that lasts until the next.

use std::ffi::{CString, c_char};

use serde::Serialize;

use crate::error::ThroughlineFault::Refused;
use crate::error::{Outcome, c_string};

#[derive(Default)]
pub struct Loan(CString);

impl Loan {
    pub fn text(&mut self, text: &str) -> *const c_char {
        self.0 = c_string(text);
        self.0.as_ptr()
    }

    /// It fails only for the answer to a query that the session refuses.
    pub fn json(&mut self, value: &impl Serialize) -> Outcome<*const c_char> {
        Ok(self.text(&serde_json::to_string(value).map_err(|error| Refused.because(error))?))
    }
}
