//! Walks that take time, and what players can do part-way through a timer or a line.

use throughline_prove::Verdict;

use crate::rules::{buttons, exit_if, game};
use crate::{proof, said, trace, winning_play};

/// A lever opens a door 36 m away for a while. Beyond it is the exit.
fn corridor(seconds: f32, fields: &str) -> Verdict {
    let level = format!(
        r#"rooms: [(id: "hall", size: (40, 3, 4)), (id: "yard", position: (26, 0, 0), size: (12, 3, 4))],
        doors: [(id: "gate", from: "hall", to: "yard", position: (20, 0, 0), locked: true)], spawn_points: [(id: "in", position: (-17, 0, 0))],
        objects: [(id: "lever", position: (-17, 1, 1), interactions: [(id: "pull", on: Click, {fields} who: DoorLocked("gate"),
                effects: [UnlockDoor("gate"), After(delay: {seconds}, effects: [LockDoor("gate")])])]),
            (id: "exit", position: (30, 1, 0), interactions: [(id: "leave", on: Click, effects: [EndGame("end")])])]"#
    );
    proof(&game("", &level, &[])).verdict
}

#[test]
fn a_door_can_be_passed_only_if_it_is_open_for_as_long_as_the_walk_takes() {
    assert!(said(&corridor(2.0, "")).starts_with("stuck: from the start"));
    assert_eq!(winning_play(&corridor(12.0, "")), ["click lever", "click exit"]);
    assert_eq!(trace(&corridor(12.0, "once: true,"))[0], "click lever");
}

#[test]
fn a_walk_that_is_too_close_to_tell_is_never_called_stuck_if_the_stage_can_make_it() {
    assert!(corridor(9.3, "").stuck().is_none());
}

#[test]
fn a_player_can_act_part_way_through_a_timer() {
    // The second fuse spoils the game only if it is lit late enough to outlast the first.
    let first = r#"once: true, effects: [AddTag("a"), After(delay: 10, effects: [RemoveTag("a")])]"#;
    let second = r#"once: true, who: HasTag("a"), effects: [After(delay: 5, effects: [If(condition: Not(HasTag("a")), then: [AddTag("b")])])]"#;
    let level = buttons(&[("first", first), ("second", second), ("exit", &exit_if("not has_tag(b)"))]);
    let verdict = proof(&game("", &level, &[])).verdict;
    let trace = trace(&verdict);
    assert!(trace[1].starts_with("wait 5") && [trace[0], trace[2]] == ["click first", "click second"], "{trace:?}");
}

#[test]
fn a_player_can_walk_off_in_the_middle_of_a_line_unless_the_conversation_is_locked() {
    let verdict = |mode| {
        let talk = format!(
            r#"Dialogue(id: "d", mode: {mode}, sections: [(id: "other", rows: [(is: Say(id: "hm", text: "Hm."))]), (id: "gift", rows: [
                (is: Say(id: "take", text: "Take this.")), (is: Do(AddTag("a")))])])"#
        );
        let level = buttons(&[
            ("giver", r#"once: true, effects: [Talk("gift")]"#),
            ("idler", r#"effects: [Talk("other")]"#),
            ("exit", &exit_if("has_tag(a)")),
        ]);
        proof(&game("", &level, &[&talk])).verdict
    };
    assert_eq!(trace(&verdict("Open"))[..3], ["pace on", "click giver", "click idler"]);
    assert_eq!(said(&verdict("Locked")), "proven");
}

#[test]
fn so_can_they_in_the_lines_that_a_game_begins_with() {
    let talk = r#"Dialogue(id: "d", sections: [(id: "other", rows: [(is: Say(id: "hm", text: "Hm."))]), (id: "gift", rows: [
        (is: Say(id: "take", text: "Take this.")), (is: Do(AddTag("a")))])])"#;
    let begin = r#"Flow(id: "begin", start: "s", automatic: true, states: [(id: "s", on_enter: [Talk("gift")])])"#;
    let verdict = |idler| {
        proof(&game("", &buttons(&[("idler", idler), ("exit", &exit_if("has_tag(a)"))]), &[talk, begin])).verdict
    };
    let interrupted = verdict(r#"effects: [Talk("other")]"#);
    assert!(trace(&interrupted).contains(&"click idler") && interrupted.playtest().unwrap().paced);
    assert_eq!(winning_play(&verdict("")), ["click exit"]);
}

