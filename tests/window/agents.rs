//! An agent's two graphs, and the Agents panel.

use egui::Key;
use throughline_schemas::content::{Agent, Core, Part};

use super::driver::{PLAIN, Window};

const FACTS: &str = r#"Declarations(id: "facts", variables: [(id: "lit", holds: Bool(), scope: Agent), (id: "fuel", holds: Bool(), scope: Agent, set_by_game: true)])"#;
const CORE: &str = r#"Core(id: "mind", goals: [(id: "light", wants: [Expression("lit")])])"#;
const TORCH: &str = r#"Part(id: "torch", actions: [(id: "kindle", needs: [Expression("fuel")], claims: [SetVariable(variable: "lit", to: "true")], cost: "4")],
    sockets: [(id: "on", takes: Bool), (id: "power", takes: Number)])"#;
const CELL: &str = r#"Part(id: "cell", plugs: [(id: "volts", carries: Number, from: Expression("3"))])"#;
const BOT: &str = r#"Agent(id: "bot", core: "mind", bays: [(id: "hand", part: "torch"), (id: "back", part: "cell")],
    layout: [(node: "variable fuel", x: 0, y: 0), (node: "action kindle", x: 240, y: 0), (node: "variable lit", x: 0, y: 200), (node: "goal light", x: 240, y: 200)])"#;

fn open() -> Window {
    let mut window = Window::with(&[FACTS, CORE, TORCH, CELL, BOT]);
    window.go_to("bot");
    window
}

#[test]
fn the_culprit_lights_up_and_with_a_fact_supposed_the_plan_does() {
    let mut window = open();
    assert!(window.shows("Node fuel, to blame") && window.shows("no action brings about `fuel`, which `kindle` needs"));
    window.click("Suppose fuel");
    assert!(
        window.shows("Node kindle, planned")
            && window.shows("Wire from lit to light, taken")
            && window.shows("costs 4")
    );
    assert!(!window.shows("to blame") && !window.document().is_dirty());
}

#[test]
fn wires_are_claims_and_wants_and_nodes_keep_their_places() {
    let mut window = open();
    window.one_step(|window| window.drag(window.at("Exit 2 of kindle"), window.at("Node fuel")));
    window.one_step(|window| window.drag(window.at("Exit 1 of fuel"), window.at("Node light")));
    assert_eq!(
        (window.asset::<Part>("torch").actions[0].claims.len(), window.asset::<Core>("mind").goals[0].wants.len()),
        (2, 2)
    );
    window.drag(window.at("Exit 1 of fuel"), window.at("Node lit"));
    assert!(window.shows("A wire leads from"));
    window.one_step(|window| window.drag_by("Node light", egui::vec2(0.0, -32.0)));
    assert!(window.asset::<Agent>("bot").layout[3].y < 200);
    window.press(PLAIN, Key::F2);
    window.enter("glow");
    assert_eq!(window.asset::<Agent>("bot").layout[3].node, "goal glow");
}

#[test]
fn a_new_agent_gets_a_core_and_a_part_from_its_graph() {
    let mut window = Window::with(&[r#"Agent(id: "bot")"#]);
    window.go_to("bot");
    for kind in ["Goal of a new core", "Action of a new part"] {
        window.click("Add node");
        window.one_step(|window| window.click(kind));
    }
    assert_eq!((window.asset::<Core>("bot_core").goals.len(), window.asset::<Part>("bot_part").actions.len()), (1, 1));
    assert!(window.shows("Node goal") && window.shows("Node action"));
}

#[test]
fn a_plug_goes_only_into_a_socket_of_its_type_and_its_wire_goes_with_its_bay() {
    let mut window = open();
    window.click("Wiring");
    let below_the_header = window.rect("Node hand").center_bottom() + egui::vec2(0.0, 14.0);
    window.drag(window.at("Exit 1 of back"), below_the_header);
    assert!(window.shows("`volts` carries a number, and `on` takes true or false") && !window.document().is_dirty());
    window.one_step(|window| window.drag(window.at("Exit 1 of back"), window.at("Node hand")));
    assert_eq!(&*window.asset::<Agent>("bot").wires[0].socket, "power");
    window.click("Node back");
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert!(window.asset::<Agent>("bot").wires.is_empty());
}

#[test]
fn a_wire_can_be_selected_and_deleted() {
    let mut window = open();
    window.click("Wire from fuel to kindle");
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert!(window.asset::<Part>("torch").actions[0].needs.is_empty() && window.shows("Node kindle, planned"));
}

#[test]
fn facts_parts_and_cores_are_changed_while_the_game_is_played() {
    let mut window = Window::sample("robots");
    window.press(PLAIN, Key::F5);
    window.click("Mind of drone");
    window.click("The core of drone");
    window.type_text("firefighter");
    window.press(PLAIN, Key::Enter);
    window.wait(0.5);
    assert!(window.shows("1. sound_alarm"));
    window.click("The belly of drone");
    window.click("None");
    assert!(window.shows("no action brings about `threat_handled`"));
    window.click("Mind of hauler");
    window.click("Facts has_orders");
    assert!(window.session().activity("hauler").is_some() && !window.document().is_dirty());
}

#[test]
fn an_agent_full_of_errors_is_still_drawn() {
    let torch = TORCH.replace("actions: [", r#"actions: [(id: "kindle", needs: [Expression("fule >")], claims: [AddTag("x"), SetVariable(variable: "", to: "")]), "#);
    let bot = BOT.replace("bays: [", r#"shared: ["gone"], wires: [(from: "back", plug: "amps", to: "foot", socket: "on")], bays: [(id: "hand", part: "nothing"), "#);
    let mut window = Window::with(&[FACTS, &CORE.replace("\"lit\"", "\"lti\""), &torch, CELL, &bot]);
    window.go_to("bot");
    assert!(window.shows("Mend the project's errors") && window.shows("Node kindle"));
    window.click("Wiring");
    assert!(window.shows("Node back"));
}

#[test]
fn a_click_on_a_goal_shows_that_goal_and_who_else_has_its_core() {
    let goals = CORE.replace("goals: [", r#"goals: [(id: "rest", wants: [Expression("fuel")]), "#);
    let mut window = Window::with(&[FACTS, &goals, TORCH, CELL, BOT, r#"Agent(id: "twin", core: "mind")"#]);
    window.go_to("bot");
    for goal in ["light", "rest"] {
        window.click(&format!("Node {goal}"));
        assert_eq!(window.value("Id"), goal);
    }
    assert!(window.shows("The core mind is shared. This changes bot, twin."));
}

#[test]
fn nodes_that_were_never_placed_stay_put_when_a_wire_is_added() {
    let mut window =
        Window::with(&[FACTS, CORE, TORCH, r#"Agent(id: "bot", core: "mind", bays: [(id: "hand", part: "torch")])"#]);
    window.go_to("bot");
    let places = |window: &Window| ["fuel", "kindle", "lit", "light"].map(|it| window.at(&format!("Node {it}")));
    let before = places(&window);
    window.one_step(|window| window.drag(window.at("Exit 1 of lit"), window.at("Node kindle")));
    assert_eq!(places(&window), before);
}

#[test]
fn a_large_graph_opens_close_enough_to_read() {
    let mut window = Window::sample("robots");
    window.go_to("guard");
    assert!(window.shows("Exit 1 of") && !window.shows("Overview of"));
}
