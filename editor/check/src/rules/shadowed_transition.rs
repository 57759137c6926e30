use throughline_runtime::internal::{Awaited, State, Transition};
use throughline_schemas::content::Condition;
use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("shadowed-transition"),
    summary: "A transition is never taken.",
    why: "Transitions are tried in their order, and an earlier one is open whenever this one is. Or it leads out of \
        an end, which is never left.",
    remedy: "Move it above the other, give the other a guard, or delete it.",
    related: "this one is taken first",
    check: Check::Global(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = Vec::new();
    for state in analysis.sound_graphs().flat_map(|machine| machine.states.values()) {
        for (position, transition) in state.transitions.iter().enumerate() {
            let site = transition.cause.site();
            let mut earlier = state.transitions[..position].iter();
            if state.ends.is_some() {
                problems.push(Problem::new(
                    RULE.code,
                    site.clone(),
                    format!("this is never taken: `{}` is an end", state.id),
                ));
            } else if let Some(winner) = earlier.find(|earlier| shadows(analysis, state, earlier, transition)) {
                let message = "this is never taken: an earlier transition is open whenever it is; move it up";
                problems.push(Problem::new(RULE.code, site.clone(), message).related_to(winner.cause.site().clone()));
            }
        }
    }
    problems
}

fn shadows(analysis: &Analysis, state: &State, earlier: &Transition, later: &Transition) -> bool {
    let waits_no_longer = match earlier.awaits {
        Awaited::Nothing => true,
        Awaited::Tasks if state.tasks.iter().all(|task| task.optional) => true,
        awaited => awaited == later.awaits,
    };
    let written = |of: &Transition| analysis.project.get::<Condition>(&of.cause.site().join("guard"));
    let asks_no_more = earlier.guard.is_none_or(|guard| {
        // The same roll, or the same question to the game, may come out otherwise the second time.
        written(earlier) == written(later) && analysis.program.compiled().guards[guard].access.is_steady()
    });
    earlier.after <= later.after && waits_no_longer && asks_no_more
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    fn is_shadowed(first: &str, second: &str) -> bool {
        let quest = format!(
            r#"Quest(id: "q", start: "a", nodes: [
                (id: "a", tasks: [(id: "t", signal: "s")], transitions: [(to: "b", {first}), (to: "b", {second})]),
                (id: "b", ends: Success),
            ])"#
        );
        let found = problems(&[&quest, r#"Declarations(id: "d", signals: [(id: "s", raised_by_game: true)])"#]);
        assert!(found.iter().all(|it| it == "shadowed-transition at 0.ron › nodes 1 › transitions 2"), "{found:?}");
        !found.is_empty()
    }

    #[test]
    fn a_transition_that_asks_no_less_than_an_earlier_one_is_never_taken() {
        let (crowd, alone) =
            (r#"guard: Expression("player_count() > 1")"#, r#"guard: Expression("player_count() < 2")"#);
        for (first, second) in [("", crowd), (crowd, crowd), ("after: 1", "after: 2"), ("interrupt: true", "")] {
            assert!(is_shadowed(first, second), "{first} before {second}");
        }
        let roll = r#"guard: Expression("dice(2) == 1")"#;
        for (first, second) in
            [(crowd, ""), (crowd, alone), ("after: 2", "after: 1"), ("", "interrupt: true"), (roll, roll)]
        {
            assert!(!is_shadowed(first, second), "{first} before {second}");
        }
    }

    #[test]
    fn nothing_leads_out_of_an_end() {
        let flow = r#"Flow(id: "f", start: "a", states: [(id: "a", ends: true, transitions: [(to: "a")])])"#;
        assert_eq!(problems(&[flow]), ["shadowed-transition at 0.ron › states 1 › transitions 1"]);
    }
}
