//! One Yarn script, played from start to end by a `Session` and by `yarnspinner`.
//!
//! The contenders take turns and each keeps its best round, so that a busy machine slows them alike.

use std::error::Error;
use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use throughline_document::{Progress, empty_project};
use throughline_interchange::{Edited, yarn};
use throughline_runtime::{Event, Input, Program, Session};
use yarnspinner::compiler::{Compiler, File};
use yarnspinner::runtime::{Dialogue, DialogueEvent, MemoryVariableStorage, OptionId, StringTableTextProvider};

const NODES: usize = 100;
const ROUNDS: usize = 7;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Each node has so many scenes: three lines, a command, a branch and three choices, one of which has a condition.
fn script(scenes: usize) -> Outcome<String> {
    let mut text = String::new();
    for node in 0..NODES {
        writeln!(text, "title: Node{node}\n---\n{}", if node == 0 { "<<declare $gold = 0>>" } else { "" })?;
        for scene in 0..scenes {
            writeln!(
                text,
                "Ida: This is scene {scene} of node {node}, and nothing much has happened yet.\n\
                 Bram: You have {{$gold}} coins, which is [b]not[/b] enough.\n\
                 The wind picks up.\n\
                 <<shake camera {scene}>>\n\
                 <<if $gold % 2 == 0>>\n    Ida: An even purse.\n<<else>>\n    Ida: An odd purse.\n<<endif>>\n\
                 -> Earn a coin\n    <<set $gold to $gold + 1>>\n    Bram: Well done.\n\
                 -> Spend three <<if $gold >= 3>>\n    <<set $gold to $gold - 3>>\n\
                 -> Wait\n    Ida: We wait."
            )?;
        }
        let onward = if node + 1 < NODES { format!("<<jump Node{}>>", node + 1) } else { String::new() };
        writeln!(text, "{onward}\n===")?;
    }
    Ok(text)
}

/// Goes round the choices, and takes the first in place of one that is disabled.
fn pick(turn: &mut usize, is_enabled: impl Fn(usize) -> bool) -> usize {
    *turn += 1;
    Some(*turn % 3).filter(|choice| is_enabled(*choice)).unwrap_or(0)
}

/// `show` gets each line, command and choice: its speaker, and its text.
fn play_ours(program: &Program, show: &mut dyn FnMut(Option<&str>, &str)) -> Outcome<usize> {
    let (mut session, mut input, mut turn, mut steps) = (Session::new(program, 0), Some(Input::talk("Node0")), 0, 0);
    while let Some(next) = input.take() {
        session.apply(next)?;
        for output in session.take_outputs() {
            input = Some(match &output.event {
                Event::Line { line, .. } => {
                    show(line.speaker.as_deref(), &line.text);
                    Input::next()
                }
                Event::Command { text, .. } => {
                    show(None, text);
                    Input::next()
                }
                Event::Choices { choices, .. } => {
                    choices.iter().for_each(|choice| show(None, &choice.line.text));
                    Input::choose(pick(&mut turn, |choice| choices[choice].enabled))
                }
                _ => continue,
            });
            steps += 1;
        }
    }
    Ok(steps)
}

fn play_peer(dialogue: &mut Dialogue, show: &mut dyn FnMut(Option<&str>, &str)) -> Outcome<usize> {
    dialogue.variable_storage_mut().set("$gold".into(), 0.0.into())?;
    dialogue.set_node("Node0")?;
    let (mut turn, mut steps) = (0, 0);
    loop {
        for event in dialogue.continue_()? {
            match event {
                DialogueEvent::Line(line) => show(None, &line.text),
                DialogueEvent::Command(command) => show(None, &command.raw),
                DialogueEvent::Options(options) => {
                    options.iter().for_each(|option| show(None, &option.line.text));
                    dialogue.set_selected_option(OptionId(pick(&mut turn, |choice| options[choice].is_available)))?;
                }
                DialogueEvent::DialogueComplete => return Ok(steps),
                _ => continue,
            }
            steps += 1;
        }
    }
}

fn race(scenes: usize) -> Outcome<()> {
    let (folder, source) = (tempfile::tempdir()?, script(scenes)?);
    let (path, mut draft) = (folder.path().join("script.yarn"), empty_project(folder.path()));
    std::fs::write(&path, &source)?;
    yarn::Import::read(&[path], &Progress::default())?.apply(&mut draft, Edited::Keep)?;
    let program = Program::compile(&draft)?;

    let compilation = Compiler::new().add_file(File { file_name: "script.yarn".into(), source }).compile()?;
    let mut texts = StringTableTextProvider::new();
    texts.extend_base_language(compilation.string_table.into_iter().map(|(id, it)| (id, it.text)));
    let mut peer = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
    peer.add_program(compilation.program.ok_or("the script did not compile")?);

    let mut play = |contender: usize, show: &mut dyn FnMut(Option<&str>, &str)| match contender {
        0 => play_ours(&program, show),
        _ => play_peer(&mut peer, show),
    };
    let (mut said, mut steps) = ([Vec::new(), Vec::new()], [0; 2]);
    for (contender, said) in said.iter_mut().enumerate() {
        steps[contender] =
            play(contender, &mut |speaker, text| said.push(speaker.map_or(text.into(), |it| format!("{it}: {text}"))))?;
    }
    assert!(said[0] == said[1] && steps[0] == steps[1] && steps[0] > NODES, "the two conversations differ");

    let mut best = [Duration::MAX; 2];
    for (_, contender) in (0..ROUNDS).flat_map(|round| [(round, 0), (round, 1)]) {
        let start = Instant::now();
        play(contender, &mut |speaker, text| _ = black_box((speaker, text)))?;
        best[contender] = start.elapsed().min(best[contender]);
    }
    let [ours, theirs] = best.map(|round| steps[0] as f64 / round.as_secs_f64());
    println!(
        "{scenes} scenes to a node, {} steps: throughline {ours:.0}/s, yarnspinner {theirs:.0}/s: {:.0}×",
        steps[0],
        ours / theirs
    );
    Ok(())
}

fn main() -> Outcome<()> {
    [1, 5].into_iter().try_for_each(race)
}
