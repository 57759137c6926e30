//! `throughline explain`

use throughline_check::Rule;
use throughline_schemas::problem::suggestion;

use crate::exit::{Outcome, Stop, say};

const WIDTH: usize = 80;

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's code, such as duplicate-id. Without one, every code is listed
    code: Option<String>,
}

pub fn run(Arguments { code }: Arguments) -> Outcome {
    let rules = Rule::all();
    let Some(code) = code else {
        let width = rules.iter().map(|rule| rule.code.name.len()).max().unwrap_or_default();
        let line = |it: &Rule| format!("{:width$}  {:7}  {}", it.code.name, it.code.severity.to_string(), it.summary);
        rules.iter().all(|rule| say(line(rule)));
        return Ok(());
    };
    let rule = Rule::named(&code).ok_or_else(|| match suggestion(&code, rules.iter().map(|rule| rule.code.name)) {
        hint if hint.is_empty() => Stop::call(format!("there is no code `{code}`: `throughline explain` lists them")),
        hint => Stop::call(format!("there is no code `{code}`{hint}")),
    })?;

    say(format!("{}[{code}]: {}", rule.code.severity, rule.summary));
    rule.paragraphs().all(|paragraph| say(format!("\n{}", textwrap::fill(&paragraph, WIDTH))));
    if rule.can_be_waived() {
        say(format!("\nTo accept it, add to the asset:\n\n    waivers: [(code: \"{code}\", reason: \"…\")],"));
    }
    Ok(())
}
