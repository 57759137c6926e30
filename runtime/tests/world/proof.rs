//! The moves, keys and recorded accesses of volumes and interactions, which a search over states relies on.

use std::collections::BTreeSet;

use throughline_runtime::Input;
use throughline_runtime::internal::{Logic, Resource};

use crate::interactions::ROOM;
use crate::volumes::coin;
use crate::world::*;

fn states(level: &str, assets: &[&str]) -> usize {
    let program = compiled(&project(level, assets));
    let program = program.compiled();
    let (mut seen, mut open) = (BTreeSet::new(), vec![Logic::new(program, 0)]);
    while let Some(logic) = open.pop().filter(|_| seen.len() < 500) {
        for chosen in logic.moves(program) {
            let mut next = logic.clone();
            _ = next.play(program, chosen, &mut ());
            open.extend(seen.insert(next.key(program)).then_some(next));
        }
    }
    seen.len()
}

#[test]
fn moves_reach_every_state_of_hands_surfaces_and_spent_interactions() {
    // Nothing, the chair or the key in hand; peeked or not; painted or not; never, or ever, dropped.
    assert_eq!(states(&ROOM.replace("misses + 1", "1"), &[]), 3 * 2 * 2 * 2);
}

#[test]
fn a_terminals_files_are_moves() {
    let quest = r#"Quest(id: "q", start: "a", nodes: [(id: "a", tasks: [(id: "t", signal: "ping", count: 2)])])"#;
    assert_eq!(states(r#"objects: [(id: "desk", terminal: (files: [(id: "f", signal: "ping")]))]"#, &[quest]), 3);
}

#[test]
fn the_key_holds_a_hooks_timers() {
    assert_eq!(states(&plate("on: Enter, cooldown: 5"), &[]), 2 * 2);
    assert_eq!(states(&plate("on: Enter, delay: 5, cancel_on_exit: true"), &[]), 3);
}

#[test]
fn spawning_again_and_again_comes_back_to_the_same_state() {
    let coin = coin(r#"on: Exit, effects: [DespawnSource, EnableVolume("plate")]"#);
    let plate = plate(r#"on: Enter, effects: [Spawn(template: "coin"), DisableVolume("plate")]"#);
    // No coin, a coin, and a coin with the player in it.
    assert_eq!(states(&format!("{coin}, {plate}"), &[]), 3);
}

#[test]
fn single_marks_and_open_files_are_no_part_of_the_key() {
    let mut world = World::new(ROOM, &[]);
    let key = |world: &World| world.0.logic().key(world.0.program().compiled());
    let before = key(&world);
    assert_eq!(
        key(world.apply(Input::paint(ANN, "wall", [0.5; 2], 0.1)).apply(Input::open(ANN, "desk", "memo"))),
        before
    );
}

#[test]
fn hands_surfaces_and_files_record_what_they_write() {
    let program = compiled(&project(ROOM, &[]));
    let program = program.compiled();
    let writers = |resource| {
        let found = program.accesses().filter(|(_, access)| access.writes.contains(&resource));
        found.map(|(site, _)| site.to_string().replace("level.ron › objects ", "")).collect::<BTreeSet<_>>()
    };
    let (hands, ping) = (writers(Resource::Hands), writers(Resource::Signal(program.find("ping").unwrap())));
    assert!(hands.contains("1 › interactions 1") && hands.contains("6 › interactions 1 › effects"), "{hands:?}");
    assert!(ping.contains("7 › surface") && ping.contains("8 › terminal › files 2"), "{ping:?}");
}
