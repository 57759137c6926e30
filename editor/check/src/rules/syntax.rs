use throughline_schemas::problem::Code;

use crate::rule::Rule;

pub const RULE: Rule = Rule {
    code: Code::SYNTAX,
    summary: "A file, an expression or a command cannot be read.",
    why: "A misspelt field is refused rather than dropped, so that nothing is lost unseen. An unreadable file is \
        never written over. The other files are still checked, but the rules that need the whole project wait.",
    remedy: "Mend the text at the place that is shown. Resolve Git's conflict markers, and save files as UTF-8.",
    ..Rule::BASE
};

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_file_or_an_expression_must_parse() {
        let set = r#"RuleSet(id: "r", conditions: [Expression("dice(2) > 1")])"#;
        assert_eq!(problems(&[set]), [""; 0]);
        assert_eq!(problems(&[&set.replace("conditions", "condition")]), ["syntax at 0.ron"]);
        assert_eq!(problems(&[&set.replace("> 1", ">")]), ["syntax at 0.ron › conditions 1"]);
    }

    const USER: &str = r#"RuleSet(id: "r", effects: [RaiseSignal("bell"), RaiseSignal("gong")])"#;

    #[test]
    fn an_unreadable_file_hides_only_the_references_that_it_may_define() {
        let found = problems(&[r#"Declarations(id: "d", signal: [(id: "bell")])"#, USER]);
        assert_eq!(found, ["syntax at 0.ron", "unknown-reference at 1.ron › effects 2"]);
    }

    #[test]
    fn a_file_that_is_cut_short_may_define_anything() {
        assert_eq!(problems(&[r#"Declarations(id: "d", signals: [(id: "bell")"#, USER]), ["syntax at 0.ron"]);
    }
}
