//! The C# factories of inputs and queries, and a class for each output.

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

fn pascal(snake: &str) -> String {
    snake.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn summary(docs: &str) -> String {
    format!("/// <summary>{}</summary>", docs.replace('&', "&amp;").replace('<', "&lt;"))
}

/// Its name in C#, whether it is a value type, and the code that reads it from `json`.
fn binding(of: &Type, json: &str) -> (String, bool, String) {
    let cast = |name: &str| (name.to_owned(), true, format!("({name}){json}.Integer"));
    let read = |name: &str, is_value, getter: &str| (name.to_owned(), is_value, format!("{json}.{getter}"));
    match of {
        Type::Plain(name) | Type::Named(name) => match &**name {
            "string" => read("string", false, "Text"),
            "boolean" => read("bool", true, "Bool"),
            "double" | "Time" => read("double", true, "Number"),
            "float" => read("float", true, "Single"),
            "int64" => read("long", true, "Integer"),
            "uint32" | "PlayerId" => cast("uint"),
            "RunId" => cast("ulong"),
            "Value" => read("object", false, "Value"),
            "Range_of_uint" => ("ByteRange".into(), false, format!("new ByteRange({json})")),
            record => (record.into(), false, format!("new {record}({json})")),
        },
        Type::Vector(length) => read(&format!("Vector{length}"), true, &format!("Vector{length}")),
        Type::List(entry) => {
            let (name, _, each) = binding(entry, "entry");
            read(&format!("IReadOnlyList<{name}>"), false, &format!("List(entry => {each})"))
        }
        Type::Map(_) => read("IReadOnlyDictionary<string, object>", false, "Values"),
        Type::Pair => read("KeyValuePair<string, string>", true, "Pair"),
    }
}

fn type_name(field: &Field) -> String {
    let (name, is_value, _) = binding(&field.of, "");
    if field.optional && is_value { name + "?" } else { name }
}

fn factory(class: &str, Case { tags, docs, fields }: &Case) -> String {
    let name = |field: &Field| if field.name == "object" { "@object".into() } else { field.name.clone() };
    let parameter = |it: &Field| format!("{} {}{}", type_name(it), name(it), if it.optional { " = null" } else { "" });
    let parameters = Vec::from_iter(fields.iter().map(parameter)).join(", ");
    let arguments = String::from_iter(fields.iter().map(|it| format!(r#", "{}", {}"#, it.name, name(it))));
    let (method, tag) = (pascal(&tags[0]), &tags[0]);
    format!(
        "        {}\n        public static {class} {method}({parameters}) =>\n            new {class}(\"{tag}\"{arguments});\n",
        summary(docs)
    )
}

pub fn requests(inputs: &Value, queries: &Value) -> String {
    let class = |(class, schema)| {
        let factories = Vec::from_iter(kinds(schema).iter().map(|case| factory(class, case))).join("\n");
        format!("    public sealed partial class {class}\n    {{\n{factories}    }}\n")
    };
    format!("{OPENING}{}}}\n", [("Input", inputs), ("Query", queries)].map(class).join("\n"))
}

fn class(name: &str, is_output: bool, Case { docs, fields, .. }: &Case) -> String {
    let property = |it: &Field| format!("        public {} {} {{ get; }}\n", type_name(it), pascal(&it.name));
    let assignment = |it: &Field| {
        let json = format!(r#"json["{}"]"#, it.name);
        let guard = if it.optional { format!("if (!{json}.IsNull) ") } else { String::new() };
        format!("            {guard}{} = {};\n", pascal(&it.name), binding(&it.of, &json).2)
    };
    let (base, call) = if is_output { (" : Output", " : base(json)") } else { ("", "") };
    let (properties, assignments): (String, String) = fields.iter().map(|it| (property(it), assignment(it))).unzip();
    format!(
        "\n    {}\n    public sealed class {name}{base}\n    {{\n{properties}\n        internal {name}(Json json){call}\n        {{\n{assignments}        }}\n    }}\n",
        summary(docs)
    )
}

pub fn outputs(schema: &Value) -> String {
    let (mut arms, mut classes) = (String::new(), String::new());
    for case in kinds(schema) {
        let name = pascal(&case.tags.join("_")) + "Output";
        arms += &format!("                case \"{}\": return new {name}(json);\n", case.tags.join(" "));
        classes += &class(&name, true, &case);
    }
    classes.extend(RECORDS.map(|name| class(name, false, &cases(schema, &schema["$defs"][name])[0])));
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
