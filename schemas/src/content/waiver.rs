//! A warning that the author has looked at, and accepts.

use throughline_derive::content;

/// An asset takes waivers by having a field `waivers: Vec<Waiver>`.
#[content]
pub struct Waiver {
    /// The warning's code, such as `unused-asset`.
    #[field(required)]
    pub code: String,
    /// The id of the one thing in this asset that it is for. If empty, it is for the whole asset.
    pub only: String,
    /// Why this is as it should be.
    pub reason: String,
}

/// The name of that field.
pub const WAIVERS: &str = "waivers";
