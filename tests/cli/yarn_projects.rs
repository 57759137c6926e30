//! Whole Yarn projects, and what becomes of their translations as they change.

use std::process::Command;

use super::yarn::{imported, node};
use super::{Desk, assert_has};

#[test]
fn a_project_says_which_scripts_count_and_brings_its_languages() {
    let desk = Desk::new();
    let start = "<<declare $n = 3>>\n<<declare $who = \"Ida\">>\nKoch: {$n} Eier für {$who}. #line:0a\n{$who}: Gut. #line:b\nSo\\: fertig. #line:c";
    desk.write("story/Text/a.yarn", node("Start", start));
    desk.write("common/b.YARN", node("Common", "Hallo."));
    for draft in ["story/Text/Drafts/a.yarn", "story/a.yarn", "story/Text/._a.yarn"] {
        desk.write(draft, node("Start", "Alt."));
    }
    let settings = r#"{ // Ours
        "projectFileVersion": 3, "SourceFiles": ["text/**.yarn", "*.yarn", "..\\common\\*.yarn"], "excludeFiles": ["**/Drafts", "../story/a.yarn"],
        "baseLanguage": "de", "localisation": {"de": {}, "fr": {"strings": "fr.csv"}, "es": {"strings": "unity:12ab"}},
    }"#;
    desk.write("story/Game.yarnproject", format!("\u{feff}{settings}"));
    desk.write(
        "story/fr.csv",
        "language,id,text,file,node,lineNumber,lock,comment\nfr,line:0a,Chef : Pour {1} [plural value={0} one=œuf other=\"% œufs\"/] {x}.,,,,,\n\
         fr,line:b,(NEEDS UPDATE) {0}: Bien.,,,,,\nfr,line:c,Voilà: fini.,,,,,\n",
    );
    for given in ["story/Game.yarnproject", "story"] {
        let ran = desk.run(0, &format!("import yarn {given} --into game --json"));
        assert_eq!(ran.json()["dialogues"], serde_json::json!(["a", "b"]));
        assert_has(&ran.err, "`es` was not imported");
        assert_has(&desk.read("game/project.ron"), r#"language: "de""#);
        assert_eq!(
            desk.heard(" --language fr", "talk Start"),
            ["[Chef] Pour Ida 3 œufs {x}.", "[Ida] Bien.", "Voilà: fini."]
        );
        assert_eq!(desk.run(0, "check game").out.matches("stale-translation").count(), 1);
    }
    desk.edit("game/translations/fr.ron", "fini", "terminé");
    assert_has(&desk.run(0, "import yarn story --into game").err, "translates `c` otherwise, and that stays");
    assert_has(&desk.read("game/translations/fr.ron"), "terminé");
}

#[test]
fn an_old_project_gives_its_defaults_and_a_folder_passes_over_what_is_put_away() {
    let desk = Desk::new();
    desk.write("story/a.yarn", node("Start", "{$gold}"));
    desk.write("story/old~/a.yarn", node("Start", "Old"));
    desk.write("story/Game.yarnproject", node("Program", "<<declare $gold = 100>>"));
    assert_eq!(desk.run(0, "import yarn story --into game --json").json()["dialogues"], serde_json::json!(["a"]));
    assert_eq!(desk.heard("", "talk Start"), ["100"]);
    desk.write("story/Other.yarnproject", "{}");
    assert_has(&desk.run(1, "import yarn story --into game").err, "import one of them");
}

fn translated(body: &str) -> Desk {
    let desk = imported(&node("Start", body));
    desk.run(0, "strings export game fr.csv --language fr");
    let rows = desk.read("fr.csv");
    let french = rows.lines().map(|row| row.replace(",,missing", &format!(",fr {},", row.split(',').nth(2).unwrap())));
    desk.write("fr.csv", Vec::from_iter(french).join("\n"));
    desk.run(0, "strings import game fr.csv --language fr");
    desk
}

fn in_french(desk: &Desk, body: &str) -> Vec<String> {
    desk.write("story.yarn", node("Start", body));
    desk.run(0, "import yarn story.yarn --into game");
    desk.heard(" --language fr", "talk Start")
}

#[test]
fn a_line_keeps_its_translation_whatever_becomes_of_its_tag() {
    let desk = translated("Yes\nYes\nNo");
    for body in ["Yes #line:a\nYes\nNo #line:0b", "Yes #line:c\nYes #line:d\nNo #line:0b", "Yes\nYes\nNo"] {
        assert_eq!(in_french(&desk, body), ["fr Yes", "fr Yes", "fr No"]);
        desk.run(0, "check game --deny-warnings");
    }
    assert_has(&desk.read("game/project.ron"), r#"from: "a", to: "c""#);
    // The sheet went out before any of that.
    desk.write("fr.csv", desk.read("fr.csv").replace("fr Yes", "Oui"));
    assert_eq!(desk.run(0, "strings import game fr.csv --language fr").err, "");
    assert_eq!(desk.heard(" --language fr", "talk Start"), ["Oui", "Oui", "fr No"]);
}

#[test]
fn a_section_that_was_written_in_the_editor_stays_until_the_script_has_it() {
    let desk = imported(&node("Start", "<<jump Attic>>"));
    let attic = r#"sections: [(id: "Attic", rows: [(is: Say(id: "dust", text: "Dust."))]),"#;
    desk.edit("game/dialogue/story.ron", "sections: [", attic);
    assert_eq!(desk.run(0, "import yarn story.yarn --into game").err, "");
    assert_eq!(desk.heard("", "talk Start"), ["Dust."]);
    desk.write("story.yarn", node("Start", "<<jump Attic>>") + &node("Attic", "Bats."));
    assert_has(&desk.run(1, "import yarn story.yarn --into game").err, "--force");
}

#[test]
fn a_new_line_never_gets_the_id_of_a_deleted_one() {
    let desk = translated("Hello\nInnkeeper: Welcome!");
    assert_eq!(in_french(&desk, "Hello\nInnkeeper: Get out!"), ["fr Hello", "[fr Innkeeper] Get out!"]);
    // A line that was edited keeps the id that its first words gave it.
    let desk = translated("The tide is out");
    in_french(&desk, "The tide is out now");
    desk.edit("game/translations/fr.ron", r#"source: "The tide is out""#, r#"source: "The tide is out now""#);
    in_french(&desk, "Gone");
    assert_eq!(in_french(&desk, "The tide is out"), ["The tide is out"]);
}

#[test]
fn imports_of_edits_to_different_nodes_merge_and_once_unlocked_export_as_format_1() {
    let script = |a: &str, b: &str| node("A", a) + &node("B", b);
    let desk = imported(&script("One", "Two"));
    for (copy, a, b) in [("base", "One", "Two"), ("ours", "One!", "Two"), ("theirs", "One", "Two!")] {
        desk.write("story.yarn", script(a, b));
        desk.run(0, "import yarn story.yarn --into game");
        desk.write(copy, desk.read("game/dialogue/story.ron"));
    }
    let merged =
        Command::new("git").args(["merge-file", "ours", "base", "theirs"]).current_dir(desk.path(".")).status();
    assert!(merged.unwrap().success());
    desk.write("game/dialogue/story.ron", desk.read("ours"));
    desk.write("story.yarn", script("One!", "Two!"));
    desk.run(0, "import yarn story.yarn --into game");
    assert_eq!(desk.read("game/dialogue/story.ron"), desk.read("ours"));
    desk.edit("game/dialogue/story.ron", "mode: Locked,", "");
    desk.run(0, "export bundle game --out game.bundle");
    assert_has(&desk.read("game.bundle"), "format 1,");
}
