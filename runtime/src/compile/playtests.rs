//! Checks playtests' steps, and compiles what they expect.

use throughline_schemas::command::Command;
use throughline_schemas::content::{Playtest, PlaytestStep};
use throughline_schemas::problem::Code;
use throughline_schemas::site::{Site, Step};

use super::{Compiler, entries};

pub fn compile(compiler: &mut Compiler) {
    for (site, playtest) in compiler.project.all::<Playtest>() {
        compiler.resolve_optional(&playtest.level, &site.join("level"));
        for (site, step) in entries(&site, "steps", &playtest.steps) {
            match step {
                PlaytestStep::Do(line) => drop(check_command(compiler, &line.0, &site.join(Step::PAYLOAD))),
                PlaytestStep::Expect(condition) => {
                    let guard = compiler.guard(condition, &site.join(Step::PAYLOAD));
                    compiler.program.sources.expectations.insert(site, guard);
                }
                PlaytestStep::ExpectProperty { object, .. } => drop(compiler.resolve(object, &site.join("object"))),
                PlaytestStep::ExpectOutput { says, times } => {
                    compiler.require(!says.trim().is_empty(), site.join("says"), "give what the log is to say");
                    compiler.require(*times > 0, site.join("times"), "expect it at least once");
                }
            }
        }
    }
}

fn check_command(compiler: &mut Compiler, line: &str, site: &Site) -> Option<()> {
    let command = match Command::parse(line) {
        Ok(command) => command,
        Err(message) => return compiler.report(Code::SYNTAX, site.clone(), message),
    };
    for reference in command.references() {
        let namespaces = reference.namespaces(&compiler.program.names);
        if namespaces.iter().all(|namespace| compiler.program.names.position(namespace, reference.name).is_none()) {
            let start = reference.name.as_ptr().addr() - line.as_ptr().addr();
            let problem = compiler.unknown(&namespaces, reference.name, site);
            compiler.problems.extend(problem.map(|it| it.within(start..start + reference.name.len())));
            return None;
        }
    }
    Some(())
}
