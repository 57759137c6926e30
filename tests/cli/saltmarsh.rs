//! What is promised of the sample that is shown first.

use serde_json::json;
use throughline_samples::SAMPLES;

use super::{Desk, assert_has};

#[test]
fn it_is_proven_whole_and_each_ending_has_a_playtest() {
    let desk = Desk::new();
    desk.run(0, "new game --sample saltmarsh");
    assert_has(&desk.run(0, "test game").out, "reached 2 of 2 endings");
    // So few states leave it to the argument, which has to follow its board and to get past its guard.
    let answer = desk.run(0, "prove game --strict --json --max-states 20000").json();
    assert_eq!([&answer["states"], &answer["undecided"], &answer["only_if"]], [&json!(0), &json!([]), &json!([])]);
    assert_has(&desk.run(0, "strings export game fr.csv --language fr").out, "0 to translate, 0 stale");
}

#[test]
fn a_price_that_nobody_can_pay_is_found() {
    let desk = Desk::new();
    desk.run(0, "new game --sample saltmarsh");
    desk.write("game/dialogue/shop.ron", desk.read("game/dialogue/shop.ron").replace(">= 6", ">= 11"));
    let answer = desk.run(1, "prove game --json --max-states 20000").json();
    assert_eq!(answer["verdict"], "stuck");
}

#[test]
fn it_is_the_first_sample_and_is_under_5_mb() {
    assert_eq!(SAMPLES[0].name, "saltmarsh");
    assert!(SAMPLES[0].files().iter().map(|(_, bytes)| bytes.len()).sum::<usize>() < 5_000_000);
}

#[test]
fn its_export_gathers_its_art_into_a_new_folder_and_its_figures_import_as_a_folder() {
    let desk = Desk::new();
    desk.run(0, "new game --sample saltmarsh");
    desk.run(0, "export bundle game --out play/game.bundle --gather");
    let models = desk.run(0, "import model play/art/folk --into other --json").json();
    assert_eq!(models["models"].as_array().unwrap().len(), 7);
}

#[test]
#[ignore = "sines differ in their last bit from one system to another"]
fn its_art_is_what_the_generator_writes() {
    let mut stored = SAMPLES[0].files();
    stored.retain(|(path, _)| !path.ends_with(".ron"));
    let written = throughline_art::saltmarsh();
    for (path, bytes) in &written {
        let own = stored.iter().find(|(it, _)| it == path).unwrap_or_else(|| panic!("{path} is missing")).1;
        // How a picture is compressed depends on the features that its encoder was built with.
        let pixels = |file| image::load_from_memory(file).ok();
        assert!(own == bytes || pixels(own).is_some_and(|own| Some(own) == pixels(bytes)), "{path}");
    }
    assert_eq!(stored.len(), written.len());
}
