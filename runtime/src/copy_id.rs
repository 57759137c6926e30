//! The ids of what is spawned, which are made from those of a template and its volumes.

use std::fmt;
use std::sync::Arc;

/// The id of a spawned object, or of one of its volumes: `coin#3`. No authored id can hold a `#`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CopyId<'a> {
    /// The id of the template, or of the template's volume.
    pub original: &'a str,
    /// The spawned object's number, from 1.
    pub serial: u64,
}

impl<'a> CopyId<'a> {
    /// `None` for the id of something that was placed.
    pub fn parse(id: &'a str) -> Option<Self> {
        let (original, serial) = id.split_once('#')?;
        Some(Self { original, serial: serial.parse().ok()? })
    }

    /// The id that an author gave, whether `id` is of a copy or not.
    pub fn authored(id: &'a str) -> &'a str {
        Self::parse(id).map_or(id, |copy| copy.original)
    }
}

impl fmt::Display for CopyId<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.original, self.serial)
    }
}

impl From<CopyId<'_>> for Arc<str> {
    fn from(id: CopyId) -> Self {
        id.to_string().into()
    }
}
