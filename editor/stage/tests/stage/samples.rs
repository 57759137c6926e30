//! Quests, flows and missions on the stage, in the sample games.

use throughline_model::Library;
use throughline_runtime::{Event, Input, PlayerId, Program, Project, Session, Time};
use throughline_samples::{SAMPLES, Sample};
use throughline_schemas::command::Command;
use throughline_schemas::content::{Playtest, PlaytestStep};
use throughline_schemas::id::Kind;
use throughline_schemas::text;
use throughline_stage::{Breakpoint, Coverage, Recording, Stage, run_playtest};
use throughline_world::Worlds;

fn load(name: &str) -> (Project, Program) {
    let project = Project::load(Sample::named(name).unwrap().assets());
    let program = Program::compile(&project).unwrap();
    (project, program)
}

pub fn worlds(sample: &'static Sample) -> Worlds {
    Worlds::default().with_library(Library::new(|file| sample.read(file)))
}

fn manor() -> Recording {
    let (project, program) = load("manor");
    Recording::new(&project, &program, &Default::default(), 0, None)
}

fn play(recording: &mut Recording, lines: &[&str]) {
    lines.iter().for_each(|line| _ = recording.command(line).unwrap());
}

fn teleport_state(recording: &Recording) -> &str {
    recording.stage().session().standings(Kind::Flow, "teleport", None).last().unwrap().at
}

#[test]
fn the_samples_are_tidy() {
    for sample in SAMPLES {
        let project = Project::load(sample.assets());
        for (path, bytes) in sample.assets() {
            let written = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
            assert_eq!(text::write(&project.assets[path]).unwrap(), written, "{path}");
        }
    }
}

#[test]
fn the_samples_playtests_reach_every_node_state_mission_and_ending() {
    for ((project, program), worlds) in SAMPLES.iter().map(|sample| (load(sample.name), worlds(sample))) {
        let mut coverage = Coverage::default();
        for (site, playtest) in project.all::<Playtest>() {
            coverage.add(&program, &run_playtest(&project, &program, &worlds, &site, playtest).outputs);
        }
        for kind in [Kind::Node, Kind::FlowState, Kind::Mission, Kind::Ending] {
            let missed = |coverage: &Coverage| {
                coverage.tallies(&program).iter().find(|it| it.kind == kind).map(|it| it.missed.len())
            };
            assert_eq!(missed(&coverage), missed(&Coverage::default()).map(|_| 0), "{kind:?}");
        }
    }
}

#[test]
fn reloading_after_every_command_changes_nothing_that_happens() {
    for (name, playtest) in
        [("manor", "slow_to_load"), ("contract", "honest_work"), ("robots", "keypad"), ("casefile", "solved")]
    {
        let (project, program) = load(name);
        let [plain, reloaded] = [false, true].map(|reloads| {
            let mut stage = Stage::new(&project, &program, &Default::default(), 0);
            stage.open(&mut ()).unwrap();
            for step in &project.find::<Playtest>(playtest).unwrap().1.steps {
                let PlaytestStep::Do(line) = step else { continue };
                stage.perform(&Command::parse(&line.0).unwrap(), &mut ()).unwrap();
                assert!(!reloads || stage.reload(&project, &program, &Default::default(), &mut ()).is_empty());
            }
            stage.take_outputs()
        });
        assert!(plain.iter().any(|output| matches!(output.event, Event::Ending { .. })));
        assert_eq!(plain, reloaded);
    }
}

/// The stage after each command of each of the samples' playtests, with all that it has said so far.
fn for_each_moment(mut visit: impl FnMut(&Stage, &[throughline_runtime::Output])) {
    for ((project, program), worlds) in SAMPLES.iter().map(|sample| (load(sample.name), worlds(sample))) {
        for (_, playtest) in project.all::<Playtest>() {
            let mut stage = Stage::new(&project, &program, &worlds, playtest.seed.into()).paced(playtest.paced);
            let mut log = Vec::new();
            stage.open(&mut ()).unwrap();
            for step in &playtest.steps {
                let PlaytestStep::Do(line) = step else { continue };
                stage.perform(&Command::parse(&line.0).unwrap(), &mut ()).unwrap();
                log.extend(stage.take_outputs());
                visit(&stage, &log);
            }
        }
    }
}

