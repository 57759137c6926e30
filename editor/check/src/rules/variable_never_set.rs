use throughline_schemas::content::Variable;
use throughline_schemas::problem::{Code, Problem};

use crate::rule::{Check, Fixer, Rule};
use crate::{Analysis, Fix};

pub const RULE: Rule = Rule {
    code: Code::warning("variable-never-set"),
    summary: "A variable is read, but nothing sets it.",
    why: "It always has its default, so whatever depends on it never changes. A playtest's `set` does not count.",
    remedy: "Add an effect that sets it. If the game's own code does, set `set_by_game` on it.",
    check: Check::Global(check),
    fixer: Some(Fixer { does: "Marks it as set by the game.", make: fix }),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let (read, written) = (analysis.touched(|it| &it.reads), analysis.touched(|it| &it.writes));
    let unset = analysis
        .sound_variables()
        .filter(|(_, variable, _)| !variable.set_before_play)
        .filter(|(_, variable, slot)| !variable.set_by_game && read.contains(slot) && !written.contains(slot));
    let problems = unset.map(|(site, Variable { id, .. }, _)| {
        let message = format!("nothing sets `{id}`: add an effect that does, or mark it as set by the game");
        Problem::new(RULE.code, site.join("id"), message)
    });
    problems.collect()
}

fn fix(_: &Analysis, problem: &Problem) -> Option<Fix> {
    let site = problem.site.parent();
    Some(Fix::new(problem, "Mark it as set by the game", move |project| {
        project.get_mut::<Variable>(&site).map(|variable| variable.set_by_game = true)
    }))
}

#[cfg(test)]
mod tests {
    use crate::rules::{fixed, problems};

    const GOLD: &str = r#"Declarations(id: "d", variables: [(id: "gold", holds: Int())])"#;
    const SHOP: &str = r#"RuleSet(id: "r", conditions: [Expression("gold > 3")], effects: [])"#;

    #[test]
    fn a_variable_that_is_read_needs_an_effect_or_the_game_to_set_it() {
        assert_eq!(problems(&[GOLD, SHOP]), ["variable-never-set at 0.ron › variables 1 › id"]);
        assert!(fixed(&[GOLD, SHOP]).contains("set_by_game:true"));
        assert_eq!(problems(&[GOLD, &SHOP.replace("[]", r#"[SetVariable(variable: "gold", to: "9")]"#)]), [""; 0]);
    }

    #[test]
    fn an_effect_that_is_at_fault_may_be_the_one_that_sets_it() {
        let shop = SHOP.replace("[]", r#"[SetVariable(variable: "glod", to: "9")]"#);
        assert_eq!(problems(&[GOLD, &shop]), ["unknown-reference at 1.ron › effects 1 › variable"]);
    }
}
