//! Evidence boards.

use throughline_runtime::Input;

use crate::world::*;

fn board() -> String {
    format!(
        r#"Board(id: "case", evidence: [(id: "x"), (id: "y", x: 100), (id: "z"), (id: "late", found: Expression("count > 0"))], on_won: [{MISS}], questions: [
            (id: "who", necessary: [(a: "x", b: "y")], forbidden: [(a: "x", b: "z")], on_solved: [{COUNT}]), (id: "why", necessary: [(a: "late", b: "z")])])"#
    )
}

fn solved(world: &World) -> (Vec<bool>, bool) {
    let board = world.0.board("case", None).unwrap();
    (board.questions.iter().map(|it| it.2).collect(), board.won)
}

#[test]
fn a_string_has_no_direction_and_exists_once() {
    let mut world = World::new("", &[&board()]);
    world.apply(Input::connect("y", "x")).apply(Input::connect("x", "y"));
    assert_eq!((world.0.board("case", None).unwrap().strings, world.count()), (vec![["x", "y"]], 1));
    assert_eq!(solved(world.apply(Input::disconnect("x", "y"))), (vec![false, false], false));
    assert!(world.refusal(Input::connect("x", "x")).contains("two different"));
}

#[test]
fn a_forbidden_string_unsolves_a_question_but_a_win_is_for_good() {
    let project = project("", &[&board()]);
    let mut world = World::of(&project);
    assert!(world.refusal(Input::connect("late", "z")).contains("has not been found"));
    assert_eq!(
        solved(world.apply(Input::connect("x", "y")).apply(Input::connect("z", "late"))),
        (vec![true, true], true)
    );
    world.apply(Input::connect("z", "x")).apply(Input::move_evidence("x", [5.0, 6.0]));
    assert_eq!(world.reopen(&project), [""; 0]);
    assert_eq!(
        (solved(&world), world.0.board("case", None).unwrap().evidence[0].at),
        ((vec![false, true], true), [5.0, 6.0])
    );
    world.apply(Input::disconnect("x", "z"));
    assert_eq!((world.count(), world.number("misses")), (2, 1));
}

#[test]
fn a_string_sags_between_its_ends() {
    let points = World::new("", &[&board()]).0.board("case", None).unwrap().string([0.0, 0.0], [100.0, 0.0]);
    assert_eq!((points.len(), points[0], points[10], points[20]), (21, [0.0, 0.0], [50.0, 12.0], [100.0, 0.0]));
}
