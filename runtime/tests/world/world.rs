//! Short ways to write a level and to play it.

use throughline_runtime::{Input, PlayerId, Program, Project, Session, Time};
use throughline_schemas::id::Kind;

pub const ANN: PlayerId = PlayerId(1);
pub const BOB: PlayerId = PlayerId(2);
pub const COUNT: &str = r#"SetVariable(variable: "count", to: "count + 1")"#;
pub const MISS: &str = r#"SetVariable(variable: "misses", to: "misses + 1")"#;

const DECLARATIONS: &str = r#"Declarations(
    id: "shared",
    variables: [
        (id: "count", holds: Int()),
        (id: "misses", holds: Int()),
        (id: "score", holds: Int(), scope: Player),
        (id: "mood", holds: Enum(of: "Mood", default: "calm")),
    ],
    enums: [(id: "Mood", cases: [(id: "calm"), (id: "cross")])],
    tags: [(id: "vip", scope: Player)],
    signals: [(id: "ping")],
)"#;

/// `level` holds the fields of `level.ron`. The other assets are `0.ron`, `1.ron` and so on.
pub fn project(level: &str, assets: &[&str]) -> Project {
    let fixed = [
        ("project.ron", r#"Project(format: 1, start_level: "level", max_players: 3)"#.to_owned()),
        ("shared.ron", DECLARATIONS.to_owned()),
        ("level.ron", format!(r#"Level(id: "level", {level})"#)),
    ];
    let more = assets.iter().enumerate().map(|(index, text)| (format!("{index}.ron"), (*text).to_owned()));
    Project::load(more.chain(fixed.map(|(path, text)| (path.to_owned(), text))))
}

pub fn compiled(project: &Project) -> Program {
    Program::compile(project).unwrap_or_else(|errors| panic!("{errors}"))
}

pub fn error(level: &str, assets: &[&str]) -> String {
    Program::compile(&project(level, assets)).map(drop).unwrap_err().to_string()
}

/// A level with one ball around the origin, which has a hook with these fields.
pub fn plate(hook: &str) -> String {
    format!(r#"volumes: [(id: "plate", shape: Sphere(radius: 1), hooks: [(id: "h", {hook})])]"#)
}

#[derive(Clone)]
pub struct World(pub Session);

impl World {
    /// Ann and Bob stand 10 m along the X axis.
    pub fn new(level: &str, assets: &[&str]) -> Self {
        Self::of(&project(level, assets))
    }

    pub fn of(project: &Project) -> Self {
        let mut world = Self(Session::new(&compiled(project), 1));
        world.apply(Input::join(ANN, [10.0, 0.0, 0.0])).apply(Input::join(BOB, [10.0, 0.0, 0.0])).log();
        world
    }

    #[track_caller]
    pub fn apply(&mut self, input: Input) -> &mut Self {
        self.0.apply(input).unwrap();
        self
    }

    #[track_caller]
    pub fn refusal(&mut self, input: Input) -> String {
        let before = self.0.save();
        let error = self.0.apply(input).unwrap_err().to_string();
        assert_eq!(self.0.save(), before, "a refused input changes nothing");
        error
    }

    pub fn walk(&mut self, player: PlayerId, x: f32) -> &mut Self {
        self.apply(Input::walk(player, [x, 0.0, 0.0]))
    }

    /// Onto the origin and off again.
    pub fn visit(&mut self, player: PlayerId) -> &mut Self {
        self.walk(player, 0.0).walk(player, 10.0)
    }

    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        self.0.advance(Time::from_seconds(seconds)).unwrap();
        self
    }

    pub fn log(&mut self) -> Vec<String> {
        self.0.take_outputs().map(|output| output.event.to_string()).collect()
    }

    pub fn timed_log(&mut self) -> Vec<String> {
        self.0.take_outputs().map(|output| format!("{} {}", output.time.seconds(), output.event)).collect()
    }

    /// Where a quest or a mission is for a player, or each run of a flow.
    pub fn at(&self, kind: Kind, id: &str, player: PlayerId) -> Vec<&str> {
        self.0.standings(kind, id, Some(player)).map(|standing| standing.at).collect()
    }

    /// Each line of a player's HUD.
    pub fn hud(&self, player: PlayerId) -> Vec<String> {
        let counters = self.0.hud(player).into_iter().flat_map(|heading| heading.counters);
        counters.map(|it| format!("{} {}/{}", it.text, it.count, it.needed)).collect()
    }

    /// Goes on from the text of a save, in some content, and returns what was lost.
    pub fn reopen(&mut self, project: &Project) -> Vec<String> {
        let lost;
        (self.0, lost) = Session::restore(&compiled(project), &self.0.save().to_string().parse().unwrap());
        lost
    }

    pub fn key(&self) -> Vec<u8> {
        self.0.logic().key(self.0.program().compiled())
    }

    pub fn number(&self, variable: &str) -> i64 {
        self.0.variable(variable, None).unwrap().as_number().unwrap() as i64
    }

    pub fn count(&self) -> i64 {
        self.number("count")
    }
}
