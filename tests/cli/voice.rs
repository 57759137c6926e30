//! `voice export` and `voice import`

use calamine::{Data, Reader, Xlsx};
use serde_json::json;

use super::{Desk, assert_has};
use crate::sound::wav;

const INN: &str = r#"Dialogue(id: "inn", sections: [(id: "bar", entry: true, rows: [
    (is: Say(id: "bar_1", speaker: "Tom", text: "Evening.")),
    (is: Say(id: "bar_2", speaker: "Maren (whispering)", text: "Not [i]here[/i].", notes: "She is afraid.", status: Final)),
    (is: Choice(id: "bar_3", text: "Where, then?")),
    (indent: 1, is: Say(id: "bar_4", speaker: "maren", text: "=Outside.")),
])])"#;
const MAREN: &str = r#"Character(id: "maren", name: "Maren", notes: "Low and quick.")"#;

fn inn() -> Desk {
    let desk = Desk::with_game();
    desk.write("game/inn.ron", INN);
    desk.write("game/maren.ron", MAREN);
    desk
}

/// Each row's cells, all of which are text.
fn tab(desk: &Desk, name: &str) -> Vec<String> {
    let cells = calamine::open_workbook::<Xlsx<_>, _>(desk.path("out.xlsx")).unwrap().worksheet_range(name).unwrap();
    assert!(cells.used_cells().all(|(.., cell)| matches!(cell, Data::String(_))));
    cells.rows().map(|row| Vec::from_iter(row.iter().map(Data::to_string)).join("|")).collect()
}

#[test]
fn an_actors_script_has_their_lines_with_the_cue_the_direction_and_the_file_to_deliver() {
    let desk = inn();
    assert_has(&desk.run(0, "voice export game out.xlsx --character maren").out, "2 lines (1 draft, 1 final)");
    let rows = [
        "id|scene|speaker|line before|direction|line|notes|status|file",
        "bar_2|bar|Maren|Tom: Evening.|whispering|Not *here*.|She is afraid.|final|bar_2.wav",
        "bar_4|bar|Maren|The player chooses: Where, then?||=Outside.||draft|bar_4.wav",
    ];
    assert_eq!(tab(&desk, "script"), rows);
    assert_eq!(tab(&desk, "cast")[1], "maren|Maren|Low and quick.");
    desk.run(0, "voice export game out.xlsx --character tom");
    assert_eq!(tab(&desk, "script").len(), 2);
}

#[test]
fn an_unknown_character_or_language_and_somebody_elses_file_are_refused() {
    let desk = inn();
    assert_has(&desk.run(2, "voice export game out.xlsx --character marin").err, "Maren");
    assert_has(&desk.run(2, "voice export game out.xlsx --language fr").err, "fr");
    desk.write("out.xlsx", "my notes");
    assert_has(&desk.run(1, "voice export game out.xlsx").err, "--force");
    assert_eq!(desk.read("out.xlsx"), "my notes");
}

