//! The graph canvas, with a quest on it.

use egui::{Key, vec2};
use throughline_schemas::content::{Outcome, Quest};

use super::driver::{PLAIN, Window};

const QUEST: &str = r#"Quest(id: "q", start: "a", nodes: [(id: "a", transitions: [(to: "b")]), (id: "b"), (id: "c")])"#;

fn open() -> Window {
    let mut window = Window::with(&[QUEST]);
    window.click("q");
    window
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
