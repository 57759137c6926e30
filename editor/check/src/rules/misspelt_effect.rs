use throughline_schemas::content::{Effect, Statement};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::reflect::Reflect;

use crate::Analysis;
use crate::rule::{Check, Rule, judge_rows};

pub const RULE: Rule = Rule {
    code: Code::warning("misspelt-effect"),
    summary: "A command for the game is one slip away from the name of an effect.",
    why: "The effect is not applied, and the game is sent a command that it may not know. Commands that are declared do \
          not count, nor do names of under seven letters.",
    remedy: "Correct the name in the script. If the game has such a command, declare it among the scripts.",
    check: Check::Local(check),
    ..Rule::BASE
};

const SHORTEST: usize = 7;

fn check(analysis: &Analysis) -> Vec<Problem> {
    let effects = Vec::<Effect>::new().entry_variants();
    let meant = |word: &str| {
        let typed = word.replace('_', "").to_lowercase();
        let alike = effects.iter().filter(|it| it.name.len() >= SHORTEST && it.name.len().abs_diff(typed.len()) <= 1);
        let (slips, name) = alike.map(|it| (strsim::osa_distance(&typed, &it.name.to_lowercase()), it.name)).min()?;
        (slips == 1 && analysis.names().position(&Kind::Script.into(), word).is_none()).then_some(name)
    };
    judge_rows(analysis, RULE.code, |statement| {
        let Statement::Command { words, .. } = statement else { return None };
        let word = words.0.split(' ').next()?;
        let effect = meant(word)?;
        Some(format!("`{word}` is sent to the game as a command; did you mean the effect `{effect}`?"))
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_near_miss_is_flagged_unless_the_game_has_declared_it() {
        let dialogue = r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [
            (is: Command(id: "a", words: "GiveItm")), (is: Command(id: "b", words: "walk")), (is: Command(id: "c", words: "GiveItem"))])])"#;
        assert_eq!(problems(&[dialogue]), ["misspelt-effect at 0.ron › sections 1 › rows 1 › is"]);
        assert_eq!(problems(&[dialogue, r#"Declarations(id: "e", scripts: [(id: "GiveItm")])"#]), [""; 0]);
    }
}
