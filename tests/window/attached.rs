//! The editor, attached over loopback to a game that runs beside it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use egui::Key;
use throughline_link::Link;
use throughline_runtime::{Event, Input, Oracle, PlayerId, Program, Question, Session, Time, Value};
use throughline_schemas::content::{Playtest, PlaytestStep};

use super::driver::{CTRL, PLAIN, SHIFT, Window};

/// A game numbers its players as it likes.
const HERO: PlayerId = PlayerId(42);

const INN: [&str; 3] = [
    r#"Declarations(id: "state", variables: [(id: "visits", holds: Int()), (id: "price", holds: Int())],
        functions: [(id: "haggle", returns: Int)])"#,
    r#"Level(id: "inn", rooms: [(id: "bar", size: (20, 3, 10))], spawn_points: [(id: "in", position: (-6, 0, 0))],
        objects: [(id: "bell", position: (4, 0.5, 0), look: Box, interactions: [(id: "ring", on: Click, effects: [
            SetVariable(variable: "price", to: "haggle() + dice(6)"), Talk("hello")])])],
        volumes: [(id: "mat", position: (0, 1, 0), shape: Box(size: (2, 2, 2)), hooks: [(id: "count", on: Enter, effects: [
            SetVariable(variable: "visits", to: "visits + 1")])])])"#,
    r#"Dialogue(id: "talk", sections: [(id: "hello", rows: [(is: Say(id: "greeting", text: "Good evening"))])])"#,
];

struct Prices;

impl Oracle for Prices {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        matches!(question, Question::Function { .. }).then_some(100.into())
    }
}

/// The window, and a game in Rust that gets a frame for each of the window's.
struct Pair {
    window: Window,
    session: Session,
    link: Link,
    log: Vec<String>,
}

impl Window {
    /// Opens the dialog that shows it.
    fn pairing_code(&mut self) -> String {
        self.press(CTRL, Key::F5);
        self.labels().iter().find_map(|label| label.strip_prefix("Pairing code ")).unwrap().into()
    }

    fn attach_to(&mut self, address: &str) {
        self.fill("Address", address);
        self.settle();
    }

    fn add_to_the_greeting(&mut self, words: &str) {
        self.go_to("hello");
        self.click("hello row 1");
        self.press(PLAIN, Key::End);
        self.write_script(words);
    }
}

impl Pair {
    fn new(mut window: Window, code: Option<&str>) -> Self {
        let (program, shown) = (Program::compile(&window.project()).unwrap(), window.pairing_code());
        let link = Link::listen_at(&program, code.unwrap_or(&shown), "127.0.0.1:0").unwrap();
        let mut session = Session::new(&program, 5);
        let [x, y, z] = session.entrances()[0];
        session.apply(Input::join(HERO, [x, y + 0.9, z])).unwrap();
        session.advance(Time::from_millis(3000)).unwrap();
        window.attach_to(&link.address().unwrap().to_string());
        Self { window, session, link, log: Vec::new() }
    }

    fn attached(window: Window) -> Self {
        let mut pair = Self::new(window, None);
        pair.until(|pair| pair.window.shows("Attached"));
        pair
    }

    fn game_frame(&mut self) {
        self.link.update_with(&mut self.session, &mut Prices);
        self.session.advance_with(Time::from_micros(16_667), &mut Prices).unwrap();
        for output in Vec::from_iter(self.session.take_outputs()) {
            if let Event::Teleport { player, position: [x, y, z], .. } = output.event {
                self.give(Input::teleport(player, [x, y + 0.9, z]));
            }
            self.log.push(output.event.to_string());
        }
    }

    fn give(&mut self, input: Input) {
        self.session.apply_with(input, &mut Prices).unwrap();
    }

    fn walk(&mut self, from: i32, to: i32) {
        for step in 1..=(to - from).abs() * 15 {
            self.give(Input::walk(HERO, [from as f32 + (step * (to - from).signum()) as f32 / 15.0, 0.9, 0.0]));
            self.game_frame();
        }
    }

