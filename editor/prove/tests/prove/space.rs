//! What is out of reach, what timelines move, and where things land.

use throughline_prove::Verdict;

use crate::rules::game;
use crate::{proof, said, trace};

/// A hall of 20 m by 8, which is entered at its west end.
fn hall(objects: &str, volumes: &str, assets: &[&str]) -> Verdict {
    let level = format!(
        r#"rooms: [(id: "hall", size: (20, 3, 8))], spawn_points: [(id: "in", position: (-8, 0, 0))], objects: [{objects}], volumes: [{volumes}]"#
    );
    proof(&game("", &level, assets)).verdict
}

fn exit_at(position: &str) -> String {
    format!(
        r#"(id: "exit", position: {position}, scale: (0.3, 0.3, 0.3), interactions: [(id: "leave", on: Click, effects: [EndGame("end")])])"#
    )
}

fn pit(id: &str, z: f32, width: f32) -> String {
    format!(
        r#"(id: "{id}", position: (0, 1, {z}), shape: Box(size: (1, 2, {width})), hooks: [(id: "fall", on: Enter, effects: [Teleport("in")])])"#
    )
}

fn lever(call: &str) -> String {
    format!(
        r#"(id: "lever", position: (-7, 1, 2), interactions: [(id: "pull", on: Click, once: true, effects: [RunTimeline(timeline: "go", {call})])])"#
    )
}

#[test]
fn what_is_high_up_or_off_the_map_is_out_of_reach() {
    assert_eq!(
        ["(5, 2, 0)", "(5, 9, 0)", "(5, 1, 12)"].map(|it| hall(&exit_at(it), "", &[]).word()),
        ["proven", "stuck", "stuck"]
    );
}

#[test]
fn a_narrow_gap_between_large_volumes_is_a_way_through() {
    let verdict = |gap: f32| {
        hall(&exit_at("(8, 1, 0)"), &[pit("north", -3.0, 6.0), pit("south", 3.0 + gap, 6.0)].join(", "), &[]).word()
    };
    assert_eq!([verdict(0.08), verdict(-0.08)], ["proven", "stuck"]);
}

#[test]
fn a_timeline_can_take_an_object_out_of_reach_or_deliver_it_through_a_parameter() {
    let go = r#"Timeline(id: "go", duration: 2, parameters: [(id: "to", default: Vector(5, 9, 0))], tracks: [(id: "t", kind: Property(
        target: Object("exit"), property: Position, keys: [(value: AtStart), (time: 2, value: Parameter("to"))]))])"#;
    let verdict = |from, call| hall(&[exit_at(from), lever(call)].join(", "), "", &[go]);
    assert_eq!(trace(&verdict("(5, 1, 0)", ""))[0], "click lever");
    assert_eq!(
        said(&verdict("(5, 9, 0)", r#"arguments: [(parameter: "to", value: Value(Vector(5, 1, 0)))]"#)),
        "proven"
    );
}

#[test]
fn a_volume_that_a_timeline_scales_through_its_root_can_close_the_way() {
    let verdict = |scale: f32| {
        let go = format!(
            r#"Timeline(id: "go", duration: 1, tracks: [(id: "t", kind: Property(target: Named("crack"), property: Scale,
                keys: [(value: AtStart), (time: 1, value: Vector(1, 1, {scale}))]))])"#
        );
        let objects = [exit_at("(8, 1, 0)"), lever(r#"root: "crack""#), r#"(id: "crack")"#.into()].join(", ");
        hall(&objects, &pit("pit", 0.0, 2.0).replace("position", r#"parent: "crack", position"#), &[&go])
    };
    assert_eq!(said(&verdict(2.0)), "proven");
    assert_eq!(trace(&verdict(5.0))[0], "click lever");
}

#[test]
fn a_volume_that_is_switched_on_while_it_moves_sweeps_up_whoever_is_in_its_way() {
    let verdict = |switch: &str| {
        let go = r#"Timeline(id: "go", duration: 4, tracks: [(id: "t", kind: Property(target: Object("cloud"), property: Position,
            keys: [(value: AtStart), (time: 4, value: Vector(0, 0, 12))]))])"#;
        let gas = r#"(id: "gas", parent: "cloud", enabled: false, position: (0, 1, 0), shape: Box(size: (3, 2, 3)), hooks: [(id: "choke", on: Enter, effects: [AddTag("b")])])"#;
        let exit = exit_at("(8, 1, 0)").replace("on: Click,", r#"on: Click, who: Not(HasTag("b")),"#);
        let objects =
            [exit, lever("").replace(", )])", switch), r#"(id: "cloud", position: (0, 0, -12))"#.into()].join(", ");
        hall(&objects, gas, &[go]).word()
    };
    assert_eq!(verdict(r#", then: [EnableVolume("gas")])])"#), "proven");
    assert_eq!(verdict(r#"), EnableVolume("gas")])"#), "stuck");
}

#[test]
fn a_key_can_be_lost_over_a_pit_only_if_it_can_be_thrown() {
    let verdict = |toss: &str| {
        let objects = format!(
            r#"(id: "key", position: (-6, 1, 0), scale: (0.2, 0.2, 0.2), interactions: [(id: "take", on: Grab), {toss}]),
            (id: "lock", position: (-9, 1, 1), interactions: [(id: "turn", on: Use, effects: [EndGame("end")])])"#
        );
        hall(&objects, &pit("pit", 0.0, 10.0), &[])
    };
    assert_eq!(said(&verdict("")), "proven");
    assert_eq!(trace(&verdict(r#"(id: "toss", on: Throw)"#)).last(), Some(&"throw"));
}
