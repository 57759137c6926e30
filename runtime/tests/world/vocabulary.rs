//! Rule sets and scripts with typed parameters.

use throughline_runtime::{Event, Input, Value};

use crate::world::*;

const PAY: &str = r#"RuleSet(id: "pay", parameters: [(id: "price", default: Int(1)), (id: "purse", default: Variable("count")), (id: "then", default: Effects([]))],
    conditions: [Expression("purse >= price")], effects: [SetVariable(variable: "purse", to: "purse - price"), Apply(rule_set: "then")],
    rejected: [SetVariable(variable: "misses", to: "misses + 1")])"#;
const GAME: &str = r#"Declarations(id: "game", scripts: [(id: "shake", parameters: [(id: "force", default: Number(1)), (id: "loud", default: Bool(false))])])"#;

fn with_count(count: i64, hook: &str) -> World {
    let mut world = World::new(&plate(&format!("on: Enter, {hook}")), &[PAY, GAME]);
    world.apply(Input::set("count", count)).log();
    world
}

#[test]
fn a_rule_set_is_an_effect_from_a_list_and_from_an_expression() {
    for effect in
        [r#"Apply(rule_set: "pay", arguments: [(parameter: "price", value: Int(4))])"#, r#"Evaluate("pay(4)")"#]
    {
        let mut world = with_count(9, &format!("effects: [{effect}]"));
        world.visit(ANN).visit(ANN).visit(ANN);
        assert_eq!([world.count(), world.number("misses")], [1, 1], "{effect}");
    }
}

#[test]
fn a_rule_set_is_a_condition_that_changes_nothing() {
    for condition in
        [r#"Meets(rule_set: "pay", arguments: [(parameter: "price", value: Int(4))])"#, r#"Expression("pay(4)")"#]
    {
        let passes = |count| {
            let mut world = with_count(count, &format!("conditions: [{condition}], effects: [{MISS}]"));
            assert_eq!(world.visit(ANN).count(), count);
            world.number("misses") == 1
        };
        assert_eq!([passes(3), passes(4)], [false, true], "{condition}");
    }
}

#[test]
fn a_parameter_can_be_a_variable_or_a_list_of_effects() {
    let arguments =
        format!(r#"(parameter: "purse", value: Variable("score")), (parameter: "then", value: Effects([{COUNT}]))"#);
    let mut world = with_count(
        0,
        &format!(
            r#"effects: [SetVariable(variable: "score", to: "3"), Apply(rule_set: "pay", arguments: [{arguments}])]"#
        ),
    );
    assert_eq!(world.visit(ANN).count(), 1);
    assert_eq!(world.0.variable("score", Some(ANN)), Some(&Value::Int(2)));
}

#[test]
fn the_game_gets_a_scripts_parameters_by_name_with_their_defaults() {
    let mut world = with_count(
        2,
        r#"effects: [CallScript(script: "shake", with: [(parameter: "force", value: Expression("count * 1.5"))])]"#,
    );
    let script = world.visit(ANN).0.take_outputs().find(|it| matches!(it.event, Event::Script { .. })).unwrap();
    assert_eq!(serde_json::to_value(&script).unwrap()["parameters"], serde_json::json!({"force": 3.0, "loud": false}));
}

#[test]
fn a_rule_set_that_applies_itself_and_an_argument_of_another_type_are_errors() {
    let again = r#"RuleSet(id: "again", effects: [Apply(rule_set: "again")])"#;
    assert!(error("", &[again]).contains("itself"));
    assert!(error(&plate(r#"on: Enter, effects: [Evaluate("pay(true)")]"#), &[PAY]).contains("whole number"));
}
