//! `prove`

use serde_json::{Value, json};

use super::{Desk, assert_has};

fn with_sample(name: &str) -> Desk {
    let desk = Desk::new();
    desk.run(0, &format!("new game --sample {name}"));
    desk
}

#[test]
fn stuck_exits_with_1_and_its_trace_is_a_playtest_and_commands_of_play() {
    let desk = with_sample("locked-out");
    let answer = desk.run(1, "prove game --json --trace game/playtests/snapped-key.ron").json();
    assert_eq!([&answer["verdict"], &answer["trace"]], [&json!("stuck"), &json!(["grab brass_key", "use shed_lock"])]);
    assert!(answer["states"].as_u64() > Some(1) && answer["assumptions"] == json!([]));
    let ending = &answer["endings"][0];
    assert_eq!(
        [&ending["reachable"], &ending["lost_by"]["step"]],
        [&json!(true), &json!("use brass_key on shed_lock")]
    );
    assert_eq!([&answer["parts"][0]["id"], &answer["parts"][0]["verdict"]], ["power_cut", "stuck"]);

    desk.run(0, "check game --deny-warnings");
    desk.run(0, "fmt game --check");
    assert_has(&desk.run(0, "test game snapped_key").out, "1 passed");
    assert_has(
        &desk.run(1, "prove game").out,
        "stuck: after `use brass_key on shed_lock`, nothing opens `cellar_door`",
    );
}

#[test]
fn proven_exits_with_0_and_writes_no_trace() {
    let desk = with_sample("casefile");
    let answer = desk.run(0, "prove game --json --strict --trace trace.ron").json();
    assert_eq!(
        [&answer["verdict"], &answer["trace"], &answer["unreachable"]],
        [&json!("proven"), &json!([]), &json!([])]
    );
    assert!(!desk.path("trace.ron").exists());
}

#[test]
fn the_winning_play_is_a_playtest_that_fails_once_the_game_cannot_be_won_so() {
    let desk = with_sample("quarry");
    for _ in 0..2 {
        desk.run(0, "prove game --win game/playtests/win.ron");
    }
    desk.run(0, "check game --deny-warnings");
    assert_has(&desk.run(0, "test game win").out, "1 passed");
    desk.edit("game/playtests/win.ron", "ending bell_found", "ending bell_lost");
    desk.run(1, "test game win");
}

#[test]
fn an_imported_story_is_judged_by_its_close_and_cannot_be_started_again() {
    let story = |rude: &str| {
        let desk = Desk::new();
        let gate = "title: Gate\n---\n-> Farewell <<if $kind>>\n-> Well?\n    <<jump Gate>>\n===\n";
        let start = format!(
            "title: Start\n---\n<<declare $kind = false>>\n-> Please\n    <<set $kind to true>>\n-> Move\n    {rude}\n<<jump Gate>>\n===\n"
        );
        std::fs::write(desk.path("story.yarn"), start + gate).unwrap();
        desk.run(0, "new game");
        desk.run(0, "import yarn story.yarn --into game");
        desk
    };
    assert_eq!(story("Guard: Hm.").run(1, "prove game --json").json()["trace"], json!(["talk Start", "choose 2"]));
    let answer = story("<<set $kind to true>>").run(0, "prove game --json").json();
    assert_eq!([&answer["play"]["commands"][0], &answer["only_if"]], [&json!("talk Start"), &json!([])]);
}

#[test]
fn a_limit_exits_with_3() {
    let desk = with_sample("casefile");
    for limit in ["--max-states 40", "--time-limit 0"] {
        let answer: Value = desk.run(3, &format!("prove game --json {limit}")).json();
        assert!(answer["verdict"] == "not_proven" && answer["states"].as_u64() <= Some(40), "{answer}");
    }
    assert_has(&desk.run(3, "prove game --max-states 500").out, "strings on boards");
}

#[test]
fn only_strict_fails_for_content_that_no_play_reaches() {
    let desk = with_sample("casefile");
    desk.edit("game/levels/office.ron", "prompt: \"Search the pockets\",", "), (id: \"never\", on: Click, who: BoardWon(\"the_wreck\"), conditions: [DoorLocked(\"court_door\")]), (id: \"again\", on: Click,");
    assert_has(&desk.run(0, "prove game").out, "interaction `coat.never` in levels/office.ron");
    desk.run(1, "prove game --strict");
}

#[test]
fn wrong_calls_and_broken_projects_are_refused() {
    let desk = with_sample("casefile");
    for flags in ["--max-states 0", "--time-limit=-1", "--time-limit NaN", "--players 99", "--players 0"] {
        desk.run(2, &format!("prove game {flags}"));
    }
    desk.edit("game/levels/office.ron", "case_closed", "case_clsoed");
    assert_has(&desk.run(1, "prove game").err, "the project has 1 error");
}

#[test]
fn the_chart_is_a_picture_and_a_part_of_the_book_in_which_authors_text_stays_text() {
    let desk = with_sample("locked-out");
    for _ in 0..2 {
        assert_has(&desk.run(1, "prove game --chart game/chart.svg").err, "wrote game/chart.svg");
    }
    let chart = desk.read("game/chart.svg");
    for part in [
        "xmlns=",
        "<title>use brass_key on cellar_lock</title>",
        "No return: use brass_key on shed_lock closes ",
        "ending: lights_on",
    ] {
        assert_has(&chart, part);
    }
    desk.run(0, "export book game --out book.html");
    assert_has(&desk.read("book.html"), chart.split_once('\n').unwrap().1);

    desk.write("mine.svg", "<svg/>");
    desk.run(2, "prove game --chart mine.svg");
    assert_eq!(desk.read("mine.svg"), "<svg/>");

    desk.write(
        "game/talk.ron",
        r#"Dialogue(id: "talk", sections: [(id: "hail", rows: [
        (is: Choice(id: "ask", text: "<b> & co")), (indent: 1, is: Do(EndGame("lights_on")))])])"#,
    );
    desk.write(
        "game/hail.ron",
        r#"Flow(id: "hail", start: "on", automatic: true, states: [(id: "on", on_enter: [Talk("hail")])])"#,
    );
    desk.command("prove game --chart talk.svg").output().unwrap();
    assert_has(&desk.read("talk.svg"), "<title>“&lt;b&gt; &amp; co”</title>");
}

#[test]
fn playtests_that_reach_everything_pass_and_replace_only_the_last_ones() {
    let desk = with_sample("locked-out");
    let wrote = desk.run(1, "prove game --playtests game/playtests").err;
    assert_has(&wrote, "wrote 1 playtest that comes to 11 pieces of content, which is all of it");
    assert_has(&desk.run(0, "test game tour_1").out, "1 passed");
    desk.run(0, "fmt game --check");

    let tour = desk.read("game/playtests/tour_1.ron");
    desk.write("game/playtests/tour_2.ron", tour.replace("tour_1", "tour_2"));
    desk.run(1, "prove game --playtests game/playtests");
    assert!(!desk.path("game/playtests/tour_2.ron").exists());

    desk.edit("game/playtests/tour_1.ron", "A tour:", "Mine:");
    desk.run(2, "prove game --playtests game/playtests");
    assert_has(&desk.read("game/playtests/tour_1.ron"), "Mine:");
}
