//! The graph canvas, with quests, flows and missions on it.

use egui::{Key, Vec2, vec2};
use throughline_schemas::content::{Flow, Missions, Objective, Outcome, Quest};

use super::driver::{CTRL, PLAIN, SHIFT, Window};

const QUEST: &str = r#"Quest(id: "q", start: "a", nodes: [(id: "a", transitions: [(to: "b")]), (id: "b"), (id: "c")])"#;

const ERRAND: &str = r#"Quest(id: "errand", start: "fetch", nodes: [
    (id: "fetch", tasks: [(id: "eggs", text: "Fetch eggs", signal: "egg", count: 2)], transitions: [(to: "spoilt", guard: Expression("evilness > 2")), (to: "bake")]),
    (id: "bake", tasks: [(id: "oven", signal: "baked")], transitions: [(to: "done")]), (id: "done", ends: Success), (id: "spoilt", ends: Failure)],
    layout: [(node: "fetch", x: 0, y: 0), (node: "bake", x: 280, y: 160), (node: "done", x: 560, y: 200), (node: "spoilt", x: 320, y: 0)])"#;

const STATE: &str = r#"Declarations(id: "state", variables: [(id: "evilness", holds: Int())], tags: [(id: "forgiven")],
    signals: [(id: "egg"), (id: "baked", raised_by_game: true)])"#;

const FARM: &str = r#"Level(id: "farm", rooms: [(id: "yard", size: (12, 3, 8))], spawn_points: [(id: "gate")],
    objects: [(id: "bell", position: (2, 0.5, 0), look: Box), (id: "gong", position: (-2, 0.5, 0), look: Box),
        (id: "oven", position: (4, 0.5, 3), look: Box, interactions: [(id: "bake", on: Click,
            conditions: [Expression("evilness < 9 or has_tag(forgiven)")], effects: [RaiseSignal("baked"), AddTag("forgiven")])]),
        (id: "nest", position: (0, 0.5, 2), look: Box, interactions: [(id: "rob", on: Click, effects: [RaiseSignal("egg"), SetVariable(variable: "evilness", to: "evilness + 1")])])])"#;

fn open() -> Window {
    let mut window = Window::with(&[QUEST]);
    window.click("q");
    window
}

fn errand() -> Window {
    let mut window = Window::with(&[ERRAND, STATE, FARM]);
    window.click("errand");
    window
}

fn place(window: &Window, node: &str) -> [i64; 2] {
    window.asset::<Quest>("errand").layout.iter().find(|it| *it.node == *node).map(|it| [it.x, it.y]).unwrap()
}

fn select_bake_and_done(window: &mut Window) {
    window.drag(window.rect("Node bake").min - Vec2::splat(20.0), window.rect("Node done").max + Vec2::splat(20.0));
}

#[test]
fn a_graph_with_no_positions_is_laid_out_and_a_dragged_node_keeps_its_place() {
    let mut window = open();
    let (a, b) = (window.at("Node a"), window.at("Node b"));
    assert!(a.x + 150.0 < b.x && !window.document().is_dirty());

    window.cancelled_drag(b, b + vec2(0.0, -96.0));
    window.one_step(|window| window.drag_by("Node b", vec2(96.0, -96.0)));
    assert!((window.at("Node b") - b - vec2(96.0, -96.0)).length() < 12.0);
    assert!(window.at("Node a").distance(a) < 1.0);
}

#[test]
fn a_wire_links_two_nodes_unless_it_would_close_a_cycle() {
    let mut window = open();
    window.one_step(|window| window.drag(window.at("Exit 1 of b"), window.at("Node c")));
    assert_eq!(&*window.asset::<Quest>("q").nodes[1].transitions[0].to, "c");

    window.drag(window.at("Exit 1 of c"), window.at("Node a"));
    assert!(window.shows("never returns") && window.asset::<Quest>("q").nodes[2].transitions.is_empty());

    window.click("Wire from a to b");
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert!(window.asset::<Quest>("q").nodes[0].transitions.is_empty());
}

#[test]
fn a_right_click_searches_for_a_node_and_delete_takes_its_wires_too() {
    let mut window = open();
    window.one_step(|window| {
        window.right_click_at(window.rect("Graph view").left_top() + vec2(40.0, 40.0));
        window.enter("fail");
    });
    assert_eq!(window.asset::<Quest>("q").nodes[3].ends, Some(Outcome::Failure));

    window.click("Node b");
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    let quest = window.asset::<Quest>("q");
    assert!(quest.nodes.len() == 3 && quest.nodes[0].transitions.is_empty());
}

