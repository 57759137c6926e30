//! The large project. At scale 1 it has 2,000 assets; 100,000 keys, half of them in the timeline `epic`; 50,000 lines,
//! with 5,000 sections in the dialogue `saga`; a level of 10,000 volumes and 5,000 objects; and 200 quests.

use std::path::Path;

use throughline_document::{Document, Draft, FileError, Overwrite};
use throughline_schemas::Project;

/// Each room has a hundred volumes and fifty objects. Rooms stand in rows of ten.
const ROOM_SIDE: usize = 40;
const TASKS: usize = 5;

fn list(count: usize, write: impl Fn(usize) -> String) -> String {
    format!("[{}]", Vec::from_iter((0..count).map(write)).join(",\n"))
}

/// How many there are of each.
struct Size {
    rooms: usize,
    timelines: usize,
    dialogues: usize,
    quests: usize,
    flows: usize,
    rule_sets: usize,
    tracks: usize,
    sections: usize,
}

pub fn write(folder: &Path, scale: usize) -> Result<(), FileError> {
    let [rooms, timelines, dialogues, quests, flows, tracks, sections] =
        [100, 1000, 600, 200, 100, 500, 5000].map(|it| it * scale);
    let size = Size { rooms, timelines, dialogues, quests, flows, rule_sets: 100 * scale - 5, tracks, sections };
    let mut files = vec![
        ("project.ron".to_owned(), r#"Project(format: 1, name: "Large", start_level: "world")"#.to_owned()),
        ("declarations.ron".into(), size.declarations()),
        ("levels/world.ron".into(), size.level()),
        ("timelines/epic.ron".into(), size.timeline("epic", 0, tracks, 100)),
        ("dialogue/saga.ron".into(), size.dialogue("saga", sections, 4)),
    ];
    let mut add = |folder: &str, stem: &str, count: usize, write: &dyn Fn(&str, usize) -> String| {
        files.extend((0..count).map(|it| (format!("{folder}/{stem}_{it}.ron"), write(&format!("{stem}_{it}"), it))));
    };
    add("timelines", "event", timelines, &|id, it| size.timeline(id, it * 5, 5, 10));
    add("dialogue", "talk", dialogues, &|id, _| size.dialogue(id, 10, 5));
    add("quests", "quest", quests, &quest);
    add("flows", "cycle", flows, &flow);
    add("rules", "rule", size.rule_sets, &|id, it| {
        format!(
            r#"RuleSet(id: "{id}", conditions: [Expression("count_{it} < 5")], effects: [SetVariable(variable: "count_{it}", to: "count_{it} + 1")])"#
        )
    });
    Document::create(folder, Draft::of(Project::load(files)))?.save(Overwrite::Carefully)
}

impl Size {
    fn declarations(&self) -> String {
        format!(
            r#"Declarations(id: "declarations", variables: {}, tags: {}, signals: {})"#,
            list(self.rule_sets, |it| format!(r#"(id: "count_{it}", holds: Int(min: 0))"#)),
            list(self.flows, |it| format!(r#"(id: "lit_{it}")"#)),
            list(self.quests * TASKS, |it| format!(r#"(id: "done_{it}")"#)),
        )
    }

    fn level(&self) -> String {
        let corner = |room: usize| [room % 10 * ROOM_SIDE, room / 10 * ROOM_SIDE];
        let spot = |room: usize, x: usize, y: f32, z: usize| {
            format!("({}, {y}, {})", corner(room)[0] + x, corner(room)[1] + z)
        };
        let rooms = list(self.rooms, |it| {
            format!(r#"(id: "room_{it}", position: {}, size: (40, 3, 40))"#, spot(it, 20, 0.0, 20))
        });
        let doors = list(self.rooms - 1, |door| {
            let (room, is_first) = (door + 1, (door + 1).is_multiple_of(10));
            let (from, at) =
                if is_first { (room - 10, spot(room, 20, 0.0, 0)) } else { (door, spot(room, 0, 0.0, 20)) };
            format!(r#"(id: "door_{room}", from: "room_{from}", to: "room_{room}", position: {at})"#)
        });
        let objects = list(self.rooms * 50, |it| {
            let (at, look) =
                (spot(it / 50, it % 10 * 4 + 3, 0.5, it / 10 % 5 * 8 + 4), ["Box", "Sphere", "Cylinder"][it % 3]);
            let talk = format!(r#"(id: "chat", on: Click, prompt: "Talk", effects: [Talk("talk_{it}_0")])"#);
            let interactions = if it < self.dialogues { &talk } else { "" };
            format!(r#"(id: "prop_{it}", position: {at}, look: {look}, interactions: [{interactions}])"#)
        });
        let volumes = list(self.rooms * 100, |it| {
            let at = spot(it / 100, it % 10 * 4 + 2, 1.0, it / 10 % 10 * 4 + 2);
            let shape = ["Box(size: (2, 2, 2))", "Sphere(radius: 1)", "Cylinder(radius: 1, height: 2)"][it % 3];
            let does = match it % 10 {
                _ if it == 2 => r#"effects: [RunTimeline(timeline: "epic"), Talk("saga_0")]"#.into(),
                0 => format!(r#"effects: [RunTimeline(timeline: "event_{}")]"#, it / 10 % self.timelines),
                1 => format!(r#"effects: [RaiseSignal("done_{}")]"#, it / 10 % (self.quests * TASKS)),
                3 => format!(r#"conditions: [HasTag("lit_{}")], rule_sets: ["rule_0"]"#, it / 10 % self.flows),
                _ => format!(r#"rule_sets: ["rule_{}"]"#, it / 10 % self.rule_sets),
            };
            format!(r#"(id: "zone_{it}", position: {at}, shape: {shape}, hooks: [(id: "arrive", on: Enter, {does})])"#)
        });
        format!(
            r#"Level(id: "world", rooms: {rooms}, doors: {doors}, spawn_points: [(id: "start", position: (20, 0, 20))],
                objects: {objects}, volumes: {volumes})"#
        )
    }

    fn timeline(&self, id: &str, first_object: usize, tracks: usize, keys: usize) -> String {
        let tracks = list(tracks.min(self.tracks), |track| {
            let keys = list(keys, |key| {
                let (time, height) = (key as f32 * 0.5 + (track % 5) as f32 / 16.0, 1 + (key * 7 + track) % 3);
                format!(
                    "(time: {time}, value: Vector(1, {height}, 1){})",
                    if key % 4 == 0 { ", ease: InOut(Sine)" } else { "" }
                )
            });
            let object = (first_object + track) % (self.rooms * 50);
            format!(
                r#"(id: "track_{track}", kind: Property(target: Object("prop_{object}"), property: Scale, keys: {keys}))"#
            )
        });
        format!(r#"Timeline(id: "{id}", duration: {}, tracks: {tracks})"#, keys / 2)
    }

    /// Each section leads to the next, and by a choice to the one below it.
    fn dialogue(&self, id: &str, count: usize, lines: usize) -> String {
        const COLUMNS: usize = 80;
        let sections = list(count.min(self.sections), |it| {
            let said = (2..lines).map(|line| {
                let speaker = ["Warden", "Pilgrim", "Ferryman"][line % 3];
                format!(r#"(is: Say(id: "{id}_{it}_{line}", speaker: "{speaker}", text: "The road goes on past milestone {it}, and so must we."))"#)
            });
            let choice = |number: usize, to: usize| {
                let then = if to < count { format!(r#"Jump(Section("{id}_{to}"))"#) } else { "End".into() };
                format!(r#"(is: Choice(id: "{id}_{it}_{number}", text: "Take road {to}.")), (indent: 1, is: {then})"#)
            };
            let rows = Vec::from_iter(said.chain([choice(0, it + 1), choice(1, it + COLUMNS)])).join(", ");
            format!(r#"(id: "{id}_{it}", rows: [{rows}])"#)
        });
        let layout =
            list(count, |it| format!(r#"(node: "{id}_{it}", x: {}, y: {})"#, it % COLUMNS * 288, it / COLUMNS * 224));
        format!(r#"Dialogue(id: "{id}", sections: {sections}, layout: {layout})"#)
    }
}

fn quest(id: &str, number: usize) -> String {
    let nodes = list(TASKS + 1, |it| match it {
        TASKS => format!(r#"(id: "stage_{it}", ends: Success)"#),
        _ => format!(
            r#"(id: "stage_{it}", tasks: [(id: "task_{it}", text: "Find marker {0}", signal: "done_{0}")], transitions: [(to: "stage_{1}")])"#,
            number * TASKS + it,
            it + 1
        ),
    });
    let layout = list(TASKS + 1, |it| format!(r#"(node: "stage_{it}", x: {}, y: 0)"#, it * 256));
    format!(r#"Quest(id: "{id}", title: "Errand {number}", start: "stage_0", nodes: {nodes}, layout: {layout})"#)
}

fn flow(id: &str, number: usize) -> String {
    format!(
        r#"Flow(id: "{id}", start: "dark", automatic: true, states: [
            (id: "dark", on_enter: [RemoveTag("lit_{number}")], transitions: [(to: "light", when: After({0}))]),
            (id: "light", on_enter: [AddTag("lit_{number}")], transitions: [(to: "dark", when: After({0}))])],
            layout: [(node: "dark", x: 0, y: 0), (node: "light", x: 256, y: 0)])"#,
        10 + number % 20
    )
}
