//! What forms show and offer, editing many things at once, making things in place, and the table of variables.

use egui::{Event, Key, PointerButton, vec2};
use throughline_schemas::content::{Declarations, Dialogue, Effect, Level, Quest, VariableType, Vector};

use super::driver::{CTRL, PLAIN, Window};

const YARD: &str = r#"Level(id: "yard", rooms: [(id: "lawn", size: (16, 3, 10))], spawn_points: [(id: "gate", position: (0, 0, 4))],
    objects: [(id: "cart", position: (-4, 0.5, 0), look: Box, tags: ["wood"]), (id: "lamp", position: (4, 1, -3), look: Box, solid: true)],
    volumes: [(id: "pond", position: (4, 1, 2), shape: Sphere(radius: 1), hooks: [(id: "in", on: Enter, effects: [HideObject("")])])])"#;
const NAMES: &str = r#"Declarations(id: "names", variables: [(id: "gold", holds: Int(default: 5), notes: "In the purse"), (id: "met", holds: Bool())],
    items: [(id: "gold")], signals: [(id: "bell")])"#;
const RULES: &str = r#"RuleSet(id: "pay", conditions: [Expression("gold > 1")], effects: [SetVariable(variable: "gold", to: "gold - 1")])"#;

fn yard(window: &Window) -> &Level {
    window.asset("yard")
}

#[test]
fn a_form_shows_what_is_set_and_offers_the_rest() {
    let mut window = Window::with(&[YARD]);
    window.go_to("lamp");
    assert!(!window.shows("Terminal") && !window.shows("Not set"));
    let offered = window.rect("Notes");
    window.fill("Notes", "It flickers.");
    assert!(
        yard(&window).objects[1].notes.starts_with("It flickers.")
            && window.rect("Notes").width() > 2.0 * offered.width()
    );

    let tick = window.at("Solid");
    window.click("Solid");
    assert_eq!((yard(&window).objects[1].solid, window.at("Solid")), (false, tick));
    window.fill("More fields", "term");
    window.one_step(|window| window.click("Terminal"));
    assert!(yard(&window).objects[1].terminal.is_some());
}

#[test]
fn an_edit_of_many_things_changes_that_field_in_each_and_nothing_else() {
    let mut window = Window::with(&[YARD]);
    window.click("Outliner tab");
    window.click("lamp");
    window.hold(CTRL);
    window.click("cart");
    window.hold(PLAIN);
    assert!(window.shows("editing all 2 selected") && window.shows("Mixed Position"));
    window.one_step(|window| window.fill("Position Y", "2"));
    let positions = |window: &Window| Vec::from_iter(yard(window).objects.iter().map(|it| it.position));
    assert_eq!(positions(&window), [Vector([-4.0, 2.0, 0.0]), Vector([4.0, 2.0, -3.0])]);
    window.one_step(|window| window.click("Add to Tags"));
    assert_eq!(Vec::from_iter(yard(&window).objects.iter().map(|it| it.tags.len())), [2, 1]);
    window.one_step(|window| window.click("Mixed Solid"));
    assert!(yard(&window).objects.iter().all(|it| it.solid));
}

#[test]
fn many_lines_are_edited_at_once_and_each_keeps_its_id_and_its_words() {
    let rows =
        r#"(is: Say(id: "a", text: "One", tags: ["p", "q"])), (is: Say(id: "b", text: "Two", tags: ["x", "y"]))"#;
    let mut window =
        Window::with(&[&format!(r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [{rows}])])"#)]);
    window.hold(super::driver::SHIFT);
    for row in ["s row 1", "s row 2"] {
        window.click_at(window.rect(row).left_center() + vec2(6.0, 0.0));
    }
    window.hold(PLAIN);
    window.one_step(|window| window.fill("Value Status", "Final"));
    window.click("Options for Value Tags 1");
    window.click("Move down");
    let lines = window.asset::<Dialogue>("d").sections[0].lines().map(|(_, it)| format!("{} {:?}", it.id, it.status));
    assert_eq!(Vec::from_iter(lines), ["a Final", "b Final"]);
    assert_eq!(window.script("s"), ["One #p #q", "Two #y #x"]);
}

