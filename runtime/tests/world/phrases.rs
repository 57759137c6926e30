//! What a line's text comes out as, in the language that it was written in and in others.

use throughline_runtime::{Input, Program, Said, Session, Speech};

use crate::talk::{dialogue, section};
use crate::world::{World, error, project};

const NAMES: &str = r#"Declarations(id: "n",
    formulas: [(id: "rich", is: "double > 5"), (id: "double", is: "count * 2")],
    enums: [(id: "Coin", cases: [(id: "penny", raw: Int(1)), (id: "crown", raw: Int(60))])])"#;

fn saying(speaker: &str, text: &str) -> String {
    dialogue(
        "",
        &[section("s", "", &[&format!(r#"Say(id: "l", speaker: {speaker:?}, text: {text:?}, tags: ["sad"])"#)])],
    )
}

fn spoken(session: &mut Session, count: i64) -> Speech {
    session.apply(Input::set("count", count)).and(session.apply(Input::talk("s"))).unwrap();
    let Some(Said::Line(line)) = session.conversation(None) else { panic!("nothing is said") };
    line.clone()
}

fn said(text: &str, count: i64) -> Speech {
    spoken(&mut World::new("", &[NAMES, &saying("No. {count}", text)]).0, count)
}

#[test]
fn expressions_are_filled_in() {
    for (text, expected) in [
        ("{count / 2} {count / 1} {0.1 + 0.2} {mood}", "1.5 3 0.3 calm"),
        ("{double} {rich} {pick(rich, 1, 0.5)}", "6 true 1"),
        (r#"{raw(Coin.crown)} {raw(Mood.cross)} {number("2.5") * 2}"#, "60 1 5"),
        ("{round_to(2.345, 1)} {trunc(-2.7)} {between(4, 4)} {random() < 1}", "2.3 -2 4 true"),
    ] {
        assert_eq!(said(text, 3).to_string(), format!("No. 3: {expected}"));
    }
}

#[test]
fn markup_is_taken_out_and_its_stretches_are_given() {
    let line = said("Né [wave size={count}]so [b]far[/wave] off[/] [pause=2/] now", 3);
    let stretches =
        line.markup.iter().map(|it| format!("{} `{}` {:?}", it.name, &line.text[it.range.clone()], it.properties));
    assert_eq!((&*line.text, &*line.tags[0]), ("Né so far off now", "sad"));
    assert_eq!(
        Vec::from_iter(stretches),
        [r#"wave `so far` [("size", "3")]"#, "b `far off` []", r#"pause `` [("pause", "2")]"#]
    );
}

#[test]
fn a_switch_goes_by_its_value_and_falls_back_on_other() {
    let text = r#"[ordinal value={count} one="%st" two="%nd" other="%th"/] [select value={mood} calm=ok other="?"/]"#;
    assert_eq!(
        [1, 11, 22, 3].map(|count| said(text, count).text.to_string()),
        ["1st ok", "11th ok", "22nd ok", "3th ok"]
    );
}

#[test]
fn mistakes_in_text_and_formulas_are_errors() {
    assert!(error("", &[&saying("", "a {cuont}")]).contains("did you mean `count`?"));
    assert!(error("", &[&saying("", "[b]a")]).contains("`[/b]`"));
    assert!(error("", &[&NAMES.replace("count * 2", "pick(rich, 1, 2)")]).contains("worked out from itself"));
    let doubling: String = (0..40).map(|n| format!(r#"(id: "f{}", is: "f{n} + f{n}"),"#, n + 1)).collect();
    assert!(
        error("", &[&format!(r#"Declarations(id: "n", formulas: [(id: "f0", is: "1"), {doubling}])"#)])
            .contains("at most")
    );
}

const PIES: &str = r#"[plural value={count} one="% pie" other="% pies"/]"#;

fn in_russian(translation: &str) -> Session {
    let texts = format!(
        r#"[(of: "l", source: {PIES:?}, text: {translation:?}), (of: "speaker.Ida", source: "Ida", text: "Ида")]"#
    );
    let project = project("", &[&saying("Ida", PIES), &format!(r#"Translation(id: "ru_RU", texts: {texts})"#)]);
    assert!(Program::compile_in(&project, "de").unwrap_err().to_string().contains("it has: en, ru_RU"));
    Session::new(&Program::compile_in(&project, "ru-ru").unwrap(), 0)
}

#[test]
fn a_translation_counts_in_its_own_language() {
    let mut session = in_russian(r#"[plural value={count} one="% пирог" few="% пирога" other="% пирогов"/]"#);
    assert_eq!(
        [21, 3, 11].map(|count| spoken(&mut session, count).to_string()),
        ["Ида: 21 пирог", "Ида: 3 пирога", "Ида: 11 пирогов"]
    );
    assert_eq!(spoken(&mut session, 1).character.as_deref(), Some("Ida"));
}

#[test]
fn a_translation_that_is_missing_or_does_not_fit_falls_back_and_counts_as_its_source_does() {
    for translation in ["", "{misses} пирогов"] {
        assert_eq!(&*spoken(&mut in_russian(translation), 21).text, "21 pies");
    }
}

#[test]
fn each_language_counts_by_todays_rules() {
    let cases = "[plural value={count} zero=zero one=one two=two few=few many=many other=other/]";
    for (language, count, case) in [
        ("ar", 103, "few"),
        ("ro", 102, "few"),
        ("lv", 111, "zero"),
        ("fr_CA", 2_000_000, "many"),
        ("pt", 0, "one"),
        ("pt_PT", 0, "other"),
        ("ru", -21, "one"),
        ("xx", 1, "other"),
    ] {
        let entry = format!(r#"(of: "l", source: "Hi", text: "{cases}")"#);
        let project = project("", &[&saying("", "Hi"), &format!(r#"Translation(id: "{language}", texts: [{entry}])"#)]);
        let mut session = Session::new(&Program::compile_in(&project, language).unwrap(), 0);
        assert_eq!(&*spoken(&mut session, count).text, case, "{language}");
    }
}

#[test]
fn a_region_falls_back_on_its_language_line_by_line() {
    let french = r#"Translation(id: "fr", texts: [(of: "l", source: "Hi", text: "Salut"), (of: "speaker.Cook", source: "Cook", text: "Chef")])"#;
    let canadian = r#"Translation(id: "fr_CA", texts: [(of: "l", source: "Hi", text: "Allo")])"#;
    let project = project("", &[&saying("Cook", "Hi"), french, canadian]);
    let heard = ["fr-FR", "fr-CA", "en-GB"].map(|language| {
        let line = spoken(&mut Session::new(&Program::compile_in(&project, language).unwrap(), 0), 0);
        format!("{}: {}", line.speaker.unwrap(), line.text)
    });
    assert_eq!(heard, ["Chef: Salut", "Chef: Allo", "Cook: Hi"]);
}
