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
    let level =
        buttons(&[("bell", r#"effects: [RunTimeline(timeline: "scene")]"#), ("exit", &exit_if("has_tag(a)"))]);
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
