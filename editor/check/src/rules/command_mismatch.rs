use throughline_runtime::internal::{Act, Phrase};
use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("command-mismatch"),
    summary: "A dialogue's command names a script, and its words do not fit that script's parameters.",
    why: "The game then gets only the command's text, with no values by name. A command that has `{…}` in it is known \
        only in play, and is not judged.",
    remedy: "Give the values in the parameters' order, or by name, as in `<<shake 3 seconds=0.5>>`. Put text that has \
        spaces in double quotes.",
    check: Check::Local(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let program = analysis.program.compiled();
    let problems = program.dialogue.beats.values().filter_map(|beat| {
        let Act::Command(Phrase::Plain(text)) = &beat.act else { return None };
        let (script, words) = program.declared.command(text)?;
        Some(Problem::new(RULE.code, beat.cause.site().join("words"), script.read(words).err()?))
    });
    problems.collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::analysed;

    #[test]
    fn each_way_not_to_fit_is_named() {
        let declared = r#"Declarations(id: "d", items: [(id: "key")], scripts: [(id: "give", parameters: [(id: "what", default: Item("")), (id: "count", default: Int(1))])])"#;
        let said = |words: &str| {
            let talk = format!(
                r#"Dialogue(id: "t", sections: [(id: "s", entry: true, rows: [(is: Command(id: "c", words: "{words}"))])])"#
            );
            let problems = analysed(&[declared, &talk]).problems;
            problems.into_iter().find(|it| it.code == super::RULE.code).map(|it| it.message).unwrap_or_default()
        };
        for fits in ["give key", "give key 2", "give count=2 what=key", "give {1 + 1}", "other 1 2 3"] {
            assert_eq!(said(fits), "");
        }
        assert_eq!(said("give"), "`give` needs text for `what`");
        assert_eq!(said("give key two"), "`two` is not a whole number");
        assert_eq!(said("give key 1 2"), "`give` takes at most 2 values");
        assert_eq!(said("give key number=2"), "`give` has no parameter `number`");
    }
}
