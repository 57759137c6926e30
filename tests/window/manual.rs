//! The manual, in the window.

use egui::Key;

use super::driver::{PLAIN, Window};

#[test]
fn it_opens_with_no_project_and_is_followed_by_its_links_and_its_search() {
    let mut window = Window::welcome();
    window.press(PLAIN, Key::F1);
    assert!(window.shows("Manual page Manual"));
    window.fill("Search the manual", "old sheet wrong line xylophone");
    assert!(window.shows("No page has those words."));
    window.fill("Search the manual", "for a writer");
    window.click_at(window.rect("Search the manual").center_bottom() + egui::vec2(0.0, 22.0));
    assert!(window.shows("Manual page For a writer"));
    window.click("Previous page");
    assert!(window.shows("Manual page Manual"));
    window.click("Close the manual");
    assert!(!window.shows("Manual page"));
}

#[test]
fn f1_goes_by_the_panel_under_the_pointer() {
    let mut window = Window::sample("contract");
    for (asset, page) in [("night_shift", "Quests"), ("the_firm", "Dialogue"), ("shop", "Levels")] {
        window.go_to(asset);
        window.hover(window.at(&format!("Panel of {asset}")));
        window.press(PLAIN, Key::F1);
        assert!(window.shows(&format!("Manual page {page}")), "{asset}");
        window.click("Close the manual");
    }
    window.press(PLAIN, Key::F5);
    window.hover(window.at("Panel of shop"));
    window.press(PLAIN, Key::F1);
    assert!(window.shows("Manual page The preview"));
}

#[test]
fn each_panel_has_a_button_for_a_page_of_its_own() {
    let mut window = Window::sample("contract");
    let panels = [
        ("Outliner", "Levels"),
        ("Inspector", "The editor"),
        ("Timeline", "Timelines"),
        ("Models", "Models"),
        ("Prefabs", "Prefabs"),
        ("World", "A game of many levels"),
        ("Problems", "Validation"),
        ("Log", "The preview"),
        ("Watch", "The preview"),
        ("Playtests", "Playtests"),
        ("Proof", "Proving that no player can get stuck"),
        ("Text", "Translation"),
        ("Agents", "Agents"),
    ];
    let assert_help = |window: &mut Window, panel: &str, page: &str| {
        window.click(&format!("Help on {panel}"));
        assert!(window.shows(&format!("Manual page {page}")), "{panel}");
        window.click("Close the manual");
    };
    for (panel, page) in panels {
        window.click(&format!("{panel} tab"));
        assert_help(&mut window, panel, page);
    }
    for (command, panel, page) in [("story map", "Story map", "The editor"), ("variables", "Variables", "The editor")] {
        window.command(command);
        assert_help(&mut window, panel, page);
    }
}