    #[track_caller]
    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let begun = Instant::now();
        while !done(self) {
            self.game_frame();
            self.window.frame([]);
            assert!(begun.elapsed() < Duration::from_secs(60), "{:?}\n{:?}", self.log, self.window.labels());
        }
    }

    fn has_said(&self, line: &str) -> bool {
        self.log.iter().any(|it| it == line)
    }

    /// Pauses, and waits until the editor has caught up.
    fn pause(&mut self) {
        self.window.press(PLAIN, Key::F6);
        self.until(|pair| pair.session.is_out_of_time() && pair.window.session().save() == pair.session.save());
    }
}

#[test]
fn the_editor_follows_a_game_to_the_very_state_and_explains_it() {
    let mut pair = Pair::attached(Window::with(&INN));
    pair.walk(-6, 3);
    pair.give(Input::click(HERO, "bell"));
    pair.pause();
    assert!(pair.window.session().variable("price", None).and_then(Value::as_number).unwrap() > 100.0);
    pair.window.click("Log tab");
    for text in ["bell.ring", "Good evening", "Body of player 42"] {
        assert!(pair.window.shows(text), "{text} in {:?}", pair.window.labels());
    }

    let paused_at = pair.session.now();
    pair.window.press(PLAIN, Key::F7);
    pair.until(|pair| pair.window.session().now() == paused_at + Time::from_millis(100));
    pair.window.press(SHIFT, Key::F5);
    pair.until(|pair| pair.session.now() > paused_at + Time::from_millis(500));
}

#[test]
fn an_edited_line_is_said_in_the_game_and_a_watched_variable_is_set_there() {
    let mut pair = Pair::attached(Window::with(&INN));
    pair.walk(-6, 3);
    pair.give(Input::click(HERO, "bell"));
    pair.until(|pair| pair.window.shows("Good evening"));
    pair.window.click("Watch tab");
    pair.window.fill("Value of price", "7");
    pair.until(|pair| pair.has_said("price = 7"));

    pair.window.add_to_the_greeting(", stranger");
    pair.until(|pair| pair.has_said("Good evening, stranger"));
    assert_eq!(pair.session.variable("visits", None), Some(&1.into()));
    pair.pause();
}

#[test]
fn a_breakpoint_shows_its_very_moment_and_pauses_the_game() {
    let mut pair = Pair::attached(Window::with(&INN));
    pair.window.click("Watch tab");
    pair.window.click("Break at visits");
    pair.walk(-6, 3);
    pair.until(|pair| pair.session.is_out_of_time());
    assert!(pair.window.shows("Stopped at a breakpoint: visits = 1"));
    assert!(pair.window.session().players().next().unwrap().position[0] < -0.8, "it is at the mat's edge");
    pair.window.press(PLAIN, Key::F5);
    pair.until(|pair| pair.window.session().players().next().unwrap().position[0] == 3.0);
}

#[test]
fn rewinding_and_playing_on_takes_the_game_back_too() {
    let mut pair = Pair::attached(Window::with(&INN));
    pair.walk(-6, 3);
    pair.pause();
    let slider = pair.window.rect("Rewind");
    pair.window.click_at(slider.left_center() + egui::vec2(2.0, 0.0));
    pair.window.press(PLAIN, Key::F5);
    pair.until(|pair| pair.has_said("restaged"));
    assert_eq!(pair.session.variable("visits", None), Some(&0.into()));
    pair.pause();
}

#[test]
fn what_was_played_is_a_short_playtest_that_passes_even_after_the_game_has_gone() {
    let mut pair = Pair::attached(Window::with(&INN));
    pair.walk(-6, 3);
    pair.give(Input::click(HERO, "bell"));
    pair.give(Input::next());
    pair.pause();
    let Pair { mut window, link, .. } = pair;
    drop(link);
    window.wait_until(|window| window.shows("Game gone"));
    window.click("Watch tab");
    window.click("Expect price");
    window.command("save the run");
    window.enter("tester");

    let steps = &window.asset::<Playtest>("tester").steps;
    let has = |wanted: &str| steps.iter().any(|step| matches!(step, PlaytestStep::Do(line) if line.0 == wanted));
    assert!(steps.len() < 30 && has("answer 100") && has("click bell") && has("next"), "{steps:?}");
    window.press(PLAIN, Key::F8);
    assert!(window.shows("Playtest tester: passed"));
    window.click("Attach again");
    assert!(window.shows("Pairing code "));
}

