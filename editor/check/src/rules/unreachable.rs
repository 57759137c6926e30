use std::collections::BTreeSet;

use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::graphs::{dead_ends, mark_from, reachable};
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("unreachable"),
    summary: "No way leads from the start to a node or a state.",
    why: "What it holds never happens. Of a branch that is cut off only the first is named, and none is while the \
        graph has a dead end, which is most likely where the missing transition belongs.",
    remedy: "Add a transition to it, or delete it.",
    check: Check::Global(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    // A dead end is most likely where the missing wire belongs, and is reported there.
    for machine in analysis.sound_graphs().filter(|machine| dead_ends(machine).next().is_none()) {
        let targets: BTreeSet<_> = machine.states.values().flat_map(|it| &it.transitions).map(|it| it.to).collect();
        let (mut explained, mut states) = (reachable(machine), Vec::from_iter(machine.states.iter()));
        states.sort_by_key(|(index, _)| targets.contains(index));
        for (index, state) in states {
            if !explained[index.position()] {
                let message = format!("nothing leads from the start to `{}`", state.id);
                problems.push(Problem::new(RULE.code, state.cause.site().join("id"), message));
                mark_from(machine, Some(index), &mut explained);
            }
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    #[test]
    fn a_branch_that_is_cut_off_is_one_problem_at_its_head() {
        let quest = r#"Quest(id: "q", start: "a", nodes: [
            (id: "a", ends: Success), (id: "tail"), (id: "head", transitions: [(to: "tail")]),
        ])"#;
        assert_eq!(problems(&[quest]), ["unreachable at 0.ron › nodes 3 › id"]);
    }

    #[test]
    fn a_ring_of_states_that_is_cut_off_is_found() {
        let flow = r#"Flow(id: "f", start: "a", states: [
            (id: "a", ends: true), (id: "b", transitions: [(to: "c")]), (id: "c", transitions: [(to: "b")]),
        ])"#;
        assert_eq!(problems(&[flow]), ["unreachable at 0.ron › states 2 › id"]);
    }

    #[test]
    fn a_missing_wire_is_one_problem() {
        let quest = r#"Quest(id: "q", start: "a", nodes: [(id: "a"), (id: "b", ends: Success)])"#;
        assert_eq!(problems(&[quest]), ["dead-end at 0.ron › nodes 1 › transitions"]);
    }

    #[test]
    fn a_graph_with_no_start_is_one_problem() {
        assert_eq!(problems(&[r#"Quest(id: "q", nodes: [(id: "a")])"#]), ["no-start at 0.ron › start"]);
        assert_eq!(problems(&[r#"Flow(id: "f", states: [(id: "a")])"#]), ["no-start at 0.ron › start"]);
    }
}
