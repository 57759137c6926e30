//! The script as a text editor: the caret, selecting across rows, finding, folding, spelling, and Yarn's habits.

use egui::{Event, Key, Pos2, vec2};
use throughline_schemas::content::{Declarations, Dialogue, VariableType};

use super::driver::{CTRL, PLAIN, SHIFT, Window};

const INN: &str = r#"Dialogue(id: "inn", sections: [
    (id: "door", entry: true, rows: [
        (is: Say(id: "a", speaker: "Ida", text: "Come in")), (is: Choice(id: "b", text: "A room")),
        (indent: 1, is: Say(id: "c", speaker: "Ida", text: "The best room")), (indent: 1, is: Jump(Section("stairs"))),
        (is: Choice(id: "d", text: "Nothing"))]),
    (id: "stairs", rows: [(is: Say(id: "e", text: "The rooom is cold"))])])"#;
const QUEST: &str = r#"Quest(id: "errand", automatic: false, start: "a", nodes: [(id: "a", ends: Success)])"#;

fn inn() -> Window {
    Window::with(&[INN])
}

impl Window {
    /// Past the end of a row's text.
    fn end_of(&self, row: &str) -> Pos2 {
        self.rect(row).left_center() + vec2(500.0, 0.0)
    }

    fn copied(&mut self, event: Event) -> String {
        self.frame([event]);
        let commands = &self.harness.output().platform_output.commands;
        let text = commands
            .iter()
            .find_map(|it| if let egui::OutputCommand::CopyText(text) = it { Some(text.clone()) } else { None });
        self.settle();
        text.unwrap()
    }
}

#[test]
fn a_click_on_any_row_puts_the_caret_there() {
    let mut window = inn();
    for row in ["stairs row 1", "door row 3", "door row 1", "door row 5"] {
        window.click_at(window.end_of(row));
        window.press(PLAIN, Key::Backspace);
    }
    assert_eq!(
        window.script("door"),
        ["Ida: Come i", "-> A room", "  Ida: The best roo", "  <<jump stairs>>", "-> Nothin"]
    );
    window.press(PLAIN, Key::ArrowRight);
    window.type_text("Brr. ");
    assert_eq!(window.script("stairs"), ["Brr. The rooom is col"]);
}

#[test]
fn a_drag_selects_across_rows_and_typing_replaces_that() {
    let mut window = inn();
    window.drag(window.end_of("door row 1"), window.end_of("door row 4"));
    assert_eq!(window.copied(Event::Copy), "\n-> A room\n    Ida: The best room\n    <<jump stairs>>");
    window.type_text(", quick");
    assert_eq!(window.script("door"), ["Ida: Come in, quick", "-> Nothing"]);
    assert_eq!(window.asset::<Dialogue>("inn").sections[0].rows[0].is.id().unwrap().to_string(), "a");
}

#[test]
fn the_keys_select_across_rows_to_cut_paste_and_indent() {
    let mut window = inn();
    let (before, rows) = (window.script("door"), window.asset::<Dialogue>("inn").sections[0].rows.clone());
    window.click_at(window.end_of("door row 1"));
    window.press(PLAIN, Key::ArrowRight);
    window.press(CTRL | SHIFT, Key::End);
    window.one_step(|window| window.press(PLAIN, Key::Tab));
    assert_eq!(window.script("door")[2..], ["    Ida: The best room", "    <<jump stairs>>", "  -> Nothing"]);
    window.undo();

    window.click_at(window.end_of("door row 1"));
    window.press(CTRL, Key::A);
    let text = window.copied(Event::Cut);
    assert_eq!(window.script("door"), [""]);
    window.frame([Event::Paste(text)]);
    window.settle();
    assert_eq!(window.asset::<Dialogue>("inn").sections[0].rows, rows, "with their ids");
    window.press(SHIFT, Key::ArrowUp);
    window.press(SHIFT, Key::End);
    window.one_step(|window| window.press(PLAIN, Key::Delete));
    assert_eq!(window.script("door"), before[..4]);
}

#[test]
fn a_whole_row_is_pasted_above_the_caret_and_rows_after_a_choice_go_under_it() {
    let mut window = inn();
    window.click_at(window.end_of("door row 2"));
    window.frame([Event::Paste("Ida: One\nIda: Two".into())]);
    window.settle();
    window.press(CTRL, Key::Home);
    window.frame([Event::Paste("Mae: Hi\n".into())]);
    window.settle();
    let pasted = ["Mae: Hi", "Ida: Come in", "-> A room", "  Ida: One", "  Ida: Two", "  Ida: The best room"];
    assert_eq!(window.script("door")[..6], pasted);
}

#[test]
fn cutting_any_passage_and_pasting_it_straight_back_changes_nothing() {
    let mut window = inn();
    let before = window.project();
    let spot =
        |window: &Window, (row, x): (usize, f32)| window.rect(&format!("door row {row}")).left_center() + vec2(x, 0.0);
    for (from, to) in
        [((1, 104.0), (3, 130.0)), ((3, 60.0), (5, 36.0)), ((2, 36.0), (4, 500.0)), ((1, 500.0), (5, 500.0))]
    {
        window.click("Section door");
        window.drag(spot(&window, from), spot(&window, to));
        let text = window.copied(Event::Cut);
        assert!(window.project() != before);
        window.frame([Event::Paste(text)]);
        window.settle();
        assert!(window.project() == before, "{from:?} to {to:?} gave {:?}", window.script("door"));
    }
}