#[test]
fn a_playtest_from_a_game_fails_once_the_story_answers_otherwise() {
    let mut pair = Pair::attached(Window::with(&INN));
    pair.give(Input::click(HERO, "bell"));
    pair.pause();
    pair.window.command("save the run");
    pair.window.enter("tester");
    let playtest = throughline_schemas::text::write(&pair.window.asset::<Playtest>("tester").clone().into()).unwrap();

    for (level, outcome) in [(INN[1].into(), "passed"), (INN[1].replace(r#", Talk("hello")"#, ""), "failed")] {
        let mut window = Window::with(&[INN[0], &level, INN[2], &playtest]);
        window.press(PLAIN, Key::F8);
        assert!(window.shows(&format!("Playtest tester: {outcome}")), "{:?}", window.labels());
    }
}

#[test]
fn take_me_there_sends_the_game_and_the_prover_answers_from_its_present_state() {
    let mut pair = Pair::attached(Window::sample("locked-out"));
    pair.window.press(SHIFT, Key::F9);
    assert!(pair.window.shows("the game can still be won") && pair.window.shows("use cellar_lock"));
    pair.window.click("Keep as a playtest");
    pair.window.press(PLAIN, Key::F8);
    assert!(pair.window.shows("Playtest winning_play: passed"));

    let key = pair.session.world_position("brass_key").unwrap();
    for input in [Input::teleport(HERO, key), Input::grab(HERO, "brass_key", key), Input::use_on(HERO, "shed_lock")] {
        pair.give(input);
    }
    pair.pause();
    pair.window.press(SHIFT, Key::F9);
    assert!(
        pair.window.shows("No. From ") && pair.window.shows("key_snapped to be gone"),
        "{:?}",
        pair.window.labels()
    );

    pair.window.go_to("mending");
    pair.window.press(PLAIN, Key::F10);
    pair.until(|pair| pair.has_said("restaged"));
    assert_eq!(pair.session.is_locked("cellar_door"), Some(false));
    assert_eq!(pair.session.hud(HERO)[0].at, "mending");
    pair.pause();
    pair.window.press(SHIFT, Key::F9);
    assert!(pair.window.shows("Yes. From "));
    pair.window.click("Stop");
    assert!(!pair.window.shows("Yes. From "));
}

#[test]
fn a_game_with_another_code_is_not_attached_and_the_code_outlasts_a_restart() {
    let mut pair = Pair::new(Window::with(&INN), Some("AAAA-AAAA"));
    pair.until(|pair| pair.window.shows("The game was not attached: it was started with another pairing code."));
    let code = pair.window.pairing_code();
    pair.window.restart();
    assert_eq!(pair.window.pairing_code(), code);
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs the Bevy plug-in's examples: cargo build --examples, in runtime/bevy"]
fn a_line_that_is_edited_is_said_in_a_bevy_game() {
    let opening = r#"Level(id: "porch", hooks: [(id: "greet", on: Arrive, effects: [Talk("hello")])])"#;
    let mut window = Window::with(&[opening, INN[2]]);
    window.press(CTRL, Key::B);
    window.click("Export");
    window.click("OK");

    let headless = concat!(env!("CARGO_MANIFEST_DIR"), "/../../runtime/bevy/target/debug/examples/headless");
    let mut command = Command::new(headless);
    command.arg(window.path("game.bundle")).args([&window.pairing_code(), "127.0.0.1:0"]);
    let mut game = Process(command.stdout(Stdio::piped()).spawn().expect("build the examples in runtime/bevy first"));
    let (sender, printed) = std::sync::mpsc::channel();
    let lines = BufReader::new(game.0.stdout.take().unwrap()).lines();
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let hear = |window: &mut Window, start: &str| {
        let begun = Instant::now();
        loop {
            window.frame([]);
            if let Some(rest) = printed.try_iter().find_map(|line| Some(line.strip_prefix(start)?.to_owned())) {
                return rest;
            }
            assert!(begun.elapsed() < Duration::from_secs(60), "the game never said `{start}`");
        }
    };

    let address = hear(&mut window, "listening at ");
    window.attach_to(&address);
    hear(&mut window, "an editor is attached");
    window.wait_until(|window| window.shows("Attached"));
    window.add_to_the_greeting(", stranger");
    hear(&mut window, "Good evening, stranger");
}
