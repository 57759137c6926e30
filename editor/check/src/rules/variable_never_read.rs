use throughline_runtime::internal::Resource;
use throughline_schemas::content::Variable;
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("variable-never-read"),
    summary: "Nothing reads a variable.",
    why: "Its value makes no difference to anything. Reading it only to set it again, as in `visits + 1`, does not \
        count. A playtest's expectation does. A prefab's variables are left alone, since they are there for whoever places it.",
    remedy: "Use it in a condition, or delete it with the effects that set it. If the game's own code reads it, \
        waive this.",
    check: Check::Global(check),
    fixer: Some(Fixer { does: "Deletes it, if nothing sets it either.", make: fix }),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let (read, only_read) = (analysis.touched(|it| &it.reads), analysis.touched(|it| it.reads.difference(&it.writes)));
    let is_read = |variable: &Variable, slot: &Resource| {
        only_read.contains(slot) || (read.contains(slot) && analysis.mentions.include_word(&variable.id))
    };
    let expansion = &analysis.program.compiled().expansion;
    let unread =
        analysis.sound_variables().filter(|(site, it, slot)| !is_read(it, slot) && !expansion.is_derived(site));
    let problems =
        unread.map(|(site, it, _)| Problem::new(RULE.code, site.join("id"), format!("nothing reads `{}`", it.id)));
    problems.collect()
}

fn fix(analysis: &Analysis, problem: &Problem) -> Option<Fix> {
    let (_, id) = analysis.project.at(&problem.site)?.as_id()?;
    Fix::deletion(analysis, problem).filter(|_| analysis.is_unmentioned(Kind::Variable, id))
}

#[cfg(test)]
mod tests {
    use crate::rules::{all_problems, analysed, fixed};

    const VISITS: &str = r#"Declarations(id: "d", variables: [(id: "visits", holds: Int())])"#;

    fn counting(more: &str) -> String {
        let count = r#"SetVariable(variable: "visits", to: "visits + 1")"#;
        format!(r#"Quest(id: "q", start: "a", nodes: [(id: "a", ends: Success, on_enter: [{count}, {more}])])"#)
    }

    #[test]
    fn a_variable_that_only_feeds_itself_is_never_read() {
        assert_eq!(all_problems(&[VISITS, &counting("")]), ["variable-never-read at 0.ron › variables 1 › id"]);
        assert_eq!(all_problems(&[VISITS, &counting(r#"If(condition: Expression("visits > 2"))"#)]), [""; 0]);
    }

    #[test]
    fn only_a_variable_that_nothing_sets_either_can_be_deleted() {
        assert_eq!(all_problems(&[VISITS]), ["variable-never-read at 0.ron › variables 1 › id"]);
        assert!(!fixed(&[VISITS]).contains("visits"));
        let analysis = analysed(&[VISITS, &counting("")]);
        assert!(analysis.fix(&analysis.problems[0]).is_none());
    }

    #[test]
    fn an_expression_that_does_not_parse_may_read_it() {
        let quest = counting(r#"If(condition: Expression("visits >"))"#);
        assert_eq!(all_problems(&[VISITS, &quest]), ["syntax at 1.ron › nodes 1 › on_enter 2 › condition"]);
    }
}
