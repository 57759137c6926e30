//! `throughline prove`

use std::cell::Cell;
use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use throughline_document::Document;
use throughline_interchange::{Output, book};
use throughline_prove::{
    Content, Ending, Limit, Playtests, Progress, Reach, Reductions, Report, Settings, Stuck, Verdict, chart, commands,
    is_a_proofs_own, is_a_tour, playtests, prove,
};
use throughline_schemas::content::Playtest;
use throughline_schemas::id;

use crate::exit::{Outcome, Stop, count, note, one_line, say, say_json};

const BETWEEN_UPDATES: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// Print the answer as one JSON object
    #[arg(long)]
    json: bool,
    /// How many states one search may have
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_states, value_parser = at_least_one)]
    max_states: usize,
    /// How many seconds the whole proof may take
    #[arg(long, value_name = "S", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// How many megabytes one search may take
    #[arg(long, value_name = "MB", default_value_t = Settings::default().max_memory >> 20, value_parser = at_least_one)]
    max_memory: usize,
    /// Write the way to get stuck or to an error, if there is one, to this file as a playtest
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write the winning play of a proven game to this file as a playtest
    #[arg(long, value_name = "FILE")]
    win: Option<PathBuf>,
    /// Draw what unlocks what, and write it to this file as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Write a few playtests that between them reach all content to this folder
    #[arg(long, value_name = "FOLDER")]
    playtests: Option<PathBuf>,
    /// How many players there are, in place of the fewest that the project and its minigames allow
    #[arg(long, value_name = "N")]
    players: Option<u32>,
    /// Let players leave the game, and others join it
    #[arg(long)]
    drop_in: bool,
    /// Fail too unless every quest and mission is proven, and all content can be reached
    #[arg(long)]
    strict: bool,
    /// Search every state, in every order
    #[arg(long)]
    unreduced: bool,
}

fn at_least_one(typed: &str) -> Result<usize, &'static str> {
    typed.parse().ok().filter(|number| *number > 0).ok_or("give a whole number from 1 up")
}

fn seconds(typed: &str) -> Result<Duration, &'static str> {
    typed.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok()).ok_or("give a number of seconds from 0 up")
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { max_states, time_limit, players, drop_in, .. } = arguments;
    let (document, analysis) = super::open_sound(&arguments.project)?;
    let allowed = analysis.program.compiled().players.clone().unwrap_or(1..=1);
    if *allowed.end() == 1 && (drop_in || players.is_some_and(|players| players != 1)) {
        return Err(Stop::call("the project is for one player: raise its `max_players`"));
    } else if players.is_some_and(|players| !allowed.contains(&players)) {
        return Err(Stop::call(format!("the project is for {} to {} players", allowed.start(), allowed.end())));
    }
    let reductions =
        if arguments.unreduced { Reductions { memory: true, ..Reductions::NONE } } else { Reductions::ALL };
    let settings = Settings {
        max_states,
        time_limit,
        max_memory: arguments.max_memory.saturating_mul(1 << 20),
        players,
        drop_in,
        reductions,
    };
    let report =
        showing_progress(|watch| prove(document.project(), &analysis.program, &analysis.worlds, &settings, watch));
    if arguments.json {
        say_json(&to_json(&report));
    } else {
        print(&report);
    }
    if let Some((file, playtest)) = arguments.trace.as_ref().zip(report.first_fault()) {
        write_playtest(&document, file, playtest)?;
    }
    match (&arguments.win, report.verdict.proven()) {
        (Some(file), Some(proven)) => write_playtest(&document, file, &proven.playtest)?,
        (Some(file), None) => note(format!("did not write {}, since the game is not proven", file.display())),
        (None, _) => {}
    }
    let (project, program, worlds) = (document.project(), &analysis.program, &analysis.worlds);
    if let Some(path) = &arguments.chart {
        let chart = showing_progress(|watch| chart(project, program, worlds, &settings, watch));
        let chart = chart.map_err(|limit| Stop::content(format!("there is no chart, since {limit}")))?;
        book::export_chart(Output { project, folder: document.folder(), path }, &chart).map_err(Stop::call)?;
        note(format!("wrote {}", path.display()));
    }
    if let Some(folder) = &arguments.playtests {
        write_tours(
            &document,
            folder,
            showing_progress(|watch| playtests(project, program, worlds, &settings, watch)),
        )?;
    }
    let parts = report.parts.iter().filter(|_| arguments.strict).map(|part| &part.verdict);
    let verdicts = Vec::from_iter([&report.verdict].into_iter().chain(parts));
    if verdicts.iter().any(|verdict| verdict.stuck().is_some()) {
        Err(Stop::content("a player can get stuck"))
    } else if arguments.strict && !report.unreachable.is_empty() {
        Err(Stop::content("some content cannot be reached"))
    } else if verdicts.iter().any(|it| matches!(it, Verdict::NotProven(_)))
        || (arguments.strict && !report.undecided.is_empty())
    {
        Err(Stop::budget("it is neither proven nor refuted"))
    } else {
        Ok(())
    }
}

