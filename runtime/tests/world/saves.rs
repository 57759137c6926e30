//! Save games, in the same content and in edited content.

use throughline_runtime::{Input, Project, Save, Session, Value};
use throughline_schemas::names::Names;
use throughline_schemas::rename::rename;

use crate::interactions::{ROOM, grab};
use crate::volumes::{COINS, coin};
use crate::world::*;

const SLIDE: &str = r#"Timeline(id: "slide", duration: 2, parameters: [(id: "what", default: Object("key")), (id: "by", default: Int(5))],
    on_end: [After(delay: 1, effects: [SetVariable(variable: "count", to: "count + by")])],
    tracks: [
        (id: "move", kind: Property(target: Parameter("what"), property: Position, keys: [(value: AtStart), (value: Vector(20, 0, 0))])),
        (id: "cues", kind: Cues([(time: 0.5, action: Marker("early")), (time: 1.5, action: Marker("late"))])),
    ],
)"#;
const DIM: &str = r#"Timeline(id: "dim", duration: 0, cooldown: (min: 9, max: 9), tracks: [
    (id: "t", kind: Property(target: Object("lock"), property: Position, keys: [(value: Vector(0, 4, 0))])),
])"#;
const QUEST: &str = r#"Quest(id: "q", start: "a", nodes: [
    (id: "a", tasks: [(id: "t", signal: "ping", count: 3)], transitions: [(to: "b")]), (id: "b", ends: Success),
])"#;

fn busy_project() -> Project {
    let plate = r#"volumes: [(id: "plate", position: (10, 0, 0), shape: Sphere(radius: 1), hooks: [
        (id: "tick", on: Tick(interval: 0.7), effects: [SetVariable(variable: "score", to: "score + dice(100)")]),
        (id: "first", on: Enter, once: true, effects: [SetVariable(variable: "mood", to: "Mood.cross"), AddTag("vip")]),
        (id: "later", on: Exit, delay: 2, effects: [RunTimeline(timeline: "slide", then: [RaiseSignal("ping")])]),
    ]), (id: "tail", parent: "lock", position: (0, -2, 0), shape: Sphere(radius: 2))]"#;
    let coin = coin(&format!("on: Enter, once: true, effects: [{COUNT}]"));
    project(&format!("{ROOM}, {coin}, {plate}"), &[SLIDE, DIM, QUEST, COINS])
}

fn busy(project: &Project) -> World {
    let mut world = World::of(project);
    world.apply(Input::run("coins")).apply(Input::run("dim")).apply(grab(ANN, "chair"));
    world.apply(Input::pose("chair", [1.0, 2.0, 3.0])).apply(Input::open(ANN, "desk", "plan"));
    world.apply(Input::paint(ANN, "wall", [0.5; 2], 0.25)).walk(BOB, 5.0).wait(1.1);
    world.apply(Input::run("slide").with("what", "lock").with("by", 100)).wait(1.013).log();
    world
}

fn restore(world: &World, project: &Project) -> (World, Vec<String>) {
    let (session, lost) = Session::restore(&compiled(project), &world.0.save().to_string().parse().unwrap());
    (World(session), lost)
}

fn future(mut world: World) -> Vec<String> {
    let mut seen = Vec::new();
    for _ in 0..20 {
        seen.extend(world.wait(0.25).timed_log());
        seen.extend(world.0.animated(Some(ANN)).map(|it| format!("{} {}", it.property, it.value)));
    }
    seen.extend(world.visit(BOB).apply(Input::leave(ANN)).timed_log());
    seen
}

#[test]
fn a_restored_game_goes_on_as_the_saved_one_does() {
    let project = busy_project();
    let mut world = busy(&project);
    let (mut restored, lost) = restore(&world, &project);
    assert_eq!((restored.0.save(), lost), (world.0.save(), vec![]));
    assert_eq!(restored.0.files("desk"), world.0.files("desk"));
    assert_eq!(restored.0.world_position("seat"), Some([1.0, 2.0, 3.0]));
    for world in [&mut world, &mut restored] {
        world.apply(Input::run("dim")).apply(Input::paint(BOB, "wall", [0.0; 2], 0.3));
    }
    let expected = future(world);
    for line in
        ["timeline dim refused", "marker late", "count = 101", "task t 2/3", "gave back chair", "position (20, 0, 0)"]
    {
        assert!(expected.iter().any(|it| it.contains(line)), "no `{line}` in {expected:#?}");
    }
    assert_eq!(future(restored), expected);
}

