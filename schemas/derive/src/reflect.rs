//! Expands `#[derive(Reflect)]`. A struct is handled as an enum of one variant.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Fields};

use crate::field::{Options, docs};
use crate::formats::since;

struct Variant {
    /// Its `Record` description.
    record: TokenStream,
    /// An expression that builds it from its fields' defaults.
    fresh: TokenStream,
    pattern: TokenStream,
    /// Match arms from `(self, index)` to a field.
    children: TokenStream,
    /// A match arm that walks each field.
    walk: TokenStream,
    /// A match arm that gives the oldest format that can hold it.
    format: TokenStream,
}

/// `record` is its name in the listings of formats.
fn variant(path: &TokenStream, record: &str, attributes: &[Attribute], fields: &Fields) -> syn::Result<Variant> {
    let (mut described, mut defaults, mut children, mut formats) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut unstored = 0;
    for (index, (member, field)) in fields.members().zip(fields).enumerate() {
        let Options { default, required, hidden, shown, derived, range } = Options::of(field)?;
        let (name, docs) = (member.to_token_stream().to_string(), docs(&field.attrs));
        if name == "id" && index > 0 {
            return Err(syn::Error::new_spanned(field, "an id comes first, so that it is seen before what it owns"));
        }
        described.push(quote!(Field { name: #name, docs: #docs, hidden: #hidden, shown: #shown, range: #range }));
        defaults.push(quote!(#member: #default));
        children.push(quote!((#path { #member: child, .. }, #index) => Some(child),));

        let (value, ty) = (format_ident!("field_{index}"), &field.ty);
        let first = since(record, field.ident.is_some().then_some(&name));
        if derived {
            formats.push(quote!(_ = #value;));
            unstored += 1;
        } else if required || field.ident.is_none() {
            formats.push(quote!(format = format.max(#first).max(#value.oldest_format());));
        } else {
            // A field that has its default is not written. Comparing is slower, so it is done only when it matters.
            formats.push(quote! {
                let needed = u32::max(#first, #value.oldest_format());
                if needed > format {
                    let default: #ty = #default;
                    if *#value != default { format = needed; }
                }
            });
        }
    }
    let members = Vec::from_iter(fields.members());
    let names = members.iter().map(|member| member.to_token_stream().to_string());
    let bindings = Vec::from_iter((0..members.len()).map(|index| format_ident!("field_{index}")));
    let walk = quote!(#path { #(#members: #bindings),* } => {
        #(path.push(crate::site::Step::Field(#names)); #bindings.walk(path, visit); path.pop();)*
    });
    // A record with nothing but derived fields is in no file, and so in no format's listing.
    let first = if unstored > 0 && unstored == fields.len() { quote!(1) } else { since(record, None) };
    let format = quote!(#path { #(#members: #bindings),* } => {
        let mut format: u32 = #first;
        #(#formats)*
        format
    });
    let (name, docs) = (record.rsplit("::").next().unwrap_or(record), docs(attributes));
    Ok(Variant {
        record: quote!(Record { name: #name, docs: #docs, fields: &[#(#described),*] }),
        fresh: quote!(#path { #(#defaults),* }),
        pattern: quote!(#path { .. }),
        children: quote!(#(#children)*),
        walk,
        format,
    })
}

pub fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let name = &input.ident;
    let variants = match &input.data {
        Data::Struct(record) => vec![variant(&quote!(Self), &name.to_string(), &input.attrs, &record.fields)?],
        Data::Enum(choice) if !choice.variants.is_empty() => (choice.variants.iter())
            .map(|syn::Variant { ident, attrs, fields, .. }| {
                variant(&quote!(Self::#ident), &format!("{name}::{ident}"), attrs, fields)
            })
            .collect::<syn::Result<_>>()?,
        _ => return Err(syn::Error::new_spanned(name, "Reflect needs a struct, or an enum with a variant")),
    };
    let records = variants.iter().map(|variant| &variant.record);
    let patterns = variants.iter().map(|variant| &variant.pattern);
    let children: Vec<_> = variants.iter().map(|variant| &variant.children).collect();
    let walks = variants.iter().map(|variant| &variant.walk);
    let formats = variants.iter().map(|variant| &variant.format);
    let fresh: Vec<_> = variants.iter().map(|variant| &variant.fresh).collect();
    let (default, indices) = (fresh[0], (0..variants.len()).collect::<Vec<_>>());

    let shape_and_change = if matches!(input.data, Data::Struct(_)) {
        quote! {
            fn shape(&self) -> Shape<'_> { Shape::Record(#(&#records)*) }
        }
    } else {
        quote! {
            fn shape(&self) -> Shape<'_> {
                Shape::Choice { variants: &[#(#records),*], current: match self { #(#patterns => #indices),* } }
            }

            fn change(&mut self, change: Change) -> Option<()> {
                *self = match change { #(Change::Variant(#indices) => #fresh,)* _ => return None };
                Some(())
            }
        }
    };

    Ok(quote! {
        const _: () = {
            use crate::reflect::*;

            #[automatically_derived]
            impl Default for #name {
                fn default() -> Self { #default }
            }

            #[automatically_derived]
            impl Reflect for #name {
                #shape_and_change

                fn child(&self, index: usize) -> Option<&dyn Reflect> {
                    match (self, index) { #(#children)* _ => None }
                }

                fn walk<'a>(
                    &'a self,
                    path: &mut Vec<crate::site::Step>,
                    visit: &mut dyn FnMut(&[crate::site::Step], Leaf<'a>),
                ) {
                    match self { #(#walks)* }
                }

                #[allow(unused_mut, clippy::let_and_return, reason = "a variant may have no fields")]
                fn oldest_format(&self) -> u32 {
                    match self { #(#formats)* }
                }

                fn child_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
                    match (self, index) { #(#children)* _ => None }
                }
            }
        };
    })
}