#[test]
fn nodes_show_their_tasks_their_guards_in_order_and_their_problems() {
    let mut window = errand();
    assert!(window.shows("Node fetch: Fetch eggs ×2\nif evilness > 2 1\nwhen done 2"));
    window.click("Node bake");
    window.fill("Tasks 1 Count", "0");
    assert!(window.shows("Node bake, has a problem"));
}

#[test]
fn a_box_selects_nodes_and_pasting_them_keeps_the_links_between_them() {
    let mut window = errand();
    select_bake_and_done(&mut window);
    window.press(CTRL, Key::C);
    window.one_step(|window| window.press(CTRL, Key::V));
    let nodes = &window.asset::<Quest>("errand").nodes;
    assert_eq!((&*nodes[4].id, &*nodes[4].transitions[0].to, &*nodes[4].tasks[0].id), ("bake_2", "done_2", "oven_2"));
    assert_eq!(&*nodes[1].transitions[0].to, "done");
}

#[test]
fn nodes_are_aligned_framed_by_a_comment_that_carries_them_and_laid_out() {
    let mut window = errand();
    select_bake_and_done(&mut window);
    window.one_step(|window| window.click("Align in a row"));
    assert_eq!([place(&window, "bake"), place(&window, "done")], [[280, 160], [560, 160]]);

    window.one_step(|window| window.press(SHIFT, Key::C));
    window.fill("Text", "The kitchen");
    let title = window.rect("Comment frame The kitchen").center_top() + vec2(0.0, 10.0);
    window.one_step(|window| window.drag(title, title + vec2(0.0, 64.0)));
    assert_eq!(
        [place(&window, "bake"), place(&window, "done"), place(&window, "spoilt")],
        [[280, 224], [560, 224], [320, 0]]
    );

    window.one_step(|window| window.click("Lay out automatically"));
    assert_eq!(place(&window, "bake")[0], place(&window, "spoilt")[0], "both follow the start, so they share a column");
    window.press(PLAIN, Key::F);
    let frame = window.rect("Comment frame The kitchen");
    assert!(frame.contains(window.at("Node bake")) && frame.contains(window.at("Node done")));
    assert!(!frame.contains(window.at("Node fetch")) && !frame.contains(window.at("Node spoilt")));
}

