//! Quests: tasks that count signals, and the transitions between their nodes.

use throughline_runtime::Input;

use crate::game::*;

/// It starts at `a`, and has the end nodes `won` and `lost`.
fn quest(nodes: &str) -> String {
    format!(r#"Quest(id: "q", start: "a", nodes: [{nodes}, (id: "won", ends: Success), (id: "lost", ends: Failure)])"#)
}

fn effects(id: &str, effects: &str) -> String {
    timeline(id, 0.0, &format!("on_start: [{effects}]"), &[])
}

fn after(game: &mut Game, input: Input) -> String {
    game.apply(input);
    game.0.quest_node("q").unwrap_or("not started").into()
}

fn signals<const N: usize>(game: &mut Game, signals: [&str; N]) -> [String; N] {
    signals.map(|signal| after(game, Input::signal(signal)))
}

#[test]
fn a_transition_waits_for_every_task_that_is_not_optional() {
    let tasks = r#"(id: "x", signal: "ping", count: 2), (id: "y", signal: "pong"),
        (id: "z", signal: "pong", count: 9, optional: true)"#;
    let mut game = Game::new(&[&quest(&format!(r#"(id: "a", tasks: [{tasks}], transitions: [(to: "won")])"#))]);
    assert_eq!(signals(&mut game, ["ping", "pong", "ping"]), ["a", "a", "won"]);
    assert_eq!(game.log().last().unwrap(), "0 quest q succeeded");
}

#[test]
fn a_signal_counts_only_for_tasks_that_were_active_when_it_came() {
    let quest = quest(
        r#"(id: "a", tasks: [(id: "x", signal: "ping")], transitions: [(to: "b")]),
        (id: "b", tasks: [(id: "y", signal: "ping"), (id: "z", signal: "pong")], transitions: [(to: "won")])"#,
    );
    let mut game = Game::new(&[&quest]);
    signals(&mut game, ["pong", "ping"]);
    assert_eq!(signals(&mut game.clone(), ["pong", "ping"]), ["b", "won"]);
    assert_eq!(signals(&mut game, ["ping", "pong"]), ["b", "won"]);
}

#[test]
fn reverting_reopens_a_task_and_never_goes_below_zero() {
    let tasks = r#"(id: "x", signal: "ping"), (id: "y", signal: "pong")"#;
    let quest = quest(&format!(r#"(id: "a", tasks: [{tasks}], transitions: [(to: "won")])"#));
    let mut game = Game::new(&[&quest, &effects("undo", r#"RevertSignal("ping"), RevertSignal("ping")"#)]);
    signals(&mut game, ["ping", "ping", "ping"]);
    game.run("undo");
    assert_eq!(signals(&mut game, ["pong", "ping"]), ["a", "won"]);
    assert_eq!(after(&mut game, Input::run("undo")), "won");
}

#[test]
fn a_guard_holds_a_transition_back_until_it_is_true() {
    let mut game = Game::new(&[&quest(r#"(id: "a", transitions: [(to: "won", guard: Expression("count >= 3"))])"#)]);
    assert_eq!([2, 3].map(|count| after(&mut game, Input::set("count", count))), ["a", "won"]);
}

#[test]
fn a_guard_about_a_player_holds_for_any_of_them() {
    let quest = quest(r#"(id: "a", transitions: [(to: "won", guard: Expression("score > 0"))])"#);
    let mut game = Game::new(&[&quest]).with_players(&[0.0, 0.0]);
    assert_eq!([0, 1].map(|score| after(&mut game, Input::set("score", score).by(BOB))), ["a", "won"]);
}

#[test]
fn only_an_interrupt_leaves_tasks_undone() {
    let mut game = Game::new(&[&quest(
        r#"(id: "a", tasks: [(id: "x", signal: "ping")], transitions: [
            (to: "won", guard: Expression("count > 0")), (to: "lost", guard: Expression("count > 1"), interrupt: true)])"#,
    )]);
    assert_eq!([1, 2].map(|count| after(&mut game, Input::set("count", count))), ["a", "lost"]);
    assert_eq!(game.log().last().unwrap(), "0 quest q failed");
}

#[test]
fn the_first_transition_that_holds_wins() {
    let quest = quest(
        r#"(id: "a", tasks: [(id: "x", signal: "ping")],
            transitions: [(to: "lost", guard: Expression("count > 0")), (to: "won")])"#,
    );
    for (count, expected) in [(0, "won"), (1, "lost")] {
        let mut game = Game::new(&[&quest]);
        game.apply(Input::set("count", count));
        assert_eq!(signals(&mut game, ["ping"]), [expected]);
    }
}

#[test]
fn a_tasks_effects_come_before_the_guards_and_a_nodes_on_entering() {
    let mut game = Game::new(&[&quest(&format!(
        r#"(id: "a", tasks: [(id: "x", signal: "ping", on_complete: [{COUNT_UP}])],
            transitions: [(to: "b", guard: Expression("count == 1")), (to: "lost")]),
        (id: "b", on_enter: [{COUNT_UP}])"#
    ))]);
    game.wait(0.0).outputs();
    game.apply(Input::signal("ping"));
    assert_eq!(game.log()[1..], ["0 task x 1/1", "0 count = 1", "0 quest q reached b", "0 count = 2"]);
}

#[test]
fn a_quest_that_is_not_automatic_starts_by_an_effect_and_only_once() {
    let quest = quest(r#"(id: "a", tasks: [(id: "x", signal: "ping")], transitions: [(to: "won")])"#);
    let quest = quest.replace("start:", "automatic: false, start:");
    let mut game = Game::new(&[&quest, &effects("go", r#"StartQuest("q")"#)]);
    let inputs = [Input::signal("ping"), Input::run("go"), Input::signal("ping"), Input::run("go")];
    assert_eq!(inputs.map(|input| after(&mut game, input)), ["not started", "a", "won", "won"]);
}

#[test]
fn a_quest_that_could_return_to_a_node_does_not_compile() {
    let quest = quest(r#"(id: "a", transitions: [(to: "b")]), (id: "b", transitions: [(to: "won"), (to: "a")])"#);
    assert_refused(&[&quest], "nodes 2 › transitions 2 › to: this leads back to `a`");
}

/// It takes those signals, one in each node.
fn chain(signals: &[&str], first_done: &str) -> String {
    let names = ["a", "b", "c"].into_iter().take(signals.len()).chain(["won"]).collect::<Vec<_>>();
    let nodes = signals.iter().zip(names.windows(2)).map(|(signal, pair)| {
        let done = if pair[0] == "a" { first_done } else { "" };
        let task = format!(r#"(id: "{}_task", signal: "{signal}", on_complete: [{done}])"#, pair[0]);
        format!(r#"(id: "{}", tasks: [{task}], transitions: [(to: "{}")])"#, pair[0], pair[1])
    });
    quest(&nodes.collect::<Vec<_>>().join(", "))
}

#[test]
fn each_signal_of_one_instant_settles_before_the_next() {
    let (ping, pong) = (r#"RaiseSignal("ping")"#, r#"RaiseSignal("pong")"#);
    let as_cues =
        timeline("go", 0.0, "", &[cues(&[(0.0, &format!("Effects([{ping}])")), (0.0, &format!("Effects([{pong}])"))])]);
    for go in [effects("go", &format!("{ping}, {pong}")), as_cues] {
        assert_eq!(after(&mut Game::new(&[&chain(&["ping", "pong"], ""), &go]), Input::run("go")), "won");
        assert_eq!(after(&mut Game::new(&[&chain(&["pong", "ping"], ""), &go]), Input::run("go")), "b");
    }
    // What the first signal leads to comes before the second.
    let mut game = Game::new(&[&chain(&["ping", "pong", "ping"], pong), &effects("go", &format!("{ping}, {ping}"))]);
    assert_eq!(after(&mut game, Input::run("go")), "won");
}

#[test]
fn a_signal_that_nothing_counts_changes_nothing_for_the_next() {
    let then = format!(r#"If(condition: Expression("progress(q) == 1"), then: [{COUNT_UP}])"#);
    let (quest, before) = (chain(&["ping"], ""), r#"RaiseSignal("pong"), RaiseSignal("ping")"#);
    let mut game = Game::new(&[&quest, &effects("go", &format!("{before}, {then}"))]);
    assert_eq!([after(&mut game, Input::run("go")), game.variable("count")], ["won", "1"]);
    let late = quest.replace("start:", "automatic: false, start:");
    let mut game = Game::new(&[&late, &effects("go", &format!(r#"{before}, StartQuest("q")"#))]);
    assert_eq!(after(&mut game, Input::run("go")), "a");
}

#[test]
fn the_second_signal_reaches_a_quest_that_the_first_has_started() {
    let sequel = chain(&["pong"], "").replace("start:", "automatic: false, start:");
    let first = chain(&["ping"], r#"StartQuest("q")"#).replace(r#"id: "q""#, r#"id: "first""#);
    let mut game = Game::new(&[&first, &sequel, &effects("go", r#"RaiseSignal("ping"), RaiseSignal("pong")"#)]);
    assert_eq!(after(&mut game, Input::run("go")), "won");
}
