//! What a lock protects, and how long hide, lock and solo last.

use egui::Key;
use throughline_schemas::content::{Level, Timeline};

use super::driver::{CTRL, PLAIN, Window};
use super::timeline::open;

fn objects(window: &Window) -> Vec<&str> {
    window.asset::<Level>("stage").objects.iter().map(|object| &*object.id).collect()
}

fn mark(window: &mut Window, verb: &str, id: &str) {
    window.click("Outliner tab");
    window.hover(window.at(id));
    window.click(&format!("{verb} {id}"));
}

#[test]
fn a_locked_track_takes_no_key_and_loses_none() {
    let mut window = open(&[]);
    window.click("Key door position at 1 s");
    window.press(CTRL, Key::C);
    window.click("Lock door position");

    window.go_to("door");
    window.click("Key position");
    window.click("Track door position");
    window.press(CTRL, Key::V);
    assert!(window.shows("their track is locked"));
    window.press(PLAIN, Key::Delete);
    window.press(CTRL, Key::X);
    assert_eq!(window.document().undo_label(), None);

    window.right_click_at(window.at("Group door"));
    window.one_step(|window| window.click("Delete"));
    assert_eq!(window.asset::<Timeline>("show").tracks.iter().map(|it| &*it.id).collect::<Vec<_>>(), ["slide", "lift"]);
}

#[test]
fn a_lock_in_the_outliner_covers_all_that_is_below() {
    let mut window = Window::with(&[super::timeline::STAGE]);
    mark(&mut window, "Lock", "left");
    mark(&mut window, "Lock", "right_leaf");
    for id in ["left_leaf", "right"] {
        window.click(id);
        window.press(PLAIN, Key::Delete);
        assert!(window.shows("Locked, and so not deleted") && !window.document().is_dirty(), "{id}");
    }

    window.hover(window.at("Level view"));
    window.press(CTRL, Key::A);
    assert!(window.shows(" 6 selected"));
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert_eq!(objects(&window), ["left", "left_leaf", "right", "right_leaf"]);
}

#[test]
fn a_thing_stays_hidden_through_a_rename_and_its_undo() {
    let mut window = open(&[]);
    mark(&mut window, "Hide", "lamp");
    window.click("lamp");
    window.click("Id");
    window.press(CTRL, Key::A);
    window.type_each("doorbell");
    window.press(PLAIN, Key::Enter);
    assert!(window.shows("Hide doorbell"));
    window.click("door");
    assert!(!window.shows("Hide lamp") && window.shows("object door"), "the id that it passed keeps its own state");
    window.undo();
    assert!(window.shows("Hide lamp") && !window.shows("Hide doorbell"));
}

#[test]
fn a_track_keeps_its_lock_and_its_solo_through_a_rename() {
    let mut window = open(&[]);
    window.click_at(window.on_ruler(1.0));
    window.click("Lock lamp position");
    window.click("Solo lamp position");
    window.click("Track lamp position");
    window.fill("Id", "rise");
    window.double_click_at(window.on_lane("lamp position", 1.0));
    assert_eq!(window.times("show", 2), [0.0, 3.0]);
    assert_eq!([window.shown_x("door"), window.shown_x("lamp")], [0.0, 1.0]);
}
