//! The world map, and playing from level to level.

use egui::Key;
use throughline_runtime::PlayerId;
use throughline_schemas::content::{Level, Playtest, TypedValue};

use super::driver::{PLAIN, Window};

const VILLAGE: &str = r#"Level(id: "village", rooms: [(id: "square")], spawn_points: [(id: "well")],
    objects: [(id: "cart", position: (2, 0.5, 0), look: Box, interactions: [(id: "ride", on: Click, conditions: [Expression("fare < 3")], effects: [Teleport("shaft")])])])"#;
const MINE: &str = r#"Level(id: "mine", rooms: [(id: "gallery")], spawn_points: [(id: "shaft", position: (1, 0, 1))])"#;
const CAVE: &str = r#"Level(id: "cave", rooms: [(id: "grotto")], spawn_points: [(id: "pool")])"#;
const FARE: &str = r#"Declarations(id: "all", variables: [(id: "fare", holds: Int(), set_by_game: true)])"#;

#[test]
fn the_map_shows_each_way_with_its_conditions_and_a_wire_makes_a_new_one() {
    let mut window = Window::with(&[VILLAGE, MINE, CAVE, FARE]);
    window.command("world map");
    assert!(window.shows("fare < 3") && window.shows("Problems (1)"), "{:?}", window.labels());

    window.one_step(|window| window.drag(window.at("Exit 1 of mine"), window.at("Node cave")));
    let way = window.asset::<Level>("mine").objects[0].instance().unwrap();
    assert_eq!((&*way.prefab, &way.arguments[0].value), ("level_exit", &TypedValue::SpawnPoint("pool".into())));
    assert!(window.shows("to_cave") && window.shows("No problems"));

    window.drag(window.at("Exit 1 of cave"), window.at("Node mine"));
    let ends =
        ["mine", "cave"].map(|it| window.asset::<Level>(it).objects[0].instance().unwrap().arguments[0].value.clone());
    assert_eq!(ends, ["to_mine/arrival", "to_cave/arrival"].map(|it| TypedValue::SpawnPoint(it.into())));

    window.one_step(|window| window.drag_by("Node cave", egui::vec2(60.0, 20.0)));
    assert!(window.asset::<Level>("cave").on_map.is_some());
    window.double_click_at(window.at("Node cave"));
    assert!(window.shows("cave tab"));
}

#[test]
fn the_view_follows_the_current_player_and_the_run_is_saved_from_where_it_began() {
    let mut window = Window::with(&[VILLAGE, MINE, FARE]);
    window.go_to("cart");
    window.press(PLAIN, Key::F5);
    window.click_at(window.at("object cart"));
    window.wait_until(|window| window.session().level(PlayerId(1)) == Some("mine"));
    window.wait(0.1);
    assert!(window.shows("mine tab") && window.shows("Body of player 1"));

    window.command("add a player");
    assert!(window.shows("Body of player 2") && !window.shows("Body of player 1"));
    window.press(PLAIN, Key::N);
    assert!(window.shows("Body of player 1") && !window.shows("Body of player 2"));

    window.command("save the run");
    window.enter("down");
    assert_eq!(window.asset::<Playtest>("down").level, None);
    assert_eq!(window.session().level(PlayerId(1)), Some("mine"), "an edit leaves players where they are");
}
