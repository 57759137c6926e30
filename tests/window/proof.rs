//! The Prove button and its panel.

use egui::Key;
use throughline_samples::Sample;
use throughline_schemas::content::Playtest;

use super::driver::{PLAIN, Window};

const STUCK: &str = "stuck: after use brass_key on shed_lock, nothing opens cellar_door";
/// No play reaches its node `secret`.
const WITH_A_SECRET: &str = r#"Quest(id: "errand", start: "begin", nodes: [
    (id: "begin", transitions: [(to: "done"), (to: "secret", guard: Expression("dice(2) > 2"))]),
    (id: "done", ends: Success), (id: "secret", ends: Success)])"#;

#[test]
fn a_soft_lock_is_found_replayed_to_its_fatal_step_and_mended() {
    let mut window = Window::sample("locked-out");
    let files = window.files();
    window.click("Prove");
    assert!(window.shows(&format!("The game: {STUCK}")) && window.shows(&format!("power_cut: {STUCK}")));

    window.click("Replay The game");
    let paused_at = window.session().now();
    window.wait(1.0);
    let session = window.session();
    assert_eq!((session.is_locked("shed_door"), session.is_locked("cellar_door")), (Some(false), Some(true)));
    assert_eq!(session.now(), paused_at);
    assert!(!window.document().is_dirty() && window.files() == files);

    window.command("Stop");
    window.go_to("cellar_door");
    window.click("Locked");
    assert!(window.shows("This is from before the last edits."));
    window.press(PLAIN, Key::F9);
    assert!(window.shows("The game: proven") && !window.shows("before the last edits"));
}

#[test]
fn a_winning_play_is_replayed_and_kept_and_what_it_leans_on_is_a_click_away() {
    let state =
        r#"Declarations(id: "state", signals: [(id: "slain", raised_by_game: true)], endings: [(id: "peace")])"#;
    let hunt = r#"Quest(id: "hunt", start: "on", nodes: [(id: "on", tasks: [(id: "kill", signal: "slain")], transitions: [(to: "off")]),
        (id: "off", ends: Success, on_enter: [EndGame("peace")])])"#;
    let mut window = Window::with(&[state, hunt]);
    window.press(PLAIN, Key::F9);
    assert!(window.shows("The game: proven, only if the game raises slain for hunt"));
    assert!(window.shows("peace: this ending can be reached"));
    window.click("Go to where the game raises slain for hunt");
    assert!(window.shows("Can be abandoned"));

    for _ in 0..2 {
        window.click("Keep this play as a playtest");
    }
    let kept = Vec::from_iter(window.document().project().all::<Playtest>().map(|(_, it)| it.id.to_string()));
    assert_eq!(kept, ["winning_play", "winning_play_2"]);
    assert!(!window.shows("before the last edits"));
    window.click("Replay The game");
    assert_eq!(window.session().logic().ending().map(|it| it.position()), Some(0));
}

#[test]
fn what_no_play_reaches_is_listed_and_shaded_until_the_next_edit() {
    let mut window = Window::with(&[WITH_A_SECRET]);
    window.press(PLAIN, Key::F9);
    window.click("errand.secret: no play reaches this node");
    assert!(window.shows("secret, not reached") && !window.shows("done, not reached"));
    window.fill("Notes", "Nobody finds it.");
    assert!(!window.shows("secret, not reached"));
}

#[test]
fn a_proof_shows_its_progress_and_can_be_cancelled() {
    let mut window = Window::start(Window::builder(), &Sample::named("manor").unwrap().files());
    window.settle();
    // The driver's own keys and clicks would wait for the proof to end.
    window.key(Key::F9, true);
    while !window.shows("states, searching for the endings") {
        window.frame([]);
    }
    window.node("Cancel").click();
    window.settle();
    assert!(window.shows("Start a proof") && !window.shows("The game:"));
}

#[test]
fn a_limit_names_what_is_to_blame_and_leads_to_it() {
    let state = r#"Declarations(id: "state", variables: [(id: "gold", holds: Int())], endings: [(id: "rich")])"#;
    let click = |id, effect| format!(r#"(id: "{id}", interactions: [(id: "do", on: Click, effects: [{effect}])])"#);
    let objects = [
        click("earn", r#"SetVariable(variable: "gold", to: "gold + 1")"#),
        click("spend", r#"SetVariable(variable: "gold", to: "gold - 1")"#),
        click("retire", r#"If(condition: Expression("gold == 9"), then: [EndGame("rich")])"#),
    ];
    let mut window = Window::with(&[state, &format!(r#"Level(id: "shop", objects: [{}])"#, objects.join(", "))]);
    window.click("Proof tab");
    window.fill("Memory in MB", "1");
    window.click("Start a proof");
    assert!(window.shows("The game: not proven: the limit on memory was reached"));
    window.click("Go to gold");
    assert!(window.shows("Set by game"));
}

#[test]
fn take_me_there_opens_the_preview_at_a_node_with_all_that_a_player_would_have() {
    let mut window = Window::sample("locked-out");
    window.go_to("mending");
    window.press(PLAIN, Key::F10);
    window.settle();
    assert!(window.shows("A play that comes to the node power_cut.mending."));
    assert_eq!(window.session().is_locked("cellar_door"), Some(false));
    assert!(window.session().logic().ending().is_none() && !window.document().is_dirty());
}

#[test]
fn take_me_there_says_so_where_no_play_leads() {
    let mut window = Window::with(&[WITH_A_SECRET]);
    window.go_to("secret");
    window.command("Take me there");
    window.wait(60.0);
    assert!(window.shows("No play reaches the node secret"));
    window.click("Dismiss");
    assert!(!window.shows("No play reaches the node secret"));
}

#[test]
fn the_progress_chart_marks_the_point_of_no_return_and_takes_one_to_a_card() {
    let mut window = Window::sample("locked-out");
    window.command("Progress chart");
    assert!(
        window.shows("ending: lights_on")
            && window.shows("use brass_key on shed_lock, a point of no return")
            && window.shows("No return")
    );
    window.right_click_at(window.at("Node reach cellar"));
    window.click("Take me there");
    assert_eq!(window.session().is_locked("cellar_door"), Some(false));
}

#[test]
fn the_progress_chart_keeps_what_is_out_of_reach_and_says_what_it_lacks() {
    let level = r#"Level(id: "hall", rooms: [(id: "floor")], spawn_points: [(id: "in")], objects: [
        (id: "purse", interactions: [(id: "take", on: Click, once: true, effects: [GiveItem(item: "coin")])]),
        (id: "toll", interactions: [(id: "pay", on: Click, who: HasItem(item: "coin", count: 2), effects: [EndGame("free")])])])"#;
    let mut window =
        Window::with(&[level, r#"Declarations(id: "all", items: [(id: "coin")], endings: [(id: "free")])"#]);
    window.command("Progress chart");
    assert!(window.shows("Node click toll, to blame") && window.shows("Needs at least 2 of coin"));
    window.click("Prove");
    assert!(window.shows("click toll needs at least 2 of coin, and no play leads to that."));
}

#[test]
fn playtests_are_written_in_one_step_and_pass_and_are_replaced_by_the_next() {
    let mut window = Window::sample("locked-out");
    let count = |window: &Window| window.document().project().all::<Playtest>().count();
    let before = count(&window);
    window.one_step(|window| window.command("Write playtests that reach everything"));
    window.command("Write playtests that reach everything");
    assert!(count(&window) == before + 1 && window.shows("which is all of it"));
    window.command("Run all playtests");
    assert!(window.shows("Playtest tour_1: passed"));
}
