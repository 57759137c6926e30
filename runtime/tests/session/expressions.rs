//! Expressions: their types, their values and their faults.

use throughline_runtime::{Input, Oracle, Question, Session, Value};

use crate::game::*;

const DECLARATIONS: &str = r#"Declarations(
    id: "own",
    enums: [(id: "Mood", cases: [(id: "calm"), (id: "angry")]), (id: "Sky", cases: [(id: "calm")])],
    variables: [
        (id: "text", holds: Text(default: "untouched")),
        (id: "health", holds: Int(default: 5, min: 0, max: 10)),
        (id: "heat", holds: Number(min: -1, max: 1)),
        (id: "mood", holds: Enum(of: "Mood", default: "calm")),
    ],
    tags: [(id: "forgiven")],
    items: [(id: "coin")],
    functions: [(id: "distance", takes: [Text, Number], returns: Number)],
)"#;

fn set(variable: &str, to: &str) -> String {
    format!("SetVariable(variable: {variable:?}, to: {to:?})")
}

fn doing(effects: &[String]) -> String {
    timeline("t", 0.0, &format!("on_start: [{}]", effects.join(", ")), &[])
}

fn after(effects: &[String], oracle: &mut dyn Oracle) -> Game {
    let mut game = Game::new(&[DECLARATIONS, &doing(effects)]).with_players(&[0.0, 0.0]);
    game.0.apply_with(Input::run("t").by(ANN), oracle).unwrap();
    game
}

