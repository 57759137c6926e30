//! Tasks that watch state, markers, the journal, the inventory, and quests that end early or repeat.

use throughline_runtime::{Input, Project, Time};

use crate::world::{ANN, BOB, COUNT, MISS, World, project};

pub const ITEMS: &str =
    r#"Declarations(id: "items", items: [(id: "cap", name: "Glowcap", description: "It glows.", icon: "cap.png")])"#;
const LEVEL: &str = r#"objects: [(id: "patch", position: (1, 2, 3)), (id: "figure", position: (4, 0, 0)),
    (id: "ask", position: (10, 0, 0), interactions: [(id: "i", on: Click, effects: [StartQuest("fetch")])]),
    (id: "botch", position: (10, 0, 0), interactions: [(id: "i", on: Click, effects: [FailQuest("fetch")])])]"#;
const CAPS: &str = r#"watches: HasItem(item: "cap", count: 3)"#;

pub fn fetch(fields: &str, task: &str) -> Project {
    let quest = format!(
        r#"Quest(id: "fetch", title: "Supper", description: "Maren is hungry.", start: "gather", automatic: false, {fields} nodes: [
            (id: "gather", journal: "She wants three.", transitions: [(to: "done"), (to: "late", after: 60, interrupt: true)],
                tasks: [(id: "pick", text: "Pick", points_at: [Object("patch"), Character("maren")], {task}), (id: "tell", text: "Tell", signal: "ping")]),
            (id: "done", journal: "She ate.", ends: Success), (id: "late", ends: Failure)])"#
    );
    project(LEVEL, &[ITEMS, &quest, r#"Character(id: "maren", body: "figure")"#])
}

fn asked(fields: &str, task: &str) -> World {
    let mut world = World::of(&fetch(fields, task));
    world.apply(Input::click(ANN, "ask"));
    world
}

fn finish(world: &mut World) -> &mut World {
    world.apply(Input::give(ANN, "cap", 3)).apply(Input::signal("ping").by(ANN))
}

fn page(world: &World) -> (&str, Vec<&str>) {
    let quest = &world.0.journal(ANN)[0];
    (quest.status, quest.entries.iter().map(|entry| entry.text).collect())
}

#[test]
fn a_watching_task_counts_what_was_there_before_it_and_follows_it_both_ways() {
    let mut world = World::of(&fetch("", CAPS));
    world.apply(Input::give(ANN, "cap", 2)).apply(Input::click(ANN, "ask"));
    assert_eq!(world.hud(ANN)[0], "Pick 2/3");
    assert_eq!(world.apply(Input::take(ANN, "cap", 5)).hud(ANN)[0], "Pick 0/3");
    assert_eq!(world.apply(Input::give(BOB, "cap", 9)).hud(ANN)[0], "Pick 3/3");
}

#[test]
fn a_task_that_is_done_stays_done_unless_it_reopens() {
    for (fields, left) in [("", "Pick 3/3"), ("reopens: true", "Pick 2/3")] {
        let mut world = asked("", &format!("{CAPS}, {fields}"));
        assert_eq!(world.apply(Input::give(ANN, "cap", 3)).apply(Input::take(ANN, "cap", 1)).hud(ANN)[0], left);
    }
}

#[test]
fn any_condition_can_be_watched_and_some_show_a_count() {
    for (condition, shown) in [
        (r#"Expression("count >= 50")"#, "Pick 20/50"),
        (r#"Expression("count > 20")"#, "Pick 20/21"),
        (r#"All([Expression("count == 20"), HasTag("vip")])"#, "Pick 1/2"),
        (r#"Expression("count == 21")"#, "Pick 0/1"),
    ] {
        assert_eq!(asked("", &format!("watches: {condition}")).apply(Input::set("count", 20)).hud(ANN)[0], shown);
    }
}

#[test]
fn a_task_points_at_its_landmarks_until_it_is_done() {
    let markers = |world: &World| {
        Vec::from_iter(
            world.0.hud(ANN)[0].counters[0].markers.iter().map(|it| format!("{} {} {:?}", it.kind, it.id, it.position)),
        )
    };
    let mut world = asked("", CAPS);
    assert_eq!(markers(&world), ["object patch [1.0, 2.0, 3.0]", "character maren [4.0, 0.0, 0.0]"]);
    assert_eq!(markers(world.apply(Input::give(ANN, "cap", 3))), [""; 0]);
}

#[test]
fn the_journal_keeps_its_entries_and_its_time_through_a_save() {
    let mut world = asked("", CAPS);
    assert!(world.log().contains(&"journal of fetch: She wants three.".into()));
    assert_eq!(world.wait(15.0).reopen(&fetch("", CAPS)), [""; 0]);
    assert_eq!(world.0.journal(ANN)[0].time_left, Some(Time::from_millis(45_000)));
    finish(&mut world).reopen(&fetch("", CAPS));
    assert_eq!(page(&world), ("succeeded", vec!["She wants three.", "She ate."]));
}

#[test]
fn a_failed_quest_runs_its_effects_and_starts_again_only_if_it_repeats() {
    for (fields, then) in [("", "failed"), ("repeatable: true,", "active")] {
        let fields = format!("{fields} on_fail: [{MISS}],");
        let mut world = asked(&fields, CAPS);
        assert_eq!(world.apply(Input::click(ANN, "botch")).reopen(&fetch(&fields, CAPS)), [""; 0]);
        assert_eq!((page(&world).0, world.number("misses"), world.hud(ANN).len()), ("failed", 1, 0));
        assert_eq!(page(world.apply(Input::click(ANN, "ask"))).0, then);
    }
}

#[test]
fn a_repeated_quest_counts_its_successes_and_begins_its_journal_anew() {
    let mut world = asked("repeatable: true,", CAPS);
    finish(&mut world).apply(Input::click(ANN, "ask"));
    assert_eq!(page(&world), ("active", vec!["She wants three."]));
    assert_eq!(finish(&mut world).0.journal(ANN)[0].completions, 2);
}

#[test]
fn only_a_quest_that_allows_it_is_abandoned_and_it_can_then_be_taken_again() {
    assert_eq!(asked("", CAPS).refusal(Input::abandon("fetch")), "`fetch` cannot be abandoned");
    let mut world = asked(&format!("can_be_abandoned: true, on_abandon: [{COUNT}],"), CAPS);
    assert!(world.apply(Input::abandon("fetch")).log().contains(&"quest fetch abandoned".into()));
    assert_eq!((page(&world).0, world.count()), ("abandoned", 1));
    assert_eq!(page(world.apply(Input::click(ANN, "ask"))).0, "active");
}

#[test]
fn a_host_gives_and_takes_items_and_tags() {
    let mut world = World::of(&fetch("", CAPS));
    world.apply(Input::give(ANN, "cap", 2)).apply(Input::add_tag("vip").by(ANN));
    let carried = &world.0.inventory(ANN)[0];
    assert_eq!(
        (carried.name, carried.description, carried.icon, carried.count),
        ("Glowcap", "It glows.", Some("cap.png"), 2)
    );
    assert_eq!([ANN, BOB].map(|player| world.0.has_tag("vip", Some(player))), [Some(true), Some(false)]);
    world.apply(Input::take(ANN, "cap", 2)).apply(Input::remove_tag("vip").by(ANN));
    assert_eq!((world.0.inventory(ANN).len(), world.0.has_tag("vip", Some(ANN))), (0, Some(false)));
    assert!(world.refusal(Input::give(ANN, "cep", 1)).contains("cap"));
}
