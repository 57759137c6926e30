//! `eval`, `play` and `test`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::{Desk, assert_has};

/// A lift that rises to a given height, and a purchase whose price the game knows.
fn shop() -> Desk {
    let desk = Desk::with_game();
    desk.edit("game/levels/main.ron", "rooms:", r#"objects: [(id: "lift")], rooms:"#);
    desk.write(
        "game/declarations.ron",
        r#"Declarations(id: "d", variables: [(id: "spent", holds: Int())],
            functions: [(id: "price_of", takes: [Text], returns: Int)])"#,
    );
    desk.write(
        "game/buy.ron",
        r#"Timeline(id: "buy", duration: 1, on_start: [SetVariable(variable: "spent", to: "price_of(\"pie\")")])"#,
    );
    desk.write(
        "game/rise.ron",
        r#"Timeline(id: "rise", duration: 2, parameters: [(id: "fade", default: Number(1))], tracks: [
            (id: "up", kind: Property(target: Object("lift"), property: Position,
                keys: [(value: Vector(0, 0, 0)), (value: Vector(0, 4, 0))])),
            (id: "out", kind: Property(target: Object("lift"), property: Transparency,
                keys: [(value: Number(0)), (value: Parameter("fade"))]))])"#,
    );
    desk
}

/// A program at the other end of `play --json`. It waits for each reply, so it hangs unless replies are flushed.
struct Pipe(Child, BufReader<ChildStdout>);

impl Pipe {
    fn open(desk: &Desk) -> Self {
        let mut child = desk.command("play game --json").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    /// The events up to the next `ready` or `ask`.
    fn send(&mut self, line: &str) -> Vec<Value> {
        writeln!(self.0.stdin.as_ref().unwrap(), "{line}").unwrap();
        let mut events = Vec::<Value>::new();
        while events.last().is_none_or(|last| last["event"] != "ready" && last["event"] != "ask") {
            events.push(serde_json::from_str(&(&mut self.1).lines().next().unwrap().unwrap()).unwrap());
        }
        events
    }

    fn close(mut self) {
        assert!(self.0.wait().unwrap().success());
        assert_eq!(self.1.lines().count(), 0);
    }
}

#[test]
fn eval_gives_each_track_one_value_for_each_time_in_the_order_asked() {
    assert_eq!(
        shop().run(0, "eval game rise --at 1 -1 9 --with fade=0.5 --json").json(),
        json!({"tracks": [
            {"object": "lift", "property": "position", "values": [[0.0, 2.0, 0.0], [0.0, 0.0, 0.0], [0.0, 4.0, 0.0]]},
            {"object": "lift", "property": "transparency", "values": [0.25, 0.0, 0.5]},
        ]})
    );
}

#[test]
fn each_command_ends_with_one_ready_even_if_it_fails() {
    let desk = shop();
    let mut pipe = Pipe::open(&desk);
    assert!(pipe.send("run rise").iter().any(|event| event["event"] == "timeline_started"));
    for wrong in ["dance", "goto nowhere", "wait soon", "set spent lots"] {
        let events = pipe.send(wrong);
        assert!(events.len() == 2 && events[0]["event"] == "error" && events[0]["message"].is_string(), "{events:?}");
    }
    assert_eq!(pipe.send(""), [json!({"event": "ready"})]);
    assert!(pipe.send("wait 2\r").iter().any(|event| event["event"] == "timeline_ended"));
    pipe.close();
}

#[test]
fn there_is_no_ready_before_the_first_command() {
    assert_eq!(shop().run(0, "play game --json").out, "");
}

#[test]
fn a_call_of_the_games_function_is_an_ask_and_the_next_line_answers_it() {
    let desk = shop();
    let mut pipe = Pipe::open(&desk);
    assert_eq!(pipe.send("run buy").pop(), Some(json!({"event": "ask", "function": "price_of", "args": ["pie"]})));
    assert!(pipe.send("answer 7").iter().any(|event| event["variable"] == "spent" && event["value"] == 7));

    pipe.send("run buy");
    assert!(pipe.send("answer \"dear\"").iter().any(|event| event["event"] == "error"));
    pipe.close();
}

#[test]
fn a_failed_playtest_is_status_1_and_points_at_its_step() {
    let desk = shop();
    let playtest = |id, spent| {
        let steps = format!("Do(\"answer 3\"), Do(\"run buy\"),\n  Expect(Expression(\"spent == {spent}\"))");
        desk.write(&format!("game/{id}.ron"), format!("Playtest(id: \"{id}\", steps: [{steps}])"));
    };
    playtest("right", 3);
    playtest("wrong", 4);

    let out = desk.run(1, "test game").out;
    assert_has(&out, "wrong.ron:2:3");
    assert_has(&out, "1 passed, 1 failed");
    assert_has(&desk.run(0, "test game right").out, "reached 1 of 2 timelines; not rise");
}

#[test]
fn a_script_uses_the_projects_rule_sets_and_a_functions_stand_in_answers_for_the_game() {
    let desk = Desk::new();
    desk.run(0, "new game");
    desk.write(
        "game/all.ron",
        r#"Declarations(id: "all", variables: [(id: "gold", holds: Int(default: 7))],
        functions: [(id: "toll", returns: Int, stand_in: Int(5))])"#,
    );
    desk.write(
        "game/pay.ron",
        r#"RuleSet(id: "pay", parameters: [(id: "price", default: Int(1))],
        conditions: [Expression("gold >= price")], effects: [SetVariable(variable: "gold", to: "gold - price")])"#,
    );
    desk.write("game/gate.ron", r#"Dialogue(id: "gate", sections: [(id: "guard", entry: true, rows: [
        (is: If(Expression("pay(toll())"))), (indent: 1, is: Do(Evaluate("pay(toll())"))), (is: Say(id: "left", text: "{gold} left."))])])"#);
    assert_eq!(desk.heard("", "talk guard\ntalk guard\n"), ["2 left.", "2 left."]);
}

#[test]
fn play_follows_a_player_into_another_level_and_a_bundle_keeps_its_prefabs() {
    let desk = Desk::new();
    desk.run(0, "new game --sample quarry");
    assert_eq!(desk.heard("", "click chest/body\nclick to_quarry/opening\ngrab crate\n"), [""; 0]);
    assert_has(&desk.heard("", "grab crate\n")[0], "crate");

    desk.run(0, "export bundle game --out game.bundle --release");
    let project = throughline_runtime::Project::from_bundle(desk.read("game.bundle").as_bytes()).unwrap();
    let session = throughline_runtime::Session::new(&throughline_runtime::Program::compile(&project).unwrap(), 0);
    assert_eq!(session.world_position("lift/upper"), Some([0.0, 4.0, -3.5]));
}
