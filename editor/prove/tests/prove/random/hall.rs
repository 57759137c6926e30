//! A hall that solid screens divide, which effects show, hide and remove.

use fastrand::Rng;
use throughline_schemas::Project;

use super::named;

const NEEDS: [&str; 5] = ["All([])", "All([])", r#"HasItem(item: "key")"#, r#"HasTag("a")"#, r#"Not(HasTag("a"))"#];

pub fn hall(seed: u64) -> (String, Project) {
    let random = &mut Rng::with_seed(seed);
    let (screens, mut objects) = (random.usize(1..4), Vec::new());
    let mut deeds = Vec::new();
    for screen in 0..screens {
        let (x, is_shown) = (screen * 6 + 3, random.usize(..6) > 0);
        objects.push(format!(
            r#"(id: "screen{screen}", position: ({x}, 1.5, 0), scale: (0.4, 3, 4), look: Box, solid: true, visible: {is_shown})"#
        ));
        let (opens, price) = (["HideObject", "RemoveObject"][random.usize(..2)], random.usize(..3));
        let price = if price == 0 { r#"TakeItem(item: "key")"# } else { "" };
        deeds.push((random.usize(..=screen), random.bool(), format!(r#"{opens}("screen{screen}"), {price}"#)));
        if random.usize(..5) == 0 {
            deeds.push((random.usize(..=screens), random.bool(), format!(r#"ShowObject("screen{screen}")"#)));
        }
    }
    deeds.push((0, true, r#"GiveItem(item: "key")"#.into()));
    deeds.push((random.usize(..=screens), true, r#"GiveItem(item: "key")"#.into()));
    deeds.push((random.usize(..2), true, r#"AddTag("a")"#.into()));
    if random.usize(..3) == 0 {
        deeds.push((random.usize(..=screens), random.bool(), r#"Teleport("landing")"#.into()));
    }
    deeds.push((screens, false, r#"EndGame("end")"#.into()));
    for (number, (part, once, does)) in deeds.into_iter().enumerate() {
        let (x, need) = (part * 6, NEEDS[random.usize(..NEEDS.len())]);
        objects.push(format!(
            r#"(id: "o{number}", position: ({x}, 1, 1), reach: 1.5, interactions: [(id: "do", on: Click, once: {once}, who: {need}, effects: [{does}])])"#
        ));
    }
    // It may be just where a screen stands.
    let landing = random.usize(..=2 * screens) * 3;
    named(vec![
        "Project(format: 2, max_players: 2)".into(),
        r#"Declarations(id: "all", tags: [(id: "a")], items: [(id: "key")], endings: [(id: "end")])"#.into(),
        format!(
            r#"Level(id: "level", rooms: [(id: "hall", position: ({}, 0, 0), size: ({}, 3, 3))],
                spawn_points: [(id: "in"), (id: "landing", position: ({landing}, 0, 0), entrance: false)], objects: [{}])"#,
            screens * 3,
            screens * 6 + 4,
            objects.join(",\n")
        ),
    ])
}