#[test]
fn a_save_follows_the_renaming_of_everything_and_its_undoing() {
    let (project, mut renamed) = (busy_project(), busy_project());
    let names = Names::of(&project);
    let mut definitions: Vec<_> = names.namespaces().flat_map(|it| names.all(it)).collect();
    definitions.sort_by_key(|it| &it.site);
    definitions.iter().for_each(|it| rename(&mut renamed, &it.site, &format!("{}_NEW", it.name)).unwrap());

    let world = busy(&project);
    let (restored, lost) = restore(&world, &renamed);
    assert_eq!(lost, [""; 0]);
    assert_eq!(restored.0.variable("mood_NEW", None), Some(&"cross_NEW".into()));
    assert_eq!(restore(&restored, &project).0.0.save(), world.0.save());
    let old_names: Vec<_> = future(restored).iter().map(|line| line.replace("_NEW", "")).collect();
    assert_eq!(old_names, future(world));
}

#[test]
fn what_no_longer_exists_is_reported_and_ended() {
    let (mut restored, lost) = restore(&busy(&busy_project()), &project("", &[]));
    for name in [
        "volume `plate`",
        "timeline `slide`",
        "quest `q`",
        "template `coin`",
        "hook `first` of `plate`",
        "object `chair`",
    ] {
        assert!(lost.contains(&format!("the {name} no longer exists")), "no {name} in {lost:#?}");
    }
    let ended = restored.wait(9.0).log();
    for line in [
        "player 1 exited plate",
        "player 2 exited rim#2",
        "coin#1 despawned",
        "player 1 released chair",
        "timeline slide stopped",
    ] {
        assert!(ended.iter().any(|it| it == line), "no `{line}` in {ended:#?}");
    }
    assert_eq!(restored.count(), 1);
}

#[test]
fn delayed_effects_are_found_when_others_are_added_or_when_they_are_edited() {
    let after = |effect: &str| format!("After(delay: 1, effects: [{effect}])");
    let level = |effects: String| project(&plate(&format!("on: Enter, effects: [{effects}]")), &[]);
    let mut world = World::of(&level(after(COUNT)));
    world.visit(ANN).log();
    let (added, edited) = (level(format!("{}, {}", after(MISS), after(COUNT))), level(after(MISS)));
    assert_eq!(restore(&world, &added).0.wait(1.0).log(), ["count = 1"]);
    assert_eq!(restore(&world, &edited).0.wait(1.0).log(), ["misses = 1"]);
    assert_eq!(restore(&world, &level(String::new())).1.len(), 1);
}

#[test]
fn what_an_edit_adds_takes_effect_for_players_who_stand_still() {
    let mut world = World::new(&plate("on: Enter"), &[]);
    world.walk(ANN, 0.0).log();
    let tick = plate(&format!("on: Tick(interval: 1), effects: [{COUNT}]"));
    let edited = tick.replace("volumes: [", r#"volumes: [(id: "new", shape: Sphere(radius: 1)), "#);
    let log = restore(&world, &project(&edited, &[QUEST])).0.wait(1.0).timed_log();
    assert_eq!(log, ["0 quest q reached a", "0 task t 0/3", "0 player 1 entered new", "1 count = 1"]);
}

#[test]
fn a_value_that_no_longer_fits_is_reported_or_clamped() {
    let with = |holds| project("", &[&format!(r#"Declarations(id: "d", variables: [(id: "v", holds: {holds})])"#)]);
    let mut world = World::of(&with("Int()"));
    world.apply(Input::set("v", 9));
    assert_eq!(restore(&world, &with("Int(max: 5)")).0.0.variable("v", None), Some(&Value::Int(5)));
    assert_eq!(restore(&world, &with("Bool()")).1, ["the variable `v` can no longer hold 9"]);
}

#[test]
fn a_save_reads_with_a_bom_or_crlf_and_is_refused_if_newer_or_cut_short() {
    let save = busy(&busy_project()).0.save();
    let text = save.to_string();
    assert_eq!(format!("\u{feff}{}", text.replace('\n', "\r\n")).parse(), Ok(save));
    let refusal = |text: &str| text.parse::<Save>().unwrap_err().to_string();
    assert!(refusal("(version: 99, weather: Rain)").contains("version 99"));
    assert!(refusal(&text[..text.len() / 2]).starts_with("this is not a save game"));
}

#[test]
fn a_save_with_any_one_number_changed_restores_and_runs() {
    let project = busy_project();
    let (program, text) = (compiled(&project), busy(&project).0.save().to_string());
    let mut restored = 0;
    for (at, _) in text.match_indices(|c: char| c.is_ascii_digit() && c != '0') {
        for digit in ["0", "9"] {
            let Ok(save) = format!("{}{digit}{}", &text[..at], &text[at + 1..]).parse() else { continue };
            let mut world = World(Session::restore(&program, &save).0);
            let before = world.0.now();
            assert!(world.wait(4.0).0.take_outputs().all(|output| output.time >= before));
            restored += 1;
        }
    }
    assert!(restored > 100);
}