#[test]
fn a_folder_of_takes_is_attached_and_what_is_missing_or_matches_nothing_is_listed() {
    let desk = inn();
    desk.write("takes/day 1/Maren_BAR-2_take1.WAV", wav(|_| 1));
    desk.write("takes/day 2/Maren_BAR-2_take2.WAV", wav(|_| 2));
    desk.write("takes/bar_4.wav", "not a sound");
    desk.write("takes/cough.wav", wav(|_| 3));
    let report = desk.run(0, "voice import game takes --json").json();
    assert_eq!(report["attached"], json!(["bar_2"]));
    assert_eq!(report["missing"], json!([{"line": "bar_1", "speaker": "Tom"}, {"line": "bar_4", "speaker": "Maren"}]));
    assert_eq!([0, 1].map(|at| report["unmatched"][at]["file"].as_str().unwrap()), ["bar_4.wav", "cough.wav"]);
    assert_eq!(std::fs::read(desk.path("game/voice/en/bar_2.wav")).unwrap(), wav(|_| 2));

    desk.write("commands", "talk bar");
    let played =
        desk.command("play game --json").stdin(std::fs::File::open(desk.path("commands")).unwrap()).output().unwrap();
    assert_has(&String::from_utf8(played.stdout).unwrap(), r#""recording":"voice/en/bar_2.wav","duration":1.0"#);
}

#[test]
fn new_words_make_a_recording_stale_until_a_new_take_comes() {
    let desk = inn();
    desk.write("takes/bar_1.wav", wav(|_| 1));
    desk.run(0, "voice import game takes");
    desk.edit("game/inn.ron", "Evening.", "Morning.");
    assert_has(&desk.run(0, "check game").out, "stale-recording");
    desk.run(0, "voice export game out.xlsx --character Tom");
    assert_has(&tab(&desk, "script")[1], "Recorded as: Evening.|stale");

    let before = desk.snapshot("game");
    assert_has(&desk.run(0, "voice import game takes").out, "stale for Tom: bar_1");
    assert_eq!(desk.snapshot("game"), before);
    desk.write("takes/bar_1.wav", wav(|_| 2));
    assert_has(&desk.run(0, "voice import game takes").out, "1 recording attached, 0 unchanged, 2 missing, 0 stale");
    assert_eq!(std::fs::read(desk.path("game/voice/en/bar_1.wav")).unwrap(), wav(|_| 2));

    std::fs::remove_file(desk.path("game/voice/en/bar_1.wav")).unwrap();
    assert_has(&desk.run(0, "check game").out, "missing-file");
}

#[test]
fn each_language_has_its_own_script_and_recordings() {
    let desk = inn();
    desk.write("game/fr.ron", r#"Translation(id: "fr", texts: [(of: "bar_1", source: "Evening.", text: "Bonsoir.")])"#);
    desk.write("takes/bar_1.wav", wav(|_| 1));
    desk.run(0, "voice import game takes --language FR");
    desk.run(0, "voice export game out.xlsx --language fr");
    assert_has(&tab(&desk, "script")[1], "Bonsoir.|Original: Evening.|recorded");
    desk.run(0, "voice export game out.xlsx");
    assert_has(&tab(&desk, "script")[1], "Evening.||draft");
}

#[test]
fn a_take_that_lies_in_the_project_stays_there_and_is_never_written_over() {
    let (desk, own) = (inn(), "game/voice/en/Tom_bar_1_take1.wav");
    desk.write(own, wav(|_| 1));
    desk.run(0, "voice import game game/voice/en");
    assert_has(&desk.read("game/voice/en.ron"), "voice/en/Tom_bar_1_take1.wav");
    desk.write("takes/Tom_bar_1_take2.wav", wav(|_| 2));
    desk.run(0, "voice import game takes");
    assert_has(&desk.read("game/voice/en.ron"), "voice/en/bar_1.wav");
    assert_eq!(std::fs::read(desk.path(own)).unwrap(), wav(|_| 1));
}

#[test]
fn a_doubtful_take_is_named_and_a_damaged_one_gives_way_to_the_one_before() {
    let desk = inn();
    desk.edit("game/inn.ron", "bar_4", "bar_1_2");
    for (name, bytes) in [
        ("bar_1_1", wav(|_| 1)),
        ("bar_1_2", wav(|_| 2)),
        ("bar_1_3", b"junk".into()),
        ("bar_2", wav(|_| 3)[..500].into()),
    ] {
        desk.write(&format!("takes/{name}.wav"), bytes);
    }
    let report = desk.run(0, "voice import game takes").out;
    assert_has(&report, "left out bar_1_2.wav: it may be the line `bar_1_2` or a take of `bar_1`");
    assert_has(&report, "left out bar_1_3.wav");
    assert_has(&report, "`bar_2` lasts only 0.057 s");
    assert_eq!(std::fs::read(desk.path("game/voice/en/bar_1.wav")).unwrap(), wav(|_| 1));
}
