//! Verdicts agree with a search that knows nothing of the prover, and tries commands on the stage.

use std::collections::HashMap;

use throughline_prove::{Settings, Verdict};
use throughline_runtime::{Oracle, Program, Question, Time, Value};
use throughline_schemas::command::Command;
use throughline_stage::Stage;
use throughline_world::Worlds;

use crate::proof_with;
use crate::random::{self, ROOM};

const MOST_STATES: usize = 1_500;
const MOST_TIMERS: usize = 3;
/// Whatever takes time is made to last a multiple of this, in microseconds.
const BEAT: i64 = 500_000;

/// Each bit is how one roll comes out.
struct Dice {
    bits: u8,
    rolled: u32,
}

impl Oracle for Dice {
    fn answer(&mut self, _: Question<'_>) -> Option<Value> {
        self.rolled += 1;
        Some(Value::Int(1 + i64::from(self.bits >> ((self.rolled - 1) % 8) & 1)))
    }
}

fn perform(stage: &mut Stage, line: &str, dice: &mut Dice) -> bool {
    let is_taken = stage.perform(&Command::parse(line).unwrap(), dice).is_ok();
    stage.take_outputs();
    is_taken
}

/// What can be done on the spot, and the walks.
fn commands(stage: &Stage) -> Vec<String> {
    let (session, feet) = (stage.session(), stage.players().next().unwrap().1);
    let mut lines = Vec::from(["wait 0.5", "next", "choose 1", "choose 2", "release", "grab key"].map(String::from));
    // The pad is in the first room or in the second.
    lines.extend((feet.x < 1.5 * ROOM).then(|| "goto pad".into()));
    lines.extend((0..3u8).map(|room| format!("walk {} 0 0", ROOM * f32::from(room))));
    for (verb, id) in
        [("click", "button_0"), ("click", "button_1"), ("click", "button_2"), ("click", "exit"), ("use", "exit")]
    {
        let is_near = (session.world_position(id).unwrap()[0] - feet.x).abs() < ROOM / 2.0;
        lines.extend(is_near.then(|| format!("{verb} {id}")));
    }
    lines
}

fn successors(stage: &Stage, line: &str) -> Vec<Stage> {
    let (mut found, mut rolls) = (Vec::new(), 0);
    while found.len() < 1 << rolls.min(3) {
        let (mut next, dice) = (stage.clone(), &mut Dice { bits: found.len() as u8, rolled: 0 });
        perform(&mut next, line, dice);
        let late = next.session().now().micros() % BEAT;
        if late > 0 {
            next.advance(Time::from_micros(BEAT - late), dice).unwrap();
        }
        rolls = rolls.max(dice.rolled);
        found.push(next);
    }
    found
}

/// Where things are counts to half a metre.
fn key(stage: &Stage) -> (Vec<u8>, Vec<i32>, usize) {
    let (session, feet) = (stage.session(), stage.players().next().unwrap().1);
    let lying = session.world_position("key").filter(|_| session.held(stage.current().unwrap()).is_none());
    let places = [feet.x, feet.z, lying.map_or(-9.0, |it| it[0])].map(|it| (it * 2.0).round() as i32);
    (session.logic().key(session.program().compiled()), places.into(), stage.teleports().count())
}

fn ending(stage: &Stage) -> Option<String> {
    Some(stage.session().program().compiled().id(stage.session().logic().ending()?).to_string())
}

/// Every state that can follow from the first.
struct Plays {
    stages: Vec<Stage>,
    /// For each, the states that lead to it, and by what.
    sources: Vec<Vec<(usize, String)>>,
    /// Those that were not gone on from.
    open: Vec<usize>,
}