/// What the expression prints as, or the error that it reports, having changed nothing.
fn evaluate(expression: &str, oracle: &mut dyn Oracle) -> Result<String, String> {
    let mut game = after(&[set("text", &format!(r#""" + ({expression})"#))], oracle);
    let Some(error) = game.errors().pop() else { return Ok(game.variable("text")) };
    assert_eq!(game.variable("text"), "untouched");
    Err(error)
}

#[track_caller]
fn assert_prints(cases: &[(&str, &str)]) {
    for (expression, printed) in cases {
        assert_eq!(evaluate(expression, &mut ()).as_deref(), Ok(*printed), "{expression}");
    }
}

/// Gives one answer to everything, and keeps the questions.
struct Always(Value, Vec<String>);

impl Oracle for Always {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        self.1.push(format!("{question:?}"));
        Some(self.0.clone())
    }
}

#[test]
fn division_gives_a_number_and_a_whole_one_prints_without_a_point() {
    assert_prints(&[("7 / 2", "3.5"), ("6 / 2", "3"), ("3.0", "3"), ("1.5 * 2", "3"), ("-1 * 0.0", "0")]);
}

#[test]
fn operators_work_as_in_arithmetic_and_plus_joins_text() {
    assert_prints(&[
        ("1 + 2 * 3 - -4", "11"),
        ("-7 % 3", "-1"),
        ("9007199254740993 - 1 + 1", "9007199254740993"),
        ("1 == 1.0 and 2 > 1.5 and not 2 <= 1", "true"),
        (r#""a" != "a" || !true"#, "false"),
        (r#""x" + 1 + true + mood"#, "x1truecalm"),
    ]);
}

#[test]
fn built_ins_give_their_usual_values() {
    assert_prints(&[
        ("min(2, 1.5) + max(2, 3) + abs(-4)", "8.5"),
        ("floor(-1.5)", "-2"),
        ("ceil(1.2)", "2"),
        ("round(-2.5)", "-3"),
        ("player_count()", "2"),
    ]);
    let read = set("text", r#""" + has_tag(forgiven) + has_item(coin) + item_count(coin)"#);
    assert_eq!(after(&[r#"GiveItem(item: "coin", count: 3)"#.into(), read], &mut ()).variable("text"), "falsetrue3");
}

#[test]
fn overflow_and_division_by_zero_are_reported_and_change_nothing() {
    let huge = format!("1{}.0", "0".repeat(200));
    for expression in ["9223372036854775807 + 1", &format!("{huge} * {huge}"), &format!("round({huge})")] {
        assert_eq!(evaluate(expression, &mut ()).unwrap_err(), "the result is too large");
    }
    for expression in ["1 / 0", "1 % 0", "1.5 / 0.0"] {
        assert_eq!(evaluate(expression, &mut ()).unwrap_err(), "division by zero");
    }
}

#[test]
fn the_effects_after_a_faulty_one_still_apply() {
    assert_eq!(after(&[set("heat", "1 / count"), COUNT_UP.into()], &mut ()).variable("count"), "1");
}

#[test]
fn and_and_or_stop_once_they_know() {
    assert_prints(&[("false and 1 / 0 > 1", "false"), ("true or 1 / 0 > 1", "true")]);
}

#[test]
fn ranges_clamp_for_effects_and_for_the_game() {
    let mut game = after(&[set("health", "health + 100"), set("heat", "-5")], &mut ());
    assert_eq!([game.variable("health"), game.variable("heat")], ["10", "-1"]);
    game.apply(Input::set("health", -3));
    assert_eq!(game.variable("health"), "0");
}

#[test]
fn the_game_cannot_set_a_value_of_another_type() {
    let mut game = Game::new(&[DECLARATIONS]);
    for input in
        [Input::set("heat", f64::NAN), Input::set("health", 1.5), Input::set("mood", "sad"), Input::set("score", 1)]
    {
        assert!(game.0.apply(input).is_err());
    }
    assert_eq!(game.outputs(), []);
}

#[test]
fn each_player_has_their_own_value_of_a_player_variable() {
    let mut game = after(&[set("score", "score + 2")], &mut ());
    assert_eq!([ANN, BOB].map(|player| game.0.variable("score", Some(player)).unwrap().to_string()), ["2", "0"]);
    game.run("t");
    assert_eq!(game.errors(), ["each player has their own `score`, and no player is involved here"]);
}

#[test]
fn an_enum_holds_and_compares_its_cases() {
    let game = after(&[set("mood", "Mood.angry"), set("text", r#""" + (mood == Mood.angry)"#)], &mut ());
    assert_eq!([game.variable("mood"), game.variable("text")], ["angry", "true"]);
}

#[test]
fn wrong_types_and_names_do_not_compile() {
    for (variable, to, reason) in [
        ("count", "6 / 2", "where a whole number is needed: use round, floor or ceil"),
        ("count", "1 + true", "true or false, where a number is needed"),
        ("text", "1", "where text is needed"),
        ("mood", "Sky.calm", "where a case of `Mood` is needed"),
        ("mood", r#""calm""#, "where a case of `Mood` is needed"),
        ("mood", "Mood.angr", "did you mean `angry`?"),
        ("count", "helth", "did you mean `health`?"),
        ("count", "min(1)", "`min` takes 2 arguments, and is given 1"),
        ("count", "1 +", "expected a value"),
    ] {
        assert_refused(&[DECLARATIONS, &doing(&[set(variable, to)])], reason);
    }
}

#[test]
fn a_declared_function_shadows_a_built_in_and_a_parameter_a_variable() {
    let own = r#"Declarations(id: "own", functions: [(id: "abs", takes: [Int], returns: Int)])"#;
    let settings =
        format!(r#"parameters: [(id: "count", default: Int(2))], on_start: [{}]"#, set("count", "abs(1) + count"));
    let mut game = Game::new(&[own, &timeline("t", 0.0, &settings, &[])]);
    game.0.apply_with(Input::run("t"), &mut Always(40.into(), Vec::new())).unwrap();
    assert_eq!(game.variable("count"), "42");
}

#[test]
fn dice_follow_the_seed_and_show_every_side() {
    let program = program(&[&doing(&[set("count", "dice(6)")])]);
    let rolls = |seed| {
        let mut game = Game(Session::new(&program, seed));
        [(); 60].map(|()| (game.run("t"), game.variable("count")).1)
    };
    assert_eq!(rolls(1), rolls(1));
    assert_ne!(rolls(1), rolls(2));
    assert_eq!(Vec::from_iter(std::collections::BTreeSet::from(rolls(1))), ["1", "2", "3", "4", "5", "6"]);
}

#[test]
fn an_oracle_pins_the_dice_within_their_sides() {
    assert_eq!(evaluate("dice(600)", &mut Always(4.into(), Vec::new())).unwrap(), "4");
    assert_eq!(evaluate("dice(3)", &mut Always(4.into(), Vec::new())).unwrap_err(), "dice with 3 sides cannot roll 4");
    assert!(evaluate("dice(0)", &mut ()).unwrap_err().starts_with("dice have from 1"));
}

#[test]
fn the_game_answers_its_own_functions_with_the_declared_type() {
    let (call, mut oracle) = (r#"distance("door", 2)"#, Always(2.5.into(), Vec::new()));
    assert_eq!(evaluate(call, &mut oracle).unwrap(), "2.5");
    assert_eq!(oracle.1, [r#"Function { name: "distance", arguments: [Text("door"), Number(2.0)] }"#]);
    assert_eq!(evaluate(call, &mut ()).unwrap_err(), "the game did not answer `distance`");
    for answer in ["far".into(), f64::INFINITY.into()] {
        let error = evaluate(call, &mut Always(answer, Vec::new())).unwrap_err();
        assert_eq!(error, "the game's answer to `distance` is not a number");
    }
}
