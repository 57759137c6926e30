//! Characters, directions, recordings and the words in variables, as a line's output has them.

use throughline_runtime::{Input, Program, Project, Said, Session, Speech, Time};

use crate::talk::{dialogue, section};
use crate::world::{ANN, compiled, project};

const MAREN: &str = r#"Character(id: "maren", name: "Maren Holt", aliases: ["Stranger"], colour: (1, 0, 0, 1),
    portraits: [(picture: "plain.png"), (mood: "angry", picture: "angry.png")])"#;

fn saying(speaker: &str, text: &str, assets: &[&str]) -> Project {
    let line = format!(r#"Say(id: "l", speaker: "{speaker}", text: "{text}")"#);
    project("", &[&[&*dialogue("", &[section("s", "", &[&line])]), MAREN], assets].concat())
}

fn first_line(program: &Program) -> Speech {
    let mut session = Session::new(program, 1);
    session.apply(Input::join(ANN, [0.0; 3])).unwrap();
    session.apply(Input::talk("s").by(ANN)).unwrap();
    let Some(Said::Line(line)) = session.conversation(Some(ANN)) else { panic!("nothing is said") };
    line.clone()
}

fn in_french(project: &Project) -> Speech {
    first_line(&Program::compile_in(project, "fr").unwrap())
}

#[test]
fn a_line_names_its_character_with_the_direction_and_the_portrait_for_it() {
    for (speaker, shown, cast, direction, portrait) in [
        ("maren", "Maren Holt", Some("maren"), None, Some("plain.png")),
        ("Maren (very angry)", "Maren Holt", Some("maren"), Some("very angry"), Some("angry.png")),
        ("Stranger (low)", "Stranger", Some("maren"), Some("low"), Some("plain.png")),
        ("Guard {count}", "Guard 0", None, None, None),
    ] {
        let line = first_line(&compiled(&saying(speaker, "Hello.", &[])));
        assert_eq!(line.speaker.as_deref(), Some(shown));
        assert_eq!([&line.cast, &line.direction, &line.portrait].map(Option::as_deref), [cast, direction, portrait]);
    }
}

#[test]
fn a_speaker_who_is_no_character_is_shown_as_written_brackets_and_all() {
    assert_eq!(first_line(&compiled(&saying("Guard (gate)", "Halt.", &[]))).speaker.as_deref(), Some("Guard (gate)"));
}

#[test]
fn a_line_lasts_as_long_as_its_recording_in_that_language_or_as_it_takes_to_read() {
    let english = r#"VoiceOver(id: "en", takes: [(line: "l", file: "voice/en/l.wav", length: 0.75, words: "Hello.")])"#;
    let french = r#"Translation(id: "fr", texts: [(of: "l", source: "Hello.", text: "Bonjour à vous!"),
        (of: "character.maren.name", source: "Maren Holt", text: "Marine")])"#;
    let project = saying("Maren", "Hello.", &[english, french]);
    let (own, translated) = (first_line(&compiled(&project)), in_french(&project));
    assert_eq!((own.recording.as_deref(), own.duration), (Some("voice/en/l.wav"), Time::from_millis(750)));
    assert_eq!((translated.recording, translated.duration), (None, Time::from_millis(2000)));
    assert_eq!(translated.speaker.as_deref(), Some("Marine"));
}

#[test]
fn a_word_in_a_variable_is_shown_translated_and_tested_as_written() {
    let pet = r#"Declarations(id: "pets", variables: [(id: "pet", holds: Text())])"#;
    let script = [
        r#"Do(SetVariable(variable: "pet", to: "\"cat\""))"#,
        r#"Say(id: "l", text: "A {pet}.", condition: Expression("pet == \"cat\""))"#,
    ];
    let french = r#"Translation(id: "fr", texts: [(of: "l", source: "A {pet}.", text: "Un {pet}."),
        (of: "word.cat", source: "cat", text: "chat")])"#;
    assert_eq!(&*in_french(&project("", &[pet, &dialogue("", &[section("s", "", &script)]), french])).text, "Un chat.");
}
