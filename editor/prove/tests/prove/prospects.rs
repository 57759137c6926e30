//! Whether a game can still be won from a moment of it.

use throughline_prove::{Prospect, Settings, prospect};
use throughline_runtime::Program;
use throughline_samples::Sample;
use throughline_schemas::Project;
use throughline_schemas::command::Command;
use throughline_schemas::content::Playtest;
use throughline_schemas::site::Site;
use throughline_stage::{Stage, run_playtest};

/// A way to win has passed as a playtest.
pub fn prospect_after(project: &Project, commands: &[&str]) -> Prospect {
    let (program, worlds) = (Program::compile(project).unwrap(), Default::default());
    let mut stage = Stage::new(project, &program, &worlds, 0);
    stage.open(&mut ()).unwrap();
    commands.iter().for_each(|line| stage.perform(&Command::parse(line).unwrap(), &mut ()).unwrap());
    let prospect = prospect(&stage.session().save(), project, &program, &worlds, &Settings::default(), &|_| true);
    if let Prospect::CanWin(way) = &prospect {
        let failure = run_playtest(project, &program, &worlds, &Site::of(&"way.ron".into()), way).failure;
        assert!(failure.is_none(), "{failure:?} in {way:?}");
    }
    prospect
}

fn sample(name: &str) -> Project {
    Project::load(Sample::named(name).unwrap().assets())
}

#[test]
fn a_game_can_be_won_from_every_moment_of_a_play_that_wins() {
    for (name, playtest) in [
        ("quarry", "there_and_back"),
        ("locked-out", "as_intended"),
        ("contract", "honest_work"),
        ("casefile", "solved"),
    ] {
        let project = sample(name);
        let commands = Vec::from_iter(throughline_prove::commands(project.find::<Playtest>(playtest).unwrap().1));
        for taken in 0..commands.len() {
            let prospect = prospect_after(&project, &commands[..taken]);
            let has_ended =
                matches!(&prospect, Prospect::Unknown(reason) if reason.contains("already come to its ending"));
            assert!(has_ended || matches!(prospect, Prospect::CanWin(_)), "{name} after {taken}: {prospect:?}");
        }
    }
}

#[test]
fn after_the_fatal_step_it_says_what_is_missing() {
    let prospect = prospect_after(&sample("locked-out"), &["grab brass_key", "use shed_lock"]);
    let Prospect::Stuck { cause: Some(cause), .. } = &prospect else { panic!("{prospect:?}") };
    assert!(cause.contains("cellar"), "{cause}");
}
