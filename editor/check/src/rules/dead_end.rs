use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::graphs::dead_ends;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("dead-end"),
    summary: "A node or a state ends nothing and leads nowhere.",
    why: "Whoever reaches it stays there for good.",
    remedy: "Give it a transition, or make it an end.",
    check: Check::Global(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let problems = analysis.sound_graphs().flat_map(dead_ends).map(|state| {
        let message = format!("nothing follows `{}`: give it a transition, or make it an end", state.id);
        Problem::new(RULE.code, state.cause.site().join("transitions"), message)
    });
    problems.collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_node_or_a_state_must_end_or_lead_on() {
        let quest = r#"Quest(id: "q", start: "a", nodes: [(id: "a", transitions: [(to: "b")]), (id: "b")])"#;
        assert_eq!(problems(&[quest]), ["dead-end at 0.ron › nodes 2 › transitions"]);
        assert_eq!(problems(&[&quest.replace(r#"(id: "b")"#, r#"(id: "b", ends: Failure)"#)]), [""; 0]);
        let flow = r#"Flow(id: "f", start: "a", states: [(id: "a")])"#;
        assert_eq!(problems(&[flow]), ["dead-end at 0.ron › states 1 › transitions"]);
    }

    #[test]
    fn a_flow_may_go_round_for_ever() {
        let flow = r#"Flow(id: "f", start: "a", states: [(id: "a", transitions: [(to: "a", when: After(1))])])"#;
        assert_eq!(problems(&[flow]), [""; 0]);
    }

    #[test]
    fn a_misspelt_target_is_one_problem() {
        let quest =
            r#"Quest(id: "q", start: "a", nodes: [(id: "a", transitions: [(to: "c")]), (id: "b", ends: Success)])"#;
        assert_eq!(problems(&[quest]), ["unknown-reference at 0.ron › nodes 1 › transitions 1 › to"]);
    }
}
