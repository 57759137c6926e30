//! The stage is the truth: random plays on it stay within the states that a proof explores.

use std::collections::BTreeMap;

use fastrand::Rng;
use throughline_prove::{Explored, Likeness, Settings, explore};
use throughline_runtime::{Event, Program};
use throughline_schemas::Project;
use throughline_world::Worlds;

use crate::random::{self, Coverage, Moment, Play};
use crate::rules::{buttons, exit_if, game};

const PLAYS: usize = 2;
/// A search with more states says "not proven", and is left out.
const MOST_STATES: usize = 3_000;

/// Ways in which the stage is known to leave the model. Each excuses a mismatch only in a play in which it came up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    /// In the model walking takes no time, and players act only at once or at a deadline. So two timers can fall due in
    /// an order on the stage that they have in no search.
    OverlappingTimers,
    /// In the model what is dropped or thrown lies where the player stood. On the stage it lands ahead of them.
    DroppedAhead,
    /// The game's own code can put a player in a queue. In the model only an effect does.
    QueuedByTheGame,
}

impl Known {
    fn excusing(moment: &Moment, explored: &Explored, likeness: Likeness) -> Option<Self> {
        let has_dropped = moment.log.iter().any(|it| matches!(it.event, Event::Released { returned: false, .. }));
        if likeness == Likeness::ObjectsLieElsewhere && has_dropped {
            Some(Self::DroppedAhead)
        } else if explored.has_matches() && moment.commands.iter().any(|it| it.starts_with("queue")) {
            Some(Self::QueuedByTheGame)
        } else if explored.has_timers() && moment.had_overlapping_timers {
            Some(Self::OverlappingTimers)
        } else {
            None
        }
    }
}

/// How the states of some plays compare with those that are explored.
#[derive(Default)]
struct Tally {
    matched: usize,
    known: BTreeMap<Known, usize>,
    faults: Vec<String>,
}

impl Tally {
    fn add(&mut self, explored: &mut Explored, play: &Play, context: &str) {
        for moment in &play.settled {
            let likeness = explored.likeness(&moment.stage, &moment.log);
            if likeness == Likeness::Same {
                self.matched += 1;
            } else if let Some(known) = Known::excusing(moment, explored, likeness) {
                *self.known.entry(known).or_default() += 1;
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
    let (cases, mut coverage, mut tally) = (random::cases(random::PROJECTS), Coverage::of_nothing(), Tally::default());
    for seed in 0..cases {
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
    let Tally { matched, known, faults } = tally;
    println!("{matched} states matched; known mismatches: {known:?}");
    assert!(faults.is_empty(), "{} plays left the model:\n{}", faults.len(), faults.join("\n\n"));
    // The cases must not be so large, or so often excused, that little is compared.
    assert!(matched >= 30 * cases as usize && known.values().sum::<usize>() * 50 <= matched);
    assert!(cases < random::PROJECTS || coverage.missing.is_empty(), "never explored: {:?}", coverage.missing);
}

fn mismatches(project: &Project, commands: &[&str]) -> Vec<Known> {
    let (program, worlds, mut tally) = (Program::compile(project).unwrap(), Worlds::default(), Tally::default());
    let mut play = Play::open(project, &program, &worlds, 1, 0);
    for line in commands {
        play.command(line);
    }
    explore(project, &program, &worlds, &Settings::default(), &mut |explored| tally.add(explored, &play, "this play"));
    assert_eq!(tally.faults, [""; 0]);
    tally.known.into_keys().collect()
}

/// One that has been mended must come off the list, or it would go on excusing others.
#[test]
fn each_known_mismatch_still_comes_about() {
    let long = r#"once: true, effects: [AddTag("a"), After(delay: 3, effects: [RemoveTag("a")])]"#;
    let short = r#"once: true, who: HasTag("a"), effects: [After(delay: 2, effects: [If(condition: Not(HasTag("a")), then: [AddTag("b")])])]"#;
    let fuses = game("", &buttons(&[("long", long), ("short", short), ("exit", &exit_if("has_tag(b)"))]), &[]);
    assert_eq!(mismatches(&fuses, &["click long", "wait 2", "click short", "wait 3"]), [Known::OverlappingTimers]);

    let chasm = r#"rooms: [(id: "hall", size: (12, 3, 4))], spawn_points: [(id: "in", position: (-5, 0, 0))],
        volumes: [(id: "chasm", position: (0, 1, 0), shape: Box(size: (1, 2, 6)), hooks: [(id: "fall", on: Enter, effects: [Teleport("in")])])],
        objects: [(id: "key", position: (-4, 1, 0), interactions: [(id: "take", on: Grab), (id: "toss", on: Throw)]),
            (id: "lock", position: (-5, 1, 1), interactions: [(id: "turn", on: Use, effects: [EndGame("end")])])]"#;
    assert_eq!(mismatches(&game("", chasm, &[]), &["grab key", "walk -2 0 0", "throw"]), [Known::DroppedAhead]);

    let duel = game("", "", &[r#"Minigame(id: "duel", min_players: 1)"#]);
    assert_eq!(mismatches(&duel, &["queue duel"]), [Known::QueuedByTheGame]);
}
