//! What a search over the game's states relies on.

use std::collections::BTreeSet;

use throughline_runtime::internal::{Logic, Move, Resource, Zone};
use throughline_runtime::{Input, Program, Time};
use throughline_schemas::content::Trigger;

use crate::game::*;

fn with_plate(effects: &str, more: &[&str]) -> Program {
    let plate =
        format!(r#"(id: "plate", shape: Sphere(radius: 1), hooks: [(id: "h", on: Enter, effects: [{effects}])])"#);
    let level =
        format!(r#"Level(id: "yard", volumes: [{plate}, (id: "off", shape: Sphere(radius: 1), enabled: false)])"#);
    program(&[&[&*level, r#"Declarations(id: "own", endings: [(id: "end")])"#], more].concat())
}

fn key(game: &Game) -> Vec<u8> {
    game.0.logic().key(game.0.program().compiled())
}

fn deadline(game: &Game) -> Option<f64> {
    game.0.logic().next_deadline(game.0.program().compiled()).map(Time::seconds)
}

fn counting(id: &str, seconds: f64) -> String {
    timeline(id, seconds, &format!("on_end: [{COUNT_UP}]"), &[])
}

#[test]
fn logic_runs_alone_through_the_moves_that_it_offers() {
    let program = with_plate(r#"After(delay: 5, effects: [EndGame("end")])"#, &[]);
    let (program, plate) = (program.compiled(), Zone::from(program.compiled().find("plate").unwrap()));
    let mut logic = Logic::new(program, 0);
    let (enter, exit) = (Move::Cross(ANN, plate, Trigger::Enter), Move::Cross(ANN, plate, Trigger::Exit));
    for offered in [&[Move::Join(ANN)][..], &[enter], &[exit, Move::Wait]] {
        assert_eq!(logic.moves(program), offered);
        _ = logic.play(program, offered.last().unwrap().clone(), &mut ());
    }
    assert_eq!((logic.ending(), logic.now()), (program.find("end"), Time::from_millis(5000)));
}

#[test]
fn a_game_that_repeats_itself_has_few_states() {
    let toggle = r#"cooldown: (min: 3, max: 3), on_end: [SetVariable(variable: "count", to: "1 - count")]"#;
    let program = with_plate(r#"RunTimeline(timeline: "t")"#, &[&timeline("t", 1.0, toggle, &[])]);
    let program = program.compiled();
    let (mut seen, mut open) = (BTreeSet::new(), vec![Logic::new(program, 0)]);
    while let Some(logic) = open.pop().filter(|_| seen.len() < 100) {
        for chosen in logic.moves(program) {
            let mut next = logic.clone();
            _ = next.play(program, chosen, &mut ());
            open.extend(seen.insert(next.key(program)).then_some(next));
        }
    }
    // On the plate or off it; a count of 0 or 1; running, cooling down or ready.
    assert_eq!(seen.len(), 2 * 2 * 3);
}

#[test]
fn the_key_holds_time_remaining_and_neither_the_clock_nor_run_ids() {
    let mut early = Game::new(&[&counting("t", 4.0)]);
    let mut late = early.clone();
    let run = late.run("t");
    late.wait(1.0).apply(Input::stop(run));
    late.wait(100.0).run("t");
    early.run("t");
    assert_eq!(key(&early), key(&late));
    assert_ne!(key(early.wait(1.0)), key(&late));
    assert_eq!((deadline(&early), deadline(&late)), (Some(3.0), Some(4.0)));
}

#[test]
fn the_key_tells_apart_variables_task_counts_and_parameters() {
    let quest = r#"Quest(id: "q", start: "a", nodes: [(id: "a", tasks: [(id: "x", signal: "ping", count: 2)])])"#;
    let settings = r#"parameters: [(id: "to", default: Int(1))], on_end: [SetVariable(variable: "count", to: "to")]"#;
    let start = Game::new(&[quest, &timeline("t", 1.0, settings, &[])]).with_players(&[0.0]);
    let (world, own) = (Input::set("count", 1), Input::set("score", 1).by(ANN));
    let inputs =
        [Input::signal("pong"), Input::signal("ping"), world, own, Input::run("t"), Input::run("t").with("to", 2)];
    let keys = inputs.map(|input| {
        let mut game = start.clone();
        game.apply(input);
        key(&game)
    });
    assert_eq!(BTreeSet::from(keys).len(), 6);
}

#[test]
fn a_run_that_is_only_seen_and_heard_is_no_part_of_the_state() {
    let tracks = [ramp(0.0, 1.0, "Hold"), cues(&[(0.5, r#"Sound(sound: "bell")"#)])];
    let mut game = Game::new(&[&timeline("t", 1.0, "looping: true", &tracks)]);
    let before = key(game.wait(0.0));
    game.run("t");
    assert_eq!((key(&game), deadline(&game)), (before, None));
}

#[test]
fn a_run_matters_if_it_has_a_callback_or_nests_one_that_matters() {
    let call = timeline("call", 0.0, &format!(r#"on_start: [RunTimeline(timeline: "calm", then: [{COUNT_UP}])]"#), &[]);
    let outer = timeline("outer", 9.0, "", &[cues(&[(2.0, r#"Timeline(timeline: "inner")"#)])]);
    for (run, expected) in [("call", 3.0), ("outer", 2.0)] {
        let mut game = Game::new(&[&call, &timeline("calm", 3.0, "", &[]), &outer, &counting("inner", 1.0)]);
        game.run(run);
        assert_eq!(deadline(&game), Some(expected));
    }
}

#[test]
fn effects_record_what_they_read_and_write_in_every_branch_and_delay() {
    let effects = r#"If(
        condition: Expression("dice(6) > player_count()"),
        then: [After(delay: 1, effects: [SetVariable(variable: "count", to: "score")])],
        otherwise: [RaiseSignal("ping"), RunTimeline(timeline: "t", then: [EndGame("end")])],
    )"#;
    let program = with_plate(effects, &[&counting("t", 1.0)]);
    let program = program.compiled();
    let at = |end: &str| program.accesses().find(|(site, _)| site.to_string().ends_with(end)).unwrap().1;
    let slot = |id| Resource::Slot(program.declared.variables[program.find(id).unwrap()]);

    let hook = at("hooks 1 › effects");
    assert_eq!(hook.reads, [slot("score"), Resource::Chance, Resource::Players].into());
    let (ping, t, end) = (program.find("ping").unwrap(), program.find("t").unwrap(), program.find("end").unwrap());
    assert_eq!(
        hook.writes,
        [slot("count"), Resource::Signal(ping), Resource::Timeline(t), Resource::Ending(end)].into()
    );
    assert!(hook.needs_player && !at("on_end").needs_player);
    assert_eq!(at("on_end").reads, [slot("count")].into());
}
