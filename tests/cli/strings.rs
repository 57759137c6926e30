//! `strings export` and `strings import`

use super::{Desk, assert_has};

const TALK: &str = r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [
    (is: Say(id: "a", speaker: "Ida", text: "Well, \"{1}\"; no.", notes: "She hesitates.")),
    (is: Say(id: "b", text: "=1+1")),
    (is: Choice(id: "c", text: "Go")),
])])"#;
const QUEST: &str = r#"Quest(id: "q", title: "Errands", start: "n", nodes: [(id: "n", ends: Success)])"#;
const SHEET: &str =
    "id,source,translation\na,\"Well, \"\"{1}\"\"; no.\",\"Ну, «{1}»; нет.\"\nb,'=1+1,'-два\nspeaker.Ida,Ida,Ида\n";

pub fn game() -> Desk {
    let desk = Desk::with_game();
    desk.write("game/d.ron", TALK);
    desk.write("game/q.ron", QUEST);
    desk
}

fn import(desk: &Desk, status: i32, sheet: impl AsRef<[u8]>) -> String {
    desk.write("ru.csv", sheet);
    desk.run(status, "strings import game ru.csv --language ru").err
}

fn export(desk: &Desk) -> String {
    desk.run(0, "strings export game out.csv --language ru");
    desk.read("out.csv")
}

