//! A mission's life cycle: prerequisites, hooks, doors, seals, corrupt rooms, cheats, and rooms' lighting.

use std::collections::HashSet;

use throughline_runtime::internal::Resource;
use throughline_runtime::{Event, Input, Project};
use throughline_schemas::id::Kind;
use throughline_schemas::rename::rename;
use throughline_schemas::site::Site;

use crate::world::*;

const HERE: [f32; 3] = [10.0, 0.0, 0.0];
const LEVEL: &str = r#"
    rooms: [(id: "den", position: (10, 0, 0)), (id: "dream", position: (50, 0, 0), lighting: (1, 0, 0, 1))],
    doors: [(id: "door", from: "den", to: "dream")],
    objects: [
        (id: "bell"), (id: "gong"), (id: "seal", position: (10, 0, 0)), (id: "altar"),
        (id: "there", position: (50, 0, 0), rotation: (0, 90, 0)),
        (id: "left", parent: "there"), (id: "right", parent: "there", position: (0, 0, 2)),
        (id: "back", position: (10, 0, 0)),
        (id: "lever", interactions: [(id: "pull", on: Click, effects: [StartMission("m")])]),
        (id: "switch", interactions: [(id: "flip", on: Click, effects: [StartMission("n")])]),
    ]"#;
const SEAL: &str = r#"doors: ["door"], seal: (object: "seal", place: "altar")"#;
const ROOM: &str = r#"corrupt_room: (room: "dream", there: "there", back: "back")"#;
const TRIP: &str = r#"Flow(id: "trip", start: "dark", parameters: [(id: "to", default: Object(""))], states: [
    (id: "dark", on_exit: [SendPlayers(Expression("to"))], transitions: [(to: "end", when: After(1))]), (id: "end", ends: true),
])"#;

/// Two missions with these fields: `m` is to click the bell, and `n` the gong.
fn missions(m: &str, n: &str) -> String {
    format!(
        r#"Missions(id: "all", missions: [(id: "m", objective: Click("bell"), {m}), (id: "n", objective: Click("gong"), {n})])"#
    )
}

fn game(m: &str, n: &str) -> Project {
    project(LEVEL, &[&missions(m, n)])
}

fn stages(world: &World) -> [&str; 2] {
    ["m", "n"].map(|mission| world.at(Kind::Mission, mission, ANN)[0])
}

fn click<'a>(world: &'a mut World, objects: &[&str]) -> &'a mut World {
    objects.iter().fold(world, |world, object| world.apply(Input::click(ANN, object)))
}

fn finishing() -> [Input; 4] {
    [Input::click(ANN, "lever"), Input::click(ANN, "bell"), Input::grab(BOB, "seal", HERE), Input::use_on(BOB, "altar")]
}

fn counting_hooks() -> String {
    ["locked", "available", "running", "solved", "seal_held", "seal_placed"]
        .map(|it| format!("on_{it}: [{COUNT}]"))
        .join(",")
}

