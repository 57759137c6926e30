//! Plays a project on the stage, by random commands or by given ones, and keeps each state that it settles in.

use fastrand::Rng;
use throughline_runtime::{Event, Oracle, Output, Program, Question, Value};
use throughline_schemas::Project;
use throughline_schemas::command::Command;
use throughline_schemas::content::{Declarations, Dialogue, Minigame};
use throughline_stage::Stage;
use throughline_world::Worlds;

const COMMANDS: usize = 20;
/// The stage's own step, in seconds.
const STEP: f64 = 0.02;
/// A pad that teleports onto itself never lets the stage settle.
const MOST_STEPS: usize = 1_000;

/// The game's functions, which answer at random.
struct Coin(Rng);

impl Oracle for Coin {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        if matches!(question, Question::Function { .. }) { Some(self.0.bool().into()) } else { None }
    }
}

/// The stage after a command, and how it came there.
#[derive(Clone)]
pub struct Moment {
    pub stage: Stage,
    pub log: Vec<Output>,
    pub commands: Vec<String>,
}

pub struct Play {
    now: Moment,
    coin: Coin,
    pub settled: Vec<Moment>,
}

impl Play {
    pub fn open(project: &Project, program: &Program, worlds: &Worlds, players: u32, seed: u64) -> Self {
        let (mut stage, mut coin) = (Stage::new(project, program, worlds, seed), Coin(Rng::with_seed(seed)));
        stage.open(&mut coin).unwrap();
        let now = Moment { stage, log: Vec::new(), commands: Vec::new() };
        let mut play = Self { now, coin, settled: Vec::new() };
        play.command(if players > 1 { "join" } else { "wait 0" });
        play
    }

    pub fn at_random(project: &Project, program: &Program, worlds: &Worlds, players: u32, random: &mut Rng) -> Self {
        let (mut play, lines) =
            (Self::open(project, program, worlds, players, random.u64(..)), commands(project, players));
        if random.bool() {
            play.command("pace on");
        }
        for _ in 0..COMMANDS {
            let line = random.choice(&lines).unwrap();
            // Proofs assume that the game starts no conversation over another.
            let is_talking = play.now.stage.session().logic().conversations().next().is_some();
            let interrupts = is_talking && line.starts_with("talk");

            // Proofs assume that only a player ends a conversation, where it is closable.
            let rules = play.now.stage.session().conversation_rules(play.now.stage.current());
            let breaks_off = line == "end_talk" && rules.is_none_or(|rules| !rules.closable);
            if !interrupts && !breaks_off {
                play.command(line);
            }
        }
        play
    }

    /// Goes step by step, to see each timer, until the player has arrived and no teleport is still to come.
    pub fn command(&mut self, line: &str) {
        let mut steps_to_wait = 0;
        if let Some(seconds) = line.strip_prefix("wait ") {
            steps_to_wait = (seconds.parse::<f64>().unwrap() / STEP).round() as usize;
        } else if !self.perform(&if line == "pace on" { line.into() } else { format!("start {line}") }) {
            return;
        }
        self.now.commands.push(line.into());
        for step in 0..MOST_STEPS {
            let outputs = self.now.stage.take_outputs();
            let is_walking = self.now.stage.is_on_errand(self.now.stage.current().unwrap());
            let is_sent = outputs.iter().any(|it| matches!(it.event, Event::Teleport { .. }));
            self.now.log.extend(outputs);
            if step >= steps_to_wait && !is_walking && !is_sent {
                self.settled.push(self.now.clone());
                return;
            }
            self.perform(&format!("wait {STEP}"));
        }
    }

    /// Returns whether the stage took the command.
    fn perform(&mut self, line: &str) -> bool {
        self.now.stage.perform(&Command::parse(line).unwrap(), &mut self.coin).is_ok()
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
    let by_asset: [(&str, &[&str]); 6] = [
        ("jobs", &["click lock", "use lock"]),
        ("talk", &["choose 1", "choose 2", "next", "next"]),
        ("parley", &["choose 1", "choose 2", "next", "end_talk"]),
        ("favour", &["abandon favour"]),
        ("case", &["connect e f", "disconnect e f"]),
        ("duel", &["click desk", "click desk", "vote yard", "hit 2"]),
    ];
    for (_, own) in by_asset.into_iter().filter(|(id, _)| has(id)) {
        lines.extend(own.iter().map(|it| it.to_string()));
    }
    lines.extend(
        project.all::<Minigame>().filter(|(_, it)| it.queued_by_game).map(|(_, it)| format!("queue {}", it.id)),
    );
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
