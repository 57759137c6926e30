//! Save games that were made in the middle of a conversation.

use throughline_runtime::{Input, Time};
use throughline_schemas::rename::rename;
use throughline_schemas::site::Site;

use crate::talk::{choice, dialogue, section};
use crate::world::{World, project};

fn shop(before: &[&str], more_choices: &[&str]) -> String {
    let (pie, tart) = (choice("pie", "once: true"), choice("tart", ""));
    let offer = [before, &["hello"], more_choices, &[&pie, ">baked", &tart, ">sweet"]].concat();
    dialogue("", &[section("s", "", &[r#"Call(id: "c", to: Section("shop"))"#, "home"]), section("shop", "", &offer)])
}

fn mid_choice() -> World {
    let mut world = World::new("", &[&shop(&[], &[])]);
    assert_eq!(world.talk("s"), "hello, [1] pie  [2] tart");
    world
}

#[test]
fn a_save_made_mid_choice_restores_after_lines_were_added_before_it() {
    let mut world = mid_choice();
    assert_eq!(world.reopen(&project("", &[&shop(&["new", "newer"], &[])])), [""; 0]);
    assert_eq!(world.log(), ["[1] pie  [2] tart"]);
    assert_eq!(world.hear(Input::choose(1)), "sweet, home");
}

#[test]
fn a_group_that_was_edited_is_offered_anew() {
    let mut world = mid_choice();
    world.reopen(&project("", &[&shop(&[], &[&choice("bun", "")])]));
    assert_eq!(world.wait(0.0).log(), ["[1] bun  [2] pie  [3] tart"]);
    assert_eq!(world.hear(Input::choose(1)), "baked, home");
}

#[test]
fn what_is_used_up_stays_so_through_a_rename() {
    let (mut world, mut project) = (mid_choice(), project("", &[&shop(&[], &[])]));
    world.hear(Input::choose(0));
    let shop = Site::of(&"0.ron".into()).item("sections", 1);
    rename(&mut project, &shop.item("rows", 1).join("is").join("0"), "pasty")
        .and(rename(&mut project, &shop, "bakery"))
        .unwrap();
    assert_eq!(world.reopen(&project), [""; 0]);
    assert_eq!(world.talk("s"), "hello, [1] pie (disabled)  [2] tart");
}

#[test]
fn a_line_comes_back_as_it_was_said_and_rolls_no_dice_again() {
    let asset = dialogue(
        "",
        &[section(
            "s",
            "",
            &[r#"Say(id: "a", text: "[b]{dice(1000000)}[/b]")"#, r#"Say(id: "b", text: "{dice(1000000)}")"#],
        )],
    );
    let mut world = World::new("", &[&asset]);
    let (said, mut restored) = (world.apply(Input::talk("s")).log().pop(), world.clone());
    restored.reopen(&project("", &[&asset]));
    restored.0.advance(Time::ZERO).unwrap();
    assert_eq!((restored.log().pop(), restored.0.conversation(None)), (said, world.0.conversation(None)));
    assert_eq!(restored.hear(Input::next()), world.hear(Input::next()));
}

#[test]
fn a_conversation_whose_line_is_gone_ends_and_says_so() {
    let mut world = World::new("", &[&shop(&["old"], &[])]);
    world.apply(Input::talk("s")).log();
    assert_eq!(world.reopen(&project("", &[&shop(&[], &[])])), ["the line `old` no longer exists"]);
    assert_eq!(world.log(), ["conversation ended"]);
}
