//! Remarks: priority, cooldown, and giving way to conversations.

use throughline_runtime::{Input, Project};

use crate::talk::{dialogue, section};
use crate::world::{ANN, BOB, World, error, plate, project};

/// Each line of three letters lasts 1.2 s.
fn square() -> Project {
    let sections = [
        section("idle", "remark: (cooldown: 10)", &["hum", "hah"]),
        section("alarm", "remark: (priority: 5)", &["run"]),
        section("chat", "", &["one"]),
    ];
    project(&plate(r#"on: Enter, effects: [Remark("idle")]"#), &[&dialogue("", &sections)])
}

fn remarks(world: &mut World) -> Vec<String> {
    world.timed_log().into_iter().filter(|entry| entry.contains("remark")).collect()
}

#[test]
fn a_remark_goes_on_by_itself_and_then_cools_down() {
    let mut world = World::of(&square());
    world.visit(ANN).wait(5.0);
    assert_eq!(remarks(&mut world), ["0 remark hum", "1.2 remark hah", "2.4 remark ended"]);
    assert!(world.visit(ANN).0.remark(Some(ANN)).is_none());
    assert_eq!(&*world.wait(5.0).visit(ANN).0.remark(Some(ANN)).unwrap().text, "hum");
}

#[test]
fn only_a_higher_priority_cuts_a_remark_off() {
    let mut world = World::of(&square());
    world.apply(Input::remark("idle")).apply(Input::remark("alarm"));
    assert_eq!(remarks(&mut world), ["0 remark hum", "0 remark cut off", "0 remark run"]);
    world.wait(1.0).apply(Input::remark("alarm")).wait(0.5);
    assert!(world.0.remark(None).is_none());
}

#[test]
fn a_remark_never_cuts_off_a_conversation_and_gives_way_to_one() {
    let mut world = World::of(&square());
    world.apply(Input::remark("idle")).apply(Input::talk("chat")).apply(Input::remark("alarm"));
    assert!(world.0.remark(None).is_none());
    assert_eq!(world.0.place_in_dialogue(None).unwrap().0, "chat");
}

#[test]
fn a_remark_and_its_cooldown_are_saved() {
    let mut world = World::of(&square());
    world.visit(ANN).wait(1.0);
    assert_eq!(world.reopen(&square()), [""; 0]);
    assert_eq!(&*world.wait(0.5).0.remark(None).unwrap().text, "hah");
    assert!(world.wait(2.0).visit(ANN).0.remark(None).is_none());
}

#[test]
fn a_section_that_offers_choices_is_no_remark() {
    let asks = dialogue("", &[section("idle", "", &[r#"Choice(id: "c", text: "Yes")"#])]);
    let message = error(&plate(r#"on: Enter, effects: [Remark("idle")]"#), &[&asks]);
    assert!(message.contains("remark"), "{message}");
}

#[test]
fn the_partys_remark_gives_way_once_every_player_is_in_a_conversation_of_their_own() {
    let own = r#"Dialogue(id: "own", owner: Player, sections: [(id: "aside", rows: [(is: Say(id: "psst", text: "Psst."))])])"#;
    let mut world = World::new("", &[&dialogue("", &[section("idle", "", &["hum"])]), own]);
    assert!(world.apply(Input::remark("idle")).apply(Input::talk("aside").by(ANN)).0.remark(Some(BOB)).is_some());
    assert!(world.apply(Input::talk("aside").by(BOB)).0.remark(None).is_none());
    assert!(world.apply(Input::remark("idle")).0.remark(None).is_none());
}