#[test]
fn a_hold_for_a_line_may_last_any_time() {
    let verdict = |clip_fields: &str| {
        let talk = r#"Dialogue(id: "d", sections: [(id: "speech", rows: [(is: Say(id: "hail", text: "Hi."))])])"#;
        let scene = format!(
            r#"Timeline(id: "scene", duration: 1, on_end: [If(condition: Not(HasTag("b")), then: [AddTag("a")])],
                tracks: [(id: "lines", kind: Clips(clips: [(start: 0, length: 0.5, plays: Line(line: "hail", {clip_fields}))]))])"#
        );
        let bell = r#"once: true, effects: [RunTimeline(timeline: "scene"), After(delay: 30, effects: [AddTag("b")])]"#;
        proof(&game("", &buttons(&[("bell", bell), ("exit", &exit_if("has_tag(a)"))]), &[talk, &scene])).verdict
    };
    assert_eq!(said(&verdict("holds: false")), "proven");
    assert_eq!(verdict("holds: true").word(), "not proven");
}

#[test]
fn a_cutscene_that_can_be_started_again_takes_few_states() {
    let scene = r#"Timeline(id: "scene", duration: 20, on_start: [RemoveTag("a")], on_end: [AddTag("a")])"#;
    let level = buttons(&[("bell", r#"effects: [RunTimeline(timeline: "scene")]"#), ("exit", &exit_if("has_tag(a)"))]);
    let report = proof(&game("", &level, &[scene]));
    assert!(report.verdict.proven().is_some() && report.states < 20, "{} in {}", report.verdict, report.states);
}

#[test]
fn two_pads_that_send_the_player_to_each_other_hold_them_for_good() {
    let pad = |id, x, to| {
        format!(
            r#"(id: "{id}", position: ({x}, 1, 0), shape: Box(size: (2, 2, 2)), hooks: [(id: "send", on: Enter, effects: [Teleport("{to}")])])"#
        )
    };
    let level = format!(
        r#"rooms: [(id: "hall", size: (20, 3, 8))], volumes: [{}, {}], {},
        spawn_points: [(id: "in"), (id: "west", position: (-7, 0, 0), entrance: false), (id: "east", position: (7, 0, 0), entrance: false)]"#,
        pad("west_pad", -7, "east"),
        pad("east_pad", 7, "west"),
        buttons(&[("exit", &exit_if("true"))])
    );
    let verdict = proof(&game("", &level, &[])).verdict;
    assert!(said(&verdict).starts_with("stuck: after `enter"), "{verdict}");
}

#[test]
fn a_trap_that_sends_the_player_into_itself_holds_them_only_if_it_is_quicker_than_they_are() {
    let verdict = |interval: f32| {
        let level = format!(
            r#"rooms: [(id: "hall", size: (20, 3, 8))], spawn_points: [(id: "in", position: (-5, 0, 0))],
            volumes: [(id: "trap", enabled: false, position: (-5, 1, 0), shape: Box(size: (6, 2, 6)), hooks: [(id: "hit", on: Tick(interval: {interval}), effects: [Teleport("in")])])],
            objects: [(id: "switch", position: (-5, 1, 0), interactions: [(id: "on", on: Click, once: true, effects: [EnableVolume("trap")])]),
                (id: "exit", position: (8, 1, 0), interactions: [(id: "leave", on: Click, effects: [EndGame("end")])])]"#
        );
        proof(&game("", &level, &[])).verdict.word()
    };
    assert_eq!([verdict(0.2), verdict(5.0)], ["stuck", "proven"]);
}
