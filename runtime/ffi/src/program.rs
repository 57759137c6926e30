//! Loading a bundle.

use std::ffi::c_char;

use throughline_runtime::{Program, Project};

use crate::error::ThroughlineFault::Bundle;
use crate::error::{ThroughlineError, free, guard, handle, null, result, text};

/// A compiled project. Any number of sessions, on any threads, can share it.
pub struct ThroughlineProgram(pub(crate) Program);

/// Compiles the file that `throughline export bundle` writes. `language` is a code such as "fr", or null for the
/// project's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_program_load(
    bundle: *const u8,
    length: usize,
    language: *const c_char,
    program: *mut *mut ThroughlineProgram,
) -> *mut ThroughlineError {
    guard(|| {
        let program = unsafe { result(program, "program") }?;
        if bundle.is_null() {
            return Err(null("bundle"));
        }
        let project = Project::from_bundle(unsafe { std::slice::from_raw_parts(bundle, length) });
        let project = project.map_err(|error| Bundle.because(error))?;
        let compiled = match language.is_null() {
            true => Program::compile(&project),
            false => Program::compile_in(&project, unsafe { text(language, "language") }?),
        };
        *program = handle(ThroughlineProgram(compiled.map_err(|error| Bundle.because(error))?));
        Ok(())
    })
}

/// Frees a program. Its sessions go on working. Null is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throughline_program_free(program: *mut ThroughlineProgram) {
    unsafe { free(program) }
}
