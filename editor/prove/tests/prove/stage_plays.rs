//! The stage is the truth: random plays on it stay within the states that a proof explores.

use std::collections::BTreeMap;

use fastrand::Rng;
use throughline_prove::{Explored, Likeness, Settings, explore};
use throughline_runtime::{Event, Oracle, Output, Program, Question, Value};
use throughline_schemas::Project;
use throughline_schemas::command::Command;
use throughline_schemas::content::{Declarations, Dialogue};
use throughline_stage::Stage;
use throughline_world::Worlds;

use crate::random::{self, Coverage};

const PLAYS: usize = 2;
const COMMANDS: usize = 20;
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

/// The game's functions, which answer at random.
struct Coin(Rng);

impl Oracle for Coin {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        if matches!(question, Question::Function { .. }) { Some(self.0.bool().into()) } else { None }
    }
}

/// The stage as it settled after a command.
#[derive(Clone)]
struct Moment {
    stage: Stage,
    log: Vec<Output>,
    commands: Vec<String>,
    had_overlapping_timers: bool,
}

impl Moment {
    /// A command that is refused changes nothing.
    fn perform(&mut self, line: &str, coin: &mut Coin) -> bool {
        let is_done = self.stage.perform(&Command::parse(line).unwrap(), coin).is_ok();
        let (session, before) = (self.stage.session(), self.had_overlapping_timers);
        self.had_overlapping_timers = before || session.logic().count_deadlines(session.program().compiled()) > 1;
        is_done
    }

    /// Goes step by step, to see each timer, until the player has arrived and nothing more follows at once.
    fn play(&mut self, line: &str, coin: &mut Coin) {
        let mut steps = 0;
        if let Some(seconds) = line.strip_prefix("wait ") {
            steps = (seconds.parse::<f64>().unwrap() / 0.02) as usize;
        } else if !self.perform(&format!("start {line}"), coin) {
            return;
        }
        self.commands.push(line.into());
        loop {
            let outputs = self.stage.take_outputs();
            let is_walking = self.stage.is_on_errand(self.stage.current().unwrap());
            let is_sent = outputs.iter().any(|it| matches!(it.event, Event::Teleport { .. }));
            self.log.extend(outputs);
            if steps == 0 && !is_walking && !is_sent {
                return;
            }
            steps = steps.saturating_sub(1);
            self.perform("wait 0.02", coin);
        }
    }

    fn excuse(&self, explored: &Explored, likeness: Likeness) -> Option<Known> {
        if likeness == Likeness::ObjectsLieElsewhere
            && self.log.iter().any(|it| matches!(it.event, Event::Released { returned: false, .. }))
        {
            Some(Known::DroppedAhead)
        } else if explored.has_matches() && self.commands.iter().any(|it| it.starts_with("queue")) {
            Some(Known::QueuedByTheGame)
        } else if explored.has_timers() && self.had_overlapping_timers {
            Some(Known::OverlappingTimers)
        } else {
            None
        }
    }
}

