//! A node's custom properties and the weights of its morph targets, as an object's attributes.

use std::collections::HashSet;

use serde_json::Value;
use throughline_model::schema::{Mesh, Node};
use throughline_schemas::content::{Attribute, Colour, Literal, Property, Vector};

use super::animations::short;
use super::objects::follow;

/// Morph targets come first. Of a custom property that both have, the node's wins over its mesh's.
pub fn attributes(node: &Node, mesh: Option<&Mesh>) -> Vec<Attribute> {
    let mut attributes = Vec::new();
    if let Some(mesh) = mesh {
        let weights = if node.weights.is_empty() { &mesh.weights } else { &node.weights };
        for (index, name) in mesh.target_names().into_iter().enumerate() {
            let weight = weights.get(index).copied().filter(|weight| weight.is_finite()).unwrap_or_default();
            attributes.push(Attribute { name, value: Literal::Number(short(weight)) });
        }
    }
    for extras in [Some(&node.extras), mesh.map(|mesh| &mesh.extras)].into_iter().flatten() {
        for (name, value) in extras.as_object().into_iter().flatten().filter(|(name, _)| *name != "targetNames") {
            flatten(name.clone(), value, &mut attributes);
        }
    }
    let mut seen = HashSet::new();
    for attribute in &mut attributes {
        attribute.name = attribute_name(&attribute.name);
    }
    attributes.retain(|attribute| seen.insert(attribute.name.clone()));
    attributes
}

/// A host gets a property by its bare name, so an attribute cannot share one with a built-in property.
pub fn attribute_name(name: &str) -> String {
    match Property::named(name) {
        Property::Attribute(name) => name,
        _ => format!("{name}_"),
    }
}

fn flatten(name: String, value: &Value, attributes: &mut Vec<Attribute>) {
    let value = match value {
        Value::Null => return,
        Value::Object(fields) => {
            for (field, value) in fields {
                flatten(format!("{name}.{field}"), value, attributes);
            }
            return;
        }
        Value::Bool(on) => Literal::Bool(*on),
        // Exporters write 2.0 as 2, so a whole number is no sign that it must stay one.
        Value::Number(number) => Literal::Number(number.as_f64().unwrap_or_default()),
        Value::String(text) => Literal::Text(text.clone()),
        Value::Array(list) => {
            let numbers = list.iter().map(|it| Some(it.as_f64()? as f32).filter(|number| number.is_finite()));
            match numbers.collect::<Option<Vec<_>>>().as_deref() {
                Some(&[x, y, z]) => Literal::Vector(Vector([x, y, z])),
                Some(parts @ &[red, green, blue, alpha]) if parts.iter().all(|part| (0.0..=1.0).contains(part)) => {
                    Literal::Colour(Colour([red, green, blue, alpha]))
                }
                _ => Literal::Text(value.to_string()),
            }
        }
    };
    attributes.push(Attribute { name, value });
}

/// Each attribute follows the file, unless the author has changed or deleted it. The author's own come last.
pub fn follow_attributes(own: &mut Vec<Attribute>, old: &[Attribute], new: &[Attribute]) {
    if old == new {
        return;
    }
    let mut rest = std::mem::take(own);
    for attribute in new {
        let earlier = old.iter().find(|it| it.name == attribute.name);
        let present = rest.iter().position(|it| it.name == attribute.name).map(|index| rest.remove(index));
        match (present, earlier) {
            (Some(mut present), Some(earlier)) => {
                follow(&mut present, earlier, attribute);
                own.push(present);
            }
            (Some(present), None) => own.push(present),
            (None, None) => own.push(attribute.clone()),
            (None, Some(_)) => {}
        }
    }
    own.extend(rest.into_iter().filter(|attribute| !old.contains(attribute)));
}
