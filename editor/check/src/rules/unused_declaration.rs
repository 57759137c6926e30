use throughline_schemas::content::Declarations;
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::reflect::Reflect;

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("unused-declaration"),
    summary: "Nothing mentions a declared signal, tag, item, sound or the like.",
    why: "It is left over, or the content that should use it uses something else.",
    remedy: "Use it or delete it.",
    check: Check::Global(check),
    fixer: Some(Fixer { does: "Deletes the declaration.", make: Fix::deletion }),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (site, declarations) in analysis.project.all::<Declarations>() {
        for (list, entries) in (declarations as &dyn Reflect).children() {
            for (index, entry) in entries.children() {
                // Variables have rules of their own.
                if let Some((kind, id)) = entry.identity().filter(|(kind, _)| *kind != Kind::Variable)
                    && analysis.is_unmentioned(kind, id)
                {
                    let message = format!("nothing uses the {} `{id}`", kind.noun());
                    problems.push(Problem::new(RULE.code, site.join(list).join(index).join("id"), message));
                }
            }
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use crate::rules::{all_problems, fixed};

    #[test]
    fn a_declaration_is_used_by_a_field_or_by_an_expression() {
        let names = r#"Declarations(id: "d", tags: [(id: "a"), (id: "b"), (id: "c"), (id: "e")], items: [(id: "b")])"#;
        let test = r#"Playtest(id: "p", steps: [Expect(HasTag("b")), Expect(Expression("has_tag(e)"))])"#;
        let expected = ["items 1", "tags 1", "tags 3"].map(|it| format!("unused-declaration at 0.ron › {it} › id"));
        assert_eq!(all_problems(&[names, test]), expected);
        assert!(fixed(&[names, test]).contains(r#"tags:[(id:"b"),(id:"e")])"#));
    }
}
