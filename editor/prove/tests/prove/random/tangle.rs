//! A tangle of flags, buttons, doors and a quest, in which the order of steps matters in many ways.

use fastrand::Rng;
use throughline_schemas::Project;

use super::named;

pub fn tangle(seed: u64) -> (String, Project) {
    let random = &mut Rng::with_seed(seed);
    let flags = random.usize(4..9);
    let mut some = |counts: &[usize], [usual, rare]: [&str; 2]| {
        let count = counts[random.usize(..counts.len())];
        let write =
            |_| if random.usize(..5) == 0 { rare } else { usual }.replace('#', &random.usize(..flags).to_string());
        Vec::from_iter((0..count).map(write)).join(", ")
    };
    let (tests, sets) = ([r#"HasTag("f#")"#, r#"Not(HasTag("f#"))"#], [r#"RemoveTag("f#")"#, r#"AddTag("f#")"#]);
    let buttons = Vec::from_iter((0..flags + 2).map(|number| {
        let (x, once) = (if number % 4 == 3 { 8 } else { 0 }, (seed >> number).is_multiple_of(4));
        let does = match number.checked_sub(2) {
            Some(flag) => format!(r#"AddTag("f{flag}"), {}"#, some(&[0, 0, 0, 1], sets)),
            None if number == 1 && seed.is_multiple_of(3) => r#"LockDoor("door")"#.into(),
            None if number == 1 => some(&[1], sets),
            None => r#"UnlockDoor("door")"#.into(),
        };
        let needs = some(&[0, 0, 0, 1], tests);
        format!(r#"(id: "o{number}", position: ({x}, 1, 0), interactions: [(id: "do", on: Click, once: {once}, who: All([{needs}]), effects: [{does}])])"#)
    }));
    let tags = Vec::from_iter((0..flags).map(|flag| format!(r#"(id: "f{flag}")"#))).join(", ");
    named(vec![
        "Project(format: 1, max_players: 2)".into(),
        format!(r#"Declarations(id: "all", tags: [{tags}], endings: [(id: "end")])"#),
        format!(
            r#"Level(id: "level", rooms: [(id: "near"), (id: "far", position: (8, 0, 0))], objects: [{}],
                doors: [(id: "door", from: "near", to: "far", position: (4, 0, 0), locked: true)])"#,
            buttons.join(",\n")
        ),
        format!(
            r#"Quest(id: "errand", start: "a", nodes: [(id: "a", transitions: [(to: "b", guard: All([{}]))]), (id: "b", ends: Success)])"#,
            some(&[2], tests)
        ),
        format!(
            r#"Flow(id: "referee", start: "a", automatic: true, states: [
                (id: "a", transitions: [(to: "b", guard: All([{}]))]), (id: "b", on_enter: [EndGame("end")])])"#,
            some(&[2, 3, 4], tests)
        ),
    ])
}
