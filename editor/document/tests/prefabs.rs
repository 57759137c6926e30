//! The library's prefabs, and the edits that must leave a game playing as it did.
#![expect(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

use throughline_check::Analysis;
use throughline_document::Draft;
use throughline_document::edits::prefab::library::{adopt, library};
use throughline_document::edits::prefab::{apply, editing_parts, make, unpack, with_parts};
use throughline_schemas::content::{Level, Object, Playtest, Prefab, SpawnPoint, Vector};
use throughline_schemas::prefab::PartSite;
use throughline_schemas::site::Site;
use throughline_schemas::text;
use throughline_stage::run_playtest;

const HOUSE: &str = r#"Level(id: "house", rooms: [(id: "hall", size: (16, 8, 12)), (id: "store", position: (0, 0, -9), size: (6, 3, 6))],
    doors: [(id: "doorway", from: "hall", to: "store", position: (0, 0, -6))], spawn_points: [(id: "start", position: (0, 0, 4))],
    volumes: [(id: "upstairs", position: (6, 5, -2), shape: Sphere(radius: 1))], objects: [
        (id: "key", position: (-6, 0, 4), look: Prefab(prefab: "pickup", arguments: [(parameter: "item", value: Item("key"))])),
        (id: "gate", position: (0, 0, -6), look: Prefab(prefab: "locked_door", arguments: [(parameter: "key", value: Item("key")), (parameter: "uses_up_key", value: Bool(true))])),
        (id: "hoard", position: (0, 0, -11), look: Prefab(prefab: "chest", arguments: [(parameter: "item", value: Item("coin")), (parameter: "count", value: Int(3))])),
        (id: "power", position: (6, 0, 4), look: Prefab(prefab: "lever", arguments: [(parameter: "when_on", value: Effects([AddTag("humming")]))])),
        (id: "hoist", position: (6, 0, -2), rotation: (0, 90, 0), look: Prefab(prefab: "lift", arguments: [(parameter: "runs_if", value: Condition(Expression("power.is_on")))])),
        (id: "plate", position: (-4, 0, 0), look: Prefab(prefab: "pressure_plate")),
        (id: "flag", position: (3, 0, 0), look: Prefab(prefab: "checkpoint")),
        (id: "out", position: (-6, 0, -4), look: Prefab(prefab: "level_exit", arguments: [(parameter: "to", value: SpawnPoint("path")),
            (parameter: "opens_if", value: Condition(All([Expression("plate.is_down"), HasTag("humming"), HasItem(item: "coin")])))])),
        (id: "crate", position: (-2, 0.5, 3), look: Box, interactions: [(id: "lift", on: Grab)])])"#;
const YARD: &str = r#"Level(id: "yard", rooms: [(id: "lawn")], spawn_points: [(id: "path")],
    objects: [(id: "well", position: (2, 1, 0), interactions: [(id: "jump", on: Click, effects: [ReturnToCheckpoint])])])"#;
const TOUR: &str = r#"Playtest(id: "tour", steps: [
    Do("click gate/door/leaf"), Expect(Expression("not gate.is_open")), Do("click key/token"), Expect(Not(IsShown("key"))),
    Do("click gate/door/leaf"), Expect(All([Expression("gate.is_open"), Not(HasItem(item: "key"))])),
    Do("click hoard/box"), Expect(HasItem(item: "coin", count: 3)), Do("wait 1"),
    ExpectProperty(object: "hoard/hinge", property: Rotation, value: Rotation(-105, 0, 0)),
    Do("click power/base"), Do("click hoist/lower_button"), Expect(Occupied("upstairs")), Do("click hoist/upper_button"),
    Do("goto flag/near"), Do("grab crate"), Do("goto plate/above"), Do("release"), Do("click out/opening"), Expect(InLevel("yard")),
    Do("click well"), Expect(All([InLevel("house"), Occupied("flag/near"), Expression("plate.is_down")]))])"#;

