use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::error("placeholder-mismatch"),
    summary: "A translation's `{expressions}` are not those of its source, or its markup cannot be read.",
    why: "It cannot be filled in, so players get the untranslated line. The expressions may come in any order, and \
          more than once. A stale translation is not judged.",
    remedy: "Copy each `{expression}` from the source as it is, and close each marker.",
    related: "this is the source",
    check: Check::Local(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    analysis.judge_translations(|site, entry, shown| {
        let misfit = shown.misfit(&entry.text.0).filter(|_| entry.source.0 == shown.text)?;
        Some(Problem::new(RULE.code, site.join("text"), format!("this translation cannot be used: {misfit}")))
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_translation_has_the_expressions_of_its_source_in_any_order() {
        let dialogue =
            r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [(is: Say(id: "a", text: "{1} of {2}"))])])"#;
        let judged = |text: &str| {
            problems(&[
                dialogue,
                &format!(r#"Translation(id: "fr", texts: [(of: "a", source: "{{1}} of {{2}}", text: "{text}")])"#),
            ])
        };
        assert_eq!(judged("sur { 2 }, [b]{1}[/b]"), [""; 0]);
        for wrong in ["{1}", "{1} {2} {3}", "[b]{1} {2}"] {
            assert_eq!(judged(wrong), ["placeholder-mismatch at 1.ron › texts 1 › text"]);
        }
    }
}
