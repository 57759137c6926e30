//! Tells which format first had a type, a variant or a field. Whatever no released format lists is new.

use proc_macro2::TokenStream;
use quote::quote;

/// What each released format has, oldest first: a line for each struct and each variant, with its fields.
const RELEASED: [&str; 2] = [include_str!("../formats/1.txt"), include_str!("../formats/2.txt")];

/// An expression for the first format that has a record, such as `Level` or `Look::Mesh`, and that field of it.
pub fn since(record: &str, field: Option<&str>) -> TokenStream {
    for (format, listing) in (1u32..).zip(RELEASED) {
        for line in listing.lines() {
            let mut words = line.split(' ');
            if words.next() == Some(record) && field.is_none_or(|field| words.any(|word| word == field)) {
                return quote!(#format);
            }
        }
    }
    let next = RELEASED.len() as u32 + 1;
    quote!({
        const _: () = assert!(crate::content::FORMAT_VERSION == #next, "no release has this: raise FORMAT_VERSION");
        #next
    })
}
