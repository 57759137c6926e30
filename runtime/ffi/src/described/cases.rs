//! Reads a schema of tagged objects as a flat list: each kind of object, with its fields.

use serde_json::Value;

#[derive(Clone, Default)]
pub struct Case {
    /// The values of its tags, such as `match` and then `round`.
    pub tags: Vec<String>,
    pub docs: String,
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub of: Type,
    /// It may be null, or left out.
    pub optional: bool,
}

#[derive(Clone)]
pub enum Type {
    /// A JSON type, or a number's format.
    Plain(String),
    /// One of the schema's definitions.
    Named(String),
    /// So many numbers.
    Vector(u64),
    /// Four numbers that are a rotation.
    Quaternion,
    List(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
}

fn definition(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

/// With whether it may be null.
fn type_of(schema: &Value) -> (Type, bool) {
    if let Some([inner, _null]) = schema["anyOf"].as_array().map(Vec::as_slice) {
        return (type_of(inner).0, true);
    } else if let Some(name) = definition(schema) {
        return (Type::Named(name.into()), false);
    }
    let of = match schema["type"].as_str().or(schema["type"][0].as_str()).unwrap() {
        "array" if let Some(parts) = schema["prefixItems"].as_array() => {
            Type::Tuple(parts.iter().map(|part| type_of(part).0).collect())
        }
        "array" => match schema["maxItems"].as_u64() {
            Some(length) if schema["items"]["type"] == "number" => Type::Vector(length),
            _ => Type::List(type_of(&schema["items"]).0.into()),
        },
        "object" => Type::Map(type_of(&schema["additionalProperties"]).0.into()),
        plain => Type::Plain(schema["format"].as_str().unwrap_or(plain).into()),
    };
    (of, schema["type"].is_array())
}

pub fn cases(root: &Value, schema: &Value) -> Vec<Case> {
    let mut own =
        Case { docs: schema["description"].as_str().unwrap_or_default().replace('\n', " "), ..Case::default() };
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        if let Some(tag) = property["const"].as_str() {
            own.tags.push(tag.into());
        } else {
            let (of, nullable) = type_of(property);
            let of = if name == "rotation" { Type::Quaternion } else { of };
            let is_required = schema["required"].as_array().is_some_and(|all| all.contains(&name.as_str().into()));
            own.fields.push(Field { name: name.clone(), of, optional: nullable || !is_required });
        }
    }
    let inner = match (definition(schema), schema["oneOf"].as_array()) {
        (Some(name), _) => cases(root, &root["$defs"][name]),
        (_, Some(variants)) => variants.iter().flat_map(|variant| cases(root, variant)).collect(),
        _ => return vec![own],
    };
    let within = |inner: Case| Case {
        docs: if inner.tags.is_empty() { own.docs.clone() } else { inner.docs },
        tags: [own.tags.clone(), inner.tags].concat(),
        fields: [own.fields.clone(), inner.fields].concat(),
    };
    inner.into_iter().map(within).collect()
}

/// Each kind of input, query or output, without the fields that all share.
pub fn kinds(root: &Value) -> Vec<Case> {
    root["oneOf"].as_array().unwrap().iter().flat_map(|variant| cases(root, variant)).collect()
}