#[test]
fn a_save_with_its_players_renumbered_is_the_same_game() {
    for_each_moment(|stage, _| {
        let restored = |save| Session::restore(stage.session().program(), &save).0.save();
        let (save, others) = (stage.session().save(), [7, 40, 41, 900].map(PlayerId));
        assert_eq!(restored(save.clone().renumbered(&others)).renumbered(&save.players()), restored(save));
    });
}

#[test]
fn a_loaded_game_is_restaged_with_its_pieces_and_its_copied_rooms() {
    let (mut pieces, mut rooms) = (0, 0);
    for_each_moment(|stage, log| {
        let mut loaded =
            Session::restore(stage.session().program(), &stage.session().save().to_string().parse().unwrap()).0;
        loaded.apply(Input::restage()).unwrap();
        let said = Vec::from_iter(loaded.take_outputs().map(|output| output.event));
        let count = |is_one: fn(&Event) -> bool| log.iter().filter(|output| is_one(&output.event)).count();
        let copied = said.iter().filter(|it| matches!(it, Event::RoomCloned { .. })).count();
        assert_eq!(
            copied,
            count(|it| matches!(it, Event::RoomCloned { .. })) - count(|it| matches!(it, Event::RoomDestroyed { .. }))
        );
        rooms += copied;
        for placed in log.iter().filter(|output| matches!(output.event, Event::Placed { .. })) {
            assert!(said.contains(&placed.event), "{}", placed.event);
            pieces += 1;
        }
    });
    assert!(pieces > 0 && rooms > 0);
}

#[test]
fn the_hauler_leaves_the_crate_wherever_the_marker_was_put() {
    let (project, program) = load("robots");
    let (site, playtest) = project.find::<Playtest>("moved_markers").unwrap();
    let (recording, failure) = Recording::of_playtest(&project, &program, &Default::default(), &site, playtest);
    let at = |object| glam::Vec3::from(recording.stage().session().world_position(object).unwrap()).with_y(0.0);
    assert!(failure.is_none() && at("crate").x > -6.0 && at("crate").distance(at("dropoff_marker")) < 0.2);
}

#[test]
fn the_stage_replies_after_a_moment_unless_it_is_stalled() {
    let mut recording = manor();
    play(&mut recording, &["jump teleport in_flight", "wait 0.48"]);
    assert_eq!(teleport_state(&recording), "in_flight");
    play(&mut recording, &["wait 0.02"]);
    assert_eq!(teleport_state(&recording), "cool_down");

    play(&mut recording, &["stall on", "jump teleport in_flight", "wait 5"]);
    assert_eq!(teleport_state(&recording), "in_flight");
    play(&mut recording, &["reply ready"]);
    assert_eq!(teleport_state(&recording), "cool_down");
}

#[test]
fn the_stage_obeys_poses_and_placements() {
    let mut recording = manor();
    play(&mut recording, &["jump the_study", "wait 2"]);
    let (stage, player) = (recording.stage(), PlayerId(1));
    let pose = stage.session().world_position("twisted_study_poses_1").unwrap();
    assert!(stage.players().next().unwrap().1.abs_diff_eq(pose.into(), 1e-3));
    assert!(stage.facing(player).unwrap().z > 0.99);

    play(&mut recording, &["cheat the_study"]);
    let session = recording.stage().session();
    assert_eq!(session.world_position("study_seal"), session.world_position("study_socket_rest"));
}

#[test]
fn a_breakpoint_stops_at_a_state_or_a_mission_and_the_path_lists_the_transitions_taken() {
    let (project, _) = load("manor");
    let mut recording = manor();
    let sites = [("flows/teleport.ron", "states", 2), ("missions/seals.ron", "missions", 1)];
    let sites = sites.map(|(file, list, index)| throughline_schemas::site::Site::of(&file.into()).item(list, index));
    recording.breakpoints.extend(sites.iter().map(|site| Breakpoint::at(&project, site).unwrap()));

    let met = recording.command("jump the_kitchen").unwrap().unwrap();
    assert_eq!(recording.log()[met].event.to_string(), "mission the_kitchen reached running");
    let met = recording.advance(Time::from_millis(9000)).unwrap();
    assert_eq!(recording.log()[recording.because(met).unwrap()].event.to_string(), "reply ready for player 1");
    let path: Vec<_> = recording.path(None).map(ToString::to_string).collect();
    assert_eq!(path, [1, 2].map(|state| format!("flows/teleport.ron › states {state} › transitions 1")));
}
