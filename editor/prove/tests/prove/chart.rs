//! The progress chart.

use throughline_prove::{Chart, Settings, chart};
use throughline_runtime::Program;
use throughline_schemas::Project;

use crate::large::corridor;
use crate::rules::{buttons, exit_if, game};
use crate::{edited, random};

fn chart_of(project: &Project) -> Chart {
    chart(project, &Program::compile(project).unwrap(), &Default::default(), &Settings::default(), &|_| true).unwrap()
}

fn unlocks(chart: &Chart) -> Vec<String> {
    let title = |stop: usize| &chart.stops[stop].title;
    let mut all = Vec::from_iter(
        chart.unlocks.iter().map(|it| format!("{} >{}> {}", title(it.from), it.by.join(" "), title(it.to))),
    );
    all.sort();
    all
}

fn marked(chart: &Chart) -> (Vec<&str>, Vec<String>) {
    let optional = chart.stops.iter().filter(|it| it.is_optional).map(|it| &*it.title);
    let closing = chart.stops.iter().filter(|it| !it.closes.is_empty());
    (optional.collect(), closing.map(|it| format!("{}: {}", it.title, it.closes.join(", "))).collect())
}

#[test]
fn it_has_what_unlocks_what_with_side_quests_as_optional_and_no_step_that_leads_nowhere() {
    let quest = r#"Quest(id: "errand", start: "open", nodes: [
        (id: "open", transitions: [(to: "done", guard: HasTag("b"))]), (id: "done", ends: Success)])"#;
    let level = buttons(&[
        ("chest", r#"effects: [AddTag("a")]"#),
        ("shrine", r#"who: HasTag("a"), effects: [AddTag("b")]"#),
        ("bell", ""),
        ("exit", &exit_if("has_tag(a)")),
    ]);
    let chart = chart_of(&game("", &level, &[quest]));
    let wanted = [
        "Start >> click chest",
        "Start >> errand: open",
        "click chest >a> click exit",
        "click chest >a> click shrine",
        "click exit >> ending: end",
        "click shrine >b> errand: done",
        "errand: open >> errand: done",
    ];
    assert_eq!(unlocks(&chart), wanted);
    assert_eq!(marked(&chart), (vec!["errand: open", "click shrine", "errand: done"], vec![]));
}

#[test]
fn a_count_needs_all_that_makes_it_up() {
    let give = r#"once: true, effects: [SetVariable(variable: "shards", to: "shards + 1")]"#;
    let level = buttons(&[("one", give), ("two", give), ("exit", &exit_if("shards >= 2"))]);
    let chart = chart_of(&game(r#"variables: [(id: "shards", holds: Int())]"#, &level, &[]));
    assert_eq!(unlocks(&chart).iter().filter(|it| it.ends_with(">shards> click exit")).count(), 2);
    assert_eq!(marked(&chart), (vec![], vec![]));
}

/// Whether some way along the wires leads from one stop to another.
fn leads(chart: &Chart, from: &str, to: &str) -> bool {
    let position = |title: &str| chart.stops.iter().position(|it| it.title == title).expect(title);
    let mut reached = vec![position(from)];
    for unlock in &chart.unlocks {
        reached.extend(reached.contains(&unlock.from).then_some(unlock.to));
    }
    reached.contains(&position(to))
}

#[test]
fn a_flow_that_serves_every_teleport_leads_only_where_it_has_been_asked_to() {
    let chart = chart_of(&edited("manor", &[]));
    let way =
        ["solve the_key", "grab almanac", "use almanac on almanac_lectern", "solve the_library", "solve the_study"];
    assert!(way.windows(2).all(|pair| leads(&chart, pair[0], pair[1])));
    assert!(leads(&chart, "solve the_study", "ending: house_at_rest"));
    assert!(!leads(&chart, "solve the_library", "solve the_kitchen"));
    assert_eq!(marked(&chart).0, ["grab atlas", "use atlas on atlas_lectern"], "there is another atlas");
}

#[test]
fn it_has_each_lamp_of_three_though_they_can_go_out_and_the_files_and_walls_that_tasks_wait_for() {
    let chart = chart_of(&edited("contract", &[]));
    for step in
        ["click door_lamp", "click window_lamp", "click corner_lamp", "open orders on computer", "paint yard_wall"]
    {
        assert!(leads(&chart, step, "ending: paid") && !marked(&chart).0.contains(&step), "{step}");
    }
    assert!(leads(&chart, "open ledger on computer", "click telephone"));
    assert!(marked(&chart).0.contains(&"click first_button"));
}

#[test]
fn a_solid_door_opens_what_lies_behind_it() {
    let chart = chart_of(&edited("quarry", &[]));
    let way = [
        "click shed_door/leaf",
        "click lever/body",
        "click hut_key/token",
        "click hut_door/door/leaf",
        "click bell/token",
    ];
    assert!(way.windows(2).all(|pair| leads(&chart, pair[0], pair[1])));
}

#[test]
fn what_is_out_of_reach_stays_on_it_and_its_first_step_says_what_it_lacks() {
    let give = r#"once: true, effects: [SetVariable(variable: "shards", to: "shards + 1")]"#;
    let forge = r#"who: Expression("shards >= 2"), effects: [AddTag("a")]"#;
    let level = buttons(&[("one", give), ("forge", forge), ("exit", &exit_if("has_tag(a)"))]);
    let chart = chart_of(&game(r#"variables: [(id: "shards", holds: Int())]"#, &level, &[]));
    let beyond = chart.stops.iter().filter(|it| it.is_out_of_reach).map(|it| (&*it.title, it.lacks.join(", ")));
    let wanted = [
        ("click forge", "shards to be at least 2".into()),
        ("click exit", String::new()),
        ("ending: end", String::new()),
    ];
    assert_eq!(Vec::from_iter(beyond), wanted);
    assert!(leads(&chart, "click one", "ending: end"));

    let chart = chart_of(&game("", &buttons(&[("bell", "")]), &[]));
    let stops = Vec::from_iter(chart.stops.iter().map(|it| (&*it.title, it.is_out_of_reach)));
    assert_eq!(stops, [("Start", false), ("ending: end", true)]);
}

#[test]
fn a_step_that_closes_something_for_good_is_a_point_of_no_return() {
    let level = r#"rooms: [(id: "home"), (id: "isle", position: (30, 0, 0))],
        spawn_points: [(id: "in"), (id: "shore", position: (30, 0, 0), entrance: false)],
        objects: [(id: "boat", interactions: [(id: "sail", on: Click, effects: [Teleport("shore")])]),
            (id: "altar", position: (30, 0, 1), interactions: [(id: "pray", on: Click, effects: [EndGame("end")])])]"#;
    assert_eq!(marked(&chart_of(&game("", level, &[]))), (vec![], vec!["click boat: home".into()]));
}

#[test]
fn each_stop_comes_after_all_that_it_needs_and_can_be_come_to_from_the_start() {
    for project in [edited("manor", &[]), edited("contract", &[]), edited("quarry", &[]), corridor(24, false)] {
        let chart = chart_of(&project);
        assert!(chart.is_whole && chart.stops[0].title == "Start" && chart.unlocks.iter().all(|it| it.from < it.to));
        assert!((1..chart.stops.len()).all(|stop| chart.unlocks.iter().any(|it| it.to == stop)));
        assert!(chart.stops.iter().any(|it| it.title.starts_with("ending: ")));
    }
}

#[test]
fn a_story_with_no_level_and_random_projects_have_charts_whose_wires_all_lead_on() {
    let story = r#"Dialogue(id: "tale", sections: [(id: "once", entry: true, rows: [(is: Choice(id: "go", text: "Go.")), (indent: 1, is: Do(EndGame("end")))])])"#;
    let files = [
        ("project.ron", "Project(format: 2)"),
        ("all.ron", r#"Declarations(id: "all", endings: [(id: "end")])"#),
        ("tale.ron", story),
    ];
    assert_eq!(unlocks(&chart_of(&Project::load(files))), ["Start >> “Go.”", "“Go.” >> ending: end"]);
    for seed in random::seeds(100) {
        let chart = chart_of(&random::project(seed).1);
        assert!(chart.unlocks.iter().all(|it| it.from < it.to && it.to < chart.stops.len()), "seed {seed}");
    }
}
