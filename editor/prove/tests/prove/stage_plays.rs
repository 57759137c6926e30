//! The stage is the truth: random plays on it stay within the states that a proof explores.

use fastrand::Rng;
use throughline_prove::{Explored, Likeness, Settings, explore};
use throughline_runtime::Program;
use throughline_schemas::Project;
use throughline_world::Worlds;

use crate::random::{self, Coverage, Play};
use crate::rules::{buttons, exit_if, game};

const PLAYS: usize = 2;
/// A search with more states says "not proven", and is left out.
const MOST_STATES: usize = 3_000;

/// How the states of some plays compare with those that are explored.
#[derive(Default)]
struct Tally {
    matched: usize,
    faults: Vec<String>,
}

impl Tally {
    fn add(&mut self, explored: &mut Explored, play: &Play, context: &str) {
        for moment in &play.settled {
            let likeness = explored.likeness(&moment.stage, &moment.log);
            if likeness == Likeness::Same {
                self.matched += 1;
            } else {
                let (subject, commands) = (&explored.subject, moment.commands.join("; "));
                self.faults.push(format!("{subject}: {likeness:?} after {commands}, in {context}"));
                return;
            }
        }
    }
}

#[test]
fn random_plays_on_the_stage_stay_within_the_states_that_are_explored() {
    let (seeds, mut coverage, mut tally) = (random::seeds(random::PROJECTS), Coverage::of_nothing(), Tally::default());
    let cases = seeds.end - seeds.start;
    for seed in seeds {
        let (files, project) = random::project(seed);
        let (program, worlds) = (Program::compile(&project).unwrap(), Worlds::default());
        let (players, random) = (1 + u32::from(seed % 5 == 0), &mut Rng::with_seed(seed));
        let plays = [(); PLAYS].map(|()| Play::at_random(&project, &program, &worlds, players, random));
        let settings = Settings { max_states: MOST_STATES, players: Some(players), ..Settings::default() };
        explore(&project, &program, &worlds, &settings, &mut |explored| {
            coverage.add(&project);
            for play in &plays {
                tally.add(explored, play, &format!("seed {seed}\n{files}"));
            }
        });
    }
    let Tally { matched, faults } = tally;
    println!("{matched} states matched");
    assert!(faults.is_empty(), "{} plays left the model:\n{}", faults.len(), faults.join("\n\n"));
    // The cases must not be so large that little is compared.
    assert!(matched >= 30 * cases as usize);
    assert!(cases < random::PROJECTS || coverage.missing.is_empty(), "never explored: {:?}", coverage.missing);
}

#[track_caller]
fn assert_explored(project: &Project, commands: &[&str]) {
    let (program, worlds, mut tally) = (Program::compile(project).unwrap(), Worlds::default(), Tally::default());
    let mut play = Play::open(project, &program, &worlds, 1, 0);
    for line in commands {
        play.command(line);
    }
    explore(project, &program, &worlds, &Settings::default(), &mut |explored| tally.add(explored, &play, "this play"));
    assert_eq!(tally.faults, [""; 0]);
    assert!(tally.matched > commands.len());
}

#[test]
fn so_do_timers_that_overlap_throws_over_a_chasm_and_players_whom_the_game_queues() {
    let long = r#"once: true, effects: [AddTag("a"), After(delay: 3, effects: [RemoveTag("a")])]"#;
    let short = r#"once: true, who: HasTag("a"), effects: [After(delay: 2, effects: [If(condition: Not(HasTag("a")), then: [AddTag("b")])])]"#;
    let fuses = game("", &buttons(&[("long", long), ("short", short), ("exit", &exit_if("has_tag(b)"))]), &[]);
    assert_explored(&fuses, &["click long", "wait 2", "click short", "wait 3"]);

    let chasm = r#"rooms: [(id: "hall", size: (12, 3, 4))], spawn_points: [(id: "in", position: (-5, 0, 0))],
        volumes: [(id: "chasm", position: (0, 1, 0), shape: Box(size: (1, 2, 6)), hooks: [(id: "fall", on: Enter, effects: [Teleport("in")])])],
        objects: [(id: "key", position: (-4, 1, 0), interactions: [(id: "take", on: Grab), (id: "toss", on: Throw)]),
            (id: "lock", position: (-5, 1, 1), interactions: [(id: "turn", on: Use, effects: [EndGame("end")])])]"#;
    assert_explored(&game("", chasm, &[]), &["grab key", "walk -2 0 0", "throw"]);

    let duel = game(
        "",
        "",
        &[
            r#"Minigame(id: "duel", min_players: 1, queued_by_game: true, rewards: [(to: Winners, effects: [EndGame("end")])])"#,
        ],
    );
    assert_explored(&duel, &["queue duel"]);
}
