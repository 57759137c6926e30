//! What counts as an ending, what players and the game may do, and what is unreachable.

use throughline_prove::Settings;
use throughline_schemas::Project;

use crate::{proof, proof_with, said, trace};

/// A game with the ending `end` and the tags `a` and `b`.
pub fn game(declarations: &str, level: &str, assets: &[&str]) -> Project {
    let fixed = [
        ("project.ron".into(), "Project(format: 1, max_players: 2)".to_owned()),
        (
            "all.ron".into(),
            format!(r#"Declarations(id: "all", tags: [(id: "a"), (id: "b")], endings: [(id: "end")], {declarations})"#),
        ),
        ("level.ron".into(), format!(r#"Level(id: "level", {level})"#)),
    ];
    Project::load(
        fixed
            .into_iter()
            .chain(assets.iter().zip(0..).map(|(text, number)| (format!("{number}.ron"), text.to_string()))),
    )
}

/// Objects to click, each with the fields of its interaction.
pub fn buttons(all: &[(&str, &str)]) -> String {
    let button =
        |(id, fields): &(&str, &str)| format!(r#"(id: "{id}", interactions: [(id: "press", on: Click, {fields})])"#);
    format!("objects: [{}]", Vec::from_iter(all.iter().map(button)).join(", "))
}

pub fn exit_if(condition: &str) -> String {
    format!(r#"who: Expression("{condition}"), effects: [EndGame("end")]"#)
}

fn errand(fields: &str, end: &str) -> String {
    format!(
        r#"Quest(id: "errand", start: "open", {fields} nodes: [
            (id: "open", transitions: [(to: "closed", guard: HasTag("a"))]), (id: "closed", ends: {end})])"#
    )
}

const SPOILABLE: [(&str, &str); 2] =
    [("fetch", r#"who: Not(HasTag("b")), effects: [AddTag("a")]"#), ("spoil", r#"effects: [AddTag("b")]"#)];

#[test]
fn a_project_with_nothing_to_reach_is_stuck_from_the_start() {
    let verdict = proof(&Project::load([("project.ron", "Project(format: 1)")])).verdict;
    assert!(said(&verdict).contains("no ending, quest, mission or story") && trace(&verdict).is_empty());
}

#[test]
fn an_intended_failure_finishes_a_quest_but_is_none_of_the_declared_endings() {
    let level = buttons(&[("fetch", r#"effects: [AddTag("a")]"#)]);
    let report = proof(&game("", &level, &[&errand("", "Failure")]));
    assert_eq!(said(&report.parts[0].verdict), "proven");
    assert_eq!(said(&report.verdict), "stuck: from the start, no ending can be reached");
}

#[test]
fn a_lost_side_quest_is_stuck_while_the_game_is_proven() {
    let report = proof(&game(
        "",
        &buttons(&[SPOILABLE[0], SPOILABLE[1], ("exit", &exit_if("true"))]),
        &[&errand("", "Success")],
    ));
    assert_eq!(said(&report.verdict), "proven");
    assert_eq!(said(&report.parts[0].verdict), "stuck: after `click spoil`, nothing adds the tag `a`");
}

#[test]
fn a_quest_is_not_stuck_where_the_game_ends_by_itself_or_where_it_was_never_begun() {
    let ends = ("spoil", r#"effects: [AddTag("b"), After(delay: 3, effects: [EndGame("end")])], once: true"#);
    assert_eq!(
        said(&proof(&game("", &buttons(&[SPOILABLE[0], ends]), &[&errand("", "Success")])).parts[0].verdict),
        "proven"
    );

    let begin = ("begin", r#"who: Not(HasTag("b")), effects: [StartQuest("errand"), AddTag("a")]"#);
    let project = game("", &buttons(&[begin, SPOILABLE[1]]), &[&errand("automatic: false,", "Success")]);
    assert_eq!(said(&proof(&project).parts[0].verdict), "proven");
}

#[test]
fn what_the_game_sets_raises_and_answers_ranges_over_its_possibilities() {
    let declarations =
        r#"variables: [(id: "gold", holds: Int(), set_by_game: true)], functions: [(id: "mood", returns: Text)]"#;
    let ask = ("ask", r#"once: true, effects: [If(condition: Expression("mood() != \"sour\""), then: [AddTag("a")])]"#);
    let report = proof(&game(declarations, &buttons(&[ask, ("exit", &exit_if("has_tag(a) and gold >= 500"))]), &[]));
    assert_eq!(trace(&report.verdict), [r#"answer "sour""#, "click ask"]);
    assert!(report.assumptions.iter().any(|it| it.contains("`gold` at any time") && it.contains("`500`")));

    let quest = r#"Quest(id: "hunt", start: "on", nodes: [
        (id: "on", tasks: [(id: "kill", signal: "slain")], transitions: [(to: "off")]), (id: "off", ends: Failure, on_enter: [EndGame("end")])])"#;
    let verdict = |by_game| {
        said(&proof(&game(&format!(r#"signals: [(id: "slain", raised_by_game: {by_game})]"#), "", &[quest])).verdict)
    };
    assert_eq!(verdict(true), "proven, only if the game raises `slain` for `hunt`");
    assert_eq!(verdict(false), "stuck: from the start, nothing raises `slain`");
}

#[test]
fn a_roll_at_the_start_is_replayed_by_its_seed() {
    let deal = r#"Flow(id: "deal", start: "s", automatic: true, states: [
        (id: "s", on_enter: [If(condition: Expression("dice(20) == 13"), then: [AddTag("b")])])])"#;
    let trap = ("trap", r#"who: HasTag("b"), effects: [AddTag("a")]"#);
    let verdict = proof(&game("", &buttons(&[trap, ("exit", &exit_if("not has_tag(a)"))]), &[deal])).verdict;
    assert_eq!(trace(&verdict), ["click trap"]);
    assert_ne!(verdict.stuck().unwrap().playtest.seed, 0);
}

#[test]
fn a_counter_is_capped_only_if_it_never_falls() {
    let count = |to| format!(r#"effects: [SetVariable(variable: "n", to: "{to}")]"#);
    let (up, exit) = (count("n + 1"), exit_if("n >= 3"));
    let report =
        proof(&game(r#"variables: [(id: "n", holds: Int())]"#, &buttons(&[("up", &up), ("exit", &exit)]), &[]));
    assert_eq!((said(&report.verdict), report.states), ("proven".into(), 7));

    // Capped at 4, three steps down would always get below 2.
    let down = r#"once: true, effects: [SetVariable(variable: "n", to: "n - 3")]"#;
    let level = buttons(&[("up", &up), ("down", down), ("exit", &exit_if("n < 2"))]);
    let verdict = proof(&game(r#"variables: [(id: "n", holds: Int(max: 9))]"#, &level, &[])).verdict;
    assert_eq!(trace(&verdict), ["click up"; 5]);
}

#[test]
fn a_door_for_two_needs_two_players() {
    let plate = |id, x, tag| {
        format!(
            r#"(id: "{id}", position: ({x}, 1, 0), shape: Sphere(radius: 0.6), hooks: [
                (id: "on", on: Enter, effects: [AddTag("{tag}")]), (id: "off", on: Exit, effects: [RemoveTag("{tag}")])])"#
        )
    };
    let level = format!(r#"rooms: [(id: "hall")], volumes: [{}, {}]"#, plate("left", -2, "a"), plate("right", 2, "b"));
    let referee = r#"Flow(id: "referee", start: "s", automatic: true, states: [
        (id: "s", transitions: [(to: "t", guard: All([HasTag("a"), HasTag("b")]))]), (id: "t", on_enter: [EndGame("end")])])"#;
    let verdict = |players| {
        proof_with(&game("", &level, &[referee]), &Settings { players, ..Settings::default() }).verdict.word()
    };
    assert_eq!([verdict(None), verdict(Some(2))], ["stuck", "proven"]);
}

#[test]
fn two_teleports_that_differ_only_in_their_destination_are_told_apart() {
    let go = |poses| {
        format!(
            r#"who: Not(HasTag("a")), effects: [AddTag("a"), RunFlow(flow: "go", arguments: [(parameter: "to", value: Value(Object("{poses}")))])]"#
        )
    };
    let flow = r#"Flow(id: "go", start: "s", parameters: [(id: "to", default: Object("exit"))], states: [
        (id: "s", transitions: [(to: "t", when: After(1))]), (id: "t", ends: true, on_enter: [SendPlayers(Expression("to"))])])"#;
    let level = buttons(&[
        ("first", &go("exit")),
        ("second", &go("pit")),
        ("exit", &exit_if("not has_tag(b) and has_tag(a) and false or has_tag(b)")),
    ]);
    let level = level.replacen("objects: [", r#"rooms: [(id: "hall"), (id: "cell", position: (20, 0, 0))], volumes: [(id: "pad", position: (0, 1, 0),
        shape: Sphere(radius: 1), hooks: [(id: "on", on: Enter, conditions: [FlowAt(flow: "go", state: "t")], effects: [AddTag("b")])])],
        objects: [(id: "pit", position: (20, 0, 0)), "#, 1);
    assert_eq!(trace(&proof(&game("", &level, &[flow])).verdict), ["click second"]);
}

#[test]
fn content_that_no_play_reaches_is_listed() {
    let talk = r#"Dialogue(id: "talk", sections: [(id: "hello", entry: true, rows: [
        (is: Say(id: "said", text: "Hello.")), (is: Say(id: "unsaid", text: "Never.", condition: HasTag("a")))])])"#;
    let level = buttons(&[SPOILABLE[1], ("exit", r#"who: HasTag("a"), effects: [EndGame("end")]"#)]);
    let report = proof(&game("", &level, &[talk, &errand("", "Success")]));
    let names = Vec::from_iter(report.unreachable.iter().map(|it| &*it.name));
    assert_eq!(names, ["end", "errand.closed", "unsaid", "exit.press"]);
}

#[test]
fn what_an_agent_can_do_counts() {
    let agent = [
        r#"Agent(id: "guard", core: "duty", bays: [(id: "hand", part: "keys")])"#,
        r#"Core(id: "duty", goals: [(id: "shut", relevant: [HasTag("a")], wants: [Expression("done")])])"#,
        r#"Part(id: "keys", actions: [(id: "lock_up", claims: [SetVariable(variable: "done", to: "true")], does: [AddTag("b")])])"#,
    ];
    let level = buttons(&[("alarm", r#"effects: [AddTag("a")]"#), ("exit", &exit_if("not has_tag(b)"))]);
    let verdict = proof(&game(r#"variables: [(id: "done", holds: Bool(), scope: Agent)]"#, &level, &agent)).verdict;
    assert!(said(&verdict).starts_with("stuck: after `guard succeeds`"), "{}", said(&verdict));
}

#[test]
fn a_command_sets_what_it_says_it_may_only_when_it_is_given_and_the_trace_says_how() {
    let declarations = r#"variables: [(id: "won", holds: Bool())], scripts: [(id: "fight", sets: ["won"])]"#;
    let with = |fields: &str| {
        let fight = format!(r#"{fields} effects: [CallScript(script: "fight")]"#);
        proof(&game(declarations, &buttons(&[("ring", &fight), ("exit", &exit_if("won"))]), &[])).verdict
    };
    assert_eq!(said(&with("")), "proven, only if a command sets `won` as needed at `click ring`");
    assert_eq!(trace(&with("once: true,")).last(), Some(&"click ring"));

    let spoilt =
        buttons(&[("ring", r#"once: true, effects: [CallScript(script: "fight")]"#), ("exit", &exit_if("not won"))]);
    assert_eq!(trace(&proof(&game(declarations, &spoilt, &[])).verdict), ["preset won true", "click ring"]);
}

#[test]
fn copies_of_a_prefab_are_proved_up_to_the_number_that_their_spawner_allows() {
    let egg = r#"Prefab(id: "egg", objects: [(id: "shell", interactions: [(id: "take", on: Click, once: true, effects: [GiveItem(item: "egg")])])])"#;
    let with = |copies| {
        let level = buttons(&[
            ("hen", r#"effects: [SpawnPrefab(spawner: "nest")]"#),
            ("exit", &exit_if("item_count(egg) >= 3")),
        ]);
        let level =
            level.replacen('[', &format!(r#"[(id: "nest", look: Prefab(prefab: "egg", copies: {copies})), "#), 1);
        proof(&game(r#"items: [(id: "egg")]"#, &level, &[egg])).verdict.word()
    };
    assert_eq!([with(2), with(3)], ["stuck", "proven"]);
}