/// What players can try in a project, and what it lets the game do. One that is listed twice comes up twice as often.
fn commands(project: &Project, players: u32) -> Vec<String> {
    let (_, level) = project.start_level().unwrap();
    let mut lines = Vec::from(["wait 0.3", "wait 1", "wait 3"].map(String::from));
    for object in &level.objects {
        for interaction in &object.interactions {
            match format!("{:?}", interaction.on).to_lowercase().as_str() {
                "throw" => lines.push("throw".into()),
                "grab" => {
                    lines.extend([format!("grab {}", object.id), format!("grab {}", object.id), "release".into()])
                }
                verb => lines.push(format!("{verb} {}", object.id)),
            }
        }
        if object.surface.is_some() {
            lines.extend(["paint", "erase"].map(|verb| format!("{verb} {}", object.id)));
        }
        for file in object.terminal.iter().flat_map(|it| &it.files) {
            lines.push(format!("open {} {}", object.id, file.id));
        }
    }
    lines.extend(level.volumes.iter().map(|it| format!("goto {}", it.id)));
    lines.extend(level.rooms.iter().map(|it| format!("goto {}", it.id)));
    let has = |id: &str| project.assets.values().any(|it| it.reflect().identity().is_some_and(|(_, own)| own == id));
    let by_asset: [(&str, &[&str]); 4] = [
        ("jobs", &["click lock", "use lock"]),
        ("talk", &["choose 1", "choose 2"]),
        ("case", &["connect e f", "disconnect e f"]),
        ("duel", &["click desk", "click desk", "vote yard", "hit 2", "queue duel"]),
    ];
    for (_, own) in by_asset.into_iter().filter(|(id, _)| has(id)) {
        lines.extend(own.iter().map(|it| it.to_string()));
    }
    if level.templates.iter().any(|it| &*it.id == "gem") {
        lines.push("goto glint".into());
    }
    for (_, dialogue) in project.all::<Dialogue>() {
        lines.extend(dialogue.sections.iter().filter(|it| it.entry).map(|it| format!("talk {}", it.id)));
    }
    for (_, declarations) in project.all::<Declarations>() {
        for variable in declarations.variables.iter().filter(|it| it.set_by_game) {
            lines.extend([true, false].map(|value| format!("set {} {value}", variable.id)));
        }
    }
    if players > 1 {
        lines.extend(["as 1", "as 2"].map(String::from));
    }
    lines
}

fn random_play(project: &Project, program: &Program, worlds: &Worlds, players: u32, random: &mut Rng) -> Vec<Moment> {
    let (lines, coin) = (commands(project, players), &mut Coin(random.fork()));
    let mut stage = Stage::new(project, program, worlds, random.u64(..));
    stage.open(coin).unwrap();
    let mut now = Moment { stage, log: Vec::new(), commands: Vec::new(), had_overlapping_timers: false };
    now.play(if players > 1 { "join" } else { "wait 0" }, coin);
    let mut moments = vec![now.clone()];
    for _ in 0..COMMANDS {
        let line = random.choice(&lines).unwrap();
        // Proofs assume that the game starts no conversation over another.
        let interrupts = line.starts_with("talk") && now.stage.session().logic().conversations().next().is_some();
        // What follows a `queue` may be excused, so that comes late.
        let is_early = line.starts_with("queue") && moments.len() < COMMANDS * 3 / 4;
        if !interrupts && !is_early {
            now.play(line, coin);
            moments.push(now.clone());
        }
    }
    moments
}

#[test]
fn random_plays_on_the_stage_stay_within_the_states_that_are_explored() {
    let cases = random::cases(random::PROJECTS);
    let (mut coverage, mut matched, mut known) = (Coverage::of_nothing(), 0, BTreeMap::<Known, usize>::new());
    let mut faults = Vec::new();
    for seed in 0..cases {
        let (files, project) = random::project(seed);
        let (program, worlds) = (Program::compile(&project).unwrap(), Worlds::default());
        let (players, random) = (1 + u32::from(seed % 5 == 0), &mut Rng::with_seed(seed));
        let plays = [(); PLAYS].map(|()| random_play(&project, &program, &worlds, players, random));
        let settings = Settings { max_states: MOST_STATES, players: Some(players), ..Settings::default() };
        explore(&project, &program, &worlds, &settings, &mut |explored| {
            coverage.add(&project);
            for play in &plays {
                for moment in play {
                    let likeness = explored.likeness(&moment.stage, &moment.log);
                    if likeness == Likeness::Same {
                        matched += 1;
                    } else if let Some(excuse) = moment.excuse(explored, likeness) {
                        *known.entry(excuse).or_default() += 1;
                    } else {
                        let (subject, commands) = (&explored.subject, moment.commands.join("; "));
                        faults.push(format!("seed {seed}, {subject}: {likeness:?} after {commands}\n{files}"));
                        break;
                    }
                }
            }
        });
    }
    let excused: usize = known.values().sum();
    println!("{matched} states matched; known: {known:?}; never explored in full: {:?}", coverage.missing);
    assert!(faults.is_empty(), "{} plays left the model:\n{}", faults.len(), faults.join("\n\n"));
    // The cases must not be so large, or so often excused, that little is compared.
    assert!(matched >= 30 * cases as usize && excused * 20 <= matched);
    assert!(cases < random::PROJECTS || coverage.missing.is_empty());
}
