//! A client has only the server's outputs, as JSON, and must show what the server would.

use throughline_runtime::{Client, Input, Output, Time};

use crate::world::{ANN, BOB, World, compiled, project};

const SET: &str = r#"
    templates: [(id: "coin")],
    objects: [(id: "door"), (id: "lens", position: (0, 2, 5), look: Camera(Perspective())),
        (id: "slot", interactions: [(id: "tap", on: Click, effects: [Spawn(template: "coin", position: (1, 0, 1))])])]"#;
const TIMELINES: [&str; 6] = [
    r#"Timeline(id: "shove", duration: 1, tracks: [(id: "t", kind: Property(target: Object("door"), property: Position,
        after: Hold, keys: [(time: 0, value: Vector(0, 0, 0)), (time: 1, value: Vector(4, 0, 0))]))])"#,
    r#"Timeline(id: "swing", duration: 3, parameters: [(id: "to", default: Rotation(0, 0, 0)), (id: "what", default: Object("door"))],
        tracks: [
            (id: "turn", kind: Property(target: Parameter("what"), property: Rotation,
                keys: [(time: 0, value: AtStart), (time: 3, value: Parameter("to"))])),
            (id: "back", kind: Property(target: Object("door"), property: Position,
                keys: [(time: 0, value: AtStart), (time: 3, value: Vector(0, 9, 0))])),
        ])"#,
    r#"Timeline(id: "hum", duration: 0.7, looping: true, tracks: [(id: "s", kind: Clips(clips: [(start: 0.1, length: 0.4, plays: Sound(sound: "drone"))]))])"#,
    r#"Timeline(id: "scene", duration: 4, tracks: [
        (id: "shots", kind: Clips(clips: [(start: 0, length: 4, plays: Shot(camera: "lens", look_at: "door"))])),
        (id: "words", kind: Clips(clips: [(start: 0.5, length: 0.5, plays: Line(line: "hello"))])),
        (id: "s", kind: Clips(clips: [(start: 0, length: 4, plays: Sound(sound: "drone"))])),
    ])"#,
    r#"Dialogue(id: "talk", sections: [(id: "one", rows: [(is: Say(id: "hello", text: "A long time ago, and very far away, it was {count}."))])])"#,
    r#"Declarations(id: "noises", sounds: [(id: "drone")])"#,
];

fn relay(world: &mut World, clients: &mut [Client]) -> Vec<Output> {
    let outputs = Vec::from_iter(world.0.take_outputs());
    for output in outputs.iter().filter(|it| it.audience.includes(BOB)) {
        let received = serde_json::from_str(&serde_json::to_string(output).unwrap()).unwrap();
        clients.iter_mut().for_each(|client| client.observe(&received));
    }
    outputs
}

#[test]
fn a_client_shows_what_the_server_does_whenever_it_joins() {
    let project = project(SET, &TIMELINES);
    let (mut world, program) = (World::of(&project), compiled(&project));
    let mut at_rest = world.clone();
    at_rest.apply(Input::click(ANN, "slot"));
    let (mut clients, mut scene, mut lines) = (vec![Client::new(&program)], None, 0);
    for frame in 0..120 {
        let input = match frame {
            0 => Some(Input::run("shove")),
            3 => Some(Input::run("hum")),
            5 => Some(Input::click(ANN, "slot")),
            // It starts from the middle of the shove, which a latecomer has not seen.
            6 => Some(
                Input::run("swing")
                    .with("to", throughline_runtime::Value::Rotation([0.0, 1.0, 0.0, 0.0]))
                    .with("what", "coin#1"),
            ),
            20 => Some(Input::run("scene")),
            30 => scene.map(Input::pause),
            35 => scene.map(Input::resume),
            85 => scene.map(|run| Input::seek(run, Time::from_millis(3000))),
            _ => None,
        };
        let receipt = input.map(|input| world.0.apply(input).unwrap());
        scene = receipt.filter(|_| frame == 20).and_then(|it| it.run).or(scene);
        relay(&mut world, &mut clients);

        let mut late = [Client::new(&program)];
        relay(world.apply(Input::restage().by(BOB)), &mut late);
        clients.extend(late);

        let now = world.wait(0.083).0.now();
        relay(&mut world, &mut clients);
        lines += world.0.cutscene(Some(BOB)).lines.len();
        for (joined, client) in clients.iter_mut().enumerate() {
            client.advance(now - client.now());
            assert_eq!(client.cutscene(Some(BOB)), world.0.cutscene(Some(BOB)), "frame {frame}, client {joined}");
            for it in world.0.animated(Some(BOB)) {
                // A latecomer has not heard of a property that is back at rest.
                let own = client.property(it.object, it.property, Some(BOB));
                let own = own.or_else(|| at_rest.0.property(it.object, it.property, None));
                assert_eq!(own, Some(it.value), "frame {frame}, client {joined}: {}", it.property);
            }
        }
    }
    assert!(lines > 20);
}
