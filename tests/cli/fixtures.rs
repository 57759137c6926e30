//! What users stored with each released format must open, whole, in every later version. Never edit `tests/fixtures`.

use std::fs;
use std::path::{Path, PathBuf};

use throughline_runtime::{Event, Input, PlayerId, Program, Project, Said, Save, Session, Time};

use super::{Desk, assert_has};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(name)
}

/// The save of that name, in the bundle of that name.
fn restored_whole(name: &str) -> Session {
    let project = Project::from_bundle(&fs::read(fixture(&format!("{name}.bundle"))).unwrap()).unwrap();
    let save: Save = fs::read_to_string(fixture(&format!("{name}.save"))).unwrap().parse().unwrap();
    let (session, lost) = Session::restore(&Program::compile(&project).unwrap(), &save);
    assert_eq!(lost, [""; 0]);
    session
}

#[test]
fn the_projects_of_each_format_have_no_errors_and_pass_their_playtests() {
    let first = ["manor", "contract", "arena", "robots", "casefile", "locked-out"].map(|it| format!("format-1/{it}"));
    let second = ["saltmarsh", "contract", "quarry"].map(|it| format!("format-2/{it}"));
    for name in first.iter().chain(&second) {
        let (desk, stored) = (Desk::new(), fixture(name));
        for file in walkdir::WalkDir::new(&stored).into_iter().map(Result::unwrap).filter(|it| it.path().is_file()) {
            let path = Path::new("game").join(file.path().strip_prefix(&stored).unwrap());
            desk.write(path.to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        desk.run(0, "check game");
        assert_has(&desk.run(0, "test game").out, " passed");
    }
}

#[test]
fn a_save_of_format_1_goes_on_in_its_bundle_and_finishes_the_mission() {
    let (mut session, player) = (restored_whole("format-1/manor"), PlayerId(1));
    assert_eq!(session.held(player), Some("kettle"));
    let hud = session.hud(player);
    let counter = &hud.iter().find(|it| it.id == "the_kitchen").unwrap().counters[0];
    assert_eq!((counter.count, counter.needed), (1, 3));

    for (object, grabs) in [("kettle_hob", false), ("soup_plate", true), ("plate_rack", false)] {
        let at = session.world_position(object).unwrap();
        session.apply(Input::teleport(player, at)).unwrap();
        session.apply(if grabs { Input::grab(player, object, at) } else { Input::use_on(player, object) }).unwrap();
        session.advance(Time::from_millis(100)).unwrap();
    }
    assert!(
        session.take_outputs().any(|it| matches!(it.event, Event::MissionStage { stage, .. } if &*stage == "solved"))
    );
}

#[test]
fn a_save_of_format_2_goes_on_in_its_bundle_to_an_ending() {
    let (mut session, player) = (restored_whole("format-2/saltmarsh"), PlayerId(1));
    assert!(["lens", "oil"].iter().all(|item| session.inventory(player).iter().any(|it| it.item == *item)));
    assert!(session.journal(player).iter().any(|quest| quest.id == "three_nights" && quest.entries.len() == 5));
    assert!(!session.board("the_dark_light", Some(player)).unwrap().strings.is_empty());

    session.apply(Input::click(player, "cradle")).unwrap();
    for _ in 0..60 {
        match session.conversation(Some(player)) {
            Some(Said::Choices(_)) => _ = session.apply(Input::choose(1).by(player)).unwrap(),
            Some(_) => _ = session.apply(Input::next().by(player)).unwrap(),
            None => session.advance(Time::from_millis(1000)).unwrap(),
        }
    }
    assert!(session.take_outputs().any(|it| it.event.to_string() == "ending the_company_light"));
}
