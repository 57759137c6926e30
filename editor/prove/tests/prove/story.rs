//! Tasks that watch state, quests that end early or repeat, and conversations that lock, close or run out of time.

use throughline_schemas::Project;

use crate::rules::{buttons, exit_if, game};
use crate::{proof, said, trace};

const GLOWCAPS: &str = r#"items: [(id: "glowcap")], signals: [(id: "picked")]"#;
const PICK: &str = r#"once: true, effects: [GiveItem(item: "glowcap"), RaiseSignal("picked")]"#;
const WATCHES: &str = r#"watches: HasItem(item: "glowcap", count: 3)"#;

/// Maren asks for three glowcaps, which can be picked at any time.
fn fetch(task: &str, fields: &str, more: &[(&str, &str)]) -> Project {
    let quest = format!(
        r#"Quest(id: "fetch", start: "gather", automatic: false, {fields} nodes: [
            (id: "gather", tasks: [(id: "pick", {task})], transitions: [(to: "done")]),
            (id: "done", ends: Success, on_enter: [EndGame("end")])])"#
    );
    let talk = r#"Dialogue(id: "d", mode: Locked, sections: [(id: "ask", rows: [
        (is: Say(id: "l", speaker: "Maren", text: "Three glowcaps.")), (is: Do(StartQuest("fetch")))])])"#;
    let fixed = [("maren", r#"effects: [Talk("ask")]"#), ("cap_1", PICK), ("cap_2", PICK), ("cap_3", PICK)];
    game(GLOWCAPS, &buttons(&[&fixed, more].concat()), &[&quest, talk])
}

#[test]
fn a_fetch_quest_that_watches_the_inventory_is_proven_where_one_that_counts_signals_is_stuck() {
    let report = proof(&fetch(WATCHES, "", &[]));
    assert_eq!([said(&report.verdict), said(&report.parts[0].verdict)], ["proven"; 2]);
    assert_eq!(trace(&proof(&fetch(r#"signal: "picked", count: 3"#, "", &[])).verdict), ["click cap_1"]);
}

#[test]
fn spending_what_a_task_watches_for_is_stuck() {
    let eat = ("eat", r#"who: HasItem(item: "glowcap"), effects: [TakeItem(item: "glowcap")]"#);
    assert_eq!(trace(&proof(&fetch(WATCHES, "", &[eat])).verdict).last(), Some(&"click eat"));
}

#[test]
fn failing_the_quest_that_ends_the_game_is_stuck_unless_it_repeats() {
    let blunder = [("blunder", r#"effects: [FailQuest("fetch")]"#)];
    assert_eq!(trace(&proof(&fetch(WATCHES, "", &blunder)).verdict).last(), Some(&"click blunder"));
    assert_eq!(said(&proof(&fetch(WATCHES, "repeatable: true,", &blunder)).verdict), "proven");
}

#[test]
fn abandoning_is_tried_and_is_stuck_where_it_loses_something() {
    assert_eq!(said(&proof(&fetch(WATCHES, "can_be_abandoned: true,", &[])).verdict), "proven");
    let forfeits = r#"can_be_abandoned: true, on_abandon: [TakeItem(item: "glowcap")],"#;
    assert_eq!(trace(&proof(&fetch(WATCHES, forfeits, &[])).verdict).last(), Some(&"abandon fetch"));
}

/// A guard who speaks once. Only the first choice lets the player out.
fn guard(mode: &str, other_choice: &str) -> Project {
    let talk = format!(
        r#"Dialogue(id: "d", mode: {mode}, sections: [(id: "halt", rows: [
            (is: Choice(id: "friend", text: "A friend")), (indent: 1, is: Do(AddTag("a"))), {other_choice}])])"#
    );
    game(
        "",
        &buttons(&[("guard", r#"once: true, effects: [Talk("halt")]"#), ("exit", &exit_if("has_tag(a)"))]),
        &[&talk],
    )
}

#[test]
fn closing_a_conversation_is_tried_only_where_it_is_closable() {
    assert_eq!(said(&proof(&guard("Locked", "")).verdict), "proven");
    assert_eq!(trace(&proof(&guard("Closable", "")).verdict), ["click guard", "end_talk"]);
}

#[test]
fn a_timed_choice_can_be_made_and_what_falls_due_before_it_happens_first() {
    let talk = r#"Dialogue(id: "d", mode: Locked, sections: [(id: "halt", rows: [
        (is: Do(After(delay: 3, effects: [AddTag("b")]))), (is: Choice(id: "hush", text: "…", timeout: TIME)),
        (indent: 1, is: Do(If(condition: Not(HasTag("b")), then: [AddTag("a")])))])])"#;
    let level = buttons(&[("guard", r#"once: true, effects: [Talk("halt")]"#), ("exit", &exit_if("has_tag(a)"))]);
    let verdict = |time| said(&proof(&game("", &level, &[&talk.replace("TIME", time)])).verdict);
    assert_eq!(verdict("2"), "proven");
    assert!(verdict("4").starts_with("stuck: after `wait`"), "{}", verdict("4"));
}

#[test]
fn a_locked_conversation_with_no_way_out_holds_the_player_for_good() {
    let talk = |mode| {
        format!(
            r#"Dialogue(id: "d", mode: {mode}, sections: [(id: "again", rows: [
                (is: Choice(id: "more", text: "Go on")), (indent: 1, is: Jump(Section("again")))])])"#
        )
    };
    let level = buttons(&[("bore", r#"effects: [Talk("again")]"#), ("exit", &exit_if("true"))]);
    assert_eq!(said(&proof(&game("", &level, &[&talk("Open")])).verdict), "proven");
    assert_eq!(trace(&proof(&game("", &level, &[&talk("Locked")])).verdict), ["click bore"]);
}

#[test]
fn an_item_counts_as_obtainable_only_if_it_is_declared_that_the_game_gives_it() {
    let level = buttons(&[("exit", r#"who: HasItem(item: "pass", count: 2), effects: [EndGame("end")]"#)]);
    let verdict = |fields| said(&proof(&game(&format!(r#"items: [(id: "pass", {fields})]"#), &level, &[])).verdict);
    assert_eq!(verdict("set_by_game: true"), "proven, only if the game sets `pass` for `exit`");
    assert!(verdict("").starts_with("stuck: from the start"));
}

#[test]
fn a_failure_that_can_be_tried_again_is_no_ending() {
    let race = r#"Quest(id: "race", start: "run", automatic: false, repeatable: true, nodes: [
        (id: "run", tasks: [(id: "t", watches: HasTag("a"))], transitions: [(to: "won"), (to: "late", after: 10, interrupt: true)]),
        (id: "won", ends: Success, on_enter: [EndGame("end")]), (id: "late", ends: Failure, on_enter: [RemoveObject("bell")])])"#;
    let level = buttons(&[("giver", r#"effects: [StartQuest("race")]"#), ("bell", r#"effects: [AddTag("a")]"#)]);
    assert_eq!(trace(&proof(&game("", &level, &[race])).verdict), ["click giver", "wait 10"]);
}

#[test]
fn a_quest_that_starts_itself_again_counts_as_finished() {
    let daily = r#"Quest(id: "daily", start: "open", repeatable: true, nodes: [(id: "open", transitions: [(to: "done", guard: HasTag("a"))]),
        (id: "done", ends: Success, on_enter: [RemoveTag("a"), StartQuest("daily")])])"#;
    let verdict = |tag| {
        let level = buttons(&[("bell", &format!(r#"effects: [AddTag("{tag}")]"#)), ("exit", &exit_if("true"))]);
        proof(&game("", &level, &[daily])).parts[0].verdict.word()
    };
    assert_eq!([verdict("a"), verdict("b")], ["proven", "stuck"]);
}
