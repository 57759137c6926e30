use throughline_schemas::id;
use throughline_schemas::names::Namespace;
use throughline_schemas::problem::{Code, Problem};

use crate::rule::{Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::MALFORMED_ID,
    summary: "An id is missing, or is not a name.",
    why: "Ids appear in expressions, commands and save games. One is up to 120 letters, digits and underscores, in \
        any script, and starts with no digit.",
    remedy: "Give it such an id.",
    fixer: Some(Fixer {
        does: "Makes an id from the text, or from the kind where there is none. References follow. `--fix` does so \
            where there is text.",
        make: fix,
    }),
    ..Rule::BASE
};

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (kind, typed) = analysis.project.at(&problem.site)?.as_id()?;
    let mended = id::from_text(typed);
    let safe = mended.is_some();
    let namespace = Namespace::of_definition(&analysis.project, &problem.site.parent(), kind);
    let wanted = analysis.names().free_id(&namespace, &mended.or_else(|| id::from_text(kind.noun()))?);
    Some(Fix::renaming(problem, format!("Name it `{wanted}`"), wanted).safe_if(safe))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    #[test]
    fn an_id_is_a_name_in_any_script() {
        let set = |id: &str| problems(&[&format!(r#"RuleSet(id: "{id}")"#)]);
        for id in ["", "two words", "2nd", "a-b", &"a".repeat(121)] {
            assert_eq!(set(id), ["malformed-id at 0.ron › id"], "{id}");
        }
        for id in ["_2nd", "дверь_1", &"a".repeat(120)] {
            assert_eq!(set(id), [""; 0], "{id}");
        }
        assert_eq!(problems(&["RuleSet(notes: \"\")"]), ["malformed-id at 0.ron"]);
    }

    #[test]
    fn references_are_no_second_problem_and_follow_the_fix() {
        let signals = r#"Declarations(id: "d", signals: [(id: "door bell"), (id: ""), (id: "")])"#;
        let user = r#"RuleSet(id: "r", effects: [RaiseSignal("door bell"), RaiseSignal("door_bell")])"#;
        let expected = [1, 2, 3].map(|it| format!("malformed-id at 0.ron › signals {it} › id"));
        assert_eq!(problems(&[signals, user]), expected);
        assert_eq!(fixed(&[signals, user]).matches(r#""door_bell""#).count(), 3);
    }
}
