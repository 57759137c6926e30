//! Take me there, and the playtests that reach everything.

use throughline_prove::{Playtests, Reach, Settings, commands, destination, playtests, way_to};
use throughline_runtime::{Event, Output, Program};
use throughline_schemas::Project;
use throughline_schemas::content::{Playtest, Quest};
use throughline_schemas::id::Kind;
use throughline_schemas::site::Site;
use throughline_stage::run_playtest;

use crate::large::corridor;
use crate::rules::{buttons, exit_if, game};
use crate::{edited, proof_with, random};

/// The log of a playtest, which has passed.
fn played(project: &Project, playtest: &Playtest) -> Vec<Output> {
    let program = Program::compile(project).unwrap();
    let report = run_playtest(project, &program, &Default::default(), &Site::of(&"play.ron".into()), playtest);
    assert!(report.failure.is_none(), "{:?} in {playtest:?}", report.failure);
    report.outputs
}

fn site_of(project: &Project, kind: Kind, id: &str) -> Site {
    Program::compile(project).unwrap().compiled().names.site(&kind.into(), id).unwrap().clone()
}

fn way(project: &Project, site: &Site) -> Reach {
    let (program, site) = (Program::compile(project).unwrap(), destination(project, site).unwrap().site);
    way_to(&site, project, &program, &Default::default(), &Settings::default(), &|_| true)
}

fn play_to(project: &Project, site: &Site) -> Playtest {
    let Reach::Reached(playtest) = way(project, site) else { panic!("no way to {site:?}") };
    playtest
}

fn tours(project: &Project, settings: &Settings) -> Playtests {
    playtests(project, &Program::compile(project).unwrap(), &Default::default(), settings, &|_| true)
}

#[test]
fn the_way_to_a_node_is_the_shortest_and_stops_there() {
    let project = edited("locked-out", &[]);
    let (quest, content) = project.find::<Quest>("power_cut").unwrap();
    let site = quest.item("nodes", content.nodes.iter().position(|it| *it.id == *"mending").unwrap());
    let playtest = play_to(&project, &site.join("id"));
    assert_eq!(commands(&playtest).last(), Some("click toolbox"));
    let mut nodes = played(&project, &playtest).into_iter().filter(|it| matches!(it.event, Event::QuestNode { .. }));
    assert_eq!(nodes.next_back().unwrap().event.to_string(), "quest power_cut reached mending");
}