fn house() -> Draft {
    let files = [
        ("project.ron", r#"Project(format: 2, start_level: "house")"#),
        ("all.ron", r#"Declarations(id: "all", tags: [(id: "humming")], items: [(id: "key"), (id: "coin")])"#),
        ("house.ron", HOUSE),
        ("yard.ron", YARD),
        ("tour.ron", TOUR),
    ];
    let mut draft = Draft::from_files(files.map(|(path, text)| (path, text.as_bytes())).into());
    library().all::<Prefab>().for_each(|(_, prefab)| adopt(&mut draft, &prefab.id).unwrap());
    draft
}

fn object(draft: &Draft, id: &str) -> Site {
    let (site, level) = draft.find::<Level>("house").unwrap();
    site.item("objects", level.objects.iter().position(|it| *it.id == *id).unwrap())
}

#[track_caller]
fn assert_plays(draft: &Draft) {
    let analysis = Analysis::of(draft.project.clone());
    assert_eq!(analysis.errors().next(), None);
    let (site, tour) = draft.all::<Playtest>().next().unwrap();
    let failure = run_playtest(draft, &analysis.program, &analysis.worlds, &site, tour).failure;
    assert!(failure.is_none(), "{failure:?}");
}

#[test]
fn each_of_the_librarys_prefabs_does_its_job_with_no_problem() {
    assert_eq!(library().all::<Prefab>().count(), 9);
    assert_eq!(Analysis::of(house().project).problems, []);
    assert_plays(&house());
}

#[test]
fn the_librarys_files_are_tidy() {
    for (path, asset) in &library().assets {
        let file = std::fs::read_to_string(format!("{}/library/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(file.replace("\r\n", "\n"), text::write(asset).unwrap());
    }
}

#[test]
fn a_game_plays_the_same_as_its_instances_are_unpacked_one_by_one() {
    let mut draft = house();
    while let Some(instance) = draft.find::<Level>("house").unwrap().1.objects.iter().find(|it| it.instance().is_some())
    {
        let site = object(&draft, &instance.id.clone());
        unpack(&mut draft, &site).unwrap();
        assert_plays(&draft);
    }
    assert!(draft.get::<Object>(&object(&draft, "gate_door_leaf")).unwrap().solid);
    assert_eq!(draft.all::<Prefab>().count(), 9);
}

#[test]
fn a_game_plays_the_same_when_some_of_it_is_made_a_prefab() {
    let mut draft = house();
    let things = ["key", "crate", "flag", "out"].map(|id| object(&draft, id));
    let corner = make(&mut draft, &things, "corner").unwrap();
    assert_eq!(draft.get::<Object>(&corner).unwrap().position, Vector([-1.5, 0.0, 0.0]));
    assert_eq!(draft.find::<Prefab>("corner").unwrap().1.objects.len(), 4);
    assert_plays(&draft);
    unpack(&mut draft, &corner).unwrap();
    assert_plays(&draft);
}

#[test]
fn a_spawn_point_of_a_turned_instance_is_edited_in_the_levels_axes_and_stored_in_the_prefabs() {
    let mut draft = house();
    let instance = object(&draft, "hoist");
    let top = [PartSite { instance: instance.clone(), list: "spawn_points", index: 1 }.site()];
    let moved = Vector([7.0, 4.0, -2.0]);
    editing_parts(&mut draft, &top, |draft| draft.get_mut::<SpawnPoint>(&top[0]).map(|it| it.position = moved))
        .unwrap();
    let shown = with_parts(&draft, &top).unwrap().get::<SpawnPoint>(&top[0]).unwrap().position;
    assert!(glam::Vec3::from(shown).abs_diff_eq(moved.into(), 1e-4), "{shown:?}");

    apply(&mut draft, &instance, &[0]).unwrap();
    assert_eq!(draft.find::<Prefab>("lift").unwrap().1.spawn_points[1].position, Vector([0.0, 4.0, 1.0]));
}

#[test]
fn applying_an_override_of_a_nested_part_leaves_the_inner_prefab_as_it_is() {
    let mut draft = house();
    let instance = object(&draft, "gate");
    let post = [PartSite { instance: instance.clone(), list: "objects", index: 2 }.site()];
    editing_parts(&mut draft, &post, |draft| draft.get_mut::<Object>(&post[0]).map(|it| it.visible = false)).unwrap();
    apply(&mut draft, &instance, &[0]).unwrap();

    assert_eq!(draft.find::<Prefab>("door").unwrap().1, library().find::<Prefab>("door").unwrap().1);
    assert_eq!(draft.get::<Object>(&instance).unwrap().instance().unwrap().overrides, []);
    let shown = with_parts(&draft, &post).unwrap().get::<Object>(&post[0]).cloned().unwrap();
    assert_eq!((&*shown.id, shown.visible), ("gate/door/left_post", false));
}