#[test]
fn a_choice_joins_the_one_above_unless_a_line_leads_up_to_it() {
    let mut window = inn();
    window.click_at(window.end_of("stairs row 1"));
    window.write_script("⏎-> Yes⏎<<set warm = true⏎-> No⏎Why not?⏎-> Because");
    assert_eq!(
        window.script("stairs")[1..],
        ["-> Yes", "  <<set warm = true>>", "-> No", "  Why not?", "  -> Because"]
    );
}

#[test]
fn find_goes_through_every_section_and_unfolds_what_hides_a_match() {
    let mut window = inn();
    window.click("Fold door row 2");
    window.click("Fold stairs");
    assert!(!window.shows("door row 3") && window.shows("door row 5") && !window.shows("stairs row 1"));
    window.press(CTRL, Key::F);
    window.type_text("THE ");
    assert!(window.shows("1 of 2") && window.shows("door row 3") && !window.shows("stairs row 1"));
    window.press(PLAIN, Key::Enter);
    window.press(PLAIN, Key::Escape);
    window.type_text("A ");
    assert_eq!(window.script("stairs"), ["A rooom is cold"]);
}

#[test]
fn a_misspelt_word_is_marked_and_is_corrected_or_accepted() {
    let files: [(&str, &[u8]); 4] = [
        ("project.ron", b"Project(format: 1, language: \"en-GB\")"),
        ("inn.ron", INN.as_bytes()),
        ("dictionaries/en_GB.aff", b"SET ISO8859-1\r\nTRY aeo\r\n"),
        ("dictionaries/en_GB.dic", b"9\r\na\r\nbest\r\ncome\r\nin\r\nis\r\nroom\r\nthe\r\nnothing\r\ncaf\xe9\r\n"),
    ];
    let mut window = Window::start(Window::builder(), &files);
    let misspelt =
        |window: &Window| Vec::from_iter(window.labels().into_iter().filter(|it| it.starts_with("Misspelt")));
    assert_eq!(misspelt(&window), ["Misspelt rooom", "Misspelt cold"]);
    window.right_click_at(window.at("Misspelt rooom"));
    window.one_step(|window| window.click("room"));
    window.right_click_at(window.at("Misspelt cold"));
    window.one_step(|window| window.click("Add to the project's words"));
    window.click_at(window.end_of("stairs row 1"));
    window.type_text(", Ida's café.");
    assert_eq!(misspelt(&window), ["Misspelt Ida's"]);
    assert_eq!(window.project().manifest().unwrap().spelling, ["cold"]);
}

#[test]
fn any_condition_and_effect_is_typed_with_completions_and_played() {
    let mut window = Window::with(&[INN, QUEST]);
    window.click_at(window.end_of("stairs row 1"));
    window.write_script("⏎<<StartQ⇥err⇥⏎<<if QuestI⇥⇥, Suc⇥) and not false⏎<<GiveItem medal 2⏎Done");
    window.one_step(|window| window.click("New item “medal” for this row"));
    let typed = [
        "<<do StartQuest errand>>",
        "<<if QuestIs(errand, Succeeded) and not false>>",
        "  <<do GiveItem medal 2>>",
        "  Done",
    ];
    assert_eq!(window.script("stairs")[1..], typed);
    window.press(CTRL, Key::Enter);
    window.click("Continue");
    let carried = window.session().inventory(throughline_runtime::PlayerId(1));
    assert_eq!((carried[0].item, carried[0].count), ("medal", 2));
}

#[test]
fn esc_closes_the_completions_and_keeps_what_was_typed() {
    let mut window = inn();
    window.click_at(window.end_of("stairs row 1"));
    window.write_script("⏎I");
    assert!(window.shows("Complete to Ida"));
    window.press(PLAIN, Key::Escape);
    window.type_text("t is.");
    assert_eq!(window.script("stairs")[1], "It is.");
}

#[test]
fn a_yarn_writers_habits_are_understood() {
    let mut window = inn();
    window.click_at(window.end_of("stairs row 1"));
    window.write_script(
        "⏎<<declare $gold = 5>>⏎<<if $gold > 3>>⏎<<if $gold > 4>>⏎Ida: {$gold} coins! #line:rich #glad // Beaming⏎",
    );
    window.write_script("<<endif>>⏎<<endif>>⏎<<set $gold to $gold - 1>>⏎");
    let rows = [
        "<<if $gold > 3>>",
        "  <<if $gold > 4>>",
        "    Ida: {$gold} coins! #glad // Beaming",
        "  ",
        "",
        "<<set gold = $gold - 1>>",
        "",
    ];
    assert_eq!(window.script("stairs")[1..], rows);
    let line = window.asset::<Dialogue>("inn").sections[1].rows[3].is.line().unwrap();
    assert_eq!((&*line.id, &*line.text.0, &*line.notes), ("rich", "{$gold} coins!", "Beaming"));
    let gold = &window.asset::<Declarations>("declarations").variables[0];
    assert_eq!(gold.holds, VariableType::Int { default: 5, min: None, max: None });
    assert!(window.shows("No problems"));

    window.frame([Event::Paste(
        "title: Cellar\n---\n<<if $gold > 1>>\nRich.\n<<else>>\nPoor.\n<<endif>>\nBye.\n===".into(),
    )]);
    window.settle();
    assert_eq!(window.script("stairs")[9..14], ["<<if $gold > 1>>", "  Rich.", "<<else>>", "  Poor.", "Bye."]);
    assert!(window.shows("3 warnings"));
}