#[test]
fn each_stage_runs_its_hook_and_the_doors_stay_locked_until_the_seal_is_picked_up() {
    let mut world = World::of(&game(&format!("{SEAL}, {}", counting_hooks()), r#"prerequisites: ["m"]"#));
    assert_eq!((stages(&world), world.count()), (["available", "locked"], 2));
    let seen = finishing().map(|input| {
        world.apply(input);
        format!("{} {} {}", stages(&world).join(" "), world.count(), world.0.is_locked("door").unwrap())
    });
    assert_eq!(
        seen,
        ["running locked 3 true", "solved locked 4 true", "seal_held locked 5 false", "seal_placed available 6 false"]
    );
}

#[test]
fn a_mission_with_no_seal_is_finished_when_it_is_solved() {
    let mut world = World::of(&game(r#"doors: ["door"]"#, r#"prerequisites: ["m"], automatic: true"#));
    assert_eq!(stages(click(&mut world, &["switch", "bell"])), ["available", "locked"]);
    assert_eq!(stages(click(&mut world, &["lever", "bell"])), ["solved", "running"]);
    assert_eq!(world.0.is_locked("door"), Some(false));
}

#[test]
fn a_stage_is_a_condition() {
    let objective = r#"Conditions([MissionAt(mission: "m", stage: Solved), MissionReached(mission: "m", stage: Solved), HasTag("vip")])"#;
    let mut world = World::new(LEVEL, &[&missions(SEAL, "automatic: true").replace(r#"Click("gong")"#, objective)]);
    let counts = finishing().map(|input| world.apply(input).hud(ANN).pop().unwrap());
    assert_eq!(counts, [" 0/3", " 2/3", " 1/3", " 1/3"]);
}

#[test]
fn a_seal_can_be_moved_only_between_the_solving_and_its_placing() {
    let mut world = World::of(&game(SEAL, ""));
    assert_eq!(world.refusal(Input::grab(ANN, "seal", HERE)), "`seal` is fixed in its place");
    finishing().into_iter().for_each(|input| _ = world.apply(input));
    assert_eq!(world.refusal(Input::grab(ANN, "seal", HERE)), "`seal` is fixed in its place");
}

#[test]
fn a_seal_whose_holder_leaves_can_be_placed_by_another() {
    let mut world = World::of(&game(SEAL, ""));
    click(&mut world, &["lever", "bell"]).apply(Input::grab(BOB, "seal", HERE)).apply(Input::leave(BOB));
    world.apply(Input::grab(ANN, "seal", HERE)).apply(Input::use_on(ANN, "altar"));
    assert_eq!(stages(&world)[0], "seal_placed");
}

#[test]
fn a_corrupt_room_is_cloned_and_each_player_sent_to_a_pose() {
    let mut world = World::of(&game(ROOM, ""));
    let poses = click(&mut world, &["lever"])
        .clone()
        .0
        .take_outputs()
        .filter_map(|output| match output.event {
            Event::Teleport { position, facing, .. } => Some([position, facing?].map(|it| it.map(f32::round))),
            _ => None,
        })
        .collect::<Vec<_>>();
    assert_eq!(poses, [[[50.0, 0.0, 0.0], [-1.0, 0.0, 0.0]], [[52.0, 0.0, 0.0], [-1.0, 0.0, 0.0]]]);
    assert_eq!(world.log()[3..], ["room dream cloned", "player 1 is sent to left", "player 2 is sent to right"]);
    let back = ["player 1 is sent to back", "player 2 is sent to back", "room dream destroyed"];
    assert_eq!(click(&mut world, &["bell"]).log()[3..], back);
}

#[test]
fn with_a_teleport_flow_the_room_stands_until_the_flow_has_moved_the_players_back() {
    let missions = missions(ROOM, ROOM).replace("missions:", r#"teleport: (flow: "trip", parameter: "to"), missions:"#);
    let mut world = World::new(LEVEL, &[&missions, TRIP]);
    assert!(click(&mut world, &["lever"]).wait(5.0).timed_log().contains(&"1 player 2 is sent to right".into()));
    assert_eq!(stages(click(&mut world, &["switch", "bell", "switch"])), ["solved", "available"], "one room at a time");
    assert_eq!(world.wait(5.0).timed_log().last().unwrap(), "6 room dream destroyed");
    assert_eq!(stages(click(&mut world, &["switch"])), ["solved", "running"]);
}

#[test]
fn no_corrupt_room_takes_the_party_away_from_a_seal_that_is_locked_in() {
    let mut world = World::of(&game(&format!("{SEAL}, {ROOM}"), ROOM));
    assert_eq!(stages(click(&mut world, &["lever", "bell", "switch"])), ["solved", "available"]);
    assert_eq!(stages(click(world.apply(Input::grab(BOB, "seal", HERE)), &["switch"])), ["seal_held", "running"]);
}

#[test]
fn a_player_who_joins_is_sent_to_where_a_mission_holds_the_party() {
    let mut world = World::of(&game(&format!("{SEAL}, {ROOM}"), ""));
    let seen = finishing().map(|input| {
        let mut world = world.apply(input).clone();
        world.apply(Input::leave(ANN)).log();
        world.apply(Input::join(ANN, HERE)).log()[1..].concat()
    });
    assert_eq!(seen, ["player 1 is sent to left", "player 1 is sent to back", "", ""]);
}

#[test]
fn a_cheat_finishes_a_mission_that_allows_it_through_every_hook() {
    let mut world = World::of(&game(&format!("cheat: true, {SEAL}, {ROOM}, {}", counting_hooks()), ""));
    assert_eq!(world.refusal(Input::cheat("n")), "`n` allows no cheat");
    let mut inside = world.clone();
    assert!(world.apply(Input::cheat("m")).log().iter().all(|line| !line.contains("sent") && !line.contains("room")));
    assert!(click(&mut inside, &["lever"]).apply(Input::cheat("m")).log().contains(&"room dream destroyed".into()));
    for world in [&mut world, &mut inside] {
        assert_eq!((stages(world)[0], world.count(), world.0.is_locked("door")), ("seal_placed", 6, Some(false)));
        assert_eq!(world.refusal(Input::cheat("m")), "`m` is finished already");
    }
}

#[test]
fn a_jump_starts_a_mission_whatever_its_prerequisites() {
    let mut world = World::of(&game("", r#"prerequisites: ["m"]"#));
    assert_eq!(stages(world.apply(Input::jump("n", None))), ["available", "running"]);
    assert_eq!(world.refusal(Input::jump("n", None)), "`n` has started already");
}

#[test]
fn a_mission_may_be_each_players_own_unless_it_has_something_that_they_share() {
    let mut world = World::of(&game("owner: Player, automatic: true", ""));
    click(&mut world, &["bell"]);
    assert_eq!([ANN, BOB].map(|player| world.at(Kind::Mission, "m", player)[0]), ["solved", "running"]);
    assert!(error(LEVEL, &[&missions(&format!("owner: Player, {SEAL}"), "")]).ends_with("belongs to the party"));
}

#[test]
fn a_cycle_among_prerequisites_is_one_error() {
    let message = error(LEVEL, &[&missions(r#"prerequisites: ["n"]"#, r#"prerequisites: ["m"]"#)]);
    assert_eq!(
        message,
        "0.ron › missions 2 › prerequisites 1: `m` cannot be finished before this mission, which it waits for"
    );
}

#[test]
fn a_save_keeps_every_stage_across_renames() {
    let (before, mut after) = (game(&format!("{SEAL}, {ROOM}"), ""), game(&format!("{SEAL}, {ROOM}"), ""));
    rename(&mut after, &Site::of(&"0.ron".into()).item("missions", 0), "rite").unwrap();
    rename(&mut after, &Site::of(&"level.ron".into()).item("objects", 0), "chime").unwrap();
    let mut world = World::of(&before);
    for input in finishing() {
        let mut restored = world.apply(input).clone();
        assert_eq!((restored.reopen(&after), restored.key()), (Vec::new(), world.key()));
    }
}

#[test]
fn a_search_by_moves_and_keys_ends_and_finds_the_seal_placed() {
    let world = World::of(&game(&format!("{SEAL}, {ROOM}, on_seal_placed: [{COUNT}]"), ""));
    let program = world.0.program().compiled();
    let count = &program.slots[program.declared.variables[program.find("count").unwrap()]];
    let (mut seen, mut pending, mut placed) = (HashSet::new(), vec![world.0.logic().clone()], false);
    while let Some(logic) = pending.pop() {
        placed |= logic.value(count, None) == Some(&1.into());
        for chosen in logic.moves(program) {
            let mut next = logic.clone();
            _ = next.play(program, chosen, &mut ());
            pending.extend(seen.insert(next.key(program)).then_some(next));
        }
    }
    // Seven states of `m`, since nobody, Ann or Bob may have the seal, times three of `n`.
    assert_eq!((placed, seen.len()), (true, 21));
}

#[test]
fn what_a_stage_does_by_itself_is_recorded_like_an_authors_effects() {
    let program = compiled(&game(&format!("{SEAL}, {ROOM}"), ""));
    let program = program.compiled();
    let door = Resource::Slot(program.levels.doors[program.find("door").unwrap()]);
    let writers = |of| program.accesses().filter(move |it| it.1.writes.contains(&of)).map(|it| it.0.to_string());
    let at = |fields: [&str; 2]| fields.map(|field| format!("0.ron › missions 1 › {field}"));
    assert_eq!(Vec::from_iter(writers(door)), at(["on_running", "on_seal_held"]));
    assert_eq!(Vec::from_iter(writers(Resource::Positions)), at(["on_running", "on_solved"]));
}

#[test]
fn a_player_is_told_when_the_light_around_them_changes() {
    let mut world = World::of(&game("", ""));
    assert_eq!(world.walk(ANN, 11.0).walk(ANN, 50.0).walk(ANN, 51.0).log(), ["player 1 sees the light of dream"]);
    assert_eq!([ANN, BOB].map(|player| world.0.lighting(player)), [[1.0, 0.0, 0.0, 1.0], [1.0; 4]]);
    assert_eq!(world.apply(Input::teleport(ANN, HERE)).log(), ["player 1 sees the light of den"]);
}
