//! The macros behind Throughline's content types. Internal: use `throughline-schemas`.

mod content;
mod field;
mod formats;
mod reflect;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Implements `Reflect` and `Default`. An enum's default is its first variant.
///
/// Fields take `#[field(default = EXPR, required, hidden)]`.
#[proc_macro_derive(Reflect, attributes(field))]
pub fn derive_reflect(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    reflect::expand(&input).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Declares a type that is stored in a project's files, so that all of them keep the format's rules: unknown fields
/// are refused, and a field that is not `required` is left out while it has its default.
#[proc_macro_attribute]
pub fn content(_: TokenStream, input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    content::expand(input).unwrap_or_else(syn::Error::into_compile_error).into()
}
