//! The preview's run: recording, rewinding, reloading and breaking.

use std::sync::Arc;

use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throughline_runtime::{Output, Program, Project, Time, Value};
use throughline_schemas::content::{Asset, CommandText, Playtest, PlaytestStep};
use throughline_schemas::site::Site;
use throughline_stage::{Breakpoint, Recording, run_playtest};

use crate::house::*;

fn start() -> Recording {
    let (project, program) = house();
    Recording::new(&project, &program, &Default::default(), 7, None)
}

/// Gives each command, and then lets so many milliseconds pass in uneven frames.
fn play(recording: &mut Recording, script: &[(&str, i64)]) {
    for (line, millis) in script {
        recording.command(line).unwrap();
        (0..millis / 17).for_each(|_| _ = recording.advance(Time::from_millis(17)));
        recording.advance(Time::from_millis(millis % 17));
    }
}

/// Saves a playtest into the house, by way of its text.
fn saved(playtest: &Playtest) -> (Project, Program, Site) {
    let (mut project, _) = house();
    let text = throughline_schemas::text::write(&playtest.clone().into()).unwrap();
    project.assets.extend(Project::load([("p.ron", text)]).assets);
    let program = Program::compile(&project).unwrap_or_else(|errors| panic!("{errors}"));
    (project, program, Site::of(&"p.ron".into()))
}

fn replayed(playtest: &Playtest) -> Result<Vec<Output>, String> {
    let (project, program, site) = saved(playtest);
    let report = run_playtest(&project, &program, &Default::default(), &site, project.get(&site).unwrap());
    report.failure.map_or(Ok(report.outputs), |failure| Err(failure.message))
}

fn said(recording: &Recording) -> Vec<String> {
    recording.log().iter().map(|output| output.event.to_string()).collect()
}

#[test]
fn a_finished_walk_is_a_plain_command_and_an_interrupted_one_is_started() {
    let mut recording = start();
    play(&mut recording, &[("click bell", 2000), ("grab key", 500), ("steer 0 1", 0)]);
    let lines = ["click bell", "wait 0.62", "start grab key", "wait 0.5", "steer 0 1"];
    assert_eq!(recording.to_playtest("p").steps, lines.map(|line| PlaytestStep::Do(CommandText(line.into()))));
}

const LINES: [&str; 19] = [
    "click bell",
    "grab key",
    "use lock",
    "release",
    "throw",
    "push crate",
    "paint wall",
    "open desk memo",
    "click bulb",
    "goto trap",
    "goto stove",
    "steer 1 -1",
    "steer 0 0",
    "teleport 0 0 0",
    "join",
    "leave",
    "as 1",
    "roll 3",
    "start walk -4 0 0",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_run_with_any_rewinds_replays_as_a_playtest_to_the_same_outputs(
        script in proptest::collection::vec((0..LINES.len(), 0..4_000_000i64, proptest::option::weighted(0.2, 0..6_000_000i64)), 30),
    ) {
        let (project, program) = house();
        let mut recording = Recording::new(&project, &program, &Default::default(), 7, Some(Vec3::new(-4.0, 0.0, 0.0)));
        for (line, micros, back) in script {
            let _refused = recording.command(LINES[line]);
            recording.advance(Time::from_micros(micros));
            back.into_iter().for_each(|back| recording.seek(recording.now() - Time::from_micros(back)));
        }
        let playtest = recording.to_playtest("p");
        prop_assert_eq!(&replayed(&playtest).unwrap(), recording.log());
        let (project, program, site) = saved(&playtest);
        let (opened, _) = Recording::of_playtest(&project, &program, &Default::default(), &site, &playtest);
        prop_assert_eq!((opened.log(), opened.now()), (recording.log(), recording.now()));
    }
}

#[test]
fn a_rewind_keeps_the_future_until_the_run_goes_on() {
    let mut recording = start();
    play(&mut recording, &[("click bell", 5000), ("grab key", 5000)]);
    let (whole, end) = (recording.log().to_vec(), recording.now());
    recording.seek(Time::from_millis(4500));
    assert_eq!(recording.log(), whole.iter().filter(|it| it.time <= recording.now()).cloned().collect::<Vec<_>>());
    assert!(recording.command("throw").is_err());
    recording.seek(end);
    assert_eq!(recording.log(), whole);

    recording.seek(Time::from_millis(4500));
    recording.advance(Time::from_millis(9000));
    assert_eq!(recording.end(), Time::from_millis(13_500));
    assert!(!said(&recording).contains(&"player 1 grabbed key".into()));
}

