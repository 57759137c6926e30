//! Rooms that teleports join, most of them both ways, with things to collect, a dial and a lever. In some, one flow does
//! all the teleporting.

use fastrand::Rng;
use throughline_schemas::Project;

use super::named;

const GAINS: [&str; 4] = [r#"AddTag("a")"#, r#"AddTag("b")"#, r#"GiveItem(item: "coin")"#, r#"GiveItem(item: "coin")"#];
const LOSSES: [&str; 2] = [r#"RemoveTag("a")"#, r#"TakeItem(item: "coin")"#];
const LASTING: [&str; 5] = [
    r#"HasTag("a")"#,
    r#"HasTag("b")"#,
    r#"HasItem(item: "coin")"#,
    r#"HasItem(item: "coin", count: 2)"#,
    r#"Any([HasTag("a"), HasTag("b")])"#,
];
const PASSING: [&str; 5] = [
    r#"Expression("dial == 0")"#,
    r#"Expression("dial == 1")"#,
    r#"Expression("dial == 2")"#,
    r#"Expression("up")"#,
    r#"Expression("not up")"#,
];

/// Most often nothing.
fn need(random: &mut Rng) -> &'static str {
    match random.usize(..12) {
        0..3 => LASTING[random.usize(..LASTING.len())],
        3 => PASSING[random.usize(..PASSING.len())],
        _ => "All([])",
    }
}

pub fn maze(seed: u64) -> (String, Project) {
    let random = &mut Rng::with_seed(seed);
    let (rooms, mut objects) = (random.usize(2..5), Vec::new());
    let mut thing = |room: usize, once: bool, needs: &[&str], does: &str| {
        let (number, x, needs) = (objects.len(), room * 16, needs.join(", "));
        objects.push(format!(
            r#"(id: "o{number}", position: ({x}, 1, 1), interactions: [(id: "do", on: Click, once: {once}, who: All([{needs}]), effects: [{does}])])"#
        ));
    };
    let is_by_flow = seed.is_multiple_of(5);
    let teleport = |to: usize| match is_by_flow {
        true => format!(r#"RunFlow(flow: "travel", arguments: [(parameter: "to", value: Value(Object("p{to}")))])"#),
        false => format!(r#"Teleport("s{to}")"#),
    };
    for (to, from) in (1..rooms).chain([random.usize(..rooms)]).map(|to| (to, (to + rooms - 1) % rooms)) {
        let there = need(random);
        let back = if random.usize(..5) == 0 { need(random) } else { there };
        thing(from, false, &[there], &teleport(to));
        thing(to, random.usize(..15) == 0, &[back], &teleport(from));
    }
    for gain in GAINS {
        thing(random.usize(..rooms), true, &[need(random)], gain);
    }
    if random.usize(..4) == 0 {
        thing(random.usize(..rooms), random.bool(), &[need(random)], LOSSES[random.usize(..2)]);
    }
    for (from, to) in [(0, 1), (1, 2), (2, random.usize(..2)), (random.usize(..3), random.usize(..3))] {
        let also = if random.usize(..8) == 0 { r#"SetVariable(variable: "up", to: "false")"# } else { "" };
        let turn = format!(r#"SetVariable(variable: "dial", to: "{to}"), {also}"#);
        thing(random.usize(..rooms), false, &[PASSING[from], need(random)], &turn);
    }
    let flip = ["not up", "not up", "dial == 1", "has_tag(a) and not up"][random.usize(..4)];
    thing(random.usize(..rooms), false, &[need(random)], &format!(r#"SetVariable(variable: "up", to: "{flip}")"#));
    let last = [LASTING[random.usize(..5)], PASSING[random.usize(..5)], need(random)];
    thing(rooms - 1, false, &last, r#"EndGame("end")"#);
    let each = |write: fn(usize, usize) -> String| Vec::from_iter((0..rooms).map(|it| write(it, it * 16))).join(", ");
    objects.push(each(|room, x| format!(r#"(id: "p{room}", position: ({x}, 0, 0))"#)));
    named(vec![
        "Project(format: 1, max_players: 2)".into(),
        r#"Flow(id: "travel", start: "fading", parameters: [(id: "to", default: Object("p0"))], states: [
            (id: "fading", on_exit: [SendPlayers(Expression("to"))], transitions: [(to: "there", when: After(0.02))]),
            (id: "there", ends: true)])"#
            .into(),
        r#"Declarations(id: "all", tags: [(id: "a"), (id: "b")], items: [(id: "coin")], endings: [(id: "end")],
            variables: [(id: "dial", holds: Int()), (id: "up", holds: Bool())])"#
            .into(),
        format!(
            r#"Level(id: "level", rooms: [{}], spawn_points: [{}], objects: [{}])"#,
            each(|room, x| format!(r#"(id: "r{room}", position: ({x}, 0, 0))"#)),
            each(|room, x| format!(r#"(id: "s{room}", position: ({x}, 0, 0), entrance: {})"#, room == 0)),
            objects.join(",\n")
        ),
    ])
}
