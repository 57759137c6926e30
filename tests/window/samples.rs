//! What a newcomer meets in each sample.

use egui::Key;
use throughline_runtime::PlayerId;
use throughline_samples::SAMPLES;

use super::driver::{PLAIN, Window};

#[test]
fn each_opens_on_its_level_with_notes_that_say_what_it_shows_off() {
    for sample in SAMPLES {
        let mut window = Window::sample(sample.name);
        assert!(window.shows("Level view") && window.shows("It shows off"), "{}", sample.name);
        window.click("Close the notes");
        assert!(!window.shows("It shows off"));
    }
}

#[test]
fn b_turns_from_the_level_to_a_board_without_its_answers_and_back() {
    let mut window = Window::sample("casefile");
    window.click("Play the game");
    window.press(PLAIN, Key::B);
    assert!(window.shows("Pin of boots") && !window.shows("String between"));
    window.drag(window.at("Pin of boots"), window.at("Evidence pilot"));
    assert!(window.shows("who is solved"));
    window.press(PLAIN, Key::B);
    assert!(window.shows("Level view") && !window.shows("Pin of boots"));
}

#[test]
fn the_opponent_in_the_arena_scores() {
    let mut window = Window::sample("arena");
    window.press(PLAIN, Key::F5);
    window.command("fill the queue");
    window.click("Vote for quarry");
    window.click("Everyone else votes for quarry");
    let score = |window: &Window, player| {
        let game = window.session().scoreboard(PlayerId(player));
        game.and_then(|game| Some(game.players.iter().find(|it| it.player == PlayerId(player))?.score))
    };
    window.wait_until(|window| score(window, 2) > Some(0));
    assert_eq!(score(&window, 1), Some(0));
}

#[test]
fn saltmarsh_hides_the_player_for_its_opening_and_then_gives_them_a_task() {
    let mut window = Window::sample("saltmarsh");
    window.press(PLAIN, Key::F5);
    window.wait(2.0);
    assert!(window.session().cutscene(Some(PlayerId(1))).hides_players);
    window.press(PLAIN, Key::F4);
    assert!(!window.session().cutscene(Some(PlayerId(1))).hides_players);
    assert!(window.shows("Talk to Orla, the keeper") && !window.shows("It shows off"));
}
