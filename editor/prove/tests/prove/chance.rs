//! Rolls, and what the game sets.

use throughline_prove::{Limit, Verdict};

use crate::rules::{buttons, exit_if, game};
use crate::{proof, said, trace, winning_play};

#[test]
fn every_band_of_a_roll_is_tried_even_through_copies() {
    let roll = r#"once: true, effects: [SetVariable(variable: "roll", to: "dice(5000)"), SetVariable(variable: "luck", to: "roll + 10")]"#;
    let variables = r#"variables: [(id: "roll", holds: Int()), (id: "luck", holds: Int())]"#;
    let level = buttons(&[("wheel", roll), ("exit", &exit_if("luck != 3127"))]);
    assert_eq!(trace(&proof(&game(variables, &level, &[])).verdict), ["roll 3117", "click wheel"]);
}

#[test]
fn a_roll_that_can_be_tried_again_is_proven_and_said_to_take_luck() {
    let verdict = proof(&game("", &buttons(&[("exit", &exit_if("dice(1000) == 777"))]), &[])).verdict;
    assert_eq!(said(&verdict), "proven, only if a roll comes out right at `click exit`");
    assert_eq!(winning_play(&verdict), ["roll 777", "click exit"]);
}

#[test]
fn a_large_roll_that_is_calculated_with_is_not_proven() {
    let verdict = proof(&game("", &buttons(&[("exit", &exit_if("dice(5000) % 7 != 3"))]), &[])).verdict;
    assert!(matches!(&verdict, Verdict::NotProven(doubt) if matches!(doubt.limit, Limit::Untried(_))), "{verdict}");
}

#[test]
fn each_value_of_what_is_set_before_play_must_be_winnable() {
    let verdict = |set: &str, needed: &str| {
        let variables = format!(r#"variables: [(id: "difficulty", holds: Int(min: 0, max: 2), {set}: true)]"#);
        proof(&game(&variables, &buttons(&[("exit", &exit_if(needed))]), &[])).verdict
    };
    assert_eq!(trace(&verdict("set_before_play", "difficulty < 2")), ["set difficulty 2"]);
    assert_eq!(said(&verdict("set_before_play", "difficulty < 3")), "proven");
    assert_eq!(
        said(&verdict("set_by_game", "difficulty < 2")),
        "proven, only if the game sets `difficulty` for `exit`"
    );
}

#[test]
fn the_game_can_set_a_variable_while_it_acts_on_a_command() {
    let talk = r#"Dialogue(id: "d", mode: Locked, sections: [(id: "duel", rows: [(is: Do(SetVariable(variable: "hurt", to: "false"))),
        (is: Command(id: "fight", words: "fight")), (is: Do(If(condition: Expression("hurt"), then: [AddTag("a")])))])])"#;
    let level = buttons(&[("rival", r#"effects: [Talk("duel")]"#), ("exit", &exit_if("not has_tag(a)"))]);
    let verdict =
        proof(&game(r#"variables: [(id: "hurt", holds: Bool(), set_by_game: true)]"#, &level, &[talk])).verdict;
    assert_eq!(trace(&verdict), ["busy on", "click rival", "set hurt true", "next"]);
}
