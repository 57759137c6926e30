//! Builds and runs programs against the library.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// Cargo builds the library beside this test.
fn library_folder() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().into()
}

fn output_of(command: &mut Command) -> String {
    let output = command.current_dir(env!("CARGO_MANIFEST_DIR")).env("LD_LIBRARY_PATH", library_folder()).output();
    let output = output.unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program()));
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{:?}\n{out}{err}", command.get_program());
    out
}

pub fn run_c(source: &str, argument: &OsStr) -> String {
    let folder = TempDir::new().unwrap();
    let program = folder.path().join("program");
    let flags = "-std=c99 -Wall -Wextra -Wpedantic -Werror -ffp-contract=off -g -Iinclude -lthroughline_ffi -lm";
    output_of(
        Command::new("cc").args([source, "-o"]).arg(&program).arg("-L").arg(library_folder()).args(flags.split(' ')),
    );
    let flags = "--quiet --error-exitcode=99 --leak-check=full --errors-for-leak-kinds=all --show-leak-kinds=all";
    output_of(
        Command::new("valgrind")
            .args(flags.split(' '))
            .arg("--suppressions=tests/hosts/valgrind.supp")
            .arg(program)
            .arg(argument),
    )
}

pub fn run_csharp(source: &str, arguments: &[&Path]) -> String {
    let folder = TempDir::new().unwrap();
    let [binding, program] = ["Throughline.dll", "Program.exe"].map(|name| folder.path().join(name));
    let compiler = |out: &Path| {
        let mut command = Command::new("mcs");
        command.arg(format!("-out:{}", out.display())).args(["-codepage:utf8", "-warnaserror", "-r:System.Numerics"]);
        command
    };
    let references = "-r:System.Runtime.Serialization,System.Xml.Linq";
    output_of(compiler(&binding).args(["-target:library", references, "csharp/Throughline/*.cs"]));
    output_of(compiler(&program).arg(format!("-r:{}", binding.display())).arg(source));
    output_of(Command::new("mono").arg(program).args(arguments))
}
