//! The C# factories of inputs and queries, a class for each output, and a method and classes for each query's answer.

use serde_json::Value;

use super::cases::{Case, Field, Type, cases, kinds};

const OPENING: &str = "\
// Made from the runtime's types by `UPDATE_EXPECT=1 cargo test -p throughline-ffi`.

using System.Collections.Generic;
using System.Numerics;

namespace Throughline
{
";

/// The definitions that outputs hold, and that are plain records.
const RECORDS: [&str; 2] = ["Choice", "Markup"];
/// The definitions that are written by hand, or are no class at all.
const BUILT_IN: [&str; 6] = ["PlayerId", "Range_of_uint", "RunId", "Target", "Time", "Value"];

fn pascal(snake: &str) -> String {
    snake.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn summary(docs: &str) -> String {
    format!("/// <summary>{}</summary>", docs.replace('&', "&amp;").replace('<', "&lt;"))
}

/// A type as C# has it.
struct Binding {
    name: String,
    is_a_struct: bool,
    /// The code that reads it.
    reading: String,
}

impl Binding {
    /// `json` is the code for what it is read from.
    fn of(of: &Type, json: &str) -> Self {
        let new = |name: &str, is_a_struct, reading| Self { name: name.into(), is_a_struct, reading };
        let cast = |name: &str| new(name, true, format!("({name}){json}.Integer"));
        let read = |name: &str, is_a_struct, getter: &str| new(name, is_a_struct, format!("{json}.{getter}"));
        match of {
            Type::Plain(name) | Type::Named(name) => match &**name {
                "string" => read("string", false, "Text"),
                "boolean" => read("bool", true, "Bool"),
                "double" | "Time" => read("double", true, "Number"),
                "float" => read("float", true, "Single"),
                "int64" => read("long", true, "Integer"),
                "uint32" | "uint" | "PlayerId" => cast("uint"),
                "RunId" => cast("ulong"),
                "Value" => read("object", false, "Value"),
                "Range_of_uint" => new("ByteRange", false, format!("new ByteRange({json})")),
                // Its range is counted anew in the line's text.
                "Markup" => new("Markup", false, format!(r#"new Markup({json}, json["text"].Text)"#)),
                record if RECORDS.contains(&record) || record == "Target" => {
                    new(record, false, format!("new {record}({json})"))
                }
                // These are kept apart, since `Scene`, `Animation` and others would clash with an engine's own.
                answer => new(&format!("Answers.{answer}"), false, format!("new Answers.{answer}({json})")),
            },
            Type::Vector(length) => read(&format!("Vector{length}"), true, &format!("Vector{length}")),
            Type::Quaternion => read("Quaternion", true, "Quaternion"),
            Type::List(entry) => {
                let each = if json.starts_with("entry") { "inner" } else { "entry" };
                let Self { name, reading, .. } = Self::of(entry, each);
                read(&format!("IReadOnlyList<{name}>"), false, &format!("List({each} => {reading})"))
            }
            Type::Map(_) => read("IReadOnlyDictionary<string, object>", false, "Values"),
            Type::Tuple(parts) => {
                let parts = parts.iter().zip(0..).map(|(part, at)| Self::of(part, &format!("{json}[{at}]")));
                let (names, readings): (Vec<_>, Vec<_>) = parts.map(|it| (it.name, it.reading)).unzip();
                let kind = if names.len() == 2 { "KeyValuePair" } else { "System.Tuple" };
                let name = format!("{kind}<{}>", names.join(", "));
                new(&name, names.len() == 2, format!("new {name}({})", readings.join(", ")))
            }
        }
    }
}

fn type_name(field: &Field) -> String {
    let Binding { name, is_a_struct, .. } = Binding::of(&field.of, "");
    if field.optional && is_a_struct { name + "?" } else { name }
}

fn argument(field: &Field) -> String {
    if field.name == "object" { "@object".into() } else { field.name.clone() }
}

fn parameters(fields: &[Field]) -> String {
    let parameter =
        |it: &Field| format!("{} {}{}", type_name(it), argument(it), if it.optional { " = null" } else { "" });
    Vec::from_iter(fields.iter().map(parameter)).join(", ")
}

fn factory(class: &str, Case { tags, docs, fields }: &Case) -> String {
    let arguments = String::from_iter(fields.iter().map(|it| match it.of {
        Type::Quaternion => format!(r#", "{}", Json.Parts({})"#, it.name, argument(it)),
        _ => format!(r#", "{}", {}"#, it.name, argument(it)),
    }));
    let (method, tag, parameters) = (pascal(&tags[0]), &tags[0], parameters(fields));
    format!(
        "        {}\n        public static {class} {method}({parameters}) =>\n            new {class}(\"{tag}\"{arguments});\n",
        summary(docs)
    )
}

pub fn requests(inputs: &Value, queries: &Value) -> String {
    let class = |(heading, class, schema)| {
        let factories = Vec::from_iter(kinds(schema).iter().map(|case| factory(class, case))).join("\n");
        format!("    public {heading}\n    {{\n{factories}    }}\n")
    };
    let classes =
        [("partial class ThroughlineInput", "Input", inputs), ("sealed partial class Query", "Query", queries)];
    format!("{OPENING}{}}}\n", classes.map(class).join("\n"))
}

fn class(name: &str, is_output: bool, Case { docs, fields, .. }: &Case) -> String {
    // No member can have its class's name.
    let member = |it: &Field| if pascal(&it.name) == name { "Name".into() } else { pascal(&it.name) };
    let property = |it: &Field| format!("        public {} {} {{ get; }}\n", type_name(it), member(it));
    let assignment = |it: &Field| {
        let json = format!(r#"json["{}"]"#, it.name);
        let guard = if it.optional { format!("if (!{json}.IsNull) ") } else { String::new() };
        format!("            {guard}{} = {};\n", member(it), Binding::of(&it.of, &json).reading)
    };
    let (base, call) = if is_output { (" : Output", " : base(json)") } else { ("", "") };
    let (properties, assignments): (String, String) = fields.iter().map(|it| (property(it), assignment(it))).unzip();
    let kind = if name == "Markup" { "sealed partial" } else { "sealed" };
    format!(
        "\n    {}\n    public {kind} class {name}{base}\n    {{\n{properties}\n        internal {name}(Json json){call}\n        {{\n{assignments}        }}\n    }}\n",
        summary(docs)
    )
}

/// An enum whose variants each have one field of their own becomes a class in which all but one are null.
fn record(schema: &Value, name: &str) -> String {
    let definition = &schema["$defs"][name];
    let (variants, mut fields) = (cases(schema, definition), Vec::new());
    for field in variants.iter().flat_map(|variant| &variant.fields) {
        fields.push(Field { optional: field.optional || variants.len() > 1, ..field.clone() });
    }
    class(name, false, &Case { fields, ..variants[0].clone() })
}

pub fn outputs(schema: &Value) -> String {
    let (mut arms, mut classes) = (String::new(), String::new());
    for case in kinds(schema) {
        let name = pascal(&case.tags.join("_")) + "Output";
        arms += &format!("                case \"{}\": return new {name}(json);\n", case.tags.join(" "));
        classes += &class(&name, true, &case);
    }
    classes.extend(RECORDS.map(|name| record(schema, name)));
    format!(
        "{OPENING}    public partial class Output
    {{
        static Output Of(string kind, Json json)
        {{
            switch (kind)
            {{
{arms}                default: return new Output(json);
            }}
        }}
    }}
{classes}}}
"
    )
}

pub fn answers(queries: &Value, answers: &Value) -> String {
    let types = cases(answers, answers).remove(0).fields;
    let method = |Case { tags, docs, fields }: Case| {
        let answer = types.iter().find(|it| it.name == tags[0]).unwrap();
        let (name, arguments) = (pascal(&tags[0]), Vec::from_iter(fields.iter().map(argument)).join(", "));
        let (result, reading) = (type_name(answer), Binding::of(&answer.of, "json").reading);
        let guard = if answer.optional { "            if (json.IsNull) return null;\n" } else { "" };
        format!(
            "        {}\n        public {result} {name}({})\n        {{\n            var json = Require(Query.{name}({arguments}));\n{guard}            return {reading};\n        }}\n",
            summary(&docs),
            parameters(&fields)
        )
    };
    let methods = Vec::from_iter(kinds(queries).into_iter().map(method)).join("\n");
    let names = answers["$defs"].as_object().unwrap().keys().map(String::as_str);
    let names = names.filter(|name| !RECORDS.contains(name) && !BUILT_IN.contains(name));
    let classes = String::from_iter(names.map(|name| record(answers, name)));
    format!(
        "{OPENING}    public sealed partial class Session\n    {{\n{methods}    }}\n}}\n\nnamespace Throughline.Answers\n{{{classes}}}\n"
    )
}
