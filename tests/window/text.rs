//! The panel of all text: finding, replacing, counting and translating.

use egui::Key;
use throughline_schemas::content::{Quest, Translation};

use super::driver::{CTRL, SHIFT, Window};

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
