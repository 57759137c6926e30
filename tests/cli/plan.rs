//! `plan`

use serde_json::{Value, json};

use super::{Desk, assert_has};

fn robots() -> Desk {
    let desk = Desk::new();
    desk.run(0, "new game --sample robots");
    desk
}

fn answer(desk: &Desk, status: i32, arguments: &str) -> Value {
    let whole: Value = serde_json::from_str(&desk.run(status, &format!("plan game {arguments} --json")).out).unwrap();
    json!([whole["status"], whole["cost"], whole["actions"]])
}

#[test]
fn a_plan_no_plan_and_a_spent_budget_are_three_answers() {
    let (desk, orders) = (robots(), "hauler --set has_orders=true");
    assert_eq!(answer(&desk, 0, orders), json!(["found", 3, ["go_to_pickup", "lift", "unload"]]));
    assert_eq!(answer(&desk, 0, "guard --set at_post=true"), json!(["found", 0, []]));
    assert_eq!(answer(&desk, 0, "guard --set night=true"), json!(["found", 1, ["dock"]]));
    assert_eq!(answer(&desk, 3, &format!("{orders} --budget 1")), json!(["budget", null, []]));
    assert_eq!(answer(&desk, 1, "drone"), json!(["none", null, []]));
}

#[test]
fn with_no_plan_it_names_what_cannot_be_brought_about() {
    let desk = robots();
    desk.edit("game/parts/gravity_arm.ron", r#"variable: "sees_crate""#, r#"variable: "rested""#);
    let said = desk.run(1, "plan game hauler --set has_orders=true").out;
    assert_has(&said, "deliver_cargo: no plan exists: no action brings about `sees_crate`, which `lift` needs");
}

#[test]
fn an_unknown_name_is_a_wrong_call() {
    let desk = robots();
    assert_has(&desk.run(2, "plan game gaurd").err, "`guard`");
    assert_has(&desk.run(2, "plan game guard --set nihgt=true").err, "`night`");
}
