//! Instances of prefabs: their own state, their arguments and overrides, spawned copies, and saves.

use throughline_runtime::{Input, Project, Value};
use throughline_schemas::rename::rename;
use throughline_schemas::site::Site;

use crate::world::*;

const CHEST: &str = r#"Prefab(id: "chest", parameters: [(id: "worth", default: Int(1)), (id: "what", default: Words("coins"))], variables: [(id: "is_open", holds: Bool())],
    objects: [(id: "lid", position: (0, 1, 0), reach: 50, interactions: [(id: "open", on: Click, once: true, prompt: "Take the {what}", effects: [
        SetVariable(variable: "is_open", to: "true"), SetVariable(variable: "count", to: "count + worth")])]),
        (id: "fuse", parent: "lid", reach: 50, interactions: [(id: "light", on: Click, effects: [RemoveObject("self")])])])"#;
const VAULT: &str = r#"Prefab(id: "vault", parameters: [(id: "gold", default: Int(50))], objects: [
    (id: "inner", position: (0, 0, 2), look: Prefab(prefab: "chest", arguments: [(parameter: "worth", value: Expression("gold * 2"))]))])"#;
const HALL: &str = r#"objects: [
    (id: "plain", position: (3, 0, 0), look: Prefab(prefab: "chest")),
    (id: "rich", look: Prefab(prefab: "chest", arguments: [(parameter: "worth", value: Int(10))],
        overrides: [(part: Object("lid"), set: Position(0, 5, 0))])),
    (id: "bank", position: (7, 0, 0), look: Prefab(prefab: "vault")),
    (id: "nest", position: (0, 0, 9), look: Prefab(prefab: "chest", copies: 2)),
    (id: "wand", reach: 50, interactions: [(id: "wave", on: Click, effects: [SpawnPrefab(spawner: "nest")])])]"#;

fn hall(chest: &str) -> Project {
    project(HALL, &[chest, VAULT])
}

fn is_open(world: &World, chest: &str) -> bool {
    world.0.variable(&format!("{chest}/is_open"), None) == Some(&Value::Bool(true))
}

#[test]
fn each_instance_has_its_own_variables_arguments_and_overrides() {
    let mut world = World::of(&hall(CHEST));
    assert_eq!(world.0.prompts(ANN, "rich/lid")[0].text, "Take the coins");
    world.apply(Input::click(ANN, "rich/lid"));
    assert_eq!((world.count(), is_open(&world, "rich"), is_open(&world, "plain")), (10, true, false));
    assert_eq!(world.apply(Input::click(ANN, "plain/lid")).apply(Input::click(ANN, "bank/inner/lid")).count(), 111);
    let places = ["plain/lid", "rich/fuse", "bank/inner/lid"].map(|it| world.0.world_position(it).unwrap());
    assert_eq!(places, [[3.0, 1.0, 0.0], [0.0, 5.0, 0.0], [7.0, 1.0, 2.0]]);
}

#[test]
fn a_spawned_copy_is_whole_and_new_and_no_more_are_made_than_its_spawner_allows() {
    let mut world = World::of(&hall(CHEST));
    world.refusal(Input::click(ANN, "nest/1/lid"));
    let spawned = |world: &mut World| {
        Vec::from_iter(world.apply(Input::click(ANN, "wand")).log().into_iter().filter(|it| it.ends_with("spawned")))
    };
    assert_eq!([(); 3].map(|()| spawned(&mut world)), [vec!["nest/1 spawned"], vec!["nest/2 spawned"], vec![]]);

    world.apply(Input::click(ANN, "nest/1/lid")).apply(Input::click(ANN, "nest/2/lid"));
    assert_eq!(world.reopen(&hall(CHEST)), [""; 0]);
    world.apply(Input::click(ANN, "nest/1/fuse"));
    assert_eq!(spawned(&mut world), ["nest/1 spawned"]);
    assert_eq!([is_open(&world, "nest/1"), is_open(&world, "nest/2")], [false, true]);
    assert_eq!(world.apply(Input::click(ANN, "nest/1/lid")).count(), 3);
}

#[test]
fn a_save_that_was_made_before_a_prefab_was_edited_restores() {
    let mut world = World::of(&hall(CHEST));
    world.apply(Input::click(ANN, "rich/lid")).apply(Input::click(ANN, "plain/fuse"));

    let grown = CHEST
        .replace(r#"objects: ["#, r#"objects: [(id: "hinge"), "#)
        .replace("variables: [", r#"variables: [(id: "rust", holds: Int(default: 3)), "#);
    let mut edited = hall(&grown);
    let chest = Site::of(&"0.ron".into());
    rename(&mut edited, &chest.item("objects", 1), "cover").unwrap();
    rename(&mut edited, &chest.item("variables", 1), "is_ajar").unwrap();
    assert_eq!(world.reopen(&edited), [""; 0]);

    let variables = ["rich/is_ajar", "bank/inner/is_ajar", "rich/rust"].map(|it| world.0.variable(it, None).cloned());
    assert_eq!(variables, [true.into(), false.into(), Value::Int(3)].map(Some));
    assert_eq!([world.0.is_shown("plain/hinge"), world.0.is_shown("rich/hinge")], [Some(false), Some(true)]);
    assert_eq!(world.0.world_position("rich/cover"), Some([0.0, 5.0, 0.0]), "the override follows the new id");
    _ = world.0.apply(Input::click(ANN, "rich/cover"));
    assert_eq!(world.count(), 10, "what happens once has happened");
}

#[test]
fn what_a_prefab_no_longer_has_is_named_as_lost() {
    let mut world = World::of(&hall(CHEST));
    world.apply(Input::click(ANN, "plain/lid"));
    let bare = r#"Prefab(id: "chest", parameters: [(id: "worth", default: Int(1))], objects: [(id: "lid")])"#;
    let lost = world.reopen(&hall(bare));
    assert!(lost.iter().any(|it| it.contains("plain/is_open")), "{lost:?}");
}

#[test]
fn a_prefab_within_itself_and_a_wrong_argument_are_errors() {
    let looped = r#"Prefab(id: "chest", objects: [(id: "again", look: Prefab(prefab: "chest"))])"#;
    let placed =
        |arguments| format!(r#"objects: [(id: "c", look: Prefab(prefab: "chest", arguments: [{arguments}]))]"#);
    assert!(error(&placed(""), &[&CHEST.replace("{what}", "{is_open}")]).contains("only a parameter"));
    assert!(error(&placed(""), &[looped]).contains("within itself"));
    assert!(
        error(&placed(r#"(parameter: "worth", value: Bool(true))"#), &[CHEST]).contains("a whole number is needed")
    );
}
