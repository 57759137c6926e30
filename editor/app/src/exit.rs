//! How a command ends, and how it prints.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use throughline_document::FileError;
use throughline_interchange::ImportError;
pub use throughline_schemas::problem::count;

pub const HELP: &str = "Exit status: 0 fine; 1 the content is at fault; 2 a wrong call or an unreadable path; \
    3 a budget ran out before an answer.";

pub type Outcome = Result<(), Stop>;

pub struct Stop {
    status: u8,
    message: String,
}

impl Stop {
    /// The content is at fault.
    pub fn content(message: impl Display) -> Self {
        Self { status: 1, message: message.to_string() }
    }

    /// A budget ran out before there was an answer.
    pub fn budget(message: impl Display) -> Self {
        Self { status: 3, message: message.to_string() }
    }

    /// The call is wrong, or a path cannot be read.
    pub fn call(message: impl Display) -> Self {
        Self { status: 2, message: message.to_string() }
    }
}

impl Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<FileError> for Stop {
    fn from(error: FileError) -> Self {
        match error {
            FileError::HasComments(_) => Self::content(format!("{error}: move them to `notes`, or pass --force")),
            _ => Self::call(error),
        }
    }
}

impl From<ImportError> for Stop {
    fn from(error: ImportError) -> Self {
        match error {
            ImportError::Unreadable { .. } => Self::call(error),
            ImportError::Edited(_) => Self::content(format!("{error}: pass --force to replace its sections")),
            ImportError::Invalid { .. } | ImportError::At { .. } => Self::content(error),
        }
    }
}

pub fn conclude(outcome: Outcome) -> ExitCode {
    let Err(Stop { status, message }) = outcome else { return ExitCode::SUCCESS };
    note(format!("error: {message}"));
    status.into()
}

/// Authors' text with its control characters spelt out, so that a terminal shows them rather than obeys them.
pub fn inert(text: impl Display) -> String {
    let spell = |c: char| if c.is_control() && c != '\n' { c.escape_default().to_string() } else { c.to_string() };
    text.to_string().chars().map(spell).collect()
}

/// The same, and with no line break, since a line of the author's own could pass for a command to the CI that reads it.
pub fn one_line(text: &str) -> String {
    inert(text.replace('\n', "\\n"))
}

/// Writes a line as it is. Returns whether anyone is still reading: a closed pipe is no error.
/// Any other failure, such as a full disk, ends the process, since a script must not trust half a result.
pub fn write_line(line: impl Display) -> bool {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            note(format!("error: cannot write the result: {error}"));
            std::process::exit(2)
        }
        result => result.is_ok(),
    }
}

/// Prints a result.
pub fn say(text: impl Display) -> bool {
    write_line(inert(text))
}

pub fn say_json(value: &impl serde::Serialize) -> bool {
    serde_json::to_string(value).is_ok_and(write_line)
}

/// Prints something that is not a result.
pub fn note(text: impl Display) {
    writeln!(io::stderr(), "{}", inert(text)).ok();
}
