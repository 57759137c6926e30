//! The panel of all text: finding, replacing, counting and translating.

use egui::{Event, Key, Modifiers};
use throughline_schemas::content::{Quest, Translation};

use super::driver::{CTRL, PLAIN, SHIFT, Window};

const TALK: &str = r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [
    (is: Say(id: "a", speaker: "Ida", text: "Gold! [gold]{gold} gold[/gold], golden.")),
    (is: Say(id: "b", speaker: "Goldie", text: "金です")),
])])"#;
const GOLD: &str = r#"Declarations(id: "n", variables: [(id: "gold", holds: Int(), set_by_game: true)])"#;
const QUEST: &str = r#"Quest(id: "q", title: "Find gold", start: "n", nodes: [(id: "n", ends: Success)])"#;
const FRENCH: &str = r#"Translation(id: "fr", texts: [(of: "quest.q.title", source: "Find gold", text: "De l'or")])"#;

fn window() -> Window {
    let mut window = Window::with(&[TALK, GOLD, QUEST, FRENCH]);
    window.press(CTRL | SHIFT, Key::F);
    window
}

#[test]
fn replacing_changes_words_everywhere_and_never_an_expression_or_markup() {
    let mut window = window();
    window.type_text("gold");
    assert!(window.shows("5 found"));
    window.click("Whole words");
    window.fill("Replace with", "[tin]");
    window.one_step(|window| window.click("Replace all"));
    assert_eq!(window.script("s"), [r"Ida: \[tin\]! [gold]{gold} \[tin\][/gold], golden.", "Goldie: 金です"]);
    assert_eq!(window.asset::<Quest>("q").title, "Find [tin]");
}

#[test]
fn words_are_counted_for_each_speaker() {
    let window = window();
    assert!(
        ["Ida: 4 words in 1 line", "Goldie: 3 words in 1 line", "All text: 9 words in 3 lines"]
            .iter()
            .all(|it| window.shows(it))
    );
}

#[test]
fn a_translation_is_typed_beside_its_source_and_follows_renames() {
    let mut window = window();
    window.go_to("fr");
    window.fill("Translation of a", "{gold} pièces");
    for (id, new) in [("gold", "coins"), ("q", "hunt")] {
        window.go_to(id);
        window.command("Rename");
        window.enter(new);
    }
    let texts = window.asset::<Translation>("fr").texts.iter().map(|it| format!("{} {}", it.of, it.text.0));
    assert_eq!(Vec::from_iter(texts), ["quest.hunt.title De l'or", "a {coins} pièces"]);
    assert!(window.shows("No problems"));
}

#[test]
fn a_sheet_goes_out_and_comes_back() {
    let mut window = window();
    let path = window.path("de.csv").display().to_string();
    let transfer = |window: &mut Window, command: &str| {
        window.command(command);
        window.press(CTRL, Key::A);
        window.type_text(&path);
        window.fill("Language", "de");
    };
    transfer(&mut window, "Export text to translate");
    assert!(window.shows("5 to translate"));
    window.click("OK");
    window.write("de.csv", window.read("de.csv").replace("title,,missing", "title,Gold finden,missing"));
    window.one_step(|window| transfer(window, "Import translated text"));
    assert_eq!(window.asset::<Translation>("de").texts[0].text.0, "Gold finden");

    window.write("de.csv", window.read("de.csv").replace("Gold finden", "Gold suchen"));
    transfer(&mut window, "Export text to translate");
    assert!(window.shows("1 translation that the project lacks"));
    window.one_step(|window| window.click("Import it"));
    assert_eq!(window.asset::<Translation>("de").texts[0].text.0, "Gold suchen");
    window.undo();
    transfer(&mut window, "Export text to translate");
    window.click("Write over it");
    assert!(window.read("de.csv").contains("Gold finden,translated"));
}

#[test]
fn the_sheet_that_is_offered_is_a_workbook_beside_the_project() {
    let mut window = window();
    window.command("Export text to translate");
    window.fill("Language", "pl");
    assert!(std::fs::read(window.path("game.pl.xlsx")).unwrap().starts_with(b"PK"));
}

fn french(window: &Window) -> Vec<String> {
    let mut texts =
        Vec::from_iter(window.asset::<Translation>("fr").texts.iter().map(|it| format!("{} {}", it.of, it.text.0)));
    texts.sort();
    texts
}

#[test]
fn enter_and_tab_go_on_to_the_next_translation_however_fast_they_are_typed() {
    let mut window = window();
    window.go_to("fr");
    window.click("Translation of speaker.Ida");
    let key = |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let text = |text: &str| Event::Text(text.into());
    window.frame([
        text("Ide"),
        key(Key::Enter, PLAIN),
        text("{gold} ors"),
        key(Key::Tab, PLAIN),
        text("Dorée"),
        key(Key::Tab, PLAIN),
    ]);
    window.wait(0.5);
    window.type_text("Or");
    window.press(SHIFT, Key::Tab);
    window.type_text("Doris");
    assert_eq!(
        french(&window),
        ["a {gold} ors", "b Or", "quest.q.title De l'or", "speaker.Goldie Doris", "speaker.Ida Ide"]
    );
}

#[test]
fn the_keys_go_on_beyond_the_rows_that_are_in_sight() {
    let rows = String::from_iter((0..40).map(|at| format!(r#"(is: Say(id: "l{at}", text: "Line {at}")),"#)));
    let talk = format!(r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [{rows}])])"#);
    let mut window = Window::with(&[&talk, r#"Translation(id: "fr")"#]);
    window.go_to("fr");
    window.click("40 missing");
    window.click("Translation of l0");
    for at in 0..40 {
        window.type_text(&format!("Ligne {at}"));
        window.press(PLAIN, Key::Enter);
    }
    assert!(window.shows("0 missing") && french(&window).contains(&"l39 Ligne 39".into()));
}

#[test]
fn the_grid_filters_to_what_is_stale_and_marks_what_cannot_be_used() {
    let mut window = Window::with(&[TALK, GOLD, QUEST, &FRENCH.replace("Find gold", "Seek gold")]);
    window.go_to("fr");
    window.fill("Translation of a", "{gould} pièces");
    assert!(window.shows("Bad translation of a") && window.shows("1 cannot be used"));
    window.click("1 stale");
    assert!(window.shows("Translation of quest.q.title") && !window.shows("Translation of a"));
    window.click("Translation of quest.q.title");
    window.one_step(|window| window.press(Modifiers::ALT, Key::Enter));
    assert!(window.shows("0 stale"));
}
