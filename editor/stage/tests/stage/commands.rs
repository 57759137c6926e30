//! Commands, as `play` and playtests give them.

use glam::Vec3;
use throughline_runtime::{Program, Project, Time};
use throughline_samples::SAMPLES;
use throughline_schemas::command::Command;
use throughline_schemas::content::{CommandText, Playtest, PlaytestStep};
use throughline_schemas::rename::rename;
use throughline_schemas::site::Site;
use throughline_stage::{Coverage, Stage, run_playtest};

use crate::house::*;

pub fn open((project, program): (Project, Program)) -> Stage {
    let mut stage = Stage::new(&project, &program, &Default::default(), 0);
    stage.open(&mut ()).unwrap();
    stage
}

/// Performs commands that are parted by `;`, and returns what the last one brought.
pub fn play(stage: &mut Stage, lines: &str) -> Result<Vec<String>, String> {
    for line in lines.split(';') {
        stage.take_outputs();
        stage.perform(&Command::parse(line)?, &mut ())?;
    }
    Ok(stage.take_outputs().iter().map(|output| output.event.to_string()).collect())
}

pub fn feet(stage: &Stage) -> Vec3 {
    stage.players().next().unwrap().1
}

#[track_caller]
fn assert_at(stage: &Stage, object: &str, expected: Vec3) {
    let found = Vec3::from(stage.session().world_position(object).unwrap());
    assert!(found.distance(expected) < 0.1, "{object} is at {found}");
}

#[test]
fn a_player_walks_into_reach_and_no_further() {
    let mut stage = open(house());
    assert_eq!(stage.prompts("bell")[0].text, "Ring");
    assert_eq!(play(&mut stage, "click bell").unwrap(), ["player 1 clicked bell"]);
    assert!((5.5..5.6).contains(&feet(&stage).x), "{}", feet(&stage));
    let then = stage.session().now();
    play(&mut stage, "click bell").unwrap();
    assert_eq!(stage.session().now(), then);
}

#[test]
fn what_cannot_be_reached_says_why() {
    let mut stage = open(house());
    assert_eq!(
        play(&mut stage, "goto lock; open desk memo").unwrap_err(),
        "cannot reach `desk`: no unlocked door leads there"
    );
    assert_eq!(play(&mut stage, "click bulb").unwrap_err(), "`bulb` is out of reach from the floor");
    assert_eq!(play(&mut stage, "click crate").unwrap_err(), "`crate` has no click interaction");
    assert!(play(&mut stage, "grab kye").unwrap_err().contains("did you mean `key`?"));
}

#[test]
fn a_held_key_comes_along_and_opens_the_way() {
    let mut stage = open(house());
    play(&mut stage, "grab key; walk 0 0 0").unwrap();
    assert_at(&stage, "key", Vec3::new(0.6, 0.9, 0.0));
    assert_eq!(play(&mut stage, "use lock").unwrap(), ["player 1 used key on lock", "door gate unlocked"]);
    assert_eq!(play(&mut stage, "open desk memo").unwrap(), ["player 1 opened memo on desk"]);
    play(&mut stage, "leave").unwrap();
    assert_at(&stage, "key", Vec3::new(-8.0, 1.0, 0.0));
}

#[test]
fn released_thrown_and_pushed_things_come_to_rest_within_the_walls() {
    let mut stage = open(house());
    play(&mut stage, "grab key; walk 0 0 0; release").unwrap();
    assert_at(&stage, "key", Vec3::new(0.6, 0.1, 0.0));
    play(&mut stage, "grab key; walk 8 0 0; throw").unwrap();
    assert_at(&stage, "key", Vec3::new(9.75, 0.1, 0.0));
    play(&mut stage, "push crate").unwrap();
    assert_at(&stage, "crate", Vec3::new(8.0, 0.5, 9.0));
    play(&mut stage, "push crate; push crate").unwrap();
    assert_at(&stage, "crate", Vec3::new(8.0, 0.5, 9.75));
}

#[test]
fn paint_covers_a_spot_or_the_whole() {
    let mut stage = open(house());
    assert_eq!(play(&mut stage, "paint wall 0.5 0.5 0.25").unwrap(), ["player 1 painted wall: 20% covered"]);
    assert_eq!(play(&mut stage, "paint wall").unwrap().last().unwrap(), "quest q succeeded");
    play(&mut stage, "erase wall").unwrap();
    assert_eq!(stage.session().coverage("wall"), Some(0.0));
}

