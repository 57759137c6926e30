//! The samples are proven, and each kind of soft-lock that is planted in them is found and replays.

use crate::{edited, proof, said, trace};

/// `locked-out`, mended as its notes say.
const MENDED: (&str, &str) = (
    r#"once: true, conditions: [ Holding("brass_key"),"#,
    r#"once: true, conditions: [ Holding("brass_key"), Not(DoorLocked("cellar_door")),"#,
);
/// In `contract` dawn ends every game, however it goes.
const NO_DAWN: (&str, &str) = (r#"( to: "dismissed", after: 120.0, interrupt: true, ),"#, "");

fn assert_proven(sample: &str, edits: &[(&str, &str)]) {
    let report = proof(&edited(sample, edits));
    assert_eq!(said(&report.verdict), "proven");
    for part in &report.parts {
        assert_eq!(said(&part.verdict), "proven", "{}", part.content.name);
    }
    assert_eq!((report.unreachable, report.undecided), (vec![], vec![]));
}

#[track_caller]
fn assert_stuck(sample: &str, edits: &[(&str, &str)], reason: &str, last_commands: &[&str]) {
    let verdict = proof(&edited(sample, edits)).verdict;
    assert_eq!(said(&verdict), format!("stuck: {reason}"));
    let trace = trace(&verdict);
    assert!(trace.ends_with(last_commands) && trace.is_empty() == last_commands.is_empty(), "{trace:?}");
}

#[test]
fn manor_is_proven() {
    assert_proven("manor", &[]);
}

#[test]
fn the_smaller_samples_are_proven() {
    for sample in ["contract", "arena", "casefile", "quarry"] {
        assert_proven(sample, &[]);
    }
}

#[test]
fn locked_out_is_proven_once_it_is_mended_in_either_way_that_its_notes_give() {
    assert_proven("locked-out", &[MENDED]);
    assert_proven("locked-out", &[(r#"AddTag("key_snapped"),"#, "")]);
}

#[test]
fn a_key_used_up_elsewhere() {
    let verdict = proof(&edited("locked-out", &[])).verdict;
    assert_eq!(said(&verdict), "stuck: after `use brass_key on shed_lock`, nothing opens `cellar_door`");
    assert_eq!(trace(&verdict), ["grab brass_key", "use shed_lock"]);
}

#[test]
fn a_key_behind_its_own_door() {
    let moved = ("position: (-2.5, 0.85, 2.0)", "position: (0.0, 0.85, -7.0)");
    assert_stuck("locked-out", &[MENDED, moved], "from the start, nothing opens `cellar_door`", &[]);
}

#[test]
fn a_once_only_trigger_spent_before_its_task_is_active() {
    let early = (r#"who: HasItem( item: "fuse", ),"#, "once: true,");
    assert_stuck(
        "locked-out",
        &[MENDED, early],
        "after `click fuse_box`, nothing takes `power_cut` to `done`",
        &["click fuse_box"],
    );
}

#[test]
fn a_one_way_drop() {
    let drop = r#"volumes: [(id: "ledge", position: (5.0, 1.0, 0.0), shape: Box(size: (0.1, 2.0, 8.0)),
        hooks: [(id: "fall", on: Enter, effects: [LockDoor("back_door")])])], objects: ["#;
    let verdict = proof(&edited("locked-out", &[MENDED, ("objects: [", drop)])).verdict;
    assert_eq!(said(&verdict), "stuck: after `enter ledge`, nothing opens `cellar_door`");
    assert_eq!(trace(&verdict).len(), 1);
}

#[test]
fn a_missed_deadline() {
    let limbo =
        (r#"ends: Failure, journal: "Dawn came first.", on_enter: [ EndGame("dismissed"), Talk("dawn"), ],"#, "");
    let verdict = proof(&edited("contract", &[limbo])).verdict;
    assert!(said(&verdict).starts_with("stuck: after `wait`"), "{}", said(&verdict));
    assert_eq!(trace(&verdict).last(), Some(&"wait 120"));
}

#[test]
fn a_choice_that_closes_the_only_path() {
    let rude =
        (r#"text: "That is a question.")),"#, r#"text: "Out.")), (indent: 1, is: Do(AddTag("door_lamp_lit"))),"#);
    assert_stuck(
        "contract",
        &[rude],
        r#"after `choose "What is the pay?"`, nothing opens `office_door`"#,
        &["choose 1"],
    );
}

#[test]
fn a_gap_between_ending_conditions() {
    let edits = [
        NO_DAWN,
        (r#"guard: HasTag("knows_too_much"),"#, r#"guard: Expression("false"),"#),
        (
            r#"to: "promoted", guard: Expression("evilness >= 3"), ), ( to: "paid","#,
            r#"to: "promoted", guard: Expression("evilness > 3"), ), ( to: "paid", guard: Expression("evilness < 3"),"#,
        ),
    ];
    let verdict = proof(&edited("contract", &edits)).verdict;
    assert_eq!(said(&verdict), "stuck: after `throw vase`, nothing takes `night_shift` to `paid`");
}

#[test]
fn an_item_that_a_side_task_takes() {
    let thief = (r#"RaiseSignal("cat_freed"),"#, r#"RaiseSignal("cat_freed"), TakeItem(item: "fuse"),"#);
    assert_stuck("locked-out", &[MENDED, thief], "after `click cat`, nothing raises `fuse_fitted`", &["click cat"]);
}

#[test]
fn a_volume_over_the_only_doorway() {
    let curtain = |width| {
        format!(
            r#"volumes: [(id: "draught", position: (0.0, 1.0, -4.0), shape: Box(size: ({width}, 2.0, 0.1)),
                hooks: [(id: "blow", on: Enter, conditions: [HasItem(item: "fuse")], effects: [TakeItem(item: "fuse")])])], objects: ["#
        )
    };
    assert_stuck(
        "locked-out",
        &[MENDED, ("objects: [", &curtain(2.0))],
        "from the start, nothing raises `fuse_fitted`",
        &[],
    );
    // One that can be walked around is a trap, and no wall.
    let verdict = proof(&edited("locked-out", &[MENDED, ("objects: [", &curtain(0.3))])).verdict;
    assert_eq!(said(&verdict), "stuck: after `enter draught`, nothing raises `fuse_fitted`");
}

#[test]
fn a_bad_roll_with_no_second_try() {
    let luck =
        (r#"GiveItem(item: "fuse"),"#, r#"If(condition: Expression("dice(6) != 4"), then: [GiveItem(item: "fuse")]),"#);
    assert_stuck(
        "locked-out",
        &[MENDED, luck],
        "after `click toolbox`, nothing gives `fuse`",
        &["roll 4", "click toolbox"],
    );
}

#[test]
fn a_key_left_behind_a_door_that_locks() {
    let slams = (r#"RaiseSignal("fuse_found"),"#, r#"RaiseSignal("fuse_found"), LockDoor("back_door"),"#);
    let needs_key =
        (r#"who: HasItem( item: "fuse", ),"#, r#"who: All([HasItem(item: "fuse"), Holding("brass_key")]),"#);
    let verdict = proof(&edited("locked-out", &[MENDED, slams, needs_key])).verdict;
    assert_eq!(said(&verdict), "stuck: after `click toolbox`, nobody can pick up `brass_key`");
    assert!(trace(&verdict).contains(&"release"));
}

#[test]
fn evidence_that_is_lost_by_solving_another_question() {
    let edits = [
        (r#"text: "How did the light go out?","#, r#"on_solved: [LockDoor("cloakroom_door"), AddTag("burnt")],"#),
        (r#"prompt: "Search the pockets","#, r#"who: Not(HasTag("burnt")),"#),
        (r#"(id: "searched_the_coat"),"#, r#"(id: "searched_the_coat"), (id: "burnt"),"#),
    ];
    let verdict = proof(&edited("casefile", &edits)).verdict;
    assert!(said(&verdict).starts_with("stuck: after `connect"), "{}", said(&verdict));
    assert_eq!(trace(&verdict).len(), 2);
}

#[test]
fn a_map_whose_match_never_starts() {
    let edit =
        (r#"effects: [ PlaceBlocks(volume: "quarry_hill"),"#, r#"conditions: [Expression("false")], effects: ["#);
    let verdict = proof(&edited("arena", &[edit])).verdict;
    assert_eq!(said(&verdict), "stuck: after `wait`, no match of `high_ground` reaches ACTIVE");
}

#[test]
fn a_seal_left_in_a_corrupt_room() {
    // Two rooms are enough for it.
    let closed =
        (r#"UnlockDoor("library_door"), UnlockDoor("conservatory_door"), UnlockDoor("dressing_room_door"),"#, "");
    let unguarded = (r#"Not(MissionAt(mission: "the_kitchen", stage: SealHeld)),"#, "");
    let report = proof(&edited("manor", &[closed, unguarded]));
    let verdict = |mission: &str| &report.parts.iter().find(|part| *part.content.name == *mission).unwrap().verdict;
    // The way out through the pantry is still there.
    assert_eq!(said(&report.verdict), "proven");
    assert_eq!(said(verdict("the_kitchen")), "stuck: after `wait`, nobody can pick up `kitchen_seal`");
    assert_eq!(said(verdict("the_music_room")), "proven");
    assert_eq!(trace(verdict("the_library")), [""; 0]);
}
