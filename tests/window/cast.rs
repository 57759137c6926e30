//! Characters, their portraits and their recordings.

use egui::Key;
use throughline_schemas::content::{Character, Declarations, Quest, VoiceOver};

use super::driver::{CTRL, PLAIN, SHIFT, Window};
use crate::sound::wav;

const INN: &str = r#"Dialogue(id: "inn", sections: [(id: "bar", entry: true, rows: [
    (is: Say(id: "bar_1", speaker: "Maren (cross)", text: "Not here.")),
    (is: Say(id: "bar_2", speaker: "Old Tom", text: "Evening.")),
    (is: Say(id: "bar_3", speaker: "maren", text: "Outside.")),
    (is: Say(id: "bar_4", speaker: "???", text: "Who is there?")),
])])"#;
const MAREN: &str = r#"Character(id: "maren", name: "Maren")"#;

fn picture() -> Vec<u8> {
    throughline_art::contract_pictures().swap_remove(0).1
}

impl Window {
    fn give_path(&mut self, file: &str) {
        self.enter(&self.path(file).display().to_string());
    }
}

#[test]
fn one_click_makes_a_cast_and_a_characters_page_lists_their_lines() {
    let mut window = Window::with(&[INN]);
    window.press(CTRL | SHIFT, Key::F);
    window.one_step(|window| window.click("Make a cast"));
    let mut names = Vec::from_iter(window.project().all::<Character>().map(|(_, it)| it.name.clone()));
    names.sort();
    assert_eq!(names, ["Maren", "Old Tom"]);
    assert!(!window.shows("Make a cast"));
    window.go_to("maren");
    assert!(window.shows("2 lines in 1 scene") && window.shows("Scene bar"));
    window.one_step(|window| window.click("Mark every draft as final"));
    assert!(window.shows("2 final"));
    window.click("Scene bar");
    assert!(window.shows("bar row 2"));
}

#[test]
fn lines_follow_a_characters_new_name() {
    let mut window = Window::with(&[INN, r#"Character(id: "smith", name: "Old Tom")"#]);
    window.go_to("smith");
    window.one_step(|window| window.fill("Name", "Thomas"));
    assert_eq!(window.script("bar")[1], "Thomas: Evening.");
}

#[test]
fn a_dropped_portrait_takes_its_mood_from_its_name_and_shows_in_the_preview() {
    let mut window = Window::with(&[INN, MAREN]);
    window.go_to("maren");
    for name in ["Maren-Cross.PNG", "maren_neutral.png"] {
        let path = window.write(name, picture());
        window.one_step(|window| window.drop_file(path));
    }
    assert_eq!(window.asset::<Character>("maren").portraits[0].mood, "neutral");
    let path = window.write("broken.png", "no picture");
    window.drop_file(path);
    assert!(window.shows("this is no PNG, JPEG or WebP picture"));
    window.click("OK");
    window.press(CTRL, Key::S);
    assert!(window.path("game/portraits/maren_cross.png").is_file() && window.shows("No problems"));
    window.go_to("bar");
    window.press(CTRL, Key::Enter);
    assert!(window.shows("Portrait portraits/maren_cross.png"));
}

#[test]
fn an_item_gets_an_icon() {
    let mut window = Window::with(&[r#"Declarations(id: "all", items: [(id: "cap")])"#]);
    window.write("a mushroom.png", picture());
    window.go_to("cap");
    window.click("Icon");
    window.one_step(|window| window.give_path("a mushroom.png"));
    assert_eq!(window.asset::<Declarations>("all").items[0].icon, "icons/cap.png");
}

#[test]
fn recordings_are_imported_heard_and_go_stale() {
    let mut window = Window::with(&[INN, MAREN]);
    std::fs::create_dir(window.path("takes")).unwrap();
    for name in ["takes/bar_1.wav", "takes/cough.wav"] {
        window.write(name, wav(|at| at as u8));
    }
    window.one_step(|window| {
        window.command("Import recordings");
        window.give_path("takes");
        assert!(window.shows("left out cough.wav") && window.shows("missing for Maren: bar_3"));
        window.click("OK");
    });
    assert_eq!(window.asset::<VoiceOver>("en").takes[0].length.seconds(), 1.0);
    window.go_to("maren");
    assert!(window.shows("bar_1: recorded"));
    window.click("Listen to bar_1");
    assert!(window.shows("Stop bar_1"));
    window.wait(1.5);
    assert!(!window.shows("Stop bar_1"));

    window.go_to("bar");
    window.press(CTRL, Key::Enter);
    assert!(window.shows("Hearing voice/en/bar_1.wav"));
    window.press(PLAIN, Key::Space);
    assert!(!window.shows("Hearing") && !window.shows("Stop bar_1"));

    window.click("bar row 1");
    window.press(PLAIN, Key::End);
    window.type_text(" Go.");
    window.go_to("maren");
    assert!(window.shows("bar_1: stale"));
}

#[test]
fn the_script_and_the_book_are_offered_beside_the_project() {
    let mut window = Window::with(&[INN, MAREN]);
    window.go_to("maren");
    window.click("Export script");
    window.press(PLAIN, Key::Enter);
    assert!(window.shows("game.maren.xlsx has 2 lines"));
    window.click("OK");
    window.command("Export the book");
    window.press(PLAIN, Key::Enter);
    assert!(window.read("game.html").contains("Who is there?"));
}

#[test]
fn a_new_character_or_quest_is_called_what_was_typed() {
    let mut window = Window::with(&[]);
    for (command, name) in [("New character", "Maren d'Ault"), ("New quest", "Glowcaps for Maren")] {
        window.command(command);
        window.enter(name);
    }
    assert_eq!(window.asset::<Character>("maren_d_ault").name, "Maren d'Ault");
    assert_eq!(window.asset::<Quest>("glowcaps_for_maren").title, "Glowcaps for Maren");
}
