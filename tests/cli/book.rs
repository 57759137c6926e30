//! `export book`

use std::collections::BTreeSet;

use super::{Desk, assert_has};

/// What follows each `start`, up to the next quotation mark.
fn values<'a>(page: &'a str, start: &str) -> Vec<&'a str> {
    page.split(start).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

fn book(desk: &Desk, flags: &str) -> String {
    desk.run(0, &format!("export book game --out book.html{flags}"));
    desk.read("book.html")
}

fn contract() -> Desk {
    let desk = Desk::new();
    desk.run(0, "new game --sample contract");
    desk
}

#[test]
fn the_book_has_the_cast_the_quests_and_the_script_with_conditions_in_words() {
    let page = book(&contract(), "");
    for part in [
        "The day clerk, who ought to have gone home.",
        "<svg",
        "She very nearly smiled.",
        "the player has 2 × Brass button",
        "“evilness” is at least 3",
        "Is this the new one?",
        "@media print",
    ] {
        assert_has(&page, part);
    }
}

#[test]
fn every_link_leads_somewhere_in_the_file_and_nothing_is_fetched() {
    let page = book(&contract(), "");
    let (ids, links) = (values(&page, " id=\""), values(&page, "href=\""));
    assert_eq!(ids.len(), BTreeSet::from_iter(&ids).len(), "an id is there twice");
    assert!(links.len() > 40);
    for link in links {
        assert!(link.strip_prefix('#').is_some_and(|id| ids.contains(&id)), "{link}");
    }
    let sources = values(&page, "src=\"");
    assert!(sources.len() >= 7 && sources.iter().all(|source| source.starts_with("data:image/png;base64,")));
}

#[test]
fn authors_text_stays_text() {
    let (desk, words) = (Desk::with_game(), r#"</style></script><zz x=\"'&amp;"#);
    let assets = [
        r#"Character(id: "c", name: "TEXT", notes: "TEXT", portraits: [(mood: "TEXT", picture: "TEXT")])"#,
        r#"Declarations(id: "things", items: [(id: "i", name: "TEXT")])"#,
        r#"Quest(id: "q", title: "TEXT", description: "TEXT", notes: "TEXT", start: "n", nodes: [(id: "n", journal: "TEXT", notes: "TEXT",
            tasks: [(id: "t", text: "TEXT", watches: HasItem(item: "i"), stages: [(text: "TEXT", watches: HasItem(item: "i"))])],
            on_enter: [GiveItem(item: "i"), StartQuest("q")], transitions: [(to: "n", after: 1, guard: HasItem(item: "i"))])])"#,
        r#"Dialogue(id: "d", notes: "TEXT", sections: [(id: "s", entry: true, notes: "TEXT", labels: ["TEXT"], rows: [(is: Note("TEXT")),
            (is: Say(id: "a", speaker: "c (TEXT)", text: "[b]TEXT[/b]", notes: "TEXT", tags: ["TEXT"])),
            (is: Say(id: "b", speaker: "x TEXT", text: "TEXT")), (is: Command(id: "k", words: "TEXT")), (is: Choice(id: "e", text: "TEXT"))])])"#,
    ];
    for (number, asset) in assets.iter().enumerate() {
        desk.write(&format!("game/{number}.ron"), asset.replace("TEXT", words));
    }
    let page = book(&desk, "");
    assert_eq!(
        [page.matches("<zz").count(), page.matches("</script>").count(), page.matches("</style>").count()],
        [0, 1, 1]
    );
    assert!(page.matches("&lt;zz x=&quot;").count() >= 15);
}

#[test]
fn the_book_can_be_in_a_translation_and_never_replaces_somebodys_own_page() {
    let desk = contract();
    let page = book(&desk, " --language fr");
    assert_has(&page, "<html lang=\"fr\">");
    assert_has(&page, "Elle a bien failli sourire.");
    assert_has(&desk.run(2, "export book game --out book.html --language de").err, "de");
    desk.write("book.html", "<html>Mine</html>");
    desk.run(2, "export book game --out book.html");
    assert_eq!(desk.read("book.html"), "<html>Mine</html>");
}

#[test]
fn a_dialogue_comes_after_those_that_lead_to_it() {
    let desk = Desk::with_game();
    for (id, rows) in [("an_ending", ""), ("day_1", r#"(is: Jump(Section("an_ending")))"#), ("objects", "")] {
        desk.write(
            &format!("game/{id}.ron"),
            format!(r#"Dialogue(id: "{id}", sections: [(id: "{id}", rows: [{rows}])])"#),
        );
    }
    assert_eq!(values(&book(&desk, ""), " id=\"dialogue-"), ["day_1", "an_ending", "objects"]);
}
