//! Projects of three rooms in a row, so small that every play of them can be tried on the stage.
//!
//! All that can be handled is in the middle of a room. No delay is near the length of a walk, so that a search which
//! acts only every half second misses no way to win.

use fastrand::Rng;
use throughline_schemas::Project;

/// From the middle of one room to the next, which is a walk of just under a second.
pub const ROOM: f32 = 3.8;

struct Author(Rng);

impl Author {
    fn pick(&mut self, options: &[&str]) -> String {
        let option = options[self.0.usize(..options.len())];
        let names = [("$tag", "tag", 2), ("$door", "door", 2), ("$room", "in", 3), ("$button", "button", 3)];
        names.into_iter().fold(option.into(), |text, (mark, name, count)| {
            text.replace(mark, &format!("{name}_{}", self.0.u8(..count)))
        })
    }

    fn condition(&mut self) -> String {
        self.pick(&[
            "All([])",
            "All([])",
            "All([])",
            r#"HasTag("$tag")"#,
            r#"Not(HasTag("$tag"))"#,
            r#"Expression("count == 1")"#,
            r#"Expression("count < 2")"#,
            r#"DoorLocked("$door")"#,
        ])
    }

    fn plain_effect(&mut self) -> String {
        self.pick(&[
            r#"AddTag("$tag")"#,
            r#"AddTag("$tag")"#,
            r#"AddTag("$tag")"#,
            r#"RemoveTag("$tag")"#,
            r#"UnlockDoor("$door")"#,
            r#"UnlockDoor("$door")"#,
            r#"LockDoor("$door")"#,
            r#"SetVariable(variable: "count", to: "count + 1")"#,
            r#"SetVariable(variable: "count", to: "0")"#,
            r#"Teleport("$room")"#,
            r#"HideObject("$button")"#,
            r#"ShowObject("$button")"#,
            r#"EnableVolume("pad")"#,
            r#"DisableVolume("pad")"#,
        ])
    }

    fn effect(&mut self) -> String {
        let (plain, delay) = (self.plain_effect(), self.pick(&["0.1", "1.1", "3.25"]));
        match self.0.u8(..20) {
            0 | 1 => format!("After(delay: {delay}, effects: [{plain}])"),
            2 => self.pick(&[&format!(r#"UnlockDoor("$door"), After(delay: {delay}, effects: [LockDoor("$door")])"#)]),
            3 => self.pick(&[&format!(r#"AddTag("$tag"), After(delay: {delay}, effects: [RemoveTag("$tag")])"#)]),
            4 => format!(r#"If(condition: Expression("dice(2) == 1"), then: [{plain}])"#),
            5 => format!("If(condition: {}, then: [{plain}], otherwise: [{}])", self.condition(), self.plain_effect()),
            6 => r#"Talk("chat")"#.into(),
            7 => self.pick(&[r#"EndGame("lost")"#, r#"Talk("chat")"#]),
            _ => plain,
        }
    }

    fn effects(&mut self) -> String {
        Vec::from_iter((0..self.0.u8(1..=2)).map(|_| self.effect())).join(", ")
    }

    fn object(&mut self, id: &str, on: &str, effects: &str) -> String {
        let (x, is_once) = (ROOM * f32::from(self.0.u8(..4).saturating_sub(1)), self.0.u8(..4) == 0 && on == "Click");
        let reach = if on == "Grab" { 1.5 } else { 0.6 };
        format!(
            r#"(id: "{id}", position: ({x}, 0.9, 0.3), scale: (0.2, 0.2, 0.2), reach: {reach}, interactions: [
            (id: "act", on: {on}, once: {is_once}, conditions: [{}], effects: [{effects}])])"#,
            self.condition()
        )
    }

    fn level(&mut self) -> String {
        let each = |count: u8, write: &mut dyn FnMut(u8, f32) -> String| {
            Vec::from_iter((0..count).map(|it| write(it, ROOM * f32::from(it)))).join(", ")
        };
        let rooms = each(3, &mut |it, x| format!(r#"(id: "room_{it}", position: ({x}, 0, 0), size: ({ROOM}, 3, 4))"#));
        let spawn_points =
            each(3, &mut |it, x| format!(r#"(id: "in_{it}", position: ({x}, 0, 0), entrance: {})"#, it == 0));
        let doors = each(2, &mut |it, x| {
            let (next, x, is_locked) = (it + 1, x + ROOM / 2.0, self.0.u8(..4) == 0);
            format!(
                r#"(id: "door_{it}", from: "room_{it}", to: "room_{next}", position: ({x}, 0, 0), locked: {is_locked})"#
            )
        });
        let mut objects = each(3, &mut |it, _| {
            let effects = self.effects();
            self.object(&format!("button_{it}"), "Click", &effects)
        });
        let needs_a_key = self.0.u8(..5) == 0;
        objects +=
            &format!(", {}", self.object("exit", if needs_a_key { "Use" } else { "Click" }, r#"EndGame("won")"#));
        if needs_a_key {
            objects += &format!(", {}", self.object("key", "Grab", ""));
        }
        // It lies in a corner, or across the way.
        let place =
            self.pick(&["(0, 1, -1.5), shape: Sphere(radius: 0.4)", "(2.9, 1, 0), shape: Box(size: (0.3, 2, 5))"]);
        let (is_on, on, condition) = (self.0.bool(), self.pick(&["Enter", "Enter", "Exit"]), self.condition());
        format!(
            r#"Level(id: "level", rooms: [{rooms}], spawn_points: [{spawn_points}], doors: [{doors}], objects: [{objects}],
            volumes: [(id: "pad", enabled: {is_on}, position: {place}, hooks: [(id: "hook", on: {on}, conditions: [{condition}], effects: [{}])])])"#,
            self.effects()
        )
    }

    fn dialogue(&mut self) -> String {
        let [first, second] = [(); 2].map(|()| self.plain_effect());
        format!(
            r#"Dialogue(id: "talk", mode: {}, sections: [(id: "chat", rows: [(is: Choice(id: "yes", text: "Yes", once: {})),
            (indent: 1, is: Say(id: "good", text: "Good.")), (indent: 1, is: Do({first})),
            (is: Choice(id: "no", text: "No")), (indent: 1, is: Do({second}))])])"#,
            self.pick(&["Open", "Locked"]),
            self.0.bool()
        )
    }
}

/// With its files as one text.
pub fn tiny(seed: u64) -> (String, Project) {
    let mut author = Author(Rng::with_seed(seed));
    let declarations = r#"Declarations(id: "all", tags: [(id: "tag_0"), (id: "tag_1")],
        variables: [(id: "count", holds: Int(min: 0, max: 3))], endings: [(id: "won"), (id: "lost", loss: true)])"#;
    super::named(vec!["Project(format: 2)".into(), declarations.into(), author.level(), author.dialogue()])
}
