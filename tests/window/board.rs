//! Authoring and playing an evidence board.

use egui::{Key, vec2};
use throughline_schemas::content::Board;

use super::driver::{CTRL, PLAIN, Window};

#[test]
fn strings_are_drawn_marked_and_go_with_their_evidence() {
    let mut window = Window::with(&[r#"Board(id: "case", evidence: [(id: "knife"), (id: "cook", x: 400)])"#]);
    window.go_to("case");
    window.one_step(|window| window.drag(window.at("Pin of knife"), window.at("Evidence cook")));
    window.click("String between knife and cook, necessary for question");
    window.one_step(|window| window.click("Forbidden"));
    let question = |window: &Window| window.asset::<Board>("case").questions[0].clone();
    assert_eq!((question(&window).necessary.len(), question(&window).forbidden.len()), (0, 1));
    window.one_step(|window| window.drag_by("Evidence cook", vec2(0.0, 60.0)));
    assert!(window.asset::<Board>("case").evidence[1].y >= 60);
    window.one_step(|window| window.click("Add evidence"));
    window.click("Evidence cook");
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert!(question(&window).forbidden.is_empty() && window.asset::<Board>("case").evidence.len() == 2);
}

#[test]
fn a_duplicate_does_not_hide_its_original() {
    let mut window = Window::with(&[r#"Board(id: "case", evidence: [(id: "knife")])"#]);
    window.go_to("knife");
    window.one_step(|window| window.press(CTRL, Key::D));
    assert!(window.at("Pin of knife").distance(window.at("Pin of knife_2")) > 20.0);
}

#[test]
fn a_player_moves_connects_and_disconnects() {
    let mut window = Window::sample("casefile");
    window.press(PLAIN, Key::F5);
    window.press(PLAIN, Key::B);
    assert!(window.shows("who is open") && !window.shows("Evidence cheque"));
    window.drag(window.at("Pin of boots"), window.at("Evidence pilot"));
    assert!(window.shows("who is solved"));
    let before = window.at("Pin of pilot");
    window.drag_by("Evidence pilot", vec2(40.0, 10.0));
    assert!(window.at("Pin of pilot").distance(before + vec2(40.0, 10.0)) < 2.0);
    window.click("String between pilot and boots");
    assert!(window.shows("who is open") && !window.document().is_dirty());
}
