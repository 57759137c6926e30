//! The manual's list of every input, query and output.

use serde_json::Value;

use super::cases::{Case, Field, Type, kinds};

const OPENING: &str = "\
<!-- Made from the runtime's types by `UPDATE_EXPECT=1 cargo test -p throughline-ffi`. -->

# Inputs, queries and outputs

All that passes between [a game](games.md) and a session, by its name in JSON. A field with `?` may be null or left out.
A field with no type is text, which is an id if the field is named after a kind of content.

| | JSON | Rust | C# |
|---|---|---|---|
| Input | `{\"input\": \"use_on\", …}` | `Input::use_on(…)` | `ThroughlineInput.UseOn(…)` |
| Query | `{\"query\": \"is_locked\", …}` | `session.is_locked(…)` | `session.IsLocked(…)` |
| Output | `{\"event\": \"quest_node\", …}` | `Event::QuestNode` | `QuestNodeOutput` |
| Output with a change | `{\"event\": \"match\", \"change\": \"round\", …}` | `Event::Match`, with `MatchChange::Round` | `MatchRoundOutput` |

| Type | Is |
|---|---|
| int | a whole number, which may be written `1.0` |
| player | a whole number of the game's choosing |
| run | a whole number that names one run of a timeline |
| seconds | a number, exact to the microsecond |
| value | true, false, a number, text, or an array of numbers. Give four as `{\"colour\": […]}` or `{\"rotation\": […]}` |
| target | `{\"player\": 1}`, `{\"object\": \"crate\"}` or `{\"point\": [x, y, z]}` |
| choice | the fields of a `line` but its `player`, and `enabled` |
| markup | `name`, a `range` with the `start` and `end` in the line's UTF-8 bytes, and `properties` as pairs of a name and a value. In C#, `Start` and `Length` index the line's string |
";

const QUERIES: &str = "\
They change nothing. [`answer.schema.json`](../schemas/json/answer.schema.json) describes every field of every answer.

An id or a player that is not there is an error, which suggests the nearest id, in `throughline_session_ask`, in C#'s typed
methods, and in each Rust method that returns a `Result`. Other calls answer with null, or with an empty list.

";

const OUTPUTS: &str = "\
Each also has its `time` in seconds; its `audience`, which is `\"all\"`, `\"server\"` or `{\"player\": 1}`; and as its
`cause`, the id of the asset that brought it about, or null. Those that begin \"The game is to\" need you to act. Later
versions may add outputs and fields, so pass over what you do not know.

";

fn noun(of: &Type) -> String {
    match of {
        Type::Plain(plain) if plain == "string" => "text".into(),
        Type::Plain(plain) if plain == "boolean" => "bool".into(),
        Type::Plain(plain) if plain.contains("int") => "int".into(),
        Type::Plain(_) => "number".into(),
        Type::Named(name) if name == "Time" => "seconds".into(),
        Type::Named(name) => name.trim_end_matches("Id").to_lowercase(),
        Type::Vector(length) => format!("{length} numbers"),
        Type::List(entry) => format!("list of {}", noun(entry)),
        Type::Map(value) => format!("{} by name", noun(value)),
        Type::Quaternion => "4 numbers".into(),
        Type::Tuple(_) => "pair".into(),
    }
}

fn field(Field { name, of, optional }: &Field) -> String {
    let noun = Some(noun(of)).filter(|noun| noun != "text" && noun != name).map(|noun| format!(" ({noun})"));
    format!("`{name}`{}{}", if *optional { "?" } else { "" }, noun.unwrap_or_default())
}

fn row(Case { tags, docs, fields }: Case) -> String {
    format!("| `{}` | {} | {docs} |\n", tags.join("` `"), Vec::from_iter(fields.iter().map(field)).join(", "))
}

pub fn page([inputs, queries, outputs]: &[Value; 3]) -> String {
    let sections = [
        ("Inputs", "One that is refused changes nothing. `by` names the player behind it.\n\n", inputs),
        ("Queries", QUERIES, queries),
        ("Outputs", OUTPUTS, outputs),
    ];
    let section = |(title, opening, schema)| {
        let rows = String::from_iter(kinds(schema).into_iter().map(row));
        format!("\n## {title}\n\n{opening}| Name | Fields | Means |\n|---|---|---|\n{rows}")
    };
    OPENING.to_owned() + &sections.map(section).concat()
}
