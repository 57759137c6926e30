//! Reads what is written above a field or a type.

use syn::{Attribute, Expr, ExprLit, Field, Lit, Meta, parse_quote};

pub struct Options {
    pub default: Expr,
    pub required: bool,
    pub hidden: bool,
    pub shown: bool,
    /// Never in a file.
    pub derived: bool,
    pub range: Expr,
}

impl Options {
    pub fn of(field: &Field) -> syn::Result<Self> {
        let mut options = Self {
            default: parse_quote!(Default::default()),
            required: false,
            hidden: false,
            shown: false,
            derived: false,
            range: parse_quote!(f64::NEG_INFINITY..=f64::INFINITY),
        };
        for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("field")) {
            attribute.parse_nested_meta(|meta| {
                match meta.path.require_ident()?.to_string().as_str() {
                    "default" => options.default = meta.value()?.parse()?,
                    "required" => options.required = true,
                    "hidden" => options.hidden = true,
                    "shown" => options.shown = true,
                    "derived" => options.derived = true,
                    "range" => options.range = meta.value()?.parse()?,
                    _ => {
                        return Err(
                            meta.error("expected `default`, `required`, `hidden`, `shown`, `derived` or `range`")
                        );
                    }
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

pub fn docs(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join(" ")
}
