//! `check` on the large project, against RON alone, against the same at ten times the size, and with problems in it.
//! Also on instances of a prefab, against their parts.

#[path = "../generators/large_project/content.rs"]
mod large_project;

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use throughline_schemas::content::Asset;
use throughline_schemas::text;

/// As in the `throughline` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const RUNS: usize = 5;

fn median(mut run: impl FnMut()) -> f64 {
    let mut times = [(); RUNS].map(|()| {
        let started = Instant::now();
        run();
        started.elapsed()
    });
    times.sort();
    times[RUNS / 2].as_secs_f64()
}

fn check(project: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_throughline"));
    command.arg("check").arg(project).arg("--deny-warnings").stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// In megabytes. Only Linux tells.
fn peak_memory(project: &Path) -> Option<f64> {
    let (mut child, mut peak) = (check(project).spawn().ok()?, None);
    while let Ok(None) = child.try_wait() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = line.and_then(|it| it.trim().trim_end_matches(" kB").parse::<f64>().ok()).or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    peak.map(|kilobytes| kilobytes * 1024.0 / 1e6)
}

/// Misspells the last reference in each file of over a megabyte. Returns how many there are.
fn spoil_large_files(project: &Path) -> std::io::Result<usize> {
    let mut count = 0;
    for entry in walkdir::WalkDir::new(project).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        let mut text = std::fs::read_to_string(entry.path())?;
        let references = ["Object(\"", "Section(\"", "RaiseSignal(\""];
        let last = references.into_iter().filter_map(|start| Some(text.rfind(start)? + start.len())).max();
        if let Some(at) = last.filter(|_| text.len() > 1 << 20) {
            text.insert(at, 'x');
            std::fs::write(entry.path(), text)?;
            count += 1;
        }
    }
    Ok(count)
}

/// The fields of a chest's eight objects and two volumes. Their ids begin with `prefix`, and hang from `parent`.
fn chest(prefix: &str, parent: &str, is_open: &str) -> [String; 2] {
    let open = format!(
        r#"interactions: [(id: "open", on: Click, prompt: "Open", conditions: [Expression("not {is_open}")],
            effects: [SetVariable(variable: "{is_open}", to: "true"), GiveItem(item: "coin"), HideObject("{prefix}board_1")])]"#
    );
    let board = |number| {
        let rules = if number == 0 { &*open } else { "" };
        format!(
            r#"(id: "{prefix}board_{number}", {parent} position: (0, 0.{number}, 0), scale: (1, 0.1, 1), look: Box, {rules}),"#
        )
    };
    let volume = |number| {
        let hook = r#"(id: "near", on: Enter, conditions: [HasItem(item: "coin")], effects: [PlaySound("creak")])"#;
        format!(r#"(id: "{prefix}zone_{number}", {parent} shape: Sphere(radius: {number}), hooks: [{hook}]),"#)
    };
    [(0..8).map(board).collect(), (1..3).map(volume).collect()]
}

/// A thousand chests, as instances of a prefab or as parts that are placed one by one.
fn write_chests(folder: &Path, as_instances: bool) -> std::io::Result<()> {
    let [mut objects, mut volumes, mut variables] = [const { String::new() }; 3];
    for number in 0..1000 {
        let look = if as_instances { r#"Prefab(prefab: "chest")"# } else { "Empty" };
        objects +=
            &format!(r#"(id: "c{number}", position: ({}, 0, {}), look: {look}),"#, number % 32 * 5, number / 32 * 5);
        if !as_instances {
            let [boards, zones] =
                chest(&format!("c{number}_"), &format!(r#"parent: "c{number}","#), &format!("c{number}_is_open"));
            objects += &boards;
            volumes += &zones;
            variables += &format!(r#"(id: "c{number}_is_open", holds: Bool()),"#);
        }
    }
    let [boards, zones] = chest("", "", "is_open");
    let files = [
        ("project.ron", "Project(format: 2)".into()),
        (
            "all.ron",
            format!(
                r#"Declarations(id: "all", items: [(id: "coin")], sounds: [(id: "creak")], variables: [{variables}])"#
            ),
        ),
        (
            "level.ron",
            format!(r#"Level(id: "field", spawn_points: [(id: "start")], objects: [{objects}], volumes: [{volumes}])"#),
        ),
        (
            "chest.ron",
            format!(
                r#"Prefab(id: "chest", variables: [(id: "is_open", holds: Bool())], objects: [{boards}], volumes: [{zones}])"#
            ),
        ),
    ];
    files[..3 + usize::from(as_instances)].iter().try_for_each(|(file, text)| std::fs::write(folder.join(file), text))
}

fn prefabs() -> std::io::Result<()> {
    let mut times = Vec::new();
    for as_instances in [false, true] {
        let folder = tempfile::TempDir::new()?;
        write_chests(folder.path(), as_instances)?;
        times.push(median(|| assert!(check(folder.path()).status().is_ok_and(|status| status.success()))));
    }
    let (one_by_one, instances) = (times[0] * 1e3, times[1] * 1e3);
    println!(
        "1,000 chests of 10 parts: one by one {one_by_one:.0} ms; as instances {instances:.0} ms, {:.2}×",
        instances / one_by_one
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    prefabs()?;
    if std::env::args().any(|argument| argument == "prefabs") {
        return Ok(());
    }
    for scale in [1, 10] {
        let folder = tempfile::TempDir::new()?;
        large_project::write(folder.path(), scale)?;
        let paths = walkdir::WalkDir::new(folder.path()).into_iter().flatten().filter(|it| it.file_type().is_file());
        let texts = paths.map(|entry| std::fs::read_to_string(entry.path())).collect::<Result<Vec<_>, _>>()?;
        let size = texts.iter().map(String::len).sum::<usize>() as f64 / 1e6;
        let dialect = text::dialect();
        let parsing = median(|| texts.iter().for_each(|text| assert!(dialect.from_str::<Asset>(text).is_ok())));
        let checking = median(|| assert!(check(folder.path()).status().is_ok_and(|status| status.success())));
        let memory = peak_memory(folder.path()).unwrap_or(f64::NAN);
        println!(
            "scale {scale}: {} files, {size:.1} MB; ron {parsing:.2} s; check {checking:.2} s, {:.2}×; {memory:.0} MB, {:.1}× the files",
            texts.len(),
            checking / parsing,
            memory / size
        );

        let spoilt = spoil_large_files(folder.path())?;
        let failing = median(|| assert!(check(folder.path()).status().is_ok_and(|status| status.code() == Some(1))));
        let more_memory = peak_memory(folder.path()).unwrap_or(f64::NAN);
        println!(
            "  with a problem in each of its {spoilt} large files: {failing:.2} s, {:.2}×; {more_memory:.0} MB, {:.2}×",
            failing / checking,
            more_memory / memory
        );
    }
    Ok(())
}