impl Plays {
    fn from(first: Stage) -> Self {
        let mut numbers = HashMap::from([(key(&first), 0)]);
        let (mut plays, mut number) = (Self { stages: vec![first], sources: vec![Vec::new()], open: Vec::new() }, 0);
        while let Some(stage) = plays.stages.get(number).cloned() {
            let timers = stage.session().logic().countdowns(stage.session().program().compiled()).len();
            if ending(&stage).is_none() && (timers > MOST_TIMERS || plays.stages.len() > MOST_STATES) {
                plays.open.push(number);
            } else if ending(&stage).is_none() {
                for line in commands(&stage) {
                    for next in successors(&stage, &line) {
                        let to = *numbers.entry(key(&next)).or_insert(plays.stages.len());
                        if to == plays.stages.len() {
                            plays.stages.push(next);
                            plays.sources.push(Vec::new());
                        }
                        plays.sources[to].push((number, line.clone()));
                    }
                }
            }
            number += 1;
        }
        plays
    }

    fn wins(&self) -> Vec<usize> {
        (0..self.stages.len()).filter(|it| ending(&self.stages[*it]).as_deref() == Some("won")).collect()
    }

    /// A state from which the game can neither be won, nor ends by itself.
    fn dead_end(&self) -> Option<usize> {
        let (mut open, mut is_alive) = ([self.wins(), self.open.clone()].concat(), vec![false; self.stages.len()]);
        while let Some(number) = open.pop() {
            if !std::mem::replace(&mut is_alive[number], true) {
                open.extend(self.sources[number].iter().map(|(source, _)| source));
            }
        }
        let ends_by_itself = |number: usize| {
            let mut stage = self.stages[number].clone();
            for line in ["next", "wait 10"] {
                perform(&mut stage, line, &mut Dice { bits: 0, rolled: 0 });
            }
            ending(&stage).is_some()
        };
        (0..self.stages.len()).find(|&number| !is_alive[number] && (number == 0 || !ends_by_itself(number)))
    }

    fn way_to(&self, number: usize) -> Vec<&str> {
        let mut way = Vec::from_iter(std::iter::successors(
            self.sources[number].first().filter(|_| number > 0),
            |(source, _)| self.sources[*source].first().filter(|_| *source > 0),
        ));
        way.reverse();
        way.into_iter().map(|(_, line)| &**line).collect()
    }
}

/// `THROUGHLINE_CASES=5000` tries more.
#[test]
fn verdicts_on_tiny_projects_agree_with_every_play_on_the_stage() {
    let (seeds, mut faults) = (random::seeds(200), Vec::new());
    let cases = seeds.end - seeds.start;
    let (mut proven, mut stuck, mut stuck_later, mut not_proven, mut whole) = (0, 0, 0, 0, 0);
    for seed in seeds {
        let (files, project) = random::tiny(seed);
        let settings = Settings { max_states: 20_000, ..Settings::default() };
        let (verdict, dice) = (proof_with(&project, &settings).verdict, &mut Dice { bits: 0, rolled: 0 });
        let mut stage = Stage::new(&project, &Program::compile(&project).unwrap(), &Worlds::default(), 0);
        stage.open(dice).unwrap();
        for line in verdict.stuck().into_iter().flat_map(|stuck| stuck.trace()) {
            assert!(stage.perform(&Command::parse(line).unwrap(), &mut ()).is_ok(), "seed {seed}");
        }
        perform(&mut stage, "pace on", dice);
        if let Verdict::NotProven(doubt) = &verdict {
            println!("seed {seed}: {}", doubt.limit);
            not_proven += 1;
            continue;
        }
        let plays = Plays::from(stage);
        whole += u64::from(plays.open.is_empty());
        let against = match verdict.stuck() {
            None => {
                proven += 1;
                plays.dead_end()
            }
            Some(found) => {
                stuck += 1;
                stuck_later += u64::from(found.fatal_step.is_some());
                plays.wins().first().copied()
            }
        };
        faults.extend(against.map(|it| format!("seed {seed}: {verdict}, but see {:?}\n{files}", plays.way_to(it))));
    }
    println!(
        "{proven} proven, {stuck} stuck ({stuck_later} after some step), {not_proven} not proven; {whole} played in full"
    );
    assert!(faults.is_empty(), "{} verdicts are wrong:\n{}", faults.len(), faults.join("\n\n"));
    // The cases must not be so trivial, so large or so doubtful that little is compared.
    assert!(proven * 6 >= cases && stuck_later * 6 >= cases && not_proven * 20 <= cases && whole * 2 >= cases);
}
