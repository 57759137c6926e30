use std::collections::BTreeSet;

use throughline_runtime::Value;
use throughline_runtime::internal::{Expr, Need};
use throughline_schemas::content::Part;
use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("unreachable-goal"),
    summary: "A goal wants something that no action claims.",
    why: "No agent can plan for it, whatever parts it is given. A goal that wants other things too may have a \
          want like this as a condition, but that is what `relevant` is for.",
    remedy: "Give a part an action that claims it, or move the condition to the goal's `relevant`.",
    check: Check::Global(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    // A claim that is at fault may be the one.
    if analysis.project.all::<Part>().any(|(site, _)| analysis.has_error(&site)) {
        return Vec::new();
    }
    let program = analysis.program.compiled();
    let claims = program.agents.actions.values().flat_map(|action| &action.claims).flat_map(|(slot, value)| {
        [true, false]
            .into_iter()
            .filter(move |way| !matches!(value, Expr::Constant(Value::Bool(it)) if it != way))
            .map(|way| (*slot, way))
    });
    let claimed = BTreeSet::from_iter(claims);
    let is_claimed = |want: &Need| match want.literal {
        Some(literal) => claimed.contains(&literal),
        None => want.reads.iter().any(|slot| claimed.contains(&(*slot, true)) || claimed.contains(&(*slot, false))),
    };
    let wants = program.agents.goals.values().flat_map(|goal| goal.wants.iter().map(move |want| (goal, want)));
    let unclaimed = wants.filter(|(_, want)| !is_claimed(want) && !analysis.has_error(want.cause.site()));
    let problems = unclaimed.map(|(goal, want)| {
        Problem::new(
            RULE.code,
            want.cause.site().clone(),
            format!("no action can reach `{}`: none claims `{}`", goal.id, want.words),
        )
    });
    problems.collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    const FACTS: &str = r#"Declarations(id: "d", variables: [(id: "lit", holds: Bool(), scope: Agent)])"#;
    const CORE: &str = r#"Core(id: "c", goals: [(id: "light", wants: [Expression("lit")])])"#;
    const PART: &str = r#"Part(id: "p", actions: [(id: "flick", claims: [SetVariable(variable: "lit", to: "true")])])"#;

    #[test]
    fn some_action_must_set_a_flag_the_way_that_it_is_wanted() {
        assert_eq!(problems(&[FACTS, CORE, PART]), [""; 0]);
        assert_eq!(
            problems(&[FACTS, CORE, &PART.replace("true", "false")]),
            ["unreachable-goal at 1.ron › goals 1 › wants 1"]
        );
    }

    #[test]
    fn a_fact_that_nothing_senses_or_sets_is_reported() {
        let part = PART.replace("claims", r#"needs: [Expression("dark")], claims"#);
        let facts = FACTS.replace("[", r#"[(id: "dark", holds: Bool(), scope: Agent), "#);
        assert_eq!(problems(&[&facts, CORE, &part]), ["variable-never-set at 0.ron › variables 1 › id"]);
        let sensing = part.replace("actions", r#"sensors: [(id: "eye", sense: Other, fact: "dark")], actions"#);
        assert_eq!(problems(&[&facts, CORE, &sensing]), [""; 0]);
    }
}
