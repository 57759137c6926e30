//! The manual's references are made from the code. `UPDATE_EXPECT=1` rewrites them.

use std::fs;
use std::path::Path;

use throughline_check::Rule;
use throughline_schemas::content::{Adjustment, Comparison, Condition, Effect, Operand, Phase, TeamTest, Whom, Winner};
use throughline_schemas::reflect::{Change, Leaf, Reflect, Shape};

const VOCABULARY_OPENING: &str = "\
<!-- Made from schemas/src/content by `UPDATE_EXPECT=1 cargo test -p throughline-check`. -->

# Conditions and effects

Hooks, interactions, timelines, quests, flows, missions, minigames and dialogue all use these. In a file, one that takes named
fields is written `GiveItem(item: \"coin\", count: 2)`, and one that takes a single value `AddTag(\"brave\")`.
[Expressions](language.md) are written as text. [Minigames](minigames.md#which-match) says which match is meant.
";

const RULES_OPENING: &str = "\
<!-- Made from editor/check/src/rules by `UPDATE_EXPECT=1 cargo test -p throughline-check`. -->

# Rules

Every code that a problem can have. `throughline explain CODE` prints the same. [Validation](validation.md) says how to
check, fix and waive.

| Code | Severity | Means |
|---|---|---|
";

fn rules() -> String {
    let mut page = RULES_OPENING.to_owned();
    for Rule { code, summary, .. } in Rule::all() {
        page += &format!("| [`{0}`](#{0}) | {1} | {summary} |\n", code.name, code.severity);
    }
    for rule in Rule::all() {
        page += &format!("\n## {}\n", rule.code.name);
        for paragraph in [rule.summary.to_owned()].into_iter().chain(rule.paragraphs()) {
            let options = textwrap::Options::new(120).word_splitter(textwrap::WordSplitter::NoHyphenation);
            page += &format!("\n{}\n", textwrap::fill(&paragraph, options));
        }
    }
    page
}

fn one_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(names.map(|name| format!("`{name}`"))).join(" / ")
}

/// What a field holds, in the manual's words.
fn holds(value: &mut dyn Reflect) -> String {
    let is_optional = value.is_optional() && value.change(Change::Fill).is_some();
    let what = match value.shape() {
        Shape::Leaf(Leaf::Id(kind, _)) => kind.noun().to_owned(),
        Shape::Leaf(Leaf::Bool(_)) => "true or false".into(),
        Shape::Leaf(Leaf::Int(default)) => format!("whole number, {default} unless given"),
        Shape::Leaf(Leaf::Number(default)) => format!("number, {default} unless given"),
        Shape::Leaf(Leaf::Time(_)) => "seconds".into(),
        Shape::Leaf(Leaf::Vector(_)) => "vector".into(),
        Shape::Leaf(Leaf::Text(_)) => "text".into(),
        Shape::Leaf(Leaf::Expression(_)) => "expression".into(),
        Shape::Record(record) => record.name.to_lowercase(),
        Shape::Choice { .. } if value.downcast::<Condition>().is_some() => "condition".into(),
        Shape::Choice { .. } if value.downcast::<Effect>().is_some() => "effect".into(),
        Shape::Choice { .. } if value.downcast::<Phase>().is_some() => one_of(Phase::ALL.iter().map(|it| it.name())),
        Shape::Choice { variants, .. } => one_of(variants.iter().map(|it| it.name)),
        Shape::List(_) => {
            value.change(Change::Push).unwrap();
            format!("{}s", holds(value.child_mut(0).unwrap()))
        }
        shape => panic!("the reference has no word for {shape:?}"),
    };
    if is_optional { format!("optional {what}") } else { what }
}

fn table<T: Reflect + Default>(title: &str) -> String {
    let (mut value, mut page) = (T::default(), format!("\n## {title}\n\n| Name | Means | Takes |\n|---|---|---|\n"));
    let Shape::Choice { variants, .. } = value.shape() else { panic!("{title} are no choice") };
    for (index, variant) in variants.iter().enumerate() {
        value.change(Change::Variant(index)).unwrap();
        let fields = variant.fields.iter().enumerate().map(|(index, field)| {
            let name = Some(field.name).filter(|name| name.starts_with(char::is_alphabetic));
            let docs = Some(field.docs).filter(|docs| !docs.is_empty());
            let [name, docs] = [name.map(|it| format!("`{it}`: ")), docs.map(|it| format!(". {it}"))];
            name.unwrap_or_default() + &holds(value.child_mut(index).unwrap()) + &docs.unwrap_or_default()
        });
        page += &format!("| `{}` | {} | {} |\n", variant.name, variant.docs, Vec::from_iter(fields).join("<br>"));
    }
    page
}

#[track_caller]
fn assert_current(page: &str, text: &str) {
    expect_test::expect_file![format!("../../../../docs/{page}")].assert_eq(text);
}

#[test]
fn the_reference_of_rules_is_current() {
    assert_current("rules.md", &rules());
}

#[test]
fn the_reference_of_conditions_and_effects_is_current() {
    let tables = [
        table::<Condition>("Conditions"),
        table::<Effect>("Effects"),
        table::<Comparison>("Comparisons"),
        table::<Adjustment>("Adjustments"),
        table::<Whom>("Whom an effect is for"),
        table::<Winner>("Winners"),
        table::<TeamTest>("Tests of a team"),
        table::<Operand>("Operands"),
    ];
    assert_current("vocabulary.md", &(VOCABULARY_OPENING.to_owned() + &tables.concat()));
}

#[test]
fn every_rule_is_listed_explained_and_in_a_file_named_after_its_code() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/rules")).unwrap();
    let names = files.map(|file| file.unwrap().path().file_stem().unwrap().to_string_lossy().replace('_', "-"));
    let mut names: Vec<_> = names.filter(|name| name != "mod").collect();
    names.sort();
    assert_eq!(names, Vec::from_iter(Rule::all().iter().map(|rule| rule.code.name)));
    for Rule { code, summary, why, remedy, .. } in Rule::all() {
        assert!([summary, why, remedy].iter().all(|text| text.ends_with('.')), "{} is not explained", code.name);
    }
}
