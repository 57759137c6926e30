//! What the preview shows of a story: names, markers, remarks, timed choices, the journal and the inventory.

use egui::Key;
use throughline_runtime::PlayerId;

use super::driver::{PLAIN, Window};

/// `contract`, once the partners have rung off.
fn shop() -> Window {
    let mut window = Window::sample("contract");
    window.press(PLAIN, Key::F5);
    for key in [Key::Space, Key::Space, Key::Num3, Key::Space, Key::Space] {
        window.press(PLAIN, key);
    }
    window
}

#[test]
fn a_quest_shows_its_markers_and_its_journal_and_can_be_abandoned() {
    let mut window = shop();
    assert!(window.labels().contains(&"Odile".into()));
    window.go_to("searching");
    window.command("Start this node");
    window.go_to("shop");
    assert!(window.shows("Marker on first_button") && window.shows("Find the buttons  0/2"));
    window.click("Watch tab");
    window.fill("Filter variables", "button");
    (0..2).for_each(|_| window.click("Give button"));
    assert!(
        window.shows("Marker on odile") && window.shows("Brass button ×2") && !window.shows("Marker on first_button")
    );

    window.press(PLAIN, Key::J);
    assert!(window.shows("I have them both.") && window.shows("From a clerk's coat."));
    window.click("Abandon Odile's buttons");
    assert!(window.shows("Abandoned") && !window.shows("Marker on"));
}

#[test]
fn a_click_on_a_name_or_a_marker_is_one_on_what_it_stands_for() {
    let mut window = shop();
    assert!(!window.shows("Find the buttons"));
    window.click("Odile");
    window.wait_until(|window| window.shows("Find the buttons  0/2"));
    window.click("Marker on first_button");
    window.wait_until(|window| window.shows("Find the buttons  1/2"));
}

#[test]
fn a_timed_choice_is_made_by_itself_and_a_closable_conversation_can_be_left() {
    let mut window = Window::with(&[r#"Dialogue(id: "d", mode: Closable, sections: [(id: "gate", entry: true, rows: [
        (is: Choice(id: "a", text: "A friend")), (is: Choice(id: "b", text: "Say nothing", timeout: 3)),
        (indent: 1, is: Say(id: "c", text: "Speak up!"))])])"#]);
    window.go_to("gate");
    window.command("Start this node");
    assert!(window.shows("Chosen in 3 s"));
    window.press(PLAIN, Key::J);
    window.wait(5.0);
    window.press(PLAIN, Key::J);
    window.click("Leave");
    assert!(window.session().conversation(None).is_none());
    window.command("Start this node");
    window.wait(3.0);
    assert_eq!(window.session().place_in_dialogue(None).unwrap().0, "gate");
    assert!(window.shows("Continue") && !window.shows("Chosen in"));
}

#[test]
fn a_remark_shows_over_the_game_and_goes_away() {
    let mut window = shop();
    window.click("Watch tab");
    window.fill("Filter variables", "corner");
    window.click("Has corner_lamp_lit");
    assert!(window.shows("Portrait portraits/odile_cross.png") && !window.shows("Continue"));
    window.wait(4.0);
    assert!(!window.shows("Portrait"));
}

#[test]
fn a_dropped_player_comes_back_with_what_they_carried() {
    let mut window = shop();
    window.click("Watch tab");
    window.fill("Filter variables", "tips");
    window.click("Give tips");
    window.command("Drop this player");
    window.command("Bring back the player");
    let player = [1, 2].map(PlayerId).into_iter().find(|player| !window.session().inventory(*player).is_empty());
    assert!(player.is_some() && window.shows("The tips"));
}
