//! A studio's own rule sets, commands and functions.

use egui::Key;
use throughline_runtime::Value;
use throughline_schemas::content::{Condition, Declarations, Effect, Level, Literal, TypedArgument, TypedValue};

use super::driver::{PLAIN, Window};

const PAY: &str = r#"RuleSet(id: "pay_toll", parameters: [(id: "price", default: Int(1))],
    conditions: [Expression("gold >= price")], effects: [SetVariable(variable: "gold", to: "gold - price")])"#;
const GAME: &str = r#"Declarations(id: "all", variables: [(id: "gold", holds: Int(default: 9))],
    functions: [(id: "luck", takes: [Int], returns: Int)], scripts: [(id: "rumble", parameters: [(id: "force", default: Number(1))])])"#;

fn with_a_booth(effects: &str) -> Window {
    let level = format!(
        r#"Level(id: "road", rooms: [(id: "lane")], spawn_points: [(id: "start")],
            objects: [(id: "booth", position: (1, 0.5, 0), look: Box, interactions: [(id: "pass", on: Click, effects: [{effects}])])])"#
    );
    let mut window = Window::with(&[&level, PAY, GAME]);
    window.go_to("booth");
    window
}

#[test]
fn rule_sets_and_scripts_are_offered_as_effects_and_conditions_with_a_field_for_each_parameter() {
    let mut window = with_a_booth("");
    window.one_step(|window| window.fill("Add to Interactions 1 Conditions", "pay toll"));
    window.one_step(|window| window.fill("Add to Interactions 1 Effects", "pay toll"));
    window.one_step(|window| window.fill("Interactions 1 Effects 1 Arguments Price", "4"));
    assert_eq!(window.value("Interactions 1 Effects 1"), "Pay toll");
    window.fill("Add to Interactions 1 Effects", "rumble");
    assert!(window.shows("Interactions 1 Effects 2 With Force"));

    let pass = &window.asset::<Level>("road").objects[0].interactions[0];
    let arguments = vec![TypedArgument { parameter: "price".into(), value: TypedValue::Int(4) }];
    assert_eq!(pass.effects[0], Effect::Apply { rule_set: "pay_toll".into(), arguments });
    assert_eq!(pass.conditions, [Condition::Meets { rule_set: "pay_toll".into(), arguments: Vec::new() }]);
}

#[test]
fn a_rule_set_can_be_an_instances_condition() {
    let mut window = with_a_booth("");
    window.command("browse the prefabs");
    window.drag(window.at("Prefab door"), window.at("Level view"));
    assert_eq!(window.value("Look Value Arguments Opens if"), "Always");
    window.one_step(|window| window.fill("Look Value Arguments Opens if", "pay toll"));
    window.one_step(|window| window.fill("Look Value Arguments Opens if Arguments Price", "3"));
    let arguments = vec![TypedArgument { parameter: "price".into(), value: TypedValue::Int(3) }];
    let given = &window.asset::<Level>("road").objects[1].instance().unwrap().arguments[0].value;
    assert_eq!(*given, TypedValue::Condition(Box::new(Condition::Meets { rule_set: "pay_toll".into(), arguments })));
}

#[test]
fn the_preview_asks_for_a_functions_answer_until_one_is_kept_with_the_project() {
    let mut window = with_a_booth(r#"SetVariable(variable: "gold", to: "gold + luck(2)")"#);
    let gold = |window: &Window| window.session().variable("gold", None).cloned();
    window.press(PLAIN, Key::F5);
    for (answer, is_kept) in [("5", false), ("100", true)] {
        window.click_at(window.at("object booth"));
        window.wait_until(|window| window.shows("luck(2)"));
        if is_kept {
            window.click("Always answer so");
        }
        window.fill("The answer", answer);
        window.wait(1.0);
        assert!(!window.shows("The game is asked"));
    }
    assert_eq!(gold(&window), Some(Value::Int(114)));
    assert_eq!(window.asset::<Declarations>("all").functions[0].stand_in, Some(Literal::Int(100)));

    window.click_at(window.at("object booth"));
    window.wait_until(|window| gold(window) == Some(Value::Int(214)));
}
