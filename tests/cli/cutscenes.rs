//! Cutscenes in `play` and `check`.

use super::{Desk, assert_has};

const SCENE: &str = r#"Timeline(id: "scene", duration: 4, takes_control: true, on_end: [AddTag("seen")], tracks: [
    (id: "lines", kind: Clips(clips: [(start: 0, length: 2, plays: Line(line: "hail")),
        (start: 2, length: 1, plays: Conversation(section: "meeting", after: "hail"))]))])"#;

fn desk() -> Desk {
    let desk = Desk::with_game();
    desk.write("game/scene.ron", SCENE);
    desk.write("game/tags.ron", r#"Declarations(id: "tags", tags: [(id: "seen")])"#);
    desk.write(
        "game/talk.ron",
        r#"Dialogue(id: "talk", sections: [(id: "meeting", rows: [(is: Say(id: "hail", speaker: "Ada", text: "Hail.")),
            (is: Choice(id: "yes", text: "Yes")), (is: Choice(id: "no", text: "No"))])])"#,
    );
    desk
}

/// The names of the events that each command gave.
fn events(desk: &Desk, commands: &str) -> Vec<String> {
    let outputs = desk.played("", commands);
    let names = Vec::from_iter(outputs.iter().map(|output| output["event"].as_str().unwrap()));
    names.split(|name| *name == "ready").map(|names| names.join(" ")).collect()
}

#[test]
fn a_skip_stops_at_a_choice_and_gives_control_back_at_the_end() {
    let events = events(&desk(), "run scene\nskip scene\nchoose 1\nskip scene\nskip scene\n");
    assert_has(&events[0], "control");
    assert!(events[1].contains("choices") && !events[1].contains("timeline_ended"), "{events:?}");
    let rest = events[2..4].join(" ");
    assert!(["timeline_ended", "tag", "control"].iter().all(|name| rest.contains(name)), "{events:?}");
    assert_eq!(events[4], "error");
}

#[test]
fn a_paused_run_waits_and_a_seek_moves_it() {
    let events = events(&desk(), "run scene\npause scene\nwait 9\nresume scene\nseek scene 1.5\nwait 0.5\n");
    assert_eq!(events[1..5], ["playhead", "", "playhead", "playhead"]);
    assert_has(&events[5], "choices");
}

#[test]
fn check_warns_of_a_line_that_is_cut_off() {
    let desk = desk();
    desk.edit(
        "game/scene.ron",
        r#"length: 2, plays: Line(line: "hail")"#,
        r#"length: 0.2, plays: Line(line: "hail", holds: false)"#,
    );
    assert_has(&desk.run(0, "check game").out, "line-overruns");
}
