//! Writing and playing dialogue.

use egui::{Event, Key, Modifiers, vec2};
use throughline_document::edits::typed;
use throughline_schemas::content::{Dialogue, Section};

use super::driver::{CTRL, PLAIN, SHIFT, Window};

impl Window {
    fn section(&self, id: &str) -> Section {
        let project = self.project();
        (**project.all::<Dialogue>().flat_map(|(_, it)| &it.sections).find(|it| *it.id == *id).unwrap()).clone()
    }

    /// As it would be typed, with two spaces for each step of indentation.
    pub fn script(&self, section: &str) -> Vec<String> {
        self.section(section).rows.iter().map(|row| "  ".repeat(row.indent as usize) + &typed::write(&row.is)).collect()
    }

    /// Types all of it within one frame, as a quick typist on a slow machine does. `⏎` is Enter, and `⇥` Tab.
    pub fn write_script(&mut self, text: &str) {
        let key = |key| {
            [true, false].map(|pressed| Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: PLAIN,
            })
        };
        let events = text.chars().flat_map(|c| match c {
            '⏎' => key(Key::Enter).to_vec(),
            '⇥' => key(Key::Tab).to_vec(),
            other => vec![Event::Text(other.into())],
        });
        self.frame(events.collect::<Vec<_>>());
        (0..4 * text.matches(['⏎', '⇥']).count()).for_each(|_| self.frame([]));
        self.settle();
    }
}

fn new_dialogue() -> Window {
    let mut window = Window::with(&[]);
    window.command("New dialogue");
    window.enter("inn");
    window.click("Section inn");
    window.click("Entry");
    window.press(CTRL, Key::E);
    window
}

#[test]
fn a_whole_conversation_is_typed_by_keyboard_and_then_played() {
    let mut window = new_dialogue();
    window.write_script("Ида: 部屋はいかが？⏎<<set coins = 2⏎-> Yes <<if coins > 2⏎<<jump upstairs⏎⏎-> No⏎-> Maybe⏎");
    window.write_script("<<if coins == 2⏎И⇥Think it over.⏎<<else⏎<<stop");
    let script = [
        "Ида: 部屋はいかが？",
        "<<set coins = 2>>",
        "-> Yes <<if coins > 2>>",
        "  <<jump upstairs>>",
        "-> No",
        "-> Maybe",
        "  <<if coins == 2>>",
        "    Ида: Think it over.",
        "  <<else>>",
        "    <<stop>>",
    ];
    assert_eq!(window.script("inn"), script);
    assert!(window.section("upstairs").rows.is_empty() && window.shows("No problems"));

    window.press(CTRL, Key::Enter);
    assert!(window.shows("部屋はいかが？"));
    window.press(PLAIN, Key::Space);
    assert!(window.shows("It needs coins > 2 (coins = 2)"));
    window.press(PLAIN, Key::Num3);
    assert!(window.shows("Think it over."));
    window.press(CTRL, Key::S);
    assert_eq!(window.on_disk(), window.project());
}

#[test]
fn rows_are_split_joined_indented_and_moved_and_keep_their_ids() {
    let mut window = new_dialogue();
    window.write_script("One⏎Two three");
    let two = window.section("inn").rows[1].is.id().cloned();
    (0..5).for_each(|_| window.press(PLAIN, Key::ArrowLeft));
    window.press(PLAIN, Key::Enter);
    assert_eq!(window.script("inn"), ["One", "Two", "three"]);
    window.press(PLAIN, Key::Backspace);
    window.press(Modifiers::ALT, Key::ArrowUp);
    window.press(PLAIN, Key::ArrowDown);
    window.press(PLAIN, Key::Tab);
    assert_eq!(window.script("inn"), ["Two three", "  One"]);
    window.one_step(|window| window.press(SHIFT, Key::Tab));
    assert_eq!(window.section("inn").rows[0].is.id().cloned(), two);
}

#[test]
fn the_typing_in_each_row_is_one_step_and_the_caret_outlives_an_undo() {
    let mut window = new_dialogue();
    window.write_script("One⏎");
    window.type_each("Two");
    window.undo();
    assert_eq!(window.script("inn"), ["One", ""]);
    window.type_text("Three");
    assert_eq!(window.script("inn"), ["One", "Three"]);
}

#[test]
fn several_lines_are_pasted_as_rows_and_rows_are_deleted_by_their_margin() {
    let mut window = new_dialogue();
    window.frame([Event::Paste("Ida: Well?\r\n<<if true>>\r\n    -> Go\r\n        Gone.\r\n<<endif>>\r\nLast".into())]);
    window.settle();
    assert_eq!(window.script("inn"), ["Ida: Well?", "<<if true>>", "  -> Go", "    Gone.", "Last"]);
    window.click_at(window.rect("inn row 1").left_center() + vec2(6.0, 0.0));
    window.one_step(|window| window.press(CTRL, Key::D));
    window.press(PLAIN, Key::Delete);
    assert!(window.script("inn").len() == 5 && window.shows("No problems"));
}

#[test]
fn an_effect_is_completed_by_name_and_finished_in_the_inspector() {
    let mut window = Window::sample("contract");
    window.go_to("the_firm");
    window.press(CTRL, Key::E);
    window.write_script("<<d⇥RunT⇥lamp⇥");
    window.fill("Value Root", "fig");
    assert_eq!(window.script("opening").last().unwrap(), "<<do RunTimeline lamp_turns root: fig>>");
}

#[test]
fn sections_that_share_a_tag_show_together_and_play_with_chosen_values() {
    let mut window = Window::sample("contract");
    window.go_to("verdicts");
    window.click("Show the graph");
    window.click("Go to verdict");
    assert!(window.shows("verdict always") && window.shows("vandal if evilness >= 3, and progress(night_shift) < 4"));
    window.fill("Section on show", "dawn");
    window.click("Values to start with");
    window.fill("Starting value of evilness", "4");
    window.click("Values to start with");
    window.press(CTRL, Key::Enter);
    window.click("Continue");
    assert_eq!(window.session().place_in_dialogue(None).unwrap().0, "vandal");
}

#[test]
fn the_preview_switches_language_in_the_middle_of_a_line() {
    let mut window = Window::sample("contract");
    window.press(PLAIN, Key::F5);
    assert!(window.shows("Is this the new one?") && window.shows("Water the fig"));
    window.fill("Language of the preview", "fr");
    assert!(window.shows("C'est la nouvelle recrue ?") && window.shows("Arroser le figuier"));
}

#[test]
fn yarn_is_imported_by_dropping_it_and_edits_are_replaced_only_by_consent() {
    let mut window = Window::with(&[]);
    let path = window.write("story.yarn", "title: Start\n---\nIda: Hello.\n===");
    window.one_step(|window| window.drop_file(path.clone()));
    window.go_to("Start");
    window.press(CTRL, Key::E);
    window.write_script("More.");
    window.drop_file(path.clone());
    assert_eq!(window.script("Start").len(), 2);
    window.click("Replace");
    assert_eq!(window.script("Start"), ["Ida: Hello."]);
    window.write("story.yarn", "title: Start\n---\n<<if>>\n===");
    window.drop_file(path);
    assert!(window.shows("story.yarn:3:5"));
}
