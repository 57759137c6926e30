//! A bundle's error. It is public API, which rustdoc would not list from within the hidden module `bundle`.

use std::fmt;

/// Why some bytes are not a bundle that this version can load.
#[derive(Clone, Debug, PartialEq)]
pub struct BundleError(pub(crate) String);

impl fmt::Display for BundleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BundleError {}
