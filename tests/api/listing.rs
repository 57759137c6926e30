//! Lists a crate's public API as one line for each promise, so that a breaking change is a line that is gone.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use public_api::PublicItem;
use public_api::tokens::Token;
use serde_json::Value;

/// Auto traits that stable Rust cannot name.
const UNSTABLE_TRAITS: [&str; 2] = ["Freeze for", "UnsafeUnpin for"];

/// Reads the JSON that rustdoc wrote, which leaves out what is `#[doc(hidden)]`.
pub fn list(json: &Path) -> BTreeSet<String> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
    let api = api.expect("`public-api` should be a version that reads this toolchain's JSON");
    let docs: Value = serde_json::from_slice(&fs::read(json).expect("rustdoc's output")).expect("JSON");
    let index = &docs["index"];

    let mut lines = BTreeSet::new();
    for item in api.items() {
        let (line, described) = (text(&item.to_string()), &index[item.id().0.to_string()]);
        let inner = &described["inner"];
        let in_trait_impl =
            item.parent_id().is_some_and(|id| index[id.0.to_string()]["inner"]["impl"]["trait"].is_object());
        // The line of the impl stands for its methods. To lack a trait is no promise.
        if (in_trait_impl && inner["function"].is_object())
            || inner["impl"]["is_negative"] == true
            || UNSTABLE_TRAITS.iter().any(|name| line.contains(name))
        {
            continue;
        }
        if !item.to_string().contains("#[non_exhaustive]")
            && let Some(members) = all_members(inner, index)
        {
            lines.insert(format!("{} has only: {}", path(item), members.join(", ")).trim_end().to_owned());
        }
        if inner["trait"].is_object() {
            lines.insert(format!("{} requires only: {}", path(item), required(&inner["trait"], index).join(", ")));
        }
        if inner["trait"]["is_dyn_compatible"] == true {
            lines.insert(format!("{} can be dyn", path(item)));
        }
        // A function may become `const`, but not the other way round.
        lines.insert(line.replace("pub const fn", "pub fn"));
        lines.insert(line);
    }
    lines
}

/// Leaves out what may change: attributes, and the modules of `schemas`, none of which is public.
fn text(line: &str) -> String {
    let line = &line[if line.starts_with("#[") { line.find("pub ").unwrap_or_default() } else { 0 }..];
    let mut parts = line.split("throughline_schemas::");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for mut part in parts {
        while let Some((module, rest)) = part.split_once("::")
            && module.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_')
        {
            part = rest;
        }
        text += "throughline_schemas::";
        text += part;
    }
    text
}

fn path(item: &PublicItem) -> String {
    let is_path = |token: &&Token| matches!(token, Token::Identifier(_) | Token::Type(_)) || token.text() == "::";
    item.tokens().skip_while(|token| !is_path(token)).take_while(is_path).map(Token::text).collect()
}

/// The variants or fields of something, unless some are out of a user's reach. Users can match or build it whole.
fn all_members(inner: &Value, index: &Value) -> Option<Vec<String>> {
    let (variant, record) = (&inner["variant"]["kind"], &inner["struct"]["kind"]);
    if variant == "plain" || record == "unit" {
        return Some(Vec::new());
    }
    for (holder, list, stripped) in [
        (&inner["enum"], "variants", "has_stripped_variants"),
        (&variant["struct"], "fields", "has_stripped_fields"),
        (&record["plain"], "fields", "has_stripped_fields"),
    ] {
        if holder[stripped] == false {
            return Some(names(&holder[list], index, |_| true));
        }
    }
    let tuple = if variant.is_null() { &record["tuple"] } else { &variant["tuple"] };
    let is_open = tuple.as_array()?.iter().all(|field| !field.is_null());
    is_open.then(|| names(tuple, index, |_| true))
}

/// What a user's impl of a trait has to write.
fn required(definition: &Value, index: &Value) -> Vec<String> {
    names(&definition["items"], index, |inner| {
        inner["function"]["has_body"] != true
            && inner["assoc_const"]["value"].is_null()
            && inner["assoc_type"]["type"].is_null()
    })
}

fn names(ids: &Value, index: &Value, is_wanted: impl Fn(&Value) -> bool) -> Vec<String> {
    let mut names = Vec::new();
    for id in ids.as_array().expect("a list of ids") {
        let member = &index[id.to_string()];
        if is_wanted(&member["inner"]) {
            names.push(member["name"].as_str().expect("a name").to_owned());
        }
    }
    names.sort();
    names
}