#[test]
fn a_sheet_has_all_that_players_read_and_no_cell_that_is_a_formula() {
    let rows = [
        "\u{feff}id,speaker,source,context,translation,status",
        "speaker.Ida,,Ida,The name of a speaker,,missing",
        r#"a,Ida,"Well, ""{1}""; no.",A line in s. She hesitates.,,missing"#,
        "b,,'=1+1,A line in s,,missing",
        "c,,Go,A choice in s,,missing",
        "quest.q.title,,Errands,q.ron › title,,missing\r\n",
    ];
    assert_eq!(export(&game()), rows.join("\r\n"));
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved_again() {
    let reordered = "Notes;Translation;ID\r\n;\"Ну, «{1}»; нет.\";a\r\n;;\r\nok;-два;b\r\n\r\n; Ида ; speaker.Ida\r\n";
    let utf16 = format!("\u{feff}{}", reordered.replace(";", "\t").replace("»\t", "»;"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let titled = format!("Our game,,\n\n{}", SHEET.replace("translation", "ru"));
    for sheet in [
        SHEET.into(),
        format!("\u{feff}{reordered}").into_bytes(),
        format!("sep=;\n{reordered}").into(),
        utf16,
        titled.into(),
    ] {
        let desk = game();
        assert_eq!(import(&desk, 0, sheet), "");
        assert_eq!(desk.heard(" --language ru", "talk s"), ["[Ида] Ну, «1»; нет.", "-два", "Go"]);
        let before = desk.snapshot("game");
        import(&desk, 0, export(&desk));
        assert_eq!(desk.snapshot("game"), before);
    }
}

#[test]
fn a_sheet_that_is_ambiguous_is_refused_with_its_cause() {
    let desk = game();
    for (sheet, cause) in [
        (&b"id,translation\r\nc,Voil\xe0"[..], "ru.csv:2:7: this is not UTF-8"),
        (b"key,translation\nc,x", "no header with a column `id`"),
        (b"id,source\nc,x", "no column `translation`"),
        (b"id,translation,Translation\nc,x,y", "two columns"),
        (b"id,translation\r\nc,x\r\n\r\nc,y", "ru.csv:4:1: `c` is translated otherwise on line 2"),
        (b"id,translation\nc,well, no", "more cells than the header"),
        (b"id,translation\n,x", "no id"),
        (b"id,a,b,c,translation\nc,,,,\"x\nb,,,,y\n", "is a quote not closed?"),
        (b"id,translation\nb,y\nc,\"x\na,y", "ru.csv:3:1: the cell that begins `\"x`"),
        (b"id,translation\nc,\"x\na,\"y\"\n", "is a quote not closed?"),
        (b"id,translation\nc,\"Go\" he said", "a quote is written twice"),
    ] {
        assert_has(&import(&desk, 1, sheet), cause);
        assert!(!desk.path("game/translations").exists());
    }
    assert_has(&desk.run(2, "strings export game x.csv --language EN").err, "written in `EN`");
    assert_has(&desk.run(2, "play game --language de").err, "no translation into `de`");
}

#[test]
fn a_changed_source_is_stale_until_a_translator_has_seen_to_it() {
    let desk = game();
    import(&desk, 0, "id,translation\nc,Иди");
    desk.edit("game/d.ron", r#""Go""#, r#""Go now""#);
    let sheet = export(&desk);
    assert_has(&sheet, "c,,Go now,A choice in s. The source was: Go,Иди,stale");
    for (returned, is_stale) in [
        (sheet.clone(), true),
        (sheet.replace(",stale", ",ok"), false),
        ("id,source,translation\nc,Go,Беги".into(), true),
        (sheet.replace("Иди", "Иди же"), false),
    ] {
        import(&desk, 0, returned);
        assert_eq!(desk.run(0, "check game").out.contains("stale-translation"), is_stale);
    }
}

#[test]
fn a_mismatched_placeholder_is_a_problem_and_an_unknown_id_is_said() {
    let desk = game();
    let notes = import(&desk, 0, "id,translation\na,Ну {2}\ngone,x");
    ["ru.csv:2:1: the translation of `a` cannot be used yet", "ru.csv:3:1: the project has no text `gone`"]
        .iter()
        .for_each(|it| assert_has(&notes, it));
    assert_has(&desk.run(1, "check game").out, "placeholder-mismatch");
    assert_has(&export(&desk), "The translation cannot be used: it has `{2}`");
    assert_eq!(desk.heard(" --language ru", "talk s")[0], "[Ida] Well, \"1\"; no.");
}

#[test]
fn an_export_replaces_a_sheet_only_if_the_project_has_all_that_is_in_it() {
    let desk = game();
    let sheet = export(&desk);
    for (worked_on, reason) in [
        (sheet.replace("in s,,", "in s,Да,").into_bytes(), "has 2 translations that the project lacks"),
        (sheet.replace("status", "status,Query").replace("s,,missing", "s,,missing,Who?").into(), "`Query`"),
        (b"id,translation\nc,Voil\xe0".into(), "cannot be read as a sheet"),
    ] {
        desk.write("out.csv", &worked_on);
        assert_has(&desk.run(1, "strings export game out.csv --language ru").err, reason);
        assert_eq!(std::fs::read(desk.path("out.csv")).unwrap(), worked_on);
        desk.run(0, "strings export game out.csv --language ru --force");
    }
    desk.write("out.csv", sheet.replace("in s,,", "in s,Да,"));
    desk.run(0, "strings import game out.csv --language ru");
    assert_has(&export(&desk), "Да,translated");
}

#[test]
fn a_ruined_cell_is_remarked_on_and_replaces_nothing() {
    let desk = game();
    import(&desk, 0, "id,translation\nc,Иди");
    let notes = import(&desk, 0, "id,translation\nc,???\nb,#ИМЯ?\nspeaker.Ida,Ð˜Ð´Ð°");
    for note in [
        "2:1: the translation of `c` has question marks",
        "3:1: the translation of `b` is the spreadsheet's error",
        "wrong encoding",
    ] {
        assert_has(&notes, note);
    }
    assert_eq!(desk.heard(" --language ru", "talk s")[1..], ["=1+1", "Иди"]);
}

#[test]
fn spaces_stay_where_they_mean_something() {
    let desk = game();
    desk.edit("game/d.ron", r#""Go""#, r#""Go: ""#);
    import(&desk, 0, "id,translation\na,\u{3000}{1}\nb,\" два\"\nc, Иди: ");
    let heard = ["[Ida] \u{3000}1", " два", "Иди: "];
    assert_eq!(desk.heard(" --language ru", "talk s"), heard);
    // A spreadsheet saves it again without the quotes.
    import(&desk, 0, export(&desk).replace("\" два\"", " два"));
    assert_eq!(desk.heard(" --language ru", "talk s"), heard);
}

#[test]
fn a_code_that_names_no_language_is_warned_of() {
    assert_has(&game().run(0, "strings export game jp.xlsx --language jp").err, "did you mean `ja`?");
}

#[test]
fn commands_are_read_in_whatever_a_file_can_be_saved_as() {
    let commands = "\u{feff}talk s\r\nchoose 1\r\ntalk s";
    let (desk, utf16) = (game(), Vec::from_iter(commands.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(desk.heard("", commands).len(), 6);
    assert_eq!(desk.heard("", utf16), desk.heard("", commands));
}
