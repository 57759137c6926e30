//! Typing and dragging in fields, and whose the keyboard is meanwhile.

use egui::{Key, vec2};
use throughline_schemas::content::{KeyValue, Level, Vector, VolumeShape};

use super::driver::{PLAIN, Window};
use super::timeline::open;

const FINE: &str = r#"Level(id: "yard", spawn_points: [(id: "gate")], volumes: [(id: "pond", shape: Sphere(radius: 1))],
    objects: [(id: "cart", position: (1.23456, -123456790, 0.00004), transparency: 0.123456, look: Box)])"#;

#[test]
fn a_keys_time_spares_the_keys_that_it_passes_while_it_is_typed_or_dragged() {
    let mut window = open(&[]);
    window.click("Key door position at 2 s");
    window.one_step(|window| {
        window.click("Time");
        window.type_each("0.5");
        window.press(PLAIN, Key::Enter);
    });
    assert_eq!(window.times("show", 0), [0.0, 0.5, 1.0]);
    assert_eq!(window.key_of(0, 1).value, KeyValue::Vector(Vector([6.0, 0.0, 0.0])));

    // The second of its four steps lands right on the neighbour.
    window.one_step(|window| window.drag_by("Time", vec2(100.0, 0.0)));
    assert_eq!(window.times("show", 0), [0.0, 1.0, 1.5]);
    assert_eq!(window.key_of(0, 2).value, KeyValue::Vector(Vector([6.0, 0.0, 0.0])));
}

#[test]
fn only_the_first_and_the_last_key_can_have_their_times_cleared() {
    let mut window = open(&[]);
    window.click("Key door position at 1 s");
    assert!(!window.shows("Clear Time"));
    window.click("Key door position at 2 s");
    window.one_step(|window| window.click("Clear Time"));
    assert_eq!(window.times("show", 0), [0.0, 1.0, 4.0]);
    window.one_step(|window| window.fill("Time", "3"));
    assert_eq!(window.times("show", 0), [0.0, 1.0, 3.0]);
}

#[test]
fn a_field_keeps_the_focus_while_a_problem_comes_and_goes_above_it() {
    let mut window = Window::with(&[FINE]);
    window.go_to("pond");
    window.one_step(|window| {
        window.click("Shape Radius");
        window.type_each("0");
        assert!(window.shows("a size must be greater than 0"));
        window.type_each(".25");
        window.press(PLAIN, Key::Enter);
    });
    assert_eq!(window.asset::<Level>("yard").volumes[0].shape, VolumeShape::Sphere { radius: 0.25 });
}

#[test]
fn clicking_into_a_number_and_out_again_changes_nothing() {
    let mut window = Window::with(&[FINE]);
    window.go_to("cart");
    for field in ["Position X", "Position Y", "Position Z", "Transparency"] {
        window.click(field);
    }
    window.press(PLAIN, Key::Enter);
    assert_eq!(window.document().undo_label(), None);

    window.click("Position X");
    window.press(PLAIN, Key::Tab);
    window.type_each("2,5");
    window.press(PLAIN, Key::ArrowUp);
    assert_eq!(window.asset::<Level>("yard").objects[0].position, Vector([1.23456, 2.52, 0.00004]));
}

#[test]
fn clicking_into_the_clock_and_out_again_leaves_the_playhead_on_its_frame() {
    let mut window = open(&[r#"Timeline(id: "brisk", duration: 4, frame_rate: 8)"#]);
    window.click("brisk");
    window.press(PLAIN, Key::ArrowRight);
    window.click("Playhead time");
    window.press(PLAIN, Key::Enter);
    assert!(window.shows("Playhead at 0.125 s"));
    window.fill("Playhead time", "1.005");
    assert!(window.shows("Playhead at 1.005 s"));
}

#[test]
fn a_long_number_keeps_to_its_field() {
    let mut window = Window::with(&[FINE]);
    window.go_to("cart");
    let is_in_line = |window: &Window| {
        let gap =
            |axis| window.rect(&format!("Position {axis}")).right() - window.rect(&format!("Scale {axis}")).right();
        ["X", "Y", "Z"].into_iter().all(|axis| gap(axis).abs() < 1.0)
    };
    assert!(is_in_line(&window));
    window.click("Position Y");
    window.type_text("123456789012345678901234");
    assert!(is_in_line(&window));
}

#[test]
fn undo_is_the_projects_in_the_inspector_and_not_in_a_search_box() {
    let mut window = Window::with(&[FINE]);
    window.go_to("cart");
    window.fill("Position X", "5");
    let edited = window.project();
    window.click("Filter assets");
    window.type_text("ya");
    window.undo();
    assert_eq!(window.project(), edited);

    window.click("Position Z");
    window.undo();
    assert!(!window.document().is_dirty());
}