#[test]
fn an_edit_is_live_with_the_state_kept_and_outlasts_a_rewind() {
    let mut recording = start();
    play(&mut recording, &[("set rings 40", 0), ("goto stove", 3000)]);
    let (project, program) = edited(r#"id: "stove""#, r#"id: "oven""#);
    recording.reload(&project, &program, &Default::default());
    assert!(said(&recording).ends_with(&["player 1 exited stove".into(), "player 1 entered oven".into()]));
    assert!(recording.take_notes().contains(&"the volume `stove` no longer exists".into()));
    assert_eq!(recording.stage().session().variable("rings", None), Some(&Value::Int(40)));

    recording.seek(Time::from_millis(100));
    recording.advance(Time::from_millis(2000));
    assert!(said(&recording).contains(&"player 1 entered oven".into()) && !said(&recording).concat().contains("stove"));
}

#[test]
fn undoing_an_edit_to_a_paused_run_brings_back_what_it_dropped() {
    let mut recording = start();
    play(&mut recording, &[("grab key", 3000)]);
    for (project, program) in [edited(r#"(id: "take", on: Grab), (id: "toss", on: Throw)"#, ""), house()] {
        recording.reload(&project, &program, &Default::default());
    }
    assert_eq!(recording.stage().prompts("key")[0].verb, "throw");
}

#[test]
fn only_the_latest_edits_are_kept_and_rewinding_stops_at_the_oldest_of_them() {
    let (mut recording, mut levels) = (start(), Vec::new());
    for edit in 0..Recording::MAX_EDITS + 10 {
        play(&mut recording, &[(if edit % 2 == 0 { "teleport -4 0 0" } else { "teleport 0 0 0" }, 500)]);
        let (project, program) = edited("heat + 0.5", &format!("heat + {edit}.25"));
        let Some(Asset::Level(level)) = project.assets.get("l.ron") else { panic!("the house has a level") };
        levels.push(Arc::downgrade(level));
        recording.reload(&project, &program, &Default::default());
    }
    // One for each edit, and the one that the oldest of them replaced.
    assert_eq!(levels.iter().filter(|level| level.strong_count() > 0).count(), Recording::MAX_EDITS + 1);

    let (whole, end, steps) = (recording.log().to_vec(), recording.now(), recording.to_playtest("p").steps);
    assert_eq!(steps.len(), 2 * levels.len(), "a playtest still holds the whole run");
    recording.seek(Time::ZERO);
    assert_eq!([recording.now(), recording.beginning()], [Time::from_millis(11 * 500); 2]);
    recording.seek(end);
    assert_eq!(recording.log(), whole);
}

#[test]
fn a_breakpoint_stops_time_at_its_exact_moment() {
    let (project, _) = house();
    let ring = Site::of(&"l.ron".into()).item("objects", 0).item("interactions", 0);
    let rings = Site::of(&"d.ron".into()).item("variables", 0);
    for (site, says) in [(ring, "bell.ring for player 1 fired"), (rings, "rings = ")] {
        let mut recording = start();
        recording.breakpoints.push(Breakpoint::at(&project, &site).unwrap());
        recording.command("click bell").unwrap();
        let entry = recording.advance(Time::from_millis(60_000)).unwrap();
        assert!(said(&recording)[entry].starts_with(says));
        assert_eq!(recording.now(), Time::from_millis(1380 + 333));
        assert_eq!(recording.advance(Time::from_millis(1000)), None);
    }

    let mut recording = start();
    recording.breakpoints.extend(Breakpoint::at(&project, &Site::of(&"q.ron".into()).item("nodes", 1)));
    let entry = recording.command("signal done").unwrap().unwrap();
    let chain: Vec<_> = std::iter::successors(Some(entry), |it| recording.because(*it))
        .map(|it| said(&recording)[it].clone())
        .collect();
    assert_eq!(chain, ["quest q reached b", "task t 1/1", "signal done raised"]);
}

#[test]
fn a_variables_history_is_each_players_own() {
    let mut recording = start();
    play(&mut recording, &[("teleport -4 0 0", 310), ("join", 0)]);
    let history = recording.history("heat", recording.stage().players().next().map(|it| it.0));
    assert_eq!(history, [(0, 0.0), (150, 0.5), (300, 1.0)].map(|(at, heat)| (Time::from_millis(at), heat.into())));
    assert_eq!(recording.history("heat", recording.stage().current()).len(), 1);
}

#[test]
fn expectations_pass_on_replay_and_a_failure_opens_at_its_moment() {
    let mut recording = start();
    play(
        &mut recording,
        &[(r#"set name a "b" \"#, 0), ("set heat -1e30", 0), ("click bell", 2000), ("click bell", 1000)],
    );
    let second = said(&recording).iter().rposition(|line| line == "player 1 clicked bell").unwrap();
    recording.expect_entry(second).unwrap();
    ["rings", "name", "heat"].into_iter().for_each(|variable| recording.expect_variable(variable).unwrap());
    recording.advance(Time::from_millis(5000));
    let mut playtest = recording.to_playtest("p");
    assert_eq!(replayed(&playtest).err(), None);

    let click = playtest.steps.iter().rposition(|step| *step == PlaytestStep::Do(CommandText("click bell".into())));
    playtest.steps.remove(click.unwrap());
    let (project, program, site) = saved(&playtest);
    let (opened, failure) = Recording::of_playtest(&project, &program, &Default::default(), &site, &playtest);
    assert_eq!(failure.unwrap().message, r#"the log said "player 1 clicked bell" only 1 of 2 times"#);
    assert_eq!(opened.now(), Time::from_millis(3000));
}
