use throughline_schemas::problem::Code;

use crate::Fix;
use crate::rule::{Fixer, Rule};

pub const RULE: Rule = Rule {
    code: Code::UNKNOWN_REFERENCE,
    summary: "A reference names nothing, or nothing is chosen.",
    why: "It is misspelt, or what it named was deleted or renamed by hand. Names in expressions and in playtests \
        count, as do tags and attributes.",
    remedy: "Choose something that exists, or make it. Renaming in the editor takes references along.",
    fixer: Some(Fixer {
        does: "Changes it to the name that is suggested. `--fix` does so where only capitals differ.",
        make: Fix::respelling,
    }),
    ..Rule::BASE
};

#[cfg(test)]
mod tests {
    use crate::rules::{analysed, fixed, problems};

    const NAMES: &str =
        r#"Declarations(id: "d", variables: [(id: "gold", holds: Int(), set_by_game: true)], signals: [(id: "bell")])"#;

    #[test]
    fn a_reference_needs_something_of_its_own_kind() {
        let raising = |id| problems(&[NAMES, &format!(r#"RuleSet(id: "r", effects: [RaiseSignal("{id}")])"#)]);
        assert_eq!(raising("bell"), [""; 0]);
        for id in ["bel", "gold", ""] {
            assert_eq!(raising(id), ["unknown-reference at 1.ron › effects 1"]);
        }
    }

    #[test]
    fn the_fix_respells_fields_expressions_and_commands() {
        let test = r#"Playtest(id: "p", steps: [Do("signal bel"), Expect(Expression("gol + golds > gol"))])"#;
        let text = fixed(&[NAMES, test, r#"RuleSet(id: "r", effects: [RaiseSignal("belll")])"#]);
        assert!(
            ["signalbell", "gold+gold>gold", r#"RaiseSignal("bell")"#].iter().all(|it| text.contains(it)),
            "{text}"
        );
    }

    #[test]
    fn only_a_slip_of_capitals_is_safe_to_fix_and_a_far_name_has_no_fix() {
        let safety = |id| {
            let analysis = analysed(&[NAMES, &format!(r#"RuleSet(id: "r", effects: [RaiseSignal("{id}")])"#)]);
            analysis.fix(&analysis.problems[0]).map(|fix| fix.safe)
        };
        assert_eq!(["Bell", "bel", "trumpet"].map(safety), [Some(true), Some(false), None]);
    }
}
