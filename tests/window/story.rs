//! A dialogue's graph, and the map of the whole story.

use egui::{Event, Key};

use super::driver::{CTRL, Window};

const INN: &str = r#"Dialogue(id: "inn", sections: [
    (id: "door", rows: [
        (is: Choice(id: "a", text: "A room")), (indent: 1, is: Jump(Section("stairs"))),
        (is: Choice(id: "b", text: "A bed")), (indent: 1, is: Jump(Section("stairs"))),
        (is: Choice(id: "c", text: "Nothing")), (indent: 1, is: Do(RaiseSignal("asked"))),
        (is: Choice(id: "d", text: "The way out")), (indent: 1, is: Jump(Section("street")))]),
    (id: "stairs")])"#;
const TOWN: &str = r#"Dialogue(id: "town", sections: [(id: "street")])"#;
const LEVEL: &str = r#"Level(id: "quay", spawn_points: [(id: "s")], volumes: [(id: "v", shape: Sphere(radius: 1), hooks: [(id: "h", on: Enter, effects: [Talk("door")])])])"#;
const QUEST: &str = r#"Quest(id: "errand", start: "a", nodes: [
    (id: "a", tasks: [(id: "t", signal: "asked")], transitions: [(to: "b")]), (id: "b", ends: Success, on_enter: [EndGame("dawn")])])"#;
const NAMES: &str = r#"Declarations(id: "names", signals: [(id: "asked")], endings: [(id: "dawn")])"#;

fn graph_of(assets: &[&str], id: &str) -> Window {
    let mut window = Window::with(assets);
    window.go_to(id);
    window.click("Show the graph");
    window
}

#[test]
fn each_choice_has_a_wire_of_its_own_and_a_stub_leads_to_another_file() {
    let mut window = graph_of(&[INN, TOWN, LEVEL, QUEST, NAMES], "inn");
    let wires = |window: &Window| window.labels().iter().filter(|it| *it == "Wire from door to stairs").count();
    assert!(window.shows("A room\nA bed\nNothing\nThe way out") && wires(&window) == 2);
    window.one_step(|window| window.drag(window.at("Exit 3 of door"), window.at("Node stairs")));
    assert_eq!(window.script("door")[4..7], ["-> Nothing", "  <<do RaiseSignal asked>>", "  <<jump stairs>>"]);
    window.click("Stub to street");
    assert!(window.shows("town tab") && window.shows("Node street"));
}

#[test]
fn far_off_each_title_keeps_the_words_that_tell_it_from_the_others() {
    let places = ["bridge", "cellar", "market", "tower"];
    let sections = places.map(|place| format!(r#"(id: "AfterTheLongTalkInThe_{place}")"#)).join(",");
    let mut window = graph_of(&[&format!(r#"Dialogue(id: "talks", sections: [{sections}])"#)], "talks");
    window.hover(window.at("Graph view"));
    window.frame([Event::Zoom(0.35)]);
    window.settle();
    let titles = Vec::from_iter(window.labels().into_iter().filter(|it| it.starts_with("Title ")));
    assert!(places.iter().all(|place| titles.iter().any(|it| it.ends_with(place) && it.len() < 32)), "{titles:?}");
}

#[test]
fn the_story_map_joins_the_files_and_opens_them() {
    let mut window = Window::with(&[INN, TOWN, LEVEL, QUEST, NAMES]);
    window.press(CTRL, Key::M);
    let mut wires =
        Vec::from_iter(window.labels().into_iter().filter_map(|it| Some(it.strip_prefix("Wire from ")?.to_owned())));
    wires.sort();
    assert_eq!(wires, ["errand to dawn", "inn to errand", "inn to town", "quay to inn"]);
    window.double_click_at(window.at("Node errand"));
    assert!(window.shows("errand tab") && !window.document().is_dirty());
    assert!(window.rect("Graph view").contains_rect(window.rect("Stub to dawn")));
}
