use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::error("placeholder-mismatch"),
    summary: "A translation's `{expressions}` do not fit its source, or its markup cannot be read.",
    why: "It cannot be filled in, so players get the untranslated line. A translation has every value that its source \
          shows, in any order and as often as it likes. Besides those it may use any variable, but no other \
          expression. A stale translation is not judged.",
    remedy: "Copy each `{expression}` from the source as it is, and close each marker.",
    related: "this is the source",
    check: Check::Local(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    analysis.judge_translations(|site, entry, shown| {
        let misfit = shown.misfit(&entry.text.0, analysis.names()).filter(|_| entry.source.0 == shown.text)?;
        Some(Problem::new(
            RULE.code,
            site.join("text"),
            format!("the translation of `{}` cannot be used: {misfit}", shown.key),
        ))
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

    #[test]
    fn a_translation_chooses_its_wording_by_any_variable_or_by_none() {
        let names = r#"Declarations(id: "n", variables: [
            (id: "rank", holds: Text(), set_by_game: true), (id: "gender", holds: Text(), set_by_game: true)])"#;
        let source = "[select value={rank} king=Sire other=Friend/]";
        let dialogue = format!(
            r#"Dialogue(id: "d", sections: [(id: "s", entry: true, rows: [(is: Say(id: "a", text: "{source}"))])])"#
        );
        let faults = |text: &str| {
            let french = format!(r#"Translation(id: "fr", texts: [(of: "a", source: "{source}", text: "{text}")])"#);
            problems(&[names, &dialogue, &french]).len()
        };
        let texts = ["Salut", "[select value={gender} f=Amie other=Ami/]", "{gendre}", "{dice(6)}"];
        assert_eq!(texts.map(faults), [0, 0, 1, 1]);
    }
}
