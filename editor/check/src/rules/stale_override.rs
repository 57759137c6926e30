use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::reflect::Change;

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::STALE_OVERRIDE,
    summary: "An instance overrides a part, an interaction or a hook that its prefab does not have.",
    why: "It was deleted from the prefab, or renamed by hand. The override does nothing, and is kept in case the part \
        comes back.",
    remedy: "Remove the override, or give the prefab that part again.",
    check: Check::Global(check),
    fixer: Some(Fixer { does: "Removes the override.", make: fix }),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    analysis.program.compiled().expansion.problems().filter(|it| it.code == RULE.code).cloned().collect()
}

fn fix(_: &Analysis, problem: &Problem) -> Option<Fix> {
    let site = problem.site.clone();
    Some(Fix::new(problem, "Remove the override", move |project| {
        project.change(&site.parent(), Change::Remove(site.index()?))
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    #[test]
    fn an_override_of_a_deleted_part_is_a_warning_that_can_be_removed() {
        let level = r#"Level(id: "l", objects: [(id: "a", look: Prefab(prefab: "p", overrides: [(part: Object("lid"), set: Reach(3))]))])"#;
        assert_eq!(problems(&[level, r#"Prefab(id: "p", objects: [(id: "lid")])"#]), [""; 0]);
        assert_eq!(
            problems(&[level, r#"Prefab(id: "p")"#]),
            ["stale-override at 0.ron › objects 1 › look › overrides 1"]
        );
        assert!(!fixed(&[level, r#"Prefab(id: "p")"#]).contains("overrides"));
    }
}