/// Keeps one line of a terminal up to date.
fn showing_progress<T>(work: impl FnOnce(&dyn Fn(Progress) -> bool) -> T) -> T {
    let (is_watched, shown) = (std::io::stderr().is_terminal(), Cell::new(Instant::now()));
    let show = |text: &str| _ = write!(std::io::stderr(), "\r{text:60.60}\r");
    let report = work(&|Progress { doing, states }| {
        if is_watched && shown.get().elapsed() > BETWEEN_UPDATES {
            shown.set(Instant::now());
            show(&format!("{states} states, searching for {doing}"));
        }
        true
    });
    if is_watched {
        show("");
    }
    report
}

fn write_playtest(document: &Document, file: &Path, playtest: &Playtest) -> Outcome {
    let name = file.file_stem().and_then(|stem| id::from_text(&stem.to_string_lossy()));
    let playtest = Playtest { id: name.map_or(playtest.id.clone(), |it| it.as_str().into()), ..playtest.clone() };
    let output = Output { project: document.project(), folder: document.folder(), path: file };
    output.write_playtest(playtest, is_a_proofs_own).map_err(Stop::call)?;
    note(format!("wrote {}", file.display()));
    Ok(())
}

/// They take the place of the last ones, however many those were.
fn write_tours(document: &Document, folder: &Path, tours: Playtests) -> Outcome {
    let file = |number: usize| folder.join(format!("tour_{number}.ron"));
    std::fs::create_dir_all(folder)
        .map_err(|error| Stop::call(format!("cannot make {}: {error}", folder.display())))?;
    let output = |path| Output { project: document.project(), folder: document.folder(), path };
    let files = Vec::from_iter((1..=tours.playtests.len()).map(file));
    for (playtest, path) in tours.playtests.iter().zip(&files) {
        output(path).write_playtest(playtest.clone(), is_a_tour).map_err(Stop::call)?;
    }
    let spare = Vec::from_iter((files.len() + 1..).map(file).take_while(|path| path.exists()));
    spare.iter().try_for_each(|path| output(path).remove_playtest(is_a_tour)).map_err(Stop::call)?;
    note(format!("in {}, wrote {}", folder.display(), tours.summary()));
    tours.missed.iter().for_each(|it| note(format!("  missed: {} `{}` in {}", it.kind.noun(), it.name, it.site.file)));
    Ok(())
}

fn print(report: &Report) {
    let subject = if report.verdict.reason().is_none() { ": no player can get stuck" } else { "" };
    let advised = &mut HashSet::new();
    print_verdict(&report.verdict, subject, report.states, "", advised);
    if !report.endings.is_empty() {
        say("\nEndings:");
    }
    for ending in &report.endings {
        let loss = if ending.is_a_loss { ", a loss," } else { "" };
        say(format!("  `{}`{loss} {}", ending.content.name, one_line(&ending.to_string())));
    }
    if !report.parts.is_empty() {
        say("\nQuests and missions:");
    }
    for part in &report.parts {
        print_verdict(
            &part.verdict,
            &format!(" {} `{}`", part.content.kind.noun(), part.content.name),
            part.states,
            "  ",
            advised,
        );
    }
    for (heading, list) in
        [("No play reaches:", &report.unreachable), ("The search was cut short before it came to:", &report.undecided)]
    {
        if !list.is_empty() {
            say(format!("\n{heading}"));
            list.iter().for_each(|it| _ = say(format!("  {} `{}` in {}", it.kind.noun(), it.name, it.site.file)));
        }
    }
    if !report.assumptions.is_empty() {
        say("\nAssuming:");
    }
    report.assumptions.iter().for_each(|assumption| _ = say(format!("  {assumption}")));
}

