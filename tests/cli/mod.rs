//! The command line, run as a script would run it.

mod arena;
mod book;
mod check;
mod cutscenes;
mod export;
mod fixtures;
pub mod gltf;
mod import;
mod import_art;
mod links;
mod models;
mod plan;
mod projects;
mod prove;
mod reimport;
mod render;
mod running;
mod safety;
mod saltmarsh;
mod strings;
mod voice;
mod walking;
mod workbooks;
mod yarn;
mod yarn_projects;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A folder to work in. Its name has a space and letters beyond ASCII, so that every test covers such paths.
struct Desk(TempDir);

struct Ran {
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::with_prefix("стол 机 ").unwrap())
    }

    /// With a new project in `game`.
    fn with_game() -> Self {
        let desk = Self::new();
        desk.run(0, "new game");
        desk
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Replaces the first `from` in a file.
    #[track_caller]
    fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "no `{from}` in {text}");
        self.write(file, text.replacen(from, to, 1));
    }

    /// Every file under a folder, with its bytes.
    fn snapshot(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let files = walkdir::WalkDir::new(self.path(folder)).into_iter().map(|entry| entry.unwrap().into_path());
        files.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throughline"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    /// Plays `game` by some commands, and returns its outputs.
    fn played(&self, flags: &str, commands: impl AsRef<[u8]>) -> Vec<Value> {
        self.write("commands", commands);
        let output = self
            .command(&format!("play game --json{flags}"))
            .stdin(fs::File::open(self.path("commands")).unwrap())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }

    /// What was said, offered and commanded.
    fn heard(&self, flags: &str, commands: impl AsRef<[u8]>) -> Vec<String> {
        let said = |it: &Value| {
            Some(it["speaker"].as_str().map(|name| format!("[{name}] ")).unwrap_or_default() + it["text"].as_str()?)
        };
        let events = self.played(flags, commands).into_iter();
        let heard = events.filter_map(|event| match event["event"].as_str()? {
            "line" => said(&event),
            "command" => Some(format!("<<{}>>", said(&event)?)),
            "choices" => Some(event["choices"].as_array()?.iter().filter_map(said).collect::<Vec<_>>().join(" | ")),
            "error" => Some(event["message"].to_string()),
            _ => None,
        });
        heard.collect()
    }

    /// Runs a command that must end with that status.
    #[track_caller]
    fn run(&self, status: i32, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "throughline {arguments}\n{out}{err}");
        Ran { out, err }
    }
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
