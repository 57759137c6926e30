//! Games of several levels.

use throughline_runtime::Program;
use throughline_schemas::Project;
use throughline_schemas::content::Playtest;
use throughline_stage::run_playtest;

use crate::{proof, said, trace};

const WAY: &str = r#"Prefab(id: "way", parameters: [(id: "to", default: SpawnPoint("")), (id: "opens_if", default: Condition(All([])))],
    objects: [(id: "gate", position: (0, 1, 0), interactions: [(id: "go", on: Click, conditions: [Meets(rule_set: "opens_if")], effects: [Teleport("to")])])])"#;
const PICKUP: &str = r#"Prefab(id: "pickup", parameters: [(id: "item", default: Item(""))],
    objects: [(id: "token", position: (0, 1, 0), interactions: [(id: "take", on: Click, effects: [GiveItem(item: "item"), RemoveObject("self")])])])"#;
const THERE_AND_BACK: &str = r#"Playtest(id: "there_and_back", steps: [
    Do("click rope/token"), Do("click lamp"), Do("click to_mine/gate"), Expect(InLevel("mine")),
    Do("grab crate"), Do("goto plate"), Do("release"), Do("click to_cave/gate"), Expect(InLevel("cave")),
    Do("click gem/token"), Do("click climb/gate"), Expect(ObjectIn(object: "crate", volume: "plate")),
    Do("click to_village/gate"), Expect(All([InLevel("village"), HasTag("lit"), Not(IsShown("rope"))])),
    Do("click altar"), ExpectOutput(says: "ending home")])"#;

/// The way out of the cave takes the rope, which lies in the village.
fn game(to_cave_needs: &str) -> Project {
    let way = |id, x, to, needs: &str| {
        let arguments = format!(
            r#"(parameter: "to", value: SpawnPoint("{to}")), (parameter: "opens_if", value: Condition(All([{needs}])))"#
        );
        format!(r#"(id: "{id}", position: ({x}, 0, -3), look: Prefab(prefab: "way", arguments: [{arguments}]))"#)
    };
    let pickup = |item| {
        format!(
            r#"(id: "{item}", position: (2, 0, 2), look: Prefab(prefab: "pickup", arguments: [(parameter: "item", value: Item("{item}"))]))"#
        )
    };
    let level = |id, objects: &[String], volumes| {
        let objects = objects.join(", ");
        format!(
            r#"Level(id: "{id}", rooms: [(id: "{id}_room")], spawn_points: [(id: "in_{id}", position: (0, 0, 3))], objects: [{objects}], volumes: [{volumes}])"#
        )
    };
    let shrine = r#"(id: "lamp", position: (-3, 1, 2), interactions: [(id: "light", on: Click, effects: [AddTag("lit")])]),
        (id: "altar", position: (3, 1, 0), interactions: [(id: "offer", on: Click, conditions: [HasItem(item: "gem"), HasTag("lit")], effects: [EndGame("home")])])"#;
    let mine = [
        way("to_village", -2, "in_village", ""),
        way("to_cave", 2, "in_cave", &format!(r#"Occupied("plate"), {to_cave_needs}"#)),
        r#"(id: "crate", position: (3, 0.5, 2), look: Box, interactions: [(id: "lift", on: Grab)])"#.into(),
    ];
    let plate = r#"(id: "plate", position: (-2.5, 0.8, 1), shape: Box(size: (1.6, 1.8, 1.6)), notices: ())"#;
    Project::load([
        ("project.ron", r#"Project(format: 2, start_level: "village")"#.into()),
        ("all.ron", r#"Declarations(id: "all", tags: [(id: "lit")], items: [(id: "rope"), (id: "gem")], endings: [(id: "home")])"#.into()),
        ("way.ron", WAY.into()),
        ("pickup.ron", PICKUP.into()),
        ("playtest.ron", THERE_AND_BACK.into()),
        ("village.ron", level("village", &[way("to_mine", 0, "in_mine", ""), pickup("rope"), shrine.into()], "")),
        ("mine.ron", level("mine", &mine, plate)),
        ("cave.ron", level("cave", &[way("climb", 0, "in_mine", r#"HasItem(item: "rope")"#), pickup("gem")], "")),
    ])
}

#[test]
fn a_playtest_crosses_three_levels_and_comes_back_to_find_things_as_they_were_left() {
    let project = game("");
    let (program, (site, playtest)) = (Program::compile(&project).unwrap(), project.all::<Playtest>().next().unwrap());
    let failure = run_playtest(&project, &program, &Default::default(), &site, playtest).failure;
    assert!(failure.is_none(), "{failure:?}");
}

#[test]
fn a_game_that_can_be_won_only_across_three_levels_and_back_is_proven() {
    let report = proof(&game(r#"HasItem(item: "rope")"#));
    assert_eq!(said(&report.verdict), "proven");
    assert_eq!((report.unreachable, report.undecided), (vec![], vec![]));
}

#[test]
fn leaving_in_one_level_what_is_needed_in_another_is_found_and_replays() {
    let verdict = proof(&game("")).verdict;
    assert!(said(&verdict).starts_with("stuck"), "{}", said(&verdict));
    let trace = trace(&verdict);
    assert_eq!([trace[0], trace[trace.len() - 1]], ["click to_mine/gate", "click to_cave/gate"], "{trace:?}");
    assert!(!trace.contains(&"click rope/token"), "{trace:?}");
}