/// Advice that is in `advised` is not given again.
fn print_verdict(verdict: &Verdict, subject: &str, states: usize, indent: &str, advised: &mut HashSet<String>) {
    let reason = verdict.reason().map(|reason| format!(": {}", one_line(&reason))).unwrap_or_default();
    let how = match (states, verdict) {
        (0, Verdict::NotProven(_)) => String::new(),
        (0, Verdict::Stuck(stuck)) if stuck.trace().next().is_none() && stuck.cause.is_none() => String::new(),
        (0, _) => " (by what unlocks what)".into(),
        _ => format!(" ({})", count(states, "state")),
    };
    say(format!("{indent}{}{subject}{reason}{how}", verdict.word()));
    let details = match verdict {
        Verdict::Proven(proven) => proven.leans.iter().map(|lean| format!("only if {}", lean.condition)).collect(),
        Verdict::Stuck(stuck) => Vec::from_iter(stuck.cause.clone()),
        Verdict::NotProven(doubt) => {
            let flag = match doubt.limit {
                Limit::States => Some("--max-states"),
                Limit::Time => Some("--time-limit"),
                Limit::Memory => Some("--max-memory"),
                _ => None,
            };
            let raise = flag.map(|flag| format!("a higher `{flag}` may settle it"));
            let advice = doubt.suspects.iter().map(ToString::to_string).chain(raise);
            let advice = advice.filter(|it| advised.insert(it.clone()));
            advice.chain(doubt.settled.iter().map(|it| format!("settled: {it}"))).collect()
        }
    };
    details.iter().for_each(|detail| _ = say(format!("{indent}  {}", one_line(detail))));
    for (line, number) in
        verdict.playtest().filter(|_| verdict.proven().is_none()).into_iter().flat_map(commands).zip(1..)
    {
        say(format!("{indent}{number:4}. {line}"));
    }
}

fn to_json(report: &Report) -> Value {
    let content = |it: &Content| json!({"kind": it.kind.noun(), "id": it.name, "file": it.site.file});
    let parts = report.parts.iter().map(|part| with(content(&part.content), verdict_json(&part.verdict, part.states)));
    let endings = report.endings.iter().map(|ending| with(content(&ending.content), ending_json(ending)));
    let rest = json!({
        "endings": Vec::from_iter(endings),
        "assumptions": report.assumptions,
        "parts": Vec::from_iter(parts),
        "unreachable": Vec::from_iter(report.unreachable.iter().map(content)),
        "undecided": Vec::from_iter(report.undecided.iter().map(content)),
    });
    with(verdict_json(&report.verdict, report.states), rest)
}

fn play_json(playtest: &Playtest) -> Value {
    json!({"seed": playtest.seed, "paced": playtest.paced, "commands": Vec::from_iter(commands(playtest))})
}

fn ending_json(ending: &Ending) -> Value {
    let (reachable, play) = match &ending.reach {
        Reach::Reached(playtest) => (Some(true), Some(play_json(playtest))),
        Reach::Unreachable => (Some(false), None),
        Reach::Undecided => (None, None),
    };
    let lost_by = ending.lost_by.as_ref().map(|it| with(json!({"step": it.fatal_step}), play_json(&it.playtest)));
    json!({"loss": ending.is_a_loss, "reachable": reachable, "play": play, "lost_by": lost_by})
}

fn verdict_json(verdict: &Verdict, states: usize) -> Value {
    let trace = Vec::from_iter(verdict.stuck().into_iter().flat_map(Stuck::trace));
    let common = json!({"verdict": verdict.word().replace(' ', "_"), "states": states, "trace": trace, "reason": verdict.reason()});
    let own = match verdict {
        Verdict::Proven(proven) => {
            let leans = proven
                .leans
                .iter()
                .map(|it| json!({"condition": it.condition, "file": it.site.as_ref().map(|site| &site.file)}));
            json!({"only_if": Vec::from_iter(leans), "play": play_json(&proven.playtest)})
        }
        Verdict::Stuck(stuck) => {
            json!({"seed": stuck.playtest.seed, "paced": stuck.playtest.paced, "shortest": stuck.is_shortest, "cause": stuck.cause})
        }
        Verdict::NotProven(doubt) => {
            let suspects =
                doubt.suspects.iter().map(|it| json!({"name": it.name, "values": it.values, "advice": it.advice}));
            json!({"suspects": Vec::from_iter(suspects), "settled": doubt.settled, "play": doubt.playtest.as_ref().map(play_json)})
        }
    };
    with(common, own)
}

fn with(mut object: Value, more: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (object.as_object_mut(), more) {
        fields.extend(more);
    }
    object
}
