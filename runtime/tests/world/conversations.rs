//! The rules of dialogue.

use throughline_runtime::internal::Move;
use throughline_runtime::{Audience, Input};

use crate::talk::{choice, dialogue, section};
use crate::world::{ANN, BOB, COUNT, MISS, World, error, plate};

fn world(fields: &str, sections: &[String]) -> World {
    World::new("", &[&dialogue(fields, sections)])
}

fn when(test: &str) -> String {
    format!(r#"condition: Expression("{test}")"#)
}

#[test]
fn a_conversation_waits_at_each_line_and_command() {
    let mut world = world(
        "",
        &[section("s", "", &["a", r#"Command(id: "c", words: "shake [{count}]")"#, &format!("Do({COUNT})")])],
    );
    assert_eq!(world.apply(Input::talk("s")).log(), ["section s", "a"]);
    assert_eq!(world.apply(Input::next()).log(), ["command shake [0]"]);
    assert_eq!(world.apply(Input::next()).log(), ["count = 1", "conversation ended"]);
    assert_eq!(world.refusal(Input::next()), "no conversation is under way");
}

#[test]
fn a_choice_plays_what_is_under_it_and_then_what_follows_its_group() {
    let rows = [&*choice("x", ""), ">a", &format!(">{}", choice("z", "")), ">>b", &choice("y", ""), ">c", "after"];
    let mut world = world("", &[section("s", "", &rows)]);
    assert_eq!(world.talk("s"), "[1] x  [2] y");
    assert_eq!(world.hear(Input::choose(0)), "a, [1] z");
    assert_eq!(world.hear(Input::choose(0)), "b, after");
}

#[test]
fn a_choice_that_cannot_be_made_is_disabled_or_hidden_and_is_refused() {
    let rows = [
        &*choice("x", &when("false")),
        &choice("h", &(when("false") + ", hides: true")),
        &choice("y", "once: true"),
        "after",
    ];
    let mut world = world("", &[section("s", "", &rows)]);
    assert_eq!(world.talk("s"), "[1] x (disabled)  [2] y");
    assert!(world.refusal(Input::choose(0)).contains("disabled") && world.refusal(Input::choose(2)).contains("only 2"));
    assert_eq!(world.refusal(Input::next()), "the conversation waits for a choice");
    assert_eq!(world.hear(Input::choose(1)), "after");
    assert_eq!(world.talk("s"), "[1] x (disabled)  [2] y (disabled), after");
}

#[test]
fn one_branch_plays_and_a_once_plays_only_the_first_time() {
    let branches = [
        r#"If(Expression("count == 0"))"#,
        ">zero",
        r#"ElseIf(Expression("count == 1"))"#,
        ">one",
        "Break",
        "Else",
        ">many",
    ];
    let once = [r#"Once(id: "o")"#, ">first", "Else", ">again", &format!("Do({COUNT})")];
    let mut world = world("", &[section("s", "", &[&branches[..], &once].concat())]);
    assert_eq!([(); 3].map(|()| world.talk("s")), ["zero, first", "one, again", "many, again"]);
    assert!(error("", &[&dialogue("", &[section("s", "", &["a", "Else"])])]).contains("follows no `If`"));
}

#[test]
fn of_sections_that_share_a_tag_the_setting_decides_which_plays() {
    let sections = [
        section("s", "", &["plain"]),
        section("t", r#"tag: "s", conditions: [Expression("true")]"#, &["some"]),
        section("u", r#"tag: "s", conditions: [Expression("true and count == 0")]"#, &["most"]),
        section("v", r#"tag: "s", conditions: [Expression("false and true and true")]"#, &["never"]),
    ];
    for (selection, heard) in
        [("First", ["plain"; 4]), ("MostSpecific", ["most"; 4]), ("LeastRecent", ["most", "some", "plain", "most"])]
    {
        let mut world = world(&format!("selection: {selection}"), &sections);
        assert_eq!([(); 4].map(|()| world.talk("s")), heard);
        assert_eq!((world.talk("v"), world.hear(Input::jump("v", None))), ("".into(), "never".into()));
    }
}

#[test]
fn alternatives_are_selected_as_sections_are() {
    let rows =
        [r#"Alternative(id: "a", text: "a")"#, r#"Alternative(id: "b", text: "b", once: true)"#, ">under", "after"];
    let mut world = world("selection: LeastRecent", &[section("s", "", &rows)]);
    assert_eq!([(); 3].map(|()| world.talk("s")), ["b, under, after", "a, after", "a, after"]);
}

#[test]
fn frozen_conditions_keep_their_first_answers() {
    let sections = [
        section("s", "", &[&format!("Do({COUNT})"), r#"Jump(Section("end"))"#]),
        section("end", r#"conditions: [Expression("count == 0")]"#, &["good"]),
        section("other", r#"tag: "end""#, &["bad"]),
    ];
    assert_eq!(world("", &sections).talk("s"), "bad");
    let mut frozen = world("freezes_conditions: true", &sections);
    assert_eq!([(); 2].map(|()| frozen.talk("s")), ["good", "bad"]);
}

#[test]
fn a_call_comes_back_and_a_jump_does_not() {
    let mut world = world(
        "",
        &[
            section(
                "s",
                "",
                &[r#"Call(id: "c", to: Section("t"))"#, "back", r#"Call(id: "d", to: Section("u"))"#, "lost"],
            ),
            section("t", "", &["there", "Return", "skipped"]),
            section("u", "", &[r#"Jump(Computed("\"v\" + count"))"#]),
            section("v0", "", &[r#"Say(id: "n", text: "{visits(s)}{visits(t)}{visits(v0)} {available(t)}")"#]),
        ],
    );
    assert_eq!(world.talk("s"), "there, back, 110 true");
    assert_eq!(world.apply(Input::set("count", 1)).talk("u"), "error: there is no section called `v1`");
}

#[test]
fn a_line_reads_a_quest_that_the_row_before_it_moved_on() {
    let quest = r#"Quest(id: "q", start: "a", nodes: [(id: "a", tasks: [(id: "t", signal: "ping")], transitions: [(to: "b")]), (id: "b", ends: Success)])"#;
    let rows = [
        &*choice("x", ""),
        r#">Do(RaiseSignal("ping"))"#,
        r#">Do(RunTimeline(timeline: "bell"))"#,
        r#"If(QuestAt(quest: "q", node: "b"))"#,
        ">done",
    ];
    let mut world =
        World::new("", &[quest, r#"Timeline(id: "bell", duration: 1)"#, &dialogue("", &[section("s", "", &rows)])]);
    world.talk("s");
    let log = world.apply(Input::choose(0)).log();
    assert!(log.ends_with(&["timeline bell started".into(), "done".into()]), "{log:?}");
}

#[test]
fn a_volume_starts_a_conversation_in_place_of_the_last() {
    let sections = [section("s", "", &["a"]), section("t", "", &["b"])];
    let mut world = World::new(&plate(r#"on: Enter, effects: [Talk("t")]"#), &[&dialogue("", &sections)]);
    world.apply(Input::talk("s")).log();
    assert_eq!(world.walk(BOB, 0.0).log(), ["player 2 entered plate", "section t", "b"]);
}

#[test]
fn each_player_has_their_own_where_the_author_says_so() {
    let rows = [r#"Once(id: "o")"#, ">welcome", "hello"];
    let mut world = world("owner: Player", &[section("s", "", &rows)]);
    assert!(world.refusal(Input::talk("s")).contains("no player"));
    assert_eq!([(); 2].map(|()| world.talk("s")), ["welcome, hello", "hello"]);
    world.apply(Input::talk("s").by(BOB));
    let last = world.0.take_outputs().last().unwrap();
    assert_eq!((last.event.to_string(), last.audience), ("welcome".into(), Audience::Player(BOB)));
    assert!(world.0.conversation(Some(ANN)).is_none());
    assert!(world.apply(Input::leave(BOB)).0.conversation(Some(BOB)).is_none());
}

#[test]
fn a_partys_conversation_acts_for_whoever_moves_it_on() {
    let mut world = world("", &[section("s", "", &[&choice("x", ""), r#">Do(AddTag("vip"))"#])]);
    world.talk("s");
    assert!(world.apply(Input::choose(0).by(BOB)).log().contains(&"tag vip added for player 2".into()));
}

#[test]
fn a_loop_that_says_nothing_is_cut_and_named() {
    let mut world = world(
        "",
        &[
            section("s", "", &[r#"Jump(Section("s"))"#]),
            section("t", "", &[r#"Call(id: "c", to: Section("t"))"#]),
            section("u", r#"conditions: [Expression("available(u)")]"#, &[]),
        ],
    );
    for (section, reason) in [("s", "a loop through `d`"), ("t", "256 deep"), ("u", "within itself")] {
        assert!(world.talk(section).contains(reason) && world.0.conversation(None).is_none());
    }
}

#[test]
fn a_search_sees_entries_and_open_choices_and_no_count_that_makes_no_difference() {
    let mut world = world("", &[section("s", "entry: true", &[&choice("x", &when("false")), &choice("y", "")])]);
    let moves = |world: &World| Vec::from_iter(world.0.logic().moves(world.0.program().compiled()).into_iter().take(1));
    let before = world.key();
    assert!(matches!(moves(&world)[..], [Move::Talk(ANN, _)]));
    world.talk("s");
    assert!(moves(&world) == [Move::Respond(Some(ANN), Some(1))] && world.key() != before);
    world.hear(Input::choose(1));
    assert_eq!(world.key(), before);
}

#[test]
fn a_choice_whose_condition_has_stopped_holding_is_offered_anew() {
    let script = |test: &str| {
        [choice("buy", &format!(r#"condition: Expression("{test}")"#)), format!(">Do({MISS})"), choice("leave", "")]
    };
    for (settings, test, bought) in
        [("", "count > 0", 0), ("freezes_conditions: true", "count > 0", 1), ("", "count >= dice(1)", 1)]
    {
        let talk = dialogue(settings, &[section("s", "", &script(test).each_ref().map(String::as_str))]);
        let mut world = World::new("", &[&talk]);
        world.apply(Input::set("count", 1)).talk("s");
        let heard = world.apply(Input::set("count", 0)).hear(Input::choose(0));
        assert_eq!(world.number("misses"), bought, "{settings} {test}");
        if bought == 0 {
            assert!(heard.contains("leave") && world.refusal(Input::choose(0).by(ANN)).contains("disabled"), "{heard}");
        }
    }
}