#[test]
fn the_way_to_a_line_leaves_it_on_the_screen() {
    let talk = r#"Dialogue(id: "talk", sections: [(id: "chat", rows: [(is: Say(id: "one", text: "One.")),
        (is: Say(id: "two", text: "Two.")), (is: Say(id: "three", text: "Three."))])])"#;
    let project = game("", &buttons(&[("host", r#"effects: [Talk("chat")]"#), ("exit", &exit_if("true"))]), &[talk]);
    for line in ["one", "two", "three"] {
        let site = site_of(&project, Kind::Line, line);
        let log = played(&project, &play_to(&project, &site));
        let mut said =
            log.iter().filter_map(|it| if let Event::Line { line, .. } = &it.event { Some(&*line.id) } else { None });
        assert_eq!(said.next_back(), Some(line));
    }
}

#[test]
fn the_way_to_a_volume_or_an_ending_leads_through_a_game_that_is_too_large_to_search() {
    let project = corridor(24, false);
    let site = site_of(&project, Kind::Volume, "far_end");
    let log = played(&project, &play_to(&project, &site));
    assert!(log.iter().any(|it| it.event.to_string() == "player 1 entered far_end"));
    assert!(!log.iter().any(|it| matches!(it.event, Event::Ending { .. })));
    let log = played(&project, &play_to(&project, &site_of(&project, Kind::Ending, "end")));
    assert!(log.iter().any(|it| matches!(it.event, Event::Ending { .. })));
}

#[test]
fn the_way_to_a_choice_or_an_interaction_leaves_it_to_be_taken() {
    let talk = r#"Dialogue(id: "talk", sections: [(id: "chat", rows: [(is: Say(id: "hello", text: "Hello.")),
        (is: Choice(id: "ask", text: "Well?", once: true)), (indent: 1, is: Do(AddTag("a")))])])"#;
    let project =
        game("", &buttons(&[("host", r#"effects: [Talk("chat")]"#), ("exit", &exit_if("has_tag(a)"))]), &[talk]);
    let log = played(&project, &play_to(&project, &site_of(&project, Kind::Line, "ask")));
    assert!(log.iter().any(|it| matches!(it.event, Event::Choices { .. })));
    assert!(!log.iter().any(|it| matches!(it.event, Event::Chose { .. })));

    let playtest = play_to(&project, &site_of(&project, Kind::Object, "exit"));
    assert_eq!(Vec::from_iter(commands(&playtest)), ["click host", "choose 1", "goto exit"]);
}

#[test]
fn the_way_to_a_room_or_a_terminal_opens_the_doors_before_it() {
    let project = edited("contract", &[]);
    for (kind, id) in [(Kind::Room, "yard"), (Kind::Object, "computer")] {
        let playtest = play_to(&project, &site_of(&project, kind, id));
        assert_eq!(commands(&playtest).last(), Some(&*format!("goto {id}")));
        assert!(played(&project, &playtest).iter().any(|it| matches!(it.event, Event::Door { locked: false, .. })));
    }
}

#[test]
fn a_line_that_depends_on_a_score_is_come_to_by_detours() {
    let project = edited("contract", &[]);
    let log = played(&project, &play_to(&project, &site_of(&project, Kind::Line, "saint_2")));
    assert!(log.iter().any(|it| matches!(&it.event, Event::Line { line, .. } if &*line.id == "saint_2")));
    assert_eq!(tours(&project, &Settings::default()).missed, []);
}

#[test]
fn there_is_no_way_to_what_no_play_reaches() {
    let project = game("", &buttons(&[("exit", &exit_if("has_tag(a)"))]), &[]);
    assert!(matches!(way(&project, &site_of(&project, Kind::Ending, "end")), Reach::Unreachable));
    assert_eq!(destination(&project, &Site::of(&"level.ron".into())), None);
}

#[test]
fn choices_that_exclude_each_other_take_a_playtest_each_and_no_more() {
    let side = |own| format!(r#"who: Not(Any([HasTag("a"), HasTag("b")])), effects: [AddTag("{own}")]"#);
    let level = buttons(&[
        ("left", &side("a")),
        ("right", &side("b")),
        ("bell", ""),
        ("never", r#"who: All([HasTag("a"), HasTag("b")])"#),
        ("exit", &exit_if("true")),
    ]);
    let tours = tours(&game("", &level, &[]), &Settings::default());
    assert_eq!((tours.playtests.len(), tours.reached, &*tours.missed), (2, 5, &[][..]));
    assert_eq!(Vec::from_iter(tours.unreachable.iter().map(|it| &*it.name)), ["never.press"]);
}

#[test]
fn a_few_playtests_reach_all_of_a_sample_and_of_a_large_game() {
    for project in [edited("locked-out", &[]), edited("casefile", &[]), edited("manor", &[]), corridor(24, false)] {
        let tours = tours(&project, &Settings::default());
        assert_eq!((&*tours.missed, &*tours.unreachable), (&[][..], &[][..]));
        assert!((1..=4).contains(&tours.playtests.len()), "{}", tours.playtests.len());
        let log = Vec::from_iter(tours.playtests.iter().flat_map(|it| played(&project, it)));
        for node in project.all::<Quest>().flat_map(|(_, quest)| &quest.nodes) {
            assert!(log.iter().any(|it| matches!(&it.event, Event::QuestNode { node: id, .. } if **id == *node.id)));
        }
    }
}

#[test]
fn the_playtests_of_random_projects_pass_and_miss_little_that_a_search_reaches() {
    let (mut reached, mut missed) = (0, 0);
    for seed in random::seeds(60) {
        let (files, project) = random::project(seed);
        let settings = Settings { max_states: 600, players: Some(1), ..Settings::default() };
        let (report, tours) = (proof_with(&project, &settings), tours(&project, &settings));
        assert!(
            tours.unreachable.iter().all(|it| report.unreachable.contains(it) || report.undecided.contains(it)),
            "seed {seed}\n{files}"
        );
        for playtest in &tours.playtests {
            let program = Program::compile(&project).unwrap();
            let run = run_playtest(&project, &program, &Default::default(), &Site::of(&"play.ron".into()), playtest);
            // Content that runs into an error fails its playtest, as it should.
            let is_at_fault = run.outputs.iter().any(|it| matches!(it.event, Event::Error { .. }));
            assert!(run.failure.is_none() || is_at_fault, "seed {seed}: {:?}\n{playtest:?}\n{files}", run.failure);
        }
        reached += tours.reached;
        missed += tours.missed.iter().filter(|it| !report.undecided.contains(it)).count();
    }
    println!("{reached} reached, {missed} missed");
    assert!(missed * 10 < reached, "{reached} reached, {missed} missed");
}
