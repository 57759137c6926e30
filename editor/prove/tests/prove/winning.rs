//! What it is to win, and what a verdict says beside its word.

use throughline_prove::{Limit, Report, Settings, Verdict};
use throughline_runtime::Program;
use throughline_schemas::Project;
use throughline_schemas::command::Command;
use throughline_stage::Stage;

use crate::rules::{buttons, exit_if, game};
use crate::{proof, proof_with, said, trace, winning_play};

fn with_endings(endings: &str, all: &[(&str, &str)]) -> Report {
    proof(&Project::load([
        ("project.ron", "Project(format: 2)".into()),
        ("all.ron", format!(r#"Declarations(id: "all", tags: [(id: "a")], endings: [{endings}])"#)),
        ("level.ron", format!(r#"Level(id: "level", {})"#, buttons(all))),
    ]))
}

fn story(manifest: &str, sections: &str) -> Report {
    proof(&Project::load([
        ("project.ron", format!("Project(format: 2, {manifest})")),
        ("all.ron", r#"Declarations(id: "all", tags: [(id: "a"), (id: "b")])"#.into()),
        ("talk.ron", format!(r#"Dialogue(id: "talk", sections: [{sections}])"#)),
    ]))
}

const SPOIL: (&str, &str) = ("spoil", r#"effects: [AddTag("a")]"#);

#[test]
fn a_match_excuses_no_soft_lock() {
    let level =
        buttons(&[SPOIL, ("darts", r#"effects: [JoinMinigameQueue("darts")]"#), ("exit", &exit_if("not has_tag(a)"))]);
    let darts = r#"Minigame(id: "darts", min_players: 1, rounds: 1, round_length: 5)"#;
    assert_eq!(trace(&proof(&game("", &level, &[darts])).verdict), ["click spoil"]);
}

#[test]
fn a_loss_that_ends_the_game_is_no_soft_lock_and_one_that_is_all_that_is_left_to_choose_is() {
    let (endings, exit) = (r#"(id: "end"), (id: "dead", loss: true)"#, exit_if("not has_tag(a)"));
    let (jump, poison) = (r#"effects: [EndGame("dead")]"#, |delay| {
        format!(r#"once: true, effects: [AddTag("a"), After(delay: {delay}, effects: [EndGame("dead")])]"#)
    });
    let verdict = |all: &[(&str, &str)]| with_endings(endings, &[all, &[("exit", &*exit)]].concat()).verdict;
    assert_eq!(winning_play(&verdict(&[("jump", jump), ("poison", &poison(5))])), ["click exit"]);
    assert_eq!(trace(&verdict(&[("jump", jump), SPOIL])), ["click spoil"]);
    assert_eq!(trace(&verdict(&[("poison", &poison(600))])), ["click poison"]);
}

#[test]
fn each_ending_is_said_to_be_reachable_or_not_and_what_loses_it() {
    let never = r#"who: Expression("false"), effects: [EndGame("secret")]"#;
    let all = [
        SPOIL,
        ("exit", &exit_if("not has_tag(a)")),
        ("back", r#"who: HasTag("a"), effects: [EndGame("meek")]"#),
        ("wall", never),
    ];
    let report = with_endings(r#"(id: "end"), (id: "meek"), (id: "secret")"#, &all);
    assert_eq!(said(&report.verdict), "proven");
    assert_eq!(
        Vec::from_iter(report.endings.iter().map(ToString::to_string)),
        [
            "can be reached, and is lost by `click spoil`",
            "can be reached, and is lost by `click exit`",
            "cannot be reached"
        ]
    );
}

#[test]
fn where_every_ending_is_a_loss_the_verdict_says_so_and_each_is_still_looked_for() {
    let report = with_endings(r#"(id: "dead", loss: true)"#, &[("jump", r#"effects: [EndGame("dead")]"#)]);
    assert_eq!((report.verdict.word(), report.endings[0].to_string()), ("stuck", "can be reached".into()));
    assert!(report.assumptions[0].starts_with("Every ending is a loss"));
}

/// The gatekeeper goes round and round, unless the player has been kind.
const GATE: &str = r#"(id: "Start", entry: true, rows: [
        (is: Choice(id: "kind", text: "Please")), (indent: 1, is: Do(AddTag("a"))), (is: Choice(id: "rude", text: "Move")), RUDE
        (is: Jump(Section("gate")))]),
    (id: "gate", rows: [(is: Choice(id: "leave", text: "Farewell", condition: HasTag("a"))),
        (is: Choice(id: "again", text: "Well?")), (indent: 1, is: Jump(Section("gate")))])"#;

#[test]
fn a_story_is_judged_by_its_close_and_its_opening_is_played_once() {
    let verdict = story(r#"opening: "Start""#, &GATE.replace("RUDE", "")).verdict;
    assert_eq!(trace(&verdict), ["talk Start", "choose 2"]);
    let forgiven = GATE.replace("RUDE", r#"(indent: 1, is: Do(AddTag("a"))),"#);
    assert_eq!(winning_play(&story(r#"opening: "Start""#, &forgiven).verdict), ["talk Start", "choose 1", "choose 1"]);
}

#[test]
fn an_entry_is_started_only_while_its_condition_holds() {
    let verdict = |fields: &str| {
        let talk = format!(
            r#"Dialogue(id: "talk", sections: [(id: "pardon", entry: true, {fields} rows: [(is: Do(RemoveTag("a")))])])"#
        );
        proof(&game("", &buttons(&[SPOIL, ("exit", &exit_if("not has_tag(a)"))]), &[&talk])).verdict
    };
    assert_eq!(said(&verdict("")), "proven, only if the game starts `pardon`");
    assert_eq!(trace(&verdict(r#"entry_condition: HasTag("b"),"#)), ["click spoil"]);
}

#[test]
fn the_game_cannot_start_an_entry_whose_condition_does_not_hold() {
    let talk = r#"Dialogue(id: "talk", sections: [(id: "pardon", entry: true, entry_condition: HasTag("b"), rows: [(is: Do(AddTag("a")))])])"#;
    let project = game("", "", &[talk]);
    let mut stage = Stage::new(&project, &Program::compile(&project).unwrap(), &Default::default(), 0);
    stage.open(&mut ()).unwrap();
    let mut perform = |line| stage.perform(&Command::parse(line).unwrap(), &mut ());
    assert!(perform("talk pardon").unwrap_err().contains("entry condition"));
    assert_eq!([perform("tag b"), perform("talk pardon")], [Ok(()), Ok(())]);
}

#[test]
fn content_that_fails_is_reported_with_the_play_in_which_it_does() {
    let share = ("share", r#"effects: [SetVariable(variable: "each", to: "6 / heads")]"#);
    let level = buttons(&[
        ("dismiss", r#"effects: [SetVariable(variable: "heads", to: "heads * 0")]"#),
        share,
        ("exit", &exit_if("true")),
    ]);
    let variables = r#"variables: [(id: "heads", holds: Int(default: 2)), (id: "each", holds: Number())]"#;
    let verdict = proof(&game(variables, &level, &[])).verdict;
    assert!(matches!(&verdict, Verdict::NotProven(doubt) if matches!(doubt.limit, Limit::Fails { .. })), "{verdict}");
    assert_eq!(
        Vec::from_iter(throughline_prove::commands(verdict.playtest().unwrap())),
        ["click dismiss", "click share"]
    );
}

#[test]
fn a_plain_game_is_proven_on_no_condition_and_a_boss_fight_only_if_the_game_does_its_part() {
    let report = with_endings(r#"(id: "end")"#, &[("exit", &exit_if("true"))]);
    assert_eq!((said(&report.verdict), report.assumptions), ("proven".into(), vec![]));

    let hunt = r#"Quest(id: "hunt", start: "on", nodes: [(id: "on", tasks: [(id: "kill", signal: "boss_killed")], transitions: [(to: "off")]),
        (id: "off", ends: Success, on_enter: [EndGame("end")])])"#;
    let verdict = proof(&game(r#"signals: [(id: "boss_killed", raised_by_game: true)]"#, "", &[hunt])).verdict;
    assert_eq!(said(&verdict), "proven, only if the game raises `boss_killed` for `hunt`");
}

#[test]
fn the_step_that_is_blamed_is_the_one_at_fault_and_not_one_that_follows_it() {
    let talk = r#"Dialogue(id: "d", mode: Locked, sections: [(id: "ask", rows: [(is: Choice(id: "ok", text: "I will")),
        (indent: 1, is: Do(StartQuest("fetch")))])])"#;
    let fetch = r#"Quest(id: "fetch", start: "gather", automatic: false, nodes: [
        (id: "gather", tasks: [(id: "pick", signal: "picked")], transitions: [(to: "done")]), (id: "done", ends: Success)])"#;
    let pick = ("herb", r#"once: true, effects: [RaiseSignal("picked")]"#);
    let level = buttons(&[("giver", r#"effects: [Talk("ask")]"#), pick, ("exit", &exit_if("true"))]);
    let report = proof(&game(r#"signals: [(id: "picked")]"#, &level, &[talk, fetch]));
    assert_eq!(report.parts[0].verdict.stuck().unwrap().fatal_step.as_deref(), Some("click herb"));
}

#[test]
fn no_line_is_called_unreachable_that_a_remark_or_a_second_player_comes_to() {
    let talk = r#"Dialogue(id: "d", sections: [(id: "aside", rows: [(is: Say(id: "mutter", text: "Hm."))]),
        (id: "crowd", rows: [(is: Say(id: "both", text: "Two of you!", condition: Expression("player_count() > 1")))])])"#;
    let level = buttons(&[
        ("hat", r#"effects: [Remark("aside")]"#),
        ("bell", r#"effects: [Talk("crowd")]"#),
        ("exit", &exit_if("true")),
    ]);
    assert_eq!(proof(&game("", &level, &[talk])).unreachable, []);
}

#[test]
fn a_player_who_leaves_with_the_only_key_is_found_if_that_is_asked_for() {
    let level =
        buttons(&[("chest", r#"once: true, effects: [GiveItem(item: "key")]"#), ("exit", &exit_if("has_item(key)"))]);
    let verdict = |drop_in| {
        proof_with(&game(r#"items: [(id: "key")]"#, &level, &[]), &Settings { drop_in, ..Settings::default() }).verdict
    };
    assert_eq!(said(&verdict(false)), "proven");
    assert_eq!(trace(&verdict(true)).last(), Some(&"leave"));
}
