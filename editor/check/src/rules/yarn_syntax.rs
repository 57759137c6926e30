use throughline_schemas::content::Statement;
use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::rule::{Check, Rule, judge_rows};

pub const RULE: Rule = Rule {
    code: Code::warning("yarn-syntax"),
    summary: "A row is written as in a Yarn file, and means something else here.",
    why: "It would be said to players, or sent to the game as a command. It counts for a node's header and its `---` \
          and `===`, for an enum, for an `<<endif>>` that closes nothing, for a `<<declare>>` that made no variable, and \
          for anything after a command's `>>`.",
    remedy: "Do as the message says, or delete the row. To bring in whole Yarn files, import them.",
    check: Check::Local(check),
    ..Rule::BASE
};

const HEADER: &str = "a section has no header in its script: its name, tags and conditions are in the inspector";

fn complaint(statement: &Statement) -> Option<&'static str> {
    Some(match statement {
        Statement::Say(line) => match (&*line.speaker.0, &*line.text.0) {
            ("title" | "tags" | "position" | "when" | "tracking", _) | ("", "---" | "===") => HEADER,
            _ => return None,
        },
        Statement::Command { words, .. } => match words.0.split(' ').next()? {
            "endif" | "endonce" => "this closes nothing: a branch ends where its indentation does",
            "declare" => "this has made no variable: write `<<declare name = value>>` with a new name, and press Enter",
            "enum" | "case" | "endenum" => "an enum is made among the declarations, and not in a script",
            _ if words.0.contains(">>") => "a row ends at its `>>`: put what follows on a row of its own",
            _ => return None,
        },
        _ => return None,
    })
}

fn check(analysis: &Analysis) -> Vec<Problem> {
    judge_rows(analysis, RULE.code, |statement| complaint(statement).map(String::from))
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_header_or_a_stray_closing_word_is_flagged_and_a_command_is_not() {
        let dialogue = r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [
            (is: Say(id: "a", speaker: "title", text: "Start")), (is: Command(id: "b", words: "wait 2")),
            (is: Command(id: "c", words: "endif"))])])"#;
        let at = |row| format!("yarn-syntax at 0.ron › sections 1 › rows {row} › is");
        assert_eq!(problems(&[dialogue]), [at(1), at(3)]);
    }
}
