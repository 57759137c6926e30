//! Quests that are restored into content which asks for less.

use throughline_runtime::{Input, Project, Session};

use crate::world::*;

fn errand(needed: u32, guard: &str) -> Project {
    let task = format!(r#"(id: "apples", signal: "ping", count: {needed}, on_complete: [{COUNT}])"#);
    let nodes = format!(r#"(id: "a", tasks: [{task}], transitions: [(to: "b", guard: Expression("{guard}"))])"#);
    project("", &[&format!(r#"Quest(id: "q", start: "a", nodes: [{nodes}, (id: "b", ends: Success)])"#)])
}

fn after_apples(apples: usize, project: &Project) -> World {
    let mut world = World::of(project);
    for _ in 0..apples {
        world.apply(Input::signal("ping"));
    }
    world
}

#[test]
fn a_task_that_now_needs_less_completes_and_pays_once() {
    for (apples, needed) in [(4, 3), (4, 4), (5, 3)] {
        let (mut world, patched) = (after_apples(apples, &errand(5, "false")), errand(needed, "count == 1"));
        // It is saved again before it has had a turn.
        assert_eq!([world.reopen(&patched), world.reopen(&patched)].concat(), [""; 0]);
        assert_eq!(world.wait(0.1).0.quest_node("q"), Some("b"), "{apples} of {needed}");
        world.reopen(&patched);
        assert_eq!(world.wait(0.1).count(), 1);
    }
}

#[test]
fn a_save_that_does_not_list_its_finished_tasks_goes_by_their_counts() {
    let text = after_apples(4, &errand(5, "true")).0.save().to_string();
    let without = text.replace("done: Some([]), ", "");
    assert_ne!(without, text);
    let mut world = World(Session::restore(&compiled(&errand(3, "true")), &without.parse().unwrap()).0);
    assert_eq!((world.wait(0.1).count(), world.0.quest_node("q")), (1, Some("b")));
}

#[test]
fn restoring_rolls_no_dice() {
    let project = errand(1, "dice(1000) == 0");
    let mut kept = after_apples(1, &project);
    let mut restored = kept.clone();
    restored.reopen(&project);
    assert_eq!(restored.wait(1.0).0.save(), kept.wait(1.0).0.save());
}