#[test]
fn a_large_flow_is_an_overview_in_which_find_and_the_minimap_lead_the_way() {
    let states = (0..300).map(|it| {
        format!(
            r#"(id: "s{it}", transitions: [(to: "s{}", when: After(1))], notes: "{}")"#,
            (it + 1) % 300,
            if it == 77 { "the secret" } else { "" }
        )
    });
    let layout = (0..300).map(|it| format!(r#"(node: "s{it}", x: {}, y: {})"#, it % 20 * 256, it / 20 * 128));
    let [states, layout] = [states.collect::<Vec<_>>(), layout.collect()].map(|list| list.join(","));
    let mut window = Window::with(&[&format!(
        r#"Flow(id: "maze", start: "s0", automatic: true, states: [{states}], layout: [{layout}])"#
    )]);
    window.click("maze");
    assert!(window.shows("Overview of 300 nodes") && !window.shows("Minimap"));

    let view = window.rect("Graph view");
    window.drag(view.min + Vec2::splat(12.0), view.center());
    window.one_step(|window| {
        window.press(PLAIN, Key::Delete);
        window.click("Delete anyway");
    });
    assert!((200..240).contains(&window.asset::<Flow>("maze").states.len()), "about a quarter was in the box");
    window.undo();

    window.press(CTRL, Key::F);
    window.enter("SECRET");
    assert!(
        window.shows("1 found") && window.at("Node s77").distance(view.center()) < 40.0 && !window.shows("Node s290")
    );
    window.click_at(window.rect("Minimap").center_bottom() - vec2(0.0, 20.0));
    assert!(window.shows("Node s290") && !window.shows("Node s77"));
}

#[test]
fn in_the_preview_counters_fill_the_path_is_marked_and_any_node_can_be_started() {
    let mut window = errand();
    window.click("farm tab");
    window.go_to("nest");
    window.press(PLAIN, Key::F5);
    let nest = window.at("object nest");
    window.click_at(nest);
    window.wait_until(|window| window.shows("Fetch eggs  1/2"));
    window.click("errand tab");
    assert!(window.shows("Node fetch, running: Fetch eggs 1/2"));

    window.click("farm tab");
    window.click_at(nest);
    window.click("errand tab");
    assert!(
        window.shows("Node bake, running")
            && window.shows("Wire from fetch to bake, taken")
            && !window.shows("spoilt, taken")
    );

    window.right_click_at(window.at("Node spoilt"));
    window.click("Start this node");
    assert_eq!(window.session().quest_node("errand"), Some("spoilt"));
}

#[test]
fn two_missions_are_built_by_pointer_and_played_in_their_order() {
    let mut window = Window::with(&[STATE, FARM]);
    window.click("New asset");
    window.click("New missions…");
    window.enter("chores");
    for (index, (id, object)) in [("ring", "bell"), ("strike", "gong")].into_iter().enumerate() {
        window.right_click_at(window.rect("Graph view").left_top() + vec2(60.0 + 320.0 * index as f32, 80.0));
        window.enter("click");
        window.fill("Id", id);
        window.fill("Objective Value", object);
        window.click("Automatic");
    }
    window.one_step(|window| window.drag(window.at("Exit 1 of ring"), window.at("Node strike")));
    window.drag(window.at("Exit 1 of strike"), window.at("Node ring"));
    assert!(window.shows("would each wait for the other") && window.shows("No problems"));
    let strike = &window.asset::<Missions>("chores").missions[1];
    assert_eq!(
        (&strike.prerequisites[..], &strike.objective),
        (&["ring".into()][..], &Objective::Click("gong".into()))
    );

    window.go_to("bell");
    window.press(PLAIN, Key::F5);
    window.click("object bell");
    window.wait(1.0);
    window.click("chores tab");
    assert!(window.shows("Node strike, running") && window.shows("Wire from ring to strike, taken"));
}

#[test]
fn a_flow_may_loop_and_a_state_is_started_straight_from_the_editor() {
    let mut window = Window::with(&[FARM, STATE]);
    window.click("New asset");
    window.click("New flow…");
    window.enter("weather");
    window.drag_by("Exit 1 of start", vec2(100.0, 0.0));
    window.drag(window.at("Exit 1 of state"), window.at("Node start"));
    window.fill("Transitions 1 When", "after");
    window.fill("Transitions 1 When Value", "5");
    assert_eq!(&*window.asset::<Flow>("weather").states[1].transitions[0].to, "start");

    window.press(CTRL, Key::Enter);
    assert!(window.shows("Node state, running: after 5 s"));
}

#[test]
fn a_rename_rewrites_every_file_and_expression_as_one_step() {
    let mut window = errand();
    window.go_to("evilness");
    window.press(PLAIN, Key::F2);
    window.one_step(|window| window.enter("guilt"));
    window.press(CTRL, Key::S);
    assert!(window.read("game/0.ron").contains(r#"Expression("guilt > 2")"#));
    assert!(window.read("game/2.ron").contains(r#"SetVariable(variable: "guilt", to: "guilt + 1")"#));
    assert!(window.shows("No problems"));
}

#[test]
fn usages_are_listed_and_deleting_what_is_in_use_shows_them_first() {
    let mut window = errand();
    window.go_to("egg");
    assert!(window.shows("Fired by farm › nest › rob") && window.shows("Used by errand › fetch › eggs"));
    window.command("delete");
    assert!(window.shows("It is used in 2 places"));
    assert!(window.shows("Delete the signal egg?"));
    window.click("Cancel");
    assert!(!window.document().is_dirty());
    window.one_step(|window| {
        window.command("delete");
        window.click("Delete anyway");
    });
    assert!(window.shows("2 errors"));
}

#[test]
fn an_expression_completes_names_and_reports_errors_as_it_is_typed() {
    let mut window = errand();
    window.click("Node fetch");
    window.click("Transitions 1 Guard Value");
    window.press(CTRL, Key::A);
    window.type_text("evi");
    assert!(window.shows("there is no variable called `evi`") && window.shows("Complete to evilness"));
    window.press(PLAIN, Key::Tab);
    window.type_text(" > 0 and has_t");
    window.press(PLAIN, Key::Enter);
    window.type_text("f");
    window.click("Complete to forgiven");
    window.type_text(")");
    assert_eq!(window.node("Transitions 1 Guard Value").value().unwrap(), "evilness > 0 and has_tag(forgiven)");
    assert!(window.shows("No problems"));
}
