//! A game's link, met over loopback by an editor's end, and by peers that misbehave.
#![expect(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use throughline_link::internal::{Heard, Order, Remote, Report};
use throughline_link::{Link, LinkError, Status};
use throughline_runtime::internal::Step;
use throughline_runtime::{Input, PlayerId, Program, Project, Session, Time};
use throughline_schemas::bundle;

const CODE: &str = "K7QM-2XHD";
const ANN: PlayerId = PlayerId(7);
const FRAME: Time = Time::from_millis(16);

fn project(greeting: &str) -> Project {
    let talk =
        format!(r#"Dialogue(id: "talk", sections: [(id: "hello", rows: [(is: Say(id: "l", text: "{greeting}"))])])"#);
    Project::load([
        ("project.ron", r#"Project(format: 1, name: "Inn")"#),
        ("inn.ron", r#"Level(id: "inn")"#),
        ("names.ron", r#"Declarations(id: "names", variables: [(id: "gold", holds: Int())])"#),
        ("talk.ron", &talk),
    ])
}

struct Game {
    session: Session,
    link: Link,
    log: Vec<String>,
}

impl Game {
    fn new() -> Self {
        let program = Program::compile(&project("Evening.")).unwrap();
        let (mut session, link) =
            (Session::new(&program, 0), Link::listen_at(&program, "k7qm 2xhd", "127.0.0.1:0").unwrap());
        session.apply(Input::join(ANN, [0.0, 0.9, 0.0])).unwrap();
        session.apply(Input::set("gold", 5)).unwrap();
        Self { session, link, log: Vec::new() }
    }

    fn frame(&mut self) -> Status {
        let status = self.link.update(&mut self.session);
        self.session.advance(FRAME).unwrap();
        self.log.extend(self.session.take_outputs().map(|output| output.event.to_string()));
        status
    }

    #[track_caller]
    fn until<T>(&mut self, mut found: impl FnMut(&Self, Status) -> Option<T>) -> T {
        let begun = Instant::now();
        loop {
            let status = self.frame();
            if let Some(found) = found(self, status) {
                return found;
            }
            assert!(begun.elapsed() < Duration::from_secs(60), "it never came about: {:?}", self.log);
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn call(&self, code: &str, name: &str) -> Remote {
        let remote = Remote::call(&self.link.address().unwrap().to_string(), code, name, || {});
        remote.send_content(1, &project("Evening."));
        remote
    }

    fn attach(&mut self) -> Remote {
        let remote = self.call(CODE, "Inn");
        self.until(|_, _| matches!(remote.next()?, Heard::Report(Report::Save { .. })).then_some(()));
        remote
    }

    fn end_of(&mut self, remote: &Remote) -> String {
        self.until(|_, _| if let Heard::Ended(reason) = remote.next()? { Some(reason) } else { None })
    }

    /// A peer that has given the code and the content, and will now send what it likes.
    fn pair_by_hand(&mut self) -> TcpStream {
        let mut stream = TcpStream::connect(self.link.address().unwrap()).unwrap();
        send(&mut stream, br#"{"protocol": 1, "code": "K7QM2XHD", "name": "Inn"}"#);
        let assets = project("Evening.").assets.into_iter();
        let files =
            assets.map(|(path, asset)| (path.to_string(), throughline_schemas::text::write(&asset).ok())).collect();
        send(&mut stream, &serde_json::to_vec(&Order::Content { version: 1, files }).unwrap());
        self.until(|_, status| status.attached.then_some(stream.try_clone().unwrap()))
    }

    #[track_caller]
    fn assert_unharmed(&mut self) {
        self.until(|_, status| (!status.attached && !status.paused).then_some(()));
        let before = self.session.now();
        self.frame();
        assert_eq!((self.session.now(), self.session.variable("gold", None)), (before + FRAME, Some(&5.into())));
    }
}

fn send(stream: &mut TcpStream, message: &[u8]) {
    stream.write_all(&[&(message.len() as u32).to_le_bytes(), message].concat()).unwrap();
}

#[test]
fn an_edit_is_said_at_once_and_the_state_is_kept() {
    let mut game = Game::new();
    game.session.apply(Input::talk("hello")).unwrap();
    let remote = game.attach();
    remote.send_content(2, &project("Morning!"));
    game.until(|game, _| game.log.contains(&"Morning!".into()).then_some(()));
    game.until(|_, _| match remote.next()? {
        Heard::Report(Report::Steps { steps, .. }) => steps.contains(&Step::Reload(2)).then_some(()),
        _ => None,
    });
    drop(remote);
    game.assert_unharmed();
}

#[test]
fn a_paused_game_steps_and_goes_on_when_the_editor_or_the_link_is_gone() {
    let mut game = Game::new();
    let remote = game.attach();
    remote.send(Order::Allow(Some(Time::ZERO)));
    let paused_at = game.until(|game, status| status.paused.then(|| game.session.now()));
    remote.send(Order::Allow(Some(Time::from_millis(100))));
    let stepped_to =
        game.until(|game, status| (status.paused && game.session.now() > paused_at).then(|| game.session.now()));
    assert_eq!(stepped_to - paused_at, Time::from_millis(100));
    drop(remote);
    game.assert_unharmed();

    let remote = game.attach();
    remote.send(Order::Allow(Some(Time::ZERO)));
    let paused_at = game.until(|game, status| status.paused.then(|| game.session.now()));
    let Game { mut session, link, .. } = game;
    drop(link);
    session.advance(FRAME).unwrap();
    assert_eq!(session.now(), paused_at + FRAME);
}

#[test]
fn a_game_that_loads_a_save_sends_it_and_keeps_the_editors_content() {
    let mut game = Game::new();
    let (older, remote) = (game.session.clone(), game.attach());
    remote.send_content(2, &project("Morning!"));
    game.until(|_, _| {
        matches!(remote.next()?, Heard::Report(Report::Steps { steps, .. }) if steps.contains(&Step::Reload(2)))
            .then_some(())
    });
    game.session = older;
    game.until(|_, _| matches!(remote.next()?, Heard::Report(Report::Save { version: 2, .. })).then_some(()));
    game.session.apply(Input::talk("hello")).unwrap();
    game.frame();
    assert_eq!(game.log.last().unwrap(), "Morning!");
}

#[test]
fn a_restored_game_is_restaged_and_its_player_sent_to_their_place() {
    let mut game = Game::new();
    let mut there = game.session.clone();
    there.apply(Input::walk(ANN, [3.0, 0.9, 0.0])).unwrap();
    let remote = game.attach();
    remote.send(Order::Restore(there.save().to_string()));
    game.until(|_, status| status.restored.then_some(()));
    assert_eq!(game.log[game.log.len() - 2..], ["restaged", "player 7 is sent to "]);
    assert_eq!(game.session.players().next().unwrap().position, [3.0, 0.9, 0.0]);
}

#[test]
fn the_wrong_code_and_the_wrong_project_are_refused_with_the_reason() {
    let mut game = Game::new();
    let remote = game.call("K7QM-2XHE", "Inn");
    assert!(game.end_of(&remote).contains("another pairing code"));
    let remote = game.call(CODE, "Mill");
    assert!(game.end_of(&remote).contains("it is playing `Inn`"));
    game.assert_unharmed();
}

#[test]
fn a_second_editor_takes_the_place_of_the_first() {
    let mut game = Game::new();
    let (first, _second) = (game.attach(), game.attach());
    assert!(game.end_of(&first).contains("another editor"));
    assert!(game.frame().attached);
}

#[test]
fn a_release_bundle_has_no_link() {
    let mut shipped = project("Evening.");
    shipped.is_released = true;
    let shipped = Project::from_bundle(bundle::write(&shipped).unwrap().as_bytes()).unwrap();
    for program in [Program::compile(&shipped), Program::compile_in(&shipped, "en")] {
        assert!(matches!(Link::listen_at(&program.unwrap(), CODE, "127.0.0.1:0"), Err(LinkError::Release)));
    }
    let program = Program::compile(&project("Evening.")).unwrap();
    assert!(matches!(Link::listen_at(&program, "", "127.0.0.1:0"), Err(LinkError::Code(_))));
    assert!(throughline_link::DEFAULT_ADDRESS.parse::<std::net::SocketAddr>().unwrap().ip().is_loopback());
}

#[test]
fn a_bad_message_ends_the_connection_and_nothing_else() {
    let mut game = Game::new();
    let bad: [&[u8]; 6] = [
        b"\xff\xfe",
        br#"{"explode": 1}"#,
        br#"{"restore": "(version: 1"}"#,
        br#"{"content": {"version": 2, "files": [["talk.ron", "Dialogue("]]}}"#,
        br#"{"content": {"version": 2, "files": [["project.ron", null]]}}"#,
        br#"{"content": {"version": 2, "files": [["t.ron", "Timeline(id: \"t\", duration: 1, root: \"nobody\")"]]}}"#,
    ];
    for message in bad {
        let mut stream = game.pair_by_hand();
        send(&mut stream, br#"{"allow": 0}"#);
        send(&mut stream, message);
        game.assert_unharmed();
    }
    let mut stream = game.pair_by_hand();
    stream.write_all(&u32::MAX.to_le_bytes()).unwrap();
    game.assert_unharmed();
}

#[test]
fn peers_that_stall_or_talk_too_much_before_pairing_keep_no_editor_out() {
    let mut game = Game::new();
    let mut peers = Vec::from_iter((0..6).map(|_| TcpStream::connect(game.link.address().unwrap()).unwrap()));
    peers[0].write_all(&[9, 0]).unwrap();
    peers[1].write_all(&5000_u32.to_le_bytes()).unwrap();
    peers[2].write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    let remote = game.attach();
    let mut told = Vec::new();
    peers[0].read_to_end(&mut told).unwrap();
    assert!(told.iter().all(|byte| *byte == 0), "only heartbeats");
    drop(remote);
    game.assert_unharmed();
}

#[test]
fn an_editor_that_pauses_the_game_and_falls_silent_loses_it() {
    let mut game = Game::new();
    let mut stream = game.pair_by_hand();
    send(&mut stream, br#"{"allow": 0}"#);
    game.until(|_, status| status.paused.then_some(()));
    game.assert_unharmed();
}
