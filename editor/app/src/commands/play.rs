//! `throughline play`

use std::io::{BufRead, IsTerminal, Write};
use std::path::PathBuf;

use serde_json::json;
use throughline_runtime::{Carried, Event, JournalQuest, Oracle, Output, Program, Question, Value};
use throughline_schemas::command::{Command, VERBS};
use throughline_schemas::text;
use throughline_stage::{Stage, stand_in, value_from_json};

use crate::exit::{Outcome, Stop, say, say_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// Print each output as one JSON object on a line
    #[arg(long)]
    json: bool,
    /// Decides every roll of chance
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// The translation to play in, such as fr
    #[arg(long, value_name = "L")]
    language: Option<String>,
    /// The level to start in, in place of the project's start level
    #[arg(long, value_name = "L")]
    level: Option<String>,
    /// Wait at each line for `next`, even at those that the game begins with
    #[arg(long)]
    paced: bool,
}

pub fn run(Arguments { project, json, seed, language, level, paced }: Arguments) -> Outcome {
    let (_, mut analysis) = super::open_sound(&project)?;
    if let Some(level) = level {
        let (_, level) = super::level(&analysis.project, &level)?;
        analysis = analysis.of_edited(analysis.project.starting_in(&level.id))();
    }
    let (project, program) =
        match language.map(|it| analysis.project.translation(&it)).transpose().map_err(Stop::call)?.flatten() {
            Some(translation) => analysis.translated(translation),
            None => (analysis.project.clone(), analysis.program.clone()),
        };
    let (mut stage, mut console) =
        (Stage::new(&project, &program, &analysis.worlds, seed).paced(paced), Console::new(json, &program));
    stage.open(&mut console).map_err(Stop::content)?;
    // A program gets what happened at the start along with its first command's outputs.
    if !json {
        console.show(&stage.take_outputs());
    }

    while let Some(line) = console.read_line() {
        let result = match Command::parse(&line) {
            _ if line.trim().is_empty() => Ok(()),
            Ok(Command::Help) => {
                console.help();
                Ok(())
            }
            Ok(Command::Where) => stage.location().map(|(level, feet)| console.location(level, feet.into())),
            Ok(Command::Journal) => stage.player().map(|player| console.journal(&stage.session().journal(player))),
            Ok(Command::Inventory) => {
                stage.player().map(|player| console.inventory(&stage.session().inventory(player)))
            }
            command => command.and_then(|command| stage.perform(&command, &mut console)),
        };
        let shown =
            console.show(&stage.take_outputs()) && result.map_or_else(|message| console.error(&message), |()| true);
        if !shown || (json && !say_json(&json!({"event": "ready"}))) {
            break;
        }
    }
    Ok(())
}

/// The person or the program at the other end. Printing returns whether they are still there.
struct Console {
    json: bool,
    program: Program,
    lines: Box<dyn Iterator<Item = String>>,
}

/// Standard input is decoded as a file is, but each line is given as soon as it is there.
fn input_lines() -> impl Iterator<Item = String> {
    let (mut decoder, mut text, mut has_ended) = (text::decoder(), String::new(), false);
    std::iter::from_fn(move || {
        while !text.contains('\n') && !has_ended {
            let mut input = std::io::stdin().lock();
            let bytes = input.fill_buf().ok()?;
            has_ended = bytes.is_empty();
            text.reserve(decoder.max_utf8_buffer_length(bytes.len())?);
            let (_, read, _) = decoder.decode_to_string(bytes, &mut text, has_ended);
            input.consume(read);
        }
        let line = text.split_inclusive('\n').next()?.len();
        Some(text.drain(..line).collect())
    })
}

impl Console {
    fn new(json: bool, program: &Program) -> Self {
        Self { json, program: program.clone(), lines: Box::new(input_lines()) }
    }

    fn read_line(&mut self) -> Option<String> {
        if !self.json && std::io::stdin().is_terminal() {
            write!(std::io::stderr(), "> ").ok()?;
        }
        self.lines.next()
    }

    fn show(&self, outputs: &[Output]) -> bool {
        let show = |output: &Output| match &output.event {
            _ if self.json => say_json(output),
            Event::Choices { choices, .. } => {
                choices.iter().zip(1..).all(|(choice, number)| say(format!("{:9}[{number}] {choice}", "")))
            }
            event => say(format!("{:7.2}  {event}", output.time)),
        };
        outputs.iter().all(show)
    }

    fn error(&self, message: &str) -> bool {
        if self.json {
            say_json(&json!({"event": "error", "message": message}))
        } else {
            say(format!("error: {message}"))
        }
    }

    fn location(&self, level: &str, feet: [f32; 3]) {
        // Widening would add digits that mean nothing.
        let [x, y, z] = feet.map(|part| (f64::from(part) * 1e4).round() / 1e4 + 0.0);
        let _ = if self.json {
            say_json(&json!({"event": "where", "level": level, "position": [x, y, z]}))
        } else {
            say(format!("in {level}, at {x} {y} {z}"))
        };
    }

    fn journal(&self, quests: &[JournalQuest]) {
        if self.json {
            say_json(&json!({"event": "quests", "quests": quests}));
            return;
        }
        for quest in quests {
            let time_left = quest.time_left.map(|left| format!(", {left} left")).unwrap_or_default();
            say(format!(
                "{} ({}{time_left})",
                if quest.title.is_empty() { quest.id } else { quest.title },
                quest.status
            ));
            for text in [quest.description]
                .into_iter()
                .chain(quest.entries.iter().map(|entry| entry.text))
                .filter(|it| !it.is_empty())
            {
                say(format!("  {text}"));
            }
            for task in &quest.counters {
                say(format!(
                    "  {}/{} {}",
                    task.count,
                    task.needed,
                    if task.text.is_empty() { task.id } else { task.text }
                ));
            }
        }
        if quests.is_empty() {
            say("no quests yet");
        }
    }

    fn inventory(&self, items: &[Carried]) {
        let named = |it: &Carried| format!("{} {}", it.count, if it.name.is_empty() { it.item } else { it.name });
        let _ = match items {
            _ if self.json => say_json(&json!({"event": "inventory", "items": items})),
            [] => say("nothing is carried"),
            _ => say(Vec::from_iter(items.iter().map(named)).join(", ")),
        };
    }

    fn help(&self) {
        let usages = Vec::from_iter(VERBS.iter().map(|(verb, takes, does)| (format!("{verb} {takes}"), does)));
        let width = usages.iter().map(|(usage, _)| usage.chars().count()).max().unwrap_or(0);
        let lines = usages.iter().map(|(usage, does)| format!("{usage:width$}  {does}"));
        let text = lines.collect::<Vec<_>>().join("\n");
        let _ = if self.json { say_json(&json!({"event": "help", "text": text})) } else { say(text) };
    }
}

impl Oracle for Console {
    fn answer(&mut self, question: Question<'_>) -> Option<Value> {
        let Question::Function { name, arguments, .. } = question else { return None };
        if let Some(answer) = stand_in(self.program.compiled(), name) {
            return Some(answer);
        }
        if self.json {
            say_json(&json!({"event": "ask", "function": name, "args": arguments}));
        } else {
            let arguments: Vec<_> = arguments.iter().map(Value::to_string).collect();
            say(format!("the game is asked {name}({}): reply with `answer JSON`", arguments.join(", ")));
        }
        match Command::parse(&self.read_line()?) {
            Ok(Command::Answer(json)) => value_from_json(json),
            _ => None,
        }
    }
}
