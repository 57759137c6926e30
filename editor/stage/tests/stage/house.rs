//! A hall and a locked vault, with something of everything in them.

use throughline_runtime::{Program, Project};

const DECLARATIONS: &str = r#"Declarations(
    id: "d",
    variables: [(id: "rings", holds: Int()), (id: "name", holds: Text()), (id: "heat", holds: Number(), scope: Player)],
    signals: [(id: "done")],
)"#;

const LEVEL: &str = r#"Level(
    id: "house",
    rooms: [(id: "hall", size: (20, 3, 20)), (id: "vault", position: (0, 0, -14), size: (8, 3, 8))],
    doors: [(id: "gate", from: "hall", to: "vault", position: (0, 0, -10), locked: true)],
    spawn_points: [(id: "start"), (id: "cell", position: (3, 0, -16))],
    objects: [
        (id: "bell", position: (8, 1, 0), interactions: [
            (id: "ring", on: Click, prompt: "Ring", delay: 0.333, effects: [SetVariable(variable: "rings", to: "rings + dice(6)")]),
        ]),
        (id: "key", position: (-8, 1, 0), scale: (0.2, 0.2, 0.2), interactions: [(id: "take", on: Grab), (id: "toss", on: Throw)]),
        (id: "lock", position: (1, 1, -9.9), interactions: [(id: "turn", on: Use, conditions: [Holding("key")], effects: [UnlockDoor("gate")])]),
        (id: "crate", position: (8, 0.5, 8), interactions: [(id: "shove", on: Push)]),
        (id: "wall", position: (0, 1, 9.9), surface: (signal: "done")),
        (id: "desk", position: (0, 1, -11), terminal: (files: [(id: "memo")])),
        (id: "bulb", position: (5, 9, 5), interactions: [(id: "tap", on: Click)]),
    ],
    volumes: [
        (id: "trap", position: (-8, 1, 8), shape: Sphere(radius: 1), hooks: [(id: "drop", on: Enter, effects: [Teleport("cell")])]),
        (id: "stove", position: (-4, 1, 0), shape: Sphere(radius: 1), hooks: [
            (id: "warm", on: Tick(interval: 0.15), effects: [SetVariable(variable: "heat", to: "heat + 0.5")]),
        ]),
    ],
)"#;

const QUEST: &str = r#"Quest(id: "q", start: "a", nodes: [
    (id: "a", tasks: [(id: "t", signal: "done")], transitions: [(to: "b")]), (id: "b", ends: Success),
])"#;

/// The house, with one piece of its level's text replaced.
pub fn edited(from: &str, to: &str) -> (Project, Program) {
    assert!(LEVEL.contains(from));
    let level = LEVEL.replace(from, to);
    let files = [
        ("project.ron", "Project(format: 1, max_players: 2)"),
        ("d.ron", DECLARATIONS),
        ("l.ron", &level),
        ("q.ron", QUEST),
    ];
    let project = Project::load(files);
    let program = Program::compile(&project).unwrap_or_else(|errors| panic!("{errors}"));
    (project, program)
}

pub fn house() -> (Project, Program) {
    edited("", "")
}
