//! The `throughline` command: the editor, and the tools that need no window.

mod commands;
mod exit;
mod mend;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    check, eval, explain, export, fmt, import, new, plan, play, prove, render, strings, test, voice,
};
use crate::exit::Outcome;

/// Reading and checking a project is mostly small allocations, which this makes on several threads at less cost.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Author, validate and play a game's events, quests and triggers.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = exit::HELP)]
struct Arguments {
    /// The project to open in the editor. Without one, the editor opens on its welcome screen
    project: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a new project: a room and a spawn point, or a sample
    New(new::Arguments),
    /// Validate a project
    Check(check::Arguments),
    /// Say why a rule exists, and how to satisfy it
    Explain(explain::Arguments),
    /// Rewrite a project's files in the editor's own layout
    Fmt(fmt::Arguments),
    /// Run playtests, and report what content they covered
    Test(test::Arguments),
    /// Play in the terminal, or as a pipe for another program
    Play(play::Arguments),
    /// Print the value of each of a timeline's tracks at some times
    Eval(eval::Arguments),
    /// Print an agent's cheapest plan, or why it has none
    Plan(plan::Arguments),
    /// Search for soft-locks: prove that no player can get stuck, or show how one does
    Prove(prove::Arguments),
    /// Draw a level, or moments of a timeline in it, as PNG files
    Render(render::Arguments),
    /// Bring other tools' files into a project
    #[command(subcommand)]
    Import(import::Source),
    /// Write a project for a game to load, or for people to read
    #[command(subcommand)]
    Export(export::Kind),
    /// Send text to translators, and take it back
    #[command(subcommand)]
    Strings(strings::Direction),
    /// Send a script to actors, and take their recordings back
    #[command(subcommand)]
    Voice(voice::Direction),
    /// Print a script that makes a shell complete these commands
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let Arguments { project, command } = Arguments::parse();
    exit::conclude(match command {
        Some(Command::New(arguments)) => new::run(arguments),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Explain(arguments)) => explain::run(arguments),
        Some(Command::Fmt(arguments)) => fmt::run(arguments),
        Some(Command::Test(arguments)) => test::run(arguments),
        Some(Command::Play(arguments)) => play::run(arguments),
        Some(Command::Eval(arguments)) => eval::run(arguments),
        Some(Command::Plan(arguments)) => plan::run(arguments),
        Some(Command::Prove(arguments)) => prove::run(arguments),
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Import(source)) => import::run(source),
        Some(Command::Strings(direction)) => strings::run(direction),
        Some(Command::Voice(direction)) => voice::run(direction),
        Some(Command::Export(kind)) => export::run(kind),
        Some(Command::Completions { shell }) => print_completions(shell),
        None => open_editor(project),
    })
}

fn print_completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "throughline", &mut script);
    exit::write_line(String::from_utf8_lossy(&script));
    Ok(())
}

#[cfg(feature = "window")]
fn open_editor(project: Option<PathBuf>) -> Outcome {
    if let Some(missing) = project.as_ref().filter(|path| !path.exists()) {
        return Err(exit::Stop::call(format!(
            "`{}` is neither a project nor a command: see --help",
            missing.display()
        )));
    }
    throughline_ui::run(project).map_err(|error| exit::Stop::call(format!("cannot open a window: {error}")))
}

#[cfg(not(feature = "window"))]
fn open_editor(_: Option<PathBuf>) -> Outcome {
    Err(exit::Stop::call("this build has no window: see --help for its commands"))
}