#[test]
fn the_stage_obeys_a_teleport() {
    let mut stage = open(house());
    let log = play(&mut stage, "goto trap").unwrap();
    assert_eq!(log, ["player 1 entered trap", "player 1 is sent to cell", "player 1 exited trap"]);
    assert_eq!(feet(&stage), Vec3::new(3.0, 0.0, -16.0));
}

#[test]
fn a_delayed_teleport_is_obeyed_at_the_same_moment_however_time_is_cut() {
    let mut whole = open(edited(r#""drop", on: Enter"#, r#""drop", on: Enter, delay: 0.505"#));
    play(&mut whole, "teleport -8 0 8").unwrap();
    let mut cut = whole.clone();
    whole.advance(Time::from_millis(700), &mut ()).unwrap();
    (0..100).for_each(|_| cut.advance(Time::from_millis(7), &mut ()).unwrap());
    let outputs = whole.take_outputs();
    assert_eq!((outputs.last().unwrap().time, &outputs), (Time::from_millis(520), &cut.take_outputs()));
}

#[test]
fn steering_stops_at_a_locked_door_and_start_does_not_wait() {
    let mut stage = open(house());
    play(&mut stage, "steer 0 -1; wait 9").unwrap();
    assert_eq!(feet(&stage), Vec3::new(0.0, 0.0, -9.75));
    assert_eq!(play(&mut stage, "start click bell").unwrap(), [""; 0]);
    assert_eq!(play(&mut stage, "wait 9").unwrap()[0], "player 1 clicked bell");
}

fn with_playtest(project: &mut Project, lines: &[&str]) -> (Site, Playtest) {
    let steps = lines.iter().map(|line| PlaytestStep::Do(CommandText((*line).into()))).collect();
    let playtest = Playtest { id: "p".into(), steps, ..Playtest::default() };
    project.assets.insert("p.ron".into(), playtest.clone().into());
    (Site::of(&"p.ron".into()), playtest)
}

#[test]
fn the_names_in_commands_are_checked_and_follow_renames() {
    let (mut project, _) = house();
    let (site, _) = with_playtest(&mut project, &["start open desk memo"]);
    let desk = Site::of(&"l.ron".into()).item("objects", 5);
    rename(&mut project, &desk.join("terminal").item("files", 0), "letter").unwrap();
    rename(&mut project, &desk, "pc").unwrap();
    assert_eq!(
        project.get::<Playtest>(&site).unwrap().steps,
        [PlaytestStep::Do(CommandText("start open pc letter".into()))]
    );

    with_playtest(&mut project, &["open pc memo", "push create"]);
    let errors = Program::compile(&project).map(drop).unwrap_err().to_string();
    assert!(errors.contains("no file called `memo`") && errors.contains("did you mean `crate`?"), "{errors}");
}

#[test]
fn coverage_counts_the_hooks_that_fired() {
    let (mut project, program) = house();
    let (site, playtest) = with_playtest(&mut project, &["teleport -4 0 0", "goto trap"]);
    let mut coverage = Coverage::default();
    coverage.add(&program, &run_playtest(&project, &program, &Default::default(), &site, &playtest).outputs);
    let level = Site::of(&"l.ron".into());
    let reached = |site: Site| coverage.reached(&project, &site);
    assert_eq!(reached(level.item("volumes", 0).item("hooks", 0).item("effects", 0)), Some(true));
    assert_eq!(reached(level.item("objects", 0).item("interactions", 0)), Some(false));
    assert_eq!(reached(level.item("rooms", 0)), None);
    let missed: Vec<_> =
        coverage.tallies(&program).iter().map(|it| (it.kind.noun(), it.missed.len(), it.total)).collect();
    assert_eq!(missed, [("volume", 0, 2), ("hook", 0, 2), ("interaction", 6, 6), ("node", 1, 2)]);
}

#[test]
fn the_samples_pass_their_playtests() {
    for sample in SAMPLES {
        let project = Project::load(sample.assets());
        let program = Program::compile(&project).unwrap();
        assert!(project.all::<Playtest>().count() > 0);
        let worlds = crate::samples::worlds(sample);
        for (site, playtest) in project.all::<Playtest>() {
            assert_eq!(run_playtest(&project, &program, &worlds, &site, playtest).failure.map(|it| it.message), None);
        }
    }
}
