//! Expands `#[content]` into derives and the serde attributes of each field.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Field, Type, parse_quote};

use crate::field::Options;

pub fn expand(mut input: DeriveInput) -> syn::Result<TokenStream> {
    let name = input.ident.clone();
    let fields: Vec<&mut Field> = match &mut input.data {
        Data::Struct(record) => record.fields.iter_mut().collect(),
        Data::Enum(choice) => choice.variants.iter_mut().flat_map(|variant| &mut variant.fields).collect(),
        Data::Union(_) => return Err(syn::Error::new_spanned(name, "content is a struct or an enum")),
    };

    let mut helpers = Vec::new();
    for (index, field) in fields.into_iter().enumerate() {
        let Options { default, required, derived, .. } = Options::of(field)?;
        if derived {
            field.attrs.push(parse_quote!(#[serde(skip)]));
            continue;
        }
        if field.ident.is_some() && is_a_list(&field.ty) {
            field.attrs.push(parse_quote!(#[serde(deserialize_with = "crate::text::exact_list")]));
        }
        if required || field.ident.is_none() {
            continue;
        }
        let (make, test, ty) = (format_ident!("default_{index}"), format_ident!("is_default_{index}"), &field.ty);
        helpers.push(quote! {
            fn #make() -> #ty { #default }
            fn #test(value: &#ty) -> bool { *value == Self::#make() }
        });
        let (make, test) = (format!("{name}::{make}"), format!("{name}::{test}"));
        field.attrs.push(parse_quote!(#[serde(default = #make, skip_serializing_if = #test)]));
    }

    Ok(quote! {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, throughline_derive::Reflect)]
        #[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        #input

        impl #name { #(#helpers)* }
    })
}

fn is_a_list(ty: &Type) -> bool {
    matches!(ty, Type::Path(named) if named.path.segments.last().is_some_and(|last| last.ident == "Vec"))
}
