//! Finds a field's place in a file's text. Only problems that are shown pay for this.

use std::ops::Range;

use ron2::ast::{Document, Expr, StructBody, StructExpr};

use crate::site::Step;

pub struct Locator<'a> {
    text: &'a str,
    tree: std::cell::OnceCell<Option<Document<'a>>>,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, tree: std::cell::OnceCell::new() }
    }

    /// The bytes of the value at `path`, narrowed to `range`. A field that is left out gives the start of its record.
    pub fn span(&self, path: &[Step], range: Option<Range<usize>>) -> Range<usize> {
        if path.is_empty() {
            let Range { start, end } = range.unwrap_or_default();
            return self.text.floor_char_boundary(start)..self.text.floor_char_boundary(end);
        }
        let tree = self.tree.get_or_init(|| ron2::ast::parse_document(self.text).ok());
        let Some(mut value) = tree.as_ref().and_then(|tree| tree.value.as_ref()) else { return 0..0 };
        for step in path {
            match child(value, *step) {
                Some(found) => value = found,
                None => return value.span().start_offset..value.span().start_offset,
            }
        }
        let Range { start, end } = value.span().start_offset..value.span().end_offset;
        match (value, range) {
            // An escape would shift the range, so then the whole string is marked.
            (Expr::String(string), Some(range)) if string.raw.len() == string.value.len() + 2 => {
                start + 1 + range.start..start + 1 + range.end
            }
            _ if self.text[start..end].contains('\n') => start..start,
            _ => start..end,
        }
    }
}

fn child<'t, 'a>(value: &'t Expr<'a>, step: Step) -> Option<&'t Expr<'a>> {
    let fields = match (value, step) {
        (Expr::Option(option), _) => return child(&option.value.as_ref()?.expr, step),
        (Expr::Seq(list), Step::Index(index)) => return Some(&list.items.get(index)?.expr),
        (Expr::Struct(StructExpr { body: Some(StructBody::Tuple(body)), .. }), Step::PAYLOAD)
            if body.elements.len() == 1 =>
        {
            return Some(&body.elements[0].expr);
        }
        // A variant shares its brackets with the record or the vector that it holds.
        (_, Step::PAYLOAD) => return Some(value),
        (Expr::Struct(StructExpr { body: Some(StructBody::Fields(body)), .. }), _) => &body.fields,
        (Expr::AnonStruct(record), _) => &record.fields,
        _ => return None,
    };
    fields.iter().find(|field| matches!(step, Step::Field(name) if name == field.name.name)).map(|field| &field.value)
}