#[test]
fn an_object_is_picked_in_the_level_or_made_in_place() {
    let mut window = Window::with(&[YARD]);
    window.go_to("cart");
    let cart = window.at("object cart");
    window.go_to("pond");
    let hidden = |window: &Window| yard(window).volumes[0].hooks[0].effects[0].clone();
    window.click("Pick Hooks 1 Effects 1 Value in the level");
    window.one_step(|window| window.click_at(cart));
    assert_eq!(hidden(&window), Effect::HideObject("cart".into()));

    window.one_step(|window| window.fill("Hooks 1 Effects 1 Value", "Stone well"));
    assert_eq!(
        (hidden(&window), &*yard(&window).objects[2].id),
        (Effect::HideObject("stone_well".into()), "stone_well")
    );
    window.fill("Hooks 1 Effects 1", "Talk");
    window.one_step(|window| window.fill("Hooks 1 Effects 1 Value", "By the pond"));
    assert_eq!(&*window.asset::<Dialogue>("by_the_pond").sections[0].id, "by_the_pond");
    assert!(window.shows("No problems"));
}

#[test]
fn a_name_with_spaces_gives_an_id_and_a_title() {
    let mut window = Window::with(&[]);
    window.command("new quest");
    window.enter("The Lost Bell");
    assert_eq!(window.asset::<Quest>("the_lost_bell").title, "The Lost Bell");
    window.press(PLAIN, Key::F2);
    window.type_each("A Found Bell");
    window.press(PLAIN, Key::Enter);
    assert_eq!((&*window.asset::<Quest>("a_found_bell").title, &*window.value("Id")), ("A Found Bell", "a_found_bell"));

    window.fill("Title", "Ring it");
    window.fill("Id", "Last bell");
    assert_eq!(window.asset::<Quest>("last_bell").title, "Ring it");
}

#[test]
fn the_table_lists_types_defaults_and_uses_and_edits_them() {
    let mut window = Window::with(&[NAMES, RULES]);
    window.press(CTRL, Key::T);
    assert!(
        window.shows("Uses of gold: 3") && window.shows("Uses of gold: none") && window.shows("Uses of bell: none")
    );
    window.one_step(|window| window.fill("Default of gold", "7"));
    window.one_step(|window| window.fill("Type of met", "Text"));
    window.fill("Filter names", "purse");
    assert!(window.shows("Uses of gold: 3") && !window.shows("Uses of bell"));
    let names = window.asset::<Declarations>("names");
    assert_eq!(names.variables[0].holds, VariableType::Int { default: 7, min: None, max: None });
    assert_eq!(names.variables[1].holds, VariableType::Text { default: String::new() });
}

#[test]
fn a_drag_ends_where_the_button_was_released_however_slow_the_frame() {
    let mut window = Window::with(&[YARD]);
    window.press(PLAIN, Key::Num2);
    let metre = (window.at("volume pond").x - window.at("room lawn").x) / 4.0;
    let from = window.at("room lawn") + vec2(-4.0 * metre, 0.0);
    let [to, beyond] = [2.0, 5.0].map(|metres| from + vec2(metres * metre, 0.0));
    let button = |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: PLAIN };
    window.hover(from);
    window.frame([button(from, true), Event::PointerMoved(to), button(to, false), Event::PointerMoved(beyond)]);
    window.settle();
    assert_eq!(yard(&window).objects[0].position, Vector([-2.0, 0.5, 0.0]));
}

#[test]
fn the_log_names_a_task_by_its_text_and_never_twice() {
    let quest = r#"Quest(id: "q", start: "a", nodes: [(id: "a", tasks: [(id: "task", signal: "bell"), (id: "ring", text: "Ring it", signal: "bell")])])"#;
    let mut window = Window::with(&[NAMES, quest]);
    window.press(PLAIN, Key::F5);
    window.click("Log tab");
    assert!(window.shows("task 0/1") && window.shows("task “Ring it” 0/1") && !window.shows("task task"));
}
