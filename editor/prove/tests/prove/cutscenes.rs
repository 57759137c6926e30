//! Cutscenes: what they wait for, and what players cannot do meanwhile.

use crate::rules::{buttons, exit_if, game};
use crate::{proof, said, trace};

const SCENE: &str = r#"Timeline(id: "scene", duration: 3, takes_control: true, on_end: [AddTag("b")], tracks: [(id: "lines", kind: Clips(clips: [
    (start: 0, length: 1, plays: Line(line: "hail")), (start: 1, length: 1, plays: Conversation(section: "meeting", after: "hail"))]))])"#;

fn meeting(refusal: &str) -> String {
    format!(
        r#"Dialogue(id: "talk", sections: [(id: "meeting", rows: [(is: Say(id: "hail", text: "Hail, and well met upon this road.")),
            (is: Choice(id: "yes", text: "Yes")), (indent: 1, is: Do(AddTag("a"))), (is: Choice(id: "no", text: "No")), {refusal}])])"#
    )
}

#[test]
fn a_choice_within_a_cutscene_is_tried_every_way() {
    let level = buttons(&[
        ("bell", r#"who: Not(HasTag("b")), effects: [RunTimeline(timeline: "scene")]"#),
        ("exit", &exit_if("has_tag(a) and has_tag(b)")),
    ]);
    let verdict = proof(&game("", &level, &[SCENE, &meeting("")])).verdict;
    assert!(trace(&verdict).contains(&"choose 2"), "{verdict}");

    let report = proof(&game("", &level, &[SCENE, &meeting(r#"(indent: 1, is: Do(AddTag("a")))"#)]));
    assert!(said(&report.verdict) == "proven" && report.unreachable.is_empty(), "{report:?}");
}

#[test]
fn a_player_who_has_no_control_cannot_use_what_is_open_only_meanwhile() {
    let level = buttons(&[("bell", r#"effects: [RunTimeline(timeline: "scene")]"#), ("exit", &exit_if("has_tag(a)"))]);
    let verdict = |takes_control: bool| {
        let scene = format!(
            r#"Timeline(id: "scene", duration: 3, cooldown: (min: 3, max: 3), takes_control: {takes_control}, on_start: [AddTag("a")], on_end: [RemoveTag("a")])"#
        );
        proof(&game("", &level, &[&scene])).verdict
    };
    assert_eq!(said(&verdict(false)), "proven");
    assert!(verdict(true).stuck().is_some());
}

#[test]
fn a_script_goes_on_when_its_timeline_is_over() {
    let level = buttons(&[("bell", r#"effects: [Talk("meeting")]"#), ("exit", &exit_if("has_tag(a)"))]);
    let talk = r#"Dialogue(id: "talk", mode: Locked, sections: [(id: "meeting", rows: [
        (is: Play(id: "play", timeline: "scene")), (is: Do(If(condition: HasTag("b"), then: [AddTag("a")])))])])"#;
    let scene = r#"Timeline(id: "scene", duration: 3, on_end: [AddTag("b")])"#;
    assert_eq!(said(&proof(&game("", &level, &[talk, scene])).verdict), "proven");
}

#[test]
fn a_clip_that_is_cut_short_stops_its_own_gate_and_no_other() {
    let gate = |root: &str, x: i32| {
        format!(
            r#"(id: "{root}", position: ({x}, 0, 0)),
            (id: "{root}_gate", parent: "{root}", name: "gate", look: Box, solid: true, position: (0, 6, 0), scale: (12, 3, 0.3))"#
        )
    };
    let level = format!(
        r#"rooms: [(id: "room", size: (12, 3, 10))], spawn_points: [(id: "start", position: (0, 0, 3.5))], objects: [{}, {},
        (id: "bell", position: (1, 1, 4), interactions: [(id: "press", on: Click, once: true, effects: [RunTimeline(timeline: "scene")])]),
        (id: "exit", position: (0, 1, -4.5), interactions: [(id: "press", on: Click, {})])]"#,
        gate("near", 0),
        gate("far", 40),
        exit_if("has_tag(b)")
    );
    let falls = r#"Timeline(id: "falls", duration: 2, tracks: [(id: "t", kind: Property(target: Named("gate"), property: Position,
        keys: [(value: AtStart), (value: Vector(0, 1.5, 0))]))])"#;
    let verdict = |clips: &[(f64, &str)]| {
        let clip = |(length, root): &(f64, &str)| {
            format!(r#"(start: 0, length: {length}, plays: Timeline(timeline: "falls", root: "{root}"))"#)
        };
        let scene = format!(
            r#"Timeline(id: "scene", duration: 3, takes_control: true, on_end: [AddTag("b")], tracks: [(id: "c", kind: Clips(clips: [{}]))])"#,
            Vec::from_iter(clips.iter().map(clip)).join(", ")
        );
        said(&proof(&game("", &level, &[&scene, falls])).verdict)
    };
    assert_eq!(verdict(&[(2.0, "far")]), "proven");
    assert!(verdict(&[(2.0, "near")]).starts_with("stuck"));
    assert!(verdict(&[(1.9, "near")]).starts_with("not proven"));
    assert_ne!(verdict(&[(2.0, "near"), (0.5, "far")]), "proven");
}
