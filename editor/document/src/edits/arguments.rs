//! The values that a use of a prefab, a rule set or a script gives its parameters.

use throughline_schemas::content::{TypedArgument, TypedParameter, TypedValue};
use throughline_schemas::expression::quote;
use throughline_schemas::site::Site;

use crate::Draft;

/// Runs an edit that expects a parameter's argument at a position of a list. If the list has none for it, it first gets
/// the default there, and afterwards that is its last.
pub fn editing<T>(
    draft: &mut Draft,
    list: &Site,
    (parameter, position): (&TypedParameter, usize),
    edit: impl FnOnce(&mut Draft) -> Option<T>,
) -> Option<T> {
    let arguments = draft.get_mut::<Vec<TypedArgument>>(list)?;
    let given = arguments.len();
    if arguments.iter().any(|it| it.parameter == parameter.id) || position < given {
        return edit(draft);
    }
    arguments.resize(position + 1, TypedArgument { parameter: parameter.id.clone(), value: parameter.default.clone() });
    let result = edit(draft)?;
    draft.get_mut::<Vec<TypedArgument>>(list)?.drain(given..position);
    Some(result)
}

/// A value as an expression would have it, if one can.
pub fn as_expression(value: &TypedValue) -> Option<String> {
    Some(match value {
        TypedValue::Int(number) => number.to_string(),
        TypedValue::Number(number) => format!("{number:?}"),
        TypedValue::Bool(truth) => truth.to_string(),
        TypedValue::Text(text) | TypedValue::Words(text) => quote(text),
        TypedValue::Expression(expression) => expression.0.clone(),
        _ => return None,
    })
}
