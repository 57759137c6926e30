//! A small world that every test adds its own assets to, and short ways to write and play them.

use throughline_runtime::{Event, Input, Output, PlayerId, Program, Project, RunId, Session, Time, Value};

pub const ANN: PlayerId = PlayerId(1);
pub const BOB: PlayerId = PlayerId(2);
pub const CAT: PlayerId = PlayerId(3);

const WORLD: [&str; 2] = [
    r#"Declarations(
        id: "world",
        variables: [(id: "count", holds: Int()), (id: "score", holds: Int(), scope: Player)],
        signals: [(id: "ping"), (id: "pong")],
        sounds: [(id: "bell")],
        shakes: [(id: "rumble", amplitude: 0.5)],
        scripts: [(id: "controls", takes: [Bool, Number])],
    )"#,
    r#"Level(
        id: "hall",
        objects: [
            (id: "lamp", attributes: [(name: "power", value: Number(7)), (name: "lit", value: Bool(false))]),
            (id: "east"),
            (id: "east_shelf", parent: "east"),
            (id: "east_glow", name: "Glow", parent: "east_shelf"),
            (id: "west"),
            (id: "west_glow", name: "Glow", parent: "west"),
        ],
        templates: [(id: "screen", look: Fade)],
    )"#,
];

/// The first level is the one that is played, so a test that brings its own plays that.
pub fn project(assets: &[&str]) -> Project {
    let assets = assets.iter().chain(&WORLD).enumerate().map(|(index, text)| (format!("{index:02}.ron"), *text));
    Project::load(assets.chain([("project.ron".into(), "Project(format: 1, max_players: 3)")]))
}

pub fn program(assets: &[&str]) -> Program {
    Program::compile(&project(assets)).unwrap_or_else(|errors| panic!("{errors}"))
}

#[track_caller]
pub fn assert_refused(assets: &[&str], reason: &str) {
    let errors = Program::compile(&project(assets)).map(drop).unwrap_err().to_string();
    assert!(errors.contains(reason) && errors.lines().count() == 1, "expected `{reason}` alone in:\n{errors}");
}

pub fn timeline(id: &str, seconds: f64, settings: &str, tracks: &[String]) -> String {
    let tracks: String = tracks.iter().enumerate().map(|(index, it)| format!(r#"(id: "t{index}", {it}),"#)).collect();
    format!(r#"Timeline(id: "{id}", duration: {seconds}, tracks: [{tracks}], {settings})"#)
}

/// A property track. `settings` holds its target and its property.
pub fn track(settings: &str, keys: &str) -> String {
    format!("kind: Property({settings}, keys: [{keys}])")
}

pub fn lamp(property: &str, keys: &str) -> String {
    track(&format!(r#"target: Object("lamp"), property: {property}"#), keys)
}

/// Takes the lamp's power, which is 7 at rest, from one value to another.
pub fn ramp(from: f64, to: f64, after: &str) -> String {
    lamp(&format!(r#"Attribute("power"), after: {after}"#), &format!("(value: Number({from})), (value: Number({to}))"))
}

pub fn cues(cues: &[(f64, &str)]) -> String {
    let cues: String = cues.iter().map(|(time, action)| format!("(time: {time}, action: {action}),")).collect();
    format!("kind: Cues([{cues}])")
}

/// A track of clips, each with its start, its length and the rest of its fields.
pub fn clips(actor: &str, clips: &[(f64, f64, &str)]) -> String {
    let clip = |(start, length, rest): &(f64, f64, &str)| format!("(start: {start}, length: {length}, plays: {rest}),");
    let actor = if actor.is_empty() { String::new() } else { format!(r#"actor: Object("{actor}"),"#) };
    format!("kind: Clips({actor} clips: [{}])", String::from_iter(clips.iter().map(clip)))
}

/// A place for cutscenes, with a script whose first line is recorded: 3 s long, and in French 5 s.
pub const SET: [&str; 6] = [
    r#"Level(id: "set", rooms: [(id: "nave")], objects: [
        (id: "wide", look: Camera(Perspective()), position: (0, 2, 8)),
        (id: "close", look: Camera(Perspective(field_of_view: 30)), position: (2, 1.4, 0)),
        (id: "torch", look: Light()), (id: "bell_rope", interactions: [(id: "pull", on: Click)]),
        (id: "knight", look: Model(model: "figure"), position: (-4, 0, 0)), (id: "altar", position: (0, 0, 3)),
    ])"#,
    r#"Model(id: "figure", file: "figure.glb", walk: "Walk")"#,
    r#"Dialogue(id: "vigil", mode: Locked, sections: [
        (id: "meeting", rows: [
            (is: Say(id: "hail", speaker: "Knight", text: "Hail.")),
            (is: Choice(id: "kneel", text: "Kneel")), (indent: 1, is: Do(SetVariable(variable: "count", to: "count + 100"))),
            (indent: 1, is: Say(id: "rise", text: "Rise.")), (is: Choice(id: "stand", text: "Stand")),
            (is: Say(id: "go", speaker: "Knight", text: "Go, all {count} of you.")),
        ]),
        (id: "frame", rows: [(is: Play(id: "shown", timeline: "scene")), (is: Say(id: "later", text: "Later."))]),
    ])"#,
    r#"VoiceOver(id: "en", takes: [(line: "hail", file: "en.wav", length: 3)])"#,
    r#"VoiceOver(id: "fr", takes: [(line: "hail", file: "fr.wav", length: 5)])"#,
    r#"Translation(id: "fr")"#,
];

pub fn on(side: &str, track: String) -> String {
    format!("side: {side}, {track}")
}

pub const COUNT_UP: &str = r#"SetVariable(variable: "count", to: "count + 1")"#;

pub fn number(session: &Session, object: &str, property: &str) -> f64 {
    session.property(object, property, None).unwrap().as_number().unwrap()
}

#[derive(Clone)]
pub struct Game(pub Session);

impl Game {
    pub fn new(assets: &[&str]) -> Self {
        Self(Session::new(&program(assets), 1))
    }

    /// Seats Ann, Bob and Cat, as far as there are places for them along the X axis.
    pub fn with_players(mut self, places: &[f32]) -> Self {
        for (player, x) in [ANN, BOB, CAT].into_iter().zip(places) {
            self.apply(Input::join(player, [*x, 0.0, 0.0]));
        }
        self.outputs();
        self
    }

    pub fn apply(&mut self, input: Input) -> Option<RunId> {
        self.0.apply(input).unwrap().run
    }

    pub fn run(&mut self, timeline: &str) -> RunId {
        self.apply(Input::run(timeline)).unwrap()
    }

    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        self.0.advance(Time::from_seconds(seconds)).unwrap();
        self
    }

    pub fn outputs(&mut self) -> Vec<Output> {
        self.0.take_outputs().collect()
    }

    /// The outputs since the last call, each after its time in seconds.
    pub fn log(&mut self) -> Vec<String> {
        self.0.take_outputs().map(|output| format!("{} {}", output.time.seconds(), output.event)).collect()
    }

    pub fn errors(&mut self) -> Vec<String> {
        let message = |output: Output| match output.event {
            Event::Error { message, .. } => Some(message),
            _ => None,
        };
        self.0.take_outputs().filter_map(message).collect()
    }

    pub fn lamp(&self, property: &str) -> Value {
        self.0.property("lamp", property, None).unwrap()
    }

    pub fn power(&self) -> f64 {
        number(&self.0, "lamp", "power")
    }

    pub fn variable(&self, id: &str) -> String {
        self.0.variable(id, None).unwrap().to_string()
    }
}
